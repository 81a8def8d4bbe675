"""Laid-out pieces as LaTeX source."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from render.algorithms.pseudocode import Instruction
from render.document import Comment, Heading, Paragraph, Text
from render.formula.tokens import marked_with, unmarked
from render.latex.text import escaped, key, latex_text
from render.layout.chains import Display, Row
from render.layout.numbering import points_text
from render.layout.pieces import (
    ALGORITHM_INDENT,
    Piece,
    SetAlgorithm,
    SetFigure,
    SetStatement,
)
from render.layout.tables import COLUMN_GAP, TABLE_SIZE, SetTable

_COLUMN_STYLES = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}
_MOST_LINES_KEPT_TOGETHER = 15
_COMMANDS = {
    "input": r"\Require {}",
    "state": r"\State {}",
    "return": r"\State \Return {}",
    "for": r"\For{{{}}}",
    "while": r"\While{{{}}}",
    "if": r"\If{{{}}}",
    "elif": r"\ElsIf{{{}}}",
    "else": r"\Else",
}


class BodyWriter:
    """Writes an article's pieces. `figure_files` gives each figure's path by its name.

    Displays start at the left margin, to leave room for reasons. In a document that is not
    ours, and so may centre them, `flush` sees to that.
    """

    def __init__(
        self, figure_files: Mapping[str, str], width: float, *, flush: bool = False
    ) -> None:
        self._flush = flush
        self._figure_files = figure_files
        self._width = width

    def text(self, text: Text) -> str:
        return latex_text(text, lambda label: rf"\eqref{{{self.label(label)}}}")

    def label(self, label: str) -> str:
        return key(label)

    def pieces(self, pieces: Sequence[Piece]) -> str:
        parts = []
        before = None
        for place, piece in enumerate(pieces, 1):
            after = next((each for each in pieces[place:] if not isinstance(each, Comment)), None)
            source = self._kept_with(after, piece)
            if isinstance(piece, Comment):
                parts.append("\n" + source)
                continue
            if not isinstance(piece, Display):
                parts.append("\n\n" + source)
            elif isinstance(before, Paragraph | Display):
                parts.append("\n" + source)
            else:
                # Without this, TeX sets an empty line above a display that opens a paragraph.
                parts.append("\n\\noindent\n" + source)
            before = piece
        return "".join(parts).lstrip("\n")

    def _kept_with(self, following: Piece | None, piece: Piece) -> str:
        """A statement stays on the page of its first line of solution, and a table by its text."""
        source = self._piece(piece)
        match piece, following:
            case SetStatement(), Paragraph():
                return source + r"\nopagebreak"
            case Paragraph(), SetTable(is_short=True, number=None | 0):
                return _environment("samepage", source + r"\par")
        return source

    def _piece(self, piece: Piece) -> str:
        match piece:
            case Heading(title, level, points):
                worth = "" if points is None else rf"\worth{{{points_text(points)}}}"
                return f"\\{'sub' * (level - 1)}section*{{{self.text(title)}{worth}}}"
            case Comment(text):
                return "\n".join(f"% {line}" for line in text.splitlines() or [""])
            case Paragraph(text):
                return _wrapped(self.text(text))
            case Display():
                return self.display(piece)
            case SetStatement(inner):
                return _environment("problemstatement", self.pieces(inner))
            case SetFigure():
                return self._figure(piece)
            case SetAlgorithm():
                return self._algorithm(piece)
            case SetTable():
                return self._table(piece)

    def display(self, display: Display) -> str:
        rows = []
        for index, step in enumerate(display.steps):
            for row in step:
                cells = [unmarked(cell) for cell in self.cells(row)]
                mark = r"\notag" if row.number is None else ""
                mark = rf"\label{{{self.label(row.label)}}}" if row.label else mark
                may_break = row is step[-1] and not display.keeps_with_next(index)
                rows.append((row_source(cells, mark, flush=self._flush), row, may_break))
        return aligned("flalign" if self._flush else "align", rows)

    def cells(self, row: Row) -> list[str]:
        """The left side, the rest of the formula, and the reason."""
        body = row.body
        if row.blank:
            body = rf"\writehere{{{row.blank.width:.1f}em}}{{{row.blank.height:.1f}em}}"
        if unmarked(body).startswith("-") and not row.lead:
            # At the start of a cell, TeX would space it as a subtraction.
            body = body.replace("-", "{-}", 1)
        if row.scale < 1:
            body = rf"\scalebox{{{row.scale}}}{{$\displaystyle {body}$}}"
        wrap = (
            f"[{row.reason_width / self._width + 0.005:.2f}\\linewidth]" if row.reason_width else ""
        )
        reason = rf"\reason{wrap}{{{self.text(row.reason)}}}" if row.reason else ""
        return [row.left, f"{row.lead} {body}".strip(), reason]

    def caption(self, kind: str, number: int, text: Text) -> str:
        return rf"\textbf{{{kind} {number}{':' if text else ''}}} {self.text(text)}".strip()

    def _figure(self, figure: SetFigure) -> str:
        share = min(figure.width / self._width, 1)
        path = self._figure_files[figure.name]
        picture = rf"\includegraphics[width={share:.2f}\linewidth]{{{path}}}"
        return self.placed_figure(picture, figure)

    def placed_figure(self, picture: str, figure: SetFigure) -> str:
        lines = [r"\centering", picture, _wrapped(rf"\caption{{{self.text(figure.caption)}}}")]
        return _environment("figure", _indented("\n".join(lines)), "[H]")

    def _algorithm(self, algorithm: SetAlgorithm) -> str:
        first = algorithm.instructions[0].number if algorithm.instructions else 0
        lines = [rf"\setcounter{{ALG@line}}{{{first - 1}}}"] if first > 1 else []
        lines += ["  " * line.depth + self._instruction(line) for line in algorithm.instructions]
        body = _environment("algorithmic", _indented("\n".join(lines or [r"\State"])), "[1]")
        title = self.caption("Algorithm", algorithm.number, algorithm.caption)
        ruled = _environment("ruled", body, f"{{{title}}}")
        if len(algorithm.instructions) > _MOST_LINES_KEPT_TOGETHER:
            return ruled
        return "\\medskip\\noindent\n" + _environment("minipage", ruled, r"{\linewidth}")

    def _instruction(self, line: Instruction) -> str:
        text = self.text(line.text)
        if line.kind == "code":
            indent = rf"\hspace*{{{ALGORITHM_INDENT * line.depth:g}em}}" * bool(line.depth)
            return rf"\State {indent}{{\raggedright\small\ttfamily {text}\par}}"
        if line.kind == "end":
            return rf"\End{escaped(text).title()}"
        return _COMMANDS[line.kind].format(text)

    def _table(self, table: SetTable) -> str:
        columns = f"@{{\\hspace{{{COLUMN_GAP}em}}}}%\n  ".join(
            rf">{{{_COLUMN_STYLES[side]}\arraybackslash}}"
            rf"p{{{width * TABLE_SIZE / self._width - 0.0005:.3f}\linewidth}}"
            for side, width in zip(table.align, table.widths, strict=True)
        )
        header = " & ".join(rf"\bfseries {self.text(cell)}" for cell in table.header)
        end = r" \\*" if table.is_short else r" \\"
        rows = [" & ".join(map(self.text, row)) + end for row in table.rows]
        head = [r"\toprule", header + r" \\", r"\midrule"]
        body = self.placed_table(f"{{@{{}}%\n  {columns}@{{}}}}", head, rows, table)
        return f"{{\\small\\renewcommand{{\\arraystretch}}{{1.2}}\n{body}}}"

    def placed_table(self, columns: str, head: list[str], rows: list[str], table: SetTable) -> str:
        if table.is_short and not table.number:
            # Unlike a longtable, this stays on the page of the text that introduces it.
            return f"\\nopagebreak\\centering\n{_tabular(columns, head, rows)}\\par"
        caption = [rf"\caption{{{self.text(table.caption)}}} \\"] if table.number else []
        first = [*caption, *head, r"\endfirsthead"] if caption else []
        uncounted = "" if caption else "\\addtocounter{table}{-1}"
        lines = [*first, *head, r"\endhead", r"\bottomrule", r"\endfoot", *rows]
        return _environment("longtable", _indented("\n".join(lines)), columns) + uncounted


class FragmentWriter(BodyWriter):
    """Writes for a document that may hold several sheets, so labels start with the sheet's name."""

    def __init__(self, name: str, width: float) -> None:
        super().__init__({}, width, flush=True)
        self._name = name

    def label(self, label: str) -> str:
        return key(f"{self._name}:{label}")


