"""Widths that hold in both engines, and long formulas broken to fit them. Lengths are in em."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from render.document import Emphasis, Math, Run, Text, runs
from render.embedded.typesetter import Size, Typesetter
from render.formula.atoms import Atom, Break, atoms, breaks, fraction_sides, written
from render.formula.tokens import join

# TeX's formulas are a little wider than Typst's, mostly by the space around \left and \right.
_TEX_EXCESS = 1.025
_TEX_BRACKET_EXCESS = 0.36
# Small type is cut wider than a reduction of the text's type.
_TEXT_EXCESS = 1.07

_SIGN_WIDTH, _JOINT, _FRACTION_MARGIN = 1.3, 0.17, 3.0
_LEAST_SCALE = 0.85
_SPACE = 0.36
_HANDWRITING = 1.25
_LEAST_BLANK = Size(18, 2.6)


@dataclass(frozen=True)
class Part:
    """One row of a broken formula. `scale` is below 1 when even this cannot fit."""

    latex: str
    width: float
    indent: int = 0
    scale: float = 1.0

    @property
    def lead(self) -> str:
        return ("", r"\quad", r"\qquad")[self.indent]


class Breaker:
    def __init__(self, typesetter: Typesetter) -> None:
        self._typesetter = typesetter

    def widths(self, formulas: Iterable[str], *, display: bool = True) -> list[float]:
        wanted = list(formulas)
        sizes = self._typesetter.formula_sizes(wanted, display=display)
        return [
            size.width * _TEX_EXCESS
            + _TEX_BRACKET_EXCESS * (latex.count(r"\left") + latex.count(r"\begin"))
            for latex, size in zip(wanted, sizes, strict=True)
        ]

    def text_widths(self, texts: Iterable[Text]) -> list[float]:
        return [size.width * _TEXT_EXCESS for size in self._typesetter.text_sizes(texts)]

    def two_line_width(self, text: Text) -> float:
        """The least width at which the text takes two lines."""
        ends = list(accumulate(each + _SPACE for each in self.text_widths(words(text))))
        return min((max(end, ends[-1] - end) for end in ends), default=0) + _SPACE

    def handwritten(self, latex: str, room: float) -> Size:
        """Enough room to write the formula by hand, and never so little that it gives it away."""
        [size] = self._typesetter.formula_sizes([latex])
        width = _HANDWRITING * size.width
        height = math.ceil(width / room) * (_HANDWRITING * size.height + 0.8)
        return Size(min(max(width, _LEAST_BLANK.width), room), max(height, _LEAST_BLANK.height))

    def broken(self, latex: str, room: float, *, display: bool = True) -> list[Part]:
        """The formula in the fewest rows that break well, each at most `room` wide."""
        [width] = self.widths([latex], display=display)
        if width <= room or room < _FRACTION_MARGIN:
            return [Part(latex, width)]
        row = atoms(latex)
        if display:
            row = [self._stacked(atom, room - _FRACTION_MARGIN) for atom in row]
        places = [Break(0, 0, 0), *breaks(row), Break(len(row), 0, 0)]
        pieces = ["{}" + written(row, a.index, b.index) for a, b in pairwise(places)]
        widths = self.widths(pieces, display=display)
        # The pieces lack the space between them and their brackets' sizes; share that out.
        joint = min(max((width - sum(widths)) / len(widths), 0), _JOINT)
        offsets = [0.0, *accumulate(each + joint for each in widths)]
        for tightening in (1.0, 0.96, 0.9, 0.8):
            chosen = _cheapest(places, offsets, room * tightening)
            formulas = [
                join([a.sign, " " * bool(a.sign), written(row, a.index, b.index)])
                for a, b in pairwise(chosen)
            ]
            widths = self.widths(
                ["{}" * (index > 0) + formula for index, formula in enumerate(formulas)],
                display=display,
            )
            parts = [
                _part(formula, each, _indent(place), room)
                for formula, each, place in zip(formulas, widths, chosen, strict=False)
            ]
            if all(part.scale == 1 for part in parts):
                return parts
            if tightening == 1:
                least_tight = parts
        return least_tight

    def _stacked(self, atom: Atom, room: float) -> Atom:
        """The atom; if it is a fraction far too wide to shrink, with its sides in several rows."""
        fraction = fraction_sides(atom)
        if fraction is None or self.widths([atom.text])[0] * _LEAST_SCALE <= room:
            return atom
        top, bottom, scripts = fraction
        top, bottom = (stack(self.broken(side, room)) for side in (top, bottom))
        return replace(atom, text=rf"\frac{{{top}}}{{{bottom}}}{scripts}")

    def fitted(self, text: Text, room: float) -> Text:
        """The prose, with each formula that is wider than a line split into several."""
        found: list[Run] = []
        for run in runs(text):
            if isinstance(run, Math):
                for index, part in enumerate(self.broken(run.latex, room, display=False)):
                    found += [" ", Math("{}" + part.latex)] if index else [Math(part.latex)]
            else:
                found.append(run)
        return tuple(found)


def words(text: Text) -> list[Text]:
    """The parts of a text that are not broken over lines."""
    found: list[Text] = []
    for run in runs(text):
        if isinstance(run, str):
            found += run.split()
        elif isinstance(run, Emphasis):
            found += [(replace(run, text=word),) for word in run.text.split()]
        else:
            found.append((run,))
    return found


def stack(parts: Sequence[Part]) -> str:
    """The rows as one formula."""
    if len(parts) == 1:
        return parts[0].latex
    rows = r" \\ ".join(f"&{part.lead} {part.latex}" for part in parts)
    return rf"\begin{{aligned}} {rows} \end{{aligned}}"


def _indent(place: Break) -> int:
    """In quads: a row that starts inside brackets is indented further."""
    return 0 if place.index == 0 else 1 + min(place.depth, 1)


def _part(latex: str, width: float, indent: int, room: float) -> Part:
    scale = min(1.0, math.floor(100 * (room - indent) / max(width, 0.01)) / 100)
    return Part(latex, indent + width * scale, indent, scale)


def _cheapest(places: list[Break], offsets: list[float], room: float) -> list[Break]:
    """The breaks, with both ends, whose rows, penalties and unevenness cost least."""
    best: list[tuple[float, int]] = [(0.0, 0)]
    for end in range(1, len(places)):
        options: list[tuple[float, int]] = []
        for start in range(end - 1, -1, -1):
            place = places[start]
            width = offsets[end] - offsets[start] + _indent(place) + _SIGN_WIDTH * bool(place.sign)
            if width > room and options:
                break
            unevenness = 0.4 * (1 - min(width / room, 1)) ** 2
            options.append((best[start][0] + 1 + place.penalty + unevenness, start))
        best.append(min(options))
    chosen = [len(places) - 1]
    while chosen[-1]:
        chosen.append(best[chosen[-1]][1])
    return [places[index] for index in reversed(chosen)]
