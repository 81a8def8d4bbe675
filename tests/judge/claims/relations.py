"""Rows of hypotheses, then a true claim followed by slips of it."""

from derivations import terms as t
from derivations.terms.build import (
    choices,
    density,
    det,
    exp,
    grad,
    inverse,
    log,
    matrix,
    norm,
    normal,
    normal_cdf,
    normal_quantile,
    relu,
    sigmoid,
    tanh,
    tr,
)
from derivations.terms.build import equal as eq
from tests.judge.vocabulary import (
    A,
    B,
    D,
    I,
    N,
    R,
    S,
    U,
    V,
    X,
    Y,
    a,
    array,
    b,
    c,
    const,
    d,
    definite,
    each,
    either,
    half,
    i,
    iff,
    implies,
    m,
    mu,
    n,
    ones,
    p,
    prop,
    propto,
    q,
    r,
    s,
    steps,
    succeq,
    tiny,
    total,
    u,
    unit,
    v,
    w,
    x,
    xs,
)

ROWS = {
    "a tangent": ([x > 0], [log(x) <= x - 1, log(x) < x - 1, log(x) <= 0.99 * (x - 1)]),
    "cauchy schwarz": (
        [],
        [tr(X.T * Y) <= norm(X) * norm(Y), tr(X.T * Y) <= 0.99 * norm(X) * norm(Y)],
    ),
    "a narrow dip": ([], [(x - 7.3 * a) ** 2 >= 0, (x - 7.3 * a) ** 2 + a**2 >= 1.001 * a**2]),
    "loewner": ([], [succeq(X.T * X, 0), succeq(A.T * A, I), definite(X.T * X)]),
    "convexity": (
        [],
        steps(
            prop,
            grad(grad(log(ones.T * exp(u)), u), u),
            "positive_semidefinite",
            "invertible",
            "diagonal",
        ),
    ),
    "eckart young": (
        [t.TruncatedSvd(X, U, D, V), r < n, n <= m],
        [
            norm(X - array("G", m, r) * array("H", r, n)) >= norm(X - U * D * V.T),
            norm(X - array("G", m, r) * array("H", r, n)) <= norm(X - U * D * V.T),
        ],
    ),
    "constant": (
        [definite(S)],
        [
            const(log(density(normal(mu, S), u)), -(u.T * S**-1 * u) / 2 + z * u.T * S**-1 * mu, u)
            for z in (1, 2)
        ],
    ),
    "constant in a matrix": (
        [definite(S)],
        [
            const(log(density(normal(0, S), u)), -(u.T * S**-1 * u + z * log(det(S))) / 2, S)
            for z in (1, 2)
        ],
    ),
    "proportional": (
        [s > 0],
        [
            propto(density(normal(a, s), x), side, x)
            for side in (exp((a * x - x**2 / 2) / s), exp(-(x**2) / s), 0)
        ],
    ),
    "solving": (
        [unit(p)],
        steps(
            iff,
            eq(p * exp(a), (1 - p) * exp(-a)),
            eq(a, log((1 - p) / p) / 2),
            eq(a, log((1 - p) / p)),
        ),
    ),
    "a lost root": ([], steps(implies, eq(x**2, a**2), either(eq(x, a), eq(x, -a)), eq(x, a))),
    "three roots": (
        [unit(q, closed=True)],
        steps(
            iff,
            eq(1 - q, (1 - q) ** 2 / (q**2 + (1 - q) ** 2)),
            t.Within(q, choices(0, half, 1)),
            t.Within(q, choices(half, 1)),
            t.Within(q, choices(0, half)),
            t.Within(q, choices(0, 1)),
        ),
    ),
    "open ends": (
        [unit(q)],
        steps(iff, eq(q * (1 - q) * (2 * q - 1), 0), eq(q, half), eq(q, half / 2)),
    ),
    "a double root": ([], steps(iff, eq(x**2 - 2 * a * x + a**2, 0), eq(x, a), eq(x, -a))),
    "a matrix equation": (
        [definite(S)],
        steps(implies, eq(A * S - inverse(A.T), 0), eq(A.T * A, S**-1), eq(A * A.T, S**-1)),
    ),
    "normal equations": (
        [],
        steps(
            iff,
            eq(grad(norm(X * w - d) ** 2, w), 0),
            eq(w, inverse(X.T * X) * X.T * d),
            eq(w, X.T * d),
        ),
    ),
    "a null space": ([], [implies(eq(u, v), eq(X * u, X * v)), iff(eq(u, v), eq(X * u, X * v))]),
    "a trivial root": (
        [],
        steps(implies, eq(A * u, c * u), eq(u, A * u / c), eq(u, 2 * A * u / c)),
    ),
    "an inequality": (
        [unit(p), unit(q)],
        steps(
            iff, p * q >= (1 - p) * (1 - q), p >= 1 - q, p > 1 - q, p <= 1 - q, p >= 1 - q + tiny
        ),
    ),
    "a negative factor": (
        [unit(p), c > 0],
        steps(iff, p**x <= c, x >= log(c) / log(p), x <= log(c) / log(p)),
    ),
    "a quantile": (
        [a > 0, b > 0, s > 0],
        steps(
            iff,
            eq(normal_cdf((x - c) / s), a / (a + b)),
            eq(x, c + s * normal_quantile(a / (a + b))),
            eq(x, c + s * normal_quantile(b / (a + b))),
        ),
    ),
    "binary data": (
        [unit(p), each(t.Within(xs[i], choices(0, 1)))],
        steps(
            implies,
            eq(total(xs[i]) / p, (N - total(xs[i])) / (1 - p)),
            eq(p, total(xs[i]) / N),
            eq(p, total(xs[i]) / (N - 1)),
        ),
    ),
    "a saturating sigmoid": ([], [sigmoid(x) < 1, sigmoid(x) < 0.9999]),
    "a saturating tanh": ([], [tanh(x) < 1, relu(x) > 0]),
    "a saturating distribution function": ([], [normal_cdf(x) < 1, x**2 > 0]),
    "a whole number": ([], [N >= 1, N >= 2, N <= 20]),
    "a far root": (
        [],
        steps(implies, eq(x**2 - 1001 * x + 1000, 0), t.Within(x, choices(1, 1000)), eq(x, 1)),
    ),
    "a small region": ([a > 0, b > 0, a + b < 0.001], [a < 0.001, a < 0.00001]),
    "operator monotone": (
        [succeq(A, B), definite(A), definite(B)],
        [succeq(B**-1, A**-1), succeq(A * A, B * B)],
    ),
    "a definite block matrix": (
        [definite(matrix([[S, X.T], [X, R]]))],
        [definite(R - X * S**-1 * X.T), det(R - X * S**-1 * X.T) > 1],
    ),
}
