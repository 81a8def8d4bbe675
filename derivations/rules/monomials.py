"""A product taken apart into a number, scalar factors and a word of arrays, and written back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, reduce

from derivations import terms as t
from derivations.terms import Context, Shape, Term, build
from derivations.terms.printing import Binding, binding

Scalars = tuple[tuple[Term, Fraction], ...]
UNIT = Fraction(1)
_NOTHING_KNOWN = Context()
_SYMMETRIC = frozenset({"symmetric", "positive_definite", "positive_semidefinite", "diagonal"})
_LARGEST_NUMERIC_POWER = 64
_LARGEST_RAISED_NUMBER = 10**12


@dataclass(frozen=True)
class Monomial:
    """Scalars are (base, exponent) pairs; an inner product such as xᵀy is one base."""

    coefficient: Fraction = UNIT
    scalars: Scalars = ()
    word: tuple[Term, ...] = ()

    def __mul__(self, other: Monomial) -> Monomial:
        scalars, word = [*self.scalars, *other.scalars], list(self.word)
        for factor in other.word:
            if word and isinstance(word[-1], t.Identity):
                word.pop()
            if not (word and isinstance(factor, t.Identity)):
                word.append(factor)
            if word[0].shape.is_row and word[-1].shape.is_column:
                scalars.append((t.Mul(tuple(word)), UNIT))
                word = []
        return Monomial(self.coefficient * other.coefficient, merged_powers(scalars), tuple(word))

    def __neg__(self) -> Monomial:
        return replace(self, coefficient=-self.coefficient)

    def __pow__(self, exponent: int) -> Monomial:
        """Of a scalar monomial."""
        scalars = tuple((base, power * exponent) for base, power in self.scalars if exponent)
        return Monomial(self.coefficient**exponent, scalars)

    @property
    def scale(self) -> Monomial:
        return replace(self, word=())

    def partition(self, varies: Callable[[Term], bool]) -> tuple[Monomial, Monomial]:
        """The scalar factors that do not vary, and everything else."""
        fixed = tuple(pair for pair in self.scalars if not varies(pair[0]))
        moving = tuple(pair for pair in self.scalars if varies(pair[0]))
        return Monomial(self.coefficient, fixed), Monomial(UNIT, moving, self.word)

    def key(self, context: Context = _NOTHING_KNOWN) -> Hashable:
        """Equal for like terms."""
        scalars = Counter[Hashable]()
        powers = {canonical(base, context): power for base, power in self.scalars}
        word: list[Term] = []
        for factor in self.word:
            word.append(factor)
            rows = [place for place, part in enumerate(word) if part.shape.is_row]
            if rows and factor.shape.is_column:
                scalars[canonical(t.Mul(tuple(word[rows[-1] :])), context)] += 1
                del word[rows[-1] :]
        for base, count in scalars.items():
            powers[base] = powers.get(base, Fraction()) + count
        return frozenset(powers.items()), tuple(canonical(factor, context) for factor in word)

    @property
    def term(self) -> Term:
        if self.coefficient < 0:
            return t.Neg((-self).term)
        if self.coefficient == 0:
            return zero(t.Mul(self.word).shape if self.word else t.SCALAR)
        ordered = sorted(self.scalars, key=lambda pair: _rank(pair[0]))
        above = [_raised(base, power) for base, power in ordered if power > 0]
        below = [_raised(base, -power) for base, power in ordered if power < 0]
        top, bottom = self.coefficient.as_integer_ratio()
        number = [build.number(top)] if top != 1 else []
        if not below and bottom == 1:
            return _join([*number, *above], self.word)
        denominator = _join([build.number(bottom)] * (bottom != 1) + below)
        if all(isinstance(factor, t.Sum) for factor in (*self.word, denominator)):
            return t.Div(_join([*number, *above], self.word), denominator)
        inside = _numerator(above, below, bool(self.word))
        fraction = t.Div(_join([*number, *inside]), denominator)
        return _join([fraction, *(factor for factor in above if factor not in inside)], self.word)


def zero(shape: Shape) -> Term:
    return t.ZERO if shape.is_scalar else t.Zeros(shape)


def is_zero(term: Term) -> bool:
    return term == t.ZERO or isinstance(term, t.Zeros)


def is_inner_product(term: Term) -> bool:
    return isinstance(term, t.Mul) and term.is_scalar and not any(f.is_scalar for f in term.factors)


def shortest(original: Term, *forms: Term, ratio: float = 0.85) -> Term:
    """The shortest form, if it is shorter by enough to be worth leaving the original for."""
    best = min(forms, key=size)
    return best if size(best) <= ratio * size(original) else original


@lru_cache(maxsize=1 << 12)
def size(term: Term) -> int:
    """How much there is to read. A fraction inside a denominator is hard going."""
    parts = list(t.walk(term))
    below = (part.denominator for part in parts if isinstance(part, t.Div))
    nested = sum(isinstance(inner, t.Div) for part in below for inner in t.walk(part))
    return sum(not isinstance(part, t.Mul) for part in parts) + 4 * nested


def merged_powers(scalars: Iterable[tuple[Term, Fraction]]) -> Scalars:
    merged: dict[Hashable, tuple[Term, Fraction]] = {}
    for base, power in scalars:
        first, total = merged.get(key := canonical(base), (base, Fraction()))
        merged[key] = first, total + power
    return tuple(pair for pair in merged.values() if pair[1])


def _rank(base: Term) -> int:
    """Constants are written first and sums over an index last."""
    if isinstance(base, t.Constant | t.Number):
        return 0
    if isinstance(base, t.Symbol):
        return 1 if base.kind == "dimension" else 2
    if isinstance(base, t.Member | t.Entry):
        return 3
    if isinstance(base, t.Mul) or (isinstance(base, t.Call) and base.name == "log"):
        return 5
    if isinstance(base, t.Add) and all(_is_letter(s) or _is_letter(-s) for s in base.terms):
        return 3
    return 6 if binding(base) == Binding.OPEN else 4


def _raised(base: Term, power: Fraction) -> Term:
    if power == Fraction(1, 2):
        return build.sqrt(base)
    return base if power == 1 else t.Pow(base, build.number(power))


def _is_letter(factor: Term) -> bool:
    if isinstance(factor, t.Pow) or (isinstance(factor, t.Call) and factor.name == "sqrt"):
        return all(map(_is_letter, t.children(factor)))
    if isinstance(factor, t.Mul):
        return all(part.is_scalar and _is_letter(part) for part in factor.factors)
    return isinstance(factor, t.Symbol | t.Member | t.Entry | t.Constant | t.Number)


def _numerator(above: list[Term], below: list[Term], has_word: bool) -> list[Term]:
    """Which factors go on top of the fraction bar; the others follow the fraction."""
    letters = [factor for factor in above if _is_letter(factor)]
    if not below:
        alone = len(letters) == 1 and isinstance(letters[0], t.Symbol)
        return letters if alone else []
    flat = [
        factor
        for factor in above
        if not any(isinstance(part, t.Div | t.Binder | t.Derivative) for part in t.walk(factor))
    ]
    if not all(map(_is_letter, below)):
        totals = (any(isinstance(part, t.Sum) for part in summands(f)) for f in above)
        return above if not has_word and all(totals) else flat
    bases = [factor.base if isinstance(factor, t.Pow) else factor for factor in above]
    if not has_word and flat == above and all(_is_letter(b) or isinstance(b, t.Add) for b in bases):
        return above
    return letters


def _join(scalars: list[Term], word: tuple[Term, ...] = ()) -> Term:
    inner_products = [factor for factor in scalars if isinstance(factor, t.Mul)]
    if not word and len(inner_products) == 1 and scalars[-1] is inner_products[0]:
        scalars, word = scalars[:-1], inner_products[0].factors
    factors = (*scalars, *word)
    return t.Mul(factors) if len(factors) > 1 else factors[0] if factors else t.ONE


@lru_cache(maxsize=1 << 14)
def _split(term: Term) -> Monomial | None:
    match term:
        case t.Number(value):
            return Monomial(value)
        case t.Zeros():
            return Monomial(Fraction(), (), (term,))
        case t.Neg(operand):
            return -monomial(operand)
        case t.Mul(factors):
            return reduce(Monomial.__mul__, map(monomial, factors))
        case t.Div(top, bottom) if bottom.is_scalar and monomial(bottom).coefficient:
            return monomial(top) * monomial(bottom) ** -1
        case t.Call("sqrt", (base,)) if base.is_scalar:
            return Monomial() if base == t.ONE else Monomial(UNIT, ((base, Fraction(1, 2)),))
        case t.Pow(base, exponent) if base.is_scalar:
            power, parts = build.rational_value(exponent), monomial(base)
            if power is None or abs(power) > _LARGEST_NUMERIC_POWER:
                return None
            if max(map(abs, parts.coefficient.as_integer_ratio())) > _LARGEST_RAISED_NUMBER:
                return None
            if power.denominator != 1:
                return Monomial(UNIT, ((base, power),))
            return parts ** int(power) if parts.coefficient or power >= 0 else None
    return None


def monomial(term: Term) -> Monomial:
    parts = _split(term) if isinstance(term, _PRODUCT_NODES) else None
    if parts is not None:
        return parts
    return Monomial(UNIT, ((term, UNIT),)) if term.is_scalar else Monomial(word=(term,))


_PRODUCT_NODES = (t.Number, t.Zeros, t.Neg, t.Mul, t.Div, t.Pow, t.Call)


def summands(term: Term) -> list[Term]:
    return list(term.terms) if isinstance(term, t.Add) else [term]


def monomials(term: Term) -> list[Monomial]:
    return [parts for summand in summands(term) if (parts := monomial(summand)).coefficient]


def product(*factors: Term) -> Term:
    return reduce(Monomial.__mul__, map(monomial, factors), Monomial()).term


def total(parts: Iterable[Monomial], shape: Shape, context: Context) -> Term:
    """The sum, with like terms collected where the first stood, and a number first or last."""
    collected: dict[Hashable, Monomial] = {}
    pending = list(parts)[::-1]
    while pending:
        part = pending.pop()
        if part.coefficient == 1 and isinstance(whole := part.term, t.Add):
            pending.extend(monomials(whole)[::-1])
            continue
        first = collected.get(key := part.key(context))
        if first is not None:
            part = replace(first, coefficient=first.coefficient + part.coefficient)
        collected[key] = part
    kept = [part for part in collected.values() if part.coefficient]
    kept[1:] = sorted(kept[1:], key=lambda part: not (part.scalars or part.word))
    return build.add(*(part.term for part in kept)) if kept else zero(shape)


def canonical(term: Term, context: Context = _NOTHING_KNOWN) -> Hashable:
    """Equal for terms that differ only in the order of what commutes, or by xᵀy = yᵀx."""
    return term if isinstance(term, t.Symbol | t.Member) else _canonical(term, context)


@lru_cache(maxsize=1 << 14)
def _canonical(term: Term, context: Context) -> Hashable:
    def keys(factors: Iterable[Term]) -> tuple[Hashable, ...]:
        return tuple(canonical(factor, context) for factor in factors)

    match term:
        case t.Add():
            return frozenset((part.coefficient, part.key(context)) for part in monomials(term))
        case t.Hadamard(factors):
            return "entrywise", frozenset(Counter(keys(factors)).items())
        case t.Mul(factors) if is_inner_product(term):
            return "inner", frozenset({keys(factors), keys(reversed_word(factors, context))})
        case t.Call("trace", (argument,)) if monomial(argument).scale == Monomial():
            word = monomial(argument).word
            both = keys(word), keys(reversed_word(word, context))
            return "trace", frozenset(w[k:] + w[:k] for w in both for k in range(len(w)))
        case t.Sum(body, t.Symbol() as index, domain) if index != _ANY_INDEX:
            if not any(isinstance(part, t.Sum) for part in t.walk(body)):
                return "sum", domain, canonical(t.substitute(body, {index: _ANY_INDEX}), context)
        case t.Call(name, arguments):
            return name, keys(arguments)
        case t.Norm() | t.Transpose() | t.Pow():
            return type(term).__name__, getattr(term, "order", None), keys(t.children(term))
        case t.Mul() | t.Neg() | t.Div() if _split(term) is not None:
            return monomial(term).coefficient, monomial(term).key(context)
        case t.Moment(kind, arguments, given, over, law):
            return kind, keys(arguments), given, over, law
    return term


_ANY_INDEX = t.Symbol("", kind="index")


def reversed_word(word: tuple[Term, ...], context: Context) -> tuple[Term, ...]:
    return tuple(transposed(factor, context) for factor in reversed(word))


def transposed(term: Term, context: Context) -> Term:
    """The transpose, taken into a product, and into a sum where that is no longer to write."""
    if term.is_scalar or is_symmetric(term, context):
        return term
    match term:
        case t.Transpose(operand):
            return operand
        case t.Zeros(shape):
            return t.Zeros(shape.transposed)
        case t.Mul() | t.Neg() | t.Div() if (parts := _split(term)) is not None:
            return replace(parts, word=reversed_word(parts.word, context)).term
        case t.Add(terms):
            inside = t.Add(tuple(transposed(summand, context) for summand in terms))
            return inside if size(inside) <= size(term) else term.T
        case t.Sum(body):
            return replace(term, body=transposed(body, context))
        case t.Ones(shape) if not shape.is_column:
            return replace(term, size=shape.transposed)
        case t.Hadamard() | t.Call("exp" | "log" | "sigmoid" | "tanh" | "relu" | "sign"):
            within = t.map_children(term, lambda part: transposed(part, context))
            return within if size(within) < size(term) else term.T
    return term.T


def has_property(term: Term, names: Iterable[str], context: Context) -> bool:
    """Whether a hypothesis says so outright, of the term or of its whole family."""
    return any(
        fact.name in names
        and (
            fact.subject == term
            or (
                isinstance(fact.subject, t.Member)
                and isinstance(term, t.Member)
                and fact.subject.family == term.family
            )
        )
        for fact in context.of_type(t.Property)
    )


@lru_cache(maxsize=1 << 12)
def is_symmetric(term: Term, context: Context) -> bool:
    if not t.is_square(term.shape):
        return False
    if term.is_scalar or has_property(term, _SYMMETRIC, context):
        return True
    match term:
        case t.Identity() | t.Zeros() | t.Ones() | t.Call("diag") | t.Moment("variance"):
            return True
        case t.Hadamard(factors):
            return all(is_symmetric(factor, context) for factor in factors)
        case t.Pow(inner) | t.Neg(inner) | t.Transpose(inner) | t.Sum(inner):
            return is_symmetric(inner, context)
        case t.Moment("expectation", (inner,)):
            return is_symmetric(inner, context)
        case t.Add(terms):
            flipped = t.Add(tuple(transposed(summand, context) for summand in terms))
            return canonical(flipped, context) == canonical(term, context)
        case t.Mul() | t.Div() if (parts := _split(term)) is not None:
            flipped_word = replace(parts, word=reversed_word(parts.word, context))
            return flipped_word.key(context) == parts.key(context)
    meaning = context.meaning(term)
    if meaning is not None:
        return is_symmetric(meaning, context)
    return any(svd.values == term for svd in context.of_type(t.TruncatedSvd))
