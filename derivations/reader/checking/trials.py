"""From a claim to its finding: readings, doubts, repairs and blame."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import process_time

from derivations import terms as t
from derivations.reader.checking import blame, patchy, reports, suspicions
from derivations.reader.checking.claims import Claim, SideError
from derivations.reader.checking.doubts import PLAIN_REPAIRS, Doubt, gravest
from derivations.reader.checking.layouts import Layouts
from derivations.reader.checking.premises import PREMISE
from derivations.reader.checking.readings import Outcome, decide
from derivations.reader.checking.repairs import Mending, mend
from derivations.reader.findings import Finding
from derivations.reader.prose import Cue
from derivations.reader.scope import Scope
from derivations.reader.shaping import View
from derivations.reader.source import Source
from derivations.reader.syntax.chains import Side, Sign
from derivations.reader.syntax.tree import UnreadableError

READING_SECONDS, REPAIR_SECONDS, SUSPICION_SECONDS = 2.0, 3.4, 4.2
"""Backstops in CPU time, after which no other reading is begun, and each search ends."""
PUZZLES, RECORD, GAPS = 2, 2, 2
_AMONG_GAPS = "the sides differ, but it may rest on a step before it that could not be checked"


@dataclass(frozen=True)
class Result:
    finding: Finding
    outcome: Outcome | None = None
    mending: Mending | None = None


class Trials:
    def __init__(self, scope: Scope, source: Source) -> None:
        self.scope, self.source = scope, source
        self.started = 0.0
        self.held: Counter[int] = Counter()
        """For each section, how many steps have held."""
        self.puzzles: Counter[int] = Counter()
        """For each section, how many steps were refuted and yet not blamed."""
        self.gaps: Counter[int] = Counter()
        """For each section, how many displayed steps are unchecked."""
        self.follows_gap = False
        """Whether the last displayed step is one, other than a readable first link."""
        self.layouts = Layouts(scope)
        self.coverage = patchy.Coverage()

    def begin(self) -> None:
        """Start the clock of one step."""
        self.started = process_time()

    def note(self, displayed: Finding, opens: bool) -> None:
        is_gap = displayed.verdict == "unchecked"
        self.gaps[self.scope.section] += is_gap
        self.follows_gap = is_gap and not (opens and displayed.reading)

    def _doubt_from_gaps(self, opens: bool) -> Doubt:
        """What could not be checked may hold the very fact that a later step uses."""
        gaps, held = self.gaps[self.scope.section], self.held[self.scope.section]
        if opens and self.gaps.total() >= max(GAPS, self.held.total()):
            # In a text that is hardly understood, the first relation of a chain may be anything.
            return Doubt("plain repair", PREMISE, frozenset({"direction"}))
        if (self.follows_gap and not opens) or gaps >= max(GAPS, held / 2):
            return Doubt("firm repair", _AMONG_GAPS)
        return Doubt()

    @property
    def is_late(self) -> bool:
        return process_time() > self.started + READING_SECONDS

    def decide(self, claim: Claim) -> Outcome:
        view = View(layout=self.layouts.stated)
        return decide(claim, self.scope, view, self.started + READING_SECONDS)

    def unreadable(self, sign: Sign, error: UnreadableError, own: Side | None) -> Result:
        if isinstance(error, SideError) and own is not None and error.side is not own:
            return Result(Finding(sign.span, "unchecked", "the line before could not be read"))
        return Result(reports.unreadable(sign.span, error))

    def settle(
        self,
        outcome: Outcome,
        sign: Sign,
        cue: Cue,
        doubts: Sequence[Doubt],
        opens: bool,
        ahead: Side | None,
    ) -> Result:
        self.layouts.count(outcome, sign.span, self.started + READING_SECONDS)
        if outcome.holds:
            self.held[self.scope.section] += 1
            return Result(reports.decided(sign.span, outcome), outcome)
        if not outcome.refuted or self.layouts.is_habit(sign.span):
            return Result(reports.undecided(sign.span, outcome), outcome)
        doubt = gravest(*doubts, blame.doubt_about(outcome, self.scope, cue))
        if outcome.claim.sign == "!=" and not self.decide(replace(outcome.claim, sign="=")).holds:
            reason = "the sides are equal for some values, so it may mean “not in general”"
            doubt = Doubt("impossible", reason)
        is_detour = doubt.needs != "impossible" and self._is_detour(outcome, ahead)
        own, doubt = doubt, self._given_the_record(doubt, opens, is_detour)
        mending = (
            None
            if doubt.needs == "impossible"
            else mend(
                outcome, sign, self.scope, self.source, opens, doubt, self.started + REPAIR_SECONDS
            )
        )
        kind = mending.kind if mending else None
        is_met = doubt.is_met(kind)
        if is_met and kind not in PLAIN_REPAIRS:
            hinted = blame.doubt_from_hint(
                outcome, self.scope, any(doubt.reason == PREMISE for doubt in doubts)
            )
            if hinted.is_met(kind) and outcome.problem is not None:
                hinted = suspicions.doubt(outcome.problem, kind, self.started + SUSPICION_SECONDS)
            doubt, is_met = gravest(hinted, doubt), hinted.is_met(kind)
        if is_met:
            if not patchy.doubt(outcome, own, opens, is_detour, self._has_clean_run()).is_met(kind):
                withheld = reports.undecided(sign.span, outcome, patchy.SUSPECT)
                self.coverage.if_patchy[sign.span] = withheld
            return Result(reports.decided(sign.span, outcome, mending), outcome, mending)
        self.puzzles[self.scope.section] += 1
        return Result(
            reports.undecided(sign.span, outcome, doubt.reason or "it is not an identity"), outcome
        )

    def _has_clean_run(self) -> bool:
        section = self.scope.section
        return self.held[section] >= patchy.CLEAN_RUN and not self.gaps[section]

    def _given_the_record(self, doubt: Doubt, opens: bool, is_detour: bool) -> Doubt:
        """How the other steps of the section have fared makes blame easier or harder."""
        section = self.scope.section
        has_record = self.held[section] >= RECORD and not self.puzzles[section]
        if doubt.needs == "record" and has_record:
            doubt = doubt.eased()
        if doubt.needs != "nothing" and self.puzzles[section] >= PUZZLES:
            # Where several steps have failed for no known cause, we have misread something.
            doubt = gravest(replace(doubt, needs="plain repair"), doubt)
        doubt = gravest(doubt, self._doubt_from_gaps(opens))
        if doubt.needs not in ("nothing", "impossible") and is_detour:
            # Nobody uses a hypothesis for one line and undoes it in the next.
            doubt = replace(doubt, needs="repair") if "plain" in doubt.needs else doubt.eased()
            doubt = doubt.eased() if has_record else doubt
        return doubt

    def accuse(self, outcome: Outcome, sign: Sign, cue: Cue, doubt: Doubt) -> Result | None:
        """The verdict on one reading of a step if it is `wrong`, and else no trace of it."""
        puzzles = self.puzzles.copy()
        result = self.settle(outcome, sign, cue, [doubt], True, None)
        self.puzzles = puzzles
        return result if result.finding.verdict == "wrong" else None

    def _is_detour(self, through: Outcome, ahead: Side | None) -> bool:
        """Whether the lines before and after agree, and this one brings in no new name."""
        claim = through.claim
        if ahead is None or self.is_late or claim.sign != "=" or ahead.latex == claim.left.latex:
            return False
        around = self.decide(replace(claim, right=ahead))
        if not around.holds or around.problem is None or through.problem is None:
            return False
        return (
            set(through.problem.names) <= set(around.problem.names)
            and not through.problem.draft.guesses
        )

    def after_fault(self, before: Result, claim: Claim, sign: Sign) -> Result | None:
        """The step after a faulty line is checked against what should have stood there."""
        assert before.outcome is not None
        earlier = before.outcome.claim
        starts = [before.mending.claim.right] if before.mending else []
        if earlier.source is None and earlier.sign in ("=", claim.sign):
            starts.append(earlier.left)
        for start in starts:
            outcome = self.decide(replace(claim, left=start))
            if outcome.holds:
                return Result(
                    reports.decided(sign.span, outcome, note=", leaving out the line before"),
                    outcome,
                )
        is_wrong, problem = before.finding.verdict == "wrong", before.outcome.problem
        is_misshapen = problem is not None and not t.is_well_shaped(t.children(problem.claim)[1])
        is_baseless = (is_wrong and (earlier.sign != "=" or is_misshapen)) or (
            earlier.sign == "propto" and claim.sign == "="
        )
        if is_baseless and not before.mending:
            return Result(Finding(sign.span, "unchecked", "it leads out of a faulty line"))
        return None
