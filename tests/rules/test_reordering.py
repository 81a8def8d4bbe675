"""The same factors, grouped otherwise."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.terms.build import diag, equal, hadamard, sum_over, tr

N, n, m = (t.Symbol(name, kind="dimension") for name in "Nnm")
i = t.Symbol("i", kind="index")
a, b, c = map(t.Symbol, "abc")
u, v, w = (t.Symbol(name, t.Shape(n, t.ONE)) for name in "uvw")
A, B, C = (t.Symbol(name, t.Shape(n, n)) for name in "ABC")
X, Y = (t.Symbol(name, t.Shape(m, n)) for name in "XY")
y, x = t.Family("y", t.SCALAR, (N,)), t.Family("x", u.size, (N,))
ones = t.Ones(u.size)


def total(body):
    return sum_over(body, i, N)


ROWS = [
    (rules.cycle_trace, tr(A * B * C), tr(B * C * A)),
    (rules.cycle_trace(C), tr(2 * A * B * C), 2 * tr(C * A * B)),
    (rules.cycle_trace(C), tr(A * B), None),
    (rules.cycle_trace, tr(A + B), None),
    (rules.square_as_form(u), (u.T * A * v) ** 2, t.Mul((u.T, A * v, (A * v).T, u))),
    (rules.square_as_form(u), (v.T * u) ** 2, t.Mul((u.T, v, v.T, u))),
    (rules.square_as_form(u), (v.T * w) ** 2, None),
    (rules.row_products, hadamard(X, Y) * ones, diag(X * Y.T)),
    (rules.row_products, diag(X * A * Y.T), hadamard(X, Y * A.T) * ones),
    (rules.row_products, hadamard(X, Y) * u, None),
    (rules.row_products, diag(A * u), None),
    (rules.take_into_sum, u.T * total(x[i] * x[i].T) * u, total((u.T * x[i]) ** 2)),
    (rules.take_into_sum, y[i] * total(y[i]), None),
    (rules.take_out_of_sum(u), a * total(y[i] * u.T * A * u), t.Mul((u.T, a * total(y[i] * A), u))),
    (rules.take_out_of_sum(u), total(u.T * x[i]), None),
    (rules.take_out_of_sum(x[i]), total(x[i].T * A * x[i]), None),
    (rules.factor_out(u), u.T * v - 2 * w.T * A * u, u.T * (v - 2 * A.T * w)),
    (rules.factor_out(u), u.T * v + a, None),
    (rules.take_in_sign, -(a - b), b - a),
    (rules.take_in_sign, a - (a + b), -b),
    (rules.take_in_sign, -total((a - y[i]) * x[i]), total((y[i] - a) * x[i])),
    (rules.take_in_sign, -((a - b) ** 2), None),
    (rules.move_negatives, equal(A * u - a * u, 0), equal(A * u, a * u)),
    (rules.move_negatives, a - b <= -c, a + c <= b),
    (rules.move_negatives, equal(a + b, 0), None),
]


@pytest.mark.parametrize(("move", "before", "after"), ROWS, ids=str)
def test_rows(rewrites, move, before, after):
    rewrites(move, before, after)
