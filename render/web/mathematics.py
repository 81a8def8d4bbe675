"""Formulas for a web page, and the style that they need."""

from __future__ import annotations

import base64
import html
from importlib.resources import files
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from render.errors import RenderError
from render.formula.mathml import Converter
from render.formula.tokens import unmarked

_LINKING_ATTRIBUTES = ("href", "id")
_BRACKETS = frozenset("()[]{}|‖⟨⟩")
_TALL_TAGS = ("mfrac", "mtable", "munderover", "munder")
_PRIMES = ("′", "″", "‴")
_MACRON, _LOW_LINE = "¯", "\u0332"


def mathml(latex: str, *, display: bool = False) -> str:
    """One formula as MathML that is safe in a page; its escaped source if it cannot be read.

    The element is inline either way: `display` only sets fractions and sums at full size.
    """
    try:
        return markup(Converter().tree(unmarked(latex), display=display))
    except (RenderError, RecursionError):
        return f'<code class="latex">{html.escape(latex)}</code>'


def math_css() -> str:
    """The rules that `mathml` relies on, with the font embedded."""
    folder = files("render.web")
    font = base64.b64encode((folder / "latinmodern-math.woff2").read_bytes()).decode()
    return (folder / "math.css").read_text("utf-8").replace("FONT_DATA", font)


def markup(tree: Element) -> str:
    if tree.attrib.pop("display", None):
        tree.set("displaystyle", "true")
    for element in list(tree.iter()):
        for name in _LINKING_ATTRIBUTES:
            element.attrib.pop(name, None)
        if element.tag == "a":
            element.tag = "span"
        if element.tag == "mrow" and not any(map(_is_tall, element.iter())):
            # Chromium gives a bracket that may grow the width of its largest size.
            for child in element.iterfind("mo"):
                if child.text in _BRACKETS and "minsize" not in child.attrib:
                    child.set("stretchy", "false")
        if element.tag == "msup" and element[1].text in _PRIMES:
            element.tag = "mrow"  # The glyph is raised already, and Chromium would raise it again.
        # Chromium draws no bar from this font, so a border stands in for it.
        if element.tag in ("mover", "munder") and element[1].text in (_MACRON, _LOW_LINE):
            element.attrib = {"class": "overline" if element.tag == "mover" else "underline"}
            element.tag = "mrow"
            del element[1]
    return ElementTree.tostring(tree, encoding="unicode", method="html")


def _is_tall(element: Element) -> bool:
    return element.tag in _TALL_TAGS or element.text in ("∑", "∏", "∫")
