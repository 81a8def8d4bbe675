"""Summing and integrating over what a query does not observe."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from operator import mul

import numpy as np

from derivations import terms as t
from derivations.numeric import calculus, distributions, domains, facts, quadrature
from derivations.numeric.arithmetic import Array
from derivations.numeric.queries import Assignment, Query
from derivations.numeric.reads import name_of
from derivations.numeric.scope import Scope, Undecidable

_SETTING_UP = 30_000
"""The work, for each variable, of choosing how to sum."""


def total(
    query: Query,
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
    varying = query.random_in(terms) if over is None else list(over)
    graph = query.ancestry([*query.observed, *query.random_in(query.conditions), *varying])
    scope = query.scope
    scope.worlds.budget.spend(_SETTING_UP * (1 + len(graph)))
    for variable, value in query.observed.items():
        scope = scope.bind(variable, value)
    summation = _Summation(query, graph, quantity, terms, varying, power, tilt, scope)
    return np.asarray(summation.over(summation.latents, scope, {}) * query.consistent)


def weight(query: Query) -> Array:
    return total(query, lambda scope: scope.numbers.number(1))


class _Summation:
    """One nest of sums and integrals, with a rule chosen for each variable."""

    def __init__(
        self,
        query: Query,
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
                        raise Undecidable(f"list the values of {variable} to condition on it")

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
        kinked = any(map(structure.kinks, self.terms))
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

    def over(self, latents: list[t.Variable], scope: Scope, values: Assignment) -> Array:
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

    def _over_normals(self, scope: Scope, values: Assignment) -> Array:
        lengths = [scope.size(variable.shape.rows) for variable in self.normals]

        def entered(scope: Scope, points: Array) -> tuple[Scope, Assignment]:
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

    def _leaf(self, scope: Scope, values: Assignment) -> Array:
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
