"""What the judge says about a step."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from derivations.terms import Term

Verdict = Literal["proved", "tested", "wrong", "given", "unchecked"]


@dataclass(frozen=True)
class Judgement:
    """A verdict and its grounds. The counterexample and the hint are sought when first read."""

    verdict: Verdict
    reason: str
    assumed: tuple[Term, ...] = ()
    """The hypotheses that bear on the claim, then those added so that both sides are defined."""
    clash: Term | None = None
    """The smallest ill-shaped part."""
    find_counterexample: Callable[[], Mapping[str, object]] | None = field(
        default=None, compare=False, repr=False
    )
    find_hint: Callable[[], str | None] | None = field(default=None, compare=False, repr=False)

    @property
    def holds(self) -> bool:
        return self.verdict in ("proved", "tested")

    @cached_property
    def counterexample(self) -> Mapping[str, object] | None:
        """Ready for JSON: a value for each symbol, and for the sides "left" and "right"."""
        return self.find_counterexample() if self.find_counterexample else None

    @cached_property
    def hint(self) -> str | None:
        """One more hypothesis under which a wrong step passes: "holds if A is symmetric"."""
        return self.find_hint() if self.find_hint else None

    def _repr_latex_(self) -> str:
        text = rf"\textbf{{{self.verdict}}}"
        if self.assumed:
            text += r" \text{ assuming } " + r",\; ".join(map(str, self.assumed))
        if self.clash is not None:
            text += rf" \text{{: ill-shaped at }} {self.clash}"
        values = [
            rf"\text{{{name}}} = {value}" if name in ("left", "right") else f"{name} = {value}"
            for name, value in (self.counterexample or {}).items()
            if not isinstance(value, str) and not name.startswith("values of ")
        ]
        return "$" + text + (r" \text{: } " + r",\; ".join(values) if values else "") + "$"
