"""Differentials in the normal form."""

from __future__ import annotations

from collections.abc import Sequence

from derivations.algebra.calculus import binders
from derivations.algebra.forms import rewriting, sums
from derivations.algebra.forms.polynomials import (
    Atom,
    Head,
    Index,
    Lookup,
    NoProofError,
    Poly,
    Tensor,
    merged,
)
from derivations.algebra.forms.ring import Ring, own_indices
from derivations.algebra.linear import inverses
from derivations.algebra.scalars import functions, special


def partial(poly: Poly, leaf: Head, indices: Sequence[Index] = ()) -> Poly:
    """The derivative by one entry of a leaf."""
    ring = poly.ring

    def unit(actual: tuple[Index, ...]) -> Poly:
        return ring.multiply(sums.delta(ring, *pair) for pair in zip(actual, indices, strict=True))

    return Differential(ring, leaf, unit).of(poly)


class Differential:
    """The rate of change as `leaf` moves along `direction`."""

    def __init__(self, ring: Ring, leaf: Head, direction: Lookup) -> None:
        self.ring, self.leaf, self.direction = ring, leaf, direction
        self._known: dict[Atom, Poly] = {}

    def of(self, poly: Poly) -> Poly:
        ring = self.ring
        summands = []
        for monomial, coefficient in poly.terms.items():
            for atom, exponent in monomial:
                if self.leaf in atom.head.leaves:
                    if atom not in self._known:
                        self._known[atom] = self._of_atom(atom)
                    if not self._known[atom]:
                        continue
                    lowered = ring.monomial(merged(monomial, [(atom, -1)]))
                    summands.append(lowered * (coefficient * exponent) * self._known[atom])
        return ring.add(summands)

    def _of_atom(self, atom: Atom) -> Poly:
        ring, head = self.ring, atom.head
        if head.kind == "leaf":
            return self.direction(atom.indices)
        if head.kind in ("step", "zero"):
            return ring.zero
        if head.kind == "integral":
            return _leibniz(ring, atom, self)
        parts, bound = ring.open(atom)
        if head.kind == "apply":
            return self._chain_rule(atom, parts)
        first = parts[0]
        inner, change = first.entry, self.of(first.entry)
        match head.kind:
            case "group":
                return change
            case "sum":
                # Over a continuum, a jump that moves adds a term at the place of the jump.
                if any(i.sort and i.sort.lower is None for i in bound) and has_jump(
                    inner, self.leaf
                ):
                    raise NoProofError
                return sums.total(change, bound)
            case "product":
                return ring.lift(atom) * sums.total(change / inner, bound)
            case "exp":
                return ring.lift(atom) * change
            case "log":
                return change / inner
            case "abs":
                return (2 * functions.step(inner) - 1) * change
            case "power":
                exponent = parts[1].entry
                by_base = exponent * functions.power(inner, exponent - 1) * change
                return by_base + ring.lift(atom) * functions.log_abs(inner) * self.of(exponent)
            case "call" if head.label in special.SLOPES:
                return special.SLOPES[head.label](inner) * change
            case "inverse":
                row, column = own_indices(atom)
                left, right = (
                    ring.lift(ring.atom(head, (*atom.indices[:-2], *pair)))
                    for pair in ((row, first.axes[0]), (first.axes[1], column))
                )
                return -sums.total(left * change * right, first.axes)
            case "det":
                transposed = inverses.inverse(first).at(*first.axes[::-1])
                return ring.lift(atom) * sums.total(transposed * change, first.axes)
        raise NoProofError

    def _chain_rule(self, atom: Atom, arguments: list[Tensor]) -> Poly:
        name, own = atom.head.label, own_indices(atom)
        assert isinstance(name, special.Arbitrary)
        summands = []
        for place, argument in enumerate(arguments):
            if argument.entry.mentions(self.leaf):
                moved = argument.fresh()
                # Mixed derivatives commute, so they are kept in the order of the arguments.
                cut = len(own) - sum(len(arguments[p].axes) for p in name.places if p > place)
                derived = name._replace(places=tuple(sorted((*name.places, place))))
                slope = special.apply(
                    self.ring, derived, arguments, own[:cut] + moved.axes + own[cut:]
                )
                summands.append(sums.total(slope * self.of(moved.entry), moved.axes))
        return self.ring.add(summands)


def has_jump(poly: Poly, leaf: Head, kinks: bool = False) -> bool:
    """Whether the value, or with `kinks` its slope, may jump as the leaf moves."""
    kinds = {"step", "zero", "abs"} if kinks else {"step", "zero"}
    nested = rewriting.nested_atoms(poly, lambda h: leaf in h.leaves and bool(kinds & h.kinds))
    return any(atom.head.kind in kinds for atom in nested)


def _leibniz(ring: Ring, atom: Atom, differential: Differential) -> Poly:
    name, body, variable, others = binders.unbind(ring, atom)
    if has_jump(body, differential.leaf):
        raise NoProofError
    if isinstance(name, float):
        return binders.antiderivative(differential.of(body), variable, name)
    (end,) = others
    inside = binders.antiderivative(differential.of(body), variable, end)
    moving = differential.of(end)
    return (
        inside + moving * rewriting.substitute(body, variable, lambda _: end) if moving else inside
    )
