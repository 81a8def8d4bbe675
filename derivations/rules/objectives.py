"""Regrouping a line without opening its brackets: sums, roots, logarithms and objectives."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from derivations import terms as t
from derivations.rules.dependence import depends
from derivations.rules.expanding import expanded
from derivations.rules.linearity import LinearOperator
from derivations.rules.monomials import UNIT, Monomial, monomial, monomials, total
from derivations.rules.moves import Rewrite, holds, rule, strict_sign
from derivations.terms import Context, Term, build

_HALF = Fraction(1, 2)


@rule("linearity of the sum", reach="innermost")
def separate_sum(term: Term, context: Context) -> Term | None:
    """Σ wᵢ(a fᵢ + b) = a Σ wᵢfᵢ + b Σ wᵢ, with squares and quadratic forms left closed."""
    if not (isinstance(term, t.Sum) and isinstance(term.domain, t.Range) and term.is_scalar):
        return None
    operator = LinearOperator(
        lambda body: replace(term, body=body),
        lambda part: context.depends_on(part, term.variable),
        total(monomials(term.domain.upper - term.domain.lower + 1), t.SCALAR, context),
        context,
    )
    plain = {base for parts in monomials(term.body) for base, power in parts.scalars if power == 1}
    return operator.spread(
        expanded(term.body, context, lambda f: f in plain and isinstance(f, t.Add))
    )


@rule("a product of roots")
def join_roots(term: Term, context: Context) -> Rewrite | None:
    """√a √b = √(ab), for a and b that are not negative."""
    parts = monomial(term) if isinstance(term, t.Mul | t.Div) else Monomial()
    roots = [base for base, power in parts.scalars if power == _HALF and holds(base >= 0, context)]
    if len(roots) < 2:
        return None
    rest = replace(parts, scalars=tuple(pair for pair in parts.scalars if pair[0] not in roots))
    joined = Monomial(UNIT, ((build.multiply(*roots), _HALF),))
    return Rewrite((joined * rest).term, conditions=tuple(base >= 0 for base in roots))


@rule("the exponential undoes the logarithm")
def cancel_logarithm(term: Term, context: Context) -> Term | None:
    """exp(k log a + b) = aᵏ exp(b)."""
    if not (isinstance(term, t.Call) and term.name == "exp" and term.is_scalar):
        return None
    powers, rest = [], []
    for parts in monomials(term.arguments[0]):
        match parts.scalars:
            case ((t.Call("log", (base,)), 1),):
                powers.append(base ** build.number(parts.coefficient))
            case _:
                rest.append(parts.term)
    return build.multiply(*powers, build.exp(build.add(*rest))) if powers else None


@rule("constants do not move an optimum")
def simplify_objective(term: Term, context: Context) -> Rewrite | None:
    """argmin (c f + d) is argmin f for c > 0, and argmax f for c < 0."""
    if not (isinstance(term, t.Extremum) and term.goal in ("argmin", "argmax")):
        return None

    def varies(part: Term) -> bool:
        return depends(part, term.variable, context)

    moving = [parts for parts in monomials(term.body) if varies(parts.term)]
    if len(moving) != 1:
        return Rewrite(replace(term, body=total(moving, t.SCALAR, context))) if moving else None
    scale, body = moving[0].partition(varies)
    sign = strict_sign(scale.term, context)
    if sign is None:
        return Rewrite(replace(term, body=moving[0].term))
    if sign > 0:
        return Rewrite(replace(term, body=body.term))
    reason = "drop the constant, and change the sign"
    if term.goal == "argmin":
        return Rewrite(replace(term, body=body.term, goal="argmax"), reason)
    return Rewrite(replace(term, body=body.term, goal="argmin"), reason)
