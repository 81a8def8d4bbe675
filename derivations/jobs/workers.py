"""Runs a task on many items on all cores, in order.

The standard pools do not say which item killed a worker: one hangs, and the other fails them all.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_SECONDS_TO_TIDY = 1

# Forked workers share the imports, and a calling script needs no `__main__` guard.
if sys.platform == "linux":
    _Process = multiprocessing.get_context("fork").Process
else:
    _Process = multiprocessing.get_context("spawn").Process


@dataclass(frozen=True)
class Crash:
    """Stands for the result of an item whose worker died."""

    reason: str


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def map_in_order(
    task: Callable[[Item], Result], items: Sequence[Item], jobs: int | None = None
) -> Generator[Result | Crash, None, None]:
    """Yield `task(item)` for each item. One item, or one job, runs in this process.

    `task` should return its failures. No worker, nor any program that one started, outlives the
    generator or this process.
    """
    count = min(jobs or cores(), len(items))
    if count <= 1:
        yield from map(task, items)
        return
    workers: list[_Worker] = []
    done: dict[int, Result | Crash] = {}
    started = 0
    try:
        for wanted in range(len(items)):
            while wanted not in done:
                while started < len(items) and len(workers) < count:
                    with _uninterrupted():
                        workers.append(_Worker(task))
                    workers[-1].start(started, items[started])
                    started += 1
                ready = wait([worker.connection for worker in workers])
                for worker in [each for each in workers if each.connection in ready]:
                    try:
                        done[worker.index] = worker.connection.recv()
                    except (EOFError, OSError):
                        done[worker.index] = Crash(worker.cause_of_death())
                    if worker.process.is_alive() and started < len(items):
                        worker.start(started, items[started])
                        started += 1
                    else:
                        with _uninterrupted():
                            worker.stop()
                            workers.remove(worker)
            yield done.pop(wanted)
    finally:
        with _uninterrupted():
            for worker in workers:
                worker.stop()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back: a worker that is half made or half stopped would be lost."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Worker:
    def __init__(self, task: Callable[[Item], Result]) -> None:
        self.connection, theirs = multiprocessing.Pipe()
        self.process = _Process(target=_serve, args=(task, theirs), daemon=True)
        self.index = -1
        self.process.start()
        theirs.close()

    def start(self, index: int, item: object) -> None:
        self.index = index
        with suppress(OSError):  # If it has just died, that is found when its answer is read.
            self.connection.send(item)

    def cause_of_death(self) -> str:
        self.process.join()
        code = self.process.exitcode or 0
        cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return f"its worker process died ({cause})"

    def stop(self) -> None:
        """Let it remove its temporary files, and then end it and all that it started."""
        if self.process.pid and _terminate_group(self.process.pid):
            self.process.join(_SECONDS_TO_TIDY)
        self.process.kill()
        self.process.join()
        self.connection.close()


def _terminate_group(leader: int) -> bool:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGTERM)
            return True
    return False


def _serve(task: Callable[[Item], Result], connection: "Connection") -> None:
    # The parent alone answers Ctrl-C. It then signals this worker's group, which TeX is in too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(KeyboardInterrupt, EOFError, BrokenPipeError):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if sys.platform != "win32":
            os.setpgid(0, 0)
        threading.Thread(target=_exit_with_parent, daemon=True).start()
        while True:
            connection.send(task(connection.recv()))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        if _terminate_group(os.getpid()):
            time.sleep(_SECONDS_TO_TIDY)
        os._exit(1)
