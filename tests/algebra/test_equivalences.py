"""Steps between equations and inequalities, and optima."""

import pytest

from derivations import terms as t
from derivations.algebra import prove
from derivations.terms.build import (
    absolute,
    argmax,
    argmin,
    cases,
    choices,
    equal,
    exp,
    log,
    norm,
    normal,
    normal_quantile,
    sigmoid,
    sqrt,
)
from tests.algebra.vocabulary import (
    A,
    I,
    N,
    S,
    X,
    Z,
    a,
    b,
    c,
    claims_of,
    cost,
    definite,
    fact,
    half,
    i,
    iff,
    implies,
    inv,
    lam,
    n,
    needs,
    p,
    q,
    r,
    reject,
    risk,
    row,
    s,
    sign,
    total,
    ts,
    u,
    unit,
    v,
    w,
    y,
    z,
)

EQUIVALENCES = [
    needs(iff(equal(a * z, a * b), equal(z, b)), a > 0),
    row(a * z <= a * b, z >= b, z <= b, z > b, sign="iff", given=[a < 0]),
    row(
        p * q * q >= (1 - p) * (1 - q) ** 2,
        p >= (1 - q) ** 2 / (q**2 + (1 - q) ** 2),
        p >= 1 - q,
        sign="iff",
    ),
    row(
        equal(q * (1 - q) * (1 - 2 * q), 0),
        t.Or((equal(q, 0), equal(q, half), equal(q, 1))),
        t.Or((equal(q, 0), equal(q, 1))),
        sign="iff",
    ),
    fact(implies(equal(a, 2), equal(a**2, 4)), implies(equal(a**2, 4), equal(a, 2))),
    row(
        equal(q * exp(a), (1 - q) * exp(-a)),
        equal(a, log((1 - q) / q) / 2),
        equal(a, log((1 - q) / q)),
        sign="iff",
        given=unit(q),
    ),
    row(
        (c * q**z) ** 2 <= r,
        z >= log(c / sqrt(r)) / log(1 / q),
        z <= log(c / sqrt(r)) / log(1 / q),
        sign="iff",
        given=[c > 0, r > 0, *unit(q)],
    ),
    row(sigmoid(-z) < c, z > log((1 - c) / c), z < log((1 - c) / c), sign="iff", given=unit(c)),
    row(absolute(z) > b, t.Or((z > b, z < -b)), z > b, sign="iff"),
    row(
        equal(t.Cumulative(normal(b, s**2), a), q),
        equal(a, b + s * normal_quantile(q)),
        equal(a, b + s**2 * normal_quantile(q)),
        sign="iff",
        given=[s > 0, *unit(q)],
    ),
    row(
        equal(X.T * (X * w - y) + lam * w, 0),
        equal(w, inv(X.T * X + lam * I) * X.T * y),
        equal(w, X.T * y),
        sign="iff",
        given=[lam > 0],
    ),
    needs(iff(equal(A * u, A * v), equal(u, v)), t.Property(A, "invertible")),
    row(equal(X * (A.T * A + I), Z), equal(X, Z * inv(A.T * A + I)), equal(X, Z), sign="iff"),
    row(
        equal(A * S - inv(A).T, 0),
        equal(A.T * A, inv(S)),
        equal(A * A.T, inv(S)),
        sign="implies",
        given=definite(S),
    ),
    row(
        equal(total(ts[i]) / q, (N - total(ts[i])) / (1 - q)),
        equal(q, total(ts[i]) / N),
        equal(q, total(ts[i])),
        sign="iff",
        given=unit(q),
    ),
    row(argmin(norm(X * w - y) ** 2, w), inv(X.T * X) * X.T * y, X.T * y),
    fact(
        equal(argmax(-((a - b) ** 2), a), b),
        equal(argmin(-((a - b) ** 2), a), b),
        equal(argmin(a**3, a), 0),
        equal(argmin(a**2 - 1 / a**2, a), 0),
    ),
    row(
        argmax(p * log(z) + q * log(1 - z), z, t.Interval(t.ZERO, t.ONE, True, True)),
        p / (p + q),
        q / (p + q),
        given=[p > 0, q > 0],
    ),
    row(
        argmin(n * log(z) + c / z, z, t.Interval(t.ZERO, t.INFINITY, True, True)),
        c / n,
        c,
        given=[c > 0],
    ),
    row(
        argmax(exp(-((a - b) ** 2)), a),
        argmin(3 * a**2 - 6 * a * b, a),
        argmax(a**2 - 2 * a * b, a),
    ),
    row(
        argmin(risk, a),
        b + s * normal_quantile(p / (p + q)),
        b + s * normal_quantile(q / (p + q)),
        given=[s > 0, p > 0, q > 0],
    ),
    row(
        argmin(cost, a, choices(1, -1, reject)),
        cases((sign, absolute(z) > log((1 - c) / c)), (reject, None)),
        cases((sign, absolute(z) > c), (reject, None)),
        given=[c > 0, c < half],
    ),
]


@pytest.mark.parametrize(("claim", "context", "true"), list(claims_of(EQUIVALENCES)))
def test_only_true_claims_are_proved(claim, context, true):
    assert t.is_well_shaped(claim)
    assert prove(claim, context) is true
