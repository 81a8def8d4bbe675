"""A batch of worlds: the value of every name, made from free numbers as the plan says."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from derivations import terms as t
from derivations.numeric import comparisons, domains, functions, linear
from derivations.numeric.arithmetic import (
    FLOAT,
    Arithmetic,
    Array,
    is_finite,
    largest,
    padded,
    rough,
    total,
    transposed,
)
from derivations.numeric.interpreter import RULES
from derivations.numeric.model import Table
from derivations.numeric.plan import Plan
from derivations.numeric.recipes import Recipe
from derivations.numeric.scope import Budget, Scope, Undecidable


@dataclass(frozen=True)
class Values:
    """The few values that the worlds make up for a random variable."""

    of: t.Name


Key: TypeAlias = t.Name | Table | Values


@dataclass(frozen=True)
class Draw:
    """The dimensions, and free numbers of the shape (worlds, members, rows, columns)."""

    sizes: Mapping[t.Symbol, int]
    numbers: Mapping[Key, Array] = field(default_factory=dict)
    count: int = 1

    def taken(self, places: Array) -> Draw:
        return Draw(self.sizes, {k: v[places] for k, v in self.numbers.items()}, len(places))

    def changed(self, numbers: Mapping[Key, Array]) -> Draw:
        return replace(self, numbers={**self.numbers, **numbers})


class Worlds:
    def __init__(self, plan: Plan, draw: Draw, budget: Budget, numbers: Arithmetic = FLOAT) -> None:
        self.plan, self.draw, self.budget, self.numbers = plan, draw, budget, numbers
        self.count = draw.count
        self.error = 0.0
        """The largest relative error of any approximation that was used."""
        self.reliable = plan.complete
        """Whether a disagreement here would refute a claim."""
        self.nearest = 1.0
        """How near any value came to a limit that it never reaches, as σ(500) comes to 1."""
        self.wanted: list[tuple[Callable[[], t.Term], Array]] = []
        self._values: dict[Key, Array] = {}
        self._known: dict[t.Term, Array] = {}

    @property
    def scope(self) -> Scope:
        # Keeping it would make a cycle, and large arrays would wait for the garbage collector.
        return Scope(self, RULES, known=self._known)

    @cached_property
    def bulk(self) -> int:
        """About how many entries a value has."""
        shapes = (
            v.shape for k, v in self.draw.numbers.items() if isinstance(k, t.Symbol | t.Family)
        )
        return int(max((shape[-2] * shape[-1] for shape in shapes), default=1) ** 0.75)

    def note_error(self, error: float, reliable: bool = True) -> None:
        self.error, self.reliable = max(self.error, error), self.reliable and reliable

    def size(self, term: t.Term) -> int:
        if isinstance(term, t.Number):
            return int(term.value)
        if isinstance(term, t.Symbol) and term in self.draw.sizes:
            return self.draw.sizes[term]
        value = float(self.scope(term).flat[0])
        if not (value >= 1 and value.is_integer()):
            raise Undecidable(f"the size {term} is not a positive whole number; say that it is")
        return int(value)

    def _free(self, key: Key) -> Array:
        numbers = self.draw.numbers.get(key)
        if numbers is None:
            raise Undecidable(f"{getattr(key, 'name', key)} has no value here")
        return numbers if numbers.dtype == object else self.numbers.array(numbers)

    def value(self, name: t.Name) -> Array:
        value = self._values.get(name)
        if value is None:
            value = self._values[name] = self._make(name)
        return value

    def support(self, name: t.Name) -> Array:
        key = Values(name)
        if key not in self._values:
            assert not isinstance(name, t.Function)
            values = self._built(self.plan.recipes[name], self._free(key))
            for place, literal in enumerate(self.plan.model.literals.get(name, ())):
                here = np.arange(values.shape[1])[:, None, None] == place
                values = np.where(here, self._outside(literal), values)
            self._values[key] = values
        return self._values[key]

    def table(self, table: Table) -> Array:
        if table not in self._values:
            self._values[table] = functions.softmax(self.numbers, self._free(table), -1)
        return self._values[table]

    def usable(self) -> Array:
        """The worlds in which every name could be given a value."""
        usable = np.ones(self.count, bool)
        for name, recipe in self.plan.recipes.items():
            if recipe.sources or recipe.properties:
                usable = usable & is_finite(self.value(name)).all(axis=(1, 2, 3))
        return usable

    def _outside(self, term: t.Term) -> Array:
        return padded(self.scope(term), 3)[:, None]

    def _make(self, name: t.Name) -> Array:
        if isinstance(name, t.Symbol) and name in self.draw.sizes:
            return self.numbers.number(self.draw.sizes[name])[None, None]
        free = self._free(name)
        recipe = self.plan.recipes[name]
        if recipe.equals is not None:
            return np.broadcast_to(self._outside(recipe.equals), free.shape)
        if recipe.svd is not None:
            return self._singular(recipe.svd)[name]
        if Values(name) in self.draw.numbers:
            return _chosen(self.support(name), free[..., :1, :1])
        return self._built(recipe, free)

    def _singular(self, svd: t.TruncatedSvd) -> dict[Key, Array]:
        count, matrix = self.size(svd.values.shape.rows), self._outside(svd.matrix)
        self.scope.before_decomposing(matrix, linear.SPECTRAL_PASSES)
        left, values, right = linear.singular_triplets(matrix, count, self.numbers)
        self._values.update(
            {svd.left: left, svd.values: values * np.eye(count, dtype=int), svd.right: right}
        )
        return self._values

    def _built(self, recipe: Recipe, free: Array) -> Array:
        if recipe.choices is not None:
            options = padded(domains.listed(recipe.choices, self.scope)[0], 4)
            whole = options.shape[-2:] != (1, 1)
            return _chosen(np.moveaxis(options, 0, 1), free[..., :1, :1] if whole else free)
        value = self._whole(recipe, free) if recipe.whole else self._bounded(recipe, free)
        if not recipe.properties:
            return value
        self.scope.before_decomposing(value)
        return _structured(value, recipe.properties, self.numbers)

    def _bounded(self, recipe: Recipe, free: Array) -> Array:
        lower = [self._outside(bound) for bound, _ in recipe.lower]
        upper = [-self._outside(bound) for bound, _ in recipe.upper]
        if not (lower or upper):
            return free
        if lower and upper:
            low, high = largest(*lower), -largest(*upper)
            value = low + (high - low) * free
        else:
            value = largest(*lower) + free if lower else -largest(*upper) - free
        inside = np.ones((), bool)
        for sign, bounds, stated in ((1, lower, recipe.lower), (-1, upper, recipe.upper)):
            for bound, (_, strict) in zip(bounds, stated, strict=True):
                inside = inside & (sign * value > bound if strict else sign * value >= bound)
        return self.numbers.only(inside, value)

    def _whole(self, recipe: Recipe, free: Array) -> Array:
        def least(bounds: list[tuple[t.Term, bool]], sign: int) -> Array:
            ends = ((sign * rough(self._outside(bound)), strict) for bound, strict in bounds)
            return largest(*(np.floor(end) + 1 if strict else np.ceil(end) for end, strict in ends))

        share = rough(free)
        if recipe.lower and recipe.upper:
            low, high = least(recipe.lower, 1), -least(recipe.upper, -1)
            value = np.where(
                low <= high, np.minimum(low + np.floor(share * (high - low + 1)), high), math.nan
            )
        elif recipe.lower or recipe.upper:
            steps = np.floor(share)
            value = (
                least(recipe.lower, 1) + steps if recipe.lower else -least(recipe.upper, -1) - steps
            )
        else:
            value = np.round(share)
        return self.numbers.array(value)


def _chosen(options: Array, share: Array) -> Array:
    """For each share in [0, 1], one of the options on axis 1."""
    count = options.shape[1]
    place = np.minimum((rough(share) * count).astype(int), count - 1)
    result: Array = options[:, :1] + 0 * place
    for k in range(1, count):
        result = np.where(place == k, options[:, k : k + 1], result)
    return result


def _structured(free: Array, properties: set[str], numbers: Arithmetic) -> Array:
    rows, columns = free.shape[-2:]
    zero = numbers.number(0)
    if "simplex" in properties:
        return np.asarray(abs(free) / total(abs(free)))
    for name in properties & {"diagonal", "lower_triangular", "upper_triangular"}:
        free = np.where(comparisons.pattern(name, rows, columns), free, zero)
    if "orthonormal_columns" in properties or ("orthogonal" in properties and rows == columns):
        return linear.orthonormalised(free, numbers)
    if properties <= {"diagonal", "lower_triangular", "upper_triangular"}:
        return free
    if rows != columns:
        return np.asarray(free * math.nan)
    lower = np.where(comparisons.pattern("lower_triangular", rows, columns), free, zero)
    if "idempotent" in properties:
        basis = linear.orthonormalised(free, numbers) if "symmetric" in properties else free
        kept = np.where(transposed(linear.diagonal(free)) > 0, basis, zero)
        return np.asarray(kept @ linear.inverse(basis, numbers))
    if properties & {"positive_definite", "positive_semidefinite"}:
        regular = (linear.diagonal(free) != 0).all(axis=-2, keepdims=True)
        return numbers.only(
            regular | ("positive_definite" not in properties), lower @ transposed(lower)
        )
    return np.where(comparisons.pattern("lower_triangular", rows, columns), free, transposed(free))
