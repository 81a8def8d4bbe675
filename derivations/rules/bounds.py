"""Inequalities that replace a part of a line by something simpler."""

from __future__ import annotations

from derivations import terms as t
from derivations.rules.moves import NotApplicable, Rewrite, holds, rule
from derivations.rules.tidy import tidy
from derivations.terms import Context, Sign, Term

_SIGNS: tuple[Sign, ...] = ("<=", ">=")


@rule("", reach="whole")
def bound_by_tangent(term: Term, context: Context) -> Rewrite | None:
    """log x ≤ x − 1 and exp x ≥ 1 + x, in a line that only rises, or only falls, with them."""
    reasons: dict[str, None] = {}

    def tangent(part: Term) -> Term:
        match part:
            case t.Call("log", (x,)) if part.is_scalar:
                reasons[r"$\log t \leq t - 1$"] = None
                return x - 1
            case t.Call("exp", (x,)) if part.is_scalar:
                reasons[r"$\exp(t) \geq 1 + t$"] = None
                return 1 + x
        return t.map_children(part, tangent)

    if isinstance(term, t.Statement) or not term.is_scalar or (bound := tangent(term)) == term:
        return None
    bound = tidy(bound, context)
    for sign in _SIGNS:
        if holds(t.Relation(term, sign, bound), context):
            return Rewrite(bound, " and ".join(reasons), sign=sign)
    raise NotApplicable(
        "the line does not always move the same way as its logarithms or exponentials"
    )
