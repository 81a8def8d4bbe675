"""A course's own look, and how much of each derivation it shows."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Literal

from derivations.terms import Notation
from render import Look, Paper

Detail = Literal["results", "brief", "steps", "full"]
Adjoints = Literal["bar", "partial"]


@dataclass(frozen=True)
class Style:
    """Whatever is None keeps its default. `preamble` and `template` are LaTeX, not file names."""

    title: str | None = None
    course: str | None = None
    date: str | None = None
    paper: Paper | None = None
    preamble: str | None = None
    template: str | None = None
    bold: bool | None = None
    """Vectors and matrices in bold, or not; by default each is written as it was named."""
    transpose: str | None = None
    """The superscript, in LaTeX, such as "T" or "\\intercal"."""
    adjoints: Adjoints | None = None
    """Whether a backward pass writes ȳ or ∂L/∂y."""
    detail: Detail | None = None

    def over(self, base: Style) -> Style:
        """This style, with its gaps filled from another."""
        chosen = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(base, **{name: value for name, value in chosen.items() if value is not None})

    @property
    def notation(self) -> Notation:
        return Notation(self.transpose or Notation.transpose, self.bold)

    @property
    def look(self) -> Look:
        return Look(self.paper or "a4", self.preamble or "", self.template)
