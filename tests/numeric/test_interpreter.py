"""The interpreter knows every node and function, and agrees with mpmath in each arithmetic."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest

from derivations import terms as t
from derivations.numeric.arithmetic import FINEST, FLOAT, PRECISE
from derivations.numeric.draws import Drawer, Style
from derivations.numeric.interpreter import RULES
from derivations.numeric.plan import Plan
from derivations.numeric.scope import Budget
from derivations.numeric.worlds import Worlds
from derivations.terms.build import (
    absolute,
    call,
    cases,
    choices,
    density,
    distribution,
    grad,
    inverse,
    matrix,
    norm,
    sqrt,
)
from derivations.terms.build import equal as eq
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P
from tests.judge.vocabulary import (
    law,
    n,
    u,
    x,
)

SPECIAL = {
    "abs": abs,
    "arctan": mpmath.atan,
    "artanh": mpmath.atanh,
    "softplus": lambda x: mpmath.log(1 + mpmath.exp(x)),
    "logit": lambda x: mpmath.log(x / (1 - x)),
    "relu": lambda x: max(x, 0),
    "normal_pdf": mpmath.npdf,
    "normal_cdf": mpmath.ncdf,
    "normal_quantile": lambda x: mpmath.sqrt(2) * mpmath.erfinv(2 * x - 1),
    "maximum": max,
    "minimum": min,
    "delta": lambda a, b: int(a == b),
}
CELLS = np.array([[2, -1, 0], [4, 3, 1], [1, 1, 5]])
OF_A_MATRIX = {
    "trace": np.trace(CELLS),
    "det": np.linalg.det(CELLS),
    "diag": np.diag(CELLS)[:, None],
    "softmax": np.exp(CELLS) / np.exp(CELLS).sum(axis=1, keepdims=True),
    "rank": 3,
    "vec": CELLS.reshape(-1, 1, order="F"),
    "kronecker": np.kron(CELLS, CELLS.T),
}


def value_of(term, numbers, *facts):
    plan, budget = Plan([term], t.Context(facts)), Budget(1e9)
    drawer = Drawer(plan, budget)
    with numbers.active():
        draw = drawer.draw(next(drawer.sizes()), [Style.SIGNED], 0)
        value = Worlds(plan, draw, budget, numbers).scope(term)
    return value.reshape(value.shape[-2:])


def test_every_node_that_has_a_value_has_a_rule():
    nodes = {
        node for node in vars(t).values() if isinstance(node, type) and issubclass(node, t.Term)
    }
    valueless = t.Statement | t.Domain | t.Distribution
    assert {node for node in nodes if not issubclass(node, valueless)} - {t.Term, t.Binder} == set(
        RULES
    )


@pytest.mark.parametrize(("numbers", "digits"), [(FLOAT, 13), (PRECISE, 70), (FINEST, 140)])
@pytest.mark.parametrize("name", [name for name in t.BUILTINS if name not in OF_A_MATRIX])
def test_a_function_of_scalars(name, numbers, digits):
    arguments = [Fraction(3, 10), Fraction(1, 7)][: t.BUILTINS[name].arity or 2]
    with mpmath.workdps(160):
        function = SPECIAL.get(name) or getattr(mpmath, name)
        expected = function(*(mpmath.mpf(x.numerator) / x.denominator for x in arguments))
        found = mpmath.mpf(str(value_of(call(name, *arguments), numbers)[0, 0]))
        assert abs(found - expected) <= abs(expected) * mpmath.mpf(10) ** -digits


@pytest.mark.parametrize("numbers", [FLOAT, PRECISE])
@pytest.mark.parametrize("name", OF_A_MATRIX)
def test_a_function_of_a_matrix(name, numbers):
    cells = matrix(CELLS.tolist())
    term = call(name, *[cells, cells.T][: t.BUILTINS[name].arity])
    np.testing.assert_allclose(value_of(term, numbers).astype(float), OF_A_MATRIX[name])


@pytest.mark.parametrize("numbers", [FLOAT, PRECISE])
@pytest.mark.parametrize(
    ("order", "expected"),
    [("2", 58**0.5), ("1", 18), ("inf", 5), ("spectral", np.linalg.norm(CELLS, 2))],
)
def test_norms(order, expected, numbers):
    assert float(value_of(norm(matrix(CELLS.tolist()), order), numbers)[0, 0]) == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    ("name", "parameters", "mean"),
    [
        ("normal", (1, 4), 1),
        ("laplace", (1, 2), 1),
        ("uniform", (1, 4), 2.5),
        ("exponential", (4,), 0.25),
        ("gamma", (3, 2), 1.5),
        ("beta", (1, 3), 0.25),
        ("bernoulli", (0.3,), 0.3),
        ("binomial", (5, 0.3), 1.5),
        ("poisson", (2,), 2),
        ("categorical", (matrix([[0.25], [0.75]]),), 1.75),
        ("table", (choices(-1, 3), 0.25, 0.75), 2),
    ],
)
def test_a_distribution_has_its_mean_and_a_mass_of_one(name, parameters, mean):
    named = distribution(name, *parameters)
    terms = matrix([[E(x), E(x * 0 + 1), t.Cumulative(named, t.ONE) - P(x <= 1)]])
    found = value_of(terms, PRECISE, law(x, named)).astype(float)
    np.testing.assert_allclose(found, [[mean, 1, 0]], atol=1e-14)


def test_the_dirichlet_density_of_two_shares_is_a_beta_density():
    shares = density(distribution("dirichlet", matrix([[2], [3]])), matrix([[0.25], [0.75]]))
    assert value_of(shares, FLOAT)[0, 0] == pytest.approx(12 * 0.25 * 0.75**2)


@pytest.mark.parametrize("numbers", [FLOAT, PRECISE])
@pytest.mark.parametrize(
    "term",
    [
        1 / (x - x),
        inverse(u * u.T),
        grad(absolute(x - 1), x),
        u[n + 1],
        cases((1, x > 2)),
        sqrt(-x),
    ],
    ids=str,
)
def test_what_is_undefined_is_not_a_number(term, numbers):
    assert np.isnan(value_of(term, numbers, eq(x, 1)).astype(float)).all()
