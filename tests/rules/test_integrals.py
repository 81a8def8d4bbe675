import pytest

from derivations import terms as t
from derivations.rules import gaussian_integrals as gaussian
from derivations.rules import integrals, moments
from derivations.rules.moves import Unproved
from derivations.terms import build as b
from derivations.terms.build import covariance as Cov
from derivations.terms.build import expectation as E
from derivations.terms.build import integral
from derivations.terms.build import variance as Var

a, m, v, x, y = map(t.Symbol, "amvxy")
law, standard = b.normal(m, v), b.normal(0, 1)
N = b.density(law, x)
NORMAL = [v > 0, t.Distributed(x, law)]
BOTH = [t.Random(x), t.Random(y)]
APART = [*BOTH, t.Independent((x,), (y,))]


@pytest.mark.parametrize(
    ("move", "before", "after", "given"),
    [
        (
            integrals.split_integral,
            integral(b.relu(x - a), x, 0, 1),
            integral(x - a, x, a, 1),
            [a > 0, a < 1],
        ),
        (integrals.split_integral, integral(b.relu(x - a), x, 0, 1), None, []),
        (integrals.expand_integral, integral(a * x, x, 0, 1), a * integral(x, x, 0, 1), []),
        (integrals.expand_integral, integral(x**2, x, 0, 1), None, []),
        (integrals.leibniz, b.grad(integral(x**2, x, 0, a), a), a**2, []),
        (integrals.leibniz, integral(x**2, x, 0, a), None, []),
        (integrals.integrate_density, integral(N, x, upper=a), t.Cumulative(law, a), [v > 0]),
        (integrals.integrate_density, integral(N, v, 1, a), None, []),
        (
            gaussian.convolve_gaussians,
            integral(b.density(b.normal(a * x, 1), y) * N, x),
            b.density(b.normal(a * m, 1 + a**2 * v), y),
            [v > 0],
        ),
        (gaussian.convolve_gaussians, integral(b.density(b.normal(x**2, 1), y) * N, x), None, []),
        (gaussian.average_under_density, integral(x**2 * N, x), m**2 + v, [v > 0]),
        (gaussian.average_under_density, integral(x**2 * N, x, 0), None, [v > 0]),
        (
            gaussian.integrate_gaussian,
            integral(b.exp(-(x**2) / 2), x),
            b.sqrt(2 * t.PI) * integral(b.density(standard, x), x),
            [],
        ),
        (gaussian.integrate_gaussian, integral(b.exp(-(x**4)), x), None, []),
        (gaussian.integrate_elementary, integral(b.exp(-a * x), x, 0), 1 / a, [a > 0]),
        (gaussian.integrate_elementary, integral(b.exp(-a * x), x, 0), None, []),
        (gaussian.integrate_elementary, integral(1 / x, x, 0, 1), None, []),
        (
            gaussian.information_as_integral,
            t.Entropy(law),
            -integral(N * b.log(N), x),
            [v > 0],
        ),
        (gaussian.information_as_integral, t.Entropy(b.probability(x)), None, BOTH),
        (moments.use_stated_moments, E(x), m, [*BOTH, b.equal(E(x), m)]),
        (moments.use_stated_moments, E(y), None, [*BOTH, b.equal(E(x), m)]),
        (moments.open_argument, E(y), E(a * x), [t.Random(x), t.Definition(y, a * x)]),
        (moments.open_argument, E(y), None, BOTH),
        (moments.expand_covariance, Var(x - y), Var(x) - 2 * Cov(x, y) + Var(y), BOTH),
        (moments.expand_covariance, Var(x * y), None, BOTH),
        (moments.use_independent_parts, E(x * y), E(x) * E(y), APART),
        (moments.use_independent_parts, E(x * y), None, BOTH),
        (moments.take_out_transpose, E(x * y), None, BOTH),
        (moments.use_known_moments, E(x**3), m**3 + 3 * m * v, NORMAL),
        (moments.use_known_moments, E(b.exp(x)), b.exp(m + v / 2), NORMAL),
        (moments.use_known_moments, E(b.tanh(x)), None, NORMAL),
        (moments.through_expectations, Var(x**2), E(x**4) - E(x**2) ** 2, NORMAL),
        (moments.through_expectations, Var(x), None, NORMAL),
        (moments.use_model, E(y), E(E(y, given=x)), [*NORMAL, t.Distributed(y, b.normal(x, 1))]),
        (moments.use_model, E(x), None, NORMAL),
        (moments.work_out_moments, Var(x**2), 2, [t.Distributed(x, standard)]),
    ],
)
def test_rules(rewrites, move, before, after, given):
    rewrites(move, before, after, given)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("laplace", (1, 2)),
        ("uniform", (1, 3)),
        ("exponential", (2,)),
        ("gamma", (3, 2)),
        ("beta", (2, 3)),
        ("poisson", (2,)),
    ],
)
def test_higher_moments_agree_with_scipy(name, parameters):
    from scipy import stats

    reference = {
        "laplace": stats.laplace(1, 2),
        "uniform": stats.uniform(1, 2),
        "exponential": stats.expon(scale=1 / 2),
        "gamma": stats.gamma(3, scale=1 / 2),
        "beta": stats.beta(2, 3),
        "poisson": stats.poisson(2),
    }[name]
    context = t.Context((t.Distributed(x, b.distribution(name, *parameters)),))
    value = b.rational_value(moments.use_known_moments.rewrite(E(x**4), context))
    assert float(value) == pytest.approx(reference.moment(4))


def test_a_gaussian_integral_must_exist():
    with pytest.raises(Unproved, match="exists only if"):
        gaussian.integrate_gaussian.steps(integral(b.exp(-a * x**2), x), t.Context())
