"""Planting one plausible slip in each problem, for students to hunt."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.judge import Edit, edits, judge
from derivations.rules.monomials import monomial, size
from derivations.rules.tidy import tidy
from derivations.sheet.documents import steps_of
from derivations.sheet.entries import Display, Entry, JudgedStep
from derivations.sheet.lines import sides
from derivations.terms import Step, Term

DESCRIPTIONS = {
    "sign": "a sign is wrong",
    "factor": "a factor is wrong",
    "transpose": "a transpose is missing or out of place",
    "order": "two things are in the wrong order",
    "inverse": "something is inverted that should not be, or the reverse",
    "index": "an index is wrong",
    "power": "a power is wrong",
    "direction": "an inequality points the wrong way",
    "function": "the wrong function is used",
    "term": "a term is missing",
}
# A slip in a line about densities or optima is much harder to pin down by hand than one in algebra.
_ELUSIVE = (t.Extremum, t.Cases, t.Density, t.Probability, t.Cumulative, t.At)
_PLAIN = ("sign", "factor")
_LOOSE = frozenset({"function", "term", "index", "power"})
"""After one of these edits, a line may seem to use a fact that was left unsaid."""
_LOOKING_UP = frozenset({"use", "use_hypotheses", "unfold", "fold", "insert_model", "read_moments"})
"""The rules that bring in a fact from elsewhere on the sheet."""
_EDITS_TRIED = 12


@dataclass(frozen=True)
class Slip:
    """`wrong` stands in place of the right side of `step`, and the judge has refuted it."""

    step: JudgedStep
    wrong: Term
    kind: str


@dataclass(frozen=True)
class _Line:
    step: JudgedStep
    claim: t.Relation
    """As it is printed: up to a constant, if a line above brought one in."""
    follows: bool
    """Whether it starts from the line above."""
    is_last: bool


def plant(problem: Sequence[Entry], seed: str) -> Slip | None:
    """None where no step of the problem has a small edit that makes it false."""
    generator = random.Random(seed)
    displays = (entry for entry in problem if isinstance(entry, Display))
    lines = [line for display in displays for line in _lines(display) if line.step.judgement.holds]
    reasons = " ".join(judged.step.reason for judged in steps_of(problem))
    generator.shuffle(lines)
    lines.sort(key=lambda line: _elusiveness(line, reasons))
    found = (
        slip
        for kinds in (DESCRIPTIONS.keys() - _LOOSE, _LOOSE)
        for line in lines
        for slip in _slips(line, kinds, generator)
    )
    return next(found, None)


def _lines(display: Display) -> Iterator[_Line]:
    above: Term = t.ZERO
    for judged in display.steps:
        claim, before = judged.step.claim, sides(above)
        if isinstance(claim, t.Relation):
            follows = before is not None and before[2] == claim.left
            if follows and claim.sign == "=" and isinstance(above, t.Relation):
                if above.sign == "const":
                    claim = replace(claim, sign="const", variables=above.variables)
            yield _Line(judged, claim, follows, judged is display.steps[-1])
        above = claim


def _elusiveness(line: _Line, reasons: str) -> tuple[bool, ...]:
    """The fairest slip is in a line that can be checked against the line above, and no more."""
    parts, step = list(t.walk(line.claim)), line.step
    is_optimum = any(isinstance(part, t.Extremum) for part in parts)
    is_elusive = any(isinstance(part, _ELUSIVE) for part in parts) or any(
        isinstance(fact, t.TruncatedSvd) for fact in step.judgement.assumed
    )
    # After a slip in a bound or in a line that is built on, a later line looks wrong too.
    is_built_on = line.is_last or f"{{{step.label}}}" in reasons
    spreads = is_built_on or line.claim.sign not in ("=", "iff", "const")
    return is_optimum, is_elusive, spreads, step.step.rule in _LOOKING_UP or not line.follows


def _slips(line: _Line, kinds: Set[str], generator: random.Random) -> Iterator[Slip]:
    claim, step = line.claim, line.step
    options = [edit for edit in edits(claim.right) if edit.kind in kinds]
    options = [edit for edit in options if _looks_natural(edit, claim, step)]
    generator.shuffle(options)
    for edit in options[:_EDITS_TRIED]:
        slipped = replace(claim, right=edit.term)
        judgement = judge(Step(slipped), step.context)
        # A line that one more hypothesis would make true invites an argument.
        if judgement.verdict == "wrong" and (edit.kind in _PLAIN or judgement.hint is None):
            yield Slip(step, edit.term, edit.kind)


def _looks_natural(edit: Edit, claim: t.Relation, step: JudgedStep) -> bool:
    """Well-shaped, as tidy as the true line, with no symbol lost and nothing odd added."""
    if not t.is_well_shaped(replace(claim, right=edit.term)) or edit.term == claim.left:
        return False
    if t.names_in(edit.term) != t.names_in(claim.right):
        return False
    growth = sum(1 for _ in t.walk(edit.term)) - sum(1 for _ in t.walk(claim.right))
    if growth > 0 and edit.kind not in ("sign", "transpose"):
        return False
    if not _is_likely(edit, claim):
        return False
    untouched = frozenset(t.walk(claim.right))
    return tidy(edit.term, step.context, untouched) == edit.term


def _is_likely(edit: Edit, claim: t.Relation) -> bool:
    """People lose a 2 or a square, not a whole logarithm, and invert a fraction only in solving."""
    match edit.kind:
        case "factor":
            old, new = monomial(edit.old), monomial(edit.new)
            return old.scalars == new.scalars and edit.old != claim.right
        case "power":
            return size(edit.new) < size(edit.old)
        case "inverse":
            return claim.sign == "iff" or not edit.old.is_scalar
        case "order":
            return not isinstance(edit.old, t.Probability)
    return True
