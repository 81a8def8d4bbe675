"""Where a term is evaluated: a batch of worlds, and the variables bound around the term.

Every value has leading axes before its rows and columns. The last of them runs over the worlds of
the batch; each enclosing sum, integral or derivative puts one more in front.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from derivations.numeric.arithmetic import FINEST, Arithmetic, Array, padded, rough
from derivations.terms import Entry, Member, Shape, Symbol, Term, names_in

if TYPE_CHECKING:
    from derivations.numeric.worlds import Worlds

Rule: TypeAlias = Callable[[Any, "Scope"], Array]

MOST_ENTRIES = 3_000_000
"""In one float64 array."""

MOST_UNFOLDED = 10_000
TOO_UNFOLDED = "its definitions unfold into too large a formula; split it into smaller steps"

_PRECISE_ROOM = 6
# In units of one operation on one float64 entry.
_PRECISE_WORK, _CALL_WORK = 60, 2500


class Undecidable(Exception):
    """The claim cannot be sampled. The message says why, and what would help."""


class TooWide(Undecidable):
    """An array would be too large, which it may not be with fewer worlds in the batch."""


def place_of(index: Array, count: int) -> tuple[Array, Array]:
    """An index counted from 0, and whether it is a whole number in range."""
    fits = (index >= 1) & (index <= count) & (index == np.rint(index))
    return np.where(fits, index - 1, 0).astype(int), fits


@dataclass
class Budget:
    """Work is counted in entries computed; the clock is only a backstop."""

    work: float
    deadline: float = math.inf
    """In the CPU seconds of this process."""

    def spend(self, work: float) -> None:
        self.work -= work
        if self.work < 0 or time.process_time() > self.deadline:
            raise Undecidable("it takes too much work to evaluate; split it into smaller steps")


@dataclass(slots=True)
class Scope:
    worlds: Worlds
    rules: Mapping[type, Rule]
    bound: Mapping[Symbol, Array] = field(default_factory=dict)
    members: tuple[tuple[Member, tuple[Array, ...], Array], ...] = ()
    """Bound members of families, with the values of their indices, the innermost last."""
    depth: int = 1
    width: int = 1
    guarded: bool = False
    """Whether an undefined value may go unused, as in a case that does not apply."""
    perturbed: bool = False
    step: float = 1.0
    """The product of the steps of the derivatives that directly enclose it."""
    known: dict[Term, Array] = field(default_factory=dict)

    @property
    def numbers(self) -> Arithmetic:
        return self.worlds.numbers

    def __call__(self, term: Term) -> Array:
        value = self.known.get(term)
        if value is None:
            rule = self.rules.get(type(term))
            if rule is None:
                raise Undecidable(f"{term} is not a number, a vector or a matrix")
            value = self.known[term] = rule(term, self)
            # Large values cost more for each entry, which also bounds the memory that is kept.
            self.spend(value.size * (1 if value.size < 100_000 else 4))
        return value

    def spend(self, entries: float) -> None:
        worlds = self.worlds
        worlds.budget.spend(_CALL_WORK + entries * (_PRECISE_WORK if worlds.numbers.level else 1))

    def before_decomposing(self, matrix: Array, passes: int = 3) -> None:
        """Pay for cubic work first, since it cannot be interrupted."""
        self.spend(matrix.size * min(matrix.shape[-2:]) * (passes if self.numbers.level else 1))

    def reserve(self, entries: float) -> None:
        if entries * (_PRECISE_ROOM if self.numbers.level else 1) > MOST_ENTRIES:
            raise TooWide(
                "it has too many terms or entries to evaluate; "
                "write a symbol for each large size or limit, and nest fewer sums and integrals"
            )

    def size(self, term: Term) -> int:
        return self.worlds.size(term)

    def sizes(self, shape: Shape) -> tuple[int, int]:
        rows, columns = self.size(shape.rows), self.size(shape.columns)
        self.reserve(rows * columns)
        return rows, columns

    def along(self, values: Array) -> Array:
        """Lay the first axis of `values` along the next new axis."""
        if values.ndim == 1:
            values = values[:, None, None]
        return values.reshape(
            len(values), *(1,) * (self.depth + 3 - values.ndim), *values.shape[1:]
        )

    def stack(self, values: list[Array]) -> Array:
        return self.along(np.stack(np.broadcast_arrays(*values)))

    def widened(self, count: int) -> Scope:
        """A scope with one more axis, of this length."""
        self.reserve(self.width * count * self.worlds.count * self.worlds.bulk)
        return replace(self, depth=self.depth + 1, width=self.width * count)

    def spread(self, value: Array, count: int) -> Array:
        """A value from a widened scope, with the new axis written out."""
        value = padded(value, self.depth + 3)
        return value if len(value) == count else np.broadcast_to(value, (count, *value.shape[1:]))

    def guard(self) -> Scope:
        if self.guarded and self.step == 1:
            return self
        return replace(self, guarded=True, step=1.0, known={})

    @property
    def is_summed(self) -> bool:
        """Whether it is inside an integral or a series, whose tails are meant to fade."""
        return self.guarded and self.depth > 1 and self.step == 1

    def bind(self, variable: Term, value: Array) -> Scope:
        if isinstance(variable, Symbol):
            return replace(self, bound={**self.bound, variable: value}, known={})
        if isinstance(variable, Member):
            entry = (variable, tuple(rough(self(index)) for index in variable.indices), value)
            return replace(self, members=(*self.members, entry), known={})
        if isinstance(variable, Entry):
            whole = self(variable.base)
            row, column = self.position(variable)
            rows, columns = np.indices(whole.shape[-2:]) + 1
            here = (rows == row) & (columns == column)
            inside = here.any(axis=(-2, -1), keepdims=True)
            return self.bind(variable.base, self.numbers.only(inside, np.where(here, value, whole)))
        raise Undecidable(f"{variable} is not a variable; give it a name")

    def member_place(self, member: Member) -> tuple[Array, Array]:
        """Its place among the members of its family, and whether its indices are in range."""
        flat, inside = np.zeros((1, 1), int), np.array([[True]])
        for index, size in zip(member.indices, member.family.counts, strict=True):
            count = self.size(size)
            place, fits = place_of(rough(self(index)), count)
            flat, inside = flat * count + place, inside & fits
        return flat[..., 0, 0], inside

    def position(self, entry: Entry) -> tuple[Array, Array]:
        indices = [rough(self(index)) for index in entry.indices]
        if len(indices) == 2:
            return indices[0], indices[1]
        one = np.ones((1, 1))
        return (indices[0], one) if entry.base.shape.is_column else (one, indices[0])

    def watch(self, distance: Callable[[], Array]) -> None:
        """Note how far a value is from its limit. Only an accusation needs to know."""
        if self.numbers == FINEST and not self.is_summed:
            nearest = np.fmin.reduce(abs(rough(distance())), axis=None, initial=1.0)
            # A difference loses the digits of its step too, which counts only near a limit.
            nearest = float(nearest) * (self.step if nearest < 1e-20 else 1)
            self.worlds.nearest = min(self.worlds.nearest, nearest)

    def moderate(self, term: Term, value: Array) -> Array:
        """A constant must be of a size that the precise numbers can add to 1."""
        if not names_in(term):
            size = abs(rough(value))
            if not ((size < 1e50) & (size > 1e-50)).all():
                raise Undecidable("a number in it is too large or too small; write a symbol for it")
        return value

    def require(self, holds: Array, condition: Callable[[], Term]) -> None:
        """Note the worlds that are lost for want of a condition that nobody stated."""
        if not self.guarded and not holds.all():
            fails = np.moveaxis(~padded(holds, 3), -3, 0)
            self.worlds.wanted.append(
                (condition, np.asarray(fails.reshape(len(fails), -1).any(axis=1)))
            )
