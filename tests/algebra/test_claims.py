"""True claims that must be proved, each beside near misses that must not be."""

import math
from fractions import Fraction

import pytest

from derivations import terms as t
from derivations.algebra import prove, sign_of
from derivations.terms import Relation as Rel
from derivations.terms.build import (
    absolute,
    argmax,
    argmin,
    call,
    cases,
    choices,
    column,
    covariance,
    density,
    det,
    diag,
    distribution,
    equal,
    exp,
    expectation,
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
    probability,
    product_over,
    relate,
    relu,
    sigmoid,
    softmax,
    sqrt,
    sum_over,
    tanh,
    tr,
    variance,
)


def symbols(names, rows=t.ONE, columns=t.ONE):
    return [t.Symbol(name, t.Shape(rows, columns)) for name in names.split()]


n, m, N = (t.Symbol(name, kind="dimension") for name in "nmN")
i, j, k = (t.Symbol(name, kind="index") for name in "ijk")
a, b, c, p, q, r, s, z, lam = symbols(r"a b c p q r s z \lambda")
u, v, w, x, mu = symbols(r"u v w x \mu", n)
y, h = symbols("y h", m)
A, B, S, P, Q = symbols("A B S P Q", n, n)
X, Z = symbols("X Z", m, n)
(R,) = symbols("R", m, m)
I, J = t.Identity(n), t.Identity(m)
ones = t.Ones(t.Shape(n, t.ONE))
xs = t.Family("x", x.size, (N,))
ts, zs, ms, ss = (t.Family(name, t.SCALAR, (N,)) for name in "tzms")
phi, loss = t.Function(r"\phi"), t.Function(r"\ell", t.SCALAR)
E, Pr, inv, half, oo = expectation, probability, inverse, Fraction(1, 2), math.inf


def each(fact):
    return t.Every(fact, i, t.Range(t.ONE, N))


def total(body, index=i, count=N):
    return sum_over(body, index, count)


def definite(*subjects):
    return [t.Property(subject, "positive_definite") for subject in subjects]


def iff(left, right):
    return Rel(left, "iff", right)


def implies(left, right):
    return Rel(left, "implies", right)


def unit(value):
    return [value > 0, value < 1]


def row(left, right, *misses, given=(), sign="=", variables=()):
    """left sign right holds, and fails with each of the misses for right."""
    sides = map(t.as_term, (right, *misses))
    true, *false = (Rel(t.as_term(left), sign, side, variables) for side in sides)
    return true, false, given


def needs(claim, *hypotheses, given=()):
    """The claim holds under the hypotheses, and not without them."""
    return claim, None, (given, hypotheses)


def fact(claim, *misses, given=()):
    return claim, misses, given


bell = density(normal(b, s**2), z)
risk = integral((p * maximum(z - a, 0) + q * maximum(a - z, 0)) * bell, z)
hat = X * inv(X.T * X) * X.T
centre = I - ones * ones.T / n
soft = softmax(x)
gain = P * X.T * inv(X * P * X.T + R)
logistic = total(log(1 + exp(-ts[i] * w.T * xs[i])))
mean = ones.T * x / n
spread = sqrt(norm(x - mean * ones) ** 2 / n + c)
normed = (x - mean * ones) / spread
joint = matrix([[S, X.T], [X, R]])
reject = t.Label("D")
cost = cases((c, equal(a, reject)), (sigmoid(-a * z), None))
sign = call("sign", z)

