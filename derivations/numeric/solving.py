"""Moving the free numbers of worlds until equations hold: Gauss–Newton, from every world at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from derivations import terms as t
from derivations.numeric import comparisons
from derivations.numeric.arithmetic import FLOAT, Arithmetic, Array, padded, rough
from derivations.numeric.comparisons import Comparison, Junction, Tree
from derivations.numeric.plan import Plan
from derivations.numeric.scope import Budget
from derivations.numeric.worlds import Draw, Key, Values, Worlds

OFFSET = t.Symbol("#offset")
"""How far from an edge each world is put."""

ACCURACY = (1e-9, 1e-26, 1e-52)
_TARGETS = (0.0, 1e-32, 1e-64)
_STRIDES = np.array([1, 2, 0.5, 0.15, 0.02])
_STEP = 1e-6


def _required(tree: Tree) -> Iterator[Comparison]:
    if isinstance(tree, Comparison):
        yield tree
    elif tree.kind == "and":
        for part in tree.parts:
            yield from _required(part)


def has_equations(fact: t.Term) -> bool:
    while isinstance(fact, t.Every):
        fact = fact.body
    if isinstance(fact, t.Relation):
        return fact.sign in ("=", "prec", "preceq", "succ", "succeq")
    return isinstance(fact, t.Property)


def movable(plan: Plan, names: Sequence[t.Name]) -> list[Key]:
    """The free numbers behind some names that may take any real value."""
    keys: list[Key] = []
    for name in names:
        tabled = (
            name in plan.model.random_names
            and not isinstance(name, t.Function)
            and plan.model.is_tabled(plan.model.example_of(name))
        )
        if plan.recipes[name].is_continuous:
            keys.append(Values(name) if tabled else name)
    if any(name in plan.model.random_names for name in names):
        keys += [table for law in plan.model.tables.values() for table in law.values()]
    return keys


@dataclass(frozen=True)
class System:
    plan: Plan
    budget: Budget
    statements: tuple[t.Term, ...]
    unknowns: tuple[Key, ...]
    edge: t.Term | None = None
    """A term whose first entry is to equal `OFFSET`."""
    push: bool = False
    """Whether to move worlds into the inequalities that they break."""

    def _residuals(self, draw: Draw, numbers: Arithmetic = FLOAT) -> tuple[Array, Array]:
        """For each world, the gaps to close and the scale of each."""
        worlds = Worlds(self.plan, draw, self.budget, numbers)
        trees = tuple(comparisons.compare(fact, worlds.scope) for fact in self.statements)
        gaps, scales = [np.zeros((draw.count, 0))], [np.zeros((draw.count, 0))]
        leaves = list(_required(Junction("and", trees)))
        if self.edge is not None:
            gap = worlds.scope(self.edge)[..., :1, :1] - draw.numbers[OFFSET][:, 0]
            leaves.append(Comparison(gap, "=", np.zeros((1, 1))))
        for leaf in leaves:
            gap = rough(leaf.gap)
            if leaf.sign != "=":
                if not self.push or leaf.sign == "!=" or numbers.level:
                    continue
                gap = np.maximum(gap + 0.02, 0)
            gap = padded(gap if leaf.present is None else np.where(leaf.present, gap, 0), 3)
            shape = (draw.count, *gap.shape[1:])
            gaps.append(np.broadcast_to(gap, shape).reshape(draw.count, -1))
            scales.append(np.broadcast_to(leaf.scale, shape).reshape(draw.count, -1))
        residuals = np.concatenate(gaps, axis=1)
        return np.where(worlds.usable()[:, None], residuals, np.nan), np.concatenate(scales, axis=1)

    def _vector(self, draw: Draw) -> Array:
        parts = [draw.numbers[key].reshape(draw.count, -1) for key in self.unknowns]
        return np.concatenate([np.zeros((draw.count, 0)), *parts], axis=1)

    def _moved(self, draw: Draw, vector: Array) -> Draw:
        start, numbers = 0, {}
        for key in self.unknowns:
            shape = draw.numbers[key].shape
            end = start + shape[1] * shape[2] * shape[3]
            numbers[key], start = vector[:, start:end].reshape(shape), end
        return draw.changed(numbers)

    def _limits(self, draw: Draw) -> tuple[Array, Array]:
        lower, upper = [np.zeros(0)], [np.zeros(0)]
        for key in self.unknowns:
            name = key.of if isinstance(key, Values) else key
            recipe = self.plan.recipes.get(name) if isinstance(name, t.Symbol | t.Family) else None
            sides = 0 if recipe is None else bool(recipe.lower) + bool(recipe.upper)
            size = draw.numbers[key][0].size
            lower.append(np.full(size, 0 if sides else -1e6))
            upper.append(np.full(size, 1 if sides == 2 else 1e6))
        return np.concatenate(lower), np.concatenate(upper)

    def _at(self, draw: Draw, vectors: Array) -> Array:
        """The residuals at several vectors for each world."""
        count, tries, _ = vectors.shape
        repeated = draw.taken(np.repeat(np.arange(count), tries))
        moved = self._moved(repeated, vectors.reshape(count * tries, -1))
        return self._residuals(moved)[0].reshape(count, tries, -1)

    def _jacobian(self, draw: Draw, vector: Array, residual: Array) -> Array:
        count, size = vector.shape
        scope = Worlds(self.plan, draw, self.budget).scope
        scope.reserve(count * size * max(size, residual.shape[1]) * 4)
        scope.spend(count * size * residual.shape[1] * min(size, residual.shape[1]) / 10)
        if not size:
            return np.zeros((*residual.shape, 0))
        steps = (
            _STEP * (0.1 + abs(vector)) * np.where(vector >= self._limits(draw)[1] - 1e-3, -1, 1)
        )
        ahead = self._at(draw, vector[:, None] + steps[:, None] * np.eye(size))
        slopes = (ahead - residual[:, None]) / steps[:, :, None]
        return np.where(np.isfinite(slopes), slopes, 0).swapaxes(1, 2)

    def solve(self, draw: Draw, iterations: int = 30) -> tuple[Draw, Array]:
        """The worlds as near to a solution as they came, and which of them reached one."""
        residual, scale = self._residuals(draw)
        vector, (lower, upper) = self._vector(draw), self._limits(draw)
        slope = np.zeros_like(residual)
        settled = (abs(residual) <= 1e-13 * scale).all(axis=1)
        active = np.flatnonzero(np.isfinite(residual).all(axis=1) & ~settled)
        for _ in range(iterations if self.unknowns else 0):
            if not len(active):
                break
            part, here, gap = draw.taken(active), vector[active], residual[active]
            jacobian = self._jacobian(part, here, gap)
            slope[active] = abs(jacobian).sum(axis=2)
            move = (np.linalg.pinv(jacobian, rcond=1e-8) @ gap[..., None])[:, None, :, 0]
            tries = np.clip(here[:, None] - _STRIDES[:, None] * move, lower, upper)
            gaps = self._at(part, tries)
            misses = np.nan_to_num(np.linalg.norm(gaps, axis=2), nan=np.inf)
            best, every = misses.argmin(axis=1), np.arange(len(active))
            better = misses[every, best] < 0.98 * np.linalg.norm(gap, axis=1)
            vector[active[better]] = tries[every, best][better]
            residual[active[better]] = gaps[every, best][better]
            active = active[better & (abs(residual[active]) > 1e-14 * slope[active]).any(axis=1)]
        draw = self._moved(draw, self._snapped(draw, vector, residual))
        residual, scale = self._residuals(draw)
        return draw, (abs(residual) <= 1e-8 * (slope + scale)).all(axis=1)

    def _snapped(self, draw: Draw, vector: Array, residual: Array) -> Array:
        """A root next to a simple fraction is that fraction, which matters at a bound or at 0."""
        simple = np.round(vector * 64) / 64
        snapped = np.where(abs(vector - simple) < 1e-6, simple, vector)
        if (snapped == vector).all():
            return vector
        after = np.linalg.norm(self._at(draw, snapped[:, None])[:, 0], axis=1)
        worse = after > np.linalg.norm(residual, axis=1) + 1e-14
        return np.where(worse[:, None], vector, snapped)

    def polish(self, world: Draw, numbers: Arithmetic) -> Draw:
        """One solved world, refined in precise numbers with the float64 Jacobian."""
        plain = System(self.plan, self.budget, self.statements, self.unknowns, self.edge)
        vector = plain._vector(world)
        inverse, last = None, np.inf
        precise = numbers.array(vector)
        for _ in range(16):
            moved = plain._moved(world, precise)
            gap = plain._residuals(moved, numbers)[0]
            miss = abs(gap).max(initial=0)
            if not _TARGETS[numbers.level] < miss < last / 10 or not self.unknowns:
                break
            if inverse is None:
                jacobian = plain._jacobian(world, vector, plain._residuals(world)[0])
                inverse = np.linalg.pinv(jacobian[0], rcond=1e-8)
            precise, last = precise - gap @ inverse.T, miss
        return moved
