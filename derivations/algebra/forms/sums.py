"""Sums over indices. The sum of a monomial is a network of factors joined by their indices."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence

from derivations.algebra.forms import matching, rewriting, signs
from derivations.algebra.forms.polynomials import (
    Atom,
    Factors,
    Index,
    Monomial,
    Network,
    Poly,
    Rational,
    Sort,
    Tensor,
    as_monomial,
    merged,
)
from derivations.algebra.forms.ring import NEGATIVE, NONZERO, Ring, Rule


def delta(ring: Ring, first: Index, second: Index) -> Poly:
    if first == second:
        return ring.one
    if first.value is not None and second.value is not None:
        if signs.has(first.value - second.value, NONZERO):
            return ring.zero
    head = ring.simple_head("delta", None, 2, symmetric=True)
    return rewriting.emit(ring, ring.atom(head, (first, second)))


def values_of(ring: Ring, index: Index) -> list[Index] | None:
    """The values of an index, if they are few enough to be written out."""
    size = None if index.sort is None else index.sort.size
    if size is None or size > ring.unrolled:
        return None
    return [ring.fixed_index(ring.number(value + 1)) for value in range(size)]


def total(poly: Poly, bound: Sequence[Index]) -> Poly:
    """The sum over all values of the indices in `bound`."""
    ring = poly.ring
    if not bound:
        return poly
    for index in bound:
        values = values_of(ring, index)
        if values is not None:
            written = ring.add(rewriting.rename(poly, {index: value}) for value in values)
            return total(written, [other for other in bound if other != index])
    return ring.add(_network(ring, m, bound) * c for m, c in poly.terms.items())


def unpack(
    ring: Ring, monomial: Monomial, chosen: Callable[[Atom], bool]
) -> tuple[Poly, list[Index]]:
    """A monomial with the chosen sums opened, and the indices over which it is then summed."""
    bound: list[Index] = []
    opened = [
        (atom, math.floor(exponent))
        for atom, exponent in monomial
        if atom.head.kind == "sum" and exponent >= 1 and chosen(atom)
    ]
    product = Poly(ring, {as_monomial(merged(monomial, opened, -1)) if opened else monomial: 1})
    for atom, copies in opened:
        for _ in range(copies):
            (body,), indices = ring.open(atom)
            product *= body.entry
            bound += indices
    return product, bound


def components(factors: Monomial, joints: Collection[Index]) -> list[tuple[Factors, set[Index]]]:
    """The groups of factors that are connected through `joints`, each with its own joints."""
    groups: list[tuple[Factors, set[Index]]] = []
    for atom, exponent in factors:
        members, links = {atom: exponent}, {index for index in atom.indices if index in joints}
        apart = []
        for group in groups:
            if links.isdisjoint(group[1]):
                apart.append(group)
            else:
                members.update(group[0])
                links |= group[1]
        groups = [*apart, (members, links)]
    return groups


def _network(ring: Ring, monomial: Monomial, bound: Sequence[Index]) -> Poly:
    ring.spend(len(monomial))
    summed = set(bound)
    for rewritten, remaining in _simplifications(ring, monomial, bound):
        return total(rewritten, remaining)
    result: Factors = {}
    extras = []
    for factors, links in components(monomial, summed):
        if links:
            body = Tensor(Poly(ring, {as_monomial(factors): 1}))
            extras.append(rewriting.emit(ring, ring.close("sum", [body], bound=sorted(links))))
            summed -= links
        else:
            result.update(factors)
    extras += [index.sort.count for index in bound if index in summed and index.sort is not None]
    return ring.multiply([Poly(ring, {as_monomial(result): 1}), *extras])


def _simplifications(ring: Ring, monomial: Monomial, bound: Sequence[Index]) -> Iterator[Network]:
    """Other ways to write a network, the most urgent first, each with its summed indices."""
    summed = set(bound)
    inside = [(atom, e) for atom, e in monomial if not summed.isdisjoint(atom.indices)]
    for atom, _ in inside:
        if atom.head.kind == "delta":
            for drop, keep in (atom.indices, atom.indices[::-1]):
                if drop in summed and matching.is_within(ring, keep, drop.sort):
                    renamed = rewriting.rename(Poly(ring, {monomial: 1}), {drop: keep})
                    yield renamed, [index for index in bound if index != drop]
                if drop in summed and _is_outside(keep, drop.sort):
                    yield ring.zero, ()
    if any(atom.head.kind == "sum" and exponent >= 1 for atom, exponent in inside):
        opened, more = unpack(ring, monomial, lambda atom: not summed.isdisjoint(atom.indices))
        yield opened, [*bound, *more]
    factors = dict(monomial)
    for atom, exponent in inside:
        if exponent == 1 and atom.head.kind in ("mass", "zero"):
            yield from ring.recursion.summed_out(ring, atom, monomial, bound)
    rewritten = matching.rewrite_once(ring, factors, bound)
    if rewritten is not None:
        yield rewritten
    for atom, exponent in inside:
        if exponent < 0 and atom.head.kind in ("sum", "group"):
            for rule in _cancellations(ring, atom, exponent, summed):
                rewritten = matching.apply_rule(ring, rule, factors, bound)
                if rewritten is not None:
                    yield rewritten


def _is_outside(index: Index, sort: Sort | None) -> bool:
    if index.value is None or sort is None or sort.lower is None:
        return False
    offset = index.value - sort.lower
    return signs.has(offset, NEGATIVE) or signs.has(sort.count - offset - 1, NEGATIVE)


def _cancellations(
    ring: Ring, divisor: Atom, exponent: Rational, summed: set[Index]
) -> Iterator[Rule]:
    """Partial fractions under a sum: x/(1 + x) is 1 − 1/(1 + x), and (Σx)/(Σx) is 1."""
    below = ring.lift(divisor, exponent)
    if divisor.head.kind == "sum":
        yield _rule(ring, ((divisor, 1),), below, ring.monomial({divisor: exponent + 1}), summed)
        return
    denominator = ring.argument(divisor)
    pivot = max(denominator.atoms(), key=lambda atom: (len(atom.indices), atom.head, atom))
    powers = denominator.powers_of(pivot)
    above = ring.monomial({divisor: exponent + 1})
    for degree in (max(powers), *([0] * (pivot.head.kind == "exp"))):
        if len(powers.get(degree, ring.zero).terms) != 1:
            continue
        lead = powers[degree] * ring.monomial({pivot: degree})
        ((monomial, coefficient),) = lead.terms.items()
        # Exponentials are never zero, so they may be divided by and need not be there to match.
        units = {atom: e for atom, e in monomial if atom.head.kind == "exp" and atom != pivot}
        if degree == 0:
            units[pivot] = max(powers)
        scale = ring.monomial(merged((), units.items(), -1)) / coefficient
        result = (above - (denominator - lead) * below) * scale
        yield _rule(ring, next(iter((lead * scale).terms)), below, result, summed)


def _rule(ring: Ring, lead: Monomial, below: Poly, result: Poly, summed: set[Index]) -> Rule:
    opened, private = unpack(ring, lead, lambda atom: not summed.isdisjoint(atom.indices))
    return Rule(next(iter((opened * below).terms)), tuple(private), (), result)
