"""Probabilities and densities."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.drafts import Chance
from derivations.reader.meaning import calls, names, statements
from derivations.reader.meaning import vocabulary as words
from derivations.reader.meaning.events import outcome as named_event
from derivations.reader.syntax.tree import (
    CURLY,
    EMPTY,
    ROUND,
    SQUARE,
    Node,
    UnreadableError,
)
from derivations.terms import Term
from derivations.terms.probability import DistributionName

if TYPE_CHECKING:
    from derivations.reader.meaning.interpreter import Factors, Interpreter

Events = tuple[Term, ...]


def chance(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int] | None:
    return applied(reader, factors, at, _density, _probability)


def is_free_name(reader: Interpreter, node: Node) -> bool:
    return node.base.kind in ("name", "word") and node.base.text not in reader.bound


def applied(
    reader: Interpreter,
    factors: Factors,
    at: int,
    *ways: Callable[[Interpreter, Node, Node], Term | None],
) -> tuple[Term, int] | None:
    """A name with the bracket after it, in the first of the ways that reads them."""
    node, group = factors[at], calls.bracket_after(factors, at, ROUND, SQUARE, CURLY)
    for read in ways if is_free_name(reader, node) and group.base.inside else ():
        if (value := read(reader, node, group.base)) is not None:
            return reader.decorated(value, group), at + 2
    return None


def split(inside: Node, *marks: str) -> tuple[Node, Node]:
    """A list before and after the first of `marks`."""
    cut = next((at for at, mark in enumerate(inside.separators) if mark in marks), None)
    if cut is None:
        return inside, EMPTY
    separators = inside.separators
    return listing(inside.parts[: cut + 1], separators[:cut]), listing(
        inside.parts[cut + 1 :], separators[cut + 1 :]
    )


def listing(items: tuple[Node, ...], separators: list[str]) -> Node:
    return items[0] if len(items) == 1 else Node("list", " ".join(separators), items)


def _named(base: Node) -> DistributionName | None:
    is_cased = base.kind != "word" or base.text in words.DISTRIBUTIONS
    return words.DISTRIBUTIONS.get(base.text if is_cased else base.text.lower())


def distribution(reader: Interpreter, node: Node, parameters: Factors) -> t.Distribution | None:
    name = _named(node.base)
    if name is None or len(parameters) != words.PARAMETER_COUNTS.get(name, 1):
        return None
    values, talk = tuple(map(reader.term, parameters)), reader.scope.talk
    if name in ("gamma", "exponential") and "rate" not in talk:
        if "scale" in talk:
            reader.guess(f"the {name} distribution is given by its scale")
            values = (*values[:-1], t.Div(t.ONE, values[-1]))
        else:
            reader.guess(f"the {name} distribution is given by its rate")
    if name == "normal" and _is_deviation(reader, values[1]):
        values = (values[0], t.Pow(values[1], t.TWO))
    return t.Distribution(name, values)


def uniform_on(reader: Interpreter, values: Node) -> t.Distribution | None:
    """On an interval, or on the numbers that braces list."""
    items = values.inside.items
    if not values.is_group(r"\{ \}"):
        is_interval = len(items) == 2
        return t.Distribution("uniform", tuple(map(reader.term, items))) if is_interval else None
    if len(items) < 2:
        return None
    if any(part.kind == "dots" for part in values.walk()):
        span = statements.domain(reader, values)
        if not isinstance(span, t.Range) or span.lower != t.ONE or span.upper == t.INFINITY:
            return None
        ones = drafts.Filled("ones", r"\mathbf{1}", span.upper)
        return t.Distribution("categorical", (t.Div(ones, span.upper),))
    return equally_likely(*map(reader.term, items))


def equally_likely(*values: Term) -> t.Distribution:
    share = t.Div(t.ONE, t.as_term(len(values)))
    return t.Distribution("table", (t.Choices(values), *[share] * len(values)))


def _is_deviation(reader: Interpreter, spread: Term) -> bool:
    """The σ of N(μ, σ) is as often the standard deviation as the variance."""
    if reader.scope.normal_takes_deviation:
        return True
    return drafts.letter_of(spread) == r"\sigma" and reader.prefers("σ is a standard deviation")


def _density(reader: Interpreter, node: Node, group: Node) -> Term | None:
    inside = group.inside
    if reader.scope.get(names.letter(reader, node.base)).definitions:
        return None
    if node.base.text in ("N", "U") and len(inside.items) < 2:
        return None
    listed = next((part for part in (group, inside) if part.is_group(r"\{ \}")), None)
    if listed and _named(node.base) == "uniform":
        if len(listed.inside.items) == 2 and any(
            part.kind in ("name", "number") and part.text not in "01" for part in listed.walk()
        ):
            reader.guess("the uniform distribution takes the two listed values, and none between")
        return uniform_on(reader, listed)
    point, parameters = split(inside, "|", ";", ",")
    if found := distribution(reader, node, parameters.items):
        return t.Density(found, reader.term(point))
    if inside.separators[:1] in ([";"], ["|"]):
        return None
    return distribution(reader, node, inside.items)


def law_of(reader: Interpreter, node: Node) -> tuple[str, tuple[Term, ...]] | None:
    """The distribution that a name such as p, q_φ or p̂ stands for, and its parameters."""
    base = node.base
    name = names.letter(reader, base) if base.kind == "name" else base.text
    is_law = name in words.MODEL_LAWS or drafts.bare_letter(name) in ("p", "q", "P", "Q")
    if not is_law and reader.scope.get(name).role != "law":
        return None
    law = (t.MODEL if name in words.MODEL_LAWS else name.replace("Q", "q")) + node.primes
    if node.sup and not node.sup.text.lstrip("-").isdigit():
        law = names.tagged(law, "^", node.sup.text)
    below = node.sub.inside
    if not node.sub or (
        re.fullmatch(r"[A-Z,|]+", node.sub.text) and node.sub.text not in reader.bound
    ):
        return law, ()
    found = names.indices(reader, node.sub)
    if found and any(names.is_index(reader, str(index)) for index in found):
        return law + "_•", tuple(found)
    if all(drafts.bare_letter(item.base.text)[:1] == "\\" for item in below.items) and below:
        return law, tuple(map(reader.term, below.items))
    return names.tagged(law, "_", node.sub.text), ()


def _probability(reader: Interpreter, node: Node, group: Node) -> Term | None:
    inside, scope = group.inside, reader.scope
    conditional = "|" in inside.separators
    law = law_of(reader, node)
    head = names.variable(reader, node)[0]
    if law is None and _is_density_of_model(reader, head):
        law = t.MODEL, ()
    if law is None and conditional and not scope.about(head).parameters:
        if drafts.bare_letter(drafts.letter_of(head)) not in ("f", "g", r"\pi", "r", r"\rho"):
            return None
        law = drafts.label(head), ()
    related = any(item.kind == "relation" for item in inside.items)
    if law is None or not (conditional or related or _names_outcomes(reader, head, group)):
        return None
    main, parameters = split(inside, ";")
    events, given = split(main, "|")
    if "|" in parameters.separators:
        parameters, given = split(parameters, "|")
    settings = (*law[1], *map(reader.term, parameters.items))
    value = Chance(
        law[0],
        outcomes(reader, events),
        outcomes(reader, given),
        settings,
        node.base.spelling or node.base.text,
    )
    plain = replace(value, law=value.law.removesuffix("'"))
    if plain != value and len(names_of := variables(plain.events)) == 1 and not conditional:
        if (
            scope.is_defined(plain)
            and not scope.is_defined(value)
            and not scope.is_random(names_of[0])
        ):
            return t.Derivative(plain, names_of[0])
    return reader.raised(value, node.sup) if node.sup.text.lstrip("-").isdigit() else value


def _is_density_of_model(reader: Interpreter, head: t.Variable) -> bool:
    """Statisticians write f(x | θ) π(θ) for parts of one joint distribution."""
    key, known, letters = (
        drafts.key(head),
        reader.scope.about(head),
        reader.scope.conditional_letters,
    )
    is_density = key in letters or (key == r"\pi" and "f" in letters)
    is_free = not (known.parameters or known.definitions)
    if is_density and is_free and reader.prefers("f and π are the model's"):
        reader.guess(f"{key} is a density of the model")
        return True
    return False


def _names_outcomes(reader: Interpreter, head: t.Variable, group: Node) -> bool:
    known = reader.scope.about(head)
    if known.parameters or (group.text != ROUND and known.form):
        return False
    plain = all(
        item.base.kind in ("name", "word", "dots") or item.is_group(ROUND)
        for item in group.inside.items
    )
    return plain and not known.is_array and not names.is_transpose(group.inside.sup)


def outcomes(reader: Interpreter, listed: Node) -> Events:
    items = listed.items
    if "or" in listed.separators:
        named = [named_event(reader.scope.events, item) for item in items]
        if all(named) and set(listed.separators) == {"or"}:
            return (t.Or(tuple(t.Relation(e.variable, "=", e.value) for e in named if e)),)
        return (reader.statement(listed),)
    if any(item.kind == "dots" for item in items):
        at = next(at for at, item in enumerate(items) if item.kind == "dots")
        if not 0 < at < len(items) - 1 or items[at - 1].base != items[at + 1].base:
            raise UnreadableError("these dots are not understood", items[at].start)
        first = next(item for item in items if item.base == items[at + 1].base)
        whole = t.Symbol(f"{first.base.text}_{{{first.sub.text}:{items[at + 1].sub.text}}}")
        others = [item for item in items if item.base != first.base and item.kind != "dots"]
        return (t.Outcome(whole, whole), *(_outcome(reader, item) for item in others))
    return tuple(_outcome(reader, item) for item in items)


def _outcome(reader: Interpreter, item: Node) -> Term:
    if item.kind == "relation":
        event = reader.statement(item)
        if (
            isinstance(event, t.Relation)
            and event.sign == "="
            and isinstance(event.left, t.Variable)
        ):
            return t.Outcome(event.left, event.right)
        return event
    if named := named_event(reader.scope.events, item):
        return named
    if item.base.kind not in ("name", "word"):
        raise UnreadableError("this event is not understood", item.start)
    value, left_over = names.variable(reader, item)
    if left_over and not (left_over.text.lstrip("-").isdigit() or names.is_transpose(left_over)):
        if not isinstance(value, t.Symbol) and drafts.is_running(value):
            raise UnreadableError("this event is not understood", item.start)
        # It is another variable than the bare letter.
        value = t.Symbol(names.tagged(drafts.label(value), "^", left_over.text))
    if left_over:
        reader.guess("a parameter with a power is only a name")
    if isinstance(value, t.Symbol) and value.name.endswith("'") and value.name in reader.bound:
        return t.Outcome(t.Symbol(value.name.rstrip("'")), value)
    capital = t.Symbol(drafts.key(value).upper())
    if reader.scope.is_random(capital) and not reader.scope.is_random(value):
        return t.Outcome(capital, value)
    return t.Outcome(value, value)


def variables(events: Events) -> tuple[t.Variable, ...]:
    return tuple(event.variable for event in events if isinstance(event, t.Outcome))
