"""Rows of hypotheses, then a true claim followed by slips of it."""

from derivations import terms as t
from derivations.terms.build import (
    argmin,
    cases,
    choices,
    covariance,
    density,
    det,
    distribution,
    exp,
    grad,
    integral,
    inverse,
    laplace,
    log,
    maximum,
    normal,
    normal_cdf,
    normal_quantile,
    tr,
)
from derivations.terms.build import equal as eq
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P
from derivations.terms.build import variance as Var
from tests.judge.vocabulary import (
    RANDOM,
    A,
    I,
    N,
    R,
    S,
    X,
    a,
    b,
    c,
    d,
    define,
    definite,
    each,
    equals,
    g,
    half,
    i,
    implies,
    j,
    k,
    law,
    m,
    ms,
    mu,
    n,
    ones,
    p,
    q,
    s,
    theta,
    total,
    u,
    unequal,
    unit,
    v,
    vs,
    w,
    x,
    xs,
    y,
    z,
    zs,
)

LINEAR = [law(u, normal(mu, S)), law(d, normal(X * u + g, R), (u,))]
POSTERIOR = inverse(S**-1 + X.T * R**-1 * X)
BAYES = [
    law(z, distribution("bernoulli", half)),
    law(
        x,
        distribution(
            "table",
            choices(1, 0),
            cases((p, eq(z, 1)), (1 - p, None)),
            cases((1 - p, eq(z, 1)), (p, None)),
        ),
    ),
    law(y, distribution("bernoulli", z * q + (1 - z) * (1 - q))),
    unit(p),
    unit(q),
]
PPCA = [each(law(zs[i], normal(0, 1))), each(law(vs[i], normal(zs[i] * u, s**2 * I))), s > 0]


def over(variable, body):
    return t.Sum(body, variable, t.Support(variable))


