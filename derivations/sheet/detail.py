"""From the results alone to every substep."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations import terms as t
from derivations.sheet.documents import steps_of
from derivations.sheet.entries import Conclusion, Display, Entry, JudgedStep, Prose, Task
from derivations.sheet.style import Detail
from derivations.terms import Step, Term
from render import Heading

_REFERENCE = re.compile(r"\\eqref\{([^{}]+)\}")


def at_detail(problem: Sequence[Entry], detail: Detail) -> list[Entry]:
    if detail == "results":
        return [kept for entry in problem for kept in _results(entry)]
    texts = [entry.text for entry in problem if isinstance(entry, Prose)]
    texts += [step.step.reason for step in steps_of(problem)]
    cited = frozenset(label for text in texts for label in _REFERENCE.findall(text))

    def changed(display: Display) -> Display:
        if detail == "brief":
            return replace(display, steps=_shortened(display.steps, cited.union(display.boxed)))
        return replace(display, steps=[inner for step in display.steps for inner in _opened(step)])

    return [changed(e) if isinstance(e, Display) and detail != "steps" else e for e in problem]


def _results(entry: Entry) -> Iterator[Entry]:
    """The statements, the results, and the definitions without which they could not be read."""
    if isinstance(entry, Heading | Task | Conclusion):
        yield entry
    elif isinstance(entry, Display):
        kept = [s for s in entry.steps if s.label in entry.boxed or s.step.role == "definition"]
        if kept:
            yield replace(entry, steps=[_restated(s, entry.boxed.get(s.label)) for s in kept])


def _restated(judged: JudgedStep, result: Term | None) -> JudgedStep:
    claim = judged.step.claim if result is None else result
    return replace(judged, step=replace(judged.step, claim=claim, reason=""))


def _opened(judged: JudgedStep) -> list[JudgedStep]:
    """The substeps, of which the last keeps the step's label."""
    if not judged.substeps:
        return [judged]
    return [*judged.substeps[:-1], replace(judged.substeps[-1], label=judged.label)]


def _shortened(steps: Sequence[JudgedStep], kept: frozenset[str]) -> list[JudgedStep]:
    """Each run of equalities or equivalences as one step, up to a line that is referred to."""
    shortened: list[JudgedStep] = []
    for judged in steps:
        last = shortened[-1] if shortened and shortened[-1].label not in kept else None
        match last and last.step.claim, judged.step.claim:
            case (
                t.Relation(start, "=" | "iff" as sign, middle),
                t.Relation(same, same_sign, end),
            ) if last and (middle, sign) == (same, same_sign) and last.step.role == "claim":
                weaker = last if last.verdict in ("tested", "unchecked") else judged
                judgement = judged.judgement if judged.verdict == "unchecked" else weaker.judgement
                whole = Step(t.Relation(start, sign, end), rule=judged.step.rule)
                shortened[-1] = replace(judged, step=whole, judgement=judgement)
            case _:
                shortened.append(judged)
    return shortened
