"""Lines, shapes and labels at fixed places, in points from the top left, as Typst source."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from render.document import Style, Text
from render.embedded.typesetter import Typesetter

LABEL_SIZE = 9.5
INK = "#222222"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666666")

Place = complex
"""x + iy, with y downwards."""


@dataclass(frozen=True)
class Drawing:
    """A Typst expression, and its size in points."""

    source: str
    width: float
    height: float

    @property
    def page(self) -> str:
        """Typst source for a page that holds only this."""
        setup = "#set page(width: auto, height: auto, margin: 0pt, fill: none)"
        return f"{setup}\n#fonts({LABEL_SIZE}pt, {self.source})"


@dataclass(frozen=True)
class Box:
    centre: Place
    size: complex

    def holds(self, place: Place, margin: float = 0) -> bool:
        offset = place - self.centre
        return (
            abs(offset.real) <= self.size.real / 2 + margin
            and abs(offset.imag) <= self.size.imag / 2 + margin
        )

    def meets(self, other: Box, margin: float = 0) -> bool:
        return Box(self.centre, self.size + other.size).holds(other.centre, margin)


class Canvas:
    """Grows to hold what is drawn on it."""

    def __init__(self, typesetter: Typesetter) -> None:
        self._typesetter = typesetter
        self._items: list[str] = []
        self._extent: list[Place] = []

    def sizes(self, texts: Iterable[Text]) -> list[complex]:
        snippets = (f"tight({self._typesetter.text(text)})" for text in texts)
        return [complex(*size) * LABEL_SIZE for size in self._typesetter.measure(snippets)]

    def line(
        self, places: Sequence[Place], colour: str = INK, width: float = 0.5, style: Style = "solid"
    ) -> None:
        stroke = f'(paint:rgb("{colour}"),thickness:{width}pt,dash:"{style}",join:"round")'
        self._path(places, f"stroke:{stroke}")

    def area(self, places: Sequence[Place], colour: str) -> None:
        self._path(places, f'fill:rgb("{colour}"),stroke:none')

    def disc(self, centre: Place, size: complex, fill: str, stroke: str, radius: float) -> None:
        """A rectangle with rounded corners."""
        shape = (
            f"rect(width:{size.real:.2f}pt,height:{size.imag:.2f}pt,radius:{radius:.2f}pt,"
            f'fill:rgb("{fill}"),stroke:0.7pt+rgb("{stroke}"))'
        )
        self._put(Box(centre, size), shape)

    def label(
        self, text: Text, centre: Place, *, turned: bool = False, backed: bool = False
    ) -> None:
        """Text centred on its ink; `backed` hides what lies beneath it."""
        if not text:
            return
        [size] = self.sizes([text])
        backing = ",fill:white,outset:1.6pt,radius:2pt" * backed
        body = f"box(width:{size.real + 0.5:.2f}pt{backing},tight({self._typesetter.text(text)}))"
        if turned:
            body, size = f"rotate(-90deg,reflow:true,{body})", complex(size.imag, size.real)
        self._put(Box(centre, size), body)

    def finished(self) -> Drawing:
        xs, ys = [p.real for p in self._extent], [p.imag for p in self._extent]
        left, top = min(xs) - 2, min(ys) - 2
        width, height = max(xs) + 2 - left, max(ys) + 2 - top
        items = ";".join(self._items)
        source = (
            f"box(width:{width:.2f}pt,height:{height:.2f}pt,{{set text(size:{LABEL_SIZE}pt);"
            f"set align(left);place(dx:{-left:.2f}pt,dy:{-top:.2f}pt,{{{items}}})}})"
        )
        return Drawing(source, width, height)

    def _put(self, box: Box, body: str) -> None:
        corner = box.centre - box.size / 2
        self._extent += [corner, corner + box.size]
        self._items.append(f"place(dx:{corner.real:.2f}pt,dy:{corner.imag:.2f}pt,{body})")

    def _path(self, places: Sequence[Place], paint: str) -> None:
        if len(places) < 2:
            return
        self._extent += places
        points = ",".join(f"({place.real:.2f},{place.imag:.2f})" for place in places)
        self._items.append(f"path-through(({points}),{paint})")
