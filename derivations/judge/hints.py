"""One more hypothesis under which a false claim would hold."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

from derivations import numeric
from derivations import terms as t
from derivations.judge.sampler import Sampler
from derivations.terms.statements import PropertyName

_MOST_TRIES = 24

_SQUARE: tuple[PropertyName, ...] = (
    "symmetric",
    "invertible",
    "positive_definite",
    "orthogonal",
    "diagonal",
)


def hint(claim: t.Term, context: t.Context, deadline: float) -> str | None:
    sample = Sampler(claim, share=0.25, deadline=deadline)
    for extra in islice(_candidates(claim, context), _MOST_TRIES):
        assumed = context.assume(extra)
        if sample(assumed, "glance").outcome == "agrees" == sample(assumed).outcome:
            return f"holds if {in_words(extra)}"
    return None


def in_words(fact: t.Term) -> str:
    match fact:
        case t.Every(body):
            return in_words(body)
        case t.Property(subject, "orthonormal_columns"):
            return f"{subject} has orthonormal columns"
        case t.Property(subject, "simplex"):
            return f"{subject} is a probability vector"
        case t.Property(subject, name):
            return f"{subject} is {name.replace('_', ' ')}"
        case t.Independent((first,), (second,), given):
            condition = f" given {', '.join(map(str, given))}" if given else ""
            return f"{first} and {second} are independent{condition}"
        case t.Relation(left, "!=" | ">=" | ">" as sign, t.ZERO):
            return f"{left} {sign.replace('!=', '≠').replace('>=', '≥')} 0"
    return str(fact)


def _candidates(claim: t.Term, context: t.Context) -> Iterator[t.Term]:
    """The weakest and likeliest first."""
    reached = context.dependencies(claim) - context.definitions.keys()
    symbols = sorted((n for n in reached if isinstance(n, t.Symbol) and n.kind == "real"), key=str)
    random = [symbol for symbol in symbols if symbol in context.random_names]
    matrices = [s for s in symbols if not (s.shape.is_column or s.shape.is_row)]
    square = [matrix for matrix in matrices if t.is_square(matrix.shape)]
    scalars = [symbol for symbol in symbols if symbol.is_scalar and symbol not in random]
    yield from (t.Property(matrix, "symmetric") for matrix in square)
    yield from (t.Independent((a,), (b,)) for a, b in combinations(random, 2))
    if not (isinstance(claim, t.Relation) and claim.sign == "="):
        yield from (t.Relation(symbol, "!=", t.ZERO) for symbol in symbols if symbol not in random)
    yield from (t.Relation(scalar, sign, t.ZERO) for sign in (">=", ">") for scalar in scalars)
    yield from (t.Property(matrix, name) for name in _SQUARE[1:] for matrix in square)
    yield from (t.Property(m, "orthonormal_columns") for m in matrices if m not in square)


def cancelled_factors(claim: t.Term, context: t.Context) -> list[tuple[t.Term, ...]]:
    """For a step between equations, that one factor free of the unknown, or each, is not zero."""
    if not (isinstance(claim, t.Relation) and claim.sign in ("iff", "implies")):
        return []
    lines = [
        line
        for line in (claim.left, claim.right)
        if isinstance(line, t.Relation) and line.sign == "="
    ]
    if len(lines) < 2:
        return []
    unknowns = set(numeric.unknowns_of(claim)) or t.names_in(claim.left) & t.names_in(claim.right)
    conditions: dict[t.Term, None] = {}
    for part in (part for line in lines for part in t.walk(line) if isinstance(part, t.Mul)):
        for factor in part.factors:
            names = {
                n for n in context.dependencies(factor) if getattr(n, "kind", "real") == "real"
            }
            # A factor that varies with the index of a sum cannot be cancelled.
            is_whole = t.names_in(factor) <= t.names_in(claim)
            if names and names.isdisjoint(unknowns) and is_whole and t.is_square(factor.shape):
                nonzero = t.Relation(factor, "!=", t.ZERO)
                conditions[nonzero if factor.is_scalar else t.Property(factor, "invertible")] = None
    single = [(condition,) for condition in conditions]
    return single[:3] + [tuple(conditions)] * (len(single) > 1)
