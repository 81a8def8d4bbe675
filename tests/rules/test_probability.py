"""The rules of probability, on small networks."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.terms.build import (
    cases,
    density,
    distribution,
    equal,
    integral,
    normal,
    sum_over,
)
from derivations.terms.build import probability as P
from derivations.terms.build import variance as Var

K = t.Symbol("K", kind="dimension")
j, k = (t.Symbol(name, kind="index") for name in "jk")
a, c, p, x, y, z = map(t.Symbol, "acpxyz")
w = t.Symbol("w", t.Shape(K, t.ONE))
law = t.Distributed

ANY = [t.Random(x), t.Random(y), t.Random(z)]
CHAIN = [law(z, normal(0, 1)), law(x, normal(z, 1)), law(y, normal(2 * x, 3))]
FORK = [law(z, normal(0, 1)), law(x, normal(z, 1)), law(y, normal(z, 3))]
COIN = [
    p > 0,
    p < 1,
    law(z, distribution("bernoulli", p)),
    law(x, normal(cases((a, equal(z, 1)), (c, None)), 1)),
]
DIE = [
    t.Property(w, "simplex"),
    w > 0,
    law(k, distribution("categorical", w)),
    law(x, normal(k, 1)),
]
heads, tails = equal(z, 1), equal(z, 0)


def over(variable, body):
    return t.Sum(body, variable, t.Support(variable))


ROWS = [
    (rules.bayes_rule, ANY, P(z, given=x), P(x, given=z) * P(z) / P(x)),
    (
        rules.bayes_rule(y),
        ANY,
        P(z, given=[x, y]),
        P(x, given=[z, y]) * P(z, given=y) / P(x, given=y),
    ),
    (rules.bayes_rule, ANY, P(z, given=[x, a]), P(x, given=[z, a]) * P(z, given=a) / P(x, given=a)),
    (rules.bayes_rule, ANY, P(z, given=a), None),
    (rules.bayes_rule, ANY, P(z), None),
    (rules.condition_as_ratio, ANY, P(z, given=x), P(x, z) / P(x)),
    (rules.condition_as_ratio, ANY, P(x, z), None),
    (rules.product_rule, CHAIN, P(x, z), P(x, given=z) * P(z)),
    (rules.product_rule(x), ANY, P(x, z, given=y), P(z, given=[x, y]) * P(x, given=y)),
    (rules.product_rule, ANY, P(x, z), None),
    (rules.sum_rule(z), ANY, P(x, given=y), over(z, P(x, z, given=y))),
    (rules.sum_rule(z), CHAIN, P(x), integral(P(x, z), z)),
    (rules.sum_rule(z), COIN, P(x), P(x, heads) + P(x, tails)),
    (rules.sum_rule(k), DIE, P(x), sum_over(P(x, equal(k, j)), j, K)),
    (rules.sum_rule(z), ANY, P(x, given=z), None),
    (rules.sum_rule(a), ANY, P(x), None),
    (rules.sum_out, ANY, over(z, P(x, z, given=y)), P(x, given=y)),
    (rules.sum_out, CHAIN, integral(P(z, given=x), z), 1),
    (rules.sum_out, CHAIN, integral(P(x, z), z, 0, 1), None),
    (rules.sum_out, ANY, over(z, P(x, given=z)), None),
    (rules.complement, CHAIN, P(z > a), 1 - P(z <= a)),
    (rules.complement(tails), COIN, P(heads) / P(tails), P(heads) / (1 - P(heads))),
    (rules.complement, CHAIN, P(z), None),
    (rules.drop_conditions, CHAIN, P(y, given=[x, z]), P(y, given=x)),
    (rules.drop_conditions, FORK, Var(y, given=[x, z]), Var(y, given=z)),
    (rules.drop_conditions, CHAIN, P(x, given=[y, z]), None),
    (rules.drop_conditions, FORK, P(y, given=x), None),
    (rules.use_independence, FORK, P(x, y, given=z), P(x, given=z) * P(y, given=z)),
    (rules.use_independence, [*ANY, t.Independent((x,), (y,))], P(x, y), P(x) * P(y)),
    (rules.use_independence, FORK, P(x, y), None),
    (rules.insert_model, CHAIN, P(y, given=x), density(normal(2 * x, 3), y)),
    (rules.insert_model, COIN, P(tails), 1 - p),
    (rules.insert_model, COIN, P(x, given=tails), density(normal(c, 1), x)),
    (rules.insert_model, DIE, P(equal(k, 1)), w[1]),
    (rules.insert_model, CHAIN, P(y), None),
    (rules.insert_model, CHAIN, P(z, given=x), None),
    (rules.insert_model, CHAIN, P(z, given=x > 0), None),
]


@pytest.mark.parametrize(("move", "given", "before", "after"), ROWS)
def test_a_rule_rewrites_just_what_it_should(rewrites, move, given, before, after):
    rewrites(move, before, after, given)