SCALARS = [
    row((a + b) ** 2, a**2 + 2 * a * b + b**2, a**2 + b**2),
    row((a**2 - b**2) / (a - b), a + b, a - b),
    row(sqrt(a**2), absolute(a), a),
    needs(equal(sqrt(a**2), a), a > 0),
    row(log(a**2), 2 * log(absolute(a)), log(absolute(a))),
    row(log(1 - q), -log(1 / (1 - q)), log(q - 1)),
    row(sqrt(2 * t.PI * s**2), s * sqrt(2) * sqrt(t.PI), s * 2 * sqrt(t.PI), given=[s > 0]),
    row(exp(a / (a + b)) * exp(b / (a + b)), t.EULER, 1),
    needs(equal((a**2) ** b, a ** (2 * b)), a > 0),
    row(tanh(a), 2 * sigmoid(2 * a) - 1, 2 * sigmoid(a) - 1),
    row(log(call("cosh", a)), a + log(1 + exp(-2 * a)) - log(2), a + log(1 + exp(-2 * a))),
    row(normal_cdf(-a), 1 - normal_cdf(a), normal_cdf(a)),
    row(normal_cdf(normal_quantile(q)), q, 1 - q),
    row(call("gamma", a + 1), a * call("gamma", a), call("gamma", a), given=[a > 0]),
    row(relu(a) - relu(-a), a, absolute(a)),
    row(maximum(a, maximum(b, c)), maximum(maximum(a, c), b), maximum(a, minimum(b, c))),
    row(absolute(a), cases((a, a > 0), (-a, None)), cases((a, a > 1), (-a, None))),
    row(a * indicator(a >= 0), relu(a), a),
    row(indicator(a > 0) + indicator(a <= 0), 1, indicator(a > 0) + indicator(a < 0)),
    row(cases((1, equal(a, 0)), (a / a, None)), 1, cases((0, equal(a, 0)), (1, None))),
    row(matrix([[1, -1, 0], [0, 0, 1]]) * relu(column(a, -a, b)), column(a, relu(b)), column(a, b)),
    needs(equal(a**2, a), t.Within(a, choices(0, 1))),
    needs(
        equal(sigmoid(a * z), sigmoid(z) ** ((1 + a) / 2) * sigmoid(-z) ** ((1 - a) / 2)),
        t.Within(a, choices(-1, 1)),
    ),
    needs(equal(a * c + b * c, c), equal(a + b, 1)),
]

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

network = [t.Definition(h, X * x + y), t.Definition(r, loss(phi(h) + h))]
DERIVATIVES = [
    row(grad(log(sigmoid(a)), a), sigmoid(-a), sigmoid(a)),
    row(grad(norm(X * w - y) ** 2, w), 2 * X.T * (X * w - y), X.T * (X * w - y)),
    row(grad(grad(w.T * A * w, w), w), A + A.T, 2 * A),
    row(grad(u.T * u, u), 2 * u, 0, given=[equal(u.T * u, 1)]),
    row(grad(log(det(A.T * A)), A), 2 * inv(A).T, 2 * inv(A)),
    row(grad(u.T * inv(A) * v, A), -inv(A).T * u * v.T * inv(A).T, -inv(A) * u * v.T * inv(A)),
    row(
        grad(log(density(normal(mu, S), x)), S),
        (inv(S) * (x - mu) * (x - mu).T * inv(S) - inv(S)) / 2,
        -inv(S) / 2,
        given=definite(S),
    ),
    row(grad(norm(w), w), w / norm(w), w),
    row(grad(soft, x), diag(soft) - soft * soft.T, diag(soft)),
    row(grad(-u.T * log(soft), x), soft - u, u - soft, given=[t.Property(u, "simplex")]),
    row(grad(x.T * A * x, x[k]), ((A + A.T) * x)[k], (2 * A * x)[k]),
    row(grad(total(ts[i] ** 2), ts[k]), 2 * ts[k], 2 * total(ts[i])),
    row(grad(logistic, w), -total(sigmoid(-ts[i] * w.T * xs[i]) * ts[i] * xs[i]), total(xs[i])),
    row(grad(r, X), grad(r, h) * x.T, y * x.T, given=network),
    row(
        grad(r, h),
        hadamard(t.At(grad(loss(y), y), y, phi(h) + h), t.Apply(phi, (h,), 1) + t.Ones(h.size)),
        t.Apply(phi, (h,), 1),
        given=network,
    ),
    row(
        grad(u.T * normed, x),
        (u - ones.T * u / n * ones - u.T * normed / n * normed) / spread,
        u / spread,
        given=[c > 0],
    ),
    row(
        grad(tr(Z.T * softmax(X)), X),
        hadamard(softmax(X), Z - hadamard(Z, softmax(X)) * ones * ones.T),
        hadamard(softmax(X), Z),
    ),
    row(grad(relu(a), a), indicator(a > 0), 1),
    row(
        log(density(normal(mu, S), x)),
        -x.T * inv(S) * x / 2 + x.T * inv(S) * mu,
        -x.T * inv(S) * x / 2,
        sign="const",
        variables=(x,),
        given=definite(S),
    ),
    row(
        density(normal(b, s), a),
        exp(-(a**2) / (2 * s) + a * b / s),
        exp(-(a**2) / s),
        sign="propto",
        variables=(a,),
    ),
]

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

