"""Which layout of derivatives a document uses. Its steps decide, where its words do not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from time import process_time

from derivations import terms as t
from derivations.reader.checking import reports
from derivations.reader.checking.readings import Outcome, decide
from derivations.reader.findings import Finding
from derivations.reader.scope import Scope
from derivations.reader.shaping.gathering import Layout
from derivations.reader.source import Span

_LAYOUTS: tuple[Layout, ...] = ("column", "denominator", "row", "numerator")


class Layouts:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.votes: Counter[str] = Counter()
        """How many steps hold in each layout, of those that tell layouts apart."""
        self.in_others: dict[Span, dict[Layout, Finding]] = {}

    @property
    def stated(self) -> Layout:
        return next((name for name in _LAYOUTS if name == self.scope.layout), _LAYOUTS[0])

    def is_habit(self, span: Span) -> bool:
        """Whether a step is one of several that need another layout."""
        return span in self.in_others and len(self.in_others) > 2

    def settled(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """From the first step that needs another layout, verdicts wait for the whole document."""
        waiting: list[Finding] = []
        for finding in findings:
            if self.in_others:
                waiting.append(finding)
            else:
                yield finding
        yield from map(self._in_prevailing, waiting)

    def count(self, outcome: Outcome, span: Span, deadline: float) -> None:
        """Note in which layouts a step holds."""
        problem = outcome.problem
        if problem is None or self.scope.layout in ("row", "numerator", "denominator"):
            return
        derivatives = [
            p
            for p in t.walk(problem.claim)
            if isinstance(p, t.Derivative) and not p.variable.is_scalar
        ]
        if not derivatives:
            return
        is_jacobian = any(
            t.is_well_shaped(d.body)
            and not d.body.is_scalar
            and not isinstance(d.body, t.Derivative)
            for d in derivatives
        )
        if outcome.holds:
            relation = problem.claim
            tells = isinstance(relation, t.Relation) and not all(
                any(isinstance(p, t.Derivative) for p in t.walk(side))
                for side in (relation.left, relation.right)
            )
            self.votes.update(["jacobian"] if is_jacobian else ["column"] if tells else [])
            return
        for layout in _LAYOUTS[1 if is_jacobian else 2 :]:
            if process_time() > deadline:
                return
            view = replace(outcome.reading.view, layout=layout)
            other = decide(outcome.claim, self.scope, view, deadline)
            if other.holds:
                self.votes[layout] += 1
                note = f", with derivatives in the {layout} layout"
                self.in_others.setdefault(span, {})[layout] = reports.decided(
                    span, other, note=note
                )

    def _in_prevailing(self, finding: Finding) -> Finding:
        others = self.in_others.get(finding.span)
        if not others:
            return finding
        layout = max(others, key=lambda name: self.votes[name])
        rival = "jacobian" if layout == "denominator" else "column"
        mine, usual = self.votes[layout], self.votes[rival] + 2 * (self.scope.layout == "column")
        if mine > usual and (mine > 1 or layout == "denominator"):
            return others[layout]
        if mine == 1 and (usual or "nabla" in finding.reading):
            return finding
        reason = f"it holds in the {layout} layout of derivatives: say which layout is used"
        return Finding(finding.span, "unchecked", reason, finding.reading)
