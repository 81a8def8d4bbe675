"""Probabilities and expectations, by summing and integrating over the network of a law."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from derivations import terms as t
from derivations.numeric import facts
from derivations.numeric.arithmetic import Array, rough, transposed
from derivations.numeric.queries import STAND_IN, Query, constant
from derivations.numeric.reads import name_of, outcome_of
from derivations.numeric.scope import Scope, Undecidable
from derivations.numeric.summation import total, weight

Node = TypeVar("Node", t.Probability, t.Moment)


def _for_each_index(rule: Callable[[Node, Scope, bool], Array], term: Node, scope: Scope) -> Array:
    """A network over particular members needs indices that do not vary in the batch."""
    model = scope.worlds.plan.model
    if model.has_one_plate(term):
        return rule(term, scope, True)
    indices = {i for p in facts.parts_of(term) if isinstance(p, t.Member) for i in t.names_in(p)}
    symbols = (
        r for r in model.reads.of(term) if isinstance(r, t.Symbol) and r not in model.random_names
    )
    for index in facts.in_order(s for s in symbols if s.kind == "index" or s in indices):
        assert isinstance(index, t.Symbol)
        if constant(index, scope) is None:
            values, result = rough(scope(index)), scope.numbers.number(math.nan)
            for value in sorted(set(values[np.isfinite(values)])):
                fixed = scope.bind(index, scope.numbers.number(float(value)))
                result = np.where(values == value, _for_each_index(rule, term, fixed), result)
            return result
    return rule(term, scope, False)


def _normalised(value: Array, given: Query) -> Array:
    if not (given.observed or given.conditions):
        return np.asarray(value * given.consistent)
    return given.scope.numbers.finite(value / weight(given))


def _probability(term: t.Probability, scope: Scope, typical: bool) -> Array:
    joint = weight(Query(term.law, (*term.events, *term.given), scope, typical))
    return _normalised(joint, Query(term.law, term.given, scope, typical))


def probability(term: t.Probability, scope: Scope) -> Array:
    value, model = _for_each_index(_probability, term, scope), scope.worlds.plan.model
    for event in term.events if model.widths else ():
        outcome = outcome_of(event, model.random_names)
        if outcome is not None and name_of(outcome.variable) in model.widths:
            value = value / scope(model.widths[name_of(outcome.variable)])
    return value


def _moment(term: t.Moment, scope: Scope, typical: bool) -> Array:
    query = Query(term.law, term.given, scope, typical)
    if term.over:
        over = [variable for listed in term.over for variable in _averaged(listed, query)]
    else:
        declared = query.model.names_under(term.law)
        over = [v for v in query.random_in(term.arguments) if name_of(v) in declared]

    def mean(quantity: Callable[[Scope], Array], power: int = 1) -> Array:
        return _normalised(total(query, quantity, term.arguments, over, power), query)

    first, last = term.arguments[0], term.arguments[-1]
    laws = {variable: query.distribution(variable) for variable in over}
    if (
        term.kind == "expectation"
        and not term.over
        and all(law is not None and law.name == "normal" for law in laws.values())
    ):
        structure = query.plan.structure(*over)
        tilt, rest = structure.split_gaussian(first)
        if tilt and structure.degree(rest) is not None:
            return _normalised(
                total(query, lambda inner: inner(rest), [rest], over, tilt=tilt), query
            )
    centre = mean(lambda inner: inner(first))
    if term.kind == "expectation":
        return centre
    other = centre if first == last else mean(lambda inner: inner(last))
    return mean(lambda inner: (inner(first) - centre) * transposed(inner(last) - other), 2)


def _averaged(variable: t.Variable, query: Query) -> list[t.Variable]:
    if t.name_of(variable) in query.plan.context.definitions:
        return query.random_in([variable])
    return query.instances(variable)


def moment(term: t.Moment, scope: Scope) -> Array:
    return _for_each_index(_moment, term, scope)


def _mean_log(
    weights: t.Term, ratio: Callable[[t.Term], t.Term], scope: Scope, averaged: bool = False
) -> Array:
    """The mean of log `ratio` under `weights`; `ratio` is told at which point a density is read."""
    if isinstance(weights, t.Probability):
        events = weights.events + (weights.given if averaged else ())
        outcomes = [outcome_of(event, ()) for event in events]
        over = tuple(o.variable for o in outcomes if o is not None and o.value == o.variable)
        if len(over) < len(events):
            raise Undecidable(f"{weights} is one probability, and not a distribution")
        body = t.Call("log", (ratio(over[0]),))
        given = () if averaged else weights.given
        return moment(t.Moment("expectation", (body,), given, over, weights.law), scope)
    point: t.Term = t.Symbol(STAND_IN, weights.shape)
    if isinstance(weights, t.Density):
        point, weights = weights.point, weights.distribution
    if not (isinstance(weights, t.Distribution) and isinstance(point, t.Symbol)):
        raise Undecidable(f"{weights} is not the distribution of a variable")
    body = t.Call("log", (ratio(point),))
    query = Query(STAND_IN, (), scope, False, {point: weights})
    return total(query, lambda inner: inner(body), [body], [point])


def _density_at(term: t.Term, point: t.Term) -> t.Term:
    return t.Density(term, point) if isinstance(term, t.Distribution) else term


def divergence(term: t.Divergence, scope: Scope) -> Array:
    first, second = term.first, term.second
    if isinstance(first, t.Distribution) and isinstance(second, t.Probability | t.Density):
        event = second.point if isinstance(second, t.Density) else t.children(second.events[0])[0]
        first = t.Density(first, event)
    return _mean_log(first, lambda x: t.Div(_density_at(first, x), _density_at(second, x)), scope)


def entropy(term: t.Entropy, scope: Scope) -> Array:
    return -_mean_log(term.of, partial(_density_at, term.of), scope, term.averaged)
