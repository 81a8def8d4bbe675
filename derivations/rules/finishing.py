"""The last touches that a lecturer gives a line without making a step of them."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace

from derivations import terms as t
from derivations.rules.entries import entry_of
from derivations.rules.factoring import common_scale, positive_first
from derivations.rules.monomials import UNIT, Monomial, monomial, monomials, total
from derivations.rules.moves import rule
from derivations.rules.tidy import tidy_node
from derivations.terms import Context, Term

_LONGEST_COLUMN = 8


@rule("entry by entry", reach="whole")
def as_column(term: Term, context: Context) -> Term | None:
    """a e₁ + b e₂ is the column (a, b), where the length is a small number."""
    length = term.shape.rows
    if not (isinstance(length, t.Number) and 1 < length.value <= _LONGEST_COLUMN):
        return None
    units = (p for p in t.walk(term) if isinstance(p, t.Slice) and isinstance(p.base, t.Identity))
    if not any(isinstance(unit.index, t.Number) for unit in units):
        return None
    places = [t.build.number(k) for k in range(1, int(length.value) + 1)]
    if term.shape.is_column:
        return t.build.column(*(entry_of(term, i) for i in places))
    if t.is_square(term.shape):
        return t.build.matrix([[entry_of(term, i, j) for j in places] for i in places])
    return None


def numbers_in_front(term: Term, context: Context, written: Set[Term]) -> Term:
    """2 Σxᵢ in place of Σ2xᵢ, and 2c(a − b) in place of c(2a − 2b); `written` parts stay."""
    if term in written:
        return term
    after = t.map_children(term, lambda part: numbers_in_front(part, context, written))

    def outside(part: Term) -> Term:
        if part in written or not isinstance(part, t.Add | t.Sum):
            return part
        parts = monomials(part.body if isinstance(part, t.Sum) else part)
        number = Monomial(common_scale(parts, shared_only=True).coefficient if parts else UNIT)
        if all(each.coefficient < 0 for each in parts):
            number = -number
        if number == Monomial():
            return part
        rest = total((each * number**-1 for each in parts), part.shape, context)
        return t.Mul((number.term, replace(part, body=rest) if isinstance(part, t.Sum) else rest))

    if isinstance(after, t.Mul):
        after = t.map_children(after, outside)
    elif isinstance(after, t.Sum):
        after = outside(after)
    return term if after is term else tidy_node(after, context)


def sign_inside(term: Term, context: Context, written: Set[Term]) -> Term:
    """(b − a)c in place of −(a − b)c, unless a − b is how the problem was `written`."""
    if isinstance(term, t.Add):
        first = sign_inside(term.terms[0], context, written)
        return positive_first(t.build.add(first, *term.terms[1:]))
    flipped = _negated(term.operand, context, written) if isinstance(term, t.Neg) else None
    return term if flipped is None else flipped


def _negated(term: Term, context: Context, written: Set[Term]) -> Term | None:
    if isinstance(term, t.Add):
        mixed = {isinstance(part, t.Neg) for part in term.terms} == {True, False}
        if not mixed or term in written or term.terms[0] == t.ONE:
            return None
        return positive_first(total((-part for part in monomials(term)), term.shape, context))
    if isinstance(term, t.Sum):
        body = _negated(term.body, context, written)
        return None if body is None else replace(term, body=body)
    parts = monomial(term)
    for factor in (*(base for base, power in parts.scalars if power == 1), *parts.word):
        flipped = None if factor == term else _negated(factor, context, written)
        if flipped is not None and parts.word.count(factor) < 2:
            scalars = tuple((flipped if b == factor else b, power) for b, power in parts.scalars)
            word = tuple(flipped if each == factor else each for each in parts.word)
            return Monomial(parts.coefficient, scalars, word).term
    return None
