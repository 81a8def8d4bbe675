"""`derive build` and `derive list`: arguments and exit status."""

import json
from contextlib import closing
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer


class Form(StrEnum):
    SOLUTIONS = "solutions"
    PROBLEMS = "problems"
    SLIDES = "slides"
    BLANKS = "blanks"
    HUNT = "hunt"
    HTML = "html"
    FRAGMENTS = "fragments"


def _latex_file(help_text: str) -> Any:
    return typer.Option(metavar="FILE", exists=True, dir_okay=False, help=help_text)


def build(
    sheets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SHEET]...", help="A bundled sheet or a script; by default, all."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("output"),
    forms: Annotated[
        list[Form] | None,
        typer.Option("--as", help="What to make; solutions by default. Repeatable."),
    ] = None,
    engine: Annotated[
        Literal["embedded", "latex"], typer.Option(help="What makes the PDF; latex needs latexmk.")
    ] = "embedded",
    output: Annotated[
        Literal["text", "json"], typer.Option("--format", help="How to print.")
    ] = "text",
    detail: Annotated[
        Literal["results", "brief", "steps", "full"] | None,
        typer.Option(help="How much of each derivation to show; steps by default."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Which slips a hunt gets.")] = 0,
    title: Annotated[str | None, typer.Option(help="In place of the sheet's own title.")] = None,
    course: Annotated[str | None, typer.Option(help="The name of the course.")] = None,
    date: Annotated[str | None, typer.Option(help="The date or term, as it should read.")] = None,
    paper: Annotated[
        Literal["a4", "a5", "letter", "legal"] | None, typer.Option(help="a4 by default.")
    ] = None,
    bold: Annotated[
        bool | None, typer.Option("--bold/--no-bold", help="Vectors and matrices in bold, or not.")
    ] = None,
    transpose: Annotated[
        str | None,
        typer.Option(metavar="LATEX", help=r"The transpose sign, such as T or \intercal."),
    ] = None,
    adjoints: Annotated[
        Literal["bar", "partial"] | None, typer.Option(help="How a backward pass writes gradients.")
    ] = None,
    preamble: Annotated[Path | None, _latex_file("LaTeX to add to the preamble.")] = None,
    template: Annotated[Path | None, _latex_file("A LaTeX document with <<body>> in it.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Build again on every save.")] = False,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes; all cores by default."),
    ] = None,
) -> None:
    """Derive sheets, judge every step, and typeset them.

    Exits with 0 if all were built, 1 if a script fails, and 2 if one cannot be read.
    """
    if watch:
        from derivations.cli.watch import rebuild_on_save

        rebuild_on_save(sheets or [], [path for path in (preamble, template) if path])
        return

    from derivations.cli.outputs.built import describe, describe_failure
    from derivations.jobs.build import BuiltSheet, Order, build_each
    from derivations.sheet import Style

    look = _read(preamble, "--preamble"), _read(template, "--template")
    style = Style(title, course, date, paper, *look, bold, transpose, adjoints, detail)
    order = Order(out, tuple(form.value for form in forms or [Form.SOLUTIONS]), engine, style, seed)
    built: list[BuiltSheet] = []
    with closing(build_each(sheets or (), order, jobs)) as results:
        for sheet in results:
            built.append(sheet)
            if sheet.error is not None:
                typer.echo(describe_failure(sheet.error), err=True)
            elif output == "text":
                typer.echo(describe(sheet, out))
    if output == "json":
        typer.echo(json.dumps({"sheets": [asdict(sheet) for sheet in built]}, indent=2))
    raise typer.Exit(max((sheet.error.status for sheet in built if sheet.error), default=0))


def _read(path: Path | None, option: str) -> str | None:
    try:
        return None if path is None else path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise typer.BadParameter(f"save {path} as UTF-8", param_hint=option) from None


def list_sheets() -> None:
    """Name the bundled sheets."""
    from derivations.jobs.catalogue import bundled_sheets

    sheets = bundled_sheets()
    width = max(map(len, sheets))
    for name, title in sheets.items():
        typer.echo(f"{name:{width}}  {title}")
