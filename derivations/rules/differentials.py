"""Closed forms of derivatives: forwards for a scalar variable, backwards for a gradient."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.rules.dependence import depends
from derivations.rules.entries import (
    entry_of,
    is_entrywise,
    sifted,
    unit_array,
    use_unit_vectors,
)
from derivations.rules.entrywise import recognise_softmax
from derivations.rules.monomials import (
    Monomial,
    monomial,
    zero,
)
from derivations.rules.moves import NotApplicable
from derivations.rules.pullbacks import (
    in_known_forms,
    inner_product,
    pullbacks,
    softmax_jacobian,
    softmax_pullback,
)
from derivations.rules.slopes import entrywise_product, ones_like, slopes
from derivations.rules.stacking import picks_from, without_index
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build


@dataclass(frozen=True)
class Differentiator:
    """Derivatives by one variable. Names that `context` defines stay wherever they can."""

    variable: Term
    context: Context

    def varies(self, term: Term) -> bool:
        owner = self.variable.base if isinstance(self.variable, t.Entry) else self.variable
        return depends(term, build.as_variable(owner), self.context)

    def derivative(self, body: Term) -> Term:
        """In the shape that `Derivative` has."""
        variable = self.variable
        if isinstance(variable, t.Entry) and body.is_scalar and _is_used_whole(variable.base, body):
            gradient = Differentiator(variable.base, self.context).derivative(body)
            found = entry_of(gradient, *variable.indices)
        elif variable.is_scalar:
            found = self.forward(body)
        else:
            found = self.backward(body, t.ONE) if body.is_scalar else self.jacobian(body)
        found = use_unit_vectors.rewrite(self._clean(found), self.context)
        return recognise_softmax.rewrite(found, self.context)

    def _summed(self, term: t.Binder, body: Term) -> Term:
        """The sum with a new body, in which deltas and unit vectors are used up."""
        whole = sifted(t.Sum(body, term.variable, term.domain), self.context)
        if isinstance(whole, t.Sum) and any(isinstance(b, t.Identity) for b in picks_from(whole)):
            return without_index(whole, self.context) or whole
        return whole

    def _clean(self, term: Term) -> Term:
        return tidy(term, self.context)

    def _stuck(self, term: Term) -> NotApplicable:
        return NotApplicable(f"no rule gives the derivative of {term} by {self.variable}")

    def _match(self, term: Term) -> Term | None:
        """1 where the term is the variable, and a Kronecker delta where it may be."""
        variable = self.variable
        if term == variable:
            return t.ONE
        match term, variable:
            case (t.Member(owner, indices), t.Member(other, wanted)) if owner == other:
                pass
            case (t.Entry(base, indices), t.Entry(other_base, wanted)) if base == other_base:
                pass
            case _:
                return None
        pairs = zip(indices, wanted, strict=True)
        return build.multiply(*(build.call("delta", *pair) for pair in pairs))

    def _apart(self, term: t.Binder) -> t.Binder:
        """The same sum, over an index that the variable does not use."""
        return _renamed(term, self.variable)

    def forward(self, term: Term) -> Term:
        """The derivative by a scalar, in the shape of the term."""
        if (delta := self._match(term)) is not None:
            return delta
        if not self.varies(term):
            return zero(term.shape)
        if (meaning := self.context.meaning(term)) is not None:
            return self.forward(meaning)
        d = self.forward
        match term:
            case t.Add() | t.Matrix() | t.Neg() | t.Transpose():
                return t.map_children(term, d)
            case t.Mul(factors) | t.Hadamard(factors):
                places = [place for place, factor in enumerate(factors) if self.varies(factor)]
                return build.add(
                    *(type(term)((*factors[:k], d(factors[k]), *factors[k + 1 :])) for k in places)
                )
            case t.Pow(base, t.Neg(t.ONE)) if not base.is_scalar:
                return -t.Mul((term, d(base), term))
            case t.Norm(operand, "2"):
                return inner_product(operand, d(operand)) / term
            case t.Norm(operand, "1"):
                return inner_product(build.call("sign", operand), d(operand))
            case t.Pow(t.Norm(operand, "2"), t.TWO):
                return 2 * inner_product(operand, d(operand))
            case t.Call("trace" | "diag", (argument,)):
                return replace(term, arguments=(d(argument),))
            case t.Call(
                "log", (t.Call("det", (matrix,)) | t.Call("abs", (t.Call("det", (matrix,)),)),)
            ):
                return build.tr(t.Mul((build.inverse(matrix), d(matrix))))
            case t.Call("det", (matrix,)):
                return term * build.tr(t.Mul((build.inverse(matrix), d(matrix))))
            case t.Call("softmax", (argument,)):
                # Its Jacobian is symmetric, so forwards is the same as backwards.
                return softmax_pullback(term, d(argument))
            case t.Entry(base) | t.Slice(base):
                return replace(term, base=d(base))
            case t.Sum():
                apart = self._apart(term)
                return self._summed(apart, d(apart.body))
            case t.Cases(branches):
                return t.Cases(tuple((d(value), when) for value, when in branches))
            case t.Symbol() | t.Member() if isinstance(self.variable, t.Entry):
                same = Differentiator(self.variable.base, self.context)._match(term)
                return t.Mul((same or t.ZERO, unit_array(self.variable)))
        if (simpler := in_known_forms(term)) is not None:
            return d(simpler)
        chain = slopes(term)
        if chain is None:
            raise self._stuck(term)
        pieces = (
            entrywise_product(slope, d(inner), ones_like(term))
            for inner, slope in chain
            if self.varies(inner)
        )
        return build.add(zero(term.shape), *pieces)

    def backward(self, term: Term, weight: Term) -> Term:
        """The gradient of ⟨weight, term⟩, where the weight counts as constant."""
        if (delta := self._match(term)) is not None:
            return t.Mul((delta, weight))
        if not self.varies(term):
            return zero(self.variable.shape)
        if (meaning := self.context.meaning(term)) is not None:
            return self.backward(meaning, weight)
        if isinstance(term, t.Sum):
            apart = _renamed(self._apart(term), weight)
            return self._summed(apart, self.backward(apart.body, weight))
        if isinstance(term, t.Cases):
            return t.Cases(tuple((self.backward(v, weight), when) for v, when in term.branches))
        shares = pullbacks(term, weight, self.varies)
        if shares is None:
            raise self._stuck(term)
        pieces = (self.backward(part, self._clean(share)) for part, share in shares)
        return build.add(zero(self.variable.shape), *pieces)

    def jacobian(self, term: Term) -> Term:
        """Of a column, with a row for each of its entries."""
        return self._acting(term, t.ONE)

    def _acting(self, term: Term, vector: Term) -> Term:
        """The Jacobian of term · vector, where the vector counts as constant."""
        rows = term.shape.rows
        if not self.varies(term):
            return t.Zeros(t.Shape(rows, self.variable.shape.rows))
        if (delta := self._match(term)) is not None:
            return t.Mul((vector, delta, t.Identity(rows)))
        if term.shape.is_row:
            return self.backward(term, vector.T).T
        if (meaning := self.context.meaning(term)) is not None:
            return self._acting(meaning, vector)
        match term:
            case t.Add() | t.Neg():
                return t.map_children(term, lambda part: self._acting(part, vector))
            case t.Sum():
                apart = _renamed(self._apart(term), vector)
                return self._summed(apart, self._acting(apart.body, vector))
            case t.Cases(branches):
                return t.Cases(tuple((self._acting(v, vector), when) for v, when in branches))
            case t.Matrix(cells) if term.shape.is_column:
                return t.Matrix(tuple((self._acting(cell, vector),) for (cell,) in cells))
            case t.Call("softmax", (argument,)) if term.shape.is_column:
                return t.Mul((softmax_jacobian(term), self._acting(argument, vector)))
            case t.Call("diag", (argument,)) if argument.shape.is_column:
                return t.Mul((build.diag(vector), self.jacobian(argument)))
            case t.Pow(base, t.Neg(t.ONE)):
                return -t.Mul((term, self._acting(base, t.Mul((term, vector)))))
            case t.Transpose() if (inside := _transposed_inside(term)) is not None:
                return self._acting(inside, vector)
            case t.Mul() | t.Div() if (parts := monomial(term)).word != (term,):
                return self._product_acting(parts, vector)
        if (simpler := in_known_forms(term)) is not None:
            return self._acting(simpler, vector)
        chain = slopes(term) if term.shape.is_column else None
        if chain is None:
            raise self._stuck(term)
        pieces = []
        for inner, slope in chain:
            if self.varies(inner):
                full = entrywise_product(slope, ones_like(term))
                outer = full if inner.is_scalar else build.diag(full)
                pieces.append(t.Mul((outer, self._acting(inner, vector))))
        return build.add(*pieces)

    def _product_acting(self, parts: Monomial, vector: Term) -> Term:
        word, scale = parts.word, parts.scale.term
        pieces: list[Term] = [
            t.Mul((scale, *word[:k], self._acting(factor, t.Mul((*word[k + 1 :], vector)))))
            for k, factor in enumerate(word)
            if self.varies(factor)
        ]
        if self.varies(scale):
            pieces.append(t.Mul((*word, vector, self.backward(scale, t.ONE).T)))
        return build.add(*pieces)


def _transposed_inside(term: t.Transpose) -> Term | None:
    match term.operand:
        case t.Transpose(operand):
            return operand
        case t.Pow(base, exponent):
            return t.Pow(base.T, exponent)
        case t.Mul() as product:
            parts = monomial(product)
            return t.Mul((parts.scale.term, *(factor.T for factor in reversed(parts.word))))
        case t.Call("diag") as diagonal if not diagonal.shape.is_column:
            return diagonal
        case inner if is_entrywise(inner):
            return t.map_children(inner, lambda part: part if part.is_scalar else part.T)
    return None


def _is_used_whole(array: Term, term: Term) -> bool:
    """Whether an array stands in the term other than to have an entry picked."""
    if isinstance(term, t.Entry) and term.base == array:
        return False
    return term == array or any(_is_used_whole(array, part) for part in t.children(term))


def _renamed(term: t.Binder, avoid: Term) -> t.Binder:
    index = term.variable
    if not isinstance(index, t.Symbol) or index not in t.names_in(avoid):
        return term
    fresh = t.fresh_symbol(index, term, avoid)
    return replace(term, variable=fresh, body=t.substitute(term.body, {index: fresh}))
