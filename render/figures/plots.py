"""Plots: panels with axes and marks, and one legend beneath them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from render.document import Band, Curve, Guide, Mark, Note, Panel, Plot, Point, Region, Text
from render.errors import RenderError
from render.figures.axes import Scale, scales
from render.figures.canvas import INK, PALETTE, Box, Canvas, Place

_WIDTH = 440.0
_PANEL_SIZES = {1: 270 + 150j, 2: 175 + 135j, 3: 112 + 112j}
_SHADE = "38"
_GUIDE_COLOUR = "#777777"

Coloured = Curve | Region | Band


def draw_plot(plot: Plot, canvas: Canvas) -> None:
    if not plot.panels:
        raise RenderError("a plot needs a panel")
    columns = 2 if len(plot.panels) == 4 else min(len(plot.panels), 3)
    size = _PANEL_SIZES[columns]
    colours = _Colours([mark for panel in plot.panels for mark in panel.marks])
    painters = [_PanelPainter(panel, canvas, size, colours) for panel in plot.panels]
    canvas.sizes(text for painter in painters for text in painter.texts())
    step = size + max(painter.left_margin() for painter in painters) + 12 + 58j
    for index, painter in enumerate(painters):
        row, column = divmod(index, columns)
        painter.draw(complex(column * step.real, row * step.imag))
    middle = ((columns - 1) * step.real + size.real) / 2
    below = (len(painters) - 1) // columns * step.imag + size.imag
    below += 42 if any(panel.x.label for panel in plot.panels) else 28
    _draw_legend(canvas, colours, complex(middle, below))


class _Colours:
    """Marks with the same label share a colour, in every panel."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        coloured = [mark for mark in marks if isinstance(mark, Coloured)]
        self.legend: dict[Text, Coloured] = {}
        for mark in coloured:
            if mark.label:
                self.legend.setdefault(mark.label, mark)
        taken = {mark.colour for mark in coloured}
        free = [index for index in range(len(PALETTE)) if index not in taken] or [0]
        unset = [label for label, mark in self.legend.items() if mark.colour is None]
        self._chosen = {label: free[index % len(free)] for index, label in enumerate(unset)}

    def of(self, mark: Coloured) -> str:
        index = self._chosen.get(mark.label, 0) if mark.colour is None else mark.colour
        return PALETTE[index % len(PALETTE)] + ("" if isinstance(mark, Curve) else _SHADE)


def _draw_legend(canvas: Canvas, colours: _Colours, centre: Place) -> None:
    rows: list[list[tuple[Coloured, complex]]] = []
    for mark, size in zip(colours.legend.values(), canvas.sizes(colours.legend), strict=True):
        if not rows or sum(each.real + 38 for _, each in rows[-1]) + size.real + 24 > _WIDTH:
            rows.append([])
        rows[-1].append((mark, size))
    for row in rows:
        at = centre - (sum(size.real + 38 for _, size in row) - 14) / 2
        for mark, size in row:
            if isinstance(mark, Curve):
                canvas.line([at, at + 19], colours.of(mark), 1.3, mark.style)
            else:
                canvas.area([at - 4j, at + 19 - 4j, at + 19 + 4j, at + 4j], colours.of(mark))
            canvas.label(mark.label, at + 24 + size.real / 2)
            at += size.real + 38
        centre += 1j * (max(size.imag for _, size in row) + 5)


