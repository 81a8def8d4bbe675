"""What `check` returns."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from derivations.reader.findings import Finding, VerdictName
from derivations.reader.source import Span, Unreadable


@dataclass(frozen=True)
class Report:
    """The verdicts on one file, with those on the files that it includes."""

    path: str
    steps: tuple[Finding, ...] = ()
    error: str | None = None
    """Why the file could not be read, or not to its end."""
    note: str | None = None
    """Why a file that was read has no steps."""
    warnings: tuple[Unreadable, ...] = ()
    strict: bool = False
    lines: Mapping[tuple[str, int | None, int], str] = field(default_factory=dict, repr=False)

    def line(self, span: Span) -> str:
        """The source line of a step, an underline, a repair or a warning."""
        return self.lines.get((span.file, span.cell, span.line), "")

    @property
    def status(self) -> int:
        """2 if the file could not be read, 1 if it fails the check, and otherwise 0."""
        if self.error:
            return 2
        failing = ("wrong", "unchecked") if self.strict else ("wrong",)
        failed = any(step.verdict in failing for step in self.steps)
        return int(failed or (self.strict and bool(self.warnings)))


def tally(reports: Iterable[Report]) -> Counter[VerdictName]:
    return Counter(step.verdict for report in reports for step in report.steps)
