"""An optimum under a hypothesis that is an equation in the variable."""

from __future__ import annotations

from derivations import rules
from derivations import terms as t
from derivations.judge import judge
from derivations.rules.curvature import restrictions, substituted
from derivations.rules.stacking import picks_from, stacked
from derivations.sheet.derivation import Derivation
from derivations.sheet.entries import ScriptError
from derivations.sheet.lagrange import constrained_optimum
from derivations.sheet.optimisation import Goal
from derivations.sheet.record import Record
from derivations.sheet.sheet import Sheet
from derivations.terms import Context, Relation, Step, Term, build


def constraint_on(variable: t.Variable, context: Context) -> Term | None:
    """The one equation that the variable must meet, if there is just one."""
    found = [
        fact
        for fact in restrictions(variable, context)
        if (isinstance(fact, Relation) and fact.sign == "=")
        or fact == t.Property(variable, "simplex")
    ]
    return found[0] if len(found) == 1 else None


def optimum_under(
    constraint: Term, goal: Goal, objective: Derivation, variable: t.Variable, record: Record
) -> Term:
    """By a Lagrange multiplier. The judge then confirms that nothing allowed does better."""
    known, index = record.context, t.Symbol("k", kind="index")
    free = Context(tuple(fact for fact in known.facts if fact != constraint))
    if isinstance(constraint, t.Property):
        entries = build.sum_over(variable[index], index, variable.shape.rows)
        constraint, free = build.equal(entries, 1), free.assume(variable > 0)
    assert isinstance(constraint, Relation)
    unknown: Term = variable
    if isinstance(constraint.left, t.Sum) and variable in picks_from(constraint.left):
        index = t.fresh_symbol(index, objective.result, constraint)
        unknown = variable[index]
        free = free.assume(t.Within(index, t.Range(t.ONE, variable.shape.rows)))
    multiplier = t.Symbol(r"\nu", constraint.left.shape)
    sheet = Sheet("")
    sheet.record, record.context = record, free
    multiplier = t.fresh_symbol(multiplier, objective.result, *known.facts)
    try:
        value = constrained_optimum(
            sheet, goal, objective, unknown, constraint, multiplier, assuming=True
        ).result
    finally:
        # What solving assumed stays, unless it is about the multiplier.
        added = (f for step in record.steps for f in step.context.facts if f not in free.facts)
        needed = (f for f in added if isinstance(f, t.Property) or getattr(f, "sign", "") == "!=")
        known = known.assume(*(fact for fact in needed if multiplier not in t.names_in(fact)))
        record.context = known
    whole = value if unknown == variable else stacked(value, index, variable.shape.rows, known)
    if whole is None:
        raise ScriptError("the entries of the optimum make no one formula", value)
    whole = rules.simplify.rewrite(whole, known)
    best = substituted(objective.result, variable, whole, known)
    unbeaten = Relation(objective.result, ">=" if goal == "min" else "<=", best)
    allowed = (t.substitute(fact, {variable: whole}) for fact in restrictions(variable, known))
    for claim in (*allowed, unbeaten):
        if not judge(Step(claim), known).holds:
            raise ScriptError("this could not be confirmed", claim)
    return whole
