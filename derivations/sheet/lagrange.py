"""Optimisation under constraints, by Lagrange multipliers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

from derivations import rules
from derivations import terms as t
from derivations.algebra import prove
from derivations.rules.moves import Move
from derivations.sheet.derivation import Derivation
from derivations.sheet.entries import ScriptError
from derivations.sheet.optimisation import Goal
from derivations.sheet.sheet import Sheet
from derivations.terms import Relation, Step, Term, build

Multiplier = TypeVar("Multiplier", bound=Term)


def lagrangian(
    sheet: Sheet,
    objective: Term,
    constraints: Mapping[Multiplier, Term],
    goal: Goal = "min",
    name: str = r"\mathcal{L}",
) -> Derivation:
    """Define the Lagrangian, from {multiplier: constraint}, and start a chain from it.

    An equation g = c adds −λ(g − c). An inequality is signed so that its multiplier is not
    negative. A multiplier α[i] stands for one constraint for each i.
    """
    penalties = [_penalty(*pair, goal) for pair in constraints.items()]
    return sheet.let(name, build.add(objective, *penalties))


def _penalty(multiplier: Term, constraint: Term, goal: Goal) -> Term:
    if not (isinstance(constraint, Relation) and constraint.sign in ("=", "<=", ">=")):
        raise ScriptError("a constraint is an equation, or an inequality with ≤ or ≥", constraint)
    gap = constraint.left if constraint.right == t.ZERO else constraint.left - constraint.right
    if not t.same_shape(multiplier.shape, gap.shape):
        raise ScriptError(f"{multiplier} does not have the shape of its constraint", constraint)
    product = multiplier * gap if gap.is_scalar else multiplier.T * gap
    if not product.is_scalar:
        product = build.tr(product)
    for index, count in reversed(_ranges(multiplier)):
        product = build.sum_over(product, index, count)
    return product if constraint.sign == ("<=" if goal == "min" else ">=") else -product


def _ranges(variable: Term) -> list[tuple[Term, Term]]:
    """The indices of a member or an entry, each with the number of its values."""
    match variable:
        case t.Member(family, indices):
            return list(zip(indices, family.counts, strict=True))
        case t.Entry(base, indices):
            return list(zip(indices, (size for size in base.shape if size != t.ONE), strict=False))
    return []


def constrained_optimum(
    sheet: Sheet,
    goal: Goal,
    objective: Derivation,
    variable: Term,
    constraint: Term,
    multiplier: t.Symbol,
    *moves: Move,
    assuming: bool = False,
) -> Derivation:
    """The optimum under one equation: Lagrangian, stationary point, multiplier and curvature.

    The variable is a scalar, a vector, or a member or entry θ[k] that stands for all of them. The
    chain that is returned leads from the variable to its optimal value. The `moves`, if any,
    tidy the value of the multiplier. `assuming` is as for `solve`.
    """
    if not (isinstance(constraint, Relation) and constraint.sign == "="):
        raise ScriptError("this needs an equation; for an inequality use lagrangian", constraint)
    word = "derivative" if variable.is_scalar else "gradient"
    with sheet.assuming():
        sheet.text(f"With a multiplier ${multiplier}$ for ${constraint}$, the Lagrangian is")
        whole = lagrangian(sheet, objective.result, {multiplier: constraint}, goal)
        sheet.text(f"Its {word} with respect to ${variable}$ is")
        slope = sheet.derive(build.grad(whole.head, variable)).apply(rules.differentiate)
        _show_curvature(sheet, goal, slope, variable)
        vanishes = build.equal(slope.result, 0)
        _settle_sign(sheet, vanishes, multiplier)
        sheet.text(f"Setting the {word} to zero and solving,")
        stationary = sheet.derive(vanishes).solve(variable, assuming)
        _adopt(sheet, variable, stationary.value)
        sheet.text("The constraint then fixes the multiplier:")
        fixed = sheet.derive(constraint).use(stationary).solve(multiplier, assuming).apply(*moves)
        _adopt(sheet, multiplier, fixed.value)
        sheet.text(
            f"This point {goal}imises the Lagrangian, which equals the objective wherever the "
            f"constraint holds. So it is the constrained {goal}imum:"
        )
        best = sheet.derive(variable).use(stationary).use(fixed)
        return best.attempt(rules.simplify).conclude()


def _adopt(sheet: Sheet, unknown: Term, value: Term) -> None:
    """Go on from a solved equation. As a definition, the judge need not solve it again."""
    if isinstance(unknown, t.Variable):
        sheet.record.context = sheet.record.context.assume(t.Definition(unknown, value))
    else:
        fact: Term = build.equal(unknown, value)
        for index, count in _ranges(unknown):
            if isinstance(index, t.Symbol):
                fact = t.Every(fact, index, t.Range(t.ONE, count))
        sheet.assume(fact)


def _show_curvature(sheet: Sheet, goal: Goal, slope: Derivation, variable: Term) -> None:
    """A stationary point is the optimum only if the Lagrangian is convex, or concave."""
    if _is_coupled(slope.result, variable):
        cause = f"this derivative holds others of the kind of {variable}; use one vector for all"
        raise ScriptError(cause, slope.result)
    alone = "It holds none of the other variables, and the" if _ranges(variable) else "The"
    sheet.text(f"{alone} {'second derivative' if variable.is_scalar else 'Hessian'} is")
    curvature = slope.derivative(variable).apply(rules.decide_sign).claim
    shape = "convex" if goal == "min" else "concave"
    if curvature.sign.startswith((">", "succ")) != (goal == "min"):
        raise ScriptError(f"the Lagrangian is not {shape} in {variable}", curvature)
    sheet.text(f"so the Lagrangian is {shape}.")


def _settle_sign(sheet: Sheet, vanishes: Relation, multiplier: t.Symbol) -> None:
    """Solving may have to divide by the multiplier, so find its sign where that is fixed."""
    for word, signed in (("positive", multiplier > 0), ("negative", multiplier < 0)):
        claim = Relation(vanishes, "implies", signed)
        if prove(claim, sheet.record.context):
            sheet.text(f"It can be stationary only for a {word} multiplier:")
            sheet.derive(vanishes).add(Step(claim, "signs of the terms", "decide_sign"))
            sheet.assume(signed)
            return


def _is_coupled(term: Term, variable: Term) -> bool:
    """Whether the term holds another member or entry than the variable itself."""
    if not _ranges(variable):
        return False
    owner = variable.base if isinstance(variable, t.Entry) else variable
    others = t.substitute(term, {variable: t.ONE})
    return t.name_of(build.as_variable(owner)) in t.names_in(others)
