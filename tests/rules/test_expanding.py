"""Multiplying out, and the laws of logarithms."""

from fractions import Fraction

import pytest

from derivations import rules
from derivations import terms as t
from derivations.terms.build import exp, log, norm, product_over, sqrt, sum_over, tr

n, m = (t.Symbol(name, kind="dimension") for name in "nm")
i = t.Symbol("i", kind="index")
a, b, c = map(t.Symbol, "abc")
u, v = (t.Symbol(name, t.Shape(n, t.ONE)) for name in "uv")
A, B = (t.Symbol(name, t.Shape(n, n)) for name in "AB")
x = t.Family("x", t.SCALAR, (n,))
positive = (a > 0, b > 0, t.Every(x[i] > 0, i, t.Range(t.ONE, n)))

ROWS = [
    (rules.expand, a * (b + c), a * b + a * c),
    (rules.expand, (a - b) ** 2, a**2 - 2 * a * b + b**2),
    (rules.expand, (A + B) * (u - v), A * u - A * v + B * u - B * v),
    (rules.expand, (u - v).T * (u - v), u.T * u - 2 * u.T * v + v.T * v),
    (rules.expand(a), (a + 1) * (b + c), a * (b + c) + b + c),
    (rules.expand, a * b + c, None),
    (rules.expand(a), c * (b + c), None),
    (rules.distribute, A * (u + B * (u + v)), A * u + A * B * (u + v)),
    (rules.distribute, A * u + v, None),
    (rules.add_and_subtract(c), (a - b) ** 2, t.Add((a - c, c - b)) ** 2),
    (rules.add_and_subtract(c), a + b, None),
    (rules.add_and_subtract(c), u - v, None),
    (
        rules.expand_square,
        t.Add((a - c, c - b)) ** 2,
        (a - c) ** 2 + 2 * (a - c) * (c - b) + (c - b) ** 2,
    ),
    (rules.expand_square, norm(u - v) ** 2, norm(u) ** 2 - 2 * u.T * v + norm(v) ** 2),
    (rules.expand_square, norm(A + B) ** 2, norm(A) ** 2 + 2 * tr(A.T * B) + norm(B) ** 2),
    (rules.expand_square, (A + B) ** 2, None),
    (rules.expand_square, norm(u + v, "1") ** 2, None),
    (rules.expand_log, log(a * b**2), log(a) + 2 * log(b)),
    (rules.expand_log, log(exp(c) / a), c - log(a)),
    (rules.expand_log, log(product_over(x[i] ** c, i, n)), sum_over(c * log(x[i]), i, n)),
    (rules.expand_log, log(c**2), None),
    (rules.expand_log, log(a + b), None),
    (rules.cancel_logs, exp(c + 2 * log(a)), a**2 * exp(c)),
    (rules.cancel_logs, exp(c * log(a)), a**c),
    (rules.cancel_logs, exp(Fraction(1, 2) * log(a / b)), sqrt(a) / sqrt(b)),
    (rules.cancel_logs, exp(Fraction(1, 2) * log(c**2)), sqrt(c**2)),
    (rules.cancel_logs, exp(log(a) * log(b)), None),
]


@pytest.mark.parametrize(("move", "before", "after"), ROWS, ids=str)
def test_rows(rewrites, move, before, after):
    rewrites(move, before, after, positive)


def test_a_huge_expansion_is_refused():
    with pytest.raises(rules.NotApplicable, match="more than"):
        rules.expand.steps((a + b + c) ** 20, t.Context())
