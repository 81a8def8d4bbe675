"""How the value of one name is made from free numbers."""

from __future__ import annotations

from dataclasses import dataclass, field

from derivations import terms as t

_DEFINITE = frozenset({"positive_definite", "positive_semidefinite"})
_COMBINABLE = (
    _DEFINITE | {"symmetric", "diagonal"},
    frozenset({"symmetric", "idempotent"}),
    frozenset({"orthogonal", "orthonormal_columns"}),
)
"""Properties that one construction gives together."""


@dataclass
class Recipe:
    lower: list[tuple[t.Term, bool]] = field(default_factory=list)
    """Each bound, and whether it is strict."""
    upper: list[tuple[t.Term, bool]] = field(default_factory=list)
    choices: t.Choices | t.Support | None = None
    whole: bool = False
    counts: bool = False
    """Whether it is the limit of a sum, and so must stay small."""
    properties: set[str] = field(default_factory=set)
    equals: t.Term | None = None
    svd: t.TruncatedSvd | None = None

    @property
    def is_continuous(self) -> bool:
        return not self.whole and self.choices is None and self.equals is None and self.svd is None

    @property
    def sources(self) -> list[t.Term]:
        others = (self.choices, self.equals, None if self.svd is None else self.svd.matrix)
        return [bound for bound, _ in self.lower + self.upper] + [
            o for o in others if o is not None
        ]

    def qualify(self, quality: str) -> bool:
        """Build in a property, if that can be done beside the others."""
        if quality == "integer":
            self.whole = True
            return not self.properties
        wanted = self.properties | {quality}
        fits = len(wanted) == 1 or any(wanted <= group for group in _COMBINABLE)
        if fits and not self.whole:
            self.properties = wanted
        return fits and not self.whole

    def confine(self, domain: t.Domain) -> None:
        if isinstance(domain, t.Choices | t.Support):
            self.choices = domain
            return
        self.whole |= isinstance(domain, t.Range)
        if domain.lower != t.REALS.lower:
            self.lower.append((domain.lower, isinstance(domain, t.Interval) and domain.lower_open))
        if domain.upper != t.INFINITY:
            self.upper.append((domain.upper, isinstance(domain, t.Interval) and domain.upper_open))
