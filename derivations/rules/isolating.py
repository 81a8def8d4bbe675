"""The moves that leave an unknown alone on one side, minding signs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from derivations import terms as t
from derivations.rules.densities import quantile
from derivations.rules.entrywise import join_diagonals
from derivations.rules.expanding import expanded
from derivations.rules.factoring import (
    common_scale,
    evident_sign,
    factored,
    factored_rational,
    positive_first,
    shortest_scalar,
)
from derivations.rules.linear_forms import contains, linear_form
from derivations.rules.linearity import split_sum
from derivations.rules.matrices import cancel_inverses, count_ones
from derivations.rules.monomials import (
    Monomial,
    canonical,
    is_zero,
    monomial,
    monomials,
    shortest,
    size,
    total,
    zero,
)
from derivations.rules.moves import (
    NotApplicable,
    Rewrite,
    Unproved,
    holds,
    rule,
    strict_sign,
)
from derivations.rules.relations import as_relation, moved_left, on_both_sides, scaling, stated
from derivations.rules.roots import (
    square_root,
)
from derivations.rules.simplifying import simplified
from derivations.rules.tidy import tidy
from derivations.terms import FLIPPED, Context, Relation, Term, build


def _log_odds(level: Term) -> Term:
    return build.log(level / (1 - level))


# For each increasing function: its inverse, what to call that, and the ends of its range.
_INVERSES: dict[str, tuple[Callable[[Term], Term], str, int | None, int | None]] = {
    "exp": (build.log, "take logarithms", 0, None),
    "log": (build.exp, "exponentiate", None, None),
    "sqrt": (lambda y: y**2, "square both sides", 0, None),
    "sigmoid": (_log_odds, "invert the logistic function", 0, 1),
    "logit": (build.sigmoid, "apply the logistic function", None, None),
    "tanh": (lambda y: build.call("artanh", y), r"invert $\tanh$", -1, 1),
    "softplus": (lambda y: build.log(build.exp(y) - 1), "invert the softplus", 0, None),
    "normal_cdf": (build.normal_quantile, r"apply $\Phi^{-1}$", 0, 1),
    "normal_quantile": (build.normal_cdf, r"apply $\Phi$", None, None),
}


def _scaling_reason(divisor: Monomial, long_name: str) -> str:
    if divisor == -Monomial():
        return "change the signs"
    reciprocal = (divisor**-1).term
    verb, factor = "divide", divisor.term
    if size(reciprocal) < size(factor):
        verb, factor = "multiply", reciprocal
    if size(factor) <= 5:
        return f"{verb} by ${factor}$"
    only_below = all(power < 0 for _, power in divisor.scalars)
    return "multiply by the denominator" if only_below else f"divide by the {long_name}"


@rule("cancel the common factor", reach="whole")
def cancel_factor(term: Term, context: Context, *unknown: Term) -> Rewrite | None:
    """ca ≥ cb is a ≥ b for c > 0; the sign flips for c < 0, and an equation needs c ≠ 0."""
    relation = as_relation(term)
    parts = [] if relation is None else monomials(relation.left) + monomials(relation.right)
    if relation is None or not parts or (len(parts) == 1 and not unknown):
        return None
    shared = common_scale(parts, shared_only=True)
    movable = [pair for pair in shared.scalars if not any(contains(pair[0], u) for u in unknown)]
    safe = [pair for pair in movable if scaling(relation, pair[0], context) is not None]
    divisor = Monomial(shared.coefficient, tuple(safe))
    if len(parts) == 1 and parts[0].coefficient < 0 and relation.sign == "=":
        divisor = -divisor
    scaled = None if divisor == Monomial() else scaling(relation, divisor.term, context)
    if scaled is None:
        return None
    after = on_both_sides(scaled[0], lambda part: part * divisor**-1, context)
    return Rewrite(after, _scaling_reason(divisor, "common factor"), stated(scaled[1]))


@rule("clear the denominators", reach="whole")
def clear_denominators(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """a/x = b/y is ay = bx, for denominators that are not zero, or of known sign."""
    relation = as_relation(term)
    if relation is None:
        return None
    scale = common_scale(monomials(relation.left) + monomials(relation.right))
    below = tuple((b, -power) for b, power in scale.scalars if power < 0 and contains(b, unknown))
    multiplier = Monomial(Fraction(scale.coefficient.denominator), below)
    scaled = scaling(relation, multiplier.term, context) if below else None
    if scaled is None:
        return None
    after = on_both_sides(scaled[0], lambda part: part * multiplier, context)
    reason = f"multiply by ${multiplier.term}$" if size(multiplier.term) <= 7 else None
    return Rewrite(after, reason, (scaled[1],))


def _kernels(term: Term, unknown: Term) -> list[Term]:
    """The parts through which a term holds the unknown, below its sums and constant factors."""
    if not unknown.is_scalar:
        held = {f for parts in monomials(term) for f in parts.word if contains(f, unknown)}
        return list(held) if all(isinstance(f, t.Call) for f in held) else [unknown]
    found: dict[object, Term] = {}
    for parts in monomials(term):
        moving = parts.partition(lambda base: contains(base, unknown))[1].scale.term
        if isinstance(moving, t.Add | t.Sum):
            inner = _kernels(moving.body if isinstance(moving, t.Sum) else moving, unknown)
        else:
            inner = [moving] if contains(moving, unknown) else []
        found.update({canonical(kernel): kernel for kernel in inner})
    return list(found.values())


def _kernel(relation: Relation, unknown: Term, context: Context) -> Term:
    """What to solve for first: the unknown, or the one function of it that the sides hold."""
    moving = monomial(relation.left).partition(lambda base: contains(base, unknown))[1].term
    if isinstance(moving, t.Add) and moving != relation.left and unknown.is_scalar:
        if not contains(relation.right, unknown):
            return moving
    kernels = _kernels(build.add(relation.left, relation.right), unknown)
    return kernels[0] if len(kernels) == 1 else unknown


def _tidy_side(term: Term, context: Context) -> Term:
    if isinstance(term, t.Add) and all(isinstance(part, t.Symbol) for part in term.terms):
        return t.Add(tuple(sorted(term.terms, key=str)))
    term = join_diagonals.rewrite(count_ones.rewrite(term, context), context)
    if sum(isinstance(part, t.Sum) for part in t.walk(term)) > 1:
        term = shortest(term, split_sum.rewrite(term, context), ratio=0.6)
    return positive_first(shortest_scalar(term, context) if term.is_scalar else term)


@rule("collect the terms in {0}", reach="whole", tidies=False)
def gather(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """Ax + b = Cx + d is (A − C)x = d − b."""
    relation = as_relation(term)
    if relation is None:
        return None
    kernel = _kernel(relation, unknown, context)
    moved = moved_left(relation)
    shape = relation.right.shape if is_zero(relation.left) else relation.left.shape
    form = linear_form(total(moved, shape, context), kernel, context)
    if form is None:
        return None
    left, right = (_tidy_side(side, context) for side in (form.left, form.right))
    rest, sign = [-part for part in monomials(form.rest)], relation.sign
    is_negative = left.is_scalar and isinstance(left, t.Add) and evident_sign(left, context)
    if is_negative in ("negative", "nonpositive") or all(
        p.coefficient < 0 for p in monomials(left)
    ):
        left = positive_first(total((-part for part in monomials(left)), left.shape, context))
        rest, sign = [-part for part in rest], FLIPPED[sign]
    elif right != t.ONE and all(part.coefficient < 0 for part in monomials(right)):
        right = total((-part for part in monomials(right)), right.shape, context)
        rest, sign = [-part for part in rest], FLIPPED[sign]
    gathered = (monomial(left) * monomial(kernel) * monomial(right)).term
    other = _tidy_side(total(rest, shape, context), context)
    other = _with_positive_logarithm(other, context)
    after = Relation(gathered, sign, t.ZERO if is_zero(other) else other)
    if canonical(relation.left) == canonical(gathered) and not contains(relation.right, unknown):
        return None
    return Rewrite(after, None if kernel == unknown else "rearrange")


def _with_positive_logarithm(term: Term, context: Context) -> Term:
    """c log(b/a) in place of −c log(a/b)."""
    parts = monomial(term)
    for base, power in parts.scalars if parts.coefficient < 0 else ():
        if isinstance(base, t.Call) and base.name == "log" and power == 1:
            fraction = monomial(factored_rational(base.arguments[0], context))
            if fraction.coefficient.denominator > 1 or any(k < 0 for _, k in fraction.scalars):
                turned = replace(base, arguments=((fraction**-1).term,))
                return (-parts * monomial(base) ** -1 * monomial(turned)).term
    return term


@rule("divide", reach="whole", tidies=False)
def divide_out(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """ax ≥ b is x ≥ b/a for a > 0, and Ax = b is x = A⁻¹b for an invertible A."""
    relation = as_relation(term)
    if relation is None or contains(relation.right, unknown):
        return None
    kernel = _kernel(relation, unknown, context)
    form = linear_form(relation.left, kernel, context)
    if form is None or not is_zero(form.rest) or relation.left == kernel:
        return None
    left, right = monomial(form.left), monomial(form.right)
    scale = left.scale * right.scale
    scaled = scaling(relation, scale.term, context)
    if scaled is None:
        need = f"dividing needs a hypothesis from which it follows that {scale.term} is"
        if relation.sign == "=":
            raise Unproved(f"{need} not zero", Relation(scale.term, "!=", t.ZERO))
        raise NotApplicable(f"{need} positive, or that it is negative")
    conditions, reason = stated(scaled[1]), _scaling_reason(scale, "coefficient")
    value = relation.right
    if not value.is_scalar:
        value = factored(value, context)
    result = scale**-1 * monomial(value)
    for side, on_left in ((left, True), (right, False)):
        if side.word:
            matrix = Monomial(word=side.word).term
            invertible = t.Property(matrix, "invertible")
            if relation.sign != "=" or not t.is_square(matrix.shape):
                raise NotApplicable(f"{matrix} cannot be divided out")
            if not holds(invertible, context):
                raise Unproved(f"{matrix} is not known to be invertible", invertible)
            if isinstance(matrix, t.Add):
                # c(cA + B)⁻¹ is (A + B/c)⁻¹.
                shares = (part * result.scale**-1 for part in monomials(matrix))
                if size(divided := total(shares, matrix.shape, context)) <= size(matrix):
                    matrix, result = divided, Monomial(word=result.word)
            inverse = monomial(tidy(build.inverse(matrix), context))
            result = inverse * result if on_left else result * inverse
            conditions, reason = (*conditions, invertible), "multiply by the inverse"
    solved = t.ZERO if is_zero(value) else cancel_inverses.rewrite(result.term, context)
    if solved.is_scalar:
        solved = shortest(solved, simplified(solved, context))
        solved = _with_positive_logarithm(solved, context)
    else:
        opened = cancel_inverses.rewrite(expanded(solved, context), context)
        solved = shortest(solved, positive_first(opened), ratio=0.7)
    return Rewrite(replace(scaled[0], left=kernel, right=solved), reason, conditions)


@rule("invert", reach="whole")
def invert_function(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """f(x) ≥ b is x ≥ f⁻¹(b), for an increasing f and b in its range."""
    relation = as_relation(term)
    if relation is None or contains(relation.right, unknown):
        return None
    level = relation.right
    if not relation.left.is_scalar:
        if not (isinstance(relation.left, t.Call) and relation.left.name in ("exp", "log")):
            return None
        level = zero(relation.left.shape) if is_zero(level) else level
    match relation.left:
        case t.Call(name, (inner,)) if name in _INVERSES:
            inverse, reason, lowest, highest = _INVERSES[name]
            value: Term | None = inverse(level)
        case t.Pow(t.EULER, inner):
            value, reason, lowest, highest = build.log(level), "take logarithms", 0, None
        case t.Pow(base, inner) if not contains(base, unknown):
            left, reason, lowest, highest = inner * build.log(base), "take logarithms", 0, None
            value, inner = build.log(level), left
        case t.Pow(inner, exponent) if holds(inner > 0, context) and holds(exponent > 0, context):
            value = square_root(level, context) if exponent == t.TWO else level ** (1 / exponent)
            reason, lowest, highest = "take the positive root", 0, None
        case t.Pow(inner, t.Number(power)) if power % 2 == 1:
            size_of_root = build.absolute(level) ** build.number(1 / power)
            value = build.call("sign", level) * size_of_root
            if (sign := strict_sign(level, context)) is not None:
                value = sign * tidy(sign * level, context) ** build.number(1 / power)
            reason, lowest, highest = "take the root", None, None
        case t.Cumulative(distribution, inner) if not contains(distribution, unknown):
            value, reason, lowest, highest = (
                quantile(distribution, level),
                "take the quantile",
                0,
                1,
            )
        case _:
            return None
    needs = [level > lowest] if lowest is not None else []
    needs += [level < highest] if highest is not None else []
    for need in needs:
        if not holds(need, context):
            raise Unproved(f"inverting {relation.left} needs the hypothesis {need}", need)
    if value is None:
        return None
    after = replace(relation, left=inner, right=simplified(value, context))
    return Rewrite(after, reason, stated(*needs))


@rule("multiply out", reach="whole")
def open_brackets(term: Term, context: Context, unknown: Term) -> Term | None:
    """Every bracket that holds the unknown is multiplied out, with all terms on the left."""
    relation = as_relation(term)
    if relation is None:
        return None
    difference = build.add(*(parts.term for parts in moved_left(relation)))
    opened = expanded(difference, context, lambda part: contains(part, unknown))
    is_new = opened != tidy(difference, context)
    return Relation(opened, relation.sign, t.ZERO) if is_new else None
