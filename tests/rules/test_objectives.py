"""Regrouping with the brackets closed."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.terms.build import (
    argmax,
    argmin,
    exp,
    log,
    sqrt,
    sum_over,
)

N = t.Symbol("N", kind="dimension")
i = t.Symbol("i", kind="index")
a, b, c, x = map(t.Symbol, "abcx")
w, y = (t.Family(name, t.SCALAR, (N,)) for name in "wy")
square = (x - a) ** 2


def total(body):
    return sum_over(body, i, N)


ROWS = [
    (rules.separate_sum, [], total(a - b * (y[i] - c) ** 2), N * a - b * total((y[i] - c) ** 2)),
    (
        rules.separate_sum,
        [],
        total(w[i] * (a + (y[i] - c) ** 2)),
        a * total(w[i]) + total(w[i] * (y[i] - c) ** 2),
    ),
    (rules.separate_sum, [], total((y[i] - c) ** 2), None),
    (rules.join_roots, [a > 0, b >= 0], x * sqrt(a) * sqrt(b), x * sqrt(a * b)),
    (rules.join_roots, [a > 0], sqrt(a) * sqrt(b), None),
    (rules.cancel_logarithm, [a > 0], exp(2 * log(a) + b), a**2 * exp(b)),
    (rules.cancel_logarithm, [a > 0, b > 0], exp(-log(a / b)), b / a),
    (rules.cancel_logarithm, [a > 0], exp(log(a) ** 2), None),
    (rules.simplify_objective, [c > 0], argmin(c * square + b, x), argmin(square, x)),
    (rules.simplify_objective, [c > 0], argmax(b - c * square, x), argmin(square, x)),
    (rules.simplify_objective, [], argmin(x**2 - x + b, x), argmin(x**2 - x, x)),
    (rules.simplify_objective, [], argmin(c * square, x), None),
    (rules.simplify_objective, [], t.Extremum(square + b, x, t.REALS, "min"), None),
]


@pytest.mark.parametrize(("move", "given", "before", "after"), ROWS)
def test_a_rule_rewrites_just_what_it_should(rewrites, move, given, before, after):
    rewrites(move, before, after, given)
