"""Integrals over a line, split at the kinks of the integrand, and Gaussian ones over a space."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import count

from derivations.algebra.calculus import binders, differentials
from derivations.algebra.forms import assuming, rational, rewriting, signs, sums
from derivations.algebra.forms.polynomials import (
    HALF,
    Atom,
    End,
    Head,
    Monomial,
    NoProofError,
    Poly,
    Sort,
    Tensor,
)
from derivations.algebra.forms.ring import NEGATIVE, NONZERO, POSITIVE
from derivations.algebra.linear import definite, inverses, matrices
from derivations.algebra.scalars import functions, special

KINKS = frozenset({"abs", "step", "zero"})


def at(poly: Poly, variable: Head, value: Tensor) -> Poly:
    return rewriting.substitute(poly, variable, lambda indices: value.at(*indices))


def is_polynomial(poly: Poly, variable: Head) -> bool:
    return all(
        isinstance(exponent, int)
        and exponent > 0
        and (
            atom.head == variable
            or (atom.head.kind == "sum" and is_polynomial(atom.head.parts[0].entry, variable))
        )
        for monomial in poly.terms
        for atom, exponent in monomial
        if variable in atom.head.leaves
    )


def _coefficients(poly: Poly, variable: Head, degree: int) -> list[Poly] | None:
    """The coefficients of a polynomial of at most that degree in a scalar."""
    if not is_polynomial(poly, variable):
        return None
    found = []
    for order in range(degree + 1):
        found.append(rational.cancel(at(poly, variable, Tensor(poly.ring.zero))))
        poly = differentials.partial(poly, variable) / (order + 1)
    return found if rational.is_zero(poly) else None


def integrate(body: Poly, variable: Head, lower: End, upper: End) -> Poly:
    ring = body.ring

    def moves(atom: Atom) -> bool:
        return variable in atom.head.leaves

    free = set(body.indices())
    for atom in rewriting.nested_atoms(
        body, lambda h: variable in h.leaves and bool(KINKS & h.kinds)
    ):
        if atom.head.kind in KINKS and free.issuperset(atom.indices):
            line = _coefficients(ring.argument(atom), variable, 1)
            if line is not None and signs.sign(line[1]) in (POSITIVE, NEGATIVE):
                return _in_two_pieces(body, variable, lower, upper, -line[0] / line[1])
    summands = []
    for monomial, constant in body.collect(moves).items():
        opened, bound = sums.unpack(ring, monomial, moves)
        if bound:
            value = sums.total(integrate(opened, variable, lower, upper), bound)
        else:
            closed = _closed_form(opened, variable, lower, upper)
            ends = (binders.antiderivative(opened, variable, end) for end in (upper, lower))
            value = next(ends) - next(ends) if closed is None else closed
        summands.append(constant * value)
    return ring.add(summands)


def _in_two_pieces(body: Poly, variable: Head, lower: End, upper: End, cut: Poly) -> Poly:
    ring = body.ring
    pieces = []
    for side, clamp in ((1, functions.maximum), (-1, functions.minimum)):
        with ring.case():
            if not assuming.assume((rewriting.leaf(ring, variable) - cut) * side, POSITIVE):
                continue
            piece = rewriting.refresh(body)
        if piece.terms == body.terms:
            raise NoProofError
        ends = [
            clamp(end, cut) if isinstance(end, Poly) else end if end * side > 0 else cut
            for end in (lower, upper)
        ]
        pieces.append(integrate(piece, variable, *ends))
    return ring.add(pieces)


def _closed_form(term: Poly, variable: Head, lower: End, upper: End) -> Poly | None:
    """The integral of tᵏ·exp(at² + bt + c), or Euler's integrals."""
    ring = term.ring
    point = rewriting.leaf(ring, variable)
    ((exponentials, rest),) = term.collect(rational.is_exponential).items()
    exponent = rational.exponent_of(term, exponentials)
    assert point.atom is not None
    ((degree, other),) = rest.powers_of(point.atom).items()
    quadratic = _coefficients(exponent, variable, 2)
    if (
        other.number != 1
        or quadratic is None
        or (exponent and not (isinstance(degree, int) and degree >= 0))
    ):
        return _euler_integral(term, variable, lower, upper)
    constant, slope, curvature = quadratic
    primitive: Callable[[End], Poly | None]
    if not exponent:
        ends = [end for end in (lower, upper) if isinstance(end, Poly)]
        if len(ends) < 2 or (degree < 0 and not all(signs.has(end, POSITIVE) for end in ends)):
            return None
        if degree == -1:
            return functions.log_abs(ends[1]) - functions.log_abs(ends[0])
        return (ends[1] ** (degree + 1) - ends[0] ** (degree + 1)) / (degree + 1)
    if signs.has(curvature, NEGATIVE):
        primitive = lambda end: _gaussian_primitive(int(degree), slope, curvature, end)  # noqa: E731
    elif not curvature and signs.has(slope, NONZERO):
        primitive = lambda end: _exponential_primitive(int(degree), slope, end)  # noqa: E731
    else:
        return None
    above, below = primitive(upper), primitive(lower)
    return None if above is None or below is None else (above - below) * functions.exp(constant)


