"""Arguments of several chains: solving, optimising, normalising and splitting into cases."""

from __future__ import annotations

from dataclasses import replace
from typing import Self

from derivations import rules
from derivations import terms as t
from derivations.rules.curvature import interval_of, with_size_bounds
from derivations.rules.gaussians import normalised
from derivations.rules.linear_forms import linear_form
from derivations.rules.moves import Unproved, listing
from derivations.rules.substitution import evaluate_at, largest_part_of
from derivations.sheet.chain import Chain
from derivations.sheet.entries import ScriptError
from derivations.sheet.optimisation import Goal, Optimiser
from derivations.terms import Relation, Step, Term, build
from derivations.terms.notation import latex_name


class Derivation(Chain):
    """What `Sheet.derive` returns."""

    def _start(self, line: Term) -> Derivation:
        return Derivation(self._record, line)

    def solve(self, unknown: Term, assuming: bool = False) -> Self:
        """Solve the current equation or inequality. For `assuming`, see `follow`."""
        return self.follow(rules.solve(build.as_term(unknown)), assuming)

    def follow(self, tactic: rules.Tactic, assuming: bool = False) -> Self:
        """Take a tactic's steps one by one, so that those before a failure are kept.

        With `assuming`, a hypothesis that a step lacks, such as an invertibility, is added.
        """
        record = self._record
        while True:
            try:
                for step in tactic.function(self.result, record.context, *tactic.arguments):
                    self.add(step)
            except rules.NotApplicable as error:
                need = error.condition if isinstance(error, Unproved) and assuming else None
                if need is None or need in record.context.facts:
                    cause = str(error) if assuming else f"{tactic.name} does not apply: {error}"
                    raise ScriptError(cause, self.result) from None
                if not rules.is_possible(need, record.context):
                    raise ScriptError(f"{error}, which cannot hold", self.result) from None
                record.context = record.context.assume(*with_size_bounds(need))
            else:
                return self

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

    @property
    def summands(self) -> tuple[Term, ...]:
        """The terms of the current line, each with its sign."""
        return self.result.terms if isinstance(self.result, t.Add) else (self.result,)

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

    def minimize(
        self, variable: Term, name: str | None = None, assuming: bool = False
    ) -> Derivation:
        """Gradient, stationary point and convexity, ending in a derivation of the minimiser.

        A `name` is defined as the minimiser. For `assuming`, see `solve`.
        """
        return self._optimise("min", build.as_variable(variable), name, assuming)

    def maximize(
        self, variable: Term, name: str | None = None, assuming: bool = False
    ) -> Derivation:
        """As `minimize`, with concavity, for the maximiser."""
        return self._optimise("max", build.as_variable(variable), name, assuming)

    def _optimise(
        self, goal: Goal, variable: t.Variable, name: str | None, assuming: bool
    ) -> Derivation:
        value = Optimiser(goal, variable, self._record, self._start, assuming).optimum(self)
        return self.attained_at(goal, variable, value, name)

    def attained_at(
        self, goal: Goal, variable: t.Variable, value: Term, name: str | None = None
    ) -> Derivation:
        """A new derivation: the boxed claim that the head is least, or greatest, at `value`."""
        record, known = self._record, self._record.context
        domain = interval_of(variable, known)
        extremum = (build.argmin if goal == "min" else build.argmax)(self.head, variable, domain)
        named = variable if name is None else t.Symbol(latex_name(name), variable.shape)
        shown = extremum
        if name is not None:
            record.context, shown = known.assume(t.Definition(named, extremum)), named
        best = self._start(extremum)
        best.steps.append(record.conclude(Step(build.equal(shown, value), rule=f"{goal}imize")))
        best.result = value
        record.add_result(build.equal(named, value), value)
        if name is not None:
            record.context = known.assume(t.Definition(named, value))
        return best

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
            case.attempt(rules.simplify)
            if case.result != target:
                case.add(Step(build.equal(case.result, target), "in this case", "resolve_cases"))
            references.append(case.reference)
            record.context = before
        record.write("There is no other case, so")
        reason = "by " + listing(references)
        return self._start(self.head).add(Step(build.equal(self.head, target), reason, "by_cases"))
