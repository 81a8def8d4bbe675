"""Index notation."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.terms.build import choices, equal, exp, indicator, norm, sum_over

N, n, m = (t.Symbol(name, kind="dimension") for name in "Nnm")
i, j, k = (t.Symbol(name, kind="index") for name in "ijk")
a, s = map(t.Symbol, "as")
u, v = (t.Symbol(name, t.Shape(n, t.ONE)) for name in "uv")
A, B = t.Symbol("A", t.Shape(m, n)), t.Symbol("B", t.Shape(n, n))
y, z, x = t.Family("y", t.SCALAR, (N,)), t.Family("z", t.SCALAR, (N,)), t.Family("x", u.size, (N,))
negative = indicator(equal(s, -1))


def total(body, *indices):
    for index in reversed(indices or (i,)):
        body = sum_over(body, index, N)
    return body


ROWS = [
    (rules.write_out_entries(i), (A * u)[k], sum_over(A[k, i] * u[i], i, n)),
    (rules.write_out_entries(i), (A * u)[i], sum_over(A[i, j] * u[j], j, n)),
    (rules.write_out_entries(i), (A * B)[j, k], sum_over(A[j, i] * B[i, k], i, n)),
    (rules.write_out_entries(i), (u * v.T)[j, k], u[j] * v[k]),
    (rules.write_out_entries(i), (u + B.T * v)[k], u[k] + sum_over(B[i, k] * v[i], i, n)),
    (rules.write_out_entries(i), u.T * v, sum_over(u[i] * v[i], i, n)),
    (rules.write_out_entries(i), A * u, None),
    (rules.write_out_entries(i), u[k], None),
    (rules.multiply_sums, total(y[i]) * total(z[i]), total(y[i] * z[j], i, j)),
    (rules.multiply_sums, total(y[i] * z[i]) ** 2, total(y[i] * y[j] * z[i] * z[j], i, j)),
    (rules.multiply_sums, norm(total(x[i])) ** 2, total(x[i].T * x[j], i, j)),
    (rules.multiply_sums, total(x[i]).T * B * total(x[i]), total(x[i].T * B * x[j], i, j)),
    (rules.multiply_sums, total(y[i]) * z[i] * total(y[i]), total(y[j] * y[k] * z[i], j, k)),
    (rules.multiply_sums, a * total(y[i]), None),
    (rules.split_by_value(s, -1, 1), exp(a * s), exp(-a) * negative + exp(a) * (1 - negative)),
    (rules.split_by_value(s, -1, 1), exp(a), None),
]


@pytest.mark.parametrize(("move", "before", "after"), ROWS, ids=str)
def test_rows(rewrites, move, before, after):
    rewrites(move, before, after, [t.Within(s, choices(-1, 1))])


def test_the_values_must_be_all_that_there_are():
    with pytest.raises(rules.NotApplicable, match="does not follow"):
        rules.split_by_value(s, -1, 1).steps(exp(s), t.Context((t.Within(s, choices(-1, 0, 1)),)))
