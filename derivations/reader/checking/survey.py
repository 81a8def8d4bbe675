"""What a look at the whole document tells of its notation, before any step is read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from derivations.reader import drafts
from derivations.reader.meaning import events
from derivations.reader.passages import Passage, Sentence
from derivations.reader.scope import Scope
from derivations.reader.source import Boundary, Formula, Prose, Source
from derivations.reader.syntax.tree import Node, UnreadableError

_PRIMED_FACTOR = re.compile(r"([A-Z})]|[A-Z]_\d)'(\\[,;! ]| )*([A-Za-z]|\\(math|bold|bm|beta|hat))")
_PRIMES_TRANSPOSE = re.compile(
    r"(?i)\bprimes? (is|are|denot\w+|marks?|means?|stands? for|indicates?|for) (an? |the )?transpos"
    r"|\btranspos\w+ (is|are) (\w+ ){1,2}(by|with) (an? )?prime"
)
_COUNTER = re.compile(r"\\(?:sum|prod)(?:\\limits)? ?_\{ ?([a-z]) ?=")
_CHANGE_OF_BASE = re.compile(r"(?:\}\{|/) ?\\?ln ?\(?(2|10)\b")
_BITS = re.compile(r"(?i)\b(bits|(?<!cross.)entropy|mutual information|base[ -](2|two))\b")
_NATS = re.compile(r"(?i)\bnats?\b|\bnatural log|\\ln\b")
_ENGLISH = re.compile(r"(?i)\b(the|of|and|is|are|be|we|to|that|with|for|let|then|by|where|it)\b")
_VARIANCE = re.compile(r"(?i)\b(var|cov)\b")
_CONDITIONAL = re.compile(r"(\bf|\\pi) ?(\\left)?\([^()]*(\||\\mid|\\vert)")
_FIRST_POWER = re.compile(r"\^\{?1")
_PROBABILITY = re.compile(r"[Pp](r|rob)?\}? ?(\\\w+)?[(\[]")
_OF_EVENTS = re.compile(r"\\(cup|vee|lor|neg|lnot|bar|overline|complement)|\^[^(|]{0,9}[cC]\b")
_ITERATE = re.compile(r"\^\{ ?t ?[+-] ?1 ?\}")
_VARIED_PI = re.compile(
    r"(\\partial|\bd|1 ?-) ?\\pi(?![_(^A-Za-z])|\\pi ?(<|\\leq?) ?1\b(?![\d/.]\d)"
)
_TRANSPOSED = re.compile(r"\^\{?(\\[,!]|\\math\w+|[{ ])*(T|\\top|\\intercal)")


def scope_for(source: Source, passages: Sequence[Passage]) -> Scope:
    written = [piece.latex for piece in source.pieces if isinstance(piece, Formula)]
    primed = sum(len(_PRIMED_FACTOR.findall(text)) for text in written)
    prose = "\n".join(piece.text for piece in source.pieces if isinstance(piece, Prose))
    has_events = any(_PROBABILITY.search(text) and _OF_EVENTS.search(text) for text in written)
    scope = Scope(
        primes_transpose=bool(_PRIMES_TRANSPOSE.search(prose))
        or primed > 1 + 2 * sum(len(_TRANSPOSED.findall(text)) for text in written),
        writes_normal_cdf=any(
            re.search(r"\\Phi ?(\\left|\\[bB]ig+l?)?\(", text) for text in written
        ),
        is_foreign=_is_foreign(prose),
        writes_q=any(re.search(r"\bq(\\left)?\(", text) for text in written),
        writes_variance=any(_VARIANCE.search(text) for text in written),
        conditional_letters={found[1] for text in written for found in _CONDITIONAL.finditer(text)},
        labelled=_labelled(passages),
        events=events.named_in(_trees(passages, _PROBABILITY)) if has_events else set(),
        writes_hadamard=any(r"\odot" in text or r"\circ" in text for text in written),
    )
    bases = (found[1] for text in written for found in _CHANGE_OF_BASE.finditer(text))
    counts_bits = _BITS.search(prose) and not _NATS.search(" ".join([prose, *written]))
    scope.other_base = int(next(bases, 2 if counts_bits else 0))
    if any(_ITERATE.search(text) for text in written):
        scope.counts_in_superscripts = True
    if any(_VARIED_PI.search(text) for text in written):
        scope.record(r"\pi").introduced = True
    return scope


def _is_foreign(prose: str) -> bool:
    """English has one of its commonest words in about every twenty letters."""
    letters = sum(map(str.isalpha, prose))
    return letters > 150 and len(_ENGLISH.findall(prose)) < letters / 100


def summed(passages: Sequence[Passage], start: int) -> set[str]:
    """The letters that sums count with, up to the next heading or so."""
    ahead = takewhile(
        lambda passage: not isinstance(passage, Boundary), passages[start : start + 40]
    )
    slots = (slot for passage in ahead if isinstance(passage, Sentence) for slot in passage.slots)
    return {
        letter
        for slot in slots
        for side in slot.chain.sides
        for letter in _COUNTER.findall(side.latex)
    }


def _labelled(passages: Sequence[Passage]) -> set[str]:
    """Nobody writes a first power, so the superscripts of a W that has a W¹ number its layers."""
    found = {
        node.base.text
        for tree in _trees(passages, _FIRST_POWER)
        for node in tree.walk()
        if node.sup.text == "1" and node.base.kind == "name"
    }
    return {name for name in found if drafts.is_bold(name) or drafts.is_capital(name)}


def _trees(passages: Sequence[Passage], wanted: re.Pattern[str]) -> Iterator[Node]:
    sentences = (passage for passage in passages if isinstance(passage, Sentence))
    for side in (side for each in sentences for slot in each.slots for side in slot.chain.sides):
        if wanted.search(side.latex):
            with suppress(UnreadableError):
                yield side.tree
