"""Working in index notation: entries of products, double sums, and terms that take few values."""

from __future__ import annotations

from dataclasses import replace

from derivations import terms as t
from derivations.rules.entries import entry_of
from derivations.rules.monomials import Monomial, monomial, transposed
from derivations.rules.moves import NotApplicable, Rewrite, holds, rule
from derivations.rules.substitution import use_equations
from derivations.terms import Context, Term, TermLike, build


@rule("entry by entry")
def write_out_entries(term: Term, context: Context, index: t.Symbol) -> Term | None:
    """[Ax]ₖ = Σᵢ Aₖᵢ xᵢ, [AB]ₖₗ = Σᵢ Aₖᵢ Bᵢₗ and aᵀb = Σᵢ aᵢbᵢ, with the given index."""
    match term:
        case t.Entry(t.Mul() as product, indices) if len((parts := monomial(product)).word) > 1:
            return parts.scale.term * _contracted(parts.word, indices, t.fresh_symbol(index, term))
        case t.Entry(base, indices) if (inside := entry_of(base, *indices)) != term:
            return write_out_entries(index).rewrite(inside, context)
        case t.Mul(word) if term.is_scalar and not any(factor.is_scalar for factor in word):
            return _contracted(word, (), t.fresh_symbol(index, term))
    return None


def _contracted(word: tuple[Term, ...], indices: tuple[Term, ...], index: t.Symbol) -> Term:
    """An entry of a product, as the sum that joins its first factor to the rest."""
    first, rest = word[0], build.multiply(*word[1:])
    cut = 0 if first.shape.is_row else 1
    left = entry_of(first, *indices[:cut], *[index][: not first.shape.is_column])
    right = entry_of(rest, *[index][: not rest.shape.is_row], *indices[cut:])
    if first.shape.is_column:
        return left * right
    return build.sum_over(left * right, index, first.shape.columns)


def _as_sum(factor: Term, context: Context) -> t.Sum | None:
    inner = transposed(factor.operand, context) if isinstance(factor, t.Transpose) else factor
    return inner if isinstance(inner, t.Sum) else None


@rule("a product of sums is a double sum")
def multiply_sums(term: Term, context: Context) -> Term | None:
    """(Σᵢ aᵢ)(Σᵢ bᵢ) = Σᵢ Σⱼ aᵢbⱼ, for squares, norms and inner products too."""
    match term:
        case t.Pow(t.Norm(t.Sum() as inner, "2"), t.TWO) if inner.shape.is_column:
            factors: tuple[Term, ...] = (inner.T, inner)
        case t.Pow(t.Sum() as inner, t.TWO):
            factors = (inner, inner)
        case t.Mul(factors):
            pass
        case _:
            return None
    sums = [(k, s) for k, f in enumerate(factors) if (s := _as_sum(f, context)) is not None]
    if len(sums) < 2:
        return None
    start, end = sums[0][0], sums[-1][0] + 1
    inside, binders = list(factors), list[t.Sum]()
    for place, each in sums:
        others = [factor for factor in factors if _as_sum(factor, context) is None]
        each = _apart(each, term, *others, *(binder.variable for binder in binders))
        inside[place] = each.body
        binders.append(each)
    whole = _like_with_like(monomial(t.Mul(tuple(inside[start:end])))).term
    for binder in reversed(binders):
        whole = replace(binder, body=whole)
    return t.Mul((t.ONE, *factors[:start], whole, *factors[end:]))


def _like_with_like(parts: Monomial) -> Monomial:
    """aᵢaⱼbᵢbⱼ in place of aᵢbᵢaⱼbⱼ."""
    kinds = [
        {n for n in t.names_in(b) if getattr(n, "kind", "") != "index"} for b, _ in parts.scalars
    ]
    order = sorted(range(len(kinds)), key=lambda place: kinds.index(kinds[place]))
    return replace(parts, scalars=tuple(parts.scalars[place] for place in order))


def _apart(binder: t.Sum, *avoid: Term) -> t.Sum:
    """The same sum, over an index that is free in none of the terms."""
    index = binder.variable
    if not isinstance(index, t.Symbol) or not any(index in t.names_in(term) for term in avoid):
        return binder
    fresh = t.fresh_symbol(index, binder, *avoid)
    return replace(binder, variable=fresh, body=t.substitute(binder.body, {index: fresh}))


@rule("")
def split_by_value(
    term: Term, context: Context, subject: Term, *values: TermLike
) -> Rewrite | None:
    """f(m) = f(a) 1[m = a] + f(b) (1 − 1[m = a]) if m is a or b, and likewise for more values."""
    if not isinstance(term, t.Call | t.Pow | t.Apply) or len(values) < 2:
        return None
    options = [build.as_term(value) for value in values]
    outcomes = [use_equations({subject: value}, "").rewrite(term, context) for value in options]
    if outcomes[0] == term:
        return None
    listed = t.Within(subject, t.Choices(tuple(options)))
    if not holds(listed, context):
        raise NotApplicable(f"{listed} does not follow from the hypotheses")
    marks = [build.indicator(build.equal(subject, value)) for value in options[:-1]]
    marks.append(build.add(1, *(-mark for mark in marks)))
    return Rewrite(build.add(*map(build.multiply, outcomes, marks)), f"${listed}$", (listed,))
