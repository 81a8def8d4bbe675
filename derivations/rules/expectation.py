"""Expectations and variances."""

from __future__ import annotations

from dataclasses import replace

from derivations import terms as t
from derivations.rules.densities import mean_and_variance
from derivations.rules.dependence import (
    ancestors,
    distribution_of,
    fixed_values,
    parents,
    random_variables,
    subject,
)
from derivations.rules.expanding import Selector, expanded
from derivations.rules.linearity import LinearOperator
from derivations.rules.monomials import Monomial, monomials, total, zero
from derivations.rules.moves import Rewrite, rule
from derivations.rules.probability import over_values
from derivations.terms import Context, Term, build


def _averaged(term: t.Moment, part: Term, context: Context) -> list[t.Variable]:
    """The random variables of `part` that the moment averages over."""
    fixed = set(map(subject, term.given))
    drawn = random_variables(part, context)
    return [v for v in drawn if v not in fixed and (not term.over or v in term.over)]


def _varies(term: t.Moment, context: Context) -> Selector:
    def varies(part: Term) -> bool:
        if isinstance(part, t.Moment) and not part.over:
            return any(map(varies, part.given))
        if (
            isinstance(part, t.Variable | t.Apply)
            and (meaning := context.meaning(part)) is not None
        ):
            return varies(meaning)
        if isinstance(part, t.Variable):
            return part in _averaged(term, part, context)
        return any(map(varies, t.children(part)))

    return varies


@rule("definition of the expectation")
def write_out_expectation(term: Term, context: Context) -> Term | None:
    """E[f(y)] = Σ f(y) P(y) over the values of y, or ∫ f(y) p(y) dy."""
    if not (isinstance(term, t.Moment) and term.kind == "expectation"):
        return None
    body = term.arguments[0]
    averaged = _averaged(term, body, context)
    if len(averaged) != 1:
        return None

    def weighted(event: Term, value: Term) -> Term:
        chance = t.Probability((event,), term.given, term.law)
        return t.substitute(body, {averaged[0]: value}) * chance

    return over_values(averaged[0], weighted, context, term.law, avoid=term)


@rule("the mean of an indicator")
def expect_indicator(term: Term, context: Context) -> Term | None:
    """E[1(A)] = P(A)."""
    match term:
        case t.Moment("expectation", (t.Indicator(event),), given, (), law):
            return t.Probability((event,), given, law)
    return None


@rule("linearity of expectation")
def split_expectation(term: Term, context: Context) -> Term | None:
    """E[a f + b g + c] = a E[f] + b E[g] + c, with every bracket left closed."""
    if not (isinstance(term, t.Moment) and term.kind == "expectation"):
        return None
    varies = _varies(term, context)
    operator = LinearOperator(lambda body: replace(term, arguments=(body,)), varies, t.ONE, context)
    return operator.spread(term.arguments[0])


@rule("linearity of expectation")
def expand_expectation(term: Term, context: Context) -> Term | None:
    """E[Ax + b] = A E[x] + b, and E[xᵀAx] = tr(A E[xxᵀ])."""
    if not (isinstance(term, t.Moment) and term.kind == "expectation"):
        return None
    varies = _varies(term, context)

    def expect(body: Term) -> Term:
        match body:
            case t.Mul((first, *middle, last)) if body.is_scalar and first.shape.is_row:
                if middle and not first.is_scalar and not any(map(varies, middle)):
                    return build.tr(build.multiply(*middle, expect(last * first)))
            case t.Sum(inner):
                return replace(body, body=operator.spread(expanded(inner, context, varies)))
        return replace(term, arguments=(body,))

    operator = LinearOperator(expect, varies, t.ONE, context)
    return operator.spread(expanded(term.arguments[0], context, varies))


