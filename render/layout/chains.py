"""A chain as rows that fit the page, each reason beside its step or on a row of its own.

Lengths are in em of the text's size.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from render.document import Line, Text
from render.embedded.typesetter import Size
from render.layout.breaking import Breaker, Part, stack

INDENT = 1.5
NUMBER_ROOM = 3.0
REASON_SIZE = 0.82
_REASON_GAP = 0.8
_BOX_PADDING = 0.8
_CONNECTIVES = (r"\iff", r"\implies", r"\impliedby", r"\Leftrightarrow", r"\Rightarrow")
_SPACED_SIGNS = tuple(f"{sign}{{}}" for sign in _CONNECTIVES)


@dataclass(frozen=True)
class Row:
    """`left` ends at the chain's alignment point; `lead` and `body` start there."""

    left: str = ""
    lead: str = ""
    body: str = ""
    width: float = 0.0
    """Of what follows the alignment point."""
    scale: float = 1.0
    """Of the body."""
    blank: Size | None = None
    """Room to write in, in place of the body."""
    reason: Text = ""
    reason_width: float = 0.0
    """The width at which the reason wraps; 0 if it fits on one line."""
    number: int | None = None
    label: str | None = None
    set_apart: bool = False
    """The row starts afresh after a run of steps, so a little space comes before it."""

    @property
    def is_reason_only(self) -> bool:
        return (
            self.blank is None and bool(self.reason) and not (self.left or self.lead or self.body)
        )


Step = tuple[Row, ...]


@dataclass(frozen=True)
class Display:
    """Steps that share an alignment point."""

    steps: tuple[Step, ...]
    repeats_step: bool = False
    """On a slide: the first step is the last of the slide before, shown again."""

    def keeps_with_next(self, index: int) -> bool:
        """Neither the first step nor the last is left alone on a page."""
        return index in (0, len(self.steps) - 2) and index < len(self.steps) - 1


def formulas_of(lines: Sequence[Line]) -> list[str]:
    """What `ChainLayout` will measure first, so that a whole document is measured at once."""
    return [
        formula
        for line in arranged(lines)
        for formula in (line.left, _spaced(line.relation), line.right)
    ]


