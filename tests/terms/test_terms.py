"""Shapes, printing, substitution, and the way in from SymPy and out to it."""

import pickle

import pytest
import sympy as sp

from derivations import terms as t
from derivations.terms.build import (
    as_term,
    diag,
    equal,
    exp,
    expectation,
    grad,
    hadamard,
    integral,
    inverse,
    log,
    matrix,
    norm,
    normal,
    probability,
    sqrt,
    sum_over,
    tr,
)
from derivations.terms.sympy_output import to_sympy

n, m = (t.Symbol(name, kind="dimension") for name in "nm")
i, j = (t.Symbol(name, kind="index") for name in "ij")
a, b = t.Symbol("a"), t.Symbol("b")
x, y = t.Symbol("x", t.Shape(n, t.ONE)), t.Symbol("y", t.Shape(m, t.ONE))
A, X = t.Symbol("A", t.Shape(n, n)), t.Symbol("X", t.Shape(n, m))
z = t.Family("z", t.SCALAR, (n,), superscript=True)


@pytest.mark.parametrize(
    ("term", "shape"),
    [
        (x.T * x + 1, "scalar"),
        (x.T * x * X, "n×m"),
        (X * (x.T * x), "n×m"),
        (grad(norm(X) ** 2, X), "n×m"),
        (grad(X * y, y), "n×m"),
        (grad(grad(x.T * A * x, x), x), "n×n"),
        (diag(A), "n×1"),
        (matrix([[A, X], [X.T, 0 * t.Identity(m)]]), "n + m×n + m"),
        (normal(0, A), "n×1"),
    ],
)
def test_shapes(term, shape):
    assert str(term.shape) == shape


@pytest.mark.parametrize(
    "term",
    [
        X * X,
        X + X.T,
        tr(X),
        inverse(X),
        x + 1,
        hadamard(x, y),
        equal(x, x.T),
        grad(A, x),
        x[i, j, i],
    ],
)
def test_different_dimensions_clash(term):
    with pytest.raises(t.ShapeError) as error:
        _ = (2 * t.Norm(term)).shape
    assert error.value.term == term


@pytest.mark.parametrize(
    ("term", "latex"),
    [
        (b + a - (a - b), "b + a - (a - b)"),
        (-2 * a * (a + b), "-2 a (a + b)"),
        (a + -b, "a - b"),
        (a * 2, r"a \cdot 2"),
        ((-a) ** 2, "(-a)^2"),
        ((A * X).T, r"(A X)^{\top}"),
        (inverse(A).T, r"A^{-\top}"),
        (norm(X) ** 2, r"\|X\|_F^2"),
        (hadamard(A * x, x), r"(A x) \odot x"),
        (z[i] ** 2, "(z^{(i)})^2"),
        (sum_over(z[i], i, n) * x, r"\left( \sum_{i=1}^{n} z^{(i)} \right) x"),
        (log(a) * b + log(b), r"\log(a) b + \log b"),
        (probability(a, given=b), r"p(a \mid b)"),
        (expectation(a, over=[a], law="q"), r"\mathbb{E}_{q(a)}[a]"),
        (as_term(0.25) * a, "0.25 a"),
    ],
)
def test_a_term_prints_in_its_authors_order(term, latex):
    assert str(term) == latex


def test_substitution_does_not_capture_an_index():
    assert str(t.substitute(sum_over(x[i] * x[j], i, n), {j: i})) == r"\sum_{k=1}^{n} x_k x_i"


def test_substitution_leaves_a_bound_variable_and_changes_a_limit():
    assert t.substitute(integral(a, a, 0, a), {a: b}) == integral(a, a, 0, b)


def test_a_derivative_is_taken_before_its_variable_is_set():
    assert t.substitute(grad(a**2, a), {a: t.ONE}) == t.At(grad(a**2, a), a, t.ONE)


def test_a_term_survives_pickling():
    assert {pickle.loads(pickle.dumps(tr(A) * z[i])): 1}[tr(A) * z[i]] == 1


s, k = sp.Symbol("sigma"), sp.Symbol("n", integer=True, positive=True)
M = sp.MatrixSymbol("M", k, k)


@pytest.mark.parametrize(
    ("expression", "latex"),
    [
        ((1 - s) ** 2 / (2 * s), r"\frac{(1 - \sigma)^2}{2 \sigma}"),
        (-s / 2, r"-\frac{\sigma}{2}"),
        (sp.exp(a) * 2, r"2 \exp(a)"),
        (s * A, r"\sigma A"),
        (M.T * x, r"M^{\top} x"),
        (sp.Trace(M.I - 2 * M), r"\operatorname{tr}(M^{-1} - 2 M)"),
        (sp.Piecewise((s, s > 0), (0, True)), r"\sigma & \text{if } \sigma > 0"),
        (sp.digamma(s), r"\psi(\sigma)"),
        (sp.log(s, 2, evaluate=False), r"\frac{\log \sigma}{\log 2}"),
        (sp.Trace(sp.MatMul(-1, -1, M)), r"\operatorname{tr}(M)"),
        (sp.Integral(s**2, (s, 0, 1)), r"\int_{0}^{1} \sigma^2 \, d\sigma"),
    ],
)
def test_sympy_expressions_are_accepted(expression, latex):
    term = as_term(expression)
    assert latex in str(term)
    assert t.is_well_shaped(term)


def test_sympy_functions_refuse_a_matrix_instead_of_taking_it_for_a_scalar():
    with pytest.raises(sp.SympifyError):
        sp.exp(A)


@pytest.mark.parametrize(
    "expression",
    [sp.Symbol("P", commutative=False), sp.Symbol("z", imaginary=True), sp.Sum(s, (s, 4, 1))],
)
def test_what_means_something_else_in_sympy_is_refused(expression):
    with pytest.raises(TypeError):
        as_term(expression)


def test_a_plain_symbol_that_sizes_a_matrix_is_a_dimension_throughout():
    size = sp.Symbol("n")
    assert as_term(size * sp.MatrixSymbol("A", size, size)) == n * A


def test_terms_turn_into_plain_sympy():
    sa, sA, sx = sp.Symbol("a"), sp.MatrixSymbol("A", k, k), sp.MatrixSymbol("x", k, 1)
    assert to_sympy(exp(-a) / sqrt(1 + a)) == sp.exp(-sa) / sp.sqrt(1 + sa)
    assert to_sympy(inverse(A).T * x) == sA.I.T * sx
    assert to_sympy(1 + x.T * x) == 1 + sp.Trace(sx.T * sx)
    assert to_sympy(tr(x.T * x)) == sp.Trace(sx.T * sx)
    for term in (expectation(a), A * x.T, integral(exp(-x.T * x), x)):
        with pytest.raises(TypeError, match="no form"):
            to_sympy(term)
