"""Gathers a document's pieces in order, whatever its language."""

import re

from derivations.reader.source import roles
from derivations.reader.source.model import Assume, Boundary, Formula, Piece, Prose, Span


class Pieces:
    """Joins words into prose, and finds the headings and items that are only typed as such."""

    def __init__(self) -> None:
        self.list_depth = 0
        self._pieces: list[Piece] = []
        self._words: list[str] = []
        self._span: Span | None = None
        self._starts_paragraph = True

    def say(self, words: str, span: Span) -> None:
        if self._span is None and words.strip():
            self._span = span
        self._words.append(words)

    def break_paragraph(self, span: Span) -> None:
        if self._span is not None or not self._starts_paragraph:
            self._span = self._span or span
            self._words.append("\n\n")
            self._flush()
        self._words.clear()
        self._starts_paragraph = True

    def add(self, piece: Piece) -> None:
        if isinstance(piece, Formula) and not piece.tokens:
            return
        self._flush(piece.span)
        self._pieces.append(piece)
        if not isinstance(piece, Assume):
            self._starts_paragraph = isinstance(piece, Boundary)

    def finish(self) -> tuple[Piece, ...]:
        self._flush()
        return tuple(self._pieces)

    def _flush(self, fallback: Span | None = None) -> None:
        text = re.sub(" {2,}", " ", "".join(self._words)).replace(" \n", "\n")
        span, self._span = self._span or fallback, None
        self._words.clear()
        if span is None:
            return
        if self._starts_paragraph:
            text = self._take_headings(text.lstrip(), span).lstrip()
        last = self._pieces[-1] if self._pieces else None
        # A lone blank matters only between two inline formulas.
        if text.strip(" ") or (text and isinstance(last, Formula) and not last.display):
            self._pieces.append(Prose(text, span))
            self._starts_paragraph = False

    def _take_headings(self, text: str, span: Span) -> str:
        if label := roles.LABEL.match(text):
            role = roles.role_of(label["name"])
            self._pieces.append(Boundary("label", span, title=label["title"], role=role))
            text = text[label.end() :]
        if item := roles.ITEM.match(text):
            last = self._pieces[-1] if self._pieces else None
            if isinstance(last, Boundary) and last.kind == "item":
                self._pieces[-1] = Boundary("item", last.span, last.level, item[1])
            else:
                self._pieces.append(Boundary("item", span, self.list_depth + 1, item[1]))
            text = text[item.end() :]
        return text
