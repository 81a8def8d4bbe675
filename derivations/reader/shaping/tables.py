"""What follows from a table of probabilities, such as P(C = 1) = ½ and P(X = 1 | C = 1) = p.

Only the laws of probability and the stated independences are used.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.drafts import Chance
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.shaping.gathering import Draft

EVENTS_LIMIT = 5
Outcomes = tuple[t.Outcome, ...]


class Table:
    """`stated` gives the text's own formula for a probability, if it has one."""

    def __init__(self, draft: Draft, stated: Callable[[Chance], Term | None]) -> None:
        self.draft, self.stated = draft, stated

    def probability(self, chance: Chance) -> Term | None:
        events, given = _outcomes(chance.events), _outcomes(chance.given)
        if not events or given is None or len(events + given) > EVENTS_LIMIT:
            return None
        if not all(map(_is_fixed, events)) or chance.law != t.MODEL or chance.parameters:
            return None
        if (direct := self._marginal(events, given)) is not None:
            return direct
        if not given or not all(map(_is_fixed, given)):
            return None
        joint, evidence = self._marginal(events + given, ()), self._marginal(given, (), events)
        return None if joint is None or evidence is None else t.Div(joint, evidence)

    def expectation(self, moment: t.Moment) -> Term | None:
        """The weighted sum over the values of the one variable that is random in it."""
        given, scope, body = _outcomes(moment.given), self.draft.scope, moment.arguments[0]
        if given is None or moment.kind != "expectation" or moment.law != t.MODEL:
            return None
        if drafts.has(body, t.Moment, Chance):
            return None
        known = {event.variable for event in given}
        names = {p for p in drafts.free_parts(body) if isinstance(p, t.Variable)} - known
        tabled = [name for name in names if self._values(name)]
        if len(tabled) != 1 or moment.over not in ((), (tabled[0],)) or any(map(_is_fixed, given)):
            return None
        if any(scope.is_random(name) or scope.is_defined(name) for name in names - {*tabled}):
            return None
        terms = []
        for value in self._values(tabled[0]):
            if (weight := self._single(t.Outcome(tabled[0], value), given)) is None:
                return None
            terms.append(t.Mul((t.substitute(body, {tabled[0]: value}), weight)))
        return t.Add(tuple(terms))

    def _marginal(self, events: Outcomes, given: Outcomes, others: Outcomes = ()) -> Term | None:
        """A joint probability, if need be as a sum over the values of one more variable."""
        if (direct := self._joint(events, given)) is not None:
            return direct
        present = {event.variable for event in events + given}
        hidden = dict.fromkeys((*(e.variable for e in others), *self._conditions(events)))
        for variable in (name for name in hidden if name not in present):
            values = self._values(variable)
            terms = [self._joint((*events, t.Outcome(variable, v)), given) for v in values]
            if terms and all(term is not None for term in terms):
                return t.Add(tuple(term for term in terms if term is not None))
        return None

    def _joint(self, events: Outcomes, given: Outcomes) -> Term | None:
        for first in events:
            if (factor := self._single(first, given)) is None:
                continue
            rest = tuple(event for event in events if event != first)
            if not rest:
                return factor
            if (others := self._joint(rest, (*given, first))) is not None:
                return t.Mul((factor, others))
        return None

    def _single(self, event: t.Outcome, given: Outcomes) -> Term | None:
        for kept in self._sufficient(event, given):
            chance = Chance(t.MODEL, (event,), kept)
            if (formula := self.stated(chance)) is not None:
                return formula
            values = self._values(event.variable)
            rest = [
                self.stated(replace(chance, events=(t.Outcome(event.variable, value),)))
                for value in values
                if value != event.value
            ]
            if event.value in values and rest and all(part is not None for part in rest):
                return t.Add((t.ONE, *(t.Neg(part) for part in rest if part is not None)))
        return None

    def _sufficient(self, event: t.Outcome, given: Outcomes) -> Iterator[Outcomes]:
        """The conditions, and each part of them that makes the others irrelevant."""
        yield given
        for fact in self.draft.scope.about(event.variable).facts:
            said = fact.statement
            if isinstance(said, t.Independent) and self.draft.counts(fact):
                for mine, theirs in ((said.first, said.second), (said.second, said.first)):
                    if event.variable in mine:
                        kept = tuple(e for e in given if e.variable in said.given)
                        rest = {e.variable for e in given} - set(said.given)
                        if rest and len(kept) == len(said.given) and rest <= set(theirs):
                            yield kept

    def _conditions(self, events: Outcomes) -> Iterator[t.Variable]:
        """The variables that the table conditions these events on."""
        for event in events:
            start = f"{t.MODEL}({drafts.key(event.variable)}|"
            for key in sorted(key for key in self.draft.scope.names if key.startswith(start)):
                for fact in self.draft.scope.get(key).definitions:
                    head = t.children(fact.statement)[0]
                    given = _outcomes(head.given) if isinstance(head, Chance) else None
                    yield from (condition.variable for condition in given or ())

    def _values(self, variable: t.Variable) -> tuple[Term, ...]:
        for fact in reversed(self.draft.scope.about(variable).facts):
            match fact.statement:
                case t.Within(element, t.Choices(values)) if element == variable:
                    return values if self.draft.counts(fact) else ()
        return ()


def _outcomes(events: tuple[Term, ...]) -> Outcomes | None:
    found = tuple(event for event in events if isinstance(event, t.Outcome))
    return found if len({event.variable for event in found}) == len(events) else None


def _is_fixed(event: t.Outcome) -> bool:
    return not drafts.keys(event.value)
