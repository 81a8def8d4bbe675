"""Judged steps as the lines of a display."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.rules.moves import listing
from derivations.sheet.entries import JudgedStep
from derivations.sheet.typesetter import Typesetter
from derivations.terms import Term
from derivations.terms.notation import SIGNS
from render import Line

_CONSTANT = r" + \text{const}"


def sides(claim: Term) -> tuple[Term, str, Term] | None:
    """A claim as its left side, its sign in LaTeX and its right side."""
    match claim:
        case t.Relation(left, sign, right):
            return left, SIGNS[sign], right
        case t.Definition(head, body):
            return head, ":=", body
    return None


@dataclass(frozen=True)
class LineMaker:
    typesetter: Typesetter
    unfolds: bool = False
    """Whether each line carries its substeps, which have to be judged first."""
    states_conditions: bool = False
    marks_changes: bool = True

    def lines(self, steps: Sequence[JudgedStep], boxed: Container[str] = ()) -> list[Line]:
        """A step that starts where the one before it ended does not repeat its left side."""
        write, shown = self.typesetter.formula, []
        previous: Term | None = None
        tail = ""
        for judged in steps:
            claim = judged.step.claim
            parts = sides(claim)
            if parts is None:
                left, relation, right = _split_statement(write(claim))
                previous = None
            else:
                start, relation, end = parts
                left = "" if start == previous else write(start)
                is_constant = isinstance(claim, t.Relation) and claim.sign == "const"
                tail = _CONSTANT if is_constant or (tail and not left and relation == "=") else ""
                is_marked = self.marks_changes and judged.step.role == "claim"
                right = write(end, start if is_marked else None) + tail
                previous = end
                if isinstance(end, t.Statement) and left:
                    shown.append(Line(left, relation="", numbered=False))
                    left = ""
            shown.append(
                self._annotated(Line(right, relation, left), judged, judged.label in boxed)
            )
        return shown

    def _annotated(self, line: Line, judged: JudgedStep, boxed: bool) -> Line:
        reason = judged.step.reason
        if self.states_conditions and judged.step.conditions:
            needs = listing([f"${condition}$" for condition in judged.step.conditions])
            reason = f"{reason}, as {needs}" if reason else f"as {needs}"
        if judged.verdict == "unchecked":
            reason = f"{reason} (unchecked)".strip()
        inner = replace(self, unfolds=False)
        beneath = (*judged.conditions, *judged.substeps) if self.unfolds else ()
        return replace(
            line,
            reason=self.typesetter.text(reason),
            label=judged.label,
            boxed=boxed,
            rule=judged.step.rule,
            verdict=judged.verdict,
            substeps=tuple(
                replace(sub, label=None, numbered=False) for sub in inner.lines(beneath)
            ),
        )


def _split_statement(text: str) -> tuple[str, str, str]:
    for sign in (r"\sim", "="):
        left, found, right = text.partition(f" {sign} ")
        if found:
            return left, sign, right
    return "", "", text
