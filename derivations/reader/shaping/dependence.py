"""A quantity that is differentiated but never defined is some smooth function."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.shaping.gathering import Draft

OF = r"(\cdot)"
"""Marks the function that stands for such a quantity."""


def _kin(term: Term) -> str:
    """One name for a vector and its entries."""
    while isinstance(term, t.Entry | t.Slice):
        term = term.base
    return drafts.without_font(drafts.letter_of(term)).lower()


def reaches(draft: Draft, body: Term, variable: Term) -> bool:
    target, seen = _kin(variable), set()
    pending = list(drafts.free_parts(body))
    while pending:
        part = pending.pop()
        if _kin(part) == target:
            return True
        if (key := drafts.key(part)) not in seen:
            seen.add(key)
            kin = (pair for pair in draft.definitions.values() if _kin(pair[0]) == _kin(part))
            pending += [name for _, meaning in kin for name in drafts.free_parts(meaning)]
    return False


def _without_idle_arguments(draft: Draft) -> None:
    """The θ of ∂J(θ)/∂W only stands for all parameters, if nothing says how it holds W."""
    idle: dict[Term, Term] = {
        call: t.Symbol(call.function.name)
        for term in draft.parts
        for part in t.walk(term)
        if isinstance(part, t.Derivative)
        and isinstance(call := part.body, t.Apply)
        and not draft.definition(call)
        and not any(map(draft.is_introduced, call.arguments))
        and not reaches(draft, call, part.variable)
    }
    if idle:
        draft.rewrite(lambda part: idle.get(part, part))


def _with_hidden_parameters(draft: Draft) -> None:
    """The π_θ(a) of ∇_θ π_θ(a) depends on θ, and so does a p(x) that nothing else would move."""
    derivatives = [p for term in draft.parts for p in t.walk(term) if isinstance(p, t.Derivative)]
    hidden: dict[str, Term] = {}
    for derivative in derivatives:
        variable = derivative.variable
        if not isinstance(variable, t.Symbol):
            continue
        calls = {
            key: part
            for key, part in draft.primitives(derivative.body).items()
            if isinstance(part, t.Apply | drafts.Chance) and not reaches(draft, part, variable)
        }
        moved = [key for key in calls if f"_{{{variable.name}}}" in key]
        if not moved and not reaches(draft, derivative.body, variable):
            moved = [key for key, part in calls.items() if isinstance(part, drafts.Chance)]
        for key in moved:
            hidden[key] = variable
            draft.guess(f"{key.partition('(')[0]} depends on {variable.name}")

    def widened(part: Term) -> Term:
        variable = hidden.get(drafts.key(part))
        if variable is not None and isinstance(part, t.Apply):
            return replace(part, arguments=(*part.arguments, variable))
        if variable is not None and isinstance(part, drafts.Chance) and not part.parameters:
            return replace(part, parameters=(variable,))
        return part

    if hidden:
        draft.rewrite(widened)


def supply(draft: Draft) -> None:
    _with_hidden_parameters(draft)
    _without_idle_arguments(draft)
    draft.rewrite(lambda part: _by_name(draft, part))
    found = [
        part for term in draft.parts for part in t.walk(term) if isinstance(part, t.Derivative)
    ]
    wanted: dict[str, tuple[Term, dict[str, Term]]] = {}
    for derivative in found:
        body, variable = derivative.body, derivative.variable
        while isinstance(body, t.Derivative | t.Transpose):
            body = t.children(body)[0]
        if (
            isinstance(body, t.Variable)
            and not reaches(draft, body, variable)
            and not draft.definition(body)
        ):
            wanted.setdefault(drafts.key(body), (body, {}))[1][drafts.key(variable)] = variable
    for key, (head, variables) in wanted.items():
        nearest = [
            v
            for v in variables.values()
            if not any(_feeds(draft, wanted, v, u) for u in variables.values() if u != v)
        ]
        arguments = (*t.children(head), *map(_whole, nearest or variables.values()))
        draft.definitions[key] = (head, t.Apply(t.Function(drafts.letter_of(head) + OF), arguments))
        draft.guess(
            f"{drafts.label(head)} is some function of {', '.join(map(drafts.label, nearest))}"
        )
    for derivative in found:
        if not reaches(draft, derivative.body, derivative.variable) and not drafts.has(
            derivative.body, t.At
        ):
            hidden = [
                key
                for key, part in draft.primitives(derivative.body).items()
                if drafts.is_estimate(part) or not draft.is_introduced(part)
            ]
            if hidden:
                name = drafts.letter_of(derivative.variable)
                raise UnreadableError(
                    f"say how ${hidden[0].replace('•', 'i')}$ depends on ${name}$"
                )


def _feeds(
    draft: Draft, wanted: dict[str, tuple[Term, dict[str, Term]]], source: Term, target: Term
) -> bool:
    pending = [target]
    seen: set[str] = set()
    while pending:
        part = pending.pop()
        if (reaches(draft, part, source) and _kin(part) != _kin(source)) or (
            part != target and _kin(part) == _kin(source)
        ):
            return True
        for key in {drafts.key(part), *draft.primitives(part)} - seen:
            seen.add(key)
            pending += wanted[key][1].values() if key in wanted else ()
    return False


def _whole(variable: Term) -> Term:
    if isinstance(variable, t.Member) and drafts.is_running(variable):
        indices = tuple(index for index in variable.indices if isinstance(index, t.Symbol))
        if len(indices) == len(variable.indices) <= 2:
            return drafts.Stacked(variable, indices)
    return variable


def _by_name(draft: Draft, part: Term) -> Term:
    """In ∂σ(Wx)/∂z with z = Wx, the product stands for z."""
    if isinstance(part, t.Derivative) and (definition := draft.definition(part.variable)):
        head, meaning = definition
        if head == part.variable and not isinstance(meaning, t.Number):
            body = drafts.rewritten(part.body, lambda inner: head if inner == meaning else inner)
            return t.Derivative(body, part.variable, part.style)
    return part


def _stands_on(draft: Draft, part: Term) -> set[str]:
    """The names behind a defined one, with the vectors of any entries among them."""
    found = draft.primitives(part)
    entries = (
        name for name in found.values() if isinstance(name, t.Member) and drafts.is_running(name)
    )
    return {*found, *map(drafts.letter_of, entries)}


def through_definitions(draft: Draft) -> None:
    """In L(w + h), where L(w) is written with ŷ and ŷ with w, ŷ moves too."""
    indirect: dict[str, list[tuple[int, t.Variable]]] = {}
    for key, (head, body) in draft.definitions.items():
        inner = [
            part
            for part in drafts.free_parts(body)
            if isinstance(part, t.Variable) and draft.definition(part)
        ]
        for place, parameter in enumerate(head.arguments if isinstance(head, t.Apply) else ()):
            if isinstance(parameter, t.Symbol) and any(
                part != parameter and parameter.name in _stands_on(draft, part) for part in inner
            ):
                indirect.setdefault(key, []).append((place, parameter))

    def moved(part: Term) -> Term:
        if not isinstance(part, t.Apply) or part.function.name not in indirect:
            return part
        arguments = list(part.arguments)
        changed = [
            (at, name, arguments[at])
            for at, name in indirect[part.function.name]
            if arguments[at:] and arguments[at] != name
        ]
        for at, name, _ in changed:
            arguments[at] = name
        result: Term = t.Apply(part.function, tuple(arguments))
        for _ in range(part.primes):
            result = t.Derivative(result, arguments[0])
        for _, name, value in changed:
            result = t.At(result, name, value)
        return result

    if indirect:
        draft.rewrite(moved)
