"""Bringing a line to the form in which a textbook would leave it."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

from derivations import terms as t
from derivations.rules.entries import use_unit_vectors
from derivations.rules.entrywise import entrywise_expanded, join_diagonals
from derivations.rules.expanding import expanded
from derivations.rules.factoring import (
    factored,
    factored_in_groups,
    factored_rational,
    positive_first,
    shortest_scalar,
)
from derivations.rules.linearity import pull_constants, sift
from derivations.rules.matrices import cancel_inverses, count_ones, use_orthogonality
from derivations.rules.monomials import UNIT, Monomial, monomial, shortest, size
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


@lru_cache(maxsize=1 << 10)
def _shortest(term: Term, context: Context) -> Term:
    """The shortest of a few forms of one node, whose parts are already short."""
    if not isinstance(term, t.Add | t.Mul | t.Neg | t.Div | t.Pow):
        return term
    if not any(isinstance(part, t.Add) for part in t.walk(term)):
        return term
    if size(term) > _LONGEST_REARRANGED:
        return positive_first(shortest(term, factored(term, context)))
    forms = [term]
    try:
        opened = expanded(term, context)
        if size(opened) > 3 * _LONGEST_REARRANGED:
            return positive_first(shortest(term, factored(term, context)))
        opened = positive_first(_with_identities(opened, context))
        forms += [
            factored(term, context),
            opened,
            factored(opened, context),
            factored_in_groups(opened, context),
        ]
        if any(isinstance(part, t.Hadamard) for part in t.walk(term)):
            flat = expanded(entrywise_expanded(opened, context), context)
            forms += [flat, factored(flat, context)]
        forms.append(
            shortest_scalar(term, context)
            if term.is_scalar
            else _over_one_denominator(term, context)
        )
    except NotApplicable:
        pass
    return positive_first(shortest(term, *forms))


def simplified(term: Term, context: Context) -> Term:
    def visit(part: Term) -> Term:
        after = t.map_children(part, visit)
        return _shortest(part if after is part else tidy_node(after, context), context)

    return visit(_with_identities(term, context))


def _with_powers(term: Term) -> Term:
    """A² in place of AA."""
    term = t.map_children(term, _with_powers)
    if not isinstance(term, t.Mul):
        return term
    runs = [(factor, len(list(run))) for factor, run in groupby(term.factors)]
    if not any(count > 1 and isinstance(factor, t.Variable) for factor, count in runs):
        return term
    return t.build.multiply(*(factor if count == 1 else factor**count for factor, count in runs))


@rule("simplify", reach="whole", tidies=False)
def simplify(term: Term, context: Context) -> Term:
    """Cancel, collect and factor wherever that leaves less to read."""
    return _with_powers(simplified(term, context))
