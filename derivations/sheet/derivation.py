"""Arguments of several chains: solving, optimising, normalising and splitting into cases."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, Self

from derivations import rules
from derivations import terms as t
from derivations.rules.gaussians import normalised
from derivations.rules.linear_forms import linear_form
from derivations.rules.moves import listing
from derivations.rules.substitution import evaluate_at, largest_part_of
from derivations.sheet.chain import Chain
from derivations.sheet.entries import ScriptError
from derivations.terms import Relation, Step, Term, build
from derivations.terms.notation import latex_name

Goal = Literal["min", "max"]
_CURVATURE: dict[Goal, tuple[str, ...]] = {
    "min": (">", "succ", ">=", "succeq"),
    "max": ("<", "prec", "<=", "preceq"),
}


class Derivation(Chain):
    """What `Sheet.derive` returns."""

    def _start(self, line: Term) -> Derivation:
        return Derivation(self._record, line)

    def solve(self, unknown: Term) -> Self:
        """Solve the current equation or inequality."""
        return self.attempt(rules.solve(build.as_term(unknown)))

    @property
    def values(self) -> list[Term]:
        """The right sides of a solved line: one for each of its alternatives."""
        line = self.result
        solved = line.parts if isinstance(line, t.Or) else (line,)
        if not all(isinstance(part, Relation) for part in solved):
            raise ScriptError("this line is not an equation or an inequality", line)
        return [part.right for part in solved if isinstance(part, Relation)]

    @property
    def value(self) -> Term:
        """The right side of a solved line."""
        if len(self.values) != 1:
            raise ScriptError("there are several solutions; see `values`", self.result)
        return self.values[0]

    @property
    def factors(self) -> tuple[Term, ...]:
        """The factors of the current line, as they are bracketed."""
        return self.result.factors if isinstance(self.result, t.Mul) else (self.result,)

    def coefficient(self, of: Term) -> Term:
        """The A of a current line that is A times `of`, plus anything without `of`."""
        form = linear_form(self.result, of, self._record.context)
        if form is None or form.right != t.ONE:
            raise ScriptError(f"this line is not a multiple of {of} plus a rest", self.result)
        return form.left

    def derivative(self, variable: Term) -> Derivation:
        """A new derivation: the derivative of the head, worked out from the current line."""
        slope = self._start(build.grad(self.head, variable))
        if self.steps:
            claim = build.equal(slope.head, build.grad(self.result, variable))
            slope.add(Step(claim, f"by {self.reference}", "use"))
        return slope.apply(rules.differentiate)

    def minimize(self, variable: Term, name: str | None = None) -> Derivation:
        """Gradient, stationary point and convexity. The new derivation's result is the minimiser."""
        return self._optimise("min", build.as_variable(variable), name)

    def maximize(self, variable: Term, name: str | None = None) -> Derivation:
        """Gradient, stationary point and concavity. The new derivation's result is the maximiser."""
        return self._optimise("max", build.as_variable(variable), name)

    def _optimise(self, goal: Goal, variable: t.Variable, name: str | None) -> Derivation:
        record, word = self._record, "derivative" if variable.is_scalar else "gradient"
        record.write(f"The {word} with respect to ${variable}$ is")
        slope = self.derivative(variable)
        record.write("Setting it to zero and solving,")
        stationary = self._start(build.equal(slope.result, 0)).solve(variable)
        if not isinstance(stationary.result, Relation):
            raise ScriptError("there are several stationary points", stationary.result)
        curvature = self._curvature(slope, variable).apply(rules.decide_sign)
        sign = curvature.claim.sign
        shape = "convex" if goal == "min" else "concave"
        if sign not in _CURVATURE[goal]:
            raise ScriptError(f"the objective is not {shape} in {variable}", curvature.claim)
        strict = sign in _CURVATURE[goal][:2]
        record.write(
            f"The objective is therefore {'strictly ' * strict}{shape} in ${variable}$, and the "
            f"stationary point is its {'only' if strict else 'global'} {goal}imum:"
        )
        extremum = (build.argmin if goal == "min" else build.argmax)(self.head, variable)
        best, value = self._start(extremum), stationary.result.right
        best.steps.append(record.conclude(Step(build.equal(extremum, value), rule=f"{goal}imize")))
        best.result = value
        named = variable if name is None else t.Symbol(latex_name(name), variable.shape)
        record.add_result(build.equal(named, value), value)
        return best

    def _curvature(self, slope: Derivation, variable: t.Variable) -> Derivation:
        if variable.shape.is_column:
            second = "second derivative" if variable.is_scalar else "Hessian"
            self._record.write(f"To see what kind of point this is, take the {second}:")
            return slope.derivative(variable)
        known = (self.result, *self._record.context.facts)
        distance = t.fresh_symbol(t.Symbol("t"), *known)
        direction = t.fresh_symbol(t.Symbol(r"\Delta", variable.shape), *known)
        moved = variable + distance * direction
        self._record.write(f"To see what kind of point this is, follow any line ${moved}$:")
        along = evaluate_at.rewrite(t.At(self.result, variable, moved), self._record.context)
        curvature = self._start(build.grad(build.grad(along, distance), distance))
        return curvature.apply(rules.differentiate)

    def at(self, best: Derivation) -> Derivation:
        """A new derivation: the optimal value, from the result of `minimize` or `maximize`."""
        extremum = best.head
        if not isinstance(extremum, t.Extremum):
            raise ScriptError("expected the result of minimize or maximize", extremum)
        optimum = replace(extremum, goal="min" if extremum.goal == "argmin" else "max")
        there = t.At(extremum.body, extremum.variable, best.result)
        value = evaluate_at.rewrite(there, self._record.context)
        return self._start(optimum).add(
            Step(build.equal(optimum, value), f"substitute {best.reference}", "substitute")
        )

    def part_with(self, only: Term) -> Term:
        """The largest part of the current line that holds `only` and, besides, just constants."""
        part = largest_part_of(self.result, build.as_variable(only))
        if part is None:
            raise ScriptError(f"this line does not hold {only}", self.result)
        return part

    def normalize(self) -> Derivation:
        """A new derivation: two densities that differ by a constant factor are the same."""
        claim = normalised(self.claim)
        if not isinstance(claim, Relation):
            raise ScriptError("expected a density up to a constant on either side", self.claim)
        return self._start(claim.left).add(Step(claim, "both sides integrate to one", "normalize"))

    def by_cases(self, target: Term, *conditions: Term) -> Derivation:
        """A new derivation: the head equals `target`, since both agree in each of the cases."""
        record, before = self._record, self._record.context
        if not rules.holds(t.Or(conditions), before):
            raise ScriptError("these cases do not cover everything", t.Or(conditions))
        references = []
        for condition in conditions:
            record.write(f"If ${condition}$, then")
            record.context = before.assume(condition)
            case = self._start(self.head)
            for step in rules.resolve_cases.steps(self.result, record.context):
                value = step.claim.right if isinstance(step.claim, Relation) else self.result
                case.add(replace(step, claim=build.equal(self.head, value)))
            case.add(Step(build.equal(case.result, target), "in this case", "resolve_cases"))
            references.append(case.reference)
            record.context = before
        record.write("There is no other case, so")
        reason = "by " + listing(references)
        return self._start(self.head).add(Step(build.equal(self.head, target), reason, "by_cases"))
