"""Norms, traces, inverses, orthogonality and matrices written out."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.terms.build import (
    column,
    det,
    inverse,
    matrix,
    norm,
    relu,
    sum_over,
    tr,
)

N, n, m, r = (t.Symbol(name, kind="dimension") for name in "Nnmr")
i = t.Symbol("i", kind="index")
a, b, c = map(t.Symbol, "abc")
u, v, w = (
    t.Symbol("u", t.Shape(n, t.ONE)),
    t.Symbol("v", t.Shape(n, t.ONE)),
    t.Symbol("w", t.Shape(m, t.ONE)),
)
A, B, Q = (t.Symbol(name, t.Shape(n, n)) for name in "ABQ")
X, R = t.Symbol("X", t.Shape(m, n)), t.Symbol("R", t.Shape(m, m))
U, D, V = t.Symbol("U", t.Shape(m, r)), t.Symbol("D", t.Shape(r, r)), t.Symbol("V", t.Shape(n, r))
x, y, M = t.Family("x", u.size, (N,)), t.Family("y", t.SCALAR, (N,)), t.Family("M", A.size, (N,))
ones = t.Ones(u.size)
SVD = [t.TruncatedSvd(X, U, D, V), r < n, n <= m]
BLOCKS = matrix([[A, X.T], [X, R]])


def total(body):
    return sum_over(body, i, N)


ROWS = [
    (rules.norm_as_trace, [], norm(X) ** 2, tr(X * X.T)),
    (rules.norm_as_trace, [], norm(u - v) ** 2, (u - v).T * (u - v)),
    (rules.norm_as_trace, [], norm(u, "1") ** 2, None),
    (rules.expand_trace, [], tr(A * (B - 2 * Q)), tr(A * B) - 2 * tr(A * Q)),
    (rules.expand_trace, [], det(A * (B + Q)), None),
    (rules.gather_in_trace(A), [], 2 * u.T * A * B * v, 2 * tr(A * B * v * u.T)),
    (
        rules.gather_in_trace(A),
        [],
        total(y[i] * x[i].T * A * x[i]),
        tr(A * total(y[i] * x[i] * x[i].T)),
    ),
    (rules.gather_in_trace(M[i]), [], total(tr(M[i] * A)), None),
    (rules.gather_in_trace(A), [], u.T * B * v, None),
    (rules.cancel_inverses, [], X * A * inverse(A) * u, X * u),
    (rules.cancel_inverses, [], inverse(A * B) * A * B * u, u),
    (rules.cancel_inverses, [], inverse(A) * B * A, None),
    (rules.count_ones, [], u * ones.T * ones, n * u),
    (rules.count_ones, [], ones * ones.T, None),
    (rules.use_orthogonality, [t.Property(Q, "orthogonal")], Q * Q.T * inverse(Q), Q.T),
    (rules.use_orthogonality, [t.Property(X, "orthonormal_columns")], X.T * X * u, u),
    (rules.use_orthogonality, [t.Property(X, "orthonormal_columns")], X * X.T, None),
    (rules.use_orthogonality, [], Q.T * Q, None),
    (rules.use_svd, SVD, X * V, U * D),
    (rules.use_svd, SVD, X.T * U, V * D),
    (rules.use_svd, SVD, X * X.T, None),
    (
        rules.insert_identity(Q, A),
        [t.Property(Q, "invertible")],
        A * B,
        t.Mul((A * inverse(Q), Q * B)),
    ),
    (rules.insert_identity(Q, B), [t.Property(Q, "invertible")], A * B, None),
    (
        rules.work_out_entries,
        [],
        relu(matrix([[1, -1], [0, 2]]) * column(a, b)),
        column(relu(a - b), relu(2 * b)),
    ),
    (rules.work_out_entries, [], BLOCKS * column(u, w), None),
    (rules.multiply_blocks, [], BLOCKS * column(u, w), column(A * u + X.T * w, X * u + R * w)),
    (rules.multiply_blocks, [], column(u, w).T * column(v, w), u.T * v + w.T * w),
    (rules.multiply_blocks, [], BLOCKS * column(w, u), None),
]


def test_an_identity_is_inserted_only_with_an_invertible_matrix():
    with pytest.raises(rules.NotApplicable):
        rules.insert_identity(Q, A).steps(A * B, t.Context())


@pytest.mark.parametrize(("move", "given", "before", "after"), ROWS)
def test_a_rule_rewrites_just_what_it_should(rewrites, move, given, before, after):
    rewrites(move, before, after, given)
