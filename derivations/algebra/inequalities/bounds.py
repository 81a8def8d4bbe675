"""Signs from the range of one atom, and the ranges that the standard functions have."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce

from derivations.algebra.forms import matching, rational, rewriting, signs
from derivations.algebra.forms.polynomials import (
    HALF,
    IDEMPOTENT,
    Atom,
    Key,
    Monomial,
    Poly,
    Rational,
    magnitude,
)
from derivations.algebra.forms.ring import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Fact,
    Ring,
)
from derivations.algebra.scalars import functions

HIGHEST_DEGREE = 6
DIGITS = 10**9


def standard_facts(ring: Ring, atom: Atom) -> Iterator[Fact]:
    head, value = atom.head, ring.lift(atom)
    if head.kind in IDEMPOTENT:
        yield from (Fact(value, NONNEGATIVE), Fact(1 - value, NONNEGATIVE))
    elif head.kind == "leaf":
        if head.label == "pi":
            yield from _around(value, math.pi)
        elif head in ring.integers and ring.leaf_signs.get(head) == POSITIVE:
            yield Fact(value - 1, NONNEGATIVE)
    elif head.kind == "value":
        sort = atom.indices[0].sort
        if sort is not None and sort.lower is not None:
            yield Fact(value - sort.lower, NONNEGATIVE)
            yield Fact(sort.lower + sort.count - 1 - value, NONNEGATIVE)
    elif head.kind == "abs":
        inner = ring.argument(atom)
        yield from (Fact(value - inner, NONNEGATIVE), Fact(value + inner, NONNEGATIVE))
    elif head.kind == "exp":
        inner = ring.argument(atom)
        if inner.number == 1:
            yield from _around(value, math.e)
        else:
            yield Fact(value - 1 - inner, NONNEGATIVE)
            yield Fact(ring.lift(atom, -1) - 1 + inner, NONNEGATIVE)
    elif head.kind == "log" and (number := ring.argument(atom).number) and number < DIGITS:
        yield from _around(value, math.log(number))
    elif head.label == "centred_cdf":
        yield from (Fact(HALF + value * side, POSITIVE) for side in (1, -1))
    elif head.label in ("sin", "cos"):
        yield from (Fact(1 + value * side, NONNEGATIVE) for side in (1, -1))


def terms_of_sum(poly: Poly, atom: Atom) -> Iterator[Fact]:
    """A sum of terms that are not negative is at least each of them."""
    ring, sort = poly.ring, atom.head.bound[0].sort
    for index in poly.indices():
        if (
            index not in atom.indices
            and matching.is_within(ring, index, sort)
            and sort
            and sort.lower
        ):
            (body,), (running,) = ring.open(atom)
            if signs.has(body.entry, NONNEGATIVE):
                yield Fact(
                    ring.lift(atom) - rewriting.rename(body.entry, {running: index}), NONNEGATIVE
                )


def _around(value: Poly, approximation: float) -> Iterator[Fact]:
    nearest = round(approximation * DIGITS)
    yield Fact(value - Fraction(nearest - 1, DIGITS), POSITIVE)
    yield Fact(Fraction(nearest + 1, DIGITS) - value, POSITIVE)


def estimates(poly: Poly, facts: Sequence[Fact], depth: int) -> Iterator[int]:
    if depth >= signs.SEARCH:
        for tangent, gap in (*tangents(poly), *_weighted_tangents(poly)):
            yield signs.plus(gap, signs.sign(tangent, depth - 1))
    for atom in poly.atoms():
        powers = poly.powers_of(atom)
        if not all(isinstance(power, int) and 0 <= power <= HIGHEST_DEGREE for power in powers):
            continue
        coefficients = [powers.get(k, poly.ring.zero) for k in range(int(max(powers)) + 1)]
        # A constant slope is the business of taking facts away, and a guard that of taking cases.
        if (len(coefficients) == 2 and coefficients[1].number is not None) or (
            atom.head.kind in IDEMPOTENT and depth < signs.SEARCH
        ):
            continue
        lower, upper = _ends(poly.ring, atom, facts)
        for low in lower:
            for high in upper:
                yield _between(coefficients, low, high, depth)
        for direction, ends in ((1, lower), (-1, upper)):
            for end in ends:
                if end.value:
                    yield _beyond(coefficients, end, direction, depth)


def _ends(ring: Ring, atom: Atom, facts: Sequence[Fact]) -> tuple[list[Fact], list[Fact]]:
    """The lower and the upper bounds of an atom, each with the sign of the gap."""
    lower, upper = [], []
    own = Fact(ring.lift(atom), signs.sign(ring.lift(atom), 0))
    for fact in (*facts, own):
        powers = fact.value.powers_of(atom)
        slope = powers[1].number if 1 in powers and powers.keys() <= {0, 1} else None
        if slope is not None:
            end = -powers.get(0, ring.zero) / slope
            gap = signs.times(fact.sign, signs.of_number(slope))
            if gap in (POSITIVE, NONNEGATIVE):
                lower.append(Fact(end, gap))
            elif gap in (NEGATIVE, NONPOSITIVE):
                upper.append(Fact(end, signs.negated(gap)))
    return _distinct(lower), _distinct(upper)


def _distinct(ends: list[Fact]) -> list[Fact]:
    return list({(end.value.key, end.sign): end for end in ends}.values())


def _beyond(coefficients: list[Poly], end: Fact, direction: int, depth: int) -> int:
    """Taylor's expansion at the end of a half line."""
    ring = end.value.ring
    result = ZERO
    for order in range(len(coefficients)):
        derivative = ring.add(
            coefficient * end.value ** (k - order) * math.comb(k, order)
            for k, coefficient in enumerate(coefficients)
            if k >= order
        )
        sign = signs.sign(derivative * direction**order, depth - 1)
        result = signs.plus(result, signs.times(sign, end.sign) if order else sign)
        if result == ANY:
            break
    return result


