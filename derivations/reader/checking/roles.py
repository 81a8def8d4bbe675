"""Decides whether one relation is a definition, a premise, a consequence or a claim."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.checking import (
    blame,
    consequences,
    heads,
    naming,
    premises,
    randomness,
    reports,
    vacuity,
)
from derivations.reader.checking.claims import Claim
from derivations.reader.checking.doubts import Doubt
from derivations.reader.checking.naming import EQUAL, SUPPOSING
from derivations.reader.checking.premises import CASE, CONDITION, PREMISE, SECTION
from derivations.reader.checking.readings import Outcome
from derivations.reader.checking.trials import REPAIR_SECONDS, Result
from derivations.reader.findings import Finding
from derivations.reader.meaning import Interpreter
from derivations.reader.meaning.binders import is_extremum
from derivations.reader.meaning.statements import COMPARISONS
from derivations.reader.passages import Slot
from derivations.reader.prose import Cue, formulas
from derivations.reader.shaping.gathering import is_simple
from derivations.reader.syntax.chains import Side, Sign
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.checking.steps import Steps


_STIPULATES = re.compile(r"(?i)assum|suppos|such that|s\.t|subject to|constrain|impos|requir|\bset")
_REPHRASES = re.compile(r"(?i)\bor,?( equivalently)?\W*$")


def _is_fixed(outcome: Outcome) -> bool:
    return outcome.refuted and outcome.problem is not None and randomness.is_fixed(outcome.problem)


class Step:
    def __init__(
        self, steps: Steps, slot: Slot, cue: Cue, sign: Sign, claim: Claim, ahead: Side | None
    ) -> None:
        self.steps, self.scope, self.trials = steps, steps.scope, steps.trials
        self.slot, self.cue, self.sign, self.claim, self.ahead = slot, cue, sign, claim, ahead
        self.reader = Interpreter(self.scope)
        self.trials.begin()

    def given(self, reason: str) -> Result:
        return Result(Finding(self.sign.span, "given", reason))

    def settle(self, outcome: Outcome, *doubts: Doubt, opens: bool = False) -> Result:
        if outcome.holds and not self._reaches_zero():
            deadline = self.trials.started + REPAIR_SECONDS
            if (fuller := vacuity.with_substance(outcome, self.scope, deadline)) is None:
                return Result(reports.undecided(self.sign.span, outcome, vacuity.REASON), outcome)
            outcome = fuller
        is_worked = (
            outcome.problem is not None
            and bool(outcome.problem.draft.definitions)
            and self.cue.mood == "concludes"
        )
        is_worked = is_worked and not SUPPOSING.search(self.cue.words)
        if not self.slot.display:
            inline = blame.doubt_inline(outcome)
            doubts = doubts if is_worked and inline.needs != "impossible" else (*doubts, inline)
        return self.trials.settle(outcome, self.sign, self.cue, doubts, opens, self.ahead)

    def _reaches_zero(self) -> bool:
        """Whether the author too finds that the sides of this chain are 0."""
        following = self.slot.following
        chains = [
            self.slot.chain,
            *([following.chain] if following and following.continues else []),
        ]
        sides = (self.steps.read(side) for chain in chains for side in chain.sides)
        return any(side is not None and drafts.is_zero(side) for side in sides)

    def under_one_operator(self) -> Result | None:
        """Two minima over the same set are equal if their objectives are, whatever the set is."""
        with suppress(UnreadableError):
            left, right = self.claim.left, self.claim.right
            first, second = (
                next(node for node in side.tree.walk() if node.kind not in ("sum", "product"))
                for side in (left, right)
            )
            if self.claim.sign == "=" and first == second and is_extremum(first):
                bodies = replace(
                    self.claim,
                    left=Side(left.tokens[first.stop :]),
                    right=Side(right.tokens[second.stop :]),
                )
                outcome = self.trials.decide(bodies)
                return self.settle(outcome) if outcome.holds else None
        return None

    def link(self) -> Result:
        """A later link of a chain is a claim, unless it names something or sets it to zero."""
        steps, claim, scope = self.steps, self.claim, self.scope
        try:
            relation = claim.relation(self.reader)
        except UnreadableError as error:
            return self.trials.unreadable(self.sign, error, claim.right)
        before = steps.last.get(claim.left)
        named = (
            heads.solved(relation.right, relation.left)
            if isinstance(relation.right, t.Variable | t.Apply)
            else None
        )
        is_new = (
            named
            and not heads.has_meaning(scope, named[0])
            and not scope.about(named[0]).introduced
            and not any(drafts.has(f.statement, t.Moment) for f in scope.about(named[0]).facts)
            and not (premises.is_primed(relation.right) and scope.is_defined(relation.right))
        )
        is_new = (
            is_new
            and drafts.key(relation.right)
            not in heads.rests_on(scope, t.Add((relation.left, steps.origin or t.ZERO)))
            | scope.dimensions
        )
        if (
            named
            and claim.sign in EQUAL
            and (
                claim.sign in (":=", "=:") or (is_new and drafts.key(named[0]) not in scope.values)
            )
        ):
            return naming.define(self, *named)
        outcome = self.trials.decide(claim)
        if outcome.holds:
            return self.settle(outcome)
        if before and before.outcome and before.outcome.refuted:
            if (excused := self.trials.after_fault(before, claim, self.sign)) is not None:
                return excused
        if before and before.finding.verdict == "given":
            if isinstance(relation.left, drafts.Chance) or (
                heads.solved(relation.left, relation.right)
                and not heads.has_meaning(scope, relation.left)
                and isinstance(relation.left, t.Variable)
            ):
                return self.open()
            if (
                not drafts.keys(relation.right)
                and self.cue.mood in ("defines", "assumes", "imposes", "case")
            ) or (is_simple(relation) and not self.slot.display):
                return self._premise(relation)
        is_slope = steps.origin is not None and premises.is_slope(steps.origin)
        leads_on = self.slot.following is not None and bool(self.slot.following.chain.arrow)
        is_zero = drafts.is_zero(relation.right)
        is_last = self.sign is self.slot.chain.signs[-1]
        if (
            self.sign.imposed
            or (is_zero and (is_slope or self.cue.to_zero))
            or (
                is_last
                and not drafts.keys(relation.right)
                and (leads_on or self.cue.mood == "imposes")
            )
        ):
            return self._condition(relation)
        if claim.sign == ":=":
            return self.given("a definition")
        bare = (
            [Doubt("repair", "it is not an identity: is it a condition?")]
            if (
                is_zero and claim.sign == "=" and steps.origin is not None and not self.slot.display
            )
            or (before and before.finding.verdict == "given" and not drafts.keys(relation.right))
            else []
        )
        return self.settle(outcome, *bare)

    def open(self) -> Result:
        """The first relation of a chain may be anything."""
        claim, scope, steps = self.claim, self.scope, self.steps
        if not self._opens_equivalence() and (bounds := self._bounds()) is not None:
            return bounds
        try:
            relation = claim.relation(self.reader)
        except UnreadableError as error:
            naming.lose_definition(self)
            return self.trials.unreadable(self.sign, error, None)
        if letter := premises.constant_as_name(scope, relation):
            known = scope.record(letter)
            known.form, known.introduced = (None if letter == "e" else "scalar"), True
            relation = claim.relation(self.reader)
        named, arrow = naming.named(self, relation), self.slot.chain.arrow
        if named and claim.sign in (":=", "=:"):
            return naming.define(self, *named)
        if not self.slot.display and premises.spells_out_moment(scope, relation):
            return self.given("the definition of an expectation")
        is_solving = bool(arrow) and steps.follows_condition
        if is_solving and (consequence := consequences.consequence(self, relation, named, None)):
            return consequence
        if self._opens_equivalence() and not (named and premises.is_new(scope, *named)):
            steps.impose(relation)
            return self.given("one side of an equivalence")
        if named and self.slot.display and premises.inverts(scope, *named):
            named = None
        outcome = None if named and premises.is_new(scope, *named) else self.trials.decide(claim)
        if outcome is not None and outcome.holds:
            if self.slot.display and outcome.reading.view.passing and steps.follows_condition:
                consequences.conclude(self, relation, named)
            elif self.slot.display:
                steps.follows_condition = False
            return self.settle(outcome)
        if not is_solving and (
            consequence := consequences.consequence(self, relation, named, outcome)
        ):
            return consequence
        if named and (
            outcome is None
            or (type(named[0]) is type(relation.left) and naming.redefines(self, named[0]))
        ):
            return naming.define(self, *named)
        assert outcome is not None
        if not arrow and self._is_announced(relation):
            return self._announced(relation, outcome)
        if not arrow and premises.states_moment(scope, relation) and not _is_fixed(outcome):
            premises.suppose(scope, relation, None, self.reader.guesses)
            return self.given("a premise")
        return self._doubtful(relation, named, outcome)

    @property
    def _leads_on(self) -> bool:
        following = self.slot.following
        return following is not None and bool(following.chain.arrow or self.is_solved_next)

    @property
    def is_solved_next(self) -> bool:
        """Whether the next line, with no word or arrow before it, isolates one of its unknowns."""
        chain, following = self.slot.chain, self.slot.following
        if not (following and following.display and self.slot.display) or len(chain.signs) > 1:
            return False
        unknown = self.steps.read(following.chain.sides[0])
        if not isinstance(unknown, t.Symbol) or following.chain.lead or not following.chain.signs:
            return False
        sides = [side for side in map(self.steps.read, chain.sides) if side is not None]
        is_open = not self.scope.is_defined(unknown) and following.chain.signs[0].name != ":="
        return is_open and any(unknown in t.walk(side) for side in sides)

    def _is_announced(self, relation: t.Relation) -> bool:
        """Whether its sign or the words before it make a relation a premise."""
        mood = self.cue.mood
        if self.sign.imposed or self.claim.sign in (":=", "=:"):
            return True
        is_formula = self.slot.display and relation.sign == "=" and drafts.keys(relation.right)
        if is_formula and not self._leads_on and mood != "assumes":
            may_be_set = self.cue.to_zero and not premises.is_curvature(relation.left)
            if premises.is_computed(self.scope, relation.left) and not may_be_set:
                return False
            if mood != "imposes" and premises.is_derived(self.scope, relation.left):
                return False
        return mood in ("defines", "assumes", "imposes", "case")

    def _announced(self, relation: t.Relation, outcome: Outcome) -> Result:
        """Words such as "where" and "for" are weak signs, which a repair outweighs."""
        is_weak = self.cue.mood in ("defines", "case") and self.claim.sign != ":="
        is_set = self.cue.to_zero and not drafts.keys(relation.right)
        if not (is_weak or is_set or _STIPULATES.search(self.cue.words)):
            # "We need" and "satisfies" lead to a lemma as often as to a condition.
            is_alike = self._letters(relation.left) == self._letters(relation.right)
            is_weak = self.claim.sign == "=" and (
                is_alike or premises.is_derived(self.scope, relation.left)
            )
        if (
            is_weak
            and self.slot.display
            and outcome.refuted
            and not (self.sign.imposed or self._leads_on)
        ):
            result = self.settle(outcome, Doubt("firm repair", PREMISE), opens=True)
            if result.finding.verdict == "wrong":
                return result
        return self._premise(relation)

    def _opens_equivalence(self) -> bool:
        """In "A ⟺ B" nobody says that A holds, unless it is a derivative set to zero."""
        chain, following = self.slot.chain, self.slot.following
        if chain.arrow or len(chain.signs) > 1 or not following or following.chain.arrow != "iff":
            return False
        return not (self.cue.to_zero and self.steps.slopes)

    def _doubtful(
        self, relation: t.Relation, named: tuple[Term, Term] | None, outcome: Outcome
    ) -> Result:
        """A relation that is no identity, and that nothing announces as a premise."""
        scope, concludes = self.scope, self.cue.mood == "concludes" or bool(self.slot.chain.arrow)
        doubts = premises.doubts(scope, relation, named[0] if named and not concludes else None)
        if self._leads_on and not self.slot.chain.arrow:
            doubts.append(Doubt("firm repair", PREMISE))
        if _REPHRASES.search(self.cue.words) and not self.steps.follows_identity:
            doubts.append(Doubt("impossible", "it may put an earlier condition in another way"))
        is_slope = premises.is_slope(relation.left)
        if is_slope and drafts.is_zero(relation.right) and self.claim.sign == "=":
            return self._condition(relation)
        problem = outcome.problem
        is_stated = problem is not None and all(map(problem.is_declared, problem.names))
        if (is_stated and self._can_only_be_claimed(relation)) or _is_fixed(outcome):
            doubts = [doubt for doubt in doubts if doubt.reason != PREMISE]
        if self.slot.chain.arrow and self.steps.follows_identity:
            # What follows from an identity is one too.
            doubts = [] if is_stated else [Doubt("repair", PREMISE)]
        if not is_stated and not premises.is_derived(scope, relation.left):
            doubts.append(Doubt(without=frozenset({"scale"})))
        result = self.settle(outcome, *doubts, opens=True)
        may_redefine = named and self.trials.coverage.withholds(result.finding)
        if result.finding.verdict == "wrong" and not may_redefine:
            self.steps.follows_condition = False
        elif named and outcome.error is None:
            heads.define(scope, *named, self.cue.words, None, ("an unchecked formula is right",))
        elif (self._leads_on and not self.slot.chain.arrow) or (
            self.cue.to_zero and outcome.refuted
        ):
            return self._condition(relation)
        else:
            premises.suppose(scope, relation, CONDITION, self.reader.guesses)
            if self.slot.display and outcome.refuted:
                self.steps.impose(relation)
        return result

    def _can_only_be_claimed(self, relation: t.Relation) -> bool:
        """Whether its sides have the same names, and there is no condition for it to follow."""
        left, right = self._letters(relation.left), self._letters(relation.right)
        concludes = self.cue.mood == "concludes"
        is_several = len(left) > 1 or drafts.has(relation, t.Binder)
        is_alike = is_several and (left <= right if concludes else left == right)
        is_led = self.steps.conditions or self.cue.to_zero or self.cue.solves or self._leads_on
        is_chance = drafts.has(relation, drafts.Chance, t.Moment)
        return self.slot.display and is_alike and not is_led and not is_chance

    def _letters(self, side: Term) -> set[str]:
        """Of the names that a side rests on, with an array and its parts as one."""
        scope = self.scope
        keys = heads.rests_on(scope, side) - scope.dimensions - scope.indices
        return {
            drafts.bare_letter(key).lower() if "•" in key or scope.is_array(key) else key
            for key in keys
        }

    def _bounds(self) -> Result | None:
        """Bounds on a list of names, such as a, b > 0."""
        with suppress(UnreadableError):
            left, right = self.claim.left.tree, self.claim.right.tree
            if (
                self.claim.sign in COMPARISONS
                and left.kind == "list"
                and (listed := formulas.subjects(self.scope, left))
            ):
                bound = self.reader.term(right)
                results = [
                    self._premise(t.Relation(name, cast("t.Sign", self.claim.sign), bound))
                    for name in listed
                ]
                return results[0]
        with suppress(UnreadableError):
            relation = self.claim.relation(self.reader)
            is_free = not any(map(self.scope.is_defined, drafts.free_parts(relation)))
            if (
                relation.sign in COMPARISONS
                and is_simple(relation)
                and is_free
                and drafts.keys(relation)
                and not self.slot.chain.arrow
            ):
                if not self.slot.display or self.cue.mood not in ("concludes", ""):
                    return self._premise(relation)
        return None

    def _condition(self, relation: t.Relation) -> Result:
        self.steps.impose(relation)
        premises.suppose(self.scope, relation, CONDITION, self.reader.guesses)
        return self.given("an imposed condition")

    def _premise(self, relation: t.Relation) -> Result:
        mood = self.cue.mood
        is_bound = is_simple(relation) and not self.slot.display
        if self.sign.imposed or (mood == "imposes" and not is_bound) or self._leads_on:
            return self._condition(relation)
        is_passing = mood == "concludes" or (mood == "case" and SUPPOSING.search(self.cue.words))
        is_passing = is_passing or self.cue.is_half
        lasting = SECTION if is_bound and relation.sign != "!=" else CASE
        if mood == "assumes" and is_bound:
            premises.include_end(self.scope, relation)
        premises.suppose(self.scope, relation, lasting if is_passing else None, self.reader.guesses)
        if not is_bound:
            self.steps.impose(relation)
        return self.given("a premise")
