"""Whether a claim agrees with NumPy."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from derivations import terms as t
from derivations.numeric import facts
from derivations.numeric.arithmetic import FLOAT
from derivations.numeric.confirming import World
from derivations.numeric.extremes import extreme_world
from derivations.numeric.goals import Goal, goals_of
from derivations.numeric.mixtures import fails_for_mixtures
from derivations.numeric.presumptions import presumed
from derivations.numeric.scope import Budget, Undecidable
from derivations.numeric.search import Effort, Search
from derivations.terms.statements import BOUNDS

SECONDS = 3.0
"""The backstop on the sampling of one step, in CPU time."""

_WORK, _QUICK_WORK = 2e8, 5e7


@dataclass(frozen=True)
class Refutation:
    goal: Goal
    world: World


@dataclass(frozen=True)
class Report:
    outcome: Literal["agrees", "refuted", "undecided"]
    reason: str = ""
    hypotheses: tuple[t.Term, ...] = ()
    """Those that bear on the claim, and the independences that were taken for granted."""
    added: tuple[t.Term, ...] = ()
    """Conditions without which a side is undefined."""
    refutation: Refutation | None = None


def sample(
    claim: t.Term, context: t.Context, effort: Effort = "full", deadline: float | None = None
) -> Report:
    """Test a well-shaped claim, until the CPU time of this process reaches the deadline."""
    deadline = time.process_time() + SECONDS if deadline is None else deadline
    budget = Budget(_WORK if effort == "full" else _QUICK_WORK, deadline)
    context = _without_own_lines(claim, context)
    used: dict[t.Term, None] = {}
    added: dict[t.Term, None] = {}
    doubts: list[str] = []
    with FLOAT.active(), _doubting(doubts):
        direct = effort != "full" and _compares_inequalities(claim)
        for goal in [Goal(claim, claim)] if direct else goals_of(claim, context):
            # A goal that cannot be decided does not keep the next from being refuted.
            with _doubting(doubts):
                search = Search(goal, context, budget, effort)
                stated = set(search.plan.stated)
                used |= {
                    f: None for f in context.facts if not stated.isdisjoint(facts.conjuncts(f))
                }
                used |= dict.fromkeys(presumed(search.plan))
                world = search.run()
                if world is None and effort == "full":
                    world = extreme_world(goal, context, deadline)
                if world is not None:
                    return Report("refuted", "", tuple(used), refutation=Refutation(goal, world))
                added |= search.added
                laws = sorted({law for law, _ in search.plan.model.stand_ins})
                if effort == "full" and laws and fails_for_mixtures(goal, context, deadline):
                    raise Undecidable(
                        f"it does not hold for every {' and '.join(laws)}; "
                        "name the distribution, or say which variables are independent under it"
                    )
            if doubts and effort == "glance":
                break
    if effort == "full" and _bounds_a_floor(claim, context):
        doubts.append("the optimum of a function with no formula cannot be sampled")
    if doubts:
        return Report("undecided", doubts[0], tuple(used))
    free = context.dependencies(claim)
    conditions = (c for c in added if c not in used and _speaks_of(c, free))
    return Report("agrees", "", tuple(used), tuple(conditions))


@contextmanager
def _doubting(doubts: list[str]) -> Iterator[None]:
    try:
        yield
    except Undecidable as doubt:
        doubts.append(str(doubt))
    except RecursionError:
        doubts.append("a definition refers to itself without end, or is nested too deeply")


def _bounds_a_floor(claim: t.Term, context: t.Context) -> bool:
    """Sampled functions are waves, whose least value hardly moves with their other arguments."""
    if not (isinstance(claim, t.Relation) and claim.sign in BOUNDS):
        return False
    extrema = (p for p in t.walk(claim) if isinstance(p, t.Extremum) and p.domain == t.REALS)
    names = (name for part in extrema for name in context.dependencies(part.body))
    return any(isinstance(name, t.Function) and name not in context.definitions for name in names)


def _speaks_of(condition: t.Term, free: frozenset[t.Name]) -> bool:
    """Whether it is about the claim's own symbols, or about typical members of its families."""
    names = t.names_in(condition)
    others = names - free
    return names != others and all(getattr(name, "kind", "") == "index" for name in others)


def _without_own_lines(claim: t.Term, context: t.Context) -> t.Context:
    """Each direction of an equivalence must stand without the line that it leads to."""
    if not (isinstance(claim, t.Relation) and claim.sign in ("iff", "implies")):
        return context
    lines = {*facts.conjuncts(claim.left), *facts.conjuncts(claim.right)}
    if lines.isdisjoint(context.facts):
        return context
    return t.Context(tuple(fact for fact in context.facts if fact not in lines))


def _compares_inequalities(claim: t.Term) -> bool:
    """Random worlds fall on both sides of such a claim, so one batch tests both directions."""
    return (
        isinstance(claim, t.Relation)
        and claim.sign == "iff"
        and all(
            isinstance(side, t.Relation) and side.sign in BOUNDS and side.left.is_scalar
            for side in (claim.left, claim.right)
        )
    )
