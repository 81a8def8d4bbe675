"""Numerical integration. An integral that has not visibly converged is undefined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, pairwise, product
from typing import TypeAlias

import numpy as np

from derivations.numeric import linear
from derivations.numeric.arithmetic import Arithmetic, Array, is_finite, rough, total, transposed
from derivations.numeric.scope import Scope

Integrand: TypeAlias = Callable[[Scope, Array], Array]
"""From a widened scope and points along its new axis, to the values there."""

ACCURACY = (1e-7, 1e-16, 1e-26)
"""The relative error that each arithmetic's quadrature stays under."""

_STEPS = (1 / 10, 1 / 20, 1 / 40)
_REACH = (3.6, 4.4, 4.9)
_SCAN = 0.5 * np.sinh(np.linspace(-6, 6, 96) + 0.013)
_MOST_KINKS = 6


@cache
def _rule(numbers: Arithmetic, endless: bool) -> tuple[Array, Array]:
    """Double-exponential offsets and weights: exp-sinh on a ray, tanh-sinh on the unit interval.

    On the interval, a negative offset counts back from the upper end, which keeps its digits.
    """
    step = _STEPS[numbers.level] / (1.6 if endless else 1)
    half = 2 * int(_REACH[numbers.level] / step / 2)
    times = numbers.array(np.arange(-half, half + 1)) * step
    inner = numbers.pi / 2 * numbers.apply("sinh", times)
    slope = numbers.pi / 2 * numbers.apply("cosh", times) * step
    if endless:
        offsets = numbers.apply("exp", inner)
        return offsets, offsets * slope
    near = 1 / (1 + numbers.apply("exp", 2 * abs(inner)))
    return np.where(times > 0, -near, near), 2 * slope * near * (1 - near)


def _sample(integrand: Integrand, points: Array, scope: Scope) -> Array:
    return scope.spread(integrand(scope.widened(len(points)), points), len(points))


def _pick(values: Array, place: Array) -> Array:
    values, place = np.broadcast_arrays(values, place[None])
    return np.asarray(np.take_along_axis(values, place[:1], 0)[0])


def _bulk(integrand: Integrand, grid: Array, scope: Scope) -> tuple[Array, Array]:
    """Roughly where the integrand is largest, and how wide it is there."""
    sizes = abs(rough(_sample(integrand, scope.numbers.array(grid), scope)))
    sizes = np.where(np.isfinite(sizes), sizes, 0).max(axis=(-2, -1), keepdims=True)
    masses = sizes * np.gradient(grid, axis=0)
    peak = masses.argmax(axis=0)
    width = np.nan_to_num(masses.sum(axis=0) / _pick(sizes, peak), nan=1, posinf=1)
    # Rounded, so that the nodes stay put under the small steps of a derivative.
    return _pick(grid, peak), 2.0 ** np.round(np.log2(np.clip(width, 1e-2, 1e2)))


def _dip(grid: Array, values: Array) -> Array | None:
    """The vertex of a parabola through the values nearest zero, if two roots may hide there."""
    place = np.clip(np.nan_to_num(abs(values), nan=np.inf).argmin(axis=0), 1, len(grid) - 2)
    (a, b, c), (f, g, h) = ([_pick(x, place + k) for k in (-1, 0, 1)] for x in (grid, values))
    turning = (g - f) * (h - g) < 0
    if not turning.any():
        return None
    left, right = (b - a) * (g - h), (b - c) * (g - f)
    vertex = b - ((b - a) * left - (b - c) * right) / (2 * (left - right))
    return np.where(turning, vertex, b)


def _roots(function: Integrand, grid: Array, scope: Scope) -> list[Array]:
    """Where a function changes sign, by the Illinois method; NaN in worlds with fewer roots."""
    numbers = scope.numbers
    points = numbers.array(grid)
    values = _sample(function, points, scope)
    if values.shape[-2:] == (1, 1) and (dip := _dip(grid, rough(values))) is not None:
        grid = np.sort(
            np.concatenate([np.broadcast_to(grid, (len(grid), *dip.shape)), dip[None]]), axis=0
        )
        points = numbers.array(grid)
        values = _sample(function, points, scope)
    changes = (values[:-1] > 0) != (values[1:] > 0)
    changes &= is_finite(values[:-1]) & is_finite(values[1:])
    order = changes.cumsum(axis=0)
    roots = []
    for k in range(1, min(int(order.max()), _MOST_KINKS) + 1):
        found, place = (order == k).any(axis=0), (order == k).argmax(axis=0)
        a, b, at_a, at_b = (_pick(x, place + side) for x in (points, values) for side in (0, 1))
        for _ in range(12 + 4 * numbers.level):
            c = np.where(at_a == at_b, b, (a * at_b - b * at_a) / (at_b - at_a))
            if (numbers.close(c, b) | ~found).all():
                break
            at_c = _sample(function, c[None], scope)[0]
            crossed = (at_c > 0) != (at_b > 0)
            a, at_a = np.where(crossed, b, a), np.where(crossed, at_b, at_a / 2)
            b, at_b = c, at_c
        root = numbers.only(found, c)
        roots += [root[..., i, j, None, None] for i, j in np.ndindex(root.shape[-2:])]
    return roots


