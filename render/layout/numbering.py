"""Equation numbers, which are the same in every form of a document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from render.document import (
    Algorithm,
    Block,
    Chain,
    Document,
    Figure,
    Heading,
    Line,
    Paragraph,
    Ref,
    Result,
    Statement,
    Table,
    Text,
    runs,
)
from render.errors import RenderError


def lines_of(block: Block) -> tuple[Line, ...]:
    """A chain's lines, a result as one line, and nothing for any other block."""
    if isinstance(block, Result):
        numbered = block.label is not None
        line = Line(
            block.latex, "", label=block.label, numbered=numbered, boxed=True, verdict=block.verdict
        )
        return (line,)
    return block.lines if isinstance(block, Chain) else ()


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from block.blocks if isinstance(block, Statement) else (block,)


def texts_of(block: Block) -> list[Text]:
    match block:
        case Heading(title=text) | Paragraph(text) | Figure(caption=text) | Algorithm(caption=text):
            return [text]
        case Table():
            return [block.caption, *block.header, *(cell for row in block.rows for cell in row)]
    return [line.reason for line in lines_of(block)]


def label_numbers(document: Document) -> dict[str, int]:
    """The number of each label. Every reference must have one."""
    blocks = list(flattened(document.blocks))
    lines = [line for block in blocks for line in lines_of(block) if line.numbered]
    numbers: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        if line.label in numbers:
            raise RenderError(f"two equations have the label {line.label!r}")
        if line.label is not None:
            numbers[line.label] = number
    for run in (run for block in blocks for text in texts_of(block) for run in runs(text)):
        if isinstance(run, Ref) and run.label not in numbers:
            raise RenderError(f"the text refers to {run.label!r}, but no numbered equation has it")
    return numbers


def points_text(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"
