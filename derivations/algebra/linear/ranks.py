"""Rank and definiteness, as far as they can be read off the words of a matrix."""

from __future__ import annotations

from derivations.algebra.forms import assuming, signs
from derivations.algebra.forms.polynomials import Tensor, sorts_of
from derivations.algebra.forms.ring import ANY, NONNEGATIVE, NONZERO, POSITIVE, ZERO, own_indices
from derivations.algebra.linear import matrices


def actual_value(matrix: Tensor) -> Tensor:
    return matrix.holding(assuming.without_stand_ins(matrix.entry))


def _inverted(matrix: Tensor) -> Tensor | None:
    """M or Mᵀ, if the matrix is the atom M⁻¹."""
    atom = matrix.entry.atom
    if atom is None or atom.head.kind != "inverse" or set(own_indices(atom)) != set(matrix.axes):
        return None
    return matrix.ring.open(atom)[0][0] if set(atom.indices[:-2]).isdisjoint(matrix.axes) else None


def is_injective(matrix: Tensor) -> bool:
    """Whether the columns are independent."""
    if not matrix.axes:
        return signs.has(matrix.entry, NONZERO)
    matrix = actual_value(matrix)
    square = matrices.is_square(matrix)
    if matrices.has_trait(matrix, "injective") or (
        square and matrices.has_trait(matrix.T, "injective")
    ):
        return True
    if matrix.column is None:
        return signs.has(matrices.multiply(matrix.T, matrix).entry, POSITIVE)
    if matrix.row is None:
        return False
    diagonal = matrices.diagonal_of(matrix)
    if diagonal is not None:
        return signs.has(diagonal, NONZERO)
    if _inverted(matrix) is not None:
        return True
    terms = matrices.words(matrix)
    if len(terms) == 1 and signs.has(terms[0].coefficient, NONZERO):
        chain = matrices.links(terms[0].product)
        simpler = len(chain) > 1 or terms[0].coefficient.number != 1
        if simpler and all(map(is_injective, chain)):
            return True
    return square and POSITIVE in (by_words(matrix), by_words(matrices.scale(matrix, -1)))


def is_invertible(matrix: Tensor) -> bool:
    return matrices.is_square(matrix) and is_injective(matrix)


def by_words(matrix: Tensor) -> int:
    """The signs that vᵀMv can have for v ≠ 0, if each word is symmetric and has one sign."""
    if not matrix.axes:
        return signs.sign(matrix.entry)
    stated = _stated(matrix)
    if stated != ANY:
        return stated
    diagonal = matrices.diagonal_of(matrix)
    if diagonal is not None:
        return signs.sign(diagonal)
    result = ZERO
    for word in matrices.words(matrix):
        sign = signs.sign(word.coefficient)
        if sign in (ANY, NONZERO):
            return ANY
        result = signs.plus(result, signs.times(sign, _of_chain(matrices.links(word.product))))
    return result


def _stated(matrix: Tensor) -> int:
    if matrices.has_trait(matrix, "positive_definite"):
        return POSITIVE
    if matrices.has_trait(matrix, "positive_semidefinite"):
        return POSITIVE if matrices.has_trait(matrix, "injective") else NONNEGATIVE
    return ANY


def _of_chain(chain: list[Tensor]) -> int:
    """BᵀCB is semidefinite if C is, and definite if C is and B has independent columns."""
    if not chain:
        return POSITIVE
    if len(chain) == 1:
        return of_link(chain[0])
    first, *middle, last = chain
    if sorts_of(first.T) != sorts_of(last) or matrices.closed(first.T) != matrices.closed(last):
        return ANY
    sign = _of_chain(middle)
    if sign == POSITIVE and (
        (len(last.axes) == 2 and is_injective(last))
        or matrices.has_trait(matrices.multiply(*chain), "injective")
    ):
        return POSITIVE
    return signs.times(sign, NONNEGATIVE)


def _of_members(link: Tensor) -> int:
    """The definiteness of a sum over a family, from that of its terms."""
    atom = link.entry.atom
    if atom is None or atom.head.kind != "sum" or len(atom.head.bound) != 1:
        return ANY
    (body,), (index,) = link.ring.open(atom)
    sign = by_words(link.holding(body.entry))
    filled = index.sort is not None and signs.has(index.sort.count, POSITIVE)
    return signs.plus(sign, sign) | (0 if filled else ZERO)


def of_link(link: Tensor) -> int:
    """The definiteness of a matrix that is not a product."""
    if not matrices.is_square(link):
        return ANY
    diagonal = matrices.diagonal_of(link)
    if diagonal is not None:
        return signs.sign(diagonal)
    original = _inverted(link)
    if original is None:
        stated = _stated(link)
        return _of_members(link) if stated == ANY else stated
    sign = by_words(original)
    return sign & NONZERO if sign != ANY else ANY