def _piece(integrand: Integrand, points: Array, weights: Array, scope: Scope) -> list[Array]:
    """The sum, its estimated error and the sum of magnitudes."""
    parts = _sample(integrand, points, scope) * weights
    parts = np.where(weights == 0, weights, parts)
    scope.spend(6 * parts.size)
    usable = is_finite(parts)
    parts = np.where(usable, parts, scope.numbers.number(0))
    sizes = abs(rough(parts))
    mass, value = sizes.sum(axis=0), parts.sum(axis=0)
    # Overflow far out is harmless if the integrand had died away before it.
    beside = np.ones_like(usable)
    beside[1:-1] = ~(usable[:-2] & usable[2:])
    lost = np.where(usable.any(axis=0), (sizes * beside).max(axis=0), np.inf)
    return [value, abs(rough(value - 2 * parts[::2].sum(axis=0))), lost, mass]


def integrate(
    integrand: Integrand, lower: Array, upper: Array, kinks: Sequence[Integrand], scope: Scope
) -> Array:
    """A signed integral in one variable, cut at the peak and wherever a kink is zero."""
    numbers, scope = scope.numbers, scope.guard()
    scope.worlds.note_error(ACCURACY[numbers.level])
    backwards = lower > upper
    lower, upper = np.where(backwards, upper, lower), np.where(backwards, lower, upper)
    low, high = rough(lower), rough(upper)
    from_far, to_far = bool(np.isinf(low).any()), bool(np.isinf(high).any())
    if from_far or to_far:
        grid = np.clip(scope.along(_SCAN), low, high)
        centre, width = _bulk(integrand, grid, scope)
        inside = [numbers.array(centre)]
    else:
        grid, width, inside = low + (high - low) * scope.along(np.linspace(0, 1, 33)), low, []
    inside += [root for kink in kinks for root in _roots(kink, grid, scope)]
    ends = [lower] * (not from_far) + [upper] * (not to_far)
    spare = (ends or inside)[0]
    inside = [np.where((cut > lower) & (cut < upper), cut, spare) for cut in inside]
    cuts = np.sort(np.stack(np.broadcast_arrays(*ends, *inside)), axis=0)

    pieces = []
    offsets, weights = map(scope.along, _rule(numbers, False))
    for start, end in pairwise(cuts):
        if not numbers.close(start, end).all():
            points = np.where(offsets < 0, end, start) + offsets * (end - start)
            pieces.append(_piece(integrand, points, weights * (end - start), scope))
    offsets, weights = map(scope.along, _rule(numbers, True))
    for wanted, start, reach in ((from_far, cuts[0], -width), (to_far, cuts[-1], width)):
        if wanted:
            pieces.append(_piece(integrand, start + offsets * reach, weights * abs(reach), scope))
    if not pieces:
        pieces.append(_piece(integrand, lower + 0 * offsets, 0 * weights, scope))
    value, change, lost, mass = (sum(column[1:], column[0]) for column in zip(*pieces, strict=True))
    mass = mass.max(axis=(-2, -1), keepdims=True)
    # Halving the step about squares the error.
    accuracy = ACCURACY[numbers.level]
    converged = (change <= accuracy**0.55 * mass) & (lost <= accuracy * mass) & (low <= high)
    return numbers.only(converged, np.where(backwards, -value, value))


@cache
def _hermite(numbers: Arithmetic, count: int) -> tuple[Array, Array]:
    """Gauss–Hermite nodes and weights for the standard normal, polished by Newton's method."""
    nodes = numbers.array(np.polynomial.hermite_e.hermegauss(count)[0])
    for _ in range(1 + 3 * numbers.level):
        before, value = 0 * nodes, 1 + 0 * nodes
        for k in range(count):
            before, value = value, nodes * value - k * before
        nodes = nodes - value / (count * before)
    weights = 1 / (before * before)
    return nodes, weights / weights.sum()


