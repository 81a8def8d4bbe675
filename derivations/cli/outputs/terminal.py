"""Reports as a compiler would print them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from typer import style

from derivations.cli.outputs import summary
from derivations.cli.outputs.summary import place, printable
from derivations.jobs.reports import Report
from derivations.reader.findings import Finding

_COLOURS = {
    **dict.fromkeys(("wrong", "error"), "red"),
    **dict.fromkeys(("unchecked", "warning"), "yellow"),
    **dict.fromkeys(("proved", "tested"), "green"),
    **dict.fromkeys(("given", "note"), "blue"),
}
_WIDTH = 140
_LONGEST_MESSAGE = 600
_LINES_LISTED = 8


def describe(report: Report, *, verbose: bool) -> str:
    """Wrong steps in full, unchecked ones by reason, and with `verbose` a line for every step."""
    lines = [_headline(place(each.span), "warning", each.reason) for each in report.warnings]
    unchecked: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for step in report.steps:
        if step.verdict == "wrong":
            lines += _diagnostic(step, report)
        elif verbose:
            lines.append(_headline(place(step.span), step.verdict, step.reading or step.reason))
            reason = [("reason", step.reason)] if step.reading and step.reason else []
            lines += [_remark("  ", *each) for each in reason + summary.remarks(step)]
        elif step.verdict == "unchecked":
            unchecked[step.span.file, step.reason].append(step)
    lines += map(_unchecked, unchecked.values())
    if report.error:
        lines.append(_headline(report.path, "error", report.error))
    if report.note:
        lines.append(_headline(report.path, "note", report.note))
    return "".join(line + "\n" for line in lines)


def _headline(where: str, kind: str, message: str) -> str:
    label = style(kind, fg=_COLOURS[kind], bold=True)
    return f"{style(printable(where), bold=True)}: {label}: {_shortened(message)}"


def _shortened(message: str) -> str:
    return printable(message[:_LONGEST_MESSAGE]) + "..." * (len(message) > _LONGEST_MESSAGE)


def _remark(gutter: str, label: str, text: str) -> str:
    return f"{gutter} {style('=', fg='blue')} {style(label, bold=True)}: {_shortened(text)}"


def _unchecked(steps: Sequence[Finding]) -> str:
    first = steps[0]
    lines = dict.fromkeys(
        f"{step.span.line} of cell {step.span.cell}" if step.span.cell else str(step.span.line)
        for step in steps
    )
    others = list(lines)[1:]
    headline = _headline(place(first.span), "unchecked", first.reason)
    if not others:
        return headline
    listed = ", ".join(others[:_LINES_LISTED])
    more = f" and {len(others) - _LINES_LISTED} more" if len(others) > _LINES_LISTED else ""
    return f"{headline} (also line{'s' * (len(others) > 1)} {listed}{more})"


def _diagnostic(step: Finding, report: Report) -> Iterator[str]:
    marked = summary.marked_lines(step)
    numbers = [span.line for span, _ in marked] + ([step.repair.span.line] if step.repair else [])
    gutter = " " * len(str(max(numbers)))

    def row(number: int | str, text: str = "") -> str:
        return style(f"{number:>{len(gutter)}} |", fg="blue") + (text and " " + text)

    yield _headline(place(step.span), "wrong", step.reason)
    yield row("")
    for span, columns in marked:
        line, carets = _excerpt(report.line(span), columns, "^")
        yield row(span.line, line)
        if carets:
            yield row("", style(carets, fg="red", bold=True))
    if step.reading:
        yield _remark(gutter, "read as", step.reading)
    yield from (_remark(gutter, *each) for each in summary.remarks(step))
    if step.repair:
        changed = summary.changed_columns(report.line(step.repair.span), step.repair.text)
        line, marks = _excerpt(step.repair.text, [changed], "~")
        yield _remark(gutter, "repair", "").rstrip()
        yield row(step.repair.span.line, line)
        yield row("", style(marks, fg="green", bold=True))
    yield ""


def _excerpt(line: str, columns: Sequence[tuple[int, int]], mark: str) -> tuple[str, str]:
    """A line, cut around its marked columns if it is long, and the marks to print below it."""
    first, last = (columns[0][0], columns[-1][1]) if columns else (0, 0)
    start = max(0, min(first - 30, len(line) - _WIDTH)) if last > _WIDTH else 0
    end = start + max(_WIDTH, min(last - start + 10, 3 * _WIDTH))
    lead, shown = "..." * (start > 0), printable(line[start:end])
    marks = ""
    for left, right in columns:
        if left < end:
            marks = marks.ljust(len(lead) + cell_len(shown[: left - start]))
            marks += mark * max(cell_len(shown[left - start : right - start]), 1)
    return lead + shown + "..." * (end < len(line)), marks
