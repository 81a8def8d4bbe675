"""`derive new`."""

import shlex
from typing import Annotated

import typer

from derivations.jobs.new import new as write_starter


def new(name: Annotated[str, typer.Argument(metavar="NAME", help="It writes NAME.py.")]) -> None:
    """Write a starter script in the current folder. It never overwrites."""
    try:
        path = write_starter(name)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="NAME") from None
    except OSError as error:
        cause = "it already exists" if isinstance(error, FileExistsError) else error.strerror
        typer.echo(f"error: cannot write {error.filename}: {cause}", err=True)
        raise typer.Exit(2) from None
    typer.echo(f"wrote {path}; build it with: derive build {shlex.quote(str(path))}")
