"""Other values with the same sign: what applying an increasing function to both sides gives."""

from __future__ import annotations

from collections.abc import Iterator

from derivations.algebra.forms import assuming, rational, signs
from derivations.algebra.forms.polynomials import HALF, Atom, Poly, magnitude
from derivations.algebra.forms.ring import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from derivations.algebra.inequalities import bounds
from derivations.algebra.scalars import functions, special

MOST_FORMS = 6
UNDOING = {"centred_cdf": "centred_quantile", "centred_quantile": "centred_cdf"}


def closure(poly: Poly) -> list[Poly]:
    first = assuming.stripped(poly)
    forms, seen = [first], {first.key}
    for form in forms:
        for other in map(assuming.stripped, equivalents(form)):
            if other.key not in seen and len(forms) < MOST_FORMS:
                seen.add(other.key)
                forms.append(other)
    return forms


def equivalents(poly: Poly) -> Iterator[Poly]:
    kinds = {atom.head.kind for atom in poly.atoms()}
    if "exp" in kinds:
        yield from _by_logarithm(poly)
    logs = bounds.logarithms(poly)
    if logs and all(magnitude(c) < 5 for c in logs.terms.values()):
        scale = min(magnitude(c) for c in logs.terms.values())
        yield functions.exp(poly / scale) - 1
    if "call" in kinds:
        yield from _by_quantile(poly)
    yield from _by_squaring(poly)


def _by_logarithm(poly: Poly) -> Iterator[Poly]:
    collected = poly.collect(rational.is_exponential)
    if len(collected) == 2:
        sides = {signs.sign(c): c * Poly(poly.ring, {m: 1}) for m, c in collected.items()}
        if sides.keys() == {POSITIVE, NEGATIVE}:
            yield functions.log_abs(sides[POSITIVE]) - functions.log_abs(sides[NEGATIVE])


def _by_quantile(poly: Poly) -> Iterator[Poly]:
    for atom in poly.atoms():
        powers, name = poly.powers_of(atom), str(atom.head.label)
        if name not in UNDOING or powers.keys() != {0, 1}:
            continue
        slope = signs.sign(powers[1])
        if slope in (POSITIVE, NEGATIVE):
            level = rational.cancel(-powers[0] / powers[1])
            if name == "centred_quantile" or all(
                signs.has(level * side + HALF, POSITIVE) for side in (1, -1)
            ):
                gap = poly.ring.argument(atom) - special.call(UNDOING[name], level)
                yield gap if slope == POSITIVE else -gap


def _by_squaring(poly: Poly) -> Iterator[Poly]:
    """a − b has the sign of a² − b² if neither is negative."""
    roots: dict[tuple[Atom, ...], list[Poly]] = {}
    for monomial, summand in zip(poly.terms, poly.summands(), strict=True):
        radicals = tuple(
            atom
            for atom, exponent in monomial
            if atom.head.kind == "abs" or (exponent.denominator == 2 and atom.head.kind != "exp")
        )
        roots.setdefault(radicals, []).append(summand)
    if not any(roots) or len(roots) not in (2, 3):
        return
    parts = [poly.ring.add(summands) for summands in roots.values()]
    first = poly.ring.add(part for part in parts if signs.has(part, NONNEGATIVE))
    second = poly - first
    if first and second and signs.has(second, NONPOSITIVE):
        yield first * first - second * second
