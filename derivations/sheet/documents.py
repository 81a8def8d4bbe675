"""A sheet as a document that `render` can typeset."""

from __future__ import annotations

import math
from collections.abc import Iterator

import render
from derivations.sheet.entries import Conclusion, Display, Prose, Task
from derivations.sheet.lines import lines
from derivations.sheet.record import Record
from derivations.sheet.sheet import Sheet
from derivations.terms import Notation, latex
from render import Block, Document, Heading, Paragraph, Table, prose


def solutions(sheet: Sheet, notation: Notation) -> Document:
    blocks: list[Block] = []
    for entry in sheet.record.entries:
        match entry:
            case Task(entries):
                blocks.append(render.Statement(tuple(_block(inner, notation) for inner in entries)))
            case Prose() | Display():
                blocks.append(_block(entry, notation))
            case Conclusion(judged):
                claim = latex(judged.step.claim, notation)
                blocks.append(render.Result(claim, judged.label, judged.verdict))
            case _:
                blocks.append(entry)
    return Document(prose(sheet.title), (*blocks, *_summary(sheet.record)), subtitle="Solutions")


def _block(entry: Prose | Display, notation: Notation) -> Paragraph | render.Chain:
    if isinstance(entry, Prose):
        return Paragraph(prose(entry.text))
    name = entry.steps[0].label.removeprefix("eq:")
    return render.Chain(tuple(lines(entry.steps, entry.boxed, notation)), name)


def _summary(record: Record) -> Iterator[Block]:
    if not record.steps:
        return
    yield Heading("How these solutions were checked")
    verdicts = ["proved", "tested", "given"]
    meanings = (
        "A step is proved when it was shown symbolically and also agrees with NumPy, tested when "
        "it agrees with NumPy in every sample but no proof was found, and given when it is a "
        "definition, a premise or a cited theorem."
    )
    if any(step.verdict == "unchecked" for step in record.steps):
        verdicts.append("unchecked")
        meanings += " An unchecked step could not be decided, and may be wrong."
    if record.checks:
        meanings += (
            " The results were also recomputed with NumPy, by routes that share nothing with "
            "their derivations, and agree to the relative tolerance shown."
        )
    yield Paragraph(meanings)
    rows = []
    for part in dict.fromkeys(step.part for step in record.steps):
        tally = [
            str(sum(s.part == part and s.verdict == v for s in record.steps)) for v in verdicts
        ]
        checks = [
            (prose(c.route), _tolerance(c.tolerance)) for c in record.checks if c.part == part
        ]
        for place, check in enumerate(checks or [("", "")]):
            opening = (part, *tally) if place == 0 else ("",) * (len(tally) + 1)
            rows.append((*opening, *check[: 2 * bool(record.checks)]))
    header = ("Part", *map(str.capitalize, verdicts), "Independent check", "Tolerance")
    width = len(rows[0])
    yield Table(header[:width], tuple(rows), align=("l" + "r" * len(verdicts) + "lc")[:width])


def _tolerance(tolerance: float) -> render.Text:
    if tolerance == 0:
        return "exact"
    return (render.Math(f"10^{{{math.ceil(math.log10(tolerance) - 1e-9)}}}"),)
