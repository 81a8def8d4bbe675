"""The small edits of a term: the slips that people make, and so also their repairs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

from derivations import terms as t
from derivations.terms import build

Kind = Literal[
    "sign", "factor", "transpose", "order", "inverse", "index", "power", "direction", "function",
    "term",
]  # fmt: skip

_CONFUSED = {
    "exp": ("log",),
    "log": ("exp",),
    "sin": ("cos",),
    "cos": ("sin",),
    "sinh": ("cosh",),
    "cosh": ("sinh",),
    "tanh": ("sigmoid",),
    "sigmoid": ("tanh",),
    "maximum": ("minimum",),
    "minimum": ("maximum",),
    "trace": ("det",),
    "det": ("trace",),
    "normal_pdf": ("normal_cdf",),
    "normal_cdf": ("normal_pdf", "normal_quantile"),
    "normal_quantile": ("normal_cdf",),
}
_OPPOSITE: dict[str, Literal["min", "max", "argmin", "argmax"]] = {
    "min": "max",
    "max": "min",
    "argmin": "argmax",
    "argmax": "argmin",
}
_MINUS_ONE = t.Neg(t.ONE)


@dataclass(frozen=True)
class Edit:
    """`term` is the whole, in which `new` stands for one occurrence of `old`."""

    kind: Kind
    term: t.Term
    old: t.Term
    new: t.Term


def edits(term: t.Term) -> Iterator[Edit]:
    """Every term that is one small edit away, the outermost first.

    An edit may be ill-shaped, or happen to keep the value: only the judge can tell.
    """
    indices = tuple(
        dict.fromkeys(p for p in t.walk(term) if isinstance(p, t.Symbol) and p.kind == "index")
    )
    seen = {term}
    for edit in _within(term, indices):
        if edit.term not in seen:
            seen.add(edit.term)
            yield edit


def _within(term: t.Term, indices: tuple[t.Term, ...]) -> Iterator[Edit]:
    for kind, new in _changes(term, indices):
        yield Edit(kind, new, term, new)
    for place, child in enumerate(t.children(term)):
        if _is_editable(term, place, child):
            for edit in _within(child, indices):
                yield replace(edit, term=_with_child(term, place, edit.term))


def _is_editable(parent: t.Term, place: int, child: t.Term) -> bool:
    """Variables that are bound or declared, indices and exponents have no edits of their own."""
    match parent:
        case t.Binder() | t.Every() | t.Derivative() | t.Entry() | t.Slice():
            return place == 0
        case t.Pow():
            return place == 0 or (not isinstance(child, t.Number) and child != _MINUS_ONE)
        case t.At():
            return place != 1
        case t.Relation():
            return place < 2
        case t.Moment(arguments=arguments):
            return place < len(arguments)
        case t.Definition() | t.Distributed():
            return place == 1
    closed = t.Member | t.Identity | t.Probability | t.BigO | t.Support | t.Random | t.Independent
    return not isinstance(parent, closed | t.TruncatedSvd | t.Choices)


def _with_child(parent: t.Term, place: int, new: t.Term) -> t.Term:
    places = count()
    return t.map_children(parent, lambda child: new if next(places) == place else child)


def _changes(term: t.Term, indices: tuple[t.Term, ...]) -> Iterator[tuple[Kind, t.Term]]:
    match term:
        case t.Relation(left, sign, right):
            if t.FLIPPED.get(sign, sign) != sign:
                yield "direction", replace(term, sign=t.FLIPPED[sign])
            if sign not in ("iff", "implies") and right != t.ZERO:
                yield "sign", replace(term, right=build.negate(right))
                yield "factor", replace(term, right=build.multiply(2, right))
            elif sign not in ("iff", "implies"):
                yield "term", replace(term, left=left.terms[0] if isinstance(left, t.Add) else left)
        case t.Add(parts):
            for k, part in enumerate(parts):
                yield "sign", t.Add((*parts[:k], build.negate(part), *parts[k + 1 :]))
                yield "factor", t.Add((*parts[:k], build.multiply(2, part), *parts[k + 1 :]))
                yield "term", build.add(*parts[:k], *parts[k + 1 :])
        case t.Neg(operand):
            yield "sign", operand
        case t.Mul(factors):
            yield from _in_product(factors)
        case t.Div(top, bottom):
            if top.is_scalar and bottom.is_scalar:
                yield "inverse", bottom if top == t.ONE else t.Div(bottom, top)
            if isinstance(bottom, t.Number | t.Symbol):
                yield "factor", top
        case t.Pow(base, exponent):
            if exponent == _MINUS_ONE:
                yield "inverse", base
            elif isinstance(exponent, t.Number):
                yield (
                    "power",
                    base if exponent == t.TWO else t.Pow(base, build.number(exponent.value - 1)),
                )
                yield "power", t.Pow(base, build.number(exponent.value + 1))
            else:
                yield "sign", t.Pow(base, build.negate(exponent))
        case t.Transpose(operand):
            yield "transpose", operand
        case t.Call(name, arguments):
            yield from (("function", t.Call(other, arguments)) for other in _CONFUSED.get(name, ()))
            if name in ("log", "sqrt", "abs"):
                yield "function", arguments[0]
        case t.Apply(primes=primes) if primes:
            yield "function", replace(term, primes=primes - 1)
        case t.Sum(body, variable, domain):
            yield "function", t.Product(body, variable, domain)
        case t.Product(body, variable, domain):
            yield "function", t.Sum(body, variable, domain)
        case t.Extremum(goal=goal):
            yield "direction", replace(term, goal=_OPPOSITE[goal])
        case t.Divergence(first, second):
            yield "order", t.Divergence(second, first)
        case t.Probability(events, given) if given:
            yield "order", replace(term, events=given, given=events)
    if isinstance(term, t.Member | t.Entry):
        yield from _in_indices(term, indices)
    if isinstance(term, t.Variable) and getattr(term, "kind", "real") == "real":
        if not term.is_scalar:
            yield "transpose", t.Transpose(term)
        if t.is_square(term.shape):
            yield (
                ("power", t.Pow(term, t.TWO))
                if term.is_scalar
                else ("inverse", build.inverse(term))
            )


def _in_product(factors: tuple[t.Term, ...]) -> Iterator[tuple[Kind, t.Term]]:
    arrays = [k for k, f in enumerate(factors) if t.is_well_shaped(f) and not f.is_scalar]
    for k, factor in enumerate(factors):
        if k not in arrays and len(factors) > 1 and not isinstance(factor, t.Add):
            yield "factor", build.multiply(*factors[:k], *factors[k + 1 :])
        if k in arrays and k + 1 in arrays:
            yield "order", t.Mul((*factors[:k], factors[k + 1], factor, *factors[k + 2 :]))


def _in_indices(
    term: t.Member | t.Entry, indices: tuple[t.Term, ...]
) -> Iterator[tuple[Kind, t.Term]]:
    own = term.indices
    if len(own) == 2:
        yield "index", replace(term, indices=own[::-1])
    for k in range(len(own)):
        for other in indices:
            yield "index", replace(term, indices=(*own[:k], other, *own[k + 1 :]))
