"""The widths of a table's columns, in em of the table's own type."""

from __future__ import annotations

from dataclasses import dataclass

from render.document import Emphasis, Table, Text, runs
from render.layout.breaking import Breaker, words

TABLE_SIZE = 0.91
COLUMN_GAP = 1.3
_LONGEST_KEPT_WORD = 14.0
_MOST_ROWS_KEPT_TOGETHER = 12


@dataclass(frozen=True)
class SetTable:
    """`number` is 0 for a table with no caption."""

    number: int
    caption: Text
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    align: str
    widths: tuple[float, ...]

    @property
    def is_short(self) -> bool:
        """Whether it is better moved whole to the next page than split."""
        return len(self.rows) <= _MOST_ROWS_KEPT_TOGETHER


def set_table(table: Table, number: int, breaker: Breaker, width: float) -> SetTable:
    """Columns keep their natural width if all fit; otherwise they share what is spare."""
    columns = list(zip(map(_bold, table.header), *table.rows, strict=True))
    parts = [[word for cell in column for word in words(cell)] for column in columns]
    breaker.text_widths(text for column in (*columns, *parts) for text in column)
    room = width / TABLE_SIZE - COLUMN_GAP * (len(columns) - 1) - 0.1
    natural = [max(breaker.text_widths(column)) + 0.1 for column in columns]
    least = [
        min(max(breaker.text_widths(column), default=0) + 0.1, _LONGEST_KEPT_WORD, most)
        for column, most in zip(parts, natural, strict=True)
    ]
    if sum(least) >= room:
        widths = [each * room / sum(least) for each in least]
    else:
        widths = _shared(least, natural, room)

    def fitted(row: tuple[Text, ...]) -> tuple[Text, ...]:
        return tuple(breaker.fitted(cell, each) for cell, each in zip(row, widths, strict=True))

    return SetTable(
        number,
        breaker.fitted(table.caption, 0.9 * width),
        fitted(table.header),
        tuple(map(fitted, table.rows)),
        table.align or "l" * len(columns),
        tuple(widths),
    )


def _shared(least: list[float], natural: list[float], room: float) -> list[float]:
    """Narrow columns are served first, so that only the widest ones wrap."""
    widths = list(least)
    order = sorted(range(len(least)), key=lambda index: natural[index] - least[index])
    for served, index in enumerate(order):
        share = (room - sum(widths)) / (len(order) - served)
        widths[index] = min(natural[index], least[index] + share)
    return widths


def _bold(cell: Text) -> Text:
    return tuple(Emphasis(run, strong=True) if isinstance(run, str) else run for run in runs(cell))
