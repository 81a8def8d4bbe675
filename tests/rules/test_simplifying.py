from fractions import Fraction

import pytest

from derivations import terms as t
from derivations.rules import NotApplicable, collect, decide_sign, factor, simplify
from derivations.rules.monomials import canonical, is_symmetric, monomial
from derivations.rules.moves import holds, is_possible, rule
from derivations.rules.tidy import tidy
from derivations.terms import build as b

n = t.Symbol("n", kind="dimension")
a, c = map(t.Symbol, "ac")
x, y = (t.Symbol(name, t.Shape(n, t.ONE)) for name in "xy")
A, B = (t.Symbol(name, t.Shape(n, n)) for name in "AB")
I, ones, NOTHING = t.Identity(n), t.Ones(x.shape), t.Context()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (1 * a + 0 * c, a),
        (a - c + 2 * c, a + c),
        (a - 1 + c, a + c - 1),
        (1 - a + c, 1 - a + c),
        (t.Neg(-a + c), a - c),
        (b.tr(A.T), b.tr(A)),
        (A * I * x, A * x),
        ((A * B).T, B.T * A.T),
        (x.T * y + y.T * x, 2 * x.T * y),
        (b.inverse(2 * A), b.divide(1, 2) * b.inverse(A)),
        (b.hadamard(x, t.Div(ones, x), y), y),
        (b.hadamard(2 * x, t.Div(ones, y)), t.Mul((t.TWO, t.Div(x, y)))),
        (b.power(8, b.divide(1, 3)), t.TWO),
        (b.sqrt(2), b.sqrt(2)),
        (b.sqrt(a**2), b.sqrt(a**2)),
        (A * B - B * A, A * B - B * A),
    ],
)
def test_tidy(before, after):
    assert str(tidy(before, NOTHING)) == str(after)


def test_a_product_comes_apart_and_keeps_its_order():
    parts = monomial(-2 * A * (x.T * y) * B / a)
    assert (parts.coefficient, parts.word) == (-2, (A, B))
    assert dict(parts.scalars) == {x.T * y: 1, a: Fraction(-1)}
    assert canonical(b.tr(A * B)) == canonical(b.tr(B * A))
    assert canonical(A * B) != canonical(B * A)
    assert is_symmetric(A.T * A, NOTHING)
    assert not is_symmetric(A.T * B, NOTHING)


@pytest.mark.parametrize(
    ("move", "before", "after", "given"),
    [
        (factor, A * x + A * y, A * (x + y), []),
        (factor, a**2 - c**2, (a - c) * (a + c), []),
        (factor, A * B + B * A, None, []),
        (collect(x), A * x + y + B * x, (A + B) * x + y, []),
        (collect(x), A * x + y, None, []),
        (simplify, b.inverse(A) * (A * x + A * y), x + y, [t.Property(A, "invertible")]),
        (simplify, b.hadamard(x, ones - y) + b.hadamard(x, y), x, []),
        (simplify, A * A * x, A**2 * x, []),
        (simplify, A.T * (A * x - y), None, []),
        (simplify, (a - c) ** 2 - 1, None, []),
        (decide_sign, a > 0, None, []),
    ],
)
def test_rules(rewrites, move, before, after, given):
    rewrites(move, before, after, given)


@pytest.mark.parametrize(
    ("term", "sign"),
    [(b.exp(a), ">"), (-(a**2), "<="), (A.T * A + I, "succ"), (x * x.T, "succeq")],
)
def test_signs(term, sign):
    (step,) = decide_sign.steps(term, NOTHING)
    assert step.claim.sign == sign


def test_no_sign_is_guessed():
    with pytest.raises(NotApplicable):
        decide_sign.steps(A + A.T, NOTHING)


def test_a_rule_reaches_as_far_as_it_says():
    def halve(term, context):
        return term.arguments[0] if isinstance(term, t.Call) and term.name == "abs" else None

    nested = b.exp(b.absolute(b.absolute(a)))
    assert rule("", "outermost")(halve).rewrite(nested, NOTHING) == b.exp(b.absolute(a))
    assert rule("", "innermost")(halve).rewrite(nested, NOTHING) == b.exp(a)
    assert rule("", "whole")(halve).steps(nested, NOTHING) == []


def test_conditions():
    positive = NOTHING.assume(a > 0)
    assert holds(a + 1 > 0, positive)
    assert not holds(a - 1 > 0, positive)
    assert is_possible(a - 1 > 0, positive)
    assert not is_possible(a + 1 < 0, positive)
