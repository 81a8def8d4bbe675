"""Records in the scope what a sentence says about its names."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from itertools import cycle

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning import Interpreter
from derivations.reader.passages import SLOT, Sentence
from derivations.reader.prose import formulas, phrases
from derivations.reader.prose.descriptions import Description
from derivations.reader.prose.mentions import Mention, mentions
from derivations.reader.scope import Scope
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

CASE_SENTENCES = 1
"""For how many more sentences "if A is symmetric" still counts."""
_THEIR = re.compile(
    r"\s*(?:Their|Its) (mean|variance|covariance)\w*(?: matri\w+)? (?:is|are) "
    r"((?:⟦\d+⟧(?:, | and |, and )?)+)"
)
_DESCRIBED = re.compile(
    r" (?:is|be|denotes?) (?:the|an?) ((?:[\w-]+ ){0,2}?[\w-]+)"
    r"(?:$|[,.]| (?:of|and|with|that|in|at) )"
)
_CONDITIONAL = re.compile(
    r"(?i)\b(if|when|whenever|unless|case|whether|example|instance)\b(?!.*\b(let|assume|suppose)\b)"
)


def _is_aside(sentence: Sentence, number: int) -> bool:
    """Whether a relation only interrupts, as in "U, k ≤ d, has orthonormal columns"."""
    follows = re.match(r"[,)] (has|have|is|be)\b", sentence.after(number))
    return bool(follows) and sentence.before(number).endswith(("⟧, ", "⟧ ("))


class Declarer:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.last: list[Term] = []
        """What "they" would refer to."""
        self.called: dict[tuple[int, str], list[Term]] = {}
        """What "the noise" would refer to, by section and noun."""

    def declare(self, sentence: Sentence) -> set[int]:
        """Returns the slots that hold nothing but a declaration."""
        scope, done = self.scope, set()
        scope.added.clear()
        named: dict[int, list[Term]] = {}
        for number, slot in enumerate(sentence.slots):
            with suppress(UnreadableError):
                if slot.chain.signs and formulas.declare(
                    scope, slot.chain, self._law_after(sentence, number)
                ):
                    done.add(number)
            with suppress(UnreadableError):
                if (
                    not slot.display
                    and not _is_aside(sentence, number)
                    and (found := self._subjects(sentence, number))
                ):
                    named[number] = found
        declaring = {number for number in named if sentence.slots[number].chain.signs}
        read = ""
        for mention in mentions(sentence, set(named), declaring):
            subjects = [name for number in mention.slots for name in named[number]]
            if subjects:
                self._remember(mention, subjects)
            elif mention.noun:
                subjects = self.called.get((scope.section, mention.noun), [])
                subjects = [] if subjects[1:] or any(map(scope.is_defined, subjects)) else subjects
                mention = replace(mention, noun="")
            else:
                subjects = self.last
            if set(mention.slots) & declaring and re.match(r",? which", mention.predicate):
                continue
            if (
                not mention.slots
                and len(subjects) > 1
                and mention.predicate.startswith((" is", " has"))
            ):
                continue
            lasting = CASE_SENTENCES if _CONDITIONAL.search(mention.lead[-80:]) else None
            with suppress(UnreadableError):
                description = Description(scope, sentence, mention, named, lasting)
                description.apply(subjects)
                read += f" {description.own} " * bool(subjects)
        self._doubt_the_unread(sentence, named, read)
        with suppress(UnreadableError):
            self._their_moments(sentence)
        self.last = [name for found in named.values() for name in found]
        if any(slot.display for slot in sentence.slots):
            self.last = []
        self._conventions(sentence, named)
        self._note_unread_chance(sentence)
        return done

    def _remember(self, mention: Mention, subjects: list[Term]) -> None:
        described = _DESCRIBED.match(mention.predicate)
        for words in (mention.noun, described[1] if described else ""):
            for noun in words.lower().split()[-1:]:
                known = self.called.setdefault((self.scope.section, noun), [])
                known += [name for name in subjects if name not in known]

    def _doubt_the_unread(
        self, sentence: Sentence, named: dict[int, list[Term]], read: str
    ) -> None:
        """A constraint that was attached to no name may be meant of the names beside it."""
        text = phrases.NEGATED.sub("", sentence.text)
        places = [slot for slot in SLOT.finditer(text) if int(slot[1]) in named]
        for found in phrases.RESTRICTS.finditer(text):
            if found[0].lower() in read.lower():
                continue
            before = [slot for slot in places if slot.start() < found.start()]
            after = [slot for slot in places if slot.start() > found.start()]
            near = [name for slot in before[-1:] + after[:1] for name in named[int(slot[1])]]
            is_stated = re.search(
                r"(?i)assum|suppos|\b(is|are|has|have|sums?)\b", text[: found.end()]
            )
            for name in near or (self.last if is_stated else ()):
                known = self.scope.record(drafts.key(name))
                known.doubt = known.doubt or f"“{found[0]}”"

    def _note_unread_chance(self, sentence: Sentence) -> None:
        scope, text = self.scope, phrases.NEGATED.sub("", sentence.text)
        stated = t.Add(tuple(scope.added))
        for phrase, kinds in (
            (phrases.STATES_MOMENT, (t.Moment, t.Distributed)),
            (phrases.STATES_INDEPENDENCE, (t.Independent, t.Moment)),
        ):
            found = phrase.search(text)
            if not found or any(sentence.slots[int(n)].display for n in SLOT.findall(found[0])):
                continue
            is_family = any(scope.get(key).independent and "•" in key for key in scope.touched)
            if not (drafts.has(stated, *kinds) or (t.Independent in kinds and is_family)):
                scope.unread_chance = SLOT.sub("…", found[0])

    def _their_moments(self, sentence: Sentence) -> None:
        """As in "Their variances are a and b"."""
        found = _THEIR.match(sentence.text)
        numbers = SLOT.findall(found[2]) if found else []
        subjects = [name for name in self.last if self.scope.is_random(name)]
        if found and len(numbers) in (1, len(subjects)):
            for subject, number in zip(subjects, cycle(numbers)):
                value = Interpreter(self.scope).term(
                    sentence.slots[int(number)].chain.sides[0].tree
                )
                mean, variance = (value, None) if found[1] == "mean" else (None, value)
                formulas.moments(self.scope, subject, mean, variance)

    def _law_after(self, sentence: Sentence, number: int) -> str:
        """The q of "z ∼ N(m, v) under q"."""
        if named := re.match(r" ?under ⟦(\d+)⟧", sentence.after(number)):
            law = sentence.slots[int(named[1])].chain.sides[0].latex
        else:
            law = sentence.slots[number].chain.trail.strip().removeprefix("under ")
        return law if re.fullmatch(r"[qQr]", law) else t.MODEL

    def _subjects(self, sentence: Sentence, number: int) -> list[Term]:
        chain = sentence.slots[number].chain
        between = len(chain.signs) == 2 and chain.sides[0].tree.kind in ("number", "sum")
        tree = chain.sides[between].tree
        if tree.base.text.startswith(r"\mathbb{R}") or sentence.after(number).startswith("-"):
            return []
        return formulas.subjects(self.scope, tree)

    def _conventions(self, sentence: Sentence, named: dict[int, list[Term]]) -> None:
        scope, text = self.scope, sentence.text
        said = phrases.NEGATED.sub(
            "", " ".join([text, *(slot.chain.trail for slot in sentence.slots)])
        )
        scope.talk |= {found[0].lower()[:6] for found in phrases.TALK.finditer(said)}
        is_read = (phrases.RANDOM.search(text) and named) or (
            any(slot.display for slot in sentence.slots)
            and not re.search("(?i)assum|suppos|since|because", text)
        )
        if (
            (prepared := phrases.PREPARED.search(text))
            and not is_read
            and not SLOT.search(text, prepared.end(), prepared.end() + 16)
        ):
            scope.prepared = prepared[2]
        marks = any(sign.name == "propto" for slot in sentence.slots for sign in slot.chain.signs)
        if (varying := phrases.VARYING.search(text)) and (marks or phrases.CONSTANTS.search(text)):
            numbers = map(int, SLOT.findall(varying[1]))
            scope.varying = tuple(name for number in numbers for name in named.get(number, ()))
        for layout, phrase in phrases.LAYOUTS.items():
            if phrase.search(text):
                scope.layout = layout
                break

    def foresee(self, sentence: Sentence) -> None:
        """Take from a later sentence the shapes of names that nothing has introduced yet."""
        for slot in sentence.slots:
            chain = slot.chain
            if [sign.name for sign in chain.signs] == ["in"]:
                with suppress(UnreadableError):
                    for subject in formulas.subjects(self.scope, chain.sides[0].tree):
                        if (
                            isinstance(subject, t.Variable)
                            and not self.scope.get(drafts.key(subject)).form
                        ):
                            formulas.place_in(self.scope, subject, chain.sides[1].tree, None)
