"""How to build worlds that meet some hypotheses: what to construct, to solve for and to check."""

from __future__ import annotations

from collections.abc import Sequence

from derivations import terms as t
from derivations.numeric import facts
from derivations.numeric.model import Model
from derivations.numeric.readings import (
    as_property,
    for_every_index,
    for_every_outcome,
    for_first_member,
    is_equation,
    is_untestable,
    random_definitions,
    size_needs,
)
from derivations.numeric.recipes import Recipe
from derivations.numeric.scope import Undecidable
from derivations.numeric.structure import Structure

_RANKS = frozenset({"invertible", "full_rank", "full_column_rank", "full_row_rank"})


class Plan:
    """The recipe of every name that some terms need, and the conditions that are left over."""

    def __init__(self, terms: Sequence[t.Term], context: t.Context, mixed: bool = False) -> None:
        self.stated, needed = facts.relevant(terms, context)
        """The hypotheses that bear on the terms."""
        for fact in filter(facts.is_declaration, self.stated):
            if not t.is_well_shaped(fact):
                raise Undecidable(f"it rests on {fact}, which is ill-shaped")
        usable = [f for f in self.stated if facts.is_declaration(f) or not is_untestable(f)]
        self.complete = len(usable) == len(self.stated)
        """Whether the worlds are true to every hypothesis, so that they can refute a claim."""
        self.context = t.Context(tuple(random_definitions(usable)))
        self.model = Model(self.context, terms, mixed)
        self.terms = [*terms, *self.context.facts]
        self.parts = [part for term in self.terms for part in facts.parts_of(term)]
        self._structures: dict[frozenset[t.Name], Structure] = {}
        self._meanings: dict[t.Term, t.Term | None] = {}

        written = {size for term in self.terms for size in facts.size_symbols(term)}
        sizes = {name for size in written for name in self.context.dependencies(size)}
        names = {*needed, *sizes, *self.model.parameters} - self.context.definitions.keys()
        self.dimensions = [n for n in facts.in_order(names & sizes) if isinstance(n, t.Symbol)]
        self.recipes = {name: Recipe() for name in facts.in_order(names - sizes)}
        self.size_facts: list[t.Term] = []
        self.hypotheses: list[t.Term] = []
        """All that a counterexample must meet, besides the facts about sizes."""
        self.conditions: list[t.Term] = []
        """What is not met by construction: its equations are solved, and the rest is checked."""
        self.checks: list[t.Term] = []
        """What the construction meets as a rule, but not always."""
        self.constrained: set[t.Name] = set()
        """Random variables with a condition on their present value alone."""

        self._count_up()
        stated = [for_every_index(fact, self.context) for fact in self.context.facts]
        stated += [
            f for f in self.model.implied if not isinstance(f, t.Within) or f.element in names
        ]
        # Equations come last, so that they know which symbols are otherwise free.
        for fact in sorted((for_first_member(f, self.model) for f in stated), key=is_equation):
            self._add(for_every_outcome(fact, self.model))
        self._default_ranges()
        self.complete &= not any(map(self._may_be_a_definition, self.recipes))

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
        """An index stays within what it indexes, and the limit of a sum is a whole number."""
        for part in self.parts:
            for index, count in facts.index_places(part):
                recipe = self.recipes.get(index) if isinstance(index, t.Symbol) else None
                if isinstance(index, t.Number) and index.value > 2 and t.names_in(count):
                    self.size_facts.append(t.Relation(index, "<=", count))
                elif recipe is not None and not recipe.upper and recipe.choices is None:
                    recipe.confine(t.Range(t.ONE, count))
            for limit in t.children(part) if isinstance(part, t.Range) else ():
                if isinstance(limit, t.Symbol) and (recipe := self.recipes.get(limit)) is not None:
                    recipe.whole = recipe.counts = True
                    recipe.lower = recipe.lower or [(t.ONE, False)]

    def _may_be_a_definition(self, name: t.Name) -> bool:
        """Given y = 2x as an equation, dy/dx holds y still, which may not be what was meant."""
        value = self.recipes[name].equals
        return value is not None and any(
            isinstance(part, t.Derivative | t.Binder | t.At)
            and name in self.context.dependencies(part.body)
            and not self.context.dependencies(value).isdisjoint(t.names_in(part.variable))
            for part in self.parts
        )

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
        body = as_property(body)
        if isinstance(body, t.Property):
            self.size_facts += size_needs(body)
        names = self.context.dependencies(fact)
        meanings = (
            self.context.definitions[name] for name in names & self.context.definitions.keys()
        )
        if names.isdisjoint(self.recipes) and not any(map(facts.size_symbols, (fact, *meanings))):
            self.size_facts.append(fact)
            return
        self.hypotheses.append(fact)
        # What is said of every real number is only checked at some.
        self.complete &= not any(isinstance(domain, t.Interval) for domain in ranges.values())
        if isinstance(body, t.Property) and body.name in _RANKS:
            self.checks.append(fact)
        elif not self._construct(body, ranges, fact):
            self.conditions.append(fact)
            self.constrained |= self.model.reads.names(fact) & set(self.model.random_names)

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
        if not self.model.reads.names(term).isdisjoint(self.model.random_names):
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
                return name is not None and self.recipes[name].qualify(quality)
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
        """Whether a property or a list of choices may undo a bound on the name."""
        listed = (f for f in self.context.of_type(t.Within) if not isinstance(f.domain, t.Interval))
        shaping = (*listed, *self.context.of_type(t.Property))
        recipe = self.recipes[name]
        built = bool(recipe.properties) or recipe.choices is not None
        return built or any(name in t.names_in(fact) for fact in shaping)

    def _confine(self, name: t.Name, domain: t.Domain) -> None:
        values = self.model.support(domain.variable) if isinstance(domain, t.Support) else domain
        self.recipes[name].confine(values)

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
