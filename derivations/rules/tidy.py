"""The clean-up that a lecturer does without a word: zeros, ones, signs and like terms."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace
from fractions import Fraction

from derivations import terms as t
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    is_zero,
    merged_powers,
    monomial,
    monomials,
    total,
    transposed,
    zero,
)
from derivations.terms import Context, Term, build

_KNOWN_VALUES: dict[tuple[str, Term], Term] = {
    ("log", t.ONE): t.ZERO,
    ("log", t.EULER): t.ONE,
    ("exp", t.ZERO): t.ONE,
    ("tanh", t.ZERO): t.ZERO,
    ("relu", t.ZERO): t.ZERO,
    ("abs", t.ZERO): t.ZERO,
    ("sigmoid", t.ZERO): build.divide(1, 2),
    ("normal_cdf", t.ZERO): build.divide(1, 2),
    ("normal_quantile", build.divide(1, 2)): t.ZERO,
}


def tidy(term: Term, context: Context, keep: Set[Term] = frozenset()) -> Term:
    """Clean up from the leaves, leaving the parts in `keep` as their author wrote them."""
    if term in keep:
        return term
    return tidy_node(t.map_children(term, lambda child: tidy(child, context, keep)), context)


def tidy_node(term: Term, context: Context) -> Term:
    """Clean up one node whose parts are already tidy."""
    match term:
        case t.Add():
            return total(monomials(term), term.shape, context)
        case t.Pow(base, t.ONE):
            return base
        case t.Pow(t.Identity() | t.ONE as base):
            return base
        case t.Pow(base, t.Neg(t.ONE)) if not base.is_scalar:
            return _inverse(base)
        case t.Div(_, bottom) if not bottom.is_scalar:
            return _entrywise_product(term)
        case t.Pow(base, exponent) if (root := _rational_power(base, exponent)) is not None:
            return root
        case t.Neg(t.Add((t.Neg(), *_)) as bracket):
            return total((-part for part in monomials(bracket)), term.shape, context)
        case t.Mul() | t.Neg() | t.Div() | t.Pow():
            parts = monomial(term)
            return parts.term if parts.coefficient else zero(term.shape)
        case t.Transpose(operand):
            return transposed(operand, context)
        case t.Hadamard(factors) | t.Call("power", factors) if term.is_scalar:
            scalar = t.Mul(factors) if isinstance(term, t.Hadamard) else t.Pow(*factors)
            return tidy_node(scalar, context)
        case t.Hadamard() | t.Call("power"):
            return _entrywise_product(term)
        case t.Call():
            return _call(term)
        case t.Sum(body) | t.Integral(body) | t.Derivative(body) | t.Norm(body) if is_zero(body):
            return zero(term.shape)
        case t.Sum(t.Neg(body)) | t.Integral(t.Neg(body)):
            return t.Neg(replace(term, body=body))
        case t.Norm(t.Transpose(operand) | t.Neg(operand)):
            return replace(term, operand=operand)
        case t.Entry(t.Identity(), indices):
            return _call(t.Call("delta", indices))
        case t.Entry(t.Ones() | t.Zeros() as base):
            return t.ONE if isinstance(base, t.Ones) else t.ZERO
        case t.Relation(left, _, right) if is_zero(left) or is_zero(right):
            sides = [t.ZERO if is_zero(side) else side for side in (left, right)]
            return replace(term, left=sides[0], right=sides[1])
        case t.And((only,)) | t.Or((only,)):
            return only
    return term


def _inverse(matrix: Term) -> Term:
    parts = monomial(matrix)
    if not parts.coefficient:
        return build.inverse(matrix)
    match parts.word:
        case (t.Identity() as inverse,) | (t.Pow(inverse, t.Neg(t.ONE)),):
            pass
        case (t.Transpose(operand),):
            inverse = build.inverse(operand).T
        case word:
            inverse = build.inverse(Monomial(word=word).term)
    return (parts.scale**-1 * monomial(inverse)).term


def _entrywise_factors(term: Term) -> tuple[Monomial, list[tuple[Term, Fraction]]]:
    """An array as a scalar times an entrywise product of powers of other arrays."""
    parts = monomial(term)
    pairs: list[tuple[Term, Fraction]]
    match parts.word:
        case () | (t.Ones(),) | (t.Ones(), t.Transpose(t.Ones())):
            pairs = []
        case (t.Hadamard(factors),):
            pairs = [(factor, UNIT) for factor in factors]
        case (t.Div(top, bottom),) if not bottom.is_scalar and monomial(bottom).coefficient:
            pairs = [(top, UNIT), (bottom, -UNIT)]
        case (t.Call("power", (base, exponent)),) if (
            power := build.rational_value(exponent)
        ) is not None:
            if power.denominator != 1 or not monomial(base).coefficient:
                return parts.scale, [(base, power)]
            pairs = [(base, power)]
        case (t.Call("sqrt", (base,)),):
            return parts.scale, [(base, UNIT / 2)]
        case word:
            return parts.scale, [(Monomial(word=word).term, UNIT)]
    scale, found = parts.scale, []
    for factor, power in pairs:
        inner_scale, inner = _entrywise_factors(factor)
        scale *= inner_scale ** int(power)
        found += [(base, own * power) for base, own in inner]
    return scale, found


def _entrywise_product(term: Term) -> Term:
    scale, factors = _entrywise_factors(term)
    if not scale.coefficient:
        return zero(term.shape)
    powers = merged_powers(factors)

    def raised(sign: int) -> list[Term]:
        return [f for base, k in powers if k * sign > 0 for f in _entrywise_power(base, abs(k))]

    product = build.hadamard(*(raised(1) or [t.Ones(term.shape)]))
    if below := raised(-1):
        product = t.Div(product, build.hadamard(*below))
    return (scale * Monomial(word=(product,))).term


def _entrywise_power(base: Term, power: Fraction) -> list[Term]:
    if power == 1 or (power == 2 and isinstance(base, t.Variable)):
        return [base] * int(power)
    return [build.sqrt(base) if 2 * power == 1 else build.call("power", base, build.number(power))]


def _rational_power(base: Term, exponent: Term) -> Term | None:
    """A root of a number, if that is a rational number."""
    value, power = build.rational_value(base), build.rational_value(exponent)
    if value is None or power is None or power.numerator != 1 or not 1 < power.denominator < 64:
        return None
    if not 0 <= value.numerator < 2**64 or value.denominator > 2**64:
        return None
    root = Fraction(*(round(part ** float(power)) for part in value.as_integer_ratio()))
    return build.number(root) if root**power.denominator == value else None


def _call(term: t.Call) -> Term:
    argument = term.arguments[0]
    if (term.name, argument) in _KNOWN_VALUES:
        return _KNOWN_VALUES[term.name, argument]
    match term.name, argument:
        case ("log", t.Call("exp", (inner,)) | t.Pow(t.EULER, inner)):
            return inner
        case ("exp", t.Call("log", (inner,))):
            return inner
        case ("trace" | "det" | "diag", _) if argument.is_scalar:
            return argument
        case ("trace" | "det", t.Transpose(operand)):
            return replace(term, arguments=(operand,))
        case ("trace", t.Identity(order)):
            return order
        case ("det", t.Identity()):
            return t.ONE
        case ("diag", t.Ones(shape)) if shape.is_column:
            return t.Identity(shape.rows)
        case ("trace" | "diag", _) if monomial(argument).scale != Monomial():
            parts = monomial(argument)
            if not parts.coefficient:
                return zero(term.shape)
            inside = _call(replace(term, arguments=(Monomial(word=parts.word).term,)))
            return (parts.scale * monomial(inside)).term
        case ("delta", _) if argument == term.arguments[1]:
            return t.ONE
        case ("delta", t.Number()) if isinstance(term.arguments[1], t.Number):
            return t.ZERO
        case ("delta", _):
            return replace(term, arguments=tuple(sorted(term.arguments, key=str)))
        case ("diag", t.Identity(order)):
            return t.Ones(t.Shape(order, t.ONE))
        case ("diag", t.Call("diag", (inner,))) if inner.shape.is_column:
            return inner
        case ("sqrt", _) if (root := _rational_power(argument, build.divide(1, 2))) is not None:
            return root
    return term
