"""Ctrl-C, a full disk and a killed worker leave no torn file, no process and no traceback."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers must be forked")

# The command itself, except that work on "slow" waits for a program, as it would for TeX.
DERIVE = """
import os, subprocess, sys, tempfile
from derivations.cli import main
from derivations.jobs import {job}

def task(item, work={job}.{task}, **options):
    if "slow" in str(item):
        with tempfile.TemporaryDirectory(dir="tmp"):
            subprocess.run(["sh", "-c", "echo $PPID >&2; sleep 100"])
    return work(item, **options)

{job}.{task} = task
main()
"""
SHEET = """
from derivations.sheet import *
sheet = Sheet("Title")
"""
JOBS = {
    "build": ("_make", ["slow.py", "quick.py", "--out", ".", "--as", "html"]),
    "check": ("_check", ["slow.tex", "quick.tex", "--report", "quick.html"]),
}


@pytest.fixture(params=JOBS)
def start(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tmp").mkdir()
    Path("quick.py").write_text(SHEET)
    Path("quick.tex").write_text("No mathematics.")
    Path("quick.html").write_text("earlier")
    task, arguments = JOBS[request.param]
    command = [sys.executable, "-B", "-c", DERIVE.format(job=request.param, task=task)]

    def start(*, slow=True, largest_file=None):
        def prepare():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            if largest_file:
                resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

        return subprocess.Popen(
            [*command, request.param, "-j2", *arguments[0 if slow else 1 :]],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=prepare,
        )

    return start


def ending(process):
    # The pipes close only when every process that shares them is gone.
    said = "".join(process.communicate(timeout=60))
    assert "Traceback" not in said
    assert set(os.listdir()) == {"quick.html", "quick.py", "quick.tex", "tmp"}  # noqa: PTH208
    return process.returncode, said, Path("quick.html").read_text(encoding="utf-8")


def test_ctrl_c(start):
    process = start()
    process.stderr.readline()
    os.killpg(process.pid, signal.SIGINT)
    status, _, page = ending(process)
    assert (status, page, list(Path("tmp").iterdir())) == (130, "earlier", [])


def test_a_killed_worker_costs_only_its_own_file(start):
    process = start()
    os.kill(int(process.stderr.readline()), signal.SIGKILL)
    status, said, page = ending(process)
    assert status in (1, 2)
    assert "its worker process died" in said
    assert page.rstrip().endswith("</html>")


def test_a_full_disk(start):
    status, said, page = ending(start(slow=False, largest_file=1000))
    assert (status, page) == (2, "earlier")
    assert "cannot write quick.html: File too large" in said


def test_results_that_cannot_be_written():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "derivations", "list"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (2, "error: No space left on device\n")
