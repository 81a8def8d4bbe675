"""False claims, each of which would pass, or be proved, if one guard were removed or loosened."""

from fractions import Fraction

import pytest

from derivations import terms as t
from derivations.algebra import prove
from derivations.judge import judge
from derivations.terms.build import (
    absolute,
    argmin,
    call,
    choices,
    column,
    covariance,
    density,
    det,
    distribution,
    exp,
    indicator,
    integral,
    inverse,
    log,
    matrix,
    norm,
    normal,
    normal_cdf,
    product_over,
    sqrt,
    sum_over,
    tr,
    variance,
)
from derivations.terms.build import equal as eq
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P
from tests.judge.vocabulary import (
    RANDOM,
    A,
    B,
    I,
    N,
    Q,
    S,
    X,
    a,
    array,
    b,
    const,
    define,
    definite,
    each,
    either,
    eps,
    f,
    half,
    i,
    iff,
    implies,
    k,
    law,
    n,
    ones,
    p,
    prop,
    propto,
    q,
    related,
    s,
    tiny,
    u,
    unequal,
    unit,
    v,
    x,
    xs,
    y,
    ys,
    z,
    zs,
)

oo, RAY = t.INFINITY, t.Interval(t.ZERO, t.INFINITY)
UNIT = t.Interval(t.ZERO, t.ONE)
NORMAL = law(x, normal(0, 1))
COINS = [t.Random(x, choices(0, 1)), t.Random(y, choices(0, 1))]
Ms, Gs = t.Family("M", A.size, (N,)), t.Family("G", A.size, (N, N))
LINKED = [
    unit(p),
    unit(q),
    law(x, distribution("bernoulli", p)),
    law(y, distribution("bernoulli", q * x), (x,)),
]
TALL = array("T", t.as_term(3), t.TWO)


def semidefinite(subject):
    return prop(subject, "positive_semidefinite")


def at(variable, value):
    return t.Outcome(variable, t.as_term(value))


def least(body, variable, domain=t.REALS):
    return t.Extremum(body, variable, domain, "min")


def most(body, variable, domain=t.REALS):
    return t.Extremum(body, variable, domain, "max")


