"""Differentiation in a lecturer's steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derivations import terms as t
from derivations.rules.differentials import Differentiator
from derivations.rules.finishing import numbers_in_front
from derivations.rules.integrals import integrate_density, leibniz
from derivations.rules.monomials import UNIT, Monomial, monomial, monomials, shortest, zero
from derivations.rules.moves import (
    Move,
    NotApplicable,
    Rewrite,
    as_claim,
    in_turn,
    outcome,
    rule,
    tactic,
)
from derivations.rules.simplifying import simplified, simplify
from derivations.rules.slopes import slopes
from derivations.rules.stacking import picks_from, picks_within, without_index
from derivations.rules.substitution import unfold
from derivations.terms import Context, Step, Term, build

_MOST_ROUNDS = 40


def _innermost(term: Term) -> t.Derivative | None:
    """The term, if it is a derivative of something that holds no other."""
    if isinstance(term, t.Derivative) and not has_derivative(term.body):
        return term
    return None


def has_derivative(term: Term) -> bool:
    return any(isinstance(part, t.Derivative) for part in t.walk(term))


@rule("by definition")
def open_definition(term: Term, context: Context) -> Rewrite | None:
    """The derivative of a name is that of what the name stands for."""
    derivative = _innermost(term)
    if derivative is None or derivative.body == derivative.variable:
        return None
    if context.meaning(derivative.body) is None:
        return None
    (step,) = unfold(derivative.body).steps(derivative.body, context)
    return Rewrite(replace(derivative, body=outcome(step)), step.reason)


@rule("in matrix notation")
def stack_entries(term: Term, context: Context) -> Term | None:
    """Under a gradient, a sum over the entries of what varies is written without its index."""
    derivative = _innermost(term)
    if derivative is None or derivative.variable.is_scalar:
        return None
    by = Differentiator(derivative.variable, context)

    def stacked(part: Term) -> Term:
        if isinstance(part, t.Sum) and any(map(by.varies, picks_within(part))):
            if (whole := without_index(part, context)) is not None:
                return whole
        return t.map_children(part, stacked)

    body = stacked(derivative.body)
    return None if body is derivative.body else replace(derivative, body=body)


def _picks_variable(term: t.Sum, by: Differentiator) -> bool:
    """Whether the index of a sum runs through the family or the array of the variable."""
    members = (part for part in t.walk(term.body) if isinstance(part, t.Member))
    indexed = [member for member in members if term.variable in member.indices]
    return term.variable in t.names_in(by.variable) or any(
        map(by.varies, (*indexed, *picks_from(term)))
    )


@rule("linearity")
def differentiate_termwise(term: Term, context: Context) -> Term | None:
    """∇(a f + b g + c) = a ∇f + b ∇g, and ∇ Σ = Σ ∇."""
    derivative = _innermost(term)
    if derivative is None:
        return None
    by = Differentiator(derivative.variable, context)

    def spread(body: Term) -> Term:
        pieces: list[Term] = []
        for parts in monomials(body):
            outside, inside = parts.partition(by.varies)
            inner = inside.term
            if isinstance(inner, t.Add):
                pieces.append(t.Mul((outside.term, spread(inner))))
            elif isinstance(inner, t.Sum) and not _picks_variable(inner, by):
                pieces.append(t.Mul((outside.term, replace(inner, body=spread(inner.body)))))
            elif inner == by.variable and inner.is_scalar:
                pieces.append(outside.term)
            elif by.varies(inner):
                pieces.append(t.Mul((outside.term, replace(derivative, body=inner))))
        return build.add(*pieces) if pieces else zero(derivative.shape)

    # A term that is linear in the variable needs no line of its own.
    return None if _is_linear(derivative.body, by) else spread(derivative.body)


def _is_linear(body: Term, by: Differentiator) -> bool:
    if any(isinstance(part, t.Integral) for part in t.walk(body)):
        return False
    try:
        return not by.varies(by.derivative(body))
    except NotApplicable:
        return False


@rule("differentiate")
def differentiate_once(term: Term, context: Context) -> Rewrite | None:
    """The chain or product rule for scalars, or the known derivative of a matrix expression."""
    derivative = _innermost(term)
    if derivative is None or isinstance(derivative.body, t.Integral):
        return None
    body, by = derivative.body, Differentiator(derivative.variable, context)

    def inner(part: Term) -> Term:
        return by.derivative(part) if _is_linear(part, by) else replace(derivative, body=part)

    match body:
        case t.Cumulative(distribution, point) if not by.varies(distribution):
            return Rewrite(
                t.Density(distribution, point) * inner(point),
                "derivative of a distribution function",
            )
        case t.Div(top, bottom) if body.is_scalar and by.varies(top) and by.varies(bottom):
            above = t.Mul((bottom, inner(top))) - t.Mul((top, inner(bottom)))
            return Rewrite(above / bottom**2, "quotient rule")
        case t.Mul() | t.Div() if body.is_scalar and len(monomial(body).scalars) > 1:
            parts = monomial(body)
            factors = [Monomial(UNIT, (pair,)) for pair in parts.scalars if by.varies(pair[0])]
            pieces = (t.Mul(((parts * f**-1).term, inner(f.term))) for f in factors)
            return Rewrite(build.add(*pieces), "product rule" if len(factors) > 1 else None)
    chain = slopes(body) if body.is_scalar and _reason(body, by) is None else None
    if chain:
        pieces = (t.Mul((slope, inner(part))) for part, slope in chain if by.varies(part))
        if [base for base, _ in monomial(body).scalars] == [by.variable]:
            return Rewrite(by.derivative(body))
        direct = all(part == by.variable or not by.varies(part) for part, _ in chain)
        return Rewrite(build.add(*pieces), None if direct else "chain rule")
    return Rewrite(by.derivative(body), _reason(body, by))


def _reason(body: Term, by: Differentiator) -> str | None:
    """What to call a derivative that is taken in one go."""
    word = "derivative" if by.variable.is_scalar else "gradient"
    match body:
        case t.Call("trace"):
            return f"{word} of a trace"
        case t.Call("det") | t.Call("log", (t.Call("det") | t.Call("abs", (t.Call("det"),)),)):
            return f"{word} of a determinant"
        case t.Norm() | t.Pow(t.Norm(), t.TWO):
            return f"{word} of a norm"
        case t.Call("log", (t.Density() | t.Product(),)):
            return f"{word} of a logarithm"
        case t.Call("log", (t.Entry(t.Call("softmax")),)) | t.Call("softmax"):
            return f"{word} of the softmax"
        case t.Call("log", (t.Mul((t.Transpose(t.Ones()), t.Call("exp"))),)):
            return f"{word} of a log-sum-exp"
        case t.Sum() if isinstance(by.variable, t.Member | t.Entry):
            return f"only the terms in ${by.variable}$ count"
        case t.Mul() if body.is_scalar:
            return f"{word} of an inner product"
    return None


def _order(term: Term) -> int:
    """How deeply derivatives are nested."""
    return isinstance(term, t.Derivative) + max(map(_order, t.children(term)), default=0)


def _spread_of(term: Term) -> tuple[int, int]:
    """How many derivatives there are, and how many sums and integrals stand under them."""
    derivatives = [part for part in t.walk(term) if isinstance(part, t.Derivative)]
    under = (part for derivative in derivatives for part in t.walk(derivative))
    return len(derivatives), sum(isinstance(part, t.Binder) for part in under)


def _joined(reason: str) -> str:
    """The reasons of several derivatives that were taken in one step."""
    named = [part for part in reason.split("; ") if part != differentiate_once.reason] or [reason]
    heads = {part.partition(" of ")[0] for part in named}
    if len(named) == 2 and len(heads) == 1:
        return f"{named[0]} and of {named[1].partition(' of ')[2]}"
    return "; ".join(named) if len(named) < 3 else differentiate_once.reason


def _round(line: Term, context: Context) -> list[Step]:
    """One application of the rules to each innermost derivative."""
    steps: list[Step] = []
    start = line
    for move in (
        open_definition,
        stack_entries,
        differentiate_termwise,
        leibniz,
        differentiate_once,
    ):
        for step in move.steps(line, context):
            after = numbers_in_front(outcome(step), context, frozenset(t.walk(line)))
            # Taking out a constant deserves no line of its own.
            is_slight = move is differentiate_termwise and _spread_of(after) == _spread_of(line)
            if not is_slight and after != start:
                claim = replace(as_claim(step), left=start, right=after)
                steps.append(replace(step, claim=claim, reason=_joined(step.reason)))
                start = after
            line = after
    return steps if start == line else [*steps, *differentiate_termwise.steps(start, context)]


@tactic
def differentiate(line: Term, context: Context, *between: Move) -> Iterator[Step]:
    """Work out every derivative in the line; `between` are tried before a second derivative."""
    if not has_derivative(line):
        return
    for _ in range(_MOST_ROUNDS):
        order, steps = _order(line), _round(line, context)
        if not steps:
            raise NotApplicable(f"no rule gives the derivatives that are left in {line}")
        yield from steps
        line = outcome(steps[-1])
        if not has_derivative(line):
            break
        for step in in_turn(line, context, *between) if _order(line) < order else ():
            line = outcome(step)
            yield step
    for step in integrate_density.steps(line, context):
        line = outcome(step)
        yield step
    if shortest(line, simplified(line, context), ratio=0.75) != line:
        yield from simplify.steps(line, context)
