"""Reports as JSON."""

import json
import math
from collections.abc import Mapping, Sequence

from derivations.jobs.reports import Report
from derivations.reader.findings import Finding
from derivations.reader.source import Span


def as_json(reports: Sequence[Report]) -> str:
    text = json.dumps({"files": [_file(report) for report in reports]}, indent=1)
    # The same value, spelt so that a GitHub Actions log does not take it for a command.
    return text.replace("##[", r"#\u0023[")


def _file(report: Report) -> dict[str, object]:
    return {
        "path": report.path,
        "error": report.error,
        "note": report.note,
        "warnings": [{**_place(w.span, report), "reason": w.reason} for w in report.warnings],
        "steps": [_step(step, report) for step in report.steps],
    }


def _place(span: Span, report: Report) -> dict[str, object]:
    return {
        **({"file": span.file} if span.file != report.path else {}),
        **({"cell": span.cell} if span.cell else {}),
        "line": span.line,
        "column": span.start + 1,
    }


def _step(step: Finding, report: Report) -> dict[str, object]:
    repair = step.repair
    elsewhere = repair is not None and not repair.span.same_line(step.span)
    entry = {
        **_place(step.span, report),
        "verdict": step.verdict,
        "reason": step.reason,
        "reading": step.reading,
        "assumed": step.assumed,
        "counterexample": _finite(step.counterexample),
        # Programs put `repair` in the place of `line`, so it never holds another line.
        "repair": repair.text if repair and not elsewhere else None,
        "hint": step.hint,
    }
    if repair and elsewhere:
        entry["repair_elsewhere"] = {"line": repair.span.line, "text": repair.text}
    return entry


def _finite(value: object) -> object:
    """JSON has no infinity and no NaN, so those are given as strings."""
    if isinstance(value, Mapping):
        return {key: _finite(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(each) for each in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
