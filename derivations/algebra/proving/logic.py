"""Showing one formula from others, by cases where need be."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, product

from derivations.algebra.calculus.integrals import KINKS
from derivations.algebra.forms import assuming, matching, rational, rewriting, signs, sums
from derivations.algebra.forms.polynomials import Bound, Head, NoProofError, Poly
from derivations.algebra.forms.ring import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO, Ring, Rule
from derivations.algebra.inequalities import monotone, squares
from derivations.algebra.proving import solving
from derivations.algebra.translating.formulas import (
    AllOf,
    AnyOf,
    Formula,
    Test,
    changed,
    negation,
    tests_in,
)

MOST_SPLITS, MOST_READINGS = 5, 6


def attempt(ring: Ring, proof: Callable[[], bool]) -> bool:
    """Try one way in a case of its own, so that its failure leaves the other ways open."""
    try:
        with ring.case():
            return proof()
    except (NoProofError, RecursionError):
        ring.spend(0)
        return False


def adopt(ring: Ring, rule: Rule) -> bool:
    """Add a rule and restate the facts by it. False if they then contradict it."""
    earlier = dict(ring.known.rules)
    matching.add_rule(ring, rule)
    leaves = frozenset().union(*(atom.head.leaves for atom, _ in rule.pattern))

    def restated(old: Rule) -> Rule:
        stale = leaves <= old.result.leaves()
        return old._replace(result=rewriting.refresh(old.result)) if stale else old

    for head, rules in earlier.items():
        ring.known.rules[head] = (*map(restated, rules), *ring.known.rules[head][len(rules) :])
    touched = [fact for fact in ring.known.facts if leaves <= fact.value.leaves()]
    for value, sign, variables in touched:
        new = rewriting.refresh(value)
        if new.terms != value.terms and not assuming.assume(new, sign, variables):
            return False
    for atom, _ in rule.pattern:
        own = ring.leaf_signs.get(atom.head)
        if own is not None and len(rule.pattern) == 1 and not atom.indices:
            return assuming.assume(rewriting.emit(ring, atom), own)
    return True


def instances(test: Test) -> list[Test]:
    """A test for each entry along the axes that are written out."""
    ring = test.value.ring
    listed = {axis: values for axis in test.axes if (values := sums.values_of(ring, axis))}
    others = tuple(axis for axis in test.axes if axis not in listed)
    return [
        Test(
            rewriting.rename(test.value, dict(zip(listed, values, strict=True))), test.sign, others
        )
        for values in product(*listed.values())
    ]


@dataclass(frozen=True)
class Reasoner:
    ring: Ring
    unknowns: Sequence[Head] = ()
    """The leaves that equations are solved for first."""
    splits: int = MOST_SPLITS

    def entails(self, premises: Sequence[Formula], goal: Formula) -> bool:
        if not premises:
            return self.shows(goal)
        first, *rest = premises
        if isinstance(first, AllOf):
            return self.entails([*first.parts, *rest], goal)
        if isinstance(first, AnyOf):
            return all(self.entails([part, *rest], goal) for part in first.parts)
        entries = instances(first)
        if len(entries[0].axes) < len(first.axes):
            return self.entails([*entries, *rest], goal)
        if first.sign == ZERO:
            return self._from_equation(first, rest, goal)
        if attempt(self.ring, partial(self._assuming, first, None, rest, goal)):
            return True
        if self.ring.known.depth and not signs.sign(first.value, signs.SEARCH) & first.sign:
            return True
        cut = self._kink([first]) if not first.axes else None
        return cut is not None and self._by_cases(cut, premises, goal)

    def _assuming(self, test: Test, rule: Rule | None, rest: list[Formula], goal: Formula) -> bool:
        ring = self.ring
        if not assuming.assume(test.value, test.sign, test.axes):
            return True
        # Kinks are settled before a rule can put zero into a denominator that they switch off.
        formulas = [changed(formula, _unkinked) for formula in (*rest, goal)]
        if rule is not None:
            if not adopt(ring, rule):
                return True
            formulas = [changed(formula, rewriting.refresh) for formula in formulas]
        return self.entails(formulas[:-1], formulas[-1])

    def _from_equation(self, test: Test, rest: list[Formula], goal: Formula) -> bool:
        ring = self.ring
        if rational.is_zero(test.value):
            return self.entails(rest, goal)
        if not test.axes and not signs.sign(test.value) & ZERO:
            return True
        for rule in chain(islice(self._readings(test), MOST_READINGS), [None]):
            if attempt(ring, partial(self._assuming, test, rule, rest, goal)):
                return True
            if (
                rule is not None
                and rule.result.number is not None
                and rule.pattern[0][0].head.kind == "leaf"
                and len(test.value.atoms()) == 1 == rule.pattern[0][1]
            ):
                return False
        if test.axes:
            return False
        core = assuming.stripped(test.value)
        factors = [
            base
            for base, power in rational.factorise(test.value)[1]
            if power > 0 and signs.sign(base) & ZERO
        ]
        if len(factors) > 1 or (factors and len(factors[0].terms) < len(core.terms)):
            return self.entails([AnyOf(tuple(Test(base, ZERO) for base in factors)), *rest], goal)
        cut = self._kink([test])
        return cut is not None and self._by_cases(cut, [test, *rest], goal)

    def _readings(self, test: Test) -> Iterator[Rule]:
        forms = [test.value] if test.axes else monotone.closure(test.value)
        seen = set()
        solved = (solving.by_unknowns(form, test.axes, self.unknowns) for form in forms)
        products = (solving.by_products(form, test.axes) for form in forms)
        streams = [*solved, *products]
        while streams:
            rules = [(stream, next(stream, None)) for stream in streams]
            streams = [stream for stream, rule in rules if rule is not None]
            for _, rule in rules:
                if rule is not None and (key := (rule.pattern, rule.result.key)) not in seen:
                    seen.add(key)
                    yield rule

    def shows(self, goal: Formula) -> bool:
        if isinstance(goal, AllOf):
            return all(map(self.shows, goal.parts))
        if isinstance(goal, Test):
            entries = instances(goal)
            if len(entries[0].axes) < len(goal.axes):
                return (rational.is_zero(goal.value) and goal.sign == ZERO) or all(
                    map(self.shows, entries)
                )
        cut = self._kink(list(tests_in(goal)))
        if self._evident(goal, signs.SEARCH if cut is None else 0):
            return True
        possible = self._possible_values(goal)
        if possible is not None:
            return replace(self, splits=self.splits - 1).entails([possible], goal)
        if cut is not None:
            return self._by_cases(cut, [], goal) or self._evident(goal, signs.SEARCH)
        if isinstance(goal, AnyOf):
            return self._one_of(goal)
        return goal.sign == ZERO and self.splits > 0 and self._termwise(goal.value)

    def _evident(self, goal: Formula, depth: int) -> bool:
        if not isinstance(goal, Test):
            found = (self._evident(part, depth) for part in goal.parts)
            return all(found) if isinstance(goal, AllOf) else any(found)
        if goal.sign & ZERO and rational.is_zero(goal.value):
            return True
        value = rewriting.settle(goal.value)
        if goal.sign == ZERO:
            known = self.ring.known.depth > 0 or any(f.sign == ZERO for f in self.ring.known.facts)
            return known and depth > 0 and signs.has(value, ZERO)
        return signs.has(value, goal.sign, depth)

    def _possible_values(self, goal: Formula) -> Formula | None:
        """The cases of an atom in the goal that takes only a few values."""
        for pattern, variables, values in self.ring.few_valued if self.splits > 0 else ():
            for test in tests_in(goal):
                free = set(test.value.indices())
                for atom in rewriting.uses_of(test.value, pattern.head):
                    if free.issuperset(atom.indices) and list(
                        matching.match_atom(self.ring, pattern, atom, variables, {})
                    ):
                        return AnyOf(tuple(Test(self.ring.lift(atom) - v, ZERO) for v in values))
        return None

    def _one_of(self, goal: AnyOf) -> bool:
        if not goal.parts:
            return False
        *others, last = goal.parts
        return self.entails([negation(other) for other in others], last)

    def _termwise(self, value: Poly) -> bool:
        """Sums are equal if their terms are, which may take cases."""
        awkward = any(atom.head.kinds & (KINKS | {"group"}) for atom in value.atoms())
        if not awkward and not any(value.mentions(a.head) for a, _, _ in self.ring.few_valued):
            return False
        inner = Reasoner(self.ring, self.unknowns, self.splits - 1)
        return any(inner.shows(Test(body, ZERO)) for body, _ in squares.under_one_sum(value))

    def _kink(self, tests: Sequence[Test]) -> tuple[Poly, bool] | None:
        """The argument of an innermost kink, and whether its zero is a case of its own."""
        for test in tests if self.splits > 0 else ():
            free = set(test.value.indices())
            for atom in rewriting.nested_atoms(test.value, lambda head: bool(KINKS & head.kinds)):
                if atom.head.kind in KINKS and free.issuperset(atom.indices):
                    if not any(isinstance(h.label, Bound) for h in atom.head.leaves):
                        return self.ring.argument(atom), atom.head.kind != "abs"
        return None

    def _by_cases(self, cut: tuple[Poly, bool], premises: Sequence[Formula], goal: Formula) -> bool:
        value, jumps = cut
        inner = Reasoner(self.ring, self.unknowns, self.splits - 1)
        cases = (POSITIVE, NEGATIVE, ZERO) if jumps else (NONNEGATIVE, NEGATIVE)
        return all(inner.entails([Test(value, sign), *premises], goal) for sign in cases)


def _unkinked(poly: Poly) -> Poly:
    kinked = any(atom.head.kinds & (KINKS | {"power", "product"}) for atom in poly.atoms())
    return rewriting.refresh(poly) if kinked else poly
