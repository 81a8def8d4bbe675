"""The search for a world in which a goal fails.

Batches of worlds are screened in float64. The suspicious ones, and always a typical one, are then
decided in precise numbers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from typing import Literal

import numpy as np

from derivations import terms as t
from derivations.numeric import comparisons, draws, facts, solving
from derivations.numeric.arithmetic import FLOAT, Array, padded
from derivations.numeric.confirming import Finding, World, confirm
from derivations.numeric.draws import Drawer, Sizes, Style
from derivations.numeric.goals import Goal
from derivations.numeric.plan import Plan
from derivations.numeric.readings import is_equation
from derivations.numeric.scope import Budget, TooWide, Undecidable
from derivations.numeric.solving import System
from derivations.numeric.structure import difference
from derivations.numeric.worlds import Draw, Worlds

_ROUNDS, _MOST_ROUNDS = 3, 7
_BATCH = 31
_PLAIN = 1e-6
_MOST_BRANCHES, _MOST_EDGES = 16, 6
_OFFSETS = np.array([0, 1e-10, -1e-10, 1e-3, -1e-3, 0])


def _may_vanish(factor: t.Term) -> bool:
    match factor:
        case t.Call("exp") | t.Pow(t.EULER):
            return False
    return bool(t.names_in(factor))


def _alternatives(fact: t.Term) -> list[list[t.Term]]:
    """Ways for a fact to hold, each sampled on its own so that no root is missed."""
    match fact:
        case t.Or(parts):
            return [facts.conjuncts(part) for part in parts]
        case t.Relation(t.Pow(base, t.Number(power)), "=", t.ZERO) if power and base.is_scalar:
            return _alternatives(t.Relation(base, "=", t.ZERO))
        case t.Relation(t.Norm(base) | t.Neg(base) | t.Call("abs", (base,)), "=", t.ZERO):
            return _alternatives(t.Relation(base, "=", t.ZERO))
        case t.Relation(t.Mul(factors), "=", t.ZERO) if all(f.is_scalar for f in factors):
            zeros = (t.Relation(factor, "=", t.ZERO) for factor in filter(_may_vanish, factors))
            return [[*way, fact] for zero in zeros for way in _alternatives(zero)] or [[fact]]
    return [[fact]]


Effort = Literal["glance", "quick", "full"]
"""A quick search takes one batch, and trusts float64 where it agrees. A glance also gives up,
without refuting, where float64 disagrees grossly."""


class Search:
    def __init__(
        self, goal: Goal, context: t.Context, budget: Budget, effort: Effort = "full"
    ) -> None:
        self.goal, self.budget, self.effort = goal, budget, effort
        self.quick = effort != "full"
        extra = (*goal.setting, *goal.premises)
        self._context = context.assume(*extra) if extra else context
        self._terms = [goal.statement, *goal.premises]
        self.plan = Plan(self._terms, self._context, goal.mixed)
        self.added: dict[t.Term, None] = {}
        self._findings: Counter[Finding] = Counter()
        self._met = self._unexplained = False
        self.differs_grossly = False
        """Whether float64 failed in most worlds of a batch, by more than any method's error."""
        self.count = self._batch_size()

    @cached_property
    def _kinds(self) -> Counter[type]:
        return Counter(type(part) for part in self.plan.parts)

    @cached_property
    def _is_heavy(self) -> bool:
        """Whether it integrates or optimises, which wild scales would defeat."""
        kinds = self._kinds
        continuous = any(
            isinstance(part, t.Extremum) and isinstance(part.domain, t.Interval)
            for part in facts.parts_of(self.goal.statement)
        )
        averages = any(kinds[k] for k in (t.Moment, t.Probability, t.Divergence, t.Entropy))
        return bool(kinds[t.Integral] or continuous or (averages and kinds[t.Distribution]))

    def _batch_size(self) -> int:
        glance = self.effort == "glance" and not self.plan.conditions
        if glance or self._is_heavy or self.goal.delicate:
            return 6
        slow = (t.Derivative, t.Moment, t.Probability, t.Divergence, t.Entropy)
        if self.quick or any(self._kinds[kind] for kind in slow):
            return 13
        return _BATCH if self.plan.dimensions else 3 * _BATCH

    def _branches(self) -> Iterator[Plan]:
        split = {f: ways for f in self.plan.stated if (ways := _alternatives(f)) != [[f]]}
        if not split:
            yield self.plan
            return
        kept = t.Context(tuple(fact for fact in self._context.facts if fact not in split))
        choices = list(islice(product(*split.values()), _MOST_BRANCHES + 1))
        if len(choices) > _MOST_BRANCHES:
            raise Undecidable("the hypotheses have too many cases; treat them one at a time")
        for choice in choices:
            chosen = kept.assume(*(fact for way in choice for fact in way))
            yield Plan(self._terms, chosen, self.goal.mixed)

    def run(self) -> World | None:
        """A world that refutes the goal, or None if it held. Raises if neither was shown."""
        for plan in self._branches():
            try:
                world = self._explore(plan)
            except draws.NoSizes:
                if plan is self.plan:
                    raise
                continue
            if world is not None:
                return world
        findings = self._findings
        if findings["unsure"] or (self._unexplained and findings["holds"]):
            raise Undecidable(
                "the sides differ numerically, but not surely enough to call the step wrong"
            )
        if findings["holds"]:
            return None
        if not self._met or findings["unmet"] > findings["void"]:
            raise Undecidable("no values were found that meet the hypotheses; do they contradict?")
        raise Undecidable(
            "a side is undefined, too large or does not converge in every sampled world; "
            "state the conditions under which it is defined"
        )

    def _explore(self, plan: Plan) -> World | None:
        drawer = Drawer(plan, self.budget)
        fruitful: list[Sizes] = []
        wanted = _ROUNDS if plan.dimensions else 1 + bool(self.goal.premises or self.count < _BATCH)
        wanted = 1 if self.quick else wanted
        patience = 2 if not plan.dimensions else 4 if plan.conditions else _MOST_ROUNDS
        for seed, sizes in enumerate(islice(drawer.sizes(), _MOST_ROUNDS)):
            seen, world = self._round(drawer, plan, sizes, seed)
            if world is not None:
                return world
            fruitful += [sizes] * seen
            if len(fruitful) == wanted or seed + 1 >= patience + 2 * len(fruitful):
                break
        for seed, edge in enumerate(self._edges(plan) if fruitful else ()):
            try:
                world = self._along(edge, drawer, plan, fruitful[0], _MOST_ROUNDS + seed)
            except TooWide:
                continue
            if world is not None:
                return world
        return None

    def _round(
        self, drawer: Drawer, plan: Plan, sizes: Sizes, seed: int
    ) -> tuple[bool, World | None]:
        while True:
            try:
                draw = drawer.draw(sizes, draws.styles_for(self.count), seed)
                return self.examine(plan, draw, seed)
            except TooWide:
                if self.count == 1:
                    raise
                self.count = max(1, self.count // 4)

    def _systems(self, plan: Plan, seed: int, hold: bool) -> Iterator[System | None]:
        """Ways to meet the conditions, from the one that moves least to the one that moves most."""
        equations = tuple(filter(solving.has_equations, plan.conditions))
        involved = plan.free_names(equations)
        concluded = plan.free_names([self.goal.statement])
        parameters = [name for name in involved if name not in plan.model.random_names]
        groups = [involved] if seed == 1 else [parameters, involved]
        if self.goal.premises:
            groups.insert(0, [name for name in involved if name in concluded])
            if seed != 1:
                shapes = [e.left.shape for e in equations if isinstance(e, t.Relation)]
                fitting = [n for n in groups[0] if isinstance(n, t.Symbol) and n.size in shapes]
                groups.insert(0, [n for n in involved if n in (self.goal.unknowns or fitting[:1])])
        if hold:
            groups.insert(0, [name for name in parameters if name not in concluded])
        keys = dict.fromkeys(tuple(solving.movable(plan, names)) for names in groups)
        for unknowns in ([k for k in keys if k] or [()]) if equations else ():
            yield System(plan, self.budget, equations, unknowns)
        if not equations:
            yield None
        if not all(map(is_equation, plan.conditions)):
            everything = tuple(solving.movable(plan, plan.free_names(plan.conditions)))
            yield System(plan, self.budget, tuple(plan.conditions), everything, push=True)

    def examine(
        self, plan: Plan, draw: Draw, seed: int = 0, hold: bool = False
    ) -> tuple[bool, World | None]:
        """Whether any world of the draw could be used, and one that refutes the goal.

        With `hold`, the goal's own names keep their values if others can meet the equations.
        """
        seen = 0
        for system in self._systems(plan, seed, hold):
            # A world or two may have met the conditions by a mere coincidence.
            if seen > (0 if self.quick else min(2, draw.count // 4)):
                break
            moved, solved = draw, np.ones(draw.count, bool)
            if system is not None:
                unknowns = sum(draw.numbers[key][0].size for key in system.unknowns)
                part = draw.taken(np.arange(min(draw.count, 6))) if unknowns > 4 else draw
                moved, solved = system.solve(part, enough=3 if self.quick else part.count)
                if system.push:
                    moved, solved = replace(system, push=False).solve(moved, moved.count)
            count, world = self._screen(plan, moved, solved, system, typical=True)
            if world is not None:
                return True, world
            seen += count
        return seen > 0, None

    def _screen(
        self, plan: Plan, draw: Draw, usable: Array, system: System | None, typical: bool
    ) -> tuple[int, World | None]:
        """How many of the worlds could be used, and one that refutes the goal."""
        if not usable.any():
            return 0, None
        worlds = Worlds(plan, draw, self.budget)
        usable = usable & worlds.usable() & _meets(plan, worlds)
        if not usable.any():
            return 0, None
        self._met = True
        if self.goal.delicate:
            shares = plain = np.where(usable, 0, np.nan)
        else:
            shares, plain = self._violations(worlds, usable, typical)
        telling = ~np.isnan(shares) & _is_telling(plan, draw, system)
        defined: list[int] = np.flatnonzero(telling).tolist()
        suspects = _suspects(shares, plain, _PLAIN if self.quick else max(1e-12, worlds.error / 10))
        self.differs_grossly |= bool(2 * (plain[defined] > 1e-3).sum() > len(defined))
        if self.effort == "glance" and self.differs_grossly:
            raise Undecidable("the sides differ in float64")
        # Two equations may contradict each other by less than float64 shows.
        trusted = not self.goal.delicate and sum(map(is_equation, plan.hypotheses)) <= 1
        if self.quick and trusted and defined and not suspects:
            self._findings["holds"] += 1
            return len(defined), None

        found: dict[int, Finding] = {}
        needed = typical and (self.goal.delicate or not self._findings["holds"])
        for place in dict.fromkeys([*suspects, *defined[: 4 * needed]]):
            # Nothing has screened the worlds of a delicate goal, so one cannot stand for the rest.
            screened = not self.goal.delicate and place not in suspects
            if screened and any(found.get(other) == "holds" for other in defined):
                break
            world = World(plan, draw.taken(np.array([place])), system)
            found[place] = confirm(self.goal.statement, world, self.budget)
            if found[place] == "fails":
                return 1, world
        self._findings.update(f for place, f in found.items() if f != "holds" or place in defined)
        # Where float64 fails widely, precise numbers must have shown that it was at fault.
        explained = any(found[place] == "holds" for place in suspects if plain[place] > _PLAIN)
        self._unexplained |= (
            typical and not explained and 3 * (plain[defined] > _PLAIN).sum() > len(defined)
        )
        settled = not needed or any(found.get(place) in ("holds", "unsure") for place in defined)
        return len(defined) * settled, None

    def _violations(self, worlds: Worlds, usable: Array, typical: bool) -> tuple[Array, Array]:
        """By what share each world fails, with and without the noise around zero."""
        worlds.wanted.clear()
        tree = comparisons.compare(self.goal.statement, worlds.scope)
        if typical:
            self.added |= {make(): None for make, lost in worlds.wanted if (lost & usable).any()}
        plain = np.where(usable, comparisons.violation(tree, floor=1e-4), np.nan)
        if self.quick and t.ZERO in t.children(self.goal.statement):
            return plain, plain
        return np.where(usable, comparisons.violation(tree), np.nan), plain

    def _edges(self, plan: Plan) -> list[t.Term]:
        """Scalars that are zero where the truth of an inequality or a case turns."""
        if self.goal.delicate or self.quick or (self._is_heavy and not self.goal.premises):
            return []
        found: dict[t.Term, None] = {}
        pending = [*plan.conditions, *self.goal.premises, self.goal.statement]
        seen = set(pending)
        while pending:
            term = pending.pop()
            if isinstance(term, t.Relation) and term.sign in ("<", "<=", ">", ">=", "!="):
                found[difference(term.left, term.right)] = None
            elif (
                isinstance(term, t.Relation)
                and term.sign[:4] in ("prec", "succ")
                and term in plan.conditions
            ):
                found[t.Call("det", (difference(term.left, term.right),))] = None
            elif isinstance(term, t.Within) and isinstance(term.domain, t.Interval):
                ends = (
                    end for end in t.children(term.domain) if t.INFINITY not in facts.parts_of(end)
                )
                found |= {difference(term.element, end): None for end in ends}
            if not isinstance(term, t.Binder | t.Every | t.Moment | t.Probability | t.Derivative):
                parts = [term.value] if isinstance(term, t.At) else t.children(term)
                meaning = (
                    None
                    if not isinstance(term, t.Variable | t.Apply)
                    or plan.model.reads.is_recursive(term)
                    else plan.meaning(term)
                )
                pending += [p for p in (*parts, meaning) if p is not None and p not in seen]
                seen.update(pending)
        return list(found)[:_MOST_EDGES]

    def _along(
        self, edge: t.Term, drawer: Drawer, plan: Plan, sizes: Sizes, seed: int
    ) -> World | None:
        equations = tuple(filter(solving.has_equations, plan.conditions))
        unknowns = tuple(solving.movable(plan, plan.free_names([edge, *equations])))
        if not unknowns:
            return None
        styles = [Style.SIGNED, Style.MIXED, Style.POSITIVE, Style.UNIT, Style.SIGNED]
        count = 6 if self.count < _BATCH else 18
        draw = drawer.draw(sizes, [styles[k % len(styles)] for k in range(count)], seed)
        draw = draw.changed({solving.OFFSET: np.resize(_OFFSETS, count)[:, None, None, None]})
        system = System(plan, self.budget, equations, unknowns, edge)
        draw, solved = system.solve(draw, count, iterations=10)
        world = self._screen(plan, draw, solved, system, typical=False)[1]
        if world is None and not solved.all():
            # A world that stopped short of the edge is still as near to it as we have come.
            loose = replace(system, edge=None) if equations else None
            world = self._screen(plan, draw, ~solved, loose, typical=False)[1]
        return world


def _is_telling(plan: Plan, draw: Draw, system: System | None) -> Array:
    """A world drawn with a zero in it can refute a claim, but is too special to pass it."""
    telling = np.ones(draw.count, bool)
    for name, recipe in plan.recipes.items():
        if recipe.is_continuous and (system is None or name not in system.unknowns):
            telling &= draw.numbers[name].all(axis=(1, 2, 3))
    return telling


def _meets(plan: Plan, worlds: Worlds) -> Array:
    statements: Sequence[t.Term] = plan.conditions + plan.checks
    if not statements:
        return np.ones(1, bool)
    tight = comparisons.within_tolerance(FLOAT.rounding)

    def signs(leaf: comparisons.Comparison) -> Array:
        if leaf.sign != "=":
            return tight(leaf)
        return np.where(abs(leaf.gap) <= 1e-7 * (leaf.scale + 1e-2), 0, np.sign(leaf.gap))

    tree = comparisons.compare(t.And(tuple(statements)), worlds.scope)
    return np.asarray(padded(comparisons.decide(tree, signs), 3)[:, 0, 0] == 1)


def _suspects(shares: Array, plain: Array, noise: float) -> list[int]:
    """The first few worlds that fail plainly, and the one that fails by the largest share."""
    found = list(map(int, np.flatnonzero(plain > max(noise, _PLAIN))[:3]))
    for scores in (plain, shares):
        if (scores > noise).any():
            found.append(int(np.nanargmax(scores)))
    return list(dict.fromkeys(found))
