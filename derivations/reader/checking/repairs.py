"""Finds the smallest edit of the source that makes a refuted claim hold."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from time import process_time

from derivations import terms as t
from derivations.judge import judge, plausible
from derivations.reader import drafts
from derivations.reader.checking.claims import Claim
from derivations.reader.checking.doubts import Doubt
from derivations.reader.checking.edits import (
    NAMES_TRIED,
    Change,
    Edit,
    Material,
    Stretch,
    Text,
    edits,
)
from derivations.reader.checking.readings import Outcome
from derivations.reader.findings import Repair
from derivations.reader.meaning.names import is_transpose
from derivations.reader.scope import Scope
from derivations.reader.shaping import Problem
from derivations.reader.source import Source, Span, Token, spell
from derivations.reader.syntax.chains import Side, Sign
from derivations.reader.syntax.tree import Node, UnreadableError, scripted

WORK = 16_000
"""The tokens of all the candidates that are tried for one step."""
CANDIDATES = 160
FEWEST = 12
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.")
_TURNED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "preceq": "succeq", "succeq": "preceq"}
_TURNED_TEXT = {
    "<": ">",
    ">": "<",
    "<=": r"\geq",
    ">=": r"\leq",
    "preceq": r"\succeq",
    "succeq": r"\preceq",
}


@dataclass(frozen=True)
class Mending:
    """`repair` is missing where the edit falls inside a macro or runs over two lines."""

    kind: str
    claim: Claim
    repair: Repair | None
    underline: tuple[Span, ...]


def mend(
    outcome: Outcome,
    sign: Sign,
    scope: Scope,
    source: Source,
    both_sides: bool,
    doubt: Doubt,
    deadline: float,
) -> Mending | None:
    """Where a repair must answer a doubt, only the edits that would are tried."""
    needs_proof = both_sides or doubt.needs != "nothing"
    claim = outcome.claim
    turned = replace(claim, sign=_TURNED.get(claim.sign, claim.sign))
    if turned != claim and _holds(turned, outcome, scope, False, deadline):
        line = source.line(sign.span)
        text = line[: sign.span.start] + _TURNED_TEXT[claim.sign] + line[sign.span.end :]
        return Mending("direction", turned, Repair(sign.span, text), (sign.span,))
    if doubt.needs != "nothing" and (
        claim.sign in (*_TURNED, "!=") or (claim.source is not None and claim.sign != "=")
    ):
        # Nearly any inequality is a small edit away from a true one.
        return None
    budget = min(
        CANDIDATES if doubt.needs == "nothing" else CANDIDATES // 2,
        WORK // (len(claim.left.tokens) + len(claim.right.tokens)),
    )
    if budget < FEWEST:
        return None
    for side, edit in islice(
        (
            (side, edit)
            for side, edit in _ranked(outcome, scope, both_sides)
            if doubt.is_met(edit.kind)
        ),
        budget,
    ):
        if process_time() > deadline:
            break
        edited = Side(_applied(side.tokens, edit.changes))
        candidate = (
            replace(claim, right=edited) if side is claim.right else replace(claim, left=edited)
        )
        if _holds(candidate, outcome, scope, needs_proof, deadline):
            faulty = [
                side.tokens[edit.node.start : edit.node.stop],
                *(side.tokens[c.start : c.stop] for c in edit.changes),
            ]
            spans = tuple(dict.fromkeys(token.span for stretch in faulty for token in stretch))
            repair = _repair(side.tokens, edit.changes, source)
            return Mending(edit.kind, candidate, repair, spans)
    return None


def _holds(
    candidate: Claim, outcome: Outcome, scope: Scope, needs_proof: bool, deadline: float
) -> bool:
    """Whether an edited claim holds and still says something."""
    assert outcome.problem is not None
    with suppress(UnreadableError):
        problem = next(outcome.reading.problems(candidate, scope, trials=6))
        return (
            _is_akin(problem, outcome.problem, needs_proof)
            and plausible(problem.claim, problem.context, deadline)
            and not (needs_proof and _vanishes(problem, deadline))
            and not _cancels(problem, outcome.problem, deadline)
            and judge(t.Step(problem.claim), problem.context, deadline=deadline).holds
        )
    return False


def _is_akin(edited: Problem, written: Problem, needs_proof: bool) -> bool:
    if "d" in edited.names.keys() - written.names.keys() - edited.draft.scope.dimensions:
        # The edit has turned a derivative into a fraction.
        return False
    if edited.array_count < written.array_count - 1:
        return False
    if _is_reshaped(edited, written):
        return False
    left, right, *_ = t.children(edited.claim)
    # Any relation is one edit from x = x if its sides are alike, and a function with no formula may
    # be even or linear, for all that was read.
    return not needs_proof or (left != right and unknown_calls(edited) == unknown_calls(written))


def _is_reshaped(edited: Problem, written: Problem) -> bool:
    """Whether it holds with other shapes, under which the step may have been true as it stood."""
    old, new = written.inference.choices, edited.inference.choices
    is_strained = written.inference.clashes or written.inference.liberties
    return not is_strained and any(old[key].form != new[key].form for key in old.keys() & new)


def _cancels(edited: Problem, written: Problem, deadline: float) -> bool:
    """Whether the edit has made an inner sum vanish, as in p − p or a sum of no terms."""
    old = {*t.walk(written.claim), *t.children(edited.claim)}
    return any(
        plausible(t.Relation(part, "=", t.ZERO), edited.context, deadline)
        for part in dict.fromkeys(t.walk(edited.claim))
        if isinstance(part, t.Add | t.Sum) and part not in old
    )


def _vanishes(problem: Problem, deadline: float) -> bool:
    """Many edits make a side zero, and that mends a step only by accident."""
    claim = problem.claim
    if not isinstance(claim, t.Relation) or claim.sign != "=":
        return False
    if claim.right == t.ZERO or isinstance(claim.right, t.Zeros):
        return not problem.draft.definitions and drafts.has(claim.left, t.Derivative)
    return plausible(t.Relation(claim.right, "=", t.ZERO), problem.context, deadline)


def unknown_calls(problem: Problem) -> set[str]:
    calls = (part for part in t.walk(problem.claim) if isinstance(part, t.Apply))
    scope = problem.draft.scope
    return {
        str(call)
        for call in calls
        if call.function not in problem.context.definitions
        and not scope.get(call.function.name).introduced
    }


def _ranked(outcome: Outcome, scope: Scope, both_sides: bool) -> Iterator[tuple[Side, Edit]]:
    """Parts that the other side has too are seldom the faulty ones, so they come later."""
    claim = outcome.claim
    found: list[tuple[float, int, Side, Edit]] = []
    is_misshapen = outcome.judgement is not None and outcome.judgement.clash is not None
    for side, other in ((claim.right, claim.left), (claim.left, claim.right))[: 1 + both_sides]:
        material = _material(outcome, side, other, scope)
        shared = {
            node
            for node in other.tree.walk()
            if node.kind in ("group", "frac", "product", "scripted")
        }
        safe = [(n.start, n.stop) for n in side.tree.walk() if n in shared and n.stop - n.start > 5]
        for edit in edits(side, material):
            inside = any(
                start <= edit.node.start
                and edit.node.stop <= stop
                and edit.node.stop - edit.node.start < stop - start
                for start, stop in safe
            )
            rank = edit.rank + 3 * inside + 1.5 * (side is claim.left)
            rank -= 2 * (is_misshapen and edit.kind == "transpose")
            if is_misshapen and edit.kind in ("sign", "factor", "operator", "function", "index"):
                continue
            found.append((rank, len(found), side, edit))
    return ((side, edit) for _, _, side, edit in sorted(found, key=lambda item: item[:2]))


def _material(outcome: Outcome, side: Side, other: Side, scope: Scope) -> Material:
    problem = outcome.problem
    assert problem is not None
    reached = problem.context.dependencies(problem.claim)
    sized = [name for name in reached if name.size is not None and not name.size.is_scalar]
    arrays = frozenset(re.split(r"[_^']", name.name)[0] for name in sized)
    names: dict[Node, Stretch] = {}
    members: dict[Node, Stretch] = {}
    scalars: dict[str, Stretch] = {}
    transpose: Text = r"^\top"
    for written in (other, side):
        labels = {id(part) for node in written.tree.walk() for part in node.sub.walk()}
        for node in written.tree.walk():
            stretch = written.tokens[node.start : node.stop]
            if is_transpose(node.sup) and node.sup.stop == node.stop:
                transpose = written.tokens[node.sup.start - 1 : node.sup.stop]
            if node.base.kind == "name" and node.sub and id(node) not in labels:
                whole = written.tokens[node.start : max(node.base.stop, node.sub.stop)]
                if not node.sup or node.sup.start > node.sub.start:
                    members.setdefault(scripted(node.base, node.sub), whole)
            if node.kind == "name" and id(node) in labels:
                names.setdefault(Node("script", node.text), stretch)
            elif node.kind == "name" and any(
                drafts.bare_letter(name.name) == drafts.bare_letter(node.text) for name in reached
            ):
                names.setdefault(node, stretch)
                if node.text not in arrays and any(
                    isinstance(n, t.Symbol) and n.name == node.text for n in reached
                ):
                    scalars.setdefault(node.text, stretch)
    place = side.tokens[0]
    for size in sorted(
        {str(n) for name in sized for n in name.size or () if str(n) in scope.dimensions}
    ):
        scalars.setdefault(size, _tokens(size, place))
        names.setdefault(Node("name", size), _tokens(size, place))
    parts = other.tree.parts if other.tree.kind == "sum" else ()
    inner = (part.inside if part.kind == "signed" else part for part in parts)
    terms = [other.tokens[part.start : part.stop] for part in inner]
    return Material(
        list(scalars.values())[:NAMES_TRIED],
        [*list(names.items())[: 2 * NAMES_TRIED], *list(members.items())[:NAMES_TRIED]],
        terms,
        arrays,
        transpose,
    )


def _tokens(text: str, like: Token) -> Stretch:
    """Tokens that stand nowhere in the source."""
    return tuple(Token(found, like.span._replace(line=0)) for found in _TOKEN.findall(text))


def _applied(tokens: Stretch, changes: Sequence[Change]) -> Stretch:
    result = list(tokens)
    for start, stop, texts in sorted(changes, key=lambda change: change[:2], reverse=True):
        result[start:stop] = [
            token
            for text in texts
            for token in (_tokens(text, tokens[0]) if isinstance(text, str) else text)
        ]
    return tuple(result)


def _extent(stretch: Stretch) -> Span | None:
    span = stretch[0].span
    for token in stretch:
        if not token.span.same_line(span):
            return None
        span = span.through(token.span)
    return span


def _typed(text: Text, source: Source) -> str:
    if isinstance(text, str):
        return text
    span = _extent(text) if text else None
    typed = source.line(span)[span.start : span.end] if span else ""
    from_macro = any(token.macro for token in text)
    is_whole = not from_macro or (
        typed.count("{") == typed.count("}")
        and ("{" not in typed or len(typed) <= len(spell(text)))
    )
    return typed if typed and is_whole else spell(text)


def _place(tokens: Stretch, change: Change) -> Span | None:
    """Where a change falls in the source, unless that is inside a macro's own text."""
    start, stop = change.start, change.stop
    for edge in (start, stop):
        if (
            0 < edge < len(tokens)
            and tokens[edge].macro
            and tokens[edge - 1].span == tokens[edge].span
        ):
            return None
    if start < stop:
        span = _extent(tokens[start:stop])
        outside = {token.span for token in (*tokens[:start], *tokens[stop:]) if token.macro}
        return None if outside & {token.span for token in tokens[start:stop]} else span
    ahead = tokens[start] if start < len(tokens) else None
    behind = tokens[start - 1] if start else None
    is_prefix = behind is None or not (
        (isinstance(change.texts[0], str) and change.texts[0][:1] in "^ ")
        or spell(change.texts[0] if not isinstance(change.texts[0], str) else ())[:1] == "^"
    )
    if is_prefix and ahead is not None:
        return ahead.span._replace(end=ahead.span.start)
    return behind.span._replace(start=behind.span.end) if behind else None


def _repair(tokens: Stretch, changes: Sequence[Change], source: Source) -> Repair | None:
    places = [_place(tokens, change) for change in changes]
    first = places[0]
    if first is None or any(place is None or not place.same_line(first) for place in places):
        return None
    line = source.line(first)
    located = [(place, change) for place, change in zip(places, changes, strict=True) if place]
    for place, change in sorted(located, key=lambda pair: pair[0], reverse=True):
        before, after = line[: place.start], line[place.end :]
        for text in (*(_typed(text, source) for text in change.texts), after):
            fuses = text[:1].isalpha() and re.search(r"\\[A-Za-z]+$", before)
            doubled = before.endswith(" ") and text.startswith(" ")
            before += " " * bool(fuses) + text[doubled:]
        line = before
    return Repair(first, line)
