"""Drafts: terms whose symbols have no shapes yet, with nodes for what only shapes can decide."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from derivations import terms as t
from derivations.terms import Term
from derivations.terms.base import node

Rule = Callable[[Term], Term]
_FONT = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec|underline)\{(\\?[A-Za-z0-9]+)\}")
_DECORATION = re.compile(r"\\(?:hat|tilde|bar|check|dot)\{(.*?\}?)\}")


@dataclass(frozen=True)
class Stem(t.Family):
    """A letter with indices, which may yet be a member, an entry, a row, or only a name.

    The first `raised` indices are superscripts. `running` says that they are meant to vary.
    """

    raised: int = 0
    running: bool = field(default=False, compare=False)


@node
class Bars(Term):
    """An absolute value, a determinant or a length."""

    operand: Term


@node
class Dot(Term):
    """A product with a written sign, or with `sign` "<>" an inner product."""

    left: Term
    right: Term
    sign: str


@node
class Filled(Term):
    """An identity, ones or zeros, as large as its place demands, or else of `length`."""

    kind: Literal["identity", "ones", "zeros"]
    name: str
    length: Term | None = None


@node
class Listed(Term):
    """Values between commas or with dots, which lie in a row or a column as their place demands."""

    column: Term


@node
class Stacked(Term):
    """The array whose entry, row or column at `indices` is `body`."""

    body: Term
    indices: tuple[t.Symbol, ...]
    across: bool = False
    counts: tuple[Term, ...] = ()


@node
class Chance(Term):
    """p(events | given; parameters), which may be defined by the text or belong to a model."""

    law: str
    events: tuple[Term, ...]
    given: tuple[Term, ...] = ()
    parameters: tuple[Term, ...] = ()
    spelling: str = field(default="", compare=False)


@node
class Under(Term):
    """A moment under the `Chance` or `Distribution` that its subscript names."""

    moment: Term
    source: Term


@node
class Unbounded(Term):
    """The last value of an index whose sum has no written limits."""


CONSTANT = t.Label(r"\text{const}")
UNBOUNDED = Unbounded()


def indexed(letter: str, *indices: Term, raised: int = 0, running: bool = True) -> t.Member:
    stem = Stem(letter, t.SCALAR, (t.ONE,) * len(indices), raised > 0, raised, running)
    return t.Member(stem, indices)


def stem_of(member: t.Member) -> Stem:
    assert isinstance(member.family, Stem)
    return member.family


def label(variable: Term) -> str:
    """The LaTeX of a symbol, or of a letter with its indices."""
    if not isinstance(variable, t.Member):
        return str(variable)
    stem = stem_of(variable)
    return _with_scripts(stem.name, [str(index) for index in variable.indices], stem.raised)


def family_key(member: t.Member) -> str:
    stem = stem_of(member)
    return _with_scripts(stem.name, ["•"] * len(member.indices), stem.raised)


def _with_scripts(letter: str, indices: list[str], raised: int) -> str:
    upper, lower = ",".join(indices[:raised]), indices[raised:]
    below = ("" if all(len(index) == 1 for index in lower) else ",").join(lower)
    below = f"_{below}" if len(below) == 1 else f"_{{{below}}}" if below else ""
    return letter + below + (f"^{{({upper})}}" if upper else "")


def is_running(member: t.Member) -> bool:
    return stem_of(member).running and not all(isinstance(i, t.Number) for i in member.indices)


def key(term: Term) -> str:
    """What the scope files a name under; empty for anything that is not a name."""
    match term:
        case t.Symbol(name):
            return name
        case t.Member():
            return family_key(term) if is_running(term) else label(term)
        case t.Apply(function):
            return function.name
        case Chance(law, events, given):
            return f"{law}({_subjects(events)}|{_subjects(given)})"
    return ""


def _subjects(events: tuple[Term, ...]) -> str:
    variables = (event.variable if isinstance(event, t.Outcome) else event for event in events)
    running = (
        (isinstance(v, t.Member) and is_running(v) and letter_of(v)) or key(v) for v in variables
    )
    return ",".join(sorted(name or "?" for name in running))


def letter_of(term: Term) -> str:
    return term.family.name if isinstance(term, t.Member) else key(term)


@lru_cache(maxsize=4096)
def is_bold(name: str) -> bool:
    return _FONT.search(re.split(r"[_^]", name)[0]) is not None


@lru_cache(maxsize=4096)
def without_font(name: str) -> str:
    return _FONT.sub(r"\1", name, count=1) if is_bold(name) else name


@lru_cache(maxsize=4096)
def bare_letter(name: str) -> str:
    """The letter of a name, without font, accent or scripts."""
    return _DECORATION.sub(r"\1", without_font(re.split(r"[_^']", name)[0]))


def undecorated(name: str) -> str:
    """The variable of which a name is a special value: w for w^*, \\hat{w} or w_{MLE}."""
    name = re.sub(r"[_^]\{?(\*|\\(?:text|math|operator)\w*\{[^}]*\}|[A-Z]{2,})\}?", "", name)
    return re.sub(r"\\hat\{(.*?\}?)\}", r"\1", name)


@lru_cache(maxsize=4096)
def is_capital(name: str) -> bool:
    letter = bare_letter(name)
    return letter.lstrip("\\")[:1].isupper() and "{" not in letter


def is_zero(term: Term) -> bool:
    return term == t.ZERO or (isinstance(term, Filled) and term.kind == "zeros")


def is_estimate(term: Term) -> bool:
    return r"\hat" in key(term)


def free_parts(term: Term, bound: frozenset[Term] = frozenset()) -> Iterator[Term]:
    """The symbols, members, calls and probabilities in a draft that nothing in it binds."""
    if isinstance(term, t.Symbol | t.Member | t.Apply | Chance) and term not in bound:
        yield term
    if isinstance(term, t.Member) and not is_running(term):
        return
    if isinstance(term, t.Binder) and not isinstance(term.domain, t.Support):
        yield from free_parts(term.domain, bound)
        yield from free_parts(term.body, bound | {term.variable})
    elif isinstance(term, Stacked):
        yield from free_parts(term.body, bound | set(term.indices))
        for count in term.counts:
            yield from free_parts(count, bound)
    else:
        for child in t.children(term):
            yield from free_parts(child, bound)


def keys(term: Term) -> set[str]:
    return {key(part) for part in free_parts(term)}


def rewritten(term: Term, change: Rule) -> Term:
    """`change` applied to every part, from the leaves up."""
    return change(t.map_children(term, lambda child: rewritten(child, change)))


def has(term: Term, *kinds: type) -> bool:
    return any(isinstance(part, kinds) for part in t.walk(term))


def times(*factors: Term) -> Term:
    return factors[0] if len(factors) == 1 else t.Mul(factors) if factors else t.ONE
