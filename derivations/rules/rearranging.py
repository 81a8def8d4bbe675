"""Moves that bring an unknown out of sums, inverses, exponentials and logarithms."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from derivations import terms as t
from derivations.algebra import prove
from derivations.rules.entrywise import exponent_of
from derivations.rules.expanding import expanded
from derivations.rules.linear_forms import contains
from derivations.rules.linearity import LinearOperator
from derivations.rules.matrices import cancel_inverses, inverted
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    canonical,
    monomial,
    total,
    transposed,
)
from derivations.rules.moves import Rewrite, holds, rule
from derivations.rules.relations import as_relation, moved_left, on_both_sides, stated
from derivations.rules.simplifying import simplified
from derivations.rules.tidy import tidy
from derivations.terms import Context, Relation, Term, build


@rule("take {0} out of the sum", reach="innermost")
def free_from_sums(term: Term, context: Context, unknown: Term) -> Term | None:
    """Σ(aᵢ f(x) + bᵢ) = f(x) Σaᵢ + Σbᵢ, opening only the brackets that hold x."""
    if not (isinstance(term, t.Sum) and isinstance(term.domain, t.Range)):
        return None
    if not contains(term.body, unknown):
        return None
    count = tidy(term.domain.upper - term.domain.lower + 1, context)

    def varies(part: Term) -> bool:
        return context.depends_on(part, term.variable)

    operator = LinearOperator(lambda body: replace(term, body=body), varies, count, context)
    after = operator.spread(
        expanded(term.body, context, lambda f: varies(f) and contains(f, unknown))
    )
    sums = (part for part in t.walk(after) if isinstance(part, t.Sum))
    return None if any(contains(part, unknown) for part in sums) else after


@rule("take the constant matrix out of the sum", reach="innermost")
def free_matrices(term: Term, context: Context, unknown: Term) -> Term | None:
    """Σ A xᵢ = A Σxᵢ, for a square A without the unknown."""
    if not isinstance(term, t.Sum) or isinstance(term.body, t.Add):
        return None
    parts = monomial(term.body)
    if len(parts.word) < 2 or not t.is_square((matrix := parts.word[0]).shape):
        return None
    if context.depends_on(matrix, term.variable) or contains(matrix, unknown):
        return None
    return t.Mul((matrix, replace(term, body=replace(parts, word=parts.word[1:]).term)))


def _opened(relation: Relation, unknown: Term, context: Context) -> Relation:
    def side(term: Term) -> Term:
        return expanded(term, context, lambda f: isinstance(f, t.Add) and contains(f, unknown))

    return replace(relation, left=side(relation.left), right=side(relation.right))


def _multiplied(relation: Relation, left: Term, right: Term, context: Context) -> Term:
    after = on_both_sides(relation, lambda p: monomial(left) * p * monomial(right), context)
    return cancel_inverses.rewrite(after, context)


@rule("", reach="whole")
def clear_inverses(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """X⁻¹A = B is A = XB, and likewise on the right."""
    relation = as_relation(term)
    if relation is None or relation.sign != "=" or unknown.is_scalar:
        return None
    relation = _opened(relation, unknown, context)
    words = [part.word for part in moved_left(relation) if part.word]

    def matrix_at(ends: list[Term]) -> Term:
        bases = (base for end in ends if (base := inverted(end)) is not None)
        return next((base for base in bases if contains(base, unknown)), t.ONE)

    left = matrix_at([word[0] for word in words])
    right = matrix_at([word[-1] for word in words if len(word) > 1])
    sides = [f"${m}$ on the {s}" for m, s in ((left, "left"), (right, "right")) if m != t.ONE]
    if not sides:
        return None
    reason = f"${left}$ on both sides" if left == right else " and ".join(sides)
    return Rewrite(_multiplied(relation, left, right, context), "multiply by " + reason)


@rule("", reach="whole")
def cancel_matrix(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """AB = AC is B = C, for an invertible A; and likewise on the right."""
    relation = as_relation(term)
    parts = [] if relation is None or relation.sign != "=" else moved_left(relation)
    if relation is None or not parts or not all(len(part.word) > 1 for part in parts):
        return None
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        matrix = parts[0].word[end]
        if any(canonical(part.word[end]) != canonical(matrix) for part in parts):
            continue
        if contains(matrix, unknown) or not t.is_square(matrix.shape):
            continue
        invertible = t.Property(matrix, "invertible")
        if inverted(matrix) is not None or prove(invertible, context):
            after = on_both_sides(relation, partial(_cut, rest), context)
            return Rewrite(after, f"cancel ${matrix}$, which is invertible")
    return None


def _cut(kept: slice, parts: Monomial) -> Monomial:
    return replace(parts, word=parts.word[kept])


@rule("transpose", reach="whole")
def transpose_sides(term: Term, context: Context, unknown: Term) -> Term | None:
    """Xᵀ A = B is AᵀX = Bᵀ, where the unknown stands only transposed."""
    relation = as_relation(term)
    if relation is None or unknown.is_scalar:
        return None
    parts = list(t.walk(relation))
    is_factor = any(unknown.T in part.word for part in moved_left(relation))
    if not is_factor or parts.count(unknown) != parts.count(unknown.T):
        return None
    return on_both_sides(relation, lambda p: monomial(transposed(p.term, context)), context)


def _exponent(parts: Monomial, unknown: Term, context: Context) -> tuple[Monomial, Term] | None:
    """A product as c·exp(u), where only u holds the unknown."""
    fixed, moving = parts.partition(lambda base: contains(base, unknown))
    exponents = []
    for base, power in moving.scalars:
        exponent = exponent_of(base)
        if exponent is None and isinstance(base, t.Pow) and not contains(base.base, unknown):
            exponent = base.exponent * build.log(base.base)
        if exponent is None:
            return None
        exponents.append(build.number(power) * exponent)
    return None if moving.word else (fixed, expanded(tidy(build.add(*exponents), context), context))


@rule("", reach="whole", tidies=False)
def join_exponentials(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """a eᵘ = b eᵛ is a eᵘ⁻ᵛ = b; and with more terms, e²ᵘ is (eᵘ)²."""
    relation = as_relation(term)
    if relation is None or not relation.left.is_scalar:
        return None
    relation = _opened(relation, unknown, context)
    pairs = [_exponent(parts, unknown, context) for parts in moved_left(relation)]
    exponents = list({canonical(pair[1]): pair[1] for pair in pairs if pair}.values())
    moving = [exponent for exponent in exponents if exponent != t.ZERO]
    if None in pairs or len(moving) < 2:
        return None
    ratios = [build.rational_value(simplified(u / moving[0], context)) for u in moving]
    if len(exponents) == 2:
        negative = [u for u in moving if monomial(u).coefficient < 0]
        shift = (negative or moving)[-1]
        reason = f"multiply by ${build.exp(tidy(-shift, context))}$"

        def raised(exponent: Term) -> Monomial:
            return monomial(tidy(build.exp(simplified(exponent - shift, context)), context))
    elif None not in ratios:
        least = min((r for r in ratios if r is not None), key=abs)
        unit = build.exp(tidy(build.number(least) * moving[0], context))
        reason = f"write it in powers of ${unit}$"

        def raised(exponent: Term) -> Monomial:
            power = build.rational_value(simplified(exponent / t.children(unit)[0], context))
            return Monomial(UNIT, ((unit, power),)) if power else Monomial()
    else:
        return None

    def rewritten(parts: Monomial) -> Monomial:
        pair = _exponent(parts, unknown, context)
        return parts if pair is None else pair[0] * raised(pair[1])

    return Rewrite(on_both_sides(relation, rewritten, context), reason)


@rule("join the logarithms", reach="whole")
def join_logarithms(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """k log a − log b = c is log(aᵏ/b) = c, for positive a and b."""
    relation = as_relation(term)
    if relation is None or not relation.left.is_scalar:
        return None
    inside, rest, needs = Monomial(), [], []
    for parts in moved_left(relation):
        match parts.scalars:
            case ((t.Call("log", (argument,)), 1),) if contains(argument, unknown):
                inside *= monomial(argument ** build.number(parts.coefficient))
                needs.append(argument > 0)
            case _ if contains(parts.term, unknown):
                return None
            case _:
                rest.append(-parts)
    if len(needs) < 2 or not all(holds(need, context) for need in needs):
        return None
    after = Relation(build.log(inside.term), relation.sign, total(rest, t.SCALAR, context))
    return Rewrite(after, conditions=stated(*needs))
