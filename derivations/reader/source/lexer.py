"""Text to TeX tokens. Comments and verbatim text end here."""

import re
from collections.abc import Iterator

from derivations.reader.source.model import Span, Token
from derivations.reader.source.text import Text

PARAGRAPH = "\\par"
DIRECTIVE = re.compile(r"[% ]*(?:(assume) *:|derive *: *ignore\b)", re.IGNORECASE)

_VERBATIM = "[vV]erbatim|BVerbatim|lstlisting|minted|comment|filecontents|alltt|pycode|Sinput"
_SUPERSCRIPTS = "²³¹⁰ⁱ⁴-ⁿʰ-ʸˡ-ˣᴬ-ᵡᶜᶠᶻ"
_SUBSCRIPTS = "₀-ₜᵢ-ᵪⱼ"
_ACCENT = "[\u0300-\u036f\u20d7]"
_TOKEN = re.compile(
    rf"""[A-Za-z]+(?!{_ACCENT})|[!-$&-\[\]-~](?!{_ACCENT})|[ ](?![ \n])
    |(?P<blank>[ \n]+)
    |(?P<comment>%[^\n]*(?:\n[ ]*(?![ \n]))?)
    |(?P<skipped>\\begin[ ]?\{{(?P<name>(?:{_VERBATIM})\*?)\}}
            (?s:.*?)(?:\\end[ ]?\{{(?P=name)\}}|\Z)
        |\\(?:verb\*?|lstinline(?:\[[^\]\n]{{0,200}}\])?)(?P<mark>[^A-Za-z\s{{])
            [^\n]*?(?:(?P=mark)|(?=\n)|\Z)
        |\\(?:url|href|path|lstinline|mintinline\{{\w+\}})\{{[^}}\n]*\}}?)
    |(?P<space>\\(?:\n|\Z))
    |\\[A-Za-z@]+|\\.|[{_SUPERSCRIPTS}]+|[{_SUBSCRIPTS}]+|.{_ACCENT}{{0,3}}""",
    re.VERBOSE,
)
# A NamedTuple's own constructor is a Python function, and would double the cost of a token.
_new = tuple.__new__


def lex(text: Text, start: int = 0, content: str | None = None) -> Iterator[Token]:
    """The tokens of `text`, or of `content` standing at `start` in it.

    A run of letters is one token, since most are prose. A comment that speaks to us is one token
    beginning with `%`.
    """
    content = text.content if content is None else content
    file, cell = text.file, text.cell
    line = left = right = -1
    for match in _TOKEN.finditer(content):
        word = match[0]
        if kind := match.lastgroup:
            if kind == "blank":
                word = PARAGRAPH if word.count("\n") > 1 else " "
            elif kind == "space":
                word = "\\ "
            elif kind == "comment" and DIRECTIVE.match(word):
                word = word.partition("\n")[0]
            else:
                continue
        first, last = match.span()
        if first > right:
            _, _, line, column, _ = text.span(start + first, start + first)
            left = first - column
            right = left + len(text.lines[line - 1])
        span = _new(
            Span, (file, cell, line, first - left, (last if last < right else right) - left)
        )
        yield _new(Token, (word, span, None))


def words(latex: str) -> tuple[str, ...]:
    """The token texts of a fragment of our own."""
    return tuple(re.findall(r"\\[A-Za-z@]+|\\.|#\d|.", latex))


def is_word(token: Token) -> bool:
    """Whether this is a run of letters that has yet to be split."""
    return len(token.text) > 1 and token.text.isascii() and token.text.isalpha()


def letters(token: Token) -> list[Token]:
    if token.macro is not None:
        return [Token(letter, token.span, token.macro) for letter in token.text]
    file, cell, line, start, _ = token.span
    return [
        _new(Token, (letter, _new(Span, (file, cell, line, column, column + 1)), None))
        for column, letter in enumerate(token.text, start)
    ]
