"""Constrained optima that no bundled sheet has, and the helpers that go with them."""

import numpy as np
import pytest

from derivations import rules
from derivations.sheet import (
    ScriptError,
    Sheet,
    constrained_optimum,
    equal,
    finite_differences,
    grad,
    lagrangian,
    log,
    norm,
    sum_over,
)


@pytest.fixture
def sheet():
    return Sheet("Constraints")


def test_the_nearest_point_of_a_hyperplane(sheet):
    (n,), (b, multiplier) = sheet.dimensions("n"), sheet.scalars("b lambda")
    a, w = sheet.vector("a", n), sheet.vector("w", n)
    sheet.assume(a.T * a > 0)
    cost = sheet.let("J", norm(w) ** 2)
    best = constrained_optimum(sheet, "min", cost, w, equal(a.T * w, b), multiplier)
    found = sheet.numpy(best.result)(a=np.array([3.0, 4.0]), b=10.0)
    assert found == pytest.approx([1.2, 1.6])


def test_the_least_variance_weighs_by_precision(sheet):
    (K,), k = sheet.dimensions("K"), sheet.index("k")
    w, v = sheet.vector("w", K), sheet.family("v", K)
    sheet.assume(v[k] > 0)
    cost = sheet.let("V", sum_over(v[k] * w[k] ** 2, k, K))
    whole = equal(sum_over(w[k], k, K), 1)
    best = constrained_optimum(sheet, "min", cost, w[k], whole, sheet.scalar("lambda"))
    assert sheet.numpy(best.result)(v=np.array([1.0, 3.0]), k=1) == pytest.approx(0.75)
    assert {step.verdict for step in sheet.record.steps} <= {"given", "proved", "tested"}


@pytest.mark.parametrize(
    ("goal", "coupled", "cause"), [("min", False, "not convex"), ("max", True, "holds others")]
)
def test_a_stationary_point_is_not_taken_on_trust(sheet, goal, coupled, cause):
    (K,), k = sheet.dimensions("K"), sheet.index("k")
    p = sheet.family("p", K)
    sheet.assume(p[k] > 0)
    body = log(sum_over(p[k] ** 2, k, K)) if coupled else sum_over(log(p[k]), k, K)
    whole, multiplier = equal(sum_over(p[k], k, K), 1), sheet.scalar("lambda")
    with pytest.raises(ScriptError, match=cause):
        constrained_optimum(sheet, goal, sheet.let("f", body), p[k], whole, multiplier)


@pytest.mark.parametrize(
    ("goal", "upper", "expected"),
    [("min", True, "+"), ("min", False, "-"), ("max", True, "-"), ("max", False, "+")],
)
def test_an_inequality_is_signed_for_a_multiplier_that_is_not_negative(
    sheet, goal, upper, expected
):
    x, a = sheet.scalars("x a")
    whole = lagrangian(sheet, x**2, {a: x <= 1 if upper else x >= 1}, goal)
    assert str(whole.result) == f"x^2 {expected} a (x - 1)"


def test_a_multiplier_has_the_shape_of_its_constraint(sheet):
    n, m = sheet.dimensions("n m")
    A, x, y = sheet.matrix("A", m, n), sheet.vector("x", n), sheet.vector("y", m)
    nu = sheet.vector("nu", m)
    assert lagrangian(sheet, x.T * x, {nu: equal(A * x, y)}).result == x.T * x - nu.T * (A * x - y)
    with pytest.raises(ScriptError, match="shape of its constraint"):
        lagrangian(sheet, x.T * x, {sheet.scalar("a"): equal(A * x, y)})
    with pytest.raises(ScriptError, match="a constraint is"):
        lagrangian(sheet, x.T * x, {nu: A * x < y})


def test_a_chain_is_recalled_to_its_end(sheet):
    a, b = sheet.scalars("a b")
    slope = sheet.derive(grad(log(1 + a**2), a)).apply(rules.differentiate)
    sheet.derive(a * (a + b)).apply(rules.expand)
    recalled = sheet.recall(slope.head)
    assert len(slope.steps) > 1
    assert (recalled.result, recalled.reference) == (slope.result, slope.reference)
    with pytest.raises(ScriptError, match="no equation"):
        sheet.recall(b)


def test_finite_differences_put_the_axes_of_the_point_last():
    A = np.arange(6.0).reshape(2, 3)
    assert finite_differences(lambda x: A @ x, np.ones(3)) == pytest.approx(A)
    assert finite_differences(lambda X: np.sum(X**2), A) == pytest.approx(2 * A)
    assert finite_differences(np.exp, 0.0) == pytest.approx(1)
