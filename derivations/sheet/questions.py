"""Answering a question that nobody scripted: work a term out, solve a line, or find an optimum."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from derivations import rules
from derivations import terms as t
from derivations.algebra import prove
from derivations.judge import judge
from derivations.rules.entrywise import exponent_of
from derivations.rules.monomials import monomial
from derivations.rules.working import open_logarithms, unfinished, work_out
from derivations.sheet.constraints import constraint_on, optimum_under
from derivations.sheet.conventions import Setting
from derivations.sheet.derivation import Derivation
from derivations.sheet.entries import Entry, JudgedStep, ScriptError
from derivations.sheet.optimisation import Goal, Optimiser
from derivations.sheet.record import Record
from derivations.terms import Context, Relation, Step, Term, build

Task = Literal["work out", "solve", "min", "max"]
_MOST_ROUNDS = 6


@dataclass(frozen=True)
class Answer:
    """As far as the derivation got. It has a `value` only if the judge passed that."""

    entries: tuple[Entry, ...]
    steps: tuple[JudgedStep, ...]
    context: Context
    assumed: tuple[Term, ...]
    """What it rests on beyond the stated hypotheses."""
    value: Term | None = None
    """A formula; or a statement, for an inequality or an equation with several solutions."""
    statement: Term | None = None
    """The result as a whole line, such as w = (XᵀX)⁻¹Xᵀy."""
    failure: ScriptError | None = None


def answer(
    line: Term, context: Context, task: Task = "work out", variable: Term | None = None
) -> Answer:
    """Derive in judged steps. An arg min or a min as the line is the task of finding it."""
    wants_value = False
    if task == "work out" and isinstance(line, t.Extremum):
        task, wants_value = "min" if "min" in line.goal else "max", "arg" not in line.goal
        if line.domain != t.REALS:
            context = context.assume(t.Within(line.variable, line.domain))
        variable, line = line.variable, line.body
    stated = Setting(line, context, variable).with_plain_variable().with_arrays()
    setting = stated.with_labels().where_defined()
    # That a variance is positive goes without saying, unless it is the unknown.
    if variable is None:
        stated = stated.where_defined()
    work = _Work(Record(context=setting.context))
    for name in setting.joined:
        work.record.write(f"Write ${name}$ for the array whose row $i$ holds ${name}_i$.")
    value = statement = failure = None
    try:
        if task == "work out":
            value, statement = work.evaluate(setting.line)
        elif task == "solve":
            value, statement = work.solve(setting.line, build.as_term(setting.variable))
        else:
            unknown = build.as_variable(setting.variable)
            value, statement = work.optimise(setting.line, task, unknown, wants_value)
    except ScriptError as error:
        failure = error
    record = work.record
    assumed = _assumed(record, stated.context)
    steps = tuple(record.steps)
    return Answer(tuple(record.entries), steps, record.context, assumed, value, statement, failure)


def _assumed(record: Record, stated: Context) -> tuple[Term, ...]:
    """The conditions that were used and do not follow from what was stated before them."""
    added = [fact for fact in record.context.facts if not isinstance(fact, t.Definition)]
    for step in record.steps:
        used = (*step.step.conditions, *step.judgement.assumed)
        added += [fact for fact in used if fact not in step.context.facts]
    known, found = stated.assume(*record.context.definitions.values()), []
    for fact in dict.fromkeys(part for whole in added for part in _factor_by_factor(whole)):
        if fact not in known.facts and t.names_in(fact) and not prove(fact, known):
            known = known.assume(fact)
            found.append(fact)
    return tuple(found)


def _factor_by_factor(fact: Term) -> list[Term]:
    """2ab² ≠ 0 says that a ≠ 0 and b ≠ 0."""
    match fact:
        case Relation(product, "!=", t.ZERO) if product.is_scalar:
            return [Relation(base, "!=", t.ZERO) for base, _ in monomial(product).scalars]
    return [fact]


@dataclass(frozen=True)
class _Work:
    record: Record

    def _start(self, line: Term) -> Derivation:
        return Derivation(self.record, line)

    def _work_out(self, chain: Derivation) -> None:
        chain.follow(work_out, assuming=True)
        if (left := unfinished(chain.result)) is not None:
            raise ScriptError("no rule gives a closed form for this", left)

    def _require_passed(self, chain: Derivation) -> None:
        """Each link holds, or else the whole chain does as one claim."""
        doubtful = next((step for step in chain.steps if not step.judgement.holds), None)
        if doubtful is not None and not judge(Step(chain.claim), self.record.context).holds:
            cause = f"this step could not be checked: {doubtful.judgement.reason}"
            raise ScriptError(cause, doubtful.step.claim)

    def evaluate(self, line: Term) -> tuple[Term, Term]:
        chain = self._start(line)
        self._work_out(chain)
        if not chain.steps:
            raise ScriptError("there is nothing to work out or to simplify in this", line)
        self._require_passed(chain)
        return chain.result, chain.claim

    def solve(self, line: Term, unknown: Term) -> tuple[Term, Term]:
        chain = self._start(line)
        if unfinished(line) is not None:
            self._work_out(chain)
        for _ in range(_MOST_ROUNDS):
            hiding = [
                name
                for name in t.names_in(chain.result) & self.record.context.definitions.keys()
                if t.names_in(unknown) & self._sources(name)
            ]
            if hiding:
                chain.attempt(rules.unfold(*sorted(hiding, key=lambda name: name.name)))
        chain.solve(unknown, assuming=True)
        self._require_passed(chain)
        solved = chain.result
        is_formula = isinstance(solved, Relation) and solved.sign == "="
        return (chain.value if is_formula else solved), solved

    def _sources(self, name: t.Name) -> frozenset[t.Name]:
        return self.record.context.dependencies(self.record.context.definitions[name].body)

    def optimise(
        self, line: Term, goal: Goal, variable: t.Variable, wants_value: bool
    ) -> tuple[Term, Term]:
        record = self.record
        objective = working = self._named(line, "f")
        if (increasing := _increasing_function(working.result, record.context)) is not None:
            name, transformed = increasing
            record.write(f"{name} is increasing, so it leaves the {goal}imiser where it is:")
            working = self._start(transformed(objective.head))
            claim = build.equal(working.head, transformed(objective.result))
            working.add(Step(claim, f"by {objective.reference}", "use"))
            working.attempt(rules.simplify if isinstance(working.head, t.Pow) else open_logarithms)
        if unfinished(working.result) is not None:
            self._work_out(working)
        for _ in range(_MOST_ROUNDS):
            working.attempt(open_logarithms)
        if (constraint := constraint_on(variable, record.context)) is not None and not wants_value:
            value = optimum_under(constraint, goal, working, variable, record)
            return value, build.equal(variable, value)
        value = Optimiser(goal, variable, record, self._start, assuming=True).optimum(working)
        best = objective.attained_at(goal, variable, value)
        self._require_passed(best)
        if not wants_value:
            return value, build.equal(variable, value)
        record.write("There its value is")
        least = objective.at(best).attempt(rules.simplify)
        self._require_passed(least)
        return least.result, least.claim

    def _named(self, line: Term, letter: str) -> Derivation:
        """A chain from a short name for the objective to its formula."""
        record = self.record
        if record.context.meaning(line) is None:
            name = t.fresh_symbol(t.Symbol(letter), line, *record.context.facts)
            record.context = record.context.assume(t.Definition(name, line))
            line = name
        record.write("The objective is")
        claim = build.equal(line, build.as_term(record.context.meaning(line)))
        return self._start(line).add(Step(claim, rule="unfold"))


def _increasing_function(
    objective: Term, context: Context
) -> tuple[str, Callable[[Term], Term]] | None:
    """What makes a likelihood or a length easier to optimise."""
    parts = monomial(objective)
    bases = [base for base, _ in parts.scalars]
    if len(bases) == 1 and parts.coefficient > 0:
        is_length = isinstance(bases[0], t.Norm) and bases[0].order == "2"
        if parts.scalars[0][1] * (1 if is_length else 2) == 1:
            return "On positive numbers the square", lambda term: term**2
    multiplies = any(
        isinstance(base, t.Product | t.Density | t.Pow) or exponent_of(base) is not None
        for base in bases
    )
    if multiplies and rules.holds(objective > 0, context):
        return "The logarithm", build.log
    return None
