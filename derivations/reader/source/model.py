"""What a document is made of: places, TeX tokens, macros, and the pieces of its text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias


class Span(NamedTuple):
    """A stretch of one line of the user's text: `source.line(span)[span.start : span.end]`.

    Lines and notebook cells count from 1, and columns from 0.
    """

    file: str
    cell: int | None
    line: int
    start: int
    end: int

    def same_line(self, other: "Span") -> bool:
        return self[:3] == other[:3]

    def through(self, other: "Span") -> "Span":
        """This span extended over `other`, if that is on the same line."""
        if not self.same_line(other):
            return self
        return Span(*self[:3], min(self.start, other.start), max(self.end, other.end))


class Token(NamedTuple):
    """A control sequence (`\\frac`, `\\\\`), one character, or one space for a run of blanks.

    A token from a macro's body has the span of the whole call, and `macro` names the macro that
    the author typed there. A token from an argument keeps its own place.
    """

    text: str
    span: Span
    macro: str | None = None


def is_control_word(text: str) -> bool:
    return text[:1] == "\\" and (text[1:2].isalpha() or text[1:2] == "@")


def spell(tokens: Iterable[Token]) -> str:
    """The LaTeX of some tokens."""
    parts = [""]
    for token in tokens:
        if token.text[0].isalpha() and is_control_word(parts[-1]):
            parts.append(" ")
        parts.append(token.text)
    return "".join(parts)


@dataclass(frozen=True)
class Parameter:
    """How a macro finds one argument."""

    kind: Literal["group", "optional", "flag", "until"] = "group"
    delimiters: tuple[str, ...] = ()
    default: tuple[str, ...] = ()


@dataclass(frozen=True)
class Macro:
    """A definition. `body` holds token texts, with `#1` to `#9` for the arguments."""

    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()
    authored: bool = True
    """False for the macros of LaTeX and its packages."""
    alias: bool = False
    """True after `\\let` to a built-in: the body's one token is not expanded again."""


@dataclass(frozen=True, slots=True)
class Prose:
    """Words without markup. Blanks are single spaces, and a paragraph break is a blank line."""

    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class Formula:
    """Mathematics after macro expansion, without its delimiters; `span` is the opening one.

    `environment` is an outer environment's name without its star, and otherwise empty.
    """

    tokens: tuple[Token, ...]
    span: Span
    display: bool = False
    environment: str = ""

    @property
    def latex(self) -> str:
        return spell(self.tokens)


BoundaryKind: TypeAlias = Literal["heading", "label", "begin", "end", "item", "slide"]


@dataclass(frozen=True, slots=True)
class Boundary:
    """A place where the meaning of letters may change.

    - `heading`: a section; a smaller `level` is further out.
    - `label`: a run-in heading with no marked end, such as "Problem 2." or `\\question`.
    - `begin` and `end`: an environment with a role.
    - `item`: an entry of a list, at depth `level`; `title` is its mark, such as "(a)" or "-".
    - `slide`: a new frame or slide, or a horizontal rule.

    `role` is problem, solution, theorem, proof, definition, example, remark, list, or empty.
    """

    kind: BoundaryKind
    span: Span
    level: int = 0
    title: str = ""
    role: str = ""


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Text that was skipped, such as a formula beyond a limit. It counts as an unchecked step."""

    reason: str
    span: Span


@dataclass(frozen=True, slots=True)
class Assume:
    """An `assume:` comment or an `--assume` phrase.

    A phrase with no dollars is split into formulas and prose, as if it had them.
    """

    pieces: tuple[Prose | Formula | Unreadable, ...]
    span: Span


Piece: TypeAlias = Prose | Formula | Boundary | Assume | Unreadable


@dataclass(frozen=True)
class Source:
    """A document and all that it includes."""

    path: str
    pieces: tuple[Piece, ...]
    macros: Mapping[str, Macro]
    """The definitions in force at the end, by name with its backslash."""
    lines: Mapping[tuple[str, int | None], list[str]] = field(repr=False)
    """The lines of each file or cell as typed, without their line ends."""
    silenced: frozenset[tuple[str, int | None, int]] = frozenset()
    """The lines that a `derive: ignore` comment points at."""
    warnings: tuple[Unreadable, ...] = ()
    """Included files that could not be read."""
    included: tuple[str, ...] = ()
    """The files whose text is part of `pieces`."""

    def line(self, span: Span) -> str:
        """The line that holds `span`; empty if it is not from this document."""
        lines = self.lines.get((span.file, span.cell), [])
        return lines[span.line - 1] if 0 < span.line <= len(lines) else ""


class SourceError(Exception):
    """A file cannot be read at all. The message gives the cause and the cure."""
