"""The limits and ticks of a panel's axes."""

from __future__ import annotations

import math
from dataclasses import dataclass

from render.document import Axis, Band, Curve, Guide, Math, Note, Panel, Point, Region, Text
from render.errors import RenderError


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: tuple[tuple[float, Text], ...]

    def fraction(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def holds(self, value: float) -> bool:
        return bool(-1e-9 <= self.fraction(value) <= 1 + 1e-9)

    def clamped(self, value: float) -> float:
        return min(max(value, self.low), self.high)


def scales(panel: Panel, size: complex) -> tuple[Scale, Scale]:
    xs: list[float] = []
    ys: list[float] = []
    for mark in panel.marks:
        match mark:
            case Curve(x, y) | Region(x, y) if len(x) != len(y):
                raise RenderError(f"a curve has {len(x)} values of x and {len(y)} of y")
            case Region(x, _, y) if len(x) != len(y):
                raise RenderError(f"a region has {len(x)} values of x and {len(y)} of y")
            case Curve(x, y):
                xs.extend(x)
                ys.extend(y)
            case Region(x, lower, upper):
                xs.extend(x)
                ys.extend([*lower, *upper])
            case Band(start, end):
                xs += [start, end]
            case Point(across, up) | Note(across, up):
                xs.append(across)
                ys.append(up)
            case Guide(axis, value):
                (xs if axis == "x" else ys).append(value)
    return _scale(panel.x, xs, size.real / 36, 0), _scale(panel.y, ys, size.imag / 26, 0.05)


def _scale(axis: Axis, values: list[float], most_ticks: float, padding: float) -> Scale:
    finite = [float(value) for value in values if math.isfinite(value)] or [0.0, 1.0]
    low, high = min(finite), max(finite)
    margin = padding * (high - low) if high > low else max(abs(low), 1) / 2
    low, high = axis.limits or (low - margin * (low != 0 or low == high), high + margin)
    if not (low < high and math.isfinite(high - low)):
        raise RenderError(f"an axis cannot run from {low} to {high}")
    ticks = _round_ticks(low, high, most_ticks) if axis.ticks is None else axis.ticks
    scale = Scale(low, high, ())
    return Scale(low, high, tuple(tick for tick in ticks if scale.holds(tick[0])))


def _round_ticks(low: float, high: float, most: float) -> tuple[tuple[float, Text], ...]:
    least_step = (high - low) / most
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least_step)
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return tuple((count * step, (Math(_number(count * step)),)) for count in counts)


def _number(value: float) -> str:
    digits, _, exponent = f"{value:.6g}".partition("e")
    return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits
