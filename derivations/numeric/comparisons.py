"""A statement, evaluated to comparisons of arrays that are joined by "and" and "or".

Truth is 1, 0, or NaN where it is undefined or cannot be told.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Literal, TypeAlias

import numpy as np

from derivations import terms as t
from derivations.numeric import domains, linear
from derivations.numeric.arithmetic import Array, is_finite, padded, rough, total, transposed
from derivations.numeric.scope import Scope, Undecidable


@dataclass(frozen=True)
class Comparison:
    """`gap` against zero in every entry; for "!=", in some entry."""

    gap: Array
    sign: Literal["=", "!=", "<", "<="]
    scale: Array
    """The size of what was compared, against which the gap is small or large."""
    present: Array | None = None
    """Where the comparison applies, if not everywhere."""


@dataclass(frozen=True)
class Junction:
    kind: Literal["and", "or"]
    parts: tuple[Tree, ...]


Tree: TypeAlias = Comparison | Junction


def compare(statement: t.Term, scope: Scope) -> Tree:
    match statement:
        case t.And(parts) | t.Or(parts):
            trees = tuple(compare(part, scope) for part in parts)
            return Junction("and" if isinstance(statement, t.And) else "or", trees)
        case t.Relation(left, "iff", right):
            return _between(truth(left, scope), "=", truth(right, scope))
        case t.Relation(left, "implies", right):
            applies = truth(left, scope) != 0
            return _where(compare(right, scope.guard()), applies) if applies.any() else _all()
        case t.Relation(_, "const" | "propto"):
            raise Undecidable("a relation up to a constant cannot be a condition")
        case t.Relation(left, "prec" | "preceq" | "succ" | "succeq" as sign, right):
            gap = scope(left) - scope(right)
            return _definite(gap if "succ" in sign else -gap, not sign.endswith("eq"), scope)
        case t.Relation(left, sign, right):
            return _between(scope(left), sign, scope(right), _summands(statement, scope))
        case t.Within(element, domain):
            return _within(scope(element), domain, scope)
        case t.Every(body, variable, domain):
            values, present = domains.examples(domain, scope)
            cases = zip(values, scope.spread(present, len(values)), strict=True)
            trees = tuple(_where(compare(body, scope.bind(variable, v)), p) for v, p in cases)
            return Junction("and", trees)
        case t.Property():
            return _property(statement, scope)
    raise Undecidable(f"{statement} is not a statement that can be tested")


def _summands(relation: t.Relation, scope: Scope) -> list[Array]:
    sums = (side for side in (relation.left, relation.right) if isinstance(side, t.Add))
    return [scope(part) for side in sums for part in side.terms]


def _between(left: Array, sign: str, right: Array, parts: list[Array] | None = None) -> Comparison:
    if sign in (">", ">="):
        left, right = right, left
    sizes = [abs(rough(value)) for value in (left, right, *(parts or ()))]
    scale = reduce(np.maximum, sizes)
    if sign in ("=", "!="):
        scale = scale.max(axis=(-2, -1), keepdims=True)
        gap = left - right
        return Comparison(
            gap, "=" if sign == "=" else "!=", np.where(np.isinf(scale), np.nan, scale)
        )
    scale = np.where(np.isinf(scale), 1, scale)
    return Comparison(left - right, "<=" if sign.endswith("=") else "<", scale)


def _where(tree: Tree, present: Array) -> Tree:
    if present.all():
        return tree
    if isinstance(tree, Junction):
        return Junction(tree.kind, tuple(_where(part, present) for part in tree.parts))
    both = present if tree.present is None else present & tree.present
    return Comparison(tree.gap, tree.sign, tree.scale, both)


def _all(*parts: Tree) -> Tree:
    return Junction("and", parts)


def _whole(value: Array) -> Tree:
    return _between(value, "=", np.round(rough(value)))


def _within(value: Array, domain: t.Domain, scope: Scope) -> Tree:
    domain = domains.resolved(domain, scope)
    if isinstance(domain, t.Interval):
        return _all(
            _between(scope(domain.lower), "<" if domain.lower_open else "<=", value),
            _between(value, "<" if domain.upper_open else "<=", scope(domain.upper)),
        )
    if isinstance(domain, t.Range):
        lower, upper = scope(domain.lower), scope(domain.upper)
        return _all(_whole(value), _between(lower, "<=", value), _between(value, "<=", upper))
    options = domains.listed(domain, scope)[0]
    entries = [value]
    if options.shape[-2:] == (1, 1):
        entries = [value[..., i, j, None, None] for i, j in np.ndindex(value.shape[-2:])]
    return _all(*(Junction("or", tuple(_between(e, "=", o) for o in options)) for e in entries))


def _definite(matrix: Array, strictly: bool, scope: Scope) -> Tree:
    scope.before_decomposing(matrix, linear.SPECTRAL_PASSES)
    values = linear.eigensystem(matrix, scope.numbers)[0]
    scale = abs(rough(values)).max(axis=-1, keepdims=True)
    signs = Comparison(-values, "<" if strictly else "<=", scale)
    return _all(_between(matrix, "=", transposed(matrix)), signs)


def _property(statement: t.Property, scope: Scope) -> Tree:
    value, numbers, name = scope(statement.subject), scope.numbers, statement.name
    rows, columns = value.shape[-2:]
    zero, one, flipped = numbers.number(0), numbers.number(1), transposed(value)
    if name == "integer":
        return _whole(value)
    if name == "simplex":
        return _all(_between(zero, "<=", value), _between(total(value), "=", one))
    if name in ("diagonal", "lower_triangular", "upper_triangular"):
        return _between(value, "=", np.where(pattern(name, rows, columns), value, zero))
    scope.before_decomposing(
        value, linear.SPECTRAL_PASSES if "rank" in name or name == "invertible" else 1
    )
    if name == "orthonormal_columns" or (name == "orthogonal" and rows == columns):
        return _between(flipped @ value, "=", linear.identity(columns, numbers))
    needed = {"full_rank": min(rows, columns), "full_column_rank": columns, "full_row_rank": rows}
    if name in needed or (name == "invertible" and rows == columns):
        return _between(linear.rank(value, numbers), "=", numbers.number(needed.get(name) or rows))
    if rows != columns:
        return _between(zero, "=", one)
    if name in ("symmetric", "idempotent"):
        return _between(value, "=", flipped if name == "symmetric" else value @ value)
    return _definite(value, name == "positive_definite", scope)


def pattern(name: str, rows: int, columns: int) -> Array:
    """Where a diagonal or triangular matrix may have entries."""
    row, column = np.indices((rows, columns))
    patterns = {"diagonal": row == column, "lower_triangular": row >= column}
    return np.asarray(patterns.get(name, row <= column))


def leaves(tree: Tree) -> Iterator[Comparison]:
    if isinstance(tree, Comparison):
        yield tree
    else:
        for part in tree.parts:
            yield from leaves(part)


def _both(values: Array, axis: int | tuple[int, int]) -> Array:
    """Kleene's "and": false beats unknown, and unknown beats true."""
    return np.where((values == 0).any(axis=axis), 0.0, values.min(axis=axis))


