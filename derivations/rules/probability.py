"""The rules of probability, for the Bayesian network that the context states."""

from __future__ import annotations

from dataclasses import replace

from derivations import terms as t
from derivations.rules.dependence import (
    ancestors,
    distribution_of,
    fixed_values,
    parents,
    subject,
)
from derivations.rules.moves import Rewrite, holds, rule
from derivations.rules.piecewise import resolve_cases
from derivations.terms import Context, Term, build


@rule("Bayes' rule")
def bayes_rule(term: Term, context: Context) -> Term | None:
    """P(A | B) = P(B | A) P(A) / P(B)."""
    if not (isinstance(term, t.Probability) and term.given):
        return None
    likelihood = replace(term, events=term.given, given=term.events)
    return likelihood * replace(term, given=()) / replace(term, events=term.given, given=())


@rule("conditional probability")
def condition_as_ratio(term: Term, context: Context) -> Term | None:
    """P(A | B) = P(B, A) / P(B)."""
    if not (isinstance(term, t.Probability) and term.given):
        return None
    joint = replace(term, events=(*term.given, *term.events), given=())
    return joint / replace(term, events=term.given, given=())


@rule("product rule")
def product_rule(term: Term, context: Context, *first: Term) -> Term | None:
    """P(A, B) = P(A | B) P(B), where B holds the given variables, or else those drawn first."""
    if not isinstance(term, t.Probability):
        return None
    variables = [variable for event in term.events if (variable := subject(event)) is not None]
    earlier = set(first) or ancestors(variables, context, term.law)
    before = tuple(event for event in term.events if subject(event) in earlier)
    after = tuple(event for event in term.events if event not in before)
    if not (before and after):
        return None
    return replace(term, events=after, given=(*before, *term.given)) * replace(term, events=before)


@rule("conditional independence")
def use_independence(term: Term, context: Context) -> Rewrite | None:
    """P(A, B | C) = P(A | C) P(B | C), where A and B are independent given C."""
    if not (isinstance(term, t.Probability) and len(term.events) > 1):
        return None
    split = build.multiply(*(replace(term, events=(event,)) for event in term.events))
    given = set(map(subject, term.given))
    drawn_apart = all(
        distribution_of(variable := subject(event) or event, context, term.law) is not None
        and given.issuperset(parents(variable, context, term.law))
        for event in term.events
    )
    if not (drawn_apart or holds(build.equal(term, split), context)):
        return None
    return Rewrite(split, None if term.given else "independence")


@rule("insert the model")
def insert_model(term: Term, context: Context) -> Term | None:
    """P(X = x | parents) is the stated probability, and p(x | parents) the stated density."""
    if not (isinstance(term, t.Probability) and len(term.events) == 1):
        return None
    values, given = fixed_values(term.events), fixed_values(term.given)
    variable, value = next(iter(values.items()), (t.ZERO, t.ZERO))
    fact = distribution_of(variable, context, term.law)
    known = {v for v in given if isinstance(v, t.Variable) and t.name_of(v) in context.random_names}
    if fact is None or known != set(parents(variable, context, term.law)):
        return None
    distribution = t.substitute(fact.distribution, given)
    assert isinstance(distribution, t.Distribution)
    if distribution.name != "table":
        return t.Density(distribution, value)
    outcomes, *chances = distribution.parameters
    assert isinstance(outcomes, t.Choices)
    if value not in outcomes.values:
        return None
    return resolve_cases.rewrite(chances[outcomes.values.index(value)], context)