class FrameWriter(BodyWriter):
    """Writes one frame of slides, on which each step waits for the one before."""

    def __init__(
        self, figure_files: Mapping[str, str], width: float, numbers: Mapping[str, int]
    ) -> None:
        super().__init__(figure_files, width)
        self._numbers = numbers
        self._slide = 0

    def text(self, text: Text) -> str:
        return latex_text(text, lambda label: f"({self._numbers[label]})")

    def _piece(self, piece: Piece) -> str:
        if isinstance(piece, SetStatement):
            # A statement is shown whole, with the step that follows it.
            writer = _StatementWriter(self._figure_files, self._width, self._numbers)
            return self._waiting(_environment("problemstatement", writer.pieces(piece.pieces)))
        source = super()._piece(piece)
        return self._waiting(source) if isinstance(piece, Paragraph) else source

    def _kept_with(self, following: Piece | None, piece: Piece) -> str:
        return self._piece(piece)

    def _waiting(self, source: str) -> str:
        return f"\\uncover<{self._slide + 1}->{{{source}}}" if self._slide else source

    def display(self, display: Display) -> str:
        rows = []
        for index, step in enumerate(display.steps):
            is_repeated = display.repeats_step and not index
            self._slide += not is_repeated
            for row in step:
                cells = [self._shown(cell) for cell in self.cells(row)]
                tag = (
                    rf"\only<{max(self._slide, 1)}->{{\tag{{{row.number}}}}}" if row.number else ""
                )
                rows.append((row_source(cells, tag), row, row is step[-1]))
        return aligned("align*", rows)

    def _shown(self, cell: str) -> str:
        if not self._slide:
            return unmarked(cell)
        marked = marked_with(cell, rf"\changed<{self._slide}>")
        return rf"\uncover<{self._slide}->{{{{}}{marked}}}" if cell and self._slide > 1 else marked

    def placed_figure(self, picture: str, figure: SetFigure) -> str:
        caption = _wrapped(self.caption("Figure", figure.number, figure.caption))
        return f"\\vfill\\centering\n{picture}\n\n{{\\small {caption}\\par}}\\vfill"

    def placed_table(self, columns: str, head: list[str], rows: list[str], table: SetTable) -> str:
        caption = self.caption("Table", table.number, table.caption) + "\n\n"
        return f"\\centering\n{caption * bool(table.number)}{_tabular(columns, head, rows)}\\par"


