"""The Kullback–Leibler divergence, and Jensen's inequality."""

from __future__ import annotations

from dataclasses import replace

from derivations import terms as t
from derivations.rules.dependence import subject
from derivations.rules.monomials import Monomial, monomial, monomials, total
from derivations.rules.moves import Rewrite, holds, rule
from derivations.terms import Context, Sign, Term, build

_CONVEX = frozenset({"exp", "abs", "relu", "softplus", "cosh"})
_CONCAVE = frozenset({"log", "sqrt"})


def _mean_under(law: t.Probability, body: Term) -> Term | None:
    """The average of a term over the outcomes of a probability, such as q(z | x)."""
    variables = tuple(event.variable for event in law.events if isinstance(event, t.Outcome))
    if tuple(t.Outcome(variable, variable) for variable in variables) != law.events:
        return None
    return t.Moment("expectation", (body,), law.given, variables, law.law)


@rule("definition of the divergence")
def write_out_divergence(term: Term, context: Context) -> Term | None:
    """KL(q ‖ p) = E_q[log q − log p], and H[q] = −E_q[log q]."""
    match term:
        case t.Divergence(t.Probability() as first, t.Probability() as second):
            return _mean_under(first, build.log(first) - build.log(second))
        case t.Entropy(t.Probability() as law, False):
            mean = _mean_under(law, build.log(law))
            return None if mean is None else -mean
    return None


def _logged(parts: Monomial) -> tuple[t.Moment, t.Probability] | None:
    """The expectation and the probability in c E[log p]."""
    match parts.scalars:
        case ((t.Moment("expectation", (t.Call("log", (t.Probability() as of,)),)) as mean, 1),):
            return None if parts.word else (mean, of)
    return None


@rule("definition of the divergence")
def recognise_divergence(term: Term, context: Context) -> Term | None:
    """E_q[log q] − E_q[log p] = KL(q ‖ p), for two distributions of the same variables."""
    parts = monomials(term) if isinstance(term, t.Add) else []
    logs = [(part, *found) for part in parts if (found := _logged(part)) is not None]
    for own, mean, first in logs:
        if mean != _mean_under(first, build.log(first)):
            continue
        for other, cross, second in logs:
            same = [*map(subject, second.events)] == [*map(subject, first.events)]
            if same and other.coefficient == -own.coefficient:
                if cross == _mean_under(first, build.log(second)):
                    joined = Monomial(own.coefficient) * monomial(t.Divergence(first, second))
                    rest = [part for part in parts if part not in (own, other)]
                    return total([*rest, joined], t.SCALAR, context)
    return None


@rule("Jensen’s inequality", reach="whole")
def jensen(term: Term, context: Context) -> Rewrite | None:
    """E[f(x)] ≥ f(E[x]) for a convex f, and E[f(x)] ≤ f(E[x]) for a concave one."""
    if not (isinstance(term, t.Moment) and term.kind == "expectation" and term.is_scalar):
        return None
    sign: Sign
    match outer := term.arguments[0]:
        case t.Call(name, (inner,)) if name in _CONVEX | _CONCAVE:
            sign = ">=" if name in _CONVEX else "<="
        case t.Norm(inner) | t.Pow(t.Norm(inner), t.TWO) | t.Pow(inner, t.TWO):
            sign = ">="
        case t.Div(t.ONE, inner) if holds(inner > 0, context):
            sign = ">="
        case _:
            return None
    return Rewrite(t.substitute(outer, {inner: replace(term, arguments=(inner,))}), sign=sign)
