"""Constants leave sums and integrals; what varies stays."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.terms.build import call, exp, integral, sum_over

N, n = (t.Symbol(name, kind="dimension") for name in "Nn")
i, k = (t.Symbol(name, kind="index") for name in "ik")
a, b, s = map(t.Symbol, "abs")
u, A = t.Symbol("u", t.Shape(n, t.ONE)), t.Symbol("A", t.Shape(n, n))
y, z, x = t.Family("y", t.SCALAR, (N,)), t.Family("z", t.SCALAR, (N,)), t.Family("x", u.size, (N,))


def total(body):
    return sum_over(body, i, N)


ROWS = [
    (rules.split_sum, total(a * y[i] + b), a * total(y[i]) + N * b),
    (rules.split_sum, total(y[i] * (z[i] - a)), total(y[i] * z[i]) - a * total(y[i])),
    (rules.split_sum, total(A * x[i]), A * total(x[i])),
    (rules.split_sum, total(u.T * x[i]), u.T * total(x[i])),
    (rules.split_sum, total(y[i] * z[i]), None),
    (rules.split_sum, total(exp(a + y[i])), None),
    (rules.pull_constants, total(2 * a * y[i] + 2 * a * z[i]), 2 * a * total(y[i] + z[i])),
    (rules.pull_constants, total(a), N * a),
    (rules.pull_constants, integral(a * s**2, s, 0, 1), a * integral(s**2, s, 0, 1)),
    (rules.pull_constants, total(a * y[i] + z[i]), None),
    (rules.sift, total(call("delta", i, k) * y[i]), y[k]),
    (rules.sift, total(call("delta", k, i) * y[i] + z[i]), y[k] + total(z[i])),
    (rules.sift, total(call("delta", k, 1) * y[i]), None),
    (rules.sift, total(call("delta", i, N + 1) * exp(a * i)), None),
    (rules.sift, sum_over(call("delta", i, 5) * exp(a * i), i, 3), None),
    (rules.sift, total(call("delta", i, 2 * i) * y[i]), None),
    (rules.drop_constants(a), a**2 + b * (a + s) + s, a**2 + b * a),
    (rules.drop_constants(a), total(a * y[i] + z[i]), total(a * y[i])),
    (rules.drop_constants(a), exp(a + b), None),
]


@pytest.mark.parametrize(("move", "before", "after"), ROWS, ids=str)
def test_rows(rewrites, move, before, after):
    rewrites(move, before, after)


def test_a_name_defined_through_the_variable_is_no_constant(rewrites):
    rewrites(rules.drop_constants(a), a + b + s, a + b, [t.Definition(b, exp(a))])
