"""A ring that knows every kind of atom. This is where the recursion of the normal form closes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from derivations.algebra.calculus import binders, masses
from derivations.algebra.forms import rational, rewriting, sums
from derivations.algebra.forms.polynomials import Atom, Index, Monomial, Network, Poly
from derivations.algebra.forms.ring import Recursion, Ring
from derivations.algebra.inequalities import estimates, monotone
from derivations.algebra.linear import inverses
from derivations.algebra.scalars import functions, positions, special


def new_ring(work: int, unrolled: int) -> Ring:
    recursion = Recursion(
        rebuild=_rebuild,
        rename=rewriting.rename,
        reciprocal=rational.reciprocal,
        root=functions.root,
        summed_out=_summed_out,
        sign_estimates=estimates.of_sign,
        same_sign=monotone.closure,
    )
    return Ring(recursion, work, unrolled)


def _summed_out(
    ring: Ring, atom: Atom, monomial: Monomial, bound: Sequence[Index]
) -> Iterator[Network]:
    simplify = masses.marginals if atom.head.kind == "mass" else positions.shifts
    return simplify(ring, atom, monomial, bound)


def _rebuild(
    ring: Ring, atom: Atom, change: Callable[[Poly], Poly], own: tuple[Index, ...]
) -> Poly:
    head = atom.head
    if head.kind in ("integral", "extremum"):
        return binders.rebuild(ring, atom, change, own)
    opened, bound = ring.open(atom)
    parts = [part.holding(change(part.entry)) for part in opened]
    values = [part.entry for part in parts]
    match head.kind:
        case "leaf":
            return rewriting.leaf(ring, head, own)
        case "value":
            return rewriting.index_value(ring, *own)
        case "delta":
            return sums.delta(ring, *own)
        case "group" | "prime":
            return values[0]
        case "sum":
            return sums.total(values[0], bound)
        case "product":
            return functions.product_over(values[0], *bound)
        case "exp":
            return functions.exp(values[0])
        case "log":
            return functions.log_abs(values[0])
        case "abs":
            return functions.absolute(values[0])
        case "step":
            return functions.step(values[0])
        case "zero":
            return functions.vanishes(values[0])
        case "power":
            return functions.power(*values)
        case "call":
            return special.call(str(head.label), *values)
        case "inverse":
            return inverses.inverse(parts[0]).at(*own)
        case "det":
            return inverses.determinant(parts[0])
        case "opaque":
            return rewriting.emit(ring, ring.close("opaque", parts, head.label, own=own))
        case "mass":
            return masses.rebuild_mass(ring, atom, parts, own)
    assert isinstance(head.label, special.Arbitrary)
    return special.apply(ring, head.label, parts, own)
