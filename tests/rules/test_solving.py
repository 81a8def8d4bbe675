import pytest

from derivations import terms as t
from derivations.rules import NotApplicable, isolating, rearranging, roots, solve, solving
from derivations.rules.linear_forms import linear_form
from derivations.rules.moves import Unproved
from derivations.terms import build as b
from derivations.terms.build import equal, exp, log

n, m = (t.Symbol(name, kind="dimension") for name in "nm")
i = t.Symbol("i", kind="index")
a, c, x = map(t.Symbol, "acx")
v, w = (t.Symbol(name, t.Shape(n, t.ONE)) for name in "vw")
A, B, X = (t.Symbol(name, t.Shape(n, n)) for name in "ABX")
NOTHING = t.Context()


def invertible(*matrices):
    return [t.Property(matrix, "invertible") for matrix in matrices]


def total(body):
    return b.sum_over(body, i, n)


def among(*values):
    return t.Or(tuple(equal(x, value) for value in values))


@pytest.mark.parametrize(
    ("line", "unknown", "solved", "given"),
    [
        (a * x + 1 < c, x, x > (c - 1) / a, [a < 0]),
        (equal(x**2 - 5 * x + 6, 0), x, among(2, 3), []),
        (equal(x**2, 8), x, among(-2 * b.sqrt(2), 2 * b.sqrt(2)), []),
        (equal(x**2, a), x, equal(x, b.sqrt(a)), [a > 0, x > 0]),
        (equal(x**3, -8), x, equal(x, -2), []),
        (b.absolute(2 * x - 1) < 3, x, t.And((x > -1, x < 2)), []),
        ((x - 1) / (x + 2) >= 0, x, t.Or((x < -2, x >= 1)), []),
        (x * (x - 1) ** 2 <= 0, x, t.Or((x <= 0, equal(x, 1))), []),
        (equal(exp(2 * x) - exp(x), 2), x, equal(x, log(2)), []),
        (equal(log(x) + log(x - 1), log(6)), x, equal(x, 3), [x > 1]),
        (equal(total(v[i] / x - 1), 0), x, equal(x, (1 / n) * total(v[i])), [v > 0, x > 0]),
        (equal(A * X * B, A), X, equal(X, b.inverse(B)), invertible(A, B)),
        (equal(X.T, A), X, equal(X, A.T), []),
        (equal(b.hadamard(w, w), v), w, equal(w, b.sqrt(v)), [v > 0, w > 0]),
        (equal(exp(w), v), w, equal(w, log(v)), [v > 0]),
    ],
)
def test_solutions(rewrites, line, unknown, solved, given):
    rewrites(solve(unknown), line, solved, given)


@pytest.mark.parametrize(
    ("line", "unknown", "message"),
    [
        (a * x < c, x, "is positive, or that it is negative"),
        (equal(x * exp(x), 1), x, "closed form"),
        (equal(x**2 + x + 1, 0), x, "no real solution"),
        (equal(x**2, -1), x, "no solution"),
        (equal(A * X + X * B, A), X, "closed form"),
        (equal(a, c), x, "does not occur"),
        (equal(x + a, a + x), x, "cancels"),
    ],
)
def test_what_cannot_be_solved_says_why(line, unknown, message):
    with pytest.raises(NotApplicable, match=message):
        solve(unknown).steps(line, NOTHING)


def test_a_missing_hypothesis_is_named():
    data = t.Symbol("D", t.Shape(m, n))
    with pytest.raises(Unproved) as raised:
        solve(w).steps(equal(data.T * data * w, v), NOTHING)
    assert raised.value.condition == t.Property(data.T * data, "invertible")


