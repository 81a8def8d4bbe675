"""The named distributions: densities, distribution functions and means."""

from __future__ import annotations

import math
from typing import NamedTuple

from derivations.algebra.calculus import integrals
from derivations.algebra.forms import assuming, matching, rational, rewriting, signs, sums
from derivations.algebra.forms.polynomials import (
    HALF,
    End,
    Head,
    NoProofError,
    Poly,
    Tensor,
    sorts_of,
)
from derivations.algebra.forms.ring import NONNEGATIVE, POSITIVE, Ring
from derivations.algebra.linear import inverses, matrices
from derivations.algebra.scalars import functions, positions, special
from derivations.algebra.scalars.functions import exp, power, step

POSITIVE_PARAMETERS = {
    "laplace": (1,),
    "exponential": (0,),
    "gamma": (0, 1),
    "beta": (0, 1),
    "dirichlet": (0,),
    "poisson": (0,),
}


class Named(NamedTuple):
    """A distribution. A table has values in `choices`, and their probabilities as parameters."""

    name: str
    parameters: list[Tensor]
    choices: tuple[Poly, ...] = ()

    @property
    def ring(self) -> Ring:
        return self.parameters[0].ring

    @property
    def scalars(self) -> list[Poly]:
        return [parameter.entry for parameter in self.parameters]


def named(name: str, parameters: list[Tensor], choices: tuple[Poly, ...] = ()) -> Named:
    ring = parameters[0].ring
    for place in POSITIVE_PARAMETERS.get(name, ()):
        assuming.require(parameters[place].entry, POSITIVE)
    if name == "uniform":
        assuming.require(parameters[1].entry - parameters[0].entry, POSITIVE)
    if name == "bernoulli":
        return Named(name, [Tensor(1 - parameters[0].entry), *parameters], (ring.zero, ring.one))
    if name == "normal":
        mean, spread = parameters
        frame = matrices.blank(ring, sorts_of(spread)[0], None)
        return Named(name, [frame.holding(frame.aligned(mean)), spread])
    return Named(name, parameters, choices)


def interval(of: Named) -> tuple[End, End] | None:
    """Where a continuous scalar lies."""
    ring = of.ring
    match of.name:
        case "normal" | "laplace":
            return -math.inf, math.inf
        case "exponential" | "gamma":
            return ring.zero, math.inf
        case "beta":
            return ring.zero, ring.one
        case "uniform":
            return of.scalars[0], of.scalars[1]
    return None


def _normal_density(mean: Tensor, covariance: Tensor, point: Tensor) -> Poly:
    ring = mean.ring
    if covariance.row is None:
        size = ring.one
    else:
        assert covariance.row.sort is not None
        size = covariance.row.sort.count
        actual = covariance.holding(assuming.without_stand_ins(covariance.entry))
        matrices.add_trait(actual, "positive_definite")
    volume = inverses.determinant(covariance)
    assuming.require(volume, POSITIVE)
    offset = matrices.subtract(point, mean)
    distance = matrices.multiply(offset.T, matrices.multiply(inverses.inverse(covariance), offset))
    return power(2 * functions.pi(ring), -size / 2) * volume**-HALF * exp(-distance.entry / 2)


def _count(value: Poly) -> Poly:
    if not (
        matching.is_integer(assuming.without_stand_ins(value)) and signs.has(value, NONNEGATIVE)
    ):
        raise NoProofError
    return value


def density(of: Named, point: Tensor) -> Poly:
    ring, x, values = of.ring, point.entry, of.scalars
    first, last = values[0], values[-1]
    gamma = special.FORMULAS["gamma"]
    match of.name:
        case "normal":
            return _normal_density(of.parameters[0], of.parameters[1], point)
        case "laplace":
            return exp(-functions.absolute(x - first) / last) / last / 2
        case "uniform":
            return (1 - step(first - x)) * (1 - step(x - last)) / (last - first)
        case "exponential":
            return (1 - step(-x)) * first * exp(-first * x)
        case "gamma":
            return (
                step(x) * power(last, first) * power(x, first - 1) * exp(-last * x) / gamma(first)
            )
        case "beta":
            shape = power(x, first - 1) * power(1 - x, last - 1)
            return step(x) * step(1 - x) * shape / special.call("beta", first, last)
        case "bernoulli" if x.number is None and rational.is_zero(x * x - x):
            return power(last, x) * power(first, 1 - x)
        case "bernoulli" | "table":
            pairs = zip(of.choices, values, strict=True)
            return ring.add(functions.vanishes(x - choice) * chance for choice, chance in pairs)
        case "binomial":
            ways = special.call("binomial", first, _count(x))
            return ways * power(last, x) * power(1 - last, _count(first - x))
        case "poisson":
            return power(first, _count(x)) * exp(-first) / gamma(x + 1)
        case "categorical":
            return positions.entry_at(of.parameters[0], [x])
        case "dirichlet" if point.axes and signs.has(x, POSITIVE):
            (axis,) = point.axes
            if rational.is_zero(assuming.without_stand_ins(sums.total(x, [axis])) - 1):
                weight = point.aligned(of.parameters[0])
                shape = functions.product_over(power(x, weight - 1) / gamma(weight), axis)
                return gamma(sums.total(weight, [axis])) * shape
    raise NoProofError


