"""Cuts a formula into chains of relations, leaving out its layout, labels and reasons."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from derivations.reader.source import Span, Token, spell
from derivations.reader.syntax import commands as tex
from derivations.reader.syntax.lexer import argument, relation_at, skip_spaces, text_at
from derivations.reader.syntax.parser import parse
from derivations.reader.syntax.tree import Node, UnreadableError

_TEXT = tex.commands("text textrm textnormal mbox hbox textit textbf emph textsf mathrm")
_INTERTEXT = tex.commands("intertext shortintertext")
_CONNECTIVES = tex.words(
    "and or where for if with so since then thus hence by when as because iff let i.e e.g s.t "
    "therefore while but using gives yields implies provided whenever is are under"
)
_SPOKEN = {r"\forall": "for all", r"\exists": "there exists", r"\because": "because"}
_REASON = re.compile(r"(?i)\W*(because|since|as|using|by|recall|note)\b")
_CONSTANT = re.compile(r"(?i)const|terms?\b|indep|not dep")
_BOOKDOWN_LABEL = re.compile(r"\(\\#eq:[\w:-]+\)")
_BESIDE = re.compile(r"\(? ?(\\text|\\forall|\\?\w+ ?([<>]|\\(in|[lgn]eq?)\b))")
_THICK = frozenset(["~", "\\ ", r"\;", r"\enspace"])
_JOINING = frozenset(["+", "-", *tex.PRODUCTS])


@dataclass(frozen=True, eq=False)
class Side:
    tokens: tuple[Token, ...]

    @cached_property
    def _parsed(self) -> Node | UnreadableError:
        try:
            return parse(self.tokens)
        except UnreadableError as error:
            return error

    @property
    def tree(self) -> Node:
        """Raises `UnreadableError`."""
        if isinstance(self._parsed, UnreadableError):
            raise self._parsed
        return self._parsed

    @property
    def latex(self) -> str:
        return spell(self.tokens).strip()


class Sign(NamedTuple):
    """`name` is a value of `commands.RELATIONS`; `imposed` marks a sign under "!" or "set"."""

    name: str
    tokens: tuple[Token, ...]
    imposed: bool = False

    @property
    def span(self) -> Span:
        return self.tokens[0].span.through(self.tokens[-1].span)


@dataclass(eq=False)
class Chain:
    """Sides with a sign between each two. The first is empty if it continues an earlier chain."""

    sides: list[Side]
    signs: list[Sign] = field(default_factory=list)
    lead: str = ""
    """The words before it in its formula."""
    trail: str = ""
    """The words and reasons that stand beside it."""
    arrow: str = ""
    """"implies", "iff" or "if", when an arrow leads to it."""
    aside: bool = False
    """Whether it stands beside another chain, as "for x > 0" does."""

    def extend(self, sides: list[Side], signs: list[Sign]) -> None:
        """Go on with the next line. A sign that ends one line is often repeated in the next."""
        if self.signs and signs and not self.sides[-1].tokens and not sides[0].tokens:
            del self.sides[-1], self.signs[-1]
        elif sides[0].tokens:
            self.sides[-1] = continued(self.sides[-1], sides[0])
        self.sides += sides[1:]
        self.signs += signs


class _Item(NamedTuple):
    kind: Literal["math", "sign", "arrow", "row", "gap", "tab", "comma", "words"]
    tokens: tuple[Token, ...] = ()
    text: str = ""


def chains(tokens: Sequence[Token]) -> list[Chain]:
    builder = _Builder()
    row: list[_Item] = []
    for item in (*_items(_with_lone_bars(tokens), 0), _Item("row")):
        if item.kind == "row":
            builder.add_row(row)
            row = []
        else:
            row.append(item)
    return builder.finish()


def _with_lone_bars(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """An \\lvert in a formula with no \\rvert is the bar of a condition."""
    if any(token.text == r"\rvert" for token in tokens):
        return tuple(tokens)
    return tuple(
        each._replace(text=r"\vert") if each.text == r"\lvert" else each for each in tokens
    )


def _items(tokens: tuple[Token, ...], nesting: int) -> Iterator[_Item]:
    at, depth, previous = 0, 0, ""
    while at < len(tokens):
        text, end = tokens[at].text, at + 1
        if text in tex.DISCARDED:
            end = argument(tokens, at + 1 + (text_at(tokens, at + 1) == "*"))[2]
            if text == r"\hspace" and not depth:
                yield _Item("gap")
        elif text == r"\footnotemark" and (
            mark := re.match(r"\[\d+\]", spell(tokens[end : end + 5]))
        ):
            end += len(mark[0])
        elif text_at(tokens, end) == r"\#" and (
            label := _BOOKDOWN_LABEL.match(spell(tokens[at : at + 60]))
        ):
            end = at + len(label[0]) - 1
        elif text in tex.IGNORED:
            pass
        elif text in (r"\\", r"\cr", r"\newline", "&"):
            end = _past_row_spacing(tokens, end) if text != "&" else end
            ahead = _next_content(tokens, end)
            if depth and (relation_at(tokens, ahead) or previous in tex.RELATIONS):
                depth = 0
            if not depth:
                yield _Item("tab" if text == "&" else "row")
            elif text == "&":
                end = _past_reason(tokens, ahead) or end
        elif text in (r"\begin", r"\end"):
            end, is_layout = _environment(tokens, at, depth == 0 and not previous)
            yield _Item("row") if is_layout else _Item("math", tokens[at:end])
            text = "" if is_layout else text
        elif not depth and (relation := relation_at(tokens, at)):
            name, end = relation
            if name == "propto" and text_at(tokens, end) == "_":
                end = argument(tokens, end + 1)[2]
            is_arrow = name in ("implies", "iff", "if")
            yield _Item("arrow" if is_arrow else "sign", tokens[at:end], name)
        elif text in _INTERTEXT or (text in _TEXT and not depth):
            start, stop, end = argument(tokens, at + 1)
            yield from _text(tokens, at, start, stop, end, previous)
        elif text in ("^", "_"):
            end = argument(tokens, at + 1)[2]
            yield _Item("math", tokens[at:end])
        elif text == "{" or text in tex.WRAPPERS:
            start, stop, end = argument(tokens, at + (text != "{"))
            free = not depth and nesting < 4 and (text != "{" or previous in ("", "&", r"\\"))
            inner = list(_items(tokens[start:stop], nesting + 1)) if free else []
            if any(item.kind == "sign" for item in inner):
                yield from inner
            elif start < stop or previous in tex.FRACTIONS:
                yield _Item("math", tokens[at:end])
        elif not depth and (text in tex.GAPS or _sets_apart(tokens, at)):
            yield _Item("gap")
        elif not depth and text in (",", ";", ":", r"\colon"):
            yield _Item("comma", tokens[at:end], text)
        elif not depth and text in _SPOKEN:
            yield _Item("words", text=_SPOKEN[text])
        else:
            if text in (r"\left", r"\right"):
                end = skip_spaces(tokens, end) + 1
            opens, closes = text in tex.OPENING, text in tex.CLOSING
            depth = max(0, depth + (opens or text == r"\left") - (closes or text == r"\right"))
            yield _Item("math", tokens[at:end])
        if text not in tex.SPACES and text not in tex.IGNORED:
            previous = text
        at = end


def _sets_apart(tokens: Sequence[Token], at: int) -> bool:
    """Three ties or thick spaces are a home-made \\quad, where words or a bound follow."""
    if tokens[at].text not in _THICK:
        return False
    ahead = tokens[at : at + 40]
    marks = [token.text in _THICK for token in ahead[:6] if token.text != " "]
    return (
        marks[:3] == [True] * 3 and _BESIDE.match(spell(ahead[skip_spaces(ahead, 0) :])) is not None
    )


def _past_row_spacing(tokens: Sequence[Token], at: int) -> int:
    spacing = re.match(r"\*?(\[-?[\d. ]+(pt|ex|em|mm|cm|in)\])?", spell(tokens[at : at + 12]))
    return at + len(spacing[0]) if spacing else at


def _next_content(tokens: Sequence[Token], at: int) -> int:
    while text_at(tokens, at) in tex.SPACES or text_at(tokens, at) == "&":
        at += 1
    return at


def _past_reason(tokens: Sequence[Token], at: int) -> int | None:
    """The end of the words that close a row, while a bracket is open across it."""
    if text_at(tokens, at) not in _TEXT - {r"\mathrm"}:
        return None
    end = after = argument(tokens, at + 1)[2]
    while text_at(tokens, after) in tex.SPACES or text_at(tokens, after) in tex.IGNORED:
        after += 1
    return end if text_at(tokens, after) in (r"\\", r"\label", r"\tag") else None


def _environment(tokens: Sequence[Token], at: int, opens_formula: bool) -> tuple[int, bool]:
    """Where to go on after a \\begin or \\end, and whether it only lays out rows."""
    start, stop, end = argument(tokens, at + 1)
    name = spell(tokens[start:stop]).rstrip("*")
    if tokens[at].text == r"\end":
        return end, True
    depth, last = 0, at
    for last in range(at, len(tokens)):
        depth += (tokens[last].text == r"\begin") - (tokens[last].text == r"\end")
        if depth == 0:
            break
    tabular = name == "array" and opens_formula and any(t.text == "=" for t in tokens[end:last])
    is_system = name.endswith("cases") and opens_formula and _is_system(tokens[end:last])
    if name not in tex.ROW_ENVIRONMENTS and not tabular and not is_system:
        return argument(tokens, last + 1)[2], False
    if text_at(tokens, end) == "[" and text_at(tokens, end + 2) == "]":
        end += 3
    return (
        argument(tokens, end)[2] if name.endswith(("array", "at")) and name != "eqnarray" else end
    ), True


def _is_system(rows: Sequence[Token]) -> bool:
    """Whether the rows of a `cases` are equations, and not values with their conditions."""
    cells = re.sub(r"& ?=", "=", spell(rows)).split(r"\\")
    return all("=" in row.partition("&")[0] for row in cells if row.strip())


def _text(
    tokens: tuple[Token, ...], at: int, start: int, stop: int, end: int, previous: str
) -> Iterator[_Item]:
    written = spell(tokens[start:stop])
    plain = re.sub(r"\\[,;! ]|~", " ", written).strip(" .,;:")
    # A word that opens a row and ends in a space or a colon is a heading.
    is_heading = (
        previous in ("", r"\\", "&")
        and re.fullmatch(r"[A-Z][a-z]{3,}[ :]+", written)
        and not relation_at(tokens, _next_content(tokens, end))
    )
    is_name = re.fullmatch(r"(arg ?)?[\w\\-]+", plain) and not is_heading
    if previous in ("+", "-") and _CONSTANT.search(plain):
        word = tuple(tokens[at]._replace(text=text) for text in (r"\text", "{", *"const", "}"))
        yield _Item("math", tokens[at:end] if plain.isalpha() else word)
        if not plain.isalpha():
            yield _Item("words", text=plain)
    elif tokens[at].text in _INTERTEXT:
        yield from (_Item("row"), _Item("words", text=plain), _Item("row"))
    elif is_name and plain.lower() not in _CONNECTIVES:
        yield _Item("math", tokens[at:end], plain if len(plain) > 3 else "")
    elif tokens[at].text == r"\mathrm" and plain.lower() not in _CONNECTIVES:
        yield _Item("math", tokens[at:end])
    elif plain:
        yield _Item("words", text=plain)
    elif "," in written:
        yield _Item("comma", (tokens[at]._replace(text=","),), ",")


def _content(items: Sequence[_Item]) -> list[_Item]:
    return [item for item in items if item.kind != "math" or item.tokens[0].text not in tex.SPACES]


def _segments(row: list[_Item]) -> Iterator[list[_Item]]:
    """The stretches of a row that gaps, words, arrows and commas between relations keep apart."""
    segment: list[_Item] = []
    last, related, is_quantified = None, False, False
    for at, item in enumerate(row):
        if item.kind in ("gap", "tab", "comma"):
            rest = _content(row[at + 1 : at + 40])
            cuts = _cuts(item, last, rest, related)
            cuts = cuts or (is_quantified and not related and _opens_formula(rest))
            if cuts and last is not None:
                yield segment
                segment, last, related, is_quantified = [], None, False, False
            elif item.kind == "comma" and not cuts:
                segment.append(item)
                last = item
        elif item.kind in ("words", "arrow"):
            yield from (segment, [item])
            segment, last, related, is_quantified = [], None, False, item.text == "for all"
        else:
            segment.append(item)
            last = item if _content([item]) else last
            related = related or item.kind == "sign"
    yield segment


def _opens_formula(rest: list[_Item]) -> bool:
    """Whether more than another name of the list follows the comma of "∀ x, …"."""
    ends = (at for at, item in enumerate(rest) if item.kind in ("sign", "comma"))
    return next(ends, 0) > 2


def _cuts(item: _Item, last: _Item | None, rest: list[_Item], related: bool) -> bool:
    ahead = [other for other in rest if other.kind not in ("gap", "tab")]
    if last is None or not ahead:
        return item.kind == "comma" or last is not None
    if item.kind == "comma":
        if item.text in (":", r"\colon") and any(other.text == "to" for other in ahead):
            return False
        listed = (last, *ahead[:3])
        if any(other.tokens and other.tokens[0].text in (*tex.DOTS, ".") for other in listed):
            return False
        is_last = rest[0].kind in ("gap", "tab", "words", "arrow")
        return related and (is_last or any(other.kind == "sign" for other in rest))
    if last.kind in ("sign", "comma") or _ends_open(last.tokens):
        return False
    following = ahead[0]
    return following.kind != "sign" and not (
        following.tokens and following.tokens[0].text in _JOINING
    )


def _side(items: Sequence[_Item]) -> Side:
    tokens = [token for item in items for token in item.tokens]
    while tokens and (tokens[-1].text in tex.SPACES or tokens[-1].text in (".", ",", ";")):
        if len(tokens) > 1 and tokens[-2].text in (r"\right", "."):
            break
        tokens.pop()
    return Side(tuple(tokens[skip_spaces(tokens, 0) :]))


def _ends_open(tokens: Sequence[Token]) -> bool:
    """Whether an operator comes last; the star of x^* is none."""
    return tokens[-1].text in _JOINING and text_at(tokens, len(tokens) - 2) not in ("^", "_")


def continued(first: Side, second: Side) -> Side:
    """Two parts of one side. A sign that ends the first is often repeated in the second."""
    repeated = bool(first.tokens) and first.tokens[-1].text == text_at(second.tokens, 0)
    return Side(first.tokens + second.tokens[repeated and _ends_open(first.tokens) :])


def is_continuation(before: Side, after: Side) -> bool:
    ends_open = not before.tokens or _ends_open(before.tokens)
    starts = [token.text for token in after.tokens[:8] if token.text not in (r"\left", ".", " ")]
    ends = [token.text for token in before.tokens[-8:] if token.text not in tex.SPACES]
    ends_open = ends_open or (
        ends[-2:] == [r"\right", "."] and text_at(after.tokens, 0) == r"\left"
    )
    return ends_open or (bool(starts) and starts[0] in _JOINING)


class _Builder:
    def __init__(self) -> None:
        self.found: list[Chain] = []
        self.main: Chain | None = None
        self.lead = self.arrow = ""

    def add_row(self, row: list[_Item]) -> None:
        opening = _content(row)[:2]
        indented = (
            len(opening) == 2 and opening[0].kind == "tab" and opening[1].kind in ("gap", "tab")
        )
        is_first = True
        for segment in _segments(row):
            if not _content(segment):
                continue
            if segment[0].kind == "words":
                self._say(segment[0].text, is_first)
            elif segment[0].kind == "arrow":
                self.arrow, is_first = segment[0].text, True
            else:
                is_first = not self._add(segment, is_first, indented) and is_first
        self.lead = self.lead if is_first else ""

    def _say(self, words: str, is_first: bool) -> None:
        self.lead = f"{self.lead} {words}".strip()
        if self.found and not is_first:
            self.found[-1].trail += " " + words

    def _add(self, segment: list[_Item], is_first: bool, indented: bool) -> bool:
        """Whether the segment is mathematics."""
        cuts = [at for at, item in enumerate(segment) if item.kind == "sign"]
        pieces = zip([0, *(at + 1 for at in cuts)], [*cuts, len(segment)], strict=True)
        sides = [_side(segment[start:stop]) for start, stop in pieces]
        signs = [_sign(segment[at]) for at in cuts]
        if len(signs) > 1 and _is_only_words(sides[-1]):
            del sides[-1], signs[-1]
        main = self.main
        if not signs and not sides[0].tokens:
            return False
        if not is_first and sides[0].tokens and not signs:
            self._remark(sides[0])
        elif main and not self.arrow and self._goes_on(main, sides, is_first, indented):
            main.extend(sides, signs)
        else:
            interrupts = main is not None and bool(_REASON.match(self.lead)) and not self.arrow
            aside = interrupts or (not is_first and _is_aside(self.lead, sides, signs))
            chain = Chain(sides, signs, self.lead, arrow=self.arrow, aside=aside)
            self.found.append(chain)
            self.main = main if aside else chain
        self.lead = self.arrow = ""
        return True

    def _goes_on(self, main: Chain, sides: list[Side], is_first: bool, indented: bool) -> bool:
        if not sides[0].tokens or not is_first:
            return not sides[0].tokens
        if len(sides) > 1 and main.signs and text_at(sides[0].tokens, 0) == "-":
            return is_continuation(main.sides[-1], Side(()))
        return is_continuation(main.sides[-1], sides[0]) or (indented and len(sides) == 1)

    def _remark(self, side: Side) -> None:
        """An equation number or a reason; anything else is more of the same side."""
        text = side.latex
        is_reason = re.match(r"\\(left|big\w*)? ?[(\[|]|[(\[|#/]|\\(text|mbox|mathrm|#)", text)
        if self.main and not (is_reason or self.lead or self.found[-1].aside):
            self.main.sides[-1] = continued(self.main.sides[-1], side)
        elif self.found:
            self.found[-1].trail += " " + text

    def finish(self) -> list[Chain]:
        return self.found


def _is_only_words(side: Side) -> bool:
    """Whether a sign only leads to the reason at the end of a row."""
    return bool(re.fullmatch(r"\\text\{[a-z]{7,}\}", side.latex)) and "const" not in side.latex


def _sign(item: _Item) -> Sign:
    imposed = item.text[0] == item.text[-1] == "!"
    return Sign(item.text[1:-1] if imposed else item.text, item.tokens, imposed)


def _is_aside(lead: str, sides: list[Side], signs: list[Sign]) -> bool:
    if not lead and sides[0].latex in tuple("ijkl") and len(sides[-1].tokens) < 3:
        return True
    if lead:
        return not re.search(r"(?i)\b(and|so|then|thus|hence|or|i\.e|therefore|while)$", lead)
    if text_at(sides[0].tokens, 0) in ("|", *tex.SIZES) and len(signs) == 1:
        return "|" in sides[0].latex and sides[0].latex.count("|") % 2 == 1
    listed = any(token.text in tex.DOTS for token in sides[-1].tokens) and "," in sides[-1].latex
    return (listed and len(sides[0].tokens) < 4) or (
        all(sign.name != "=" for sign in signs) and len(sides[0].tokens) < 8
    )
