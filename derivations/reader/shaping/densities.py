"""Writes out the probabilities that the text has given a formula, a table or a distribution."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.drafts import Chance, Under
from derivations.reader.shaping.tables import Table
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.shaping.gathering import Draft

DEPTH_LIMIT = 6


def with_definitions(draft: Draft, term: Term, within: tuple[Term, ...] = ()) -> Term:
    """Write out the probabilities that the text has given a formula for.

    `within` are those that are being written out, which a circular formula would lead back to.
    """
    if not drafts.has(term, Chance, t.Moment):
        return term
    table = Table(draft, lambda chance: _stated(draft, chance))
    is_kept = draft.view.chances == "model" or len(within) > DEPTH_LIMIT or term in within
    if isinstance(term, t.Moment) and not is_kept:
        if (total := table.expectation(term)) is not None:
            return with_definitions(draft, total, (*within, term))
    if isinstance(term, Under):
        source = with_definitions(draft, term.source, within)
        kept = source.distribution if isinstance(source, t.Density) else term.source
        moment = t.map_children(term.moment, lambda child: with_definitions(draft, child, within))
        return Under(moment, kept)
    if isinstance(term, t.Divergence | t.Entropy):
        return _measure(draft, term, within)
    if not isinstance(term, Chance):
        return t.map_children(term, lambda child: with_definitions(draft, child, within))
    draft.unused.add("chances")
    if is_kept:
        return term
    formula = _stated(draft, term)
    formula = table.probability(term) if formula is None else formula
    if formula is None and drafts.has(draft.claim, t.Derivative):
        formula = _densities(draft, term)
    return term if formula is None else with_definitions(draft, formula, (*within, term))


def follows_from_table(draft: Draft, chance: Chance) -> bool:
    return Table(draft, lambda entry: _stated(draft, entry)).probability(chance) is not None


def _densities(draft: Draft, chance: Chance) -> Term | None:
    """p(z, x) as the product of the densities that z ∼ … and x | z ∼ … state."""
    outcomes = (*chance.events, *chance.given)
    plain = [e.variable for e in outcomes if isinstance(e, t.Outcome) and e.value == e.variable]
    if len(plain) < len(outcomes) or chance.parameters:
        return None
    events, given = plain[: len(chance.events)], plain[len(chance.events) :]
    factors: list[Term] = []
    conditions: set[Term] = set()
    for variable in events:
        stated = [
            said
            for fact in draft.scope.about(variable).facts
            if isinstance(said := fact.statement, t.Distributed)
            and (said.variable, said.law) == (variable, chance.law)
            and draft.counts(fact)
        ]
        if len(stated) != 1:
            return None
        parents = filter(draft.scope.is_random, drafts.free_parts(stated[0].distribution))
        conditions |= {*parents, *stated[0].given}
        factors.append(t.Density(stated[0].distribution, variable))
    has_descendant = any(
        drafts.keys(fact) & set(map(drafts.key, events))
        for name in given
        for fact in draft.scope.random_facts(name)
    )
    is_closed = conditions - set(events) == set(given) and not has_descendant
    return drafts.times(*factors) if is_closed else None


def _stated(draft: Draft, chance: Chance) -> Term | None:
    for fact in reversed(draft.scope.get(drafts.key(chance)).definitions):
        definition = fact.statement
        assert isinstance(definition, t.Relation) and isinstance(definition.left, Chance)
        values = match(definition.left, chance)
        if values is not None and draft.counts(fact):
            for guess in fact.guesses:
                draft.guess(guess)
            return t.substitute(definition.right, values)
    return None


def _measure(draft: Draft, term: t.Divergence | t.Entropy, within: tuple[Term, ...]) -> Term:
    """A divergence or entropy of defined densities; any other formula needs its integral."""
    written = [with_definitions(draft, part, within) for part in t.children(term)]
    if all(isinstance(part, t.Density | t.Distribution) for part in written):
        laws = iter(part.distribution if isinstance(part, t.Density) else part for part in written)
        return t.map_children(term, lambda _: next(laws))
    return term


def match(pattern: Chance, actual: Chance) -> dict[Term, Term] | None:
    def order(event: Term) -> str:
        if not isinstance(event, t.Outcome):
            return ""
        is_member = isinstance(event.variable, t.Member) and drafts.is_running(event.variable)
        return drafts.letter_of(event.variable) if is_member else drafts.key(event.variable)

    values: dict[Term, Term] = {}
    pairs = [
        pair
        for mine, theirs in ((pattern.events, actual.events), (pattern.given, actual.given))
        for pair in zip(sorted(mine, key=order), sorted(theirs, key=order), strict=True)
    ]
    if len(pattern.parameters) == len(actual.parameters):
        pairs += zip(pattern.parameters, actual.parameters, strict=True)
    for mine, theirs in pairs:
        if isinstance(mine, t.Outcome) and isinstance(theirs, t.Outcome):
            if isinstance(mine.variable, t.Member) and isinstance(theirs.variable, t.Member):
                moved = zip(mine.variable.indices, theirs.variable.indices, strict=False)
                if any(a != b and not isinstance(a, t.Symbol) for a, b in moved):
                    return None
                values |= dict(zip(mine.variable.indices, theirs.variable.indices, strict=False))
            mine, theirs = mine.value, theirs.value
        if isinstance(mine, t.Variable):
            values[mine] = theirs
        elif mine != theirs:
            return None
    return {old: new for old, new in values.items() if old != new}
