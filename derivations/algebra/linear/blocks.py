"""Matrices that are written out. A block sits between two embeddings, with EᵀE = I and ΣEEᵀ = I."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from derivations.algebra.forms import matching, rewriting, sums
from derivations.algebra.forms.polynomials import NoProofError, Poly, Sort, Tensor, sorts_of
from derivations.algebra.forms.ring import Ring, Rule
from derivations.algebra.linear import matrices, ranks

Grid = list[list[Tensor]]
Inverse = Callable[[Tensor], Tensor]


def _unit_vectors(ring: Ring, whole: Sort) -> list[Tensor]:
    index = ring.index(whole)
    places = (ring.fixed_index(ring.number(place + 1)) for place in range(whole.size or 0))
    return [Tensor(sums.delta(ring, index, place), index) for place in places]


def embeddings(ring: Ring, whole: Sort | None, sizes: Sequence[Sort | None]) -> list[Tensor]:
    """For each block of an axis, the matrix that puts it in its place."""
    if whole is None or len(sizes) == 1:
        return [matrices.identity(ring, whole)]
    if whole.size is not None:
        units = iter(_unit_vectors(ring, whole))
        return [
            next(units)
            if size is None
            else matrices.add(
                *(matrices.multiply(next(units), own.T) for own in _unit_vectors(ring, size))
            )
            for size in sizes
        ]
    if whole not in ring.partitions:
        if ring.known.depth:
            raise NoProofError
        ring.partitions[whole] = _new_partition(ring, whole, sizes)
    if [sorts_of(part)[1] for part in ring.partitions[whole]] != list(sizes):
        raise NoProofError
    return ring.partitions[whole]


def _new_partition(ring: Ring, whole: Sort, sizes: Sequence[Sort | None]) -> list[Tensor]:
    parts = []
    for place, size in enumerate(sizes):
        frame = matrices.blank(ring, whole, size)
        head = ring.simple_head("leaf", ("block", whole, place), len(frame.axes))
        parts.append(frame.holding(rewriting.leaf(ring, head, frame.axes)))
    equations = [
        (
            matrices.multiply(first.T, second),
            matrices.identity(ring, sorts_of(first)[1]) if first is second else Tensor(ring.zero),
        )
        for place, first in enumerate(parts)
        for second in parts[place:]
    ]
    last = max(parts, key=lambda part: len(part.axes))
    others = matrices.add(*(matrices.multiply(part, part.T) for part in parts if part is not last))
    equations.append(
        (matrices.multiply(last, last.T), matrices.subtract(matrices.identity(ring, whole), others))
    )
    for left, right in equations:
        opened, private = sums.unpack(ring, next(iter(left.entry.terms)), lambda _: True)
        rule = Rule(next(iter(opened.terms)), tuple(private), left.axes, left.aligned(right))
        matching.add_rule(ring, rule)
    return parts


def assemble(grid: Grid, rows: Sequence[Tensor], columns: Sequence[Tensor]) -> Tensor:
    frame = matrices.blank(rows[0].ring, sorts_of(rows[0])[0], sorts_of(columns[0])[0])
    cells = (
        matrices.multiply(row, cell, column.T)
        for row, line in zip(rows, grid, strict=True)
        for column, cell in zip(columns, line, strict=True)
        if cell.entry
    )
    return matrices.add(frame, *cells)


def _grid(matrix: Tensor) -> tuple[Grid, list[Tensor]] | None:
    """The blocks of a square matrix, and their embeddings, if it is written in blocks."""
    ring, sort = matrix.ring, sorts_of(matrix)[0]
    assert sort is not None
    if sort.size is not None and sort.size <= ring.unrolled:
        parts = _unit_vectors(ring, sort)
    else:
        parts = ring.partitions.get(sort, [])
        if len(parts) != 2 or not any(matrix.entry.leaves() & p.entry.leaves() for p in parts):
            return None
    return [[matrices.multiply(row.T, matrix, column) for column in parts] for row in parts], parts


def _expansion(cells: list[list[Poly]], ring: Ring) -> Poly:
    if not cells:
        return ring.one
    return ring.add(cell * _cofactor(cells, 0, k, ring) for k, cell in enumerate(cells[0]) if cell)


def _cofactor(cells: list[list[Poly]], row: int, column: int, ring: Ring) -> Poly:
    minor = [line[:column] + line[column + 1 :] for k, line in enumerate(cells) if k != row]
    return _expansion(minor, ring) * (-1 if (row + column) % 2 else 1)


def _scalars(grid: Grid) -> list[list[Poly]] | None:
    if any(cell.axes for line in grid for cell in line):
        return None
    return [[cell.entry for cell in line] for line in grid]


def _pivoted(grid: Grid, parts: list[Tensor]) -> tuple[Grid, list[Tensor]]:
    """Two by two blocks with an invertible one first."""
    (a, b), (c, d) = grid
    options = [(grid, parts), ([[d, c], [b, a]], parts[::-1])]
    for option in options:
        if ranks.is_invertible(option[0][0][0]):
            return option
    raise NoProofError


def determinant(matrix: Tensor, invert: Inverse, measure: Callable[[Tensor], Poly]) -> Poly | None:
    found = _grid(matrix)
    if found is None:
        return None
    cells = _scalars(found[0])
    if cells is not None:
        return _expansion(cells, matrix.ring)
    (a, b), (c, d) = found[0]
    if b.entry and c.entry:
        (a, b), (c, d) = _pivoted(*found)[0]
        d = matrices.subtract(d, matrices.multiply(c, invert(a), b))
    return measure(a) * measure(d)


def inverse(matrix: Tensor, invert: Inverse) -> Tensor | None:
    found = _grid(matrix)
    if found is None:
        return None
    ring, (grid, parts) = matrix.ring, found
    cells = _scalars(grid)
    if cells is not None:
        places = range(len(cells))
        adjugate = [[Tensor(_cofactor(cells, j, i, ring)) for j in places] for i in places]
        return matrices.scale(assemble(adjugate, parts, parts), _expansion(cells, ring) ** -1)
    if grid[0][1].entry and grid[1][0].entry:
        grid, parts = _pivoted(grid, parts)
    (a, b), (c, d) = grid
    first = invert(a)
    schur = invert(matrices.subtract(d, matrices.multiply(c, first, b)))
    upper, lower = (
        matrices.scale(matrices.multiply(first, b, schur), -1),
        matrices.scale(matrices.multiply(schur, c, first), -1),
    )
    corner = matrices.subtract(first, matrices.multiply(upper, c, first))
    return assemble([[corner, upper], [lower, schur]], parts, parts)
