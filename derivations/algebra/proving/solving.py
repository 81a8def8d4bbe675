"""Ways to read an equation as a rule that removes something."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derivations.algebra.calculus import differentials, integrals
from derivations.algebra.forms import rational, rewriting, signs, sums
from derivations.algebra.forms.polynomials import (
    Atom,
    Head,
    Index,
    Monomial,
    Poly,
    Tensor,
    as_monomial,
)
from derivations.algebra.forms.ring import NONZERO, Rule
from derivations.algebra.linear import inverses, matrices, ranks


def _rule(lead: Monomial, result: Poly, axes: Sequence[Index]) -> Rule | None:
    """The rule lead → result, unless the result would bring the lead back."""
    ring = result.ring
    lone = len(lead) == 1 and lead[0][1] == 1
    opened, private = sums.unpack(
        ring, lead, lambda atom: lone or not set(axes).isdisjoint(atom.indices)
    )
    if list(opened.terms.values()) != [1]:
        return None
    present = set(opened.indices())
    if any(axis not in present for axis in result.indices() if axis in axes):
        return None
    variables = tuple(axis for axis in axes if axis in present)
    (pattern,) = opened.terms
    if len(pattern) == 1 and not private and pattern[0][1] == 1:
        target = pattern[0][0]
        for atom in rewriting.nested_atoms(result, lambda head: target.head.leaves <= head.leaves):
            if atom == target or (variables and atom.head == target.head):
                return None
    leaves = opened.leaves()
    anchored = tuple(
        variable
        for variable in variables
        if any(
            leaves <= term.leaves() and variable not in term.indices() for term in result.summands()
        )
    )
    return Rule(pattern, tuple(private), variables, result, anchored)


def _weight(monomial: Monomial) -> tuple[bool, int, int]:
    """Rules go from heavy to light: moments first, and then the longest products."""
    random = any(atom.head.kinds & {"mass", "apply", "extremum"} for atom, _ in monomial)
    longest = max((matrices.length(((atom, 1),)) for atom, _ in monomial), default=0)
    return random, longest, matrices.length(monomial)


def by_products(value: Poly, axes: Sequence[Index]) -> Iterator[Rule]:
    """Rules that remove one product, the heaviest first."""
    ring = value.ring
    moving = set(axes) & set(value.indices())
    options: dict[Monomial, Poly] = {}
    if moving:
        options = value.collect(lambda atom: not moving.isdisjoint(atom.indices))
    else:
        for atom in value.atoms():
            powers = value.powers_of(atom)
            if max(powers) > 0 and min(powers) >= 0 and atom.head.kind not in ("prime", "group"):
                options[((atom, max(powers)),)] = powers[max(powers)]
        options |= {m: ring.number(c) for m, c in value.terms.items() if len(m) > 1}
    for lead in sorted(options, key=_weight, reverse=True):
        factor = options[lead]
        if any(e > 0 for _, e in lead) and not _is_constant(lead) and signs.has(factor, NONZERO):
            result = rational.shortest((factor * Poly(ring, {lead: 1}) - value) / factor)
            rule = _rule(lead, result, axes)
            if rule is not None:
                yield rule


def _is_constant(monomial: Monomial) -> bool:
    return all(
        not atom.head.leaves or atom.head.label == "pi" or signs.is_label(atom)
        for atom, _ in monomial
    )


def by_unknowns(value: Poly, axes: Sequence[Index], first: Sequence[Head] = ()) -> Iterator[Rule]:
    """Rules that give a symbol, or a member of a family, in which the equation is linear."""
    leaves = sorted(value.leaves(), key=lambda head: (head not in first, head))
    for head in leaves:
        if integrals.is_polynomial(value, head):
            rule = _solved(value, tuple(axes), rewriting.uses_of(value, head))
            if rule is not None:
                yield rule


def _solved(value: Poly, axes: tuple[Index, ...], uses: list[Atom]) -> Rule | None:
    ring, example = value.ring, uses[0]
    head, cut = example.head, len(example.indices) - len(axes)
    member = example.indices[:cut]
    outside = set(value.indices()) - set(axes)
    if cut < 0 or len(axes) > 2 or not outside.issuperset(member) or _is_constant(((example, 1),)):
        return None
    if any(atom.indices[:cut] != member for atom in uses):
        return None
    unknown = ring.temporary(len(axes))
    plain = rewriting.substitute(value, head, lambda i: rewriting.leaf(ring, unknown, i[cut:]))
    for order in (axes, axes[::-1])[: max(len(axes), 1)]:
        own = tuple(ring.index(axis.sort) for axis in order)
        slope = differentials.partial(plain, unknown, own)
        if slope.mentions(unknown):
            return None
        if not _has_sorts(uses, cut, own):
            continue
        sides = _separated(slope, list(zip(order, own, strict=True)))
        if sides is not None and all(map(ranks.is_invertible, sides)):
            result = -rewriting.substitute(plain, unknown, lambda _: ring.zero)
            for place, side in enumerate(sides):
                if not side.axes:
                    result = rational.shortest(result / side.entry)
                else:
                    undone = inverses.inverse(side).at(own[place], order[place])
                    result = sums.total(undone * result, [order[place]])
            return Rule(((ring.atom(head, member + own), 1),), (), own, result)
    return None


def _has_sorts(uses: list[Atom], cut: int, own: tuple[Index, ...]) -> bool:
    return all([i.sort for i in atom.indices[cut:]] == [i.sort for i in own] for atom in uses)


def _separated(slope: Poly, pairs: list[tuple[Index, Index]]) -> list[Tensor] | None:
    """The map X ↦ LXRᵀ as its matrices L and R, if it is of that form."""
    if len(pairs) < 2:
        return [Tensor(slope, *(pairs[0] if pairs else ()))]
    first, second = (set(pair) for pair in pairs)
    grouped = slope.collect(lambda atom: not second.isdisjoint(atom.indices))
    if any(not first.isdisjoint(atom.indices) for monomial in grouped for atom, _ in monomial):
        return None
    left = next(iter(grouped.values()), None)
    if left is None:
        return None
    lead = as_monomial({a: e for a, e in next(iter(left.terms)) if not first.isdisjoint(a.indices)})
    parts = slope.collect(lambda atom: not first.isdisjoint(atom.indices))
    corner = left.collect(lambda atom: not first.isdisjoint(atom.indices))[lead]
    if not signs.has(corner, NONZERO):
        return None
    right = parts[lead] / corner
    if not rational.is_zero(left * right - slope):
        return None
    return [Tensor(left, *pairs[0]), Tensor(right, *pairs[1])]
