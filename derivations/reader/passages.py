"""A document as sentences, in which each chain of relations takes the place of a word."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from derivations.reader.source import Assume, Boundary, Formula, Piece, Prose, Token, Unreadable
from derivations.reader.syntax.chains import Chain, Side, chains, is_continuation
from derivations.reader.syntax.lexer import text_at

SLOT = re.compile(r"⟦(\d+)⟧")
SLOTS_LIMIT = 60
"""A longer sentence is cut, so that the cost of reading stays linear."""
# The last dot of "i.i.d." or "resp." ends a sentence only before a capital.
_ABBREVIATED = r"(?<!\.[A-Za-z])(?<!\bcf)(?<!\b[Ee]q)(?<!\bvs)(?<!\bresp)(?<!\bindep)"
_END = re.compile(rf"{_ABBREVIATED}[.?!](?:\s+|$)|(?<!e\.g)(?<!i\.e)\.\s+(?=[A-Z][a-z])|\n\n")
# Text that was converted from PDF often has its lone letters outside dollars.
_BARE_LETTER = re.compile(
    r"(?:(?<= )(?=[B-HJ-Zb-z](?:_\w)? (?:is an?|are|be an?|denotes?|"
    r"and \w(?:_\w)? (?:are|denote)) )"
    r"|(?<= size )|(?<= length )|(?<= dimension ))([B-HJ-Zb-z](?:_\w)?)(?=[ ,.])"
)
_GOES_ON = re.compile(
    r"\W*([Ww]here|with|[Hh]ere|[Ii]n which|In this (equation|expression|formula))\b"
)


@dataclass(eq=False)
class Slot:
    chain: Chain
    display: bool
    continues: bool = False
    """Whether its first side is the last side of an earlier chain."""
    following: Slot | None = None
    """The next chain of its kind, if no words come between."""


@dataclass
class Sentence:
    """⟦n⟧ in the text stands for `slots[n]`."""

    text: str = ""
    slots: list[Slot] = field(default_factory=list)
    assumed: bool = False

    def before(self, number: int) -> str:
        return self.text.partition(f"⟦{number}⟧")[0]

    def after(self, number: int) -> str:
        return self.text.partition(f"⟦{number}⟧")[2]


Passage = Sentence | Boundary | Unreadable


def passages(pieces: Iterable[Piece]) -> list[Passage]:
    writer = _Writer()
    for piece in pieces:
        writer.add(piece)
    writer.close()
    return writer.found


class _Writer:
    def __init__(self) -> None:
        self.found: list[Passage] = []
        self.sentence = Sentence()
        self.ended = self.broken = False
        """Whether a full stop, or a paragraph break, came last."""
        self.last: Slot | None = None
        self.last_display: Slot | None = None
        self.between = ""

    def close(self) -> None:
        if self.sentence.text.strip():
            self.found.append(self.sentence)
        self.sentence, self.ended = Sentence(), False

    def add(self, piece: Piece) -> None:
        if isinstance(piece, Prose):
            parts = _BARE_LETTER.split(piece.text.replace("⟦", "[").replace("⟧", "]"))
            for place, part in enumerate(parts):
                if place % 2:
                    self._formula(
                        Formula(tuple(Token(text, piece.span) for text in part), piece.span)
                    )
                else:
                    self.between = (self.between + part)[:200]
                    self._words(part)
        elif isinstance(piece, Formula):
            self._formula(piece)
        elif isinstance(piece, Assume):
            self.close()
            for passage in passages(piece.pieces):
                if isinstance(passage, Sentence):
                    passage.assumed = True
                self.found.append(passage)
        else:
            self.close()
            self.found.append(piece)
            if isinstance(piece, Unreadable) or piece.kind in ("heading", "label"):
                self.last = self.last_display = None

    def _words(self, text: str) -> None:
        for words, ends in _pieces(text):
            follows_display = (
                self.sentence.text.rstrip().endswith("⟧") and self.sentence.slots[-1].display
            )
            starts = self.ended or (
                (follows_display or self.broken) and words.lstrip()[:1].isupper()
            )
            if words.strip() and starts:
                if not (
                    any(slot.display for slot in self.sentence.slots) and _GOES_ON.match(words)
                ):
                    self.close()
                self.ended = False
            self.sentence.text += words + ends.strip() + " " * bool(ends)
            self.ended = self.ended or bool(ends.strip())
            self.broken = bool(ends) or (self.broken and not words.strip())

    def _formula(self, formula: Formula) -> None:
        found = chains(formula.tokens)
        if self.ended and not (
            formula.display and self.sentence.text.rstrip()[-1:] == "." and not self.sentence.slots
        ):
            self.close()
        self.broken = False
        for chain in found:
            if len(self.sentence.slots) >= SLOTS_LIMIT:
                self.close()
            self._chain(chain, formula.display and not chain.aside, chain is found[0])
        written = [token.text for token in formula.tokens[-24:] if token.text != " "]
        self.ended = bool(
            re.search(r"(?<!right)(?<!\.)\.(\\\\)?(\\(end|label|tag)\{.*\})?$", "".join(written))
        )

    def _chain(self, chain: Chain, display: bool, is_first: bool) -> None:
        adjacent = not self.between.strip(" \n,")
        earlier = (
            self.last if adjacent and self.last and not self.last.chain.aside else self.last_display
        )
        if is_first and earlier and adjacent and display == earlier.display and not chain.arrow:
            whole = earlier.chain
            first = chain.sides[0]
            is_open = is_continuation(whole.sides[-1], Side(()))
            goes_on = whole.signs and (not chain.signs or text_at(first.tokens, 0) == "+")
            if not first.tokens or is_open or (goes_on and is_continuation(whole.sides[-1], first)):
                whole.extend(chain.sides, chain.signs)
                whole.trail += chain.trail
                return
        slot = Slot(chain, display)
        if (
            chain.aside
            and self.last
            and not chain.lead
            and [sign.name for sign in chain.signs] == ["in"]
        ):
            self.last.chain.trail += " for"
        if earlier and not chain.sides[0].tokens and not chain.arrow and (display or adjacent):
            if earlier.chain.signs and not earlier.chain.sides[-1].tokens:
                del earlier.chain.sides[-1], earlier.chain.signs[-1]
            chain.sides[0], slot.continues = earlier.chain.sides[-1], True
        if self.last and adjacent and not chain.aside:
            self.last.following = slot
        lead = f" {chain.lead} " if chain.lead else " where " if chain.aside else ""
        self.sentence.text += f"{lead}{' ' * display}⟦{len(self.sentence.slots)}⟧{' ' * display}"
        self.sentence.slots.append(slot)
        if not chain.aside:
            self.last, self.between = slot, ""
        if display:
            self.last_display = slot


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    at = 0
    for end in _END.finditer(text):
        yield text[at : end.start()], end[0]
        at = end.end()
    yield text[at:], ""
