"""The numbers that terms are evaluated in: float64, or MPFR numbers in NumPy object arrays."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from statistics import NormalDist
from typing import Any, TypeAlias

import gmpy2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
"""A value has the shape (…, rows, columns), and NaN wherever it is undefined."""

_to_precise = np.frompyfunc(gmpy2.mpfr, 1, 1)

# Reducing a larger angle would take as many bits of π as the angle has.
_LARGEST_ANGLE = 1e300


def _periodic(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda angle: function(angle) if abs(angle) < _LARGEST_ANGLE else gmpy2.nan()


def _rough_quantile(probability: float) -> float:
    return NormalDist().inv_cdf(probability) if 0 < probability < 1 else math.nan


def _quantile(probability: Any) -> Any:
    point = gmpy2.mpfr(_rough_quantile(float(probability)))
    for _ in range(5):
        excess = gmpy2.erfc(-point / gmpy2.sqrt(2)) / 2 - probability
        point -= excess * gmpy2.sqrt(2 * gmpy2.const_pi()) * gmpy2.exp(point * point / 2)
    return point


def _rough_gamma(value: float) -> float:
    try:
        return math.gamma(value)
    except (ValueError, OverflowError):
        return math.nan


def _rough_log_gamma(value: float) -> float:
    return math.lgamma(value) if 0 < value < 1e300 else math.nan


def _floating(function: Callable[[float], float]) -> Callable[[Array], Array]:
    return np.vectorize(function, otypes=[float])


_ELEMENTARY: dict[str, tuple[Callable[[Array], Array], Callable[[Any], Any]]] = {
    "exp": (np.exp, gmpy2.exp),
    "log": (np.log, gmpy2.log),
    "log1p": (np.log1p, gmpy2.log1p),
    "sqrt": (np.sqrt, gmpy2.sqrt),
    "sin": (np.sin, _periodic(gmpy2.sin)),
    "cos": (np.cos, _periodic(gmpy2.cos)),
    "tan": (np.tan, _periodic(gmpy2.tan)),
    "arctan": (np.arctan, gmpy2.atan),
    "sinh": (np.sinh, gmpy2.sinh),
    "cosh": (np.cosh, gmpy2.cosh),
    "tanh": (np.tanh, gmpy2.tanh),
    "artanh": (np.arctanh, gmpy2.atanh),
    "erf": (_floating(math.erf), gmpy2.erf),
    "erfc": (_floating(math.erfc), gmpy2.erfc),
    "gamma": (_floating(_rough_gamma), gmpy2.gamma),
    "log_gamma": (_floating(_rough_log_gamma), lambda x: gmpy2.lngamma(x if x > 0 else math.nan)),
    "digamma": (_floating(lambda x: float(gmpy2.digamma(x))), gmpy2.digamma),
    "normal_quantile": (_floating(_rough_quantile), _quantile),
}


@dataclass(frozen=True)
class Arithmetic:
    """Level 0 is float64. Each higher level has more bits, finer steps and denser quadrature."""

    level: int
    bits: int

    @property
    def epsilon(self) -> float:
        return 2.0**-self.bits

    @property
    def rounding(self) -> float:
        """The relative size below which a difference is put down to rounding."""
        return float(self.epsilon**0.8)

    @contextmanager
    def active(self) -> Iterator[None]:
        with np.errstate(all="ignore"), gmpy2.context(precision=self.bits):
            yield

    def array(self, values: ArrayLike) -> Array:
        floats = np.asarray(values, dtype=float)
        return np.asarray(_to_precise(floats), dtype=object) if self.level else floats

    def number(self, value: Fraction | float) -> Array:
        if self.level:
            exact = gmpy2.mpq(value) if isinstance(value, Fraction) else value
            return np.array([[gmpy2.mpfr(exact)]], dtype=object)
        try:
            return np.array([[float(value)]])
        except OverflowError:
            return np.array([[math.nan]])

    @property
    def pi(self) -> Any:
        return gmpy2.const_pi() if self.level else math.pi

    @property
    def nan(self) -> Any:
        return gmpy2.nan() if self.level else math.nan

    def apply(self, name: str, values: Array) -> Array:
        rough, precise = _ELEMENTARY[name]
        result: Array = np.frompyfunc(precise, 1, 1)(values) if self.level else rough(values)
        return result

    def only(self, defined: Array, values: Array) -> Array:
        """The values, made undefined wherever `defined` is false."""
        return values if defined.all() else np.where(defined, values, self.nan)

    def finite(self, values: Array) -> Array:
        """Overflow and division by zero are undefined, so that 1/∞ never passes for 0."""
        return self.only(is_finite(values), values)

    def close(self, first: Array, second: Array) -> Array:
        return np.asarray(abs(first - second) <= self.rounding * abs(first), dtype=bool)


FLOAT, PRECISE, FINEST = Arithmetic(0, 52), Arithmetic(1, 256), Arithmetic(2, 512)


def rough(values: Array) -> Array:
    return values.astype(float, copy=False)


def is_finite(values: Array) -> Array:
    if values.dtype == object:
        return np.asarray(np.frompyfunc(gmpy2.is_finite, 1, 1)(values), dtype=bool)
    return np.asarray(np.isfinite(values))


def is_scalar(value: Array) -> bool:
    return value.shape[-2:] == (1, 1)


def transposed(value: Array) -> Array:
    return value.swapaxes(-1, -2)


def total(value: Array) -> Array:
    """The sum of the entries of each matrix."""
    return np.asarray(value.sum(axis=(-2, -1), keepdims=True))


def largest(*values: Array) -> Array:
    """The entrywise maximum. NumPy's own loses a NaN in an object array."""
    return reduce(lambda a, b: np.where((a > b) | (a != a), a, b), values)


def padded(value: Array, axes: int) -> Array:
    return value.reshape((1,) * (axes - value.ndim) + value.shape)


def aligned(*values: Array) -> list[Array]:
    """The values with the same leading axes; each keeps its rows and columns."""
    batch = np.broadcast_shapes(*(value.shape[:-2] for value in values))
    return [np.broadcast_to(value, batch + value.shape[-2:]) for value in values]
