"""Sums and products over ranges: moving their ends, and the closed forms of the simplest."""

from __future__ import annotations

import math

from derivations.algebra.forms import rational, rewriting, signs, sums
from derivations.algebra.forms.polynomials import Index, NoProofError, Poly, Sort
from derivations.algebra.forms.ring import NEGATIVE, NONZERO
from derivations.algebra.scalars import functions

MOST_END_TERMS = 3


def _at(body: Poly, index: Index, value: Poly) -> Poly:
    return rewriting.rename(body, {index: body.ring.fixed_index(value)})


def widened(
    body: Poly, index: Index, target: Sort
) -> tuple[Poly, Index, list[tuple[Poly, int]]] | None:
    """The body over a range that is nearly its own, and the terms that it then lacks (1) or has
    too many of (−1)."""
    sort = index.sort
    assert sort is not None and sort.lower is not None
    first, last = sort.lower.number, (sort.lower + sort.count - 1 - target.count).number
    if not (isinstance(first, int) and isinstance(last, int)) or sort == target:
        return None
    if abs(first - 1) + abs(last) > MOST_END_TERMS:
        return None
    ring = body.ring
    ends = [(ring.number(k), 1) for k in range(first, 1)] + [
        (ring.number(k), -1) for k in range(1, first)
    ]
    ends += [(target.count + k, 1) for k in range(1, last + 1)]
    ends += [(target.count + k, -1) for k in range(last + 1, 1)]
    wide = ring.index(target)
    return rewriting.rename(body, {index: wide}), wide, [(_at(body, index, v), s) for v, s in ends]


def over_range(body: Poly, index: Index, target: Sort | None, product: bool) -> Poly:
    """The sum or product, written over `target` if the range differs from it only at the ends."""
    ring = body.ring
    whole, own = body, index
    body, index, ends = (target and widened(body, index, target)) or (body, index, [])
    if product:
        if not all(side > 0 or signs.has(term, NONZERO) for term, side in ends):
            return functions.product_over(whole, own)
        return ring.multiply([functions.product_over(body, index), *(term**s for term, s in ends)])
    assert index.sort is not None and index.sort.lower is not None
    parts = [term * side for term, side in ends]
    for monomial, factor in body.collect(lambda atom: index in atom.indices).items():
        term = Poly(ring, {monomial: 1})
        closed = _closed_form(term, index, index.sort.lower, index.sort.count) if monomial else None
        parts.append(sums.total(term * factor, [index]) if closed is None else closed * factor)
    return ring.add(parts)


def _ratio(term: Poly, index: Index) -> Poly | None:
    """log r, if the term is rⁱ."""
    ((exponentials, rest),) = term.collect(rational.is_exponential).items()
    position = rewriting.index_value(term.ring, index).atom
    if rest.number != 1 or position is None:
        return None
    powers = rational.exponent_of(term, exponentials).powers_of(position)
    return powers[1] if powers.keys() == {1} and index not in powers[1].indices() else None


def _closed_form(term: Poly, index: Index, lower: Poly, count: Poly) -> Poly | None:
    """Σ iᵏ and Σ rⁱ."""
    position = rewriting.index_value(term.ring, index).atom
    assert position is not None
    ((degree, rest),) = term.powers_of(position).items()
    if rest.number == 1 and isinstance(degree, int) and degree > 0:
        return _power_sum(degree, lower + count - 1) - _power_sum(degree, lower - 1)
    rate = _ratio(term, index)
    if rate is None or not signs.has(rate, NONZERO):
        return None
    exp = functions.exp
    return (exp(rate * lower) - exp(rate * (lower + count))) / (1 - exp(rate))


def _power_sum(degree: int, upper: Poly) -> Poly:
    """1ᵏ + … + nᵏ, by Pascal's identity."""
    found: list[Poly] = []
    for k in range(degree + 1):
        lower = upper.ring.add(earlier * math.comb(k + 1, j) for j, earlier in enumerate(found))
        found.append(((upper + 1) ** (k + 1) - 1 - lower) / (k + 1))
    return found[-1]


def to_infinity(body: Poly, index: Index, lower: Poly) -> Poly:
    """A sum of geometric series that converge."""
    parts = []
    for monomial, factor in body.collect(lambda atom: index in atom.indices).items():
        rate = _ratio(Poly(body.ring, {monomial: 1}), index)
        if rate is None or not signs.has(rate, NEGATIVE):
            raise NoProofError
        parts.append(factor * functions.exp(rate * lower) / (1 - functions.exp(rate)))
    return body.ring.add(parts)
