"""Rows of hypotheses, a true claim, and slips of it that must be refuted."""

from fractions import Fraction

import pytest

from derivations import terms as t
from derivations.judge import judge, plausible
from derivations.terms.build import (
    absolute,
    argmax,
    argmin,
    call,
    cases,
    choices,
    covariance,
    density,
    det,
    diag,
    distribution,
    exp,
    grad,
    hadamard,
    indicator,
    integral,
    inverse,
    laplace,
    log,
    matrix,
    maximum,
    minimum,
    norm,
    normal,
    normal_cdf,
    normal_quantile,
    product_over,
    relu,
    sigmoid,
    softmax,
    sqrt,
    sum_over,
    tanh,
    tr,
)
from derivations.terms.build import equal as eq
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P
from derivations.terms.build import variance as Var

n, m, r, N = (t.Symbol(name, kind="dimension") for name in "nmrN")
i, j, k = (t.Symbol(name, kind="index") for name in "ijk")
a, b, c, p, q, s, x, y, z, eps = map(t.Symbol, [*"abcpqsxyz", r"\epsilon"])


def array(name, rows, columns=t.ONE):
    return t.Symbol(name, t.Shape(rows, columns))


A, B, S, Q = (array(name, n, n) for name in "ABSQ")
u, v, w, mu = (array(name, n) for name in ("u", "v", "w", r"\mu"))
X, Y, R, d, g = array("X", m, n), array("Y", m, n), array("R", m, m), array("d", m), array("g", m)
U, D, V = array("U", m, r), array("D", r, r), array("V", n, r)
I, ones = t.Identity(n), t.Ones(t.Shape(n, t.ONE))
xs, zs, ms = (t.Family(name, t.SCALAR, (N,)) for name in "xzm")
vs = t.Family("v", t.Shape(n, t.ONE), (N,))
f, loss, phi = t.Function("f", t.SCALAR), t.Function("L", t.SCALAR), t.Function(r"\phi")
half, tiny = t.as_term(Fraction(1, 2)), t.as_term(Fraction(1, 10**9))
REJECT = t.Label("reject")


def each(fact):
    return t.Every(fact, i, t.Range(t.ONE, N))


def total(body):
    return sum_over(body, i, N)


def unit(symbol, closed=False):
    return t.Within(symbol, t.Interval(t.ZERO, t.ONE, not closed, not closed))


def either(*parts):
    return t.Or(parts)


def related(sign):
    return lambda left, right, *variables: t.Relation(left, sign, t.as_term(right), variables)


iff, implies, const, propto, succeq = map(related, ("iff", "implies", "const", "propto", "succeq"))
define, prop, law = t.Definition, t.Property, t.Distributed


def definite(subject):
    return prop(subject, "positive_definite")


def equals(left, right, *slips):
    return [eq(left, side) for side in (right, *slips)]


def steps(relation, first, *seconds):
    return [relation(first, second) for second in seconds]


