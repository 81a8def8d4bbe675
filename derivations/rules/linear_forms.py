"""Reading a term as L x R + rest, for an unknown x."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.rules.expanding import expanded
from derivations.rules.linearity import with_constants_outside
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    canonical,
    monomial,
    monomials,
    reversed_word,
    total,
)
from derivations.terms import Context, Term


@dataclass(frozen=True)
class LinearForm:
    """`left` and `right` are scalars or matrices, and none of the three holds the unknown."""

    left: Term
    right: Term
    rest: Term


def contains(term: Term, unknown: Term) -> bool:
    """Whether a symbol, or a compound such as wᵀx, is written in the term."""
    if isinstance(unknown, t.Symbol):
        return unknown in t.names_in(term)
    key = canonical(unknown)
    return any(
        canonical(part) == key
        or (isinstance(part, t.Mul) and any(canonical(b) == key for b, _ in monomial(part).scalars))
        for part in t.walk(term)
        if not isinstance(part, t.Statement)
    )


def linear_form(term: Term, unknown: Term, context: Context) -> LinearForm | None:
    """None unless the unknown is there, and only linearly, in a way that one product can hold."""
    split = _split(term, unknown, context)
    if split is None or not split[0]:
        return None
    sides, rest = split
    rows, columns = unknown.shape
    lefts, rights = zip(*sides, strict=True)
    if len({canonical(right.term) for right in rights}) == 1:
        left, right = _summed(list(lefts), rows, context), rights[0].term
    elif len({canonical(Monomial(word=left.word).term) for left in lefts}) == 1:
        left = Monomial(word=lefts[0].word).term
        right = _summed([one.scale * other for one, other in sides], columns, context)
    else:
        return None
    return LinearForm(left, right, total(rest, term.shape, context))


def _summed(parts: list[Monomial], order: Term, context: Context) -> Term:
    if any(part.word for part in parts):
        parts = [replace(part, word=part.word or (t.Identity(order),)) for part in parts]
    return total(parts, parts[0].term.shape, context)


Sides = tuple[Monomial, Monomial]


def _split(
    term: Term, unknown: Term, context: Context
) -> tuple[list[Sides], list[Monomial]] | None:
    key = canonical(unknown)

    def opens(part: Term) -> bool:
        return canonical(part) != key and contains(part, unknown)

    sides: list[Sides] = []
    rest: list[Monomial] = []
    for parts in monomials(expanded(term, context, opens)):
        if not contains(parts.term, unknown):
            rest.append(parts)
            continue
        found = _split_product(parts, unknown, context)
        if found is None:
            return None
        sides += found[0]
        rest += found[1]
    return sides, rest


def _split_product(
    parts: Monomial, unknown: Term, context: Context
) -> tuple[list[Sides], list[Monomial]] | None:
    own = [base for base, _ in monomial(unknown).scalars]
    fixed, moving = parts.partition(lambda base: base in own or contains(base, unknown))
    word = moving.word
    match moving.scalars:
        case ():
            pass
        case (_,) if canonical(moving.scale.term) == canonical(unknown):
            if any(contains(factor, unknown) for factor in word):
                return None
            return [(replace(fixed, word=word), Monomial())], []
        case ((t.Mul(inner), 1),) if not word or word[-1].shape.is_column:
            # (aᵀx) v is v aᵀ x.
            word += inner if inner[-1] == unknown else reversed_word(inner, context)
        case ((t.Sum() as inner_sum, 1),) if not word:
            word = (inner_sum,)
        case _:
            return None
    places = [place for place, factor in enumerate(word) if contains(factor, unknown)]
    if len(places) != 1:
        return None
    factor = word[places[0]]
    before, after = replace(fixed, word=word[: places[0]]), Monomial(word=word[places[0] + 1 :])
    if factor == unknown:
        return [(before, after)], []
    if isinstance(factor, t.Call) and factor.name == "diag" and after.word:
        (scales,), vector = factor.arguments, after.term
        if scales.shape.is_column and vector.shape.is_column:
            return _split(t.Mul((before.term, t.build.diag(vector), scales)), unknown, context)
    if isinstance(factor, t.Hadamard) and factor.shape.is_column:
        held = [part for part in factor.factors if contains(part, unknown)]
        others = [part for part in factor.factors if not contains(part, unknown)]
        if len(held) == 1:
            scaling = t.build.diag(t.build.hadamard(*others))
            return _split(t.Mul((before.term, scaling, *held, after.term)), unknown, context)
    inside = _split(factor.body, unknown, context) if isinstance(factor, t.Sum) else None
    if inside is None or not isinstance(factor, t.Sum):
        return None

    def summed(part: Monomial) -> Monomial:
        return monomial(with_constants_outside(replace(factor, body=part.term), context))

    def varies(part: Monomial) -> bool:
        return context.depends_on(part.term, factor.variable)

    sides = []
    for left, right in inside[0]:
        if varies(right) and varies(Monomial(UNIT, (), left.word)):
            return None
        if varies(right):
            left, right = Monomial(word=left.word), summed(left.scale * right)
            left, right = left * right.scale, Monomial(word=right.word)
        else:
            left = summed(left)
        sides.append((before * left, right * after))
    return sides, [before * summed(part) * after for part in inside[1]]
