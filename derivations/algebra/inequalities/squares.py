"""Finding squares in what has been multiplied out."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations

from derivations.algebra.calculus import differentials, integrals
from derivations.algebra.forms import assuming, rational, rewriting, signs, sums
from derivations.algebra.forms.polynomials import (
    HALF,
    IDEMPOTENT,
    Atom,
    Index,
    Monomial,
    Poly,
    Sort,
    Tensor,
)
from derivations.algebra.forms.ring import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Fact,
    Ring,
)
from derivations.algebra.inequalities import bounds
from derivations.algebra.linear import inverses, matrices, ranks

MOST_CUT = 4


def of_sum(ring: Ring, atom: Atom) -> int:
    """The sign of a sum, from its terms or because its network is its own mirror image."""
    (body,), bound = ring.open(atom)
    result = _summed(signs.sign(body.entry), bound)
    if result not in signs.SINGLE and len(bound) > 1:
        stated = {
            other.head
            for fact in ring.known.facts
            if fact.variables
            for other in fact.value.atoms()
        }
        for index in bound if any(head.kind == "sum" for head in stated) else ():
            inner = sums.total(body.entry, [other for other in bound if other != index])
            result &= _summed(signs.sign(inner), [index])
    if result != ANY:
        return result
    names = dict(zip(atom.head.bound, bound, strict=True))
    for mirror in atom.head.mirrors:
        image = {names[old]: names[new] for old, new in mirror.items() if old != new}
        if image and all(image[new] == old for old, new in image.items()):
            result &= _mirrored(ring, next(iter(body.entry.terms)), image)
    return result


def _summed(sign: int, bound: list[Index]) -> int:
    """The sign of a sum whose terms have a sign."""
    filled = all(i.sort is not None and signs.has(i.sort.count, POSITIVE) for i in bound)
    return signs.plus(sign, sign) | (0 if filled else ZERO)


def _mirrored(ring: Ring, factors: Monomial, image: dict[Index, Index]) -> int:
    """The sign of Σ w·fᵀPf, where the mirror swaps the two copies of f."""
    fixed, halves = [], []
    for atom, exponent in factors:
        moved = [index for index in atom.indices if index in image]
        if not moved:
            fixed.append((atom, exponent))
        elif len(moved) == 2 and image[moved[0]] == moved[1] and exponent == 1:
            if ranks.of_link(Tensor(ring.lift(atom), *moved)) & NEGATIVE:
                return ANY
        else:
            halves.append((atom, exponent))
    for _, joints in sums.components(tuple(halves), image):
        if any(image[index] in joints for index in joints):
            return ANY
    return signs.times(signs.sign(ring.monomial(tuple(fixed)), 0), NONNEGATIVE)


def estimates(poly: Poly, depth: int) -> Iterator[int]:
    core = rational.split(poly)
    scale = signs.times(
        signs.of_number(core.coefficient), signs.sign(poly.ring.monomial(core.content), 0)
    )
    if scale != ANY:
        for estimate in _completed_squares(core.core, depth):
            yield signs.times(scale, estimate)
    yield from _by_lowest_point(poly, depth)
    for body, shared in under_one_sum(poly):
        yield _summed(signs.sign(body, depth), shared)
        yield _by_jensen(body, shared, depth)


def _by_lowest_point(poly: Poly, depth: int) -> Iterator[int]:
    """Complete the square in a vector: a definite quadratic is at least its value at the vertex."""
    ring = poly.ring
    for head in sorted(poly.leaves()):
        if len(head.symmetries[0]) != 1 or not integrals.is_polynomial(poly, head):
            continue
        uses = rewriting.uses_of(poly, head)
        sort = uses[0].indices[0].sort
        if sort is None or any(
            use.indices[0].sort != sort or use.indices[0] in poly.indices() for use in uses
        ):
            continue
        frame = matrices.blank(ring, sort, sort)
        slope = differentials.partial(poly, head, frame.axes[:1])
        curvature = frame.holding(differentials.partial(slope, head, frame.axes[1:]))
        side = ANY if curvature.entry.mentions(head) else ranks.by_words(curvature)
        if side in (POSITIVE, NEGATIVE):
            constant, linear = (
                rewriting.substitute(p, head, lambda _: ring.zero) for p in (poly, slope)
            )
            vector = Tensor(linear, frame.row)
            drop = matrices.multiply(vector.T, inverses.inverse(curvature), vector).entry / 2
            yield signs.plus(side | ZERO, signs.sign(constant - drop, depth))
            return


def _by_jensen(body: Poly, shared: list[Index], depth: int) -> int:
    """Bound the logarithms under a weighted sum by their tangent, and sum again."""
    ring, result = body.ring, ANY
    weighted = body.collect(lambda atom: atom.head.kind == "log")
    weight = next((factor for logs, factor in weighted.items() if logs), None)
    if weight is None or any(atom.head.kind in IDEMPOTENT for atom in body.atoms()):
        return result
    with ring.case():
        # No case switches these logarithms off, so each of them is defined.
        for logs in weighted:
            for atom, _ in logs:
                assuming.assume(ring.argument(atom), NONZERO)
        weight = max(weight, -weight, key=signs.sign)
        if signs.has(weight, POSITIVE):
            for tangent, gap in bounds.tangents(rational.cancel(body / weight)):
                bound = sums.total(tangent * weight, shared)
                result &= signs.plus(gap, signs.sign(bound, depth - 1))
    return result


def _completed_squares(poly: Poly, depth: int) -> Iterator[int]:
    """at² + bt + c is a(t + b/2a)² + (4ac − b²)/4a."""
    for atom in poly.atoms():
        powers = poly.powers_of(atom)
        top = max(powers)
        half = Fraction(top, 2)
        if (
            top > 0
            and half in powers
            and powers.keys() <= {0, half, top}
            and (top % 2 == 0 or signs.has(poly.ring.lift(atom), NONNEGATIVE))
        ):
            a, b, c = powers[top], powers[half], powers.get(0, poly.ring.zero)
            leading = signs.sign(a)
            if leading in (POSITIVE, NEGATIVE):
                remainder = signs.sign(a * c * 4 - b * b, depth)
                yield signs.times(leading, signs.plus(NONNEGATIVE, remainder))
                return


def _opened(poly: Poly, sort: Sort) -> list[tuple[Poly, list[Index], list[Index]]]:
    """Each term with its sums over a sort opened: its body, those indices, and the other ones."""
    found = []
    for monomial, coefficient in poly.terms.items():
        body, bound = sums.unpack(
            poly.ring, monomial, lambda a: any(i.sort == sort for i in a.head.bound)
        )
        mine = [index for index in bound if index.sort == sort]
        found.append((body * coefficient, mine, [index for index in bound if index not in mine]))
    return found


def _weights(
    ring: Ring, terms: list[tuple[Poly, list[Index], list[Index]]], index: Index
) -> list[Poly]:
    """Weights that sum to one: even ones, and those that a factor of the terms suggests."""
    assert index.sort is not None
    found = [index.sort.count**-1] if signs.has(index.sort.count, POSITIVE) else []
    body, mine, others = max(terms, key=lambda term: len(term[1]))
    for atom in body.atoms():
        if [i for i in atom.indices if i in mine or i in others] == mine[:1]:
            weight = rewriting.rename(ring.lift(atom), {mine[0]: index})
            whole = sums.total(weight, [index])
            if signs.has(weight, NONNEGATIVE) and signs.has(whole, POSITIVE):
                found.insert(0, weight / whole)
    return found


def under_one_sum(poly: Poly) -> Iterator[tuple[Poly, list[Index]]]:
    """Bodies whose sum over one index, or over two, is a positive multiple of the polynomial."""
    for sort in {i.sort: None for a in poly.atoms() if a.head.kind == "sum" for i in a.head.bound}:
        if sort is not None:
            yield from _under_one_sum(poly, sort)


def _under_one_sum(poly: Poly, sort: Sort) -> Iterator[tuple[Poly, list[Index]]]:
    ring = poly.ring
    terms = _opened(poly, sort)
    shared = [ring.index(sort) for _ in range(max(len(mine) for _, mine, _ in terms))]
    if not 1 <= len(shared) <= 2:
        return
    even = all(len(mine) == len(shared) for _, mine, _ in terms)
    for weight in [ring.one] if even else _weights(ring, terms, shared[0]):
        bodies = []
        for body, mine, others in terms:
            for order in permutations(shared):
                padding = [rewriting.rename(weight, {shared[0]: i}) for i in order[len(mine) :]]
                moved = rewriting.rename(body, dict(zip(mine, order, strict=False)))
                bodies.append(ring.multiply([sums.total(moved, others), *padding]))
        yield ring.add(bodies), shared


def cauchy_schwarz(poly: Poly) -> Iterator[Fact]:
    """|Σfg| ≤ √(Σf²)√(Σg²), for each way to cut one of the sums in two."""
    ring = poly.ring
    sums_used = [atom for atom in poly.atoms() if atom.head.kind == "sum"]
    for atom in sums_used if len(sums_used) > 1 else ():
        (body,), bound = ring.open(atom)
        (factors,) = body.entry.terms
        for chosen in combinations(factors, 1) if 1 < len(factors) <= MOST_CUT else ():
            halves = [
                Poly(ring, {m: 1}) for m in (chosen, tuple(f for f in factors if f not in chosen))
            ]
            shared = [i for i in bound if all(i in half.indices() for half in halves)]
            vectors = [
                sums.total(h, [i for i in bound if i in h.indices() and i not in shared])
                for h in halves
            ]
            first, second = (sums.total(vector * vector, shared) for vector in vectors)
            if set((first * second).atoms()) <= set(sums_used):
                value, limit = ring.lift(atom), first**HALF * second**HALF
                gaps = (first * second - value * value, limit - value, limit + value)
                yield from (Fact(gap, NONNEGATIVE) for gap in gaps)
