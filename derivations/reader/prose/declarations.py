"""Records in the scope what a sentence says about its names."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning.names import is_transpose
from derivations.reader.passages import SLOT, Sentence, Slot
from derivations.reader.prose import formulas, phrases, unread
from derivations.reader.prose.denials import NEGATED, affirmed, asserted
from derivations.reader.prose.descriptions import Description
from derivations.reader.prose.mentions import Mention, mentions, spoken_of
from derivations.reader.prose.relations import Relations
from derivations.reader.prose.rewording import reworded
from derivations.reader.scope import Scope
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

Named = tuple[Slot, list[Term]]
CASE_SENTENCES = 1
"""For how many more sentences "if A is symmetric" still counts."""
_DESCRIBED = re.compile(
    r" (?:is|be|denotes?) (?:the|an?) ((?:[\w-]+ ){0,2}?[\w-]+)"
    r"(?:$|[,.]| (?:of|and|with|that|in|at) )"
)
_EXPLAINS = re.compile(
    r"(?i)\W*((this|that|the \w+( \w+)?|we)( \w+){0,2} (uses?|used|needs|relies|requires|"
    r"holds (because|since)|is because)|throughout)\b"
)
_CONDITIONAL = re.compile(
    r"(?i)\b(if|when|whenever|unless|case|whether|example|instance)\b(?!.*\b(let|assume|suppose)\b)"
)


def _is_aside(sentence: Sentence, number: int) -> bool:
    """Whether a relation only interrupts, as in "U, k ≤ d, has orthonormal columns"."""
    follows = re.match(r"[,)] (has|have|is|are|be|takes?)\b", sentence.after(number))
    follows = follows if sentence.slots[number].chain.signs else None
    return bool(follows) and sentence.before(number).endswith(("⟧, ", "⟧ (", "⟧, for "))


def _lasting(lead: str) -> int | None:
    return CASE_SENTENCES if _CONDITIONAL.search(lead[-80:]) else None


class Declarer:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.last: list[list[Named]] = []
        """What "it" and "they" could refer to, in groups."""
        self.called: dict[tuple[int, str], list[Named]] = {}
        """What "the noise" could refer to, by section and noun."""
        self.unsaid = unread.Unsaid(scope)

    def declare(self, sentence: Sentence) -> set[int]:
        """Returns the slots that hold nothing but a declaration."""
        scope, done = self.scope, set()
        scope.added.clear()
        named: dict[int, list[Term]] = {}
        sentence, unasserted = asserted(sentence)
        sentence = affirmed(sentence)
        # It tells how to read Exp(λ) in this very sentence.
        scope.talk |= set(re.findall(r"\brate\b|(?<=shape.)scale|(?<=shape..)scale", sentence.text))
        for number, slot in enumerate(sentence.slots):
            if f"⟦{number}⟧" not in sentence.text:
                done.add(number)
                continue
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
        for name in (name for names in named.values() for name in names) if unasserted else ():
            scope.record(drafts.key(name)).words += " " + unasserted.lower()
        self.unsaid = unread.Unsaid(scope)
        plain = self._reworded(sentence, named)
        self._describe(plain, named)
        self._conventions(sentence, named)
        unread.note_chance(scope, plain)
        has_display = any(slot.display for slot in sentence.slots)
        groups = [] if has_display else spoken_of(plain.text, set(named))
        self.last = [[(plain.slots[n], named[n]) for n in group] for _, group in groups]
        return done

    def _reworded(self, sentence: Sentence, named: dict[int, list[Term]]) -> Sentence:
        """It gains the slots that its pronouns refer to, and `named` their names."""
        slots = list(sentence.slots)

        def borrowed(slot: Slot, names: list[Term]) -> int:
            named[len(slots)] = names
            slots.append(slot)
            return len(slots) - 1

        def singly(group: list[int]) -> list[int]:
            """A slot for each of the two names in "A, B", so that "the former" can be one."""
            names = named[group[0]]
            if len(group) > 1 or len(names) != 2 or not re.search("former|latter", sentence.text):
                return group
            return [borrowed(slots[group[0]], [name]) for name in names]

        def counted(group: list[int]) -> list[int]:
            group = singly(group)
            names = [name for number in group for name in named[number]]
            is_several = len(names) > 1 or "•" in drafts.key(names[0])
            return group * 2 if is_several and len(group) == 1 else group

        def spelt(found: re.Match[str]) -> str:
            chain = slots[int(found[1])].chain
            numbers = {} if chain.signs else {"0": "zero", "1": "one"}
            return numbers.get(chain.sides[0].latex, found[0])

        here = [(start, counted(group)) for start, group in spoken_of(sentence.text, set(named))]
        before = [counted([borrowed(*each) for each in group]) for group in self.last]
        called = {
            noun: borrowed(*found[0])
            for noun in set(re.findall(r"[a-z]+", sentence.text))
            if len(found := self.called.get((self.scope.section, noun), [])) == 1
            and not any(map(self.scope.is_defined, found[0][1]))
        }
        nouns = re.finditer(r"([a-z]+) ⟦(\d+)⟧", sentence.text)
        called |= {found[1]: int(found[2]) for found in nouns if int(found[2]) in named}
        text = reworded(sentence.text, before, here, called)
        text = re.sub(r"(?<=\bto )⟦(\d+)⟧", spelt, text)
        for number in range(len(sentence.slots), len(slots)):
            if f"⟦{number}⟧" not in text:
                del named[number]
        return Sentence(text, slots, sentence.assumed)

    def _describe(self, sentence: Sentence, named: dict[int, list[Term]]) -> None:
        scope, understood = self.scope, ""
        declaring = {number for number in named if sentence.slots[number].chain.signs}
        sentence = replace(sentence, text=Relations(scope, sentence, named, _lasting).read())
        for mention in mentions(sentence, set(named), declaring):
            subjects = [name for number in mention.slots for name in named[number]]
            for number in mention.slots:
                self._remember(mention, (sentence.slots[number], named[number]))
            signs = {sign.name for n in mention.slots for sign in sentence.slots[n].chain.signs}
            if signs - {"in"} and re.match(r",? which(?![^,]*, (is|are|has))", mention.predicate):
                # The clause is about the relation.
                continue
            with suppress(UnreadableError):
                description = Description(scope, sentence, mention, named, _lasting(mention.lead))
                description.apply(subjects)
                understood += description.understood
        last = [name for group in self.last for _, names in group for name in names]
        self.unsaid.keep(name for names in (*named.values(), last) for name in names)
        unread.note_constraints(scope, sentence.text, named, understood, last)

    def _remember(self, mention: Mention, subject: Named) -> None:
        described = _DESCRIBED.match(mention.predicate)
        for words in (mention.noun, described[1] if described else ""):
            for noun in words.lower().split()[-1:]:
                known = self.called.setdefault((self.scope.section, noun), [])
                known += [subject] * all(names != subject[1] for _, names in known)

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
        said = NEGATED.sub("", " ".join([text, *(slot.chain.trail for slot in sentence.slots)]))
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
            listed = (name for number in numbers for name in named.get(number, ()))
            scope.varying = tuple(name.base if isinstance(name, t.Pow) else name for name in listed)
        axes = {
            axis.lower()
            for axis in re.findall(
                r"(?i)\b(?:one per|as(?: the| its)?|in(?: the| its)?) (row|column)s?\b(?![ -]vec)",
                text,
            )
        }
        capitals = [
            key
            for names in named.values()
            for key in map(drafts.key, names)
            if drafts.is_capital(key) and key not in scope.dimensions
        ]
        if len(axes) == 1 == len(set(capitals)) and not scope.get(capitals[0]).stacking:
            scope.record(capitals[0]).stacking = "row" if "row" in axes else "column"
        if re.search(r"(?i)(argument|parameter)[^.]*\bis the standard deviation", text):
            scope.normal_takes_deviation = True
        scope.all_positive = scope.all_positive or bool(phrases.ALL_POSITIVE.search(text))
        for layout, phrase in phrases.LAYOUTS.items():
            if phrase.search(text):
                scope.layout = layout
                break

    def foresee(self, sentence: Sentence) -> None:
        """Take from a later sentence what it gives as a reason, and the shapes of new names."""
        if _EXPLAINS.match(sentence.text) and not any(slot.display for slot in sentence.slots):
            last = self.last
            self.declare(sentence)
            self.last = last
        for slot in sentence.slots:
            chain = slot.chain
            if [sign.name for sign in chain.signs] == ["in"]:
                with suppress(UnreadableError):
                    for subject in formulas.subjects(self.scope, chain.sides[0].tree):
                        if (
                            isinstance(subject, t.Variable)
                            and not self.scope.get(drafts.key(subject)).form
                        ):
                            turned = is_transpose(chain.sides[0].tree.sup)
                            formulas.place_in(
                                self.scope, subject, chain.sides[1].tree, None, turned
                            )
