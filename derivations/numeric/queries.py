"""A question put to a law: what is observed, and the factor of each variable."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from derivations import terms as t
from derivations.numeric import distributions, domains, facts
from derivations.numeric.arithmetic import Array, rough
from derivations.numeric.reads import Read, name_of, outcome_of
from derivations.numeric.scope import Scope, Undecidable

STAND_IN = "#outcome"
Assignment = dict[t.Variable, Array]


def constant(term: t.Term, scope: Scope) -> float | None:
    value = rough(scope(term))
    first = float(value.flat[0])
    return first if (value == first).all() else None


def _instances(read: Read, scope: Scope) -> list[t.Variable]:
    """The single variables that are meant, with numbers for their indices."""
    if isinstance(read, t.Symbol):
        return [read]
    family, model = read.family if isinstance(read, t.Member) else read, scope.worlds.plan.model
    ranges: list[Sequence[int]] = [range(1, scope.size(count) + 1) for count in family.counts]
    for axis, index in enumerate(read.indices if isinstance(read, t.Member) else ()):
        fixed = model.reads.names(index).isdisjoint(model.random_names)
        if fixed and (value := constant(index, scope)) is not None:
            ranges[axis] = [int(value)] if value in ranges[axis] else []
    scope.reserve(math.prod(map(len, ranges)) * 1000)
    return [family[tuple(t.Number(Fraction(i)) for i in place)] for place in product(*ranges)]


def _rank(variable: t.Variable) -> tuple[str, list[Fraction]]:
    indices = t.children(variable)
    return name_of(variable).name, [i.value for i in indices if isinstance(i, t.Number)]


class Query:
    """The evidence, and the part of the network that bears on it."""

    def __init__(
        self,
        law: str,
        events: Sequence[t.Term],
        scope: Scope,
        typical: bool,
        extra: dict[t.Variable, t.Distribution] | None = None,
    ) -> None:
        self.typical = typical
        """Whether all members have the same indices, so that one of each family stands for all."""
        self._laws: dict[t.Variable, t.Distribution | None] = dict(extra or {})
        self.law, self.scope, self.plan = law, scope.guard(), scope.worlds.plan
        self.model = self.plan.model
        self.tables = self.model.tables.get(law, {})
        self.random = {*self.model.names_under(law), *self.tables, *map(name_of, self._laws)}
        self.observed: Assignment = {}
        self.conditions: list[t.Term] = []
        self.consistent: Array = scope.numbers.number(1)
        for event in events:
            self._observe(event)

    def _observe(self, event: t.Term) -> None:
        outcome, numbers = outcome_of(event, self.random), self.scope.numbers
        if outcome is None:
            self.conditions.append(event)
            return
        if not isinstance(outcome.variable, t.Variable):
            raise Undecidable("one entry of a random vector cannot be given; name it as a variable")
        value = self.scope(outcome.value)
        if t.name_of(outcome.variable) in self.plan.context.definitions:
            stand_in = t.Symbol(f"{STAND_IN} {len(self.conditions)}", outcome.variable.shape)
            self.scope = self.scope.bind(stand_in, value)
            self.conditions.append(t.Relation(outcome.variable, "=", stand_in))
            return
        instances = self.instances(outcome.variable)
        if len(instances) != 1:
            self.consistent = numbers.number(math.nan)
        elif instances[0] in self.observed:
            same = numbers.close(value, self.observed[instances[0]])
            self.consistent = self.consistent * same.all(axis=(-2, -1), keepdims=True).astype(int)
        else:
            self.observed[instances[0]] = value

    def instances(self, read: Read) -> list[t.Variable]:
        return (
            [read] if self.typical and isinstance(read, t.Member) else _instances(read, self.scope)
        )

    def random_in(self, terms: Iterable[t.Term]) -> list[t.Variable]:
        reads = {
            r for term in terms for r in self.model.reads.of(term) if name_of(r) in self.random
        }
        return sorted({variable for read in reads for variable in self.instances(read)}, key=_rank)

    def distribution(self, variable: t.Variable) -> t.Distribution | None:
        """None for a variable with a table."""
        if variable not in self._laws:
            self._laws[variable] = self._stated_distribution(variable)
        return self._laws[variable]

    def _stated_distribution(self, variable: t.Variable) -> t.Distribution | None:
        statements = self.model.statements_of(name_of(variable), self.law)
        for body, ranges in map(facts.unwrapped, statements):
            assert isinstance(body, t.Distributed)
            pairs = dict(zip(t.children(body.variable), t.children(variable), strict=True))
            if self.typical or all(self._covers(*pair, ranges) for pair in pairs.items()):
                symbols: dict[t.Term, t.Term] = {
                    a: b for a, b in pairs.items() if isinstance(a, t.Symbol) and a != b
                }
                parameters = (t.substitute(p, symbols) for p in body.distribution.parameters)
                return t.Distribution(body.distribution.name, tuple(parameters))
        if statements:
            raise Undecidable(f"the distribution of {variable} is not stated")
        return None

    def _covers(self, formal: t.Term, actual: t.Term, ranges: facts.Ranges) -> bool:
        if isinstance(formal, t.Symbol) and formal.kind != "dimension":
            domain = ranges.get(formal)
            return (
                domain is None or constant(t.Indicator(t.Within(actual, domain)), self.scope) == 1
            )
        return constant(formal, self.scope) == constant(actual, self.scope)

    def parents(self, variable: t.Variable) -> list[t.Variable]:
        distribution = self.distribution(variable)
        if distribution is not None:
            return self.random_in([distribution])
        return [
            name if isinstance(name, t.Symbol) else t.Member(name, tuple(t.children(variable)))
            for name in self.tables[name_of(variable)].parents
        ]

    def ancestry(self, variables: Iterable[t.Variable]) -> dict[t.Variable, list[t.Variable]]:
        """The variables and their ancestors, each after its parents."""
        done: dict[t.Variable, list[t.Variable]] = {}

        def visit(variable: t.Variable, path: tuple[t.Variable, ...]) -> None:
            if variable in path:
                raise Undecidable(f"the distribution of {variable} depends on itself")
            if variable not in done:
                parents = self.parents(variable)
                for parent in parents:
                    visit(parent, (*path, variable))
                done[variable] = parents

        for variable in variables:
            if name_of(variable) in self.random:
                visit(variable, ())
        return done

    def factor(self, variable: t.Variable, scope: Scope) -> Array:
        """The probability of the variable's value, given its parents' values."""
        distribution = self.distribution(variable)
        if distribution is not None:
            return distributions.density(distribution, scope(variable), scope)
        table, numbers = self.tables[name_of(variable)], scope.numbers
        logits = scope.worlds.table(table)
        member = np.zeros((1,), int)
        if isinstance(variable, t.Member) and not table.identical:
            member = scope.member_place(variable)[0]
        row, known = np.zeros((1,), int), np.ones((1, 1), bool)
        for parent in self.parents(variable):
            place, found, count = self._place(parent, scope)
            row, known = row * count + place, known & found
        place, found, _ = self._place(variable, scope)
        mass = logits[np.arange(len(logits)), member, row, place][..., None, None]
        if self.model.is_tabled(variable):
            return numbers.only(known & found, mass)
        return numbers.only(known, np.where(found, mass, numbers.number(0)))

    def _place(self, variable: t.Variable, scope: Scope) -> tuple[Array, Array, int]:
        values = domains.listed(t.Support(variable), scope)[0]
        matches = (rough(values) == rough(scope(variable))).all(axis=(-2, -1), keepdims=True)
        return matches.argmax(axis=0)[..., 0, 0], matches.sum(axis=0) == 1, len(values)
