"""What a hypothesis amounts to, however it is written."""

from __future__ import annotations

from itertools import permutations

from derivations import terms as t
from derivations.numeric import facts
from derivations.numeric.model import Model
from derivations.numeric.reads import name_of


def as_property(fact: t.Term) -> t.Term:
    match fact:
        case t.Relation(a, "=", t.Transpose(b)) | t.Relation(t.Transpose(a), "=", b) if a == b:
            return t.Property(a, "symmetric")
        case t.Relation(t.Mul((t.Transpose(a), b)), "=", t.Identity()) if a == b:
            return t.Property(a, "orthonormal_columns")
        case t.Relation(t.Mul((a, t.Transpose(b))), "=", t.Identity()) if a == b and t.is_square(
            a.shape
        ):
            return t.Property(a, "orthogonal")
        case t.Relation(t.Pow(a, t.TWO), "=", b) if a == b and not a.is_scalar:
            return t.Property(a, "idempotent")
        case t.Relation(a, "succ" | "succeq" as sign, b) if b == t.ZERO or isinstance(b, t.Zeros):
            return t.Property(a, "positive_definite" if sign == "succ" else "positive_semidefinite")
    return fact


def is_untestable(fact: t.Term) -> bool:
    return not t.is_well_shaped(fact) or any(
        isinstance(part, t.BigO)
        or (isinstance(part, t.Relation) and part.sign in ("const", "propto"))
        for part in facts.parts_of(fact)
    )


def is_equation(fact: t.Term) -> bool:
    body = as_property(facts.unwrapped(fact)[0])
    return isinstance(body, t.Relation) and body.sign == "="


def size_needs(fact: t.Property) -> list[t.Term]:
    rows, columns = fact.subject.shape
    if fact.name in ("full_column_rank", "orthonormal_columns"):
        return [t.Relation(columns, "<=", rows)]
    return [t.Relation(rows, "<=", columns)] * (fact.name == "full_row_rank")


def random_definitions(stated: list[t.Term]) -> list[t.Term]:
    """Y = f + ε, with ε random, holds at every outcome, and so defines Y."""
    context = t.Context(tuple(stated))
    if not context.random_names:
        return stated
    result = list(stated)
    for place, fact in enumerate(stated):
        body, ranges = facts.unwrapped(fact)
        if isinstance(body, t.Relation) and body.sign == "=" and isinstance(body.left, t.Variable):
            name, context = name_of(body.left), t.Context(tuple(result))
            reads = Model(context, []).reads.names(body.right)
            named = any(name_of(f.variable) == name for f in context.of_type(t.Distributed))
            typical = all(isinstance(index, t.Symbol) for index in t.children(body.left))
            fresh = name not in context.dependencies(body.right) | context.definitions.keys()
            if reads & context.random_names and typical and fresh and not named:
                result[place] = facts.wrapped(t.Definition(body.left, body.right), ranges)
    defined = t.Context(tuple(result)).definitions
    return [
        fact
        for fact in result
        if not (
            isinstance(body := facts.unwrapped(fact)[0], t.Random)
            and name_of(body.variable) in defined
        )
    ]


def for_every_index(fact: t.Term, context: t.Context) -> t.Term:
    """x_i > 0, with nothing said of i, is about every i."""
    if facts.is_declaration(fact):
        return fact
    free = t.names_in(fact)
    ranged = {f.element for f in context.facts if isinstance(f, t.Within)}
    ranges = facts.index_ranges(fact)
    return facts.wrapped(
        fact, {i: r for i, r in ranges if i in free and i.kind == "index" and i not in ranged}
    )


def for_every_outcome(fact: t.Term, model: Model) -> t.Term:
    """E[ε | x] = 0 is about every x, and q(z) = p(z | x) about every z but only this x."""
    if not isinstance(fact, t.Relation) or fact.sign != "=":
        return fact
    random = frozenset(model.random_names)
    sides = [model.reads.names(side) & random for side in (fact.left, fact.right)]
    parts = facts.parts_of(fact)
    outcomes = {part.variable for part in parts if isinstance(part, t.Outcome)}
    every: dict[t.Symbol, t.Domain] = {}
    for name in facts.in_order(sides[0] & sides[1] if all(sides) else sides[0] | sides[1]):
        if isinstance(name, t.Symbol) and name in outcomes and name not in (fact.left, fact.right):
            domain = model.support(name)
            if not isinstance(domain, t.Interval) and t.INFINITY not in t.children(domain):
                every[name] = t.Support(name)
    return facts.wrapped(fact, every)


def for_first_member(fact: t.Term, model: Model) -> t.Term:
    """Where members share one table, a moment that is stated for each member, or for each pair of
    different members, need only be met by the first."""
    body, ranges = facts.unwrapped(fact)
    if not ranges:
        return fact
    distinct = [t.Relation(a, "!=", b) for a, b in permutations(ranges, 2)]
    if isinstance(body, t.Relation) and body.sign == "implies" and body.left in distinct:
        body = body.right
    elif distinct:
        return fact
    members = [part for part in facts.parts_of(body) if isinstance(part, t.Member)]
    tables = model.tables.get(t.MODEL, {})
    bare = t.substitute(body, dict.fromkeys(members, t.ONE))
    if (
        is_equation(body)
        and len(ranges) <= 2
        and all(member.family in tables for member in members)
        and all(len(member.indices) == 1 and member.indices[0] in ranges for member in members)
        and all(table.identical for table in tables.values())
        and not any(isinstance(read, t.Member) for read in model.reads.of(body))
        and ranges.keys().isdisjoint(t.names_in(bare))
    ):
        return t.substitute(body, dict(zip(ranges, (t.ONE, t.TWO), strict=False)))
    return fact