# Each claim is followed by its hypotheses.
UNPROVED = {
    "whole numbers from the second on": [
        t.Property(xs[1], "integer"),
        t.Every(t.Property(xs[i], "integer"), i, t.Range(t.TWO, N)),
    ],
    "an open end is left out": [t.Within(t.ONE, t.Interval(t.ZERO, t.ONE, False, True))],
    "a tall matrix is not invertible": [prop(TALL, "invertible"), prop(TALL, "full_column_rank")],
    "a simplex sums to one": [prop(column(half, 1), "simplex")],
    "a simplex has no negative entry": [prop(column(2, -1), "simplex")],
    "a minimiser on a ray lies in it": [eq(argmin((x - a) ** 2, x, RAY), a)],
    "a minimum is not a minimiser": [eq(least((x - 1) ** 2, x), argmin((x - 1) ** 2, x))],
    "a maximum keeps its sign": [eq(most(1 - x**2, x), -1)],
    "a minimiser among choices is one of them": [eq(argmin(x + 5, x, choices(1, 2)), 7)],
    "proportional needs its variables": [propto(x, x**2)],
    "a factor may vanish beside another": [propto(a * p * exp(x), exp(x), x), a >= 0, p > 0],
    "a step is not a constant": [const(indicator(x > 0), 0, x)],
    "a remainder of another shape": [eq(exp(eps), 1 + t.BigO(eps**2 * eps, eps))],
    "a zeroth power has no root": [implies(either(eq(x, 1), eq(x**t.ZERO, 0)), eq(x, 0))],
    "a pole at an end that may be zero": [eq(integral(1 / x, x, a, 1), -log(a)), a <= 0],
    "a growing exponential has no integral": [eq(integral(exp(x**2 - x), x, 0, 1), 1 - exp(-1))],
    "Euler's integral stops at infinity": [
        eq(integral(x**a * exp(-x), x, 0, 2), call("gamma", a + 1)),
        a > 0,
    ],
    "Euler's integral is not the beta function": [
        eq(integral(x**a * exp(-x), x, 0, oo), call("beta", a + 1, 1)),
        a > 0,
    ],
    "an integral over part of a support": [eq(integral(P(x), x, 0, 1), 1), t.Random(x)],
    "a whole number may be below one": [k >= 1, prop(k, "integer"), k >= 0],
    "a quadratic bound is not a linear one either": [x * y >= y, x**2 + x >= 1, y > 0],
    "a closed lower end is attained": [x * (1 - x) > 0, x >= 0, x < 1],
    "a closed upper end is attained by a cubic": [1 - x**3 > 0, x > 0, x <= 1],
    "the inverse of any matrix is not definite": [definite(inverse(A)), prop(A, "invertible")],
    "a wide matrix is not definite": [semidefinite(TALL)],
    "a written matrix with a negative last pivot": [semidefinite(matrix([[1, 2], [2, 1]]))],
    "a written matrix with a pivot that may be zero": [semidefinite(matrix([[a**2, 1], [1, -1]]))],
    "a column may be zero": [prop(u, "full_column_rank")],
    "a multiple may be zero": [prop(a * A, "invertible"), prop(A, "invertible")],
    "a sum of invertible matrices may be singular": [
        prop(A * B + B * A, "invertible"),
        prop(A, "invertible"),
        prop(B, "invertible"),
    ],
    "full rank may be the other way": [prop(X, "full_row_rank"), prop(X, "full_rank")],
    "a choice that is no number": [x >= 0, t.Within(x, choices(0, 1, a))],
    "a matrix above another is not definite": [definite(A), related("succ")(A, B)],
    "a root of a negative square": [eq(sqrt(a**2), a), a <= 0],
    "a root may be zero inside a product": [sqrt(a) * exp(b) > 0],
    "a cube root of a matrix is not a square root": [
        eq(S ** t.Number(Fraction(1, 3)), S**half),
        definite(S),
    ],
    "a spectral norm is not Frobenius's": [eq(norm(A, "spectral"), norm(A))],
    "a covariance may be negative": [covariance(x, y) >= 0, *RANDOM],
    "a gamma function may be negative": [call("gamma", a) > 0],
    "a power may be zero": [a**b > 0, a >= 0, b > 0],
    "a product may be zero": [product_over(ys[i] ** 2, i, N) > 0],
    "a mean of a function of a count": [
        eq(E(x * exp(x)), a * exp(x)),
        a > 0,
        law(x, distribution("poisson", a)),
    ],
    "a Dirichlet density off the simplex": [
        eq(density(distribution("dirichlet", column(1, 1)), column(2, -1)), 1)
    ],
    "independence of members is not of symbols": [
        eq(P(x, y), P(x) * P(y)),
        *RANDOM,
        each(t.Random(zs[i])),
        t.Independent((x,), (y,), (zs[1],)),
    ],
    "a value is not the last one": [eq(P(at(x, 0)), 1 - P(at(x, 0))), *COINS],
    "a quantile beyond its range": [iff(normal_cdf(x) > a, x > call("normal_quantile", a)), a > 1],
    "a vanishing column is not positive": [column(a, b) - column(a, b) > 0],
    "a derivative by a symmetric part": [
        const(A[1, 2] - A[2, 1] + A[1, 2], 0, A),
        prop(A, "symmetric"),
        n >= 2,
    ],
    "a minimum moves with a constant": [eq(least(x**2, x), least(x**2 + 1, x))],
    "a uniform law may lie below zero": [E(x) > 0, a < b, law(x, distribution("uniform", a, b))],
    "a Poisson mass at a fraction": [
        eq(density(distribution("poisson", a), b), a**b * exp(-a) / call("gamma", b + 1)),
        a > 0,
        b > 0,
    ],
    "a mean of an exponential is not a count's": [
        eq(E(x), a),
        a > 0,
        law(x, distribution("exponential", a)),
    ],
    "one end below a pole": [eq(integral(1 / x**2, x, -1, 2), -3 * half)],
    "an exponential that grows": [eq(integral(exp(x), x, 0, oo), -1)],
    "Euler's integral starts at zero": [
        eq(integral(x**a * exp(-x), x, 1, oo), call("gamma", a + 1)),
        a > 0,
    ],
    "Euler's integral keeps its sign": [
        eq(integral(x**a * exp(x), x, 0, oo), call("gamma", a + 1)),
        a > 0,
    ],
    "Euler's integral may diverge": [
        eq(integral(x**a * exp(-x), x, 0, oo), call("gamma", a + 1)),
        a < -1,
    ],
    "a quartic is no Gaussian": [eq(integral(u[1] ** 2 * exp(-((u.T * u) ** 2)), u), 0)],
    "a value that is the first choice": [eq(P(at(x, 0)), 0), COINS[0]],
    "an index may be below its range": [
        eq(sum_over(call("delta", i, k), i, N), 1),
        prop(k, "integer"),
        k <= N,
    ],
    "an index may be a fraction": [eq(sum_over(call("delta", i, a), i, N), 1), a >= 1, a <= N],
    "a reciprocal is not whole": [prop(1 / N, "integer")],
    "one choice that is whole": [prop(x, "integer"), t.Within(x, choices(1, half))],
    "a choice may be the least": [x > 1, t.Within(x, choices(1, 2, 3))],
    "a choice may be the greatest": [x < 3, t.Within(x, choices(1, 2, 3))],
    "a rule about all entries is not about the diagonal": [eq(tr(A), 1), eq(ones.T * A * ones, 1)],
    "an index from zero": [t.Every(i > 0, i, t.Range(t.ZERO, N))],
    "the size of a negative number may be below one": [log(absolute(a)) > 0, a < 0],
    "a quadratic with a cubic term": [a**4 + a**2 + 1 + 9 * a**3 * b > 0],
    "a written matrix with one entry unlike its mirror": [semidefinite(matrix([[1, 0], [1, 1]]))],
    "a sandwich of any matrix": [definite(B.T * A * B), prop(B, "invertible"), semidefinite(A)],
    "a sandwich by a vector may be zero": [u.T * S * u > 0, definite(S)],
    "a constant in each variable": [const(x + y, x, x, y)],
    "a factor that differs by entry": [propto(t.Hadamard((exp(u), exp(v))), exp(u), u)],
    "a factor of zero": [propto(0 * exp(x), exp(x), x)],
    "a minimum among choices": [eq(least(x**2, x, choices(1, 2)), 0)],
    "a minimum of another value": [eq(least((x - 1) ** 2 + 2, x), 3)],
    "a jump beside a minimum": [eq(argmin(x**2 - 9 * indicator(x > 1), x), 0)],
    "a remainder in another variable": [
        eq(exp(eps) + t.BigO(a**2, a), 1 + eps + t.BigO(eps**2, eps))
    ],
    "a fact about the diagonal of a family": [
        prop(Gs[1, N], "symmetric"),
        each(prop(Gs[i, i], "symmetric")),
        N > 1,
    ],
    "a product of terms that may be zero": [product_over(ys[i], i, N) > 0, each(ys[i] >= 0)],
    "a double index is not the index": [eq(sum_over(indicator(eq(2 * i, 2 * N - 1)), i, N), 1)],
    "an index is never a fraction": [eq(sum_over(indicator(eq(i, a)), i, N), 1), a >= 1, a <= N],
    "a quantile undoes only the normal": [eq(call("normal_quantile", call("sin", a) + half), a)],
    "a product of matrices keeps its order": [
        eq(
            product_over(Ms[i], i, N)[1, 1],
            product_over(Ms[i][1, 1], i, N),
        )
    ],
    "a second event counts": [
        eq(P(at(y, 1), at(z, 1), given=at(x, 1)), q),
        *LINKED,
        law(z, distribution("bernoulli", p)),
    ],
    "a condition beside an event counts": [
        eq(P(at(y, 1), z > 0, given=at(x, 1)), q),
        *LINKED,
        law(z, normal(0, 1)),
    ],
    "a cross-covariance is not semidefinite": [
        semidefinite(covariance(u, v)),
        t.Random(u),
        t.Random(v),
    ],
    "a variance that is zero": [variance(a * x) > 0, t.Random(x)],
    "an odd power may be negative": [(a + b) ** 3 >= 0],
    "a norm may be zero": [norm(u, "inf") > 0],
    "a beta integral stops at one": [
        eq(integral(x**a * (1 - x) ** b, x, 0, half), call("beta", a + 1, b + 1)),
        a > 0,
        b > 0,
    ],
    "one term that is whole": [prop(N + a, "integer")],
    "one factor that is whole": [prop(N * a, "integer")],
    "a rule about columns is not about entries": [eq(tr(A), 0), eq(A * ones, 0)],
    "an entry at the upper end": [
        eq(sum_over(call("delta", i, k), i, N), 0),
        prop(k, "integer"),
        k >= N,
    ],
    "an entry at the lower end": [
        eq(sum_over(call("delta", i, k), i, N), 0),
        prop(k, "integer"),
        k <= 1,
    ],
    "a sine is not a gamma function": [call("sin", p) > 0, p > 0],
    "a logarithm of a number that may be negative": [log(absolute(a)) < 0, a < 1],
    "a negative slope that may be zero": [
        iff(a * (normal_cdf(x) - half / 2) <= 0, x >= call("normal_quantile", half / 2)),
        a <= 0,
    ],
    "an empty sum is not definite": [definite(sum_over(exp(ys[i]) * I, i, N, 2))],
    "the root of a square is not any factor": [eq((A * A) ** half, A), prop(A, "symmetric")],
    "a row has dependent columns": [prop(u.T, "full_column_rank")],
    "a stated rank is not the other": [
        prop(TALL.T, "full_column_rank"),
        prop(TALL, "full_column_rank"),
    ],
    "a double integral is not a single one": [
        eq(integral(exp(-tr(TALL.T * TALL)), TALL), t.PI ** (3 * half))
    ],
    "a covariance matrix has negative entries": [variance(u) >= 0, t.Random(u)],
    "a condition beside what is given": [
        eq(P(at(y, 1), given=[at(x, 1), z > 0]), q),
        *LINKED,
        law(z, normal(y, 1), (y,)),
    ],
    "an inequality is not an outcome": [eq(P(x >= 0), P(at(x, 0))), COINS[0]],
    "a definition at one point only": [eq(f(a), 3), define(f(0), t.as_term(3))],
    "a smooth remainder has no kink": [eq(absolute(eps), t.BigO(eps**2, eps))],
    "a pole hides a lower point": [eq(argmin(x**2 + 2 / x, x), 1)],
    "an equation may be solved only by an invertible matrix": [
        implies(eq(A * Q * B, 0), eq(Q, 0)),
        prop(A, "invertible"),
    ],
    "an equation with a factor that may be zero": [implies(eq(a * Q, 0), eq(Q, 0)), a >= 0],
    "a minimum of a quartic is not its vertex": [eq(least(x**4 - 2 * x**2, x), 0)],
}

