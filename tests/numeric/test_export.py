"""Exported source computes what the interpreter does."""

import inspect

import numpy as np
import pytest

from derivations import terms as t
from derivations.numeric import numpy_source, python_name
from derivations.numeric.arithmetic import FLOAT
from derivations.numeric.draws import Drawer, Style
from derivations.numeric.plan import Plan
from derivations.numeric.scope import Budget
from derivations.numeric.worlds import Worlds
from derivations.terms.build import (
    argmin,
    call,
    cases,
    density,
    det,
    diag,
    exp,
    grad,
    hadamard,
    indicator,
    integral,
    inverse,
    laplace,
    matrix,
    maximum,
    norm,
    normal,
    product_over,
    softmax,
    sum_over,
    tr,
)
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P
from tests.judge.vocabulary import (
    A,
    D,
    I,
    N,
    S,
    U,
    V,
    X,
    a,
    b,
    c,
    d,
    define,
    definite,
    derivative,
    each,
    f,
    half,
    i,
    k,
    ms,
    mu,
    n,
    ones,
    phi,
    s,
    total,
    u,
    v,
    vs,
    w,
    x,
    xs,
    y,
    zs,
)

ENTRYWISE = [name for name, builtin in t.BUILTINS.items() if builtin.kind == "entrywise"]


def compiled(term, *facts):
    namespace = {}
    exec(numpy_source(term, t.Context(facts)), namespace)
    return namespace["result"]


@pytest.mark.parametrize(
    ("term", "facts"),
    [
        *((call(name, *[u, v][: t.BUILTINS[name].arity or 2]), []) for name in ENTRYWISE),
        (inverse(X.T * X + c * I) * X.T * d, []),
        (u * v.T * A - (u.T * v) * A.T + tr(A) * det(A) * A**2, []),
        (u.T * A * v * u.T, []),
        (a - (b - c) / (a * b) / c - (-a) ** 2 + a**-b * -(b + c), []),
        (X * (I - ones * ones.T / n), []),
        (hadamard(u, A * v) / w + diag(A) + diag(u) * softmax(v), []),
        (softmax(X) * norm(X, "spectral") / norm(u, "1") + norm(u, "inf") * norm(X) * X, []),
        (call("kronecker", X, u.T) * call("vec", A) * call("rank", X), []),
        (matrix([[A, u], [0, c]]) * matrix([[v], [a]]), []),
        (matrix([[a, 1], [b, c]]) * matrix([[a], [2]]), []),
        (S**half, [definite(S)]),
        (total(i * xs[i] * vs[i]) / product_over(xs[i], i, N), []),
        (sum_over(xs[i] - xs[i - 1], i, N, 2) + X[1, k] * t.Slice(X, "column", k)[2], []),
        (total(ms[i] ** 2) + c, [define(c, total(xs[i]) / N), each(define(ms[i], xs[i] - c))]),
        (total(y), [define(y, xs[i] ** 2)]),
        (f(a) + f(2 * b), [define(f(x), x * exp(x + c))]),
        (cases((a, t.And((a > b, b > 0))), (b, None)) + indicator(a < b) + maximum(a, b, c), []),
        (argmin(u[k], k, t.Range(t.ONE, n)) + t.At(x * a, x, b), []),
        (U * D * V.T, [t.TruncatedSvd(X, U, D, V)]),
        (density(normal(mu, S), u) * t.Cumulative(laplace(a, b), x), [definite(S)]),
        (integral(x * density(normal(a, s), x), x, 0), []),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_source_agrees_with_the_interpreter(term, facts):
    plan, budget = Plan([term], t.Context(tuple(facts))), Budget(1e9)
    drawer = Drawer(plan, budget)
    with FLOAT.active():
        worlds = Worlds(plan, drawer.draw(next(drawer.sizes()), [Style.UNIT], 0), budget)
        expected = worlds.scope(term).squeeze()
    values = {python_name(name.name): worlds.value(name).squeeze() for name in plan.recipes}
    values |= {size.name: count for size, count in worlds.draw.sizes.items()}
    result = compiled(term, *facts)
    found = result(**{name: values[name] for name in inspect.signature(result).parameters})
    assert np.shape(found) == expected.shape
    assert np.isfinite(expected).all()
    np.testing.assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("term", "facts", "parameters"),
    [
        (X * ones / n, [], ["X"]),
        (c * I, [], ["c", "n"]),
        (total(ms[i]), [each(define(ms[i], E(zs[i])))], ["m"]),
        (hadamard(phi(u), derivative(phi, u)), [], ["phi", "u", "phi_prime"]),
        (t.Symbol("x") + t.Symbol(r"\mathbf{x}"), [], ["x", "x_"]),
        (t.PI, [], []),
    ],
)
def test_parameters(term, facts, parameters):
    assert list(inspect.signature(compiled(term, *facts)).parameters) == parameters


@pytest.mark.parametrize(
    ("latex", "name"),
    [
        (r"\mathbf{W}_{2}", "W_2"),
        (r"\lambda", "lambda_"),
        (r"\bar{\mathbf{y}}", "y_bar"),
        (r"\boldsymbol\mu'", "mu_prime"),
        (r"u_{\text{new}}", "u_new"),
        ("P_{+}", "P_plus"),
        ("np", "np_"),
        ("x=print('hello')", "x_print_prime_hello_prime"),
    ],
)
def test_names(latex, name):
    assert python_name(latex) == name


def test_a_label_stays_text():
    text = "'); print(\"special.\n"
    assert compiled(cases((t.Label(text), x > 0), (1, None)))(1) == text


@pytest.mark.parametrize("term", [E(x), grad(x**2, x), argmin(x**2, x), X * X, P(x)])
def test_what_is_no_formula_has_no_source(term):
    assert numpy_source(term, t.Context()) is None
