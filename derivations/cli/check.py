"""`derive check`: arguments, progress and exit status."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from derivations.jobs.reports import Report

_SECONDS_BEFORE_PROGRESS = 1.0


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def check(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="A .tex, .md, .txt or .ipynb file, a folder, or - for stdin."
        ),
    ],
    assume: Annotated[
        list[str] | None,
        typer.Option(metavar="LATEX", help=r"A hypothesis, such as '\lambda > 0'. Repeatable."),
    ] = None,
    preamble: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help="A file whose macros apply to every PATH. Repeatable.",
        ),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on unchecked steps too.")] = False,
    output: Annotated[Format, typer.Option("--format", help="How to print.")] = Format.TEXT,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", dir_okay=False, help="Also write a typeset page."),
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List every step.")] = False,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes; all cores by default."),
    ] = None,
) -> None:
    """Find the wrong lines of hand-written derivations.

    Exits with 0 if nothing is wrong, 1 if a step is wrong, and 2 if a file cannot be read.
    """
    # `--report *.tex` would otherwise overwrite the first document.
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter("the name must end in .html", param_hint="--report")

    from derivations.cli.outputs import annotations, data, summary, terminal
    from derivations.jobs.check import plan, run

    documents = plan(paths, assume=assume or (), preamble=preamble or (), strict=strict)
    reports: list[Report] = []
    with closing(run(documents, jobs)) as results, _progress(len(documents)) as advance:
        for result in results:
            reports.append(result)
            if output is Format.TEXT:
                advance(terminal.describe(result, verbose=verbose))
            else:
                advance(annotations.annotate(result) if output is Format.GITHUB else "")
    typer.echo(data.as_json(reports) if output is Format.JSON else summary.tally_line(reports))
    if report:
        _write_page(report, reports)
    raise typer.Exit(max((each.status for each in reports), default=0))


def _write_page(path: Path, reports: "list[Report]") -> None:
    from derivations.cli.outputs.page import page
    from derivations.jobs.files import write_files

    try:
        write_files({path: page(reports).encode(errors="replace")})
    except OSError as error:
        typer.echo(f"error: cannot write {path}: {error.strerror}", err=True)
        raise typer.Exit(2) from None


@contextmanager
def _progress(total: int) -> Iterator[Callable[[str], None]]:
    """Give a function that prints a file's results and moves the bar, shown on long runs only."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda results: typer.echo(results, nl=False)
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    bar = Progress(
        "checking",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,  # A thread that draws is not safe beside fork.
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task, started = bar.add_task("", total=total), monotonic()

    def advance(results: str) -> None:
        bar.advance(task)
        if results:
            bar.stop()
            typer.echo(results, nl=False)
        if monotonic() - started > _SECONDS_BEFORE_PROGRESS:
            bar.start()
            bar.refresh()

    try:
        yield advance
    finally:
        bar.stop()
