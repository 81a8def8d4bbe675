"""Rows of hypotheses, then a true claim followed by false ones that hold in most worlds."""

from derivations import terms as t
from derivations.terms.build import (
    call,
    choices,
    covariance,
    det,
    distribution,
    exp,
    indicator,
    log,
    maximum,
    minimum,
    norm,
    normal,
    normal_cdf,
    product_over,
    sigmoid,
    sqrt,
    tanh,
)
from derivations.terms.build import equal as eq
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P
from tests.judge.vocabulary import (
    RANDOM,
    A,
    N,
    Q,
    S,
    X,
    a,
    b,
    definite,
    either,
    equals,
    i,
    iff,
    implies,
    k,
    law,
    m,
    n,
    prop,
    s,
    steps,
    total,
    u,
    v,
    x,
    xs,
    y,
    z,
)

size = norm(u)
softplus = log(1 + exp(x))

ROWS = {
    "norms in many dimensions": ([], [norm(u, "1") <= c * size for c in (sqrt(n), 3)]),
    "a long sum": ([], [total(xs[i]) ** 2 <= c * total(xs[i] ** 2) for c in (N, 10)]),
    "slow growth": ([x > 0], [log(x) < 20 * x ** (t.ONE / 20), log(x) < 20]),
    "a late crossing": ([], [2**N <= N**N + 2, 2**N <= N**4 + 2]),
    "a tall density": ([s > 0, law(x, normal(a, s))], [P(x) <= 1 / sqrt(s), P(x) <= 1]),
    "a limit that is neared": ([x > 0], [(1 + 1 / x) ** x < c for c in (t.EULER, 2.71828)]),
    "a vast softplus": ([], [softplus > x, softplus >= x + t.ONE / 10**6]),
    "a vast root": ([x > 0], [exp(-x) ** (1 / x) >= c for c in (0.3, 0.4)]),
    "a vast tail": (
        [x > 0],
        [exp(x**2 / 2) * (1 - normal_cdf(x)) >= c / (1 + x) for c in (0.3, 1)],
    ),
    "a vast sigmoid": ([x > 0], [exp(x) * (1 - sigmoid(x)) >= c for c in (0.5, 0.6)]),
    "a vast tanh": ([x > 0], [exp(2 * x) * (1 - tanh(x)) >= c for c in (1, 1.1)]),
    "a vast cancellation": ([x > 1], [x * (sqrt(x**2 + 1) - x) >= c for c in (0.4, 0.45)]),
    "equal means": ([a > 0, b > 0], [a + b >= 2 * sqrt(a * b), a + b > 2 * sqrt(a * b)]),
    "equal extremes": ([], [maximum(a, b) >= minimum(a, b), maximum(a, b) > minimum(a, b)]),
    "a tie": ([], [eq(indicator(c) + indicator(y > x), 1) for c in (x >= y, x > y)]),
    "parity": ([], equals(det(-A), (-1) ** n * det(A), det(A), -det(A))),
    "a reflection": ([prop(Q, "orthogonal")], [eq(det(Q) ** 2, 1), eq(det(Q), 1), eq(det(Q), -1)]),
    "semidefinite": (
        [prop(S, "positive_semidefinite")],
        [det(S) >= 0, det(S) > 0, prop(S, "invertible")],
    ),
    "a tall matrix": ([n < m], [call("rank", X) <= n, eq(call("rank", X), n), definite(X.T * X)]),
    "a diagonal one": (
        [definite(S)],
        [det(S) <= product_over(S[i, i], i, n), det(S) < product_over(S[i, i], i, n)],
    ),
    "an oblique projection": ([prop(A, "idempotent")], [eq(A * A * u, A * u), norm(A * u) <= size]),
    "nilpotent": ([], [implies(eq(square, 0), eq(A, 0)) for square in (A.T * A, A * A)]),
    "a root at zero": (
        [],
        steps(implies, eq(x**3, x), either(eq(x**2, 1), eq(x, 0)), eq(x**2, 1)),
    ),
    "a fading factor": ([], steps(iff, eq((x - 1) * exp(x), 0), eq(x, 1), eq(x, 0))),
    "true of numbers": ([], steps(implies, eq(2, 2), eq(x + x, 2 * x), eq(x, 2))),
    "squaring": ([], [step(eq(sqrt(x + 2), x), eq(x + 2, x**2)) for step in (implies, iff)]),
    "a vanishing factor": ([], steps(implies, x < y, a**2 * x <= a**2 * y, a**2 * x < a**2 * y)),
    "parallel vectors": ([], [u.T * v <= size * norm(v), u.T * v < size * norm(v)]),
    "explaining away": (
        [*RANDOM, t.Independent((x,), (y,))],
        [eq(P(x, y, given=on), P(x, given=on) * P(y, given=on)) for on in ((), z)],
    ),
    "a common cause": (
        [*RANDOM, t.Independent((x,), (y,), (z,))],
        [eq(P(x, y, given=on), P(x, given=on) * P(y, given=on)) for on in (z, ())],
    ),
    "uncorrelated": (
        [*RANDOM, eq(covariance(x, y), 0)],
        [eq(E(side * y), E(side) * E(y)) for side in (x, x**2)],
    ),
    "an atom": ([t.Random(x, choices(0, 1, 2))], equals(P(x >= a), 1 - P(x < a), 1 - P(x <= a))),
    "a count": (
        [a > 0, k >= 0, law(x, distribution("poisson", a))],
        equals(P(x >= k), P(x > k - 1), P(x > k)),
    ),
}
