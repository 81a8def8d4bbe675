"""Signs of scalars and definiteness of matrices, as convexity needs them."""

from __future__ import annotations

from functools import lru_cache

from derivations import terms as t
from derivations.algebra import prove
from derivations.judge import plausible
from derivations.rules.monomials import is_zero, monomial
from derivations.rules.moves import NotApplicable, Rewrite, holds, rule
from derivations.terms import Context, Sign, Term

_SCALAR_SIGNS: tuple[tuple[Sign, Sign], ...] = ((">", ">="), ("<", "<="))
_MATRIX_SIGNS: tuple[tuple[Sign, Sign], ...] = (("succ", "succeq"), ("prec", "preceq"))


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
    for strict, weak in _SCALAR_SIGNS if term.is_scalar else _MATRIX_SIGNS:
        strictly, weakly = (t.Relation(term, sign, t.ZERO) for sign in (strict, weak))
        # Sampling is the quicker way to fail.
        if not (plausible(weakly, context) and holds(weakly, context)):
            continue
        # It misses the few points where a term is zero, so it cannot sharpen what is proved.
        test = prove if prove(weakly, context) else holds
        return strict if plausible(strictly, context) and test(strictly, context) else weak
    return None


def _reason(term: Term) -> str:
    parts = monomial(term)
    if parts.word:
        is_multiple = all(isinstance(factor, t.Identity) for factor in parts.word)
        return "a multiple of the identity" if is_multiple else "sign of the quadratic form"
    return "signs of the factors" if len(parts.scalars) > 1 else ""
