import multiprocessing
import os
import signal
import subprocess
import sys
import time

import pytest

from derivations.jobs.limits import Stalled, cpu_limit
from derivations.jobs.workers import Crash, map_in_order


def square_or_die(number):
    if number < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(0.05 * (number == 1))
    return number**2


def process_id(_):
    return os.getpid()


def test_results_keep_their_order_and_a_crash_costs_one_item():
    results = list(map_in_order(square_or_die, [1, 2, -1, -1, 3, 4], jobs=2))
    assert [None if isinstance(r, Crash) else r for r in results] == [1, 4, None, None, 9, 16]
    assert "Killed" in results[2].reason
    assert multiprocessing.active_children() == []


def test_one_item_needs_no_worker():
    assert list(map_in_order(process_id, [0], jobs=2)) == [os.getpid()]
    assert len({os.getpid(), *map_in_order(process_id, [0, 1], jobs=2)}) == 3


SLEEPERS = """
import os, time
from derivations.jobs.workers import map_in_order
def sleep(_):
    os.write(1, b"asleep\\n")
    time.sleep(60)
if __name__ == "__main__":
    list(map_in_order(sleep, [1, 2, 3], jobs=2))
"""


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)], ids=["^C", "kill"]
)
def test_workers_end_with_their_parent(tmp_path, send, number):
    (tmp_path / "sleepers.py").write_text(SLEEPERS)
    with subprocess.Popen(
        [sys.executable, tmp_path / "sleepers.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == [b"asleep\n"] * 2
        send(parent.pid, number)
        # The pipes close only when the workers, which share them, are gone too.
        _, errors = parent.communicate(timeout=20)
    assert errors.count(b"Traceback") <= 1


def test_endless_work_is_stopped():
    with pytest.raises(Stalled), cpu_limit(0.02):
        while True:
            pass
