"""A tangent bounds a line in the direction that the signs allow."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.judge import judge
from derivations.terms.build import exp, log

a, b, c = map(t.Symbol, "abc")
positive = t.Context((a > 0, b > 0))


@pytest.mark.parametrize(
    "claim", [b * log(a) <= b * (a - 1), -log(a) >= -(a - 1), b * exp(c) >= b * (1 + c)], ids=str
)
def test_the_direction_follows_the_sign(claim):
    (step,) = rules.bound_by_tangent.steps(claim.left, positive)
    assert str(step.claim) == str(claim)
    assert judge(step, positive).holds


@pytest.mark.parametrize("line", [c * log(a), log(a) + exp(c)], ids=str)
def test_without_one_direction_there_is_no_bound(line):
    with pytest.raises(rules.NotApplicable):
        rules.bound_by_tangent.steps(line, positive)


def test_a_line_without_logarithms_is_left_alone():
    assert not rules.bound_by_tangent.steps(a * b, positive)
