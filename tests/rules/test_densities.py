"""The named distributions."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.judge import judge
from derivations.rules.densities import log_density, mean_and_variance, quantile
from derivations.terms.build import (
    absolute,
    as_term,
    choices,
    density,
    det,
    distribution,
    equal,
    inverse,
    laplace,
    log,
    normal,
    normal_cdf,
    sqrt,
)
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P
from derivations.terms.build import variance as Var

n = t.Symbol("n", kind="dimension")
a, b, p, s, x = map(t.Symbol, "abpsx")
u, mu = (t.Symbol(name, t.Shape(n, t.ONE)) for name in ("u", r"\mu"))
S, half = t.Symbol("S", t.Shape(n, n)), as_term(1) / 2
POSITIVE = [a > 0, b > 0, s > 0, p > 0, p < 1]
DEFINITE = [t.Property(S, "positive_definite")]

NAMED = [
    (normal(a, s), []),
    (laplace(a, s), []),
    (distribution("exponential", a), [x > 0]),
    (distribution("gamma", a, b), [x > 0]),
    (distribution("beta", a, b), [x > 0, x < 1]),
    (distribution("bernoulli", p), [t.Within(x, choices(0, 1))]),
    (distribution("binomial", 3, p), [t.Within(x, choices(0, 1, 2, 3))]),
    (distribution("poisson", a), [t.Within(x, choices(0, 1, 4))]),
]

ROWS = [
    (
        rules.write_out_density,
        POSITIVE,
        log(density(normal(a, s), x)),
        -half * log(2 * t.PI * s) - (x - a) ** 2 / (2 * s),
    ),
    (
        rules.write_out_density,
        POSITIVE,
        a - log(density(laplace(b, s), x)),
        a + log(2 * s) + 1 / s * absolute(x - b),
    ),
    (
        rules.write_out_density,
        DEFINITE,
        log(density(normal(mu, S), u)),
        -(n / 2) * log(2 * t.PI) - half * log(det(S)) - half * (u - mu).T * inverse(S) * (u - mu),
    ),
    (rules.write_out_density, [t.Random(x)], log(P(x)), None),
    (rules.standardise, POSITIVE, t.Cumulative(normal(a, s**2), x), normal_cdf((x - a) / s)),
    (rules.standardise, [], t.Cumulative(normal(a, s**2), x), normal_cdf((x - a) / sqrt(s**2))),
    (rules.standardise, POSITIVE, t.Cumulative(laplace(a, s), x), None),
    (
        rules.recognise_density(p),
        POSITIVE,
        a * log(p) + (b - 1) * log(1 - p) + s,
        log(density(distribution("beta", a + 1, b), p)),
    ),
    (
        rules.recognise_density(s),
        POSITIVE,
        (a - 1) * log(s) - b * s - 2 * s,
        log(density(distribution("gamma", a, b + 2), s)),
    ),
    (rules.recognise_density(s), POSITIVE, a * log(s) + b * s, None),
    (rules.recognise_density(p), POSITIVE, x * log(p) + b * log(1 - p), None),
    (rules.recognise_density(p), POSITIVE, a * log(p) - p**2, None),
    (rules.recognise_density(s), POSITIVE, a * log(s), None),
    (rules.recognise_density(p), POSITIVE, a + b, None),
]


def holds(claim, *facts):
    return judge(t.Step(claim), t.Context((*POSITIVE, *facts))).holds


@pytest.mark.parametrize(("named", "support"), NAMED)
def test_each_log_density(named, support):
    assert holds(equal(log(density(named, x)), log_density(named, x)), *support)


@pytest.mark.parametrize("named", [*(row[0] for row in NAMED), distribution("uniform", -a, b)])
def test_each_mean_and_variance(named):
    for moment, value in zip((E, Var), mean_and_variance(named), strict=True):
        assert holds(equal(moment(x), value), t.Distributed(x, named))


@pytest.mark.parametrize(
    "named", [laplace(a, s), distribution("exponential", a), distribution("uniform", -a, b)]
)
def test_each_quantile(named):
    assert holds(equal(t.Cumulative(named, quantile(named, p)), p))


@pytest.mark.parametrize(("move", "given", "before", "after"), ROWS)
def test_a_rule_rewrites_just_what_it_should(rewrites, move, given, before, after):
    rewrites(move, before, after, given)