INTEGRALS = [
    row(integral(bell, z), 1, s, given=[s > 0]),
    row(integral((z - a) ** 2 * bell, z), s**2 + (a - b) ** 2, s**2, given=[s > 0]),
    row(
        integral(exp(-a * z**2 + b * z), z),
        sqrt(t.PI / a) * exp(b**2 / (4 * a)),
        sqrt(t.PI / a),
        given=[a > 0],
    ),
    row(grad(risk, a), (p + q) * t.Cumulative(normal(b, s**2), a) - p, p, given=[s > 0]),
    row(grad(integral(maximum(z - a, 0) * phi(z), z), a), -integral(phi(z), z, a, oo), 0),
    row(grad(integral(indicator(z > a) * phi(z), z), a), -phi(a), 0),
    row(integral(phi(z), z, a, b) + integral(phi(z), z, b, c), integral(phi(r), r, a, c), 0),
    row(integral(z**2, z, 0, a), a**3 / 3, a**3),
    row(
        t.Cumulative(laplace(b, s), a),
        cases((exp((a - b) / s) / 2, a < b), (1 - exp((b - a) / s) / 2, None)),
        exp((a - b) / s) / 2,
        given=[s > 0],
    ),
    row(integral(absolute(z - b) * density(laplace(b, s), z), z), s, 2 * s, given=[s > 0]),
    row(integral(z * density(distribution("beta", a, b), z), z, 0, 1), a / (a + b), b / (a + b)),
    row(
        integral(exp(-x.T * S * x / 2 + u.T * x), x),
        (2 * t.PI) ** (n / 2) / sqrt(det(S)) * exp(u.T * inv(S) * u / 2),
        (2 * t.PI) ** (n / 2) / sqrt(det(S)),
        given=definite(S),
    ),
    row(
        t.Divergence(normal(a, p**2), normal(b, q**2)),
        log(q / p) + (p**2 + (a - b) ** 2) / (2 * q**2) - half,
        log(p / q),
        given=[p > 0, q > 0],
    ),
    row(
        t.Divergence(normal(u, S), normal(v, P)),
        (tr(inv(P) * S) + (u - v).T * inv(P) * (u - v) - n + log(det(P) / det(S))) / 2,
        0,
        given=definite(S, P),
    ),
]

coin = [
    t.Distributed(c, distribution("bernoulli", half)),
    t.Distributed(a, distribution("bernoulli", cases((p, equal(c, 1)), (q, None))), (c,)),
]
factor = [s > 0, t.Distributed(z, normal(0, 1)), t.Distributed(x, normal(z * u, s**2 * I), (z,))]
linear = [
    *definite(S, R),
    t.Distributed(x, normal(mu, S)),
    t.Distributed(y, normal(X * x + h, R), (x,)),
]
posterior = inv(inv(S) + X.T * inv(R) * X)
free = [t.Random(a), t.Random(b), t.Random(c)]
sample = [each(t.Distributed(ts[i], normal(b, s**2))), s > 0]
latent = [
    s > 0,
    each(t.Distributed(zs[i], normal(0, 1))),
    each(t.Distributed(xs[i], normal(zs[i] * u, s**2 * I), (zs[i],))),
    each(t.Random(zs[i], law="q")),
    t.Definition(ms[i], E(zs[i], over=[zs[i]], law="q")),
    t.Definition(ss[i], E(zs[i] ** 2, over=[zs[i]], law="q")),
]
bound = total(E(log(Pr(zs[i], xs[i])), over=[zs[i]], law="q")) / N
guess = Pr(b, law="q")
elbo = t.Sum(guess * log(Pr(a, b) / guess), b, t.Support(b))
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


