"""Pieces cut to a height: the frames of slides, and statements that must fit a page.

Heights are in em, and err on the tall side so that they hold for TeX too.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import groupby, pairwise

from render.document import Heading, Math, Paragraph, Run, Text, runs
from render.embedded.typesetter import Typesetter
from render.layout.chains import REASON_SIZE, Display, Row, Step
from render.layout.pieces import (
    STATEMENT_PADDING,
    Piece,
    Running,
    SetAlgorithm,
    SetFigure,
    SetStatement,
    visible,
)
from render.layout.tables import TABLE_SIZE, SetTable

_LINE = 1.22
_GAP = 0.6
_TITLE_WIDENING = 1.45


@dataclass(frozen=True)
class Frame:
    """The title is the nearest heading's; under a part's title, the footer names its problem.

    `scale` is below 1 when one piece that cannot be cut is taller than a slide.
    """

    title: Text
    footer: Text
    pieces: tuple[Piece, ...]
    scale: float = 1.0


@dataclass(frozen=True)
class _Unit:
    """A part of a piece. `origin` counts pieces, and then pieces within a statement."""

    part: Piece
    origin: tuple[int, int]
    shaded: bool
    opens_run: bool


class Cutter:
    def __init__(self, typesetter: Typesetter, width: float, height: float) -> None:
        self._typesetter = typesetter
        self._width = width
        self._height = height
        # Packing asks for the same heights many times.
        self._text_height = cache(self._measured_text)
        self._row_height = cache(self._measured_row)

    def frames(self, pieces: Sequence[Piece], title: Text) -> list[Frame]:
        """`title` is for what comes before any heading."""
        self._measure_together(pieces)
        sections: list[tuple[Text, Text, list[Piece]]] = [(title, "", [])]
        problem: Text = ""
        for piece in pieces:
            if isinstance(piece, Heading):
                sections.append((piece.title, problem if piece.level > 1 else "", []))
                problem = problem if piece.level > 1 else piece.title
            else:
                sections[-1][2].append(piece)
        self._typesetter.text_sizes(heading for heading, _, _ in sections)
        return [frame for section in sections for frame in self._frames(*section)]

    def _frames(self, title: Text, footer: Text, pieces: Sequence[Piece]) -> Iterator[Frame]:
        title_size, footer_size = self._typesetter.text_sizes([title, footer])
        extra_lines = int(title_size.width * _TITLE_WIDENING / self._width)
        height = self._height - 1.5 * min(extra_lines, 4)
        footer = footer if footer_size.width < 1.2 * self._width else ""
        for group in Cutter(self._typesetter, self._width, height)._groups(pieces):
            yield Frame(title, footer, tuple(group), height / max(self._total(group), height))

    def short_statements(self, pieces: Sequence[Piece]) -> list[Piece]:
        """The pieces, with each tall statement as several: TeX cannot break a shaded box."""
        self._measure_together([piece for piece in pieces if isinstance(piece, SetStatement)])
        return [
            part
            for piece in pieces
            for part in (self._cut_up(piece) if isinstance(piece, SetStatement) else [piece])
        ]

    def _cut_up(self, statement: SetStatement) -> list[Piece]:
        return [piece for group in self._packed([statement]) for piece in group]

    def _groups(self, pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
        """Runs of pieces that fit the height; figures, algorithms and tables stand alone."""
        running: list[Piece] = []
        for piece in pieces:
            if isinstance(piece, SetFigure | SetAlgorithm | SetTable):
                yield from self._packed(running)
                yield from self._packed([piece])
                running = []
            else:
                running.append(piece)
        yield from self._packed(running)

    def _packed(self, pieces: Sequence[Piece]) -> list[list[Piece]]:
        """The cheapest cuts: few frames, evenly filled, and cut between pieces if possible."""
        units = [
            _Unit(
                unit,
                (index, inner_index),
                isinstance(piece, SetStatement),
                not place or _starts_afresh(unit),
            )
            for index, piece in enumerate(pieces)
            for inner_index, inner in enumerate(_contents(piece))
            for place, unit in enumerate(self._units(inner))
        ]

        def between(start: int, end: int) -> list[Piece]:
            if start and (repeated := self._repeated(units[start - 1], units[start])):
                return _merged([repeated, *units[start:end]])
            return _merged(units[start:end])

        def penalty_at(cut: int) -> float:
            # Comments are not seen, so a cut beside one is a cut between its neighbours.
            before = next((unit for unit in reversed(units[:cut]) if visible([unit.part])), None)
            after = next((unit for unit in units[cut:] if visible([unit.part])), None)
            return _cut_penalty(before, after) if before and after else 0

        penalties = [penalty_at(cut) for cut in range(len(units))]
        best: list[tuple[float, int]] = [(0.0, 0)]
        for end in range(1, len(units) + 1):
            options: list[tuple[float, int]] = []
            for start in range(end - 1, -1, -1):
                fill = self._total(between(start, end)) / self._height
                if fill > 1 and options:
                    break
                options.append(
                    (best[start][0] + 1 + penalties[start] + 0.5 * (1 - fill) ** 2, start)
                )
            best.append(min(options))
        cuts = [len(units)]
        while cuts[-1]:
            cuts.append(best[cuts[-1]][1])
        return [between(start, end) for start, end in pairwise(reversed(cuts))]

    def _repeated(self, before: _Unit, after: _Unit) -> _Unit | None:
        """The step before a cut, which the audience needs to follow the next one."""
        if before.origin != after.origin or before.shaded or not isinstance(before.part, Display):
            return None
        if _starts_afresh(after.part):
            return None
        rows = (row for row in before.part.steps[0] if not row.is_reason_only)
        step = tuple(replace(row, reason="", reason_width=0, set_apart=False) for row in rows)
        repeated = Display((step,), repeats_step=True)
        fits = self._total([repeated, after.part]) < 0.75 * self._height
        return replace(before, part=repeated) if step and fits else None

    def _units(self, piece: Piece) -> Sequence[Piece]:
        """The smallest parts that a piece may be cut into."""
        match piece:
            case Paragraph(text) if self._tall(piece) > 0.6 * self._height:
                return [Paragraph(part) for part in _sentences(text)]
            case Display(steps):
                return [Display((part,)) for step in steps for part in self._step_parts(step)]
            case SetTable(rows=rows) if rows:
                return [replace(piece, rows=(row,)) for row in rows]
            case SetAlgorithm(instructions=lines) if self._tall(piece) > 1.4 * self._height:
                starts = [i for i, line in enumerate(lines) if line.opens_statement]
                spans = pairwise([0, *starts[1:], len(lines)])
                return [replace(piece, instructions=lines[start:end]) for start, end in spans]
            case SetFigure(drawing=drawing):
                room = self._height - _GAP - self._text_height(piece.caption, 0.9 * self._width)
                widest = max(room - 1, 5) * drawing.width / drawing.height
                return [replace(piece, width=min(1.2 * piece.width, self._width, widest))]
        return [piece]

    def _step_parts(self, step: Step) -> list[Step]:
        fits = sum(map(self._row_height, step)) + 2 * _GAP <= self._height
        return [step] if fits else [(row,) for row in step]

    def _total(self, pieces: Sequence[Piece]) -> float:
        return sum(self._tall(piece) + _GAP for piece in visible(pieces))

    def _tall(self, piece: Piece) -> float:
        match piece:
            case Paragraph(text):
                return self._text_height(text, self._width - 2 * STATEMENT_PADDING)
            case Display(steps):
                return sum(self._row_height(row) for step in steps for row in step)
            case SetStatement(inner):
                return self._total(inner) + 2 * STATEMENT_PADDING - _GAP
            case SetFigure(caption=caption, drawing=drawing, width=width):
                caption_height = self._text_height(caption, 0.9 * self._width)
                return width * drawing.height / drawing.width + caption_height + 0.9
            case SetAlgorithm(caption=caption, instructions=lines):
                texts = (caption, *(line.text for line in lines))
                return 1.5 + sum(self._text_height(t, 0.85 * self._width) + 0.1 for t in texts)
            case SetTable(caption=caption, widths=widths):
                rows = (piece.header, *piece.rows)
                cells = sum(max(map(self._text_height, row, widths)) + 0.25 for row in rows)
                return 1 + self._text_height(caption, 0.9 * self._width) + TABLE_SIZE * cells
        return _LINE

    def _measured_text(self, text: Text, width: float) -> float:
        natural = sum(size.width for size in self._typesetter.text_sizes(_sentences(text)))
        lines = 1 if natural * 1.05 <= width else math.ceil(natural * 1.06 / width)
        sizes = self._typesetter.formula_sizes(_formulas(text), display=False)
        excess = sorted((max(size.height - 1, 0) for size in sizes), reverse=True)
        return lines * _LINE + sum(excess[:lines])

    def _measured_row(self, row: Row) -> float:
        reason = REASON_SIZE * _LINE
        if row.reason_width:
            reason = REASON_SIZE * self._text_height(row.reason, row.reason_width / REASON_SIZE)
        if row.is_reason_only:
            return reason + 0.2
        left, body = self._typesetter.formula_sizes([row.left, row.body])
        # TeX's growing brackets are a size larger than Typst's.
        brackets = 0.3 * (r"\left" in row.left + row.body)
        formula = max(left.height, body.height * row.scale) + brackets
        return (
            max(formula, reason, _LINE, row.blank.height if row.blank else 0)
            + 0.45
            + 0.6 * row.set_apart
        )

    def _measure_together(self, pieces: Sequence[Piece]) -> None:
        every = [inner for piece in pieces for inner in _contents(piece)]
        rows = [row for p in every if isinstance(p, Display) for step in p.steps for row in step]
        self._typesetter.formula_sizes(side for row in rows for side in (row.left, row.body))
        texts = [p.text for p in every if isinstance(p, Paragraph)]
        texts += [i.text for p in every if isinstance(p, SetAlgorithm) for i in p.instructions]
        texts += [c for p in every if isinstance(p, SetTable) for row in p.rows for c in row]
        texts += [row.reason for row in rows if row.reason_width]
        self._typesetter.text_sizes(part for text in texts for part in _sentences(text))
        self._typesetter.formula_sizes((f for t in texts for f in _formulas(t)), display=False)


def _contents(piece: Piece) -> Sequence[Piece]:
    return piece.pieces if isinstance(piece, SetStatement) else [piece]


def _starts_afresh(piece: Piece) -> bool:
    return isinstance(piece, Display) and piece.steps[0][0].set_apart


def _cut_penalty(before: _Unit, after: _Unit) -> float:
    if isinstance(after.part, Display):
        # Neither the words that introduce a run of steps nor its first line end a frame.
        if isinstance(before.part, Paragraph):
            return 2.5
        if before.opens_run:
            return 1.2
        return 0.1 if _starts_afresh(after.part) else 0.5
    return 0.6 if before.origin[0] == after.origin[0] else 0.0


def _merged(units: Sequence[_Unit]) -> list[Piece]:
    """The units, with the parts of each piece joined again."""
    merged: list[Piece] = []
    for (_, shaded), outer in groupby(units, key=lambda unit: (unit.origin[0], unit.shaded)):
        inner = [
            reduce(_joined, (unit.part for unit in parts))
            for _, parts in groupby(outer, key=lambda unit: unit.origin)
        ]
        running = tuple(piece for piece in inner if isinstance(piece, Running))
        merged += [SetStatement(running)] if shaded and visible(running) else inner
    return merged


def _joined(first: Piece, second: Piece) -> Piece:
    match first, second:
        case Paragraph(), Paragraph():
            return Paragraph((*runs(first.text), *runs(second.text)))
        case Display(), Display():
            return replace(first, steps=first.steps + second.steps)
        case SetTable(), SetTable():
            return replace(first, rows=first.rows + second.rows)
        case SetAlgorithm(), SetAlgorithm():
            return replace(first, instructions=first.instructions + second.instructions)
    raise TypeError(f"{type(first).__name__} is never cut")


def _formulas(text: Text) -> list[str]:
    return [run.latex for run in runs(text) if isinstance(run, Math)]


def _sentences(text: Text) -> list[Text]:
    """The text cut after each sentence, and within a sentence that is very long."""
    parts: list[list[Run]] = [[]]
    length = 0
    for run in runs(text):
        for word in re.split(r"(?<=\s)", run) if isinstance(run, str) else [run]:
            if isinstance(word, str) and parts[-1] and isinstance(parts[-1][-1], str):
                parts[-1][-1] += word
            elif word:
                parts[-1].append(word)
            length += 1
            if isinstance(word, str) and re.search(r"[.?!]\s$" if length < 60 else r"\s$", word):
                parts.append([])
                length = 0
    return [tuple(part) for part in parts if part]
