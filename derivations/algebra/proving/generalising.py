"""Hiding what both sides of a step share, so that only what the step changes is worked out."""

from __future__ import annotations

from collections.abc import Iterator

from derivations import terms as t
from derivations.algebra.translating.scope import is_recursive

COSTLY = (
    t.Binder
    | t.Derivative
    | t.At
    | t.Probability
    | t.Moment
    | t.Divergence
    | t.Entropy
    | t.Density
    | t.Cumulative
)
SEALED = COSTLY | t.Every
"""These may bind a variable, so nothing inside them is hidden on its own."""
MOST_UNFOLDINGS = 3


def _outer_parts(term: t.Term) -> set[t.Term]:
    parts = [term]
    for part in parts:
        if not isinstance(part, SEALED):
            parts += t.children(part)
    return set(parts)


def _is_costly(term: t.Term, context: t.Context) -> bool:
    if isinstance(term, t.Variable | t.Apply):
        return t.name_of(term) in context.definitions and getattr(term, "kind", "real") == "real"
    return isinstance(term, COSTLY)


def generalised(claim: t.Term, context: t.Context) -> t.Term | None:
    """A claim that implies this one, with a symbol for each costly part that both sides have."""
    if not isinstance(claim, t.Relation) or claim.sign in ("const", "propto"):
        return None
    if any(isinstance(part, t.BigO) for part in t.walk(claim)):
        return None
    symbols: dict[t.Term, t.Term] = {}

    def hide(term: t.Term, shared: set[t.Term]) -> t.Term:
        if term in shared:
            return symbols.setdefault(term, t.Symbol(f"#shared{len(symbols)}", term.shape))
        if isinstance(term, SEALED):
            return term
        return t.map_children(term, lambda child: hide(child, shared))

    def unfold(term: t.Term) -> t.Term:
        if isinstance(term, SEALED):
            return term
        meaning = context.meaning(term) if isinstance(term, t.Symbol) else None
        if (
            meaning is not None
            and t.is_well_shaped(meaning)
            and t.same_shape(meaning.shape, term.shape)
        ):
            return meaning
        return t.map_children(term, unfold)

    sides = [claim.left, claim.right]
    for _ in range(MOST_UNFOLDINGS):
        left, right = map(_outer_parts, sides)
        costly = {part for part in left | right if _is_costly(part, context)}
        if not costly or not (symbols or (costly & left and costly & right)):
            break
        shared = costly & left & right | set(symbols)
        sides = [unfold(hide(side, shared)) for side in sides]
    return t.Relation(sides[0], claim.sign, sides[1], claim.variables) if symbols else None


def unrolled(claim: t.Term, context: t.Context) -> Iterator[t.Term]:
    """An equation with its recursive definitions written out a few times on one side."""
    if isinstance(claim, t.Relation) and claim.sign == "=":
        names = [
            name
            for name in context.definitions
            if name in t.names_in(claim) and is_recursive(name, context)
        ]
        for side, other in ((claim.left, claim.right), (claim.right, claim.left)) if names else ():
            for _ in range(MOST_UNFOLDINGS):
                side = context.unfold(side, *names)
                yield t.Relation(side, "=", other)
