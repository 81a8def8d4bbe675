"""Completing the square, and the marginals and conditionals of linear-Gaussian models."""

from __future__ import annotations

from dataclasses import replace

from derivations import terms as t
from derivations.algebra import prove
from derivations.rules.dependence import ancestors, distribution_of, parents, random_variables
from derivations.rules.differentials import Differentiator
from derivations.rules.factoring import factored, factored_in_groups, positive_first
from derivations.rules.linear_forms import linear_form
from derivations.rules.monomials import (
    Monomial,
    is_zero,
    monomial,
    monomials,
    product,
    summands,
    total,
    zero,
)
from derivations.rules.moves import NotApplicable, Rewrite, holds, rule
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build

_HALF = build.divide(1, 2)


def quadratic_form(term: Term, variable: t.Variable, context: Context) -> tuple[Term, Term] | None:
    """(P, h) with P symmetric, where the term is −½ zᵀPz + zᵀh + const."""
    if not term.is_scalar or isinstance(term, t.Statement) or not variable.shape.is_column:
        return None
    form = linear_form(Differentiator(variable, context).derivative(term), variable, context)
    if form is None:
        return None
    unit = t.ONE if variable.is_scalar else t.Identity(variable.shape.rows)
    parts = [-part * monomial(unit) for part in monomials(form.left)]
    precision = total(parts, unit.shape, context)
    if all(part.word == (unit,) for part in parts):
        precision = product(total((part.scale for part in parts), t.SCALAR, context), unit)
    return precision, positive_first(factored_in_groups(form.rest, context))


def _quadratic(residual: Term, precision: Term) -> Term:
    if residual.is_scalar:
        return -_HALF * precision * residual**2
    if (parts := monomial(precision)).word == (t.Identity(residual.shape.rows),):
        return -_HALF * parts.scale.term * build.norm(residual) ** 2
    return -t.Mul((_HALF, residual.T, precision, residual))


@rule("collect powers of {0}", reach="whole")
def collect_quadratic(term: Term, context: Context, variable: t.Variable) -> Rewrite | None:
    """A quadratic in z is −½ zᵀPz + zᵀh + const."""
    form = quadratic_form(term, variable, context)
    if form is None:
        return None
    after = _quadratic(variable, form[0]) + t.Mul((variable.T, form[1]))
    return Rewrite(after, sign="const", variables=(variable,))


def affine_parts(term: Term, variable: t.Variable) -> tuple[Term, Term]:
    """The w and the b of a line wᵀx + b, as `collect_linear` leaves it."""
    match term:
        case t.Add((t.Mul((t.Transpose(slope), last)), intercept)) if last == variable:
            return slope, intercept
    raise NotApplicable(f"{term} is not written as an affine function of {variable}")


@rule("collect the terms in {0}", reach="whole", tidies=False)
def collect_linear(term: Term, context: Context, variable: t.Variable) -> Term | None:
    """An affine function of a vector x is wᵀx + b."""
    if isinstance(term, t.Statement) or not term.is_scalar or variable.is_scalar:
        return None
    form = linear_form(term, variable, context)
    if form is None or form.right != t.ONE:
        return None
    slope = factored(
        total((monomial(tidy(s.T, context)) for s in summands(form.left)), variable.shape, context),
        context,
    )
    return t.Add((t.Mul((slope.T, variable)), form.rest))


@rule("complete the square", reach="whole")
def complete_square(term: Term, context: Context, variable: t.Variable) -> Rewrite | None:
    """−½ zᵀPz + zᵀh = −½ (z − P⁻¹h)ᵀP(z − P⁻¹h) + const, for an invertible P."""
    form = quadratic_form(term, variable, context)
    if form is None:
        return None
    precision, linear = form
    invertible: Term = t.Property(precision, "invertible")
    if precision.is_scalar:
        invertible = t.Relation(precision, "!=", t.ZERO)
    if not holds(invertible, context):
        raise NotApplicable(f"{precision} is not known to be invertible")
    centre = tidy(t.Mul((build.inverse(precision), linear)), context)
    after = _quadratic(variable - centre, precision)
    return Rewrite(after, conditions=(invertible,), sign="const", variables=(variable,))


@rule("a Gaussian exponent", reach="whole")
def recognise_gaussian(term: Term, context: Context, variable: t.Variable) -> Rewrite | None:
    """−½ (z − m)ᵀP(z − m) = log N(z | m, P⁻¹) + const, for a positive definite P.

    Where the rest of the line is just the normalising constant, the two are equal.
    """
    varying = [] if isinstance(term, t.Statement) else monomials(term)
    varying = [parts for parts in varying if context.depends_on(parts.term, variable)]
    if len(varying) != 1:
        return None
    fixed, moving = varying[0].partition(lambda base: context.depends_on(base, variable))
    match moving.scalars:
        case ((t.Mul((t.Transpose(residual), *middle, same)), 1),) if residual == same:
            matrix = Monomial(word=tuple(middle) or (t.Identity(residual.shape.rows),))
        case ((t.Norm(residual, "2"), 2),) if residual.shape.is_column:
            matrix = Monomial(word=(t.Identity(residual.shape.rows),))
        case ((residual, 2),):
            matrix = Monomial()
        case _:
            return None
    if residual.shape != variable.shape:
        return None
    mean = tidy(build.add(variable, *(-summand for summand in summands(residual))), context)
    if context.depends_on(mean, variable):
        return None
    precision = (monomial(-t.TWO) * fixed * matrix).term
    definite = t.Relation(precision, ">" if precision.is_scalar else "succ", t.ZERO)
    if not holds(definite, context):
        raise NotApplicable(f"a density needs {definite}")
    gaussian = build.normal(mean, tidy(build.inverse(precision), context))
    after = build.log(build.density(gaussian, variable))
    if isinstance(term, t.Add) and prove(build.equal(term, after), context):
        return Rewrite(after, "a Gaussian density", (definite,))
    return Rewrite(after, conditions=(definite,), sign="const", variables=(variable,))