UNPASSED = {
    "the unknown is not cancelled, though it is not isolated": [
        implies(eq(x * x, x * a), eq(x - a, 0))
    ],
    "the last of many cases counts": [
        eq(a * b * s * p * q, 0),
        *(either(eq(e, 0), eq(e, 1)) for e in (a, b, s, p, q)),
    ],
    "the order of matrices has a direction": [related("preceq")(S, 0), definite(S)],
    "a thing is not unequal to itself": [unequal(a + a, 2 * a)],
    "an open end is left out": [t.Within(t.ONE, t.Interval(t.ZERO, t.ONE, False, True))],
    "a column is not a mixture of two choices": [
        t.Within(column(0, 1), choices(column(0, 0), column(1, 1)))
    ],
    "a tall matrix is not orthogonal": [
        prop(TALL, "orthogonal"),
        prop(TALL, "orthonormal_columns"),
    ],
    "a wide matrix is not invertible": [prop(TALL.T, "invertible"), prop(TALL, "full_column_rank")],
    "a triangle has a diagonal": [eq(tr(A), 0), prop(A, "upper_triangular")],
    "a minimiser lies in the domain": [eq(argmin((x + 1) ** 2, x, UNIT), -1)],
    "a factor may vanish": [propto(a * exp(b) * exp(x), exp(x), x), a >= 0],
    "a remainder of fractional order": [
        eq(exp(eps), 1 + t.BigO(eps ** t.Number(Fraction(3, 2)), eps))
    ],
    "a bound is missed a little way from its edge": [
        either(x <= 1, x >= 1 + 1000 * tiny, eq(x, 1))
    ],
    "an integral over part of a support": [eq(integral(P(x), x, 0, 1), 1), t.Random(x)],
    "a first index may be zero": [eq(sum_over(call("delta", k, 0), k, N, 0), 0)],
    "full rank may be either way": [prop(X, "full_column_rank"), prop(X, "full_rank")],
    "a singular block is no pivot": [unequal(det(matrix([[A, B], [B, A]])), 0)],
    "a fact about some members": [ys[N] > 0, t.Every(ys[i] > 0, i, t.Range(t.ONE, N - 1))],
    "a law of some members": [
        eq(E(ys[1]), 0),
        t.Every(law(ys[i], normal(0, 1)), i, t.Range(t.TWO, N)),
    ],
    "a power may be zero": [a**b > 0, a >= 0, b > 0],
    "a mean of a root is not a polynomial": [eq(E((x**2) ** t.Number(Fraction(1, 2))), 0), NORMAL],
    "a defined variable is observed too": [
        eq(E(x, given=at(z, 2)), E(x)),
        *COINS,
        define(z, x + y),
    ],
    "a mean that grows by member": [eq(E(xs[N]), 1), each(t.Random(xs[i])), each(eq(E(xs[i]), i))],
    "a root may be negative": [s >= 0, t.Random(x), eq(s**2, variance(x))],
    "a bound on an interval is tested to its ends": [
        eq(indicator(t.Every(x > half / 10, x, UNIT)), 1)
    ],
    "a remainder in another variable": [
        eq(exp(eps) + t.BigO(a**2, a), 1 + eps + t.BigO(eps**2, eps))
    ],
    "a variance that is zero": [variance(a * x) > 0, t.Random(x)],
    "a rule about columns is not about entries": [eq(tr(A), 0), eq(A * ones, 0)],
    "a logarithm of a number that may be negative": [log(absolute(a)) < 0, a < 1],
    "a negative slope that may be zero": [
        iff(a * (normal_cdf(x) - half / 2) <= 0, x >= call("normal_quantile", half / 2)),
        a <= 0,
    ],
    "a threshold moves through an unnamed law": [
        eq(t.Derivative(integral(indicator(x < a) * P(x), x), a), 0),
        t.Random(x),
    ],
    "no alternative at all": [t.Or(())],
    "a definition at one point": [
        eq(t.Apply(t.Function("f"), (a,)), 3),
        t.Definition(t.Apply(t.Function("f"), (t.ZERO,)), t.as_term(3)),
    ],
    "a tie is not a difference": [unequal(sqrt(2) ** 2, 2)],
    "a constant must be one within the domain": [const(x**2, 0, x), eq(x * y, 1)],
}


@pytest.mark.parametrize("name", UNPROVED)
def test_the_algebra_alone_does_not_prove_it(name):
    claim, *facts = UNPROVED[name]
    assert not prove(claim, t.Context().assume(*facts))


@pytest.mark.parametrize("name", UNPASSED)
def test_the_judge_does_not_pass_it(name):
    claim, *facts = UNPASSED[name]
    assert not judge(t.Step(claim), t.Context().assume(*facts)).holds
