"""Deciding a statement in one world, at two precisions.

A real gap stays the same as the precision rises. Rounding, a finite difference's error and a
quadrature's error all shrink. So no absolute tolerance is needed.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from derivations import terms as t
from derivations.numeric import comparisons, solving
from derivations.numeric.arithmetic import FINEST, PRECISE, Arithmetic, Array
from derivations.numeric.comparisons import Comparison, Tree
from derivations.numeric.plan import Plan
from derivations.numeric.scope import Budget
from derivations.numeric.solving import System
from derivations.numeric.worlds import Draw, Worlds

Finding = Literal["holds", "fails", "unsure", "void", "unmet"]
"""Unsure: it seems to fail, by a method that may itself be at fault. Void: it has no settled truth
in this world. Unmet: the world breaks a hypothesis."""


@dataclass(frozen=True)
class World:
    plan: Plan
    draw: Draw
    system: System | None = None
    """The equations that it was moved to meet."""

    def refined(self, numbers: Arithmetic) -> World:
        if self.system is None:
            return self
        return replace(self, draw=self.system.polish(self.draw, numbers))

    def realised(self, numbers: Arithmetic, budget: Budget) -> Worlds:
        worlds = Worlds(self.plan, self.draw, budget, numbers)
        if self.system is not None:
            worlds.note_error(solving.ACCURACY[numbers.level])
        return worlds


def tolerant(worlds: Worlds) -> Callable[[Comparison], Array]:
    return comparisons.within_tolerance(max(worlds.error, worlds.numbers.rounding))


def _is(tree: Tree, signs: Callable[[Comparison], Array]) -> float:
    return float(comparisons.decide(tree, signs).flat[0])


def _compared(coarse: Tree, fine: Tree, worlds: Worlds) -> Callable[[Comparison], Array]:
    pairs = zip(comparisons.leaves(fine), comparisons.leaves(coarse), strict=False)
    before = {id(leaf): earlier.gap for leaf, earlier in pairs}
    alone = tolerant(worlds)

    def signs(leaf: Comparison) -> Array:
        sign, gap, earlier = alone(leaf), leaf.gap, before.get(id(leaf), np.array(np.nan))
        steady = (gap == earlier) | (abs(gap - earlier) <= 1e-4 * abs(gap))
        shrunk = (abs(gap) <= 1e-6 * abs(earlier)) | (earlier == 0)
        sign = np.where((sign == 0) | steady, sign, np.where(shrunk & (sign == sign), 0, np.nan))
        # A quadrature cannot tell a tie from the far end of a tail.
        blurred = leaf.sign in ("<", "!=") and worlds.error > 1e-30
        return np.where(blurred & (sign == 0), np.nan, sign)

    return signs


def _is_plain(tree: Tree) -> bool:
    """Whether rounding could not make it pass, as it could make 0 < 0 pass."""
    return all(
        leaf.sign in ("=", "<=") or (abs(leaf.gap) > 1e-12 * (1 + leaf.scale)).all()
        for leaf in comparisons.leaves(tree)
    )


def _is_equation(statement: t.Term, plan: Plan) -> bool:
    branching = any(isinstance(part, t.Cases | t.Indicator | t.Extremum) for part in plan.parts)
    return getattr(statement, "sign", "") == "=" and not (branching or plan.conditions)


def confirm(statement: t.Term, world: World, budget: Budget) -> Finding:
    hypotheses = t.And(tuple(world.plan.hypotheses + world.plan.checks))
    conditions = t.And(tuple(world.plan.conditions))
    with PRECISE.active():
        world = world.refined(PRECISE)
        coarse = world.realised(PRECISE, budget)
        if not coarse.usable().all():
            return "void"
        claim, met = (comparisons.compare(part, coarse.scope) for part in (statement, conditions))
        truth = _is(claim, tolerant(coarse))
        if np.isnan(truth):
            return "void"
        if truth and _is_plain(claim) and _is(met, tolerant(coarse)) == 1 and _is_plain(met):
            return "holds"
        assumed = comparisons.compare(hypotheses, coarse.scope)
    with FINEST.active():
        fine = world.refined(FINEST).realised(FINEST, budget)
        finer, reassumed = (
            comparisons.compare(part, fine.scope) for part in (statement, hypotheses)
        )
        if not fine.usable().all() or _is(reassumed, _compared(assumed, reassumed, fine)) != 1:
            return "unmet"
        truth = _is(finer, _compared(claim, finer, fine))
    if truth == 1:
        return "holds"
    if not fine.reliable:
        return "unsure"
    # An equation's gap shows by changing that it has lost its digits; a tie does not.
    saturated = fine.nearest < (1e-110 if _is_equation(statement, world.plan) else 1e-55)
    return "fails" if truth == 0 and not saturated else "void"
