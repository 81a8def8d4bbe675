"""From vectors and matrices to their entries: unit vectors and Kronecker deltas are used up."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from derivations import terms as t
from derivations.rules.expanding import expanded
from derivations.rules.monomials import UNIT, Monomial, monomial, monomials, total
from derivations.rules.moves import rule
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build


def unit_vector(length: Term, index: Term) -> Term:
    return t.Slice(t.Identity(length), "column", index)


def unit_array(entry: t.Entry) -> Term:
    """The array with a one at this entry and zeros elsewhere."""
    rows, columns = shape = entry.base.shape
    first = entry.indices[0]
    if len(entry.indices) == 2:
        return unit_vector(rows, first) * unit_vector(columns, entry.indices[1]).T
    return unit_vector(columns, first).T if shape.is_row else unit_vector(rows, first)


def _unit_index(term: Term) -> Term | None:
    match term:
        case t.Slice(t.Identity(), _, index) | t.Transpose(t.Slice(t.Identity(), _, index)):
            return index
    return None


def is_entrywise(term: Term) -> bool:
    """Whether each entry of the term comes from the same entry of its parts."""
    if isinstance(term, t.Call):
        return t.BUILTINS[term.name].kind == "entrywise"
    if isinstance(term, t.Apply):
        return term.function.size is None
    return isinstance(term, t.Add | t.Neg | t.Hadamard | t.Div)


def entry_of(term: Term, *indices: Term) -> Term:
    """An entry, taken as far inside as it goes without a new sum."""
    if term.is_scalar:
        return term
    if (unit := _unit_index(term)) is not None:
        return build.call("delta", *indices, unit)
    match term:
        case t.Transpose(operand):
            return entry_of(operand, *indices[::-1])
        case t.Slice(base, axis, index):
            return entry_of(base, *((index, *indices) if axis == "row" else (*indices, index)))
        case t.Call("diag", (inner,)) if len(indices) == 2:
            return entry_of(inner, indices[0]) * build.call("delta", *indices)
        case t.Call("diag", (inner,)):
            return entry_of(inner, *indices, *indices)
        case t.Call("power", (base, exponent)):
            return entry_of(base, *indices) ** entry_of(exponent, *indices)
        case t.Sum(body, index) if all(index not in t.names_in(i) for i in indices):
            return replace(term, body=entry_of(body, *indices))
        case t.Mul():
            parts = monomial(term)
            return t.Mul((parts.scale.term, _entry_of_word(parts.word, indices)))
    if is_entrywise(term):
        return t.map_children(term, lambda part: entry_of(part, *indices))
    return t.Entry(term, indices)


def _entry_of_word(word: tuple[Term, ...], indices: tuple[Term, ...]) -> Term:
    if len(word) == 1:
        return entry_of(word[0], *indices)
    for cut in range(1, len(word)):
        if word[cut].shape.is_row:
            left, rest = (monomial(t.Mul(half)).term for half in (word[:cut], word[cut:]))
            left_index = indices[:1] if not left.is_scalar else ()
            return t.Mul((entry_of(left, *left_index), entry_of(rest, *indices[len(left_index) :])))
    if (last := _unit_index(word[-1])) is not None:
        return _entry_of_word(word[:-1], (*indices, last))
    if (first := _unit_index(word[0])) is not None:
        return _entry_of_word(word[1:], (first, *indices))
    return t.Entry(t.Mul(word), indices)


def _holds_unit(term: Term) -> bool:
    return any(_unit_index(part) is not None for part in t.walk(term))


@rule("a unit vector picks one entry", reach="innermost")
def use_unit_vectors(term: Term, context: Context) -> Term | None:
    """aᵀeₖ = aₖ, a ⊙ eₖ = aₖeₖ, Aeₖ is column k of A, and tr(A eᵢeⱼᵀ) = Aⱼᵢ."""
    if not _holds_unit(term):
        return None
    match term:
        case t.Hadamard(factors):
            for place, factor in enumerate(factors):
                if (index := _unit_index(factor)) is not None:
                    others = build.hadamard(*factors[:place], *factors[place + 1 :])
                    return t.Mul((entry_of(others, index), factor))
        case t.Div(top, bottom) if not bottom.is_scalar and (at := _unit_index(top)) is not None:
            return top / entry_of(bottom, at)
        case t.Entry(base, indices):
            return entry_of(base, *indices)
        case t.Call("trace", (t.Add(terms),)):
            return use_unit_vectors.rewrite(build.add(*map(build.tr, terms)), context)
        case t.Call("trace", (t.Mul(word),)):
            cuts = [
                k for k, factor in enumerate(word) if factor.shape.is_row and not factor.is_scalar
            ]
            if cuts:
                rotated = monomial(t.Mul((*word[cuts[0] :], *word[: cuts[0]]))).term
                return use_unit_vectors.rewrite(rotated, context)
        case t.Mul():
            return _without_units(monomial(term))
    return None


def _without_units(parts: Monomial) -> Term:
    scalars = [
        (_inner_without_units(base.factors) if isinstance(base, t.Mul) else base)
        ** build.number(power)
        for base, power in parts.scalars
    ]
    word = list(parts.word)
    for place in range(len(word) - 1, -1, -1):
        index = _unit_index(word[place])
        if index is None:
            continue
        beside = place - 1 if word[place].shape.is_column else place + 1
        if 0 <= beside < len(word):
            word[beside] = _picked(word[beside], index, from_right=beside < place)
            del word[place]
    return t.Mul((build.number(parts.coefficient), *scalars, *word))


def _picked(array: Term, index: Term, from_right: bool) -> Term:
    """What is left of an array once a unit vector has multiplied it."""
    if array.shape.is_row or array.shape.is_column:
        return entry_of(array, index)
    match array:
        case t.Transpose(operand):
            return _picked(operand, index, not from_right).T
        case t.Add() | t.Neg():
            return t.map_children(array, lambda part: _picked(part, index, from_right))
        case t.Call("diag", (inner,)):
            unit = unit_vector(array.shape.rows, index)
            return entry_of(inner, index) * (unit if from_right else unit.T)
        case t.Mul():
            unit = unit_vector(array.shape[from_right], index)
            return _without_units(monomial(t.Mul((array, unit) if from_right else (unit.T, array))))
    return t.Slice(array, "column" if from_right else "row", index)


def _inner_without_units(word: tuple[Term, ...]) -> Term:
    if (last := _unit_index(word[-1])) is not None:
        return _entry_of_word(word[:-1], (last,))
    if (first := _unit_index(word[0])) is not None:
        return _entry_of_word(word[1:], (first,))
    return t.Mul(word)


def sifted(term: t.Sum, context: Context) -> Term:
    """Σᵢ δᵢₖ aᵢ = aₖ, however deep in the body the delta stands."""
    index = term.variable

    def is_sieve(part: Term) -> bool:
        return isinstance(part, t.Call) and part.name == "delta" and index in part.arguments

    def holds_sieve(part: Term) -> bool:
        return any(map(is_sieve, t.walk(part)))

    def can_leave(inner: t.Sum, part: Term) -> bool:
        return is_sieve(part) and inner.variable not in t.names_in(part)

    def opened(body: Term) -> list[Monomial]:
        return [p for parts in monomials(expanded(body, context, holds_sieve)) for p in lift(parts)]

    def lift(parts: Monomial) -> list[Monomial]:
        """Bring the deltas out of an inner sum."""
        for inner in (*(base for base, power in parts.scalars if power == 1), *parts.word):
            if isinstance(inner, t.Sum) and holds_sieve(inner):
                lifted = []
                for piece in opened(inner.body):
                    rest, sieves = piece.scale.partition(partial(can_leave, inner))
                    body = (rest * Monomial(word=piece.word)).term
                    whole = t.substitute(parts.term, {inner: replace(inner, body=body)})
                    lifted.append(sieves * monomial(whole))
                return lifted
        return [parts]

    body = tidy(term.body, context)
    if not holds_sieve(body):
        return replace(term, body=body)
    picked, rest = [], []
    for parts in opened(body):
        sieve = next((pair for pair in parts.scalars if is_sieve(pair[0])), None)
        if sieve is None:
            rest.append(parts)
            continue
        first, second = t.children(sieve[0])
        others = parts * Monomial(UNIT, ((sieve[0], -sieve[1]),))
        picked.append(t.substitute(others.term, {index: second if first == index else first}))
    left = [replace(term, body=total(rest, term.shape, context))] if rest else []
    return tidy(build.add(*picked, *left), context) if picked else replace(term, body=body)
