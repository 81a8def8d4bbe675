"""Cases, maxima, and quantities with few values."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.rules.piecewise import comparisons, truth
from derivations.terms.build import (
    absolute,
    argmin,
    call,
    cases,
    choices,
    equal,
    indicator,
    maximum,
    minimum,
    relu,
)

a, b, c = map(t.Symbol, "abc")
reject = t.Label("D")
signed, binary = t.Within(a, choices(-1, 1)), t.Within(a, choices(0, 1))
three_ways = cases((1, a > b), (-1, a < -b), (0, None))

ROWS = [
    (rules.resolve_cases, maximum(a, b), a, [a >= b]),
    (rules.resolve_cases, minimum(a, b), b, [a >= b]),
    (rules.resolve_cases, absolute(a) + relu(a), -a, [a < 0]),
    (rules.resolve_cases, b * indicator(a > 0), b, [a > 1]),
    (rules.resolve_cases, cases((b, a < 0), (c, None)), c, [a > 0]),
    (rules.resolve_cases, maximum(a, b), None, [a > 0]),
    (rules.join_ramps, relu(a - b) - relu(b - a) + b, a, []),
    (rules.join_ramps, relu(a) + relu(-a), None, []),
    (rules.reduce_powers(a), b / a, b * a, [signed]),
    (rules.reduce_powers(a), a**2 * b, b, [signed]),
    (rules.reduce_powers(a), a**3, a, [binary]),
    (rules.reduce_powers(a), b / a, None, [binary]),
    (rules.reduce_powers(a), a**2, None, [t.Within(a, choices(-1, 0, 1))]),
    (rules.compare_actions, argmin(a * b, a, choices(1, 2)), cases((1, b < 2 * b), (2, None)), []),
    (rules.compare_actions, argmin((a - b) ** 2, a), None, []),
    (rules.drop_implied_conditions, t.And((a > b, a > 0)), a > b, [b > 0]),
    (rules.drop_implied_conditions, t.And((a > b, a > 0)), None, []),
    (
        rules.join_symmetric_cases,
        three_ways,
        cases((call("sign", a), absolute(a) > b), (0, None)),
        [b > 0],
    ),
    (rules.join_symmetric_cases, three_ways, None, []),
]


@pytest.mark.parametrize(("move", "before", "after", "given"), ROWS, ids=str)
def test_rows(rewrites, move, before, after, given):
    rewrites(move, before, after, given)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (equal(reject, reject), True),
        (equal(reject, 1), False),
        (t.ONE < 2, True),
        (t.And((a > 0, b > 0)), None),
        (t.And((a < 0, b > 0)), False),
        (t.Or((a > 0, b > 0)), True),
    ],
    ids=str,
)
def test_truth(condition, expected):
    assert truth(condition, t.Context((a > 1,))) is expected


def test_the_comparisons_of_cases_come_in_order():
    assert comparisons(three_ways) == [a > b, a < -b]
