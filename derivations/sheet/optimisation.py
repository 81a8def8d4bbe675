"""The argument for an optimum: the gradient, the stationary points, and the curvature."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from derivations import rules
from derivations import terms as t
from derivations.algebra import prove
from derivations.judge import judge, plausible
from derivations.rules import curvature
from derivations.rules.monomials import has_property, is_symmetric, is_zero
from derivations.rules.moves import NotApplicable, holds, listing, outcome
from derivations.rules.rearranging import free_from_sums
from derivations.rules.roots import ascending
from derivations.rules.signs import sign_against_zero
from derivations.rules.simplifying import simplified
from derivations.sheet.entries import ScriptError
from derivations.sheet.record import Record
from derivations.terms import Context, Relation, Sign, Step, Term, build

if TYPE_CHECKING:
    from derivations.sheet.derivation import Derivation

Goal = Literal["min", "max"]
_STRICT: dict[Goal, tuple[Sign, ...]] = {"min": (">", "succ"), "max": ("<", "prec")}
_WEAK: dict[Goal, tuple[Sign, ...]] = {"min": (">=", "succeq"), "max": ("<=", "preceq")}


@dataclass(frozen=True)
class Optimiser:
    """With `assuming`, what the solution needs and nobody stated is assumed, and said."""

    goal: Goal
    variable: t.Variable
    record: Record
    start: Callable[[Term], Derivation]
    assuming: bool

    @property
    def _context(self) -> Context:
        return self.record.context

    @property
    def _shape(self) -> str:
        return "convex" if self.goal == "min" else "concave"

    def optimum(self, objective: Derivation) -> Term:
        """Write the argument, up to the colon before its conclusion, and return the optimiser."""
        variable, record = self.variable, self.record
        restrictions = curvature.restrictions(variable, self._context)
        word = "derivative" if variable.is_scalar else "gradient"
        record.write(f"The {word} with respect to ${variable}$ is")
        slope = objective.derivative(variable)
        if not self._context.depends_on(slope.result, variable):
            flat = "is constant" if is_zero(slope.result) else "has no stationary point"
            raise ScriptError(f"the objective {flat} in {variable}", slope.claim)
        record.write("Setting it to zero and solving,")
        if self.assuming and has_property(variable, {"positive_definite"}, self._context):
            self._assume_solvable(slope, restrictions)
        points = self._stationary_points(slope, restrictions)
        if len(points) > 1:
            return self._best_of(points, objective, slope)
        (point,) = points
        clipped = self._within_bounds(point, restrictions)
        sign = self._curvature(objective, slope, point)
        if sign is None and clipped != point:
            raise ScriptError(f"the objective is not {self._shape} in {variable}", objective.result)
        if sign is not None:
            strict = sign in _STRICT[self.goal]
            place = "the stationary point"
            place = place if clipped == point else f"the nearest allowed value to {place}"
            record.write(
                f"The objective is therefore {'strictly ' * strict}{self._shape} in ${variable}$, "
                f"and {place} is its {'only' if strict else 'global'} {self.goal}imum:"
            )
        return clipped

    def _assume_solvable(self, slope: Derivation, restrictions: list[Term]) -> None:
        """Say first that the solution is definite: the steps to it can be judged only then."""
        with suppress(NotApplicable):
            steps = rules.solve(self.variable).steps(build.equal(slope.result, 0), self._context)
            if steps and isinstance(solved := outcome(steps[-1]), Relation):
                self._within_bounds(solved.right, restrictions)

    def _stationary_points(self, slope: Derivation, restrictions: list[Term]) -> list[Term]:
        # A stationary point may lie beyond a bound that the variable can reach.
        known, closed = self._context, [fact for fact in restrictions if self._is_closed(fact)]
        if closed:
            kept = (
                f for f in known.facts if not curvature.restrictions(self.variable, Context((f,)))
            )
            others = (fact for fact in restrictions if fact not in closed)
            self.record.context = Context((*kept, *others))
        before = self._context.facts
        try:
            stationary = self.start(build.equal(slope.result, 0))
            return stationary.solve(self.variable, self.assuming).values
        finally:
            self.record.context = known.assume(*self._context.facts[len(before) :])

    def _is_closed(self, fact: Term) -> bool:
        bound = isinstance(fact, Relation) and fact.left == self.variable
        return bound and self.variable.is_scalar and getattr(fact, "sign", "") in ("<=", ">=")

    def _within_bounds(self, point: Term, restrictions: list[Term]) -> Term:
        """The point, which must meet each restriction, unless a closed bound can stand in."""
        clipped = point
        for fact in restrictions:
            if isinstance(fact, t.Every):
                fact = fact.body
            need = t.substitute(fact, {self.variable: point})
            if t.name_of(self.variable) in t.names_in(need):
                continue
            if isinstance(need, Relation):
                need = Relation(simplified(need.left, self._context), need.sign, need.right)
            if prove(need, self._context):
                continue
            if holds(need, self._context):
                if self.assuming and t.names_in(need):
                    self.record.context = self._context.assume(*curvature.with_size_bounds(need))
            elif isinstance(fact, Relation) and self._is_closed(fact):
                beyond = holds(Relation(fact.right, fact.sign, point), self._context)
                clip = build.maximum if fact.sign == ">=" else build.minimum
                clipped = fact.right if beyond else clip(clipped, fact.right)
            elif self.assuming and self._is_open(fact) and rules.is_possible(need, self._context):
                self.record.context = self._context.assume(*curvature.with_size_bounds(need))
            else:
                cause = f"the stationary point is not known to meet the hypothesis {fact}"
                raise ScriptError(cause, build.equal(self.variable, point))
        return clipped

    @staticmethod
    def _is_open(fact: Term) -> bool:
        """Whether it is no constraint that an optimum could lie on."""
        if isinstance(fact, t.Property):
            return fact.name in ("positive_definite", "invertible")
        return isinstance(fact, Relation) and fact.sign in ("<", ">", "!=", "succ")

    def _fits(self, sign: Sign | None) -> bool:
        return sign in _STRICT[self.goal] or sign in _WEAK[self.goal]

    def _curvature(self, objective: Derivation, slope: Derivation, point: Term) -> Sign | None:
        """The sign of the curvature everywhere, or None after another argument has been made."""
        variable = self.variable
        if not variable.shape.is_column:
            return self._along_lines(objective)
        second = self._second_derivative(slope)
        sign = sign_against_zero(second.result, self._context)
        if self._fits(sign):
            return second.apply(rules.decide_sign).claim.sign
        if sign is None and variable.is_scalar:
            self.record.write("Its sign varies, but at the stationary point")
            self._require_smooth(objective)
            if self._is_local_optimum(second, point):
                self.record.write(
                    f"So this is a local {self.goal}imum. As there is no other stationary point, "
                    f"it is the global {self.goal}imum:"
                )
                return None
        if sign is None:
            needed = Relation(second.result, _WEAK[self.goal][not variable.is_scalar], t.ZERO)
            cause = f"the objective is not known to be {self._shape} in {variable}"
            raise ScriptError(cause, None, f"that needs {needed}")
        second.apply(rules.decide_sign)
        raise ScriptError(f"the objective is not {self._shape} in {variable}", second.claim)

    def _second_derivative(self, slope: Derivation) -> Derivation:
        name = "second derivative" if self.variable.is_scalar else "Hessian"
        self.record.write(f"To see what kind of point this is, take the {name}:")
        return slope.derivative(self.variable)

    def _require_smooth(self, objective: Derivation) -> None:
        if not curvature.is_smooth(objective.result, self.variable, self._context):
            cause = f"the objective is not {self._shape}, and has a kink or a pole in its domain"
            raise ScriptError(cause, objective.result)

    def _at(self, chain: Derivation, point: Term) -> Derivation:
        there = self.start(t.At(chain.head, self.variable, point))
        freed = free_from_sums(self.variable).rewrite(chain.result, self._context)
        value = curvature.substituted(freed, self.variable, point, self._context)
        after = simplified(value, self._context)
        return there.add(Step(build.equal(there.head, after), "substitute", "substitute"))

    def _is_local_optimum(self, second: Derivation, point: Term) -> bool:
        there = self._at(second, point)
        sign = sign_against_zero(there.result, self._context)
        if sign is not None:
            there.apply(rules.decide_sign)
        return sign in _STRICT[self.goal]

    def _best_of(self, points: list[Term], objective: Derivation, slope: Derivation) -> Term:
        """Beyond outermost stationary points of the right kind, the objective only gets worse."""
        try:
            points = ascending(points, self._context)
        except NotApplicable as error:
            raise ScriptError(f"there are several stationary points, and {error}") from None
        self._require_smooth(objective)
        second = self._second_derivative(slope)
        self.record.write("At the stationary points,")
        local = [point for point in points if self._is_local_optimum(second, point)]
        if points[0] not in local or points[-1] not in local:
            found = listing([str(build.equal(self.variable, point)) for point in local])
            details = [f"it has a local one at {found}"] if local else []
            raise ScriptError(f"no global {self.goal}imum was found", None, *details)
        self.record.write(f"The outermost are local {self.goal}ima, so it is enough to compare")
        values = {point: self._at(objective, point).result for point in local}
        beats = _WEAK["max" if self.goal == "min" else "min"][0]
        best = [
            point
            for point, value in values.items()
            if all(holds(Relation(value, beats, v), self._context) for v in values.values())
        ]
        if not best:
            raise ScriptError("the hypotheses do not say which of these values is best")
        ties = listing([f"${point}$" for point in best])
        where = f" is attained at {ties}, so one {self.goal}imiser is" if best[1:] else " is at"
        self.record.write(f"The global {self.goal}imum{where}")
        return best[-1]

    def _along_lines(self, objective: Derivation) -> Sign | None:
        """For a matrix: the second derivative along any line, in the matrix or in its inverse."""
        variable, outer = self.variable, self._context
        known = (objective.result, *outer.facts)
        distance = t.fresh_symbol(t.Symbol("t"), *known)
        direction = t.fresh_symbol(t.Symbol(r"\Delta", variable.shape), *known)
        context = outer
        if is_symmetric(variable, outer):
            context = outer.assume(t.Property(direction, "symmetric"))
        lines = [(variable + distance * direction, "")]
        if has_property(variable, {"positive_definite"}, outer):
            inverse = build.inverse(variable)
            place = 0 if inverse in t.walk(objective.result) else 1
            lines.insert(place, (build.inverse(inverse + distance * direction), f"${inverse}$"))
        for moved, coordinate in lines:
            along = curvature.substituted(objective.result, variable, moved, context)
            value = curvature.curvature_at_start(along, distance, context)
            # No strict sign is claimed, since a direction may be zero.
            curved = Relation(value, _WEAK[self.goal][0], t.ZERO)
            if not (plausible(curved, context) and judge(Step(curved), context).holds):
                continue
            line = moved.base if isinstance(moved, t.Pow) else moved
            symmetric = "" if context is outer else f" with a symmetric ${direction}$"
            self.record.write(
                f"To see what kind of point this is, follow any line ${line}${symmetric}:"
            )
            second = t.At(build.grad(build.grad(along, distance), distance), distance, t.ZERO)
            self.record.context = context
            chain = self.start(second)
            chain.add(Step(build.equal(second, value), "differentiate twice", "differentiate"))
            chain.add(Step(curved, "sign of the quadratic form", "decide_sign"))
            self.record.context = outer
            if coordinate:
                self.record.write(
                    f"The objective is therefore {self._shape} in {coordinate}, "
                    f"and the stationary point is its global {self.goal}imum:"
                )
                return None
            return curved.sign
        cause = f"the objective is not known to be {self._shape} in {variable}"
        raise ScriptError(cause, objective.result)