@pytest.mark.parametrize(
    ("move", "before", "after", "given"),
    [
        (isolating.cancel_factor(x), a * x >= a * c, x <= c, [a < 0]),
        (isolating.cancel_factor(x), a * x >= a * c, None, []),
        (isolating.clear_denominators(x), a / x < c, a < c * x, [x > 0]),
        (isolating.clear_denominators(x), a / x < c, None, []),
        (isolating.gather(x), equal(a * x + 1, c * x), equal(x * (a - c), -1), []),
        (isolating.gather(x), equal(x**2 + x, 1), None, []),
        (isolating.divide_out(x), 2 * x < a, x < a / 2, []),
        (isolating.divide_out(x), 2 * x < x + a, None, []),
        (isolating.invert_function(x), exp(x) < a, x < log(a), [a > 0]),
        (isolating.invert_function(x), x**2 < a, None, [a > 0]),
        (solving.solve_each(x), t.Or((equal(2 * x, 2), equal(exp(x), -1))), equal(x, 1), []),
        (solving.solve_each(x), equal(2 * x, 2), None, []),
        (solving.solve_entrywise(w), equal(b.hadamard(w, A * w), v), None, []),
        (isolating.open_brackets(x), equal(x * (x + 1), x), equal(x**2, 0), []),
        (isolating.open_brackets(x), equal(x * exp(x), 1), None, []),
        (roots.zero_product(x), equal(x * (x**2 + 1), 0), equal(x, 0), []),
        (roots.zero_product(x), equal(x * (x + 1), 1), None, []),
        (roots.factor_to_zero(x), equal(x**2, x), equal(x * (x - 1), 0), []),
        (roots.factor_to_zero(x), equal(x**2, x + 1), None, []),
        (roots.quadratic_formula(x), equal(x**2 + 2 * x, -1), equal(x, -1), []),
        (roots.quadratic_formula(x), equal(x**3 + x, 1), None, []),
        (roots.split_by_sign(x), x**2 > 4, t.Or((x < -2, x > 2)), []),
        (roots.split_by_sign(x), x**3 > 4, None, []),
        (roots.sign_chart(x), x * (1 - x) > 0, t.And((x > 0, x < 1)), []),
        (roots.sign_chart(x), a * x * (1 - x) > 0, None, []),
        (roots.discard_roots(x), among(-1, 1), equal(x, 1), [x > 0]),
        (roots.discard_roots(x), among(a, 1), None, [x > 0]),
        (rearranging.free_from_sums(x), total(v[i] * x), x * total(v[i]), []),
        (rearranging.free_from_sums(x), total(exp(v[i] * x)), None, []),
        (rearranging.free_matrices(w), total(v[i] * A * w), A * total(v[i] * w), []),
        (rearranging.free_matrices(A), total(v[i] * A * w), None, []),
        (rearranging.cancel_matrix(w), equal(A * w, A * v), equal(w, v), invertible(A)),
        (rearranging.cancel_matrix(w), equal(A * w, A * v), None, []),
        (
            rearranging.clear_inverses(X),
            equal(b.inverse(X) * A, B),
            equal(A, X * B),
            invertible(X),
        ),
        (rearranging.clear_inverses(X), equal(b.inverse(A) * X, B), None, []),
        (rearranging.transpose_sides(X), equal(X.T * A, B), equal(A.T * X, B.T), []),
        (rearranging.transpose_sides(X), equal(X.T + X, B), None, []),
        (rearranging.join_exponentials(x), equal(exp(x), 3 * exp(-x)), equal(exp(2 * x), 3), []),
        (rearranging.join_exponentials(x), equal(exp(x), x), None, []),
        (rearranging.join_logarithms(x), log(x) > log(1 - x), log(x / (1 - x)) > 0, [x > 0, x < 1]),
        (rearranging.join_logarithms(x), log(x) > x + log(1 - x), None, [x > 0, x < 1]),
    ],
)
def test_rules(rewrites, move, before, after, given):
    rewrites(move, before, after, given)


def test_linear_forms():
    form = linear_form(A * X * B + a * X * B + A, X, NOTHING)
    assert (str(form.left), form.right, form.rest) == ("A + a I", B, A)
    assert linear_form(X * X, X, NOTHING) is None
    assert linear_form(A * X + X * B, X, NOTHING) is None


def test_no_step_only_turns_an_equation_round():
    (step,) = solve(x).steps(equal(a / x, 1), t.Context((x > 0,)))
    assert step.claim.right == equal(x, a)
