"""How to build worlds that meet some hypotheses: what to construct, to solve for and to check."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from derivations import terms as t
from derivations.numeric import facts
from derivations.numeric.model import Model, name_of
from derivations.numeric.scope import Undecidable
from derivations.numeric.structure import Structure

_RANKS = frozenset({"invertible", "full_rank", "full_column_rank", "full_row_rank"})
_DEFINITE = frozenset({"positive_definite", "positive_semidefinite"})
_COMBINABLE = (
    _DEFINITE | {"symmetric", "diagonal"},
    frozenset({"symmetric", "idempotent"}),
    frozenset({"orthogonal", "orthonormal_columns"}),
)
"""Properties that one construction gives together."""


@dataclass
class Recipe:
    """How the value of one name is made from free numbers."""

    lower: list[tuple[t.Term, bool]] = field(default_factory=list)
    """Each bound, and whether it is strict."""
    upper: list[tuple[t.Term, bool]] = field(default_factory=list)
    choices: t.Choices | t.Support | None = None
    whole: bool = False
    counts: bool = False
    """Whether it is the limit of a sum, and so must stay small."""
    properties: set[str] = field(default_factory=set)
    equals: t.Term | None = None
    svd: t.TruncatedSvd | None = None

    @property
    def is_continuous(self) -> bool:
        return not self.whole and self.choices is None and self.equals is None and self.svd is None

    @property
    def sources(self) -> list[t.Term]:
        others = (self.choices, self.equals, None if self.svd is None else self.svd.matrix)
        return [bound for bound, _ in self.lower + self.upper] + [
            o for o in others if o is not None
        ]


def _as_property(fact: t.Term) -> t.Term:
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


def _is_untestable(fact: t.Term) -> bool:
    return not t.is_well_shaped(fact) or any(
        isinstance(part, t.BigO)
        or (isinstance(part, t.Relation) and part.sign in ("const", "propto"))
        for part in facts.parts_of(fact)
    )


class Plan:
    def __init__(self, terms: Sequence[t.Term], context: t.Context) -> None:
        self.stated, needed = facts.relevant(terms, context)
        """The hypotheses that bear on the terms."""
        for fact in self.stated:
            if isinstance(facts.unwrapped(fact)[0], facts.DECLARATIONS) and not t.is_well_shaped(
                fact
            ):
                raise Undecidable(f"it rests on {fact}, which is ill-shaped")
        usable = [f for f in self.stated if isinstance(f, t.Definition) or not _is_untestable(f)]
        self.complete = len(usable) == len(self.stated)
        """Whether every hypothesis is built into the worlds."""
        self.context = t.Context(tuple(_random_definitions(usable)))
        self.model = Model(self.context, terms)
        self._structures: dict[frozenset[t.Name], Structure] = {}
        self._meanings: dict[t.Term, t.Term | None] = {}
        definitions = self.context.definitions
        self.terms = [*terms, *self.context.facts]
        needed.update(self.model.parameters)
        implied = [
            fact
            for fact in self.model.implied
            if not isinstance(fact, t.Within) or fact.element in needed
        ]
        sizes = frozenset[t.Symbol]().union(*map(facts.size_symbols, self.terms))
        sizes = sizes.union(*(self.context.dependencies(size) for size in sizes))  # type: ignore[arg-type]
        free = [name for name in facts.in_order(needed | sizes) if name not in definitions]
        self.dimensions = [name for name in free if isinstance(name, t.Symbol) and name in sizes]
        self.recipes = {name: Recipe() for name in free if name not in sizes}
        self.size_facts: list[t.Term] = []
        self.conditions: list[t.Term] = []
        """What is not met by construction: its equations are solved, and the rest is checked."""
        self.checks: list[t.Term] = []
        """What the construction meets as a rule, but not always."""
        self.hypotheses: list[t.Term] = []
        self.constrained: set[t.Name] = set()
        """Random variables with a condition on their present value alone."""
        self._count_up()
        stated = [self._generalised(fact) for fact in self.context.facts]
        # Equations come last, so that they know which symbols are otherwise free.
        for fact in sorted(stated + implied, key=_is_equation):
            self._add(self._for_every_outcome(self._for_first_member(fact)))
        self._default_ranges()

    def structure(self, *variables: t.Variable) -> Structure:
        names = frozenset(map(t.name_of, variables))
        if names not in self._structures:
            self._structures[names] = Structure(self, *variables)
        return self._structures[names]

    def meaning(self, term: t.Term) -> t.Term | None:
        if term not in self._meanings:
            self._meanings[term] = self.context.meaning(term)
        return self._meanings[term]

    def _count_up(self) -> None:
        """Give counters and random variables the values that their kind allows."""
        for name, recipe in self.recipes.items():
            if isinstance(name, t.Symbol) and name.kind != "real":
                recipe.whole = True
                recipe.lower += [(t.ONE, False)] * (name.kind == "dimension")
        for name in self.model.random_names:
            recipe, variable = self.recipes.setdefault(name, Recipe()), self.model.example_of(name)
            domain = self.model.stated_values(name)
            if domain is not None and all(
                isinstance(n, t.Symbol) and n.kind != "index" for n in t.names_in(domain)
            ):
                self._confine(name, domain)
            laws = self.model.distributions_of(name, t.MODEL)
            recipe.properties |= {"simplex" for law in laws if law.name == "dirichlet"}
            if isinstance(self.model.support(variable), t.Range):
                recipe.whole = True

    def _default_ranges(self) -> None:
        for term in self.terms:
            for index, domain in facts.index_ranges(term):
                recipe = self.recipes.get(index)
                if recipe is not None and not recipe.upper and recipe.choices is None:
                    self._confine(index, domain)
            for part in facts.parts_of(term):
                for limit in t.children(part) if isinstance(part, t.Range) else ():
                    recipe = self.recipes.get(limit) if isinstance(limit, t.Symbol) else None
                    if recipe is not None:
                        recipe.whole = recipe.counts = True
                        recipe.lower = recipe.lower or [(t.ONE, False)]
                if isinstance(part, t.Member | t.Entry | t.Slice):
                    literal = (
                        (i, n) for i, n in facts.index_places(part) if isinstance(i, t.Number)
                    )
                    self.size_facts += [
                        t.Relation(i, "<=", n) for i, n in literal if i.value > 2 and t.names_in(n)
                    ]

    def _generalised(self, fact: t.Term) -> t.Term:
        """x_i > 0, with nothing said of i, is about every i."""
        if isinstance(facts.unwrapped(fact)[0], facts.DECLARATIONS):
            return fact
        free = t.names_in(fact)
        ranged = {f.element for f in self.context.facts if isinstance(f, t.Within)}
        ranges = facts.index_ranges(fact)
        return facts.wrapped(
            fact, {i: r for i, r in ranges if i in free and i.kind == "index" and i not in ranged}
        )

    def _for_every_outcome(self, fact: t.Term) -> t.Term:
        """E[ε | x] = 0 is about every x, and q(z) = p(z | x) about every z but only this x."""
        if not isinstance(fact, t.Relation) or fact.sign != "=":
            return fact
        random = frozenset(self.model.random_names)
        sides = [self.model.names_read(side) & random for side in (fact.left, fact.right)]
        parts = facts.parts_of(fact)
        outcomes = {part.variable for part in parts if isinstance(part, t.Outcome)}
        every: dict[t.Symbol, t.Domain] = {}
        for name in facts.in_order(sides[0] & sides[1] if all(sides) else sides[0] | sides[1]):
            if (
                isinstance(name, t.Symbol)
                and name in outcomes
                and name not in (fact.left, fact.right)
            ):
                domain = self.model.support(name)
                if not isinstance(domain, t.Interval) and t.INFINITY not in t.children(domain):
                    every[name] = t.Support(name)
        return facts.wrapped(fact, every)

    def _for_first_member(self, fact: t.Term) -> t.Term:
        """Where members share one table, a moment that is stated for all is stated for one."""
        body, ranges = facts.unwrapped(fact)
        members = [part for part in facts.parts_of(body) if isinstance(part, t.Member)]
        tables = self.model.tables.get(t.MODEL, {})
        if (
            _is_equation(fact)
            and len(ranges) == 1
            and all(member.indices == tuple(ranges) for member in members)
            and all(member.family in tables for member in members)
            and all(table.identical for table in tables.values())
            and not any(isinstance(read, t.Member) for read in self.model.reads(body))
            and ranges.keys().isdisjoint(
                t.names_in(t.substitute(body, dict.fromkeys(members, t.ONE)))
            )
        ):
            return t.substitute(body, dict.fromkeys(ranges, t.ONE))
        return fact

    def _add(self, fact: t.Term) -> None:
        body, ranges = facts.unwrapped(fact)
        if isinstance(body, t.TruncatedSvd):
            for symbol in (body.left, body.values, body.right):
                self.recipes.setdefault(symbol, Recipe()).svd = body
            self.size_facts += [
                t.Relation(body.values.shape.rows, "<=", n) for n in body.matrix.shape
            ]
        if isinstance(body, facts.DECLARATIONS):
            return
        body = _as_property(body)
        if isinstance(body, t.Property):
            self.size_facts += _size_needs(body)
        if self.context.dependencies(fact) - self.context.definitions.keys() <= set(
            self.dimensions
        ):
            self.size_facts.append(fact)
            return
        self.hypotheses.append(fact)
        # What is said of every real number is only checked at some.
        self.complete &= not any(isinstance(domain, t.Interval) for domain in ranges.values())
        if isinstance(body, t.Property) and body.name in _RANKS:
            self.checks.append(fact)
        elif not self._construct(body, ranges, fact):
            self.conditions.append(fact)
            self.constrained |= self.model.names_read(fact) & set(self.model.random_names)

    def _subject(self, term: t.Term, ranges: facts.Ranges, entrywise: bool) -> t.Name | None:
        """The name of which `term` is the whole, a typical member or a typical entry."""
        places = list(facts.index_ranges(term))
        indices = [
            i for p in facts.parts_of(term) if isinstance(p, t.Member | t.Entry) for i in p.indices
        ]
        if len(dict(places)) < len(indices) or any(ranges.get(i) != r for i, r in places):
            return None
        if isinstance(term, t.Entry) and entrywise:
            term = term.base
        if not isinstance(term, t.Variable) or term in ranges:
            return None
        recipe = self.recipes.get(t.name_of(term))
        return t.name_of(term) if recipe is not None and recipe.svd is None else None

    def _may_use(self, name: t.Name, term: t.Term, ranges: facts.Ranges) -> bool:
        """Whether `term` can be evaluated before `name` has a value."""
        if not self.model.names_read(term).isdisjoint(self.model.random_names):
            return False
        seen: set[t.Name] = set()
        pending = [term]
        while pending:
            source = pending.pop()
            for other in self.context.dependencies(source) - seen:
                seen.add(other)
                pending += self.recipes[other].sources if other in self.recipes else []
                for law in self.model.tables:
                    pending += self.model.distributions_of(other, law)
        return name not in seen and t.names_in(term).isdisjoint(ranges)

    def _construct(self, body: t.Term, ranges: facts.Ranges, fact: t.Term) -> bool:
        match body:
            case t.Property(subject, quality):
                name = self._subject(subject, ranges, quality == "integer")
                return name is not None and self._qualify(self.recipes[name], quality)
            case t.Within(element, domain):
                name = self._subject(element, ranges, True)
                if name is None or not self._may_use(name, domain, ranges):
                    return False
                self.checks += [fact] * self._is_crowded(name)
                self._confine(name, domain)
                return True
            case t.Relation(left, sign, right) if sign in ("<", "<=", ">", ">=", "="):
                return self._relate(left, sign, right, ranges, fact) or self._relate(
                    right, t.FLIPPED[sign], left, ranges, fact
                )
        return False

    def _is_crowded(self, name: t.Name) -> bool:
        """Whether one part of the recipe may undo another."""
        recipe = self.recipes[name]
        shaped = any(name in t.names_in(f) for f in self.context.of_type(t.Property))
        return (
            shaped
            or recipe.choices is not None
            or any(
                isinstance(f.domain, t.Choices) and name in t.names_in(f)
                for f in self.context.of_type(t.Within)
            )
            or bool(recipe.properties or recipe.lower or recipe.upper)
        )

    @staticmethod
    def _qualify(recipe: Recipe, quality: str) -> bool:
        if quality == "integer":
            recipe.whole = True
            return not recipe.properties
        wanted = recipe.properties | {quality}
        fits = len(wanted) == 1 or any(wanted <= group for group in _COMBINABLE)
        if fits and not recipe.whole:
            recipe.properties = wanted
        return fits and not recipe.whole

    def _confine(self, name: t.Name, domain: t.Domain) -> None:
        recipe = self.recipes[name]
        if isinstance(domain, t.Support):
            domain = self.model.support(domain.variable)
        if isinstance(domain, t.Choices | t.Support):
            recipe.choices = domain
            return
        recipe.whole |= isinstance(domain, t.Range)
        if domain.lower != t.REALS.lower:
            recipe.lower.append((domain.lower, getattr(domain, "lower_open", False)))
        if domain.upper != t.INFINITY:
            recipe.upper.append((domain.upper, getattr(domain, "upper_open", False)))

    def _relate(
        self, side: t.Term, sign: str, other: t.Term, ranges: facts.Ranges, fact: t.Term
    ) -> bool:
        match side, other:
            case t.Pow(t.Symbol() as root, t.TWO), t.Moment("variance") if sign == "=":
                positive = root in self.recipes and (t.ZERO, True) in self.recipes[root].lower
                return positive and self._relate(root, sign, t.Call("sqrt", (other,)), ranges, fact)
        name = self._subject(side, ranges, sign != "=")
        if name is None or not self._may_use(name, other, ranges):
            return False
        recipe = self.recipes[name]
        if sign != "=":
            if not (other.is_scalar or isinstance(side, t.Variable)):
                return False
            self.checks += [fact] * self._is_crowded(name)
            if other not in (t.INFINITY, t.REALS.lower):
                (recipe.upper if "<" in sign else recipe.lower).append((other, "=" not in sign))
            return True
        is_covariance = isinstance(other, t.Moment) and other.kind == "variance"
        if (
            recipe.equals is not None
            or (recipe.properties and not is_covariance)
            or name in self.model.random_names
        ):
            return False
        recipe.equals = other
        self.checks += [f for f in self.hypotheses if f != fact and name in t.names_in(f)]
        if recipe.whole:
            self.checks.append(t.Property(side, "integer"))
        return True

    def free_names(self, terms: Sequence[t.Term]) -> list[t.Name]:
        """The names whose values the terms depend on, through definitions and constructions."""
        seen: set[t.Name] = set()
        pending = list(terms)
        while pending:
            for name in self.context.dependencies(pending.pop()) - seen:
                seen.add(name)
                recipe = self.recipes.get(name, Recipe())
                pending += [recipe.equals] if recipe.equals is not None else []
                for law in self.model.tables:
                    pending += self.model.distributions_of(name, law)
        return [name for name in self.recipes if name in seen]


def _is_equation(fact: t.Term) -> bool:
    body = _as_property(facts.unwrapped(fact)[0])
    return isinstance(body, t.Relation) and body.sign == "="


def _size_needs(fact: t.Property) -> list[t.Term]:
    rows, columns = fact.subject.shape
    if fact.name in ("full_column_rank", "orthonormal_columns"):
        return [t.Relation(columns, "<=", rows)]
    return [t.Relation(rows, "<=", columns)] * (fact.name == "full_row_rank")


def _random_definitions(stated: list[t.Term]) -> list[t.Term]:
    """Y = f + ε, with ε random, holds at every outcome, and so defines Y."""
    context = t.Context(tuple(stated))
    if not context.random_names:
        return stated
    result = list(stated)
    for place, fact in enumerate(stated):
        body, ranges = facts.unwrapped(fact)
        if isinstance(body, t.Relation) and body.sign == "=" and isinstance(body.left, t.Variable):
            name, context = name_of(body.left), t.Context(tuple(result))
            reads = Model(context, []).names_read(body.right)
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
