"""Identities of scalars, sums and products."""

import pytest

from derivations import terms as t
from derivations.algebra import prove
from derivations.terms.build import (
    absolute,
    call,
    cases,
    choices,
    column,
    equal,
    exp,
    indicator,
    log,
    matrix,
    maximum,
    minimum,
    normal_cdf,
    normal_quantile,
    relate,
    relu,
    sigmoid,
    sqrt,
    sum_over,
    tanh,
)
from tests.algebra.vocabulary import (
    N,
    a,
    b,
    c,
    claims_of,
    fact,
    gs,
    i,
    k,
    labels,
    needs,
    oo,
    q,
    row,
    s,
    total,
    ts,
    unit,
    z,
    zs,
)

SCALARS = [
    row((a + b) ** 2, a**2 + 2 * a * b + b**2, a**2 + b**2),
    row((a**2 - b**2) / (a - b), a + b, a - b),
    row((a**500) ** 3 / a, a**1499, a**1500),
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


@pytest.mark.parametrize(("claim", "context", "true"), list(claims_of(SCALARS + SERIES)))
def test_only_true_claims_are_proved(claim, context, true):
    assert t.is_well_shaped(claim)
    assert prove(claim, context) is true
