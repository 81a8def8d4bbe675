"""Decides whether one relation is a definition, a premise, a consequence or a claim."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.checking import blame, consequences, heads, premises
from derivations.reader.checking.blame import Doubt
from derivations.reader.checking.claims import Claim
from derivations.reader.checking.premises import CASE, CONDITION, PREMISE, SECTION
from derivations.reader.checking.readings import Outcome
from derivations.reader.checking.trials import Result
from derivations.reader.findings import Finding
from derivations.reader.meaning import Interpreter
from derivations.reader.meaning.binders import is_extremum
from derivations.reader.meaning.calls import BUILTIN_MARK
from derivations.reader.meaning.statements import COMPARISONS
from derivations.reader.passages import Slot
from derivations.reader.prose import Cue, formulas
from derivations.reader.shaping.gathering import is_simple
from derivations.reader.syntax.chains import Side, Sign
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.checking.steps import Steps

_OWN_CASE = re.compile(r"(?i)\W*(if|when|for(?! (all|any|every|each)))\b")
_SUPPOSING = re.compile(r"(?i)\b(if|when|whenever|unless|case|example|instance|iff|until|at)\b")
_EQUAL = ("=", ":=", "=:", "equiv")


class Step:
    def __init__(
        self, steps: Steps, slot: Slot, cue: Cue, sign: Sign, claim: Claim, ahead: Side | None
    ) -> None:
        self.steps, self.scope, self.trials = steps, steps.scope, steps.trials
        self.slot, self.cue, self.sign, self.claim, self.ahead = slot, cue, sign, claim, ahead
        self.reader = Interpreter(self.scope)
        self.trials.begin()

    def _given(self, reason: str) -> Result:
        return Result(Finding(self.sign.span, "given", reason))

    def settle(self, outcome: Outcome, *doubts: Doubt, opens: bool = False) -> Result:
        is_worked = (
            outcome.problem is not None
            and bool(outcome.problem.draft.definitions)
            and self.cue.mood == "concludes"
        )
        is_worked = is_worked and not _SUPPOSING.search(self.cue.words)
        if not self.slot.display:
            inline = blame.doubt_inline(outcome)
            doubts = doubts if is_worked and inline.needs != "impossible" else (*doubts, inline)
        return self.trials.settle(outcome, self.sign, self.cue, doubts, opens, self.ahead)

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
            and claim.sign in _EQUAL
            and (
                claim.sign in (":=", "=:") or (is_new and drafts.key(named[0]) not in scope.values)
            )
        ):
            return self._define(*named)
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
        is_slope = steps.origin is not None and (
            drafts.has(steps.origin, t.Derivative) or premises.is_primed(steps.origin)
        )
        leads_on = self.slot.following is not None and bool(self.slot.following.chain.arrow)
        is_zero = premises.is_zero(relation.right)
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
            return self._given("a definition")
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
            self._lose_definition()
            return self.trials.unreadable(self.sign, error, None)
        if letter := premises.number_called_i(scope, relation):
            scope.record(letter).form = "scalar"
            relation = claim.relation(self.reader)
        named, arrow = self._named(relation), self.slot.chain.arrow
        if named and claim.sign in (":=", "=:"):
            return self._define(*named)
        if not self.slot.display and premises.spells_out_moment(scope, relation):
            return self._given("the definition of an expectation")
        is_solving = bool(arrow) and steps.follows_condition
        if is_solving and (consequence := consequences.consequence(self, relation, named, None)):
            return consequence
        if self._opens_equivalence() and not (named and premises.is_new(scope, *named)):
            steps.impose(relation)
            return self._given("one side of an equivalence")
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
            outcome is None or (type(named[0]) is type(relation.left) and self._redefines(named[0]))
        ):
            return self._define(*named)
        assert outcome is not None
        if not arrow and self._is_announced(relation):
            return self._announced(relation, outcome)
        if not arrow and premises.states_moment(scope, relation):
            premises.suppose(scope, relation, None, self.reader.guesses)
            return self._given("a premise")
        return self._doubtful(relation, named, outcome)

    @property
    def _leads_on(self) -> bool:
        return self.slot.following is not None and bool(self.slot.following.chain.arrow)

    def _is_announced(self, relation: t.Relation) -> bool:
        """Whether its sign or the words before it make a relation a premise."""
        mood = self.cue.mood
        if self.sign.imposed or self.claim.sign in (":=", "=:"):
            return True
        is_formula = self.slot.display and relation.sign == "=" and drafts.keys(relation.right)
        if is_formula and not self._leads_on and mood != "assumes":
            if premises.is_computed(self.scope, relation.left) and not self.cue.to_zero:
                return False
            if mood != "imposes" and premises.is_derived(self.scope, relation.left):
                return False
        return mood in ("defines", "assumes", "imposes", "case")

    def _announced(self, relation: t.Relation, outcome: Outcome) -> Result:
        """Words such as "where" and "for" are weak signs, which a repair outweighs."""
        is_weak = self.cue.mood in ("defines", "case") and self.claim.sign != ":="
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
        is_slope = drafts.has(relation.left, t.Derivative) or premises.is_primed(relation.left)
        if is_slope and premises.is_zero(relation.right) and self.claim.sign == "=":
            return self._condition(relation)
        problem = outcome.problem
        is_stated = problem is not None and all(map(problem.is_declared, problem.names))
        if is_stated and self._can_only_be_claimed(relation):
            doubts = [doubt for doubt in doubts if doubt.reason != PREMISE]
        if self.slot.chain.arrow and self.steps.follows_identity:
            # What follows from an identity is one too.
            doubts = [] if is_stated else [Doubt("repair", PREMISE)]
        if not is_stated and not premises.is_derived(scope, relation.left):
            doubts.append(Doubt(without=frozenset({"scale"})))
        result = self.settle(outcome, *doubts, opens=True)
        if result.finding.verdict == "wrong":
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
        left, right = (heads.rests_on(self.scope, side) for side in (relation.left, relation.right))
        left, right = (keys - self.scope.dimensions for keys in (left, right))
        concludes = self.cue.mood == "concludes"
        is_alike = len(left) > 1 and (left <= right if concludes else left == right)
        is_led = self.steps.conditions or self.cue.to_zero or self.cue.solves or self._leads_on
        is_chance = drafts.has(relation, drafts.Chance, t.Moment)
        return self.slot.display and is_alike and not is_led and not is_chance

    def _named(self, relation: t.Relation) -> tuple[Term, Term] | None:
        """The name that the relation would define, and its value."""
        left, right = relation.left, relation.right
        if relation.sign in ("const", "propto"):
            constant = t.Symbol(rf"C_{{{self.sign.span.line}}}")
            right = (
                t.Add((right, constant))
                if relation.sign == "const"
                else t.Mul((t.Call("exp", (constant,)), right))
            )
        elif relation.sign != "=":
            return None
        forward = heads.solved(left, right) if self.claim.sign != "=:" else None
        if (
            isinstance(left, t.Call)
            and left.spelling
            and any(guess.startswith(left.spelling + " is") for guess in self.reader.guesses)
        ):
            # The text's own formula for σ outranks the usual one.
            self.reader.guesses.clear()
            is_own = not any(
                isinstance(part, t.Call) and part.name == left.name for part in t.walk(right)
            )
            forward = (
                heads.solved(t.Apply(t.Function(left.spelling), left.arguments), right)
                if is_own
                else None
            )
        is_rearranged = (
            forward
            and (self.slot.chain.arrow or not drafts.key(left))
            and drafts.key(forward[0]) in drafts.keys(forward[1])
        )
        if forward and (is_rearranged or premises.is_circular(self.scope, *forward)):
            return None
        if (
            isinstance(left, t.Apply)
            and left.primes
            and (self.scope.is_defined(left) or BUILTIN_MARK in left.function.name)
        ):
            forward = None
        if (
            isinstance(left, t.Apply)
            and self.scope.is_defined(left)
            and left.arguments != self.scope.about(left).parameters
        ):
            forward = None if any(map(self.scope.is_defined, left.arguments)) else forward
        if (
            forward is None
            and relation.sign == "="
            and (isinstance(right, t.Variable) or self.claim.sign != "=")
        ):
            is_new = not self.scope.about(right).introduced and drafts.key(
                right
            ) not in self.scope.values | self.scope.dimensions | heads.rests_on(self.scope, left)
            if self.claim.sign in (":=", "=:") or (
                is_new and not self.scope.is_defined(right) and not drafts.has(left, t.Moment)
            ):
                return heads.solved(right, left)
        return forward

    def _redefines(self, head: Term) -> bool:
        known = self.scope.about(head)
        is_old = all(fact.section != self.scope.section for fact in known.definitions) and bool(
            known.definitions
        )
        if _OWN_CASE.match(self.slot.chain.trail) and not self.slot.chain.arrow:
            return True
        if self.slot.display and self.cue.mood == "case" and not is_old:
            return bool(
                _SUPPOSING.search(self.cue.words) or re.search(r"(?i)\b(for|choos)", self.cue.words)
            )
        starts_item = not self.slot.display and not self.cue.words.strip()
        return (
            is_old
            or starts_item
            or (
                self.cue.mood in ("defines", "assumes", "case", "imposes")
                and not self.slot.chain.arrow
                and (not self.slot.display or "writ" not in self.cue.words[-30:])
            )
        )

    def _define(self, head: Term, body: Term) -> Result:
        scope, key = self.scope, drafts.key(head)
        is_used = (
            key in scope.values and not self.cue.trailing and self.claim.sign not in (":=", "=:")
        )
        is_value = (
            not drafts.keys(body)
            and not self.slot.display
            and self.cue.mood not in ("defines", "assumes")
        )
        is_case = (
            (self.cue.mood in ("case", "imposes") and is_used)
            or (self.cue.mood == "case" and not self.slot.display and self.claim.sign == "=")
            or is_value
            or key in scope.dimensions | scope.indices
        )
        is_solution = is_used and self.cue.mood == "concludes" and not scope.is_defined(head)
        lasting = (
            None
            if not isinstance(head, t.Variable)
            else CASE
            if is_case and (is_used or is_value)
            else CONDITION
            if is_solution or is_case
            else None
        )
        scope.withdraw(key, lambda old: old == t.Relation(head, "!=", body))
        heads.define(scope, head, body, self.cue.words, lasting, tuple(self.reader.guesses))
        if self.slot.display:
            self.steps.follows_condition = False
            if (
                isinstance(head, t.Variable)
                and self.slot.following
                and self.slot.following.chain.arrow
                and key in drafts.keys(body)
            ):
                self.steps.impose(t.Relation(head, "=", body))
        return self._given("a special case" if is_case else "a definition")

    def _lose_definition(self) -> None:
        """A name whose definition cannot be read no longer has a known value."""
        with suppress(UnreadableError):
            for subject in (
                formulas.subjects(self.scope, self.claim.left.tree)
                if self.claim.sign in _EQUAL
                else ()
            ):
                known = self.scope.record(drafts.key(subject))
                if not known.definitions or self._redefines(subject):
                    known.definitions, known.doubt = [], "its definition"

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
        return self._given("an imposed condition")

    def _premise(self, relation: t.Relation) -> Result:
        mood = self.cue.mood
        is_bound = is_simple(relation) and not self.slot.display
        if self.sign.imposed or (mood == "imposes" and not is_bound) or self._leads_on:
            return self._condition(relation)
        is_passing = mood == "concludes" or (mood == "case" and _SUPPOSING.search(self.cue.words))
        lasting = SECTION if is_bound and relation.sign != "!=" else CASE
        premises.suppose(self.scope, relation, lasting if is_passing else None, self.reader.guesses)
        if not is_bound:
            self.steps.impose(relation)
        return self._given("a premise")
