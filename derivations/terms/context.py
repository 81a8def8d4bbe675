"""What is known at one point of a derivation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from derivations.terms.base import Term
from derivations.terms.nodes import Apply, Family, Function, Member, Symbol, Variable
from derivations.terms.statements import And, Definition, Distributed, Every, Random, TruncatedSvd
from derivations.terms.traversal import Name, map_children, name_of, names_in, substitute

FactType = TypeVar("FactType", bound=Term)


@dataclass(frozen=True)
class Context:
    """Hypotheses and definitions, in the order in which they were stated."""

    facts: tuple[Term, ...] = ()

    def assume(self, *facts: Term) -> Context:
        parts = (p for fact in facts for p in (fact.parts if isinstance(fact, And) else (fact,)))
        return Context(tuple(dict.fromkeys((*self.facts, *parts))))

    def of_type(self, kind: type[FactType]) -> Iterator[FactType]:
        """The facts of one kind, including those stated for `Every` member of a family."""
        for fact in self.facts:
            while isinstance(fact, Every) and kind is not Every:
                fact = fact.body
            if isinstance(fact, kind):
                yield fact

    @cached_property
    def definitions(self) -> dict[Symbol | Family | Function, Definition]:
        """Those that hold for all arguments; f(0) = 3 says nothing of f(a)."""
        return {
            name_of(definition.head): definition
            for definition in self.of_type(Definition)
            if all(isinstance(a, Variable) for a in getattr(definition.head, "arguments", ()))
        }

    @cached_property
    def random_names(self) -> frozenset[Name]:
        """The symbols and families that are declared random, under any law."""
        return frozenset(
            [name_of(fact.variable) for fact in self.of_type(Random)]
            + [name_of(fact.variable) for fact in self.of_type(Distributed)]
        )

    def meaning(self, term: Term) -> Term | None:
        """What a defined symbol, member or call without primes stands for, one level deep."""
        if not isinstance(term, Variable | Apply) or (isinstance(term, Apply) and term.primes):
            return None
        definition = self.definitions.get(name_of(term))
        if definition is None:
            return None
        formal, actual = _parameters(definition.head), _parameters(term)
        return substitute(definition.body, dict(zip(formal, actual, strict=True)))

    def dependencies(self, term: Term) -> frozenset[Name]:
        """The names in a term, and those that their definitions lead to."""
        found: set[Name] = set()
        pending = list(names_in(term))
        while pending:
            name = pending.pop()
            if name not in found:
                found.add(name)
                pending.extend(self._sources.get(name, ()))
        return frozenset(found)

    def depends_on(self, term: Term, variable: Variable) -> bool:
        return name_of(variable) in self.dependencies(term)

    def unfold(self, term: Term, *names: Name) -> Term:
        """Write out the definitions of `names`, one level deep, wherever they are used."""
        term = map_children(term, lambda child: self.unfold(child, *names))
        if isinstance(term, Variable | Apply) and name_of(term) in names:
            meaning = self.meaning(term)
            return term if meaning is None else meaning
        return term

    @cached_property
    def _sources(self) -> dict[Name, frozenset[Name]]:
        sources = {
            name: names_in(definition.body) - frozenset(_parameters(definition.head))
            for name, definition in self.definitions.items()
        }
        for svd in self.of_type(TruncatedSvd):
            sources.update(dict.fromkeys((svd.left, svd.values, svd.right), names_in(svd.matrix)))
        return sources


def _parameters(head: Variable | Apply) -> tuple[Term, ...]:
    if isinstance(head, Member):
        return head.indices
    return head.arguments if isinstance(head, Apply) else ()
