"""Which hypotheses bear on a claim."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from derivations import terms as t
from derivations.numeric import distributions

DECLARATIONS = (t.Definition, t.Distributed, t.Random, t.Independent, t.TruncatedSvd)
"""Facts that say how to build a world, and are not conditions to be met."""

Ranges = Mapping[t.Symbol, t.Domain]


def unwrapped(fact: t.Term) -> tuple[t.Term, Ranges]:
    """A fact without the `Every`s around it, and what their variables run over."""
    ranges: dict[t.Symbol, t.Domain] = {}
    while isinstance(fact, t.Every):
        ranges[fact.variable] = fact.domain
        fact = fact.body
    return fact, ranges


def wrapped(fact: t.Term, ranges: Ranges) -> t.Term:
    for variable, domain in reversed(list(ranges.items())):
        if variable in t.names_in(fact):
            fact = t.Every(fact, variable, domain)
    return fact


def conjuncts(fact: t.Term) -> list[t.Term]:
    body, ranges = unwrapped(fact)
    if not isinstance(body, t.And):
        return [fact]
    return [wrapped(piece, ranges) for part in body.parts for piece in conjuncts(part)]


def in_order(names: Iterable[t.Name]) -> list[t.Name]:
    """Sets of names are ordered by their hashes, which change from run to run."""
    listed = list(names)
    alike = len({name.name for name in listed}) < len(listed)
    return sorted(listed, key=repr if alike else lambda name: name.name)


@lru_cache(maxsize=4096)
def parts_of(term: t.Term) -> tuple[t.Term, ...]:
    return tuple(t.walk(term))


@lru_cache(maxsize=4096)
def size_symbols(term: t.Term) -> frozenset[t.Symbol]:
    """The symbols that the shapes and the counts of families in a term are made of."""
    sizes: tuple[t.Term, ...] = ()
    match term:
        case t.Symbol(size=size) | t.Ones(size) | t.Zeros(size) | t.BigO(size=size):
            sizes = size
        case t.Member(family):
            sizes = (*family.size, *family.counts)
        case t.Apply(function):
            sizes = function.size or ()
        case t.Identity(order):
            sizes = (order,)
    own = frozenset(n for size in sizes for n in t.names_in(size) if isinstance(n, t.Symbol))
    return own.union(*map(size_symbols, t.children(term)))


def index_places(term: t.Term) -> Iterable[tuple[t.Term, t.Term]]:
    """The indices of a member, an entry or a slice, each with its highest value."""
    match term:
        case t.Member(family, indices):
            return zip(indices, family.counts, strict=True)
        case t.Entry(base, indices):
            sizes = [size for size in base.shape if size != t.ONE or len(indices) == 2]
            return zip(indices, sizes, strict=False)
        case t.Slice(base, axis, index):
            return [(index, base.shape.rows if axis == "row" else base.shape.columns)]
    return ()


@lru_cache(maxsize=4096)
def index_ranges(term: t.Term) -> tuple[tuple[t.Symbol, t.Range], ...]:
    """Each symbol that stands alone as an index, with the range that its place allows."""
    places = (place for part in parts_of(term) for place in index_places(part))
    return tuple((i, t.Range(t.ONE, count)) for i, count in places if isinstance(i, t.Symbol))


def _is_counter(name: t.Name) -> bool:
    return isinstance(name, t.Symbol) and name.kind != "real"


@lru_cache(maxsize=4096)
def _with_requirements(fact: t.Term) -> tuple[t.Term, ...]:
    """A fact in pieces, and what any distribution in it needs of a plain parameter."""
    pieces = conjuncts(fact)
    for body, ranges in map(unwrapped, tuple(pieces)):
        if isinstance(body, t.Distributed) and t.is_well_shaped(body):
            for need in distributions.requirements(body.distribution):
                if all(
                    isinstance(part, t.Variable | t.Domain) or not t.names_in(part)
                    for part in t.children(need)
                ):
                    pieces.append(wrapped(need, ranges))
    return tuple(pieces)


def relevant(terms: Sequence[t.Term], context: t.Context) -> tuple[list[t.Term], set[t.Name]]:
    """The facts that are linked to the terms by shared names, and all the names in them."""
    needed: set[t.Name] = set()
    for term in terms:
        needed |= context.dependencies(term) | _also_needed(term, context)
    links = waiting = _links(context)
    while found := [link for link in waiting if not any(map(needed.isdisjoint, link.triggers))]:
        waiting = tuple(link for link in waiting if link not in found)
        needed = needed.union(*(link.brings for link in found))
    # A premise such as 1 = 0 shares no name with anything, and is assumed all the same.
    return [link.fact for link in links if link not in waiting or link.fact in terms], needed


@dataclass(frozen=True, eq=False)
class _Link:
    """A fact matters once a name from each of its triggers does, and then brings in more names."""

    fact: t.Term
    triggers: tuple[frozenset[t.Name], ...]
    brings: frozenset[t.Name]


@lru_cache(maxsize=64)
def _links(context: t.Context) -> tuple[_Link, ...]:
    pieces = dict.fromkeys(piece for fact in context.facts for piece in _with_requirements(fact))
    return tuple(_link(fact, context) for fact in pieces)


def _link(fact: t.Term, context: t.Context) -> _Link:
    def named(*variables: t.Variable | t.Apply) -> frozenset[t.Name]:
        return frozenset(map(t.name_of, variables))

    body = unwrapped(fact)[0]
    if isinstance(body, t.Definition):
        return _Link(fact, (named(body.head),), _also_needed(fact, context))
    if isinstance(body, t.Independent):
        return _Link(fact, (named(*body.first), named(*body.second)), named(*body.given))
    names = context.dependencies(fact)
    if isinstance(body, t.Random | t.Distributed):
        trigger = named(body.variable)
    elif isinstance(body, t.TruncatedSvd):
        trigger = named(body.left, body.values, body.right)
    else:
        # A dimension or an index links nothing but facts about dimensions and indices alone.
        trigger = frozenset(name for name in names if not _is_counter(name)) or names
    return _Link(fact, (trigger,), names | _also_needed(fact, context))


def _also_needed(term: t.Term, context: t.Context) -> frozenset[t.Name]:
    """Sizes, and the random variables in ∫ p(y) dy, whose law matters although they are bound."""
    averages = (part for part in parts_of(term) if isinstance(part, t.Probability | t.Moment))
    random = (t.names_in(average) & context.random_names for average in averages)
    return frozenset[t.Name](size_symbols(term)).union(*random)


def is_declaration(fact: t.Term) -> bool:
    return isinstance(unwrapped(fact)[0], DECLARATIONS)
