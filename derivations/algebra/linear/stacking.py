"""vec and Kronecker products, through the tensor that numbers pairs of indices."""

from __future__ import annotations

from derivations.algebra.forms import matching, rewriting, sums
from derivations.algebra.forms.polynomials import Index, Monomial, Poly, Tensor, as_monomial
from derivations.algebra.forms.ring import Ring, Rule


def _pairing(ring: Ring, whole: Index | None, outer: Index | None, inner: Index | None) -> Poly:
    """1 where `whole` is the place of the pair, with `inner` running fastest, and otherwise 0."""
    if whole is None:
        return ring.one
    if outer is None or inner is None:
        return ring.multiply(sums.delta(ring, whole, i) for i in (outer, inner) if i is not None)
    head = ring.simple_head("leaf", ("pairs", outer.sort, inner.sort), 3)
    if head not in ring.known.rules:
        a, i, j, b, k, l = (ring.index(index.sort) for index in (whole, outer, inner) * 2)

        def twice(*others: Index) -> Monomial:
            return as_monomial({ring.atom(head, (a, i, j)): 1, ring.atom(head, others): 1})

        same_pair = sums.delta(ring, i, k) * sums.delta(ring, j, l)
        matching.add_rule(ring, Rule(twice(a, k, l), (a,), (i, j, k, l), same_pair))
        matching.add_rule(ring, Rule(twice(b, i, j), (i, j), (a, b), sums.delta(ring, a, b)))
    return rewriting.leaf(ring, head, (whole, outer, inner))


def vec(matrix: Tensor, frame: Tensor) -> Tensor:
    place = _pairing(matrix.ring, frame.row, matrix.column, matrix.row)
    return frame.holding(sums.total(place * matrix.entry, matrix.axes))


def kronecker(left: Tensor, right: Tensor, frame: Tensor) -> Tensor:
    ring, right = left.ring, right.fresh()
    rows = _pairing(ring, frame.row, left.row, right.row)
    columns = _pairing(ring, frame.column, left.column, right.column)
    return frame.holding(
        sums.total(rows * columns * left.entry * right.entry, left.axes + right.axes)
    )