def _between(coefficients: list[Poly], low: Fact, high: Fact, depth: int) -> int:
    """Bernstein's expansion: the value is a weighted mean of these coefficients."""
    ring, degree = low.value.ring, len(coefficients) - 1
    width = high.value - low.value
    shifted = [
        width**j
        * ring.add(
            c * low.value ** (k - j) * math.comb(k, j) for k, c in enumerate(coefficients) if k >= j
        )
        for j in range(degree + 1)
    ]
    found = []
    for place in range(degree + 1):
        weights = (Fraction(math.comb(place, j), math.comb(degree, j)) for j in range(place + 1))
        found.append(signs.sign(ring.add(map(Poly.__mul__, shifted, weights)), depth - 1))
        if reduce(signs.plus, found) == ANY:
            return ANY
    possible = reduce(signs.plus, found)
    return (
        possible
        | (0 if low.sign == POSITIVE else found[0])
        | (0 if high.sign == POSITIVE else found[-1])
    )


def logarithms(poly: Poly) -> Poly:
    """The terms that are a number times a logarithm."""
    terms: dict[Monomial, Rational] = {
        monomial: coefficient
        for monomial, coefficient in poly.terms.items()
        if len(monomial) == 1 and monomial[0][1] == 1 and monomial[0][0].head.kind == "log"
    }
    return Poly(poly.ring, terms)


def tangents(poly: Poly) -> Iterator[tuple[Poly, int]]:
    """Bounds from log u ≤ u − 1, for the u of all the logarithms, with the sign of each gap."""
    logs = logarithms(poly)
    if not logs:
        return
    sizes = [magnitude(c) for c in (*logs.terms.values(), poly.terms.get((), 0)) if c]
    for size in dict.fromkeys(sizes):
        if all(abs(Fraction(c) / size) in range(HIGHEST_DEGREE) for c in logs.terms.values()):
            for scale in (size, -size):
                tangent = rational.shortest(poly - logs + (functions.exp(logs / scale) - 1) * scale)
                yield tangent, NONPOSITIVE if scale > 0 else NONNEGATIVE


def _weighted_tangents(poly: Poly) -> Iterator[tuple[Poly, int]]:
    """Σ wₖ log uₖ ≤ Σ wₖ(uₖ − 1) for a few positive weights, which is Jensen's inequality."""
    ring = poly.ring
    collected = poly.collect(lambda atom: atom.head.kind == "log")
    rest = collected.pop((), ring.zero)
    if any(Poly(ring, {monomial: 1}).atom is None for monomial in collected):
        return
    weights: dict[Key, tuple[Poly, Poly]] = {}
    common = ring.zero
    for monomial, factor in collected.items():
        side = signs.sign(factor)
        if factor.number is not None:
            common += Poly(ring, {monomial: factor.number})
        elif side in (POSITIVE, NEGATIVE):
            weight = factor if side == POSITIVE else -factor
            logs = weights.get(weight.key, (weight, ring.zero))[1]
            weights[weight.key] = (
                weight,
                logs + Poly(ring, {monomial: 1 if side == POSITIVE else -1}),
            )
        else:
            return
    if not weights or (common and ring.add(w for w, _ in weights.values()).number != 1):
        return
    for side, gap in ((1, NONPOSITIVE), (-1, NONNEGATIVE)):
        bounds = (
            w * (functions.exp((logs + common) * side) - 1) * side for w, logs in weights.values()
        )
        yield rational.cancel(ring.add((rest, *bounds))), gap
