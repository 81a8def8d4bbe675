"""Moving the free numbers of worlds until equations hold: Gauss–Newton from every world."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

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
_TARGETS = (0.0, 1e-29, 1e-55)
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
    if isinstance(fact, t.Relation) and fact.sign == "implies":
        return has_equations(fact.right)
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
            gap = leaf.gap
            if leaf.sign != "=":
                if not self.push or leaf.sign == "!=" or numbers.level:
                    continue
                gap = np.maximum(gap + 0.05 * leaf.scale + 1e-6, 0)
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

    def _at(self, draw: Draw, vectors: Array, numbers: Arithmetic = FLOAT) -> Array:
        """The residuals at several vectors for each world."""
        count, tries, size = vectors.shape
        repeated = draw.taken(np.repeat(np.arange(count), tries))
        moved = self._moved(repeated, vectors.reshape(count * tries, size))
        return self._residuals(moved, numbers)[0].reshape(count, tries, -1)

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

    def solve(self, draw: Draw, enough: int, iterations: int = 30) -> tuple[Draw, Array]:
        """The worlds as near to a solution as they came, and which of them reached one."""
        residual, scale = self._residuals(draw)
        vector, (lower, upper) = self._vector(draw), self._limits(draw)
        slope = np.zeros_like(residual)
        settled = (abs(residual) <= 1e-13 * scale).all(axis=1)
        active = np.flatnonzero(np.isfinite(residual).all(axis=1) & ~settled)
        reached = 0
        for count in range(iterations if self.unknowns else 0):
            # Newton's method is quick where it works; stragglers matter only if few have arrived.
            awaited = enough if count < 7 else min(enough, 2 * len(active)) if count < 12 else 1
            if not len(active) or reached >= awaited:
                break
            part, here, gap = draw.taken(active), vector[active], residual[active]
            jacobian = self._jacobian(part, here, gap)
            slope[active] = abs(jacobian).sum(axis=2)
            move = (np.linalg.pinv(jacobian, rcond=1e-8) @ gap[..., None])[:, None, :, 0]
            wished = here[:, None] - _STRIDES[:, None] * move
            tries = np.clip(wished, lower, upper)
            # Only a full step may land on a bound, which is often excluded.
            short = here[:, None] + 0.9 * (tries - here[:, None])
            tries = np.where((tries != wished) & (_STRIDES[:, None] != 1), short, tries)
            gaps = self._at(part, tries)
            misses = np.nan_to_num(np.linalg.norm(gaps, axis=2), nan=np.inf)
            best, every = misses.argmin(axis=1), np.arange(len(active))
            better = misses[every, best] < 0.98 * np.linalg.norm(gap, axis=1)
            vector[active[better]] = tries[every, best][better]
            residual[active[better]] = gaps[every, best][better]
            left = abs(residual[active]) / (slope[active] + scale[active] + 1e-300)
            going = better & (left > 1e-14).any(axis=1)
            reached += int((~going & (left <= 1e-8).all(axis=1)).sum())
            active = active[going]
        solved = (abs(residual) <= 1e-8 * (slope + scale)).all(axis=1)
        solved[active] &= (abs(residual[active]) <= 1e-12 * (slope + scale)[active]).all(axis=1)
        return self._moved(draw, self._snapped(draw, vector, residual)), solved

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
        """One solved world, refined in precise numbers.

        It always moves if it can, so that what remains of a gap differs between precisions.
        """
        plain = replace(self, push=False)
        point = plain._vector(world)
        point = point if point.dtype == object else numbers.array(point)
        gap = rough(plain._at(world, point[:, None], numbers)[0])
        if not (self.unknowns and gap.any() and np.isfinite(gap).all()):
            return world
        start = Draw(world.sizes, {key: rough(value) for key, value in world.numbers.items()})
        jacobian = plain._jacobian(start, rough(point), plain._residuals(start)[0])
        inverse = np.linalg.pinv(jacobian[0], rcond=1e-8)
        for count in range(14):
            move = gap @ inverse.T
            if count >= 2 * numbers.level - 2 and abs(move).max() <= _TARGETS[numbers.level]:
                break
            moved, after = (
                point - move,
                rough(plain._at(world, (point - move)[:, None], numbers)[0]),
            )
            if not abs(after).max() < abs(gap).max() / 100:
                if point.size <= 6 and abs(move).max() > _TARGETS[numbers.level]:
                    point = plain._to_repeated_root(world, point, gap, numbers)
                break
            point, gap = moved, after
        return plain._moved(world, point)

    def _to_repeated_root(
        self, world: Draw, point: Array, gap: Array, numbers: Arithmetic
    ) -> Array:
        """At a root of multiplicity m the Jacobian vanishes, and the step is m times Newton's."""
        step = numbers.epsilon**0.5
        for _ in range(2 * numbers.level + 1):
            ahead = self._at(world, point[:, None] + step * np.eye(point.size), numbers)
            here = self._at(world, point[:, None], numbers)
            slopes = np.nan_to_num(rough(ahead - here)[0].T / step, posinf=0, neginf=0)
            move = gap @ np.linalg.pinv(slopes, rcond=1e-8).T
            tries = point[:, None] - np.arange(1, 5)[:, None] * move[:, None]
            gaps = rough(self._at(world, tries, numbers)[0])
            best = np.nan_to_num(abs(gaps).max(axis=1), nan=np.inf).argmin()
            if not abs(gaps[best]).max() < abs(gap).max() / 100:
                break
            point, gap = tries[:, best], gaps[best][None]
        return point
