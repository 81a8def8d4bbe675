"""Judged steps as the lines of a display."""

from __future__ import annotations

from collections.abc import Sequence, Set

from derivations import terms as t
from derivations.sheet.entries import JudgedStep
from derivations.terms import Notation, Term, latex
from derivations.terms.notation import SIGNS
from render import Line, prose

_CONSTANT = r" + \text{const}"


def sides(claim: Term) -> tuple[Term, str, Term] | None:
    """A claim as its left side, its sign in LaTeX and its right side."""
    match claim:
        case t.Relation(left, sign, right):
            return left, SIGNS[sign], right
        case t.Definition(head, body):
            return head, ":=", body
    return None


def lines(steps: Sequence[JudgedStep], boxed: Set[str], notation: Notation) -> list[Line]:
    """A step that starts where the one before it ended does not repeat its left side."""
    shown: list[Line] = []
    previous: Term | None = None
    tail = ""
    for judged in steps:
        claim = judged.step.claim
        parts = sides(claim)
        if parts is None:
            left, relation, right = _split_statement(latex(claim, notation))
            previous = None
        else:
            continues = parts[0] == previous
            left, relation, right = "" if continues else latex(parts[0], notation), parts[1], ""
            is_constant = isinstance(claim, t.Relation) and claim.sign == "const"
            tail = _CONSTANT if is_constant or (continues and tail and relation == "=") else ""
            right, previous = latex(parts[2], notation) + tail, parts[2]
            if isinstance(previous, t.Statement) and left:
                shown.append(Line(left, relation="", numbered=False))
                left = ""
        shown.append(
            Line(
                right,
                relation,
                left,
                reason=prose(judged.step.reason),
                label=judged.label,
                boxed=judged.label in boxed,
                rule=judged.step.rule,
                verdict=judged.verdict,
                substeps=tuple(lines(judged.substeps, boxed, notation)),
            )
        )
    return shown


def _split_statement(text: str) -> tuple[str, str, str]:
    for sign in (r"\sim", "="):
        left, found, right = text.partition(f" {sign} ")
        if found:
            return left, sign, right
    return "", "", text
