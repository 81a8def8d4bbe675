"""The plain document that every form is made from: prose, formulas, figures and tables.

Formulas are LaTeX strings without dollars. In a formula, ``\\changed{...}`` marks a span that
slides highlight and other forms print as usual.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from render.errors import RenderError


@dataclass(frozen=True)
class Math:
    """An inline formula."""

    latex: str


@dataclass(frozen=True)
class Emphasis:
    """Words in italics, or in bold when strong."""

    text: str
    strong: bool = False


@dataclass(frozen=True)
class Ref:
    """The number, in brackets, of the line or result with this label."""

    label: str


Run = str | Math | Emphasis | Ref
Text = str | tuple[Run, ...]
"""Prose. A bare string comes out exactly as typed; `prose` finds the formulas in one."""


def prose(source: str) -> tuple[Run, ...]:
    r"""Split text on ``$...$`` into words and formulas; ``\$`` is a dollar sign.

    As in Markdown, a formula neither starts nor ends with a space, and no digit follows it, so
    "from $5 to $10" stays text. ``\eqref{label}`` becomes a `Ref`.
    """
    found: list[Run] = []
    pattern = r"\\\$|\$(?!\s)((?:\\.|[^$\\])+)(?<!\s)\$(?!\d)|\\eqref\{([^{}]+)\}"
    for index, piece in enumerate(re.split(f"({pattern})", source, flags=re.DOTALL)):
        if not piece or (index % 4 == 1 and piece != r"\$"):
            continue
        if index % 4 >= 2:
            found.append(Math(piece) if index % 4 == 2 else Ref(piece))
            continue
        words = "$" if index % 4 == 1 else piece
        if found and isinstance(found[-1], str):
            found[-1] += words
        else:
            found.append(words)
    return tuple(found)


def runs(text: Text) -> tuple[Run, ...]:
    """The runs of a text, however it was given."""
    if isinstance(text, str):
        return (text,) if text else ()
    return text


@dataclass(frozen=True)
class Heading:
    """Level 1 opens a problem and level 2 a part. The title carries its own number."""

    title: Text
    level: Literal[1, 2] = 1
    points: float | None = None


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Comment:
    """A comment in every .tex and in no other file. A fragment has its problem's so far."""

    text: str


@dataclass(frozen=True)
class Line:
    r"""One line of a chain: ``left relation right``, then the reason.

    A line with no left side continues the one above. A whole statement goes in `right`, with
    ``\iff`` or ``\implies`` (or nothing, on the first line) as its relation.
    """

    right: str
    relation: str = "="
    left: str = ""
    reason: Text = ""
    label: str | None = None
    numbered: bool = True
    boxed: bool = False
    blank: bool = False
    """Leave room for the right side, which sets its size and appears in no file."""
    rule: str | None = None
    verdict: str | None = None
    substeps: tuple[Line, ...] = ()
    """The HTML page unfolds these; the other forms leave them out."""


@dataclass(frozen=True)
class Chain:
    """Lines aligned on their relation signs. A named chain can be written as a fragment."""

    lines: tuple[Line, ...]
    name: str | None = None


@dataclass(frozen=True)
class Result:
    """A formula in a box, numbered if it has a label."""

    latex: str
    label: str | None = None
    verdict: str | None = None


@dataclass(frozen=True)
class Statement:
    """What a problem asks, set off from its solution."""

    blocks: tuple[Paragraph | Chain | Comment, ...]


Style = Literal["solid", "dashed", "dotted"]


@dataclass(frozen=True)
class Curve:
    """Sampled points, joined. A NaN leaves a gap. `colour` indexes the palette."""

    x: Collection[float]
    y: Collection[float]
    label: Text = ""
    style: Style = "solid"
    colour: int | None = None


@dataclass(frozen=True)
class Region:
    """The shaded area between two sampled curves."""

    x: Collection[float]
    lower: Collection[float]
    upper: Collection[float]
    label: Text = ""
    colour: int | None = None


