"""Sets of signs, their arithmetic, and asking which of them a polynomial can have."""

from __future__ import annotations

from derivations.algebra.forms.polynomials import (
    Atom,
    Poly,
    Rational,
)
from derivations.algebra.forms.ring import (
    ANY,
    NEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
)
from derivations.terms import Label

GLANCE, SEARCH = 1, 3
"""How many facts and rearrangements deep a sign is sought, in passing and as a goal."""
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
    top = value.numerator
    return POSITIVE if top > 0 else NEGATIVE if top < 0 else ZERO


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
    if (number := poly.number) is not None:
        return of_number(number)
    known = poly.ring.known.signs
    key = poly.key
    searched, result = known.get(key, (-1, ANY))
    if searched >= depth or result in SINGLE or not result & ~wanted:
        return result
    # Whoever asks again while this search runs gets what is known so far.
    known[key] = (SEARCH + 9, result)
    poly.ring.spend(len(poly.terms))
    for estimate in poly.ring.recursion.sign_estimates(poly, depth):
        result &= estimate
        if result in SINGLE or not result & ~wanted:
            depth = searched
            break
    known[key] = (depth, result or ZERO)
    return result or ZERO


def is_label(atom: Atom) -> bool:
    return isinstance(atom.head.label, Label)
