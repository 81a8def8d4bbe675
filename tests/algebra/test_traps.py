"""Steps that a careless normal form would get wrong."""

import pytest

from derivations import terms as t
from derivations.algebra import prove
from derivations.terms.build import (
    absolute,
    argmin,
    call,
    cases,
    det,
    equal,
    exp,
    grad,
    indicator,
    log,
    norm,
    normal,
    product_over,
    relate,
    sqrt,
    tr,
)
from tests.algebra.vocabulary import (
    A,
    B,
    E,
    N,
    P,
    Q,
    R,
    S,
    X,
    a,
    b,
    c,
    capture,
    claims_of,
    definite,
    fact,
    gain,
    half,
    i,
    iff,
    implies,
    inv,
    j,
    k,
    p,
    q,
    row,
    s,
    total,
    ts,
    twice,
    u,
    v,
    z,
)

TRAPS = [
    row(twice(b), b + 2 * a, 3 * b, given=[t.Definition(c, 2 * a), t.Definition(twice(a), a + c)]),
    row(
        capture(k),
        ts[k] * total(ts[j], j),
        total(ts[j] ** 2, j),
        given=[t.Definition(capture(i), total(ts[i] * ts[k], k))],
    ),
    row(grad(cases((0, equal(a, 0)), (a, None)), a), 1, indicator(relate(a, "!=", 0))),
    row(grad(absolute(a), a), call("sign", a), 1),
    fact(grad(a * absolute(a), a) >= 0, grad(a * absolute(a), a) > 0),
    fact(
        cases((log(a) ** 2, a > 0), (1, None)) >= 0, cases((log(a) * 0 + a, a > 0), (a, None)) > 0
    ),
    row(grad(norm(Q) ** 2, Q), 2 * Q, 0, given=[t.Property(Q, "orthogonal")]),
    row(grad(c, a), 2 * a, 0, given=[t.Definition(c, a**2), equal(a, 3)]),
    fact(
        equal(argmin(a**2, a), 0), equal(argmin(a**2 - a**4, a), 0), equal(argmin(a + 1 / a, a), 1)
    ),
    fact(equal(argmin(a - log(a), a), 1), equal(argmin(a - log(a**2) / 2, a), 1)),
    row(E(z**2), s**2, a**2, given=[t.Distributed(z, normal(0, s**2)), equal(z, a)]),
    fact(implies(a > 1, a**2 > 1), iff(a > 1, a**2 > 1), implies(equal(log(2), 1), a > 0)),
    fact(iff(equal(exp(a), exp(b)), equal(a, b)), iff(equal(a**2, b**2), equal(a, b))),
    fact(implies(equal(u, v), equal(X * u, X * v)), iff(equal(u, v), equal(X * u, X * v))),
    fact(implies(equal(u, 0), equal(u.T * v, 0)), implies(equal(u.T * v, 0), equal(u, 0))),
    fact(
        (u - v).T * S * (u - v) >= 0,
        u.T * S * v >= 0,
        (u - v).T * S * (u - v) > 0,
        given=definite(S),
    ),
    fact(norm(u + v) <= norm(u) + norm(v), norm(u + v) >= norm(u) + norm(v)),
    fact(
        relate(P - gain * X * P, "succ", 0),
        relate(P - gain * X * P, "succ", P),
        given=definite(P, R),
    ),
    row(S**half * S**half, S, S * S, given=definite(S)),
    row(call("sin", 2 * a) ** 2, 4 * call("sin", a) ** 2 * (1 - call("sin", a) ** 2), 1),
    row(
        call("vec", A * B * S),
        call("kronecker", S.T, A) * call("vec", B),
        call("kronecker", A, S.T) * call("vec", B),
    ),
    row(tr(call("kronecker", A, R)), tr(A) * tr(R), tr(A) + tr(R)),
    row(call("kronecker", u, v), call("vec", v * u.T), call("vec", u * v.T)),
    row(exp(a), 1 + a + t.BigO(a**2, a), 1 + a + t.BigO(a**3, a), 1 + t.BigO(a**2, a)),
    row(
        log(det(S + a * A)),
        log(det(S)) + a * tr(inv(S) * A) + t.BigO(a**2, a),
        log(det(S)) + t.BigO(a**2, a),
        given=definite(S),
    ),
    fact(
        equal(a**2, t.BigO(a, a)),
        equal(sqrt(a), t.BigO(a, a)),
        equal(a**2 / (a + b), t.BigO(a**2, a)),
    ),
    row(
        product_over(cases((p, ts[i] > 0), (1, None)), i, N),
        p ** total(indicator(ts[i] > 0)),
        p**N,
        given=[p > 0],
    ),
    row((a**N) ** 2, a ** (2 * N), a ** (N + 2)),
]


@pytest.mark.parametrize(("claim", "context", "true"), list(claims_of(TRAPS)))
def test_only_true_claims_are_proved(claim, context, true):
    assert t.is_well_shaped(claim)
    assert prove(claim, context) is true


NINE = t.as_term(9)


@pytest.mark.parametrize(
    "term",
    [NINE**NINE**NINE**NINE, (a + b + c) ** 1000, (a + b + c + p + q) ** 60, (A + B) ** 40, X * X],
)
def test_huge_or_ill_shaped_terms_are_left_unproved(term):
    assert not prove(equal(term, 0), t.Context())
