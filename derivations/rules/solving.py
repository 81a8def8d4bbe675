"""Solving equations and inequalities line by line, minding signs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from derivations import terms as t
from derivations.rules.densities import quantile, standardise
from derivations.rules.factoring import (
    common_scale,
    factored,
    factored_rational,
    positive_first,
    shortest_scalar,
)
from derivations.rules.linear_forms import contains, linear_form
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    canonical,
    is_zero,
    monomial,
    monomials,
    shortest,
    size,
    total,
)
from derivations.rules.moves import (
    NotApplicable,
    Rewrite,
    holds,
    outcome,
    rule,
    strict_sign,
    tactic,
)
from derivations.rules.simplifying import simplified
from derivations.rules.tidy import tidy
from derivations.terms import FLIPPED, Context, Relation, Step, Term, build

_MOST_STEPS = 30
_SOLVABLE = ("=", "<", "<=", ">", ">=")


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


def _as_relation(term: Term) -> Relation | None:
    return term if isinstance(term, Relation) and term.sign in _SOLVABLE else None


def _scaling(relation: Relation, factor: Term, context: Context) -> tuple[Relation, Term] | None:
    """The relation with the sign that it has after scaling, and what the factor must meet."""
    sign = strict_sign(factor, context)
    if sign is None:
        nonzero = t.Relation(factor, "!=", t.ZERO)
        return (relation, nonzero) if relation.sign == "=" and holds(nonzero, context) else None
    if sign > 0:
        return relation, factor > 0
    return replace(relation, sign=FLIPPED[relation.sign]), factor < 0


def _stated(condition: Term) -> tuple[Term, ...]:
    """A condition on numbers alone is not worth recording."""
    return (condition,) if t.names_in(condition) else ()


def _scaling_reason(divisor: Monomial, long_name: str) -> str:
    reciprocal = (divisor**-1).term
    verb, factor = "divide", divisor.term
    if size(reciprocal) < size(factor):
        verb, factor = "multiply", reciprocal
    return f"{verb} by ${factor}$" if size(factor) <= 5 else f"divide by the {long_name}"


@rule("cancel the common factor", reach="whole")
def cancel_factor(term: Term, context: Context, *unknown: Term) -> Rewrite | None:
    """ca ≥ cb is a ≥ b for c > 0; the sign flips for c < 0, and an equation needs c ≠ 0."""
    relation = _as_relation(term)
    parts = [] if relation is None else monomials(relation.left) + monomials(relation.right)
    if relation is None or not parts or (len(parts) == 1 and not unknown):
        return None
    shared = common_scale(parts, shared_only=True)
    movable = [pair for pair in shared.scalars if not any(contains(pair[0], u) for u in unknown)]
    safe = [pair for pair in movable if _scaling(relation, pair[0], context) is not None]
    divisor = Monomial(shared.coefficient, tuple(safe))
    scaling = None if divisor == Monomial() else _scaling(relation, divisor.term, context)
    if scaling is None:
        return None
    left, right = (
        total((part * divisor**-1 for part in monomials(side)), side.shape, context)
        for side in (relation.left, relation.right)
    )
    after = replace(scaling[0], left=left, right=right)
    return Rewrite(after, _scaling_reason(divisor, "common factor"), _stated(scaling[1]))


@rule("clear the denominators", reach="whole")
def clear_denominators(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """a/x = b/y is ay = bx, for denominators that are not zero and, in an inequality, of known sign."""
    relation = _as_relation(term)
    if relation is None:
        return None
    scale = common_scale(monomials(relation.left) + monomials(relation.right))
    below = tuple((b, -power) for b, power in scale.scalars if power < 0 and contains(b, unknown))
    multiplier = Monomial(UNIT, below)
    scaling = _scaling(relation, multiplier.term, context) if below else None
    if scaling is None:
        return None
    left, right = (
        total((part * multiplier for part in monomials(side)), side.shape, context)
        for side in (relation.left, relation.right)
    )
    return Rewrite(replace(scaling[0], left=left, right=right), conditions=(scaling[1],))


def _kernels(term: Term, unknown: Term) -> list[Term]:
    """The parts through which a term holds the unknown, below its sums and constant factors."""
    if not unknown.is_scalar:
        return [unknown]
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
    kernels = _kernels(t.Add((relation.left, relation.right)), unknown)
    return kernels[0] if len(kernels) == 1 else unknown


def _tidy_side(term: Term, context: Context) -> Term:
    if isinstance(term, t.Add) and all(isinstance(part, t.Symbol) for part in term.terms):
        return t.Add(tuple(sorted(term.terms, key=str)))
    return positive_first(shortest_scalar(term, context) if term.is_scalar else term)


@rule("collect the terms in {0}", reach="whole", tidies=False)
def gather(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """Ax + b = Cx + d is (A − C)x = d − b."""
    relation = _as_relation(term)
    if relation is None:
        return None
    kernel = _kernel(relation, unknown, context)
    moved = monomials(relation.left) + [-part for part in monomials(relation.right)]
    shape = relation.right.shape if is_zero(relation.left) else relation.left.shape
    form = linear_form(total(moved, shape, context), kernel, context)
    if form is None:
        return None
    left, right = (_tidy_side(side, context) for side in (form.left, form.right))
    rest, sign = [-part for part in monomials(form.rest)], relation.sign
    if all(part.coefficient < 0 for part in monomials(left)):
        left = total((-part for part in monomials(left)), left.shape, context)
        rest, sign = [-part for part in rest], FLIPPED[sign]
    elif right != t.ONE and all(part.coefficient < 0 for part in monomials(right)):
        right = total((-part for part in monomials(right)), right.shape, context)
        rest, sign = [-part for part in rest], FLIPPED[sign]
    gathered = (monomial(left) * monomial(kernel) * monomial(right)).term
    other = _tidy_side(total(rest, shape, context), context)
    after = Relation(gathered, sign, t.ZERO if is_zero(other) else other)
    if canonical(relation.left) == canonical(gathered) and not contains(relation.right, unknown):
        return None
    return Rewrite(after, None if kernel == unknown else "rearrange")


@rule("divide", reach="whole", tidies=False)
def divide_out(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """ax ≥ b is x ≥ b/a for a > 0, and Ax = b is x = A⁻¹b for an invertible A."""
    relation = _as_relation(term)
    if relation is None or contains(relation.right, unknown):
        return None
    kernel = _kernel(relation, unknown, context)
    form = linear_form(relation.left, kernel, context)
    if form is None or not is_zero(form.rest) or relation.left == kernel:
        return None
    left, right = monomial(form.left), monomial(form.right)
    scale = left.scale * right.scale
    scaling = _scaling(relation, scale.term, context)
    if scaling is None:
        need = "is not zero" if relation.sign == "=" else "is positive, or that it is negative"
        raise NotApplicable(
            f"dividing needs a hypothesis from which it follows that {scale.term} {need}"
        )
    conditions, reason = _stated(scaling[1]), _scaling_reason(scale, "coefficient")
    value = relation.right
    if not value.is_scalar:
        value = factored(value, context)
    result = scale**-1 * monomial(value)
    for side, on_left in ((left, True), (right, False)):
        if side.word:
            matrix = Monomial(word=side.word).term
            invertible = t.Property(matrix, "invertible")
            if (
                relation.sign != "="
                or not t.is_square(matrix.shape)
                or not holds(invertible, context)
            ):
                raise NotApplicable(f"{matrix} is not known to be invertible")
            inverse = monomial(tidy(build.inverse(matrix), context))
            result = inverse * result if on_left else result * inverse
            conditions, reason = (*conditions, invertible), "multiply by the inverse"
    solved = t.ZERO if is_zero(value) else result.term
    if solved.is_scalar:
        solved = shortest(solved, simplified(solved, context))
    return Rewrite(replace(scaling[0], left=kernel, right=solved), reason, conditions)


@rule("invert", reach="whole")
def invert_function(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """f(x) ≥ b is x ≥ f⁻¹(b), for an increasing f and b in its range."""
    relation = _as_relation(term)
    if relation is None or contains(relation.right, unknown) or not relation.left.is_scalar:
        return None
    level = relation.right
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
            value, reason, lowest, highest = (
                level ** (1 / exponent),
                "take the positive root",
                0,
                None,
            )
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
            raise NotApplicable(f"inverting {relation.left} needs the hypothesis {need}")
    if value is None:
        return None
    after = replace(relation, left=inner, right=simplified(value, context))
    return Rewrite(after, reason, tuple(c for need in needs for c in _stated(need)))


@rule("a product is zero when a factor is", reach="whole")
def zero_product(term: Term, context: Context, unknown: Term) -> Rewrite | None:
    """ab/c = 0 is a = 0 or b = 0; a factor that is never zero drops out."""
    relation = _as_relation(term)
    if relation is None or relation.sign != "=" or not is_zero(relation.right):
        return None
    parts = monomial(relation.left)
    if parts.word or parts.scalars == ((relation.left, UNIT),):
        return None
    factors = [base for base, power in parts.scalars if power > 0]
    roots = [build.equal(f, 0) for f in factors if not holds(t.Relation(f, "!=", t.ZERO), context)]
    if not roots:
        raise NotApplicable(f"{relation.left} is never zero, so there is no solution")
    return Rewrite(t.Or(tuple(roots)))


@rule("factor", reach="whole", tidies=False)
def factor_to_zero(term: Term, context: Context, unknown: Term) -> Term | None:
    """a = b is a − b = 0, with the difference factored."""
    relation = _as_relation(term)
    if relation is None or not relation.left.is_scalar or not relation.right.is_scalar:
        return None
    difference = factored_rational(relation.left - relation.right, context)
    return None if isinstance(difference, t.Add) else Relation(difference, relation.sign, t.ZERO)


@rule("solve each", reach="whole")
def solve_each(term: Term, context: Context, unknown: Term) -> Term | None:
    """Each alternative is solved on its own."""
    if not isinstance(term, t.Or):
        return None
    solved = []
    for part in term.parts:
        steps = solve(unknown).steps(part, context)
        solved.append(outcome(steps[-1]) if steps else part)

    def position(root: Term) -> tuple[bool, object]:
        value = build.rational_value(root.right) if isinstance(root, Relation) else None
        return value is None, value or 0

    return t.Or(tuple(sorted(solved, key=position)))


def is_solved(line: Term, unknown: Term) -> bool:
    if isinstance(line, t.Or):
        return all(is_solved(part, unknown) for part in line.parts)
    return (
        isinstance(line, Relation)
        and canonical(line.left) == canonical(unknown)
        and not contains(line.right, unknown)
    )


@tactic
def solve(line: Term, context: Context, unknown: Term) -> Iterator[Step]:
    """Solve for a scalar, vector or matrix, or for a compound such as wᵀx."""
    if not contains(line, unknown):
        raise NotApplicable(f"{unknown} does not occur in it")
    moves = [
        solve_each(unknown),
        cancel_factor(unknown),
        gather(unknown),
        divide_out(unknown),
        standardise,
        invert_function(unknown),
        zero_product(unknown),
        clear_denominators(unknown),
        factor_to_zero(unknown),
    ]
    seen = {line}
    while not is_solved(line, unknown):
        steps = (step for move in moves for step in move.steps(line, context))
        step = next((step for step in steps if outcome(step) not in seen), None)
        if step is None or len(seen) > _MOST_STEPS:
            raise NotApplicable(f"no rule solves {line} for {unknown}")
        assert isinstance(step.claim, Relation)
        unknowns = (unknown,) if isinstance(unknown, t.Variable) else ()
        yield replace(step, claim=replace(step.claim, variables=unknowns))
        seen.add(line := outcome(step))