@rule("variance of an affine function")
def expand_variance(term: Term, context: Context) -> Term | None:
    """Var(Ax + b) = A Var(x) Aᵀ."""
    if not (isinstance(term, t.Moment) and term.kind == "variance"):
        return None
    varies = _varies(term, context)
    moving = [parts for parts in monomials(term.arguments[0]) if varies(parts.term)]
    if len(moving) != 1:
        rest = total(moving, term.arguments[0].shape, context)
        return replace(term, arguments=(rest,)) if moving else zero(term.shape)
    outside, inside = moving[0].partition(varies)
    word = inside.word
    if not word and len(inside.scalars) == 1 and isinstance(inner := inside.term, t.Mul):
        inside, word = Monomial(word=inner.factors), inner.factors
    start = next((place for place, factor in enumerate(word) if varies(factor)), len(word))
    spread = replace(term, arguments=(replace(inside, word=word[start:]).term,))
    factor = Monomial(word=word[:start]).term
    return t.Mul(((outside**2).term, factor, spread, factor.T))


@rule("moments of an affine function")
def affine_moments(term: Term, context: Context) -> Term | None:
    """E[Ax + b] = A E[x] + b and Var(Ax + b) = A Var(x) Aᵀ, in one step."""
    if not isinstance(term, t.Moment):
        return None
    move = split_expectation if term.kind == "expectation" else expand_variance
    return move.rewrite(term, context)


@rule("second moment")
def second_moment(term: Term, context: Context) -> Term | None:
    """E[zzᵀ] = E[z] E[z]ᵀ + Var(z), and E[zᵀAz] = E[z]ᵀ A E[z] + tr(A Var(z))."""
    match term:
        case t.Moment("expectation", (t.Pow(t.Norm(z, "2"), t.TWO),)) if z.shape.is_column:
            spread = replace(term, kind="variance", arguments=(z,))
            return build.norm(replace(term, arguments=(z,))) ** 2 + build.tr(spread)
        case t.Moment("expectation", (t.Mul((t.Transpose(same), *middle, z)),)) if z == same:
            if not z.shape.is_column or any(map(_varies(term, context), middle)):
                return None
            mean = replace(term, arguments=(z,))
            spread = replace(term, kind="variance", arguments=(z,))
            return t.Mul((mean.T, *middle, mean)) + build.tr(build.multiply(*middle, spread))
        case t.Moment("expectation", (t.Pow(z, t.TWO),)) if z.is_scalar:
            square = replace(term, arguments=(z,)) ** 2
        case t.Moment("expectation", (t.Mul((z, t.Transpose(same))),)) if z == same:
            if not z.shape.is_column:
                return None
            square = replace(term, arguments=(z,)) * replace(term, arguments=(z,)).T
        case _:
            return None
    return square + replace(term, kind="variance", arguments=(z,))


@rule("law of total expectation")
def condition_on(term: Term, context: Context, variable: t.Variable) -> Rewrite | None:
    """E[x] = E[E[x | z]], and Var(x) = E[Var(x | z)] + Var(E[x | z])."""
    if not isinstance(term, t.Moment) or term.kind == "covariance" or term.over:
        return None
    inner = replace(term, given=(t.Outcome(variable, variable), *term.given))
    outer = replace(term, kind="expectation", arguments=(inner,))
    if term.kind == "expectation":
        return Rewrite(outer)
    between = replace(term, arguments=(replace(inner, kind="expectation"),))
    return Rewrite(outer + between, "law of total variance")


@rule("insert the model")
def read_moments(term: Term, context: Context, *results: Term) -> Rewrite | None:
    """The mean or variance of a variable, from the model or from a result p(z | x) = N(z | …)."""
    if not isinstance(term, t.Moment) or term.kind == "covariance":
        return None
    distribution: Term | None = None
    variable, reason = term.arguments[0], None
    given = set(map(subject, term.given))
    for result in results:
        match result:
            case t.Relation(t.Probability((event,), on, law), "=", t.Density(found)):
                if (subject(event), on, law) == (variable, term.given, term.law):
                    distribution, reason = found, f"moments of ${result.left}$"
    fact = distribution_of(variable, context, term.law)
    if distribution is None and fact is not None and None not in given:
        known = {v for v in given if v is not None and random_variables(v, context)}
        above = set(parents(variable, context, term.law))
        # Beyond its parents, only a variable's descendants say more about it.
        if above <= known and variable not in {*known, *ancestors(known, context, term.law)}:
            distribution = t.substitute(fact.distribution, fixed_values(term.given))
    moments = mean_and_variance(distribution) if isinstance(distribution, t.Distribution) else None
    return None if moments is None else Rewrite(moments[term.kind == "variance"], reason)
