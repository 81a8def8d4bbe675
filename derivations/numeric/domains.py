"""The values that a variable runs over, laid along a new axis."""

from __future__ import annotations

import numpy as np

from derivations import terms as t
from derivations.numeric.arithmetic import Array, padded, rough
from derivations.numeric.scope import Scope, Undecidable

MOST_TERMS = 20_000
_SERIES_TERMS = (150, 400, 800)
"""How much of an infinite series each arithmetic adds up."""


def resolved(domain: t.Domain, scope: Scope) -> t.Domain:
    """A `Support` remains only for a variable whose values the worlds make up."""
    if isinstance(domain, t.Support):
        return scope.worlds.plan.model.support(domain.variable)
    return domain


def is_endless(domain: t.Domain) -> bool:
    return isinstance(domain, t.Range) and domain.upper == t.INFINITY


def listed(domain: t.Domain, scope: Scope) -> tuple[Array, Array]:
    """The values of a discrete domain, and which of them are there in each world."""
    domain, numbers = resolved(domain, scope), scope.numbers
    everywhere = np.array([[True]])
    if isinstance(domain, t.Choices):
        return scope.stack([scope(value) for value in domain.values]), everywhere
    if isinstance(domain, t.Support):
        values = scope.worlds.support(t.name_of(domain.variable))
        return scope.along(np.moveaxis(values, 1, 0)), everywhere
    if isinstance(domain, t.Interval):
        raise Undecidable(f"{domain} is not a list of values; use an integral, or list them")
    lower, upper = rough(scope(domain.lower)), rough(scope(domain.upper))
    if is_endless(domain):
        upper = lower + _SERIES_TERMS[numbers.level]
    if lower.size == upper.size == 1:
        first, last = lower.item(), upper.item()
        if first.is_integer() and last.is_integer() and 0 <= last - first < MOST_TERMS:
            steps = scope.along(np.arange(last - first + 1))
            return numbers.array(lower + steps), steps >= 0
    # A limit that is undefined or not whole gives one undefined value.
    usable = (lower == np.round(lower)) & (upper == np.round(upper))
    count = np.where(usable, upper - lower + 1, 1)
    if not count.max() <= MOST_TERMS:
        raise Undecidable(f"{domain} has too many values to run over; write a symbol for its limit")
    steps = scope.along(np.arange(max(int(count.max()), 1)))
    present = steps < count
    values = lower + np.where(present, steps, 0)
    return numbers.array(np.where(usable, values, np.nan)), present


def examples(domain: t.Domain, scope: Scope) -> tuple[Array, Array]:
    """Every value of a discrete domain, or a spread of points of an interval."""
    domain = resolved(domain, scope)
    if not isinstance(domain, t.Interval):
        return listed(domain, scope)
    lower, upper = rough(scope(domain.lower)), rough(scope(domain.upper))
    share = scope.along(np.linspace(0.003, 0.996, 23))
    reach = share / (1 - share)
    line = np.where(np.isinf(upper), np.tan(np.pi * (share - 0.5)), upper - reach)
    ray = np.where(np.isinf(upper), lower + reach, lower + share * (upper - lower))
    points = padded(np.where(np.isinf(lower), line, ray), scope.depth + 3)
    return scope.numbers.array(points), np.array([[True]])
