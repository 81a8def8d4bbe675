"""Sums, integrals and derivatives."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from derivations import terms as t
from derivations.numeric import distributions, domains, quadrature
from derivations.numeric.arithmetic import Array, rough
from derivations.numeric.quadrature import Integrand
from derivations.numeric.reads import name_of
from derivations.numeric.scope import Scope, Undecidable

_ARGUMENT = t.Symbol("#argument")
_STEPS = (2.0**-14, 2.0**-48, 2.0**-96)


def over_domain(term: t.Binder, scope: Scope) -> tuple[Array, Array]:
    """The body at each value of a discrete domain, and which of the values are there."""
    values, present = domains.listed(term.domain, scope)
    inner = scope.guard() if domains.is_endless(domains.resolved(term.domain, scope)) else scope
    inner = inner.widened(len(values)).bind(term.variable, values)
    body = scope.spread(inner(term.body), len(values))
    return scope.numbers.only((values == values).all(axis=(-2, -1), keepdims=True), body), present


def add_up(parts: Array, present: Array, domain: t.Domain, scope: Scope) -> Array:
    numbers = scope.numbers
    if not present.all():
        parts = np.where(present, parts, numbers.number(0))
    if not domains.is_endless(domains.resolved(domain, scope)):
        return np.asarray(parts.sum(axis=0))
    # A series counts if it has died away, be it before its terms overflow.
    accuracy = quadrature.ACCURACY[numbers.level]
    scope.worlds.note_error(accuracy)
    reached = np.logical_and.accumulate(parts == parts, axis=0)
    parts = np.where(reached, parts, numbers.number(0))
    sizes, count = abs(rough(parts)), reached.sum(axis=0)
    tail = (sizes * (scope.along(np.arange(len(parts))) >= 0.8 * count)).sum(axis=0)
    return numbers.only((count >= 20) & (tail <= accuracy * sizes.sum(axis=0)), parts.sum(axis=0))


def summation(term: t.Binder, scope: Scope) -> Array:
    if isinstance(term.domain, t.Support) and isinstance(
        domains.resolved(term.domain, scope), t.Interval
    ):
        return integral(term, scope)
    return add_up(*over_domain(term, scope), term.domain, scope)


def _value_of(term: t.Term, variable: t.Term, scope: Scope, points: Array) -> Array:
    return scope.bind(variable, points)(term)


def as_function(term: t.Term, variable: t.Term) -> Integrand:
    return partial(_value_of, term, variable)


def kinks(terms: Iterable[t.Term], variable: t.Variable, scope: Scope) -> list[Integrand]:
    structure = scope.worlds.plan.structure(variable)
    found = dict.fromkeys(kink for term in terms for kink in structure.kinks(term))
    return [as_function(kink, variable) for kink in found]


def integral(term: t.Binder, scope: Scope) -> Array:
    domain, variable = domains.resolved(term.domain, scope), term.variable
    model = scope.worlds.plan.model
    if model.is_tabled(variable) and model.has_density_of(term.body, variable):
        wholes = (t.REALS, t.Support(variable), model.stated_values(name_of(variable)) or t.REALS)
        if t.children(domain) not in map(t.children, wholes):
            raise Undecidable(f"name the distribution of {variable} to integrate over part of it")
        domain = t.Support(variable)
    if not isinstance(domain, t.Interval):
        value = add_up(*over_domain(replace(term, domain=domain), scope), domain, scope)
        width = model.widths.get(name_of(variable)) if isinstance(domain, t.Support) else None
        return value if width is None else np.asarray(value * scope(width))
    structure = scope.worlds.plan.structure(variable)
    gaussians, others = structure.split_gaussian(term.body)
    whole_space = (domain.lower, domain.upper) == (t.REALS.lower, t.REALS.upper)
    degree = structure.degree(others)
    fits = degree is not None if variable.is_scalar else variable.shape.is_column
    if whole_space and fits and 2 in map(structure.log_degree, gaussians):
        return _gaussian_integral(gaussians, others, degree, variable, scope)
    if not variable.is_scalar:
        raise Undecidable(
            f"an integral over {variable} needs a Gaussian factor, and all of space as its domain"
        )
    body, cuts = as_function(term.body, variable), kinks([term.body], variable, scope)
    return quadrature.integrate(body, scope(domain.lower), scope(domain.upper), cuts, scope)


def _gaussian_integral(
    gaussians: list[t.Term], others: t.Term, degree: int | None, variable: t.Variable, scope: Scope
) -> Array:
    def log_envelope(inner: Scope, points: Array) -> Array:
        inner = inner.bind(variable, points)
        logs = [distributions.log_of(factor, inner) for factor in gaussians]
        return np.asarray(sum(logs[1:], logs[0]))

    count, rest = scope.size(variable.shape.rows), as_function(others, variable)
    return quadrature.integrate_gaussian(rest, log_envelope, count, degree, scope)


def _differences(function: Integrand, point: Array, directions: Array, scope: Scope) -> Array:
    """The derivative along each direction; undefined at a kink."""
    numbers, count = scope.numbers, len(directions)
    step = _STEPS[numbers.level]
    scope.worlds.note_error(step * step * 1e3)
    moves = np.concatenate([directions, -directions, 0 * directions[:1]]) * step
    steps = 1.0 if scope.is_summed else scope.step * step
    inner = replace(scope.widened(len(moves)).guard(), perturbed=True, step=steps)
    points = point + scope.along(numbers.array(moves))
    values = scope.spread(function(inner, points), len(moves))
    centre = values[-1]
    ahead, behind = values[:count] - centre, centre - values[count:-1]
    slopes = (ahead + behind) / (2 * step)
    # A smooth function bends by the square of the step, and a kink by the step itself.
    bend = abs(rough(ahead - behind))
    size = abs(rough(slopes)).max(axis=(0, -2, -1), keepdims=True)
    smooth = (bend <= step**1.5) | (bend <= step**1.3 * (size + abs(rough(centre))))
    return numbers.only(smooth, slopes)


def _moves_a_threshold(term: t.Derivative, scope: Scope) -> bool:
    """A table of a few values stands for an unnamed law, and a small step crosses none of them."""
    model, context = scope.worlds.plan.model, scope.worlds.plan.context
    if not model.random_names:
        return False
    meanings = (context.definitions.get(name, t.ZERO) for name in context.dependencies(term.body))
    tests = (
        p for body in (term.body, *meanings) for p in t.walk(body) if isinstance(p, t.Relation)
    )
    return any(
        t.names_in(term.variable) & context.dependencies(test)
        and any(isinstance(p, t.Variable) and model.is_tabled(p) for p in t.walk(test))
        for test in tests
    )


def _moves_a_decomposition(term: t.Derivative, context: t.Context) -> bool:
    """Singular triplets are worked out once for each world, and do not follow a small step."""
    used, moved = context.dependencies(term.body), t.names_in(term.variable)
    return any(
        used & {svd.left, svd.values, svd.right} and moved & context.dependencies(svd.matrix)
        for svd in context.of_type(t.TruncatedSvd)
    )


def derivative(term: t.Derivative, scope: Scope) -> Array:
    variable = term.variable
    model = scope.worlds.plan.model
    if model.is_tabled(variable) and model.has_density_of(term.body, variable):
        raise Undecidable(f"name the distribution of {variable} to differentiate its density")
    if _moves_a_threshold(term, scope):
        raise Undecidable(f"name the distribution that {variable} is a threshold for")
    if _moves_a_decomposition(term, scope.worlds.plan.context):
        raise Undecidable(f"singular values and vectors are not differentiated by {variable}")
    point = scope(variable)
    rows, columns = point.shape[-2:]
    scope.reserve((rows * columns) ** 2)
    directions = np.eye(rows * columns).reshape(-1, rows, columns)
    slopes = _differences(as_function(term.body, variable), point, directions, scope)
    if variable.is_scalar:
        return np.asarray(slopes[0])
    jacobian = np.moveaxis(slopes[..., 0], 0, -1)
    if not term.body.is_scalar:
        return jacobian
    return jacobian.reshape(*jacobian.shape[:-2], rows, columns)


def primed(term: t.Apply, scope: Scope) -> Array:
    """f′ at each entry of the argument."""
    argument, *others = term.arguments
    if others or not (argument.is_scalar or term.function.size is None):
        raise Undecidable(f"a prime on {term.function.name} is ambiguous; name the variable")
    stand_in = replace(_ARGUMENT, size=argument.shape)
    point = scope(argument)
    lower = as_function(t.Apply(term.function, (stand_in,), term.primes - 1), stand_in)
    return np.asarray(_differences(lower, point, np.ones((1, *point.shape[-2:])), scope)[0])
