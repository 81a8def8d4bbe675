"""The examples in the manual and the example notebook run, and the references are complete."""

import re
import shlex
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from typer.testing import CliRunner

from derivations import rules, sheet
from derivations.cli import app

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", ["scripts.md", "extending.md", "building.md"])
def test_the_python_of_a_page_runs_and_its_assertions_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "\n".join(blocks(page, "python"))
    assert "assert " in source
    exec(compile(source, page, "exec"), {})


def test_the_tutorial_leads_from_the_starter_to_a_handout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(session):
        for command in session.splitlines():
            result = CliRunner().invoke(app, shlex.split(command.removeprefix("$ derive ")))
            assert result.exit_code == 0, result.output

    start, end = blocks("tutorial.md", "console")
    run(start)
    assert Path("output/mine.pdf").exists()
    Path("mine.py").write_text("\n".join(blocks("tutorial.md", "python")), encoding="utf-8")
    run(end)
    assert "Waiting times" in Path("output/mine-slides.tex").read_text(encoding="utf-8")


@pytest.mark.parametrize(("package", "page"), [(rules, "rules.md"), (sheet, "scripts.md")])
def test_every_public_name_is_in_the_manual(package, page):
    text = "".join(
        (ROOT / "docs" / name).read_text(encoding="utf-8") for name in (page, "extending.md")
    )
    assert [name for name in package.__all__ if not re.search(rf"\b{name}\b", text)] == []


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        prose = re.sub(
            r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL
        )
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_example_notebook_displays_typeset_results():
    notebook = nbformat.read(ROOT / "examples" / "ridge.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute()
    term, gradient, solved, verdict, numbers, expression = (
        cell.outputs[-1]["data"] for cell in notebook.cells if cell.cell_type == "code"
    )
    assert r"\|X w - y\|^2" in term["text/latex"]
    assert "[proved]" in gradient["text/latex"]
    assert r"(X^{\top} X + \lambda I)^{-1} X^{\top} y" in solved["text/latex"]
    assert "proved" in verdict["text/latex"]
    assert r"\lambda > 0" in verdict["text/latex"]
    assert numbers["text/plain"] == "array([1., 2.])"
    assert "X.T*y" in expression["text/plain"]
