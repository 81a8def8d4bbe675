"""Bringing a line to the form in which a textbook would leave it."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

from derivations import terms as t
from derivations.rules.entries import use_unit_vectors
from derivations.rules.entrywise import entrywise_expanded, join_diagonals
from derivations.rules.expanding import distributed, expand_log, expanded
from derivations.rules.factoring import (
    factored,
    factored_in_groups,
    factored_rational,
    positive_first,
    shortest_scalar,
)
from derivations.rules.linearity import pull_constants, sift
from derivations.rules.matrices import cancel_inverses, count_ones, use_orthogonality
from derivations.rules.monomials import UNIT, Monomial, monomial, monomials, shortest, size, total
from derivations.rules.moves import NotApplicable, Rule, rule
from derivations.rules.tidy import tidy, tidy_node
from derivations.terms import Context, Term

_LONGEST_REARRANGED = 120


def _is_inverse(part: Term) -> bool:
    return isinstance(part, t.Pow) and not part.is_scalar


# Each with the kind of part that it needs, which spares most lines most of the passes.
_IDENTITIES: tuple[tuple[Rule, Callable[[Term], bool]], ...] = (
    (sift, lambda part: isinstance(part, t.Sum)),
    (use_unit_vectors, lambda part: isinstance(part, t.Slice)),
    (pull_constants, lambda part: isinstance(part, t.Sum | t.Integral)),
    (cancel_inverses, _is_inverse),
    (join_diagonals, lambda p: isinstance(p, t.Ones) or getattr(p, "name", "") == "diag"),
    (count_ones, lambda part: isinstance(part, t.Ones)),
    (use_orthogonality, lambda part: isinstance(part, t.Transpose) or _is_inverse(part)),
)


def _with_identities(term: Term, context: Context) -> Term:
    term = tidy(term, context)
    parts = set(t.walk(term))
    for identity, is_needed in _IDENTITIES:
        if any(map(is_needed, parts)) and (after := identity.rewrite(term, context)) != term:
            term, parts = after, set(t.walk(after))
    return term


def _over_one_denominator(term: Term, context: Context) -> Term:
    """A product with each sum in its denominator written as one fraction."""
    parts = monomial(term)
    result = Monomial(parts.coefficient, (), parts.word)
    for base, power in parts.scalars:
        single = Monomial(UNIT, ((base, power),))
        if isinstance(base, t.Add) and power.denominator == 1:
            single = monomial(factored_rational(base, context)) ** int(power)
        result *= single
    return result.term


def _cancelled_into_bracket(term: Term, context: Context) -> Term:
    """(1/c)(u − (a/c²) v) in place of (1/c²)(c u − (a/c) v), as the quotient rule leaves it."""
    parts = monomial(term)
    if len(parts.word) != 1 or not isinstance(bracket := parts.word[0], t.Add):
        return term
    below = {base for base, power in parts.scalars if power < 0}
    if not any(b in below and k > 0 for part in monomials(bracket) for b, k in part.scalars):
        return term
    return factored(total(distributed(term, context, bracket.__eq__), term.shape, context), context)


@lru_cache(maxsize=1 << 10)
def _shortest(term: Term, context: Context) -> Term:
    """The shortest of a few forms of one node, whose parts are already short."""
    if not isinstance(term, t.Add | t.Mul | t.Neg | t.Div | t.Pow):
        return term
    if not any(isinstance(part, t.Add) for part in t.walk(term)):
        return term
    term = _cancelled_into_bracket(term, context)
    best = factored(term, context)
    words = {part.word for part in monomials(term)}
    # A vector that every summand ends with comes out, however little that saves.
    best = best if len(words) == 1 and words != {()} else shortest(term, best)
    if _identities(best) > _identities(term):
        best = shortest(term, factored(term, context, scalars_only=True))
    try:
        forms = _rearranged(term, context) if size(term) <= _LONGEST_REARRANGED else []
    except NotApplicable:
        forms = []
    # Squares and brackets around arrays carry meaning, and an identity that only lets a factor
    # out, as in A(BA − I), is hard to read: all need a larger gain.
    plain = [form for form in forms if _identities(form) <= _identities(term)]
    plain = [form for form in plain if _squared(form) or not _squared(term)]
    best = shortest(best, best, *plain, ratio=0.85 if term.is_scalar else 0.8)
    return positive_first(shortest(best, best, *forms, ratio=0.6))


def _rearranged(term: Term, context: Context) -> list[Term]:
    forms = [factored(term, context)]
    if squared := _squared(term):
        forms.append(expanded(term, context, lambda part: part not in squared))
    if (
        sum(getattr(part, "name", "") == "log" for s in monomials(term) for part, _ in s.scalars)
        > 1
    ):
        forms.append(expanded(expand_log.rewrite(term, context), context))
    opened = expanded(term, context)
    if size(opened) > 3 * _LONGEST_REARRANGED:
        return forms
    opened = positive_first(_with_identities(opened, context))
    forms += [opened, factored(opened, context), factored_in_groups(opened, context)]
    if any(isinstance(part, t.Hadamard) for part in t.walk(term)):
        flat = expanded(entrywise_expanded(opened, context), context)
        forms += [flat, factored(flat, context)]
    joined = shortest_scalar if term.is_scalar else _over_one_denominator
    return [*forms, joined(term, context)]


def _squared(term: Term) -> set[Term]:
    return {p.base for p in t.walk(term) if isinstance(p, t.Pow) and isinstance(p.base, t.Add)}


def _identities(term: Term) -> int:
    return sum(isinstance(part, t.Identity) for part in t.walk(term))


def simplified(term: Term, context: Context) -> Term:
    def visit(part: Term) -> Term:
        after = t.map_children(part, visit)
        return _shortest(part if after is part else tidy_node(after, context), context)

    return visit(_with_identities(term, context))


def _with_powers(term: Term) -> Term:
    """A² in place of AA, and A⁻² in place of A⁻¹A⁻¹."""
    term = t.map_children(term, _with_powers)
    if not isinstance(term, t.Mul):
        return term
    factors: list[Term] = []
    for factor, run in groupby(term.factors):
        match factor, len(list(run)):
            case t.Pow(base, t.Neg(t.ONE)), count if count > 1:
                factors.append(base**-count)
            case t.Symbol() | t.Member() | t.Transpose(t.Symbol()), count if count > 1:
                factors.append(factor**count)
            case _, count:
                factors += [factor] * count
    return term if len(factors) == len(term.factors) else t.build.multiply(*factors)


@rule("simplify", reach="whole", tidies=False)
def simplify(term: Term, context: Context) -> Term:
    """Cancel, collect and factor wherever that leaves less to read."""
    return _with_powers(simplified(term, context))
