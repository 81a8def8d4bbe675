"""Inverses and determinants.

A matrix is broken into simpler ones where it can be: by its factors, by its blocks, or by
Woodbury's identity if that leads to a scalar or to a matrix that has been met. What is left gets an
atom, with the rule M⁻¹M = I read as a way to remove the longest word of M.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derivations.algebra.forms import matching, rational, rewriting, signs, sums
from derivations.algebra.forms.polynomials import Atom, NoProofError, Poly, Tensor, sorts_of
from derivations.algebra.forms.ring import NONZERO, Rule, own_indices
from derivations.algebra.linear import blocks, matrices, ranks
from derivations.algebra.scalars import functions


class Update(NamedTuple):
    """The matrix base + left·middle·right, with inner = middle⁻¹ + right·base⁻¹·left."""

    base: Tensor
    left: Tensor
    middle: Tensor
    right: Tensor
    inner: Tensor


class Core(NamedTuple):
    """A matrix is `factor` times `matrix`, or times its transpose; `atom` is its determinant."""

    factor: Poly
    matrix: Tensor
    transposed: bool
    atom: Atom


def inverse(matrix: Tensor) -> Tensor:
    """The inverse of a matrix that is known, or needed, to have one."""
    ring = matrix.ring
    if not matrix.axes:
        return Tensor(rational.reciprocal(matrix.entry))
    if not matrices.is_square(matrix):
        raise NoProofError
    atom = matrices.closed(matrix)
    if atom in ring.inverted:
        return ring.inverted[atom]
    result = _inverse(matrix).fresh()
    if not ring.known.depth:
        ring.inverted[atom] = result
        ring.inverted.setdefault(matrices.closed(result), matrix.fresh())
    return result


def _inverse(matrix: Tensor) -> Tensor:
    ring = matrix.ring
    diagonal = matrices.diagonal_of(matrix)
    if diagonal is not None:
        return matrix.holding(sums.delta(ring, *matrix.axes) / diagonal)
    by_blocks = blocks.inverse(matrix, inverse)
    if by_blocks is not None:
        return by_blocks
    match _decomposition(matrix):
        case Update(base, left, _, right, inner):
            undone = inverse(base)
            return matrices.subtract(
                undone, matrices.multiply(undone, left, inverse(inner), right, undone)
            )
        case Core() as core:
            result = matrices.scale(_inverse_of_core(core.matrix), core.factor**-1)
            return result.T if core.transposed else result
        case factors:
            return matrices.multiply(*map(inverse, reversed(factors)))


def determinant(matrix: Tensor) -> Poly:
    ring = matrix.ring
    if matrix.row is None:
        return matrix.entry
    diagonal = matrices.diagonal_of(matrix)
    if diagonal is not None:
        return functions.product_over(diagonal, matrix.row)
    by_blocks = blocks.determinant(matrix, inverse, determinant)
    if by_blocks is not None:
        return by_blocks
    atom = matrix.entry.atom
    if (
        atom is not None
        and atom.head.kind == "inverse"
        and set(own_indices(atom)) == {*matrix.axes}
    ):
        if set(atom.indices[:-2]).isdisjoint(matrix.axes):
            return determinant(ring.open(atom)[0][0]) ** -1
    match _decomposition(matrix):
        case Update(base, _, middle, _, inner):
            return determinant(base) * determinant(middle) * determinant(inner)
        case Core() as core:
            assert matrix.row.sort is not None
            ring.matrices.add(core.atom.head)
            scaling = functions.power(core.factor, matrix.row.sort.count)
            return scaling * rewriting.emit(ring, core.atom)
        case factors:
            return ring.multiply(map(determinant, factors))


def square_root(matrix: Tensor) -> Tensor:
    """The positive definite root R of a symbol, which from then on is written as RR."""
    ring, atom = matrix.ring, matrix.entry.atom
    chain = [link for word in matrices.words(matrix) for link in matrices.links(word.product)]
    if (
        len(chain) == 2
        and matrices.has_trait(chain[0], "root")
        and matrices.closed(matrices.multiply(chain[0], chain[0])) == matrices.closed(matrix)
    ):
        return chain[0]
    if atom is None or atom.head.kind != "leaf" or set(atom.indices) != set(matrix.axes):
        raise NoProofError
    if atom.head in ring.stand_ins or not matrices.has_trait(matrix, "positive_definite"):
        raise NoProofError
    root = matrix.holding(
        rewriting.leaf(ring, ring.simple_head("leaf", ("root", atom.head), 2, True), matrix.axes)
    )
    for name in ("root", "positive_definite"):
        matrices.add_trait(root, name)
    square = matrix.aligned(matrices.multiply(root, root))
    matching.add_rule(ring, Rule(((atom, 1),), (), matrix.axes, square))
    return root


def _decomposition(matrix: Tensor) -> Update | Core | list[Tensor]:
    ring = matrix.ring
    terms = matrices.words(matrix)
    if not terms:
        raise NoProofError
    if len(terms) == 1:
        factors = _square_factors(terms[0])
        if len(factors) > 1:
            return factors
    core = _core(matrix, terms)
    if len(terms) == 1 or core.atom.head in ring.matrices:
        return core
    chains = [matrices.links(word.product) for word in terms]
    for update in _updates(terms, chains):
        if _is_simpler(update.inner, len(terms)):
            return update
    return _unit_multiple(matrix, terms, chains) or core


def _square_factors(word: matrices.Word) -> list[Tensor]:
    """A product of square matrices is invertible only if each of them is."""
    rows = sorts_of(word.product)[0]
    factors, run = [], []
    for link in matrices.links(word.product):
        run.append(link)
        if sorts_of(link)[1] == rows:
            factors.append(matrices.multiply(*run))
            run = []
    if word.coefficient.number != 1:
        factors.append(matrices.scale(matrices.identity(word.product.ring, rows), word.coefficient))
    return factors


def _core(matrix: Tensor, terms: list[matrices.Word]) -> Core:
    """The same for all multiples of a matrix and of its transpose."""
    ring = matrix.ring
    options = []
    for transposed in (False, True):
        named = [
            (matrices.closed(word.product.T if transposed else word.product), word.coefficient)
            for word in terms
            if signs.has(word.coefficient, NONZERO)
        ]
        factor = min(named, key=lambda pair: (pair[0].head, pair[0]))[1] if named else ring.one
        scaled = ring.add(rational.cancel(w.coefficient / factor) * w.product.entry for w in terms)
        core = matrix.holding(scaled).T if transposed else matrix.holding(scaled)
        options.append(Core(factor, core, transposed, matrices.closed(core)))
    return min(options, key=lambda option: option.atom.head)


def _is_simpler(matrix: Tensor, than: int) -> bool:
    """Whether a matrix is a scalar, a single word, or has been met before."""
    if not matrix.axes:
        return bool(matrix.entry)
    terms = matrices.words(matrix)
    if len(terms) < 2:
        return len(terms) == 1 < than
    return _core(matrix, terms).atom.head in matrix.ring.matrices


def _updates(terms: list[matrices.Word], chains: list[list[Tensor]]) -> Iterator[Update]:
    ring = terms[0].product.ring
    for place, (word, chain) in sorted(
        enumerate(zip(terms, chains, strict=True)),
        key=lambda item: all(len(link.axes) == 2 for link in item[1][1]),
    ):
        rank_one = any(len(link.axes) < 2 for link in chain)
        if not rank_one and not (ring.matrices and signs.has(word.coefficient, NONZERO)):
            continue
        others = terms[:place] + terms[place + 1 :]
        base = matrices.add(*(other.tensor for other in others))
        if not (rank_one or len(others) == 1 or _is_simpler(base, 0)):
            continue
        if not ranks.is_invertible(base):
            continue
        if rank_one:
            left, right = matrices.scale(chain[0], word.coefficient), chain[1]
            inner = Tensor(1 + matrices.multiply(right, inverse(base), left).entry)
            yield Update(base, left, Tensor(ring.one), right, inner)
        elif len(others) > 1 or all(map(matrices.is_square, matrices.links(others[0].product))):
            yield from _splittings(base, word, chain)


def _splittings(base: Tensor, word: matrices.Word, chain: list[Tensor]) -> Iterator[Update]:
    """Each way to read a word as left·middle·right, with the middle one link or none."""
    ring = base.ring
    outer = matrices.identity(ring, sorts_of(base)[0])
    undone = inverse(base)
    for start in range(len(chain) + 1):
        for end in range(start, min(start + 1, len(chain)) + 1):
            left, right = (
                matrices.multiply(outer, *chain[:start]),
                matrices.multiply(*chain[end:], outer),
            )
            between = chain[start] if end > start else matrices.identity(ring, sorts_of(left)[1])
            if ranks.is_invertible(between):
                middle = matrices.scale(between, word.coefficient)
                inner = matrices.add(inverse(middle), matrices.multiply(right, undone, left))
                yield Update(base, left, middle, right, inner)


def _unit_multiple(
    matrix: Tensor, terms: list[matrices.Word], chains: list[list[Tensor]]
) -> list[Tensor]:
    """The matrix as an invertible link times a matrix that has been met, in either order."""
    for end in (0, -1):
        shared = all(chains) and len({matrices.closed(chain[end]) for chain in chains}) == 1
        for chain in chains:
            if chain and (shared or matrix.ring.matrices) and ranks.is_invertible(chain[end]):
                undone = inverse(chain[end])
                rest = (
                    matrices.multiply(undone, matrix)
                    if end == 0
                    else matrices.multiply(matrix, undone)
                )
                if shared or _is_simpler(rest, len(terms)):
                    return [chain[end], rest] if end == 0 else [rest, chain[end]]
    for chain in chains:
        if len(chain) == 3 and all(map(ranks.is_invertible, chain[::2])):
            middle = matrices.multiply(inverse(chain[0]), matrix, inverse(chain[2]))
            if matrices.diagonal_of(middle) is not None:
                return [chain[0], middle, chain[2]]
    return []


def _inverse_of_core(matrix: Tensor) -> Tensor:
    ring = matrix.ring
    row, column = matrix.axes
    atom = matrix.entry.atom
    if (
        atom is not None
        and atom.head.kind == "inverse"
        and set(atom.indices[:-2]).isdisjoint(matrix.axes)
    ):
        original = ring.open(atom)[0][0]
        if own_indices(atom) in ((row, column), (column, row)):
            return original if own_indices(atom)[0] == row else original.T
    if matrices.has_trait(matrix, "orthogonal"):
        return matrix.T
    ring.matrices.add(matrices.closed(matrix).head)
    frame = matrices.blank(ring, row.sort, column.sort)
    symmetric = matrices.is_symmetric(matrix)
    atom = ring.close("inverse", [matrix], own=frame.axes, swaps=int(symmetric))
    if atom.head not in ring.inverse_rules:
        ring.inverse_rules[atom.head] = ()
        ring.inverse_rules[atom.head] = tuple(_inverse_rules(atom, frame, symmetric))
    return frame.holding(rewriting.emit(ring, atom))


def _inverse_rules(atom: Atom, frame: Tensor, symmetric: bool) -> Iterator[Rule]:
    ring = frame.ring
    variables = tuple(ring.index(None) for _ in atom.head.slots)
    general = ring.atom(atom.head, variables + frame.axes)
    matrix, undone = ring.open(general)[0][0], frame.holding(ring.lift(general))
    for side, inverted in ((matrix, undone), (matrix.T, undone.T))[: 2 - symmetric]:
        terms = matrices.words(side)
        for lead, result in _eliminations(terms, inverted):
            ((monomial, coefficient),) = lead.entry.terms.items()
            opened, private = sums.unpack(ring, monomial, lambda _: True)
            pattern = sorted(next(iter(opened.terms)), key=lambda f: f[0].head != atom.head)
            if set(lead.axes) <= set(opened.indices()):
                value = lead.aligned(result) / coefficient
                yield Rule(tuple(pattern), tuple(private), variables + lead.axes, value)


def _eliminations(
    terms: Sequence[matrices.Word], undone: Tensor
) -> Iterator[tuple[Tensor, Tensor]]:
    """Products M⁻¹·word with what each equals, from M⁻¹M = I."""
    ring = undone.ring
    usable = [
        (word, chain)
        for word in terms
        if (chain := matrices.links(word.product))
        and all(len(link.axes) == 2 for link in chain)
        # These rules outlive any one case, so they divide only by what holds in all of them.
        and (
            word.coefficient.number
            or (not ring.known.depth and signs.has(word.coefficient, NONZERO))
        )
    ]
    if not usable:
        return
    word, chain = max(
        usable,
        key=lambda pair: (
            matrices.length(*pair[0].product.entry.terms),
            matrices.closed(pair[0].product).head,
        ),
    )
    result = matrices.identity(ring, sorts_of(undone)[0])
    for other in terms:
        if other is not word:
            result = matrices.subtract(result, matrices.multiply(undone, other.tensor))
    result = matrices.scale(result, word.coefficient**-1)
    lead = matrices.multiply(undone, word.product)
    if len(lead.entry.terms) != 1:
        return
    yield lead, result
    # With M = A + B and both invertible, M⁻¹AB⁻¹ is B⁻¹ − M⁻¹.
    if (
        len(terms) == 2
        and not ring.known.depth
        and len(chain) == 1
        and ranks.is_invertible(chain[0])
    ):
        other = next(other for other in terms if other is not word)
        if signs.has(other.coefficient, NONZERO):
            back = inverse(chain[0])
            lead = matrices.multiply(undone, other.product, back)
            if len(lead.entry.terms) == 1 and matrices.length(*lead.entry.terms) > 1:
                yield (
                    lead,
                    matrices.scale(
                        matrices.subtract(back, matrices.scale(undone, word.coefficient)),
                        other.coefficient**-1,
                    ),
                )
