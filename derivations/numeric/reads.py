"""Which variables a term depends on, once its sums and averages have bound theirs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.numeric.networks import RandomName
from derivations.numeric.scope import MOST_UNFOLDED, TOO_UNFOLDED, Undecidable

if TYPE_CHECKING:
    from derivations.numeric.model import Model

Read = t.Variable | t.Family
"""A variable, or all the members of a family."""


def name_of(read: Read) -> RandomName:
    if isinstance(read, t.Member):
        return read.family
    return read


def outcome_of(event: t.Term, random: Iterable[t.Name]) -> t.Outcome | None:
    """An event that gives a value to one variable, however it is written."""
    match event:
        case t.Outcome():
            return event
        case t.Symbol() | t.Member():
            return t.Outcome(event, event)
        case t.Relation(t.Symbol() | t.Member() as variable, "=", value):
            names = frozenset(random)
            if t.name_of(variable) in names and names.isdisjoint(t.names_in(value)):
                return t.Outcome(variable, value)
    return None


class Reads:
    def __init__(self, context: t.Context, model: Model) -> None:
        self._context, self._model = context, model
        self._found: dict[t.Term, frozenset[Read]] = {}

    def is_recursive(self, term: t.Variable | t.Apply) -> bool:
        definition = self._context.definitions.get(t.name_of(term))
        return definition is not None and t.name_of(term) in self._context.dependencies(
            definition.body
        )

    def names(self, term: t.Term) -> frozenset[RandomName]:
        return frozenset(map(name_of, self.of(term)))

    def of(self, term: t.Term) -> frozenset[Read]:
        """The variables on whose present values a term depends. E[x] does not read x."""
        found = self._found.get(term)
        if found is None:
            if len(self._found) > MOST_UNFOLDED:
                raise Undecidable(TOO_UNFOLDED)
            found = self._found[term] = self._find(term)
        return found

    def of_all(self, terms: Iterable[t.Term]) -> frozenset[Read]:
        return frozenset[Read]().union(*map(self.of, terms))

    def _reached(self, terms: Iterable[t.Term]) -> frozenset[Read]:
        names = (name for term in terms for name in self._context.dependencies(term))
        return frozenset(name for name in names if not isinstance(name, t.Function))

    def _find(self, term: t.Term) -> frozenset[Read]:
        match term:
            case t.Symbol() | t.Member() | t.Apply():
                if self.is_recursive(term):
                    return self._reached([term])
                plain = replace(term, primes=0) if isinstance(term, t.Apply) else term
                meaning = self._context.meaning(plain)
                parts = t.children(term) + ([] if meaning is None else [meaning])
                return self.of_all(parts) | ({term} if isinstance(term, t.Variable) else set())
            case (
                t.Binder(body, variable, outside)
                | t.Every(body, variable, outside)
                | t.At(body, variable, outside)
            ):
                inner = (read for read in self.of(body) if read != variable)
                widened = (
                    read.family
                    if isinstance(read, t.Member) and variable in t.names_in(read)
                    else read
                    for read in inner
                )
                return self.of(outside) | frozenset(widened)
            case t.Outcome(variable, value):
                return self.of_all([value, *t.children(variable)])
            case t.Support(variable):
                return self.of_all(t.children(variable))
            case t.Probability() | t.Moment():
                return self._averaged(term)
            case t.Divergence(first) | t.Entropy(first) if isinstance(first, t.Probability):
                own = [e.variable for e in first.events if isinstance(e, t.Outcome)]
                return self.of_all(t.children(term)) - frozenset(own)
        return self.of_all(t.children(term))

    def _averaged(self, term: t.Probability | t.Moment) -> frozenset[Read]:
        random = self._model.names_under(term.law)
        events = term.given + (term.events if isinstance(term, t.Probability) else ())
        outcomes = [outcome_of(event, random) for event in events]
        inside = [event for event, outcome in zip(events, outcomes, strict=True) if outcome is None]
        kept = self.of_all(outcome for outcome in outcomes if outcome is not None)
        if isinstance(term, t.Moment) and term.over:
            kept |= self.of_all(term.arguments) - frozenset(term.over)
            kept |= self.of_all(index for v in term.over for index in t.children(v))
        elif isinstance(term, t.Moment):
            inside += term.arguments
        laws = (d for name in random for d in self._model.distributions_of(name, term.law))
        parameters = {r for r in self._reached(laws) if getattr(r, "kind", "") != "index"}
        return kept | {r for r in self.of_all(inside) | parameters if name_of(r) not in random}
