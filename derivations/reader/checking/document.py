"""Goes through a document once, sentence by sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from derivations.reader import drafts
from derivations.reader.checking.premises import CASE
from derivations.reader.checking.steps import Steps
from derivations.reader.checking.trials import Trials
from derivations.reader.findings import Finding
from derivations.reader.passages import Passage, Sentence, Slot, passages
from derivations.reader.prose import Cue, Declarer, cue_of
from derivations.reader.scope import Scope
from derivations.reader.source import Assume, Boundary, Formula, Prose, Source, Unreadable
from derivations.reader.syntax.tree import UnreadableError

LOOKAHEAD = 3
_OWN_LETTERS = ("problem", "theorem", "example")
_PRIMED_FACTOR = re.compile(r"([A-Z})]|[A-Z]_\d)'(\\[,;! ]| )*([A-Za-z]|\\(math|bold|bm|beta|hat))")
_PRIMES_TRANSPOSE = re.compile(
    r"(?i)\bprimes? (is|are|denot\w+|marks?|means?|stands? for|indicates?|for) (an? |the )?transpos"
    r"|\btranspos\w+ (is|are) (\w+ ){1,2}(by|with) (an? )?prime"
)
_PART = re.compile(r"(Part )?\(?[a-h]\)")
_COUNTER = re.compile(r"\\(?:sum|prod)(?:\\limits)? ?_\{ ?([a-z]) ?=")
_CHANGE_OF_BASE = re.compile(r"(?:\}\{|/) ?\\?ln ?\(?(2|10)\b")
_LEAVES_CASE = re.compile(r"(?i)\W*(in general|more generally|otherwise|for (general|arbitrary))")
_ITERATE = re.compile(r"\^\{ ?t ?[+-] ?1 ?\}")
_VARIED_PI = re.compile(r"(\\partial|\bd|1 ?-) ?\\pi(?![_(^A-Za-z])")
_TRANSPOSED = re.compile(r"\^\{?(\\[,!]|\\math\w+|[{ ])*(T|\\top|\\intercal)")


class Walk:
    """The state of reading one document."""

    def __init__(self, source: Source, assumptions: Sequence[Assume]) -> None:
        self.scope = _scope_for(source)
        self.declarer, self.trials = Declarer(self.scope), Trials(self.scope, source)
        self.steps = Steps(self.scope, self.trials)
        self.assumptions = passages(assumptions)
        self.passages = passages(source.pieces)
        self.scope.labelled = _labelled(self.passages)
        self.previous = self.title = ""
        self.awaits_statement = False
        self.arbitrary: list[str] = []

    def findings(self) -> Iterator[Finding]:
        yield from (finding for finding in self._assume() if finding.verdict == "unchecked")
        for at, passage in enumerate(self.passages):
            if not at or isinstance(self.passages[at - 1], Boundary):
                self.scope.summed = _summed(self.passages, at)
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
        return (
            []
            if passage.assumed
            else [finding for number in sorted(found) for finding in found[number]]
        )

    def _check(self, slot: Slot, cue: Cue) -> list[Finding]:
        found: list[Finding] = []
        try:
            found.extend(self.steps.check(slot, cue))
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


def _summed(passages: Sequence[Passage], start: int) -> set[str]:
    """The letters that sums count with, up to the next heading or so."""
    ahead = takewhile(
        lambda passage: not isinstance(passage, Boundary), passages[start : start + 40]
    )
    slots = (slot for passage in ahead if isinstance(passage, Sentence) for slot in passage.slots)
    return {
        letter
        for slot in slots
        for side in slot.chain.sides
        for letter in _COUNTER.findall(side.latex)
    }


def _labelled(passages: Sequence[Passage]) -> set[str]:
    """Nobody writes a first power, so the superscripts of a W that has a W¹ number its layers."""
    found: set[str] = set()
    for slot in (
        slot for passage in passages if isinstance(passage, Sentence) for slot in passage.slots
    ):
        for side in (side for side in slot.chain.sides if re.search(r"\^\{?1", side.latex)):
            with suppress(UnreadableError):
                found |= {
                    node.base.text
                    for node in side.tree.walk()
                    if node.sup.text == "1" and node.base.kind == "name"
                }
    return {name for name in found if drafts.is_bold(name) or drafts.is_capital(name)}


def _is_proviso(slot: Slot) -> bool:
    """Whether it limits only the formula that it stands beside, as ", i ≠ j" does."""
    chain = slot.chain
    is_case = re.search(r"(?i)\b(if|when)$", chain.lead)
    is_plain = chain.lead.lower() in ("", "for") and len(chain.sides[-1].tokens) < 3
    is_equation = [sign.name for sign in chain.signs] in (["="], ["!="])
    return chain.aside and len(chain.signs) == 1 and bool(is_case or (is_plain and is_equation))


def _scope_for(source: Source) -> Scope:
    """A scope that knows the habits of the whole document."""
    written = [piece.latex for piece in source.pieces if isinstance(piece, Formula)]
    primed = sum(len(_PRIMED_FACTOR.findall(text)) for text in written)
    is_announced = any(
        isinstance(piece, Prose) and _PRIMES_TRANSPOSE.search(piece.text) for piece in source.pieces
    )
    scope = Scope(
        primes_transpose=is_announced
        or (primed > 1 and not any(_TRANSPOSED.search(text) for text in written)),
        writes_normal_cdf=any(
            re.search(r"\\Phi ?(\\left|\\[bB]ig+l?)?\(", text) for text in written
        ),
        writes_hadamard=any(r"\odot" in text or r"\circ" in text for text in written),
    )
    bases = (found[1] for text in written for found in _CHANGE_OF_BASE.finditer(text))
    scope.other_base = int(next(bases, 0))
    if any(_ITERATE.search(text) for text in written):
        scope.counts_in_superscripts = True
    if any(_VARIED_PI.search(text) for text in written):
        scope.record(r"\pi").introduced = True
    return scope


def check_pieces(source: Source, assumptions: Sequence[Assume] = ()) -> Iterator[Finding]:
    """A finding for each relation sign, in the order of the document."""
    walk = Walk(source, assumptions)
    held: list[Finding] = []
    for finding in walk.findings():
        # From the first step that needs another layout, verdicts wait for the whole document.
        if walk.trials.in_other_layouts:
            held.append(finding)
        else:
            yield finding
    yield from map(walk.trials.in_prevailing_layout, held)
