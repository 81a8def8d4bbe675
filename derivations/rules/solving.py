"""Solving equations and inequalities line by line: which move to try next."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derivations import terms as t
from derivations.rules.densities import standardise
from derivations.rules.entries import entry_of
from derivations.rules.isolating import (
    cancel_factor,
    clear_denominators,
    divide_out,
    gather,
    invert_function,
    open_brackets,
)
from derivations.rules.linear_forms import contains
from derivations.rules.monomials import (
    canonical,
    total,
)
from derivations.rules.moves import (
    NotApplicable,
    Rewrite,
    Unproved,
    as_claim,
    outcome,
    rule,
    tactic,
)
from derivations.rules.rearranging import (
    cancel_matrix,
    clear_inverses,
    free_from_sums,
    free_matrices,
    join_exponentials,
    join_logarithms,
    transpose_sides,
)
from derivations.rules.relations import as_relation, moved_left
from derivations.rules.roots import (
    NoSolution,
    discard_roots,
    either,
    factor_to_zero,
    quadratic_formula,
    sign_chart,
    split_by_sign,
    zero_product,
)
from derivations.rules.stacking import stacked
from derivations.rules.tidy import tidy
from derivations.terms import Context, Relation, Step, Term, build

_MOST_STEPS = 30


@rule("solve each", reach="whole")
def solve_each(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """Each alternative, or each of two bounds, is solved on its own."""
    if not isinstance(term, t.Or | t.And):
        return None
    solved, conditions = [], list[Term]()
    for part in term.parts:
        try:
            steps = solve(unknown).steps(part, context)
        except NotApplicable as error:
            refuted = isinstance(error, Unproved) and not t.names_in(error.condition)
            if isinstance(term, t.Or) and (refuted or isinstance(error, NoSolution)):
                continue
            raise
        solved.append(outcome(steps[-1]) if steps else part)
        conditions += [condition for step in steps for condition in step.conditions]
    if not solved:
        raise NoSolution("none of the alternatives has a solution")

    def position(root: Term) -> tuple[bool, object]:
        value = build.rational_value(root.right) if isinstance(root, Relation) else None
        return value is None, value or 0

    solved.sort(key=position)
    after = either(solved) if isinstance(term, t.Or) else t.And(tuple(solved))
    return Rewrite(after, conditions=tuple(conditions))


@rule("solve entry by entry", reach="whole", tidies=False)
def solve_entrywise(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """f(x) = 0 is xₖ = aₖ for each k, where entry k of f holds no other entry of x."""
    relation = as_relation(term)
    if relation is None or relation.sign != "=" or unknown.is_scalar:
        return None
    if not unknown.shape.is_column or relation.left.shape != unknown.shape:
        return None
    index, count = t.fresh_symbol(t.Symbol("k", kind="index"), term), unknown.shape.rows
    difference = total(moved_left(relation), unknown.shape, context)
    entry, wanted = tidy(entry_of(difference, index), context), unknown[index]
    if contains(t.substitute(entry, {wanted: t.ONE}), unknown):
        return None
    inner = context.assume(t.Within(index, t.Range(t.ONE, count)))
    try:
        steps = solve(wanted).steps(build.equal(entry, 0), inner)
    except NotApplicable:
        return None
    solved = outcome(steps[-1]) if steps else None
    whole = stacked(solved.right, index, count, context) if isinstance(solved, Relation) else None
    return None if whole is None else Rewrite(build.equal(unknown, whole))


def is_solved(line: Term, unknown: Term) -> bool:
    if isinstance(line, t.Or | t.And):
        return all(is_solved(part, unknown) for part in line.parts)
    return line == t.Within(unknown, t.REALS) or (
        isinstance(line, Relation)
        and canonical(line.left) == canonical(unknown)
        and not contains(line.right, unknown)
    )


def _with_unknown_first(step: Step, unknown: Term) -> Step:
    """Turning b = x round deserves no line of its own."""
    match outcome(step):
        case Relation(value, "=", right) if right == unknown and not contains(value, unknown):
            return replace(step, claim=replace(as_claim(step), right=build.equal(unknown, value)))
    return step


_IN_ORDER = (
    solve_each,
    cancel_factor,
    free_matrices,
    cancel_matrix,
    zero_product,
    clear_denominators,
    gather,
    divide_out,
    standardise,
    invert_function,
    split_by_sign,
    free_from_sums,
    clear_inverses,
    transpose_sides,
    join_exponentials,
    join_logarithms,
    factor_to_zero,
    quadratic_formula,
    sign_chart,
    open_brackets,
    solve_entrywise,
)


@tactic
def solve(line: Term, context: Context, unknown: Term) -> Iterator[Step]:
    """Solve for a scalar, vector or matrix, or for a compound such as wᵀx."""
    if not contains(line, unknown):
        raise NotApplicable(f"{unknown} does not occur in it")
    if (relation := as_relation(line)) is not None:
        difference = total(moved_left(relation), relation.left.shape, context)
        if not contains(difference, unknown):
            left = Relation(difference, relation.sign, t.ZERO)
            raise NotApplicable(f"{unknown} cancels, which leaves {left} whatever its value")
    moves = [move if move is standardise else move(unknown) for move in _IN_ORDER]
    unknowns = (unknown,) if isinstance(unknown, t.Variable) else ()

    def marked(step: Step) -> Step:
        return replace(step, claim=replace(as_claim(step), variables=unknowns))

    seen = {line}
    while not is_solved(line, unknown):
        steps = (step for move in moves for step in move.steps(line, context))
        step = next((step for step in steps if outcome(step) not in seen), None)
        if step is None or len(seen) > _MOST_STEPS:
            raise NotApplicable(f"no rule solves this for {unknown} in closed form")
        step = _with_unknown_first(step, unknown)
        yield marked(step)
        seen.add(line := outcome(step))
    yield from map(marked, discard_roots(unknown).steps(line, context))
