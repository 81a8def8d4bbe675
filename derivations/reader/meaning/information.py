"""Entropies, divergences and mutual information."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.drafts import Chance
from derivations.reader.meaning import names
from derivations.reader.meaning import vocabulary as words
from derivations.reader.meaning.chances import (
    Events,
    applied,
    law_of,
    outcomes,
    split,
)
from derivations.reader.syntax.tree import (
    Node,
    UnreadableError,
)
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.meaning.interpreter import Factors, Interpreter


def measure(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int] | None:
    return applied(reader, factors, at, _divergence, _entropy)


def _operand_law(reader: Interpreter, node: Node) -> Term:
    """One side of a divergence: a density, or the bare name of one."""
    law = law_of(reader, node) if len(node.factors) == 1 else None
    if law is None:
        return reader.term(node)
    name = drafts.key(names.variable(reader, node)[0])
    if reader.scope.get(name).is_array:
        return t.Distribution("categorical", (t.Symbol(name),))
    if node.sup.text.isdigit():
        # A bare P² is the second law, and no square.
        law = names.tagged(law[0], "^", node.sup.text), law[1]
    subject = reader.scope.get(law[0] + "()").parameters or (t.Symbol("x"),)
    if len(subject) > 1:
        reader.guess(f"{name} is the joint distribution of {', '.join(map(drafts.label, subject))}")
    return Chance(
        law[0], tuple(t.Outcome(v, v) for v in subject if isinstance(v, t.Variable)), (), law[1]
    )


def _divergence(reader: Interpreter, node: Node, group: Node) -> Term | None:
    written = node.base.text + ("_" + node.sub.text if node.sub else "")
    doubled = r"\|" in group.inside.separators
    if not (
        (words.KL_NAME.fullmatch(written) and "kl" in written.lower())
        or (doubled and written == "D")
    ):
        return None
    if len(group.inside.items) != 2:
        raise UnreadableError("a divergence needs two distributions", group.start)
    first, second = (_operand_law(reader, item) for item in group.inside.items)
    if isinstance(first, Chance) and isinstance(second, Chance):
        bare = [len(item.factors) == 1 for item in group.inside.items]
        if bare[1]:
            second = replace(second, events=first.events)
        elif bare[0]:
            first = replace(first, events=second.events)
    return t.Divergence(first, second)


def _entropy(reader: Interpreter, node: Node, group: Node) -> Term | None:
    name, inside = node.base.text, group.inside
    known = reader.scope.get(name)
    if (
        known.form
        or known.parameters
        or known.definitions
        or node.sub
        or reader.scope.is_value(name)
    ):
        return None
    if name in ("I", r"\mathbb{I}", "MI") and ";" in inside.separators:
        first, rest = split(inside, ";")
        second, condition = split(rest, "|")
        left, right, given = (outcomes(reader, part) for part in (first, second, condition))
        return t.Add((_entropy_of(left, given), t.Neg(_entropy_of(left, right + given))))
    if name not in ("H", r"\mathbb{H}", r"\mathcal{H}"):
        return None
    first = inside.items[0].factors[0]
    is_parameter = drafts.bare_letter(first.base.text) in (r"\theta", r"\beta", "w")
    is_parameter = is_parameter or reader.scope.is_plain_number(t.Symbol(first.base.text))
    if is_parameter and not reader.scope.is_random(t.Symbol(first.base.text)):
        return None
    if not known.introduced:
        reader.guess(f"{name} is the entropy")
    if (
        all(law_of(reader, item.factors[0]) for item in inside.items)
        and "|" not in inside.separators
    ):
        laws = [_operand_law(reader, item) for item in inside.items]
        if len(laws) == 2:
            return t.Add((t.Entropy(laws[0]), t.Divergence(laws[0], laws[1])))
        return t.Entropy(laws[0])
    own = reader.scope.get(inside.text) if inside.kind == "name" else known
    if own.definitions and len(own.parameters) == 1 and isinstance(own.parameters[0], t.Variable):
        mass, variable = reader.term(inside), own.parameters[0]
        return t.Neg(t.Sum(t.Mul((mass, t.Call("log", (mass,)))), variable, t.Support(variable)))
    subject, condition = split(inside, "|")
    if not all(item.base.kind == "name" or item.kind == "relation" for item in inside.items):
        value = reader.term(inside)
        return t.Entropy(value) if isinstance(value, t.Distribution | t.Density) else None
    return _entropy_of(outcomes(reader, subject), outcomes(reader, condition))


def _entropy_of(events: Events, given: Events) -> Term:
    is_averaged = bool(given) and all(
        isinstance(e, t.Outcome) and e.value == e.variable for e in given
    )
    return t.Entropy(Chance(t.MODEL, events, given), is_averaged)