ALGEBRA = {
    "square": ([], equals((a + b) ** 2, a**2 + 2 * a * b + b**2, a**2 + b**2)),
    "a billionth": ([], equals((a + b) * c, a * c + b * c, a * c + b * c * (1 + tiny))),
    "far below float64": ([], equals(a + a, 2 * a, 2 * a + t.as_term(10) ** -30)),
    "a side that is zero": ([], equals(tr(A * B - B * A) / 3, 0, tiny)),
    "signed values": ([], equals(sqrt(x**2), absolute(x), x)),
    "a far breakpoint": ([], equals(minimum(x, 5000), 5000 - relu(5000 - x), x)),
    "a tail": ([], equals(exp(-110 - x**2), exp(-110) / exp(x**2), 2 * exp(-110 - x**2))),
    "cancellation": ([], equals((x + 10**15) ** 2 - 10**30, x**2 + 2 * 10**15 * x, x**2)),
    "ties": ([], equals(indicator(x >= y), 1 - indicator(x < y), indicator(x > y))),
    "a threshold": (
        [],
        equals(indicator(u.T * v > c), indicator(c < v.T * u), indicator(u.T * v > c + tiny)),
    ),
    "order": ([], equals((A * B).T, B.T * A.T, A.T * B.T)),
    "dimensions": ([], equals(tr(I) * m, n * m, 2 * m, (n + 1) * n, 6)),
    "a tall matrix": ([], equals(tr(X * inverse(X.T * X) * X.T), n, m)),
    "woodbury": (
        [definite(S), definite(R)],
        equals(
            inverse(S + X.T * R * X),
            S**-1 - S**-1 * X.T * inverse(R**-1 + X * S**-1 * X.T) * X * S**-1,
            S**-1 - S**-1 * X.T * inverse(R + X * S**-1 * X.T) * X * S**-1,
        ),
    ),
    "determinant": ([], equals(det(I + u * v.T), 1 + v.T * u, 1 - v.T * u)),
    "orthogonal": ([prop(Q, "orthogonal")], equals(det(Q) ** 2 * norm(Q * u), norm(u), det(Q) * norm(u))),
    "projection": (
        [prop(A, "idempotent")],
        equals(tr(A * A * A), call("rank", A), tr(A.T * A)),
    ),
    "square root": ([definite(S)], equals(S**half * S**half, S, I)),
    "simplex": ([prop(u, "simplex")], equals(ones.T * u, 1, u.T * u)),
    "a solved hypothesis": ([eq(u.T * u, 1)], equals((u * u.T) ** 2, u * u.T, I)),
    "an eigenvector": ([eq(A * u, c * u)], equals(A * A * u, c**2 * u, c * u)),
    "blocks": (
        [],
        equals(det(matrix([[A, u], [0, c]])), c * det(A), det(A)),
    ),
    "kronecker": (
        [],
        equals(
            call("vec", X * A * B), call("kronecker", B.T, X) * call("vec", A), call("kronecker", B, X) * call("vec", A)
        ),
    ),
    "svd": (
        [t.TruncatedSvd(X, U, D, V), r < n, n <= m],
        equals(U.T * X, D * V.T, V.T),
    ),
    "entries": ([], equals((A * u)[k], sum_over(A[k, j] * u[j], j, n), sum_over(A[j, k] * u[j], j, n))),
    "a triangular sum": (
        [],
        equals(total(sum_over(xs[j], j, i)), total((N - i + 1) * xs[i]), total((N - i) * xs[i])),
    ),
    "a mean": (
        [define(c, total(xs[i]) / N)],
        equals(total((xs[i] - c) ** 2), total(xs[i] ** 2) - N * c**2, total(xs[i] ** 2) - c**2),
    ),
    "logs of a family": ([], equals(log(product_over(xs[i], i, N)), total(log(xs[i])), total(xs[i]))),
    "a series": ([], equals(sum_over(x**k / call("factorial", k), k, t.INFINITY, 0), exp(x), exp(x) - 1)),
    "a recursion": (
        [each(define(xs[i], cases((a, eq(i, 1)), (b * xs[i - 1], None))))],
        equals(xs[N], a * b ** (N - 1), a * b**N),
    ),
    "signs": ([t.Within(s, choices(-1, 1))], equals(sigmoid(s * x), half + s * (sigmoid(x) - half), sigmoid(x))),
}

