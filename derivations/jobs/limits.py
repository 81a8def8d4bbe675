"""A backstop on time, for work that escapes the counted budgets of the reader and the judge."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STALL_SECONDS = 60


class Stalled(BaseException):
    """Out of time. Not an Exception, so that no handler on the way takes it for its own."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raise Stalled after so much CPU time. Needs POSIX and the main thread, or does nothing."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return

    def stall(*_: object) -> None:
        raise Stalled

    previous = signal.signal(signal.SIGPROF, stall)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