gs, labels = t.Family("g", t.SCALAR, (N,)), [each(t.Within(f[i], choices(-1, 1))) for f in (ts, zs)]
SERIES = [
    row(total(ts[i]), ts[1] + sum_over(ts[i], i, N, 2), sum_over(ts[i], i, N, 2)),
    row(total(ts[i]), ts[N] + sum_over(ts[i], i, N - 1), ts[1] + sum_over(ts[i], i, N - 1)),
    row(sum_over(ts[i] - ts[i - 1], i, N, 2), ts[N] - ts[1], ts[1] - ts[N], 0),
    row(sum_over(ts[i + 1], i, N - 1), total(ts[i]) - ts[1], total(ts[i]) - ts[N]),
    row(total(i**2), N * (N + 1) * (2 * N + 1) / 6, N * (N + 1) / 2),
    row(
        sum_over(q**i, i, N - 1, 0),
        (1 - q**N) / (1 - q),
        (1 - q ** (N + 1)) / (1 - q),
        given=unit(q),
    ),
    needs(equal(sum_over(q**i, i, oo, 0), 1 / (1 - q)), q < 1, given=[q > 0]),
    row(total(ts[i] * indicator(relate(i, "!=", k))), total(ts[i]) - ts[k], total(ts[i])),
    row(
        gs[k],
        a * (a * gs[k - 2] + ts[k - 1]) + ts[k],
        a * gs[k - 2] + ts[k],
        given=[t.Definition(gs[i], a * gs[i - 1] + ts[i])],
    ),
    needs(
        equal(
            total(exp(-a * ts[i] * zs[i])),
            N * exp(-a) + (exp(a) - exp(-a)) * total(indicator(relate(ts[i], "!=", zs[i]))),
        ),
        *labels,
    ),
    fact(log(total(exp(ts[i]))) >= ts[k], total(ts[i]) >= ts[k]),
    fact(
        ts[k] > 0,
        ts[N] > 0,
        given=[t.Every(ts[i] > 0, i, t.Range(t.ONE, N - 1)), t.Within(k, t.Range(t.ONE, N - 1))],
    ),
]

twice, capture = t.Function("f", t.SCALAR), t.Function("g", t.SCALAR)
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
    fact(implies(a > 1, a**2 > 1), iff(a > 1, a**2 > 1), implies(equal(t.ONE, 2), a > 0)),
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

ROWS = [
    *SCALARS,
    *SIGNS,
    *MATRICES,
    *DERIVATIVES,
    *EQUIVALENCES,
    *INTEGRALS,
    *PROBABILITY,
    *SERIES,
    *TRAPS,
]


def expectations():
    for claim, misses, given in ROWS:
        if misses is None:
            yield claim, t.Context((*given[0], *given[1])), True
            yield claim, t.Context(tuple(given[0])), False
        else:
            yield claim, t.Context(tuple(given)), True
            yield from ((miss, t.Context(tuple(given)), False) for miss in misses)


@pytest.mark.parametrize(("claim", "context", "expected"), list(expectations()))
def test_only_true_claims_are_proved(claim, context, expected):
    assert t.is_well_shaped(claim)
    assert prove(claim, context) is expected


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


NINE = t.as_term(9)


@pytest.mark.parametrize(
    "term",
    [NINE**NINE**NINE**NINE, (a + b + c) ** 1000, (a + b + c + p + q) ** 60, (A + B) ** 40, X * X],
)
def test_huge_or_ill_shaped_terms_are_left_unproved(term):
    assert not prove(equal(term, 0), t.Context())
