"""Conditions, sets and cases inside a formula."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, cast

from derivations import terms as t
from derivations.reader.syntax.tree import CURLY, ROUND, SQUARE, Node, UnreadableError, product_of
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.meaning.interpreter import Interpreter

COMPARISONS = frozenset(["=", "!=", "<", "<=", ">", ">=", "prec", "preceq", "succ", "succeq"])
_LEADING = re.compile(r"(?i)if|for|when|where")


def statement(reader: Interpreter, node: Node) -> Term:
    if node.kind == "list":
        if "or" not in node.separators:
            return t.And(tuple(statement(reader, item) for item in node.items))
        if set(node.separators) != {"or"}:
            raise UnreadableError("put brackets between “and” and “or”", node.start)
        return t.Or(tuple(statement(reader, item) for item in node.items))
    if node.is_group(ROUND):
        return statement(reader, node.inside)
    if node.kind != "relation":
        raise UnreadableError("a condition is expected here", node.start)
    links = zip(node.parts, node.text.split(), node.parts[1:], strict=False)
    parts = [_link(reader, *link) for link in links]
    return parts[0] if len(parts) == 1 else t.And(tuple(parts))


def _link(reader: Interpreter, left: Node, sign: str, right: Node) -> Term:
    if sign in COMPARISONS:
        return t.Relation(reader.term(left), cast("t.Sign", sign), reader.term(right))
    if sign == "in" and (found := domain(reader, right)):
        return t.Within(reader.term(left), found)
    raise UnreadableError("this condition is not understood", left.stop)


def domain(reader: Interpreter, node: Node) -> t.Domain | None:
    """An interval, a range or a listed set."""
    items = node.inside.items
    if node.is_group(CURLY) and set(node.inside.separators) <= {","}:
        if any(item.kind == "dots" for item in items):
            last = t.INFINITY if items[-1].kind == "dots" else reader.term(items[-1])
            return t.Range(reader.term(items[0]), last)
        return t.Choices(tuple(map(reader.term, items)))
    if node.is_group("( )", "[ ]", "( ]", "[ )") and len(items) == 2:
        lower, upper = map(reader.term, items)
        return t.Interval(lower, upper, node.text[0] == "(", node.text[-1] == ")")
    if node.is_group(SQUARE) and len(items) == 1:
        return t.Range(t.ONE, reader.term(items[0]))
    return None


def cases(reader: Interpreter, node: Node) -> Term:
    branches: list[tuple[Term, Term | None]] = []
    for row in node.parts:
        cells = [cell for cell in row.parts if cell]
        if len(cells) != 2:
            raise UnreadableError("each case needs a value and a condition", row.start)
        value, when = cells
        otherwise = when.kind in ("word", "text") and re.match(r"(?i)other|else|o\.?w", when.text)
        branches.append((reader.term(value), None if otherwise else statement(reader, _bare(when))))
    return t.Cases(tuple(branches))


def _bare(node: Node) -> Node:
    """A condition without the "if" before it."""
    if node.kind in ("relation", "list", "sum"):
        if node.kind == "sum" and _LEADING.fullmatch(node.parts[0].text):
            return Node("sum", "", node.parts[1:])
        return Node(node.kind, node.text, (_bare(node.parts[0]), *node.parts[1:]))
    first, *rest = node.factors
    return product_of(rest) if first.kind == "word" and _LEADING.fullmatch(first.text) else node
