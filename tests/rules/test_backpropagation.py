"""The chain rule through named intermediates."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.judge import judge
from derivations.rules.backpropagation import (
    adjoint,
    adjoint_definitions,
    backward_pass,
    computation_graph,
)
from derivations.terms.build import equal, exp, grad, hadamard, log, norm, sigmoid, sum_over

N, n, m = (t.Symbol(name, kind="dimension") for name in "Nnm")
i = t.Symbol("i", kind="index")
a, s, L = map(t.Symbol, "asL")
x, w = (t.Symbol(name, t.Shape(n, t.ONE)) for name in "xw")
z, h = (t.Symbol(name, t.Shape(m, t.ONE)) for name in "zh")
W = t.Symbol("W", t.Shape(m, n))
p, xs = t.Family("p", t.SCALAR, (N,)), t.Family("x", x.size, (N,))
layer = [t.Definition(z, a * W * x), t.Definition(h, exp(z)), t.Definition(L, h.T * z)]
given = [*layer, t.Definition(s, norm(w) ** 2), t.Definition(p[i], sigmoid(w.T * xs[i]))]


def total(body):
    return sum_over(body, i, N)


ROWS = [
    (rules.chain_rule(s), grad(log(s), w), 1 / s * grad(s, w)),
    (rules.chain_rule(z), grad(L, W), a * grad(L, z) * x.T),
    (rules.chain_rule(z), grad(L, a), sum_over(grad(L, z[i]) * grad(z[i], a), i, m)),
    (rules.chain_rule(p), grad(-total(p[i] ** 2), w), -total(2 * p[i] * grad(p[i], w))),
    (rules.chain_rule(p), grad(total(p[i] * xs[i]), w), total(xs[i] * grad(p[i], w).T)),
    (rules.chain_rule(s), grad(s * w.T * x, w), None),
    (rules.chain_rule(h), grad(L, W), None),
    (rules.chain_rule(s), grad(s, w), None),
    (rules.chain_rule(p), grad(log(total(p[i])), w), None),
]


@pytest.mark.parametrize(("move", "before", "after"), ROWS, ids=str)
def test_rows(rewrites, move, before, after):
    rewrites(move, before, after, given)


def test_the_graph_lists_inputs_first():
    graph = computation_graph(L, t.Context(tuple(layer)))
    assert [*graph.items()] == [(a, []), (W, []), (x, []), (z, [a, W, x]), (h, [z]), (L, [h, z])]


def test_a_variable_collects_one_term_from_each_arrow():
    context = t.Context(tuple(layer))
    context = context.assume(*adjoint_definitions(L, context))
    steps = list(backward_pass(L, [W], [], context))
    assert [str(step.claim) for step in steps] == [
        str(equal(adjoint(h), z)),
        str(equal(adjoint(z), hadamard(adjoint(h), h) + h)),
        str(equal(adjoint(W), a * adjoint(z) * x.T)),
    ]
    assert all(judge(step, context).verdict == "proved" for step in steps)


def test_a_parameter_must_reach_the_loss():
    with pytest.raises(rules.NotApplicable, match="does not depend on w"):
        list(backward_pass(L, [w], [], t.Context(tuple(layer))))
