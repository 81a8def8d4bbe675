"""Expectations and variances."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.terms.build import (
    as_term,
    covariance,
    density,
    distribution,
    equal,
    exp,
    indicator,
    integral,
    norm,
    normal,
    tr,
)
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P
from derivations.terms.build import variance as Var

n, m = (t.Symbol(name, kind="dimension") for name in "nm")
a, c, p, x, y, z = map(t.Symbol, "acpxyz")
u, b = t.Symbol("u", t.Shape(n, t.ONE)), t.Symbol("b", t.Shape(m, t.ONE))
A, B = t.Symbol("A", t.Shape(m, n)), t.Symbol("B", t.Shape(n, n))
law = t.Distributed

ANY = [t.Random(x), t.Random(y)]
VECTOR = [t.Random(u)]
CHAIN = [law(z, normal(a, 2)), law(x, normal(z, 1)), law(y, normal(2 * x, 3))]
COIN = [p > 0, p < 1, law(z, distribution("bernoulli", p))]
POSTERIOR = equal(P(z, given=x), density(normal((a + 2 * x) / 3, as_term(2) / 3), z))

ROWS = [
    (rules.write_out_expectation, CHAIN, E(z**2), integral(z**2 * P(z), z)),
    (rules.write_out_expectation, COIN, E(a + z), (a + 1) * P(equal(z, 1)) + a * P(equal(z, 0))),
    (rules.write_out_expectation, ANY, E(x), t.Sum(x * P(x), x, t.Support(x))),
    (rules.write_out_expectation, ANY, E(x * y), None),
    (rules.write_out_expectation, ANY, Var(x), None),
    (rules.expect_indicator, CHAIN, E(indicator(z > c)), P(z > c)),
    (rules.expect_indicator, CHAIN, E(z * indicator(z > c)), None),
    (rules.split_expectation, ANY, E(a * (x - c) ** 2 - y + c), a * E((x - c) ** 2) - E(y) + c),
    (rules.split_expectation, ANY, E(x * y, given=y), y * E(x, given=y)),
    (rules.split_expectation, ANY, E(x * y), None),
    (rules.expand_expectation, ANY, E((x - c) ** 2), E(x**2) - 2 * c * E(x) + c**2),
    (rules.expand_expectation, VECTOR, E(A * u + b), A * E(u) + b),
    (rules.expand_expectation, VECTOR, E(u.T * B * u), tr(B * E(u * u.T))),
    (rules.expand_expectation, ANY, E(exp(x + y)), None),
    (rules.expand_variance, ANY, Var(c - a * x), a**2 * Var(x)),
    (rules.expand_variance, VECTOR, Var(A * u + b), A * Var(u) * A.T),
    (rules.expand_variance, ANY, Var(a), 0),
    (rules.expand_variance, ANY, Var(x + y), None),
    (rules.affine_moments, ANY, E(x - c) ** 2 + Var(x - c), (E(x) - c) ** 2 + Var(x)),
    (rules.affine_moments, ANY, E(x**2) + Var(x * y), None),
    (rules.second_moment, ANY, E(x**2), E(x) ** 2 + Var(x)),
    (rules.second_moment, VECTOR, E(u * u.T), E(u) * E(u).T + Var(u)),
    (rules.second_moment, VECTOR, E(norm(u) ** 2), norm(E(u)) ** 2 + tr(Var(u))),
    (rules.second_moment, VECTOR, E(u.T * B * u), E(u).T * B * E(u) + tr(B * Var(u))),
    (rules.second_moment, [*VECTOR, t.Random(B)], E(u.T * B * u), None),
    (rules.second_moment, ANY, E(x * y), None),
    (rules.condition_on(y), ANY, E(x), E(E(x, given=y))),
    (rules.condition_on(y), ANY, Var(x), E(Var(x, given=y)) + Var(E(x, given=y))),
    (rules.condition_on(y), ANY, covariance(x, y), None),
    (rules.read_moments, CHAIN, E(z) + Var(y, given=x), a + 3),
    (rules.read_moments, CHAIN, E(y, given=[x, z]), 2 * x),
    (rules.read_moments, CHAIN, E(y, given=equal(x, c)), 2 * c),
    (rules.read_moments(POSTERIOR), CHAIN, Var(z, given=x), as_term(2) / 3),
    (rules.read_moments, CHAIN, E(z, given=x), None),
    (rules.read_moments, CHAIN, E(z, given=z > 0), None),
    (rules.read_moments, CHAIN, E(y), None),
]


@pytest.mark.parametrize(("move", "given", "before", "after"), ROWS)
def test_a_rule_rewrites_just_what_it_should(rewrites, move, given, before, after):
    rewrites(move, before, after, given)
