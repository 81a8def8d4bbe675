"""Rows of hypotheses, then a true claim followed by slips of it."""

from derivations import terms as t
from derivations.terms.build import (
    absolute,
    argmax,
    argmin,
    call,
    cases,
    choices,
    density,
    det,
    diag,
    exp,
    grad,
    hadamard,
    indicator,
    integral,
    inverse,
    log,
    maximum,
    norm,
    normal,
    normal_cdf,
    relu,
    sigmoid,
    softmax,
    sqrt,
    tanh,
    tr,
)
from derivations.terms.build import equal as eq
from tests.judge.vocabulary import (
    REJECT,
    A,
    I,
    S,
    X,
    a,
    b,
    c,
    d,
    define,
    definite,
    derivative,
    eps,
    equals,
    f,
    half,
    i,
    k,
    loss,
    n,
    ones,
    p,
    phi,
    s,
    tiny,
    total,
    u,
    unit,
    v,
    w,
    x,
    xs,
    y,
    z,
)

ROWS = {
    "quadratic": (
        [],
        equals(grad(u.T * A * u, u), (A + A.T) * u, 2 * A * u, (1 + tiny) * (A + A.T) * u),
    ),
    "log det": ([definite(S)], equals(grad(log(det(S)), S), S**-1, S)),
    "hessian": (
        [define(v, softmax(u))],
        equals(grad(grad(log(ones.T * exp(u)), u), u), diag(v) - v * v.T, diag(v)),
    ),
    "jacobian": (
        [],
        equals(
            grad(tanh(X * u), u),
            diag(hadamard(1 / call("cosh", X * u), 1 / call("cosh", X * u))) * X,
            X,
        ),
    ),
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
        equals(
            integral(exp(-a * x**2 + b * x), x),
            sqrt(t.PI / a) * exp(b**2 / (4 * a)),
            sqrt(t.PI / a),
        ),
    ),
    "vector integral": (
        [definite(S)],
        equals(
            integral(u * u.T * exp(-(u.T * S * u) / 2), u),
            (2 * t.PI) ** (n / 2) / sqrt(det(S)) * S**-1,
            (2 * t.PI) ** (n / 2) / sqrt(det(S)) * S,
        ),
    ),
    "double integral": (
        [],
        equals(integral(integral(x * y, y, 0, x), x, 0, a), a**4 / 8, a**4 / 4),
    ),
    "heavy tails": ([], equals(integral(1 / (1 + x**2), x), t.PI, t.PI * (1 + tiny))),
    "singular ends": (
        [a > 0, b > 0],
        equals(
            integral(x ** (a - 1) * (1 - x) ** (b - 1), x, 0, 1),
            call("beta", a, b),
            call("beta", a + 1, b),
        ),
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
    "two optima": (
        [],
        equals(
            argmax(exp(-((x - a) ** 2)), x), argmin(x**2 - 2 * a * x, x), argmin(x**2 - a * x, x)
        ),
    ),
    "a least value": (
        [],
        equals(t.Extremum(x**2 - 2 * a * x, x, t.REALS, "min"), -(a**2), -2 * a**2, 0),
    ),
    "actions": (
        [unit(p), c > 0, c < half],
        equals(
            argmin(
                cases((c, eq(a, REJECT)), (1 - p, eq(a, 1)), (p, None)), a, choices(1, -1, REJECT)
            ),
            cases((1, p > 1 - c), (-1, p < c), (REJECT, None)),
            cases((1, p > c), (-1, p < c), (REJECT, None)),
        ),
    ),
    "a fourth derivative": ([], equals(grad(grad(grad(grad(x**5, x), x), x), x), 120 * x, 60 * x)),
    "a fast wave": (
        [],
        equals(grad(call("sin", 1000 * x), x), 1000 * call("cos", 1000 * x), call("cos", 1000 * x)),
    ),
    "an arbitrary integrand": (
        [],
        equals(integral(derivative(f, x), x, a, b), f(b) - f(a), f(a) - f(b)),
    ),
    "a narrow window": ([], equals(integral(indicator((x - 3) ** 2 < 0.0001), x), 0.02, 0)),
    "soft thresholding": (
        [c > 0],
        equals(
            argmin((x - a) ** 2 / 2 + c * absolute(x), x),
            call("sign", a) * relu(absolute(a) - c),
            a - c * call("sign", a),
        ),
    ),
}
