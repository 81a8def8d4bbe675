"""Equations and inequalities with several roots: products, powers and quadratics."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import cmp_to_key
from itertools import pairwise
from math import isqrt

from derivations import terms as t
from derivations.algebra import prove
from derivations.rules.expanding import expanded
from derivations.rules.factoring import factored_rational, positive_first
from derivations.rules.linear_forms import contains
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    canonical,
    is_zero,
    monomial,
    monomials,
    total,
)
from derivations.rules.moves import NotApplicable, Rewrite, Unproved, holds, rule, strict_sign
from derivations.rules.relations import as_relation, stated
from derivations.rules.simplifying import simplified
from derivations.rules.tidy import tidy
from derivations.terms import FLIPPED, Context, Relation, Sign, Term, build

_LARGEST_FACTORED = 10**10
_OPPOSITE: dict[Sign, Sign] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "="}


def coefficients(term: Term, unknown: Term, context: Context) -> dict[Fraction, Term] | None:
    """The coefficient of each power of a scalar unknown, if it occurs in no other way."""
    key, groups = canonical(unknown), dict[Fraction, list[Monomial]]()
    opened = expanded(term, context, lambda f: canonical(f) != key and contains(f, unknown))
    for parts in monomials(opened):
        fixed, moving = parts.partition(lambda base: contains(base, unknown))
        if moving.word or any(canonical(base) != key for base, _ in moving.scalars):
            return None
        groups.setdefault(sum((k for _, k in moving.scalars), Fraction()), []).append(fixed)
    return {k: positive_first(total(group, t.SCALAR, context)) for k, group in groups.items()}


def square_root(term: Term, context: Context) -> Term:
    """The root, with the squares of numbers and of positive factors taken out."""
    parts = monomial(term)
    if not 0 < parts.coefficient.numerator * parts.coefficient.denominator < _LARGEST_FACTORED:
        return t.ZERO if is_zero(term) else build.sqrt(term)

    def square_part(whole: int) -> int:
        return next(root for root in range(isqrt(whole), 0, -1) if whole % root**2 == 0)

    number = Fraction(*map(square_part, parts.coefficient.as_integer_ratio()))
    squares = ((b, k / 2) for b, k in parts.scalars if k % 2 == 0 and prove(b >= 0, context))
    outside = Monomial(number, tuple(squares))
    rest = parts * outside**-2
    if rest.coefficient == 1 and rest.scalars and all(power < 0 for _, power in rest.scalars):
        return (outside * monomial(build.sqrt((rest**-1).term)) ** -1).term
    return (outside * monomial(build.sqrt(rest.term))).term


def _quadratic_roots(powers: dict[Fraction, Term], context: Context) -> tuple[list[Term], Term]:
    """The real roots, and the condition under which they are all."""
    c, b, a = (powers.get(Fraction(k), t.ZERO) for k in range(3))
    discriminant = simplified(b**2 - 4 * a * c, context)
    if holds(discriminant < 0, context):
        return [], discriminant < 0
    for need in (Relation(a, "!=", t.ZERO), discriminant >= 0):
        if not holds(need, context):
            raise Unproved(f"the quadratic formula needs the hypothesis {need}", need)
    root = square_root(discriminant, context)
    roots = [simplified((-b + sign * root) / (2 * a), context) for sign in (-1, 1)]
    return list(dict.fromkeys(roots)), discriminant >= 0


@rule("the quadratic formula", reach="whole", tidies=False)
def quadratic_formula(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """ax² + bx + c = 0 is x = (−b ± √(b² − 4ac))/2a."""
    relation = as_relation(term)
    if relation is None or relation.sign != "=" or not relation.left.is_scalar:
        return None
    powers = coefficients(tidy(relation.left - relation.right, context), unknown, context)
    if powers is None or 2 not in powers or not set(powers) <= {0, 1, 2}:
        return None
    roots, condition = _quadratic_roots(powers, context)
    if not roots:
        raise NoSolution("its discriminant is negative, so there is no real solution")
    after = either([build.equal(unknown, root) for root in roots])
    return Rewrite(after, conditions=stated(condition, Relation(powers[Fraction(2)], "!=", t.ZERO)))


class NoSolution(NotApplicable):
    """Nothing satisfies the line."""


def either(alternatives: list[Term]) -> Term:
    flat = (p for a in alternatives for p in (a.parts if isinstance(a, t.Or) else (a,)))
    parts = tuple(dict.fromkeys(flat))
    return parts[0] if len(parts) == 1 else t.Or(parts)


@rule("either sign", reach="whole")
def split_by_sign(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """u² = c² and |u| = c are u = ±c; with <, they are −c < u < c."""
    relation = as_relation(term)
    if relation is None or contains(relation.right, unknown) or not relation.left.is_scalar:
        return None
    level = relation.right
    match relation.left:
        case t.Call("abs", (inner,)):
            bound, reason = level, None
        case t.Pow(inner, t.TWO):
            bound, reason = square_root(level, context), "take square roots"
        case t.Pow(inner, t.Number(power)) if power % 2 == 0:
            bound, reason = level ** build.number(1 / power), "take roots"
        case _:
            return None
    if holds(level < 0, context):
        if relation.sign in (">", ">="):
            return Rewrite(t.Within(unknown, t.REALS), "the left side is never negative")
        raise NoSolution(f"{relation.left} is never negative, so there is no solution")
    if not holds(level >= 0, context):
        raise Unproved(f"solving {relation} needs the hypothesis {level >= 0}", level >= 0)
    below = Relation(inner, FLIPPED[relation.sign], tidy(-bound, context))
    above = Relation(inner, relation.sign, bound)
    after = t.And((below, above)) if relation.sign in ("<", "<=") else either([below, above])
    return Rewrite(after, reason, stated(level >= 0))


@rule("a product is zero when a factor is", reach="whole")
def zero_product(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """ab/c = 0 is a = 0 or b = 0; a factor that is never zero drops out."""
    relation = as_relation(term)
    if relation is None or relation.sign != "=" or not is_zero(relation.right):
        return None
    parts = monomial(relation.left)
    if parts.word or not parts.coefficient or parts.scalars == ((relation.left, UNIT),):
        return None
    factors = [base for base, power in parts.scalars if power > 0]
    roots: list[Term] = []
    dropped: list[Term] = []
    for factor in factors:
        nonzero = Relation(factor, "!=", t.ZERO)
        # Samples never hit a root, so only a proof or a sign rules out one in the unknown.
        if strict_sign(factor, context) or (prove if contains(factor, unknown) else holds)(
            nonzero, context
        ):
            dropped.append(nonzero)
        else:
            roots.append(build.equal(factor, 0))
    if not roots:
        raise NoSolution(f"{relation.left} is never zero, so there is no solution")
    return Rewrite(either(roots), conditions=stated(*dropped))


@rule("factor", reach="whole", tidies=False)
def factor_to_zero(term: Term, context: Context, unknown: Term) -> Term | None:
    """a = b is a − b = 0, with the difference factored."""
    relation = as_relation(term)
    if relation is None or not relation.left.is_scalar or not relation.right.is_scalar:
        return None
    difference = factored_rational(relation.left - relation.right, context)
    moving = [pair for pair in monomial(difference).scalars if contains(pair[0], unknown)]
    if len(moving) == 1 and moving[0][1] == 1 and isinstance(moving[0][0], t.Add):
        return None
    return Relation(difference, relation.sign, t.ZERO)


def ascending(points: list[Term], context: Context) -> list[Term]:
    def order(first: Term, second: Term) -> int:
        if holds(first < second, context):
            return -1
        if holds(first > second, context):
            return 1
        raise NotApplicable(f"it needs a hypothesis that puts {first} and {second} in order")

    return sorted(points, key=cmp_to_key(order))


def _linear_factors(
    parts: Monomial, unknown: Term, context: Context
) -> tuple[int, dict[Term, int]] | None:
    """The sign far to the right, and the order of each zero or pole."""
    sign, orders = (1 if parts.coefficient > 0 else -1), dict[Term, int]()
    for base, power in parts.scalars:
        leading, roots = strict_sign(base, context), []
        if leading is None:
            powers = coefficients(base, unknown, context)
            if powers is None or power.denominator != 1 or not set(powers) <= {0, 1, 2}:
                return None
            leading = strict_sign(powers[max(powers)], context)
            if max(powers) == 2:
                roots = _quadratic_roots(powers, context)[0]
                roots *= 2 if len(roots) == 1 else 1
            elif max(powers) == 1:
                roots = [simplified(-powers.get(Fraction(), t.ZERO) / powers[UNIT], context)]
        if leading is None:
            return None
        sign *= leading if power % 2 else 1
        for root in roots:
            orders[root] = orders.get(root, 0) + int(power)
    return sign, orders


@rule("the sign changes at each simple root", reach="whole", tidies=False)
def sign_chart(term: Term, context: Context, unknown: Term) -> Term | None:
    """A product of linear and quadratic factors keeps its sign between its zeros and poles."""
    relation = as_relation(term)
    if relation is None or relation.sign == "=" or not relation.left.is_scalar:
        return None
    difference = tidy(relation.left - relation.right, context)
    found = _linear_factors(monomial(difference), unknown, context)
    if found is None:
        return None
    sign, orders = found
    wanted, closed = (1 if relation.sign in (">", ">=") else -1), relation.sign in ("<=", ">=")
    sign *= -1 if sum(orders.values()) % 2 else 1
    pieces: list[Term] = []
    covered: set[Term | None] = set()
    for lower, upper in pairwise([None, *ascending(list(orders), context), None]):
        if sign == wanted:
            ends: tuple[tuple[Term | None, Sign, Sign], ...]
            ends = ((lower, ">", ">="), (upper, "<", "<="))
            bounds = tuple(
                Relation(unknown, weak if closed and orders[end] > 0 else strict, end)
                for end, strict, weak in ends
                if end is not None
            )
            pieces.append(tidy(t.And(bounds), context) if bounds else t.Within(unknown, t.REALS))
            covered |= {lower, upper}
        sign *= -1 if upper is not None and orders[upper] % 2 else 1
    touched = (root for root, order in orders.items() if closed and order > 0)
    pieces += [build.equal(unknown, root) for root in touched if root not in covered]
    if not pieces:
        raise NoSolution(f"{difference} never has that sign, so there is no solution")
    return either(pieces)


def is_excluded(unknown: Term, value: Term, context: Context) -> Term | None:
    """A hypothesis on the unknown that this value of it is shown to break."""
    for fact in context.facts:
        bounds = [fact]
        if isinstance(fact, t.Within) and isinstance(fact.domain, t.Interval):
            bounds = list(bounds_of(fact.element, fact.domain))
        for bound in bounds:
            if isinstance(bound, Relation) and bound.sign in _OPPOSITE and contains(bound, unknown):
                broken = t.substitute(replace(bound, sign=_OPPOSITE[bound.sign]), {unknown: value})
                if prove(broken, context) or (bound.sign != "!=" and holds(broken, context)):
                    return bound
    return None


def bounds_of(element: Term, interval: t.Interval) -> tuple[Relation, ...]:
    lower = Relation(element, ">" if interval.lower_open else ">=", interval.lower)
    upper = Relation(element, "<" if interval.upper_open else "<=", interval.upper)
    return tuple(bound for bound in (lower, upper) if t.INFINITY not in (bound.right, -bound.right))


@rule("", reach="whole", tidies=False)
def discard_roots(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """An alternative that contradicts a hypothesis on the unknown drops out."""
    if not isinstance(term, t.Or):
        return None
    broken = {
        part: fact
        for part in term.parts
        if isinstance(part, Relation) and (part.left, part.sign) == (unknown, "=")
        if (fact := is_excluded(unknown, part.right, context)) is not None
    }
    kept = [part for part in term.parts if part not in broken]
    if not broken:
        return None
    if not kept:
        raise NoSolution("no root meets the hypotheses, so there is no solution")
    return Rewrite(either(kept), f"since ${next(iter(broken.values()))}$")
