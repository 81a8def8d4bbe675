"""Factoring: common factors of any sum, and rational functions of scalars through SymPy."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import Any

from derivations import terms as t
from derivations.algebra import SignName, sign_of
from derivations.rules.expanding import expanded
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    canonical,
    monomial,
    monomials,
    shortest,
    size,
    total,
    transposed,
)
from derivations.rules.moves import rule
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build


@lru_cache(maxsize=1 << 10)
def evident_sign(term: Term, context: Context) -> SignName | None:
    """The sign of a short term about which something is known; a long search is not worth it."""
    stated = {name for fact in context.facts for name in t.names_in(fact)}
    is_short = size(term) <= 20 and not stated.isdisjoint(t.names_in(term))
    return sign_of(term, context) if is_short else None


def common_scale(parts: Sequence[Monomial], shared_only: bool = False) -> Monomial:
    """The positive number and the scalar factors that all the monomials share.

    Unless `shared_only`, a denominator of any one of them counts too.
    """
    denominators = [part.coefficient.denominator for part in parts]
    below = gcd(*denominators) if shared_only else lcm(*denominators)
    number = Fraction(gcd(*(part.coefficient.numerator for part in parts)), below)
    tables = [{canonical(base): power for base, power in part.scalars} for part in parts]
    bases = {canonical(base): base for part in reversed(parts) for base, _ in part.scalars}
    shared = []
    for key, base in bases.items():
        powers = [table.get(key, Fraction()) for table in tables]
        power = min(powers) if min(powers) >= 0 or not shared_only else min(max(powers), Fraction())
        if power:
            shared.append((base, power))
    return Monomial(number, tuple(shared))


def positive_first(term: Term) -> Term:
    """b − a in place of −a + b, and b + c − 1 in place of −1 + b + c."""
    if isinstance(term, t.Add) and isinstance(term.terms[0], t.Neg):
        for place, summand in enumerate(term.terms):
            if not isinstance(summand, t.Neg):
                rest = (*term.terms[:place], *term.terms[place + 1 :])
                in_order = sorted(rest, key=lambda part: build.rational_value(part) is not None)
                return t.Add((summand, *in_order))
    return term


def _common_start(words: Sequence[Sequence[Term]]) -> tuple[Term, ...]:
    start: list[Term] = []
    for factors in zip(*words, strict=False):
        if any(canonical(factor) != canonical(factors[0]) for factor in factors):
            break
        start.append(factors[0])
    return tuple(start)


def _around(
    parts: Sequence[Monomial], left: tuple[Term, ...], right: tuple[Term, ...], context: Context
) -> Monomial:
    """The sum of the parts, with the words `left` and `right` taken out on either side."""
    middles = [replace(p, word=p.word[len(left) : len(p.word) - len(right)]) for p in parts]
    if any(middle.word for middle in middles):
        order = left[-1].shape.columns if left else right[0].shape.rows if right else t.ONE
        middles = [replace(middle, word=middle.word or (t.Identity(order),)) for middle in middles]
    inside = positive_first(total(middles, middles[0].term.shape, context))
    if isinstance(inside, t.Add) and all(isinstance(part, t.Symbol) for part in inside.terms):
        inside = t.Add(tuple(sorted(inside.terms, key=str)))
    if inside.shape.is_row and isinstance(inside, t.Add) and not inside.is_scalar:
        columns = (monomial(transposed(row, context)) for row in inside.terms)
        column = total(columns, inside.shape.transposed, context)
        inside = shortest(inside, column.T, ratio=0.99)
    return Monomial(word=left) * monomial(inside) * Monomial(word=right)


def factored(term: Term, context: Context, scalars_only: bool = False) -> Term:
    """A sum with its common scalars, and its common factors on the left and right, taken out."""
    parts = monomials(term)
    if len(parts) < 2:
        return term
    scale = common_scale(parts, shared_only=True)
    if all(part.coefficient < 0 for part in parts):
        scale = -scale
    parts = [part * scale**-1 for part in parts]
    if scalars_only:
        return (scale * _around(parts, (), (), context)).term
    left = _common_start([part.word for part in parts])
    right = _common_start([part.word[len(left) :][::-1] for part in parts])[::-1]
    return (scale * _around(parts, left, right, context)).term


def factored_in_groups(term: Term, context: Context) -> Term:
    """A sum of arrays in which the terms that start with the same factor are factored together."""
    groups: dict[Hashable, list[Monomial]] = {}
    for place, part in enumerate(monomials(term)):
        groups.setdefault(canonical(part.word[0]) if len(part.word) > 1 else place, []).append(part)
    joined = (factored(total(group, term.shape, context), context) for group in groups.values())
    return total(map(monomial, joined), term.shape, context)


def factored_rational(term: Term, context: Context) -> Term:
    """A scalar as one fraction of irreducible factors, each written as the term had it."""
    import sympy as sp

    atoms: dict[Hashable, Any] = {}
    expression = _to_sympy(term, atoms, context)
    back = {symbol: original._sympy_() for symbol, original in atoms.values()}
    written = [part for part in t.walk(term) if isinstance(part, t.Add) and part.is_scalar]
    known: dict[Any, Term] = {
        sp.expand(_to_sympy(part, atoms, context)): part for part in written[::-1]
    }
    result = Monomial()
    for polynomial, exponent in zip(sp.fraction(sp.cancel(expression)), (1, -1), strict=True):
        number, factors = sp.factor_list(polynomial)
        result *= Monomial(Fraction(number.p, number.q) ** exponent)
        for factor, power in factors:
            if factor not in known and -factor not in known:
                candidate = _from_polynomial(factor, back, context)
                if evident_sign(candidate, context) in ("negative", "nonpositive"):
                    known[-factor] = _from_polynomial(-factor, back, context)
                else:
                    known[factor] = candidate
            signed = monomial(known[factor]) if factor in known else -monomial(known[-factor])
            result *= signed ** (exponent * int(power))
    return _absorb_sign(result, context).term


def _from_polynomial(polynomial: Any, back: dict[Any, Any], context: Context) -> Term:
    from derivations.terms.sympy_input import from_sympy

    terms = [from_sympy(part.xreplace(back)) for part in polynomial.as_ordered_terms()]
    return positive_first(tidy(build.add(*terms), context))


def _absorb_sign(parts: Monomial, context: Context) -> Monomial:
    """q(1 − 2q) in place of −q(2q − 1)."""
    for place, (base, power) in reversed([*enumerate(parts.scalars)] * (parts.coefficient < 0)):
        mixed = isinstance(base, t.Add) and any(isinstance(s, t.Neg) for s in base.terms)
        if mixed and power == 1 and evident_sign(base, context) not in ("positive", "nonnegative"):
            flipped = positive_first(total((-p for p in monomials(base)), t.SCALAR, context))
            scalars = (*parts.scalars[:place], (flipped, UNIT), *parts.scalars[place + 1 :])
            return Monomial(-parts.coefficient, scalars)
    return parts


def _to_sympy(term: Term, atoms: dict[Hashable, Any], context: Context) -> Any:
    """A rational function whose symbols stand for everything that is not arithmetic."""
    import sympy as sp

    result = sp.S.Zero
    for parts in monomials(term):
        value = sp.Rational(*parts.coefficient.as_integer_ratio())
        for base, power in parts.scalars:
            if power.denominator != 1:
                base, power = Monomial(UNIT, ((base, power),)).term, UNIT
            if isinstance(base, t.Add):
                value *= _to_sympy(base, atoms, context) ** int(power)
            else:
                # Numbered in order of appearance, which SymPy then keeps when it prints a sum.
                fresh = sp.Symbol(f"a{len(atoms):04}"), base
                value *= atoms.setdefault(canonical(base, context), fresh)[0] ** int(power)
        result += value
    return result


def shortest_scalar(term: Term, context: Context) -> Term:
    """A scalar as it is, multiplied out or factored, whichever is least to read."""
    if not any(isinstance(part, t.Add) for part in t.walk(term)):
        return term
    return shortest(term, positive_first(expanded(term, context)), factored_rational(term, context))


@rule("factor")
def factor(term: Term, context: Context) -> Term | None:
    """ab + ac = a(b + c); a rational function of scalars is factored completely."""
    if not isinstance(term, t.Add):
        return None
    return factored_rational(term, context) if term.is_scalar else factored(term, context)


@rule("collect the terms in {all}")
def collect(term: Term, context: Context, *subjects: Term) -> Term | None:
    """XA + XB = X(A + B): the terms that hold each subject become one product."""
    if not isinstance(term, t.Add):
        return None
    groups: dict[object, list[Monomial]] = {}
    for place, part in enumerate(monomials(term)):
        groups.setdefault(_group(part, subjects) or place, []).append(part)
    if len(groups) == len(term.terms):
        return None
    joined = (monomial(factored(total(g, term.shape, context), context)) for g in groups.values())
    return total(map(_leading_sign_out, joined, groups.values()), term.shape, context)


def _group(part: Monomial, subjects: tuple[Term, ...]) -> object:
    for subject in subjects:
        if subject in part.word:
            return subject, None
        for base, power in part.scalars:
            if canonical(base) == canonical(subject):
                return subject, power
    return None


def _leading_sign_out(joined: Monomial, group: list[Monomial]) -> Monomial:
    """−X(I − P), not X(P − I), where the first term of the group was −X."""
    if group[0].coefficient > 0 or joined.coefficient < 0 or len(group) == 1:
        return joined
    context = Context()
    negated = total((-part for part in group), joined.term.shape, context)
    return -monomial(factored(negated, context))
