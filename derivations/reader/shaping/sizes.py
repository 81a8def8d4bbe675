"""Sizes that are unknown until use forces them to agree."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from derivations import terms as t
from derivations.terms import Term


@dataclass(eq=False)
class Unknown:
    """A size above one, unless it is `free` to be one too."""

    free: bool = False
    equal: Size | None = None


Size: TypeAlias = "Unknown | Term"
Extent: TypeAlias = "tuple[Size, Size]"
SCALAR: Extent = (t.ONE, t.ONE)


def resolved(size: Size) -> Size:
    while isinstance(size, Unknown) and size.equal is not None:
        size = size.equal
    return size


def is_one(size: Size) -> bool:
    return resolved(size) == t.ONE


def is_scalar(extent: Extent) -> bool:
    return is_one(extent[0]) and is_one(extent[1])


def is_vector(extent: Extent) -> bool:
    return is_one(extent[0]) != is_one(extent[1])


def length(extent: Extent) -> Size:
    return extent[1] if is_one(extent[0]) else extent[0]


def unify(first: Size, second: Size) -> bool:
    first, second = resolved(first), resolved(second)
    if first is second:
        return True
    if isinstance(second, Unknown) and (second.free or not isinstance(first, Unknown)):
        first, second = second, first
    if not isinstance(first, Unknown):
        return not isinstance(second, Unknown) and t.same_size(first, second)
    if second == t.ONE and not first.free:
        return False
    first.equal = second
    return True


def agree(first: Extent, second: Extent) -> bool:
    return unify(first[0], second[0]) and unify(first[1], second[1])


def anything() -> Extent:
    return Unknown(free=True), Unknown(free=True)
