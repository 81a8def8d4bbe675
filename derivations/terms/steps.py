"""A step of a derivation, as data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from derivations.terms.base import Term

Role = Literal["claim", "definition", "premise", "cited"]


@dataclass(frozen=True)
class Step:
    """One statement, usually a `Relation` from the line before to the line after.

    Definitions and premises are given; so is a cited theorem, which is sampled all the same.
    `rule` is None where an author typed the right-hand side.
    """

    claim: Term
    reason: str = ""
    rule: str | None = None
    role: Role = "claim"
    conditions: tuple[Term, ...] = ()
    substeps: tuple[Step, ...] = ()
