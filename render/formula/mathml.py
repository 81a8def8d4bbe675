"""LaTeX to a MathML tree, through math-core."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from math_core import LatexError, LatexToMathML

from render.errors import RenderError
from render.formula.tokens import group_end, skip_spaces, tokenize

APPLY_FUNCTION = "\u2061"

# What amsmath has and math-core lacks.
_MACROS = {"substack": r"\begin{subarray}{c}#1\end{subarray}"}
_DEFINERS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareMathOperator", r"\def")


class Converter:
    """Converts formulas, knowing the macros that a LaTeX preamble defines."""

    def __init__(self, preamble: str = "") -> None:
        macros = dict(_MACROS)
        self._converter = _converter(macros)
        for name, body in _definitions(preamble):
            # A preamble also defines commands for text, which no formula needs.
            with contextlib.suppress(LatexError, RenderError):
                self._converter = _converter({**macros, name: body})
                macros[name] = body

    def tree(self, latex: str, *, display: bool) -> Element:
        source = re.sub(r"\\(begin|end)\{split\}", r"\\\1{aligned}", latex)
        source = re.sub(r"\\text\{((?:[^{}]|\{[^{}]*\})*)\}", _without_inner_formulas, source)
        try:
            markup = self._converter.convert_with_local_state(source, displaystyle=display)
            markup = markup.replace("&ApplyFunction;", APPLY_FUNCTION).replace("&nbsp;", "\xa0")
            return ElementTree.fromstring(markup)
        except (LatexError, ElementTree.ParseError, UnicodeError) as error:
            cause = re.sub(r"^\d+: ", "", str(error))
            raise RenderError(f"cannot typeset the formula {latex}: {cause}") from None


def _without_inner_formulas(text: re.Match[str]) -> str:
    """math-core reads no formula inside text, so the text is closed around each."""
    return re.sub(r"(?<!\\)\$(.+?)\$", r"}{\1}\\text{", text[0])


def _converter(macros: dict[str, str]) -> LatexToMathML:
    return LatexToMathML(macros=macros, allow_unreliable_rendering=True, fancy_error=False)


def _definitions(preamble: str) -> Iterator[tuple[str, str]]:
    """The name and body of each macro."""
    tokens = tokenize(re.sub(r"(?<!\\)%.*", "", preamble))
    for index, token in enumerate(tokens):
        if token not in _DEFINERS:
            continue
        star = "*" if tokens[index + 1 : index + 2] == ["*"] else ""
        start = skip_spaces(tokens, index + 1 + len(star))
        try:
            end = group_end(tokens, start)
            opening = tokens.index("{", end)
            body = "".join(tokens[opening + 1 : group_end(tokens, opening) - 1])
        except (RenderError, ValueError):
            continue  # TeX reports a broken preamble better than we could.
        if token == r"\DeclareMathOperator":
            body = rf"\operatorname{star}{{{body}}}"
        yield "".join(tokens[start:end]).strip("{} \\"), body
