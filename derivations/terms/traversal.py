"""Walking over terms, and substituting in them without capturing a bound variable."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import count
from operator import is_
from typing import Any, TypeAlias

from derivations.terms.base import Shape, Term
from derivations.terms.nodes import (
    Apply,
    At,
    Binder,
    Derivative,
    Family,
    Function,
    Member,
    Support,
    Symbol,
    Variable,
)
from derivations.terms.probability import Moment, Outcome
from derivations.terms.statements import Every

Name: TypeAlias = Symbol | Family | Function
"""What a world gives a value to."""


def name_of(term: Variable | Apply) -> Name:
    if isinstance(term, Member):
        return term.family
    return term.function if isinstance(term, Apply) else term


def children(term: Term) -> list[Term]:
    """The direct parts of a term, in the order of its fields. Dimensions are not parts."""
    return list(_parts(term))


def _parts(term: Term) -> tuple[Term, ...]:
    # Terms are immutable and are walked again and again, so each keeps the answer.
    known = term._parts
    if known is None:
        found: list[Term] = []
        _collect([getattr(term, name) for name in term.field_names], found)
        known = tuple(found)
        object.__setattr__(term, "_parts", known)
    return known


def _collect(values: Iterable[object], found: list[Term]) -> None:
    for value in values:
        if isinstance(value, Term):
            found.append(value)
        elif isinstance(value, tuple) and type(value) is not Shape:
            _collect(value, found)


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same node over changed parts; the very same object if none changed."""
    parts = _parts(term)
    if not parts:
        return term
    changed = [change(part) for part in parts]
    if all(map(is_, changed, parts)):
        return term
    return type(term)(*_refilled([getattr(term, n) for n in term.field_names], iter(changed)))


def _refilled(values: Iterable[Any], parts: Iterator[Term]) -> list[Any]:
    filled = []
    for value in values:
        if isinstance(value, Term):
            value = next(parts)
        elif isinstance(value, tuple) and type(value) is not Shape:
            value = tuple(_refilled(value, parts))
        filled.append(value)
    return filled


def walk(term: Term) -> Iterator[Term]:
    """Every part of a term, each before its own parts."""
    pending = [term]
    while pending:
        part = pending.pop()
        yield part
        parts = part._parts
        pending += (_parts(part) if parts is None else parts)[::-1]


@lru_cache(maxsize=1 << 16)
def names_in(term: Term) -> frozenset[Name]:
    """The free symbols, families and functions. Sizes count only where they are written."""
    if isinstance(term, Symbol):
        return frozenset({term})
    if isinstance(term, Binder | Every | At) and isinstance(term.variable, Symbol):
        outside = term.value if isinstance(term, At) else term.domain
        return (names_in(term.body) - {term.variable}) | names_in(outside)
    own = frozenset({name_of(term)} if isinstance(term, Member | Apply) else ())
    return own.union(*map(names_in, children(term)))


def fresh_symbol(like: Symbol, *avoid: Term) -> Symbol:
    """A symbol of the same kind whose name stands nowhere in `avoid`."""
    taken = {
        name_of(part).name
        for term in avoid
        for part in walk(term)
        if isinstance(part, Symbol | Member | Apply)
    }
    letters = "ijklmrst" if like.kind == "index" else ""
    for name in (like.name, *letters):
        if name not in taken:
            return replace(like, name=name)
    primed = (like.name + "'" * primes for primes in count(1))
    return replace(like, name=next(name for name in primed if name not in taken))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free occurrences of the keys, all at once. Definitions are not looked into."""
    if not values:
        return term
    if term in values:
        return values[term]
    if isinstance(term, Binder | Every | At):
        return _substitute_under(term, values)
    if isinstance(term, Derivative) and term.variable in values:
        variable, value = term.variable, values[term.variable]
        renames = isinstance(value, Symbol) and value not in names_in(term)
        if isinstance(variable, Variable) and not renames:
            others = {key: new for key, new in values.items() if key != variable}
            return At(substitute(term, others), variable, value)
    if isinstance(term, Outcome | Support):
        # The variable says whose distribution is meant, so only its indices can change.
        variable = map_children(term.variable, lambda index: substitute(index, values))
        assert isinstance(variable, Variable)
        if isinstance(term, Support):
            return Support(variable)
        return Outcome(variable, substitute(term.value, values))
    if isinstance(term, Moment) and term.over:
        values = {key: value for key, value in values.items() if key not in term.over}
    return map_children(term, lambda child: substitute(child, values))


def _substitute_under(term: Binder | Every | At, values: Mapping[Term, Term]) -> Term:
    variable, body = term.variable, term.body
    inner = {key: value for key, value in values.items() if key != variable}
    if isinstance(variable, Symbol):
        inner = {
            key: value
            for key, value in inner.items()
            if variable not in names_in(key) and names_in(key) <= names_in(body)
        }
        if any(variable in names_in(value) for value in inner.values()):
            renamed = fresh_symbol(variable, term, *inner.values())
            variable, body = renamed, substitute(body, {variable: renamed})
    else:
        variable = Member(variable.family, tuple(substitute(i, inner) for i in variable.indices))
    changes: dict[str, Any] = {"variable": variable, "body": substitute(body, inner)}
    if isinstance(term, At):
        changes["value"] = substitute(term.value, values)
    else:
        changes["domain"] = substitute(term.domain, values)
    return replace(term, **changes)
