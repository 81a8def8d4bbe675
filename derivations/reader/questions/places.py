"""Where in the source a part of a question stands."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from derivations.reader.source import (
    Span,
    Token,
    spell,
)
from derivations.reader.syntax.chains import Side
from derivations.terms import Term
from derivations.terms.notation import GREEK


def extent(tokens: Sequence[Token]) -> Span | None:
    span = tokens[0].span if tokens else None
    for token in tokens:
        span = span and span.through(token.span)
    return span


def _letters(latex: str) -> Counter[str]:
    latex = re.sub(r"\\(operatorname|mathrm|text)\*?\{[^}]*\}|_\{?F\b", "", latex)
    words = re.findall(r"\\[A-Za-z]+|[A-Za-z]", latex)
    return Counter(word for word in words if len(word) == 1 or word[1:] in GREEK)


def _stretches(side: Side) -> Iterator[Sequence[Token]]:
    """Each node, and each run of neighbouring factors."""
    for node in side.tree.walk():
        yield side.tokens[node.start : node.stop]
        for first, last in combinations(node.parts if node.kind == "product" else (), 2):
            yield side.tokens[first.start : last.stop]


def place_of(part: Term, sides: Sequence[Side]) -> Span | None:
    """The shortest stretch of the source that has all the letters of a term."""
    letters = _letters(str(part))
    stretches = [stretch for side in sides for stretch in _stretches(side)]
    # Of two that fit, the first is usually the subscript of a gradient.
    stretches.reverse()
    fitting = (tokens for tokens in stretches if tokens and letters <= _letters(spell(tokens)))
    return extent(min(fitting, key=len, default=()))
