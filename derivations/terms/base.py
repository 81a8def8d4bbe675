"""The base class of every node: structural identity, and operators that simplify nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from fractions import Fraction
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias, TypeVar, dataclass_transform

# The builders, shapes and printer import every node, so they are reached through the package.
from derivations import terms

if TYPE_CHECKING:
    from derivations.terms.statements import Relation

TermLike: TypeAlias = "Term | int | float | Fraction"
"""Whatever `as_term` accepts; SymPy expressions, which are untyped, count too."""

NodeType = TypeVar("NodeType", bound="type[Term]")


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: NodeType) -> NodeType:
    """Declare a node. Fields with `compare=False` only say how it is written."""
    made: Any = dataclass(frozen=True, eq=False, repr=False)(cls)
    declared = fields(made)
    cls.field_names = tuple(field.name for field in declared)
    # A fraction is slow to hash and to compare, and its two whole numbers are not.
    paths = (
        field.name + part
        for field in declared
        if field.compare
        for part in ((".numerator", ".denominator") if field.type == "Fraction" else ("",))
    )
    cls._key_of = attrgetter("__class__.__name__", *paths)
    return cls


class Shape(NamedTuple):
    """Rows and columns, each a whole-number term. A vector is a column, and 1×1 is a scalar."""

    rows: Term
    columns: Term

    @property
    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)

    @property
    def is_scalar(self) -> bool:
        return self.is_column and self.is_row

    @property
    def is_column(self) -> bool:
        return getattr(self.columns, "value", None) == 1

    @property
    def is_row(self) -> bool:
        return getattr(self.rows, "value", None) == 1

    def __str__(self) -> str:
        return "scalar" if self.is_scalar else f"{self.rows}×{self.columns}"


class Term:
    """An immutable formula that keeps its author's order. `==` compares structure."""

    field_names: ClassVar[tuple[str, ...]]
    _key_of: ClassVar[Callable[[Term], object]]

    # Kept by hand: before Python 3.12, `cached_property` takes a lock that costs more than a hash.
    _hash: int | None = None
    _shape: Shape | None = None
    _parts: tuple[Term, ...] | None = None

    # NumPy scalars must defer to our reflected operators.
    __array_ufunc__ = None

    def __hash__(self) -> int:
        known = self._hash
        if known is None:
            known = hash(type(self)._key_of(self))
            object.__setattr__(self, "_hash", known)
        return known

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        kind = type(self)
        if type(other) is not kind:
            return False
        same_hash = (self._hash or hash(self)) == (other._hash or hash(other))
        return same_hash and kind._key_of(self) == kind._key_of(other)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # String hashes differ between processes, so the cached ones must not travel.
        return type(self), tuple(getattr(self, name) for name in self.field_names)

    @property
    def shape(self) -> Shape:
        """Raises `ShapeError` if the term, or any part of it, is ill-shaped."""
        known = self._shape
        if known is None:
            known = terms.shapes.compute_shape(self)
            object.__setattr__(self, "_shape", known)
        return known

    @property
    def is_scalar(self) -> bool:
        return self.shape.is_scalar

    @property
    def T(self) -> Term:
        return terms.nodes.Transpose(self)

    def __str__(self) -> str:
        return terms.printing.latex(self)

    __repr__ = __str__

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self}$"

    def _sympy_(self) -> Any:
        from derivations.terms.sympy_input import Embedded

        return Embedded(self)

    def __add__(self, other: TermLike) -> Term:
        return terms.build.add(self, other)

    def __radd__(self, other: TermLike) -> Term:
        return terms.build.add(other, self)

    def __sub__(self, other: TermLike) -> Term:
        return terms.build.add(self, -terms.build.as_term(other))

    def __rsub__(self, other: TermLike) -> Term:
        return terms.build.add(other, -self)

    def __neg__(self) -> Term:
        return terms.build.negate(self)

    def __mul__(self, other: TermLike) -> Term:
        return terms.build.multiply(self, other)

    def __rmul__(self, other: TermLike) -> Term:
        return terms.build.multiply(other, self)

    __matmul__ = __mul__
    __rmatmul__ = __rmul__

    def __truediv__(self, other: TermLike) -> Term:
        return terms.build.divide(self, other)

    def __rtruediv__(self, other: TermLike) -> Term:
        return terms.build.divide(other, self)

    def __pow__(self, other: TermLike) -> Term:
        return terms.build.power(self, other)

    def __rpow__(self, other: TermLike) -> Term:
        return terms.build.power(other, self)

    def __lt__(self, other: TermLike) -> Relation:
        return terms.build.relate(self, "<", other)

    def __le__(self, other: TermLike) -> Relation:
        return terms.build.relate(self, "<=", other)

    def __gt__(self, other: TermLike) -> Relation:
        return terms.build.relate(self, ">", other)

    def __ge__(self, other: TermLike) -> Relation:
        return terms.build.relate(self, ">=", other)

    def __getitem__(self, indices: TermLike | tuple[TermLike, ...]) -> Term:
        return terms.build.entry(self, *(indices if isinstance(indices, tuple) else (indices,)))

    # Without this, Python would iterate over entries for ever through `__getitem__`.
    __iter__ = None
