"""The value of every node, in any arithmetic."""

from __future__ import annotations

import math
import zlib
from functools import reduce
from operator import mul
from types import MappingProxyType

import numpy as np

from derivations import terms as t
from derivations.numeric import calculus, comparisons, distributions, functions, inference, linear
from derivations.numeric.arithmetic import (
    FINEST,
    Array,
    aligned,
    is_scalar,
    largest,
    padded,
    rough,
    total,
    transposed,
)
from derivations.numeric.extrema import extremum
from derivations.numeric.scope import Rule, Scope, Undecidable, place_of

_HIGHEST_MATRIX_POWER = 1000


def label_code(label: t.Label) -> float:
    """A number that no ordinary value equals."""
    return 1000 + (zlib.crc32(label.name.encode()) + 0.5) / 2**22


def _number(term: t.Number, scope: Scope) -> Array:
    value = scope.numbers.number(term.value)
    digits = max(term.value.numerator, term.value.denominator).bit_length()
    return scope.moderate(term, value) if digits > 150 else value


def _constant(term: t.Constant, scope: Scope) -> Array:
    numbers = scope.numbers
    if term.name == "e":
        return numbers.apply("exp", numbers.number(1))
    return numbers.number(numbers.pi if term.name == "pi" else math.inf)


def _meaning(term: t.Variable | t.Apply, scope: Scope) -> Array | None:
    meaning = scope.worlds.plan.meaning(term)
    if meaning is None:
        return None
    return _fitted(scope(meaning), term, scope) if meaning == t.ZERO else scope(meaning)


def _fitted(value: Array, like: t.Term, scope: Scope) -> Array:
    """A bare zero takes the shape of its place."""
    return np.broadcast_to(value, value.shape[:-2] + scope.sizes(like.shape))


def _symbol(term: t.Symbol, scope: Scope) -> Array:
    value = scope.bound.get(term)
    if value is None:
        value = _meaning(term, scope)
    return scope.worlds.value(term)[:, 0] if value is None else value


def _member(term: t.Member, scope: Scope) -> Array:
    indices = [rough(scope(index)) for index in term.indices]
    bindings = [
        (reduce(np.logical_and, map(np.equal, indices, places)), bound)
        for other, places, bound in scope.members
        if other.family == term.family
    ]
    bindings = [(same, bound) for same, bound in bindings if same.any()]
    if bindings and bindings[-1][0].all():
        return bindings[-1][1]
    value = _meaning(term, scope)
    if value is None:
        members, (place, inside) = scope.worlds.value(term.family), scope.member_place(term)
        value = scope.numbers.only(inside, members[np.arange(len(members)), place])
    for same, bound in bindings:
        value = np.where(same, bound, value)
    return value


def _take(value: Array, index: Array, axis: int, scope: Scope) -> Array:
    place, fits = place_of(index, value.shape[axis])
    axes = max(value.ndim, place.ndim)
    taken = np.take_along_axis(padded(value, axes), padded(place, axes), axis)
    return scope.numbers.only(fits, taken)


def _entry(term: t.Entry, scope: Scope) -> Array:
    if len(term.indices) == 1:
        axis = -2 if term.base.shape.is_column else -1
        return _take(scope(term.base), rough(scope(term.indices[0])), axis, scope)
    row, column = scope.position(term)
    return _take(_take(scope(term.base), row, -2, scope), column, -1, scope)


def _slice(term: t.Slice, scope: Scope) -> Array:
    axis = -2 if term.axis == "row" else -1
    return _take(scope(term.base), rough(scope(term.index)), axis, scope)


def _filled(term: t.Ones | t.Zeros, scope: Scope) -> Array:
    return scope.numbers.array(np.full(scope.sizes(term.size), isinstance(term, t.Ones)))


