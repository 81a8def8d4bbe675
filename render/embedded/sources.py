"""Laid-out pieces as Typst source: an article, or slides."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from render.algorithms.pseudocode import Instruction
from render.document import Comment, Document, Heading, Paragraph, Text, runs
from render.embedded.formulas import quoted
from render.embedded.typesetter import Typesetter, array, template
from render.layout.chains import INDENT, Display, Row, Step
from render.layout.frames import Frame
from render.layout.numbering import points_text
from render.layout.pages import SLIDE, Geometry, margin, page, paper_size
from render.layout.pieces import (
    ALGORITHM_INDENT,
    Piece,
    SetAlgorithm,
    SetFigure,
    SetStatement,
    visible,
)
from render.layout.tables import SetTable

_SIDES = {"l": "left", "c": "center", "r": "right"}


def article(
    document: Document, pieces: Sequence[Piece], typesetter: Typesetter, numbers: Mapping[str, int]
) -> str:
    paper = document.look.paper
    writer = _Writer(typesetter, numbers, page(paper), pieces)
    lengths = [f"{length}mm" for length in (*paper_size(paper), margin(paper))]
    texts = map(writer.text, (document.title, document.subtitle, document.byline))
    lines = [f"show: article.with{array([*lengths, *texts])}", *writer.pieces(pieces)]
    return _whole(document, writer, lines)


def slides(
    document: Document, frames: Sequence[Frame], typesetter: Typesetter, numbers: Mapping[str, int]
) -> str:
    writer = _Writer(typesetter, numbers, SLIDE, [p for frame in frames for p in frame.pieces])
    cover = (document.title, document.subtitle, document.course, document.date)
    lines = [f"show: deck.with{array(map(writer.text, cover))}"]
    shown = [replace(frame, pieces=tuple(visible(frame.pieces))) for frame in frames]
    for number, frame in enumerate((frame for frame in shown if frame.pieces), 1):
        texts = f"{writer.text(frame.title)},{writer.text(frame.footer)}"
        centred = str(isinstance(frame.pieces[0], SetFigure)).lower()
        for pieces in writer.overlays(frame.pieces):
            lines.append(f"slide({number},{texts},{frame.scale:.3f},{centred},..{array(pieces)})")
    return _whole(document, writer, lines)


def _whole(document: Document, writer: _Writer, lines: Sequence[str]) -> str:
    title = f"set document(title: {writer.text(document.title)})"
    return template("pieces") + "".join(f"#{line}\n" for line in (title, *lines))


class _Writer:
    def __init__(
        self,
        typesetter: Typesetter,
        numbers: Mapping[str, int],
        geometry: Geometry,
        pieces: Sequence[Piece],
    ) -> None:
        self._typesetter = typesetter
        self._numbers = numbers
        self._geometry = geometry
        inner = [p for piece in pieces if isinstance(piece, SetStatement) for p in piece.pieces]
        displays = [piece for piece in (*pieces, *inner) if isinstance(piece, Display)]
        lefts = [row.left for display in displays for step in display.steps for row in step]
        sizes = typesetter.formula_sizes(lefts)
        self._widths = {left: size.width for left, size in zip(lefts, sizes, strict=True)}

    def text(self, text: Text) -> str:
        return self._typesetter.text(text, self._numbers)

    def pieces(self, pieces: Sequence[Piece]) -> list[str]:
        pieces = visible(pieces)
        return [
            self._piece(piece, introduces=_introduces(piece, following))
            for piece, following in zip(pieces, [*pieces[1:], None], strict=False)
        ]

    def overlays(self, pieces: Sequence[Piece]) -> Iterator[list[str]]:
        """What a frame shows as each step arrives, and then whatever follows the last."""
        shown: list[str] = []
        for piece in pieces:
            if not isinstance(piece, Display):
                shown.append(self._piece(piece))
                continue
            steps: list[str] = []
            for step in piece.steps:
                if steps or not piece.repeats_step:
                    newest = self._step(step, piece, highlight=True)
                    yield [*shown, f"chain{array([*steps, newest])}"]
                steps.append(self._step(step, piece))
            shown.append(f"chain{array(steps)}")
        if not isinstance(pieces[-1], Display):
            yield shown

    def _piece(self, piece: Piece, *, introduces: bool = False) -> str:
        match piece:
            case Comment():
                return "none"
            case Heading(title, level, points):
                worth = "none" if points is None else quoted(points_text(points))
                return f"section({level},{self.text(title)},{worth})"
            case Paragraph(text):
                return f"paragraph({self.text(text)},sticky:{str(introduces).lower()})"
            case Display(steps):
                return f"chain{array(self._step(step, piece) for step in steps)}"
            case SetStatement(inner):
                return f"statement(sticky:{str(introduces).lower()},..{array(self.pieces(inner))})"
            case SetFigure(number, caption, _, drawing, width):
                factor = 0.996 * width * self._geometry.size / drawing.width
                return f"picture({drawing.source},{factor:.3f},{number},{self.text(caption)})"
            case SetAlgorithm(number, caption, instructions):
                lines = array(map(self._instruction, instructions))
                return f"algorithm({number},{self.text(caption)},..{lines})"
            case SetTable(number, caption, header, rows, align, widths):
                arguments = (
                    array(f"{width:.2f}em" for width in widths),
                    array(_SIDES[side] for side in align),
                    array(map(self.text, header)),
                    *(self.text(cell) for row in rows for cell in row),
                )
                table = f"ruled-table({number},{self.text(caption)},..{array(arguments)})"
                return f"block(width:100%,breakable:false,{table})" if piece.is_short else table

    def _instruction(self, line: Instruction) -> str:
        body = self.text(line.spelled_out)
        if line.kind == "code":
            code = "".join(run for run in runs(line.text) if isinstance(run, str))
            body = f"raw({quoted(code)})"
        return f"instruction({line.number},{ALGORITHM_INDENT * line.depth}em,{body})"

    def _step(self, step: Step, display: Display, *, highlight: bool = False) -> str:
        column = max(self._widths[row.left] for each in display.steps for row in each)
        options = {
            "sticky": display.keeps_with_next(display.steps.index(step)),
            "apart": step[0].set_apart,
        }
        flags = (f"{name}:{str(value).lower()}" for name, value in options.items())
        return f"step{array([*flags, *(self._row(row, column, highlight) for row in step)])}"

    def _row(self, row: Row, column: float, highlight: bool) -> str:
        def formula(latex: str) -> str:
            return self._typesetter.formula(latex, highlight=highlight)

        lead = f"{{}}{row.lead}" + "{}" * row.lead.endswith("quad")
        if row.is_reason_only:
            right = "none"
        elif row.blank:
            width, height = row.blank
            right = f"box({formula(lead + '{}')})+blank({width:.1f}em,{height:.1f}em)"
        elif row.scale < 1:
            right = f"box({formula(lead + '{}')})+formula({formula(row.body)},{row.scale})"
        else:
            right = f"box({formula(f'{lead} {row.body}' if row.lead else row.body)})"
        arguments = [
            f"{INDENT + column - self._widths[row.left]:.3f}em",
            formula(row.left) if row.left else "none",
            right,
            f"reason:{self.text(row.reason) if row.reason else 'none'}",
            f"wrap:{row.reason_width:.2f}em",
            f"number:{row.number or 'none'}",
        ]
        return f"row{array(arguments)}"


def _introduces(piece: Piece, following: Piece | None) -> bool:
    """Whether a page must not end between the two, as after a question of one paragraph."""
    if isinstance(piece, SetStatement):
        return len(visible(piece.pieces)) == 1 and isinstance(following, Paragraph | Display)
    return isinstance(following, Display | SetTable)
