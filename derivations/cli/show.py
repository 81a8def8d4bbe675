"""`derive show`: arguments, output and exit status."""

from enum import StrEnum
from typing import Annotated

import typer


class Format(StrEnum):
    TEXT = "text"
    LATEX = "latex"
    JSON = "json"
    NUMPY = "numpy"


def show(
    expression: Annotated[
        str, typer.Argument(metavar="EXPRESSION", help=r"LaTeX, such as '\nabla_w \|Xw - y\|^2'.")
    ],
    assume: Annotated[
        list[str] | None,
        typer.Option(metavar="LATEX", help=r"A shape or a hypothesis, such as '\lambda > 0'."),
    ] = None,
    solve: Annotated[
        str | None, typer.Option(metavar="VAR", help="Solve the equation or inequality for VAR.")
    ] = None,
    minimize: Annotated[
        str | None, typer.Option(metavar="VAR", help="Find the VAR at which it is least.")
    ] = None,
    maximize: Annotated[
        str | None, typer.Option(metavar="VAR", help="Find the VAR at which it is greatest.")
    ] = None,
    output: Annotated[Format, typer.Option("--format", help="How to print.")] = Format.TEXT,
) -> None:
    """Derive a gradient, a moment, an integral, a solution or an optimum, in judged steps.

    Exits with 0 if there is a result, 1 if none was reached, and 2 if the input cannot be read.
    """
    from derivations.cli.outputs import worked
    from derivations.jobs import show as job

    try:
        shown = job.show(
            expression, assume=assume or (), solve=solve, minimize=minimize, maximize=maximize
        )
    except job.QuestionError as error:
        typer.echo(worked.described_error(error), err=True)
        raise typer.Exit(2) from None
    printers = {
        Format.TEXT: worked.as_text,
        Format.LATEX: worked.as_latex,
        Format.JSON: worked.as_json,
        Format.NUMPY: worked.as_numpy,
    }
    printed = printers[output](shown)
    typer.echo(printed, nl=False)
    if shown.answer.failure is not None:
        if output is Format.NUMPY:
            typer.echo(worked.as_text(shown), err=True, nl=False)
        typer.echo(worked.described_failure(shown.answer.failure), err=True)
    elif not printed:
        typer.echo("error: the result is not a formula that NumPy can compute", err=True)
    raise typer.Exit(0 if printed and shown.answer.failure is None else 1)
