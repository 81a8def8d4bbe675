"""Writes out a recurrence such as x_t = a x_{t-1} + b for the few steps that a claim spans."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.shaping.gathering import Draft

STEPS_LIMIT = 60


def position(index: Term) -> tuple[Term, int] | None:
    """An index as a letter and an offset: t − 1 is (t, −1)."""
    if isinstance(index, t.Symbol):
        return index, 0
    if isinstance(index, t.Add) and (start := position(index.terms[0])):
        offsets = [t.build.rational_value(term) for term in index.terms[1:]]
        if all(offset is not None and offset.denominator == 1 for offset in offsets):
            return start[0], start[1] + sum(int(offset or 0) for offset in offsets)
    return None


def _index(letter: Term, offset: int) -> Term:
    return t.Add((letter, t.as_term(offset))) if offset else letter


def _place(part: Term) -> tuple[Term, int] | None:
    is_step = isinstance(part, t.Member) and drafts.is_running(part) and len(part.indices) == 1
    return position(part.indices[0]) if is_step and isinstance(part, t.Member) else None


def unroll(draft: Draft) -> None:
    """Make each member whose index no sum runs over a symbol of its own, where that is needed."""
    everything = [part for term in draft.parts for part in t.walk(term)]
    members = [part for part in everything if _place(part)]
    chances = (part for part in everything if isinstance(part, drafts.Chance))
    needed = any((_place(member) or (0, 0))[1] for member in members) or any(
        _place(part) and not draft.scope.about(part).independent
        for chance in chances
        for part in t.walk(chance)
    )
    if not needed:
        return
    bound = {part.variable for part in everything if isinstance(part, t.Binder)}
    bound |= {
        index for part in everything if isinstance(part, drafts.Stacked) for index in part.indices
    }
    fixed = {drafts.key(m) for m in members if (_place(m) or (None,))[0] in bound}
    fixed |= {drafts.key(m) for m in members if _is_entry(draft, m)}
    loose = {drafts.key(member) for member in members} - fixed
    if loose:
        _Unrolling(draft, loose).run()


def _is_entry(draft: Draft, member: Term) -> bool:
    name = drafts.letter_of(member)
    whole = draft.scope.get(name)
    is_plain = not drafts.is_bold(name) and not draft.scope.about(member).is_array
    return (
        is_plain
        and not draft.scope.is_defined(member)
        and (whole.is_array or draft.scope.bold_twin(name) in draft.known)
    )


class _Unrolling:
    def __init__(self, draft: Draft, families: set[str]) -> None:
        self.draft, self.families = draft, families
        self.patterns = {
            key: draft.definitions.pop(key) for key in families & draft.definitions.keys()
        }
        self.general = [fact for fact in draft.facts if drafts.keys(fact) & families]
        places = [place[1] for part in t.walk(draft.claim) if (place := _place(part))] or [0]
        self.floor = min(min(places), max(places) - 1)
        self.pending: list[t.Member] = []
        self.seen: set[Term] = set()

    def run(self) -> None:
        draft = self.draft
        draft.facts = [fact for fact in draft.facts if fact not in self.general]
        draft.change(self._named)
        while self.pending and len(self.seen) < STEPS_LIMIT:
            self._instantiate(self.pending.pop())

    def _named(self, term: Term) -> Term:
        place = _place(term)
        if not place or not isinstance(term, t.Member) or drafts.key(term) not in self.families:
            return t.map_children(term, self._named)
        member = t.Member(term.family, (_index(*place),))
        if member not in self.seen:
            self.seen.add(member)
            self.pending.append(member)
        return t.Symbol(drafts.label(member))

    def _moved(self, term: Term, subject: Term, member: t.Member) -> Term | None:
        """What is said of `subject`, said of `member`."""
        old, new = _place(subject), _place(member)
        if old is None or new is None:
            return None
        return t.substitute(term, {old[0]: _index(new[0], new[1] - old[1])})

    def _instantiate(self, member: t.Member) -> None:
        draft, key, name = self.draft, drafts.key(member), drafts.label(member)
        draft.known[name] = replace(draft.scope.get(key), definitions=[])
        if key in self.patterns and (
            body := self._moved(self.patterns[key][1], self.patterns[key][0], member)
        ):
            own = (_place(part) for part in t.walk(body) if drafts.key(part) in self.patterns)
            if all(place is None or place[1] >= self.floor for place in own):
                draft.definitions[name] = (t.Symbol(name), self._named(body))
        laws = [fact for fact in self.general if isinstance(fact, t.Distributed)]
        own_laws = [law for law in laws if drafts.key(law.variable) == key]
        exact = [law for law in own_laws if _place(law.variable) == _place(member)]
        for fact in self.general:
            if exact and fact in own_laws and fact not in exact:
                continue
            subject = next(part for part in t.walk(fact) if drafts.key(part) in self.families)
            moved = self._moved(fact, subject, member) if drafts.key(subject) == key else None
            if moved is not None:
                places = (_place(part) for part in t.walk(moved))
                if all(place is None or place[1] >= self.floor for place in places):
                    draft.facts.append(self._named(moved))
