"""Text to TeX tokens. Comments and verbatim text end here."""

import re
from collections.abc import Iterator

from derivations.reader.source.model import Token
from derivations.reader.source.text import Text

PARAGRAPH = "\\par"
DIRECTIVE = re.compile(r"[% ]*(?:(assume) *:|derive *: *ignore\b)", re.IGNORECASE)

_VERBATIM = "[vV]erbatim|BVerbatim|lstlisting|minted|comment|filecontents|alltt|pycode|Sinput"
_SUPERSCRIPTS = "²³¹⁰ⁱ⁴-ⁿʰ-ʸˡ-ˣᴬ-ᵡᶜᶠᶻ"
_SUBSCRIPTS = "₀-ₜᵢ-ᵪⱼ"
_TOKEN = re.compile(
    rf"""(?P<plain>[A-Za-z]+|[!-$&-\[\]-~])
    |(?P<blank>[ \n]+)
    |(?P<comment>%[^\n]*(?:\n[ ]*(?![ \n]))?)
    |(?P<skipped>\\begin[ ]?\{{(?P<name>(?:{_VERBATIM})\*?)\}}
            (?s:.*?)(?:\\end[ ]?\{{(?P=name)\}}|\Z)
        |\\(?:verb\*?|lstinline(?:\[[^\]\n]{{0,200}}\])?)(?P<mark>[^A-Za-z\s{{])
            [^\n]*?(?:(?P=mark)|(?=\n)|\Z)
        |\\(?:url|href|path|lstinline|mintinline\{{\w+\}})\{{[^}}\n]*\}}?)
    |(?P<space>\\(?:\n|\Z))
    |\\[A-Za-z@]+|\\.|[{_SUPERSCRIPTS}]+|[{_SUBSCRIPTS}]+|.""",
    re.VERBOSE,
)
_MARKS = re.compile("[\u0300-\u036f\u20d7]{1,3}")


def lex(text: Text, start: int = 0, content: str | None = None) -> Iterator[Token]:
    """The tokens of `text`, or of `content` standing at `start` in it.

    A run of letters is one token, since most are prose. A comment that speaks to us is one token
    beginning with `%`.
    """
    content = text.content if content is None else content
    position = 0
    while match := _TOKEN.match(content, position):
        word, kind, first, position = match[0], match.lastgroup, position, match.end()
        if kind == "blank":
            word = PARAGRAPH if word.count("\n") > 1 else " "
        elif kind == "comment":
            if not DIRECTIVE.match(word):
                continue
            word = word.partition("\n")[0]
        elif kind == "skipped":
            continue
        elif kind == "space":
            word = "\\ "
        elif marks := _MARKS.match(content, position):
            if len(word) > 1 and kind == "plain":
                word, position = word[:-1], position - 1
            elif len(word) == 1:
                word, position = word + marks[0], marks.end()
        yield Token(word, text.span(start + first, start + position))


def words(latex: str) -> tuple[str, ...]:
    """The token texts of a fragment of our own."""
    return tuple(re.findall(r"\\[A-Za-z@]+|\\.|#\d|.", latex))


def is_word(token: Token) -> bool:
    """Whether this is a run of letters that has yet to be split."""
    return len(token.text) > 1 and token.text.isascii() and token.text.isalpha()


def letters(token: Token) -> list[Token]:
    if token.macro is not None:
        return [Token(letter, token.span, token.macro) for letter in token.text]
    span = token.span
    return [
        Token(letter, span._replace(start=column, end=column + 1))
        for column, letter in enumerate(token.text, span.start)
    ]
