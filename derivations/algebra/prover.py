"""The entry points. Each makes a few attempts, from the cheapest on, within one budget of work."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeVar

from derivations import terms as t
from derivations.algebra import engine
from derivations.algebra.forms import rational, rewriting, signs
from derivations.algebra.forms.polynomials import NoProofError
from derivations.algebra.forms.ring import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Ring,
)
from derivations.algebra.proving import hypotheses
from derivations.algebra.proving.claims import Claims
from derivations.algebra.proving.generalising import generalised, unrolled
from derivations.algebra.proving.hypotheses import Equations, Hypotheses
from derivations.algebra.translating import translation
from derivations.algebra.translating.scope import Scope, Vocabulary

SignName = Literal["positive", "negative", "nonnegative", "nonpositive", "zero", "nonzero"]
Result = TypeVar("Result")

WORK, WORK_PER_ATTEMPT = 60_000, 30_000
"""Counted in monomials handled; the whole budget is about a second and a half."""
MOST_UNROLLED = 8

SIGN_NAMES: dict[int, SignName] = {
    POSITIVE: "positive",
    NEGATIVE: "negative",
    NONNEGATIVE: "nonnegative",
    NONPOSITIVE: "nonpositive",
    ZERO: "zero",
    NONZERO: "nonzero",
}


class Plan(NamedTuple):
    facts: list[t.Term]
    equations: Equations
    unrolled: int
    folded: frozenset[t.Name] = frozenset()


def prove(claim: t.Term, context: t.Context) -> bool:
    """Whether a statement is shown for all dimensions, and for all values that meet the hypotheses
    and at which it is defined. False means only that no proof was found."""
    try:
        return t.is_well_shaped(claim) and _proves_somehow(claim, context)
    except RecursionError:
        return False


def _proves_somehow(claim: t.Term, context: t.Context) -> bool:
    general = generalised(claim, context)
    if general is not None and _proves(general, context, WORK // 10):
        return True
    return _proves(claim, context, WORK) or any(
        _proves(other, context, WORK // 10) for other in unrolled(claim, context)
    )


def _proves(claim: t.Term, context: t.Context, work: int) -> bool:
    return any(_attempts(claim, context, work, lambda claims: claims.holds(claim)))


def sign_of(term: t.Term, context: t.Context) -> SignName | None:
    """The sign that every entry of a term is shown to have, wherever the term is defined."""

    def find(claims: Claims) -> int:
        value = rewriting.settle(claims.scope.tensor(term).entry)
        return ZERO if rational.is_zero(value) else signs.sign(value, signs.SEARCH)

    possible = NEGATIVE | ZERO | POSITIVE
    for sign in _attempts(term, context, WORK // 3, find) if t.is_well_shaped(term) else ():
        possible &= sign
        if possible in signs.SINGLE:
            break
    return SIGN_NAMES.get(possible)


def _attempts(
    term: t.Term, context: t.Context, work: int, task: Callable[[Claims], Result]
) -> Iterator[Result]:
    for plan in _plans(term, context):
        ring = engine.new_ring(allowed := min(work, WORK_PER_ATTEMPT), plan.unrolled)
        try:
            known = Hypotheses(
                Scope(Vocabulary(ring, context, translation.translate, plan.folded)), plan.equations
            )
            known.learn([fact for fact in plan.facts if t.is_well_shaped(fact)])
            before = _learnt(ring)
            yield task(Claims(known.scope, known.alternatives))
            if before != _learnt(ring):
                # What one part needs in order to be defined may simplify a part that came before.
                ring.inverted.clear()
                ring.matrices.clear()
                yield task(Claims(known.scope.copy(), known.alternatives))
        except (NoProofError, RecursionError, t.ShapeError):
            pass
        work -= allowed - ring.work
        if work <= 0:
            return


def _learnt(ring: Ring) -> int:
    return len(ring.required) + len(ring.known.traits) + len(ring.known.within)


def _plans(term: t.Term, context: t.Context) -> Iterator[Plan]:
    names = context.dependencies(term)
    defined = [definition.body for name, definition in context.definitions.items() if name in names]
    parts = [part for whole in (term, *defined) for part in t.walk(whole)]
    literal = any(isinstance(part, t.Matrix) for part in parts)
    sizes = {
        size
        for part in parts
        if isinstance(part, t.Variable | t.Matrix | t.Ones | t.Identity)
        for size in part.shape
    }
    sizes |= {part.upper for part in parts if isinstance(part, t.Range)}
    small = [
        int(s.value) for s in sizes if isinstance(s, t.Number) and 1 < s.value <= MOST_UNROLLED
    ]
    limits = [0] if not small else [max(small), 0] if literal else [0, max(small)]
    near, facts = hypotheses.relevant(term, context)
    equations = any(map(hypotheses.is_equation, facts))
    for most in limits:
        yield Plan(near, "unused", most)
        if equations or len(near) < len(facts):
            yield Plan(facts, "products", most)
        if equations:
            yield Plan(facts, "solved", most)
    decomposed = (svd.matrix for svd in context.of_type(t.TruncatedSvd))
    folded = frozenset(
        m for m in decomposed if isinstance(m, t.Symbol) and m in context.definitions
    )
    if folded & names:
        yield Plan(facts, "products", 0, folded)
