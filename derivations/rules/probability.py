"""The rules of probability, for the Bayesian network that the context states."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from derivations import terms as t
from derivations.rules.dependence import (
    ancestors,
    distribution_of,
    fixed_values,
    parents,
    random_variables,
    subject,
)
from derivations.rules.moves import Rewrite, holds, rule
from derivations.rules.piecewise import chosen_branch, opposite, resolve_cases
from derivations.terms import Context, Term, build


@rule("Bayes’ rule")
def bayes_rule(term: Term, context: Context, *kept: Term) -> Term | None:
    """P(A | B, C) = P(B | A, C) P(A | C) / P(B | C), where C is `kept` or is not random."""
    if not isinstance(term, t.Probability):
        return None
    background = tuple(
        event
        for event in term.given
        if subject(event) in kept or not random_variables(event, context)
    )
    evidence = tuple(event for event in term.given if event not in background)
    if not evidence:
        return None
    prior = replace(term, given=background)
    likelihood = replace(term, events=evidence, given=(*term.events, *background))
    return likelihood * prior / replace(prior, events=evidence)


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


@rule("sum rule")
def sum_rule(term: Term, context: Context, hidden: t.Variable) -> Term | None:
    """p(x) = Σ p(x, z) over the values of z, or ∫ p(x, z) dz."""
    if not isinstance(term, t.Probability) or hidden in random_variables(term, context):
        return None

    def joint(event: Term, _: Term) -> Term:
        return replace(term, events=(*term.events, event))

    return over_values(hidden, joint, context, term.law, avoid=term)


def over_values(
    variable: t.Variable,
    body: Callable[[Term, Term], Term],
    context: Context,
    law: str,
    avoid: Term,
) -> Term | None:
    """The sum or integral of `body(event, value)` over the values of a random variable."""
    if t.name_of(variable) not in context.random_names:
        return None
    fact = distribution_of(variable, context, law)
    if fact is None:
        fact = distribution_of(variable, context)
    name = None if fact is None else fact.distribution.name
    parameters = () if fact is None else fact.distribution.parameters
    if name in ("table", "bernoulli"):
        values = parameters[0] if name == "table" else build.choices(1, 0)
        assert isinstance(values, t.Choices)
        return build.add(*(body(build.equal(variable, value), value) for value in values.values))
    if name == "categorical":
        index = t.fresh_symbol(t.Symbol("j", kind="index"), avoid, *context.facts)
        count = parameters[0].shape.rows
        return build.sum_over(body(build.equal(variable, index), index), index, count)
    inside = body(t.Outcome(variable, variable), variable)
    if name in ("normal", "laplace"):
        return build.integral(inside, variable)
    discrete = name in ("binomial", "poisson", None)
    return (t.Sum if discrete else t.Integral)(inside, variable, t.Support(variable))


@rule("sum rule")
def sum_out(term: Term, context: Context) -> Term | None:
    """Σ p(x, z) = p(x) and Σ p(z) = 1, over all the values of z; likewise for an integral."""
    if not (isinstance(term, t.Sum | t.Integral) and isinstance(joint := term.body, t.Probability)):
        return None
    whole = t.Support(term.variable), *([t.REALS] if isinstance(term, t.Integral) else [])
    rest = tuple(e for e in joint.events if e != t.Outcome(term.variable, term.variable))
    if term.domain not in whole or len(rest) == len(joint.events):
        return None
    if any(context.depends_on(event, term.variable) for event in (*rest, *joint.given)):
        return None
    return replace(joint, events=rest) if rest else t.ONE


@rule("the complementary event")
def complement(term: Term, context: Context, *events: Term) -> Term | None:
    """P(not A) = 1 − P(A), for the given events or for any; a coin that is not 0 is 1."""
    if not (isinstance(term, t.Probability) and len(term.events) == 1):
        return None
    (event,) = term.events
    contrary = opposite(event)
    if contrary is None or (events and event not in events):
        return None
    for variable, value in fixed_values([event]).items():
        fact = distribution_of(variable, context, term.law)
        if fact is not None and fact.distribution.name == "bernoulli" and value in (t.ZERO, t.ONE):
            contrary = build.equal(variable, int(value == t.ZERO))
    return 1 - replace(term, events=(contrary,))


@rule("conditional independence", reach="innermost")
def drop_conditions(term: Term, context: Context) -> Term | None:
    """p(x | parents, y) = p(x | parents) unless y descends from x; likewise for a moment of x."""
    match term:
        case t.Probability((event,)):
            variable = subject(event)
        case t.Moment(_, (variable,), over=()):
            pass
        case _:
            return None
    fact = None if variable is None else distribution_of(variable, context, term.law)
    given = [subject(event) for event in term.given]
    if fact is None or None in given:
        return None
    above = parents(fact.variable, context, term.law)
    known = [each for each in given if each is not None]
    if not set(above) <= set(known) or variable in {*known, *ancestors(known, context, term.law)}:
        return None
    needed = {*above, *fact.given}
    return replace(term, given=tuple(event for event in term.given if subject(event) in needed))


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
    if fact is None or len(given) < len(term.given):
        return None
    if known != set(parents(variable, context, term.law)):
        return None
    distribution = t.substitute(fact.distribution, given)
    assert isinstance(distribution, t.Distribution)
    outcomes, *chances = distribution.parameters
    if distribution.name == "categorical":
        return outcomes[value]
    if distribution.name == "bernoulli" and value in (t.ZERO, t.ONE):
        outcomes, chances = build.choices(1, 0), [outcomes, 1 - outcomes]
    elif distribution.name != "table":
        return t.Density(_chosen(distribution, context), value)
    assert isinstance(outcomes, t.Choices)
    if value not in outcomes.values:
        return None
    return resolve_cases.rewrite(chances[outcomes.values.index(value)], context)


def _chosen(distribution: t.Distribution, context: Context) -> t.Distribution:
    """With each parameter that goes by cases settled, as far as it can be."""
    parameters = (
        chosen_branch(parameter, context) if isinstance(parameter, t.Cases) else parameter
        for parameter in distribution.parameters
    )
    return replace(distribution, parameters=tuple(parameters))
