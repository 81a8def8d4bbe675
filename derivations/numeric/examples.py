"""A counterexample that a reader can check by hand."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from derivations import terms as t
from derivations.numeric import comparisons
from derivations.numeric.arithmetic import FINEST, FLOAT, PRECISE, Array, rough
from derivations.numeric.confirming import World, tolerant
from derivations.numeric.draws import Drawer, Style
from derivations.numeric.interpreter import label_code
from derivations.numeric.sampling import Refutation
from derivations.numeric.scope import Budget, Undecidable
from derivations.numeric.search import Search
from derivations.numeric.worlds import Values, Worlds

_TRIES = 48


def counterexample(refutation: Refutation) -> dict[str, object]:
    """The values of the symbols, small and whole where such are found, and of both sides."""
    try:
        with FLOAT.active():
            world = next(_smaller(refutation), refutation.world)
    except Undecidable:
        world = refutation.world
    shown, budget = refutation.goal.shown, Budget(math.inf)
    if world.system is not None:
        world = replace(world, system=replace(world.system, budget=budget))
    with PRECISE.active():
        world = world.refined(PRECISE)
        coarse = world.realised(PRECISE, budget)
        example, before = dict(_entries(coarse)), dict(_sides(shown, coarse))
    with FINEST.active():
        fine = world.refined(FINEST).realised(FINEST, budget)
        for key, value in _sides(shown, fine):
            if value.dtype == bool:
                example[key] = bool(value)
            else:
                # What changes with the precision is rounding around zero.
                steady = abs(value - before[key]) <= 1e-4 * abs(value)
                shape = t.children(shown)[key == "right"].shape
                example[key] = _listed(np.where(steady | (value != value), value, 0), shape, fine)
    return example


def _smaller(refutation: Refutation) -> Iterator[World]:
    plan, budget = refutation.world.plan, Budget(5e7, time.process_time() + 0.6)
    search = Search(refutation.goal, plan.context, budget)
    drawer, count = Drawer(plan, budget), len(plan.dimensions)
    rows = sorted(islice(product((1, 2, 3), repeat=count), 3**6), key=sum)
    small = drawer.admissible(np.array(rows, int).reshape(len(rows), count))
    places = dict.fromkeys([0, 1, 2, len(small) // 3, len(small) // 2, len(small) - 1])
    sets = [
        dict(zip(plan.dimensions, map(int, small[k]), strict=True))
        for k in places
        if 0 <= k < len(small)
    ]
    for seed, sizes in enumerate([*sets, dict(refutation.world.draw.sizes)]):
        draw = drawer.draw(sizes, [Style.WHOLE] * min(_TRIES, 4 * search.count), seed)
        weights = sum(
            (abs(numbers) + (numbers < 0) / 2).sum(axis=(1, 2, 3))
            for numbers in draw.numbers.values()
        )
        order = np.argsort(weights + np.zeros(draw.count), kind="stable")
        world = search.examine(plan, draw.taken(order))[1]
        if world is not None:
            yield world


def _plain(value: float, labels: dict[float, str]) -> object:
    if value in labels:
        return labels[value]
    if not np.isfinite(value):
        return str(value)
    if abs(value) < 1e15 and abs(value - round(value)) <= 1e-15 * abs(value):
        return round(value)
    return float(f"{value:.13g}")


def _listed(value: Array, shape: t.Shape, worlds: Worlds) -> object:
    """A number, a list for a vector, or a list of rows."""
    parts = worlds.plan.parts
    labels = {label_code(part): part.name for part in parts if isinstance(part, t.Label)}
    rows = [
        [_plain(float(x), labels) for x in row] for row in rough(value).reshape(value.shape[-2:])
    ]
    if shape.is_scalar:
        return rows[0][0]
    return [row[0] for row in rows] if shape.is_column else rows


def _entries(worlds: Worlds) -> Iterator[tuple[str, object]]:
    plan = worlds.plan
    written = {name for term in plan.terms for name in t.names_in(term)}
    for symbol, size in worlds.draw.sizes.items():
        if symbol in written:
            yield symbol.name, size
    for name in plan.recipes:
        if isinstance(name, t.Function):
            yield name.name, "a smooth function"
        elif Values(name) in worlds.draw.numbers and not name.name.startswith("#"):
            values = [_listed(value, name.size, worlds) for value in worlds.support(name)[0]]
            yield f"values of {name.name}", values
        if not isinstance(name, t.Function) and not name.name.startswith("#"):
            members = [_listed(value, name.size, worlds) for value in worlds.value(name)[0]]
            yield name.name, members[0] if isinstance(name, t.Symbol) else members
    for law, tables in plan.model.tables.items():
        for table in tables.values():
            given = " | " + ", ".join(p.name for p in table.parents) if table.parents else ""
            rows = np.round(rough(worlds.table(table)[0]), 6).squeeze()
            yield f"{law}({table.variable.name}{given})".replace("#", ""), rows.tolist()


def _sides(statement: t.Term, worlds: Worlds) -> Iterator[tuple[str, Array]]:
    sides = 2 if isinstance(statement, t.Relation | t.Definition) else 1
    for key, side in zip(("left", "right"), t.children(statement)[:sides], strict=False):
        try:
            if isinstance(side, t.Statement):
                truth = comparisons.decide(
                    comparisons.compare(side, worlds.scope), tolerant(worlds)
                )
                yield key, np.array(truth.flat[0] == 1)
            else:
                yield key, rough(worlds.scope(side))
        except Undecidable:
            continue