def cumulative(of: Named, point: Poly) -> Poly:
    ring = of.ring
    if any(parameter.axes for parameter in of.parameters):
        raise NoProofError
    if of.name == "normal":
        mean, variance = of.scalars
        return special.call(
            "normal_cdf", (point - mean) * special.raise_to(variance, ring.number(-HALF))
        )
    if of.choices:
        pairs = zip(of.choices, of.scalars, strict=True)
        return ring.add((1 - step(choice - point)) * chance for choice, chance in pairs)
    variable = ring.temporary(0)
    height = density(of, Tensor(rewriting.leaf(ring, variable)))
    return integrals.integrate(height, variable, -math.inf, point)


def _raw_moment(of: Named, order: int) -> Poly:
    """E[xᵏ] of a count, from its factorial moments and Stirling's numbers."""
    ring, (first, *others) = of.ring, of.scalars
    stirling = [1]
    for _ in range(order):
        stirling = [
            k * a + b for k, (a, b) in enumerate(zip([*stirling, 0], [0, *stirling], strict=True))
        ]
    return ring.add(
        ring.multiply((first - j) * others[0] if others else first for j in range(k)) * ways
        for k, ways in enumerate(stirling)
    )


def confine(point: Poly, lower: End, upper: End, gap: int = POSITIVE) -> None:
    """Note the bounds of a new variable."""
    for end, side in ((lower, 1), (upper, -1)):
        if isinstance(end, Poly):
            assuming.assume((point - end) * side, gap, point.indices())


def total(of: Named, body: Poly, variable: Head) -> Poly:
    """The sum, or integral, over the values that the distribution can take."""
    ring = of.ring
    if of.choices:
        return ring.add(integrals.at(body, variable, Tensor(choice)) for choice in of.choices)
    sort = sorts_of(of.parameters[0])[0]
    if of.name == "categorical":
        index = ring.index(sort)
        value = Tensor(rewriting.index_value(ring, index))
        return sums.total(integrals.at(body, variable, value), [index])
    if of.name == "normal" and sort is not None:
        return integrals.over_space(body, variable, sort)
    ends = interval(of)
    if ends is None:
        raise NoProofError
    return integrals.integrate(body, variable, *ends)


def mean(of: Named, body: Poly, variable: Head) -> Poly:
    """The expectation of a body in which `variable` has the distribution."""
    ring = of.ring
    parts = body.collect(lambda atom: variable in atom.head.leaves)
    constant = parts.pop((), ring.zero)
    if not parts:
        return constant
    if of.choices:
        pairs = zip(of.choices, of.scalars, strict=True)
        return ring.add(integrals.at(body, variable, Tensor(value)) * p for value, p in pairs)
    polynomial = integrals.is_polynomial(body, variable)
    if polynomial and of.name == "normal":
        return integrals.gaussian_moment(body, variable, *of.parameters)
    frame = matrices.blank(
        ring, *(sorts_of(of.parameters[0]) if of.name != "categorical" else (None, None))
    )
    point = frame.holding(rewriting.leaf(ring, variable, frame.axes))
    if polynomial and of.name in ("poisson", "binomial") and point.entry.atom is not None:
        powers = body.powers_of(point.entry.atom)
        if not any(factor.mentions(variable) for factor in powers.values()):
            return ring.add(factor * _raw_moment(of, int(k)) for k, factor in powers.items())
    ends = interval(of)
    if ends is not None:
        confine(point.entry, *ends)
    varying = rewriting.refresh(body - constant)
    return constant + total(of, varying * density(of, point), variable)
