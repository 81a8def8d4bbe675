"""The named distributions: log densities, means, variances and quantiles."""

from __future__ import annotations

from collections.abc import Hashable

from derivations import terms as t
from derivations.rules.monomials import (
    Monomial,
    canonical,
    is_zero,
    monomial,
    monomials,
    summands,
    total,
)
from derivations.rules.moves import NotApplicable, Rewrite, holds, rule
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build
from derivations.terms.build import call, log


def log_density(distribution: t.Distribution, x: Term) -> Term:
    match distribution.name, distribution.parameters:
        case "normal", (mean, variance):
            return _log_normal(_residual(x, mean), variance)
        case "laplace", (location, scale):
            return -log(2 * scale) - build.absolute(x - location) / scale
        case "exponential", (rate,):
            return log(rate) - rate * x
        case "gamma", (shape, rate):
            return shape * log(rate) - log(call("gamma", shape)) + (shape - 1) * log(x) - rate * x
        case "beta", (a, b):
            return (a - 1) * log(x) + (b - 1) * log(1 - x) - log(call("beta", a, b))
        case "bernoulli", (chance,):
            return x * log(chance) + (1 - x) * log(1 - chance)
        case "binomial", (trials, chance):
            ways = log(call("binomial", trials, x))
            return ways + x * log(chance) + (trials - x) * log(1 - chance)
        case "poisson", (rate,):
            return x * log(rate) - rate - log(call("factorial", x))
        case "categorical", (chances,):
            return log(chances[x])
    raise NotApplicable(f"the logarithm of the density of {distribution} has no one formula")


def _residual(x: Term, mean: Term) -> Term:
    return build.add(x, *(-part for part in summands(mean) if not is_zero(part)))


def _log_normal(residual: Term, variance: Term) -> Term:
    half, length = build.divide(1, 2), residual.shape.rows
    parts = monomial(variance)
    if all(isinstance(factor, t.Identity) for factor in parts.word):
        spread = parts.scale.term
        square = (residual if residual.is_scalar else build.norm(residual)) ** 2
        return -half * length * log(2 * t.PI * spread) - half * square / spread
    quadratic = t.Mul((half, residual.T, build.inverse(variance), residual))
    return -half * length * log(2 * t.PI) - half * log(build.det(variance)) - quadratic


def mean_and_variance(distribution: t.Distribution) -> tuple[Term, Term] | None:
    match distribution.name, distribution.parameters:
        case "normal", (mean, variance):
            return t.Zeros(
                distribution.shape
            ) if mean.shape != distribution.shape else mean, variance
        case "laplace", (location, scale):
            return location, 2 * scale**2
        case "uniform", (lower, upper):
            return (lower + upper) / 2, (upper - lower) ** 2 / 12
        case "exponential", (rate,):
            return 1 / rate, 1 / rate**2
        case "gamma", (shape, rate):
            return shape / rate, shape / rate**2
        case "beta", (a, b):
            return a / (a + b), a * b / ((a + b) ** 2 * (a + b + 1))
        case "bernoulli", (chance,):
            return chance, chance * (1 - chance)
        case "binomial", (trials, chance):
            return trials * chance, trials * chance * (1 - chance)
        case "poisson", (rate,):
            return rate, rate
    return None


def quantile(distribution: t.Distribution, level: Term) -> Term | None:
    """Where the distribution function reaches `level`."""
    match distribution.name, distribution.parameters:
        case "laplace", (location, scale):
            return build.cases(
                (location + scale * log(2 * level), level <= build.divide(1, 2)),
                (location - scale * log(2 * (1 - level)), None),
            )
        case "exponential", (rate,):
            return -log(1 - level) / rate
        case "uniform", (lower, upper):
            return lower + level * (upper - lower)
    return None


def deviation(variance: Term, context: Context) -> Term:
    """The square root, taken where the variance is the square of something positive."""
    match variance:
        case t.Pow(base, t.TWO) if holds(base > 0, context):
            return base
    return tidy(build.sqrt(variance), context)


@rule("write out the density")
def write_out_density(term: Term, context: Context) -> Term | None:
    """log N(x | μ, σ²) = −½ log(2πσ²) − (x − μ)²/2σ², and likewise for each named distribution."""
    match term:
        case t.Call("log", (t.Density(distribution, point),)):
            return log_density(distribution, point)
        case t.Neg(t.Call("log", (t.Density(distribution, point),))):
            return build.add(*(-part for part in summands(log_density(distribution, point))))
        case t.Density(t.Distribution("normal", (mean, variance)), point):
            residual = _residual(point, mean)
            if point.is_scalar:
                return build.exp(-(residual**2) / (2 * variance)) / build.sqrt(2 * t.PI * variance)
            exponent = -t.Mul((residual.T, build.inverse(variance), residual)) / 2
            return build.exp(exponent) / build.sqrt(build.det(2 * t.PI * variance))
        case t.Density(distribution, point):
            return build.exp(log_density(distribution, point))
    return None


@rule("standardise")
def standardise(term: Term, context: Context) -> Term | None:
    """Φ(a; μ, σ²) = Φ((a − μ)/σ)."""
    match term:
        case t.Cumulative(t.Distribution("normal", (mean, variance)), point):
            return build.normal_cdf((point - mean) / deviation(variance, context))
    return None


@rule("a known density", reach="whole", tidies=False)
def recognise_density(term: Term, context: Context, variable: t.Variable) -> Rewrite | None:
    """(a − 1) log x + (b − 1) log(1 − x) = log Beta(x | a, b) + const, and likewise for Gamma."""
    if isinstance(term, t.Statement) or not term.is_scalar:
        return None
    weights: dict[Hashable, list[Monomial]] = {}
    for parts in monomials(term):
        fixed, moving = parts.partition(lambda base: context.depends_on(base, variable))
        if moving.scalars:
            weights.setdefault(canonical(moving.term), []).append(fixed)

    def weight(statistic: Term, *more: Term) -> Term:
        found = weights.pop(canonical(statistic), [])
        return total([*found, *map(monomial, more)], t.SCALAR, context)

    if not weights:
        return None
    first = weight(log(variable), t.ONE)
    if canonical(variable) in weights:
        rate = total((-part for part in monomials(weight(variable))), t.SCALAR, context)
        found = build.distribution("gamma", first, rate)
    else:
        found = build.distribution("beta", first, weight(log(1 - variable), t.ONE))
    needs = tuple(parameter > 0 for parameter in found.parameters)
    support = (variable > 0, variable < 1) if found.name == "beta" else (variable > 0,)
    if weights or not all(holds(need, context) for need in (*support, *needs)):
        return None
    reason = f"the shape of a {found.name} density"
    return Rewrite(log(t.Density(found, variable)), reason, needs, "const", (variable,))
