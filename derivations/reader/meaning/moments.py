"""Expectations, variances and covariances, with their subscripts."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.drafts import Chance
from derivations.reader.meaning import calls
from derivations.reader.meaning import vocabulary as words
from derivations.reader.meaning.chances import (
    Events,
    is_free_name,
    law_of,
    listing,
    outcomes,
    split,
    variables,
)
from derivations.reader.syntax.tree import (
    BRACKETS,
    CURLY,
    EMPTY,
    ROUND,
    SQUARE,
    Node,
    UnreadableError,
)
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.meaning.interpreter import Factors, Interpreter


def moment(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int] | None:
    node = factors[at]
    if not is_free_name(reader, node):
        return None
    base = node.base
    group = calls.bracket_after(factors, at, *BRACKETS)
    kind = words.MOMENTS.get(base.text.lower() if base.kind == "word" else base.text)
    if kind is None and base.text in words.MOMENT_LETTERS:
        known = reader.scope.get(reader.scope.canonical(base.text))
        is_free = not (known.role or known.form or known.definitions)
        evident = "(" in node.sub.text or r"\sim" in node.sub.text or "sim" in node.sub.text
        rounded = (
            base.text != "V"
            and group.base.is_group(ROUND, CURLY)
            and not reader.scope.is_value(base.text)
        )
        if is_free and (
            group.base.is_group(SQUARE)
            or evident
            or (rounded and group.base.is_group(CURLY))
            or (rounded and (reader.scope.writes_variance or _is_random(reader, group)))
        ):
            kind = words.MOMENT_LETTERS[base.text]
    if (
        kind is None
        or (at + 1 == len(factors) and base.text not in words.MOMENTS)
        or (len(factors) == 1 and base.kind == "word")
    ):
        return None
    given: Events = ()
    if group and not (kind == "expectation" and _continues(factors, at + 2, group)):
        subject, condition = split(group.base.inside, "|")
        arguments, given, end = (
            tuple(map(reader.term, subject.items)),
            outcomes(reader, condition),
            at + 2,
        )
    else:
        if at + 1 == len(factors):
            raise UnreadableError("an expectation has nothing to act on", node.start)
        operand, end = (
            reader.unit(factors, at + 1)
            if calls.is_prefix(factors[at + 1])
            else reader.operand(factors, at + 1)
        )
        arguments, group = (operand,), EMPTY
    if len(arguments) != 1 and (kind == "expectation" or len(arguments) != 2):
        raise UnreadableError(f"the {kind} has the wrong number of arguments", node.start)
    kind = (
        "expectation"
        if kind == "expectation"
        else "variance"
        if len(arguments) == 1
        else "covariance"
    )
    inner_power = group.base.is_group(ROUND) and group.sup.text == "2" and kind == "expectation"
    if inner_power and (group.base.inside.kind == "sum") != reader.prefers("where a square stands"):
        arguments, group = (t.Pow(arguments[0], t.TWO),), EMPTY
    value = averaged(reader, t.Moment(kind, arguments, given), node.sub)
    return reader.decorated(reader.raised(value, node.sup), group), end


def _continues(factors: Factors, at: int, group: Node) -> bool:
    """Whether E (x − μ)(x − μ)ᵀ goes on past its first bracket."""
    both_sums = (
        at < len(factors) and group.base.inside.kind == factors[at].base.inside.kind == "sum"
    )
    return both_sums and group.base.is_group(ROUND) and factors[at].base.is_group(ROUND)


def _is_random(reader: Interpreter, group: Node) -> bool:
    """E(w) is as often an error as an expectation."""
    letters = {part.text for part in group.base.walk() if part.kind == "name"}
    meanings = (fact.statement for name in letters for fact in reader.scope.get(name).definitions)
    letters |= {key for meaning in meanings for key in drafts.keys(meaning)}
    if any(reader.scope.is_random(t.Symbol(name)) or name in "XYZ" for name in letters):
        return True
    inside = group.base.inside
    return inside.base.kind not in ("name", "list") or inside.sup.text == "2"


def averaged(reader: Interpreter, moment: t.Moment, script: Node) -> Term:
    """A moment under the distribution that its subscript names."""
    below = script.inside
    if not script:
        is_q = reader.scope.writes_q and reader.prefers("a bare expectation is under q")
        return replace(moment, law="q") if is_q else moment
    if below.kind == "list" and below.parts[-1].kind == "relation":
        drawn = [*below.parts[:-1], below.parts[-1].parts[0]]
        below = replace(
            below.parts[-1],
            parts=(listing(tuple(drawn), [","] * (len(drawn) - 1)), below.parts[-1].parts[1]),
        )
    over: tuple[t.Variable, ...] = ()
    if below.kind == "relation" and below.text == "sim":
        drawn_node, below = below.parts
        over = variables(
            outcomes(reader, drawn_node.inside if drawn_node.is_group(ROUND) else drawn_node)
        )
    elif (
        below.factors[0].base.kind == "name"
        and not law_of(reader, below.factors[0])
        and len(below.factors) == 1
    ) or (below.kind == "list" and all(item.base.kind == "name" for item in below.items)):
        subject, condition = split(below, "|")
        return replace(
            moment,
            over=variables(outcomes(reader, subject)),
            given=moment.given + outcomes(reader, condition),
        )
    if len(below.factors) == 1 and (law := law_of(reader, below)):
        drawn_by = over or variables(
            tuple(
                t.Outcome(v, v)
                for v in reader.scope.get(law[0] + "()").parameters
                if isinstance(v, t.Variable)
            )
        )
        source_law = Chance(law[0], tuple(t.Outcome(v, v) for v in drawn_by), (), law[1])
        if law[1] or (drawn_by and reader.scope.is_defined(source_law)):
            return drafts.Under(replace(moment, over=drawn_by, law=law[0]), source_law)
        return replace(moment, over=over, law=law[0])
    try:
        source = reader.term(below)
    except UnreadableError:
        source = t.ZERO
    if isinstance(source, Chance):
        return drafts.Under(
            replace(
                moment,
                over=over or variables(source.events),
                given=moment.given + source.given,
                law=source.law,
            ),
            source,
        )
    if isinstance(source, t.Density) and isinstance(source.point, t.Variable):
        over, source = (source.point,), source.distribution
    if isinstance(source, t.Distribution) and len(over) == 1:
        return drafts.Under(replace(moment, over=over, law=script.text), source)
    reader.guess(f"{script.text} is some distribution")
    found = [
        p for part in t.walk(source) if isinstance(part, Chance) for p in variables(part.events)
    ]
    closed = [v for v in found if not (isinstance(v, t.Member) and drafts.is_running(v))]
    return replace(moment, over=over or (tuple(found) if closed == found else ()), law=script.text)
