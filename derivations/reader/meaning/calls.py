"""Functions with their arguments, and how to tell f(x) from a product."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning import arrays, names
from derivations.reader.meaning import vocabulary as words
from derivations.reader.syntax.tree import (
    BRACKETS,
    CURLY,
    EMPTY,
    INVISIBLE,
    ROUND,
    SQUARE,
    Node,
    UnreadableError,
)
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.meaning.interpreter import Factors, Interpreter


def is_prefix(node: Node) -> bool:
    """Whether a factor acts on what follows it, and so ends the operand of an earlier one."""
    base = node.base
    if base.kind == "frac":
        above, below = (part.factors for part in base.parts)
        is_total = above[0].base.text == below[0].base.text == "d" and len(below) > 1
        return is_total or above[0].base.text == r"\partial"
    is_function = base.text.lower() in words.FUNCTIONS or base.text.lower() in words.MOMENTS
    return (
        base.kind == "command"
        or (base.kind == "word" and is_function)
        or base.text in words.MOMENTS
    )


def bracket_after(factors: Factors, at: int, *brackets: str) -> Node:
    """The bracketed factor that follows `at`, with its scripts; empty if there is none."""
    following = factors[at + 1] if at + 1 < len(factors) else EMPTY
    while following.is_group(INVISIBLE) and following.inside.base.is_group(*brackets):
        following = following.inside
    return following if following.base.is_group(*brackets) else EMPTY


def call(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int] | None:
    node = factors[at]
    base = node.base
    if base.kind not in ("name", "word", "number"):
        return None
    if found := _indicator(reader, factors, at):
        return found
    word = base.text.lower() if base.kind == "word" else ""
    defined = reader.scope.get(base.spelling).definitions and word not in ("exp", "log", "tanh")
    if not defined and (word in words.FUNCTIONS or word in words.RECIPROCALS or word == "logdet"):
        return _builtin(reader, factors, at)
    if word in ("max", "min"):
        return _extreme(reader, factors, at)
    if word in ("lim", "sup", "inf", "limsup", "liminf", "arg", "arcsin", "arccos"):
        raise UnreadableError(f"`{word}` is not understood", base.start)
    group = bracket_after(factors, at, ROUND, SQUARE)
    if not group or base.kind == "number":
        return None
    if base.text in ("O", r"\mathcal{O}") and not reader.scope.is_value("O"):
        return _remainder(reader, group), at + 2
    if node.primes and reader.scope.primes_transpose and not reader.scope.get(base.text).role:
        return None
    if _is_product_of_parts(reader, node, group):
        return None
    value = _applied(reader, node, group.base)
    return None if value is None else (reader.decorated(value, group), at + 2)


def _is_product_of_parts(reader: Interpreter, node: Node, group: Node) -> bool:
    """Whether it is like x_i (A)_{ij} or x_i (x_j)ᵀ, where the bracket only carries a script."""
    inside = group.base.inside
    if inside.base.kind != "name" or not (node.sub or node.sup.inside.is_group(ROUND)):
        return False
    head = names.variable(reader, node)[0]
    if reader.scope.about(head).role or reader.scope.get(drafts.letter_of(head)).role:
        return False
    is_kin = inside.base.text == node.base.text and names.is_transpose(group.sup)
    return is_kin or (bool(group.sub) and isinstance(head, t.Member) and drafts.is_running(head))


def _indicator(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int] | None:
    node = factors[at]
    if node.base.text not in words.INDICATORS:
        return None
    below = node.sub.inside
    below = below.inside if below.is_group(*BRACKETS) else below
    if below.kind == "relation":
        return t.Indicator(reader.statement(below)), at + 1
    group = bracket_after(factors, at, ROUND, SQUARE, CURLY)
    if group and all(item.kind == "relation" for item in group.base.inside.items):
        return reader.decorated(t.Indicator(reader.statement(group.base.inside)), group), at + 2
    return None


def _builtin(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int]:
    node = factors[at]
    word = node.base.text.lower()
    name = words.FUNCTIONS.get(word) or words.RECIPROCALS.get(word, "det")
    group = bracket_after(factors, at, *BRACKETS)
    sup = node.sup
    if name == "exp" and sup.parts and not sup.text.lstrip("-").isdigit() and not node.sub:
        return t.Call(name, (reader.term(sup.inside),)), at + 1
    if sup.text == "-1" and name in words.INVERSES:
        name, sup = words.INVERSES[name], EMPTY
    inner_power = name == "log" and group.sup and not group.sub
    inner_power = inner_power and not reader.prefers("a power stands outside the logarithm")
    goes_on = at + 2 < len(factors) and factors[at + 2].kind != "operator"
    goes_on = goes_on and name == "log" and not is_prefix(factors[at + 2])
    if group and not inner_power and not (goes_on and reader.prefers("log reaches past a bracket")):
        inside = group.base.inside
        argument = (
            arrays.listed(reader, group.base) if inside.kind == "list" else reader.term(inside)
        )
        if isinstance(argument, drafts.Listed):
            argument = argument.column
        at += 2
    elif group and not (goes_on and reader.prefers("log reaches past a bracket")):
        argument, group, at = reader.term(group), EMPTY, at + 2
    else:
        group = EMPTY
        argument, at = reader.operand(factors, at + 1, "a function takes one factor")
        if at + 1 < len(factors) and factors[at].text == "/" and not is_prefix(factors[at + 1]):
            if not reader.prefers("a slash ends an argument"):
                below, at = reader.operand(factors, at + 1)
                argument = t.Div(argument, below)
    value: Term = t.Call(name, (argument,), r"\ln" if word == "ln" else None)
    if name == "det" and isinstance(argument, drafts.Bars):
        value = t.Call(name, (argument.operand,))
        value = t.Call("abs", (value,)) if reader.prefers("det |A| is a size") else value
    if node.primes:
        value = _derived(name, argument, len(node.primes))
    if word in words.RECIPROCALS:
        value = t.Div(t.ONE, value)
    elif word == "logdet":
        value = t.Call("log", (value,))
    if node.sub and name == "log":
        radix = t.EULER if node.sub.text == "e" else reader.term(node.sub.inside)
        value = t.Div(value, t.Call("log", (radix,)))
    elif word == "log" and (base := reader.scope.other_base) and reader.prefers("log is not ln"):
        value = t.Div(value, t.Call("log", (t.as_term(base),)))
    elif node.sub:
        value = names.entry(reader, value, node.sub)
    value = reader.raised(value, sup)
    return (reader.decorated(value, group) if group else value), at


def _derived(name: str, argument: Term, order: int) -> Term:
    """A primed built-in is a function of its own, which the problem defines when it meets it."""
    return t.Apply(t.Function(t.BUILTINS[name].spelling + BUILTIN_MARK + name), (argument,), order)


BUILTIN_MARK = " % "


def _extreme(reader: Interpreter, factors: Factors, at: int) -> tuple[Term, int]:
    group = bracket_after(factors, at, *BRACKETS)
    if len(group.base.inside.items) < 2:
        raise UnreadableError("a maximum or minimum needs a variable or a list", factors[at].start)
    arguments = tuple(map(reader.term, group.base.inside.items))
    name = "maximum" if factors[at].base.text.lower() == "max" else "minimum"
    return reader.decorated(t.Call(name, arguments), group), at + 2


def _remainder(reader: Interpreter, group: Node) -> Term:
    bound = reader.term(group.base.inside)
    small = bound.base if isinstance(bound, t.Pow) else bound
    if not isinstance(small, t.Symbol) or small.name in reader.scope.dimensions | set("nNdT"):
        raise UnreadableError(
            "O(…) is understood only for a power of one small number", group.start
        )
    return t.BigO(bound, small)


def _applied(reader: Interpreter, node: Node, group: Node) -> Term | None:
    """The value of a name before a bracket, or None if the two are multiplied."""
    scope = reader.scope
    unprimed = Node("scripted", "", (node.base, node.sub, node.sup)) if node.primes else node
    head, sup = names.variable(reader, unprimed)
    key, letter = drafts.key(head), drafts.letter_of(head)
    known = scope.about(head)
    role = known.role or (scope.get(letter).role if not known.form else "")
    if not known.role and not known.definitions and not scope.is_value(key) and key == letter:
        role = words.LETTER_FUNCTIONS.get(letter, "")
        role = (
            ""
            if role == "normal_cdf" and (sup.text not in ("", "-1", "2") or scope.is_array(key))
            else role
        )
        role = "" if role == "sigmoid" and len(group.inside.items) > 1 else role
        if role == "sigmoid" and sup.text == "2" and group.inside.base.kind != "name":
            role = role if reader.prefers("σ² is a function") else ""
    if (
        key in (r"\phi", r"\varphi")
        and not (role or known.definitions or known.form)
        and scope.writes_normal_cdf
    ):
        reader.guess(f"{key} is the standard normal density")
        role = "normal_pdf"
    if key in reader.bound or (not role and not _is_call(reader, head, group, sup, node)):
        if group.inside.kind == "number":
            reader.guess(f"{key} is multiplied by the number in its bracket")
        return None
    if role in ("identity", "ones", "zeros", "basis") or not group.inside:
        return None
    if group.text == SQUARE and node.base.kind == "name" and group.inside.kind == "sum":
        return None
    if _mentions_bare(group.inside, node) and len(group.inside.items) == 1:
        return None
    if role == "function" and known.parameters and sup and group.inside.kind == "sum":
        return None
    arguments = _arguments(reader, group.inside)
    if role in t.BUILTINS:
        return _lettered(reader, role, node, arguments, sup)
    if letter == "B" and len(arguments) == 2 and not role:
        return t.Call("beta", arguments)
    if known.definitions and role != "function":
        return reader.raised(_slope_of_quantity(head, arguments, node), sup)
    if sup.text == "-1":
        raise UnreadableError(f"the inverse of {key} is not understood", sup.start)
    if isinstance(head, t.Member) and drafts.is_running(head):
        return _indexed_call(reader, head, arguments, node, sup)
    if (
        isinstance(head, t.Member)
        and key not in scope.names
        and scope.get(drafts.family_key(head)).parameters
    ):
        key, arguments = drafts.family_key(head), (*head.indices, *arguments)
    if scope.get(key + node.primes).definitions:
        return reader.raised(t.Apply(t.Function(key + node.primes), arguments), sup)
    return reader.raised(t.Apply(t.Function(key), arguments, len(node.primes)), sup)


def _slope_of_quantity(quantity: Term, arguments: tuple[Term, ...], node: Node) -> Term:
    """After y = x², y(x) is y, and y′(x) is its derivative."""
    for _ in node.primes:
        if len(arguments) != 1 or not isinstance(arguments[0], t.Symbol):
            raise UnreadableError(f"say what ${quantity}$ is a function of", node.start)
        quantity = t.Derivative(quantity, arguments[0], "d")
    return quantity


def _indexed_call(
    reader: Interpreter, head: t.Member, arguments: tuple[Term, ...], node: Node, sup: Node
) -> Term:
    """f_k(x) is an entry of f(x) if that is defined, and otherwise a function of k and x."""
    if node.primes:
        raise UnreadableError("the derivative of an indexed function is not understood", node.start)
    whole = reader.scope.get(head.family.name)
    if whole.role == "function" and whole.is_array and not reader.scope.is_defined(head):
        return reader.raised(
            t.Entry(t.Apply(t.Function(head.family.name), arguments), head.indices), sup
        )
    return reader.raised(t.Apply(t.Function(drafts.key(head)), (*head.indices, *arguments)), sup)


def _arguments(reader: Interpreter, inside: Node) -> tuple[Term, ...]:
    if "or" in inside.separators:
        raise UnreadableError("a union is understood only in a probability", inside.start)
    if any(item.kind == "dots" for item in inside.items):
        # A whole data set among the arguments only says what the function depends on.
        kept = [
            item for item in inside.items if item.kind != "dots" and not item.sub.text[:1].isalnum()
        ]
        return tuple(map(reader.term, kept)) or (t.ZERO,)
    return tuple(map(reader.term, inside.items))


def _lettered(
    reader: Interpreter, name: str, node: Node, arguments: tuple[Term, ...], sup: Node
) -> Term:
    letter = node.base.text
    if name == "sigmoid" and not reader.scope.get(letter).role:
        reader.guess(f"{letter} is the logistic function")
    if name == "normal_cdf" and len(arguments) == 3:
        return t.Cumulative(t.Distribution("normal", arguments[1:]), arguments[0])
    if len(arguments) != 1:
        raise UnreadableError(f"{letter} takes one argument", node.start)
    if sup.text == "-1" and name in words.INVERSES:
        name, sup, letter = words.INVERSES[name], EMPTY, t.BUILTINS[words.INVERSES[name]].spelling
    if node.primes:
        return reader.raised(_derived(name, arguments[0], len(node.primes)), sup)
    return reader.raised(t.Call(name, arguments, letter), sup)


def _mentions_bare(inside: Node, node: Node) -> bool:
    """Whether the bracket holds the name itself with no argument, as in σ(1 − σ)."""
    if inside.kind != "sum":
        return False
    terms = (part.inside if part.kind == "signed" else part for part in inside.parts)
    return any(term.factors[-1] == node for term in terms)


def _is_call(reader: Interpreter, head: t.Variable, group: Node, sup: Node, node: Node) -> bool:
    scope, inside, key = reader.scope, group.inside, drafts.key(head)
    if inside.kind == "list":
        return not scope.is_array(key) or not scope.is_value(key) or scope.is_defined(head)
    if names.is_transpose(sup) or drafts.without_font(key) in ("I", "1"):
        return False
    if group.text == SQUARE and node.base.kind == "name":
        # Nobody multiplies by a number in square brackets.
        return inside.kind == "number" and not scope.is_array(key)
    lone = inside.base.kind in ("name", "number") and not inside.sup.text[:1].isdigit()
    lone = lone and not names.is_transpose(inside.sup) and inside.sup.text != "-1"
    if scope.about(head).form and not scope.is_defined(head):
        return lone and not scope.about(head).is_array and inside.kind != "number"
    if lone:
        has_value = scope.is_value(key) or key in reader.values
        if sup or (inside.kind == "number" and scope.is_value(key)):
            return False
        return not (has_value and reader.prefers(f"{key} is a factor"))
    if scope.is_value(key) or key in reader.values or scope.is_defined(head) or sup:
        return False
    letter = drafts.bare_letter(key)
    usual = letter in words.FUNCTION_LETTERS and not scope.is_array(key) and letter not in "kKuQRZ"
    usual = usual and letter not in (r"\rho", r"\pi", r"\kappa") and not isinstance(head, t.Member)
    usual = usual or node.base.kind == "word" or letter.startswith(r"\mathcal") or bool(node.primes)
    if usual:
        return not reader.prefers(f"{key} is a factor")
    return letter in words.FUNCTION_LETTERS and reader.prefers(f"{key} is a function")
