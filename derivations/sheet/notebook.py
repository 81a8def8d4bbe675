"""A derivation as one formula that Jupyter typesets."""

from __future__ import annotations

import re
from collections.abc import Sequence

from derivations.sheet.entries import JudgedStep
from derivations.sheet.lines import LineMaker
from derivations.sheet.record import Record
from derivations.sheet.style import Style
from derivations.sheet.typesetter import Typesetter
from render import Line, Math, Ref

# MathJax and KaTeX disagree on escapes inside \text, but agree on these outside it.
_SPECIAL = {"\\": r"\backslash", "^": r"\wedge", "~": r"\sim", **{c: "\\" + c for c in "&%$#_{}"}}


def aligned(steps: Sequence[JudgedStep], record: Record) -> str:
    lines = LineMaker(Typesetter(record, Style(), ()), marks_changes=False).lines(steps)
    rows = (f"{line.left} &{line.relation} {line.right} && {_note(line)}" for line in lines)
    return "$$\\begin{aligned}" + r" \\ ".join(rows) + "\\end{aligned}$$"


def _note(line: Line) -> str:
    runs = [*line.reason, f" [{line.verdict}]" if line.verdict else ""]
    return "".join(
        run.latex
        if isinstance(run, Math)
        else _text("an earlier line" if isinstance(run, Ref) else run)
        for run in runs
        if isinstance(run, str | Math | Ref)
    )


def _text(words: str) -> str:
    pieces = filter(None, re.split(f"([{re.escape(''.join(_SPECIAL))}])", words))
    return " ".join(_SPECIAL.get(piece, rf"\text{{{piece}}}") for piece in pieces)
