"""Orders of a formula's indices that do not depend on what the indices are called."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from derivations.algebra.forms.polynomials import Index, Tensor


def candidate_orders(parts: Sequence[Tensor], colours: dict[Index, int]) -> Iterator[list[Index]]:
    """Colour refinement; where it cannot tell indices apart, each of them is tried first."""
    colours = _refined(parts, colours)
    order = sorted(colours, key=colours.__getitem__)
    tie = next(
        (colours[a] for a, b in pairwise(order) if colours[a] == colours[b]),
        None,
    )
    if tie is None:
        yield order
        return
    for index in order:
        if colours[index] == tie:
            yield from candidate_orders(
                parts, {**colours, index: hash((tie, len(set(colours.values()))))}
            )


def _refined(parts: Sequence[Tensor], colours: dict[Index, int]) -> dict[Index, int]:
    classes = len(set(colours.values()))
    while classes < len(colours):
        marks = dict.fromkeys(colours, 0)
        for place, part in enumerate(parts):
            part.ring.spend(len(part.entry.terms))
            for monomial, coefficient in part.entry.terms.items():
                factors = []
                for atom, exponent in monomial:
                    seen = [colours[index] for index in atom.indices]
                    least = min([seen[k] for k in order] for order in atom.head.symmetries)
                    factors.append(hash((atom.head, 3 * exponent, *least)))
                term = hash((place, 3 * coefficient, *sorted(factors)))
                for (atom, _), factor in zip(monomial, factors, strict=True):
                    for position, index in enumerate(atom.indices):
                        orbit = min(order[position] for order in atom.head.symmetries)
                        marks[index] += hash((term, factor, orbit)) ** 2
        colours = {index: hash((colour, marks[index])) for index, colour in colours.items()}
        before, classes = classes, len(set(colours.values()))
        if classes <= before:
            break
    return colours
