"""Undoes what authors type to get LaTeX through a Markdown processor."""

import re
from collections.abc import Iterator

from derivations.reader.source.lexer import lex
from derivations.reader.source.model import Token
from derivations.reader.source.text import Text

_DOUBLED_COMMAND = re.compile(
    r"(?<!\\)\\\\(?:[dt]?frac|sum|prod|int|left|right|begin|math[a-z]+|bold[a-z]+|text[a-z]*|log"
    r"|exp|sqrt|partial|nabla|cdots?|times|in|top|hat|bar|leq?|geq?|mid|sim|alpha|beta|gamma|delta"
    r"|epsilon|eta|theta|lambda|mu|pi|rho|[sS]igma|tau|[pP]hi|sin|cos|tanh?|operatorname)(?![a-z])"
)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": "~"}
_TEXT = r"\\text[a-z]*\{[^{}]*\}"
_ARROWS = "→⇉"
# An arrow with nothing on its left relates nothing: it marks the letter that follows.
_ARROW_AS_ACCENT = re.compile(rf"(?:\$|[(=+,] ?)[{_ARROWS}][^\W\d_]")


def arrows_are_accents(content: str) -> bool:
    """Whether a document writes vectors as `→x`, the way they come out of a PDF."""
    return len(_ARROW_AS_ACCENT.findall(content)) > 2


def math_tokens(text: Text, start: int, content: str, *, arrow_accents: bool) -> Iterator[Token]:
    """The tokens of a formula in Markdown, each with the place of all that was typed for it."""
    position = 0
    for match in re.finditer(_pattern(content, arrow_accents), content):
        if match.lastgroup == "kept":
            continue
        yield from lex(text, start + position, content[position : match.start()])
        yield Token(_meaning(match[0]), text.span(start + match.start(), start + match.end()))
        position = match.end()
    yield from lex(text, start + position, content[position:])


def _pattern(content: str, arrow_accents: bool) -> str:
    escapes = [r"\\{4}|\\{3}(?=\s)|\\[_*]|(?<=\d)%|&(?:lt|gt|amp|nbsp);"]
    has_rows = "\\begin" in content or re.search("&(?![a-z]+;)", content) or "\\substack" in content
    if _DOUBLED_COMMAND.search(content) and not re.search(r"(?<!\\)\\[A-Za-z]", content):
        escapes.append(r"\\\\(?:[A-Za-z]+|[{}|,;!_])")
    if "\\\\{" in content and "\\\\}" in content:
        escapes.append(r"\\\\[{}]")
    if not has_rows:
        escapes.append(r"\\\\[,;!]" + (r"|\\\\\|" if content.count("\\\\|") > 1 else ""))
    if arrow_accents:
        escapes.append(rf"[{_ARROWS}](?=[^\W_]|[{{\\])")
    return "|".join(escapes) + rf"|(?P<kept>{_TEXT}|\\.|%[^\n]*)"


def _meaning(typed: str) -> str:
    if typed in _ARROWS:
        return "\\boldsymbol"
    if typed.endswith(("_", "*")):
        return typed[-1]
    if typed.endswith("\\"):
        return "\\\\"
    return "\\%" if typed == "%" else _ENTITIES.get(typed, typed[1:])
