"""Working out expectations, variances and covariances until only parameters are left."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import comb, prod
from typing import Literal

from derivations import terms as t
from derivations.rules.densities import write_out_density
from derivations.rules.dependence import distribution_of, parents, random_variables
from derivations.rules.entrywise import exponent_of
from derivations.rules.expanding import expanded
from derivations.rules.expectation import (
    condition_on,
    expand_expectation,
    expand_variance,
    read_moments,
    second_moment,
    write_out_expectation,
)
from derivations.rules.linear_forms import linear_form
from derivations.rules.matrices import norm_as_trace
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    canonical,
    is_symmetric,
    is_zero,
    monomial,
    monomials,
    zero,
)
from derivations.rules.moves import Rewrite, holds, outcome, rule, tactic
from derivations.rules.probability import insert_model
from derivations.rules.substitution import unfold
from derivations.terms import Context, Step, Term, build

_MOST_STEPS = 40
_HIGHEST_MOMENT = 12


def _like(
    moment: t.Moment, kind: Literal["expectation", "variance", "covariance"], *arguments: Term
) -> t.Moment:
    """Another moment under the same law and conditions."""
    return replace(moment, kind=kind, arguments=arguments)


def _is_random(term: Term, context: Context) -> bool:
    if isinstance(term, t.Moment) and not term.given and not term.over:
        return False
    if isinstance(term, t.Variable | t.Apply) and random_variables(term, context):
        return True
    return any(_is_random(part, context) for part in t.children(term))


def is_basic(moment: t.Moment) -> bool:
    """Whether it is a moment of bare variables, or of their product, which no rule can reduce."""
    factors = (f for a in moment.arguments for f in (a.factors if isinstance(a, t.Mul) else (a,)))
    return all(
        isinstance(f.operand if isinstance(f, t.Transpose) else f, t.Variable) for f in factors
    )


@rule("by hypothesis")
def use_stated_moments(term: Term, context: Context) -> Term | None:
    """A moment is what a hypothesis says it is, for one variable or for a whole family."""
    if not isinstance(term, t.Moment):
        return None
    members = [part for part in t.walk(term) if isinstance(part, t.Member)]
    for fact in context.of_type(t.Relation):
        if fact.sign != "=" or not isinstance(fact.left, t.Moment):
            continue
        pairs = zip(
            (p for p in t.walk(fact.left) if isinstance(p, t.Member)), members, strict=False
        )
        indices = {i: j for a, b in pairs for i, j in zip(a.indices, b.indices, strict=False)}
        renamed: dict[Term, Term] = {i: j for i, j in indices.items() if isinstance(i, t.Symbol)}
        left, right = (t.substitute(side, renamed) for side in (fact.left, fact.right))
        right = zero(left.shape) if is_zero(right) else right
        if canonical(left) == canonical(term):
            return right
        if term.kind == "covariance" and left == replace(term, arguments=term.arguments[::-1]):
            return right.T
    return None


@rule("")
def open_argument(term: Term, context: Context) -> Rewrite | None:
    """Under a moment, definitions, squared norms and log densities are written out."""
    if not isinstance(term, t.Moment):
        return None
    defined = [
        name
        for name in t.names_in(t.Add(term.arguments))
        if name in context.definitions and _is_random(context.definitions[name].body, context)
    ]
    moves = [unfold(*sorted(defined, key=lambda name: name.name))] if defined else []
    for move in (*moves, write_out_density, norm_as_trace):
        steps = [move.steps(argument, context) for argument in term.arguments]
        if any(steps):
            after = (outcome(s[0]) if s else a for s, a in zip(steps, term.arguments, strict=True))
            return Rewrite(replace(term, arguments=tuple(after)), max(steps, key=len)[0].reason)
    return None


def _affine(parts: Monomial, context: Context) -> tuple[Term, Term]:
    """A product as a constant factor, on the left, and a random rest."""
    outside, inside = parts.partition(lambda base: _is_random(base, context))
    word = inside.word
    if not word and isinstance(inner := inside.term, t.Mul) and not inner.factors[0].is_scalar:
        inside, word = Monomial(), inner.factors
    start = next((k for k, factor in enumerate(word) if _is_random(factor, context)), 0)
    factor = t.Mul((outside.term, *word[:start]))
    return factor, (inside.scale * monomial(t.Mul((t.ONE, *word[start:])))).term


@rule("bilinearity of the covariance")
def expand_covariance(term: Term, context: Context) -> Rewrite | None:
    """Cov(Ax + By + c, z) = A Cov(x, z) + B Cov(y, z), and Var(x + y) likewise."""
    if not isinstance(term, t.Moment) or term.kind == "expectation":
        return None
    first, second = (
        [
            _affine(parts, context)
            for parts in monomials(expanded(side, context, lambda f: isinstance(f, t.Add)))
            if _is_random(parts.term, context)
        ]
        for side in (term.arguments[0], term.arguments[-1])
    )

    def pairing(x: Term, y: Term) -> Term:
        if x == y:
            return _like(term, "variance", x)
        swap = x.is_scalar and y.is_scalar and str(y) < str(x)
        return _like(term, "covariance", *((y, x) if swap else (x, y)))

    pieces = [t.Mul((a, pairing(x, y), b.T)) for a, x in first for b, y in second]
    reason = "variance of a sum" if term.kind == "variance" else None
    return Rewrite(build.add(*pieces) if pieces else zero(term.shape), reason)


def _two_factors(body: Term) -> Iterator[tuple[Term, Term]]:
    """The ways to read a product as one factor times the rest."""
    parts = monomial(body)
    word = body.factors if isinstance(body, t.Mul) and len(parts.scalars) == 1 else parts.word
    if word and not word[0].is_scalar and (not parts.scalars or not parts.word):
        for cut in range(1, len(word)):
            yield build.multiply(*word[:cut]), build.multiply(*word[cut:])
    elif len(parts.scalars) + len(parts.word) > 1:
        for pair in parts.scalars:
            factor = Monomial(UNIT, (pair,))
            yield factor.term, (parts * factor**-1).term


@rule("independence")
def use_independent_parts(term: Term, context: Context) -> Term | None:
    """E[xy] = E[x] E[y], Cov(x, y) = 0 and Var(Σxᵢ) = Σ Var(xᵢ), for independent variables."""

    def are_apart(first: Term, second: Term) -> bool:
        mine, theirs = ({*map(t.name_of, random_variables(s, context))} for s in (first, second))
        are_members = isinstance(first, t.Member) and isinstance(second, t.Member)
        return mine.isdisjoint(theirs) or (are_members and first != second)

    guesses: list[Term] = []
    match term:
        case t.Moment("variance", (t.Sum(body) as total,)):
            guesses = [replace(total, body=_like(term, "variance", body))]
        case t.Moment("covariance", (x, y)) if are_apart(x, y):
            guesses = [zero(term.shape)]
        case t.Moment("covariance", (t.Member() as x, t.Sum()) | (t.Sum(), t.Member() as x)):
            guesses = [_like(term, "variance", x)]
        case t.Moment("expectation", (body,)):
            guesses = [
                t.Mul((_like(term, "expectation", x), _like(term, "expectation", y)))
                for x, y in _two_factors(body)
                if are_apart(x, y)
            ]
    return next((guess for guess in guesses if holds(build.equal(term, guess), context)), None)


@rule("linearity of expectation")
def take_out_transpose(term: Term, context: Context) -> Term | None:
    """E[xᵀ] = E[x]ᵀ, E[xₖ] = E[x]ₖ, and E[xᵀy] = tr E[yxᵀ]."""
    match term:
        case t.Moment("expectation", (t.Transpose(x),)):
            return _like(term, "expectation", x).T
        case t.Moment("expectation", (t.Entry(x, indices),)):
            return t.Entry(_like(term, "expectation", x), indices)
        case t.Moment("variance", (t.Entry(x, (index,)),)) if x.shape.is_column:
            return t.Entry(_like(term, "variance", x), (index, index))
        case t.Moment("expectation", (t.Mul((t.Mul((first, last)), x)),)) if x.shape.is_column:
            # (aᵀy) x is x yᵀ a.
            a, y = (last, first.T) if _is_random(first, context) else (first.T, last)
            if not first.is_scalar and not _is_random(a, context):
                return t.Mul((_like(term, "expectation", t.Mul((x, y.T))), a))
        case t.Moment("expectation", (t.Mul((t.Transpose(x), y)),)) if term.is_scalar:
            return build.tr(_like(term, "expectation", t.Mul((y, x.T))))
    return None


def _raw_moment(distribution: t.Distribution, k: int) -> Term | None:
    """E[xᵏ]."""

    def rising(start: Term) -> Term:
        return build.multiply(*(start + j for j in range(k)))

    def about(centre: Term, even_moments: list[Term]) -> Term:
        return build.add(
            *(comb(k, 2 * j) * centre ** (k - 2 * j) * m for j, m in enumerate(even_moments))
        )

    halves = range(k // 2 + 1)
    match distribution.name, distribution.parameters:
        case "normal", (mean, variance):
            return about(mean, [prod(range(1, 2 * j, 2)) * variance**j for j in halves])
        case "laplace", (location, scale):
            return about(location, [prod(range(1, 2 * j + 1)) * scale ** (2 * j) for j in halves])
        case "uniform", (a, b):
            return build.add(*(a ** (k - j) * b**j for j in range(k + 1))) / (k + 1)
        case "exponential", (rate,):
            return rising(t.ONE) / rate**k
        case "gamma", (shape, rate):
            return rising(shape) / rate**k
        case "beta", (a, b):
            return rising(a) / rising(a + b)
        case "poisson", (rate,):
            from sympy.functions.combinatorial.numbers import stirling

            return build.add(*(int(stirling(k, j)) * rate**j for j in range(1, k + 1)))
    return None


def _generating(distribution: t.Distribution, slope: Term) -> Term | None:
    """E[exp(sx)], where s is a scalar or a row."""
    match distribution.name, distribution.parameters:
        case "normal", (mean, variance):
            shift = t.ZERO if is_zero(mean) else t.Mul((slope, mean))
            return build.exp(shift + t.Mul((slope, variance, slope.T)) / 2)
        case "poisson", (rate,):
            return build.exp(rate * (build.exp(slope) - 1))
    return None


@rule("")
def use_known_moments(term: Term, context: Context) -> Rewrite | None:
    """The higher moments and the generating function of a named distribution."""
    if not isinstance(term, t.Moment) or term.given:
        return None
    body = term.arguments[0]
    drawn = random_variables(body, context)
    fact = distribution_of(drawn[0], context, term.law) if len(drawn) == 1 else None
    if fact is None or parents(drawn[0], context, term.law):
        return None
    x, law, value = drawn[0], fact.distribution, None
    reason = f"moments of ${law}$"
    match term.kind, body:
        case "expectation", t.Pow(base, t.Number(k)) if base == x and k.denominator == 1:
            value = _raw_moment(law, int(k)) if x.is_scalar and 2 < k <= _HIGHEST_MOMENT else None
        case "expectation", t.Call("log", (base,)) if base == x and law.name in ("gamma", "beta"):
            a, b = law.parameters
            other = build.log(b) if law.name == "gamma" else build.call("digamma", a + b)
            value = build.call("digamma", a) - other
        case "expectation", _ if body.is_scalar and (exponent := exponent_of(body)) is not None:
            form = linear_form(exponent, x, context)
            if form is not None and (value := _generating(law, form.left)) is not None:
                value, reason = build.exp(form.rest) * value, "moment-generating function"
        case "variance", t.Mul((t.Transpose(a), *middle, b)) if (
            a == b == x and law.name == "normal"
        ):
            mean, spread = law.parameters
            form_matrix = build.multiply(*middle, t.Identity(x.shape.rows))
            if not is_symmetric(form_matrix, context):
                form_matrix = (form_matrix + form_matrix.T) / 2
            value = 2 * build.tr(t.Mul((form_matrix, spread) * 2))
            if not is_zero(mean):
                value += 4 * t.Mul((mean.T, form_matrix, spread, form_matrix, mean))
    return None if value is None else Rewrite(value, reason)


@rule("")
def through_expectations(term: Term, context: Context) -> Rewrite | None:
    """Var(f) = E[f²] − E[f]², and Cov(f, g) = E[fg] − E[f] E[g]; or back, for linear f and g."""
    if not isinstance(term, t.Moment):
        return None
    if term.kind == "expectation":
        for x, y in _two_factors(term.arguments[0]):
            y = y.operand if isinstance(y, t.Transpose) else y
            linear = all(isinstance(f, t.Variable | t.Sum) and f.shape.is_column for f in (x, y))
            if linear and x.is_scalar == y.is_scalar:
                means = _like(term, "expectation", x) * _like(term, "expectation", y).T
                return Rewrite(
                    means + _like(term, "covariance", x, y), "definition of the covariance"
                )
        return None
    f, g = term.arguments[0], term.arguments[-1]
    if all(isinstance(side, t.Variable | t.Sum) for side in (f, g)):
        return None
    means = _like(term, "expectation", f) * _like(term, "expectation", g).T
    return Rewrite(
        _like(term, "expectation", t.Mul((f, g.T))) - means, f"definition of the {term.kind}"
    )


@rule("")
def use_model(term: Term, context: Context) -> Rewrite | None:
    """A moment of a variable with parents goes through them; few values are summed over."""
    if not isinstance(term, t.Moment) or term.kind == "covariance":
        return None
    for variable in random_variables(term.arguments[0], context):
        fact, above = distribution_of(variable, context), parents(variable, context)
        steps = []
        if above and not term.given:
            steps = condition_on(above[0]).steps(term, context)
        elif fact is not None and fact.distribution.name in ("bernoulli", "table"):
            steps = write_out_expectation.steps(term, context)
        if steps:
            return Rewrite(insert_model.rewrite(outcome(steps[0]), context), steps[0].reason)
    return None


_IN_ORDER = (
    use_stated_moments,
    open_argument,
    expand_expectation,
    expand_variance,
    take_out_transpose,
    expand_covariance,
    use_independent_parts,
    second_moment,
    use_known_moments,
    read_moments,
    use_model,
    through_expectations,
)


@tactic
def work_out_moments(line: Term, context: Context) -> Iterator[Step]:
    """Reduce every expectation, variance and covariance as far as the hypotheses allow."""
    seen = {line}
    while len(seen) < _MOST_STEPS and any(isinstance(part, t.Moment) for part in t.walk(line)):
        steps = (step for move in _IN_ORDER for step in move.steps(line, context))
        step = next((step for step in steps if outcome(step) not in seen), None)
        if step is None:
            return
        yield step
        seen.add(line := outcome(step))
