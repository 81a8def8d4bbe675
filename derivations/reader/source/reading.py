"""The state that all the files and cells of one document share."""

import re
from collections.abc import Iterator, Mapping

from derivations.reader.source import limits
from derivations.reader.source.definitions import Table
from derivations.reader.source.expander import Expander
from derivations.reader.source.formulas import read_formula
from derivations.reader.source.lexer import DIRECTIVE, lex
from derivations.reader.source.model import (
    Assume,
    Formula,
    Macro,
    Prose,
    Source,
    Span,
    Token,
    Unreadable,
)
from derivations.reader.source.phrases import split_phrase
from derivations.reader.source.pieces import Pieces
from derivations.reader.source.stream import Stream
from derivations.reader.source.text import Text


class Reading:
    """One document, while it is being read."""

    def __init__(self, macros: Mapping[str, Macro]) -> None:
        self.table = Table(macros)
        self.budget = limits.Budget()
        self.pieces = Pieces()
        self.warnings: list[Unreadable] = []
        self.included: list[str] = []
        self.reached: Span | None = None
        """The last place that is known to have been read."""
        self._texts: dict[tuple[str, int | None], Text] = {}
        self._silenced: set[tuple[str, int | None, int]] = set()

    def open(self, typed: str, file: str, cell: int | None = None) -> Text:
        text = self._texts[file, cell] = Text(typed, file, cell)
        self.reached = text.span(0, 0)
        return text

    def expander(self, tokens: Iterator[Token]) -> Expander:
        stream = Stream(tokens, self.budget, lambda token: self.comment(token.text, token.span))
        return Expander(stream, self.table)

    def comment(self, comment: str, span: Span) -> None:
        """Obey a comment whose text begins at `span`, if it speaks to us."""
        directive = DIRECTIVE.match(comment)
        if directive is None:
            return
        text = self._texts[span.file, span.cell]
        if directive[1]:
            start = text.offset(span) + directive.end()
            self.pieces.add(self.phrase(text, start, comment[directive.end() :]))
        else:
            before = text.lines[span.line - 1][max(span.start - 200, 0) : span.start]
            alone = re.fullmatch(r"[\s>]*(<!--\s*)?", before) is not None
            self._silenced.add((span.file, span.cell, span.line + alone))

    def phrase(self, text: Text, start: int, content: str) -> Assume:
        """Read `content`, which stands at `start` in `text`, as a hypothesis."""
        pieces: list[Prose | Formula | Unreadable] = []
        for offset, part, is_math in split_phrase(content):
            if is_math:
                pieces.append(self.bare_formula(text, start + offset, part))
            else:
                span = text.span(start + offset, start + offset + len(part))
                pieces.append(Prose(re.sub(r"\s+", " ", part), span))
        return Assume(tuple(pieces), text.span(start, start + len(content)))

    def bare_formula(self, text: Text, start: int, content: str) -> Formula | Unreadable:
        # No comment can begin here, so a percent sign is left for the grammar to refuse.
        tokens = lex(text, start, re.sub(r"(?<!\\)%", "\0", content))
        signs = (token._replace(text="\\%") if token.text == "\0" else token for token in tokens)
        opening = Token("$", text.span(start, start))
        return read_formula(self.expander(signs), opening, "", display=False)

    def finish(self, path: str) -> Source:
        return Source(
            path,
            self.pieces.finish(),
            self.table.macros,
            {key: text.lines for key, text in self._texts.items()},
            frozenset(self._silenced),
            tuple(self.warnings),
            tuple(self.included),
        )