def _stencil(count: int) -> Array:
    """The origin, a step each way along each axis, and the four corners of each pair of axes."""
    axes = np.eye(count)
    corners = [
        a * axes[i] + b * axes[j]
        for i, j in combinations(range(count), 2)
        for a, b in product((1, -1), repeat=2)
    ]
    return np.array([np.zeros(count), *axes, *-axes, *corners])


def _normal_rule(count: int, degree: int | None, scope: Scope) -> tuple[Array, Array]:
    """A rule for the standard normal in `count` dimensions, exact up to `degree` if it is known."""
    numbers = scope.numbers
    if degree is not None and 2 <= degree <= 5 and count > 2:
        centre = 18 + count * count - 7 * count
        shares = [2 * centre] + [2 * (4 - count)] * (2 * count) + [1] * (2 * count * (count - 1))
        root = numbers.apply("sqrt", numbers.number(3))
        return numbers.array(_stencil(count)) * root, numbers.array(shares) / 36
    if degree is None:
        orders = (16, 32, 48) if count <= 2 else (8, 14, 20)
        order = orders[numbers.level]
        scope.worlds.note_error(ACCURACY[numbers.level], reliable=False)
    else:
        order = degree // 2 + 1
    scope.reserve(float(order) ** count + order**3)
    nodes, weights = _hermite(numbers, order)
    places = np.indices((order,) * count).reshape(count, -1).T
    return nodes[places], weights[places].prod(axis=1)


def quadratic_model(
    function: Integrand, centre: Array, step: Array, scope: Scope
) -> tuple[Array, Array, Array]:
    """The value, gradient and Hessian of a scalar function of a column, by central differences."""
    count = centre.shape[-2]
    scope.reserve(2 * count**3)
    offsets = scope.along(scope.numbers.array(_stencil(count))[..., None])
    values = np.moveaxis(_sample(function, centre + offsets * step, scope)[..., 0, 0], 0, -1)
    middle = values[..., :1]
    ahead, behind = values[..., 1 : 1 + count], values[..., 1 + count : 1 + 2 * count]
    corners = values[..., 1 + 2 * count :]
    mixed = (corners[..., ::4] - corners[..., 1::4] - corners[..., 2::4] + corners[..., 3::4]) / 4
    hessian = np.empty((*values.shape[:-1], count, count), values.dtype)
    rows, columns = np.triu_indices(count, 1)
    hessian[..., rows, columns] = hessian[..., columns, rows] = mixed
    hessian[..., range(count), range(count)] = ahead + behind - 2 * middle
    return middle[..., None], (ahead - behind)[..., None] / (2 * step), hessian / (step * step)


def _whitener(precision: Array, numbers: Arithmetic) -> Array:
    """A triangular W with WᵀPW = I; undefined unless P is positive definite."""
    count = precision.shape[-1]
    done = precision[..., :0]
    for k in range(count):
        axis = linear.identity(count, numbers)[:, k : k + 1]
        column = axis - done @ (transposed(done) @ (precision @ axis)) if k else axis
        column = column / numbers.apply("sqrt", transposed(column) @ precision @ column)
        done = np.concatenate([done, column], axis=-1)
    return done


def integrate_gaussian(
    integrand: Integrand, log_envelope: Integrand, count: int, degree: int | None, scope: Scope
) -> Array:
    """∫ integrand · exp(log_envelope) over all columns of this length.

    `log_envelope` is quadratic, and the integrand is a polynomial of `degree` if that is known.
    """
    numbers, scope = scope.numbers, scope.guard()
    origin = numbers.array(np.zeros((count, 1)))
    height, slope, hessian = quadratic_model(log_envelope, origin, numbers.number(0.5), scope)
    whitener = _whitener(-hessian, numbers)
    shift = transposed(whitener) @ slope
    volume = linear.diagonal(whitener).prod(axis=-2, keepdims=True) * (2 * numbers.pi) ** (
        count / 2
    )
    nodes, weights = _normal_rule(count, degree, scope)
    scope.spend(2 * len(nodes) * whitener.size)
    points = whitener @ (shift + scope.along(nodes[..., None]))
    mean = (_sample(integrand, points, scope) * scope.along(weights)).sum(axis=0)
    return numbers.finite(mean * volume * numbers.apply("exp", height + total(shift * shift) / 2))
