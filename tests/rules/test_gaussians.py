"""Completing the square, and linear-Gaussian models."""

import pytest

from derivations import rules
from derivations import terms as t
from derivations.rules.gaussians import affine_parts, normalised, precision_of
from derivations.terms.build import (
    as_term,
    density,
    equal,
    exp,
    inverse,
    log,
    norm,
    normal,
)
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P
from derivations.terms.build import variance as Var

n, m = (t.Symbol(name, kind="dimension") for name in "nm")
a, c, x, y, z = map(t.Symbol, "acxyz")
u, h, mu = (t.Symbol(name, t.Shape(n, t.ONE)) for name in ("u", "h", r"\mu"))
v = t.Symbol("v", t.Shape(m, t.ONE))
A, S, R = t.Symbol("A", t.Shape(m, n)), t.Symbol("S", t.Shape(n, n)), t.Symbol("R", t.Shape(m, m))
I, half, law = t.Identity(n), as_term(1) / 2, t.Distributed

DEFINITE = [t.Property(S, "positive_definite"), t.Property(R, "positive_definite")]
LINEAR = [*DEFINITE, law(u, normal(mu, S)), law(v, normal(A * u, R))]
CHAIN = [law(z, normal(0, 1)), law(x, normal(z, 1)), law(y, normal(x, 3))]
CURVED = [law(z, normal(0, 1)), law(x, normal(z**2, 1))]
C = inverse(inverse(S) + A.T * inverse(R) * A)


def form(residual, precision):
    return -t.Mul((half, residual.T, precision, residual))


ROWS = [
    (
        rules.collect_quadratic(u),
        [],
        -half * norm(v - A * u) ** 2,
        -half * u.T * A.T * A * u + u.T * A.T * v,
    ),
    (
        rules.collect_quadratic(u),
        [],
        -half * (a * norm(u - h) ** 2 + c * u.T * u),
        -half * (a + c) * norm(u) ** 2 + a * u.T * h,
    ),
    (rules.collect_quadratic(x), [], x**3, None),
    (
        rules.collect_linear(u),
        DEFINITE,
        u.T * S * h + a - mu.T * S * u,
        t.Add((t.Mul(((S * (h - mu)).T, u)), a)),
    ),
    (rules.collect_linear(u), [], u.T * u + h.T * u, None),
    (rules.complete_square(u), DEFINITE, form(u, S) + u.T * h, form(u - inverse(S) * h, S)),
    (rules.complete_square(x), [], -(x**2) + 2 * a * x, -((x - a) ** 2)),
    (rules.complete_square(x), [], exp(x), None),
    (rules.recognise_gaussian(u), DEFINITE, form(u - h, S), log(density(normal(h, inverse(S)), u))),
    (rules.recognise_gaussian(u), [], -half * norm(u - h) ** 2, log(density(normal(h, I), u))),
    (rules.recognise_gaussian(x), [], -((2 * x - a) ** 2), None),
    (rules.recognise_gaussian(x), [], -(x**2) + x, None),
    (
        rules.condition_gaussian,
        LINEAR,
        P(u, given=v),
        density(normal(C * (A.T * inverse(R) * v + inverse(S) * mu), C), u),
    ),
    (rules.condition_gaussian, CURVED, P(z, given=x), None),
    (rules.condition_gaussian, CHAIN, P(x, given=y), None),
    (rules.marginalise_gaussian, LINEAR, P(v), density(normal(E(v), Var(v)), v)),
    (rules.marginalise_gaussian, CHAIN, P(y, given=z), density(normal(E(y, z), Var(y, z)), y)),
    (rules.marginalise_gaussian, CURVED, P(x), None),
    (rules.marginalise_gaussian, CURVED, P(z, given=x), None),
    (rules.marginalise_gaussian, CHAIN, P(y, given=z > 0), None),
]


@pytest.mark.parametrize(
    ("move", "line"),
    [
        (rules.complete_square(u), form(u, A.T * A) + u.T * h),
        (rules.recognise_gaussian(x), a * x**2),
    ],
)
def test_a_missing_hypothesis_is_reported(move, line):
    with pytest.raises(rules.NotApplicable):
        move.steps(line, t.Context())


@pytest.mark.parametrize(("constant", "sign"), [(half * log(2 * t.PI), "="), (log(t.PI), "const")])
def test_only_the_right_constant_makes_an_exponent_a_density(constant, sign):
    (step,) = rules.recognise_gaussian(x).steps(-half * (x - a) ** 2 - constant, t.Context())
    assert (step.claim.sign, step.claim.right) == (sign, log(density(normal(a, 1), x)))


def test_the_parts_of_a_collected_line_are_read_off():
    assert precision_of(form(u, S) + u.T * h, u) == S
    assert precision_of(-half * (a + c) * norm(u) ** 2, u) == a + c
    assert affine_parts(h.T * u + a, u) == (h, a)
    with pytest.raises(rules.NotApplicable):
        precision_of(h.T * u + a, u)
    with pytest.raises(rules.NotApplicable):
        affine_parts(form(u, S) + a, u)


def test_only_densities_are_normalised():
    left, right = P(z, given=x), density(normal(x, 1), z)
    assert normalised(t.Relation(log(left), "const", log(right), (z,))) == equal(left, right)
    assert normalised(t.Relation(left, "propto", right, (z,))) == equal(left, right)
    assert normalised(t.Relation(left, "propto", exp(-(z**2)), (z,))) is None


@pytest.mark.parametrize(("move", "given", "before", "after"), ROWS)
def test_a_rule_rewrites_just_what_it_should(rewrites, move, given, before, after):
    rewrites(move, before, after, given)