def _matrix(term: t.Matrix, scope: Scope) -> Array:
    width = len(term.rows[0])
    cells = aligned(*(scope(cell) for row in term.rows for cell in row))
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    widths = [max(cell.shape[-1] for cell in column) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        lead = (*row[0].shape[:-2], max(cell.shape[-2] for cell in row))
        blocks = [np.broadcast_to(cell, (*lead, n)) for cell, n in zip(row, widths, strict=True)]
        lines.append(np.concatenate(blocks, axis=-1))
    return np.concatenate(lines, axis=-2)


def _add(term: t.Add, scope: Scope) -> Array:
    values = [scope(part) for part in term.terms]
    result: Array = sum(values[1:], values[0])
    if scope.numbers == FINEST:
        # A sign or a case that is decided by what rounding left over must not accuse anyone.
        cancelled = abs(result) < scope.numbers.rounding * abs(values[0])
        return np.where(cancelled, 0 * result, result)
    return result


def _times(left: Array, right: Array, scope: Scope) -> Array:
    if is_scalar(left) or is_scalar(right):
        return np.asarray(left * right)
    entries = max(left.size // left.shape[-1] * right.shape[-1], right.size)
    scope.reserve(entries)
    scope.spend(entries * left.shape[-1] * (1.5 if scope.numbers.level else 0.2))
    return np.asarray(left @ right)


def _divide(term: t.Div, scope: Scope) -> Array:
    denominator = scope(term.denominator)
    nonzero = denominator != 0
    if not (nonzero.all() or functions.may_underflow(term.denominator, scope)):
        scope.require(nonzero, lambda: t.Relation(term.denominator, "!=", t.ZERO))
    return scope.numbers.only(nonzero, scope(term.numerator) / denominator)


def _power(term: t.Pow, scope: Scope) -> Array:
    numbers, exponent = scope.numbers, scope(term.exponent)
    if term.base == t.EULER:
        return scope(t.Call("exp", (term.exponent,)))
    base = scope(term.base)
    if term.exponent == t.TWO:
        return _times(base, base, scope)
    whole = functions.is_whole(exponent)
    if is_scalar(base):
        scope.require(~(base < 0) | whole, lambda: t.Relation(term.base, ">=", t.ZERO))
        scope.require((base != 0) | ~(exponent < 0), lambda: t.Relation(term.base, "!=", t.ZERO))
        value = numbers.finite(functions.power(numbers, base, exponent))
        if (base > 0).all():
            scope.moderate(term, value)
        if t.names_in(term.exponent):
            scope.watch(lambda: np.where(base == 0, 1, value / (1 + value * value)))
        return value
    scope.before_decomposing(base, 3 if whole.all() else linear.SPECTRAL_PASSES)
    powers = sorted({int(power) for power in rough(exponent)[whole & (abs(exponent) < math.inf)]})
    if whole.all() and len(powers) == 1:
        return _whole_power(term.base, powers[0], scope)
    result = base if whole.all() else _spectral_power(term.base, exponent, scope)
    for power in powers:
        result = np.where(exponent == power, _whole_power(term.base, power, scope), result)
    return result


def _whole_power(matrix: t.Term, power: int, scope: Scope) -> Array:
    if abs(power) > _HIGHEST_MATRIX_POWER:
        raise Undecidable("a matrix power is too high to evaluate; write a symbol for it")
    base = scope(matrix)
    if power < 0:
        defined = (base == base).all(axis=(-2, -1), keepdims=True)
        base = linear.inverse(base, scope.numbers)
        scope.require((base == base) | ~defined, lambda: t.Property(matrix, "invertible"))
    if not power:
        return np.asarray(linear.identity(base.shape[-1], scope.numbers) + 0 * base)
    result = base
    for bit in f"{abs(power):b}"[1:]:
        result = _times(result, result, scope)
        result = _times(result, base, scope) if bit == "1" else result
    return result


def _spectral_power(matrix: t.Term, exponent: Array, scope: Scope) -> Array:
    numbers, base = scope.numbers, scope(matrix)
    values, vectors = linear.eigensystem(base, numbers)
    definite = distributions.is_symmetric(base, scope) & (values[..., :1] > 0)
    scope.require(definite, lambda: t.Property(matrix, "positive_definite"))
    return numbers.only(definite, (vectors * values**exponent) @ transposed(vectors))


def _norm(term: t.Norm, scope: Scope) -> Array:
    value, numbers = scope(term.operand), scope.numbers
    if term.order == "2":
        return functions.euclidean(numbers, value)
    if term.order == "1":
        return total(abs(value))
    if term.order == "inf":
        return largest(*functions.entries(abs(value)))
    value = value if value.shape[-2] >= value.shape[-1] else transposed(value)
    scope.before_decomposing(value, linear.SPECTRAL_PASSES)
    squares = linear.eigensystem(transposed(value) @ value, numbers)[0]
    return numbers.apply("sqrt", squares[..., -1:])


def _apply(term: t.Apply, scope: Scope) -> Array:
    if term.primes:
        return calculus.primed(term, scope)
    value = _meaning(term, scope)
    return functions.arbitrary(term, scope) if value is None else value


def _cases(term: t.Cases, scope: Scope) -> Array:
    numbers, inner = scope.numbers, scope.guard()
    result = _fitted(numbers.number(math.nan), term, scope)
    open_ = np.ones((1, 1), bool)
    for value, condition in term.branches:
        truth = np.ones((1, 1)) if condition is None else comparisons.truth(condition, inner)
        chosen = open_ & (truth == 1)
        # A case that never applies is not evaluated, and so a recursive definition ends.
        if chosen.any():
            result = np.where(chosen, inner(value), result)
        open_ = open_ & (truth == 0)
    return result


def _at(term: t.At, scope: Scope) -> Array:
    value = _fitted(scope(term.value), term.variable, scope)
    nearest = scope.worlds.nearest
    result = scope.bind(term.variable, value)(term.body)
    if t.INFINITY in t.walk(term.value):
        # At infinity a function is meant to have reached its limit.
        scope.worlds.nearest = nearest
    return result


def _product(term: t.Product, scope: Scope) -> Array:
    factors, present = calculus.over_domain(term, scope)
    one = linear.identity(factors.shape[-1], scope.numbers)
    return reduce(lambda left, right: _times(left, right, scope), np.where(present, factors, one))


def _remainder(term: t.BigO, _: Scope) -> Array:
    raise Undecidable(f"{term} has no value here; it can stand in an equation")


_RULES: dict[type, Rule] = {
    t.Number: _number,
    t.Constant: _constant,
    t.Label: lambda term, scope: scope.numbers.number(label_code(term)),
    t.Symbol: _symbol,
    t.Member: _member,
    t.Entry: _entry,
    t.Slice: _slice,
    t.Identity: lambda term, scope: linear.identity(scope.sizes(term.shape)[0], scope.numbers),
    t.Ones: _filled,
    t.Zeros: _filled,
    t.Matrix: _matrix,
    t.Add: _add,
    t.Neg: lambda term, scope: -scope(term.operand),
    t.Mul: lambda term, scope: reduce(lambda a, b: _times(a, b, scope), map(scope, term.factors)),
    t.Hadamard: lambda term, scope: reduce(mul, map(scope, term.factors)),
    t.Div: _divide,
    t.Pow: _power,
    t.Transpose: lambda term, scope: transposed(scope(term.operand)),
    t.Norm: _norm,
    t.Call: functions.call,
    t.Apply: _apply,
    t.Cases: _cases,
    t.Indicator: lambda term, scope: scope.numbers.array(comparisons.truth(term.condition, scope)),
    t.Sum: calculus.summation,
    t.Product: _product,
    t.Integral: calculus.integral,
    t.Extremum: extremum,
    t.Derivative: calculus.derivative,
    t.At: _at,
    t.BigO: _remainder,
    t.Density: lambda term, scope: distributions.density(
        term.distribution, scope(term.point), scope
    ),
    t.Cumulative: distributions.cumulative,
    t.Outcome: lambda term, scope: scope(term.value),
    t.Probability: inference.probability,
    t.Moment: inference.moment,
    t.Divergence: inference.divergence,
    t.Entropy: inference.entropy,
}
RULES = MappingProxyType(_RULES)
