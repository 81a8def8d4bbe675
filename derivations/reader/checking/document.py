"""Goes through a document once, sentence by sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from derivations.reader.checking import survey
from derivations.reader.checking.premises import CASE
from derivations.reader.checking.silencing import silenced
from derivations.reader.checking.steps import Steps
from derivations.reader.checking.trials import Trials
from derivations.reader.findings import Finding
from derivations.reader.passages import Passage, Sentence, Slot, passages
from derivations.reader.prose import Cue, Declarer, cue_of
from derivations.reader.source import Assume, Boundary, Source, Unreadable

LOOKAHEAD = 3
_OWN_LETTERS = ("problem", "theorem", "example")
_STIPULATES = re.compile(r"(?i)\b(let|assum\w+|suppos\w+|where|with|if|for)\b")
_PART = re.compile(r"(Part )?\(?[a-h]\)")
_LEAVES_CASE = re.compile(
    r"(?i)\W*(in general|more generally|otherwise|(for|(returning|back) to) (the |an? )?"
    r"(general|arbitrary)|in (any|higher) dimension)"
)


class Walk:
    """The state of reading one document."""

    def __init__(self, source: Source, assumptions: Sequence[Assume]) -> None:
        self.passages = passages(source.pieces)
        self.scope = survey.scope_for(source, self.passages)
        self.declarer, self.trials = Declarer(self.scope), Trials(self.scope, source)
        self.steps = Steps(self.scope, self.trials)
        self.assumptions = passages(assumptions)
        self.previous = self.title = ""
        self.awaits_statement = False
        self.arbitrary: list[str] = []

    def findings(self) -> Iterator[Finding]:
        yield from (finding for finding in self._assume() if finding.verdict == "unchecked")
        for at, passage in enumerate(self.passages):
            if not at or isinstance(self.passages[at - 1], Boundary):
                self.scope.summed = survey.summed(self.passages, at)
            yield from self.read(passage, self.passages[at + 1 : at + 1 + LOOKAHEAD])

    def _assume(self) -> list[Finding]:
        return [finding for passage in self.assumptions for finding in self.read(passage, [])]

    def read(self, passage: Passage, ahead: Sequence[Passage]) -> list[Finding]:
        if isinstance(passage, Unreadable):
            return [Finding(passage.span, "unchecked", passage.reason)]
        if isinstance(passage, Boundary):
            self._cross(passage)
            return []
        # A special case lasts into the next sentence, unless that leaves it.
        self.scope.sentence += 1 + CASE * bool(_LEAVES_CASE.match(passage.text))
        declared = self.declarer.declare(passage)
        unsaid = self.declarer.unsaid
        if any(slot.display for slot in passage.slots):
            for later in ahead:
                if not isinstance(later, Sentence):
                    break
                self.declarer.foresee(later)
        cues = {
            n: cue_of(passage, n, self.previous)
            for n in range(len(passage.slots))
            if n not in declared
        }
        provisos = {n: passage.slots[n] for n in cues if n and _is_proviso(passage.slots[n])}
        found: dict[int, list[Finding]] = {}
        for number in sorted(
            cues, key=lambda n: not (cues[n].trailing and self.steps.may_define(passage.slots[n]))
        ):
            if number in provisos:
                found[number] = [
                    Finding(sign.span, "given", "a special case")
                    for sign in provisos[number].chain.signs
                ]
                continue
            with self.steps.provided(provisos.get(number + 1)):
                found[number] = self._check(passage.slots[number], cues[number])
        self.previous = passage.text
        shown = [each.verdict for n in found if passage.slots[n].display for each in found[n]]
        if shown and set(shown) <= {"proved", "tested"} and not _STIPULATES.search(passage.text):
            # "The residual is orthogonal to the features:" has now been said as a formula.
            unsaid.restore()
        elif shown == ["given"]:
            unsaid.restore_comparisons()
        return (
            []
            if passage.assumed
            else [finding for number in sorted(found) for finding in found[number]]
        )

    def _check(self, slot: Slot, cue: Cue) -> list[Finding]:
        found: list[Finding] = []
        try:
            for finding in self.steps.check(slot, cue):
                found.append(finding)
                if slot.display:
                    self.trials.note(finding, opens=len(found) == 1 and not slot.continues)
        except Exception as error:  # One formula must not cost the user the rest of the file.
            reason = f"checking it failed with {type(error).__name__}; please report this"
            done = {finding.span for finding in found}
            found += [
                Finding(sign.span, "unchecked", reason)
                for sign in slot.chain.signs
                if sign.span not in done
            ]
        return found

    def _cross(self, boundary: Boundary) -> None:
        kind, role = boundary.kind, boundary.role
        is_new_slide = kind == "slide" and boundary.title not in ("", self.title)
        is_new_heading = (
            kind == "heading" and role not in ("solution", "proof") and boundary.title != self.title
        )
        is_part = is_new_heading and bool(_PART.match(boundary.title))
        is_statement = self.awaits_statement and (kind, role) == ("begin", "problem")
        self.awaits_statement = is_part or (is_new_heading and role == "problem")
        if is_part or is_statement:
            # A problem's statement and its parts share one setting.
            self.scope.item += 1
            self.steps.forget()
        elif (
            is_new_slide or is_new_heading or (kind in ("label", "begin") and role in _OWN_LETTERS)
        ):
            self.title = boundary.title
            self.scope.open_section()
            if is_new_slide or is_new_heading:
                self.scope.opening = self.scope.section
            self.steps.forget()
            self._assume()
        elif kind == "begin" and role in ("solution", "proof"):
            scope = self.scope
            self.arbitrary = [
                key
                for key in scope.touched
                if scope.get(key).role == "function" and not scope.get(key).definitions
            ]
        elif kind == "end" and role in ("solution", "proof"):
            # A function that the problem leaves arbitrary is so again once a solution ends.
            for key in self.arbitrary:
                self.scope.record(key).definitions, self.scope.record(key).parameters = [], ()
        elif kind == "item":
            self.scope.item += 1
        self.previous = ""


def _is_proviso(slot: Slot) -> bool:
    """Whether it limits only the formula that it stands beside, as ", i ≠ j" does."""
    chain = slot.chain
    is_case = re.search(r"(?i)\b(if|when)$", chain.lead)
    is_plain = chain.lead.lower() in ("", "for") and len(chain.sides[-1].tokens) < 3
    is_equation = [sign.name for sign in chain.signs] in (["="], ["!="])
    return chain.aside and len(chain.signs) == 1 and bool(is_case or (is_plain and is_equation))


def check_pieces(source: Source, assumptions: Sequence[Assume] = ()) -> Iterator[Finding]:
    """A finding for each relation sign, in the order of the document."""
    walk = Walk(source, assumptions)
    trials = walk.trials
    findings = trials.coverage.settled(silenced(walk.findings(), source))
    # Another layout could give a silenced step a verdict again.
    return silenced(trials.layouts.settled(findings), source)