def _exponential_primitive(degree: int, slope: Poly, end: End) -> Poly | None:
    if not isinstance(end, Poly):
        return slope.ring.zero if signs.has(slope, NEGATIVE if end > 0 else POSITIVE) else None
    result = slope.ring.zero
    for order in range(degree + 1):
        result = (end**order - result * order) / slope
    return result * functions.exp(slope * end)


def _gaussian_primitive(degree: int, slope: Poly, curvature: Poly, end: End) -> Poly:
    ring = slope.ring
    variance = (curvature * -2) ** -1
    mean = rational.cancel(slope * variance)
    if isinstance(end, Poly):
        share = special.call("centred_cdf", (end - mean) * variance**-HALF)
        point, height = end, functions.exp(curvature * end * end + slope * end)
    else:
        share, point, height = ring.number(HALF if end > 0 else -HALF), ring.zero, ring.zero
    before = ring.zero
    result = (functions.pi(ring) * variance * 2) ** HALF * functions.exp(mean * slope / 2) * share
    for order in range(degree):
        before, result = result, mean * result + variance * (before * order - point**order * height)
    return result


def _euler_integral(term: Poly, variable: Head, lower: End, upper: End) -> Poly | None:
    """∫tᵃ⁻¹e⁻ᵇᵗ over the positive numbers, and ∫tᵃ⁻¹(1 − t)ᵇ⁻¹ from 0 to 1."""
    ring = term.ring
    point = rewriting.leaf(ring, variable)
    unit = isinstance(upper, Poly) and upper.number == 1
    if not isinstance(lower, Poly) or lower or not (unit or upper == math.inf):
        return None
    if not signs.has(term, POSITIVE):
        return None
    shapes = [functions.log_abs(point), functions.log_abs(1 - point) if unit else point]
    collected = functions.log_abs(term).collect(lambda atom: variable in atom.head.leaves)
    keys: list[Monomial] = [next(iter(shape.terms)) for shape in shapes]
    if not collected.keys() <= set(keys):
        return None
    first, second = (collected.get(key, ring.zero) for key in keys)
    first, second = first + 1, second + 1 if unit else -second
    if not (signs.has(first, POSITIVE) and signs.has(second, POSITIVE)):
        return None
    if unit:
        return special.call("beta", first, second)
    return special.call("gamma", first) * functions.power(second, -first)


def gaussian_moment(body: Poly, variable: Head, mean: Tensor, covariance: Tensor) -> Poly:
    """The mean of a polynomial: exp(½ ∂ᵀC∂) applied to it, at the mean."""
    result = body.ring.zero
    for order in count(1):
        if not body:
            break
        result += body
        spread = covariance.fresh()
        for axis in spread[1:]:
            body = differentials.partial(body, variable, () if axis is None else (axis,))
        body = sums.total(body * spread.entry, spread.axes) / (2 * order)
    return at(result, variable, mean)


def over_space(body: Poly, variable: Head, sort: Sort) -> Poly:
    """The integral over all vectors of polynomials times Gaussians, by completing the square."""
    ring = body.ring
    summands = []
    collected = body.collect(lambda atom: atom.head.kind == "exp" and variable in atom.head.leaves)
    for exponentials, factor in collected.items():
        exponent = rational.exponent_of(body, exponentials)
        if not (is_polynomial(exponent, variable) and is_polynomial(factor, variable)):
            raise NoProofError
        frame = matrices.blank(ring, sort, sort)
        origin = Tensor(ring.zero, frame.row)
        gradient = differentials.partial(exponent, variable, frame.axes[:1])
        precision = frame.holding(-differentials.partial(gradient, variable, frame.axes[1:]))
        if precision.entry.mentions(variable) or not definite.is_positive(precision, strictly=True):
            raise NoProofError
        linear = origin.holding(at(gradient, variable, origin.fresh()))
        covariance = inverses.inverse(precision)
        mean = matrices.multiply(covariance, linear)
        peak = at(exponent, variable, origin) + matrices.multiply(linear.T, mean).entry / 2
        volume = functions.power(2 * functions.pi(ring), sort.count / 2)
        spread = inverses.determinant(precision)
        assuming.require(spread, POSITIVE)
        moment = gaussian_moment(factor, variable, mean, covariance)
        summands.append(volume * spread**-HALF * functions.exp(peak) * moment)
    return ring.add(summands)
