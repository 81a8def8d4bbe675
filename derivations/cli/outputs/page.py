"""Reports as one self-contained page, with no script."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

from derivations.cli.outputs import summary
from derivations.jobs.reports import Report, tally
from derivations.reader.findings import Finding
from render import math_css, mathml

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:"
_CONTEXT = 200


def page(reports: Sequence[Report]) -> str:
    css = math_css() + files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    counts = tally(reports)
    filters = "".join(
        f'<label class="{verdict}"><input type="checkbox" id="show-{verdict}" checked> '
        f"{counts[verdict]} {verdict}</label>"
        for verdict in summary.VERDICTS
    )
    total = f"{summary.count(counts.total(), 'step')} in {summary.count(len(reports), 'file')}"
    sections = "\n".join(part for report in reports for part in _file(report))
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>derive check: {counts["wrong"]} wrong of {total}</title>
<style>{css}</style>
</head>
<body>
<header><h1>{total}</h1><nav aria-label="Verdicts to show">{filters}</nav></header>
<main>
{sections}
</main>
</body>
</html>
"""


def _text(text: str) -> str:
    return html.escape(summary.printable(text))


def _math(latex: str) -> str:
    return mathml(summary.printable(latex))


def _sentence(text: str) -> str:
    """Words in which LaTeX may stand between dollars."""
    parts = re.split(r"\$([^$]+)\$", text)
    return "".join(_math(part) if i % 2 else _text(part) for i, part in enumerate(parts))


def _file(report: Report) -> Iterator[str]:
    yield f"<section><h2>{_text(report.path)}</h2>"
    if report.error:
        yield f'<p class="notice wrong">{_text(report.error)}</p>'
    if report.note:
        yield f'<p class="notice given">{_text(report.note)}</p>'
    for warning in report.warnings:
        message = f"{summary.place(warning.span)}: {warning.reason}"
        yield f'<p class="notice unchecked">{_text(message)}</p>'
    yield from (_step(step, report) for step in report.steps)
    yield "</section>"


def _step(step: Finding, report: Report) -> str:
    span = step.span
    where = [span.file] * (span.file != report.path) + [f"cell {span.cell}"] * bool(span.cell)
    formula = step.reading and mathml(summary.printable(step.reading), display=True)
    parts = [f'<div class="formula">{formula}</div>']
    if step.verdict in ("wrong", "unchecked", "given") and step.reason:
        parts.append(f'<p class="reason">{_sentence(step.reason)}</p>')
    rows = "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in _details(step, report))
    details = f"<dl>{rows}</dl>" if rows else ""
    return (
        f'<article class="step {step.verdict}"><div class="where"><b>{step.verdict}</b>'
        f"{_text(', '.join([*where, f'line {span.line}']))}</div>"
        f'<div class="what">{"".join(parts)}{details}</div></article>'
    )


def _details(step: Finding, report: Report) -> Iterator[tuple[str, str]]:
    if step.verdict in ("wrong", "unchecked"):
        lines = summary.marked_lines(step)
        yield "source", "".join(_source(report.line(at), columns, "mark") for at, columns in lines)
    if step.repair:
        changed = summary.changed_columns(report.line(step.repair.span), step.repair.text)
        own_line = step.repair.span.same_line(step.span)
        label = "repair" if own_line else f"repair of line {step.repair.span.line}"
        yield label, _source(step.repair.text, [changed], "ins")
    if step.counterexample:
        yield "counterexample", _counterexample(step.counterexample)
    if step.hint:
        yield "hint", _sentence(step.hint)
    if step.assumed:
        yield "assuming", "".join(f"<span>{_math(each)}</span>" for each in step.assumed)


def _source(line: str, columns: Sequence[tuple[int, int]], tag: str) -> str:
    first, last = (columns[0][0], columns[-1][1]) if columns else (0, 0)
    position = min(first, max(first - _CONTEXT, len(line) - len(line.lstrip())))
    parts = ["…" * bool(line[:position].strip())]
    for start, end in columns:
        parts += [_text(line[position:start]), f"<{tag}>{_text(line[start:end])}</{tag}>"]
        position = end
    parts += [_text(line[position : last + _CONTEXT]), "…" * (len(line) > last + _CONTEXT)]
    return f"<pre>{''.join(parts)}</pre>"


def _counterexample(example: Mapping[str, object]) -> str:
    names = sorted(example, key=lambda name: name in summary.SIDES)
    return "".join(
        f"<span>{name if name in summary.SIDES else _math(name)} = {_value(example[name])}</span>"
        for name in names
    )


def _value(value: object) -> str:
    """A vector as a column and a matrix as a table; anything else as text."""
    if isinstance(value, list | tuple) and value:
        rows = [row if isinstance(row, list | tuple) else [row] for row in value]
        if all(isinstance(entry, int | float) for row in rows for entry in row):
            body = r" \\ ".join(" & ".join(map(summary.value_text, row)) for row in rows)
            return _math(rf"\begin{{bmatrix}} {body} \end{{bmatrix}}")
    return _text(summary.value_text(value))
