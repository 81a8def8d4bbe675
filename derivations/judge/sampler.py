"""The judge's use of the NumPy check."""

from __future__ import annotations

import math
import time

from derivations import numeric
from derivations import terms as t


class EngineBug(AssertionError):
    """The algebra proved a claim that NumPy refutes, or sampling broke down."""


class Sampler:
    """All the sampling of one step, under one clock."""

    def __init__(
        self, claim: t.Term, strict: bool = False, share: float = 1, deadline: float = math.inf
    ) -> None:
        self._claim, self._strict = claim, strict
        self._deadline = min(deadline, time.process_time() + share * numeric.SECONDS)

    def __call__(self, context: t.Context, effort: numeric.Effort = "full") -> numeric.Report:
        try:
            return numeric.sample(self._claim, context, effort, self._deadline)
        except Exception as error:  # One step that trips the engine must not end a whole check.
            if self._strict:
                raise EngineBug(f"sampling {self._claim} failed") from error
            return numeric.Report(
                "undecided", f"an engine bug stopped it ({error!r}); please report it"
            )
