"""The closing table of a sheet: its verdicts and its end-to-end checks."""

from __future__ import annotations

import math
from collections.abc import Iterator

from derivations.judge import Verdict
from derivations.sheet.record import Record
from render import Block, Heading, Math, Paragraph, Table, Text, prose


def summary(record: Record) -> Iterator[Block]:
    if not record.steps:
        return
    verdicts: list[Verdict] = ["proved", "tested", "given"]
    meanings = (
        "A step is proved when it was shown symbolically and also agrees with NumPy, tested when "
        "it agrees with NumPy in every sample but no proof was found, and given when it is a "
        "definition, a premise or a cited theorem."
    )
    if any(step.verdict == "unchecked" for step in record.steps):
        verdicts.append("unchecked")
        meanings += " An unchecked step could not be decided, and may be wrong."
    header: tuple[Text, ...] = ("Part", *map(str.capitalize, verdicts))
    if record.checks:
        header += ("Independent check", "Tolerance")
        meanings += (
            " The results were also recomputed with NumPy, by routes that share nothing with "
            "their derivations, and agree to the relative tolerance shown."
        )
    rows: list[tuple[Text, ...]] = []
    for part in dict.fromkeys(
        [*map(record.part_of, record.steps), *map(record.part_of, record.checks)]
    ):
        found = [step.verdict for step in record.steps if record.part_of(step) == part]
        opening = (part, *(str(found.count(verdict)) for verdict in verdicts))
        checks: list[tuple[Text, Text]] = [
            (prose(c.route), _tolerance(c.tolerance))
            for c in record.checks
            if record.part_of(c) == part
        ]
        for check in checks or [("", "")]:
            rows.append((*opening, *check)[: len(header)])
            opening = ("",) * len(opening)
    yield Heading("How these solutions were checked")
    yield Paragraph(meanings)
    yield Table(header, tuple(rows), align=("l" + "r" * len(verdicts) + "lc")[: len(header)])


def _tolerance(tolerance: float) -> Text:
    if tolerance == 0:
        return "exact"
    return (Math(f"10^{{{math.ceil(math.log10(tolerance) - 1e-9)}}}"),)
