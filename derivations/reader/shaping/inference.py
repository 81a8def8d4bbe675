"""Shapes by unification, for one choice of which names are scalars, vectors and matrices."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from derivations import terms as t
from derivations.reader import drafts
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
    resolved,
    unify,
)
from derivations.terms import Term

LIBERTY = 2.25
"""The cost of broadcasting a scalar, or of taking a product or power entry by entry."""


class Inference:
    """`picks` says which of its choices each name takes; the others take their first."""

    def __init__(self, priors: Priors, picks: Mapping[str, int]) -> None:
        self.priors, self.picks, self.draft = priors, picks, priors.draft
        self.choices: dict[str, Choice] = {}
        self.extents: dict[str, Extent] = {}
        self.filled: dict[int, Extent] = {}
        """By the identity of the node, for nodes that take their size from their place."""
        self.counts: dict[tuple[str, int], Size] = {}
        self.ranges: dict[str, Size] = {}
        self.clashes: list[tuple[Term, Term]] = []
        """Each ill-shaped part, with the statement or definition that it is in."""
        self.liberties: list[Term] = []
        self._wishes: list[tuple[Size, Size]] = []
        self._bound: dict[str, Size] = {}
        self._within: Term = self.draft.claim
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

    def _require(self, term: Term, holds: bool) -> None:
        if not holds:
            self.clashes.append((term, self._within))

    @contextmanager
    def _binding(self, ranges: Mapping[str, Size]) -> Iterator[None]:
        outer, self._bound = self._bound, {**self._bound, **ranges}
        yield
        self._bound = outer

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
            case t.Neg(inner) | t.Outcome(_, inner):
                self._same(term, t.children(term))
                return self.of(inner)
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

    def _value(self, term: Term) -> Extent:
        return SCALAR if term == t.ZERO else self.of(term)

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
            case t.Density(law, point) | t.Cumulative(law, point) | t.Distributed(point, law):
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

    def _same(self, term: Term, parts: Sequence[Term]) -> Extent:
        first, *others = map(self.of, parts)
        self._require(term, all(agree(first, other) for other in others))
        return SCALAR if all(part == t.ZERO for part in parts) else first

    def _sum(self, term: Term, parts: Sequence[Term]) -> Extent:
        extents = [self.of(part) for part in parts]
        arrays = [extent for extent in extents if is_vector(extent)]
        if arrays and any(map(is_scalar, extents)):
            self.liberties.append(term)
            extents = [extent for extent in extents if not is_scalar(extent)]
        self._require(term, all(agree(extents[0], other) for other in extents[1:]))
        return extents[0]

    def _broadcast(self, term: Term, extents: list[Extent]) -> Extent:
        arrays = [extent for extent in extents if not is_scalar(extent)] or [SCALAR]
        self._require(term, all(agree(arrays[0], other) for other in arrays[1:]))
        return arrays[0]

    def _product(self, term: Term, left: Extent, right: Extent) -> Extent:
        if is_scalar(left) or is_scalar(right):
            return right if is_scalar(left) else left
        if unify(left[1], right[0]):
            return left[0], right[1]
        if (
            multiplies_entrywise(term, self.draft.scope.writes_hadamard)
            and is_vector(left)
            and agree(left, right)
        ):
            self.liberties.append(term)
            return left
        self._require(term, False)
        return left[0], right[1]

    def _power(self, term: t.Pow, base: Extent, exponent: Extent) -> Extent:
        if term.base == t.EULER and is_vector(exponent):
            self.liberties.append(term)
            return exponent
        self._require(term, is_scalar(exponent))
        if is_vector(base):
            self.liberties.append(term)
            self._require(term, term.exponent != t.Neg(t.ONE))
        else:
            self._require(term, unify(*base))
        return base

    def _call(self, call: t.Call) -> Extent:
        extents = [self._value(argument) for argument in call.arguments]
        first, kind = extents[0], t.BUILTINS[call.name].kind
        if call.name == "delta":
            shared = Unknown()
            for index in call.arguments:
                self._index(index, shared)
        if kind == "entrywise":
            if call.name in ("log", "exp", "sqrt") and not is_scalar(first):
                self.liberties.append(call)
            return self._broadcast(call, extents)
        if call.name == "diag" and is_vector(first):
            return length(first), length(first)
        if kind == "square_to_scalar" or call.name == "diag":
            self._require(call, unify(*first))
            return (first[0], t.ONE) if call.name == "diag" else SCALAR
        if call.name in ("vec", "kronecker"):
            return Unknown(), t.ONE if call.name == "vec" or all(
                is_one(e[1]) for e in extents
            ) else Unknown()
        return first if call.name == "softmax" else SCALAR

    def _binder(self, term: t.Binder) -> Extent:
        ranges: dict[str, Size] = {}
        self.of(term.domain)
        if isinstance(term.domain, t.Range) and isinstance(term.variable, t.Symbol):
            size = ranges[term.variable.name] = self.filled.setdefault(
                id(term), (Unknown(), t.ONE)
            )[0]
            upper = term.domain.upper
            if (
                isinstance(upper, t.Number | t.Symbol)
                and str(upper) not in self._bound
                and upper != t.ONE
            ):
                self._wishes.insert(0, (size, upper))
        with self._binding(ranges):
            variable, body = self.of(term.variable), self._value(term.body)
        if isinstance(term.domain, t.Support):
            self._require(term, agree(variable, self.of(term.domain.variable)))
        if isinstance(term, t.Extremum):
            self._require(term, is_scalar(body))
            return variable if term.goal.startswith("arg") else SCALAR
        self._require(term, not isinstance(term, t.Product) or unify(*body))
        return body

    def _listed(self, column: Term) -> Extent:
        """Scalars between commas make a column, and vectors stand side by side."""
        if isinstance(column, drafts.Stacked):
            return self._stacked(column)
        assert isinstance(column, t.Matrix)
        cell = self._same(column, [row[0] for row in column.rows])
        count = t.as_term(len(column.rows))
        return (count, t.ONE) if is_scalar(cell) else (cell[0], count)

    def _stacked(self, term: drafts.Stacked) -> Extent:
        sizes: list[Size] = [Unknown() for _ in term.indices]
        sizes = list(self.filled.setdefault(id(term), (sizes[0], sizes[-1])))[: len(sizes)]
        for size, count in zip(sizes, term.counts, strict=False):
            unify(size, count)
        with self._binding(
            {index.name: size for index, size in zip(term.indices, sizes, strict=True)}
        ):
            cell = self._value(term.body)
        if len(sizes) == 2:
            return sizes[0], sizes[1]
        if is_scalar(cell):
            return (t.ONE, sizes[0]) if term.across else (sizes[0], t.ONE)
        self._require(term, is_vector(cell))
        return (sizes[0], cell[1]) if is_one(cell[0]) else (cell[0], sizes[0])

    def _blocks(self, term: Term, rows: Sequence[Sequence[Term]]) -> Extent:
        heights = [Unknown(free=True) for _ in rows]
        widths = [Unknown(free=True) for _ in rows[0]]
        for height, row in zip(heights, rows, strict=True):
            for width, cell in zip(widths, row, strict=True):
                self._require(term, agree((height, width), self.of(cell)))
        return _total(heights), _total(widths)

    def _derivative(self, term: t.Derivative) -> Extent:
        body, variable = self._value(term.body), self._value(term.variable)
        if is_scalar(variable):
            return body
        layout = self.draft.view.layout
        if isinstance(term.body, t.Derivative) and is_vector(body):
            return length(body), length(variable)
        if is_scalar(body):
            return variable[::-1] if is_transposed(layout, True, is_vector(variable)) else variable
        self._require(term, is_vector(body) and is_vector(variable))
        jacobian = length(body), length(variable)
        return jacobian[::-1] if is_transposed(layout, False, True) else jacobian

    def _property(self, term: Term, extent: Extent, name: str) -> Extent:
        if name == "simplex":
            self._require(term, is_vector(extent))
        elif name != "integer":
            self._require(term, not is_one(extent[0]) and not is_one(extent[1]))
            self._require(term, name.endswith(("rank", "columns")) or unify(*extent))
        return SCALAR

    def _relation(self, term: t.Relation) -> Extent:
        for variable in term.variables:
            self.of(variable)
        if term.sign in ("=", "const", "propto"):
            sides = [term.left, term.right]
            free = [
                isinstance(side, drafts.Listed)
                or (isinstance(side, t.Transpose) and isinstance(side.operand, drafts.Listed))
                for side in sides
            ]
            extents = [self.of(side) for side in sides]
            if any(free) and all(map(is_vector, extents)):
                self._require(term, unify(*map(length, extents)))
            else:
                self._require(term, agree(*extents))
        else:
            extents = [self._value(term.left), self._value(term.right)]
            if term.sign in ("<", "<=", ">", ">=") and is_scalar(extents[0]) != is_scalar(
                extents[1]
            ):
                self.liberties.append(term)
            self._broadcast(term, extents)
        return SCALAR


def parent_of(member: t.Member, choice: Choice) -> t.Variable:
    parent = choice.parent
    assert parent is not None
    return (
        t.Member(parent.family, member.indices[: -choice.taken])
        if isinstance(parent, t.Member)
        else parent
    )


def is_transposed(layout: str, of_scalar: bool, by_vector: bool) -> bool:
    """Whether a layout writes a derivative as the transpose of what `Derivative` means."""
    if not of_scalar:
        return layout == "denominator"
    return layout == "numerator" or (layout == "row" and by_vector)


def multiplies_entrywise(term: Term, writes_hadamard: bool) -> bool:
    """Whether two vectors side by side, as in σ(z)(1 − σ(z)), are meant entry by entry."""
    return not writes_hadamard and drafts.has(term, t.Call, t.Apply)


def _total(sizes: Sequence[Size]) -> Size:
    known = [resolved(size) for size in sizes]
    if len(known) == 1:
        return known[0]
    if all(isinstance(size, t.Number) for size in known):
        return t.as_term(sum(size.value for size in known if isinstance(size, t.Number)))
    return Unknown()
