"""Sums, products, integrals and extrema: their variable, their range and how far they reach."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning import names, statements
from derivations.reader.syntax.tree import (
    BRACKETS,
    EMPTY,
    INVISIBLE,
    Node,
    UnreadableError,
    product_of,
    scripted,
)
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.meaning.interpreter import Factors, Interpreter

Signed = list[tuple[str, Node]]
_ATTAINED = {"inf": "min", "sup": "max"}
_GOALS = ("min", "max", "argmin", "argmax", *_ATTAINED)
_WHOLE_SPACES = (r"\mathbb{R}", r"\mathcal")


def is_extremum(node: Node) -> bool:
    return node.base.kind == "word" and node.base.text.lower() in _GOALS and bool(node.sub)


def is_integral(factors: Factors) -> bool:
    return any(factor.base.text in (r"\int", r"\iint") for factor in factors)


def _bound_letters(node: Node) -> set[str]:
    below = _with_limits(node).sub.inside
    heads = [item.parts[0] if item.kind == "relation" else item for item in below.items]
    return {part.text for head in heads for part in head.factors if part.kind == "name"}


def mentions(node: Node, letters: set[str]) -> bool:
    """Whether one of `letters` stands in a tree, outside any sum of its own."""
    if node.kind == "name":
        return node.text in letters
    for part in node.parts:
        if node.kind == "product" and part.base.text in (r"\sum", r"\prod"):
            if mentions(part.sup, letters):
                return True
            letters = letters - _bound_letters(part)
        elif mentions(part, letters):
            return True
    return False


def with_reach(reader: Interpreter, signed: Signed) -> Signed:
    """Bracket the later terms that an operator plainly covers, as in Σ_i a_i + b_i."""
    for at, (sign, term) in enumerate(signed[:-1]):
        for place, factor in enumerate(term.factors[:-1]):
            last = _last_covered(factor, term.factors[place + 1 :], signed, at)
            is_operator = factor.kind == "frac" and factor.parts[0].text in (r"\partial", "d")
            if (
                is_operator
                and not term.factors[-1].is_group(*BRACKETS)
                and reader.prefers("a derivative reaches to the end")
            ):
                last = len(signed) - 1
            # In ∂/∂θ_k Σ_k a_k − b_k, the letter also has a meaning outside the sum.
            is_shadowed = factor.base.text == r"\sum" and any(
                before.kind == "frac" and mentions(before, _bound_letters(factor))
                for before in term.factors[:place]
            )
            if last == at or is_shadowed:
                continue
            later = Node("sum", "", tuple(part for _, part in signed[at + 1 : last + 1]))
            is_idle = is_extremum(factor) and not mentions(later, _bound_letters(factor))
            if is_idle and reader.prefers("an extremum ends at the next sign"):
                continue
            if (
                factor.base.text == r"\sum"
                and last < len(signed) - 1
                and reader.prefers("a sum reaches to the end")
            ):
                last = len(signed) - 1
            covered = [("+", product_of(term.factors[place + 1 :])), *signed[at + 1 : last + 1]]
            outside: Factors = ()
            if is_integral([factor]):
                closing = covered[-1][1].factors
                cut = _differentials(closing)[0]
                covered[-1], outside = (covered[-1][0], product_of(closing[:cut])), closing[cut:]
            total = Node("sum", "", tuple(Node("signed", mark, (part,)) for mark, part in covered))
            group = Node("group", INVISIBLE, (total,))
            whole = product_of([*term.factors[: place + 1], group, *outside])
            return [*signed[:at], (sign, whole), *with_reach(reader, signed[last + 1 :])]
    return signed


def _last_covered(operator: Node, body: Factors, signed: Signed, at: int) -> int:
    later = range(at + 1, len(signed))
    if is_extremum(operator):
        others = (n for n in later if any(map(is_extremum, signed[n][1].factors)))
        return next(others, len(signed)) - 1
    if operator.base.text == r"\sum" and mentions(product_of(body), _bound_letters(operator)):
        letters = _bound_letters(operator)
        return max((n for n in later if mentions(signed[n][1], letters)), default=at)
    if is_integral([operator]) and not _differentials(body):
        return next((n for n in later if _differentials(signed[n][1].factors)), at)
    return at


def binder(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int] | None:
    node = factors[at]
    if is_extremum(node):
        return _extremum(reader, node, factors[at + 1 :]), len(factors)
    if node.base.text in (r"\int", r"\iint"):
        return _integral(reader, factors, at)
    if node.base.text not in (r"\sum", r"\prod"):
        return None
    letters, end = _bound_letters(node), len(factors)
    for place in range(at + 2, end):
        before_number = (
            place + 1 < end and factors[place + 1].kind == "number" and factors[place].text != "/"
        )
        cuts = factors[place].base.text == node.base.text or (
            factors[place].kind == "operator" and not before_number
        )
        if cuts and letters and not mentions(product_of(factors[place:]), letters):
            is_leading = all(f.base.kind == "command" for f in factors[at + 1 : place])
            if not is_leading and factors[place - 1].base.kind not in ("word", "operator"):
                end = place
                break
    return _repeated(reader, node, factors[at + 1 : end]), end


def _repeated(reader: Interpreter, node: Node, factors: Factors) -> Term:
    kind = t.Sum if node.base.text == r"\sum" else t.Product
    node = _with_limits(node)
    heads, limit, conditions = _heads(node.sub.inside)
    if not heads:
        heads = _implied_index(reader, node, factors)
    elif len(heads) == len(conditions) == 1 and not limit and conditions[0].kind == "relation":
        other = conditions[0].parts[-1]
        is_free = other.kind == "name" and other.text in "ijkl" and other.text not in reader.bound
        is_free = is_free and other != heads[0] and not reader.scope.get(other.text).introduced
        if is_free and reader.prefers("a sum runs over pairs"):
            heads = [*heads, other]
    variables = [names.variable(reader, head)[0] for head in heads]
    with reader.binding(*map(drafts.key, variables)):
        body = reader.product(factors)
        for condition in conditions:
            body = _only_if(kind, reader.statement(condition), body)
    for variable in reversed(variables):
        body = _bound(reader, kind, body, variable, limit, node.sup)
    return body


def _with_limits(node: Node) -> Node:
    """A sum over 1 ≤ i < j ≤ n is one over i, j = 1 … n with the condition i < j."""
    below = node.sub.inside
    signs = below.text.split() if below.kind == "relation" else []
    if node.sup or len(signs) < 2 or not signs[0] == signs[-1] == "<=":
        return node
    first, *heads, last = below.parts
    items = [*heads[:-1], Node("relation", "=", (heads[-1], first))]
    if signs[1:-1]:
        items.append(Node("relation", " ".join(signs[1:-1]), tuple(heads)))
    listed = Node("list", " ".join("," * (len(items) - 1)), tuple(items)) if items[1:] else items[0]
    top = Node("script", node.sub.text, (last,))
    return scripted(node.base, replace(node.sub, parts=(listed,)), top)


def _only_if(kind: type[t.Binder], condition: Term, body: Term) -> Term:
    return (
        t.Mul((t.Indicator(condition), body))
        if kind is t.Sum
        else t.Cases(((body, condition), (t.ONE, None)))
    )


def _heads(below: Node) -> tuple[list[Node], Node, list[Node]]:
    """The variables under an operator, the relation that gives their range, and conditions."""
    heads: list[Node] = []
    conditions: list[Node] = []
    limit = EMPTY
    for item in below.items:
        if limit or conditions or (heads and ":" in below.separators):
            conditions.append(item)
        elif item.kind != "relation":
            heads += item.factors
        elif item.text in ("=", "in"):
            heads, limit = [*heads, *item.parts[0].factors], item
        else:
            heads, conditions = heads or [item.parts[0]], [item]
    if any(head.base.kind != "name" for head in heads):
        raise UnreadableError("the range of this sum is not understood", below.start)
    return heads, limit, conditions


def _implied_index(reader: Interpreter, node: Node, factors: Factors) -> list[Node]:
    scripts = (part for part in product_of(factors).walk() if part.kind == "script")
    found = (part for script in scripts for part in script.walk() if part.kind == "name")
    free = {
        part.text: part
        for part in found
        if names.is_index(reader, part.text) and part.text not in reader.bound
    }
    if len(free) != 1:
        raise UnreadableError("say which index this sum runs over", node.start)
    return list(free.values())


def _bound(
    reader: Interpreter,
    kind: type[t.Binder],
    body: Term,
    variable: t.Variable,
    limit: Node,
    top: Node,
) -> Term:
    upper = reader.term(top.inside) if top else drafts.UNBOUNDED
    if isinstance(upper, drafts.Filled):
        upper = t.Symbol(top.text)
    if limit.text == "=":
        if not top and variable not in _indices_in(body):
            raise UnreadableError("this sum has no upper limit", limit.start)
        return kind(body, variable, t.Range(reader.term(limit.parts[1]), upper))
    if limit and (domain := statements.domain(reader, limit.parts[1])):
        return kind(body, variable, domain)
    if not top and (random := _random_variable(reader, body, variable)):
        return kind(body, variable, t.Support(random))
    if isinstance(variable, t.Member):
        plain = t.Symbol(drafts.label(variable))
        body, variable = (
            drafts.rewritten(body, lambda part: plain if part == variable else part),
            plain,
        )
    if not limit:
        if variable not in _indices_in(body) and not top and variable in drafts.free_parts(body):
            reader.guess(f"{drafts.label(variable)} takes finitely many values")
        return kind(body, variable, t.Range(t.ONE, upper))
    collection = reader.term(limit.parts[1])
    reader.guess("a sum over a set runs over any finite set")
    if variable in _indices_in(body):
        members = drafts.indexed(
            rf"\chi_{{{_spelt(collection)}}}", *_indices_of(collection), variable
        )
        chosen = _only_if(kind, t.Relation(members, ">", t.ZERO), body)
        return kind(chosen, variable, t.Range(t.ONE, drafts.UNBOUNDED))
    index = t.Symbol(r"\iota" + "'" * len(reader.bound))
    member = drafts.indexed(drafts.label(variable), index)
    size = t.Symbol(f"|{_spelt(collection)}|")
    return kind(t.substitute(body, {variable: member}), index, t.Range(t.ONE, size))


def _spelt(collection: Term) -> str:
    if not drafts.key(collection):
        raise UnreadableError("the set that this sum runs over is not understood")
    return drafts.letter_of(collection) if _indices_of(collection) else drafts.label(collection)


def _indices_of(collection: Term) -> tuple[Term, ...]:
    if isinstance(collection, t.Member) and drafts.is_running(collection):
        return collection.indices
    return collection.arguments if isinstance(collection, t.Apply) else ()


def _indices_in(body: Term) -> set[Term]:
    holders = (part for part in t.walk(body) if isinstance(part, t.Member | t.Entry))
    return {part for holder in holders for index in holder.indices for part in t.walk(index)}


def _random_variable(reader: Interpreter, body: Term, variable: t.Variable) -> t.Variable | None:
    """The random variable whose values `variable` runs through."""
    for part in t.walk(body):
        if isinstance(part, t.Outcome) and part.value == variable:
            return part.variable
    return variable if reader.scope.is_random(variable) else None


def _differentials(factors: Factors) -> list[int]:
    pairs = enumerate(pairwise(factors))
    return [
        at for at, (d, x) in pairs if d.kind == "name" and d.text == "d" and x.base.kind == "name"
    ]


def _with_differential_lowered(factors: list[Node]) -> list[Node]:
    """The dx of ∫ dx / f, moved from the numerator to its usual place."""
    for at, factor in enumerate(factors):
        if _differentials(factors[: at + 1]) or is_integral([factor]):
            break
        if factor.kind != "frac" or _differentials(factor.parts[1].factors):
            continue
        top = factor.parts[0].factors
        if _differentials(top) == [len(top) - 2]:
            left = product_of(top[:-2]) if top[:-2] else Node("number", "1")
            lowered = replace(factor, parts=(left, factor.parts[1]))
            return [*factors[:at], lowered, *top[-2:], *factors[at + 1 :]]
    return factors


def _integral(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int]:
    signs = [factors[at]] * (2 if factors[at].base.text == r"\iint" else 1)
    rest = list(factors[at + 1 :])
    if rest and rest[0].is_group(INVISIBLE) and not _differentials(rest):
        rest[:1] = rest[0].inside.factors
    unread = len(factors) - len(rest)
    lowered = _with_differential_lowered(rest)
    unread, rest = unread + len(rest) - len(lowered), lowered
    places, owed = [], len(signs)
    for place, factor in enumerate(rest):
        owed += is_integral([factor])
        if place in _differentials(rest):
            owed -= 1
            if owed < len(signs):
                places.append(place)
            if owed <= 0 and place + 2 not in _differentials(rest):
                break
    if not places:
        return _over_subscript(reader, signs[0], rest), len(factors)
    leads = places[0] == 0
    end = len(rest) if leads else places[-1] + 2
    kept = [f for n, f in enumerate(rest[:end]) if n not in places and n - 1 not in places]
    while kept and kept[-1].kind == "operator":
        kept.pop()
    variables = [names.variable(reader, rest[place + 1])[0] for place in places]
    with reader.binding(*map(drafts.key, variables)):
        body = reader.product(kept) if kept else t.ONE
    for variable in variables:
        body = t.Integral(body, variable, _region(reader, signs[0], body, variable))
    return body, max(unread + end, at + 2)


def _over_subscript(reader: Interpreter, sign: Node, factors: Factors) -> Term:
    """An integral such as ∫_z p(x, z), which is written as a sum would be."""
    below = sign.sub.inside
    if (
        sign.sup
        or below.base.kind != "name"
        or not mentions(product_of(factors), {below.base.text})
    ):
        raise UnreadableError("this integral has no differential", sign.start)
    variable = names.variable(reader, below)[0]
    with reader.binding(drafts.key(variable)):
        body = reader.product(factors)
    return t.Integral(body, variable, _region(reader, scripted(sign.base), body, variable))


def _region(reader: Interpreter, sign: Node, body: Term, variable: t.Variable) -> t.Domain:
    if sign.sup:
        start = sign.sub.inside
        lower = reader.term(start.parts[1] if start.kind == "relation" else start)
        upper = reader.term(sign.sup.inside)
        return t.Interval(lower, upper, lower == t.REALS.lower, upper == t.REALS.upper)
    is_whole = sign.sub.text.startswith((*_WHOLE_SPACES, drafts.label(variable)))
    is_support = sign.sub.text in (r"\Omega", r"\Theta", drafts.label(variable).upper())
    random = _random_variable(reader, body, variable)
    if sign.sub and not is_whole and not (is_support and random):
        raise UnreadableError("the region of this integral is not understood", sign.sub.start)
    if random:
        return t.Support(random)
    if not sign.sub:
        reader.guess("an integral with no limits runs over all real numbers")
    return t.REALS


def _extremum(reader: Interpreter, node: Node, factors: Factors) -> Term:
    heads, limit, conditions = _heads(node.sub.inside)
    if len(heads) != 1 or conditions or limit.text == "=":
        raise UnreadableError("only an extremum over one free variable is understood", node.start)
    variable = names.variable(reader, heads[0])[0]
    domain = statements.domain(reader, limit.parts[1]) if limit else t.REALS
    if limit and limit.parts[1].base.text == r"\mathbb{R}":
        domain = t.REALS
    if domain is None:
        raise UnreadableError("the set of this extremum is not understood", limit.start)
    with reader.binding(drafts.key(variable)):
        body = reader.product(factors)
    if variable in _indices_in(body):
        domain = t.Range(t.ONE, drafts.UNBOUNDED) if domain == t.REALS else domain
    elif random := _random_variable(reader, body, variable):
        domain = t.Support(random)
    goal = node.base.text.lower()
    if goal in _ATTAINED:
        reader.guess(f"the {goal} is attained")
    return t.Extremum(body, variable, domain, _ATTAINED.get(goal, goal))  # type: ignore[arg-type]
