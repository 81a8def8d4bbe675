"""A claim with shapes, and how it was arrived at."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.shaping import search
from derivations.reader.shaping.gathering import Draft
from derivations.reader.shaping.inference import Inference
from derivations.reader.shaping.models import WEIGHT
from derivations.reader.shaping.sizes import is_scalar
from derivations.terms import Term

_SQUARE_LABEL = re.compile(r"\^\{\[\]\}\^\{\(([^()]*)\)\}")
"""W^{[l]} is kept apart from W^{(l)} as the member l of a family named W^{[]}."""
_SIZE_LETTERS = frozenset("nNmMdDkKpPTCB")


@dataclass(frozen=True)
class Problem:
    """A claim that the judge can take, and how it was arrived at."""

    claim: Term
    context: t.Context
    draft: Draft
    inference: Inference
    unstated_sizes: int
    stated_sizes: set[str]
    shifted: set[str]
    """Families that the author counts from below 1, and `claim` from 1."""

    @property
    def reading(self) -> str:
        """The claim in LaTeX, with the author's indices and names."""

        def as_written(part: Term) -> Term:
            match part:
                case t.Call("exp", (t.Apply(function, values),)) if function.name.startswith(
                    WEIGHT
                ):
                    law = function.name.removeprefix(WEIGHT).partition("(")[0]
                    return t.Apply(t.Function(law, t.SCALAR), values[:-1])
            if isinstance(part, t.Member) and part.family.name in self.shifted:
                return t.Member(
                    part.family,
                    tuple(
                        index.terms[0] if isinstance(index, t.Add) else index
                        for index in part.indices
                    ),
                )
            return part

        return _SQUARE_LABEL.sub(r"^{[\1]}", t.latex(drafts.rewritten(self.claim, as_written)))

    @property
    def possible_sizes(self) -> list[tuple[str, int]]:
        """The ways in which a letter of the claim, such as the n of tr(I) = n, may be a size."""
        priors = self.inference.priors
        letters = [
            key
            for key in self.draft.primitives(self.draft.claim)
            if key in _SIZE_LETTERS
            and key not in self.stated_sizes
            and key not in self.inference.ranges
            and is_scalar(self.inference.extents.get(key, (t.ONE, t.ONE)))
            and (not priors.known(key).form or key in priors.scope.dimensions)
        ]
        return [
            (letter, place)
            for letter in letters[:2]
            for place in range(min(self.unstated_sizes, 3))
        ]

    @cached_property
    def names(self) -> dict[str, Term]:
        """The draft's names behind the claim, by key."""
        return search.names_behind(self.inference.priors, self.inference, [self.draft.claim])

    def is_declared(self, key: str) -> bool:
        choice = self.inference.choices.get(key)
        is_part = choice is not None and choice.parent is not None
        return is_part or search.is_declared(self.inference.priors, key, self.names[key])

    @property
    def array_count(self) -> int:
        return sum(not is_scalar(extent) for extent in self.inference.extents.values())

    @property
    def shapes(self) -> list[str]:
        """The shape of each vector and matrix, in LaTeX."""
        found = []
        for name in self.context.dependencies(self.claim):
            if (
                name.size is not None
                and not name.size.is_scalar
                and not isinstance(name, t.Function)
            ):
                sizes = [name.size.rows] if name.size.is_column else name.size
                member = name.name + ("_i" if isinstance(name, t.Family) else "")
                found.append(
                    member + r" \in \mathbb{R}^{" + r" \times ".join(map(str, sizes)) + "}"
                )
        return sorted(found)
