"""Wording that the terminal, the annotations and the page share."""

import json
import re
from collections.abc import Mapping, Sequence

from derivations.jobs.reports import Report, tally
from derivations.reader.findings import Finding, VerdictName
from derivations.reader.source import Span

VERDICTS: tuple[VerdictName, ...] = ("wrong", "proved", "tested", "given", "unchecked")
SIDES = ("left", "right")
# Control characters drive terminals, and direction marks make a line read as another.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# GitHub Actions obeys `::name::` at the start of any line of a log, and `##[name]` anywhere in one.
_LOG_COMMAND = re.compile(r"(?<=#)#(?=\[)|(?<!\S):(?=:[A-Za-z])")


def printable(text: str) -> str:
    """A user's text made harmless, character for character so that columns stay."""
    text = _LOG_COMMAND.sub("\ufffd", text)
    return _UNSAFE.sub(lambda match: " " if match[0] in "\t\n" else "\ufffd", text)


def place(span: Span) -> str:
    cell = f":cell {span.cell}" if span.cell else ""
    return f"{span.file}{cell}:{span.line}:{span.start + 1}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def tally_line(reports: Sequence[Report]) -> str:
    counts = tally(reports)
    failed = sum(report.error is not None for report in reports)
    line = f"{count(counts.total(), 'step')} in {count(len(reports), 'file')}"
    if counts:
        line += ": " + ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS)
    return line + (f"; {count(failed, 'file')} could not be checked" if failed else "")


def value_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(value_text, value)) + "]"
    if isinstance(value, float):
        # Every digit is kept: the sides may differ only in the last.
        return repr(value).removesuffix(".0")
    return value if isinstance(value, str) else json.dumps(value, default=str)


def counterexample_text(example: Mapping[str, object]) -> str:
    values = ", ".join(f"{k} = {value_text(v)}" for k, v in example.items() if k not in SIDES)
    sides = ", ".join(f"{side} = {value_text(example[side])}" for side in SIDES if side in example)
    return " gives ".join(filter(None, (values, sides)))


def remarks(step: Finding) -> list[tuple[str, str]]:
    """What there is to say about a step besides its reason and repair, each with a label."""
    example = counterexample_text(step.counterexample or {})
    said = [("counterexample", example), ("assuming", "; ".join(step.assumed)), ("hint", step.hint)]
    return [(label, text) for label, text in said if text]


def marked_lines(step: Finding) -> list[tuple[Span, list[tuple[int, int]]]]:
    """The step's lines in order, each with its underlined columns: the sign if nothing else."""
    lines: dict[tuple[object, ...], tuple[Span, list[tuple[int, int]]]] = {
        step.span[:3]: (step.span, [])
    }
    for span in sorted(step.underline or (step.span,), key=lambda span: span.start):
        columns = lines.setdefault(span[:3], (span, []))[1]
        if columns and span.start <= columns[-1][1] + 1:
            columns[-1] = (columns[-1][0], max(columns[-1][1], span.end))
        else:
            columns.append((span.start, span.end))
    return sorted(lines.values(), key=lambda line: line[0].line)


def changed_columns(before: str, after: str) -> tuple[int, int]:
    """The part of `after` between the start and the end that it shares with `before`."""
    pairs = zip(before, after, strict=False)
    start = next((i for i, (a, b) in enumerate(pairs) if a != b), min(len(before), len(after)))
    pairs = zip(reversed(before[start:]), reversed(after[start:]), strict=False)
    shortest = min(len(before), len(after)) - start
    return start, len(after) - next((i for i, (a, b) in enumerate(pairs) if a != b), shortest)
