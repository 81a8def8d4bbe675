"""A written relation as a draft claim, under each way of reading its notation."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import cast

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning import Interpreter
from derivations.reader.scope import Scope
from derivations.reader.syntax.chains import Side
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

_CONSTANT_NAME = re.compile(r"[CcK]'*(_\d)?")


class SideError(UnreadableError):
    """An error with the side that it is in."""

    def __init__(self, cause: UnreadableError, side: Side) -> None:
        super().__init__(str(cause), cause.at)
        self.cause, self.side = cause, side


@dataclass(frozen=True)
class Claim:
    """Two written sides and a sign, perhaps said to follow from an earlier relation."""

    left: Side
    sign: str
    right: Side
    source: Term | None = None
    arrow: t.Sign = "implies"
    origin: Term | None = None
    """The first side of its chain."""
    varying: tuple[Term, ...] = ()
    """What "const" and ∝ are constant in."""

    def draft(self, reader: Interpreter) -> Term:
        relation = self.relation(reader)
        if self.source is None:
            return relation
        written, relation = relation, solved_for(relation, self.source)
        is_solved = getattr(self.source, "sign", "") == "=" and self.arrow == "implies"
        if is_solved and _is_one_root(written, relation):
            return t.Relation(relation, "implies", self.source)
        unknowns = (relation.left,) if isinstance(relation.left, t.Variable) else ()
        return t.Relation(self.source, self.arrow, relation, unknowns)

    def relation(self, reader: Interpreter) -> t.Relation:
        left, right = value(reader, self.left), value(reader, self.right)
        sign = "=" if self.sign in ("equiv", ":=", "=:") else self.sign
        bare_left = without_constant(left, right, reader.scope)
        bare_right = without_constant(right, left, reader.scope)
        may_add = sign == "propto" and is_logarithm(self.origin or left)
        if may_add and reader.prefers("∝ leaves out a term"):
            sign = "const"
        elif (bare_left, bare_right) != (left, right):
            if sign != "=":
                raise UnreadableError("an unnamed constant is understood only in an equation")
            sign = "const"
        variables = tuple(v for v in self.varying if isinstance(v, t.Variable))
        return t.Relation(
            bare_left,
            cast("t.Sign", sign),
            bare_right,
            variables if sign in ("const", "propto") else (),
        )


def value(reader: Interpreter, side: Side) -> Term:
    try:
        return reader.side(side)
    except UnreadableError as error:
        raise SideError(error, side) from None
    except RecursionError:
        raise UnreadableError("it is nested too deeply") from None


def _is_one_root(written: t.Relation, plain: t.Relation) -> bool:
    """Whether it is like λ₂ = 3, which solves an equation in λ and does not follow from it."""
    is_numbered = isinstance(written.left, t.Member) and all(
        isinstance(index, t.Number) for index in written.left.indices
    )
    return is_numbered and written.sign == "=" and isinstance(plain.left, t.Symbol)


def is_logarithm(side: Term) -> bool:
    match side:
        case t.Neg(inner):
            return is_logarithm(inner)
        case t.Apply(function):
            return function.name == r"\ell"
    return isinstance(side, t.Call) and side.name == "log"


def _is_unnamed(name: str, scope: Scope) -> bool:
    known = scope.get(name)
    if not _CONSTANT_NAME.fullmatch(name) or known.definitions or known.facts or known.size:
        return False
    is_usual = name[0] == "C" and not scope.is_array(name)
    return is_usual or (known.introduced and bool(scope.varying))


def without_constant(side: Term, other: Term, scope: Scope) -> Term:
    """A side without its "+ const", or the "+ C" that stands for it."""
    if isinstance(side, t.Add):
        terms = side.terms
        for at in (0, len(terms) - 1):
            rest = (*terms[:at], *terms[at + 1 :])
            if _is_unnamed(drafts.key(terms[at]), scope) and terms[at] not in t.walk(
                t.Add((*rest, other))
            ):
                side = t.Add((*rest, drafts.CONSTANT))

    def dropped(part: Term) -> Term:
        if not isinstance(part, t.Add):
            return part
        return t.build.add(
            *(term for term in part.terms if term not in (drafts.CONSTANT, t.Neg(drafts.CONSTANT)))
        )

    if drafts.CONSTANT not in t.walk(side):
        return side
    bare = t.ZERO if side == drafts.CONSTANT else drafts.rewritten(side, dropped)
    if drafts.CONSTANT in t.walk(bare):
        raise UnreadableError("an unnamed constant is understood only as a term of a sum")
    return bare


def solved_for(relation: t.Relation, source: Term) -> t.Relation:
    """With w* or ŵ written as the w of the equation that it solves."""
    present = drafts.keys(source)

    def plain(part: Term) -> Term:
        if isinstance(part, t.Symbol) and part.name not in present:
            name = drafts.undecorated(part.name)
            return (
                t.Symbol(name)
                if name != part.name and (name in present or part == relation.left)
                else part
            )
        if isinstance(part, t.Member) and drafts.key(part) not in present:
            other = t.Member(
                replace(part.family, name=drafts.undecorated(part.family.name)), part.indices
            )
            if drafts.key(other) in present:
                return other
            whole = t.Symbol(part.family.name)
            return (
                whole
                if part == relation.left and whole.name in present and not drafts.is_running(part)
                else part
            )
        return part

    return cast("t.Relation", drafts.rewritten(relation, plain))
