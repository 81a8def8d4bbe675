"""`derive build`, `derive list` and `derive new`, as a user runs them."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from derivations.cli.commands import app

OPENING = """\
from derivations import rules
from derivations.sheet import *

sheet = Sheet("Squares")
n, m = sheet.dimensions("n m")
A, x = sheet.matrix("A", n, m), sheet.vector("x", m)
a, b = sheet.scalars("a b")
"""
GOOD = "sheet.derive((a + b) ** 2).apply(rules.expand).conclude()\n"


@pytest.fixture
def derive(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, arguments)


def snapshot():
    return {path: path.read_bytes() for path in Path("output").rglob("*") if path.is_file()}


def test_list_names_the_bundled_sheets(derive):
    names = [line.split()[0] for line in derive("list").stdout.splitlines()]
    assert {"probabilistic_modeling", "networks_and_em"} <= set(names)


def test_a_new_script_builds_and_reports_json(derive):
    assert derive("new", "my sheet").exit_code == 0
    run = derive("build", "my sheet.py", "--format", "json")
    (sheet,) = json.loads(run.stdout)["sheets"]
    assert run.exit_code == 0
    assert sheet["name"] == "my sheet"
    assert sorted(map(Path, sheet["files"])) == sorted(snapshot())
    assert {step["verdict"] for step in sheet["steps"]} == {"given", "proved"}
    module = {}
    exec(sheet["results"][0]["numpy"], module)
    minimiser = module["result"](X=np.eye(2), y=np.array([4.0, 0]), v=np.ones(2), lambda_=1)
    assert minimiser.tolist() == [2.5, 0.5]


def test_new_never_overwrites(derive):
    Path("mine.py").write_text("precious")
    assert derive("new", "mine").exit_code == 2
    assert derive("new", "../outside").exit_code == 2
    assert Path("mine.py").read_text() == "precious"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "sheet.derive((a + b) ** 2).equals(a**2 + b**2)",
            ["is false", "a^2 + b^2", "counterexample"],
        ),
        ("sheet.derive(x.T * A * x)", ["cannot multiply 1×m by n×m", r"x^{\top} A x"]),
        ("sheet.derive(a * b).apply(rules.expand_trace)", ["expand_trace does not apply", "a b"]),
        ("sheet.derive(a * b > 1).solve(a)", ["solve does not apply", "b is positive"]),
        ("sheet.derive(-(a**2)).minimize(a)", ["not convex"]),
        ("sheet.cite(a**2 >= a, 'folklore')", ["is false"]),
        ("sheet.check('a guess', [1.0], [1.1])", ["NumPy check failed", "a guess"]),
        ("sheet.check('a guess', [float('nan')], [1.1])", ["NumPy check failed"]),
        ("sheet.assume(0 < a < 1)", ["0 < p, p < 1"]),
        ("sheet.assume(a == b)", ["equal(a, b)"]),
        ("sheet.vector('a', n)", ["already names"]),
        ("sheet.matrix('B', n, n, 'symetric')", ["'symetric' is not one of"]),
        ("sheet.derive(a + 'b')", ["'b' is not a formula"]),
        ("sheet.define(a, a + 1)", ["circular"]),
        ("undefined_name", ["NameError"]),
    ],
)
def test_a_faulty_script_names_its_line_and_keeps_the_earlier_files(derive, line, expected):
    Path("output").mkdir()
    Path("output/squares.pdf").write_bytes(b"earlier")
    Path("squares.py").write_text(OPENING + GOOD + line + "\n", encoding="utf-8")
    run = derive("build", "squares.py")
    assert run.exit_code == 1
    for text in ("squares.py:9: error:", line, *expected):
        assert text in run.stderr
    assert "Traceback" not in run.output
    assert snapshot() == {Path("output/squares.pdf"): b"earlier"}


@pytest.mark.parametrize(
    ("source", "status", "expected"),
    [
        (None, 2, "neither a script nor a bundled sheet"),
        (b"sheet = (", 2, "bad.py:1"),
        ("x = 1".encode("utf-16"), 2, "bad.py"),
        (b"x = 1", 1, "makes no sheet"),
    ],
)
def test_one_bad_script_does_not_stop_the_others(derive, source, status, expected):
    if source is not None:
        Path("bad.py").write_bytes(source)
    Path("good.py").write_text(OPENING + GOOD)
    run = derive("build", "bad.py", "good.py", "--jobs", "1")
    assert run.exit_code == status
    assert expected in run.stderr
    assert Path("output/good.pdf").exists()


def test_a_script_as_windows_saves_it_gives_the_same_files(derive):
    Path("squares.py").write_text(OPENING + GOOD)
    derive("build", "squares.py", "--as", "solutions", "--as", "slides", "--as", "html")
    clean = snapshot()
    Path("squares.py").write_text(OPENING + GOOD, encoding="utf-8-sig", newline="\r\n")
    derive("build", "squares.py", "--as", "solutions", "--as", "slides", "--as", "html")
    assert len(clean) == 5
    assert snapshot() == clean


def test_what_a_script_prints_does_not_spoil_the_json(derive):
    Path("squares.py").write_text(OPENING + GOOD + "print('hello')")
    assert json.loads(derive("build", "squares.py", "--format", "json").stdout)["sheets"]


def test_watch_rebuilds_on_save_and_survives_a_faulty_one(tmp_path):
    script, tex = tmp_path / "squares.py", tmp_path / "output" / "squares.tex"
    script.write_text(OPENING + "undefined_name")
    command = [sys.executable, "-m", "derivations", "build", "squares.py", "--watch"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job ignores Ctrl-C, and so would this, for ever.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as watcher:
        try:
            assert "NameError" in watcher.stderr.readline()
            script.write_text(OPENING + GOOD)
            deadline = time.monotonic() + 120
            while not tex.exists() and time.monotonic() < deadline:
                time.sleep(0.1)
            assert "2 a b" in tex.read_text()
        finally:
            watcher.send_signal(signal.SIGINT)


def test_a_process_that_has_typeset_builds_several_sheets(derive):
    for name in ("first.py", "second.py"):
        Path(name).write_text(OPENING + GOOD)
    assert derive("build", "first.py").exit_code == 0
    assert derive("build", "first.py", "second.py", "--jobs", "2").exit_code == 0