CALCULUS = {
    "quadratic": ([], equals(grad(u.T * A * u, u), (A + A.T) * u, 2 * A * u, (1 + tiny) * (A + A.T) * u)),
    "log det": ([definite(S)], equals(grad(log(det(S)), S), S**-1, S)),
    "hessian": (
        [define(v, softmax(u))],
        equals(grad(grad(log(ones.T * exp(u)), u), u), diag(v) - v * v.T, diag(v)),
    ),
    "jacobian": ([], equals(grad(tanh(X * u), u), diag(hadamard(1 / call("cosh", X * u), 1 / call("cosh", X * u))) * X, X)),
    "by an entry": ([], equals(grad(u.T * A * u, u[k]), ((A + A.T) * u)[k], 2 * (A * u)[k])),
    "by a member": ([], equals(grad(total(xs[i] ** 2), xs[k]), 2 * xs[k], 2 * total(xs[i]))),
    "backpropagation": (
        [define(v, A * u), define(w, phi(v) + u)],
        equals(
            grad(loss(w), A),
            hadamard(grad(loss(w), w), t.Apply(phi, (v,), 1)) * u.T,
            hadamard(grad(loss(w), w), phi(v)) * u.T,
        ),
    ),
    "a kink": ([], equals(grad(relu(x), x), indicator(x > 0), indicator(x > 1))),
    "primes": (
        [define(f(z), sigmoid(z))],
        equals(t.Apply(f, (x,), 2), f(x) * (1 - f(x)) * (1 - 2 * f(x)), f(x) * (1 - f(x))),
    ),
    "gaussian integral": (
        [a > 0],
        equals(integral(exp(-a * x**2 + b * x), x), sqrt(t.PI / a) * exp(b**2 / (4 * a)), sqrt(t.PI / a)),
    ),
    "vector integral": (
        [definite(S)],
        equals(
            integral(u * u.T * exp(-(u.T * S * u) / 2), u),
            (2 * t.PI) ** (n / 2) / sqrt(det(S)) * S**-1,
            (2 * t.PI) ** (n / 2) / sqrt(det(S)) * S,
        ),
    ),
    "double integral": ([], equals(integral(integral(x * y, y, 0, x), x, 0, a), a**4 / 8, a**4 / 4)),
    "heavy tails": ([], equals(integral(1 / (1 + x**2), x), t.PI, t.PI * (1 + tiny))),
    "singular ends": (
        [a > 0, b > 0],
        equals(integral(x ** (a - 1) * (1 - x) ** (b - 1), x, 0, 1), call("beta", a, b), call("beta", a + 1, b)),
    ),
    "leibniz": (
        [s > 0],
        equals(
            grad(integral(maximum(y - a, 0) * density(normal(b, s**2), y), y), a),
            normal_cdf((a - b) / s) - 1,
            normal_cdf((a - b) / s),
        ),
    ),
    "taylor": (
        [],
        equals(
            log(det(I + eps * A)),
            eps * tr(A) + t.BigO(eps**2, eps),
            eps * tr(A) + t.BigO(eps**3, eps),
            -eps * tr(A) + t.BigO(eps**2, eps),
        ),
    ),
    "ridge": (
        [c > 0],
        equals(
            argmin(norm(X * w - d) ** 2 + c * norm(w) ** 2, w),
            inverse(X.T * X + c * I) * X.T * d,
            inverse(X.T * X + 2 * c * I) * X.T * d,
            (1 + tiny) * inverse(X.T * X + c * I) * X.T * d,
        ),
    ),
    "a local optimum": ([], equals(argmin(3 * x**4 - 4 * x**3 - 12 * x**2, x), 2, -1, 0)),
    "a bounded optimum": (
        [a > 0, b > 0],
        equals(argmax(a * log(p) + b * log(1 - p), p, unit(p).domain), a / (a + b), b / (a + b)),
    ),
    "two optima": ([], equals(argmax(exp(-((x - a) ** 2)), x), argmin(x**2 - 2 * a * x, x), argmin(x**2 - a * x, x))),
    "a least value": (
        [],
        equals(t.Extremum(x**2 - 2 * a * x, x, t.REALS, "min"), -(a**2), -2 * a**2, 0),
    ),
    "actions": (
        [unit(p), c > 0, c < half],
        equals(
            argmin(cases((c, eq(a, REJECT)), (1 - p, eq(a, 1)), (p, None)), a, choices(1, -1, REJECT)),
            cases((1, p > 1 - c), (-1, p < c), (REJECT, None)),
            cases((1, p > c), (-1, p < c), (REJECT, None)),
        ),
    ),
}

