"""The syntax tree. Products stay flat: only the scope can tell f(x) from a(b + c)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal[
    "empty",
    "number",
    "name",  # one letter, with its font and accent
    "word",  # an operator's name, such as log, or any other run of letters
    "text",  # several words
    "dots",
    "command",  # \sum, \prod, \int, \nabla, \partial
    "operator",  # a written sign between factors
    "scripted",  # base, subscript, superscript; the text holds the primes
    "script",  # its text, and its tree if it has one
    "group",  # the text holds the two brackets
    "list",  # the text holds the separators
    "relation",  # the text holds the signs
    "sum",
    "signed",
    "product",
    "frac",
    "sqrt",
    "binom",
    "factorial",
    "percent",
    "evaluated",  # body, subscript, superscript
    "matrix",
    "cases",
    "row",
]


@dataclass(frozen=True, slots=True)
class Node:
    """`start` and `stop` count the tokens of the side; `spelling` is a word's LaTeX."""

    kind: Kind
    text: str = ""
    parts: tuple[Node, ...] = ()
    start: int = field(default=0, compare=False)
    stop: int = field(default=0, compare=False)
    spelling: str = field(default="", compare=False)

    def __bool__(self) -> bool:
        return self.kind != "empty"

    @property
    def factors(self) -> tuple[Node, ...]:
        return self.parts if self.kind == "product" else (self,)

    @property
    def items(self) -> tuple[Node, ...]:
        return self.parts if self.kind == "list" else (self,) if self else ()

    @property
    def separators(self) -> list[str]:
        return self.text.split() if self.kind == "list" else []

    @property
    def base(self) -> Node:
        return self.parts[0] if self.kind == "scripted" else self

    @property
    def sub(self) -> Node:
        return self.parts[1] if self.kind == "scripted" else EMPTY

    @property
    def sup(self) -> Node:
        return self.parts[2] if self.kind == "scripted" else EMPTY

    @property
    def primes(self) -> str:
        return self.text if self.kind == "scripted" else ""

    @property
    def inside(self) -> Node:
        """What a script or a pair of brackets holds."""
        return self.parts[0] if self.parts else EMPTY

    def is_group(self, *brackets: str) -> bool:
        return self.kind == "group" and self.text in brackets

    def walk(self) -> Iterator[Node]:
        yield self
        for part in self.parts:
            yield from part.walk()


EMPTY = Node("empty")
ROUND, SQUARE, CURLY, INVISIBLE = "( )", "[ ]", r"\{ \}", "{ }"
BRACKETS = (ROUND, SQUARE, CURLY, INVISIBLE)


class UnreadableError(Exception):
    """A formula was not understood. `at` counts the tokens of its side, where that is known."""

    def __init__(self, reason: str, at: int | None = None) -> None:
        super().__init__(reason)
        self.at = at


class BracketError(UnreadableError):
    """A bracket has no partner."""


def product_of(factors: Sequence[Node]) -> Node:
    if len(factors) == 1:
        return factors[0]
    if not factors:
        return EMPTY
    return Node("product", "", tuple(factors), factors[0].start, factors[-1].stop)


def scripted(base: Node, sub: Node = EMPTY, sup: Node = EMPTY, primes: str = "") -> Node:
    if not (sub or sup or primes):
        return base
    stop = max(base.stop, sub.stop, sup.stop)
    return Node("scripted", primes, (base, sub, sup), base.start, stop)
