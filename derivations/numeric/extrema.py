"""The least value of a function, and where it is."""

from __future__ import annotations

import numpy as np

from derivations import terms as t
from derivations.numeric import calculus, domains, linear
from derivations.numeric.arithmetic import Array, is_finite, padded, rough, total
from derivations.numeric.quadrature import ACCURACY, Integrand, quadratic_model
from derivations.numeric.scope import Scope, Undecidable

_STEPS = (2.0**-13, 2.0**-48, 2.0**-96)
_STRIDES = np.array([1, 2, 8, 0.5, 0.25, 0.1, 0.01, 0.001, 0])


def extremum(term: t.Extremum, scope: Scope) -> Array:
    domain, scope = domains.resolved(term.domain, scope), scope.guard()
    sign = -1 if term.goal.endswith("max") else 1
    body = calculus.as_function(term.body if sign > 0 else t.Neg(term.body), term.variable)
    if isinstance(domain, t.Interval):
        place, least = _continuous(term, body, domain, scope)
    elif domains.is_endless(domain):
        raise Undecidable(f"{term.variable} has endlessly many values to compare; bound it")
    else:
        points, present = domains.listed(domain, scope)
        values = scope.spread(body(scope.widened(len(points)), points), len(points))
        defined = ((values == values) | ~present).all(axis=0) & padded(present, values.ndim).any(0)
        best = _best(points, np.where(present, values, scope.numbers.nan), scope)
        place, least = (scope.numbers.only(defined, part) for part in best)
    return place if term.goal.startswith("arg") else sign * least


def _best(points: Array, values: Array, scope: Scope) -> tuple[Array, Array]:
    """The first point whose value is least, up to rounding."""
    point, least = points[0], values[0]
    for other, value in zip(points[1:], values[1:], strict=True):
        better = (least != least) | ((value < least) & ~scope.numbers.close(value, least))
        point, least = np.where(better, other, point), np.where(better, value, least)
    return point, least


def _continuous(
    term: t.Extremum, body: Integrand, domain: t.Interval, scope: Scope
) -> tuple[Array, Array]:
    """Newton's method from the best of a spread of points; undefined unless it settles."""
    numbers = scope.numbers
    rows, columns = scope.sizes(term.variable.shape)
    lower, upper = scope(domain.lower), scope(domain.upper)
    degree = scope.worlds.plan.structure(term.variable).degree(term.body)
    # Only a quadratic is sure to have no lower minimum elsewhere.
    quadratic = degree is not None and degree <= 2 and (domain == t.REALS or rows * columns == 1)
    scope.worlds.note_error(ACCURACY[numbers.level], reliable=quadratic)

    def shaped(points: Array) -> Array:
        return points.reshape(*points.shape[:-2], rows, columns)

    def function(inner: Scope, points: Array) -> Array:
        return body(inner, shaped(points))

    def best_of(points: Array) -> tuple[Array, Array]:
        points = np.where(points < lower, lower, np.where(points > upper, upper, points))
        values = scope.spread(function(scope.widened(len(points)), points), len(points))
        return _best(points, values, scope)

    starts = domains.examples(domain, scope)[0] * np.ones((rows * columns, 1))
    point, least = best_of(starts)
    step, settled = numbers.number(_STEPS[numbers.level]), np.zeros((1, 1), bool)
    for _ in range(12 + 3 * numbers.level):
        _, slope, hessian = quadratic_model(function, point, step, scope)
        # A little damping leaves directions alone in which the function is flat.
        damping = ACCURACY[numbers.level] * total(abs(rough(hessian)))
        move = linear.inverse(hessian + damping * np.eye(rows * columns), numbers) @ slope
        curved = is_finite(move) & (total(move * slope) >= 0)
        move = np.where(curved, move, slope)
        move = np.where(
            ((point == lower) & (move > 0)) | ((point == upper) & (move < 0)), 0 * move, move
        )
        settled = total(abs(rough(move))) <= ACCURACY[numbers.level] * (
            1 + total(abs(rough(point)))
        )
        point, least = best_of(point - scope.along(numbers.array(_STRIDES)) * move)
        if (settled | (least != least)).all():
            break
    excluded = (domain.lower_open & (point == lower)) | (domain.upper_open & (point == upper))
    settled = settled & ~excluded.any(axis=-2, keepdims=True)
    return numbers.only(settled, shaped(point)), numbers.only(settled, least)
