"""MathML to Typst's maths markup.

Typst spaces operators by TeX's rules, so most of MathML's explicit spacing is left out.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from xml.etree.ElementTree import Element

from render.errors import RenderError
from render.formula.mathml import APPLY_FUNCTION

# An empty comment separates tokens; a space would be typeset beside words and bars.
_SEPARATOR = "/**/"
_NOTHING = 'class("normal",zws)'
_INVISIBLE = "\u2062\u2063\u2064"
_OPENING, _CLOSING, _BARS = "([{⟨⌊⌈", ")]}⟩⌋⌉", "|‖"
_FENCES = frozenset(_OPENING + _CLOSING + _BARS + _INVISIBLE)
_LARGE_OPERATORS = frozenset("∑∏∐⋃⋂⨁⨂⋀⋁")
_RELATIONS_AND_SIGNS = frozenset("=≠<>≤≥≈∝≻⪰≺⪯∈∼⟺⟹⟸+−×⋅⊙")
_ACCENTS = {
    "¯": "\u0304", "˜": "\u0303", "~": "\u0303", "ˆ": "\u0302", "^": "\u0302", "˙": "\u0307",
    "¨": "\u0308", "ˇ": "\u030c", "˘": "\u0306", "´": "\u0301", "`": "\u0300", "˚": "\u030a",
    "→": "\u20d7", "←": "\u20d6",
}  # fmt: skip
_STRETCHED = {
    ("mover", "\u0332"): "overline", ("munder", "\u0332"): "underline",
    ("mover", "⏞"): "overbrace", ("munder", "⏟"): "underbrace",
}  # fmt: skip


def quoted(text: str) -> str:
    """A Typst string, in which nothing is markup."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", re.sub(r"[\x00-\x1f]", " ", text)) + '"'


def equation(tree: Element) -> str:
    """An inline Typst equation, in display style if the MathML is a block."""
    display = tree.get("display") == "block"
    body = _Printer(display).sequence(list(tree))
    return f"$display({body})$" if display else f"${body}$"


class _Printer:
    def __init__(self, display: bool) -> None:
        self._display = display

    def sequence(self, elements: Sequence[Element]) -> str:
        parts = [self._element(element) for element in elements]
        # Typst drops the space around an operator that stands beside a fixed space.
        for index, (before, after) in enumerate(pairwise(elements)):
            if before.tag == "mspace" and after.text in _RELATIONS_AND_SIGNS:
                parts[index] += _NOTHING
            elif after.tag == "mspace" and before.text in _RELATIONS_AND_SIGNS:
                parts[index + 1] = _NOTHING + parts[index + 1]
            elif {before.text, after.text} <= {",", "."}:
                parts[index] += _space("0.167em")  # Typst sets the dots of ", …," close together.
        return _SEPARATOR.join(filter(None, parts)) or _NOTHING

    def _element(self, element: Element) -> str:
        body = self._bare(element)
        if "displaystyle" in element.attrib and element.tag != "mtable":
            style = "display" if element.get("displaystyle") == "true" else "inline"
            level = element.get("scriptlevel", "0")
            body = f"{ {'1': 'script', '2': 'sscript'}.get(level, style) }({body})"
        if colour := re.search(r"color: ?(#\w+)", element.get("style", "")):
            fill = "changed-colour" if colour[1] == "#FF0000" else f'rgb("{colour[1]}")'
            body = f"#text(fill:{fill},${body}$);"
        return body

    def _bare(self, element: Element) -> str:
        children = list(element)
        match element.tag:
            case "mi" | "mn":
                return _identifier(element)
            case "mo":
                return _operator(element)
            case "mtext":
                return _words(element)
            case "mspace":
                return _space(element.get("width") or element.get("style", ""))
            case "mrow" | "mstyle":
                return self._row(children)
            case "mpadded":
                pad = _space(element.get("style", ""))
                return _SEPARATOR.join(filter(None, [pad, self.sequence(children), pad]))
            case "mfrac":
                top, bottom = (self.sequence([child]) for child in children)
                if element.get("linethickness") == "0":
                    return f"vec(delim:#none,{top},{bottom})"
                return f"frac({top},{bottom})"
            case "msqrt":
                return f"sqrt({self.sequence(children)})"
            case "mroot":
                return f"root({self.sequence(children[1:])},{self.sequence(children[:1])})"
            case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
                return self._scripts(element)
            case "mtable":
                return self._table(element)
            case "mphantom":
                return f"#hide(${self.sequence(children)}$);"
            case "menclose" if element.get("notation") == "box":
                style = "display" if self._display else "inline"
                return f"#boxed(${style}({self.sequence(children)})$);"
            case "menclose":
                return f"cancel({self.sequence(children)})"
        raise RenderError(f"the embedded engine cannot typeset MathML's <{element.tag}>")

    def _row(self, children: list[Element]) -> str:
        if len(children) < 2 or not (_stretches(children[0]) and _stretches(children[-1])):
            return self.sequence(children)
        inner = [
            f'class("normal",mid({_symbol(child.text or "")}))'
            if _stretches(child)
            else self._element(child)
            for child in children[1:-1]
        ]
        parts = [_fence(children[0], "opening"), *inner, _fence(children[-1], "closing")]
        return f"lr({_SEPARATOR.join(filter(None, parts))})"

    def _scripts(self, element: Element) -> str:
        base, first = element[0], element[1]
        body, mark = self.sequence([base]), first.text or ""
        if function := _STRETCHED.get((element.tag, mark)):
            return f"{function}({body})"
        if element.get("accent") == "true" and len(mark) == 1:
            return f"accent({body},{quoted(_ACCENTS.get(mark, mark))})"
        if element.tag.startswith("msu"):
            body = f"scripts({body})"
        elif base.text not in _LARGE_OPERATORS:
            body = f"limits({body})"
        places = {"msup": "t", "mover": "t"}.get(element.tag, "bt")
        scripts = (
            f"{place}:{self.sequence([script])}"
            for place, script in zip(places, element[1:], strict=False)
        )
        return f"attach({body},{','.join(scripts)})"

    def _table(self, table: Element) -> str:
        style = "display" if table.get("displaystyle") == "true" else "inline"
        cells = [cell.get("style", "") for cell in table[0]] if len(table) else []
        rows = [[f"{style}({self.sequence(list(cell))})" for cell in row] for row in table]
        if cells and "right;" in cells[0] and style == "display":
            body = ";".join(f"&{_NOTHING}".join(row) for row in rows)
            return f"mat(delim:#none,row-gap:#0.5em,{body})"
        side = "left" if cells and "left;" in cells[0] else "center"
        body = ";".join(",".join(row) for row in rows)
        if table.get("scriptlevel") == "1":
            return f"mat(delim:#none,row-gap:#0pt,{body.replace('inline(', 'script(')})"
        return f"mat(delim:#none,align:#{side},column-gap:#1em,row-gap:#0.45em,{body})"