RELATIONS = {
    "a tangent": ([x > 0], [log(x) <= x - 1, log(x) < x - 1, log(x) <= 0.99 * (x - 1)]),
    "cauchy schwarz": (
        [],
        [tr(X.T * Y) <= norm(X) * norm(Y), tr(X.T * Y) <= 0.99 * norm(X) * norm(Y)],
    ),
    "a narrow dip": ([], [(x - 7.3 * a) ** 2 >= 0, (x - 7.3 * a) ** 2 + a**2 >= 1.001 * a**2]),
    "loewner": ([], [succeq(X.T * X, 0), succeq(A.T * A, I), definite(X.T * X)]),
    "convexity": (
        [],
        steps(prop, grad(grad(log(ones.T * exp(u)), u), u), "positive_semidefinite", "invertible", "diagonal"),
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
        [const(log(density(normal(mu, S), u)), -(u.T * S**-1 * u) / 2 + z * u.T * S**-1 * mu, u) for z in (1, 2)],
    ),
    "constant in a matrix": (
        [definite(S)],
        [const(log(density(normal(0, S), u)), -(u.T * S**-1 * u + z * log(det(S))) / 2, S) for z in (1, 2)],
    ),
    "proportional": (
        [s > 0],
        [propto(density(normal(a, s), x), side, x) for side in (exp((a * x - x**2 / 2) / s), exp(-(x**2) / s), 0)],
    ),
    "solving": (
        [unit(p)],
        steps(iff, eq(p * exp(a), (1 - p) * exp(-a)), eq(a, log((1 - p) / p) / 2), eq(a, log((1 - p) / p))),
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
    "open ends": ([unit(q)], steps(iff, eq(q * (1 - q) * (2 * q - 1), 0), eq(q, half), eq(q, half / 2))),
    "a double root": ([], steps(iff, eq(x**2 - 2 * a * x + a**2, 0), eq(x, a), eq(x, -a))),
    "a matrix equation": (
        [definite(S)],
        steps(implies, eq(A * S - inverse(A.T), 0), eq(A.T * A, S**-1), eq(A * A.T, S**-1)),
    ),
    "normal equations": (
        [],
        steps(iff, eq(grad(norm(X * w - d) ** 2, w), 0), eq(w, inverse(X.T * X) * X.T * d), eq(w, X.T * d)),
    ),
    "a null space": ([], [implies(eq(u, v), eq(X * u, X * v)), iff(eq(u, v), eq(X * u, X * v))]),
    "a trivial root": ([], steps(implies, eq(A * u, c * u), eq(u, A * u / c), eq(u, 2 * A * u / c))),
    "an inequality": (
        [unit(p), unit(q)],
        steps(iff, p * q >= (1 - p) * (1 - q), p >= 1 - q, p > 1 - q, p <= 1 - q, p >= 1 - q + tiny),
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
}

RANDOM = [t.Random(x), t.Random(y), t.Random(z)]
LINEAR = [law(u, normal(mu, S)), law(d, normal(X * u + g, R), (u,))]
POSTERIOR = inverse(S**-1 + X.T * R**-1 * X)
BAYES = [
    law(z, distribution("bernoulli", half)),
    law(x, distribution("table", choices(1, 0), cases((p, eq(z, 1)), (1 - p, None)), cases((1 - p, eq(z, 1)), (p, None)))),
    law(y, distribution("bernoulli", z * q + (1 - z) * (1 - q))),
    unit(p),
    unit(q),
]
PPCA = [each(law(zs[i], normal(0, 1))), each(law(vs[i], normal(zs[i] * u, s**2 * I))), s > 0]


def over(variable, body):
    return t.Sum(body, variable, t.Support(variable))


PROBABILITY = {
    "variance": (RANDOM, equals(Var(x - c * y), Var(x) - 2 * c * covariance(x, y) + c**2 * Var(y), Var(x) + c**2 * Var(y))),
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
        equals(P(z, given=x), over(y, P(z, given=y) * P(y, given=x)), P(z), over(y, P(y, given=z) * P(y, given=x))),
    ),
    "a named value": (RANDOM, equals(P(eq(x, a), eq(y, 1)), P(eq(x, a), given=eq(y, 1)) * P(eq(y, 1)), P(eq(x, a)) * P(eq(y, 1)))),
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
        equals(t.Entropy(P(x, y)), t.Entropy(P(x)) + t.Entropy(P(y, given=x), True), t.Entropy(P(x)) + t.Entropy(P(y))),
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
    "a generating function": ([law(x, normal(a, s**2))], equals(E(exp(c * x)), exp(c * a + s**2 * c**2 / 2), exp(c * a))),
    "a tail probability": ([law(x, normal(a, s**2)), s > 0], equals(P(x > c), normal_cdf((a - c) / s), normal_cdf(a - c))),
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
        equals(t.Divergence(normal(a, s**2), normal(0, 1)), (s**2 + a**2 - 1) / 2 - log(s), (s**2 + a**2 - 1) / 2),
    ),
    "normal entropy": ([definite(S)], equals(t.Entropy(normal(mu, S)), log(det(2 * t.PI * t.EULER * S)) / 2, log(det(S)) / 2)),
    "marginal": (LINEAR, equals(P(d), density(normal(X * mu + g, X * S * X.T + R), d), density(normal(X * mu + g, R), d))),
    "marginal as an integral": (LINEAR, equals(P(d), integral(P(d, given=u) * P(u), u), P(d, given=u))),
    "posterior": (
        LINEAR,
        [law(u, normal(POSTERIOR * (X.T * R**-1 * (d - g) + S**-1 * mu), C), (d,)) for C in (POSTERIOR, S)],
    ),
    "an affine map": ([LINEAR[0], define(d, X * u), m <= n], [law(d, normal(X * mu, C)) for C in (X * S * X.T, X * X.T)]),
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
}

ROWS = ALGEBRA | CALCULUS | RELATIONS | PROBABILITY


@pytest.mark.parametrize("name", ROWS)
def test_a_true_claim_passes(name):
    facts, (claim, *_) = ROWS[name]
    judgement = judge(t.Step(claim), t.Context().assume(*facts))
    assert judgement.holds, judgement.reason
    assert plausible(claim, t.Context().assume(*facts))


@pytest.mark.parametrize("name", ROWS)
def test_each_slip_is_refuted(name):
    facts, (_, *slips) = ROWS[name]
    for slip in slips:
        judgement = judge(t.Step(slip), t.Context().assume(*facts), cross_check=True)
        assert (judgement.verdict, judgement.clash) == ("wrong", None), (slip, judgement.reason)
        assert judgement.counterexample
