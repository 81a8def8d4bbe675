"""Definitions, hypotheses and earlier results, put in and taken out."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.rules.substitution import evaluate_at, largest_part_of, use_equations
from derivations.terms.build import (
    call,
    equal,
    exp,
    grad,
    hadamard,
    log,
    sigmoid,
    softmax,
    sum_over,
)

N, n = (t.Symbol(name, kind="dimension") for name in "Nn")
i, j, k = (t.Symbol(name, kind="index") for name in "ijk")
a, b, c, s = map(t.Symbol, "abcs")
u, v, w, z = (t.Symbol(name, t.Shape(n, t.ONE)) for name in "uvwz")
A, B, C = (t.Symbol(name, t.Shape(n, n)) for name in "ABC")
x, p = (t.Family(name, t.SCALAR, (N,)) for name in "xp")
ones = t.Ones(u.size)
defined = [
    t.Definition(c, a * b),
    t.Definition(C, A * B),
    t.Definition(z, w / s),
    t.Definition(p[i], exp(x[i]) / s),
]

ROWS = [
    (rules.unfold, c + s, a * b + s),
    (rules.unfold(p), c + s * p[k], c + exp(x[k])),
    (rules.unfold(C), c + s, None),
    (rules.fold(c), 3 * a * s * b, 3 * c * s),
    (rules.fold(c), a * s, None),
    (rules.fold(C), u.T * A * B * v, u.T * C * v),
    (rules.fold(C), B.T * A.T * v, C.T * v),
    (rules.fold(C), B * A * v, None),
    (rules.fold(z), 1 / s * hadamard(u, w), hadamard(u, z)),
    (rules.fold(p), exp(x[j]) * exp(x[k]) / s**2, p[k] * p[j]),
    (rules.write_out_function, sigmoid(a), 1 / (1 + exp(-a))),
    (rules.write_out_function, call("softplus", a), log(1 + exp(a))),
    (rules.write_out_function, softmax(u), 1 / (ones.T * exp(u)) * exp(u)),
    (rules.write_out_function, softmax(A), None),
    (evaluate_at, t.At(c + a, a, s), s * b + s),
    (evaluate_at, c + a, None),
]


@pytest.mark.parametrize(("move", "before", "after"), ROWS, ids=str)
def test_rows(rewrites, move, before, after):
    rewrites(move, before, after, defined)


every = t.Every(equal(x[i], a * p[i]), i, t.Range(t.ONE, N))
HYPOTHESES = [
    (rules.use_hypotheses, a * u.T * u, a, [equal(u.T * u, 1)]),
    (rules.use_hypotheses, v.T * u + b, b, [equal(u.T * v, 0)]),
    (rules.use_hypotheses, sum_over(x[k], k, N), sum_over(a * p[k], k, N), [every]),
    (rules.use_hypotheses(b), a + b, a + 2, [equal(a, 1), equal(b, 2)]),
    (rules.use_hypotheses, a + b, None, [a > 1]),
    (rules.use_hypotheses, x[j], None, [equal(x[k], 0)]),
    (rules.use_hypotheses, sum_over(x[k], k, N), None, [equal(x[k], 0)]),
    (rules.use_hypotheses, grad(u.T * u, u), None, [equal(u.T * u, 1)]),
    (use_equations({A * u: a * u}, ""), u.T * A * u, a * u.T * u, [equal(A * u, a * u)]),
    (use_equations({x[i]: a * p[i]}, ""), exp(x[j]), exp(a * p[j]), [every]),
    (use_equations({A * u: a * u}, ""), A * v, None, []),
]


@pytest.mark.parametrize(("move", "before", "after", "given"), HYPOTHESES, ids=str)
def test_equations(rewrites, move, before, after, given):
    rewrites(move, before, after, given)


def test_only_a_defined_name_can_be_folded():
    with pytest.raises(rules.NotApplicable, match="s has no definition"):
        rules.fold(s).steps(a * b, t.Context())


def test_the_largest_part_holds_nothing_but_the_variable_and_constants():
    assert largest_part_of(B * A * ones + u, A) == A * ones
    assert largest_part_of(B * u, A) is None
