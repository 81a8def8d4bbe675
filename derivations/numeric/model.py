"""The probability model: for each law, a Bayesian network over the random variables.

A variable of no named distribution gets a few values and a table of conditional probabilities.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from derivations import terms as t
from derivations.numeric import distributions, facts
from derivations.numeric.made_up import MadeUp, beside
from derivations.numeric.networks import Graph, Independence, RandomName, network
from derivations.numeric.reads import Reads, name_of, outcome_of
from derivations.numeric.scope import Undecidable

Place = tuple[str, RandomName]
"""A variable under a law."""


_COMMON_CAUSE = t.Symbol("#cause")
"""A hidden parent, through which the members of a family can be correlated."""


@dataclass(frozen=True)
class Table:
    """The logits of a variable's values for each combination of its parents' values."""

    name: str
    variable: RandomName
    parents: tuple[RandomName, ...]
    identical: bool
    """Whether the members of a family share one table."""


class Model:
    def __init__(self, context: t.Context, terms: Sequence[t.Term], mixed: bool = False) -> None:
        """With `mixed`, a distribution that is made up is a mixture of two."""
        self._context = context
        self.reads = Reads(context, self)
        self._plates: dict[t.Term, bool] = {}
        self._supports: dict[t.Term, t.Domain] = {}
        self._examples: dict[RandomName, t.Variable] = {}
        self._values: dict[RandomName, t.Domain] = {}
        self._laws: dict[str, dict[RandomName, list[t.Term]]] = {}
        """The `Distributed` facts of each variable, which are none for one with a table."""
        self._backdrop: dict[str, dict[RandomName, None]] = {}
        """Variables that a law is conditional on, and does not average over."""
        self.literals: dict[RandomName, dict[t.Term, None]] = {}
        """The numbers that a variable of unknown support is said to take."""
        self.implied: list[t.Term] = []
        self._made_up = MadeUp()
        self.parameters = self._made_up.parameters
        self.stand_ins: set[Place] = set()
        """Where a distribution is made up, since the law names none."""
        self._conditionals: dict[Place, dict[RandomName, None]] = {}
        """What a variable is written to be conditional on."""
        self._switches: dict[Place, RandomName] = {}
        self._coins: dict[Place, RandomName] = {}
        for fact in context.facts:
            self._declare(fact)
        for term in (*terms, *context.facts):
            for part in facts.parts_of(term):
                if isinstance(part, t.Probability | t.Moment):
                    self._notice(part)
        if any(map(self._correlates_members, context.facts)):
            self._declare(t.Random(_COMMON_CAUSE))
        self._match_laws(mixed)
        self._link_conditionals()
        self.widths = {n: self._made_up.width(f"#width {n.name}") for n in self._densities(terms)}
        """The cell that each value of a table stands for, where its mass is read as a density."""
        self.implied += self._made_up.needs
        self._refuse_mixed_supports(terms)
        self.tables = {law: self._tables(law) for law in self._laws}

    def _declare(self, fact: t.Term) -> None:
        body, ranges = facts.unwrapped(fact)
        if not isinstance(body, t.Random | t.Distributed):
            return
        variable, name = body.variable, name_of(body.variable)
        self._examples.setdefault(name, variable)
        known = self._laws.setdefault(body.law, {}).setdefault(name, [])
        if isinstance(body, t.Random):
            if not all(isinstance(index, t.Symbol) for index in t.children(variable)):
                raise Undecidable(f"declare every member of the family of {variable} random")
            if body.values is not None:
                self._values[name] = body.values
        elif any(
            facts.unwrapped(other)[1] == ranges and _subject(other) == variable for other in known
        ):
            self.implied.append(facts.wrapped(density_equation(body), ranges))
        else:
            known.append(fact)

    def _notice(self, part: t.Probability | t.Moment) -> None:
        """A variable is random under a law if it is used so, declared or not."""
        law = self._laws.setdefault(part.law, {})
        events = part.events if isinstance(part, t.Probability) else part.over
        for event in (*events, *part.given):
            outcome = outcome_of(event, self.random_names)
            if outcome is None or t.name_of(outcome.variable) in self._context.definitions:
                continue
            name = name_of(outcome.variable)
            self._examples.setdefault(name, outcome.variable)
            if event in events:
                law.setdefault(name, [])
            elif part.law != t.MODEL:
                self._backdrop.setdefault(part.law, {})[name] = None
            if name not in self.random_names:
                continue
            if not t.names_in(outcome.value):
                self.literals.setdefault(name, {})[outcome.value] = None
            elif isinstance(outcome.value, t.Symbol) and outcome.value not in self.random_names:
                self.implied.append(t.Within(outcome.value, t.Support(outcome.variable)))
        self._notice_conditions(part)

    def _notice_conditions(self, part: t.Probability | t.Moment) -> None:
        # E[ε | x] is written of noise that is meant to be independent.
        if not part.given or (isinstance(part, t.Moment) and part.law == t.MODEL):
            return
        subjects = part.events if isinstance(part, t.Probability) else part.arguments
        first, second = (
            [name for name in self.random_names if any(name in _subjects(e) for e in side)]
            for side in (subjects, part.given)
        )
        for name in first:
            given = self._conditionals.setdefault((part.law, name), {})
            given |= dict.fromkeys(other for other in second if other != name)

    def _correlates_members(self, fact: t.Term) -> bool:
        """Whether it gives two members of a family a joint moment that independence rules out."""
        parts = facts.parts_of(fact)
        if facts.is_declaration(fact) or any(getattr(p, "name", "") == "delta" for p in parts):
            return False
        for relation in parts:
            if isinstance(relation, t.Relation) and t.ZERO not in (relation.left, relation.right):
                for moment in (p for p in facts.parts_of(relation) if isinstance(p, t.Moment)):
                    members = {p for p in facts.parts_of(moment) if isinstance(p, t.Member)}
                    families = [m.family for m in members if m.family in self.random_names]
                    if relation.sign != "implies" and len(set(families)) < len(families):
                        return True
        return False

    def _match_laws(self, mixed: bool) -> None:
        """A variable with a density under one law must have one under every law."""
        for law, variables in self._laws.items():
            for name, known in list(variables.items()):
                named = None if known else self._any_distribution(name)
                if named is None or not _is_endless(named):
                    continue
                if named.name in ("uniform", "dirichlet"):
                    raise Undecidable(f"name the distribution of {name.name} under {law}")
                variable, label = self.example_of(name), f"#{law} {name.name}"
                if mixed:
                    switch = beside(variable, f"{label} switch")
                    self._declare(t.Random(switch, t.Choices((t.ZERO, t.ONE)), law))
                    self._switches[law, name] = name_of(switch)
                    distribution = self._made_up.mixture(named, variable, label, switch)
                else:
                    distribution = self._made_up.like(named, variable, label)
                self.stand_ins.add((law, name))
                known.append(t.Distributed(variable, distribution, law=law))

    def _link_conditionals(self) -> None:
        """To write p(y | x) is to let y depend on x. A table cannot have a row for each value of
        x, so it has rows for a hidden coin whose chance moves with x."""
        for (law, name), given in self._conditionals.items():
            tabled = self._switches.get((law, name), name)
            if tabled not in self._laws[law] or self.statements_of(tabled, law):
                continue
            sources = [other for other in given if self._is_source(other, name, law)]
            if sources:
                coin = beside(self.example_of(name), f"#{law} {name.name} coin")
                chance = self._made_up.coin(coin, list(map(self.example_of, sources)))
                self._declare(t.Distributed(coin, chance, law=law))
                self._coins[law, tabled] = name_of(coin)

    def _is_source(self, given: RandomName, name: RandomName, law: str) -> bool:
        """Whether nothing else links the two variables, or says that nothing does."""
        if given not in self._laws[law]:
            named = self._any_distribution(given)
            return named is not None and _is_endless(named)
        return (
            self.is_named(given, law)
            and name not in self.ancestors([given], law)
            and not self._are_called_independent(name, given, law)
        )

    def is_unspoken(self, name: RandomName, named: RandomName, law: str) -> bool:
        """Whether the first is neither conditional on the second nor called independent of it."""
        is_conditional = named in self._conditionals.get((law, name), ())
        return not (is_conditional or self._are_called_independent(name, named, law))

    def _are_called_independent(self, name: RandomName, other: RandomName, law: str) -> bool:
        return any(
            {name, other} & first and {name, other} & second
            for first, second, _ in self._independences(law, self.names_under(law))
        )

    def is_named(self, name: RandomName, law: str) -> bool:
        return bool(self.statements_of(name, law)) and (law, name) not in self.stand_ins

    def parents(self, name: RandomName, law: str) -> tuple[RandomName, ...]:
        """The random variables in the parameters of its distribution."""
        laws = self.distributions_of(name, law)
        reached = {n for distribution in laws for n in self._context.dependencies(distribution)}
        return tuple(n for n in self._laws[law] if n in reached and n != name)

    def ancestors(self, names: Iterable[RandomName], law: str) -> set[RandomName]:
        """With the names themselves."""
        found = set(names)
        while more := {parent for name in found for parent in self.parents(name, law)} - found:
            found |= more
        return found

    def as_written(self, name: RandomName) -> t.Variable:
        return self._examples[name]

    def _densities(self, terms: Sequence[t.Term]) -> list[RandomName]:
        """The variables with a table that are integrated over, and never summed over."""
        if not self._laws:
            return []
        parts = (p for term in (*terms, *self._context.facts) for p in facts.parts_of(term))
        binders = [p for p in parts if isinstance(p, t.Sum | t.Integral)]
        summed = {name_of(p.variable) for p in binders if isinstance(p, t.Sum)}
        found = (name_of(p.variable) for p in binders if self.is_tabled(p.variable))
        return [
            name
            for name in dict.fromkeys(found)
            if name not in summed and isinstance(self.stated_values(name), t.Interval | None)
        ]

    def _refuse_mixed_supports(self, terms: Sequence[t.Term]) -> None:
        """The worlds give all members of a family one support. Only an average uses their own."""
        conditions = (fact for fact in self._context.facts if not facts.is_declaration(fact))
        used = (*terms, *conditions)
        for law, variables in self._laws.items():
            for name in variables:
                if len(set(map(distributions.support, self.distributions_of(name, law)))) > 1:
                    supports = (
                        name_of(part.variable)
                        for term in (*terms, *self._context.facts)
                        for part in facts.parts_of(term)
                        if isinstance(part, t.Support)
                    )
                    if name in supports or any(name in self.reads.names(term) for term in used):
                        raise Undecidable(
                            f"the members of {name.name} take different values; name them apart"
                        )

    def _any_distribution(self, name: RandomName) -> t.Distribution | None:
        laws = sorted(self._laws, key=lambda law: law != t.MODEL)
        return next((d for law in laws for d in self.distributions_of(name, law)), None)

    @property
    def random_names(self) -> list[RandomName]:
        return list(dict.fromkeys(name for law in self._laws.values() for name in law))

    def names_under(self, law: str) -> list[RandomName]:
        return list(self._laws.get(law, ()))

    def variables(self, law: str) -> list[t.Variable]:
        return [self.example_of(name) for name in self.names_under(law)]

    def example_of(self, name: RandomName) -> t.Variable:
        """The variable, or a typical member of the family."""
        if isinstance(name, t.Symbol):
            return name
        indices = (t.Symbol(f"#index {k}", kind="index") for k in range(len(name.counts)))
        return t.Member(name, tuple(indices))

    def statements_of(self, name: RandomName, law: str) -> list[t.Term]:
        return self._laws.get(law, {}).get(name, [])

    def distributions_of(self, name: t.Name, law: str) -> list[t.Distribution]:
        known = [] if isinstance(name, t.Function) else self.statements_of(name, law)
        bodies = (facts.unwrapped(fact)[0] for fact in known)
        return [body.distribution for body in bodies if isinstance(body, t.Distributed)]

    def stated_values(self, name: RandomName) -> t.Domain | None:
        named = self._any_distribution(name)
        return self._values.get(name) if named is None else distributions.support(named)

    def support(self, variable: t.Variable) -> t.Domain:
        """A `Support` again for a variable whose values the worlds make up."""
        if variable not in self._supports:
            self._supports[variable] = self._find_support(variable)
        return self._supports[variable]

    def _find_support(self, variable: t.Variable) -> t.Domain:
        name = name_of(variable)
        if name not in self.random_names:
            raise Undecidable(f"say which values {variable} takes")
        domain = self.stated_values(name)
        if domain is not None and self._any_distribution(name) is not None:
            pairs = zip(t.children(self._examples[name]), t.children(variable), strict=True)
            own = t.substitute(domain, {a: b for a, b in pairs if isinstance(a, t.Symbol)})
            assert isinstance(own, t.Domain)
            return own
        listed = isinstance(domain, t.Choices | t.Range) and t.INFINITY not in t.children(domain)
        return (
            domain if domain is not None and listed and variable.is_scalar else t.Support(variable)
        )

    def is_tabled(self, variable: t.Term) -> bool:
        """Whether the worlds make up its values."""
        return (
            isinstance(variable, t.Variable)
            and name_of(variable) in self.random_names
            and isinstance(self.support(variable), t.Support)
        )

    def has_density_of(self, term: t.Term, variable: t.Term) -> bool:
        reached = self._context.dependencies(term)
        bodies = (d.body for name, d in self._context.definitions.items() if name in reached)
        return any(
            isinstance(part, t.Probability) and variable in self.reads.of(part)
            for body in (term, *bodies)
            for part in facts.parts_of(body)
        )

    def _tables(self, law: str) -> dict[RandomName, Table]:
        names = [name for name, known in self._laws[law].items() if not known]
        for name in self._backdrop.get(law, ()) if names else ():
            if name in self.random_names and name not in self._laws[law]:
                domain = self.support(self.example_of(name))
                if not isinstance(domain, t.Interval) and t.INFINITY not in t.children(domain):
                    names.insert(0, name)
        named: Graph = {n: self.parents(n, law) for n, known in self._laws[law].items() if known}
        coins: Graph = {n: (self._coins[law, n],) for n in names if (law, n) in self._coins}
        graph = network(names, named, list(self._independences(law, [*names, *named])), coins)
        return {
            name: Table(f"#{law} of {name.name}", name, graph[name], self._is_identical(name))
            for name in names
        }

    def _independences(self, law: str, names: list[RandomName]) -> Iterator[Independence]:
        for fact in self._context.of_type(t.Independent):
            first, second, given = (
                frozenset(name_of(v) for v in side if name_of(v) in names)
                for side in (fact.first, fact.second, fact.given)
            )
            if any(name_of(v) in self._context.definitions for v in (*fact.first, *fact.second)):
                raise Undecidable(f"state {fact} for variables that are not defined by others")
            if fact.law == law and first - second and second - first:
                yield (
                    self._switched(first - second, law),
                    self._switched(second - first, law),
                    given,
                )

    def _switched(self, names: frozenset[RandomName], law: str) -> frozenset[RandomName]:
        return names | {self._switches.get((law, name), name) for name in names}

    def _is_identical(self, name: RandomName) -> bool:
        """Members are alike unless something that varies with the index is said of them."""
        for fact in self._context.facts:
            names = t.names_in(fact)
            if name in names and not isinstance(facts.unwrapped(fact)[0], facts.DECLARATIONS):
                others = (n for n in names if n not in self.random_names)
                entries = (p for p in facts.parts_of(fact) if isinstance(p, t.Entry | t.Slice))
                if any(isinstance(n, t.Family) for n in others) or any(True for _ in entries):
                    return False
        return True

    def has_one_plate(self, term: t.Probability | t.Moment) -> bool:
        """Whether the random members in it, and their ancestors, all have the same indices."""
        if term not in self._plates:
            self._plates[term] = self._share_indices(t.children(term)) and all(
                len(known) <= 1 and all(map(self._stays_in_plate, known))
                for known in self._laws.get(term.law, {}).values()
            )
        return self._plates[term]

    def _share_indices(self, terms: Sequence[t.Term]) -> bool:
        random = self.random_names
        variables = (term.variable for term in terms if isinstance(term, t.Outcome))
        reads = [
            read for read in (*self.reads.of_all(terms), *variables) if name_of(read) in random
        ]
        indices = {read.indices for read in reads if isinstance(read, t.Member)}
        return (
            len(indices) <= 1
            and not any(isinstance(read, t.Family) for read in reads)
            and all(isinstance(i, t.Symbol) and i not in random for own in indices for i in own)
        )

    def _stays_in_plate(self, fact: t.Term) -> bool:
        body, ranges = facts.unwrapped(fact)
        assert isinstance(body, t.Distributed)
        full = dict(facts.index_ranges(body.variable))
        if isinstance(body.variable, t.Symbol):
            return not any(
                isinstance(name, t.Family) and name in self.random_names
                for name in self.reads.names(body)
            )
        return self._share_indices([body]) and all(full.get(i) == r for i, r in ranges.items())


def _is_endless(distribution: t.Distribution) -> bool:
    """Whether it has too many values for a table."""
    domain = distributions.support(distribution)
    return isinstance(domain, t.Interval) or distribution.name == "poisson"


def _subjects(event: t.Term) -> frozenset[t.Name]:
    return t.names_in(event.variable if isinstance(event, t.Outcome) else event)


def _subject(fact: t.Term) -> t.Term:
    return t.children(facts.unwrapped(fact)[0])[0]


def density_equation(fact: t.Distributed) -> t.Relation:
    given = tuple(t.Outcome(variable, variable) for variable in fact.given)
    density = t.Probability((t.Outcome(fact.variable, fact.variable),), given, fact.law)
    return t.Relation(density, "=", t.Density(fact.distribution, fact.variable))
