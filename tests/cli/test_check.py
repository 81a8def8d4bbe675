import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from derivations.cli.commands import app

MANUAL = Path(__file__).parents[2] / "docs/checking.md"
TRUE = "Let $a$ be a real number. Then\n\\[ (a+1)^2 = a^2 + 2a + 1 \\]\n"


@pytest.fixture
def derive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("true.tex").write_text(TRUE)
    Path("false.tex").write_text(TRUE.replace("2a", "3a"))
    Path("open.tex").write_text(r"\[ a = b")
    return lambda line, stdin=None: CliRunner().invoke(app, shlex.split(line), input=stdin)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("true.tex open.tex", 0),
        ("true.tex --strict", 0),
        ("open.tex --strict", 1),
        ("true.tex false.tex --format github", 1),
        ("gone.tex false.tex", 2),
        ("true.tex --preamble gone.tex", 2),
        ("true.tex --format xml", 2),
        ("--report false.tex true.tex", 2),
        ("true.tex --report true.tex/page.html", 2),
        ("", 2),
    ],
)
def test_exit_status(derive, arguments, status):
    result = derive(f"check -j 1 {arguments}")
    assert result.exit_code == status
    assert result.exception is None or isinstance(result.exception, SystemExit)


def test_standard_input_as_json_with_a_page(derive):
    result = derive("check - --format json --report page.html", TRUE.replace("2a", "3a"))
    (file,) = json.loads(result.stdout)["files"]
    assert (file["path"], file["error"]) == ("-", None)
    assert [(step["line"], step["verdict"]) for step in file["steps"]] == [(2, "wrong")]
    assert 'class="step wrong"' in Path("page.html").read_text(encoding="utf-8")


def test_the_manuals_example(derive):
    blocks = dict(re.findall(r"```(latex|console)\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL))
    Path("notes.tex").write_text(blocks["latex"])
    command, _, output = blocks["console"].partition("\n")

    def without_values(text):
        return re.sub("counterexample: .*", "counterexample", text)

    assert without_values(derive(command.removeprefix("$ derive ")).stdout) == without_values(
        output
    )


def test_help_imports_no_mathematics():
    command = [sys.executable, "-X", "importtime", "-m", "derivations", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "check" in run.stdout
    assert not re.search(r"\b(sympy|numpy|lark)\b", run.stderr)


def test_a_loop_of_links_is_one_files_error(derive):
    Path("loop").symlink_to("loop")
    result = derive("check -j 1 loop/a.tex true.tex --report loop/page.html")
    assert (result.exit_code, type(result.exception)) == (2, SystemExit)
    assert "1 proved" in result.stdout


@pytest.mark.parametrize("output", ["text", "json", "github"])
def test_a_document_gives_no_command_to_a_github_log(derive, output):
    Path("::debug::.tex").write_text(TRUE.replace("2a", "3a").rstrip() + " % ##[debug]")
    said = derive(f"check ::debug::.tex --format {output}").stdout
    assert "[debug]" in said
    assert not re.search(r"##\[|^\s*::debug", said, re.MULTILINE)
