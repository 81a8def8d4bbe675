"""`derive build` and `derive list`: arguments, output and exit status."""

import json
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from derivations.jobs.build import BuiltSheet
    from derivations.jobs.scripts import Failure


class Engine(StrEnum):
    EMBEDDED = "embedded"
    LATEX = "latex"


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def build(
    sheets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SHEET]...",
            help="A bundled sheet or a script. None means every bundled sheet.",
        ),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("output"),
    engine: Annotated[
        Engine, typer.Option(help="What makes the PDF; latex needs latexmk.")
    ] = Engine.EMBEDDED,
    output: Annotated[Format, typer.Option("--format", help="How to print.")] = Format.TEXT,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes; all cores by default."),
    ] = None,
) -> None:
    """Derive sheets, judge every step, and typeset them.

    Exits with 0 if all were built, 1 if a script fails, and 2 if one cannot be read.
    """
    from derivations.jobs.build import build_each

    built: list[BuiltSheet] = []
    with closing(build_each(sheets or (), out, engine.value, jobs)) as results:
        for sheet in results:
            built.append(sheet)
            if sheet.error is not None:
                typer.echo(_described_failure(sheet.error), err=True)
            elif output is Format.TEXT:
                typer.echo(_described(sheet))
    if output is Format.JSON:
        typer.echo(json.dumps({"sheets": [asdict(sheet) for sheet in built]}, indent=2))
    raise typer.Exit(max((sheet.error.status for sheet in built if sheet.error), default=0))


def list_sheets() -> None:
    """Name the bundled sheets."""
    from derivations.jobs.catalogue import bundled_sheets

    sheets = bundled_sheets()
    width = max(map(len, sheets))
    for name, title in sheets.items():
        typer.echo(f"{name:{width}}  {title}")


def _described(sheet: "BuiltSheet") -> str:
    counts = Counter(step.verdict for step in sheet.steps)
    verdicts = [
        verdict for verdict in ("proved", "tested", "given", "unchecked") if verdict in counts
    ]
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in verdicts)  # type: ignore[index]
    lines = [f"{sheet.name}: {tally or 'no steps'}"]
    for step in sheet.steps:
        if step.verdict == "unchecked":
            lines += [f"  unchecked in part {step.part}: {step.latex}", f"    {step.reason}"]
    folder = min((Path(file).parent for file in sheet.files), key=lambda path: len(path.parts))
    lines += [f"  wrote {file}" for file in sheet.files if Path(file).parent == folder]
    return _printable(lines)


def _described_failure(failure: "Failure") -> str:
    place = ":".join(str(part) for part in (failure.file, failure.line) if part is not None)
    lines = [f"{place}{': ' * bool(place)}error: {failure.cause}"]
    if failure.source:
        lines.append(f"  {failure.line} | {failure.source}")
    if failure.expression:
        lines.append(f"  in: {failure.expression}")
    return _printable(lines + [f"  {detail}" for detail in failure.details])


def _printable(lines: list[str]) -> str:
    from derivations.cli.outputs.summary import printable

    return "\n".join(map(printable, lines))
