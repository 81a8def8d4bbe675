"""Derivatives in their several notations, and evaluation bars."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning import calls, names
from derivations.reader.syntax.tree import (
    BRACKETS,
    EMPTY,
    ROUND,
    Node,
    UnreadableError,
    product_of,
    scripted,
)
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.meaning.interpreter import Factors, Interpreter

Style = Literal["partial", "nabla", "d"]
ORDER_LIMIT = 4
_ARGUMENTS = frozenset("astuxyz")


def _is_d(node: Node) -> bool:
    return node.base.text in (r"\partial", "d") and not node.sub


def derivative(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int] | None:
    node = factors[at]
    base = node.base
    if base.text == r"\nabla" or (base.text == r"\partial" and node.sub):
        return _nabla(reader, factors, at)
    end = at + 1
    if base.kind == "frac":
        top = base.parts[0]
        if top.kind == "sum" and len(top.parts) == 1 and top.parts[0].text == "-":
            # The sign of −∂f / ∂x belongs to the whole derivative.
            unsigned = replace(base, parts=(top.parts[0].inside, base.parts[1]))
            if node is base and _is_derivative(unsigned):
                found = derivative(reader, [*factors[:at], unsigned, *factors[at + 1 :]], at)
                return (t.Neg(found[0]), found[1]) if found else None
        above, below = top.factors, base.parts[1].factors
    elif _is_d(node) and (slash := _slash(factors, at)):
        end = len(factors) if slash + 3 >= len(factors) or _is_d(factors[slash + 3]) else slash + 3
        above, below, node = tuple(factors[at:slash]), tuple(factors[slash + 1 : end]), EMPTY
    else:
        return None
    if above[0].text == r"\partial" and not _is_d(below[0]):
        reader.guess("the denominator has lost its ∂")
        below = (above[0], *below)
    if not (_is_d(above[0]) and _is_d(below[0]) and len(below) > 1):
        return None
    style: Style = "d" if below[0].base.text == "d" else "partial"
    if len(above) > 1:
        body = reader.product(above[1:])
    else:
        body, end = _operand(reader, factors, end, below)
    for variable, transposed in reversed(_variables(reader, below, above[0].sup)):
        was_derivative = isinstance(body, t.Derivative | t.Transpose)
        body = differentiated(body, variable, style)
        body = t.Transpose(body) if transposed and not was_derivative and len(below) < 3 else body
    point = calls.bracket_after(factors, end - 1, ROUND)
    if (
        len(above) == 2
        and point.kind == "group"
        and point.inside.kind == "name"
        and base.kind == "frac"
    ):
        # Nobody brackets a lone factor, so the (x) of df/dx(x) is where it is taken.
        if drafts.without_font(point.inside.text) != drafts.without_font(below[-1].base.text):
            raise UnreadableError("write a derivative at a point with a bar", point.start)
        end += 1
    return reader.decorated(body, node) if node.kind == "scripted" else body, end


def primed(reader: Interpreter, body: Term, node: Node) -> Term:
    """The transpose of a bracket with arrays in it, or the derivative of one with one number."""
    present = {part for part in drafts.free_parts(body) if isinstance(part, t.Variable)}
    is_number = all(
        drafts.key(n) in _ARGUMENTS and not reader.scope.is_array(drafts.key(n)) for n in present
    )
    if any(reader.scope.is_array(key) or drafts.is_bold(key) for key in drafts.keys(body)):
        reader.guess("a prime on a bracket is a transpose")
        return t.Transpose(body)
    if len(present) != 1 or not is_number or any(map(reader.scope.is_defined, present)):
        raise UnreadableError("a prime on a bracket is not understood", node.stop - 1)
    reader.guess("a prime on a bracket is a derivative")
    variable = present.pop()
    for _ in node.primes:
        body = differentiated(body, variable, "d")
    return body


def _slash(factors: Factors, at: int) -> int:
    for place in range(at + 1, len(factors) - 2):
        if factors[place].text == "/":
            return place if factors[place + 1].base == factors[at].base else 0
    return 0


def _variables(reader: Interpreter, below: Factors, order: Node) -> list[tuple[Term, bool]]:
    """Each variable of a denominator, outermost first, and whether it is transposed."""
    cuts = [at for at, factor in enumerate(below) if factor.base == below[0].base]
    found: list[tuple[Term, bool]] = []
    for start, stop in zip(cuts, [*cuts[1:], len(below)], strict=True):
        variable = reader.product(below[start + 1 : stop])
        times = int(below[start].sup.text) if below[start].sup.text in ("2", "3") else 1
        if isinstance(variable, t.Pow) and len(cuts) == 1 and str(variable.exponent) == order.text:
            if not order.text.isdigit() or int(order.text) > ORDER_LIMIT:
                raise UnreadableError("a derivative of this order is not understood", order.start)
            variable, times = variable.base, int(order.text)
        transposed = isinstance(variable, t.Transpose)
        found += [
            (variable.operand if isinstance(variable, t.Transpose) else variable, transposed)
        ] * times
    if str(len(found)) != (order.text or "1"):
        raise UnreadableError("the orders of this derivative do not agree", below[0].start)
    return found


def differentiated(body: Term, variable: Term, style: Style) -> Term:
    """By a variable, or by an expression such as σ² that the body holds as a whole."""
    if isinstance(variable, t.Variable | t.Entry):
        return t.Derivative(body, variable, style)
    if variable == t.PI:
        raise UnreadableError(r"say that \pi is a variable, as in \pi \in (0, 1)")
    stand_in = t.Symbol(r"\upsilon")
    if isinstance(variable, t.Pow) and isinstance(variable.base, t.Variable):
        base, exponent = variable.base, variable.exponent
        if exponent == t.TWO:
            return t.Div(t.Derivative(body, base, style), t.Mul((t.TWO, base)))
        if exponent == t.Neg(t.ONE):
            return t.At(
                t.Derivative(t.At(body, base, t.build.inverse(stand_in)), stand_in),
                stand_in,
                variable,
            )
    changed = drafts.rewritten(body, lambda part: stand_in if part == variable else part)
    if changed == body:
        raise UnreadableError("the derivative by an expression is not understood here")
    return t.At(t.Derivative(changed, stand_in, style), stand_in, variable)


def _operand(reader: Interpreter, factors: Factors, at: int, below: Factors) -> tuple[Term, int]:
    """What a derivative acts on. `below` names its variable."""
    if at >= len(factors):
        raise UnreadableError("a derivative has nothing to act on", factors[-1].start)
    first, end = reader.unit(factors, at)
    stop = end
    while stop < len(factors) and not _is_derivative(factors[stop]):
        stop += 1
    if stop < len(factors) and not calls.bracket_after(factors, at - 1, *BRACKETS):
        stop = len(factors) if reader.prefers("a derivative reaches over the next") else stop
    while stop > end and factors[stop - 1].kind == "operator":
        stop -= 1
    if stop == end:
        return first, end
    closed = factors[at].is_group(*BRACKETS) and not factors[at].is_group(ROUND)
    closed = closed or (
        factors[end].text in (r"\cdot", r"\odot") and not isinstance(first, t.Number | t.Div)
    )
    is_ambiguous = closed or not _is_part_of_formula(reader, first, below)
    if is_ambiguous and closed != reader.prefers("how far a derivative reaches"):
        return first, end
    return reader.product(factors[at:stop]), stop


def _is_part_of_formula(reader: Interpreter, first: Term, below: Factors) -> bool:
    """Whether to stop at it, as at the x of d/dx x eˣ, would excuse a forgotten product rule."""
    if isinstance(first, t.Transpose) or not drafts.keys(first):
        return True
    is_named = drafts.has(first, t.Apply, drafts.Chance) or getattr(first, "name", "") == "log"
    letters = {reader.scope.canonical(factor.base.text) for factor in below}
    has_variable = not letters.isdisjoint(map(drafts.letter_of, drafts.free_parts(first)))
    return has_variable and not is_named and reader.has_one_derivative


def count_in(tree: Node) -> int:
    return sum(_is_derivative(node) for node in tree.walk() if node.kind != "scripted")


def _is_derivative(node: Node) -> bool:
    base = node.base
    return base.text == r"\nabla" or (base.kind == "frac" and _is_d(base.parts[1].factors[0]))


def _nabla(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int]:
    node = factors[at]
    if node.sup.text not in ("", "2") and not names.is_transpose(node.sup):
        raise UnreadableError("this power of ∇ is not understood", node.start)
    variable = (
        reader.term(node.sub.inside.factors[0] if _is_twice(node.sub) else node.sub.inside)
        if node.sub
        else None
    )
    body, end, outside = _function_after(reader, factors, at + 1)
    if body is None:
        body, end = _operand(reader, factors, at + 1, node.sub.inside.factors)
    point = None
    if isinstance(body, t.Apply) and variable is None and (parts := _partials(reader, body, node)):
        return t.Transpose(parts) if outside else parts, end
    if isinstance(body, t.Apply):
        body, variable, point = _at_parameter(reader, body, variable)
    variable = variable or _evident_variable(reader, body, node)
    result = differentiated(body, variable, "nabla" if node.base.text == r"\nabla" else "partial")
    if node.sup.text == "2" or _is_twice(node.sub):
        result = differentiated(result, variable, "nabla")
    if point is not None and isinstance(variable, t.Variable):
        result = t.At(result, variable, point)
    return (t.Transpose(result) if outside or names.is_transpose(node.sup) else result), end


def _partials(reader: Interpreter, call: t.Apply, nabla: Node) -> Term | None:
    """The gradient or the Hessian of f(x, y), a defined function of several numbers."""
    scope, variables = reader.scope, call.arguments
    if not (scope.is_defined(call) and 1 < len(set(variables)) == len(variables) < 4):
        return None
    if scope.gradient_variable in variables or nabla.sup.text not in ("", "2"):
        return None
    if not all(isinstance(v, t.Symbol) and not scope.is_array(v.name) for v in variables):
        return None
    reader.guess("the gradient is taken in every argument, and each is a number")
    slopes = [differentiated(call, variable, "partial") for variable in variables]
    rows = [
        tuple(differentiated(slope, v, "partial") for v in variables) if nabla.sup else (slope,)
        for slope in slopes
    ]
    return t.Matrix(tuple(rows))


def _is_twice(below: Node) -> bool:
    factors = below.inside.factors
    return len(factors) == 2 and factors[0] == factors[1]


def _function_after(
    reader: Interpreter, factors: Factors, at: int
) -> tuple[Term | None, int, bool]:
    """The f(x) or f of ∇f(x)ᵀ h, where it ends, and whether the gradient is transposed."""
    if at >= len(factors) or factors[at].base.kind not in ("name", "word"):
        return None, at, False
    last = at + 1 if calls.bracket_after(factors, at, ROUND) else at
    closing = factors[last]
    transposed = names.is_transpose(closing.sup)
    bare = scripted(closing.base, closing.sub, EMPTY, closing.primes) if transposed else closing
    head = names.variable(reader, factors[at])[0]
    if (
        last > at
        and not calls.is_prefix(factors[at])
        and not reader.scope.is_value(drafts.key(head))
    ):
        if (
            not factors[at].sup
            and not bare.sup
            and not reader.scope.about(head).role
            and len(bare.inside.items) == 1
        ):
            if not reader.scope.is_defined(head) and factors[at].base.text not in "pqP":
                return (
                    t.Apply(t.Function(drafts.key(head)), (reader.term(bare.inside),)),
                    last + 1,
                    transposed,
                )
    try:
        body, used = reader.unit([*factors[at:last], bare], 0)
    except UnreadableError:
        return None, at, False
    is_quantity = isinstance(body, t.Variable) and not reader.scope.is_array(drafts.letter_of(body))
    is_quantity = is_quantity and (
        reader.scope.is_defined(body)
        or (drafts.is_capital(drafts.key(body)) and not factors[at - 1].sub)
    )
    if used != last + 1 - at or not (isinstance(body, t.Apply) or is_quantity):
        return None, at, False
    if last + 1 < len(factors) and not transposed and factors[at - 1].sub:
        if reader.prefers("how far a derivative reaches"):
            return None, at, False
    return body, last + 1, transposed


def _at_parameter(
    reader: Interpreter, call: t.Apply, variable: Term | None
) -> tuple[Term, Term | None, Term | None]:
    """∇f(a) is the gradient of f, taken at a: the call to differentiate, by what, and where."""
    parameters = reader.scope.get(call.function.name).parameters
    if variable is not None:
        is_parameter = variable in parameters and len(parameters) == len(call.arguments)
        if not is_parameter or variable in drafts.free_parts(call):
            return call, variable, None
        place = parameters.index(variable)
    elif len(call.arguments) != 1:
        return call, None, None
    elif isinstance(call.arguments[0], t.Symbol):
        return call, call.arguments[0], None
    else:
        place, variable = 0, t.Symbol(r"\xi")
    arguments = (*call.arguments[:place], variable, *call.arguments[place + 1 :])
    return t.Apply(call.function, arguments, call.primes), variable, call.arguments[place]


def _evident_variable(reader: Interpreter, body: Term, node: Node) -> Term:
    scope = reader.scope
    present = {part for part in drafts.free_parts(body) if isinstance(part, t.Variable)}
    remembered = scope.gradient_variable
    if remembered is not None and (remembered in present or isinstance(body, t.Variable)):
        return remembered
    if len(present) == 1 and not isinstance(body, t.Variable):
        return present.pop()
    raise UnreadableError("say which variable this gradient is taken in", node.start)


def evaluated(reader: Interpreter, body: Node, below: Node, above: Node) -> Term:
    value, place = reader.term(product_of(body.factors)), below.inside
    if place.kind == "relation" and place.text == "=":
        variable, lower = reader.term(place.parts[0]), reader.term(place.parts[1])
    elif above:
        lower = reader.term(place)
        limits = set(
            drafts.free_parts(
                t.Add(
                    (
                        lower,
                        reader.term(
                            above.inside.parts[-1]
                            if above.inside.kind == "relation"
                            else above.inside
                        ),
                    )
                )
            )
        )
        free = [
            p
            for p in dict.fromkeys(drafts.free_parts(value))
            if isinstance(p, t.Symbol) and p not in limits
        ]
        usual = [symbol for symbol in free if symbol.name in ("x", "t", "u", "z", "y")]
        if len(usual or free) != 1:
            raise UnreadableError("say which variable these limits are for", below.start)
        variable = (usual or free)[0]
    elif isinstance(value, t.Derivative):
        variable, lower = value.variable, reader.term(place)
    else:
        raise UnreadableError("say which variable this bar sets", below.start)
    if not isinstance(variable, t.Variable):
        raise UnreadableError("this bar does not set a variable", below.start)
    if not above:
        return t.At(value, variable, lower)
    top = above.inside
    upper = reader.term(top.parts[1] if top.kind == "relation" else top)
    return t.Add((t.At(value, variable, upper), t.Neg(t.At(value, variable, lower))))
