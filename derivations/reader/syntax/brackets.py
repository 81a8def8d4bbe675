"""Pairs brackets, and decides which bars are brackets and which separate."""

from __future__ import annotations

from itertools import pairwise

from derivations.reader.syntax.lexer import Lexeme
from derivations.reader.syntax.tree import BracketError, UnreadableError

DEPTH_LIMIT = 40
_PARTNERS = {"(": ")]", "[": "])", "{": "}", r"\{": r"\}", r"\langle": r"\rangle"}
_PARTNERS |= {r"\lfloor": r"\rfloor", r"\lceil": r"\rceil"}
_BEFORE_OPERAND = frozenset(["+", "-", "/", ",", ";", r"\cdot", r"\times", "&", r"\\"])


def paired(found: list[Lexeme]) -> tuple[list[Lexeme], dict[int, int]]:
    """The lexemes with their bars settled, and where each opening bracket is closed."""
    items = _without_idle_braces(_doubled(found))
    partners: dict[int, int] = {}
    opened: list[int] = []
    bars: list[list[int]] = [[]]
    for at, item in enumerate(items):
        inner = items[opened[-1]].text if opened else ""
        if item.text == "right." and inner == r"\{" and items[at - 1].kind == "close":
            item = items[at] = item._replace(kind="close")
        elif item.kind == "close" and item.text in ("|", r"\|") and inner != item.text:
            item = items[at] = item._replace(kind="bar")
        if item.kind == "bar":
            bars[-1].append(at)
        elif item.kind == "open":
            opened.append(at)
            bars.append([])
            if len(opened) > DEPTH_LIMIT:
                raise UnreadableError(f"brackets are nested over {DEPTH_LIMIT} deep", item.start)
        elif item.kind == "close":
            if not opened or (inner == "{" and item.text != "}"):
                raise BracketError(f"the bracket `{item.text}` closes nothing", item.start)
            if item.text not in _PARTNERS.get(inner, inner) and item.text != "right.":
                break
            partners[opened.pop()] = at
            _pair_bars(items, bars.pop(), partners)
    if opened:
        last = items[opened[-1]]
        raise BracketError(f"the bracket `{last.text}` is never closed", last.start)
    _pair_bars(items, bars[0], partners)
    return items, partners


def _doubled(items: list[Lexeme]) -> list[Lexeme]:
    """Two bars in a row are one double bar, except in |a||b|."""
    merged: list[Lexeme] = []
    single_open = False
    for at, item in enumerate(items):
        is_bar = item.text == "|"
        if is_bar and merged and merged[-1].text == "|" and not single_open:
            before = merged.pop()
            merged.append(before._replace(text=r"\|", stop=item.stop))
            continue
        if merged and merged[-1].text == "|" and not is_bar:
            following = [other.text for other in items[at : at + 12]]
            may_open = _operand_next(merged[:-1]) or _meets_double_bar(items[at : at + 40])
            single_open = not single_open and "|" in following and may_open
        merged.append(item)
    return merged


def _meets_double_bar(ahead: list[Lexeme]) -> bool:
    """Whether the next bar, within the same bracket, is the first of the two in 2|a||b|."""
    depth = 0
    for item, following in pairwise(ahead):
        depth += (item.kind == "open") - (item.kind == "close")
        if depth < 0 or item.text == "|":
            return depth == 0 and following.text == "|"
    return False


def _operand_next(before: list[Lexeme]) -> bool:
    if not before:
        return True
    last = before[-1]
    return last.kind in ("open", "relation", "word", "bar") or last.text in _BEFORE_OPERAND


def _without_idle_braces(items: list[Lexeme]) -> list[Lexeme]:
    """Drop braces that only colour a stretch, such as {+ b}, or that hold a lone bracket."""
    idle: set[int] = set()
    opened: list[int] = []
    for at, item in enumerate(items):
        if item.text == "{":
            opened.append(at)
        elif item.text == "}" and opened:
            start = opened.pop()
            before = items[start - 1] if start else None
            if before and (before.kind in ("word", "mark") or before.text == "}"):
                is_argument = before.text not in _BEFORE_OPERAND
                if is_argument and (before.text != "}" or _ends_numerator(items, start - 1)):
                    continue
            first, last = items[start + 1], items[at - 1]
            alone = at == start + 2 and first.kind in ("open", "close", "bar", "mark")
            signed = first.text in ("+", "-") and not (before and before.text in _BEFORE_OPERAND)
            if alone or signed or last.text in ("+", "-"):
                idle |= {start, at}
    return [item for at, item in enumerate(items) if at not in idle]


def _ends_numerator(items: list[Lexeme], end: int) -> bool:
    depth = 0
    for at in range(end, 0, -1):
        depth += (items[at].text == "}") - (items[at].text == "{")
        if depth == 0:
            return items[at - 1].text.endswith(("frac", "binom"))
    return False


def _pair_bars(items: list[Lexeme], places: list[int], partners: dict[int, int]) -> None:
    opened: list[int] = []
    for number, at in enumerate(places):
        item = items[at]
        wants_operand = _operand_next(items[max(at - 1, 0) : at])
        if opened and items[opened[-1]].text == item.text and not wants_operand:
            start = opened.pop()
            items[at] = item._replace(kind="close")
            partners[start] = at
            continue
        left = sum(items[other].text == item.text for other in places[number:])
        left -= sum(items[other].text == item.text for other in opened)
        # A \mid that follows a factor opens |Σ| only if its partner ends the bracket or term.
        ends = at + 3 >= len(items) or items[at + 3].kind in ("close", "mark")
        encloses = at + 2 in places and ends
        conditions = item.spelling in (r"\mid", r"\middle") and not (wants_operand or encloses)
        if left > 1 and (wants_operand or (left % 2 == 0 and not conditions)):
            items[at] = item._replace(kind="open")
            opened.append(at)
    if opened:
        last = items[opened[-1]]
        raise BracketError(f"the bar `{last.text}` is never closed", last.start)
