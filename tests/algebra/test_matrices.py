"""Identities of matrices."""

import pytest

from derivations import terms as t
from derivations.algebra import prove
from derivations.terms.build import (
    absolute,
    column,
    det,
    diag,
    equal,
    hadamard,
    indicator,
    log,
    matrix,
    norm,
    product_over,
    relu,
    sigmoid,
    tr,
)
from tests.algebra.vocabulary import (
    A,
    B,
    I,
    J,
    N,
    P,
    Q,
    R,
    S,
    X,
    Z,
    a,
    b,
    c,
    centre,
    claims_of,
    definite,
    gain,
    hat,
    i,
    inv,
    j,
    joint,
    k,
    lam,
    m,
    n,
    needs,
    ones,
    q,
    r,
    row,
    s,
    soft,
    total,
    ts,
    u,
    v,
    y,
)

MATRICES = [
    row(tr(A * B * S), tr(S * A * B), tr(B * A * S)),
    row(u.T * A * v, tr(A.T * u * v.T), tr(A * u * v.T)),
    needs(equal(u.T * S * v, v.T * S * u), t.Property(S, "symmetric")),
    row(norm(X - y * u.T) ** 2, tr(X * X.T) - 2 * y.T * X * u + (u.T * u) * (y.T * y), tr(X * X.T)),
    row(centre * centre, centre, I),
    needs(equal(u * u.T * u, N * u), equal(u.T * u, N)),
    needs(equal(norm(X * Q), norm(X)), t.Property(Q, "orthogonal")),
    row(X.T * X * u, u, given=[t.Property(X, "orthonormal_columns")]),
    row(X * X.T * X * X.T, X * X.T, J, given=[t.Property(X, "orthonormal_columns")]),
    needs(equal(A * B, B * A), t.Property(A, "diagonal"), t.Property(B, "diagonal")),
    row(hat * hat, hat, J),
    row(tr(J - hat), m - n, 0),
    row(inv(A * B), inv(B) * inv(A), inv(A) * inv(B)),
    row(A * inv(A.T * A), inv(A.T), inv(A)),
    row(
        X.T * inv(X * X.T + lam * J),
        inv(X.T * X + lam * I) * X.T,
        inv(X.T * X + I) * X.T,
        given=[lam > 0],
    ),
    row(
        inv(S + X.T * R * X),
        inv(S) - inv(S) * X.T * inv(inv(R) + X * inv(S) * X.T) * X * inv(S),
        inv(S) - inv(S) * X.T * inv(R + X * inv(S) * X.T) * X * inv(S),
        given=definite(S, R),
    ),
    row(
        inv(A + u * v.T),
        inv(A) - inv(A) * u * v.T * inv(A) / (1 + v.T * inv(A) * u),
        inv(A) - inv(A) * u * v.T * inv(A) / (1 + u.T * inv(A) * v),
    ),
    row(u.T * inv(s**2 * I + u * u.T), u.T / (s**2 + u.T * u), u.T / s**2, given=[s > 0]),
    row(inv(inv(S) + inv(P)), S * inv(S + P) * P, S + P, given=definite(S, P)),
    row(S * inv(S + P) * P, P * inv(S + P) * S, S * P * inv(S + P), given=definite(S, P)),
    row((I - gain * X) * P, inv(inv(P) + X.T * inv(R) * X), P, given=definite(P, R)),
    row(
        (I - gain * X) * P * (I - gain * X).T + gain * R * gain.T,
        (I - gain * X) * P,
        P,
        given=definite(P, R),
    ),
    row(
        gain, inv(inv(P) + X.T * inv(R) * X) * X.T * inv(R), P * X.T * inv(R), given=definite(P, R)
    ),
    row(det(A + u * v.T), det(A) * (1 + v.T * inv(A) * u), det(A) * (1 + u.T * inv(A) * v)),
    row(det(I + X.T * Z), det(J + Z * X.T), det(J + Z * Z.T)),
    row(
        log(det(c * A * S * A.T)),
        n * log(c) + 2 * log(absolute(det(A))) - log(det(inv(S))),
        log(c) + log(det(A * S * A.T)),
        given=[c > 0, *definite(S)],
    ),
    row(
        inv(matrix([[a, b], [c, r]])),
        matrix([[r, -b], [-c, a]]) / (a * r - b * c),
        matrix([[r, -c], [-b, a]]) / (a * r - b * c),
    ),
    row(
        column(u, y).T * joint * column(u, y),
        u.T * S * u + 2 * y.T * X * u + y.T * R * y,
        u.T * S * u + y.T * R * y,
    ),
    row(det(joint), det(S) * det(R - X * inv(S) * X.T), det(S) * det(R), given=definite(S)),
    row(
        column(u, y).T * inv(joint) * column(u, y),
        u.T * inv(S) * u
        + (y - X * inv(S) * u).T * inv(R - X * inv(S) * X.T) * (y - X * inv(S) * u),
        u.T * inv(S) * u,
        given=definite(S, R),
    ),
    row(total(total(A[i, j] * u[i] * v[j], j, n), i, n), u.T * A * v, v.T * A * u),
    row(total(ts[i] * ts[k]), ts[k] * total(ts[j], j), total(ts[i] ** 2)),
    row(
        total(total((ts[i] - ts[j]) ** 2, j)), 2 * N * total(ts[i] ** 2) - 2 * total(ts[i]) ** 2, 0
    ),
    row(total(sigmoid(ts[i])) + total(sigmoid(-ts[i])), N, 1),
    row(total(lam / (lam + ts[i])), N - total(ts[i] / (lam + ts[i])), N),
    row(ones.T * soft, 1, n),
    row(diag(u) * v, hadamard(v, u), u),
    row(log(product_over(q ** ts[i], i, N)), total(ts[i]) * log(q), N * log(q), given=[q > 0]),
    row(total(ts[i] * indicator(ts[i] > 0)), total(relu(ts[i])), total(ts[i])),
]


@pytest.mark.parametrize(("claim", "context", "true"), list(claims_of(MATRICES)))
def test_only_true_claims_are_proved(claim, context, true):
    assert t.is_well_shaped(claim)
    assert prove(claim, context) is true
