"""Collects the definitions and facts that bear on one claim."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning.calls import BUILTIN_MARK
from derivations.reader.scope import Fact, Known, Scope
from derivations.reader.shaping import (
    conventions,
    densities,
    dependence,
    improper,
    models,
    recurrences,
    subscripts,
)
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

NAMES_LIMIT = 120
Layout = Literal["column", "row", "numerator", "denominator"]


@dataclass(frozen=True)
class View:
    """One way of taking the scope."""

    earlier: bool = False
    """Whether what earlier sections said still counts."""
    passing: bool = False
    premises: bool = True
    definitions: bool = True
    cases: bool = True
    """Whether equations, independences, named distributions and values of 0 count."""
    conventions: bool = False
    """Whether λ is positive and x̄ a mean, where the text says nothing of them."""
    chances: Literal["defined", "model", "opaque"] = "defined"
    layout: Layout = "column"
    bounded: bool = False
    """Whether integrals end at arbitrary finite limits, in place of infinite ones."""
    size: tuple[str, int] = ("", 0)
    """A letter that names one of the unstated sizes, and which one."""

    def widened(self, added: str) -> View:
        if added == "earlier":
            return replace(self, earlier=True)
        return (
            replace(self, passing=True) if added == "passing" else replace(self, conventions=True)
        )


@dataclass
class Draft:
    """A claim with all that it needs but shapes. Each definition is a head and a body."""

    claim: Term
    scope: Scope
    view: View
    definitions: dict[str, tuple[Term, Term]] = field(default_factory=dict)
    facts: list[Term] = field(default_factory=list)
    known: dict[str, Known] = field(default_factory=dict)
    guesses: list[str] = field(default_factory=list)
    keeps_sizes: bool = True
    unused: set[str] = field(default_factory=set)
    """What another view would add or take otherwise: the names of its fields."""

    @property
    def parts(self) -> list[Term]:
        pairs = (part for pair in self.definitions.values() for part in pair)
        return [self.claim, *pairs, *self.facts]

    def change(self, rule: drafts.Rule) -> None:
        self.claim = rule(self.claim)
        self.facts = [rule(fact) for fact in self.facts]
        self.definitions = {
            key: (head, rule(body)) for key, (head, body) in self.definitions.items()
        }

    def rewrite(self, rule: drafts.Rule) -> None:
        """As `change`, with a rule for every part."""
        self.change(lambda term: drafts.rewritten(term, rule))

    def outside_moments(self) -> dict[str, Term]:
        """The names that the claim rests on apart from its moments."""
        return self.primitives(
            drafts.rewritten(self.claim, lambda p: t.ZERO if isinstance(p, t.Moment) else p)
        )

    def guess(self, what: str) -> None:
        if what not in self.guesses:
            self.guesses.append(what)

    def counts(self, fact: Fact) -> bool:
        if not self.scope.is_live(fact):
            return False
        if fact.section != self.scope.section and not self.view.earlier:
            self.unused.add("earlier")
            return False
        if fact.until is not None and not self.view.passing:
            self.unused.add("passing")
            return False
        return True

    def is_introduced(self, term: Term) -> bool:
        wholes = (
            [whole for whole, _ in parent_keys(term, self.scope)]
            if isinstance(term, t.Member)
            else []
        )
        return self.scope.about(term).introduced or any(
            self.scope.about(whole).size for whole in wholes
        )

    def definition(self, term: Term) -> tuple[Term, Term] | None:
        found = self.definitions.get(drafts.key(term))
        if (
            found is None
            and isinstance(term, t.Member)
            and drafts.key(term) not in self.scope.names
        ):
            return self.definitions.get(drafts.family_key(term))
        return found

    def primitives(self, term: Term) -> dict[str, Term]:
        """The names that a term rests on once its definitions are written out."""
        found: dict[str, Term] = {}
        seen: set[str] = set()
        pending = list(drafts.free_parts(term))
        while pending:
            part = pending.pop()
            if (key := drafts.key(part)) in seen:
                continue
            seen.add(key)
            if definition := self.definition(part):
                own = frozenset(t.children(definition[0]))
                pending += drafts.free_parts(definition[1], own)
            else:
                found[key] = part
        return found


def gather(claim: Term, scope: Scope, view: View) -> Draft:
    draft = Draft(claim, scope, view)
    draft.claim = densities.with_definitions(draft, claim)
    _Closure(draft).close()
    _tell_namesakes_apart(draft)
    recurrences.unroll(draft)
    _drop_cycles(draft)
    conventions.assume(draft)
    dependence.through_definitions(draft)
    subscripts.explain(draft)
    dependence.supply(draft)
    models.build(draft)
    improper.bound(draft)
    return draft


def parent_keys(member: t.Member, scope: Scope) -> list[tuple[t.Variable, int]]:
    """The arrays of which a member may be an entry, with the number of indices that pick it."""
    stem = drafts.stem_of(member)
    plain = drafts.without_font(stem.name)
    letter = drafts.bare_letter(plain)
    capital = plain.replace(
        letter, letter.upper() if len(letter) == 1 else "\\" + letter[1:].capitalize(), 1
    )
    spellings = [stem.name, scope.bold_twin(plain), capital, scope.bold_twin(capital)]
    found: list[tuple[t.Variable, int]] = []
    count = len(member.indices)
    for name in dict.fromkeys(filter(None, spellings)):
        for taken in range(1, min(count, 2) + 1):
            kept = member.indices[:-taken]
            if len(kept) < stem.raised and kept:
                continue
            parent = drafts.indexed(
                name,
                *kept,
                raised=stem.raised,
                running=stem.running and not all(isinstance(i, t.Number) for i in kept),
            )
            found.append((parent if kept else t.Symbol(name), taken))
    return found


class _Closure:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.scope = draft, draft.scope
        self.pending: list[Term] = []
        self.candidates: dict[Fact, None] = {}

    def close(self) -> None:
        self._reach(self.draft.claim)
        taken: set[Fact] = set()
        while True:
            while self.pending:
                self._visit(self.pending.pop())
            relevant = [f for f in self.candidates if f not in taken and self._bears(f.statement)]
            if not relevant:
                return
            for fact in relevant:
                taken.add(fact)
                if self.draft.counts(fact) and self._allowed(fact.statement):
                    self._assume(fact)

    def _assume(self, fact: Fact) -> None:
        """What is said of a derivative cannot be sampled, but it can be substituted."""
        draft, statement = self.draft, fact.statement
        if isinstance(statement, t.Distributed) and not draft.view.cases:
            statement = t.Random(statement.variable, law=statement.law)
        if isinstance(statement, t.Property) and (
            definition := draft.definition(statement.subject)
        ):
            match statement.name, definition[1]:
                case "positive_definite", t.Call("diag", (entries,)):
                    general = entries.body if isinstance(entries, drafts.Stacked) else entries
                    draft.facts.append(t.Relation(general, ">", t.ZERO))
            return
        if isinstance(statement, t.Relation) and statement.sign == "=" and fact.until is not None:
            old, new = statement.left, statement.right
            is_unsampled = drafts.has(
                old, t.Derivative, t.Extremum, t.Integral, t.Apply, t.Probability
            )
            if is_unsampled and any(old == part for term in draft.parts for part in t.walk(term)):
                new = self._take(fact, new)
                draft.change(
                    lambda term: drafts.rewritten(term, lambda part: new if part == old else part)
                )
                return
            if drafts.has(statement, drafts.Chance, t.Extremum):
                return
        draft.facts.append(self._take(fact, statement))

    def _allowed(self, statement: Term) -> bool:
        if isinstance(statement, t.Independent) or getattr(statement, "sign", "") == "=":
            self.draft.unused.add("cases")
            if not self.draft.view.cases:
                return False
        if isinstance(statement, t.Relation) and not is_simple(statement):
            self.draft.unused.add("premises")
            return self.draft.view.premises
        return True

    def _bears(self, statement: Term) -> bool:
        """A fact bears on the claim if it says nothing of other names, or gives a value to one."""
        known = self.draft.known
        match statement:
            case t.Random(variable) | t.Distributed(variable):
                return drafts.key(variable) in known
            case t.Property(subject) | t.Within(subject):
                return drafts.keys(subject) - self._indices(subject) <= known.keys()
            case t.Independent(first, second):
                return all(any(drafts.key(v) in known for v in group) for group in (first, second))
            case t.Relation(left, "=", right) if not drafts.has(right, t.Moment):
                subjects = drafts.keys(left) - self._indices(left)
                present = subjects & known.keys()
                if present and (drafts.has(left, t.Moment, drafts.Under) and present == subjects):
                    return True
        names = drafts.keys(statement) - self._indices(statement)
        return all(
            name in known or self.scope.get(name).definitions or name in self.scope.dimensions
            for name in names
        )

    def _indices(self, term: Term) -> set[str]:
        members = (part for part in t.walk(term) if isinstance(part, t.Member))
        return {key for member in members for index in member.indices for key in drafts.keys(index)}

    def _take(self, fact: Fact, term: Term) -> Term:
        for guess in fact.guesses:
            self.draft.guess(guess)
        term = densities.with_definitions(self.draft, term)
        self._reach(term)
        return term

    def _reach(self, term: Term) -> None:
        self.pending += drafts.free_parts(term)
        binders = (part for part in t.walk(term) if isinstance(part, t.Binder))
        self.pending += [
            b.variable
            for b in binders
            if not isinstance(b.domain, t.Range) and not self.scope.is_defined(b.variable)
        ]

    def _visit(self, part: Term) -> None:
        key = drafts.key(part)
        if key in self.draft.known or isinstance(part, drafts.Chance):
            return
        self._include(key)
        if isinstance(part, t.Apply) and BUILTIN_MARK in key:
            spelling, _, name = key.partition(BUILTIN_MARK)
            point = t.Symbol(r"\zeta")
            self.draft.definitions[key] = (
                t.Apply(part.function, (point,)),
                t.Call(name, (point,), spelling),
            )
        if isinstance(part, t.Member):
            own = self.scope.get(key)
            if not own.definitions and not own.form and drafts.family_key(part) in self.scope.names:
                self._include(drafts.family_key(part))
            for parent, taken in parent_keys(part, self.scope):
                whole = self.scope.get(drafts.key(parent))
                is_kin = (
                    drafts.is_capital(drafts.key(parent)) == drafts.is_capital(key)
                    or whole.stacking
                    or (taken == 2 and not own.is_array)
                )
                is_current = whole.section == self.scope.section or self.draft.view.earlier
                self.draft.unused |= set() if is_current else {"earlier"}
                if (
                    is_kin
                    and is_current
                    and (whole.is_array or whole.definitions or whole.facts)
                    and not own.definitions
                ):
                    self.pending.append(parent)
        elif isinstance(part, t.Symbol) and self.scope.is_array(key):
            self._entries_of(part)

    def _entries_of(self, whole: t.Symbol) -> None:
        """What is said of the entries of a vector is said of the vector."""
        for count in (1, 2):
            member = drafts.indexed(drafts.without_font(whole.name), *map(t.Symbol, "ij"[:count]))
            known = self.scope.get(drafts.key(member))
            if known.is_array or drafts.key(member) in self.draft.known:
                continue
            if known.facts or (known.definitions and not self.scope.is_defined(whole)):
                self._include(drafts.key(member))

    def _include(self, key: str) -> None:
        draft = self.draft
        if key in draft.known:
            return
        if len(draft.known) > NAMES_LIMIT:
            raise UnreadableError(f"it rests on over {NAMES_LIMIT} names")
        known = draft.known[key] = self.scope.get(key)
        self.candidates |= dict.fromkeys(known.facts)
        for size in known.size:
            self._reach(size)
        if not draft.view.definitions:
            return
        for fact in reversed(known.definitions):
            if isinstance(fact.statement, t.Relation) and draft.counts(fact):
                head, body = fact.statement.left, fact.statement.right
                if drafts.is_zero(body) and not self._allowed(fact.statement):
                    return
                draft.definitions[key] = (head, self._take(fact, body))
                self._reach(head)
                return


def is_simple(statement: t.Relation) -> bool:
    """A bound on one name, such as λ > 0."""
    sides = (statement.left, statement.right)
    return statement.sign != "=" and all(
        drafts.key(side) or not drafts.keys(side) for side in sides
    )


def _tell_namesakes_apart(draft: Draft) -> None:
    """Where J(w, b) is defined, J(w, b; x, y) is another function."""

    def renamed(part: Term) -> Term:
        head, _ = draft.definitions.get(drafts.key(part), (part, part))
        if isinstance(part, t.Apply) and isinstance(head, t.Apply):
            if len(head.arguments) != len(part.arguments):
                name = part.function.name
                draft.guess(f"{name} with {len(part.arguments)} arguments is another function")
                return replace(part, function=t.Function(f"{{{name}}}"))
        return part

    if any(isinstance(head, t.Apply) for head, _ in draft.definitions.values()):
        draft.rewrite(renamed)


def _drop_cycles(draft: Draft) -> None:
    done: set[str] = set()

    def visit(key: str, path: tuple[str, ...]) -> None:
        if key in path and key in draft.definitions:
            del draft.definitions[key]
            draft.known[key] = replace(
                draft.known[key], doubt="its definition, which refers to itself"
            )
        if key in done or key not in draft.definitions:
            return
        head, body = draft.definitions[key]
        for part in drafts.free_parts(body, frozenset(t.children(head))):
            visit(drafts.key(part), (*path, key))
        done.add(key)

    for key in list(draft.definitions):
        visit(key, ())
