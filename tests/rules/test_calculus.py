import pytest

from derivations import terms as t
from derivations.rules import NotApplicable, differentiate
from derivations.rules.calculus import (
    differentiate_once,
    differentiate_termwise,
    open_definition,
    stack_entries,
)
from derivations.rules.differentials import Differentiator
from derivations.rules.entries import entry_of, sifted, unit_vector, use_unit_vectors
from derivations.rules.entrywise import (
    join_diagonals,
    recognise_sigmoid,
    recognise_softmax,
    use_stated_values,
)
from derivations.rules.finishing import as_column, numbers_in_front, sign_inside
from derivations.rules.slopes import slopes
from derivations.rules.stacking import without_index
from derivations.rules.working import open_logarithms, open_tasks, substitute_values, work_out
from derivations.terms import build as b

n = t.Symbol("n", kind="dimension")
i, j, k = (t.Symbol(name, kind="index") for name in "ijk")
a, c, s = map(t.Symbol, "acs")
x, y = (t.Symbol(name, t.Shape(n, t.ONE)) for name in "xy")
A, X = (t.Symbol(name, t.Shape(n, n)) for name in "AX")
ones, e_k, f = t.Ones(x.shape), unit_vector(n, k), t.Symbol("f")
NOTHING, IN_RANGE = t.Context(), [t.Within(k, t.Range(t.ONE, n))]


def total(body, index=i):
    return b.sum_over(body, index, n)


@pytest.mark.parametrize(
    ("body", "variable", "expected"),
    [
        (x.T * A * x, x, A * x + A.T * x),
        (b.norm(A * x - y) ** 2, x, 2 * A.T * (A * x - y)),
        (b.log(b.det(X)), X, b.inverse(X).T),
        (b.tr(A * X), X, A.T),
        (b.log(ones.T * b.exp(x)), x, b.softmax(x)),
        (total(y[i] * b.log(x[i])), x, t.Div(y, x)),
        (b.softmax(x), x, b.diag(b.softmax(x)) - b.softmax(x) * b.softmax(x).T),
        (b.tanh(A * x), x, t.Mul((b.diag(ones - b.call("power", b.tanh(A * x), 2)), A))),
        (total(x[i] ** 2), x[k], 2 * x[k]),
        (x.T * X * y, X[i, j], x[i] * y[j]),
        (b.log(b.det(A + s * X)), s, b.tr(b.inverse(A + s * X) * X)),
    ],
)
def test_closed_forms(body, variable, expected):
    assert str(Differentiator(variable, NOTHING).derivative(body)) == str(expected)


def test_a_derivative_with_no_rule_is_refused():
    with pytest.raises(NotApplicable, match="no rule gives"):
        differentiate.steps(b.grad(b.norm(X, "spectral"), X), NOTHING)


def test_only_entrywise_functions_have_slopes():
    assert slopes(b.exp(x)) == [(x, b.exp(x))]
    assert slopes(b.softmax(x)) is None


@pytest.mark.parametrize(
    ("move", "before", "after", "given"),
    [
        (open_definition, b.grad(f, s), b.grad(s**2, s), [t.Definition(f, s**2)]),
        (open_definition, b.grad(s**2, s), None, []),
        (differentiate_termwise, b.grad(a * b.exp(s) + c, s), a * b.grad(b.exp(s), s), []),
        (differentiate_termwise, b.grad(a * s, s), None, []),
        (differentiate_once, b.grad(b.exp(s**2), s), b.exp(s**2) * b.grad(s**2, s), []),
        (differentiate_once, s**2, None, []),
        (stack_entries, b.grad(total(x[i] * y[i]), x), b.grad(x.T * y, x), []),
        (stack_entries, b.grad(total(y[i]) * x.T * x, x), None, []),
        (use_unit_vectors, x.T * e_k, x[k], IN_RANGE),
        (use_unit_vectors, b.hadamard(x, e_k), x[k] * e_k, IN_RANGE),
        (use_unit_vectors, x - e_k, None, IN_RANGE),
        (join_diagonals, b.diag(x) * y, b.hadamard(x, y), []),
        (join_diagonals, ones.T * b.softmax(x), 1, []),
        (join_diagonals, ones.T * x, None, []),
        (join_diagonals, b.diag(x) * A, None, []),
        (recognise_softmax, b.exp(x) / (ones.T * b.exp(x)), b.softmax(x), []),
        (recognise_softmax, b.exp(y) / (ones.T * b.exp(x)), None, []),
        (recognise_sigmoid, b.exp(s) / (1 + b.exp(s)), b.sigmoid(s), []),
        (recognise_sigmoid, b.exp(s) / (2 + b.exp(s)), None, []),
        (use_stated_values, a * (ones.T * y), a, [b.equal(total(y[i]), 1)]),
        (use_stated_values, a * (ones.T * x), None, [b.equal(total(y[i]), 1)]),
        (substitute_values, t.At(s**2, s, a), a**2, []),
        (substitute_values, t.At(b.grad(s**2, s), s, a), None, []),
        (open_logarithms, b.log(a * b.exp(s)), b.log(a) + s, [a > 0]),
        (open_logarithms, b.log(a * s), None, [a > 0, s > 0]),
        (open_tasks, f, b.grad(s**2, s), [t.Definition(f, b.grad(s**2, s))]),
        (open_tasks, f, None, [t.Definition(f, s**2)]),
        (as_column, a * unit_vector(t.TWO, t.ONE), b.column(a, 0), []),
        (as_column, a * e_k, None, IN_RANGE),
        (work_out, b.grad(b.log(1 + b.exp(s)), s), b.sigmoid(s), []),
        (work_out, a + c, None, []),
    ],
)
def test_rules(rewrites, move, before, after, given):
    rewrites(move, before, after, given)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (total(x[i] ** 2), b.norm(x) ** 2),
        (total(b.absolute(x[i] - y[i])), b.norm(x - y, "1")),
        (total(A[i, i]), b.tr(A)),
        (total(total(x[i] * A[i, j] * y[j], j)), x.T * A * y),
        (total(total(A[i, j] ** 2, j)), b.norm(A) ** 2),
        (total(x[i] * unit_vector(n, i)), x),
        (total(i * x[i]), None),
        (b.sum_over(x[i], i, n - 1), None),
        (b.sum_over(x[i], i, n, 2), None),
    ],
)
def test_sums_in_matrix_notation(before, after):
    assert str(without_index(before, NOTHING)) == str(after)


def test_a_delta_sifts_through_brackets_and_inner_sums():
    delta = b.call("delta", i, k)
    assert sifted(total(total(A[i, j] * delta, j)), NOTHING) == total(A[k, j], j)
    assert sifted(total(x[i]), NOTHING) == total(x[i])


def test_an_entry_goes_inside_entrywise_functions_but_not_products():
    assert entry_of(b.exp(x) + y, k) == b.exp(x[k]) + y[k]
    assert str(entry_of(b.inverse(A), i, j)) == "[A^{-1}]_{ij}"


def test_last_touches_spare_what_the_problem_wrote():
    assert numbers_in_front(total(2 * x[i]), NOTHING, set()) == 2 * total(x[i])
    assert sign_inside(-(a - c) * x, NOTHING, set()) == (c - a) * x
    assert sign_inside(-(a - c) * x, NOTHING, {a - c}) == -(a - c) * x
