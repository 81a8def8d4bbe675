"""Graphs drawn from a sheet's own equations."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from derivations import terms as t
from derivations.rules.backpropagation import computation_graph as dependencies
from derivations.rules.monomials import is_zero
from derivations.sheet.entries import ScriptError
from derivations.sheet.sheet import Sheet
from derivations.terms import Term
from render import Edge, Graph, Node

Kind = Literal["input", "parameter", "hidden", "output"]


def computation_graph(sheet: Sheet, output: t.Symbol, inputs: Sequence[Term]) -> Graph:
    """An arrow from each symbol to each definition that reads it. Skip connections stand out."""
    context = sheet.record.context
    graph = dependencies(output, context)

    def kind(symbol: t.Symbol) -> Kind:
        if graph[symbol]:
            return "output" if symbol == output else "hidden"
        return "input" if symbol in inputs else "parameter"

    def skips(source: t.Symbol, target: t.Symbol) -> bool:
        return any(other != source and context.depends_on(other, source) for other in graph[target])

    nodes = (Node(symbol.name, str(symbol), kind(symbol)) for symbol in graph)
    edges = (
        Edge(source.name, target.name, emphasised=skips(source, target))
        for target, sources in graph.items()
        for source in sources
    )
    return Graph(tuple(nodes), tuple(edges))


def network(layers: Sequence[Sequence[Term]], weights: Sequence[Term]) -> Graph:
    """The units of each layer, joined by the non-zero entries of matrices that are written out."""
    kinds: list[Kind] = ["hidden"] * len(layers)
    kinds[0], kinds[-1] = "input", "output"
    nodes = (
        Node(str(unit), str(unit), kind)
        for layer, kind in zip(layers, kinds, strict=True)
        for unit in layer
    )
    edges: list[Edge] = []
    for (below, above), matrix in zip(pairwise(layers), weights, strict=True):
        if not isinstance(matrix, t.Matrix):
            raise ScriptError("a network is drawn from matrices that are written out", matrix)
        for target, row in zip(above, matrix.rows, strict=True):
            edges += [
                Edge(str(source), str(target), str(weight))
                for source, weight in zip(below, row, strict=True)
                if not is_zero(weight)
            ]
    return Graph(tuple(nodes), tuple(edges))
