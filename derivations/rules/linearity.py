"""Taking constants out of anything linear: a sum over an index, an integral, an expectation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.algebra import prove
from derivations.rules.dependence import depends
from derivations.rules.expanding import Selector, expanded
from derivations.rules.factoring import common_scale
from derivations.rules.monomials import UNIT, Monomial, monomial, monomials, total, zero
from derivations.rules.moves import Rewrite, rule
from derivations.terms import Context, Term, build


@dataclass(frozen=True)
class LinearOperator:
    """`apply` wraps a body, `varies` says what cannot come out, and `of_one` is its value on 1."""

    apply: Callable[[Term], Term]
    varies: Selector
    of_one: Term | None
    context: Context

    def spread(self, body: Term) -> Term:
        """The operator on each summand, with every constant factor outside it."""
        return total(map(self.on_product, monomials(body)), body.shape, self.context)

    def on_product(self, parts: Monomial) -> Monomial:
        outside, inside = parts.partition(self.varies)
        word = inside.word
        moving = [place for place, factor in enumerate(word) if self.varies(factor)]
        if moving:
            first, last = moving[0], moving[-1] + 1
            middle = monomial(self.apply(replace(inside, word=word[first:last]).term))
            return outside * Monomial(word=word[:first]) * middle * Monomial(word=word[last:])
        return outside * self._on_scalars(inside.scale) * Monomial(word=word)

    def _on_scalars(self, parts: Monomial) -> Monomial:
        if not parts.scalars:
            return monomial(self.apply(t.ONE) if self.of_one is None else self.of_one)
        base, power = parts.scalars[-1]
        weight = Monomial(UNIT, parts.scalars[:-1])
        match base:
            case t.Mul(word) if power == 1 and not (self.varies(word[0]) and self.varies(word[-1])):
                return self.on_product(replace(weight, word=word))
            case t.Call("trace", (argument,)) if power == 1:
                return monomial(build.tr(self.spread((weight * monomial(argument)).term)))
        return monomial(self.apply(parts.term))


def _operator(term: t.Sum | t.Integral, context: Context) -> LinearOperator:
    count = None
    if isinstance(term.domain, t.Range):
        count = total(monomials(term.domain.upper - term.domain.lower + 1), t.SCALAR, context)
    return LinearOperator(
        lambda body: replace(term, body=body),
        lambda part: context.depends_on(part, term.variable),
        count,
        context,
    )


@rule("linearity of the sum", reach="innermost")
def split_sum(term: Term, context: Context) -> Term | None:
    """Σ(a xᵢ + b) = a Σxᵢ + Nb, for a and b that do not depend on i."""
    if not isinstance(term, t.Sum):
        return None
    operator = _operator(term, context)
    return operator.spread(expanded(term.body, context, operator.varies))


def with_constants_outside(term: t.Sum | t.Integral, context: Context) -> Term:
    """The scalar factors that do not vary, in front of the sum or the integral."""
    operator = _operator(term, context)
    parts = monomials(term.body)
    if not parts:
        return zero(term.shape)
    if len(parts) == 1 and not any(map(operator.varies, parts[0].word)):
        outside, inside = parts[0].scale.partition(operator.varies)
        counted = operator.of_one if not inside.scalars else None
        whole = replace(term, body=inside.term) if counted is None else counted
        return (outside * monomial(whole) * Monomial(word=parts[0].word)).term
    shared = parts[0] if len(parts) == 1 else common_scale(parts, shared_only=True)
    outside = shared.partition(operator.varies)[0]
    body = total((part * outside**-1 for part in parts), term.shape, context)
    return (outside * monomial(replace(term, body=body))).term


@rule("take out constant factors", reach="innermost")
def pull_constants(term: Term, context: Context) -> Term | None:
    """Σ a xᵢ = a Σxᵢ and ∫ a f = a ∫f, for a scalar a that does not vary."""
    return with_constants_outside(term, context) if isinstance(term, t.Sum | t.Integral) else None


@rule("only one term of the sum is left", reach="innermost")
def sift(term: Term, context: Context) -> Term | None:
    """Σᵢ δᵢₖ aᵢ = aₖ, for k in the range of the sum."""
    if not isinstance(term, t.Sum):
        return None
    sifted, rest = [], []
    for parts in monomials(term.body):
        for base, power in parts.scalars:
            if power > 0 and (other := _picked(base, term, context)) is not None:
                without = parts * Monomial(UNIT, ((base, -power),))
                sifted.append(t.substitute(without.term, {term.variable: other}))
                break
        else:
            rest.append(parts.term)
    if not sifted:
        return None
    return build.add(*sifted, *([replace(term, body=build.add(*rest))] if rest else []))


def _picked(factor: Term, whole: t.Sum, context: Context) -> Term | None:
    """The k of a factor δᵢₖ, if the sum over i reaches it. An index is taken to share its range."""
    index = whole.variable
    if not (isinstance(factor, t.Call) and factor.name == "delta" and index in factor.arguments):
        return None
    other = factor.arguments[factor.arguments[0] == index]
    if context.depends_on(other, index):
        return None
    is_index = isinstance(other, t.Symbol) and other.kind == "index"
    return other if is_index or prove(t.Within(other, whole.domain), context) else None


@rule("drop what does not depend on {all}", reach="whole")
def drop_constants(term: Term, context: Context, *variables: t.Variable) -> Rewrite | None:
    """f(x) + c = f(x) + const, for c that does not depend on x."""

    def varies(part: Term) -> bool:
        return any(depends(part, variable, context) for variable in variables)

    def varying(part: Term) -> list[Monomial]:
        kept = []
        for parts in monomials(part):
            outside, inside = parts.partition(varies)
            match inside.term:
                case t.Add() as inner:
                    kept.append(outside * monomial(total(varying(inner), t.SCALAR, context)))
                case t.Sum(body) as inner:
                    body = total(varying(body), t.SCALAR, context)
                    kept.append(outside * monomial(replace(inner, body=body)))
                case inner if varies(inner):
                    kept.append(parts)
        return kept

    if not term.is_scalar or isinstance(term, t.Statement):
        return None
    return Rewrite(total(varying(term), t.SCALAR, context), sign="const", variables=variables)
