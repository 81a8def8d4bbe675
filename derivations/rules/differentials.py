"""Closed forms of derivatives: forwards for a scalar variable, backwards for a gradient."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.rules.densities import log_density
from derivations.rules.dependence import depends
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    monomial,
    zero,
)
from derivations.rules.moves import NotApplicable
from derivations.rules.slopes import entrywise_product, ones_like, slopes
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
        if self.variable.is_scalar:
            return self._clean(self.forward(body))
        if body.is_scalar:
            return self._clean(self.backward(body, t.ONE))
        return self._clean(self.jacobian(body))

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
            case t.Pow(t.Norm(operand, "2"), t.TWO):
                return 2 * _inner(operand, d(operand))
            case t.Call("trace" | "diag", (argument,)):
                return replace(term, arguments=(d(argument),))
            case t.Call("log", (t.Call("det", (matrix,)),)):
                return build.tr(t.Mul((build.inverse(matrix), d(matrix))))
            case t.Call("det", (matrix,)):
                return term * build.tr(t.Mul((build.inverse(matrix), d(matrix))))
            case t.Call("softmax", (argument,)) if argument.shape.is_column:
                return t.Mul((_softmax_jacobian(term), d(argument)))
            case t.Entry(base) | t.Slice(base):
                return replace(term, base=d(base))
            case t.Sum():
                apart = self._apart(term)
                return replace(apart, body=d(apart.body))
            case t.Cases(branches):
                return t.Cases(tuple((d(value), when) for value, when in branches))
            case t.Symbol() | t.Member() if isinstance(self.variable, t.Entry):
                return _unit(self.variable)
        if (simpler := _rewritten(term)) is not None:
            return d(simpler)
        chain = slopes(term)
        if chain is None:
            raise self._stuck(term)
        return build.add(
            *(entrywise_product(slope, d(inner)) for inner, slope in chain if self.varies(inner))
        )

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
            return replace(apart, body=self.backward(apart.body, weight))
        if isinstance(term, t.Cases):
            return t.Cases(tuple((self.backward(v, weight), when) for v, when in term.branches))
        shares = pullbacks(term, weight, self.varies)
        if shares is None:
            raise self._stuck(term)
        return build.add(*(self.backward(part, self._clean(share)) for part, share in shares))

    def jacobian(self, term: Term) -> Term:
        """Of a column, with a row for each of its entries."""
        shape = t.Shape(term.shape.rows, self.variable.shape.rows)
        if (delta := self._match(term)) is not None:
            return delta * t.Identity(shape.rows)
        if not self.varies(term):
            return t.Zeros(shape)
        if term.is_scalar:
            return self.backward(term, t.ONE).T
        if (meaning := self.context.meaning(term)) is not None:
            return self.jacobian(meaning)
        match term:
            case t.Add() | t.Neg():
                return t.map_children(term, self.jacobian)
            case t.Sum():
                apart = self._apart(term)
                return replace(apart, body=self.jacobian(apart.body))
            case t.Call("softmax", (argument,)):
                return t.Mul((_softmax_jacobian(term), self.jacobian(argument)))
            case t.Mul() | t.Div() if (parts := monomial(term)).word != (term,):
                return self._product_jacobian(parts)
        chain = slopes(term)
        if chain is None:
            raise self._stuck(term)
        return build.add(
            *(
                t.Mul((slope if inner.is_scalar else build.diag(slope), self.jacobian(inner)))
                for inner, slope in chain
                if self.varies(inner)
            )
        )

    def _product_jacobian(self, parts: Monomial) -> Term:
        word, scale = parts.word, parts.scale.term
        rows = [place for place, factor in enumerate(word) if factor.shape.is_row]
        if rows and any(map(self.varies, word[rows[0] : -1])):
            # u(vᵀw) is a column times a scalar.
            scale, word = t.Mul((scale, t.Mul(word[rows[0] :]))), word[: rows[0]]
        if any(map(self.varies, word[:-1])):
            raise self._stuck(parts.term)
        along = t.Mul((scale, *word[:-1], self.jacobian(word[-1])))
        if not self.varies(scale):
            return along
        return along + t.Mul((*word, self.backward(scale, t.ONE).T))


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
        case t.Call("diag", (argument,)):
            share = build.diag(weight)
            shares = [(argument, share.T if argument.shape.is_row else share)]
        case t.Call("softmax", (argument,)):
            shares = [(argument, _softmax_pullback(term, weight))]
        case t.Entry(base):
            shares = [(base, t.Mul((weight, _unit(term))))]
        case t.Slice(base, "row", index):
            shares = [(base, t.Mul((_basis(base.shape.rows, index), weight)))]
        case t.Slice(base, _, index):
            shares = [(base, t.Mul((weight, _basis(base.shape.columns, index).T)))]
        case _ if (simpler := _rewritten(term)) is not None:
            shares = [(simpler, weight)]
        case _ if (chain := slopes(term)) is not None:
            shares = [(inner, _entrywise_share(inner, weight, slope)) for inner, slope in chain]
        case _:
            return None
    return [(part, share) for part, share in shares if varies(part)]


def _entrywise_share(inner: Term, weight: Term, slope: Term) -> Term:
    if inner.is_scalar and not weight.is_scalar:
        return _inner(entrywise_product(slope, ones_like(weight)), weight)
    return entrywise_product(weight, slope)


def _product_pullbacks(
    parts: Monomial, weight: Term, varies: Callable[[Term], bool]
) -> list[tuple[Term, Term]]:
    scalars, word = parts.scalars, parts.word
    if not word and len(scalars) == 1 and isinstance(scalars[0][0], t.Mul) and scalars[0][1] == 1:
        scalars, word = (), scalars[0][0].factors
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


def _basis(length: Term, index: Term) -> Term:
    return t.Slice(t.Identity(length), "column", index)


def _unit(entry: t.Entry) -> Term:
    """The array with a one at this entry and zeros elsewhere."""
    rows, columns = shape = entry.base.shape
    if len(entry.indices) == 2:
        return _basis(rows, entry.indices[0]) * _basis(columns, entry.indices[1]).T
    return _basis(columns, entry.indices[0]).T if shape.is_row else _basis(rows, entry.indices[0])


def _softmax_jacobian(output: Term) -> Term:
    return build.diag(output) - output * output.T


def _softmax_pullback(output: Term, weight: Term) -> Term:
    if output.shape.is_column:
        return t.Mul((_softmax_jacobian(output), weight))
    ones = t.Ones(t.Shape(output.shape.columns, t.ONE))
    return build.hadamard(output, weight - t.Mul((build.hadamard(weight, output), ones, ones.T)))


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
        case t.Density(distribution, point):
            return build.exp(log_density(distribution, point))
    return None


def _renamed(term: t.Binder, avoid: Term) -> t.Binder:
    index = term.variable
    if not isinstance(index, t.Symbol) or index not in t.names_in(avoid):
        return term
    fresh = t.fresh_symbol(index, term, avoid)
    return replace(term, variable=fresh, body=t.substitute(term.body, {index: fresh}))
