"""From index notation to vectors and matrices: Σᵢ aᵢbᵢ is aᵀb."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from derivations import terms as t
from derivations.rules.entries import is_entrywise, unit_vector
from derivations.rules.monomials import UNIT, Monomial, monomial, monomials
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build


class _NoArray(Exception):
    """The index is used in a way that no array can stand for."""


def without_index(term: t.Sum, context: Context) -> Term | None:
    """A sum over all the entries, rows or columns of some arrays, in matrix notation."""
    domain, index = term.domain, term.variable
    if not (isinstance(domain, t.Range) and domain.lower == t.ONE and isinstance(index, t.Symbol)):
        return None
    try:
        return tidy(_Stacker(index, domain.upper, context).total(term.body), context)
    except _NoArray:
        return None


def stacked(term: Term, index: t.Symbol, count: Term, context: Context) -> Term | None:
    """The vector whose entry at the index is the term."""
    try:
        return tidy(_Stacker(index, count, context).stack(term), context)
    except _NoArray:
        return None


def picks_from(term: t.Sum) -> list[Term]:
    """The arrays from which the index of a sum picks entries, rows or columns."""
    return [
        part.base
        for part in t.walk(term.body)
        if (isinstance(part, t.Entry) and term.variable in part.indices)
        or (isinstance(part, t.Slice) and term.variable == part.index)
    ]


def picks_within(term: Term) -> list[Term]:
    """The arrays that any sum in the term picks from."""
    return [base for part in t.walk(term) if isinstance(part, t.Sum) for base in picks_from(part)]


@dataclass(frozen=True)
class _Stacker:
    index: t.Symbol
    count: Term
    context: Context

    def varies(self, term: Term) -> bool:
        return self.index in t.names_in(term)

    @property
    def ones(self) -> Term:
        return t.Ones(t.Shape(self.count, t.ONE))

    def total(self, body: Term) -> Term:
        """The sum of the body over the index."""
        return build.add(*map(self._total_of_product, monomials(tidy(body, self.context))))

    def _total_of_product(self, parts: Monomial) -> Term:
        outside, inside = parts.partition(self.varies)
        word, weights = inside.word, inside.scale
        places = [place for place, factor in enumerate(word) if self.varies(factor)]
        if not places:
            return t.Mul((outside.term, self._total_of_scalars(weights), *word))
        before, after = word[: places[0]], word[places[-1] + 1 :]
        match word[places[0] : places[-1] + 1]:
            case (t.Add() | t.Sum() as inner,) if not weights.scalars:
                middle = self.total(self._opened(inner))
            case (vector,) if vector.shape.is_column:
                middle = t.Mul((self.stack(vector).T, self.stack(weights.term)))
            case (vector,):
                middle = t.Mul((self.stack(weights.term).T, self.stack(vector)))
            case (column, row) if column.shape.is_column:
                scaling = [build.diag(self.stack(weights.term))] if weights.scalars else []
                middle = t.Mul((self.stack(column).T, *scaling, self.stack(row)))
            case _:
                raise _NoArray
        return t.Mul((outside.term, *before, middle, *after))

    def _total_of_scalars(self, parts: Monomial) -> Term:
        match parts.scalars:
            case ():
                return self.count
            case ((t.Norm(operand, "2"), 2),) | ((operand, 2),):
                return build.norm(self.stack(operand)) ** 2
            case ((t.Norm(operand, "1") | t.Call("abs", (operand,)), 1),):
                return build.norm(self.stack(operand), "1")
            case ((t.Add() | t.Sum() as inner, 1),):
                return self.total(self._opened(inner))
            case ((t.Entry(base, (row, column)), 1),) if row == column:
                return build.tr(self._whole(base, 0))
            case ((t.Mul((first, *_, last)) as inner, 1),) if self.varies(first) and self.varies(
                last
            ):
                return build.tr(self._pairings(inner.factors))
            case ((first, 1), *others) if others:
                rest = Monomial(scalars=tuple(others)).term
                return t.Mul((self.stack(first).T, self.stack(rest)))
        return t.Mul((self.ones.T, self.stack(parts.term)))

    def _opened(self, term: Term) -> Term:
        """An inner sum must go first."""
        inner = without_index(term, self.context) if isinstance(term, t.Sum) else term
        if inner is None:
            raise _NoArray
        return inner

    def stack(self, term: Term) -> Term:
        """The array whose row i is the term, be that a scalar, a row or a column."""
        if not (term.shape.is_row or term.shape.is_column):
            raise _NoArray
        if not self.varies(term):
            return t.Mul((self.ones, term if term.shape.is_row else term.T))
        match term:
            case t.Entry() | t.Slice():
                return self._picked(term)
            case t.Call("delta", (a, b)) if self.index in (a, b):
                return unit_vector(self.count, b if a == self.index else a)
            case t.Transpose(operand):
                return self.stack(operand)
            case t.Hadamard(factors) if not term.is_scalar and not all(map(self.varies, factors)):
                fixed = build.hadamard(*(factor for factor in factors if not self.varies(factor)))
                moving = build.hadamard(*filter(self.varies, factors))
                return t.Mul((self.stack(moving), build.diag(fixed)))
            case t.Add() | t.Neg() | t.Hadamard():
                return t.map_children(term, self.stack)
            case t.Norm(operand, "2"):
                return build.sqrt(build.diag(self.stack(operand) * self.stack(operand).T))
            case t.Sum():
                return self.stack(self._opened(term))
            case t.Call("softmax", (argument,)):
                return replace(term, arguments=(self.stack(argument),))
            case t.Mul() | t.Div() | t.Pow() if _splits(term):
                return self._product(monomial(term))
            case t.Mul(factors):
                return self._inner_product(factors)
            case t.Pow(t.EULER, exponent):
                return build.exp(self.stack(exponent))
            case t.Pow(base, exponent):
                return build.call("power", *(self._argument(a, term) for a in (base, exponent)))
        if is_entrywise(term):
            return t.map_children(term, lambda argument: self._argument(argument, term))
        raise _NoArray

    def _argument(self, argument: Term, of: Term) -> Term:
        if argument.is_scalar and not self.varies(argument):
            return argument
        if argument.is_scalar and not of.is_scalar:
            raise _NoArray
        return self.stack(argument)

    def _whole(self, base: Term, axis: int) -> Term:
        if self.varies(base) or not t.same_size(base.shape[axis], self.count):
            raise _NoArray
        return base

    def _picked(self, term: t.Entry | t.Slice) -> Term:
        match term:
            case t.Slice(base, axis, self.index):
                return self._whole(base if axis == "row" else base.T, 0)
            case t.Entry(base, (self.index,)):
                return self._whole(base if base.shape.is_column else base.T, 0)
            case t.Entry(base, (self.index, self.index)):
                return build.diag(self._whole(base, 0))
            case t.Entry(base, (self.index, other)) if not self.varies(other):
                return t.Slice(self._whole(base, 0), "column", other)
            case t.Entry(base, (other, self.index)) if not self.varies(other):
                return t.Slice(self._whole(base, 1), "row", other).T
            case t.Entry(base, (other,)) if not self.varies(other):
                return t.Slice(self.stack(base), "column", other)
        raise _NoArray

    def _product(self, parts: Monomial) -> Term:
        outside, inside = parts.partition(self.varies)
        powers = [self._raised(base, power) for base, power in inside.scalars]
        weights = build.hadamard(*powers) if powers else self.ones
        word = inside.word
        if word and word[-1].shape.is_column:
            word = tuple(factor.T for factor in reversed(word))
        if any(map(self.varies, word[1:])):
            raise _NoArray
        if word and self.varies(word[0]):
            return t.Mul((outside.term, build.diag(weights), self.stack(word[0]), *word[1:]))
        return t.Mul((outside.term, weights, *word))

    def _raised(self, base: Term, power: Fraction) -> Term:
        vector = self.stack(base)
        return vector if power == 1 else build.call("power", vector, build.number(power))

    def _inner_product(self, word: Sequence[Term]) -> Term:
        if self.varies(word[0]) and self.varies(word[-1]):
            return build.diag(self._pairings(word))
        first, *rest = word if self.varies(word[0]) else [f.T for f in reversed(word)]
        if any(map(self.varies, rest)):
            raise _NoArray
        return t.Mul((self.stack(first), *rest))

    def _pairings(self, word: Sequence[Term]) -> Term:
        """The matrix of the inner products uᵢᵀ A vⱼ."""
        first, *middle, last = word
        if any(map(self.varies, middle)):
            raise _NoArray
        return t.Mul((self.stack(first), *middle, self.stack(last).T))


def _splits(term: Term) -> bool:
    """Whether a product is more than one scalar factor or one array."""
    parts = monomial(term)
    return parts.word != (term,) and parts.scalars != ((term, UNIT),)
