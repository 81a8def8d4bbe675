"""The `derive` command as a process: how it starts and how it ends."""

import atexit
import gc
import io
import os
import sys


def main() -> None:
    # Our matrices are tiny: threads inside BLAS would only compete with our own workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A run makes millions of small tuples and few cycles, so collecting often is wasted work.
    gc.set_threshold(200_000)
    # Nor is a last collection of any use, and it would visit all of SymPy and SciPy.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Imported here, so that Ctrl-C is answered while it loads too.
        from derivations.cli.commands import app

        app(prog_name="derive")
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        # Python would try again at exit to write what a full disk has just refused.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        place = f"{error.filename}: " if error.filename else ""
        print(f"error: {place}{error.strerror or error}", file=sys.stderr)
        sys.exit(2)


def __getattr__(name: str) -> object:
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from derivations.cli.commands import app

    return app
