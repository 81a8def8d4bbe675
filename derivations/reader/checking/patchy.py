"""Blame in a text of which much could not be checked.

Such a text has hypotheses and notation that were not read, and no list of doubts foresees them all.
So a failure is not enough: the step must be one edit from an identity, with nothing else in doubt.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.checking.doubts import Doubt
from derivations.reader.checking.readings import Outcome
from derivations.reader.checking.repairs import unknown_calls
from derivations.reader.findings import Finding
from derivations.reader.shaping import Problem
from derivations.reader.source import Span

SUSPECT = "look at it: it fails as read, but may rest on something that could not be checked"
FEWEST_GAPS, HELD_FOR_EACH_GAP = 2, 20
CLEAN_RUN = 10
"""After so many steps that hold, and no other, a section counts as understood."""


@dataclass
class Coverage:
    """How much of a document is understood."""

    verdicts: Counter[str] = field(default_factory=Counter)
    if_patchy: dict[Span, Finding] = field(default_factory=dict)
    """What becomes of a wrong step if the document turns out to be patchy."""

    @property
    def is_patchy(self) -> bool:
        gaps, held = self.verdicts["unchecked"], self.verdicts["proved"] + self.verdicts["tested"]
        return gaps >= FEWEST_GAPS and gaps * HELD_FOR_EACH_GAP > held

    def settled(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """The findings in order. From a doubtful one on, they wait for the rest of the text."""
        waiting: list[Finding] = []
        follows_fault = False
        for finding in findings:
            # A readable step that is unchecked right after a faulty line says nothing of the text.
            is_echo = follows_fault and finding.verdict == "unchecked" and not finding.underline
            self.verdicts[finding.verdict] += not is_echo
            follows_fault = finding.verdict == "wrong"
            waiting.append(finding)
            if self.is_patchy or not self._may_be_withheld(waiting[0]):
                yield from map(self._withheld, waiting)
                waiting = []
        yield from waiting

    def withholds(self, finding: Finding) -> bool:
        return self.is_patchy and self._may_be_withheld(finding)

    def _may_be_withheld(self, finding: Finding) -> bool:
        return finding.verdict == "wrong" and finding.span in self.if_patchy

    def _withheld(self, finding: Finding) -> Finding:
        return self.if_patchy[finding.span] if self._may_be_withheld(finding) else finding


def doubt(outcome: Outcome, others: Doubt, opens: bool, is_detour: bool, has_run: bool) -> Doubt:
    """`others` are the doubts that the step raises in any text."""
    problem = outcome.problem
    assert problem is not None
    is_literal = not (problem.draft.guesses or unknown_calls(problem))
    is_clear = is_literal and others.needs == "nothing"
    if is_clear and not t.names_in(problem.claim):
        return Doubt()
    if has_run or (is_literal and is_detour):
        # A condition that was not read turns many a bound round.
        return Doubt("repair", without=frozenset() if is_clear else frozenset({"direction"}))
    left = t.children(problem.draft.claim)[0]
    may_redefine = opens and problem.draft.definition(left) and not getattr(left, "primes", 0)
    if is_clear and not may_redefine:
        return Doubt("firm repair")
    # The first relation of a chain may as well be a condition, or a new definition.
    is_claimed = not opens or is_detour or _is_rule(problem)
    return Doubt("sign" if is_claimed else "impossible")


def _is_rule(problem: Problem) -> bool:
    """Whether it says how to work out a moment or the like, from nothing but its own names."""
    left, right, *_ = t.children(problem.draft.claim)
    is_worked = isinstance(left, t.Moment | t.Derivative | t.Integral)
    return is_worked and drafts.keys(left) == drafts.keys(right) and not problem.draft.definitions
