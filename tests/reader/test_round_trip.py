"""Printing a term and reading it back against the same symbols gives the same term."""

import random

import pytest

from derivations import terms as t
from derivations.reader.checking.document import Walk
from derivations.reader.meaning import Interpreter
from derivations.reader.shaping import View, gather, problems
from derivations.reader.source import read_expression, read_text
from derivations.reader.syntax.parser import parse
from derivations.terms import build as b

DECLARATIONS = r"""
Let $a, c, \lambda \in \mathbb{R}$, $x, y \in \mathbb{R}^n$, $v \in \mathbb{R}^m$,
$A, S \in \mathbb{R}^{n \times n}$, $W_1 \in \mathbb{R}^{m \times n}$ and
$z_1, \dots, z_N \in \mathbb{R}^n$. Let $\phi$ be an element-wise function and let $\sigma$ be the
logistic function. Let $U$ and $V$ be real random variables.
"""
n, m, N = (t.Symbol(name, kind="dimension") for name in "nmN")
a, c, rate, U, V = map(t.Symbol, ("a", "c", r"\lambda", "U", "V"))
x, y = (t.Symbol(name, t.Shape(n, t.ONE)) for name in "xy")
A, S = (t.Symbol(name, t.Shape(n, n)) for name in "AS")
v, W = t.Symbol("v", t.Shape(m, t.ONE)), t.Symbol("W_1", t.Shape(m, n))
z, phi = t.Family("z", t.Shape(n, t.ONE), (N,)), t.Function(r"\phi")
i, j = (t.Symbol(name, kind="index") for name in "ij")
s = t.Symbol("s")


class Terms:
    """Random well-shaped terms; `depth` is what may still be nested."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, depth, leaves, *ways):
        if depth == 0 or self.random.random() < 0.15:
            return self.random.choice(leaves)
        return self.random.choice(ways)(depth - 1)

    def scalar(self, depth):
        number, vector, matrix = self.scalar, self.vector, self.matrix
        name = self.random.choice(["exp", "log", "sqrt", "tanh", "sigmoid", "abs", "sin", "relu"])
        return self.pick(
            depth,
            [a, c, rate, t.TWO, t.as_term(0.5), t.PI, x[1], A[1, 2]],
            lambda d: number(d) + number(d),
            lambda d: number(d) - number(d),
            lambda d: -number(d),
            lambda d: number(d) * number(d),
            lambda d: number(d) / number(d),
            lambda d: number(d) ** self.random.choice([2, -1, a, t.ONE / 2]),
            lambda d: b.call(name, number(d)),
            lambda d: b.maximum(number(d), number(d)),
            lambda d: vector(d).T * vector(d),
            lambda d: b.norm(vector(d), self.random.choice(["2", "1", "inf"])),
            lambda d: b.norm(matrix(d), self.random.choice(["2", "spectral"])),
            lambda d: b.call(self.random.choice(["trace", "det"]), matrix(d)),
            lambda d: b.sum_over(number(d) * x[j], j, n),
            lambda d: b.product_over(z[i].T * vector(d), i, N),
            lambda d: b.integral(number(d) * s, s, 0, a),
            lambda d: b.grad(a * number(d), a),
            lambda d: b.cases((number(d), a > 0), (number(d), None)),
            lambda d: b.indicator(a <= number(d)),
            lambda d: b.density(b.normal(number(d), rate**2), c),
            lambda d: b.expectation(U * number(d)),
            lambda d: b.variance(U + V * number(d)),
            lambda d: b.covariance(U, V),
            lambda d: b.probability(U, given=V),
        )

    def vector(self, depth):
        number, vector, matrix = self.scalar, self.vector, self.matrix
        return self.pick(
            depth,
            [x, y, W.T * v],
            lambda d: vector(d) + vector(d),
            lambda d: vector(d) - vector(d),
            lambda d: number(d) * vector(d),
            lambda d: matrix(d) * vector(d),
            lambda d: vector(d) / number(d),
            lambda d: b.hadamard(vector(d), vector(d)),
            lambda d: phi(vector(d)),
            lambda d: t.Apply(phi, (vector(d),), 1),
            lambda d: b.softmax(vector(d)),
            lambda d: b.sum_over(number(d) * z[i], i, N),
            lambda d: b.grad(x.T * vector(d), x),
        )

    def matrix(self, depth):
        number, vector, matrix = self.scalar, self.vector, self.matrix
        return self.pick(
            depth,
            [A, S, W.T * W],
            lambda d: matrix(d) + matrix(d),
            lambda d: matrix(d) - number(d) * t.Identity(n),
            lambda d: matrix(d) * matrix(d),
            lambda d: vector(d) * vector(d).T,
            lambda d: matrix(d).T,
            lambda d: b.inverse(matrix(d)),
            lambda d: b.diag(vector(d)),
            lambda d: b.grad(b.tr(A * matrix(d)), A),
        )


@pytest.fixture(scope="module")
def scope():
    walk = Walk(read_text(DECLARATIONS, "symbols.tex"), ())
    list(walk.findings())
    return walk.scope


@pytest.mark.parametrize("kind", ["scalar", "vector", "matrix"])
def test_a_printed_term_reads_back_as_itself(scope, kind):
    changed = []
    for seed in range(200):
        term = getattr(Terms(seed), kind)(3)
        draft = Interpreter(scope).term(parse(read_expression(t.latex(term)).tokens))
        read = next(problems(gather(draft, scope, View()))).claim
        if read != term:
            changed.append((t.latex(term), t.latex(read)))
    assert changed == []
