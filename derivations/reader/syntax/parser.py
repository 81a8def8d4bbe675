"""A precedence parser for one side of a relation. It consumes everything or raises."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from derivations.reader.source import Token
from derivations.reader.syntax import commands as tex
from derivations.reader.syntax.brackets import paired
from derivations.reader.syntax.lexer import Lexeme, lexemes
from derivations.reader.syntax.tree import (
    CURLY,
    EMPTY,
    INVISIBLE,
    ROUND,
    SQUARE,
    Node,
    UnreadableError,
    product_of,
    scripted,
)

_SEPARATORS = {",": ",", ";": ";", ":": ":", r"\colon": ":", r"\cap": ",", r"\wedge": ","}
_SEPARATORS |= {r"\land": ",", r"\lor": "or", r"\vee": "or", r"\cup": "or"}
_OPERATORS = frozenset(tex.PRODUCTS.values())
_GRIDS = tex.MATRICES | {"array", "cases", "dcases"} | tex.ROW_ENVIRONMENTS
_SAMPLED = re.compile(r"[a-oq-z]|\\[a-z]+|[A-CFGQRSW-Z]")
_POSITION = re.compile(r"(?:[i-nt0-9KMNT](?:[+-][i-nt0-9KMNT])*,?){1,2}")
_SIZE = re.compile(r"\(?\w+\\times ?\w+\)?")
_TYPED_FOR = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_LAYOUT = ("&", r"\\", "left.", "right.")


def parse(tokens: Sequence[Token]) -> Node:
    try:
        items, partners = paired(lexemes(tokens))
        return _Parser(items, partners).listing(0, len(items))
    except RecursionError:
        raise UnreadableError("it is nested too deeply") from None


class _Parser:
    def __init__(self, items: list[Lexeme], partners: dict[int, int]) -> None:
        self.items, self.partners = items, partners

    def _level(self, start: int, stop: int) -> list[int]:
        """The places between `start` and `stop` that no bracket encloses."""
        places = []
        while start < stop:
            places.append(start)
            start = self.partners.get(start, start) + 1
        return places

    def _between(self, start: int, stop: int, cuts: list[int]) -> list[tuple[int, int]]:
        return list(zip([start, *(cut + 1 for cut in cuts)], [*cuts, stop], strict=True))

    def _joined(self, kind: str, text: str, parts: list[Node], start: int, stop: int) -> Node:
        first, last = self.items[start], self.items[stop - 1]
        return Node(kind, text, tuple(parts), first.start, last.stop)  # type: ignore[arg-type]

    def listing(self, start: int, stop: int) -> Node:
        while stop > start and self.items[stop - 1].text in (",", ".", ";"):
            stop -= 1
        for place in self._level(start, stop):
            if self.items[place].text in (r"\over", r"\choose"):
                halves = [self.listing(start, place), self.listing(place + 1, stop)]
                kind = "frac" if self.items[place].text == r"\over" else "binom"
                return self._joined(kind, "", halves, start, stop)
        level = self._level(start, stop)
        cuts = [at for at in level if self._separator(at)]
        if any(self.items[at].kind == "relation" for at in level):
            # The union in x ∈ A ∪ B is of sets, and not of events.
            cuts = [at for at in cuts if self.items[at].text != r"\cup"]
        if not cuts:
            return self._relation(start, stop)
        parts = [self._relation(*piece) for piece in self._between(start, stop, cuts)]
        return self._joined("list", " ".join(map(self._separator, cuts)), parts, start, stop)

    def _separator(self, at: int) -> str:
        item = self.items[at]
        if item.kind == "word" and item.text in ("and", "or"):
            return item.text
        if item.kind == "bar":
            return "" if self._is(at + 1, "_") else item.text
        return _SEPARATORS.get(item.text, "") if item.kind == "mark" else ""

    def _is(self, at: int, text: str) -> bool:
        return at < len(self.items) and self.items[at].text == text

    def _relation(self, start: int, stop: int) -> Node:
        cuts = [at for at in self._level(start, stop) if self.items[at].kind == "relation"]
        if not cuts:
            return self._sum(start, stop)
        parts = [self._sum(*piece) for piece in self._between(start, stop, cuts)]
        signs = " ".join(self.items[at].text for at in cuts)
        return self._joined("relation", signs, parts, start, stop)

    def _sum(self, start: int, stop: int) -> Node:
        terms: list[Node] = []
        at = start
        while at < stop:
            first, signs = at, []
            while at < stop and self.items[at].text in ("+", "-", *_LAYOUT):
                signs += [self.items[at].text] if self.items[at].text in "+-" else []
                at += 1
            term, at = self._product(at, stop)
            if not term:
                if not signs:
                    break
                raise UnreadableError(f"nothing follows `{signs[-1]}`", self.items[first].start)
            # A sign that ends one line is often repeated at the start of the next.
            if signs:
                sign = "-" if signs.count("-") % 2 else "+"
                term = Node("signed", sign, (term,), self.items[first].start, term.stop)
            terms.append(term)
        if len(terms) == 1 and terms[0].kind != "signed":
            return terms[0]
        return self._joined("sum", "", terms, start, stop) if terms else EMPTY

    def _product(self, at: int, stop: int) -> tuple[Node, int]:
        factors: list[Node] = []
        while at < stop:
            item = self.items[at]
            after_operator = bool(factors) and factors[-1].kind == "operator"
            if item.kind == "mark" and item.text in ("+", "-"):
                ahead = self.items[min(at + 1, stop - 1)]
                if not after_operator and not (factors and _takes_sign(factors[-1], ahead)):
                    break
                operand, at = self._product(at + 1, stop)
                if not operand:
                    raise UnreadableError(f"nothing follows `{item.text}`", item.start)
                signed = Node("signed", item.text, (operand,), item.start, operand.stop)
                total = Node("sum", "", (signed,), item.start, operand.stop)
                factors.append(Node("group", INVISIBLE, (total,), item.start, operand.stop))
            elif item.text in _LAYOUT:
                at += 1
            elif item.kind == "mark" and item.text in _OPERATORS:
                if not (after_operator and factors[-1].text == item.text):
                    factors.append(Node("operator", item.text, (), item.start, item.stop))
                at += 1
            elif item.text == "." and self._joins_brackets(at, stop):
                factors.append(Node("operator", r"\cdot", (), item.start, item.stop))
                at += 1
            elif item.kind == "bar" and factors:
                marker, at = self._scripts(Node("command", "|", (), item.start), at + 1, stop)
                parts = (product_of(factors), marker.sub, marker.sup)
                factors = [Node("evaluated", "", parts, factors[0].start, marker.stop)]
            else:
                atom, at = self._sample(*self._atom(at, stop), stop)
                factor, at = self._scripts(atom, at, stop)
                factor = _as_operator(factor)
                if factor.is_group(INVISIBLE) and not (factors and _binds(factors[-1])):
                    inner = factor.inside
                    factors += inner.factors if inner.kind == "product" else [factor] * bool(inner)
                elif factor:
                    _append(factors, factor)
        return product_of(factors), at

    def _joins_brackets(self, at: int, stop: int) -> bool:
        """Whether a full stop stands for a product, as in (a + b).(a − b)."""
        if not 0 < at < stop - 1 or self.items[at - 1].kind != "close":
            return False
        return self.items[at + 1].text in ("(", "[", *tex.FRACTIONS)

    def _sample(self, atom: Node, at: int, stop: int) -> tuple[Node, int]:
        """The x[n − 1] of signal processing is x with a subscript."""
        if atom.kind != "name" or at >= stop or self.items[at].text != "[":
            return atom, at
        script = self._script(at)
        letter = re.sub(r"\\(?:math|bold|bm|hat|tilde|bar|vec)\w*|[{}]", "", atom.text)
        if not (_SAMPLED.fullmatch(letter) and _POSITION.fullmatch(script.text)):
            return atom, at
        return scripted(atom, script), self.partners[at] + 1

    def _scripts(self, base: Node, at: int, stop: int) -> tuple[Node, int]:
        sub, sup, primes = EMPTY, EMPTY, ""
        if base.kind == "scripted":
            base, sub, sup, primes = base.base, base.sub, base.sup, base.primes
        first, entered = base.start, at
        while at < stop and self.items[at].kind == "mark":
            text = self.items[at].text
            if text in ("'", r"\prime"):
                if sup:
                    base, sub, sup, primes = scripted(base, sub, sup, primes), EMPTY, EMPTY, ""
                primes, at = primes + "'", at + 1
            elif text in ("^", "_"):
                script, at = self._script(at + 1), self.partners[at + 1] + 1
                if (
                    text == "^"
                    and script.text
                    and not script.text.replace(r"\prime", "").strip("' ")
                ):
                    primes += "'" * (script.text.count(r"\prime") + script.text.count("'"))
                    continue
                if text == "_" and _SIZE.fullmatch(script.text) and not _is_filled(base):
                    continue
                if sub if text == "_" else sup:
                    base, sub, sup, primes = scripted(base, sub, sup, primes), EMPTY, EMPTY, ""
                if script.text:
                    sub, sup = (script, sup) if text == "_" else (sub, script)
            elif text == "!" and at + 1 < stop and self._is(at + 1, "!"):
                raise UnreadableError("a double factorial is not understood", self.items[at].start)
            elif text in ("!", r"\%"):
                inner = (scripted(base, sub, sup, primes),)
                kind = "factorial" if text == "!" else "percent"
                base = Node(kind, "", inner, first, self.items[at].stop)  # type: ignore[arg-type]
                sub, sup, primes, at = EMPTY, EMPTY, "", at + 1
            else:
                break
        whole = scripted(base, sub, sup, primes)
        return (replace(whole, stop=self.items[at - 1].stop) if at > entered else whole), at

    def _script(self, at: int) -> Node:
        """A script that cannot be parsed, such as a star, is still a label."""
        end = self.partners[at]
        text = _spelt(self.items[at + 1 : end])
        try:
            parts: tuple[Node, ...] = (self.listing(at + 1, end),)
        except UnreadableError:
            parts = ()
        return Node("script", text, parts, self.items[at].start, self.items[end].stop)

    def _atom(self, at: int, stop: int) -> tuple[Node, int]:
        item = self.items[at]
        if item.kind in ("name", "word", "text", "dots"):
            leaf = Node(item.kind, item.text, (), item.start, item.stop, item.spelling)
            return leaf, at + 1
        if item.kind == "digit" or (item.text == "." and self._digit(at + 1, stop)):
            return self._number(at, stop)
        if item.kind == "open":
            return self._group(at), self.partners[at] + 1
        if item.text in tex.BIG:
            return Node("command", item.text, (), item.start, item.stop), at + 1
        if item.text in tex.FRACTIONS or item.text in tex.BINOMIALS:
            top, after = self._argument(at + 1, stop)
            bottom, after = self._argument(after, stop)
            kind = "frac" if item.text in tex.FRACTIONS else "binom"
            return self._joined(kind, "", [top, bottom], at, after), after
        if item.text in (r"\neg", r"\lnot") and at + 1 < stop:
            event, after = self._scripts(*self._atom(at + 1, stop), stop)
            if not event.sup:
                return scripted(event.base, event.sub, Node("script", r"\complement")), after
        if item.text == r"\sqrt":
            degree, after = [], at + 1
            if self._is(after, "["):
                degree, after = [self._group(after).inside], self.partners[after] + 1
            radicand, after = self._argument(after, stop)
            return self._joined("sqrt", "", [radicand, *degree], at, after), after
        raise UnreadableError(f"`{item.spelling or item.text}` is not understood here", item.start)

    def _digit(self, at: int, stop: int) -> bool:
        return at < stop and self.items[at].kind == "digit"

    def _number(self, at: int, stop: int) -> tuple[Node, int]:
        end, pointed = at, False
        while end < stop:
            is_point = self.items[end].text == "." and not pointed and self._digit(end + 1, stop)
            if not is_point and not self._digit(end, stop):
                break
            pointed, end = pointed or is_point, end + 1
        digits = self.items[at:end]
        gaps = [n for n in range(1, len(digits)) if digits[n].start > digits[n - 1].stop]
        # Only thousands are set apart.
        if not pointed and any((len(digits) - n) % 3 for n in gaps):
            raise UnreadableError("numbers stand side by side", digits[0].start)
        if pointed and end < stop and self._is(end, ".") and self._digit(end + 1, stop):
            raise UnreadableError("numbers stand side by side", digits[0].start)
        number = self._joined("number", _spelt(digits), [], at, end)
        # Programmers write 1. for 1.
        ahead = [item.text for item in self.items[end : min(end + 2, stop)]]
        return number, end + (ahead in ([".", "-"], [".", "+"]))

    def _argument(self, at: int, stop: int) -> tuple[Node, int]:
        if at >= stop:
            raise UnreadableError("an argument is missing", self.items[at - 1].start)
        if self.items[at].text == "{":
            return self.listing(at + 1, self.partners[at]), self.partners[at] + 1
        return self._atom(at, at + 1 if self.items[at].kind == "digit" else stop)

    def _group(self, at: int) -> Node:
        end = self.partners[at]
        opening, closing = self.items[at].text, self.items[end].text
        if opening in _GRIDS:
            return self._grid(at, end)
        if opening == r"\{" and self._is(at + 1, r"\pm"):
            value = self.listing(at + 2, end)
            negative = Node("sum", "", (Node("signed", "-", (value,)),))
            return self._joined("group", CURLY, [Node("list", ",", (negative, value))], at, end + 1)
        inner = self.listing(at + 1, end)
        brackets = f"{opening} {closing}"
        if inner.kind == "matrix" and brackets in (ROUND, SQUARE):
            return self._joined("matrix", "", list(inner.parts), at, end + 1)
        if inner.kind in ("matrix", "cases") and opening == r"\{" and brackets != CURLY:
            return self._joined("cases", "", list(inner.parts), at, end + 1)
        if brackets == INVISIBLE and any(
            self._is(place, r"\over") for place in self._level(at + 1, end)
        ):
            return replace(inner, start=self.items[at].start, stop=self.items[end].stop)
        if brackets == INVISIBLE and inner.kind not in ("sum", "product", "list", "relation"):
            # In {x^2}^3 the braces matter, and in {x_i}^3 they do not.
            return inner if not inner.sup else self._joined("group", brackets, [inner], at, end + 1)
        return self._joined("group", brackets, [inner], at, end + 1)

    def _grid(self, at: int, end: int) -> Node:
        rows: list[Node] = []
        breaks = [place for place in self._level(at + 1, end) if self._is(place, r"\\")]
        for start, stop in self._between(at + 1, end, breaks):
            if rows and self._is(start, "[") and self.items[self.partners[start] - 1].text in "tmx":
                start = self.partners[start] + 1
            tabs = [place for place in self._level(start, stop) if self._is(place, "&")]
            cells = [self.listing(*cell) for cell in self._between(start, stop, tabs)]
            if any(cells):
                rows.append(self._joined("row", "", cells, start, stop))
        name = self.items[at].text
        grid = self._joined("cases" if name.endswith("cases") else "matrix", "", rows, at, end + 1)
        return self._joined("group", "| |", [grid], at, end + 1) if name == "vmatrix" else grid


def _takes_sign(factor: Node, ahead: Lexeme) -> bool:
    """Whether a sign after it starts its operand, as in a sum of −x."""
    base = factor.base
    # In (d/dx − 1) f the operator has no operand of its own.
    if base.kind == "frac" and ahead.kind not in ("digit", "name"):
        above, below = base.parts
        is_bare = above.base.text in ("d", r"\partial") and len(below.factors) > 1
        return is_bare and below.factors[0].base.text == above.base.text
    return base.kind == "command" or (
        base.kind == "word" and base.text.endswith(("exp", "min", "max"))
    )


def _as_operator(factor: Node) -> Node:
    """A capital sigma or pi with the limits of a sum is one."""
    name = _TYPED_FOR.get(factor.base.text) if factor.base.kind == "name" else None
    is_power = factor.sup.text in ("", "-1", r"\top", "2")
    if name is None or is_power or not re.fullmatch(r"[a-z]=\w+", factor.sub.text):
        return factor
    base = replace(factor.base, kind="command", text=name, spelling="")
    return replace(scripted(base, factor.sub, factor.sup), stop=factor.stop)


def _is_filled(base: Node) -> bool:
    """Whether it is an I, J, 1 or 0, which needs its size. On other names that is a reminder."""
    return re.fullmatch(r"(\\\w+\{)?[IJ10]\}?", base.text) is not None


def _binds(factor: Node) -> bool:
    return factor.base.kind in ("word", "command", "operator")


def _append(factors: list[Node], factor: Node) -> None:
    """Join \\arg to its \\max."""
    if factors and factors[-1].text == "arg" and factor.base.text in ("max", "min"):
        word = Node("word", "arg" + factor.base.text, (), factors.pop().start, factor.base.stop)
        factor = scripted(word, factor.sub, factor.sup)
    factors.append(factor)


def _spelt(items: Sequence[Lexeme]) -> str:
    """One spelling for all ways of typing the same script."""
    text = ""
    for place, item in enumerate(items):
        part = item.spelling if item.kind in ("word", "text") else item.text
        if item.text in "{}" and item.kind in ("open", "close"):
            scripts = any(
                other.text in ("^", "_") or other.text in tex.FRACTIONS for other in items
            )
            part = item.text if scripts else ""
        gap = (
            place
            and part[:1].isalpha()
            and items[place - 1].text[:1] == "\\"
            and text[-1:].isalpha()
        )
        text += " " * bool(gap) + part
    return text
