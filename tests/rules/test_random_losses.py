"""Random well-shaped losses: the exported gradient agrees with finite differences."""

import inspect
import random

import numpy as np
import pytest

from derivations import terms as t
from derivations.numeric.export import numpy_source
from derivations.rules.moves import outcome
from derivations.rules.working import work_out
from derivations.terms import build as b

n, m = (t.Symbol(name, kind="dimension") for name in "nm")
SIZES = {t.ONE: 1, n: 3, m: 2}
NAMES = {
    (t.ONE, t.ONE): "st", (n, t.ONE): "xy", (m, t.ONE): "uv",
    (n, n): "AB", (m, m): "C", (n, m): "WZ",
}  # fmt: skip
SYMBOLS = {shape: [t.Symbol(c, t.Shape(*shape)) for c in names] for shape, names in NAMES.items()}
SMOOTH = ["tanh", "sigmoid", "softplus", "exp", "sin", "relu", "abs"]


class Losses:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def term(self, rows, columns, depth):
        pick = self.random.choice
        if depth == 0:
            if (rows, columns) in SYMBOLS:
                return pick(SYMBOLS[rows, columns])
            return pick(SYMBOLS[columns, rows]).T

        def part(r=rows, c=columns):
            return self.term(r, c, pick([0, depth - 1, depth - 1]))

        def ones():
            return t.ONE if rows == columns == t.ONE else t.Ones(t.Shape(rows, columns))

        def definite(k):
            root = part(k, inner)
            return t.Mul((root, root.T)) + t.Identity(k)

        def summed():
            i = t.Symbol("ijkl"[depth], kind="index")
            first, second = (self.term(inner, t.ONE, 0) for _ in range(2))
            body = pick([b.tanh(part(inner, t.ONE)[i]), b.log(b.softmax(first)[i]), first[i] ** 2])
            return pick([b.sum_over, b.sum_over, b.product_over])(second[i] * body, i, inner)

        one, inner = t.ONE, pick([n, m])
        makers = [
            lambda: part() + part(),
            lambda: part() - 2 * part(),
            lambda: t.Mul((part(rows, inner), part(inner, columns))),
            lambda: t.Mul((part(rows, inner), part(inner, columns))),
            lambda: t.Mul((part(one, one), part())),
            lambda: part(columns, rows).T,
            lambda: b.call(pick(SMOOTH), part()),
            lambda: b.hadamard(part(), part()),
            lambda: t.Div(part(), ones() + b.exp(part())),
            lambda: part() / (1 + part(one, one) ** 2),
            lambda: b.log(ones() + b.exp(part())),
        ]
        if rows == columns == one:
            makers += [
                lambda: b.tr(part(inner, inner)),
                lambda: b.det(part(inner, inner)),
                lambda: b.log(b.det(definite(pick([n, m])))),
                lambda: b.norm(part(inner, pick([one, n]))) ** 2,
                lambda: b.norm(part(inner, one) + t.Ones(t.Shape(inner, one)), pick("21")),
                lambda: b.log(b.density(b.normal(part(n, one), definite(n)), part(n, one))),
                summed,
                summed,
            ]
        elif rows == columns:
            makers += [lambda: b.inverse(definite(rows)), lambda: b.diag(part(rows, one))]
        elif rows != one:
            makers += [lambda: b.softmax(part()), lambda: b.log(b.softmax(part()))]
        return pick(makers)()

    def problem(self):
        while True:
            loss = self.term(t.ONE, t.ONE, 3)
            names = sorted((s for s in t.names_in(loss) if s.kind == "real"), key=str)
            if 6 < len(list(t.walk(loss))) < 40:
                return loss, self.random.choice(names)


def compiled(term):
    module = {}
    exec(numpy_source(term, t.Context()), module)
    wanted = inspect.signature(module["result"]).parameters
    return lambda values: np.asarray(module["result"](**{k: values[k] for k in wanted}), float)


def world(seed):
    draws = np.random.default_rng(seed)
    values = {"n": SIZES[n], "m": SIZES[m]}
    for shape, symbols in SYMBOLS.items():
        axes = [SIZES[size] for size in shape if size != t.ONE]
        values |= {symbol.name: np.asarray(0.7 * draws.normal(size=axes)) for symbol in symbols}
    return values


def differences(function, values, name, step=1e-6):
    columns = []
    for direction in np.eye(values[name].size):
        move = step * direction.reshape(values[name].shape)
        ahead, behind = (function(values | {name: values[name] + s * move}) for s in (1, -1))
        columns.append((ahead - behind) / (2 * step))
    return np.stack(columns, axis=-1)


def derived(body, variable):
    return outcome(work_out.steps(b.grad(body, variable), t.Context())[-1])


def assert_is_derivative(derivative, body, variable, seed):
    values = world(seed)
    expected = differences(compiled(body), values, variable.name).ravel()
    scale = 1 + abs(expected).max()
    np.testing.assert_allclose(compiled(derivative)(values).ravel(), expected, atol=1e-5 * scale)


@pytest.mark.parametrize("seed", range(60))
def test_a_gradient_matches_finite_differences(seed):
    loss, variable = Losses(seed).problem()
    assert_is_derivative(derived(loss, variable), loss, variable, seed)


@pytest.mark.parametrize("seed", range(20))
def test_a_jacobian_matches_finite_differences(seed):
    x = SYMBOLS[n, t.ONE][0]
    losses = Losses(seed)
    while x not in t.names_in(body := losses.term(n, t.ONE, 2)):
        pass
    assert_is_derivative(derived(body, x), body, x, seed)
