"""Steps that a `derive: ignore` comment takes on the author's word."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from derivations.reader.findings import Finding
from derivations.reader.source import Formula, Source

_REASON = "silenced by a `derive: ignore` comment"


def silenced(findings: Iterable[Finding], source: Source) -> Iterator[Finding]:
    lines = set(source.silenced)
    # A comment above `\begin{equation}` or `$$` means the display's first line of steps.
    displays = [
        {span[:3] for span in (piece.span, *(token.span for token in piece.tokens))}
        for piece in source.pieces
        if isinstance(piece, Formula) and piece.span[:3] in source.silenced
    ]
    for finding in findings:
        line = finding.span[:3]
        if any(line in display for display in displays):
            displays = [display for display in displays if line not in display]
            lines.add(line)
        yield Finding(finding.span, "given", _REASON, finding.reading) if line in lines else finding
