"""Closed forms of derivatives: forwards for a scalar variable, backwards for a gradient."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.rules.densities import log_density
from derivations.rules.dependence import depends
from derivations.rules.entries import (
    entry_of,
    is_entrywise,
    sifted,
    unit_array,
    unit_vector,
    use_unit_vectors,
)
from derivations.rules.entrywise import recognise_softmax
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    monomial,
    zero,
)
from derivations.rules.moves import NotApplicable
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
                return _inner(operand, d(operand)) / term
            case t.Norm(operand, "1"):
                return _inner(build.call("sign", operand), d(operand))
            case t.Pow(t.Norm(operand, "2"), t.TWO):
                return 2 * _inner(operand, d(operand))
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
                return _softmax_pullback(term, d(argument))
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
        if (simpler := _rewritten(term)) is not None:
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
                return t.Mul((_softmax_jacobian(term), self._acting(argument, vector)))
            case t.Call("diag", (argument,)) if argument.shape.is_column:
                return t.Mul((build.diag(vector), self.jacobian(argument)))
            case t.Pow(base, t.Neg(t.ONE)):
                return -t.Mul((term, self._acting(base, t.Mul((term, vector)))))
            case t.Transpose() if (inside := _transposed_inside(term)) is not None:
                return self._acting(inside, vector)
            case t.Mul() | t.Div() if (parts := monomial(term)).word != (term,):
                return self._product_acting(parts, vector)
        if (simpler := _rewritten(term)) is not None:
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


def pullbacks(
    term: Term, weight: Term, varies: Callable[[Term], bool]
) -> list[tuple[Term, Term]] | None:
    """One step of reverse mode: each varying part of the term, with the weight that reaches it."""
    match term:
        case t.Add(terms):
            shares = [(summand, weight) for summand in terms]
        case t.Neg(operand):
            shares = [(operand, -weight)]
        case t.Transpose(operand):
            shares = [(operand, weight.T)]
        case t.Mul():
            return _product_pullbacks(monomial(term), weight, varies)
        case t.Div(top, bottom) if bottom.is_scalar:
            shares = [(top, weight / bottom), (bottom, -_inner(top, weight) / bottom**2)]
        case t.Pow(base, t.Neg(t.ONE)) if not base.is_scalar:
            shares = [(base, -t.Mul((term.T, weight, term.T)))]
        case t.Pow(t.Norm(operand, "2"), t.TWO):
            shares = [(operand, t.Mul((t.TWO, weight, operand)))]
        case t.Norm(operand, "2"):
            shares = [(operand, t.Mul((weight, operand)) / term)]
        case t.Norm(operand, "1"):
            shares = [(operand, t.Mul((weight, build.call("sign", operand))))]
        case t.Call("trace", (argument,)):
            shares = [(argument, t.Mul((weight, t.Identity(argument.shape.rows))))]
        case t.Call(
            "log", (t.Call("det", (matrix,)) | t.Call("abs", (t.Call("det", (matrix,)),)),)
        ):
            shares = [(matrix, t.Mul((weight, build.inverse(matrix).T)))]
        case t.Call("det", (matrix,)):
            shares = [(matrix, t.Mul((weight, term, build.inverse(matrix).T)))]
        case t.Call("log", (t.Call("softmax", (argument,)) as chances,)):
            shares = [(argument, weight - _spread(chances, weight))]
        case t.Matrix(rows) if all(cell.is_scalar for row in rows for cell in row):
            shares = [
                (cell, t.Entry(weight, (build.number(i), build.number(j))))
                for i, row in enumerate(rows, 1)
                for j, cell in enumerate(row, 1)
            ]
        case t.Call("diag", (argument,)):
            share = _diagonal_of(weight) if t.is_square(weight.shape) else build.diag(weight)
            shares = [(argument, share.T if argument.shape.is_row else share)]
        case t.Call("softmax", (argument,)):
            shares = [(argument, _softmax_pullback(term, weight))]
        case t.Entry(base):
            shares = [(base, t.Mul((weight, unit_array(term))))]
        case t.Slice(base, "row", index):
            shares = [(base, t.Mul((unit_vector(base.shape.rows, index), weight)))]
        case t.Slice(base, _, index):
            shares = [(base, t.Mul((weight, unit_vector(base.shape.columns, index).T)))]
        case _ if (simpler := _rewritten(term)) is not None:
            shares = [(simpler, weight)]
        case _ if (chain := slopes(term)) is not None:
            shares = [(inner, _entrywise_share(inner, weight, slope)) for inner, slope in chain]
        case _:
            return None
    return [(part, share) for part, share in shares if varies(part)]


def _diagonal_of(matrix: Term) -> Term:
    """diag(uvᵀ) = u ⊙ v."""
    parts = monomial(matrix)
    for place, factor in enumerate(parts.word[:-1], 1):
        if factor.shape.is_column:
            column, row = build.multiply(*parts.word[:place]), build.multiply(*parts.word[place:])
            return t.Mul((parts.scale.term, build.hadamard(column, row.T)))
    return build.diag(matrix)


def _entrywise_share(inner: Term, weight: Term, slope: Term) -> Term:
    if inner.is_scalar and not weight.is_scalar:
        return _inner(entrywise_product(slope, ones_like(weight)), weight)
    return entrywise_product(weight, slope)


def _product_pullbacks(
    parts: Monomial, weight: Term, varies: Callable[[Term], bool]
) -> list[tuple[Term, Term]]:
    scalars, word = parts.scalars, parts.word
    match scalars:
        case ((t.Mul(inner_product), 1),) if not word:
            scalars, word = (), inner_product
    shares = []
    for place, (base, power) in enumerate(scalars):
        if varies(base):
            others = Monomial(parts.coefficient, scalars[:place] + scalars[place + 1 :], word).term
            shares.append((Monomial(UNIT, ((base, power),)).term, _inner(others, weight)))
    scale = Monomial(parts.coefficient, scalars).term
    for place, factor in enumerate(word):
        if varies(factor):
            before = [earlier.T for earlier in reversed(word[:place])]
            after = [later.T for later in reversed(word[place + 1 :])]
            shares.append((factor, t.Mul((scale, *before, weight, *after))))
    return shares


def _inner(first: Term, second: Term) -> Term:
    """The sum of the entrywise products."""
    if first.shape.is_column:
        return t.Mul((first.T, second))
    return t.Mul((first, second.T)) if first.shape.is_row else build.tr(t.Mul((first.T, second)))


def _softmax_jacobian(output: Term) -> Term:
    return build.diag(output) - output * output.T


def _softmax_pullback(output: Term, weight: Term) -> Term:
    if output.shape.is_column:
        return t.Mul((_softmax_jacobian(output), weight))
    weighted = build.hadamard(weight, output)
    return weighted - _spread(output, weighted)


def _spread(chances: Term, weight: Term) -> Term:
    """The total weight of a column, or of each row, shared out by a softmax."""
    if chances.shape.is_column:
        return t.Mul((t.Ones(chances.shape).T, weight, chances))
    ones = t.Ones(t.Shape(chances.shape.columns, t.ONE))
    return t.Mul((build.diag(t.Mul((weight, ones))), chances))


def _rewritten(term: Term) -> Term | None:
    """The same value in forms whose derivatives are known."""
    match term:
        case t.Pow(base, exponent) if not base.is_scalar:
            power = build.rational_value(exponent)
            if power is not None and power.denominator == 1 and 1 < abs(power) <= 8:
                return t.Mul((base if power > 0 else build.inverse(base),) * int(abs(power)))
        case t.Call("log", (t.Product(body, index, domain),)):
            return t.Sum(build.log(body), index, domain)
        case t.Call("log", (t.Density(distribution, point),)):
            return log_density(distribution, point)
        case t.Call("log", (t.Entry(t.Call("softmax") as chances, indices),)):
            return t.Entry(build.log(chances), indices)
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
