import io
import sys
import threading

import pytest

from derivations.cli import progress


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.drawn = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "checking" in text:
            self.drawn.set()
        return super().write(text)


@pytest.mark.parametrize("files", [1, 3])
def test_a_long_run_shows_a_bar_apart_from_its_results(capsys, monkeypatch, files):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "SECONDS_BEFORE_PROGRESS", 0)
    with progress.progress(files) as advance:
        for _ in range(files - 1):
            advance("")
        assert terminal.drawn.wait(60)
        advance("results\n")
    assert capsys.readouterr().out == "results\n"
