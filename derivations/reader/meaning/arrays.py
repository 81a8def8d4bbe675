"""Matrices and lists written out, and the pattern behind an ellipsis."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.syntax.tree import CURLY, Node, UnreadableError, product_of
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.meaning.interpreter import Factors, Interpreter

_FIRST, _SECOND = t.Symbol(r"\iota"), t.Symbol(r"\jmath")


def _pattern(first: Term, last: Term, index: t.Symbol, ends: list[tuple[Term, Term]]) -> Term:
    """The term with `index` where the two differ; `ends` collects what stood there."""
    if first == last:
        return first
    if isinstance(first, t.Member) and isinstance(last, t.Member):
        stem = drafts.stem_of(first)
        if stem == last.family:
            pairs = zip(first.indices, last.indices, strict=True)
            indices = [_pattern(a, b, index, ends) for a, b in pairs]
            return drafts.indexed(stem.name, *indices, raised=stem.raised)
    parts, others = t.children(first), t.children(last)
    if type(first) is type(last) and parts and len(parts) == len(others):
        merged = iter([_pattern(a, b, index, ends) for a, b in zip(parts, others, strict=True)])
        return t.map_children(first, lambda _: next(merged))
    ends.append((first, last))
    return index


def _general(written: Sequence[Term], last: Term, index: t.Symbol) -> tuple[Term, t.Range]:
    """The general term of a sequence, and the range of its index."""
    ends: list[tuple[Term, Term]] = []
    body = _pattern(written[0], last, index, ends)
    if len(set(ends)) == 1 and isinstance(ends[0][0], t.Number):
        start = int(ends[0][0].value)
        expected = (t.substitute(body, {index: t.as_term(start + n)}) for n in range(len(written)))
        if list(expected) == list(written) and t.substitute(body, {index: ends[0][1]}) == last:
            return body, t.Range(*ends[0])
    raise UnreadableError("the pattern behind these dots is not understood")


def _around_dots(items: Sequence[Node]) -> int:
    places = [at for at, item in enumerate(items) if item.kind == "dots"]
    if len(places) != 1 or not 0 < places[0] < len(items) - 1:
        raise UnreadableError("these dots are not understood", items[places[0]].start)
    return places[0]


def _split_run(terms: list[Term], last: Term) -> tuple[list[Term], Term, t.Range]:
    """The terms before the run that the dots continue, its general term and its range."""
    for start in range(len(terms)):
        try:
            return terms[:start], *_general(terms[start:], last, _FIRST)
        except UnreadableError:
            continue
    raise UnreadableError("the pattern behind these dots is not understood")


def sum_with_dots(reader: Interpreter, signed: list[tuple[str, Node]]) -> Term:
    at = _around_dots([node for _, node in signed])
    terms = [
        t.Neg(reader.term(node)) if sign == "-" else reader.term(node)
        for sign, node in signed
        if node.kind != "dots"
    ]
    before, body, span = _split_run(terms[:at], terms[at])
    return t.build.add(*before, t.Sum(body, _FIRST, span), *terms[at + 1 :])


def product_with_dots(reader: Interpreter, factors: Factors) -> Term:
    kept = [factor for factor in factors if factor.text not in (r"\cdot", r"\times")]
    at = _around_dots(kept)
    first, rest = reader.product(kept[:at]), reader.product(kept[at + 1 :])
    after = list(rest.factors) if isinstance(rest, t.Mul) else [rest]
    written = list(first.factors) if isinstance(first, t.Mul) else [first]
    before, body, span = _split_run(written, after[0])
    return drafts.times(*before, t.Product(body, _FIRST, span), *after[1:])


def _sequence(reader: Interpreter, items: Sequence[Node], across: bool) -> Term:
    at = _around_dots(items)
    if at != len(items) - 2:
        raise UnreadableError("these dots are not understood", items[at].start)
    body, span = _general(
        [reader.term(item) for item in items[:at]], reader.term(items[-1]), _FIRST
    )
    if span.lower != t.ONE:
        raise UnreadableError("a list with dots must start at 1", items[0].start)
    return drafts.Stacked(body, (_FIRST,), across, (span.upper,))


def listed(reader: Interpreter, group: Node) -> Term:
    """(a, b, c) or (x_1, …, x_n)."""
    items, separators = group.inside.items, set(group.inside.separators)
    if group.text == CURLY or separators not in ({","}, {";"}):
        raise UnreadableError("a set or a list stands where a value should", group.start)
    if any(item.kind == "dots" for item in items):
        return drafts.Listed(_sequence(reader, items, False))
    column = t.Matrix(tuple((reader.term(item),) for item in items))
    return column if separators == {";"} else drafts.Listed(column)


def matrix(reader: Interpreter, node: Node) -> Term:
    rows = [row.parts for row in node.parts]
    if not rows or len({len(row) for row in rows}) != 1:
        raise UnreadableError("the rows of this matrix differ in length", node.start)
    if not any(cell.kind == "dots" for row in rows for cell in row):
        return t.Matrix(tuple(tuple(map(reader.term, row)) for row in rows))
    if len(rows) == 1:
        return _sequence(reader, rows[0], True)
    if len(rows[0]) == 1:
        return _sequence(reader, [row[0] for row in rows], False)
    corners = [
        [reader.term(product_of(row[at].factors)) for at in (0, -1)] for row in (rows[0], rows[-1])
    ]
    if corners[0][1] == corners[1][0] == t.ZERO:
        body, span = _general([corners[0][0]], corners[1][1], _FIRST)
        return t.Call("diag", (drafts.Stacked(body, (_FIRST,), False, (span.upper,)),))
    (top, across), (bottom, _) = (_general([row[0]], row[1], _SECOND) for row in corners)
    body, down = _general([top], bottom, _FIRST)
    return drafts.Stacked(body, (_FIRST, _SECOND), False, (down.upper, across.upper))
