"""The same factors in another order or grouping, which shows what the next step needs."""

from __future__ import annotations

from dataclasses import replace

from derivations import terms as t
from derivations.rules.factoring import positive_first
from derivations.rules.monomials import (
    Monomial,
    monomial,
    monomials,
    reversed_word,
    total,
    transposed,
)
from derivations.rules.moves import rule
from derivations.rules.relations import as_relation, moved_left
from derivations.terms import Context, Term, build


@rule("the trace is cyclic")
def cycle_trace(term: Term, context: Context, *first: Term) -> Term | None:
    """tr(ABC) = tr(BCA); given a factor, the rotation that starts with it."""
    if not (isinstance(term, t.Call) and term.name == "trace"):
        return None
    parts = monomial(term.arguments[0])
    word = parts.word
    cut = next((place for place, factor in enumerate(word) if factor in first), 0 if first else 1)
    if not 0 < cut < len(word):
        return None
    return parts.scale.term * build.tr(t.Mul((*word[cut:], *word[:cut])))


@rule("a square as a quadratic form", tidies=False)
def square_as_form(term: Term, context: Context, vector: Term) -> Term | None:
    """(uᵀa)² = uᵀa aᵀu."""
    match term:
        case t.Pow(t.Mul((t.Transpose(first), *rest)), t.TWO) if first == vector and term.is_scalar:
            other = build.multiply(*rest)
        case t.Pow(t.Mul((*rest, last)), t.TWO) if last == vector and term.is_scalar:
            other = transposed(build.multiply(*rest), context)
        case _:
            return None
    return t.Mul((vector.T, other, other.T, vector))


@rule("row by row")
def row_products(term: Term, context: Context) -> Term | None:
    """(A ⊙ B)1 = diag(ABᵀ), in either direction: both hold the inner products of the rows."""
    match term:
        case t.Mul((t.Hadamard((first, second)), t.Ones() as ones)) if ones.shape.is_column:
            return build.diag(first * second.T)
        case t.Call("diag", (t.Mul((first, *rest)) as product,)) if term.shape.is_column:
            if not first.is_scalar and t.is_square(product.shape):
                second = transposed(build.multiply(*rest), context)
                return build.hadamard(first, second) * t.Ones(t.Shape(first.shape.columns, t.ONE))
    return None


@rule("linearity of the sum")
def take_into_sum(term: Term, context: Context) -> Term | None:
    """A(Σᵢ Xᵢ)B = Σᵢ AXᵢB, for A and B that do not hold i."""
    if not isinstance(term, t.Mul):
        return None
    for place, factor in enumerate(term.factors):
        if isinstance(factor, t.Sum) and not context.depends_on(term, factor.variable):
            factors = (*term.factors[:place], factor.body, *term.factors[place + 1 :])
            return replace(factor, body=t.Mul(factors))
    return None


@rule("take {0} out of the sum", tidies=False)
def take_out_of_sum(term: Term, context: Context, vector: Term) -> Term | None:
    """c Σᵢ uᵀAᵢu = uᵀ(c Σᵢ Aᵢ)u, for a u that does not depend on i."""
    *scale, last = term.factors if isinstance(term, t.Mul) else (term,)
    if not isinstance(last, t.Sum) or context.depends_on(vector, last.variable):
        return None
    factors = last.body.factors if isinstance(last.body, t.Mul) else ()
    weights, word = [f for f in factors if f.is_scalar], [f for f in factors if not f.is_scalar]
    if word[:1] != [vector.T] or word[2:][-1:] != [vector] or not all(f.is_scalar for f in scale):
        return None
    inside = replace(last, body=build.multiply(*weights, *word[1:-1]))
    return t.Mul((vector.T, build.multiply(*scale, inside), vector))


@rule("take out {0}", tidies=False)
def factor_out(term: Term, context: Context, vector: Term) -> Term | None:
    """uᵀa − bᵀu = uᵀ(a − b), where every summand is an inner product with u."""
    if not (isinstance(term, t.Add) and term.is_scalar):
        return None
    partners = [_partner(parts, vector, context) for parts in monomials(term)]
    found = [partner for partner in partners if partner is not None]
    if len(found) < len(partners):
        return None
    return t.Mul((vector.T, total(found, vector.shape, context)))


def _partner(parts: Monomial, vector: Term, context: Context) -> Monomial | None:
    """The a of a product that is uᵀa."""
    for base, power in parts.scalars:
        if isinstance(base, t.Mul) and power == 1:
            for first, *rest in (base.factors, reversed_word(base.factors, context)):
                if first == vector.T:
                    return parts * monomial(base) ** -1 * Monomial(word=tuple(rest))
    return None


@rule("take the sign inside")
def take_in_sign(term: Term, context: Context) -> Term | None:
    """−(a + b) = −a − b, and −c(a − b) = c(b − a), also under a sum."""
    match term:
        case t.Neg(t.Add(terms)):
            return positive_first(t.Add(tuple(-part for part in terms)))
        case t.Neg(operand):
            return _negated(operand)
    return None


def _negated(term: Term) -> Term | None:
    match term:
        case t.Add() as difference if any(isinstance(part, t.Neg) for part in difference.terms):
            return positive_first(t.Add(tuple(-part for part in difference.terms)))
        case t.Sum(body) as whole if (inside := _negated(body)) is not None:
            return replace(whole, body=inside)
        case t.Mul(factors):
            for place, factor in enumerate(factors):
                if (inside := _negated(factor)) is not None:
                    return t.Mul((*factors[:place], inside, *factors[place + 1 :]))
    return None


@rule("rearrange", reach="whole")
def move_negatives(term: Term, context: Context) -> Term | None:
    """a − b = 0 is a = b, and likewise for an inequality."""
    relation = as_relation(term)
    parts = [] if relation is None else moved_left(relation)
    left = [part.term for part in parts if part.coefficient > 0]
    right = [(-part).term for part in parts if part.coefficient < 0]
    if relation is None or not (left and right):
        return None
    return replace(relation, left=build.add(*left), right=build.add(*right))
