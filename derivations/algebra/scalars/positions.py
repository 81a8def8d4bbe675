"""Entries at computed positions: x_{t−1} is the sum of 1[k = t − 1]·xₖ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derivations.algebra.forms import rewriting, signs, sums
from derivations.algebra.forms.polynomials import (
    Atom,
    Index,
    Lookup,
    Monomial,
    Network,
    NoProofError,
    Poly,
    Sort,
    Tensor,
)
from derivations.algebra.forms.ring import NEGATIVE, Ring
from derivations.algebra.scalars import functions


def shifts(ring: Ring, test: Atom, monomial: Monomial, bound: Sequence[Index]) -> Iterator[Network]:
    """Σᵢ 1[i = k + 1] is 1, unless k is the last; and likewise for k − 1 and the first."""
    rest = Poly(ring, {tuple(factor for factor in monomial if factor[0] != test): 1})
    for lone, other in (test.indices, test.indices[::-1]) if len(test.indices) == 2 else ():
        sort = lone.sort
        if (
            lone in bound
            and lone not in rest.indices()
            and sort
            and sort.lower
            and sort == other.sort
        ):
            gap = rewriting.index_value(ring, lone) - rewriting.index_value(ring, other)
            for shift, edge in ((1, sort.lower + sort.count - 1), (-1, sort.lower)):
                if functions.vanishes(gap - shift).atom == test:
                    kept = rest * (1 - sums.delta(ring, other, ring.fixed_index(edge)))
                    yield kept, [index for index in bound if index != lone]


def entry_at(tensor: Tensor, positions: Sequence[Poly]) -> Poly:
    """The entry at one position for each axis; the positions may be computed, like t − 1."""
    return pick(lambda indices: tensor.at(*indices), [axis.sort for axis in tensor.axes], positions)


def pick(entry: Lookup, sorts: Sequence[Sort | None], positions: Sequence[Poly]) -> Poly:
    indices, bound, tests = [], [], []
    for sort, position in zip(sorts, positions, strict=True):
        assert sort is not None
        ring = position.ring
        index = rewriting.as_index(position)
        if index is None:
            index = ring.index(sort)
            bound.append(index)
            tests.append(functions.vanishes(rewriting.index_value(ring, index) - position))
        elif index.value is not None:
            if signs.has(position - 1, NEGATIVE) or signs.has(sort.count - position, NEGATIVE):
                raise NoProofError
            # The entry is defined only where the position is in range.
            ring.known.within.add((index, sort))
        indices.append(index)
    value = entry(tuple(indices))
    return sums.total(value.ring.multiply([value, *tests]), bound)