class ChainLayout:
    def __init__(self, breaker: Breaker, width: float) -> None:
        self._breaker = breaker
        self._room = width - INDENT - NUMBER_ROOM

    def displays(self, lines: Sequence[Line], numbers: Sequence[int | None]) -> list[Display]:
        """One display, or several when long left sides move to rows of their own."""
        return self._displays(arranged(lines), numbers)

    def _displays(self, lines: Sequence[Line], numbers: Sequence[int | None]) -> list[Display]:
        lefts = self._breaker.widths(line.left for line in lines)
        columns = sorted({0.0, *(each for each in lefts if each < 0.62 * self._room)}, reverse=True)
        signs = [w for w, line in zip(lefts, lines, strict=True) if line.left in _SPACED_SIGNS]
        options = [
            [
                self._step(line, number, column, own_row=left > column)
                for line, number, left in zip(lines, numbers, lefts, strict=True)
            ]
            for column in columns
            if column >= max(signs, default=0)
        ]
        steps = min(options, key=_cost)
        # A left side on a row of its own would read as the end of the row above, and its
        # relation would not line up with others, so it gets a display to itself.
        starts = [index for index, line in enumerate(lines) if line.left]
        moved = {index for index in starts if not steps[index][0].left}
        cuts = [end for start, end in pairwise([0, *starts]) if end and {start, end} & moved]
        for index, (before, line) in enumerate(pairwise(lines), 1):
            if _continues(before) and not _continues(line):
                steps[index] = (replace(steps[index][0], set_apart=True), *steps[index][1:])
        if not cuts:
            return [Display(tuple(steps))] if steps else []
        return [
            display
            for start, end in pairwise([0, *cuts, len(lines)])
            for display in self._displays(lines[start:end], numbers[start:end])
        ]

    def _step(self, line: Line, number: int | None, column: float, *, own_row: bool) -> Step:
        room = self._room - column
        lead = line.relation
        if own_row or (lead and not column):
            lead = rf"\quad {lead}"
        [lead_width] = self._breaker.widths([_spaced(lead)])
        first, *rest = self._right_side(line, room - lead_width)
        left = "" if own_row else line.left
        rows = [replace(first, left=left, lead=lead, width=first.width + lead_width)]
        for row in rest:
            indent = _indented(row.lead) if lead.startswith(r"\quad") else row.lead
            rows.append(replace(row, lead=indent, width=row.width + lead_width))
        rows[-1] = replace(rows[-1], number=number, label=line.label if number else None)
        above = self._breaker.broken(line.left, room) if own_row else []
        return (*map(_row, above), *self._with_reason(rows, line.reason, room))

    def _right_side(self, line: Line, room: float) -> list[Row]:
        if line.blank:
            blank = self._breaker.handwritten(line.right, room)
            return [Row(blank=blank, width=blank.width)]
        if not line.boxed:
            return [_row(part) for part in self._breaker.broken(line.right, room)]
        parts = self._breaker.broken(line.right, room - _BOX_PADDING)
        width = max(part.width for part in parts) + _BOX_PADDING
        return [
            Row(body=rf"\boxed{{{stack(parts)}}}", width=width, scale=min(p.scale for p in parts))
        ]

    def _with_reason(self, rows: list[Row], reason: Text, room: float) -> Step:
        if not reason:
            return tuple(rows)
        width = self._breaker.text_widths([reason])[0] * REASON_SIZE
        for index in (len(rows) - 1, 0):
            if rows[index].width + _REASON_GAP + width <= room:
                rows[index] = replace(rows[index], reason=reason)
                return tuple(rows)
        # Two lines of small type stand beside a formula; a longer reason goes below it.
        wrap = self._breaker.two_line_width(reason) * REASON_SIZE
        if rows[-1].width + _REASON_GAP + wrap <= room:
            rows[-1] = replace(rows[-1], reason=reason, reason_width=wrap)
            return tuple(rows)
        lines = math.ceil(width / self._room)
        wrap = min(width / lines + 3, self._room) if lines > 1 else 0.0
        reason = self._breaker.fitted(reason, 0.9 * (wrap or self._room) / REASON_SIZE)
        return (*rows, Row(reason=reason, reason_width=wrap))


def arranged(lines: Sequence[Line]) -> list[Line]:
    """The lines, with statements whole on the right of their connectives."""
    has_statements = any(line.relation in _CONNECTIVES for line in lines)
    found = []
    for line in lines:
        is_lone_box = line.boxed and len(lines) == 1
        if line.relation in _CONNECTIVES and not line.left:
            line = replace(line, left=f"{line.relation}{{}}", relation="")
        elif line.left and (has_statements or is_lone_box) and not line.blank:
            whole = f"{line.left} {line.relation} {line.right}"
            line = replace(line, left="", relation="", right=whole)
        found.append(line)
    return found


def _continues(line: Line) -> bool:
    return line.left in _SPACED_SIGNS or (not line.left and bool(line.relation))


def _spaced(relation: str) -> str:
    return f"{{}}{relation}{{}}" if relation else ""


def _row(part: Part) -> Row:
    return Row(lead=part.lead, body=part.latex, width=part.width, scale=part.scale)


def _indented(lead: str) -> str:
    return r"\qquad" if lead == r"\quad" else rf"\quad{lead}"


def _cost(steps: Sequence[Step]) -> float:
    """Roughly the number of rows; a broken formula or a wrapped reason counts a little more."""
    return sum(
        (0.45 if row.is_reason_only else 1)
        + 0.25 * row.lead.endswith("quad")
        + 0.2 * bool(row.reason_width)
        + 20 * (1 - row.scale)
        for step in steps
        for row in step
    )
