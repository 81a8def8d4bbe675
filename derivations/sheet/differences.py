"""Numerical derivatives, for checks that share nothing with a derivation."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def finite_differences(
    function: Callable[[Array], ArrayLike], point: ArrayLike, step: float = 1e-5
) -> Array:
    """Central differences, with the axes of the value first and those of the point last.

    So a scalar function gives its gradient, and a vector function of a vector its Jacobian.
    """
    centre = np.asarray(point, dtype=float)
    nudges = step * np.eye(centre.size).reshape(-1, *centre.shape)
    rises = [np.subtract(function(centre + nudge), function(centre - nudge)) for nudge in nudges]
    slopes = np.stack(rises, axis=-1) / (2 * step)
    return np.reshape(slopes, (*slopes.shape[:-1], *centre.shape))
