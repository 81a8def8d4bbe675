"""`derive fill`: arguments, output and exit status."""

from pathlib import Path
from typing import Annotated

import typer


def fill(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A LaTeX or Markdown file.")],
    write: Annotated[
        bool, typer.Option("--write", help="Change the file, as well as printing the diff.")
    ] = False,
) -> None:
    """Replace each `= ?` of a document by the worked steps, and print the diff.

    Exits with 0 if all were filled, 1 if one could not be, and 2 if the file cannot be read.
    """
    import sys

    from derivations.cli.outputs.summary import count, printable
    from derivations.jobs import fill as job
    from derivations.reader.source import SourceError

    try:
        filled = job.fill(file, write=write)
    except SourceError as error:
        typer.echo(printable(f"{file}: error: {error}"), err=True)
        raise typer.Exit(2) from None
    if sys.stdout.isatty():
        for line in filled.diff.splitlines():
            typer.secho(printable(line), fg={"+": "green", "-": "red"}.get(line[:1]))
    else:
        # As bytes, so that `patch` finds the file's own line endings.
        typer.echo(filled.diff.encode(errors="surrogateescape"), nl=False)
    for note in filled.notes:
        if note.text:
            what = "filled" if note.filled else "not filled"
            typer.echo(printable(f"{note.file}:{note.line}: {what}: {note.text}"), err=True)
    done = sum(note.filled for note in filled.notes)
    summary = f"{done} of {count(len(filled.notes), 'question mark')} filled"
    summary += "; add --write to change the file" * bool(done and not write)
    typer.echo(summary if filled.notes else "no `= ?` was found in a formula", err=True)
    raise typer.Exit(0 if done == len(filled.notes) else 1)
