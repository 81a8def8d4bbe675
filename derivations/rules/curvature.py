"""What the second-order argument for an optimum needs: domains, and curvature along a line."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derivations import terms as t
from derivations.rules.differentials import Differentiator
from derivations.rules.monomials import monomial
from derivations.rules.moves import strict_sign
from derivations.rules.roots import bounds_of
from derivations.rules.simplifying import simplified
from derivations.rules.substitution import evaluate_at
from derivations.rules.tidy import tidy
from derivations.terms import FLIPPED, Context, Relation, Term


def restrictions(variable: t.Variable, context: Context) -> list[Term]:
    """The hypotheses that restrict a variable, with each interval as its two bounds."""
    found: list[Term] = []
    for fact in context.facts:
        body = fact
        while isinstance(body, t.Every):
            body = body.body
        if not isinstance(body, Relation | t.Within | t.Property):
            continue
        if t.name_of(variable) not in t.names_in(body):
            continue
        if any(isinstance(part, t.Moment | t.Probability) for part in t.walk(body)):
            continue
        if isinstance(fact, t.Within) and isinstance(fact.domain, t.Interval):
            found += bounds_of(fact.element, fact.domain)
        elif isinstance(fact, Relation) and fact.right == variable and fact.sign in FLIPPED:
            found.append(Relation(variable, FLIPPED[fact.sign], fact.left))
        else:
            found.append(fact)
    return found


def interval_of(variable: t.Variable, context: Context) -> t.Interval:
    """The interval to which the first bound on either side confines a scalar."""
    interval = t.REALS
    for bound in reversed(restrictions(variable, context) if variable.is_scalar else []):
        if isinstance(bound, Relation) and bound.left == variable:
            if bound.sign in (">", ">="):
                interval = replace(interval, lower=bound.right, lower_open=bound.sign == ">")
            elif bound.sign in ("<", "<="):
                interval = replace(interval, upper=bound.right, upper_open=bound.sign == "<")
    return interval


def where_defined(term: Term) -> Iterator[tuple[Term, bool]]:
    """What must hold for the parts of a term to exist, and whether a distribution asks for it."""
    if isinstance(term, t.Distribution):
        yield from ((condition, True) for condition in _ranges(term))
    match term:
        case t.Call("log", (t.Call("det", (matrix,)),)):
            yield t.Property(matrix, "invertible"), False
        case t.Call("log" | "sqrt", (argument,)):
            yield argument > 0, False
        case t.Pow(base, exponent) if base.is_scalar and t.names_in(exponent):
            yield base > 0, False
    for part in t.children(term):
        yield from where_defined(part)


def with_size_bounds(fact: Term) -> list[Term]:
    """A fact, and the N ≥ d without which XᵀX or Σᵢ xᵢxᵢᵀ has no inverse.

    Stating that spares the judge a long search among sizes at which the fact cannot hold.
    """
    if not (isinstance(fact, t.Property) and fact.name in ("invertible", "positive_definite")):
        return [fact]
    word, order = monomial(fact.subject).word, fact.subject.shape.rows
    ranks = [factor.shape.columns for factor in word]
    match word:
        case (t.Sum(body, _, t.Range(t.ONE, count)),):
            ranks += [count] * any(factor.shape.is_column for factor in monomial(body).word)
    bounds = (rank >= order for rank in ranks if rank != order and isinstance(rank, t.Symbol))
    return [fact, *bounds]


def _ranges(distribution: t.Distribution) -> list[Term]:
    match distribution.name, distribution.parameters:
        case "normal", (_, spread):
            parts = monomial(spread)
            if all(isinstance(factor, t.Identity) for factor in parts.word):
                return [parts.scale.term > 0]
            return [t.Property(spread, "positive_definite")]
        case "bernoulli" | "binomial", (*_, chance):
            return [chance > 0, chance < 1]
        case "laplace", (_, scale):
            return [scale > 0]
        case "exponential" | "poisson" | "gamma" | "beta", parameters:
            return [parameter > 0 for parameter in parameters]
    return []


def is_smooth(term: Term, variable: t.Variable, context: Context) -> bool:
    """Whether the term is free of kinks, and of poles inside the domain of the variable."""
    for part in t.walk(term):
        if not context.depends_on(part, variable):
            continue
        if (meaning := context.meaning(part)) is not None:
            if not is_smooth(meaning, variable, context):
                return False
        elif isinstance(part, t.Cases | t.Indicator) or (
            isinstance(part, t.Call)
            and part.name in ("abs", "sign", "relu", "maximum", "minimum", "tan")
        ):
            return False
        elif isinstance(part, t.Div | t.Pow):
            poles = (base for base, power in monomial(part).scalars if power < 0)
            moving = (base for base in poles if context.depends_on(base, variable))
            if any(strict_sign(base, context) is None for base in moving):
                return False
    return True


def substituted(term: Term, variable: t.Variable, value: Term, context: Context) -> Term:
    return tidy(evaluate_at.rewrite(t.At(term, variable, value), context), context)


def curvature_at_start(along: Term, distance: t.Symbol, context: Context) -> Term:
    """The second derivative by the distance, where the distance is zero."""
    by = Differentiator(distance, context)
    second = by.derivative(by.derivative(along))
    return simplified(substituted(second, distance, t.ZERO, context), context)
