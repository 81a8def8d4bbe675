"""Constructors: they accept Python numbers and SymPy expressions, and simplify nothing."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal

from derivations.terms import nodes as n
from derivations.terms import probability as p
from derivations.terms.base import Term, TermLike
from derivations.terms.shapes import is_well_shaped
from derivations.terms.statements import Relation, Sign, Statement, Within


def as_term(value: object) -> Term:
    if isinstance(value, Term):
        return value
    if type(value).__module__.startswith("sympy") or hasattr(value, "free_symbols"):
        from derivations.terms.sympy_input import from_sympy

        return from_sympy(value)
    if isinstance(value, numbers.Rational):
        return number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float) and not math.isnan(value):
        size = abs(float(value))
        text = None if size.is_integer() or "e" in repr(size) else repr(size)
        term = n.INFINITY if math.isinf(size) else n.Number(Fraction(repr(size)), text)
        return n.Neg(term) if value < 0 else term
    raise TypeError(f"{value!r} is not a formula: expected a term, a number or a SymPy expression")


def number(value: Fraction | int) -> Term:
    """A rational number as it is written: −3/2 is the negative of a fraction."""
    if value < 0:
        return n.Neg(number(-value))
    top, bottom = n.Number(Fraction(value.numerator)), n.Number(Fraction(value.denominator))
    return top if bottom == n.ONE else n.Div(top, bottom)


def rational_value(term: Term) -> Fraction | None:
    """The value of a signed number or fraction of numbers."""
    match term:
        case n.Number(value):
            return value
        case n.Neg(operand):
            inner = rational_value(operand)
            return None if inner is None else -inner
        case n.Div(numerator, denominator):
            top, bottom = rational_value(numerator), rational_value(denominator)
            return top / bottom if top is not None and bottom else None
    return None


def add(*terms: TermLike) -> Term:
    listed = map(as_term, terms)
    flat = tuple(t for term in listed for t in (term.terms if isinstance(term, n.Add) else (term,)))
    return n.Add(flat) if len(flat) > 1 else flat[0] if flat else n.ZERO


def negate(term: Term) -> Term:
    return term.operand if isinstance(term, n.Neg) else n.Neg(term)


def multiply(*factors: TermLike) -> Term:
    """One flat product, with its sign in front."""
    flat: list[Term] = []
    negative = False
    for factor in map(as_term, factors):
        while isinstance(factor, n.Neg):
            negative, factor = not negative, factor.operand
        after_array = not all(is_well_shaped(earlier) and earlier.is_scalar for earlier in flat)
        if isinstance(factor, n.Mul) and not (after_array and _collapses(factor)):
            flat.extend(factor.factors)
        else:
            flat.append(factor)
    product = n.Mul(tuple(flat)) if len(flat) > 1 else flat[0] if flat else n.ONE
    return n.Neg(product) if negative else product


def _collapses(product: n.Mul) -> bool:
    """Whether it starts with an inner product, like xᵀy B, and so needs its brackets."""
    if not is_well_shaped(product):
        return True
    arrays = [factor.shape for factor in product.factors if not factor.is_scalar]
    return bool(arrays) and arrays[0].is_row and any(shape.is_column for shape in arrays)


def divide(numerator: TermLike, denominator: TermLike) -> Term:
    top = as_term(numerator)
    if isinstance(top, n.Neg):
        return n.Neg(divide(top.operand, denominator))
    return n.Div(top, as_term(denominator))


def power(base: TermLike, exponent: TermLike) -> Term:
    return n.Pow(as_term(base), as_term(exponent))


def inverse(matrix: TermLike) -> Term:
    return power(matrix, -1)


def hadamard(*factors: TermLike) -> Term:
    listed = map(as_term, factors)
    flat = tuple(f for t in listed for f in (t.factors if isinstance(t, n.Hadamard) else (t,)))
    return n.Hadamard(flat) if len(flat) > 1 else flat[0]


def entry(base: Term, *indices: TermLike) -> Term:
    return n.Entry(base, tuple(map(as_term, indices)))


def relate(left: TermLike, sign: Sign, right: TermLike) -> Relation:
    return Relation(as_term(left), sign, as_term(right))


def equal(left: TermLike, right: TermLike) -> Relation:
    """The equation left = right; Python's `==` only compares how two terms are written."""
    return relate(left, "=", right)


def unequal(left: TermLike, right: TermLike) -> Relation:
    return relate(left, "!=", right)


def call(name: str, *arguments: TermLike) -> Term:
    return n.Call(name, tuple(map(as_term, arguments)))


def _builtin(name: str) -> Callable[[TermLike], Term]:
    return lambda argument: call(name, argument)


exp, log, sqrt, tanh = map(_builtin, ("exp", "log", "sqrt", "tanh"))
sigmoid, relu, softmax, absolute = map(_builtin, ("sigmoid", "relu", "softmax", "abs"))
tr, det, diag = map(_builtin, ("trace", "det", "diag"))
normal_cdf, normal_quantile = map(_builtin, ("normal_cdf", "normal_quantile"))


