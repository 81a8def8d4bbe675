"""What the reader says about one relation sign."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from derivations.reader.source import Span

VerdictName: TypeAlias = Literal["proved", "tested", "wrong", "given", "unchecked"]


@dataclass(frozen=True)
class Repair:
    """The whole source line that holds `span`, mended. It may be a continuation line."""

    span: Span
    text: str


@dataclass(frozen=True)
class Finding:
    """The verdict on the step whose relation sign stands at `span`."""

    span: Span
    verdict: VerdictName
    reason: str = ""
    """Why, in plain words. For an unchecked step, what would let it be checked."""
    reading: str = ""
    """The step as it was understood, in LaTeX."""
    assumed: tuple[str, ...] = ()
    """The hypotheses that the verdict rests on, each in LaTeX."""
    counterexample: Mapping[str, object] | None = None
    """JSON values by symbol, with the two sides under `left` and `right`."""
    repair: Repair | None = None
    hint: str | None = None
    """For example "holds if A is symmetric"."""
    underline: tuple[Span, ...] = ()
    """The faulty term. Spans on one line may touch or overlap."""
