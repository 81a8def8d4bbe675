"""Integrals in closed form: Gaussian ones, averages under a density, and elementary ones."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from derivations import terms as t
from derivations.algebra import sign_of
from derivations.rules.densities import log_density
from derivations.rules.entrywise import exponent_of
from derivations.rules.expanding import expanded
from derivations.rules.gaussians import quadratic_form
from derivations.rules.linear_forms import linear_form
from derivations.rules.matrices import cancel_inverses
from derivations.rules.moments import work_out_moments
from derivations.rules.monomials import UNIT, Monomial, is_zero, monomial, monomials
from derivations.rules.moves import NotApplicable, Rewrite, Unproved, holds, outcome, rule
from derivations.rules.roots import square_root
from derivations.rules.simplifying import simplified
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build

_HALF_LINE = (t.ZERO, t.INFINITY)
_WHOLE_LINE = (t.REALS.lower, t.REALS.upper)
_SUPPORTS = {
    "normal": _WHOLE_LINE,
    "laplace": _WHOLE_LINE,
    "exponential": _HALF_LINE,
    "gamma": _HALF_LINE,
    "beta": (t.ZERO, t.ONE),
}
_ELEMENTARY = ("exp", "log", "sqrt", "sin", "cos")


def _ends(term: Term) -> tuple[Term, Term] | None:
    if isinstance(term, t.Integral) and isinstance(term.domain, t.Interval):
        return term.domain.lower, term.domain.upper
    is_open_ended = isinstance(term, t.Integral) and isinstance(term.domain, t.Support)
    return _WHOLE_LINE if is_open_ended else None


@rule("by definition")
def information_as_integral(term: Term, context: Context) -> Term | None:
    """KL(p ‖ q) = ∫ p (log p − log q) and H[p] = −∫ p log p, for named densities."""
    if not isinstance(term, t.Divergence | t.Entropy):
        return None
    laws = [part.distribution if isinstance(part, t.Density) else part for part in t.children(term)]
    named = [law for law in laws if isinstance(law, t.Distribution) and law.name in _SUPPORTS]
    if len(named) < len(laws):
        return None
    x = t.fresh_symbol(t.Symbol("x", named[0].shape), term, *context.facts)
    own, *other = (build.log(build.density(law, x)) for law in named)
    body = build.density(named[0], x) * (own - other[0] if other else own)
    integral = build.integral(body, x, *_SUPPORTS[named[0].name])
    return integral if other else -integral


@rule("a marginal of a Gaussian is Gaussian")
def convolve_gaussians(term: Term, context: Context) -> Term | None:
    """∫ N(y | Ax + b, S) N(x | μ, Σ) dx = N(y | Aμ + b, S + AΣAᵀ)."""
    if not isinstance(term, t.Integral) or _ends(term) != _WHOLE_LINE:
        return None
    x = term.variable
    outside, inside = monomial(term.body).partition(lambda base: context.depends_on(base, x))
    normals = [
        (base.point, *base.distribution.parameters)
        for base, power in inside.scalars
        if isinstance(base, t.Density) and base.distribution.name == "normal" and power == 1
    ]
    if len(normals) != 2 or len(inside.scalars) != 2 or inside.word:
        return None
    for (at, mean, spread), (point, link, noise) in (normals[::-1], normals):
        point, link = (link, point) if context.depends_on(point, x) else (point, link)
        form = linear_form(link, x, context)
        constants = t.Add((mean, spread, point, noise))
        if at == x and form is not None and not context.depends_on(constants, x):
            centre = form.rest if is_zero(mean) else t.Mul((form.left, mean)) + form.rest
            widened = noise + t.Mul((form.left, spread, form.left.T))
            return outside.term * build.density(build.normal(centre, widened), point)
    return None


@rule("")
def average_under_density(term: Term, context: Context) -> Rewrite | None:
    """∫ g(x) p(x) dx = E[g(x)], for a named density p whose moments give it."""
    if not isinstance(term, t.Integral):
        return None
    x, parts = term.variable, monomial(term.body)
    for base, power in parts.scalars:
        if not (isinstance(base, t.Density) and base.point == x and power == 1):
            continue
        law = base.distribution
        if _ends(term) != _SUPPORTS.get(law.name) or context.depends_on(law, x):
            continue
        rest = (parts * Monomial(UNIT, ((base, -UNIT),))).term
        if not context.depends_on(rest, x):
            return Rewrite(rest, "a density integrates to one")
        fixed = (fact for fact in context.facts if not isinstance(fact, t.Distributed | t.Random))
        model = Context((*fixed, t.Distributed(x, law)))
        steps = work_out_moments.steps(build.expectation(rest), model)
        if steps and not context.depends_on(outcome(steps[-1]), x):
            return Rewrite(outcome(steps[-1]), f"moments of ${law}$")
    return None


def _exponent_and_rest(term: t.Integral, context: Context) -> tuple[Term, Monomial]:
    parts = monomial(term.body)
    exponents, rest = [], Monomial(parts.coefficient, (), parts.word)
    for base, power in parts.scalars:
        exponent = exponent_of(base)
        if isinstance(base, t.Density) and base.distribution.name == "normal":
            exponent = log_density(base.distribution, base.point)
        if exponent is not None and context.depends_on(exponent, term.variable):
            exponents.append(build.number(power) * exponent)
        else:
            rest *= Monomial(UNIT, ((base, power),))
    return tidy(build.add(*exponents), context), rest


def _exponential(exponent: Term, context: Context) -> Monomial:
    """exp(k log a + b) as aᵏ exp(b)."""
    result, rest = Monomial(), []
    for parts in monomials(exponent):
        match parts.scalars:
            case ((t.Call("log", (argument,)), 1),):
                result *= Monomial(UNIT, ((argument, parts.coefficient),))
            case _:
                rest.append(parts.term)
    return result * monomial(tidy(build.exp(simplified(build.add(*rest), context)), context))


@rule("")
def integrate_gaussian(term: Term, context: Context) -> Rewrite | None:
    """Complete the square; then exp(−½(x − m)ᵀP(x − m)) is √((2π)ᵈ/det P) N(x | m, P⁻¹)."""
    if not isinstance(term, t.Integral) or _ends(term) != _WHOLE_LINE:
        return None
    x = term.variable
    exponent, rest = _exponent_and_rest(term, context)
    form = quadratic_form(exponent, x, context) if context.depends_on(exponent, x) else None
    if form is None:
        return None
    precision, linear = (simplified(part, context) for part in form)
    definite = precision > 0 if x.is_scalar else t.Property(precision, "positive_definite")
    if not holds(definite, context):
        raise Unproved(f"the integral exists only if {definite}", definite)
    spread = tidy(build.inverse(precision), context)
    centre = simplified(t.Mul((spread, linear)), context)
    peak = tidy(t.substitute(exponent, {x: centre}), context)
    peak = cancel_inverses.rewrite(expanded(peak, context), context)
    conditions = (definite,) if t.names_in(definite) else ()
    if not is_zero(peak):
        gap = tidy(x - centre, context)
        square = precision * gap**2 if x.is_scalar else t.Mul((gap.T, precision, gap))
        centred = replace(term, body=rest.term * build.exp(-square / 2))
        reason = "take out the constant" if is_zero(centre) else "complete the square"
        return Rewrite(_exponential(peak, context).term * centred, reason, conditions)
    gaussian = build.density(build.normal(centre, spread), x)
    if gaussian in t.walk(term):
        return None
    normalised = replace(term, body=rest.term * gaussian)
    reason = "normalising constant of a Gaussian"
    return Rewrite(_volume(spread, context) * normalised, reason, conditions)


def _volume(spread: Term, context: Context) -> Term:
    """√det(2πΣ)."""
    parts, half = monomial(spread), spread.shape.rows / 2
    scale = (monomial(2 * t.PI) * parts.scale).term
    match parts.word:
        case ():
            return square_root(scale, context)
        case (t.Identity(),):
            return scale**half
        case (t.Pow(precision, t.Neg(t.ONE)),):
            return scale**half / build.sqrt(build.det(precision))
    return scale**half * build.sqrt(build.det(Monomial(word=parts.word).term))


@rule("fundamental theorem of calculus")
def integrate_elementary(term: Term, context: Context) -> Term | None:
    """∫ₐᵇ f = F(b) − F(a), where SymPy finds an antiderivative F of an elementary f."""
    ends = _ends(term)
    if ends is None or not isinstance(term, t.Integral) or not term.variable.is_scalar:
        return None
    import sympy as sp

    from derivations.terms.sympy_input import from_sympy

    x, constants = sp.Dummy(real=True), dict[Term, Any]()

    def converted(part: Term) -> Any:
        match part:
            case _ if part == term.variable:
                return x
            case t.Number(value):
                return sp.Rational(value)
            case t.Constant(name):
                return {"pi": sp.pi, "e": sp.E, "infinity": sp.oo}[name]
            case t.Neg(operand):
                return -converted(operand)
            case t.Div(top, bottom) if part.is_scalar:
                return converted(top) / converted(bottom)
            case t.Add() | t.Mul() | t.Pow() if all(c.is_scalar for c in t.children(part)):
                kind = {t.Add: sp.Add, t.Mul: sp.Mul, t.Pow: sp.Pow}[type(part)]
                return kind(*map(converted, t.children(part)))
            case t.Call(name, (argument,)) if name in _ELEMENTARY and part.is_scalar:
                return getattr(sp, name)(converted(argument))
        if context.depends_on(part, term.variable) or not part.is_scalar:
            raise NotApplicable(f"no rule integrates {term.body}")
        sign = {sign_of(part, context) or "real": True}
        return constants.setdefault(part, sp.Symbol(f"c{len(constants)}", **sign))

    value = sp.integrate(converted(term.body), (x, *map(converted, ends)))
    functions = {call.func.__name__ for call in value.atoms(sp.Function)}
    if not functions <= {*_ELEMENTARY, "gamma", "erf"} or value.has(
        sp.Integral, sp.oo, -sp.oo, sp.nan, sp.zoo, sp.I
    ):
        return None
    with sp.evaluate(False):
        return from_sympy(value.xreplace({s: part._sympy_() for part, s in constants.items()}))
