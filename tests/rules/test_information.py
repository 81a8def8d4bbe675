"""The divergence, and Jensen's inequality."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.terms.build import (
    divergence,
    exp,
    log,
    normal,
)
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P

a, x, z = map(t.Symbol, "axz")
ANY = [t.Random(x), t.Random(z), t.Random(z, law="q")]
q = P(z, law="q")


def mean(body, law="q"):
    return E(body, over=[z], law=law)


ROWS = [
    (
        rules.write_out_divergence,
        ANY,
        divergence(q, P(z, given=x)),
        mean(log(q) - log(P(z, given=x))),
    ),
    (rules.write_out_divergence, ANY, t.Entropy(q), -mean(log(q))),
    (rules.write_out_divergence, [], divergence(normal(a, 1), normal(0, 1)), None),
    (
        rules.recognise_divergence,
        ANY,
        a + 2 * mean(log(P(z))) - 2 * mean(log(q)),
        a - 2 * divergence(q, P(z)),
    ),
    (rules.recognise_divergence, ANY, mean(log(q)) + mean(log(P(z))), None),
    (rules.recognise_divergence, ANY, mean(log(q)) - mean(log(P(x, given=z))), None),
    (rules.recognise_divergence, ANY, mean(log(q)) - mean(log(P(z)), law="p"), None),
    (rules.jensen, [*ANY, x > 0], E(log(x)), log(E(x))),
    (rules.jensen, [*ANY, x > 0], E(1 / x), 1 / E(x)),
    (rules.jensen, ANY, E(exp(a * x)), exp(E(a * x))),
    (rules.jensen, ANY, E((x - z) ** 2), E(x - z) ** 2),
    (rules.jensen, ANY, E(1 / x), None),
    (rules.jensen, ANY, E(x**3), None),
    (rules.jensen, ANY, -E(exp(x)), None),
]


@pytest.mark.parametrize(("move", "given", "before", "after"), ROWS)
def test_a_rule_rewrites_just_what_it_should(rewrites, move, given, before, after):
    rewrites(move, before, after, given)
