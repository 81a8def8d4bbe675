"""The entry points."""

from typing import Literal

from derivations.terms.base import Term
from derivations.terms.context import Context
from derivations.terms.statements import Relation

SignName = Literal["positive", "negative", "nonnegative", "nonpositive", "zero", "nonzero"]


def prove(claim: Term, context: Context) -> bool:
    """Whether the claim is shown wherever the hypotheses hold and it is defined."""
    return isinstance(claim, Relation) and claim.sign == "=" and claim.left == claim.right


def sign_of(term: Term, context: Context) -> SignName | None:
    """The sign that every entry of the term is shown to have."""
    return None
