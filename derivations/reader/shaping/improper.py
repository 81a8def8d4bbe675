"""An arbitrary function has no integral over all numbers, but it has one between any two.

What holds between all finite limits holds in the limit too, wherever the integrals converge.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.shaping.gathering import Draft

# Two names, because an odd integrand would vanish between −R and R.
_ENDS: dict[Term, Term] = {
    t.REALS.lower: t.Neg(t.Symbol("R_{-}")),
    t.REALS.upper: t.Symbol("R_{+}"),
}


def bound(draft: Draft) -> None:
    improper = [p for term in draft.parts for p in t.walk(term) if _cut(p) != p]
    # Whether a formula has an integral is not a matter of assumption.
    is_open = all(
        any(isinstance(name, t.Apply) for name in draft.primitives(part).values())
        for part in improper
    )
    if not (improper and is_open and drafts.has(draft.claim, t.Integral)):
        return
    draft.unused.add("bounded")
    if draft.view.bounded:
        # A hypothesis is about the whole integral, and stays so.
        draft.claim = drafts.rewritten(draft.claim, _cut)
        draft.definitions = {
            key: (head, drafts.rewritten(body, _cut))
            for key, (head, body) in draft.definitions.items()
        }
        draft.guess("the integrals converge")


def _cut(part: Term) -> Term:
    match part:
        case t.Integral(_, _, t.Interval(lower, upper)) if {lower, upper} & _ENDS.keys():
            ends = t.Interval(_ENDS.get(lower, lower), _ENDS.get(upper, upper), False, False)
            return replace(part, domain=ends)
    return part
