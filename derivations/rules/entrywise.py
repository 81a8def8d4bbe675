"""Entrywise products, diagonal matrices, and the softmax and logistic functions in disguise."""

from __future__ import annotations

from fractions import Fraction
from itertools import product as combinations

from derivations import terms as t
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    canonical,
    has_property,
    monomial,
    monomials,
    summands,
)
from derivations.rules.moves import Rewrite, rule
from derivations.rules.stacking import without_index
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build

_MOST_TERMS = 64


def entrywise_expanded(term: Term, context: Context) -> Term:
    """a ⊙ (b + c) = a ⊙ b + a ⊙ c, and diag(a) b = a ⊙ b, in every summand."""
    if isinstance(term, t.Hadamard):
        choices = [summands(factor) for factor in term.factors]
        if sum(map(len, choices)) ** 2 <= _MOST_TERMS:
            return tidy(build.add(*map(t.Hadamard, combinations(*choices))), context)
    parts = monomial(term)
    if term.shape.is_column and parts.word and (scales := _diagonal(parts.word[0])) is not None:
        return tidy(
            t.Mul((parts.scale.term, build.hadamard(scales, t.Mul(parts.word[1:])))), context
        )
    if isinstance(term, t.Add | t.Neg | t.Mul):
        return tidy(t.map_children(term, lambda part: entrywise_expanded(part, context)), context)
    return term


def _diagonal(term: Term) -> Term | None:
    match term:
        case t.Call("diag", (vector,)) if vector.shape.is_column:
            return vector
        case t.Pow(t.Call("diag", (vector,)), t.Neg(t.ONE)) if vector.shape.is_column:
            return t.Div(t.Ones(vector.shape), vector)
    return None


def _sums_to_one(vector: Term, context: Context) -> bool:
    is_softmax = isinstance(vector, t.Call) and vector.name == "softmax"
    return is_softmax or has_property(vector, {"simplex"}, context)


def _joined(left: Term, right: Term, context: Context) -> Term | None:
    """Two neighbouring factors as one."""
    first, second = _diagonal(left), _diagonal(right)
    if first is not None and second is not None:
        return build.diag(build.hadamard(first, second))
    if first is not None and right.shape.is_column:
        return build.hadamard(first, right)
    if second is not None and left.shape.is_row:
        return build.hadamard(left.T, second).T
    if not (left.shape.is_row and right.shape.is_column):
        return None
    for ones, other in ((tidy(left.T, context), right), (right, tidy(left.T, context))):
        if isinstance(ones, t.Ones) and _sums_to_one(other, context):
            return t.ONE
        if isinstance(ones, t.Ones) and isinstance(other, t.Hadamard):
            return t.Mul((other.factors[0].T, build.hadamard(*other.factors[1:])))
    return None


@rule("simplify", reach="innermost")
def join_diagonals(term: Term, context: Context) -> Term | None:
    """diag(a) b = a ⊙ b, 1ᵀ(a ⊙ b) = aᵀb, and 1ᵀp = 1 for probabilities p."""
    if isinstance(term, t.Call) and term.name == "diag":
        return _diagonal(term.arguments[0])
    if not isinstance(term, t.Mul):
        return None
    factors: list[Term] = []
    for factor in term.factors:
        pair = factors and not factor.is_scalar and not factors[-1].is_scalar
        joined = _joined(factors[-1], factor, context) if pair else None
        factors[len(factors) - (joined is not None) :] = [factor if joined is None else joined]
    return t.Mul(tuple(factors)) if len(factors) < len(term.factors) else None


def exponent_of(term: Term) -> Term | None:
    """The u of exp(u) or eᵘ."""
    match term:
        case t.Call("exp", (exponent,)) | t.Pow(t.EULER, exponent):
            return exponent
    return None


@rule("definition of the softmax", reach="innermost")
def recognise_softmax(term: Term, context: Context) -> Term | None:
    """exp(z) / 1ᵀexp(z) = softmax(z)."""
    if not isinstance(term, t.Mul | t.Div):
        return None
    parts = monomial(term)
    for base, power in parts.scalars:
        match base:
            case t.Mul(
                (t.Transpose(t.Ones()), t.Call("exp", (scores,)) as weights)
                | (t.Transpose(t.Call("exp", (scores,)) as weights), t.Ones())
            ) if power < 0:
                for place, factor in enumerate(parts.word):
                    if factor in (weights, weights.T):
                        shares = t.substitute(factor, {weights: build.softmax(scores)})
                        word = (*parts.word[:place], shares, *parts.word[place + 1 :])
                        return (parts.scale * monomial(base) * Monomial(word=word)).term
    return None


def _logistic_argument(base: Term) -> Term | None:
    """The exponential in 1 + exp(u)."""
    rest = [part for part in summands(base) if part != t.ONE and not isinstance(part, t.Ones)]
    if len(summands(base)) == 2 and len(rest) == 1 and exponent_of(rest[0]) is not None:
        return rest[0]
    return None


@rule(r"$\sigma(a) = 1/(1 + e^{{-a}})$", reach="innermost")
def recognise_sigmoid(term: Term, context: Context) -> Term | None:
    """eᵘ/(1 + eᵘ) = σ(u), and eᵘ/(1 + eᵘ)² = σ(u)(1 − σ(u))."""
    match term:
        case t.Div(top, bottom) if not bottom.is_scalar:
            weight = _logistic_argument(bottom)
            factors = top.factors if isinstance(top, t.Hadamard) else (top,)
            if weight is None or weight not in factors:
                return None
            shares = build.sigmoid(t.children(weight)[-1])
            return build.hadamard(*(shares if f == weight else f for f in factors))
        case t.Mul() | t.Div():
            return _with_sigmoids(monomial(term), context)
    return None


def _with_sigmoids(parts: Monomial, context: Context) -> Term | None:
    powers = {canonical(base): power for base, power in parts.scalars}
    for base, power in parts.scalars:
        weight = _logistic_argument(base)
        above = Fraction() if weight is None else powers.get(canonical(weight), Fraction())
        if weight is None or not 0 < above <= -power or power.denominator != 1:
            continue
        argument, below = t.children(weight)[-1], -power - above
        if below and all(part.coefficient < 0 for part in monomials(argument)):
            argument, above, below = tidy(-argument, context), below, above
        chance = build.sigmoid(argument)
        used = Monomial(UNIT, ((base, -power), (weight, -powers[canonical(weight)])))
        return (parts * used * Monomial(UNIT, ((chance, above), (1 - chance, below)))).term
    return None


@rule("by hypothesis", reach="innermost")
def use_stated_values(term: Term, context: Context) -> Rewrite | None:
    """A compound such as uᵀu or Σₖ yₖ is the number that a hypothesis says it is."""
    if not isinstance(term, t.Mul | t.Sum | t.Norm | t.Pow):
        return None
    for fact in context.facts:
        if not (isinstance(fact, t.Relation) and fact.sign == "=" and fact.left.is_scalar):
            continue
        if build.rational_value(fact.right) is None:
            continue
        array_form = without_index(fact.left, context) if isinstance(fact.left, t.Sum) else None
        keys = {canonical(form, context) for form in (fact.left, array_form) if form is not None}
        parts = monomial(term)
        for base, power in parts.scalars:
            if canonical(base, context) in keys and power > 0:
                rest = parts * Monomial(UNIT, ((base, -power),))
                return Rewrite(t.Mul((fact.right ** build.number(power), rest.term)), f"${fact}$")
    return None