class _PanelPainter:
    def __init__(self, panel: Panel, canvas: Canvas, size: complex, colours: _Colours) -> None:
        self._panel, self._canvas, self._size, self._colours = panel, canvas, size, colours
        self._x, self._y = scales(panel, size)
        self._corner = 0j
        self._ink: list[Place] = []
        self._labels: list[Box] = []

    def texts(self) -> Iterator[Text]:
        yield from (self._panel.title, self._panel.x.label, self._panel.y.label)
        yield from (text for _, text in (*self._x.ticks, *self._y.ticks))
        yield from (m.text if isinstance(m, Note) else m.label for m in self._panel.marks)

    def left_margin(self) -> float:
        return self._tick_width() + 6 + 15 * bool(self._panel.y.label)

    def _tick_width(self) -> float:
        sizes = self._canvas.sizes(text for _, text in self._y.ticks)
        return max((size.real for size in sizes), default=0)

    def draw(self, corner: Place) -> None:
        self._corner = corner
        layers = (Band, Region, Guide, Curve, Note, Point)
        marks = sorted(self._panel.marks, key=lambda mark: layers.index(type(mark)))
        for mark in marks:
            self._draw_mark(mark)
        self._draw_axes()
        for mark in marks:
            if isinstance(mark, Point | Guide) and mark.label:
                self._draw_label(mark)

    def _at(self, x: float, y: float) -> Place:
        across, up = self._x.fraction(x), self._y.fraction(y)
        return self._corner + complex(across * self._size.real, (1 - up) * self._size.imag)

    def _clamped(self, x: float, y: float) -> Place:
        return self._at(self._x.clamped(x), self._y.clamped(y))

    def _draw_mark(self, mark: Mark) -> None:
        canvas, x, y = self._canvas, self._x, self._y
        match mark:
            case Band(start, end):
                corners = [(start, y.low), (end, y.low), (end, y.high), (start, y.high)]
                canvas.area([self._clamped(*each) for each in corners], self._colours.of(mark))
            case Region(xs, lower, upper):
                for run in _defined_runs(xs, lower, upper):
                    outline = [(a, b) for a, b, _ in run] + [(a, c) for a, _, c in run[::-1]]
                    canvas.area([self._clamped(*each) for each in outline], self._colours.of(mark))
            case Curve(xs, ys):
                for run in _defined_runs(xs, ys):
                    for visible in _clipped([(a, b) for a, b in run], x, y):
                        places = [self._at(*each) for each in visible]
                        self._stroke(places)
                        canvas.line(places, self._colours.of(mark), 1.3, mark.style)
            case Guide():
                self._stroke(self._ends(mark))
                canvas.line(self._ends(mark), _GUIDE_COLOUR, 0.5, "dashed")
            case Note(across, up, text):
                canvas.label(text, self._at(across, up))
                self._labels.append(Box(self._at(across, up), canvas.sizes([text])[0]))
            case Point(across, up) if x.holds(across) and y.holds(up):
                canvas.disc(self._at(across, up), 3.6 + 3.6j, INK, INK, 1.8)

    def _ends(self, guide: Guide) -> list[Place]:
        x, y, value = self._x, self._y, guide.value
        if guide.axis == "x":
            return [self._at(value, y.low), self._at(value, y.high)] * x.holds(value)
        return [self._at(x.low, value), self._at(x.high, value)] * y.holds(value)

    def _stroke(self, places: Sequence[Place]) -> None:
        """Remember a line, so that labels keep off it."""
        for start, end in pairwise(places):
            count = int(abs(end - start) / 3) + 1
            self._ink += [start + (end - start) * step / count for step in range(count)]

    def _draw_label(self, mark: Point | Guide) -> None:
        [size] = self._canvas.sizes([mark.label])
        if isinstance(mark, Point):
            visible = self._x.holds(mark.x) and self._y.holds(mark.y)
            anchors = [self._at(mark.x, mark.y)] * visible
        elif ends := self._ends(mark):
            anchors = [ends[1] + (ends[0] - ends[1]) * part for part in (0, 1, 0.25, 0.75, 0.5)]
        else:
            anchors = []
        reach = size / 2 + 3 + 3j
        boxes = [
            Box(anchor + complex(across * reach.real, up * reach.imag), size)
            for anchor in anchors
            for across, up in ((1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1.3), (0, 1.3))
        ]
        if boxes:
            box = min(boxes, key=self._clashes)
            self._labels.append(box)
            self._canvas.label(mark.label, box.centre)

    def _clashes(self, box: Box) -> int:
        inside = Box(self._corner + self._size / 2, self._size - box.size).holds(box.centre)
        return (
            sum(box.holds(place, 1.5) for place in self._ink)
            + 30 * sum(box.meets(other, 1) for other in self._labels)
            + 20 * (not inside)
        )

    def _draw_axes(self) -> None:
        canvas, corner, size = self._canvas, self._corner, self._size
        origin = corner + 1j * size.imag
        canvas.line([corner, origin, corner + size])
        lowest = 0.0
        for value, text in self._x.ticks:
            at, [extent] = self._at(value, self._y.low), canvas.sizes([text])
            canvas.line([at, at + 2.5j])
            canvas.label(text, at + 1j * max(9, 5 + extent.imag / 2))
            lowest = max(lowest, extent.imag)
        for value, text in self._y.ticks:
            at = self._at(self._x.low, value)
            canvas.line([at, at - 2.5])
            canvas.label(text, at - 5 - canvas.sizes([text])[0].real / 2)
        panel = self._panel
        canvas.label(panel.x.label, origin + size.real / 2 + 1j * (15 + max(lowest, 7)))
        # A single symbol reads better upright.
        [extent] = canvas.sizes([panel.y.label])
        beside = corner + 0.5j * size.imag - self._tick_width() - 14
        canvas.label(panel.y.label, beside, turned=extent.real > 12)
        canvas.label(panel.title, corner + size.real / 2 - 11j)


def _defined_runs(*series: Iterable[float]) -> list[list[tuple[float, ...]]]:
    """The samples, cut where any is not finite."""
    samples = [tuple(map(float, sample)) for sample in zip(*series, strict=True)]
    groups = groupby(samples, key=lambda sample: all(map(math.isfinite, sample)))
    return [list(run) for finite, run in groups if finite]


def _clipped(
    points: list[tuple[float, float]], x: Scale, y: Scale
) -> list[list[tuple[float, float]]]:
    """The parts of a line that lie within the limits (Liang and Barsky's method)."""
    parts: list[list[tuple[float, float]]] = []
    joined = False
    for start, end in pairwise(points):
        enter, leave = 0.0, 1.0
        for scale, a, b in zip((x, y), start, end, strict=True):
            if a != b:
                near, far = sorted(((scale.low - a) / (b - a), (scale.high - a) / (b - a)))
                enter, leave = max(enter, near), min(leave, far)
            elif not scale.holds(a):
                leave = -1
        if enter <= leave:
            first, last = (
                (start[0] + (end[0] - start[0]) * t, start[1] + (end[1] - start[1]) * t)
                for t in (enter, leave)
            )
            if not joined:
                parts.append([first])
            parts[-1].append(last)
        joined = enter <= leave == 1
    return parts
