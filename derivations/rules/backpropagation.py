"""The reverse-mode chain rule over named intermediates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations import terms as t
from derivations.rules.differentials import Differentiator
from derivations.rules.moves import NotApplicable, listing
from derivations.rules.tidy import tidy
from derivations.terms import Context, Step, Term, build
from derivations.terms.notation import accented


def computation_graph(output: t.Symbol, context: Context) -> dict[t.Symbol, list[t.Symbol]]:
    """Each symbol that the output depends on, with those its definition reads; inputs first."""
    graph: dict[t.Symbol, list[t.Symbol]] = {}

    def visit(symbol: t.Symbol) -> None:
        if symbol in graph:
            return
        body = context.meaning(symbol)
        written = () if body is None else t.walk(body)
        free = frozenset() if body is None else t.names_in(body)
        sources = [s for s in written if isinstance(s, t.Symbol) and s.kind == "real" and s in free]
        for source in sources:
            visit(source)
        graph[symbol] = list(dict.fromkeys(sources))

    visit(output)
    return graph


def adjoint(symbol: t.Symbol) -> t.Symbol:
    """The name of the loss's derivative by a symbol: ȳ for y."""
    return replace(symbol, name=accented(symbol.name, r"\bar"))


def adjoint_definitions(loss: t.Symbol, context: Context) -> list[t.Definition]:
    symbols = [symbol for symbol in computation_graph(loss, context) if symbol != loss]
    return [t.Definition(adjoint(symbol), t.Derivative(loss, symbol)) for symbol in symbols]


def backward_pass(
    loss: t.Symbol, wanted: Sequence[t.Symbol], known: Sequence[t.Symbol], context: Context
) -> Iterator[Step]:
    """v̄ = Σ (∂child/∂v)ᵀ child̄ for each v from the loss, or the `known` adjoints, to `wanted`."""
    graph = computation_graph(loss, context)
    for symbol in wanted:
        if symbol not in graph:
            raise NotApplicable(f"{loss} does not depend on {symbol}")
    # With the other intermediates undefined, a derivative sees one edge of the graph at a time.
    one_edge = Context(
        tuple(f for f in context.facts if not (isinstance(f, t.Definition) and f.head in graph))
    )
    done = {loss, *known}
    pending = [s for s in reversed(graph) if s not in done and _leads_to(s, wanted, context)]
    while pending:
        # A parameter comes as soon as it can, straight after the layer that it belongs to.
        ready = [s for s in pending if all(c in done for c in graph if s in graph[c])]
        symbol = min(ready, key=lambda s: (bool(graph[s]), [*graph].index(s)))
        children = [child for child in graph if symbol in graph[child]]
        by = Differentiator(symbol, one_edge)
        shares = [
            by.backward(context.definitions[child].body, t.ONE if child == loss else adjoint(child))
            for child in children
        ]
        value: Term = tidy(build.add(*shares), context)
        reason = "chain rule through " + listing([f"${child}$" for child in children])
        yield Step(build.equal(adjoint(symbol), value), reason, "backpropagate")
        done.add(symbol)
        pending.remove(symbol)


def _leads_to(symbol: t.Symbol, wanted: Sequence[t.Symbol], context: Context) -> bool:
    return any(context.depends_on(symbol, parameter) for parameter in wanted)