ROWS = {
    "variance": (
        RANDOM,
        equals(
            Var(x - c * y),
            Var(x) - 2 * c * covariance(x, y) + c**2 * Var(y),
            Var(x) + c**2 * Var(y),
        ),
    ),
    "stated moments": (
        [*RANDOM, t.Independent((x,), (y,)), eq(E(x), 0), eq(Var(x), s**2), s > 0],
        equals(E((x + y) ** 2), s**2 + E(y**2), s + E(y**2), s**2 + E(y) ** 2),
    ),
    "a random vector": (
        [t.Random(u), eq(E(u), mu), eq(Var(u), S)],
        equals(E(u.T * A * u), tr(A * S) + mu.T * A * mu, tr(A * S)),
    ),
    "an equation of random variables": (
        [t.Random(x), eq(y, a * x + b)],
        equals(Var(y), a**2 * Var(x), 0),
    ),
    "total variance": (RANDOM, equals(Var(x), E(Var(x, z)) + Var(E(x, z)), E(Var(x, z)))),
    "a chain": (
        [*RANDOM, t.Independent((z,), (x,), (y,))],
        equals(
            P(z, given=x),
            over(y, P(z, given=y) * P(y, given=x)),
            P(z),
            over(y, P(y, given=z) * P(y, given=x)),
        ),
    ),
    "a named value": (
        RANDOM,
        equals(
            P(eq(x, a), eq(y, 1)),
            P(eq(x, a), given=eq(y, 1)) * P(eq(y, 1)),
            P(eq(x, a)) * P(eq(y, 1)),
        ),
    ),
    "evidence bound": (
        [*RANDOM, t.Random(z, law="q")],
        equals(
            log(P(x)) - E(log(P(x, z) / P(z, law="q")), law="q"),
            t.Divergence(P(z, law="q"), P(z, given=x)),
            t.Divergence(P(z, given=x), P(z, law="q")),
        ),
    ),
    "entropy": (
        RANDOM,
        equals(
            t.Entropy(P(x, y)),
            t.Entropy(P(x)) + t.Entropy(P(y, given=x), True),
            t.Entropy(P(x)) + t.Entropy(P(y)),
        ),
    ),
    "jensen": ([t.Random(x), x > 0], [E(log(x)) <= log(E(x)), E(log(x)) >= log(E(x))]),
    "a sample mean": (
        [each(t.Random(xs[i])), each(eq(E(xs[i]), a)), each(eq(Var(xs[i]), s**2))],
        equals(E((total(xs[i]) / N) ** 2), a**2 + s**2 / N, a**2 + s**2),
    ),
    "unlike members": (
        [each(t.Random(xs[i])), each(eq(E(xs[i]), ms[i]))],
        equals(E(total(xs[i])), total(ms[i]), N * ms[1]),
    ),
    "a normal sample": (
        [each(law(xs[i], normal(a, s**2)))],
        equals(Var(total((xs[i] - a) ** 2)), 2 * N * s**4, N * s**4),
    ),
    "an exponential sample": (
        [each(law(xs[i], distribution("exponential", a)))],
        equals(Var(total(xs[i])), N / a**2, N / a),
    ),
    "poisson": ([law(x, distribution("poisson", a))], equals(E(x**2), a + a**2, a**2)),
    "beta and binomial": (
        [law(p, distribution("beta", a, b)), law(x, distribution("binomial", N, p))],
        equals(E(p, x), (a + x) / (a + b + N), x / N),
    ),
    "naive bayes": (
        BAYES,
        equals(P(eq(z, 1), given=[eq(x, 1), eq(y, 1)]), p * q / (p * q + (1 - p) * (1 - q)), p * q),
    ),
    "a generating function": (
        [law(x, normal(a, s**2))],
        equals(E(exp(c * x)), exp(c * a + s**2 * c**2 / 2), exp(c * a)),
    ),
    "a tail probability": (
        [law(x, normal(a, s**2)), s > 0],
        equals(P(x > c), normal_cdf((a - c) / s), normal_cdf(a - c)),
    ),
    "laplace": (
        [law(y, laplace(u.T * w, s), (u,))],
        equals(
            grad(E(b * maximum(y - a, 0) + c * maximum(a - y, 0), u), a),
            (b + c) * t.Cumulative(laplace(u.T * w, s), a) - b,
            (b + c) * t.Cumulative(normal(u.T * w, s), a) - b,
        ),
    ),
    "a pinball minimiser": (
        [law(y, normal(x, s**2)), s > 0, b > 0, c > 0],
        equals(
            argmin(E(b * maximum(y - a, 0) + c * maximum(a - y, 0)), a),
            x + s * normal_quantile(b / (b + c)),
            x + s * normal_quantile(c / (b + c)),
        ),
    ),
    "normal divergence": (
        [s > 0],
        equals(
            t.Divergence(normal(a, s**2), normal(0, 1)),
            (s**2 + a**2 - 1) / 2 - log(s),
            (s**2 + a**2 - 1) / 2,
        ),
    ),
    "normal entropy": (
        [definite(S)],
        equals(t.Entropy(normal(mu, S)), log(det(2 * t.PI * t.EULER * S)) / 2, log(det(S)) / 2),
    ),
    "marginal": (
        LINEAR,
        equals(
            P(d), density(normal(X * mu + g, X * S * X.T + R), d), density(normal(X * mu + g, R), d)
        ),
    ),
    "marginal as an integral": (
        LINEAR,
        equals(P(d), integral(P(d, given=u) * P(u), u), P(d, given=u)),
    ),
    "posterior": (
        LINEAR,
        [
            law(u, normal(POSTERIOR * (X.T * R**-1 * (d - g) + S**-1 * mu), C), (d,))
            for C in (POSTERIOR, S)
        ],
    ),
    "an affine map": (
        [LINEAR[0], define(d, X * u), m <= n],
        [law(d, normal(X * mu, C)) for C in (X * S * X.T, X * X.T)],
    ),
    "a mixture": (
        [law(k, distribution("categorical", w)), law(x, normal(mu[k], 1))],
        equals(E(x), w.T * mu, ones.T * mu / n),
    ),
    "e step": (PPCA, equals(E(zs[k], vs[k]), u.T * vs[k] / (s**2 + u.T * u), u.T * vs[k] / s**2)),
    "m step": (
        [*PPCA, each(t.Random(zs[i], law="q")), each(define(ms[i], E(zs[i], law="q")))],
        equals(
            grad(total(E(log(P(zs[i], vs[i])), over=[zs[i]], law="q")), u),
            total(ms[i] * vs[i] - E(zs[i] ** 2, law="q") * u) / s**2,
            total(ms[i] * vs[i] - ms[i] ** 2 * u) / s**2,
            total(ms[1] * vs[i] - E(zs[i] ** 2, law="q") * u) / s**2,
        ),
    ),
    "markov's inequality": (
        [t.Random(x), a > 0, x >= 0],
        [P(x >= a) <= E(x) / a, P(x >= a) <= E(x) / (2 * a)],
    ),
    "uncorrelated": (
        [*RANDOM, eq(covariance(x, y), 0)],
        [eq(Var(x + y), Var(x) + Var(y)), t.Independent((x,), (y,))],
    ),
    "a conditional mean of zero": ([*RANDOM, eq(E(x, y), 0)], equals(E(x * y), 0, E(y))),
    "a shared parent": (
        [law(theta, normal(0, 1)), each(law(xs[i], normal(theta, 1)))],
        equals(covariance(xs[1], xs[2]), 1, 0),
    ),
    "a vector generating function": (
        [LINEAR[0]],
        equals(E(exp(v.T * u)), exp(v.T * mu + v.T * S * v / 2), exp(v.T * mu + v.T * S * v)),
    ),
    "a bound variable": (
        [law(y, normal(x, 1), (x,))],
        equals(integral(P(y, given=x), y, upper=a), normal_cdf(a - x), normal_cdf(x - a)),
    ),
    "correlated members": (
        [
            each(t.Random(xs[i])),
            each(eq(Var(xs[i]), a)),
            each(
                t.Every(
                    implies(unequal(i, j), eq(covariance(xs[i], xs[j]), p * a)),
                    j,
                    t.Range(t.ONE, N),
                )
            ),
        ],
        equals(Var(total(xs[i]) / N), p * a + (1 - p) * a / N, p * a + a / N),
    ),
}
