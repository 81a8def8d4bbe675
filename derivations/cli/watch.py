"""`derive build --watch`."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import typer
import watchfiles

from derivations.jobs.catalogue import LIBRARY


def rebuild_on_save(sheets: Sequence[str], latex_files: Sequence[Path]) -> None:
    """Run this very command, without `--watch`, now and after each save, until Ctrl-C.

    Each build is a new process, so that it sees changes to the modules that a script imports.
    """
    command = [sys.executable, "-m", "derivations", *(a for a in sys.argv[1:] if a != "--watch")]
    scripts = [Path(sheet).resolve() for sheet in sheets if Path(sheet).is_file()]
    named = {*scripts, *(path.resolve() for path in latex_files)}
    # Editors save by replacing a file, so it is the folders that are watched.
    folders = {path.parent for path in named}
    if len(scripts) < len(sheets) or not sheets:
        folders |= {path.parent for path in LIBRARY.rglob("__init__.py")}

    def matters(_: watchfiles.Change, path: str) -> bool:
        return path.endswith(".py") or Path(path) in named

    # The first timeout starts the first build, so that a save during it is not missed.
    saves = watchfiles.watch(
        *folders, watch_filter=matters, recursive=False, rust_timeout=200, yield_on_timeout=True
    )
    try:
        for count, changes in enumerate(saves):
            if changes or not count:
                subprocess.run(command, check=False)
                typer.echo("Waiting for a save; Ctrl-C stops.", err=True)
    except KeyboardInterrupt:
        return
