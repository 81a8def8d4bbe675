"""Equations with a remainder, such as f(x + εh) = f(x) + εg + O(ε²)."""

from __future__ import annotations

from derivations import terms as t
from derivations.algebra.calculus.integrals import KINKS
from derivations.algebra.forms import rational
from derivations.algebra.translating.scope import Scope


def _split(side: t.Term) -> tuple[t.Term, list[t.BigO]]:
    summands = side.terms if isinstance(side, t.Add) else (side,)
    kept = [summand for summand in summands if not isinstance(summand, t.BigO)]
    return t.build.add(*kept), [summand for summand in summands if isinstance(summand, t.BigO)]


def _order(remainder: t.BigO) -> int | None:
    match remainder.bound:
        case t.Pow(remainder.variable, t.Number(power)) if power.denominator == 1:
            return power.numerator
    return 1 if remainder.bound == remainder.variable else None


def has_remainder(claim: t.Relation) -> bool:
    return bool(_split(claim.right)[1])


def agree(scope: Scope, claim: t.Relation) -> bool:
    """Whether two smooth sides have the same Taylor terms below the order of the remainder."""
    (left, earlier), (right, (remainder, *others)) = _split(claim.left), _split(claim.right)
    variable, order = remainder.variable, _order(remainder)
    if order is None or not variable.is_scalar:
        return False
    if any(o.variable != variable or (_order(o) or 0) < order for o in (*earlier, *others)):
        return False
    gap = left - right
    if any(atom.head.kinds & (KINKS | {"power"}) for atom in scope.tensor(gap).entry.atoms()):
        return False
    # What is needed at zero is no hypothesis of the claim, so it must be known, and is forgotten.
    with scope.ring.case():
        return _vanishes_to(order, scope.copy(), gap, variable)


def _vanishes_to(order: int, scope: Scope, gap: t.Term, variable: t.Symbol) -> bool:
    needed = len(scope.ring.required)
    for degree in range(order + 1):
        # The derivative of the remainder's own order is worked out only to see that there is one.
        coefficient = scope.tensor(t.At(gap, variable, t.ZERO)).entry
        if degree < order and not rational.is_zero(coefficient):
            return False
        gap = t.Derivative(gap, variable)
    return len(scope.ring.required) == needed
