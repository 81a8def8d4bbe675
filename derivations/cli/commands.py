"""The subcommands. Each has a module, which imports its job only when run."""

import typer

from derivations.cli.build import build, list_sheets
from derivations.cli.check import check
from derivations.cli.fill import fill
from derivations.cli.new import new
from derivations.cli.show import show

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    # Plain help keeps brackets and backslashes as typed, and starts faster.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(build)
app.command()(check)
# An expression may begin with a minus sign.
app.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})(
    show
)
app.command()(fill)
app.command("list")(list_sheets)
app.command()(new)


@app.callback()
def _describe() -> None:
    """Derive, check and typeset the mathematics of a machine-learning course."""
