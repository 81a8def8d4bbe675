"""Probabilities, moments and divergences, from terms to the normal form."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.algebra import (
    distributions,
    matrices,
    network,
    rational,
    rewriting,
    signs,
    special,
)
from derivations.algebra.masses import Law, Variate
from derivations.algebra.polynomials import Lookup, NoProofError, Poly, Tensor, sorts_of
from derivations.algebra.ring import NONNEGATIVE, POSITIVE
from derivations.terms import build

if TYPE_CHECKING:
    from derivations.algebra.scope import Quantity, Scope


def translate(scope: Scope, term: t.Term) -> Tensor:
    match term:
        case t.Density(of, point):
            return Tensor(distributions.density(distribution(scope, of), _shaped(scope, point, of)))
        case t.Cumulative(of, point):
            where = scope.tensor(point)
            return where.holding(distributions.cumulative(distribution(scope, of), where.entry))
        case t.Probability():
            return Tensor(_probability(scope, term))
        case t.Moment():
            return _moment(scope, term)
        case t.Divergence(first, second):
            value = _mean_log(scope, first, first) - _mean_log(scope, first, second)
            signs.note(value, NONNEGATIVE)
            return Tensor(value)
        case t.Entropy(t.Probability(events, given, law) as of, True):
            return Tensor(-_mean_log(scope, t.Probability(events + given, (), law), of))
        case t.Entropy(of):
            return Tensor(-_mean_log(scope, of, of))
    raise NoProofError


def _shaped(scope: Scope, value: t.Term, like: t.Term) -> Tensor:
    frame = scope.frame(like.shape)
    return frame.holding(frame.aligned(scope.tensor(value)))


def distribution(scope: Scope, term: t.Distribution) -> distributions.Named:
    first, *others = term.parameters
    if isinstance(first, t.Choices):
        choices = tuple(map(scope.scalar, first.values))
        return distributions.named(term.name, [scope.tensor(p) for p in others], choices)
    return distributions.named(term.name, [scope.tensor(p) for p in term.parameters])


def random_in(context: t.Context, *parts: t.Term) -> list[Quantity]:
    """The random variables that terms depend on, in the order in which they were declared."""
    used = frozenset().union(*map(context.dependencies, parts))
    declared = (*context.of_type(t.Distributed), *context.of_type(t.Random))
    names = (t.name_of(statement.variable) for statement in declared)
    return list(dict.fromkeys(n for n in names if n in used and not isinstance(n, t.Function)))


def variate(scope: Scope, name: Quantity) -> Variate:
    """A variable as a law that is not spelt out sees it."""
    known = scope.vocabulary.variates
    if name not in known:
        known[name] = _new_variate(scope, name)
    return known[name]


def _values_of(scope: Scope, name: t.Name) -> t.Term | None:
    for statement, _ in network.declarations(scope.context, name):
        if isinstance(statement, t.Random):
            if statement.values is not None:
                return statement.values
        elif statement.distribution.name == "table":
            return statement.distribution.parameters[0]
        elif statement.distribution.name == "bernoulli":
            return t.Choices((t.ZERO, t.ONE))
        elif statement.distribution.name == "categorical":
            return t.Range(t.ONE, statement.distribution.parameters[0].shape.rows)
    return None


def _new_variate(scope: Scope, name: Quantity) -> Variate:
    ring, values = scope.ring, _values_of(scope, name)
    rank, arity = len(scope.vocabulary.variates), len(getattr(name, "counts", ()))
    frame = scope.frame(name.size)
    shape = sorts_of(frame)
    if isinstance(values, t.Choices) and not frame.axes:
        return Variate(rank, arity, shape, choices=tuple(map(scope.scalar, values.values)))
    if isinstance(values, t.Range) and not frame.axes:
        sort = scope.range(values)
        if sort.size is not None and sort.size <= ring.unrolled:
            return Variate(
                rank, arity, shape, choices=tuple(ring.number(k + 1) for k in range(sort.size))
            )
        return Variate(rank, arity, shape, sort)
    size = ring.simple_head("leaf", ("support", name), 0)
    ring.leaf_signs[size] = POSITIVE
    head = ring.simple_head("leaf", ("values", name), 1 + len(frame.axes))
    return Variate(rank, arity, shape, ring.sort(rewriting.leaf(ring, size)), head)


def law_of(scope: Scope, law: str) -> Law:
    independences = []
    for fact in scope.context.facts:
        if isinstance(fact, t.Independent) and fact.law == law:
            groups = (fact.first, fact.second, fact.given)
            symbols = [[v for v in group if isinstance(v, t.Symbol)] for group in groups]
            if len(symbols[2]) == len(fact.given):
                first, second, given = (frozenset(variate(scope, v) for v in g) for g in symbols)
                independences.append((first, second, given))
    return Law(law, tuple(independences))


def listed_support(scope: Scope, variable: t.Variable) -> list[Poly] | None:
    values = _values_of(scope, t.name_of(variable))
    return [scope.scalar(v) for v in values.values] if isinstance(values, t.Choices) else None


def _is_unnamed(scope: Scope, variable: t.Variable, laws: set[str]) -> bool:
    name = t.name_of(variable)
    return any(
        not any(
            isinstance(d.statement, t.Distributed)
            for d in network.declarations(scope.context, name, law)
        )
        for law in laws
    )


def has_unknown_density(scope: Scope, term: t.Integral) -> bool:
    """Whether an integral weighs a random variable by a density that is not spelt out."""
    laws = {part.law for part in t.walk(term.body) if isinstance(part, t.Probability)}
    name = t.name_of(term.variable)
    continuous = _values_of(scope, name) in (None, t.REALS)
    return (
        name in scope.context.random_names
        and continuous
        and _is_unnamed(scope, term.variable, laws)
    )


def over_support(scope: Scope, variable: t.Variable, body: Callable[[Tensor], Poly]) -> Poly:
    name = variable.family if isinstance(variable, t.Member) else variable
    found = network.declarations(scope.context, name)
    if not found:
        raise NoProofError
    statement = found[0].statement
    if (
        isinstance(statement, t.Random)
        or _values_of(scope, name) is not None
        or any(isinstance(d.statement, t.Random) for d in found)
    ):
        return variate(scope, name).total(scope.ring, body)
    if statement.distribution.name == "uniform" and random_in(
        scope.context, statement.distribution
    ):
        raise NoProofError
    of = network.Network(scope, statement.law, [name]).distribution(name, scope.member(variable))
    head, point = scope.temporary(variable.shape)
    ends = distributions.interval(of)
    if ends is not None:
        distributions.confine(point.entry, *ends)
    return distributions.total(of, body(point), head)


def _sorted_events(
    scope: Scope, events: Sequence[t.Term]
) -> tuple[list[network.Observed], list[t.Term]]:
    """The variables that events fix, and the other conditions."""
    context = scope.context
    observed, conditions = [], []
    for event in (part for e in events for part in (e.parts if isinstance(e, t.And) else (e,))):
        if isinstance(event, t.Relation) and event.sign == "=":
            if isinstance(event.left, t.Variable) and t.name_of(event.left) in context.random_names:
                if not random_in(context, event.right):
                    event = t.Outcome(event.left, event.right)
        if not isinstance(event, t.Outcome):
            equations = (p for p in t.walk(event) if isinstance(p, t.Relation) and p.sign == "=")
            if any(_values_of(scope, n) is None for e in equations for n in random_in(context, e)):
                raise NoProofError
            conditions.append(event)
        elif t.name_of(event.variable) in context.random_names:
            variable = event.variable
            name = variable.family if isinstance(variable, t.Member) else variable
            value = _shaped(scope, event.value, variable)
            observed.append(network.Observed(name, scope.member(variable), value))
        elif random_in(context, event.variable) or event.value != event.variable:
            raise NoProofError
    return observed, conditions


def _probability(scope: Scope, term: t.Probability) -> Poly:
    observed, conditions = _sorted_events(scope, term.events)
    if len(observed) + len(conditions) < len(term.events):
        raise NoProofError
    given, assumed = _sorted_events(scope, term.given)
    if len(observed) == 1 and not conditions and not assumed:
        direct = _given_parents(scope, term.law, observed[0], given)
        if direct is not None:
            return direct
    joint = _weighted(scope, term.law, observed + given, conditions + assumed).entry
    evidence = _weighted(scope, term.law, given, assumed).entry
    value = rational.shortest(special.divide(joint, evidence))
    signs.note(value, NONNEGATIVE)
    return value


def _given_parents(
    scope: Scope, law: str, event: network.Observed, given: list[network.Observed]
) -> Poly | None:
    """p(x | parents of x), read off its declaration."""
    found = network.declarations(scope.context, event.name, law)
    if len(found) != 1 or not isinstance(statement := found[0].statement, t.Distributed):
        return None
    parents = random_in(scope.context, statement.distribution)
    if not given or sorted(map(parents.count, (o.name for o in given))) != [1] * len(parents):
        return None
    if len({o.name for o in given}) < len(given):
        return None
    graph = network.Network(scope, law, [event.name, *parents])
    chance = distributions.density(graph.distribution(event.name, event.place), event.value)
    for name, place, value in given:
        head = graph.heads[name]
        if any(other != place for other in network.places_in(chance, head, len(place))):
            return None
        chance = rewriting.substitute(chance, head, _entry_of(value, len(place)))
    return chance


def _entry_of(value: Tensor, skipped: int) -> Lookup:
    return lambda indices: value.at(*indices[skipped:])


def _weighted(
    scope: Scope,
    law: str,
    observed: list[network.Observed],
    conditions: list[t.Term],
    body: t.Term = t.ONE,
    over: tuple[t.Variable, ...] = (),
) -> Tensor:
    """The mean of the body over the event, times the probability of the event."""
    context, ring = scope.context, scope.ring
    mentioned = random_in(context, body)
    listed = [v.family if isinstance(v, t.Member) else v for v in over]
    fixed = [o.name for o in observed]
    averaged = [name for name in mentioned if not over or name in listed + fixed]
    graph = network.Network(scope, law, [*averaged, *fixed, *random_in(context, *conditions)])
    if any(name in graph.order and name not in averaged for name in mentioned):
        raise NoProofError
    _check_parameters(scope, graph)
    value = graph.scope_for(averaged).tensor(body).fresh()
    for name in averaged if over else ():
        if isinstance(name, t.Family):
            allowed = [scope.member(v) for v in over if t.name_of(v) == name]
            allowed += [o.place for o in observed if o.name == name]
            if not set(network.places_in(value.entry, graph.heads[name], len(name.counts))) <= set(
                allowed
            ):
                raise NoProofError
    event = ring.multiply(graph.scope.scalar(t.Indicator(c)) for c in conditions)
    return value.holding(graph.average(value.entry * event, observed))


def _check_parameters(scope: Scope, graph: network.Network) -> None:
    """A law that is not spelt out may depend on the names in its stated moments."""
    context = scope.context
    moved = {name for name in scope.bindings if name not in context.random_names}
    moved = {name for name in moved if not isinstance(name, t.Symbol) or name.kind != "index"}
    for fact in context.facts if moved else ():
        if not isinstance(fact, t.Definition) and not moved.isdisjoint(
            used := context.dependencies(fact)
        ):
            stated = any(isinstance(part, t.Moment | t.Probability) for part in t.walk(fact))
            if stated and not used.isdisjoint(graph.order):
                raise NoProofError


def _expectation(scope: Scope, term: t.Moment, body: t.Term) -> Tensor:
    observed, conditions = _sorted_events(scope, term.given)
    weighted = _weighted(scope, term.law, observed, conditions, body, term.over)
    if not observed and not conditions:
        return weighted
    evidence = _weighted(scope, term.law, observed, conditions).entry
    return weighted.holding(rational.shortest(special.divide(weighted.entry, evidence)))


def _moment(scope: Scope, term: t.Moment) -> Tensor:
    first, last = term.arguments[0], term.arguments[-1]
    mean = _expectation(scope, term, first)
    if term.kind == "expectation":
        if isinstance(first, t.Pow) and first.exponent == t.TWO and first.is_scalar:
            signs.note(mean.entry, NONNEGATIVE)
        return mean
    other = mean if first == last else _expectation(scope, term, last)
    second = _expectation(scope, term, t.Mul((first, last.T)))
    spread = matrices.subtract(second, matrices.multiply(mean, other.T))
    if first == last and not spread.axes:
        signs.note(spread.entry, NONNEGATIVE)
    elif first == last:
        matrices.add_trait(spread, "positive_semidefinite")
    return spread


def _mean_log(scope: Scope, under: t.Term, of: t.Term) -> Poly:
    """The mean, under one distribution, of the logarithm of another."""
    if isinstance(under, t.Density) and isinstance(of, t.Density) and under.point == of.point:
        under, of = under.distribution, of.distribution
    if isinstance(under, t.Distribution) and isinstance(of, t.Distribution):
        head, point = scope.temporary(under.shape)
        first = distribution(scope, under)
        ends = distributions.interval(first)
        if ends is not None:
            distributions.confine(point.entry, *ends)
        height = distributions.density(distribution(scope, of), point)
        return distributions.mean(first, special.log(height), head)
    if not isinstance(under, t.Probability) or isinstance(of, t.Distribution):
        raise NoProofError
    total = under * build.call("log", of)
    for event in under.events:
        if not isinstance(event, t.Outcome) or not isinstance(event.value, t.Variable):
            raise NoProofError
        total = t.Integral(total, event.value, t.Support(event.variable))
    return scope.scalar(total)
