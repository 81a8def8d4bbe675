"""Probabilities, moments and divergences."""

import pytest

from derivations import terms as t
from derivations.algebra import prove
from derivations.terms.build import (
    argmax,
    covariance,
    density,
    distribution,
    equal,
    exp,
    grad,
    log,
    normal,
    tr,
    variance,
)
from tests.algebra.vocabulary import (
    A,
    E,
    I,
    N,
    Pr,
    R,
    S,
    X,
    a,
    b,
    bound,
    c,
    claims_of,
    coin,
    elbo,
    fact,
    factor,
    free,
    guess,
    h,
    i,
    inv,
    j,
    lam,
    latent,
    linear,
    ms,
    mu,
    needs,
    p,
    posterior,
    q,
    r,
    row,
    s,
    sample,
    ss,
    total,
    ts,
    u,
    x,
    xs,
    y,
    z,
)

PROBABILITY = [
    row(Pr(equal(c, 1), given=equal(a, 1)), p / (p + q), p, given=coin),
    row(E(z, given=x), u.T * x / (s**2 + u.T * u), u.T * x / s**2, given=factor),
    row(variance(z, given=x), s**2 / (s**2 + u.T * u), 1, given=factor),
    row(
        Pr(x),
        density(normal(0, s**2 * I + u * u.T), x),
        density(normal(0, s**2 * I), x),
        given=factor,
    ),
    row(variance(y), X * S * X.T + R, R, given=linear),
    row(variance(E(y, given=x)), X * S * X.T, R, given=linear),
    row(
        Pr(y),
        density(normal(X * mu + h, X * S * X.T + R), y),
        density(normal(X * mu + h, R), y),
        given=linear,
    ),
    row(
        Pr(x, given=y),
        density(normal(posterior * (X.T * inv(R) * (y - h) + inv(S) * mu), posterior), x),
        density(normal(mu, S), x),
        given=linear,
    ),
    row(
        E(exp(a * z)),
        exp(a * b + a**2 * s**2 / 2),
        exp(a * b),
        given=[s > 0, t.Distributed(z, normal(b, s**2))],
    ),
    row(variance(z), lam, lam**2, given=[t.Distributed(z, distribution("poisson", lam))]),
    row(variance(total(ts[i]) / N), s**2 / N, s**2, given=sample),
    row(E(total((ts[i] - total(ts[j], j) / N) ** 2)), (N - 1) * s**2, N * s**2, given=sample),
    row(
        grad(bound, u),
        total(ms[i] * xs[i] - ss[i] * u) / (N * s**2),
        total(ms[i] * xs[i] - ms[i] ** 2 * u) / (N * s**2),
        given=latent,
    ),
    row(
        argmax(bound, u),
        total(ms[i] * xs[i]) / total(ss[i]),
        total(ms[i] * xs[i]) / N,
        given=latent,
    ),
    row(
        variance(a - r * b),
        variance(a) - 2 * r * covariance(a, b) + r**2 * variance(b),
        variance(a) + r**2 * variance(b),
        given=free,
    ),
    needs(equal(E(a * b), E(a) * E(b)), t.Independent((a,), (b,)), given=free),
    needs(equal(E(a**2), r + z**2), equal(E(a), z), equal(variance(a), r), given=free),
    row(
        E(x.T * A * x),
        tr(A * S) + mu.T * A * mu,
        mu.T * A * mu,
        given=[t.Random(x), equal(E(x), mu), equal(variance(x), S)],
    ),
    row(E(E(a, given=b)), E(a), E(b), given=free),
    fact(
        E(log(Pr(a, b) / guess), over=[b], law="q") <= log(Pr(a)),
        E(log(Pr(a, b) / guess), over=[b], law="q") >= log(Pr(a)),
        given=[*free, t.Random(b, law="q")],
    ),
    fact(E(a**2) >= E(a) ** 2, E(a**2) <= E(a) ** 2, given=free),
    row(
        Pr(a, b, c),
        Pr(a) * Pr(b, given=a) * Pr(c, given=[a, b]),
        Pr(a) * Pr(b, given=a) * Pr(c, given=b),
        given=free,
    ),
    needs(
        equal(Pr(c, given=a), t.Sum(Pr(c, given=b) * Pr(b, given=a), b, t.Support(b))),
        t.Independent((a,), (c,), (b,)),
        given=free,
    ),
    row(
        log(Pr(a)) - elbo,
        t.Divergence(guess, Pr(b, given=a)),
        t.Divergence(Pr(b, given=a), guess),
        given=[*free, t.Random(b, law="q")],
    ),
    fact(log(Pr(a)) >= elbo, log(Pr(a)) <= elbo, given=[*free, t.Random(b, law="q")]),
    row(
        t.Entropy(Pr(a, b)),
        t.Entropy(Pr(a)) + t.Entropy(Pr(b, given=a), True),
        t.Entropy(Pr(a)) + t.Entropy(Pr(b)),
        given=free,
    ),
]


@pytest.mark.parametrize(("claim", "context", "true"), list(claims_of(PROBABILITY)))
def test_only_true_claims_are_proved(claim, context, true):
    assert t.is_well_shaped(claim)
    assert prove(claim, context) is true
