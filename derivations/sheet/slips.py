"""Planting one plausible slip in each problem, for students to hunt."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import pairwise

from derivations import terms as t
from derivations.judge import Edit, edits, judge
from derivations.rules.tidy import tidy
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
_ELUSIVE = (t.Extremum, t.Cases, t.Density, t.Probability, t.Cumulative, t.Moment, t.At)
_PLAIN = ("sign", "factor")
_LOOSE = frozenset({"function", "term"})
"""After one of these edits, a line may seem to use a fact that was left unsaid."""
_EDITS_TRIED = 12


@dataclass(frozen=True)
class Slip:
    """`wrong` stands in place of the right side of `step`, and the judge has refuted it."""

    step: JudgedStep
    wrong: Term
    kind: str


def plant(problem: Sequence[Entry], seed: str) -> Slip | None:
    """None where no step of the problem has a small edit that makes it false."""
    generator = random.Random(seed)
    ranked = [
        (_elusiveness(step, before), step)
        for entry in problem
        if isinstance(entry, Display)
        for before, step in pairwise([None, *entry.steps])
        if step and step.judgement.holds and isinstance(step.step.claim, t.Relation)
    ]
    generator.shuffle(ranked)
    ranked.sort(key=lambda pair: pair[0])
    found = (
        slip
        for kinds in (DESCRIPTIONS.keys() - _LOOSE, _LOOSE)
        for _, step in ranked
        for slip in _slips(step, kinds, generator)
    )
    return next(found, None)


def _elusiveness(step: JudgedStep, before: JudgedStep | None) -> tuple[bool, bool]:
    """The fairest slip is in a line that can be checked against the line above, and no more."""
    claim = step.step.claim
    is_elusive = any(isinstance(part, _ELUSIVE) for part in t.walk(claim)) or any(
        isinstance(fact, t.TruncatedSvd) for fact in step.judgement.assumed
    )
    above = sides(before.step.claim) if before else None
    return is_elusive, above is None or above[2] != t.children(claim)[0]


def _slips(step: JudgedStep, kinds: Set[str], generator: random.Random) -> Iterator[Slip]:
    claim = step.step.claim
    assert isinstance(claim, t.Relation)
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
    if edit.kind == "factor" and _calls(edit.term) != _calls(claim.right):
        return False
    untouched = frozenset(t.walk(claim.right))
    return tidy(edit.term, step.context, untouched) == edit.term


def _calls(term: Term) -> int:
    """Nobody loses a whole logarithm or trace as they might lose a 2."""
    return sum(isinstance(part, t.Call | t.Apply | t.Binder) for part in t.walk(term))
