"""What the rules that solve an equation or an inequality share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from derivations import terms as t
from derivations.rules.factoring import positive_first
from derivations.rules.monomials import Monomial, monomials, total
from derivations.rules.moves import holds, strict_sign
from derivations.terms import FLIPPED, Context, Relation, Term

_SOLVABLE = ("=", "<", "<=", ">", ">=")


def as_relation(term: Term) -> Relation | None:
    return term if isinstance(term, Relation) and term.sign in _SOLVABLE else None


def moved_left(relation: Relation) -> list[Monomial]:
    """The summands of left − right."""
    return monomials(relation.left) + [-part for part in monomials(relation.right)]


def on_both_sides(
    relation: Relation, change: Callable[[Monomial], Monomial], context: Context
) -> Relation:
    """The relation with every summand changed."""

    def changed(side: Term) -> Term:
        parts = [change(part) for part in monomials(side)]
        after = total(parts, parts[0].term.shape, context) if parts else t.ZERO
        # A longer sum keeps its order, so that it can be compared with the line before.
        return positive_first(after) if len(parts) == 2 else after

    return replace(relation, left=changed(relation.left), right=changed(relation.right))


def scaling(relation: Relation, factor: Term, context: Context) -> tuple[Relation, Term] | None:
    """The relation with the sign that it has after scaling, and what the factor must meet."""
    sign = strict_sign(factor, context)
    if sign is None:
        nonzero = t.Relation(factor, "!=", t.ZERO)
        return (relation, nonzero) if relation.sign == "=" and holds(nonzero, context) else None
    if sign > 0:
        return relation, factor > 0
    return replace(relation, sign=FLIPPED[relation.sign]), factor < 0


def stated(*conditions: Term) -> tuple[Term, ...]:
    """A condition on numbers alone is not worth recording."""
    return tuple(condition for condition in conditions if t.names_in(condition))
