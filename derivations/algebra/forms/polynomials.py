"""The normal form: commutative polynomials in atoms that carry indices.

A matrix is its entry at two indices, so AB is the atom Σₖ AᵢₖBₖⱼ. Sorts, indices, heads and atoms
are numbered as they are made, and are those numbers: order and hashes never depend on strings.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from derivations.algebra.forms.ring import Ring

Rational: TypeAlias = int | Fraction

Kind = Literal[
    "leaf",  # an entry of a symbol or of a member of a family
    "value",  # the number that a running index stands for
    "delta",
    "prime",  # a whole number under a root
    "group",  # a sum that is divided by, or is under a root
    "sum",
    "product",
    "exp",
    "log",  # of the absolute value
    "abs",
    "step",  # 1 where the argument is positive
    "zero",  # 1 where the argument is zero
    "power",  # of a base that may not be positive, to an unknown exponent
    "call",  # a special function of scalars
    "apply",  # an arbitrary function of tensors
    "opaque",  # a function of tensors about which nothing is known
    "inverse",
    "det",
    "integral",  # an antiderivative with no closed form
    "extremum",
    "mass",  # a probability under a law that is not spelt out
]

IDEMPOTENT = frozenset({"delta", "step", "zero"})
LARGEST_EXPONENT = 64
HALF = Fraction(1, 2)


class NoProofError(Exception):
    """The term is out of reach or undefined, or the work is spent."""


class Bound(NamedTuple):
    """The name of a bound leaf, which differs from those of the binders around it."""

    level: int


class Sort(int):
    """What an index runs over. `size` is known for the whole numbers from 1 to a number."""

    count: Poly
    lower: Poly | None
    size: int | None


class Index(int):
    """A running index has a `sort`, a fixed one has a `value`, and a placeholder has neither."""

    sort: Sort | None
    value: Poly | None


class Head(int):
    """An atom without its indices. `parts` are written in `slots`, which the indices fill."""

    kind: Kind
    label: Hashable
    parts: tuple[Tensor, ...]
    slots: tuple[Index, ...]
    bound: tuple[Index, ...]
    symmetries: list[tuple[int, ...]]
    """The orders of the indices that give the same atom."""
    mirrors: list[dict[Index, Index]]
    """The renamings of `bound` that leave the parts as they are."""
    leaves: frozenset[Head]
    kinds: frozenset[Kind]
    reducible: bool
    """Whether some powers of it are written another way."""


class Atom(int):
    head: Head
    indices: tuple[Index, ...]


Monomial: TypeAlias = tuple[tuple[Atom, Rational], ...]
Key: TypeAlias = tuple[tuple[Monomial, Rational], ...]
Factors: TypeAlias = dict[Atom, Rational]


def tidy(value: Rational) -> Rational:
    return value.numerator if value.denominator == 1 else value


def ratio_of(top: Rational, bottom: Rational) -> Rational:
    return bottom * top if bottom in (1, -1) else tidy(Fraction(top, bottom))


def magnitude(value: Rational) -> Rational:
    return value if value > 0 else -value


def merged(first: Monomial, second: Iterable[tuple[Atom, Rational]], power: int = 1) -> Factors:
    factors = dict(first)
    for atom, exponent in second:
        total = tidy(factors.get(atom, 0) + power * exponent)
        if total:
            factors[atom] = total
        else:
            factors.pop(atom, None)
    return factors


def as_monomial(factors: Factors) -> Monomial:
    return tuple(sorted(factors.items()))


def accumulate(terms: dict[Monomial, Rational], monomial: Monomial, amount: Rational) -> None:
    total = terms.get(monomial, 0) + amount
    if total:
        terms[monomial] = tidy(total)
    else:
        terms.pop(monomial, None)


class Poly:
    """A sum of monomials with rational coefficients and exponents. It is never changed."""

    __slots__ = ("_atoms", "_key", "ring", "terms")

    def __init__(self, ring: Ring, terms: dict[Monomial, Rational]) -> None:
        self.ring, self.terms = ring, terms
        self._atoms: tuple[Atom, ...] | None = None
        self._key: Key | None = None

    @property
    def key(self) -> Key:
        if self._key is None:
            self._key = tuple(sorted(self.terms.items()))
        return self._key

    @property
    def number(self) -> Rational | None:
        if not self.terms:
            return 0
        return self.terms.get(()) if len(self.terms) == 1 else None

    @property
    def atom(self) -> Atom | None:
        """The atom that the whole polynomial is, if it is one."""
        match list(self.terms.items()):
            case [(((atom, 1),), 1)]:
                return atom
        return None

    def atoms(self) -> tuple[Atom, ...]:
        if self._atoms is None:
            self._atoms = tuple({atom: None for monomial in self.terms for atom, _ in monomial})
        return self._atoms

    def indices(self) -> list[Index]:
        return list({index: None for atom in self.atoms() for index in atom.indices})

    def leaves(self) -> frozenset[Head]:
        return frozenset().union(*(atom.head.leaves for atom in self.atoms()))

    def mentions(self, leaf: Head) -> bool:
        return any(leaf in atom.head.leaves for monomial in self.terms for atom, _ in monomial)

    def summands(self) -> Iterator[Poly]:
        return (Poly(self.ring, {monomial: c}) for monomial, c in self.terms.items())

    def collect(self, chosen: Callable[[Atom], bool]) -> dict[Monomial, Poly]:
        """The coefficient of each product of the chosen atoms."""
        found: dict[Monomial, Poly] = {}
        for monomial, coefficient in self.terms.items():
            inside = tuple(factor for factor in monomial if chosen(factor[0]))
            outside = tuple(factor for factor in monomial if factor not in inside)
            found.setdefault(inside, Poly(self.ring, {})).terms[outside] = coefficient
        return found

    def powers_of(self, atom: Atom) -> dict[Rational, Poly]:
        found: dict[Rational, dict[Monomial, Rational]] = {}
        for monomial, coefficient in self.terms.items():
            power = dict(monomial).get(atom, 0)
            rest = (
                tuple([factor for factor in monomial if factor[0] != atom]) if power else monomial
            )
            found.setdefault(power, {})[rest] = coefficient
        return {power: Poly(self.ring, terms) for power, terms in found.items()}

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Poly | Rational) -> Poly:
        return self.ring.add((self, other if isinstance(other, Poly) else self.ring.number(other)))

    __radd__ = __add__

    def __neg__(self) -> Poly:
        return Poly(self.ring, {monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + -other

    def __rsub__(self, other: Rational) -> Poly:
        return -self + other

    def __mul__(self, other: Poly | Rational) -> Poly:
        ring = self.ring
        if not isinstance(other, Poly):
            if other == 1:
                return self
            return Poly(ring, {m: tidy(c * other) for m, c in self.terms.items() if other})
        ring.spend(len(self.terms) * len(other.terms))
        terms: dict[Monomial, Rational] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                if not left or not right:
                    accumulate(terms, left or right, a * b)
                    continue
                factors = merged(left, right)
                if len(factors) < len(left) + len(right) and any(f.head.reducible for f in factors):
                    for monomial, c in ring.monomial(factors).terms.items():
                        accumulate(terms, monomial, a * b * c)
                else:
                    accumulate(terms, as_monomial(factors), a * b)
        # Huge numbers take longer to multiply than their count of terms says.
        sample = next(iter(terms.values()), 0)
        ring.work -= len(terms) * ((sample.numerator * sample.denominator).bit_length() >> 8)
        return Poly(ring, terms)

    __rmul__ = __mul__

    def __truediv__(self, other: Poly | Rational) -> Poly:
        if isinstance(other, Poly):
            return self * self.ring.recursion.reciprocal(other)
        return self * (other if other in (1, -1) else 1 / Fraction(other))

    def __pow__(self, exponent: Rational) -> Poly:
        if isinstance(exponent, int) and exponent and list(self.terms.values()) == [1]:
            return self.ring.monomial(merged((), next(iter(self.terms)), exponent))
        if magnitude(exponent) > LARGEST_EXPONENT and self.terms.keys() - {()}:
            raise NoProofError
        if exponent.denominator != 1:
            return self.ring.recursion.root(self, Fraction(exponent))
        if exponent < 0:
            return self.ring.recursion.reciprocal(self) ** -exponent
        self.ring.spend(exponent.numerator >> 2)
        return self.ring.multiply([self] * exponent.numerator)


Lookup: TypeAlias = Callable[[tuple[Index, ...]], Poly]
"""The entry of some value at the given indices."""
Network: TypeAlias = tuple[Poly, Sequence[Index]]
"""A polynomial, and the indices over which it is still to be summed."""
End: TypeAlias = Poly | float
"""A limit of integration; the floats are ±∞."""


class Tensor(NamedTuple):
    """A scalar, vector or matrix, as its entry at `row` and `column`; an axis of 1 has none."""

    entry: Poly
    row: Index | None = None
    column: Index | None = None

    @property
    def ring(self) -> Ring:
        return self.entry.ring

    @property
    def axes(self) -> tuple[Index, ...]:
        _, row, column = self
        if row is None:
            return () if column is None else (column,)
        return (row,) if column is None else (row, column)

    @property
    def T(self) -> Tensor:
        return Tensor(self.entry, self.column, self.row)

    def at(self, *indices: Index) -> Poly:
        """The entry at one index for each axis."""
        return self.ring.recursion.rename(self.entry, dict(zip(self.axes, indices, strict=True)))

    def holding(self, entry: Poly) -> Tensor:
        return Tensor(entry, self.row, self.column)

    def fresh(self) -> Tensor:
        """The same tensor over indices that nothing else uses."""
        ring = self.ring
        row, column = (None if a is None else ring.index(a.sort) for a in self[1:])
        blank = Tensor(self.entry, row, column)
        return blank.holding(
            ring.relabel(self.entry, dict(zip(self.axes, blank.axes, strict=True)))
        )

    def aligned(self, other: Tensor) -> Poly:
        """The entry of `other` at this tensor's indices. A scalar fits any shape."""
        if not other.axes:
            return other.entry
        if sorts_of(self) != sorts_of(other):
            raise NoProofError
        return other.at(*self.axes)


def sorts_of(tensor: Tensor) -> tuple[Sort | None, Sort | None]:
    row, column = tensor.row, tensor.column
    return None if row is None else row.sort, None if column is None else column.sort
