"""Probabilities under a law that is not spelt out.

Only joint probabilities are atoms: a conditional one is a quotient, and a mean is a weighted sum.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from derivations.algebra.forms import rewriting, signs, sums
from derivations.algebra.forms.polynomials import (
    Atom,
    Head,
    Index,
    Monomial,
    Network,
    Poly,
    Sort,
    Tensor,
)
from derivations.algebra.forms.ring import NONZERO, Ring, own_indices
from derivations.algebra.linear import matrices


@dataclass(frozen=True, eq=False)
class Variate:
    """A random symbol or family. It takes `choices`, or else one value for each index of `sort`."""

    rank: int
    arity: int
    shape: tuple[Sort | None, Sort | None]
    sort: Sort | None = None
    values: Head | None = None
    """The leaf that holds the value for each index, unless the index is itself the value."""
    choices: tuple[Poly, ...] = ()

    def value(self, ring: Ring, index: Index) -> Tensor:
        if self.values is None:
            return Tensor(rewriting.index_value(ring, index))
        frame = matrices.blank(ring, *self.shape)
        return frame.holding(rewriting.leaf(ring, self.values, (index, *frame.axes)))

    def total(self, ring: Ring, body: Callable[[Tensor], Poly]) -> Poly:
        if self.choices:
            return ring.add(body(Tensor(choice)) for choice in self.choices)
        index = ring.index(self.sort)
        return sums.total(body(self.value(ring, index)), [index])


class Law(NamedTuple):
    name: str
    independences: tuple[tuple[frozenset[Variate], frozenset[Variate], frozenset[Variate]], ...]
    """Triples in which the first is independent of the second, given the third."""


class Setting(NamedTuple):
    variate: Variate
    member: tuple[Index, ...]
    value: Tensor


def mass(ring: Ring, law: Law, settings: Sequence[Setting]) -> Poly:
    """The joint probability, or density, of variables at values."""
    if not settings:
        return ring.one
    settings = sorted(settings, key=lambda setting: setting.variate.rank)
    present = {setting.variate for setting in settings}
    for first, second, given in law.independences:
        if present & first and present & second and present <= first | second | given:
            if given <= present:
                left, right, both = (
                    mass(ring, law, [s for s in settings if s.variate in chosen])
                    for chosen in (first | given, second | given, given)
                )
                return left * right / both
            return _summed_out(ring, law, settings, min(given - present, key=lambda v: v.rank))
    for setting in settings:
        choices, value = setting.variate.choices, setting.value.entry
        if choices and value.terms == choices[-1].terms:
            # The last of a few values has the probability that the others leave.
            rest = [other for other in settings if other is not setting]
            others = ([*rest, setting._replace(value=Tensor(choice))] for choice in choices[:-1])
            return mass(ring, law, rest) - ring.add(mass(ring, law, other) for other in others)
        if choices and all(signs.has(value - choice, NONZERO) for choice in choices):
            return ring.zero
    label = (law, tuple(setting.variate for setting in settings))
    own = tuple(index for setting in settings for index in setting.member)
    return rewriting.emit(ring, ring.close("mass", [s.value for s in settings], label, own=own))


def _summed_out(ring: Ring, law: Law, settings: list[Setting], hidden: Variate) -> Poly:
    return hidden.total(
        ring, lambda value: mass(ring, law, [*settings, Setting(hidden, (), value)])
    )


def _settings(
    atom: Atom, values: Sequence[Tensor], own: tuple[Index, ...]
) -> tuple[Law, list[Setting]]:
    assert isinstance(atom.head.label, tuple)
    law, variates = atom.head.label
    settings = []
    for variate, value in zip(variates, values, strict=True):
        settings.append(Setting(variate, own[: variate.arity], value))
        own = own[variate.arity :]
    return law, settings


def rebuild_mass(ring: Ring, atom: Atom, values: Sequence[Tensor], own: tuple[Index, ...]) -> Poly:
    return mass(ring, *_settings(atom, values, own))


def marginals(
    ring: Ring, atom: Atom, monomial: Monomial, bound: Sequence[Index]
) -> Iterator[Network]:
    """Σ_y p(x, y) is p(x), if nothing else mentions y."""
    rest = {other: exponent for other, exponent in monomial if other != atom}
    taken = {index for other in rest for index in other.indices} | set(own_indices(atom))
    lonely = [index for index in atom.indices if index in bound and index not in taken]
    if not lonely:
        return
    law, settings = _settings(atom, ring.open(atom)[0], own_indices(atom))
    for index in lonely:
        using = [setting for setting in settings if index in setting.value.entry.indices()]
        if len(using) == 1 and using[0].variate.sort == index.sort:
            variate, _, value = using[0]
            if value.aligned(variate.value(ring, index)).terms == value.entry.terms:
                marginal = mass(ring, law, [s for s in settings if s is not using[0]])
                yield ring.monomial(rest) * marginal, [other for other in bound if other != index]
