"""Reverse mode, one node at a time: the weight that each part of a term receives."""

from __future__ import annotations

from collections.abc import Callable

from derivations import terms as t
from derivations.rules.densities import log_density
from derivations.rules.entries import (
    unit_array,
    unit_vector,
)
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    monomial,
)
from derivations.rules.slopes import entrywise_product, ones_like, slopes
from derivations.terms import Term, build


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
            shares = [(top, weight / bottom), (bottom, -inner_product(top, weight) / bottom**2)]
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
            shares = [(argument, softmax_pullback(term, weight))]
        case t.Entry(base):
            shares = [(base, t.Mul((weight, unit_array(term))))]
        case t.Slice(base, "row", index):
            shares = [(base, t.Mul((unit_vector(base.shape.rows, index), weight)))]
        case t.Slice(base, _, index):
            shares = [(base, t.Mul((weight, unit_vector(base.shape.columns, index).T)))]
        case _ if (simpler := in_known_forms(term)) is not None:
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
        return inner_product(entrywise_product(slope, ones_like(weight)), weight)
    return entrywise_product(weight, slope)


def _product_pullbacks(
    parts: Monomial, weight: Term, varies: Callable[[Term], bool]
) -> list[tuple[Term, Term]]:
    scalars, word = parts.scalars, parts.word
    match scalars:
        case ((t.Mul(factors), 1),) if not word:
            scalars, word = (), factors
    shares = []
    for place, (base, power) in enumerate(scalars):
        if varies(base):
            others = Monomial(parts.coefficient, scalars[:place] + scalars[place + 1 :], word).term
            shares.append((Monomial(UNIT, ((base, power),)).term, inner_product(others, weight)))
    scale = Monomial(parts.coefficient, scalars).term
    for place, factor in enumerate(word):
        if varies(factor):
            before = [earlier.T for earlier in reversed(word[:place])]
            after = [later.T for later in reversed(word[place + 1 :])]
            shares.append((factor, t.Mul((scale, *before, weight, *after))))
    return shares


def inner_product(first: Term, second: Term) -> Term:
    """The sum of the entrywise products."""
    if first.shape.is_column:
        return t.Mul((first.T, second))
    return t.Mul((first, second.T)) if first.shape.is_row else build.tr(t.Mul((first.T, second)))


def softmax_jacobian(output: Term) -> Term:
    return build.diag(output) - output * output.T


def softmax_pullback(output: Term, weight: Term) -> Term:
    if output.shape.is_column:
        return t.Mul((softmax_jacobian(output), weight))
    weighted = build.hadamard(weight, output)
    return weighted - _spread(output, weighted)


def _spread(chances: Term, weight: Term) -> Term:
    """The total weight of a column, or of each row, shared out by a softmax."""
    if chances.shape.is_column:
        return t.Mul((t.Ones(chances.shape).T, weight, chances))
    ones = t.Ones(t.Shape(chances.shape.columns, t.ONE))
    return t.Mul((build.diag(t.Mul((weight, ones))), chances))


def in_known_forms(term: Term) -> Term | None:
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
