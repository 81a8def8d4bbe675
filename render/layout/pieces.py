"""A document's blocks, numbered and fitted to one width, ready for either engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from render.algorithms.pseudocode import Instruction, pseudocode
from render.document import (
    Algorithm,
    Block,
    Chain,
    Comment,
    Figure,
    Heading,
    Math,
    Paragraph,
    Result,
    Statement,
    Table,
    Text,
    runs,
)
from render.embedded.typesetter import Typesetter
from render.figures.canvas import Drawing
from render.layout.breaking import Breaker
from render.layout.chains import ChainLayout, Display, formulas_of
from render.layout.numbering import flattened, lines_of, texts_of
from render.layout.pages import Geometry
from render.layout.tables import SetTable, set_table

STATEMENT_PADDING = 0.7
ALGORITHM_INDENT = 1.5


Running = Paragraph | Display | Comment


@dataclass(frozen=True)
class SetStatement:
    pieces: tuple[Running, ...]


@dataclass(frozen=True)
class SetFigure:
    """`width` is in em."""

    number: int
    caption: Text
    name: str
    drawing: Drawing
    width: float


@dataclass(frozen=True)
class SetAlgorithm:
    number: int
    caption: Text
    instructions: tuple[Instruction, ...]


Piece = Heading | Running | SetStatement | SetFigure | SetAlgorithm | SetTable


def visible(pieces: Sequence[Piece]) -> list[Piece]:
    return [piece for piece in pieces if not isinstance(piece, Comment)]


class Layout:
    """Lays out one document, counting its equations, figures, algorithms and tables."""

    def __init__(
        self, typesetter: Typesetter, geometry: Geometry, draw: Callable[[Figure], Drawing]
    ) -> None:
        self._breaker = Breaker(typesetter)
        self._geometry = geometry
        self._draw = draw
        self._counts: Counter[str] = Counter()

    def pieces(self, blocks: Sequence[Block]) -> list[Piece]:
        self.measure_together(list(flattened(blocks)))
        return [piece for block in blocks for piece in self._pieces(block)]

    def measure_together(self, blocks: Sequence[Block]) -> None:
        """One call to Typst for many blocks costs far less than one for each."""
        breaker = self._breaker
        breaker.widths(formula for block in blocks for formula in formulas_of(lines_of(block)))
        breaker.text_widths(line.reason for block in blocks for line in lines_of(block))
        inline = (run for block in blocks for text in texts_of(block) for run in runs(text))
        breaker.widths((run.latex for run in inline if isinstance(run, Math)), display=False)

    def _next(self, counter: str) -> int:
        self._counts[counter] += 1
        return self._counts[counter]

    def _fitted(self, text: Text, indent: float = 0) -> Text:
        return self._breaker.fitted(text, 0.95 * (self._geometry.width - indent))

    def _pieces(self, block: Block) -> Sequence[Piece]:
        width = self._geometry.width
        match block:
            case Heading():
                return [block]
            case Paragraph() | Chain() | Result() | Comment():
                return self._running(block, 0)
            case Statement(blocks):
                inner = [p for each in blocks for p in self._running(each, 2 * STATEMENT_PADDING)]
                return [SetStatement(tuple(inner))] if visible(inner) else inner
            case Figure(name, _, caption):
                drawing = self._draw(block)
                tallest = 0.8 * self._geometry.height * drawing.width / drawing.height
                shown = min(drawing.width / self._geometry.size, width, tallest)
                return [
                    SetFigure(self._next("figure"), self._fitted(caption), name, drawing, shown)
                ]
            case Algorithm(caption=caption):
                lines = tuple(
                    replace(line, text=self._fitted(line.text, ALGORITHM_INDENT * (line.depth + 3)))
                    for line in pseudocode(block)
                )
                return [SetAlgorithm(self._next("algorithm"), self._fitted(caption), lines)]
            case Table(caption=caption):
                number = self._next("table") if caption else 0
                return [set_table(block, number, self._breaker, width)]

    def _running(
        self, block: Paragraph | Chain | Result | Comment, padding: float
    ) -> Sequence[Running]:
        if isinstance(block, Comment):
            return [block]
        if isinstance(block, Paragraph):
            return [Paragraph(self._fitted(block.text, padding))] if block.text else []
        lines = lines_of(block)
        numbers = [self._next("equation") if line.numbered else None for line in lines]
        return ChainLayout(self._breaker, self._geometry.width - padding).displays(lines, numbers)
