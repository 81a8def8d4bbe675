"""A sheet's entries as the blocks of a `render` document."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import render
from derivations import terms as t
from derivations.numeric import python_name
from derivations.sheet.declarations import Declarer
from derivations.sheet.entries import Conclusion, Display, Entry, JudgedStep, Prose, Task
from derivations.sheet.lines import LineMaker
from derivations.sheet.record import Record
from derivations.sheet.style import Style
from derivations.sheet.typesetter import Typesetter
from render import Algorithm, Block, Figure, Graph, Heading, Paragraph


def problems_of(entries: Sequence[Entry]) -> list[list[Entry]]:
    problems: list[list[Entry]] = []
    for entry in entries:
        if not problems or (isinstance(entry, Heading) and entry.level == 1):
            problems.append([])
        problems[-1].append(entry)
    return problems


def steps_of(entries: Sequence[Entry]) -> Iterator[JudgedStep]:
    for entry in entries:
        if isinstance(entry, Task):
            yield from steps_of(entry.entries)
        elif isinstance(entry, Display):
            yield from entry.steps
        elif isinstance(entry, Conclusion):
            yield entry.step


@dataclass
class BlockMaker:
    """Turns the entries of one problem into blocks."""

    record: Record
    style: Style
    problem: Sequence[Entry]
    unfolds: bool = False

    def __post_init__(self) -> None:
        steps = list(steps_of(self.problem))
        names = (name for step in steps for name in t.names_in(step.step.claim))
        self.typesetter = Typesetter(self.record, self.style, dict.fromkeys(names))
        self.declarer = Declarer(self.typesetter, steps, self.record.passing)
        self._lines = LineMaker(self.typesetter, self.unfolds, self.style.detail == "full")

    def blocks(self, entry: Entry) -> Iterator[Block]:
        for phrase in self.declarer.phrases(list(steps_of([entry]))):
            yield render.Comment(f"assume: {phrase}")
        if (block := self.block(entry)) is not None:
            yield block

    def block(self, entry: Entry) -> Block | None:
        write = self.typesetter
        match entry:
            case Task(entries):
                inner = (self._solution(part) for part in entries)
                return render.Statement(tuple(block for block in inner if block is not None))
            case Prose() | Display():
                return self._solution(entry)
            case Conclusion(judged):
                return render.Result(write.formula(judged.step.claim), judged.label, judged.verdict)
            case Figure(_, content, caption):
                if isinstance(content, Graph):
                    nodes = (replace(n, label=write.restyled(n.label)) for n in content.nodes)
                    content = replace(content, nodes=tuple(nodes))
                return replace(entry, content=content, caption=write.text(caption))
            case Algorithm(_, caption, names):
                symbols = (
                    part for step in steps_of(self.problem) for part in t.walk(step.step.claim)
                )
                spelt = {
                    python_name(symbol.name): write.formula(symbol)
                    for symbol in symbols
                    if isinstance(symbol, t.Symbol)
                }
                return replace(entry, caption=write.text(caption), names={**spelt, **names})
        return entry

    def _solution(self, entry: Prose | Display) -> Paragraph | render.Chain | None:
        if isinstance(entry, Display):
            name = entry.steps[0].label.removeprefix("eq:")
            return render.Chain(tuple(self._lines.lines(entry.steps, entry.boxed)), name)
        if entry.explains_bars and self.style.adjoints == "partial":
            return None
        return Paragraph(self.typesetter.text(entry.text))
