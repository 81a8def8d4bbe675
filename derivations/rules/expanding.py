"""Multiplying out: products of sums, squared norms and logarithms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import product as combinations
from math import prod

from derivations import terms as t
from derivations.algebra import prove
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    monomial,
    monomials,
    summands,
    total,
    transposed,
)
from derivations.rules.moves import NotApplicable, Rewrite, rule
from derivations.terms import Context, Term, build

Selector = Callable[[Term], bool]
_MOST_TERMS = 2000


def _everything(_: Term) -> bool:
    return True


def holding(*variables: t.Variable) -> Selector:
    """Picks the terms in which one of the variables is written; with none, every term."""
    names = frozenset(map(t.name_of, variables))
    return lambda part: not names or not names.isdisjoint(t.names_in(part))


def distributed(term: Term, context: Context, opens: Selector = _everything) -> list[Monomial]:
    """One product multiplied out, one level deep, over the bracketed sums that `opens` picks."""
    parts = monomial(term)
    choices: list[list[Monomial]] = [[Monomial(parts.coefficient)]]
    for base, power in parts.scalars:
        if power.denominator == 1 and power > 0 and opens(base):
            choices += _opened_scalar(base, int(power), context, opens)
        else:
            choices.append([Monomial(UNIT, ((base, power),))])
    for factor in parts.word:
        choices += _opened_array(factor, context) if opens(factor) else [[monomial(factor)]]
    if prod(map(len, choices)) > _MOST_TERMS:
        raise NotApplicable(f"multiplying out would give more than {_MOST_TERMS} terms")
    return [prod(chosen, start=Monomial()) for chosen in combinations(*choices)]


def _opened_scalar(
    base: Term, power: int, context: Context, opens: Selector
) -> list[list[Monomial]]:
    match base:
        case t.Add():
            return [monomials(base)] * power
        case t.Mul():
            inner = [
                _opened_array(f, context) if opens(f) else [[monomial(f)]] for f in base.factors
            ]
            flat = [choice for choices in inner for choice in choices]
            return [[prod(chosen, start=Monomial()) for chosen in combinations(*flat)]] * power
        case t.Norm(operand, "2") if power % 2 == 0 and isinstance(operand, t.Add):
            square = squared_norm(operand, context)
            return [distributed(square, context, opens)] * (power // 2)
        case t.Call("trace", (argument,)):
            inside = [p for s in summands(argument) for p in distributed(s, context, opens)]
            traces = [p.scale * monomial(build.tr(Monomial(word=p.word).term)) for p in inside]
            return [traces] * power
    return [[Monomial(UNIT, ((base, Fraction(power)),))]]


def _opened_array(factor: Term, context: Context) -> list[list[Monomial]]:
    match factor:
        case t.Add():
            return [monomials(factor)]
        case t.Transpose(t.Add(terms)):
            return [[monomial(transposed(summand, context)) for summand in terms]]
        case t.Transpose(t.Mul() | t.Neg() as inner):
            return [[monomial(transposed(inner, context))]]
        case t.Pow(t.Add() as base, t.TWO):
            return [monomials(base)] * 2
    return [[monomial(factor)]]


def squared_norm(operand: Term, context: Context) -> Term:
    if operand.shape.is_column:
        return t.Mul((transposed(operand, context), operand))
    square = t.Mul((operand, transposed(operand, context)))
    return square if operand.shape.is_row else build.tr(square)


def expanded(term: Term, context: Context, opens: Selector = _everything) -> Term:
    """Multiplied out until no sum that `opens` picks is left in a product."""
    while True:
        parts = [p for summand in summands(term) for p in distributed(summand, context, opens)]
        after = total(parts, term.shape, context)
        if after == term:
            return term
        term = after


def _is_value(term: Term) -> bool:
    return isinstance(term, t.Add | t.Neg | t.Mul | t.Div | t.Pow | t.Transpose | t.Call)


@rule("multiply out")
def expand(term: Term, context: Context, *variables: t.Variable) -> Term | None:
    """a(b + c) = ab + ac; given variables, only for the brackets that hold one of them."""
    if not _is_value(term):
        return None
    holds_variable = holding(*variables)
    after = expanded(term, context, lambda f: holds_variable(f) and not isinstance(f, t.Norm))
    return None if after == total(monomials(term), term.shape, context) else after


@rule("multiply out", reach="whole")
def distribute(term: Term, context: Context, *variables: t.Variable) -> Term | None:
    """a(b + c) = ab + ac, for the outermost brackets only, or those that hold a given variable."""
    opens = holding(*variables)
    parts = [p for summand in summands(term) for p in distributed(summand, context, opens)]
    return total(parts, term.shape, context)


@rule("add and subtract {0}", tidies=False)
def add_and_subtract(term: Term, context: Context, middle: Term) -> Term | None:
    """a − b = (a − c) + (c − b)."""
    match term:
        case t.Add((*first, t.Neg(last))) if t.same_shape(term.shape, middle.shape):
            if middle not in (*first, last):
                return t.Add((build.add(*first) - middle, middle - last))
    return None


@rule("square of a sum", tidies=False)
def expand_square(term: Term, context: Context) -> Term | None:
    """(a + b)² = a² + 2ab + b², and ‖a + b‖² = ‖a‖² + 2aᵀb + ‖b‖², leaving a and b closed."""
    cross: Term
    match term:
        case t.Pow(t.Add((*first, last)), t.TWO) if term.is_scalar:
            a, b = _bracketed(first), _unsigned(last)
            squares, cross = (a**2, b**2), t.Mul((t.TWO, a, b))
        case t.Pow(t.Norm(t.Add((*first, last)) as whole, "2"), t.TWO):
            a, b = _bracketed(first), _unsigned(last)
            inner = a.T * b if whole.shape.is_column else build.tr(a.T * b)
            squares, cross = (build.norm(a) ** 2, build.norm(b) ** 2), 2 * inner
        case _:
            return None
    return t.Add((squares[0], cross if b is last else -cross, squares[1]))


def _bracketed(terms: list[Term]) -> Term:
    return terms[0] if len(terms) == 1 else t.Add(tuple(terms))


def _unsigned(term: Term) -> Term:
    return term.operand if isinstance(term, t.Neg) else term


@rule("logarithm of a product")
def expand_log(term: Term, context: Context) -> Rewrite | None:
    """log(ab) = log a + log b and log aᵏ = k log a, for positive a and b."""
    if not (isinstance(term, t.Call) and term.name == "log" and term.is_scalar):
        return None
    conditions: list[Term] = []

    def logarithm(argument: Term) -> Term:
        match argument:
            case t.Call("exp", (exponent,)) | t.Pow(t.EULER, exponent):
                return exponent
            case t.Product(body, index, domain):
                return t.Sum(logarithm(body), index, domain)
            case t.Pow(base, exponent) if positive(base):
                return exponent * logarithm(base)
            case t.Mul() | t.Div() | t.Call("sqrt") if argument.is_scalar:
                parts = monomial(argument)
                whole = parts.scalars == ((argument, UNIT),)
                if (
                    not whole
                    and parts.coefficient > 0
                    and all(positive(b) for b, _ in parts.scalars)
                ):
                    top, bottom = map(build.number, parts.coefficient.as_integer_ratio())
                    logs = [build.number(power) * logarithm(base) for base, power in parts.scalars]
                    return build.add(logarithm(top), -logarithm(bottom), *logs)
        return replace(term, arguments=(argument,))

    def positive(base: Term) -> bool:
        # A logarithm of a probability or a density presumes that it is positive.
        if isinstance(base, t.Probability | t.Density | t.Product):
            return True
        proved = prove(base > 0, context)
        conditions.extend([base > 0] * proved)
        return proved

    after = logarithm(term.arguments[0])
    reason = "logarithm of a quotient" if isinstance(term.arguments[0], t.Div) else None
    return Rewrite(after, reason, tuple(conditions))


@rule(r"$\exp(k \log a) = a^k$", reach="innermost")
def cancel_logs(term: Term, context: Context) -> Rewrite | None:
    """exp(k log a + b) = aᵏ exp(b); a root of a product of positive factors is taken of each."""
    match term:
        case t.Call("exp", (exponent,)) | t.Pow(t.EULER, exponent) if term.is_scalar:
            pass
        case _:
            return None
    powers, rest, conditions = [], [], list[Term]()
    for parts in monomials(exponent):
        logs = [b for b, k in parts.scalars if k == 1 and isinstance(b, t.Call) and b.name == "log"]
        if len(logs) != 1:
            rest.append(parts)
            continue
        base, power = logs[0].arguments[0], parts * monomial(logs[0]) ** -1
        factors = monomial(base)
        signs = [factor > 0 for factor, _ in factors.scalars]
        if power.scalars or factors.coefficient != 1 or not all(prove(s, context) for s in signs):
            powers.append(base**power.term)
            continue
        conditions += signs
        powers.append(
            Monomial(UNIT, tuple((b, k * power.coefficient) for b, k in factors.scalars)).term
        )
    if not powers:
        return None
    remainder = build.exp(total(rest, t.SCALAR, context))
    return Rewrite(build.multiply(*powers, remainder), conditions=tuple(conditions))
