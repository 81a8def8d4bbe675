"""Probabilities and expectations, by summing and integrating over the network of a law."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from itertools import product
from operator import mul
from typing import TypeVar

import numpy as np

from derivations import terms as t
from derivations.numeric import calculus, distributions, domains, facts, quadrature
from derivations.numeric.arithmetic import Array, rough, transposed
from derivations.numeric.model import Read, name_of, outcome_of
from derivations.numeric.scope import Scope, Undecidable

Node = TypeVar("Node", t.Probability, t.Moment)
_Values = dict[t.Variable, Array]
_DUMMY = "#outcome"


def _constant(term: t.Term, scope: Scope) -> float | None:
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
        fixed = model.names_read(index).isdisjoint(model.random_names)
        if fixed and (value := _constant(index, scope)) is not None:
            ranges[axis] = [int(value)] if value in ranges[axis] else []
    scope.reserve(math.prod(map(len, ranges)) * 1000)
    return [family[tuple(t.Number(Fraction(i)) for i in place)] for place in product(*ranges)]


def _rank(variable: t.Variable) -> tuple[str, list[Fraction]]:
    indices = t.children(variable)
    return name_of(variable).name, [i.value for i in indices if isinstance(i, t.Number)]


class _Query:
    """The weight of the evidence, and sums of a quantity over what is not observed."""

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
        self.observed: _Values = {}
        self.conditions: list[t.Term] = []
        self.consistent: Array = scope.numbers.number(1)
        for event in events:
            self._observe(event)

    def _observe(self, event: t.Term) -> None:
        outcome, numbers = outcome_of(event, self.random), self.scope.numbers
        if outcome is None:
            self.conditions.append(event)
            return
        value = self.scope(outcome.value)
        if t.name_of(outcome.variable) in self.plan.context.definitions:
            stand_in = t.Symbol(f"{_DUMMY} {len(self.conditions)}", outcome.variable.shape)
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
        reads = {r for term in terms for r in self.model.reads(term) if name_of(r) in self.random}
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
                symbols = {a: b for a, b in pairs.items() if isinstance(a, t.Symbol) and a != b}
                parameters = (t.substitute(p, symbols) for p in body.distribution.parameters)
                return t.Distribution(body.distribution.name, tuple(parameters))
        if statements:
            raise Undecidable(f"the distribution of {variable} is not stated")
        return None

    def _covers(self, formal: t.Term, actual: t.Term, ranges: facts.Ranges) -> bool:
        if isinstance(formal, t.Symbol) and formal.kind != "dimension":
            domain = ranges.get(formal)
            return (
                domain is None or _constant(t.Indicator(t.Within(actual, domain)), self.scope) == 1
            )
        return _constant(formal, self.scope) == _constant(actual, self.scope)

    def parents(self, variable: t.Variable) -> list[t.Variable]:
        distribution = self.distribution(variable)
        if distribution is not None:
            return self.random_in([distribution])
        return [
            name if isinstance(name, t.Symbol) else t.Member(name, tuple(t.children(variable)))
            for name in self.tables[name_of(variable)].parents
        ]

    def _ancestry(self, variables: Iterable[t.Variable]) -> dict[t.Variable, list[t.Variable]]:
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

    def total(
        self,
        quantity: Callable[[Scope], Array],
        terms: Sequence[t.Term] = (),
        over: Sequence[t.Variable] | None = None,
        power: int = 1,
        tilt: Sequence[t.Term] = (),
    ) -> Array:
        """The quantity, weighted by the joint probability and summed over all that is unobserved.

        It is made of `terms`, to at most this `power`. Only `over` vary in it, if they are listed.
        `tilt` are more factors, whose logarithms are at most quadratic in the normal variables.
        """
        varying = self.random_in(terms) if over is None else list(over)
        graph = self._ancestry([*self.observed, *self.random_in(self.conditions), *varying])
        scope = self.scope
        for variable, value in self.observed.items():
            scope = scope.bind(variable, value)
        summation = _Summation(self, graph, quantity, terms, varying, power, tilt, scope)
        return np.asarray(summation.over(summation.latents, scope, {}) * self.consistent)

    def weight(self) -> Array:
        return self.total(lambda scope: scope.numbers.number(1))


class _Summation:
    """One nest of sums and integrals, with a rule chosen for each variable."""

    def __init__(
        self,
        query: _Query,
        graph: dict[t.Variable, list[t.Variable]],
        quantity: Callable[[Scope], Array],
        terms: Sequence[t.Term],
        varying: list[t.Variable],
        power: int,
        tilt: Sequence[t.Term],
        outer: Scope,
    ) -> None:
        self.query, self.graph, self.quantity = query, graph, quantity
        self.varying, self.power, self.tilt, self.outer = varying, power, tilt, outer
        self.terms = [*terms, *map(t.Indicator, query.conditions)]
        self.laws = {variable: query.distribution(variable) for variable in graph}
        hidden = [variable for variable in graph if variable not in query.observed]
        if not query.plan.constrained.isdisjoint(map(name_of, hidden)):
            outer.worlds.note_error(0, reliable=False)
        self.continuous = [v for v in hidden if isinstance(self._domain(v), t.Interval)]
        self._refuse_thin_events()
        self.normals, self.envelope = self._gaussian_part()
        self.latents = [variable for variable in hidden if variable not in self.normals]
        self.folded = {} if tilt else self._folded()

    def _domain(self, variable: t.Variable) -> t.Domain:
        law = self.laws[variable]
        return t.Support(variable) if law is None else distributions.support(law)

    def _refuse_thin_events(self) -> None:
        """An equation has probability zero for a density, and not for a made-up table."""
        for part in (
            part for condition in self.query.conditions for part in facts.parts_of(condition)
        ):
            if isinstance(part, t.Relation) and part.sign == "=":
                for variable in self.query.random_in([part]):
                    if variable in self.continuous or self.query.model.is_tabled(variable):
                        raise Undecidable(f"list the values of {variable} to condition on {part}")

    def _degree(
        self, variables: Sequence[t.Variable], envelope: Sequence[t.Variable]
    ) -> int | None:
        for variable, parents in self.graph.items():
            if variable not in envelope and not set(variables).isdisjoint(parents):
                return None
        degrees = list(map(self.query.plan.structure(*variables).degree, self.terms))
        return None if None in degrees else self.power * max(filter(None, degrees), default=0)

    def _gaussian_part(self) -> tuple[list[t.Variable], list[t.Variable]]:
        """The normal variables to be integrated together, and those whose factors are Gaussian."""
        normals = [v for v in self.continuous if self._domain(v) == t.REALS and self._is_normal(v)]
        while True:
            structure = self.query.plan.structure(*normals)
            envelope = [
                variable
                for variable, law in self.laws.items()
                if law is not None and structure.is_linear_normal(law)
            ]
            strays = [variable for variable in normals if variable not in envelope]
            if not strays:
                break
            culprits = [p for p in self.graph[strays[0]] if p in normals] or strays[:1]
            normals = [variable for variable in normals if variable not in culprits]
        kinked = any(next(structure.kinks(term), None) is not None for term in self.terms)
        few = len(normals) <= (2 if kinked else 1) and all(v.is_scalar for v in normals)
        if not normals or (few and self._degree(normals, envelope) is None):
            return [], []
        return normals, envelope

    def _is_normal(self, variable: t.Variable) -> bool:
        law = self.laws[variable]
        return law is not None and law.name == "normal"

    def _folded(self) -> dict[t.Variable, int]:
        """Variables that enter as polynomials, so that a few weighted points stand for each."""
        costly = [
            v for v in self.latents if v in self.continuous or domains.is_endless(self._domain(v))
        ]
        degrees = {variable: self._degree([variable], []) for variable in costly[len(costly) < 2 :]}
        return {variable: degree for variable, degree in degrees.items() if degree is not None}

    def over(self, latents: list[t.Variable], scope: Scope, values: _Values) -> Array:
        if not latents:
            return self._over_normals(scope, values) if self.normals else self._leaf(scope, values)
        variable, *rest = latents

        def inner(scope: Scope, points: Array) -> Array:
            return self.over(rest, scope.bind(variable, points), {**values, variable: points})

        if variable not in self.folded:
            return self._over_one(variable, inner, scope)
        count = self.folded[variable] + 1
        basis = partial(self._weighted_basis, variable, count)
        weights = scope.along(np.moveaxis(self._over_one(variable, basis, scope), -2, 0)[..., None])
        points = scope.along(scope.numbers.array(np.arange(count)))
        return np.asarray((inner(scope.widened(count), points) * weights).sum(axis=0))

    def _weighted_basis(self, variable: t.Variable, count: int, scope: Scope, x: Array) -> Array:
        """The density times each Lagrange polynomial of the points 0, 1, …, count − 1."""
        basis = [
            reduce(
                mul,
                ((x - other) / (node - other) for other in range(count) if other != node),
                1 + 0 * x,
            )
            for node in range(count)
        ]
        mass = self.query.factor(variable, scope.bind(variable, x))
        return np.asarray(np.concatenate(basis, axis=-2) * mass)

    def _over_one(self, variable: t.Variable, inner: quadrature.Integrand, scope: Scope) -> Array:
        domain = self._domain(variable)
        if not isinstance(domain, t.Interval):
            points, present = domains.listed(domain, scope)
            parts = scope.spread(inner(scope.widened(len(points)), points), len(points))
            return calculus.add_up(parts, present, domain, scope)
        if not variable.is_scalar:
            raise Undecidable(f"{variable} is a vector that is not normal, and cannot be averaged")
        densities = [t.Density(law, v) for v, law in self.laws.items() if law is not None]
        cuts = calculus.kinks([*self.terms, *densities], variable, scope)
        return quadrature.integrate(inner, scope(domain.lower), scope(domain.upper), cuts, scope)

    def _over_normals(self, scope: Scope, values: _Values) -> Array:
        lengths = [scope.size(variable.shape.rows) for variable in self.normals]

        def entered(scope: Scope, points: Array) -> tuple[Scope, _Values]:
            parts = np.split(points, np.cumsum(lengths)[:-1], axis=-2)
            own = dict(zip(self.normals, parts, strict=True))
            for variable, value in own.items():
                scope = scope.bind(variable, value)
            return scope, values | own

        def log_envelope(scope: Scope, points: Array) -> Array:
            scope = entered(scope, points)[0]
            laws = ((v, law) for v in self.envelope if (law := self.laws[v]) is not None)
            logs = [distributions.log_density(law, scope(v), scope) for v, law in laws]
            logs += [distributions.log_of(factor, scope) for factor in self.tilt]
            return np.asarray(sum(logs[1:], logs[0]))

        return quadrature.integrate_gaussian(
            lambda scope, points: self._leaf(*entered(scope, points)),
            log_envelope,
            sum(lengths),
            self._degree(self.normals, self.envelope),
            scope,
        )

    def _leaf(self, scope: Scope, values: _Values) -> Array:
        plain = (v for v in self.graph if v not in self.envelope and v not in self.folded)
        weights = [self.query.factor(variable, scope) for variable in plain]
        weights += [scope(t.Indicator(condition)) for condition in self.query.conditions]
        weights += [] if self.normals else map(scope, self.tilt)
        if not set(values) <= set(self.varying):
            scope = replace(self.outer, depth=scope.depth, width=scope.width, known={})
            for variable in self.varying:
                scope = scope.bind(variable, values[variable]) if variable in values else scope
        value = self.quantity(scope)
        if not weights:
            return value
        weight = reduce(mul, weights)
        scope.spend(weight.size * len(weights))
        # What cannot happen adds nothing, even if the quantity is undefined there.
        return np.where(weight == 0, weight, weight * value)


def _for_each_index(rule: Callable[[Node, Scope, bool], Array], term: Node, scope: Scope) -> Array:
    """A network over particular members needs indices that do not vary in the batch."""
    model = scope.worlds.plan.model
    if model.has_one_plate(term):
        return rule(term, scope, True)
    indices = {i for p in facts.parts_of(term) if isinstance(p, t.Member) for i in t.names_in(p)}
    symbols = (
        r for r in model.reads(term) if isinstance(r, t.Symbol) and r not in model.random_names
    )
    for index in facts.in_order(s for s in symbols if s.kind == "index" or s in indices):
        assert isinstance(index, t.Symbol)
        if _constant(index, scope) is None:
            values, result = rough(scope(index)), scope.numbers.number(math.nan)
            for value in sorted(set(values[np.isfinite(values)])):
                fixed = scope.bind(index, scope.numbers.number(float(value)))
                result = np.where(values == value, _for_each_index(rule, term, fixed), result)
            return result
    return rule(term, scope, False)


def _normalised(value: Array, given: _Query) -> Array:
    if not (given.observed or given.conditions):
        return np.asarray(value * given.consistent)
    return given.scope.numbers.finite(value / given.weight())


def _probability(term: t.Probability, scope: Scope, typical: bool) -> Array:
    joint = _Query(term.law, (*term.events, *term.given), scope, typical).weight()
    return _normalised(joint, _Query(term.law, term.given, scope, typical))


def probability(term: t.Probability, scope: Scope) -> Array:
    return _for_each_index(_probability, term, scope)


def _moment(term: t.Moment, scope: Scope, typical: bool) -> Array:
    query = _Query(term.law, term.given, scope, typical)
    if term.over:
        over = [variable for listed in term.over for variable in _averaged(listed, query)]
    else:
        declared = query.model.names_under(term.law)
        over = [v for v in query.random_in(term.arguments) if name_of(v) in declared]

    def mean(quantity: Callable[[Scope], Array], power: int = 1) -> Array:
        return _normalised(query.total(quantity, term.arguments, over, power), query)

    first, last = term.arguments[0], term.arguments[-1]
    laws = {variable: query.distribution(variable) for variable in over}
    if (
        term.kind == "expectation"
        and not term.over
        and all(law is not None and law.name == "normal" for law in laws.values())
    ):
        structure = query.plan.structure(*over)
        tilt, rest = structure.split_gaussian(first)
        if tilt and structure.degree(rest) is not None:
            return _normalised(
                query.total(lambda inner: inner(rest), [rest], over, tilt=tilt), query
            )
    centre = mean(lambda inner: inner(first))
    if term.kind == "expectation":
        return centre
    other = centre if first == last else mean(lambda inner: inner(last))
    return mean(lambda inner: (inner(first) - centre) * transposed(inner(last) - other), 2)


def _averaged(variable: t.Variable, query: _Query) -> list[t.Variable]:
    if t.name_of(variable) in query.plan.context.definitions:
        return query.random_in([variable])
    return query.instances(variable)


def moment(term: t.Moment, scope: Scope) -> Array:
    return _for_each_index(_moment, term, scope)


def _mean_log(
    weights: t.Term, ratio: Callable[[t.Term], t.Term], scope: Scope, averaged: bool = False
) -> Array:
    """The mean of log `ratio` under `weights`; `ratio` is told at which point a density is read."""
    if isinstance(weights, t.Probability):
        events = weights.events + (weights.given if averaged else ())
        outcomes = [outcome_of(event, ()) for event in events]
        over = tuple(o.variable for o in outcomes if o is not None and o.value == o.variable)
        if len(over) < len(events):
            raise Undecidable(f"{weights} is one probability, and not a distribution")
        body = t.Call("log", (ratio(over[0]),))
        given = () if averaged else weights.given
        return moment(t.Moment("expectation", (body,), given, over, weights.law), scope)
    point: t.Term = t.Symbol(_DUMMY, weights.shape)
    if isinstance(weights, t.Density):
        weights, point = weights.distribution, weights.point
    if not (isinstance(weights, t.Distribution) and isinstance(point, t.Symbol)):
        raise Undecidable(f"{weights} is not the distribution of a variable")
    body = t.Call("log", (ratio(point),))
    query = _Query(_DUMMY, (), scope, False, {point: weights})
    return query.total(lambda inner: inner(body), [body], [point])


def _density_at(term: t.Term, point: t.Term) -> t.Term:
    return t.Density(term, point) if isinstance(term, t.Distribution) else term


def divergence(term: t.Divergence, scope: Scope) -> Array:
    first, second = term.first, term.second
    if isinstance(first, t.Distribution) and isinstance(second, t.Probability | t.Density):
        event = second.point if isinstance(second, t.Density) else t.children(second.events[0])[0]
        first = t.Density(first, event)
    return _mean_log(first, lambda x: t.Div(_density_at(first, x), _density_at(second, x)), scope)


def entropy(term: t.Entropy, scope: Scope) -> Array:
    return -_mean_log(term.of, partial(_density_at, term.of), scope, term.averaged)