def _symbol(character: str) -> str:
    return character if character.isalnum() else f"\\u{{{ord(character):x}}}"


def _identifier(element: Element) -> str:
    text = re.sub("[\ufe00\ufe01]", "", element.text or "")
    if len(text) != 1:
        return f'class("normal",upright({quoted(text)}))' if text else ""
    if element.get("mathvariant") == "normal":
        return f"upright({_symbol(text)})"
    return text if text.isalnum() else f'class("normal",{_symbol(text)})'


def _words(element: Element) -> str:
    body = f"upright({quoted(''.join(element.itertext()).replace(' ', chr(0xA0)))})"
    if element.find("b") is not None:
        return f"bold({body})"
    return f"italic({quoted(''.join(element.itertext()))})" if len(element) else body


def _space(length: str) -> str:
    found = re.search(r"-?[\d.]+(em|pt|mm|cm|in)", length)
    return f"#h({found[0]});" if found else ""


def _stretches(element: Element) -> bool:
    return (
        element.tag == "mo"
        and element.text in _FENCES
        and element.get("stretchy") != "false"
        and "minsize" not in element.attrib
    )


def _fence(element: Element, side: str) -> str:
    text = element.text or ""
    return "" if text in _INVISIBLE else f'class("{side}",{_symbol(text)})'


def _operator(element: Element) -> str:
    text = element.text or ""
    if text == APPLY_FUNCTION:
        return _space(element.get("lspace", ""))
    if text in _INVISIBLE:
        return ""
    if len(text) > 1:
        if any(map(str.isalpha, text)):
            before, after = (_space(element.get(side, "")) for side in ("lspace", "rspace"))
            return f"{before}upright({quoted(text)}){after}"
        return f'class("relation",{_SEPARATOR.join(map(_symbol, text))})'
    body = _symbol(text)
    if size := element.get("minsize"):
        body = f"stretch({body},size:#{size})"
    form = element.get("form")
    if text in _OPENING or (text in _BARS and form == "prefix"):
        return f'class("opening",{body})'
    if text in _CLOSING + "!" or (text in _BARS and form == "postfix"):
        return f'class("closing",{body})'
    if text == "∣":
        return f'class("relation",{body})'
    if text in ".⋯…":
        return f'class("punctuation",{body})'
    is_tight = element.get("lspace") == element.get("rspace") == "0"
    if text in _BARS + "/" or (is_tight and text not in {*"+−", *_LARGE_OPERATORS, "∫"}):
        return f'class("normal",{body})'
    return body
