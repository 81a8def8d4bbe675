"""Working a line out with no script: the moves that a lecturer would try, in their order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derivations import terms as t
from derivations.rules.calculus import differentiate, has_derivative
from derivations.rules.densities import write_out_density
from derivations.rules.entrywise import recognise_sigmoid, use_stated_values
from derivations.rules.expanding import expand_log
from derivations.rules.finishing import as_column, numbers_in_front, sign_inside
from derivations.rules.gaussian_integrals import (
    average_under_density,
    convolve_gaussians,
    information_as_integral,
    integrate_elementary,
    integrate_gaussian,
)
from derivations.rules.integrals import integrate_density
from derivations.rules.moments import is_basic, work_out_moments
from derivations.rules.monomials import monomial, size
from derivations.rules.moves import (
    Move,
    NotApplicable,
    Rewrite,
    Rule,
    as_claim,
    in_turn,
    outcome,
    rule,
    tactic,
)
from derivations.rules.simplifying import simplified, simplify
from derivations.rules.substitution import evaluate_at, unfold
from derivations.terms import Context, Step, Term

_MOST_ROUNDS = 30
_SLIGHT = 0.85
_PENDING = (t.Derivative, t.Integral, t.At, t.Extremum, t.Divergence, t.Entropy, t.Probability)


def unfinished(line: Term) -> Term | None:
    """A part that is still a task, and not yet a formula."""
    for part in t.walk(line):
        if isinstance(part, _PENDING) or (isinstance(part, t.Moment) and not is_basic(part)):
            return part
    return None


@rule("substitute")
def substitute_values(term: Term, context: Context) -> Term | None:
    """f(x) at x = v is f(v), once f holds no derivative."""
    if isinstance(term, t.At) and not has_derivative(term.body):
        return evaluate_at.rewrite(term, context)
    return None


@rule("")
def open_logarithms(term: Term, context: Context) -> Rewrite | None:
    """The logarithm of a likelihood is a sum, and that of a named density is written out."""
    if not (isinstance(term, t.Call) and term.name == "log" and term.is_scalar):
        return None
    factors = [base for base, _ in monomial(term.arguments[0]).scalars]
    opens = any(
        isinstance(factor, t.Product | t.Density | t.Pow)
        or (isinstance(factor, t.Call) and factor.name == "exp")
        for factor in factors
    )
    move = write_out_density if isinstance(term.arguments[0], t.Density) else expand_log
    steps = replace(move, reach="whole").steps(term, context) if opens else []
    return Rewrite(outcome(steps[0]), steps[0].reason, steps[0].conditions) if steps else None


@rule("by definition")
def open_tasks(term: Term, context: Context) -> Term | None:
    """A name for an expectation, an integral or a derivative is written out."""
    meaning = context.meaning(term)
    return meaning if meaning is not None and unfinished(meaning) is not None else None


@rule("by definition", reach="whole", tidies=False)
def unfold_to_cancel(term: Term, context: Context) -> Term | None:
    """Names are written out where they then cancel against the rest of the line."""
    opened = unfold.rewrite(term, context)
    if opened == term:
        return None
    return opened if size(simplified(opened, context)) < size(simplified(term, context)) else None


_INTEGRATION = (
    information_as_integral,
    convolve_gaussians,
    average_under_density,
    integrate_gaussian,
    integrate_density,
    integrate_elementary,
)


def _steps(move: Move, line: Term, context: Context) -> Iterator[Step]:
    """A tactic is followed step by step, so that a failure keeps what came before it."""
    if isinstance(move, Rule):
        return iter(move.steps(line, context))
    return move.function(line, context, *move.arguments)


def _worked(line: Term, context: Context) -> Iterator[Step]:
    start = line
    names = context.dependencies(line)
    is_logistic = has_derivative(line) and all(name.name != r"\sigma" for name in names)
    endings: list[Move] = [simplify, *([recognise_sigmoid, simplify] if is_logistic else [])]
    for _ in range(_MOST_ROUNDS):
        moves: tuple[Move, ...] = (substitute_values, open_tasks, work_out_moments, *_INTEGRATION)
        if has_derivative(line):
            moves = (*moves[:-1], open_logarithms, differentiate(*endings))
        before = line
        for move in moves:
            for step in _steps(move, line, context):
                line = outcome(step)
                yield step
            if line != before:
                break
        else:
            break
    opening = unfold if line == start else unfold_to_cancel
    yield from in_turn(line, context, opening, use_stated_values, *endings, as_column)


@tactic
def work_out(line: Term, context: Context) -> Iterator[Step]:
    """Take every derivative, moment and integral that has a closed form, and tidy the result."""
    meanings = (
        d.body for name, d in context.definitions.items() if name in context.dependencies(line)
    )
    written = frozenset(part for whole in (line, *meanings) for part in t.walk(whole))
    held: Step | None = None
    try:
        for step in _worked(line, context):
            # What only reorders a line, or goes on simplifying it, joins the step before.
            is_slight = size(outcome(step)) > _SLIGHT * size(as_claim(step).left)
            if (
                held is not None
                and step.rule == "simplify"
                and (is_slight or held.rule == step.rule)
            ):
                held = replace(held, claim=replace(as_claim(held), right=outcome(step)))
                continue
            yield from [held] if held is not None else []
            held = step
    except NotApplicable:
        yield from [held] if held is not None else []
        raise
    if held is not None:
        last = sign_inside(numbers_in_front(outcome(held), context, written), context, written)
        yield replace(held, claim=replace(as_claim(held), right=last))