def _affine_mean(
    child: Term, parent: t.Variable, context: Context, law: str
) -> tuple[Term, Term, Term] | None:
    """(A, b, S), where the model says child | parent ~ N(A parent + b, S)."""
    fact, above = distribution_of(child, context, law), parents(child, context, law)
    if fact is None or fact.distribution.name != "normal" or above != [parent]:
        return None
    mean, covariance = fact.distribution.parameters
    form = linear_form(mean, parent, context)
    if form is None or context.depends_on(covariance, parent):
        return None
    slope = form.left
    if slope.is_scalar and not parent.is_scalar:
        slope = slope * t.Identity(parent.shape.rows)
    return slope, form.rest, covariance


@rule("Gaussian conditioning")
def condition_gaussian(term: Term, context: Context) -> Term | None:
    """p(z | x) = N(z | C(AᵀS⁻¹(x − b) + Σ⁻¹μ), C) for z ~ N(μ, Σ) and x | z ~ N(Az + b, S).

    Here C = (Σ⁻¹ + AᵀS⁻¹A)⁻¹.
    """
    match term:
        case t.Probability((t.Outcome(hidden, point),), (t.Outcome(seen, observed),), law):
            prior = distribution_of(hidden, context, law)
            link = _affine_mean(seen, hidden, context, law)
        case _:
            return None
    if prior is None or link is None or prior.distribution.name != "normal":
        return None
    if parents(hidden, context, law):
        return None
    (mean, spread), (slope, offset, noise) = prior.distribution.parameters, link
    mean = zero(hidden.shape) if is_zero(mean) else mean
    weight = t.Mul((slope.T, build.inverse(noise)))
    covariance = build.inverse(build.inverse(spread) + t.Mul((weight, slope)))
    evidence = t.Mul((weight, observed - offset)) + t.Mul((build.inverse(spread), mean))
    return tidy(t.Density(build.normal(t.Mul((covariance, evidence)), covariance), point), context)


@rule("a marginal of a Gaussian is Gaussian")
def marginalise_gaussian(term: Term, context: Context) -> Term | None:
    """p(x | y) = N(x | E[x | y], Var(x | y)), where all that they depend on is linear-Gaussian."""
    match term:
        case t.Probability((t.Outcome(variable, point),), given, law):
            seen = [event.variable for event in given if isinstance(event, t.Outcome)]
        case _:
            return None
    drawn = [variable, *(each for each in seen if random_variables(each, context))]
    involved = {*drawn, *ancestors(drawn, context, law)}
    if len(seen) < len(given) or involved == {variable}:
        return None
    for other in involved:
        fact, above = distribution_of(other, context, law), parents(other, context, law)
        if fact is None or fact.distribution.name != "normal":
            return None
        if above and _affine_mean(other, above[0], context, law) is None:
            return None
    mean = t.Moment("expectation", (variable,), given, law=law)
    return t.Density(build.normal(mean, replace(mean, kind="variance")), point)


def normalised(claim: Term) -> Term | None:
    """p(z | x) = N(z | …) from log p(z | x) = log N(z | …) + const, or from p(z | x) ∝ N(z | …)."""
    match claim:
        case t.Relation(
            t.Call("log", (t.Probability() as left,)),
            "const",
            t.Call("log", (t.Density() as right,)),
        ) | t.Relation(t.Probability() as left, "propto", t.Density() as right):
            return replace(claim, left=left, sign="=", right=right, variables=())
    return None


def precision_of(term: Term, variable: t.Variable) -> Term:
    """The P of a line that is written −½ zᵀPz + …, or the number c of −½ c‖z‖² + …."""
    for parts in monomials(term):
        fixed, moving = parts.partition(lambda base: t.name_of(variable) in t.names_in(base))
        match moving.scalars:
            case ((t.Mul((t.Transpose(first), *middle, last)), 1),) if first == last == variable:
                matrix = Monomial(word=tuple(middle) or (t.Identity(variable.shape.rows),))
                return (monomial(-t.TWO) * fixed * matrix).term
            case ((base, 2),) if base in (variable, build.norm(variable)):
                return (monomial(-t.TWO) * fixed).term
    raise NotApplicable(f"{term} has no term that is quadratic in {variable}")
