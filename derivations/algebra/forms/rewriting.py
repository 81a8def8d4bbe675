"""Substituting in the normal form. Each changed atom is built anew, so the result is normal too."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import cast

from derivations.algebra.forms import matching
from derivations.algebra.forms.polynomials import (
    IDEMPOTENT,
    Atom,
    Bound,
    Head,
    Index,
    Kind,
    Lookup,
    Poly,
    Tensor,
    as_monomial,
    merged,
)
from derivations.algebra.forms.ring import Ring, own_indices


def emit(ring: Ring, atom: Atom) -> Poly:
    """An atom, or what the hypotheses say that it is."""
    if atom.head in ring.known.rules:
        rewritten = matching.rewrite_once(ring, {atom: 1}, ())
        if rewritten is not None:
            return rewritten[0]
    return ring.lift(atom)


def leaf(ring: Ring, head: Head, indices: tuple[Index, ...] = ()) -> Poly:
    return emit(ring, ring.atom(head, indices))


def scalar_atom(kind: Kind, *arguments: Poly, label: str | None = None) -> Poly:
    ring = arguments[0].ring
    return emit(ring, ring.close(kind, [Tensor(settle(argument)) for argument in arguments], label))


def index_value(ring: Ring, index: Index) -> Poly:
    if index.value is not None:
        return index.value
    return ring.lift(ring.atom(ring.simple_head("value", None, 1), (index,)))


def as_index(value: Poly) -> Index | None:
    """The index that a number is, unless it is computed from something that may yet be replaced."""
    atom = value.atom
    if atom is not None and atom.head.kind == "value":
        return atom.indices[0]
    if value.indices() or any(isinstance(head.label, int | Bound) for head in value.leaves()):
        return None
    return value.ring.fixed_index(value)


def replace_atoms(poly: Poly, change: Callable[[Atom], Poly | None]) -> Poly:
    """Put `change(atom)` for each atom at the top level, where that is not None."""
    ring = poly.ring
    new = {atom: value for atom in poly.atoms() if (value := change(atom)) is not None}
    if not new:
        return poly
    summands = []
    for monomial, coefficient in poly.terms.items():
        changed = [(new[atom], exponent) for atom, exponent in monomial if atom in new]
        # A case that is switched off may be undefined; any other 0/0 must be refused.
        if not any(a.head.kind in IDEMPOTENT and a in new and not new[a] for a, _ in monomial):
            kept = Poly(ring, {tuple(f for f in monomial if f[0] not in new): coefficient})
            powers = (value if exponent == 1 else value**exponent for value, exponent in changed)
            summands.append(ring.multiply([kept, *powers]))
    return ring.add(summands)


def rebuild(
    ring: Ring, atom: Atom, change: Callable[[Poly], Poly], own: tuple[Index, ...] | None = None
) -> Poly:
    """The same function of changed parts."""
    return ring.recursion.rebuild(ring, atom, change, own_indices(atom) if own is None else own)


def rename(poly: Poly, names: Mapping[Index, Index]) -> Poly:
    """Put indices for indices, all at once; two may become one."""
    ring = poly.ring
    if all(old == new for old, new in names.items()):
        return poly
    simple = True
    renamed: dict[Atom, Atom | Poly] = {}
    for atom in poly.atoms():
        indices = tuple([names.get(index, index) for index in atom.indices])
        head = atom.head
        if indices == atom.indices:
            renamed[atom] = atom
            continue
        inner = indices if head.kind in ("delta", "value") else indices[: len(head.slots)]
        fixed = (
            new.value is not None
            for new, old in zip(inner, atom.indices, strict=False)
            if new != old
        )
        if len(set(inner)) < len(inner) or any(fixed):
            own = indices[len(head.slots) :]
            renamed[atom] = rebuild(ring, atom, lambda part: rename(part, names), own)
        elif head in ring.known.rules:
            renamed[atom] = emit(ring, ring.atom(head, indices))
        else:
            renamed[atom] = ring.atom(head, indices)
            continue
        simple = False
    if simple and len(set(renamed.values())) == len(renamed):
        return ring.with_atoms(poly, cast("dict[Atom, Atom]", renamed))
    values = {old: ring.lift(new) if isinstance(new, Atom) else new for old, new in renamed.items()}
    groups = {old: new.atom for old, new in values.items() if old.head.reducible and new.atom}
    return _replace_keeping_groups(poly, values, groups)


def _replace_keeping_groups(
    poly: Poly, values: dict[Atom, Poly], groups: Mapping[Atom, Atom | None]
) -> Poly:
    # A group only stands under a negative or fractional power, so it cannot be lifted on its own.
    ring = poly.ring
    summands = []
    for monomial, coefficient in poly.terms.items():
        kept = merged((), [(new, e) for a, e in monomial if (new := groups.get(a)) is not None])
        rest = Poly(ring, {tuple(f for f in monomial if f[0] not in groups): coefficient})
        summands.append(replace_atoms(rest, values.get) * ring.monomial(kept))
    return ring.add(summands)


def substitute(poly: Poly, head: Head, value: Lookup) -> Poly:
    """Put a value for a leaf, at every depth."""
    ring = poly.ring
    done: dict[Atom, Poly] = {}

    def change(atom: Atom) -> Poly | None:
        if head not in atom.head.leaves:
            return None
        if atom not in done:
            done[atom] = (
                value(atom.indices)
                if atom.head == head
                else rebuild(ring, atom, lambda part: replace_atoms(part, change))
            )
        return done[atom]

    return replace_atoms(poly, change)


def lookup_in(entry: Poly, indices: Sequence[Index]) -> Lookup:
    return lambda actual: rename(entry, dict(zip(indices, actual, strict=True)))


def refresh(poly: Poly) -> Poly:
    """Build everything anew, in the light of what is known now."""
    ring = poly.ring
    done: dict[Atom, Poly | None] = {}

    def change(atom: Atom) -> Poly | None:
        if atom not in done:
            new = rebuild(ring, atom, lambda part: replace_atoms(part, change))
            done[atom] = None if new.atom == atom else new
        return done[atom]

    return settle(replace_atoms(poly, change))


def settle(poly: Poly) -> Poly:
    """Apply the rules about whole products, and write δᵢⱼxⱼ as δᵢⱼxᵢ."""
    ring = poly.ring
    if not any(a.head.kind == "delta" or a.head in ring.known.rules for a in poly.atoms()):
        return poly
    return ring.add(_settled(summand) for summand in poly.summands())


def _settled(summand: Poly) -> Poly:
    ring = summand.ring
    ((monomial, coefficient),) = summand.terms.items()
    for atom, _ in monomial:
        if atom.head.kind == "delta":
            keep, drop = sorted(atom.indices, key=lambda index: (index.value is None, index))
            rest = Poly(ring, {as_monomial(merged(monomial, [(atom, 1)], -1)): coefficient})
            if drop.value is None and drop in rest.indices():
                return settle(rename(rest, {drop: keep}) * ring.lift(atom))
    rewritten = matching.rewrite_once(ring, dict(monomial), ())
    return summand if rewritten is None else settle(rewritten[0] * coefficient)


def nested_atoms(poly: Poly, wanted: Callable[[Head], bool]) -> Iterator[Atom]:
    """The atoms whose heads are wanted, and those in their parts, the innermost first."""
    for atom in poly.atoms():
        if wanted(atom.head):
            for part in poly.ring.open(atom)[0]:
                yield from nested_atoms(part.entry, wanted)
            yield atom


def uses_of(poly: Poly, head: Head) -> list[Atom]:
    return [atom for atom in nested_atoms(poly, lambda h: head in h.leaves) if atom.head == head]
