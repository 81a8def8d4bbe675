"""Shapes by unification, for one choice of which names are scalars, vectors and matrices."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.shaping.operations import Operations
from derivations.reader.shaping.priors import Choice, Priors
from derivations.reader.shaping.sizes import (
    SCALAR,
    Extent,
    Size,
    Unknown,
    agree,
    anything,
    is_one,
    is_scalar,
    is_vector,
    length,
    unify,
)
from derivations.terms import Term

LIBERTY = 2.25
"""The cost of broadcasting a scalar, or of taking a product or power entry by entry."""


class Inference(Operations):
    """`picks` says which of its choices each name takes; the others take their first."""

    def __init__(self, priors: Priors, picks: Mapping[str, int]) -> None:
        super().__init__(priors.draft)
        self.priors, self.picks = priors, picks
        self.choices: dict[str, Choice] = {}
        self.extents: dict[str, Extent] = {}
        self.counts: dict[tuple[str, int], Size] = {}
        self.ranges: dict[str, Size] = {}
        for head, _ in self.draft.definitions.values():
            self.of(head)
        for statement in (self.draft.claim, *self.draft.facts):
            self._within = statement
            self.of(statement)
        for first, second in self._wishes:
            unify(first, second)

    def choice(self, term: Term) -> Choice:
        key = self.priors.key(term)
        if key not in self.choices:
            self.choices[key] = self.priors.choices(term)[self.picks.get(key, 0)]
        return self.choices[key]

    def of(self, term: Term) -> Extent:
        match term:
            case t.Number() | t.Constant() | t.Label() | drafts.Unbounded():
                return anything() if term == t.ZERO else SCALAR
            case t.Symbol(name):
                return SCALAR if name in self._bound else self._named(term)
            case t.Member():
                return self._member(term)
            case t.Apply():
                return self._apply(term)
            case t.Add(parts):
                return self._sum(term, parts)
            case t.Mul(factors):
                total = self._value(factors[0])
                for factor in factors[1:]:
                    total = self._product(term, total, self._value(factor))
                return total
            case t.Neg(inner):
                return self.of(inner)
            case t.Outcome(variable, value):
                self._same(term, [variable, value])
                return self.of(value)
            case t.Transpose(inner):
                return self._value(inner)[::-1]
            case t.Hadamard(parts) | t.Choices(parts):
                return self._same(term, parts)
            case t.Div(top, bottom):
                above, below = self._value(top), self._value(bottom)
                if not is_scalar(below):
                    self.liberties.append(term)
                    self._require(term, is_vector(below))
                return self._broadcast(term, [above, below])
            case t.Pow(base, exponent):
                return self._power(term, self._value(base), self._value(exponent))
            case t.Call():
                return self._call(term)
            case t.Binder():
                return self._binder(term)
            case t.Relation():
                return self._relation(term)
        return self._rarer(term)

    def _rarer(self, term: Term) -> Extent:
        match term:
            case t.Entry(base, indices):
                return self._entry(term, self._value(base), indices)
            case t.Slice(base, axis, index):
                rows, columns = self._value(base)
                self._index(index, rows if axis == "row" else columns)
                return (t.ONE, columns) if axis == "row" else (rows, t.ONE)
            case drafts.Filled(kind, name, size):
                side: Size = Unknown()
                if kind == "ones" and "1" not in name:
                    side = self.counts.setdefault((name, 0), side)
                self._wishes += [(side, size)] if size is not None else []
                usual: Extent = (side, side) if kind == "identity" else (side, t.ONE)
                return self.filled.setdefault(id(term), anything() if kind == "zeros" else usual)
            case t.BigO():
                return self.filled.setdefault(id(term), anything())
            case drafts.Dot(left, right, sign):
                first, second = self._value(left), self._value(right)
                alike = (
                    is_vector(first) and is_vector(second) and is_one(first[0]) == is_one(second[0])
                )
                if sign == "<>" or alike:
                    self._require(term, agree(first, second))
                    return first if sign in ("*", r"\times") else SCALAR
                return self._product(term, first, second)
            case drafts.Listed(column):
                return self._listed(column)
            case drafts.Stacked():
                return self._stacked(term)
            case t.Matrix(rows):
                return self._blocks(term, rows)
            case t.Cases(branches):
                for _, condition in branches:
                    self.of(t.ONE if condition is None else condition)
                return self._same(term, [value for value, _ in branches])
            case t.Derivative():
                return self._derivative(term)
            case t.At(body, variable, value):
                self._same(term, [variable, value])
                return self.of(body)
            case t.Distribution("normal", (mean, variance)):
                centre, spread = self.of(mean), self._value(variance)
                self._require(term, unify(*spread) and agree(centre, (spread[0], t.ONE)))
                return centre
            case t.Distribution(name, parameters):
                extents = [self._value(parameter) for parameter in parameters]
                wanted = is_vector if name in ("dirichlet", "categorical") else is_scalar
                self._require(term, all(map(wanted, extents)))
                return extents[0] if name == "dirichlet" else SCALAR
            case (
                t.Density(law, point)
                | t.Cumulative(law, point)
                | t.Distributed(point, law)
                | t.Divergence(t.Distribution() as law, t.Distribution() as point)
            ):
                self._same(term, [law, point])
                return SCALAR
            case t.Moment(kind, arguments):
                extents = [self._value(part) for part in t.children(term)][: len(arguments)]
                if kind == "expectation":
                    return extents[0]
                self._require(term, all(is_one(extent[1]) for extent in extents))
                return extents[0][0], extents[-1][0]
            case t.Property(subject, name):
                return self._property(term, self._value(subject), name)
            case t.Within(t.Symbol(name) as element, t.Range(_, upper)):
                self._wishes.insert(0, (self.ranges.setdefault(name, Unknown()), upper))
                self._require(term, is_scalar(self.of(element)))
        extents = [self._value(part) for part in t.children(term)]
        if isinstance(term, drafts.Bars) and not is_vector(extents[0]):
            self._require(term, unify(*extents[0]))
        return SCALAR

    def _fresh(self, form: str, size: Sequence[Term]) -> Extent:
        sizes: list[Size] = [*size, Unknown(), Unknown()]
        first, second = sizes[:2]
        extents: dict[str, Extent] = {
            "vector": (first, t.ONE),
            "row": (t.ONE, first),
            "matrix": (first, second),
        }
        return (first, first) if form == "square" else extents.get(form, SCALAR)

    def _named(self, term: Term) -> Extent:
        key = self.priors.key(term)
        if key not in self.extents:
            known, form = self.priors.known(key), self.choice(term).form
            if isinstance(term, t.Member) and not known.form:
                known = self.draft.scope.about(term)
            if key in self.draft.definitions:
                self.extents[key] = (
                    self._fresh(known.form, known.size) if known.form else anything()
                )
                self._define(key, self.extents[key])
            else:
                self.extents[key] = self._fresh(form, known.size if form == known.form else ())
                self._define_by_entries(term)
        return self.extents[key]

    def _define_by_entries(self, whole: Term) -> None:
        """Make sure that a vector which is defined entry by entry is seen to be."""
        for head, _ in self.draft.definitions.values():
            if isinstance(head, t.Member) and self.choice(head).parent == whole:
                self._member(head)

    def _define(self, key: str, extent: Extent) -> None:
        head, body = self.draft.definitions[key]
        letters = head.indices if isinstance(head, t.Member) and drafts.is_running(head) else ()
        ranges = {index.name: Unknown() for index in letters if isinstance(index, t.Symbol)}
        within, bound, self._within, self._bound = self._within, self._bound, body, dict(ranges)
        self._require(body, agree(extent, self.of(body) if body != t.ZERO else self._zero(extent)))
        if ranges and isinstance(head, t.Member):
            self._member(head)
        self._within, self._bound = within, bound

    def _zero(self, extent: Extent) -> Extent:
        return SCALAR if isinstance(extent[0], Unknown) and extent[0].free else extent

    def _member(self, member: t.Member) -> Extent:
        choice, key = self.choice(member), self.priors.key(member)
        if choice.parent is None:
            if key in self.priors.families or "•" in key:
                for place, index in enumerate(member.indices):
                    self._index(index, self.counts.setdefault((key, place), Unknown()))
            return self._named(member)
        whole, indices = self.of(parent_of(member, choice)), member.indices[-choice.taken :]
        if choice.form == "entry":
            extent = self._entry(member, whole, indices)
            self._require(
                member,
                is_vector(whole)
                if len(indices) == 1
                else not is_one(whole[0]) and not is_one(whole[1]),
            )
        else:
            along, across = whole if choice.form == "row of" else whole[::-1]
            self._index(indices[0], along)
            extent, size = (across, t.ONE), self.priors.known(key).size
            self._require(
                member,
                not is_one(along) and not is_one(across) and all(unify(across, s) for s in size),
            )
        if key in self.draft.definitions and key not in self.extents:
            self.extents[key] = extent
            self._define(key, extent)
        return extent

    def _entry(self, term: Term, whole: Extent, indices: Sequence[Term]) -> Extent:
        self._require(term, len(indices) == 2 or is_vector(whole))
        for index, size in zip(
            indices, whole if len(indices) == 2 else (length(whole),), strict=False
        ):
            self._index(index, size)
        return SCALAR

    def _index(self, index: Term, size: Size) -> None:
        self._require(index, is_scalar(self._value(index)))
        if isinstance(index, t.Symbol) and index.name in self._bound:
            self._wishes.append((self._bound[index.name], size))
        elif isinstance(index, t.Symbol):
            is_last = index.name in self.draft.scope.dimensions
            self._wishes.append(
                (index if is_last else self.ranges.setdefault(index.name, Unknown()), size)
            )

    def _apply(self, call: t.Apply) -> Extent:
        key = call.function.name
        extents = [self._value(argument) for argument in call.arguments]
        if key not in self.draft.definitions:
            form = self.choice(call).form
            for place, extent in enumerate(extents if form != "entrywise" else ()):
                self._require(
                    call, agree(self.extents.setdefault(f"{key} {place}", extent), extent)
                )
            size = self.priors.known(key).size
            return (
                extents[0]
                if form == "entrywise"
                else self.extents.setdefault(key, self._fresh(form, size))
            )
        if key not in self.extents:
            self.extents[key] = anything()
            self._define(key, self.extents[key])
        with self._binding({}):
            self._bound = {}
            formal = [
                self.of(parameter) for parameter in t.children(self.draft.definitions[key][0])
            ]
        if (
            len(formal) == len(extents) == 1
            and is_scalar(formal[0])
            and is_scalar(self.extents[key])
        ):
            return extents[0]
        fits = len(formal) == len(extents) and not call.primes
        pairs = zip(formal, extents, call.arguments, strict=False)
        self._require(call, fits and all(value == t.ZERO or agree(a, b) for a, b, value in pairs))
        return self.extents[key]


def parent_of(member: t.Member, choice: Choice) -> t.Variable:
    parent = choice.parent
    assert parent is not None
    return (
        t.Member(parent.family, member.indices[: -choice.taken])
        if isinstance(parent, t.Member)
        else parent
    )
