"""`derive check`: arguments and exit status."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from derivations.jobs.reports import Report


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
    output: Annotated[
        Literal["text", "json", "github"], typer.Option("--format", help="How to print.")
    ] = "text",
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
    from derivations.cli.progress import progress
    from derivations.jobs.check import plan, run

    documents = plan(paths, assume=assume or (), preamble=preamble or (), strict=strict)
    reports: list[Report] = []
    with closing(run(documents, jobs)) as results, progress(len(documents)) as advance:
        for result in results:
            reports.append(result)
            if output == "text":
                advance(terminal.describe(result, verbose=verbose))
            else:
                advance(annotations.annotate(result) if output == "github" else "")
    typer.echo(data.as_json(reports) if output == "json" else summary.tally_line(reports))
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