class _StatementWriter(FrameWriter):
    def display(self, display: Display) -> str:
        rows = [
            (
                row_source(
                    [unmarked(cell) for cell in self.cells(row)],
                    rf"\tag{{{row.number}}}" if row.number else "",
                ),
                row,
                row is step[-1],
            )
            for step in display.steps
            for row in step
        ]
        return aligned("align*", rows)


def row_source(cells: Sequence[str], mark: str, *, flush: bool = False) -> str:
    left, right, reason = cells
    tab = "&" if right.startswith(("=", "<", ">", "\\")) else "& "
    # Without the reason's column, flalign would push the formula to the right.
    return " ".join(
        filter(None, [left, f"{tab}{right}".rstrip(), "&&" * bool(reason or flush), reason, mark])
    )


def aligned(environment: str, rows: Sequence[tuple[str, Row, bool]]) -> str:
    """Each row comes as its source, itself, and whether a page may end after it."""
    lines = []
    for (source, _, may_break), (_, following, _) in pairwise(rows):
        closer = r"[-0.4em]" * (following.is_reason_only and not following.reason_width)
        closer = "[0.6em]" if following.set_apart else closer
        lines.append(rf"{source} \\{'' if may_break else '*'}{closer}")
    return _environment(environment, _indented("\n".join([*lines, rows[-1][0]])))


def _tabular(columns: str, head: list[str], rows: list[str]) -> str:
    return _environment("tabular", _indented("\n".join([*head, *rows, r"\bottomrule"])), columns)


def _environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{body}\n\\end{{{name}}}"


def _indented(source: str) -> str:
    return "\n".join(f"  {line}" for line in source.split("\n"))


def _wrapped(source: str) -> str:
    """Source lines of about 90 characters, never broken inside a formula."""
    lines = [""]
    for word in re.findall(r"(?:\\.|\$(?:\\.|[^$\\])*\$|\S)+", source):
        if lines[-1] and len(lines[-1]) + len(word) >= 90:
            lines.append("")
        lines[-1] += " " * bool(lines[-1]) + word
    return "\n".join(lines)
