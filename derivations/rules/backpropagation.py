"""The reverse-mode chain rule over named intermediates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations import terms as t
from derivations.rules.differentials import Differentiator
from derivations.rules.moves import NotApplicable, Rewrite, listing, rule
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
        shares = [_share(by, child, loss, context) for child in children]
        value: Term = tidy(build.add(*shares), context)
        reason = "chain rule through " + listing([f"${child}$" for child in children])
        yield Step(build.equal(adjoint(symbol), value), reason, "backpropagate")
        done.add(symbol)
        pending.remove(symbol)


def _share(by: Differentiator, child: t.Symbol, loss: t.Symbol, context: Context) -> Term:
    """What comes back along one edge. It reuses the child's value, as for exp or the softmax."""
    body = context.definitions[child].body
    share = by.backward(body, t.ONE if child == loss else adjoint(child))
    return t.substitute(share, {body: child}) if isinstance(body, t.Call) else share


def _leads_to(symbol: t.Symbol, wanted: Sequence[t.Symbol], context: Context) -> bool:
    return any(context.depends_on(symbol, parameter) for parameter in wanted)


@rule("chain rule through {0}")
def chain_rule(term: Term, context: Context, through: t.Symbol | t.Family) -> Rewrite | None:
    """∂f/∂x = ∂f/∂u ∂u/∂x, summed over the entries of u, where f depends on x only through u.

    ∂u/∂x is left standing unless u and x are both arrays, and ∂f/∂u if f is just a name.
    """
    if not isinstance(term, t.Derivative) or not term.body.shape.is_column or term.body == through:
        return None
    body, variable = term.body, term.variable
    opaque = Context(tuple(f for f in context.facts if f != context.definitions.get(through)))
    if through not in context.dependencies(body) or Differentiator(variable, opaque).varies(body):
        return None
    if isinstance(through, t.Family):
        after = _through_members(term, through, opaque)
    elif body.is_scalar and not (through.is_scalar or variable.is_scalar):
        weight = _outer(body, through, opaque)
        after = Differentiator(variable, context).backward(through, weight)
    else:
        after = _through(term, through, opaque)
    return None if after is None else Rewrite(after, f"chain rule through ${through.name}$")


def _outer(body: Term, middle: Term, opaque: Context) -> Term:
    if isinstance(body, t.Variable):
        return build.grad(body, middle)
    return Differentiator(middle, opaque).derivative(body)


def _through(term: t.Derivative, middle: t.Variable, opaque: Context) -> Term | None:
    body = term.body
    if middle.is_scalar:
        inner = replace(term, body=middle)
        return t.Mul((_outer(body, middle, opaque), inner if body.is_scalar else inner.T))
    if not (body.is_scalar and middle.shape.is_column):
        return None
    index = t.fresh_symbol(t.Symbol("i", kind="index"), term)
    each = _outer(body, middle[index], opaque) * replace(term, body=middle[index])
    return build.sum_over(each, index, middle.shape.rows)


def _through_members(term: t.Derivative, family: t.Family, opaque: Context) -> Term | None:
    """Under a sum each term must hold just one member, and only where it is written."""
    body = term.body
    if isinstance(body, t.Neg | t.Sum):
        inner = t.children(body)[0]
        inside = _through_members(replace(term, body=inner), family, opaque)
        if inside is None:
            return None
        return replace(body, body=inside) if isinstance(body, t.Sum) else -inside
    members = {p for p in t.walk(body) if isinstance(p, t.Member) and p.family == family}
    rest = t.substitute(body, {member: t.Symbol("", member.shape) for member in members})
    if len(members) != 1 or family in opaque.dependencies(rest):
        return None
    if body in members or any(isinstance(part, t.Binder) for part in t.walk(body)):
        return None
    return _through(term, members.pop(), opaque)
