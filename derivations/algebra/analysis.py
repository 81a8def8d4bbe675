"""Derivatives, sums, products, integrals and extrema, from terms to the normal form."""

from __future__ import annotations

import math
from functools import reduce
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.algebra import (
    binders,
    calculus,
    distributions,
    functions,
    integrals,
    matrices,
    probability,
    rewriting,
    signs,
    sums,
    translation,
)
from derivations.algebra.polynomials import End, Index, NoProofError, Poly, Tensor
from derivations.algebra.ring import NONNEGATIVE, POSITIVE

if TYPE_CHECKING:
    from derivations.algebra.scope import Scope

MOST_LISTED_VALUES = 6


def derivative(scope: Scope, term: t.Derivative) -> Tensor:
    ring = scope.ring
    variable = term.variable.base if isinstance(term.variable, t.Entry) else term.variable
    if not isinstance(variable, t.Variable):
        raise NoProofError
    name = variable.family if isinstance(variable, t.Member) else variable
    member = scope.member(variable)
    head, inner = scope.stand_in(name)
    body, frame = inner.tensor(term.body).fresh(), scope.frame(variable.shape)
    slope = calculus.partial(body.entry, head, member + frame.axes)
    indices, value = ring.stand_ins[head]
    by = frame.holding(rewriting.substitute(slope, head, rewriting.lookup_in(value, indices)))
    if isinstance(term.variable, t.Entry):
        by = Tensor(
            sums.entry_at(by, translation.entry_positions(scope, by, term.variable.indices))
        )
    if not by.axes:
        return body.holding(by.entry)
    return Tensor(by.entry, body.row, by.row) if body.axes else by


def listed_values(scope: Scope, domain: t.Term) -> list[Poly] | None:
    """The values of a domain that has only a few."""
    if isinstance(domain, t.Choices):
        return [scope.scalar(value) for value in domain.values]
    if isinstance(domain, t.Range):
        lower = scope.scalar(domain.lower)
        steps = (scope.scalar(domain.upper) - lower).number
        # From 1 on, the range may be the axis of a matrix that is not written out.
        most = max(scope.ring.unrolled, 1) if lower.number == 1 else MOST_LISTED_VALUES
        if isinstance(steps, int) and -1 <= steps < most:
            return [lower + step for step in range(steps + 1)]
    if isinstance(domain, t.Support):
        return probability.listed_support(scope, domain.variable)
    return None


def binder(scope: Scope, term: t.Binder) -> Tensor:
    ring, frame = scope.ring, scope.frame(term.body.shape)

    def body_at(value: Tensor) -> Poly:
        return frame.aligned(scope.at(term.variable, value).tensor(term.body))

    values = listed_values(scope, term.domain)
    if isinstance(term, t.Extremum):
        if values and term.goal in ("min", "max"):
            best = functions.minimum if term.goal == "min" else functions.maximum
            return Tensor(reduce(best, (body_at(Tensor(value)) for value in values)))
        return _extremum(scope, term)
    if values is not None:
        parts = [frame.holding(body_at(Tensor(value))) for value in values]
        if isinstance(term, t.Product):
            return matrices.multiply(matrices.identity(ring, scope.sort(term.shape.rows)), *parts)
        return matrices.add(frame, *parts)
    if isinstance(term.domain, t.Range):
        index = ring.index(scope.range(term.domain))
        body = body_at(Tensor(rewriting.index_value(ring, index)))
        if isinstance(term, t.Sum):
            return frame.holding(sums.total(body, [index]))
        if isinstance(term, t.Product) and not frame.axes:
            return Tensor(functions.product_over(body, index))
    elif isinstance(term, t.Product):
        raise NoProofError
    elif isinstance(term.domain, t.Support):
        return frame.holding(probability.over_support(scope, term.domain.variable, body_at))
    elif isinstance(term, t.Integral) and isinstance(term.domain, t.Interval):
        if term.domain == t.REALS and probability.has_unknown_density(scope, term):
            return frame.holding(probability.over_support(scope, term.variable, body_at))
        lower, upper = (translation.end(scope, e) for e in (term.domain.lower, term.domain.upper))
        head, point = scope.temporary(term.variable.shape)
        if not point.axes:
            _confine_between(point.entry, lower, upper)
            return frame.holding(integrals.integrate(body_at(point), head, lower, upper))
        (axis, *others) = point.axes
        if not others and axis.sort is not None and (lower, upper) == (-math.inf, math.inf):
            return frame.holding(integrals.over_space(body_at(point), head, axis.sort))
    raise NoProofError


def _confine_between(point: Poly, lower: End, upper: End) -> None:
    if isinstance(lower, Poly) and isinstance(upper, Poly):
        width = signs.sign(upper - lower)
        if width in (POSITIVE, NONNEGATIVE):
            distributions.confine(point, lower, upper, width)
    elif lower == -math.inf or upper == math.inf:
        distributions.confine(point, lower, upper)


def _extremum(scope: Scope, term: t.Extremum) -> Tensor:
    """An extremum that is not worked out equals only those of the same objective."""
    if not scope.bindings.keys().isdisjoint(scope.context.dependencies(term.domain)):
        raise NoProofError
    head, point = scope.temporary(term.variable.shape)
    with scope.ring.case():
        body = scope.at(term.variable, point).scalar(term.body)
    frame = scope.frame(term.shape)
    own: tuple[Index, ...] = frame.axes
    name = (term.goal, term.domain, term.variable.shape)
    return frame.holding(binders.bind("extremum", name, body, head, [], own))
