"""The `derive` command. Each subcommand has a module, which imports its job only when run."""

import atexit
import gc
import io
import os
import sys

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


def main() -> None:
    # Our matrices are tiny: threads inside BLAS would only compete with our own workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A run makes millions of small tuples and few cycles, so collecting often is wasted work.
    gc.set_threshold(200_000)
    # Nor is a last collection of any use, and it would visit all of SymPy and SciPy.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="derive")
