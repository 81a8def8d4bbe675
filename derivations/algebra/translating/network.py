"""Averages under a Bayesian network: each variable is summed out in turn, children first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from derivations import terms as t
from derivations.algebra.calculus import distributions, integrals, masses
from derivations.algebra.forms import matching, rewriting, sums
from derivations.algebra.forms.polynomials import Head, Index, Lookup, NoProofError, Poly, Tensor
from derivations.algebra.translating import laws
from derivations.algebra.translating.scope import Quantity, Scope

Place = tuple[Index, ...]
"""Which member of a family; a symbol has the empty place."""


class Observed(NamedTuple):
    name: Quantity
    place: Place
    value: Tensor


def places_in(poly: Poly, head: Head, arity: int) -> list[Place]:
    """The members of a family that a polynomial mentions, none of them under a sum."""
    free = set(poly.indices())
    places = list({atom.indices[:arity]: None for atom in rewriting.uses_of(poly, head)})
    if not all(index in free for place in places for index in place):
        raise NoProofError
    return places


class Network:
    """Some variables and their ancestors under one law, each as a new leaf."""

    def __init__(
        self, scope: Scope, law: str, names: Iterable[Quantity], observed: Sequence[Observed]
    ) -> None:
        self.outer, self.law, self.ring = scope, law, scope.ring
        self._values = {o.name: o.value for o in observed if not o.place}
        self.order: list[Quantity] = []
        for name in names:
            self._visit(name, ())
        self.heads = {n: self.ring.temporary(len(scope.indices_for(n))) for n in self.order}
        self.scope = self.scope_for(self.order)

    def scope_for(self, names: Iterable[Quantity]) -> Scope:
        scope = self.outer
        for name in names:
            if isinstance(name, t.Symbol) and name in self._values:
                scope = scope.at(name, self._values[name])
            else:
                scope = scope.rebind(name, self._lookup(self.heads[name]))
        return scope

    def _lookup(self, head: Head) -> Lookup:
        return lambda indices: rewriting.leaf(self.ring, head, indices)

    def _distributed(self, name: Quantity) -> list[tuple[t.Distributed, laws.Declared]]:
        found = laws.declarations(self.outer.context, name, self.law)
        return [(d.statement, d) for d in found if isinstance(d.statement, t.Distributed)]

    def _visit(self, name: Quantity, path: tuple[Quantity, ...]) -> None:
        if name in path:
            raise NoProofError
        if name not in self.order:
            context = self.outer.context
            for statement, _ in self._distributed(name):
                for parent in laws.random_in(context, statement.distribution):
                    # What only another law calls random is a parameter of this one.
                    if laws.declarations(context, parent, self.law):
                        self._visit(parent, (*path, name))
            self.order.append(name)

    def distribution(self, name: Quantity, place: Place) -> distributions.Named:
        for statement, declared in self._distributed(name):
            scope = self._scope_of_member(declared, place)
            if scope is not None:
                return laws.distribution(scope, statement.distribution)
        raise NoProofError

    def _scope_of_member(self, declared: laws.Declared, place: Place) -> Scope | None:
        scope = self.scope
        for written, index in zip(t.children(declared.statement.variable), place, strict=True):
            domain = declared.ranges.get(written)
            if isinstance(domain, t.Range):
                if not matching.is_within(self.ring, index, self.outer.range(domain)):
                    return None
                scope = scope.at_indices([written], [index])
            elif (
                written in self.outer.bindings or rewriting.as_index(scope.scalar(written)) != index
            ):
                return None
        return scope

    def average(self, body: Poly, observed: Sequence[Observed]) -> Poly:
        """The mean of the body, times the probability of what is observed."""
        unnamed = [name for name in self.order if not self._distributed(name)]
        for name in reversed(self.order):
            if name not in unnamed:
                seen = [o for o in observed if o.name == name]
                body = self._by_terms(body, [name], partial(self._members, name=name, seen=seen))
        seen = [o for o in observed if o.name in unnamed]
        if len(unnamed) == 1:
            return self._by_terms(body, unnamed, lambda term: self._members(term, unnamed[0], seen))
        return self._by_terms(body, unnamed, lambda term: self._jointly(term, unnamed, seen))

    def _by_terms(self, body: Poly, names: list[Quantity], average: Callable[[Poly], Poly]) -> Poly:
        """Take the average under the sums that run over the members of a family."""
        heads = {self.heads[name] for name in names if isinstance(name, t.Family)}
        if not heads:
            return average(body)
        summands = []
        for monomial, factor in body.collect(lambda a: bool(heads & a.head.leaves)).items():
            opened, bound = sums.unpack(self.ring, monomial, lambda _: True)
            summands.append(sums.total(average(opened * factor), bound))
        return self.ring.add(summands)

    def _places(self, body: Poly, name: Quantity, seen: Sequence[Observed]) -> list[Place]:
        arity = len(name.counts) if isinstance(name, t.Family) else 0
        head = self.heads[name]
        found = places_in(body, head, arity) if arity else [()] * body.mentions(head)
        return list(dict.fromkeys([*(o.place for o in seen if o.name == name), *found]))

    def _members(
        self,
        body: Poly,
        name: Quantity,
        seen: Sequence[Observed],
        apart: frozenset[tuple[Place, Place]] = frozenset(),
    ) -> Poly:
        """Different members are independent, so each pair of places is either one or two."""
        ring, places = self.ring, self._places(body, name, seen)
        values = {o.place: o.value for o in seen}
        if len(values) < len(seen):
            raise NoProofError
        for first, second in combinations(places, 2):
            same = ring.multiply(
                sums.delta(ring, *pair) for pair in zip(first, second, strict=True)
            )
            if same and (first, second) not in apart:
                if second in values or len(first) > 1:
                    raise NoProofError
                merged = rewriting.substitute(
                    body, self.heads[name], self._merging(name, first, second)
                )
                distinct = self._members(body, name, seen, apart | {(first, second)})
                return same * self._members(merged, name, seen, apart) + (1 - same) * distinct
        named = bool(self._distributed(name))
        if not named and len(places) > 1:
            if not all(d.ranges for d in laws.declarations(self.outer.context, name)):
                raise NoProofError
        for place in places:
            body, single = self._singled_out(body, name, place)
            if not named:
                body = self._weighted(body, [(name, place, single, values.get(place))], [])
            elif place in values:
                chance = distributions.density(self.distribution(name, place), values[place])
                body = integrals.at(body, single, values[place]) * chance
            else:
                body = distributions.mean(self.distribution(name, place), body, single)
        return body

    def _merging(self, name: Quantity, kept: Place, dropped: Place) -> Lookup:
        lookup = self._lookup(self.heads[name])
        return lambda indices: lookup(kept + indices[1:] if indices[:1] == dropped else indices)

    def _singled_out(self, body: Poly, name: Quantity, place: Place) -> tuple[Poly, Head]:
        """The body with one member as a leaf of its own."""
        head, arity = self.heads[name], len(place)
        if not arity:
            return body, head
        single = self.ring.temporary(len(head.symmetries[0]) - arity)

        def lookup(indices: tuple[Index, ...]) -> Poly:
            if indices[:arity] == place:
                return rewriting.leaf(self.ring, single, indices[arity:])
            return rewriting.leaf(self.ring, head, indices)

        return rewriting.substitute(body, head, lookup), single

    def _jointly(self, body: Poly, names: list[Quantity], seen: Sequence[Observed]) -> Poly:
        pending = []
        if len({o.name for o in seen}) < len(seen):
            raise NoProofError
        for name in names:
            places = self._places(body, name, seen)
            if len(places) > 1:
                raise NoProofError
            for place in places:
                body, single = self._singled_out(body, name, place)
                pending.append(
                    (name, place, single, next((o.value for o in seen if o.name == name), None))
                )
        return self._weighted(body, pending, [])

    def _weighted(
        self,
        body: Poly,
        pending: list[tuple[Quantity, Place, Head, Tensor | None]],
        settings: list[masses.Setting],
    ) -> Poly:
        if not pending:
            return body * masses.mass(self.ring, laws.law_of(self.outer, self.law), settings)
        name, place, single, observed = pending[0]
        variate = laws.variate(self.outer, name)

        def at(value: Tensor) -> Poly:
            setting = masses.Setting(variate, place, value)
            return self._weighted(
                integrals.at(body, single, value), pending[1:], [*settings, setting]
            )

        return variate.total(self.ring, at) if observed is None else at(observed)
