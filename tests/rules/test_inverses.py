"""Inverses and determinants of sums, products and block matrices."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.rules.inverses import schur_complement
from derivations.terms.build import (
    det,
    inverse,
    matrix,
)

n, m = (t.Symbol(name, kind="dimension") for name in "nm")
c, u = t.Symbol("c"), t.Symbol("u", t.Shape(n, t.ONE))
A, B = (t.Symbol(name, t.Shape(n, n)) for name in "AB")
X, R = t.Symbol("X", t.Shape(m, n)), t.Symbol("R", t.Shape(m, m))
I, J, O = t.Identity(n), t.Identity(m), t.Zeros(X.size)
DEFINITE = [t.Property(A, "positive_definite"), t.Property(R, "positive_definite"), c > 0]
BLOCKS, SCHUR = matrix([[A, X.T], [X, R]]), R - X * inverse(A) * X.T
GAIN = inverse(A) * X.T * inverse(inverse(R) + X * inverse(A) * X.T)

ROWS = [
    (rules.woodbury, DEFINITE, inverse(A + X.T * R * X), inverse(A) - GAIN * X * inverse(A)),
    (rules.woodbury, [], inverse(I + u * u.T), I - 1 / (1 + u.T * u) * u * u.T),
    (rules.woodbury, [], inverse(B + X.T * R * X), None),
    (rules.woodbury, DEFINITE, inverse(A + B), None),
    (rules.push_through, DEFINITE, inverse(A + X.T * R * X) * X.T * R, GAIN),
    (rules.push_through, DEFINITE, inverse(X.T * X + I) * X.T, X.T * inverse(J + X * X.T)),
    (rules.push_through, DEFINITE, inverse(A + X.T * R * X) * u, None),
    (rules.scale_inverse(c), DEFINITE, inverse(I + 1 / c * A), c * inverse(c * I + A)),
    (rules.scale_inverse(c), [], inverse(I + A), None),
    (
        rules.invert_blocks,
        DEFINITE,
        inverse(BLOCKS),
        matrix([[I, -inverse(A) * X.T], [O, J]])
        * matrix([[inverse(A), t.Zeros(X.T.shape)], [O, inverse(SCHUR)]])
        * matrix([[I, t.Zeros(X.T.shape)], [-X * inverse(A), J]]),
    ),
    (rules.invert_blocks, [], inverse(BLOCKS), None),
    (rules.invert_blocks, DEFINITE, inverse(matrix([[X, R], [A, X.T]])), None),
    (rules.expand_determinant, DEFINITE, det(BLOCKS), det(A) * det(SCHUR)),
    (rules.expand_determinant, [], det(B.T * A), det(B) * det(A)),
    (rules.expand_determinant, DEFINITE, det(inverse(A)), 1 / det(A)),
    (rules.expand_determinant, [], det(c * A), c**n * det(A)),
    (rules.expand_determinant, [], det(BLOCKS), None),
    (rules.expand_determinant, [], det(X.T * X), None),
    (rules.expand_determinant, [], det(A + B), None),
]


def test_a_schur_complement_needs_square_diagonal_blocks():
    assert str(schur_complement(BLOCKS)) == str(SCHUR)
    with pytest.raises(TypeError, match="block matrix"):
        schur_complement(A)


@pytest.mark.parametrize(("move", "given", "before", "after"), ROWS)
def test_a_rule_rewrites_just_what_it_should(rewrites, move, given, before, after):
    rewrites(move, before, after, given)
