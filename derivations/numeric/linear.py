"""Linear algebra on stacks of matrices. LAPACK does float64; the rest is for precise numbers."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from derivations.numeric.arithmetic import Arithmetic, Array, is_finite, rough, total, transposed

SPECTRAL_PASSES = 30
"""How many matrix products an eigensystem costs in precise numbers."""


def identity(order: int, numbers: Arithmetic) -> Array:
    return numbers.array(np.eye(order))


def trace(matrix: Array) -> Array:
    return total(diagonal(matrix))


def diagonal(matrix: Array) -> Array:
    return np.diagonal(matrix, axis1=-2, axis2=-1)[..., None]


def _usable(matrix: Array) -> Array:
    return np.asarray(is_finite(matrix).all(axis=(-2, -1), keepdims=True))


def _eliminate(matrix: Array, numbers: Arithmetic) -> tuple[Array, Array]:
    """The inverse and the determinant, by Gauss–Jordan elimination with row pivoting."""
    order = matrix.shape[-1]
    stack = matrix.reshape(-1, order, order)
    work = np.concatenate([stack, np.broadcast_to(identity(order, numbers), stack.shape)], axis=2)
    every, product = np.arange(len(stack)), numbers.array(np.ones(len(stack)))
    for k in range(order):
        best = k + abs(rough(work[:, k:, k])).argmax(axis=1)
        row = work[every, best]
        work[every, best] = work[:, k]
        pivot = row[:, k]
        product = np.where(product == 0, product, product * np.where(best == k, pivot, -pivot))
        row = row[:, k:] / pivot[:, None]
        work[:, :, k:] -= work[:, :, k, None] * row[:, None]
        work[:, k, k:] = row
    return work[:, :, order:].reshape(matrix.shape), product.reshape(*matrix.shape[:-2], 1, 1)


def determinant(matrix: Array, numbers: Arithmetic) -> Array:
    if numbers.level:
        value = _eliminate(matrix, numbers)[1]
    else:
        value = np.asarray(np.linalg.det(matrix))[..., None, None]
    return numbers.only(_usable(matrix), value)


def inverse(matrix: Array, numbers: Arithmetic) -> Array:
    """Undefined where the matrix is singular up to rounding."""
    if numbers.level:
        result = _eliminate(matrix, numbers)[0]
    else:
        value = determinant(matrix, numbers)
        regular = np.isfinite(value) & (value != 0)
        result = np.linalg.inv(np.where(regular, matrix, np.eye(matrix.shape[-1])))
        result = numbers.only(regular, result)
    condition = total(abs(rough(matrix))) * total(abs(rough(result)))
    return numbers.only(condition * numbers.rounding < 1, result)


def orthonormalised(matrix: Array, numbers: Arithmetic) -> Array:
    """Gram–Schmidt on the columns."""
    done = matrix[..., :0]
    for k in range(matrix.shape[-1]):
        column = matrix[..., k : k + 1]
        before = rough(total(column * column))
        for _ in range(2 if k else 0):
            column = column - done @ (transposed(done) @ column)
        square = total(column * column)
        column = numbers.only(rough(square) > 1e-12 * before, column)
        done = np.concatenate([done, column / numbers.apply("sqrt", square)], axis=-1)
    return done


def eigensystem(matrix: Array, numbers: Arithmetic) -> tuple[Array, Array]:
    """The rising eigenvalues of the symmetric part, as a row, and its eigenvectors."""
    usable = _usable(rough(matrix))
    matrix = (matrix + transposed(matrix)) / 2
    values, vectors = np.linalg.eigh(np.where(usable, rough(matrix), 0))
    values = values[..., None, :]
    if numbers.level:
        vectors = orthonormalised(numbers.array(vectors), numbers)
        matrix = transposed(vectors) @ matrix @ vectors
        # Each sweep of Jacobi rotations squares the error of the float64 start.
        for _ in range(2 + numbers.level):
            for p, q in combinations(range(matrix.shape[-1]), 2):
                _rotate(matrix, vectors, p, q, numbers)
        values = transposed(diagonal(matrix))
    return numbers.only(usable, values), numbers.only(usable, vectors)


def _rotate(matrix: Array, vectors: Array, p: int, q: int, numbers: Arithmetic) -> None:
    corner = matrix[..., p, q, None]
    ratio = 2 * corner / (matrix[..., q, q, None] - matrix[..., p, p, None])
    angle = numbers.apply("arctan", np.where(corner == 0, corner, ratio)) / 2
    cosine, sine = numbers.apply("cos", angle), numbers.apply("sin", angle)
    for target in (matrix, transposed(matrix), vectors):
        first, second = target[..., p], target[..., q]
        target[..., p], target[..., q] = (
            cosine * first - sine * second,
            sine * first + cosine * second,
        )


def singular_triplets(matrix: Array, count: int, numbers: Arithmetic) -> tuple[Array, Array, Array]:
    """The leading left vectors, the singular values as a row, and the right vectors."""
    if matrix.shape[-2] < matrix.shape[-1]:
        right, values, left = singular_triplets(transposed(matrix), count, numbers)
        return left, values, right
    right = eigensystem(transposed(matrix) @ matrix, numbers)[1][..., ::-1][..., :count]
    # LAPACK picks signs freely, and every precision must pick the same ones.
    lean = np.sqrt(np.arange(2.0, 2 + right.shape[-2]))[None] @ rough(right)
    right = np.where(lean < 0, -right, right)
    image = matrix @ right
    values = numbers.apply("sqrt", (image * image).sum(axis=-2, keepdims=True))
    vanishing = rough(values) <= 1e-7 * rough(values[..., :1])
    filler = numbers.array(
        np.sin(np.arange(1, 1 + image.shape[-2] * count) ** 2).reshape(-1, count)
    )
    return orthonormalised(np.where(vanishing, filler, image), numbers), values, right


def rank(matrix: Array, numbers: Arithmetic) -> Array:
    matrix = matrix if matrix.shape[-2] >= matrix.shape[-1] else transposed(matrix)
    values = rough(eigensystem(transposed(matrix) @ matrix, numbers)[0])
    count = total(values > numbers.rounding * values[..., -1:])
    return numbers.only(_usable(matrix), numbers.array(count))
