"""Integrals: splitting at kinks, the Leibniz rule, and integrals of densities."""

from __future__ import annotations

from dataclasses import replace

from derivations import terms as t
from derivations.rules.dependence import depends
from derivations.rules.differentials import Differentiator
from derivations.rules.linear_forms import linear_form
from derivations.rules.linearity import with_constants_outside
from derivations.rules.monomials import is_zero, monomials
from derivations.rules.moves import Rewrite, holds, rule, within
from derivations.rules.piecewise import resolve_cases
from derivations.rules.simplifying import simplified
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build


def _kinks(body: Term, variable: t.Variable, context: Context) -> list[Term]:
    """The values of the variable at which a maximum, an absolute value or a case switches."""
    points: dict[Term, None] = {}
    for part in t.walk(body):
        match part:
            case t.Call("maximum" | "minimum", (a, b)) | t.Relation(a, "<" | "<=" | ">" | ">=", b):
                switch = a - b
            case t.Call("abs" | "relu" | "sign", (switch,)):
                pass
            case _:
                continue
        form = linear_form(tidy(switch, context), variable, context)
        if form is not None:
            points[simplified(-form.rest / form.left, context)] = None
    return list(points)


@rule("split the integral")
def split_integral(term: Term, context: Context) -> Rewrite | None:
    """∫ₐᶜ = ∫ₐᵇ + ∫ᵇᶜ at a kink b inside the range, with the cases resolved on either side."""
    if not (isinstance(term, t.Integral) and isinstance(domain := term.domain, t.Interval)):
        return None
    for point in _kinks(term.body, term.variable, context):
        bounds = (domain.lower <= point, point <= domain.upper)
        inside = tuple(b for b in bounds if t.INFINITY not in (b.right, -b.left))
        if point in (domain.lower, domain.upper) or not all(holds(b, context) for b in inside):
            continue
        pieces = []
        for lower, upper in ((domain.lower, point), (point, domain.upper)):
            piece = build.integral(term.body, term.variable, lower, upper)
            assert isinstance(piece, t.Integral)
            open_range = replace(piece, domain=t.Interval(lower, upper, True, True))
            body = resolve_cases.rewrite(term.body, within(open_range, context))
            pieces.append(with_constants_outside(replace(piece, body=body), context))
        return Rewrite(
            build.add(*pieces), f"split at ${build.equal(term.variable, point)}$", inside
        )
    return None


@rule("linearity of the integral", reach="innermost")
def expand_integral(term: Term, context: Context) -> Term | None:
    """∫(a f + b g) = a ∫f + b ∫g, where each integral exists."""
    if not isinstance(term, t.Integral):
        return None
    pieces = (replace(term, body=parts.term) for parts in monomials(term.body))
    return build.add(*(with_constants_outside(piece, context) for piece in pieces))


@rule("Leibniz rule")
def leibniz(term: Term, context: Context) -> Rewrite | None:
    """d/da ∫ f dy = ∫ ∂f/∂a dy, plus f at each limit times the speed of that limit."""
    match term:
        case t.Derivative(t.Integral(body, inner, domain) as integral, t.Symbol() as variable):
            by = Differentiator(variable, context)
            parts = [replace(integral, body=by.derivative(body))]
            ends = ((domain.upper, 1), (domain.lower, -1)) if isinstance(domain, t.Interval) else ()
            edges = [
                tidy(sign * t.substitute(body, {inner: end}) * by.derivative(end), context)
                for end, sign in ends
                if depends(end, variable, context)
            ]
            vanish = bool(edges) and all(map(is_zero, edges))
            reason = "Leibniz rule; the boundary terms vanish" if vanish else None
            return Rewrite(build.add(*parts, *edges), reason)
    return None


@rule("distribution function")
def integrate_density(term: Term, context: Context) -> Term | None:
    """∫ₐᵇ f = F(b) − F(a) for a density f with distribution function F."""
    match term:
        case t.Integral(t.Density(distribution, point), variable, t.Interval(lower, upper)):
            if point != variable or depends(distribution, variable, context):
                return None
            top = t.ONE if upper == t.INFINITY else t.Cumulative(distribution, upper)
            return top if lower == -t.INFINITY else top - t.Cumulative(distribution, lower)
    return None
