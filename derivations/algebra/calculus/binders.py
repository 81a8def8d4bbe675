"""Atoms that bind a real variable: antiderivatives and extrema that have no closed form."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from derivations.algebra.forms import rewriting, sums
from derivations.algebra.forms.polynomials import (
    Atom,
    Bound,
    End,
    Head,
    Index,
    Kind,
    Poly,
    Tensor,
)
from derivations.algebra.forms.ring import Ring


def _moved(poly: Poly, old: Head, new: Head) -> Poly:
    return rewriting.substitute(poly, old, lambda indices: rewriting.leaf(poly.ring, new, indices))


def bind(
    kind: Kind,
    name: Hashable,
    body: Poly,
    variable: Head,
    others: Sequence[Poly],
    own: tuple[Index, ...] = (),
) -> Poly:
    ring = body.ring
    levels = [head.label.level for head in body.leaves() if isinstance(head.label, Bound)]
    bound = ring.simple_head("leaf", Bound(max(levels, default=0) + 1), len(variable.symmetries[0]))
    parts = [Tensor(rewriting.settle(part)) for part in (_moved(body, variable, bound), *others)]
    atom = ring.close(kind, parts, (name, bound), own=own)
    atom.head.leaves = (parts[0].entry.leaves() - {bound}).union(*(o.leaves() for o in others))
    return rewriting.emit(ring, atom)


def unbind(ring: Ring, atom: Atom) -> tuple[Hashable, Poly, Head, list[Poly]]:
    assert isinstance(atom.head.label, tuple)
    name, bound = atom.head.label
    variable = ring.temporary(len(bound.symmetries[0]))
    body, *others = (part.entry for part in ring.open(atom)[0])
    return name, _moved(body, bound, variable), variable, others


def antiderivative(body: Poly, variable: Head, end: End) -> Poly:
    """The integral from some base point, the same for every integrand, to `end`."""
    ring = body.ring
    name, others = (None, [end]) if isinstance(end, Poly) else (end, [])

    def moves(atom: Atom) -> bool:
        return variable in atom.head.leaves

    summands = []
    for monomial, constant in body.collect(moves).items():
        opened, bound = sums.unpack(ring, monomial, moves)
        if bound:
            summands.append(constant * sums.total(antiderivative(opened, variable, end), bound))
        else:
            summands.append(constant * bind("integral", name, opened, variable, others))
    return ring.add(summands)


def rebuild(ring: Ring, atom: Atom, change: Callable[[Poly], Poly], own: tuple[Index, ...]) -> Poly:
    name, body, variable, others = unbind(ring, atom)
    body, others = change(body), [change(other) for other in others]
    if atom.head.kind == "extremum":
        return bind("extremum", name, body, variable, others, own)
    return antiderivative(body, variable, name if isinstance(name, float) else others[0])
