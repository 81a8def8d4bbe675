"""A bar on standard error, if that is a terminal and the run is long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import Timer
from time import monotonic
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from rich.progress import Progress

Advance = Callable[[str], None]
"""Prints the results of one file and moves the bar."""

SECONDS_BEFORE_PROGRESS = 1.0


def progress(files: int) -> AbstractContextManager[Advance]:
    if not sys.stderr.isatty():
        return nullcontext(_print)
    return _counting(files) if files > 1 else _waiting()


def _print(results: str) -> None:
    typer.echo(results, nl=False)


def _bar(files: int | None) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    bar = Progress(
        "checking",
        BarColumn(),
        *((MofNCompleteColumn(), TimeRemainingColumn()) if files else ()),
        console=Console(stderr=True),
        auto_refresh=not files,  # Many files mean fork, beside which no thread may draw.
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=files)
    return bar


@contextmanager
def _counting(files: int) -> Iterator[Advance]:
    bar, started = _bar(files), monotonic()

    def advance(results: str) -> None:
        bar.advance(bar.task_ids[0])
        if results:
            bar.stop()
            _print(results)
        if monotonic() - started > SECONDS_BEFORE_PROGRESS:
            bar.start()
            bar.refresh()

    try:
        yield advance
    finally:
        bar.stop()


@contextmanager
def _waiting() -> Iterator[Advance]:
    """A bar that only pulses: how many steps one file has is not known until its end."""
    bar = _bar(None)
    timer = Timer(SECONDS_BEFORE_PROGRESS, bar.start)

    def finish(results: str) -> None:
        timer.cancel()
        timer.join()
        bar.stop()
        _print(results)

    timer.start()
    try:
        yield finish
    finally:
        finish("")
