"""The growing record of a sheet. Every step passes the judge on its way in."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field

from derivations import terms as t
from derivations.judge import Judgement, Verdict, judge
from derivations.sheet.entries import (
    Check,
    Conclusion,
    Display,
    Entry,
    JudgedStep,
    Prose,
    Result,
    ScriptError,
    Task,
)
from derivations.terms import Context, Step, Term

_WEAKEST_FIRST: tuple[Verdict, ...] = ("unchecked", "tested", "proved", "given")


@dataclass
class Record:
    entries: list[Entry] = field(default_factory=list)
    steps: list[JudgedStep] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    context: Context = field(default_factory=Context)
    part: str = "1"
    task: Task | None = None
    """The problem statement that is being written, if one is."""
    first_step_of_problem: int = 0
    adjoints: dict[Term, Term] = field(default_factory=dict)
    """What each barred name of a backward pass stands for."""
    passing: set[Term] = field(default_factory=set)
    """The facts that were assumed only for a while."""
    divided_problems: set[str] = field(default_factory=set)
    _counts: Counter[str] = field(default_factory=Counter)

    def part_of(self, item: JudgedStep | Result | Check) -> str:
        """What a problem states before its part (a) counts towards that part."""
        return item.part + "a" if item.part in self.divided_problems else item.part

    def write(self, text: str) -> None:
        (self.entries if self.task is None else self.task.entries).append(Prose(text))

    @property
    def display(self) -> Display | None:
        """The display that was written last, if nothing has followed it."""
        entries = self.entries if self.task is None else self.task.entries
        return entries[-1] if entries and isinstance(entries[-1], Display) else None

    def show(self, step: Step) -> JudgedStep:
        judged = self._accept(step)
        display = self.display
        if display is None:
            display = Display()
            (self.entries if self.task is None else self.task.entries).append(display)
        display.steps.append(judged)
        return judged

    def conclude(self, step: Step) -> JudgedStep:
        judged = self._accept(step)
        self.entries.append(Conclusion(judged))
        return judged

    def box(self, judged: JudgedStep, result: Term) -> None:
        for entry in self.entries:
            if isinstance(entry, Display) and any(step is judged for step in entry.steps):
                entry.boxed[judged.label] = result

    def add_result(self, statement: Term, formula: Term | None) -> None:
        verdicts = [step.verdict for step in self.steps[self.first_step_of_problem :]]
        weakest = min(verdicts, key=_WEAKEST_FIRST.index)
        in_part = (step for step in self.steps if step.part == self.part)
        assumed = dict.fromkeys(fact for step in in_part for fact in step.judgement.assumed)
        stated = tuple(fact for fact in assumed if not isinstance(fact, t.Definition))
        self.results.append(Result(self.part, statement, formula, self.context, weakest, stated))

    def _accept(self, step: Step) -> JudgedStep:
        require_well_shaped(step.claim)
        judgement = judge(step, self.context)
        if judgement.verdict == "wrong":
            raise _refusal(step, judgement)
        self._counts[self.part] += 1
        label = f"eq:{self.part}-{self._counts[self.part]}"
        self.steps.append(JudgedStep(step, self.context, judgement, self.part, label))
        return self.steps[-1]


def require_well_shaped(term: Term) -> None:
    try:
        _ = term.shape
    except t.ShapeError as error:
        raise ScriptError(f"the shapes do not fit: {error}", error.term) from None


def _refusal(step: Step, judgement: Judgement) -> ScriptError:
    source = "this step" if step.rule is None else f"the step that {step.rule} made"
    values = judgement.counterexample or {}
    example = ", ".join(f"{name} = {json.dumps(value)}" for name, value in values.items())
    details = [f"counterexample: {example}" if example else None, judgement.hint]
    return ScriptError(f"{source} is false: {judgement.reason}", step.claim, *filter(None, details))
