"""Reports as the workflow commands of GitHub Actions."""

from derivations.cli.outputs import summary
from derivations.jobs.reports import Report
from derivations.reader.source import Span

_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def annotate(report: Report) -> str:
    """An error for what fails the run, and a notice for an unchecked step that does not."""
    mild = "error" if report.strict else "notice"
    commands = [
        _command("error" if report.strict else "warning", "not read", each.span, [each.reason])
        for each in report.warnings
    ]
    for step in report.steps:
        if step.verdict in ("wrong", "unchecked"):
            lines = [step.reason, *(f"{label}: {text}" for label, text in summary.remarks(step))]
            if step.repair:
                lines.append(f"repair of line {step.repair.span.line}: {step.repair.text.strip()}")
            level = "error" if step.verdict == "wrong" else mild
            commands.append(_command(level, f"{step.verdict} step", step.span, lines))
    if report.error:
        commands.append(_command("error", "not checked", report.path, [report.error]))
    if report.note:
        commands.append(_command("notice", "no steps", report.path, [report.note]))
    return "".join(commands)


def _command(level: str, title: str, where: Span | str, lines: list[str]) -> str:
    properties: dict[str, object] = {"file": where if isinstance(where, str) else where.file}
    if isinstance(where, Span):
        # A line of a cell is no line of the notebook's file, so the message alone gives it.
        if where.cell is None:
            last = max(where.end, where.start + 1)
            properties |= {"line": where.line, "col": where.start + 1, "endColumn": last}
        lines = [f"{summary.place(where)}: {lines[0]}", *lines[1:]]
    else:
        lines = [f"{where}: {lines[0]}"]
    properties["title"] = f"derive: {title}"
    listed = ",".join(
        f"{key}={summary.printable(str(value)).translate(_PROPERTY)}"
        for key, value in properties.items()
    )
    message = "\n".join(map(summary.printable, lines)).translate(_MESSAGE)
    return f"::{level} {listed}::{message}\n"
