"""Differentiation in a lecturer's steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derivations import terms as t
from derivations.rules.differentials import Differentiator
from derivations.rules.integrals import integrate_density, leibniz
from derivations.rules.monomials import UNIT, Monomial, monomial, monomials, shortest, zero
from derivations.rules.moves import NotApplicable, Rewrite, in_turn, outcome, rule, tactic
from derivations.rules.simplifying import simplified, simplify
from derivations.rules.slopes import slopes
from derivations.rules.stacking import picks_from, without_index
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
        if isinstance(part, t.Sum) and any(map(by.varies, picks_from(part))):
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
        pieces = []
        for parts in monomials(body):
            outside, inside = parts.partition(by.varies)
            inner = inside.term
            if isinstance(inner, t.Add):
                pieces.append(t.Mul((outside.term, spread(inner))))
            elif isinstance(inner, t.Sum) and not _picks_variable(inner, by):
                pieces.append(t.Mul((outside.term, replace(inner, body=spread(inner.body)))))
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


@tactic
def differentiate(line: Term, context: Context) -> Iterator[Step]:
    """Work out every derivative in the line."""
    if not has_derivative(line):
        return
    for _ in range(_MOST_ROUNDS):
        moves = open_definition, stack_entries, differentiate_termwise, leibniz, differentiate_once
        steps = list(in_turn(line, context, *moves))
        if not steps:
            raise NotApplicable(f"no rule gives the derivatives that are left in {line}")
        yield from steps
        line = outcome(steps[-1])
        if not has_derivative(line):
            break
    for step in integrate_density.steps(line, context):
        line = outcome(step)
        yield step
    if shortest(line, simplified(line, context), ratio=0.75) != line:
        yield from simplify.steps(line, context)