def decide(tree: Tree, signs: Callable[[Comparison], Array]) -> Array:
    """The truth of a tree, from the sign of each gap: −1, 0, 1 or NaN."""
    if isinstance(tree, Junction):
        parts = [decide(part, signs) for part in tree.parts]
        parts = parts or [np.full((1, 1), float(tree.kind == "and"))]
        stacked = np.stack(np.broadcast_arrays(*parts))
        return _both(stacked, 0) if tree.kind == "and" else 1 - _both(1 - stacked, 0)
    sign = signs(tree)
    holds = sign < 0 if tree.sign == "<" else sign <= 0 if tree.sign == "<=" else sign == 0
    result = _both(np.where(np.isnan(sign), np.nan, holds), (-2, -1))[..., None, None]
    result = 1 - result if tree.sign == "!=" else result
    return result if tree.present is None else np.where(tree.present, result, 1.0)


def within_tolerance(tolerance: float) -> Callable[[Comparison], Array]:
    def signs(leaf: Comparison) -> Array:
        small = np.asarray(abs(leaf.gap) <= tolerance * leaf.scale, dtype=bool)
        sign = np.where(leaf.gap > 0, 1.0, -1.0)
        return np.where(
            (leaf.gap == leaf.gap) & (leaf.scale >= 0), np.where(small, 0, sign), np.nan
        )

    return signs


def truth(statement: t.Term, scope: Scope) -> Array:
    """Of a condition, with ties up to rounding."""
    return decide(compare(statement, scope), within_tolerance(scope.numbers.rounding))


def violation(tree: Tree, floor: float = 0.0) -> Array:
    """For each world, by what share of its scale the statement fails; negative for slack.

    Adding a floor to the scale sets rounding noise around zero aside, to rank worlds only.
    """
    if isinstance(tree, Junction):
        parts = [violation(part, floor) for part in tree.parts]
        parts = parts or [np.full(1, -1.0 if tree.kind == "and" else 1.0)]
        return np.asarray(reduce(np.maximum if tree.kind == "and" else np.fmin, parts))
    share = rough(tree.gap) / (tree.scale + floor + 1e-300)
    share = np.where(is_finite(share), share, np.sign(share))
    worst = (abs(share) if tree.sign in ("=", "!=") else share).max(axis=(-2, -1), keepdims=True)
    if tree.sign == "!=":
        worst = -worst
    if tree.sign in ("<", "!="):
        worst = np.where(abs(worst) < 1e-14, 1.0, worst)
    if tree.present is not None:
        worst = np.where(tree.present, worst, -1.0)
    return np.asarray(padded(worst, 3)[:, 0, 0])