@dataclass(frozen=True)
class Band:
    """A range of x, shaded over the panel's whole height."""

    start: float
    end: float
    label: Text = ""
    colour: int | None = None


@dataclass(frozen=True)
class Point:
    """A marked point, with its label beside it."""

    x: float
    y: float
    label: Text = ""


@dataclass(frozen=True)
class Guide:
    """A thin dashed line across the panel, where the named axis has this value."""

    axis: Literal["x", "y"]
    value: float
    label: Text = ""


@dataclass(frozen=True)
class Note:
    """Text centred on a point."""

    x: float
    y: float
    text: Text


Mark = Curve | Region | Band | Point | Guide | Note


@dataclass(frozen=True)
class Axis:
    """Limits and ticks are chosen from the data unless given."""

    label: Text = ""
    limits: tuple[float, float] | None = None
    ticks: tuple[tuple[float, Text], ...] | None = None


@dataclass(frozen=True)
class Panel:
    marks: tuple[Mark, ...]
    x: Axis = Axis()
    y: Axis = Axis()
    title: Text = ""


@dataclass(frozen=True)
class Plot:
    """Panels side by side, with one legend for all the labelled curves, regions and bands."""

    panels: tuple[Panel, ...]


@dataclass(frozen=True)
class Node:
    """`label` is a formula."""

    name: str
    label: str
    kind: Literal["input", "parameter", "hidden", "output"] = "hidden"


@dataclass(frozen=True)
class Edge:
    """An arrow between two nodes' names. `label` is a formula."""

    source: str
    target: str
    label: str = ""
    emphasised: bool = False


@dataclass(frozen=True)
class Graph:
    """A directed graph, laid out from left to right."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]


@dataclass(frozen=True)
class Figure:
    """`name` names the figure's file, so it is unique within a document."""

    name: str
    content: Plot | Graph
    caption: Text = ""


@dataclass(frozen=True)
class Algorithm:
    """A NumPy function, typeset from its source. `names` maps Python names to LaTeX."""

    function: Callable[..., object]
    caption: Text = ""
    names: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """`align` has a letter a column, l, c or r; by default all are l."""

    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    caption: Text = ""
    align: str = ""

    def __post_init__(self) -> None:
        for number, row in enumerate(self.rows, 1):
            if len(row) != len(self.header):
                raise RenderError(
                    f"row {number} of a table has {len(row)} cells, "
                    f"but its header has {len(self.header)}"
                )
        if self.align and not re.fullmatch(f"[lcr]{{{len(self.header)}}}", self.align):
            raise RenderError(f"a table's align needs l, c or r for each column: {self.align!r}")


Block = Heading | Paragraph | Comment | Statement | Chain | Result | Figure | Algorithm | Table
Paper = Literal["a4", "a5", "letter", "legal"]


@dataclass(frozen=True)
class Look:
    """A course's own look.

    `preamble` is LaTeX that follows ours in every .tex. `template` replaces the whole frame of
    an article's .tex; its placeholders are ``<<preamble>>``, ``<<body>>``, ``<<heading>>``,
    ``<<title>>``, ``<<subtitle>>``, ``<<course>>``, ``<<date>>`` and ``<<paper>>``.
    """

    paper: Paper = "a4"
    preamble: str = ""
    template: str | None = None

    @property
    def sets_margins(self) -> bool:
        return re.search(r"^[^%\n]*\bgeometry\b", self.preamble, re.MULTILINE) is not None


@dataclass(frozen=True)
class Document:
    title: Text
    blocks: tuple[Block, ...]
    subtitle: Text = ""
    course: Text = ""
    date: Text = ""
    look: Look = Look()

    @property
    def byline(self) -> Text:
        """The course and the date."""
        between = (" · ",) if self.course and self.date else ()
        return (*runs(self.course), *between, *runs(self.date))
