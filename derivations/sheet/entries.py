"""What a script leaves behind: judged steps and the prose, figures and checks around them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from derivations.judge import Judgement, Verdict, judge
from derivations.terms import Context, Relation, Step, Term
from render import Algorithm, Figure, Heading


class ScriptError(Exception):
    """A script cannot go on. `expression` is the line at fault, in LaTeX."""

    def __init__(self, cause: str, expression: Term | None = None, *details: str) -> None:
        self.cause, self.details = cause, details
        self.expression = None if expression is None else str(expression)
        super().__init__("\n".join(filter(None, (cause, self.expression, *details))))


@dataclass(frozen=True)
class JudgedStep:
    step: Step
    context: Context
    judgement: Judgement
    part: str
    label: str

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @cached_property
    def substeps(self) -> tuple[JudgedStep, ...]:
        """Judged only when a form shows them, and shown only if they all hold and add up."""
        claims = [step.claim for step in (self.step, *self.step.substeps)]
        ends = [(claim.left, claim.right) for claim in claims if isinstance(claim, Relation)]
        if len(ends) < 3 or ends[0] != (ends[1][0], ends[-1][1]):
            return ()
        inner = self._judged(self.step.substeps, "")
        return inner if all(step.judgement.holds for step in inner) else ()

    @cached_property
    def conditions(self) -> tuple[JudgedStep, ...]:
        return self._judged([Step(c, "side condition") for c in self.step.conditions], "c")

    def _judged(self, steps: Sequence[Step], tag: str) -> tuple[JudgedStep, ...]:
        return tuple(
            JudgedStep(
                step, self.context, judge(step, self.context), self.part, f"{self.label}-{tag}{k}"
            )
            for k, step in enumerate(steps, 1)
        )


@dataclass
class Display:
    """Steps that are shown together. `boxed` has, by label, the result that a step completes."""

    steps: list[JudgedStep] = field(default_factory=list)
    boxed: dict[str, Term] = field(default_factory=dict)


@dataclass(frozen=True)
class Conclusion:
    """A result that stands alone in its box."""

    step: JudgedStep


@dataclass(frozen=True)
class Prose:
    """Text with formulas between dollar signs."""

    text: str
    explains_bars: bool = False
    """It is left out where a course writes ∂L/∂y for ȳ."""


@dataclass
class Task:
    """What a problem or a part gives and asks."""

    entries: list[Prose | Display] = field(default_factory=list)


Entry = Heading | Task | Prose | Display | Conclusion | Figure | Algorithm


@dataclass(frozen=True)
class Result:
    """It has the weakest verdict among the steps of its problem that came before it."""

    part: str
    statement: Term
    formula: Term | None
    context: Context
    verdict: Verdict
    assumed: tuple[Term, ...]


@dataclass(frozen=True)
class Check:
    """An end-to-end comparison with NumPy that passed."""

    part: str
    route: str
    tolerance: float
