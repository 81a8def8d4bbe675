"""Decides what each relation of a chain is, and keeps the scope up to date with it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.checking import heads, reports
from derivations.reader.checking.blame import Doubt
from derivations.reader.checking.claims import Claim, solved_for, value
from derivations.reader.checking.readings import Outcome
from derivations.reader.checking.trials import PREMISE, Result, Trials
from derivations.reader.findings import Finding
from derivations.reader.meaning import Interpreter
from derivations.reader.meaning.statements import COMPARISONS
from derivations.reader.passages import Slot
from derivations.reader.prose import Cue, formulas
from derivations.reader.scope import Scope
from derivations.reader.shaping.gathering import is_simple
from derivations.reader.shaping.priors import array_uses
from derivations.reader.syntax.chains import Side, Sign
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

CASE, CONDITION = 1, 8
"""For how many more sentences a special case, and a condition or its solution, still count."""
_JUDGED = COMPARISONS | {":=", "=:", "equiv", "propto", "const"}
_EQUAL = ("=", ":=", "=:", "equiv")


@dataclass(frozen=True)
class Earlier:
    """A relation that later ones may follow from."""

    relation: Term
    sentence: int


class Steps:
    def __init__(self, scope: Scope, trials: Trials) -> None:
        self.scope, self.trials = scope, trials
        self.conditions: list[Earlier] = []
        """The latest first."""
        self.slopes: list[Earlier] = []
        """The latest derivatives, each set to zero."""
        self.follows_condition = False
        self.last: dict[Side, Result] = {}
        self.origin: Term | None = None

    def forget(self) -> None:
        self.conditions, self.slopes, self.follows_condition = [], [], False

    def check(self, slot: Slot, cue: Cue) -> Iterator[Finding]:
        chain = slot.chain
        self.scope.read.clear()
        self._learn_ranges(slot)
        if not slot.continues:
            self.origin = self._value(chain.sides[0])
        if self._names_several(slot, cue):
            yield from (Finding(sign.span, "given", "a definition") for sign in chain.signs)
            return
        results = []
        for place, sign in enumerate(chain.signs):
            claim = Claim(chain.sides[place], sign.name, chain.sides[place + 1], origin=self.origin)
            if sign.name == "approx":
                yield Finding(sign.span, "unchecked", "an approximation cannot be checked: add a term O(…)")
            elif sign.name in _JUDGED and claim.left.tokens and claim.right.tokens:
                ahead = chain.sides[place + 2] if chain.signs[place + 1 :] and chain.signs[place + 1].name == "=" else None
                step = _Step(self, slot, cue, sign, claim, ahead)
                result = step.open() if place == 0 and not slot.continues else step.link()
                results.append(result)
                if slot.display or claim.left in self.last:
                    self.last = {claim.right: result}
                else:
                    self.last[claim.right] = result
                yield result.finding
            elif sign.name in _JUDGED and (claim.left.tokens or claim.right.tokens):
                yield Finding(sign.span, "unchecked", "a side of this relation is missing")
        self._learn(slot, cue, results)

    def may_define(self, slot: Slot) -> bool:
        """Whether a chain that follows a display could be something that the display relies on."""
        left = self._value(slot.chain.sides[0]) if slot.display else t.ZERO
        return not slot.continues and (left is None or not self.scope.is_defined(left) and not drafts.has(left, t.Derivative))

    def _learn_ranges(self, slot: Slot) -> None:
        scope = self.scope
        sides = (self._value(side) for side in slot.chain.sides if side.tokens)
        for part in (part for side in sides if side is not None for part in t.walk(side)):
            if isinstance(part, t.Binder) and isinstance(part.domain, t.Range) and isinstance(part.variable, t.Symbol):
                scope.indices |= {part.variable.name} - scope.dimensions
                scope.dimensions |= {drafts.key(name) for name in t.walk(part.domain.upper) if isinstance(name, t.Symbol)} - scope.indices
        scope.read.clear()

    def _names_several(self, slot: Slot, cue: Cue) -> bool:
        """Define each name of a chain such as P(A) = P(B) = 1/2."""
        chain, scope = slot.chain, self.scope
        if len(chain.signs) < 2 or slot.continues or any(sign.name != "=" for sign in chain.signs):
            return False
        *named, last = map(self._value, chain.sides)
        if last is None or drafts.has(last, drafts.Chance):
            return False
        new = [name for name in named if isinstance(name, t.Variable | drafts.Chance) and not heads.has_meaning(scope, name)]
        if len(new) < len(named) or drafts.keys(last) & set(map(drafts.key, new)):
            return False
        for name in new:
            is_case = isinstance(name, t.Variable) and not drafts.keys(last)
            heads.define(scope, name, last, cue.words, CASE if is_case else None, ())
        return True

    def _value(self, side: Side) -> Term | None:
        with suppress(UnreadableError):
            return value(Interpreter(self.scope), side)
        return None

    def _learn(self, slot: Slot, cue: Cue, results: list[Result]) -> None:
        scope, chain = self.scope, slot.chain
        reader = Interpreter(scope)
        sides: list[Term] = []
        for side in chain.sides if chain.signs or slot.display else ():
            with suppress(UnreadableError):
                sides.append(value(reader, side))
        scope.values |= reader.values
        for part in (part for side in sides for part in t.walk(side)):
            if isinstance(part, t.Derivative) and part.style == "nabla":
                scope.gradient_variable = part.variable
        scope.arrays |= {key for side in sides for key in array_uses(side)}
        if len(sides) != len(chain.sides) or not results or any(sign.name not in (*_EQUAL, "in") for sign in chain.signs):
            return
        origin = sides[0] if self.origin is None else self.origin
        if drafts.has(origin, t.Derivative, t.At) or getattr(origin, "primes", 0):
            zeros = [Earlier(t.Relation(side, "=", t.ZERO), scope.sentence) for side in (sides[-1], origin) if side != t.ZERO]
            self.slopes = (zeros + self.slopes)[:6]
        verdicts = [result.finding.verdict for result in results]
        named = heads.solved(origin, sides[-1]) if len(sides) > 2 or slot.continues else None
        is_open = "unchecked" in verdicts[1:] or (isinstance(sides[1], drafts.Chance) and verdicts[0] == "given")
        if named and is_open and "wrong" not in verdicts and drafts.CONSTANT not in t.walk(sides[-1]) and sides[-1] != t.ZERO:
            heads.define(scope, *named, cue.words, None, ("the last line of an unchecked chain is right",))

    def impose(self, relation: Term, lasting: int = CONDITION) -> None:
        self.conditions = [Earlier(relation, self.scope.sentence), *self.conditions[:2]]
        self.follows_condition = True

    def sources(self, cue: Cue, has_arrow: bool) -> list[Term]:
        def recent(listed: list[Earlier]) -> list[Term]:
            return [e.relation for e in listed if self.scope.sentence - e.sentence <= CONDITION]

        conditions, slopes = recent(self.conditions), recent(self.slopes)
        if has_arrow and self.follows_condition:
            return conditions
        is_fresh = bool(self.conditions) and self.scope.sentence - self.conditions[0].sentence <= 1
        if cue.to_zero and not (is_fresh and self.follows_condition):
            return slopes + conditions
        return conditions + (slopes if cue.to_zero or cue.solves or has_arrow else [])


class _Step:
    def __init__(self, steps: Steps, slot: Slot, cue: Cue, sign: Sign, claim: Claim, ahead: Side | None) -> None:
        self.steps, self.scope, self.trials = steps, steps.scope, steps.trials
        self.slot, self.cue, self.sign, self.claim, self.ahead = slot, cue, sign, claim, ahead
        self.reader = Interpreter(self.scope)
        self.trials.begin()

    def _given(self, reason: str) -> Result:
        return Result(Finding(self.sign.span, "given", reason))

    def _settle(self, outcome: Outcome, *doubts: Doubt, opens: bool = False) -> Result:
        is_worked = outcome.problem is not None and bool(outcome.problem.draft.definitions) and self.cue.mood == "concludes"
        if not self.slot.display and not is_worked:
            doubts = (*doubts, Doubt("repair", "it is not an identity, and nothing says that it is assumed"))
        return self.trials.settle(outcome, self.sign, self.cue, doubts, opens, self.ahead)

    def link(self) -> Result:
        """A later link of a chain is a claim, unless it names something or sets it to zero."""
        steps, claim, scope = self.steps, self.claim, self.scope
        try:
            relation = claim.relation(self.reader)
        except UnreadableError as error:
            return self.trials.unreadable(self.sign, error, claim.right)
        before = steps.last.get(claim.left)
        named = heads.solved(relation.right, relation.left) if isinstance(relation.right, t.Variable | t.Apply) else None
        is_new = named and not heads.has_meaning(scope, named[0]) and not scope.about(named[0]).introduced
        is_new = is_new and drafts.key(relation.right) not in heads.rests_on(scope, t.Add((relation.left, steps.origin or t.ZERO))) | scope.dimensions
        if named and claim.sign in _EQUAL and (claim.sign in (":=", "=:") or (is_new and drafts.key(named[0]) not in scope.values)):
            return self._define(*named)
        outcome = self.trials.decide(claim)
        if outcome.holds:
            return self._settle(outcome)
        if before and before.outcome and before.outcome.refuted:
            if (excused := self.trials.after_fault(before, claim, self.sign)) is not None:
                return excused
        if before and before.finding.verdict == "given":
            if isinstance(relation.left, drafts.Chance) or (heads.solved(relation.left, relation.right) and not heads.has_meaning(scope, relation.left) and isinstance(relation.left, t.Variable)):
                return self.open()
            if not drafts.keys(relation.right) and self.cue.mood in ("defines", "assumes", "imposes", "case") or (is_simple(relation) and not self.slot.display):
                return self._premise(relation)
        is_slope = steps.origin is not None and (drafts.has(steps.origin, t.Derivative) or getattr(steps.origin, "primes", 0))
        leads_on = self.slot.following is not None and bool(self.slot.following.chain.arrow)
        is_zero = relation.right == t.ZERO or getattr(relation.right, "kind", "") == "zeros"
        is_last = self.sign is self.slot.chain.signs[-1]
        if self.sign.imposed or (is_zero and (is_slope or self.cue.to_zero)) or (is_last and not drafts.keys(relation.right) and (leads_on or self.cue.mood == "imposes")):
            return self._condition(relation)
        if claim.sign == ":=":
            return self._given("a definition")
        bare = [Doubt("repair", "it is not an identity: is it a condition?")] if (is_zero and claim.sign == "=" and steps.origin is not None and not self.slot.display) or before and before.finding.verdict == "given" and not drafts.keys(relation.right) else []
        return self._settle(outcome, *bare)

    def open(self) -> Result:
        """The first relation of a chain may be a definition, a premise, a consequence or a claim."""
        claim, scope, cue = self.claim, self.scope, self.cue
        if (bounds := self._bounds()) is not None:
            return bounds
        try:
            relation = claim.relation(self.reader)
        except UnreadableError as error:
            self._lose_definition()
            return self.trials.unreadable(self.sign, error, None)
        named = self._named(relation)
        arrow = self.slot.chain.arrow
        if named and claim.sign in (":=", "=:"):
            return self._define(*named)
        is_new = named is not None and not heads.has_meaning(scope, named[0])
        if is_new and named and isinstance(named[0], drafts.Chance):
            is_new = not drafts.has(relation.right, drafts.Chance) and not self._is_modelled(named[0])
        if isinstance(relation.left, t.Moment) and drafts.has(relation.right, t.Integral) and not drafts.has(relation.right, t.Moment):
            inside = drafts.free_parts(relation.left)
            if not any(fact.law == t.MODEL for part in inside for fact in scope.random_facts(part)) and not self.slot.display:
                return self._given("the definition of an expectation")
        if is_new and named and drafts.key(named[0]) in heads.rests_on(scope, named[1]) - drafts.keys(named[1]):
            is_new = isinstance(named[0], t.Member) and drafts.is_running(named[0])
            named = named if is_new else None
        outcome = None if is_new else self.trials.decide(claim)
        if outcome is not None and outcome.holds:
            self.steps.follows_condition = self.steps.follows_condition and not self.slot.display
            return self._settle(outcome)
        if (consequence := self._consequence(relation, named, outcome)) is not None:
            return consequence
        if named and (outcome is None or self._redefines(named[0])):
            return self._define(*named)
        assert outcome is not None
        if not arrow and (claim.sign in (":=", "=:") or self.sign.imposed or cue.mood in ("defines", "assumes", "imposes", "case")):
            is_weak = self.slot.display and cue.mood in ("defines", "case") and not self.sign.imposed and claim.sign != ":="
            is_calculus = self._is_computed(relation.left) and bool(drafts.keys(relation.right))
            doubts = [] if is_calculus and cue.mood != "imposes" else [Doubt("repair")]
            is_weak = is_weak or (is_calculus and self.slot.display and cue.mood == "imposes" and not cue.to_zero)
            is_weak = is_weak and not (self.slot.following and self.slot.following.chain.arrow)
            result = self._settle(outcome, *doubts, opens=True) if is_weak and outcome.refuted else None
            return result if result and result.finding.verdict == "wrong" else self._premise(relation)
        return self._doubtful(relation, named, outcome)

    def _is_modelled(self, chance: drafts.Chance) -> bool:
        """Whether the distributions that were stated already fix a probability."""
        scope = self.scope
        names = [key for key in heads.rests_on(scope, t.Add(chance.events)) if not scope.get(key).definitions]
        stated = [fact for key in names for fact in scope.get(key).facts if fact.section == scope.section and isinstance(fact.statement, t.Distributed)]
        return any(getattr(fact.statement, "law", "") == chance.law and drafts.key(t.children(fact.statement)[0]) in names for fact in stated)

    def _is_computed(self, side: Term) -> bool:
        """Whether a side already has a value that a formula could only restate."""
        scope, parts = self.scope, list(drafts.free_parts(side))
        is_drawn = any(isinstance(fact, t.Distributed) for part in parts for fact in scope.random_facts(part))
        is_moment = drafts.has(side, t.Moment) and (is_drawn or any(map(scope.is_defined, parts)))
        is_fixed = isinstance(side, drafts.Chance) and self._is_modelled(side)
        return drafts.has(side, t.Derivative, t.Integral) or is_moment or is_fixed

    def _doubtful(self, relation: t.Relation, named: tuple[Term, Term] | None, outcome: Outcome) -> Result:
        """A relation that is no identity, and that nothing announces as a premise."""
        leads_on = self.slot.following is not None and bool(self.slot.following.chain.arrow)
        left, right = (heads.rests_on(self.scope, side) for side in (relation.left, relation.right))
        is_equation = leads_on or not right or relation.sign not in ("=", "const", "propto")
        is_derived = self._is_computed(relation.left) or any(map(self.scope.is_defined, drafts.free_parts(relation.left)))
        if isinstance(relation.left, t.Moment | drafts.Under | drafts.Chance | t.Integral):
            is_derived = is_derived or any(self.scope.is_random(part) for part in drafts.free_parts(relation.left) if isinstance(part, t.Variable)) and self.cue.mood != ""
        is_constraint = not is_derived and bool(right - left) and not drafts.has(relation, drafts.Filled) and not drafts.has(relation.left, t.Moment, t.Integral, t.Binder, t.Density)
        doubts = []
        if (is_equation and not (is_derived and right)) or is_constraint or (named and self.cue.mood != "concludes" and right - left and not self._is_computed(relation.left)):
            doubts.append(Doubt("repair", PREMISE))
        result = self._settle(outcome, *doubts, opens=True)
        if result.finding.verdict == "wrong":
            self.steps.follows_condition = False
            return result
        if named and outcome.error is None:
            heads.define(self.scope, *named, self.cue.words, None, ("an unchecked formula is right",))
            return result
        if leads_on or (self.cue.to_zero and outcome.refuted):
            return self._condition(relation)
        self._suppose(relation, CONDITION)
        if self.slot.display and outcome.refuted:
            self.steps.impose(relation)
        return result

    def _named(self, relation: t.Relation) -> tuple[Term, Term] | None:
        """The name that the relation would define, and its value."""
        left, right = relation.left, relation.right
        if relation.sign in ("const", "propto"):
            constant = t.Symbol(rf"C_{{{self.sign.span.line}}}")
            right = t.Add((right, constant)) if relation.sign == "const" else t.Mul((t.Call("exp", (constant,)), right))
        elif relation.sign != "=":
            return None
        forward = heads.solved(left, right) if self.claim.sign != "=:" else None
        if isinstance(left, t.Apply) and left.primes and self.scope.is_defined(left):
            forward = None
        if isinstance(left, t.Apply) and self.scope.is_defined(left) and left.arguments != self.scope.about(left).parameters:
            forward = None if any(map(self.scope.is_defined, left.arguments)) else forward
        if forward is None and relation.sign == "=" and (isinstance(right, t.Variable) or self.claim.sign != "="):
            is_new = not self.scope.about(right).introduced and drafts.key(right) not in self.scope.values | self.scope.dimensions | heads.rests_on(self.scope, left)
            if self.claim.sign in (":=", "=:") or (is_new and not self.scope.is_defined(right) and not drafts.has(left, t.Moment)):
                return heads.solved(right, left)
        return forward

    def _redefines(self, head: Term) -> bool:
        known = self.scope.about(head)
        is_old = all(fact.section != self.scope.section for fact in known.definitions) and bool(known.definitions)
        starts_item = not self.slot.display and not self.cue.words.strip()
        return is_old or starts_item or self.cue.mood in ("defines", "assumes", "case", "imposes") and not self.slot.chain.arrow and (not self.slot.display or "writ" not in self.cue.words[-30:])

    def _consequence(self, relation: t.Relation, named: tuple[Term, Term] | None, alone: Outcome | None) -> Result | None:
        cue, arrow = self.cue, self.slot.chain.arrow
        is_announced = cue.solves or cue.to_zero or cue.mood == "concludes"
        if arrow == "if" or not (arrow or is_announced or (self.slot.display and cue.mood == "" and alone is not None and alone.refuted)) or relation.sign in ("const", "propto"):
            return None
        if relation.right == t.ZERO and drafts.has(relation.left, t.Derivative) and not arrow:
            return None
        if not arrow and (alone is not None and not alone.refuted or not self.slot.display and cue.mood in ("case", "defines", "assumes")):
            return None
        first: Outcome | None = None
        for source in self.steps.sources(cue, bool(arrow))[:4]:
            if self.trials.is_late:
                break
            plain = solved_for(relation, source)
            mine, theirs = heads.rests_on(self.scope, plain), heads.rests_on(self.scope, source)
            if not mine & theirs or (named and not drafts.keys(plain.left) & theirs):
                continue
            claim = replace(self.claim, source=source, arrow="iff" if arrow == "iff" and first is None else "implies")
            outcome = self.trials.decide(claim)
            if outcome.holds:
                self._conclude(relation, named)
                return self._settle(outcome)
            if not outcome.refuted and outcome.error is None:
                first = first or outcome
                break
            first = first or (outcome if mine <= theirs | self.scope.dimensions | self.scope.indices or arrow else None)
        if alone is not None and (drafts.has(relation.left, t.Derivative) or getattr(relation.left, "primes", 0)):
            return None
        if first is None or not (arrow or is_announced) or (arrow and not self.steps.follows_condition and alone is not None):
            return None
        is_explicit = bool(arrow) or cue.solves or cue.to_zero
        if not is_explicit and (alone is not None or cue.mood != "concludes"):
            return None
        doubts = [] if is_explicit and (arrow or self.slot.display) else [Doubt("repair", "it does not follow from the last equation alone")]
        result = self.trials.settle(first, self.sign, cue, doubts, True, None)
        if result.finding.verdict != "wrong":
            self._conclude(relation, named)
        else:
            self.steps.impose(relation)
        return result

    def _conclude(self, relation: t.Relation, named: tuple[Term, Term] | None) -> None:
        self.steps.impose(relation)
        if named and not heads.has_meaning(self.scope, named[0]):
            key = drafts.key(named[0])
            is_special = drafts.undecorated(key) != key
            heads.define(self.scope, *named, self.cue.words, None if is_special else CONDITION, ())
            if isinstance(named[0], t.Symbol) and is_special:
                heads.define(self.scope, t.Symbol(drafts.undecorated(key)), named[0], "", CONDITION, ())

    def _define(self, head: Term, body: Term) -> Result:
        scope, key = self.scope, drafts.key(head)
        is_used = key in scope.values and not self.cue.trailing and self.claim.sign not in (":=", "=:")
        is_value = not drafts.keys(body) and not self.slot.display and self.cue.mood not in ("defines", "assumes")
        is_case = self.cue.mood in ("case", "imposes") and (is_used or not self.slot.display) or is_value or key in scope.dimensions | scope.indices
        is_solution = is_used and self.cue.mood == "concludes" and not scope.is_defined(head)
        lasting = None if not isinstance(head, t.Variable) else CASE if is_case and (is_used or is_value) else CONDITION if is_solution or is_case else None
        heads.define(scope, head, body, self.cue.words, lasting, tuple(self.reader.guesses))
        if self.slot.display:
            self.steps.follows_condition = False
            if isinstance(head, t.Variable) and self.slot.following and self.slot.following.chain.arrow and key in drafts.keys(body):
                self.steps.impose(t.Relation(head, "=", body))
        return self._given("a special case" if is_case else "a definition")

    def _lose_definition(self) -> None:
        """A name whose definition cannot be read no longer has a known value."""
        with suppress(UnreadableError):
            for subject in formulas.subjects(self.scope, self.claim.left.tree) if self.claim.sign in _EQUAL else ():
                known = self.scope.record(drafts.key(subject))
                if not known.definitions or self._redefines(subject):
                    known.definitions, known.doubt = [], "its definition"

    def _bounds(self) -> Result | None:
        """Bounds on a list of names, such as a, b > 0."""
        with suppress(UnreadableError):
            left, right = self.claim.left.tree, self.claim.right.tree
            if self.claim.sign in COMPARISONS and left.kind == "list" and (listed := formulas.subjects(self.scope, left)):
                bound = self.reader.term(right)
                results = [self._premise(t.Relation(name, self.claim.sign, bound)) for name in listed]  # type: ignore[arg-type]
                return results[0]
        with suppress(UnreadableError):
            relation = self.claim.relation(self.reader)
            is_free = not any(map(self.scope.is_defined, drafts.free_parts(relation)))
            if relation.sign in COMPARISONS and is_simple(relation) and is_free and drafts.keys(relation) and not self.slot.chain.arrow:
                if not self.slot.display or self.cue.mood not in ("concludes", ""):
                    return self._premise(relation)
        return None

    def _condition(self, relation: t.Relation) -> Result:
        self.steps.impose(relation)
        self._suppose(relation, CONDITION)
        return self._given("an imposed condition")

    def _premise(self, relation: t.Relation) -> Result:
        mood = self.cue.mood
        is_bound = is_simple(relation) and not self.slot.display
        if self.sign.imposed or (mood == "imposes" and not is_bound) or (self.slot.following and self.slot.following.chain.arrow):
            return self._condition(relation)
        is_passing = mood == "case" and not self.cue.words.rstrip().lower().endswith(("for", "all", "any", "every", "some")) or mood == "concludes"
        self._suppose(relation, CASE if is_passing else None)
        if self.slot.display or not is_bound:
            self.steps.impose(relation)
        return self._given("a premise")

    def _suppose(self, relation: t.Relation, lasting: int | None) -> None:
        scope = self.scope
        if relation.sign in ("const", "propto"):
            return
        if is_simple(relation):
            for side in (relation.left, relation.right):
                if isinstance(side, t.Variable):
                    known = scope.record(drafts.key(side))
                    if lasting is None and known.section != scope.section and not known.is_array:
                        known = scope.renew(drafts.key(side))
                    known.introduced = True
                    if relation.sign in ("<", "<=", ">", ">=") and not scope.is_array(drafts.key(side)):
                        known.form = "scalar"
                    scope.withdraw(drafts.key(side), lambda old: isinstance(old, t.Relation) and lasting is None and {old.left, old.right} == {relation.left, relation.right})
            if relation.sign in ("succ", "succeq") and relation.right == t.ZERO:
                scope.add(t.Property(relation.left, "positive_definite" if relation.sign == "succ" else "positive_semidefinite"), lasting)
                return
        scope.add(as_property(relation) or relation, lasting, tuple(self.reader.guesses))


def as_property(relation: t.Relation) -> Term | None:
    """Aᵀ = A and QᵀQ = I, as the properties that they state."""
    for left, right in ((relation.left, relation.right), (relation.right, relation.left)):
        match left, right:
            case t.Transpose(t.Symbol() as matrix), _ if right == matrix and relation.sign == "=":
                return t.Property(matrix, "symmetric")
            case t.Transpose(t.Symbol() as matrix), t.Pow(base, t.Neg(t.ONE)) if base == matrix:
                return t.Property(matrix, "orthogonal")
            case t.Mul((t.Transpose(t.Symbol() as matrix), other)), drafts.Filled("identity") if other == matrix:
                return t.Property(matrix, "orthonormal_columns")
    return None
