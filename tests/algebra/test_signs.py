"""Inequalities and definiteness."""

from fractions import Fraction

import pytest

from derivations import terms as t
from derivations.algebra import prove, sign_of
from derivations.terms.build import (
    absolute,
    det,
    diag,
    exp,
    grad,
    log,
    norm,
    normal_quantile,
    relate,
    sigmoid,
    tr,
)
from tests.algebra.vocabulary import (
    A,
    B,
    I,
    P,
    R,
    S,
    Ss,
    X,
    a,
    b,
    c,
    centre,
    claims_of,
    definite,
    each,
    fact,
    half,
    i,
    inv,
    lam,
    logistic,
    needs,
    p,
    q,
    s,
    soft,
    total,
    ts,
    u,
    unit,
    v,
    w,
    x,
    y,
)

SIGNS = [
    fact(q**2 + (1 - q) ** 2 > 0, q**2 + (1 - q) ** 2 > half),
    needs(q * (1 - q) > 0, *unit(q)),
    needs(log((1 - c) / c) > 0, c < half, given=[c > 0]),
    needs(normal_quantile(p / (p + q)) < 0, p < q, given=[p > 0, q > 0]),
    fact(s**2 + u.T * u > 0, s**2 - u.T * u > 0, u.T * u > 0, given=[s > 0]),
    needs(total(ts[i]) > 0, each(ts[i] > 0)),
    fact(total((ts[i] - c) ** 2) >= 0, total((ts[i] - c) ** 2) > 0, total(ts[i] ** 3) >= 0),
    fact(a**2 + b**2 >= 2 * a * b, a**2 + b**2 >= 3 * a * b),
    fact(log(1 / q) >= 1 - q, log(1 / q) <= 1 - q, given=unit(q)),
    fact(
        a**2 / b**2 - 1 - log(a**2 / b**2) >= 0,
        a**2 / b**2 - 1 - log(a / b) >= 0,
        given=[a > 0, b > 0],
    ),
    fact(
        p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)) >= 0,
        p * log(p / q) >= 0,
        p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)) <= 0,
        given=[*unit(p), *unit(q)],
    ),
    fact(
        log(p * a + (1 - p) * b) >= p * log(a) + (1 - p) * log(b),
        log(p * a + (1 - p) * b) <= p * log(a) + (1 - p) * log(b),
        given=[a > 0, b > 0, *unit(p)],
    ),
    needs(t.Property(total(Ss[i]), "invertible"), each(t.Property(Ss[i], "positive_definite"))),
    fact(exp(a) >= 1 + a, exp(a) > 1 + a),
    fact(sigmoid(a) * (1 - sigmoid(a)) <= Fraction(1, 4), sigmoid(a) <= half),
    fact(absolute(a + b) <= absolute(a) + absolute(b), absolute(a + b) >= absolute(a)),
    fact((u.T * v) ** 2 <= (u.T * u) * (v.T * v), (u.T * v) ** 2 <= u.T * u),
    fact(u.T * v <= norm(u) * norm(v), u.T * v >= -norm(u)),
    fact(norm(X * w - y) ** 2 + lam * norm(w) ** 2 >= 0, w.T * A * w >= 0, given=[lam > 0]),
    fact(tr(A * A.T) >= 0, tr(A * A) >= 0),
    needs(u.T * S * u >= 0, *definite(S)),
    fact(
        relate(X.T * X + lam * I, "succ", 0),
        relate(X.T * X, "succ", 0),
        relate(X.T * X - lam * I, "succeq", 0),
        given=[lam > 0],
    ),
    needs(relate(X.T * diag(y) * X, "succeq", 0), y > 0),
    needs(t.Property(X.T * X, "invertible"), t.Property(X, "full_column_rank")),
    fact(
        relate(diag(soft) - soft * soft.T, "succeq", 0),
        relate(diag(soft) - soft * soft.T, "succ", 0),
    ),
    needs(relate(diag(x) - x * x.T, "succeq", 0), t.Property(x, "simplex")),
    fact(
        relate(grad(grad(logistic, w), w), "succeq", 0),
        relate(grad(grad(logistic, w), w), "preceq", 0),
    ),
    fact(relate(centre, "succeq", 0), relate(A + A.T, "succeq", 0)),
    fact(
        t.Property(inv(S) + X.T * inv(R) * X, "positive_definite"),
        t.Property(S * P, "positive_definite"),
        given=definite(S, R, P),
    ),
]


@pytest.mark.parametrize(("claim", "context", "true"), list(claims_of(SIGNS)))
def test_only_true_claims_are_proved(claim, context, true):
    assert t.is_well_shaped(claim)
    assert prove(claim, context) is true


@pytest.mark.parametrize(
    ("term", "given", "expected"),
    [
        (exp(a), [], "positive"),
        (-(a**2), [], "nonpositive"),
        (u.T * u, [], "nonnegative"),
        (log(q), unit(q), "negative"),
        (tr(A * B) - tr(B * A), [], "zero"),
        (det(A), [t.Property(A, "invertible")], "nonzero"),
        (a * b, [a > 0], None),
    ],
)
def test_sign_of(term, given, expected):
    assert sign_of(term, t.Context(tuple(given))) == expected