def maximum(*arguments: TermLike) -> Term:
    return call("maximum", *arguments)


def minimum(*arguments: TermLike) -> Term:
    return call("minimum", *arguments)


def norm(operand: TermLike, order: Literal["2", "1", "inf", "spectral"] = "2") -> Term:
    """Euclidean for a vector and Frobenius for a matrix, unless `order` says otherwise."""
    return n.Norm(as_term(operand), order)


def matrix(rows: Sequence[Sequence[TermLike]]) -> Term:
    return n.Matrix(tuple(tuple(map(as_term, row)) for row in rows))


def column(*entries: TermLike) -> Term:
    return matrix([[value] for value in entries])


def cases(*branches: tuple[TermLike, Term | None]) -> Term:
    """(value, condition) pairs, of which the last may have None for "otherwise"."""
    return n.Cases(
        tuple((as_term(value), None if when is None else as_term(when)) for value, when in branches)
    )


def indicator(condition: Term) -> Term:
    return n.Indicator(as_term(condition))


def choices(*values: TermLike) -> n.Choices:
    return n.Choices(tuple(map(as_term, values)))


def integers(lower: TermLike, upper: TermLike) -> n.Range:
    """The whole numbers from one end to the other, both included."""
    return n.Range(as_term(lower), as_term(upper))


def within(element: TermLike, domain: n.Domain) -> Term:
    return Within(as_term(element), domain)


def as_variable(value: object) -> n.Variable:
    term = as_term(value)
    if not isinstance(term, n.Variable):
        raise TypeError(f"expected a symbol or a member of a family, not {term}")
    return term


def sum_over(body: TermLike, index: Term, upper: TermLike, lower: TermLike = 1) -> Term:
    return n.Sum(as_term(body), as_variable(index), n.Range(as_term(lower), as_term(upper)))


def product_over(body: TermLike, index: Term, upper: TermLike, lower: TermLike = 1) -> Term:
    return n.Product(as_term(body), as_variable(index), n.Range(as_term(lower), as_term(upper)))


def integral(
    body: TermLike, variable: Term, lower: TermLike = -math.inf, upper: TermLike = math.inf
) -> Term:
    low, high = as_term(lower), as_term(upper)
    domain = n.Interval(low, high, low == n.REALS.lower, high == n.REALS.upper)
    return n.Integral(as_term(body), as_variable(variable), domain)


def grad(body: TermLike, variable: Term) -> Term:
    """The derivative, in the shape of the variable; written ∇ for a vector or matrix."""
    variable = as_term(variable)
    return n.Derivative(as_term(body), variable, "partial" if variable.is_scalar else "nabla")


def argmin(body: TermLike, variable: Term, domain: n.Domain = n.REALS) -> Term:
    return n.Extremum(as_term(body), as_variable(variable), domain, "argmin")


def argmax(body: TermLike, variable: Term, domain: n.Domain = n.REALS) -> Term:
    return n.Extremum(as_term(body), as_variable(variable), domain, "argmax")


def distribution(name: p.DistributionName, *parameters: TermLike) -> p.Distribution:
    return p.Distribution(name, tuple(map(as_term, parameters)))


def normal(mean: TermLike, variance: TermLike) -> p.Distribution:
    return distribution("normal", mean, variance)


def laplace(location: TermLike, scale: TermLike) -> p.Distribution:
    return distribution("laplace", location, scale)


def density(of: p.Distribution, point: TermLike) -> Term:
    return p.Density(of, as_term(point))


def _events(events: Term | Sequence[Term]) -> tuple[Term, ...]:
    listed = map(as_term, [events] if isinstance(events, Term) else events)
    return tuple(
        event if isinstance(event, Statement | p.Outcome) else p.Outcome(as_variable(event), event)
        for event in listed
    )


def probability(*events: Term, given: Term | Sequence[Term] = (), law: str = p.MODEL) -> Term:
    """P(X = 1 | C = 0) for conditions, and p(x | z) for bare variables."""
    return p.Probability(_events(events), _events(given), law)


def expectation(
    body: TermLike,
    given: Term | Sequence[Term] = (),
    over: Sequence[Term] = (),
    law: str = p.MODEL,
) -> Term:
    variables = tuple(map(as_variable, over))
    return p.Moment("expectation", (as_term(body),), _events(given), variables, law)


def variance(body: TermLike, given: Term | Sequence[Term] = (), law: str = p.MODEL) -> Term:
    """Of a vector, its covariance matrix."""
    return p.Moment("variance", (as_term(body),), _events(given), (), law)


def covariance(first: TermLike, second: TermLike, given: Term | Sequence[Term] = ()) -> Term:
    return p.Moment("covariance", (as_term(first), as_term(second)), _events(given))


def divergence(first: Term, second: Term) -> Term:
    """KL(first ‖ second), of two distributions, or of probabilities such as q(z) and p(z | x)."""
    return p.Divergence(first, second)
