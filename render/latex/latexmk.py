"""A PDF from LaTeX source, through latexmk."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from render.errors import RenderError

_SECONDS = 300
_JOB = "document"


def compile_pdf(name: str, source: str, figures: Mapping[str, bytes]) -> bytes:
    """`name` is the source's file name, for messages."""
    if (program := shutil.which("latexmk")) is None:
        raise RenderError(
            "the latex engine needs latexmk, which is not installed; on Debian, install latexmk, "
            "lmodern, texlive-latex-recommended, texlive-pictures and texlive-science, "
            "or use the embedded engine"
        )
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for path, content in {**figures, f"{_JOB}.tex": source.encode()}.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
        # No date, path or random identifier goes into the PDF.
        reproducible = r"\pdfinfoomitdate=1\pdftrailerid{}\pdfsuppressptexinfo=-1"
        command = [program, "-norc", "-pdf", "-no-shell-escape", "-interaction=nonstopmode"]
        command += ["-halt-on-error", f"-usepretex={reproducible}", f"{_JOB}.tex"]
        environment = {
            **os.environ,
            "max_print_line": "1000",
            # A preamble may load a course's own files from the working folder.
            "TEXINPUTS": os.pathsep.join([".", str(Path.cwd()), os.environ.get("TEXINPUTS", "")]),
        }
        try:
            finished = subprocess.run(
                command,
                cwd=root,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise RenderError(f"{name}: TeX did not finish in {_SECONDS} seconds") from None
        if finished.returncode:
            raise RenderError(
                _cause(name, (finished.stdout + finished.stderr).decode(errors="replace"))
            )
        return (root / f"{_JOB}.pdf").read_bytes()


def _cause(name: str, log: str) -> str:
    """TeX's first error, with the line at which it stopped."""
    error = re.search(r"^! ?(.*)\n(.*)", log, re.MULTILINE)
    if error is None:
        return f"{name}: latexmk failed: {log.strip().rpartition(chr(10))[2]}"
    cause = error[1].removeprefix("LaTeX Error: ").rstrip(".")
    if cause == "Undefined control sequence" and (commands := re.findall(r"\\\w+", error[2])):
        cause = f"{commands[-1]} is not defined"
    place = re.search(r"^l\.(\d+) ", log[error.start() :], re.MULTILINE)
    return f"{name}{f':{place[1]}' if place else ''}: TeX stopped: {cause}"
