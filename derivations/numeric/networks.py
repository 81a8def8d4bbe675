"""A Bayesian network that has the stated independences, and as few others as it can."""

from __future__ import annotations

from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import islice, permutations

from derivations import terms as t
from derivations.numeric.scope import Undecidable

RandomName = t.Symbol | t.Family
Graph = dict[RandomName, tuple[RandomName, ...]]
"""The parents of each variable."""
_MOST_WORK = 720 * 6**3
"""All orders of six variables are tried, and fewer of more, since each costs more."""
Independence = tuple[frozenset[RandomName], frozenset[RandomName], frozenset[RandomName]]


def network(
    names: list[RandomName], named: Graph, independences: list[Independence], fixed: Graph
) -> Graph:
    """A network with every edge but those between variables that are called independent.

    `fixed` has the parents that some of the names have in any order.
    """

    @cache
    def may_feed(parent: RandomName, child: RandomName) -> bool:
        if isinstance(parent, t.Family) and parent.counts != getattr(child, "counts", None):
            return False
        return not any(
            (parent in a and child in b) or (parent in b and child in a)
            for a, b, _ in independences
        )

    def symbols_lead(order: tuple[RandomName, ...]) -> bool:
        families = [isinstance(name, t.Family) for name in order]
        return families == sorted(families)

    first = sorted(names, key=lambda name: isinstance(name, t.Family))
    orders = islice(permutations(first), _MOST_WORK // max(len(names), 6) ** 3)
    for order in filter(symbols_lead, orders):
        graph = {
            name: tuple(parent for parent in order[:place] if may_feed(parent, name))
            + fixed.get(name, ())
            for place, name in enumerate(order)
        }
        if fixed and _has_cycle(graph | named):
            continue
        if all(_separated(graph | named, *independence) for independence in independences):
            return graph
    raise Undecidable("the stated independences fit no Bayesian network; state fewer of them")


def _has_cycle(graph: Graph) -> bool:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return True
    return False


def _separated(
    graph: Graph,
    first: frozenset[RandomName],
    second: frozenset[RandomName],
    given: frozenset[RandomName],
) -> bool:
    """d-separation: no path avoids `given` in the moral graph of the ancestors."""
    ancestors = set(first | second | given)
    while more := {parent for name in ancestors for parent in graph[name]} - ancestors:
        ancestors |= more
    cliques = [{name, *graph[name]} - given for name in ancestors]
    reached = set(first)
    while more := {name for clique in cliques if clique & reached for name in clique} - reached:
        reached |= more
    return reached.isdisjoint(second)
