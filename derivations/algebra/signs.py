"""The sign of a polynomial, from its terms, its factors and the facts that are known."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product

from derivations.algebra import (
    bounds,
    definite,
    matching,
    monotone,
    rational,
    rewriting,
    special,
    squares,
)
from derivations.algebra.polynomials import (
    IDEMPOTENT,
    Atom,
    Index,
    Monomial,
    NoProofError,
    Poly,
    Rational,
)
from derivations.algebra.ring import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Fact,
    Ring,
)
from derivations.terms import Label

GLANCE, SEARCH = 1, 3
"""How many facts and rearrangements deep a sign is sought, in passing and as a goal."""
MOST_TERMS_AT_A_GLANCE = 12
SINGLE = (NEGATIVE, ZERO, POSITIVE)


def negated(sign: int) -> int:
    return sign & ZERO | (sign & NEGATIVE) << 2 | (sign & POSITIVE) >> 2


def plus(first: int, second: int) -> int:
    nonzero = (first | second) & NONZERO
    return ANY if nonzero == NONZERO and ZERO not in (first, second) else nonzero | first & second


def times(first: int, second: int) -> int:
    result = (first | second) & ZERO
    return (
        result | (second if first & POSITIVE else 0) | (negated(second) if first & NEGATIVE else 0)
    )


def of_number(value: Rational) -> int:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else ZERO


def of_power(base: int, exponent: Rational) -> int:
    if exponent < 0:
        base = base & NONZERO or NONZERO
    if exponent.denominator == 1 and exponent % 2:
        return base
    return base & ZERO | (POSITIVE if base & NONZERO else 0)


def has(poly: Poly, wanted: int, depth: int = GLANCE + 1) -> bool:
    return not sign(poly, depth, wanted) & ~wanted


def sign(poly: Poly, depth: int = GLANCE + 1, wanted: int = 0) -> int:
    """The signs that a value can have; the search stops once they are all `wanted`."""
    if poly.number is not None:
        return of_number(poly.number)
    known = poly.ring.known.signs
    key = poly.key
    searched, result = known.get(key, (-1, ANY))
    if searched >= depth or result in SINGLE or not result & ~wanted:
        return result
    # Whoever asks again while this search runs gets what is known so far.
    known[key] = (SEARCH + 9, result)
    poly.ring.spend(len(poly.terms))
    for estimate in _estimates(poly, depth):
        result &= estimate
        if result in SINGLE or not result & ~wanted:
            depth = searched
            break
    known[key] = (depth, result or ZERO)
    return result or ZERO


def _estimates(poly: Poly, depth: int) -> Iterator[int]:
    ring = poly.ring
    yield termwise(poly)
    if len(poly.terms) <= 2 and _compares_labels(poly):
        yield NONZERO
    actual = without_stand_ins(poly)
    if actual is not poly:
        # Only a strict sign carries over to the values nearby.
        near = sign(actual, depth)
        yield ANY if near & ZERO else near
        moving = poly.leaves() - actual.leaves()
        if not any(moving & fact.value.leaves() for fact in ring.known.facts):
            return
    if depth <= 0 or (depth < SEARCH and len(poly.terms) > MOST_TERMS_AT_A_GLANCE * depth):
        return
    facts = list(facts_about(poly))
    if _is_unbounded(poly, facts):
        return
    yield from _by_facts(poly, facts, 1)
    coefficient, factors = rational.factorise(poly)
    if [exponent for _, exponent in factors] != [1]:
        signs = (of_power(sign(base, depth if e % 2 else GLANCE), e) for base, e in factors)
        yield reduce(times, signs, of_number(coefficient))
    elif factors[0][0].terms.keys() != poly.terms.keys():
        yield times(of_number(coefficient), sign(factors[0][0], depth))
    if depth > 1:
        yield from _by_facts(poly, facts, depth)
    if len(poly.terms) > 1:
        yield from bounds.estimates(poly, facts, depth)
        for form in monotone.equivalents(poly):
            yield sign(form, depth - (len(form.terms) > 2))
    if depth >= SEARCH:
        yield from squares.estimates(poly, depth)
        yield from _by_facts(poly, list(squares.cauchy_schwarz(poly)), depth)
        if len(ring.known.facts) and len(poly.terms) > 1:
            yield from _by_multiples(poly, facts)


def _is_unbounded(poly: Poly, facts: Sequence[Fact]) -> bool:
    """Whether the search is hopeless, as the value is linear in a symbol that nothing bounds."""
    atoms = poly.atoms()
    return any(
        atom.head.kind == "leaf"
        and atom.head not in poly.ring.leaf_signs
        and [m for m in poly.terms if atom in dict(m)] == [((atom, 1),)]
        and not any(atom.head in other.head.leaves for other in atoms if other.head != atom.head)
        and not any(atom in fact.value.atoms() for fact in facts)
        for atom in atoms
    )


def is_label(atom: Atom) -> bool:
    return isinstance(atom.head.label, Label)


def _compares_labels(poly: Poly) -> bool:
    """Whether it is a label less a number or another label."""
    atoms = poly.atoms()
    if not all(map(is_label, atoms)):
        return False
    slopes = sorted(poly.terms.get(((atom, 1),), 0) for atom in atoms)
    return slopes in ([1], [-1], [-1, 1]) and len(poly.terms.keys() - {()}) == len(atoms)


def termwise(poly: Poly) -> int:
    result = ZERO
    for monomial, coefficient in poly.terms.items():
        result = plus(
            result,
            times(
                of_number(coefficient),
                of_monomial(poly.ring, monomial, len(poly.terms) == 1 and coefficient == 1),
            ),
        )
        if result == ANY:
            break
    return result


def of_monomial(ring: Ring, monomial: Monomial, alone: bool = False) -> int:
    result = POSITIVE
    for atom, exponent in monomial:
        itself = alone and len(monomial) == 1 and exponent == 1
        if itself or atom.head.kind in ("group", "exp", "prime"):
            base = _intrinsic(ring, atom)
        else:
            base = sign(ring.lift(atom))
        result = times(result, of_power(base, exponent))
    return result


def _intrinsic(ring: Ring, atom: Atom) -> int:
    head = atom.head
    if head.kind in ("exp", "prime"):
        return POSITIVE
    if head.kind in IDEMPOTENT or head.kind == "mass":
        return NONNEGATIVE
    if head.kind == "leaf":
        return ring.leaf_signs.get(head, ANY)
    if head.kind == "value":
        sort = atom.indices[0].sort
        lowest = ANY if sort is None or sort.lower is None else sign(sort.lower)
        return plus(lowest, NONNEGATIVE)
    if head.kind == "sum":
        return squares.of_sum(ring, atom)
    if head.kind not in ("group", "abs", "log", "call", "det", "product", "power"):
        return ANY
    first = ring.open(atom)[0][0]
    if head.kind == "det":
        if definite.is_positive(first, strictly=True):
            return POSITIVE
        return NONZERO if definite.is_invertible(first) else ANY
    inner = sign(first.entry)
    if head.kind == "group" or head.label in special.INCREASING_AND_ODD:
        return inner
    if head.kind == "abs":
        return of_power(inner, 2)
    if head.kind == "log":
        if not inner & NEGATIVE:
            return sign(first.entry - 1)
        return ANY if inner & POSITIVE else sign(-first.entry - 1)
    if head.kind == "call":
        return POSITIVE if head.label == "gamma" and inner == POSITIVE else ANY
    return inner | POSITIVE if not inner & NEGATIVE else NONZERO | inner & ZERO


def facts_about(poly: Poly) -> Iterator[Fact]:
    """The facts that share an atom with a polynomial, at its indices."""
    ring = poly.ring
    atoms = poly.atoms()
    present = set(atoms)
    for fact in ring.known.facts:
        own = fact.value.atoms()
        if not fact.variables:
            if not present.isdisjoint(own):
                yield fact
            continue
        bindings = {
            tuple(sorted(binding.items())): binding
            for pattern, atom in product(own, atoms)
            for binding in matching.match_atom(ring, pattern, atom, fact.variables, {})
            if len(binding) == len(fact.variables)
        }
        for binding in bindings.values():
            yield Fact(rewriting.rename(fact.value, binding), fact.sign)
    for atom in atoms:
        yield from bounds.standard_facts(ring, atom)
        if atom.head.kind == "sum" and len(atom.head.bound) == 1:
            yield from bounds.terms_of_sum(poly, atom)


def _by_facts(poly: Poly, facts: Sequence[Fact], depth: int) -> Iterator[int]:
    """Take away the multiple of a fact that cancels a term."""
    for fact in facts:
        shared = (m for m in fact.value.terms if m and m in poly.terms)
        for ratio in {Fraction(poly.terms[m], fact.value.terms[m]): None for m in shared}:
            rest = poly - fact.value * ratio
            if fact.sign != NONZERO or not rest:
                yield plus(times(of_number(ratio), fact.sign), sign(rest, depth - 1))


def _by_multiples(poly: Poly, facts: Sequence[Fact]) -> Iterator[int]:
    """The same, with a monomial of known sign as the multiplier."""
    ring = poly.ring
    for fact in facts:
        if len(fact.value.terms) < 2 or fact.sign == NONZERO:
            continue
        lead = max(fact.value.terms, key=len)
        for summand in poly.summands():
            (monomial,) = summand.terms
            if all(dict(monomial).get(atom, 0) >= e > 0 for atom, e in lead) and monomial != lead:
                ratio = summand / Poly(ring, {lead: fact.value.terms[lead]})
                multiple = times(termwise(ratio), fact.sign)
                if multiple != ANY:
                    yield plus(multiple, sign(poly - fact.value * ratio, GLANCE))


def without_stand_ins(poly: Poly) -> Poly:
    for head, (indices, value) in reversed(poly.ring.stand_ins.items()):
        poly = rewriting.substitute(poly, head, rewriting.lookup_in(value, indices))
    return poly


def stripped(poly: Poly) -> Poly:
    """A value with the same sign, without the factors that are known to be positive or negative."""
    ring = poly.ring
    coefficient, factors = rational.factorise(rewriting.settle(poly))
    kept = [ring.number((coefficient > 0) - (coefficient < 0))]
    for base, exponent in factors:
        known = of_power(sign(base), exponent)
        if known == NEGATIVE:
            kept.append(-ring.one)
        elif known != POSITIVE:
            even = exponent.denominator == 1 and exponent % 2 == 0
            kept.append(base * base if even else base)
    return ring.multiply(kept)


def assume(poly: Poly, wanted: int, variables: Sequence[Index] = ()) -> bool:
    """Note a sign, in each of the forms that it can take. False if it cannot be so."""
    ring = poly.ring
    poly = rewriting.settle(poly)
    before = sign(poly)
    if not before & wanted:
        return False
    if not before & ~wanted:
        return True
    wanted &= before
    forms = {form.key: form for form in (poly, *monotone.closure(poly))}
    facts = [(form, wanted) for form in forms.values()]
    factors = rational.factorise(poly)[1]
    if not wanted & ZERO and len(factors) > 1:
        facts += [(base, NONZERO) for base, _ in factors if sign(base) & ZERO]
    for value, known in facts:
        used = tuple(index for index in variables if index in value.indices())
        ring.known.facts.append(Fact(value, known, used))
    _forget_doubts(ring)
    return True


def _forget_doubts(ring: Ring) -> None:
    signs = ring.known.signs
    for key, (_, result) in signs.items():
        signs[key] = (-1, result)


def require(poly: Poly, wanted: int) -> None:
    """Note what a term needs in order to be defined, at every value of its running indices."""
    ring = poly.ring
    poly = without_stand_ins(poly)
    running = [index for index in poly.indices() if index.sort is not None]
    if has(poly, wanted):
        return
    ring.required.append(Fact(poly, wanted))
    if not assume(poly, wanted, () if ring.known.depth else running):
        raise NoProofError


def note(poly: Poly, known: int) -> None:
    """Keep a sign that is plain from how a value was written, and no longer from its terms."""
    ring = poly.ring
    if len(poly.terms) > 1:
        running = tuple(index for index in poly.indices() if index.sort is not None)
        ring.known.facts.append(Fact(poly, known, () if ring.known.depth else running))
        ring.known.signs[poly.key] = (-1, known)
