"""Signs of scalars and definiteness of matrices, as convexity needs them."""

from __future__ import annotations

from functools import lru_cache

from derivations import terms as t
from derivations.algebra import prove
from derivations.judge import plausible
from derivations.rules.monomials import is_zero, monomial
from derivations.rules.moves import NotApplicable, Rewrite, holds, rule
from derivations.terms import Context, Sign, Term

_SCALAR_SIGNS: tuple[Sign, ...] = (">", "<", ">=", "<=")
_MATRIX_SIGNS: tuple[Sign, ...] = ("succ", "prec", "succeq", "preceq")


@rule("", reach="whole", tidies=False)
def decide_sign(term: Term, context: Context) -> Rewrite | None:
    """The line is above or below zero; for a symmetric matrix, definite or semidefinite."""
    if isinstance(term, t.Statement) or is_zero(term) or not t.is_square(term.shape):
        return None
    sign = sign_against_zero(term, context)
    if sign is None:
        raise NotApplicable("its sign does not follow from the hypotheses")
    return Rewrite(t.ZERO, _reason(term), sign=sign)


@lru_cache(maxsize=256)
def sign_against_zero(term: Term, context: Context) -> Sign | None:
    """The strongest sign that is proved or, failing that, passes every sample."""
    signs = _SCALAR_SIGNS if term.is_scalar else _MATRIX_SIGNS
    claims = [t.Relation(term, sign, t.ZERO) for sign in signs]
    # Sampling is the quicker way to fail. It misses the few points where a term is zero, so it
    # gives no strict sign once a weak one is proved.
    likely = [claim for claim in claims if plausible(claim, context)]
    for test in (prove, holds):
        for claim in likely:
            if test(claim, context):
                return claim.sign
    return None


def _reason(term: Term) -> str:
    parts = monomial(term)
    if parts.word:
        is_multiple = all(isinstance(factor, t.Identity) for factor in parts.word)
        return "a multiple of the identity" if is_multiple else "sign of the quadratic form"
    return "signs of the factors" if len(parts.scalars) > 1 else ""
