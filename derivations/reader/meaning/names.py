"""A letter with its scripts: which of them name it, which index it, and which act on it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning.vocabulary import CONSTANT_WORD, INDEX_LETTERS
from derivations.reader.syntax.commands import TRANSPOSES, words
from derivations.reader.syntax.tree import EMPTY, ROUND, SQUARE, Node, UnreadableError, scripted
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.meaning.interpreter import Interpreter

_TAGS = re.compile(r"[*+-]|\\dagger|\\perp|\\(text|mathrm|operatorname|mathit)\w*\{.{2,}\}")
_INDEX_KINDS = words("name number sum signed product scripted script group empty")
_WHOLE_AXIS = (":", "*", r"\cdot")


def is_transpose(script: Node) -> bool:
    return script.text in TRANSPOSES


def is_power_of_t(reader: Interpreter, base: Term, script: Node) -> bool:
    """Whether the T of γ^T is a number of steps."""
    scope = reader.scope
    if script.text != "T" or not (
        "T" in scope.dimensions | scope.values or scope.get("T").introduced
    ):
        return False
    letters = [drafts.letter_of(part) for part in drafts.free_parts(base)]
    plain = all(name[0] == "\\" and not reader.scope.is_array(name) for name in letters)
    scalar = all(reader.scope.get(name).form == "scalar" for name in letters)
    return scalar or (plain and not drafts.has(base, t.Transpose, t.Member)) != reader.prefers(
        "T is a power"
    )


def tagged(name: str, mark: str, text: str) -> str:
    return name + (f"{mark}{text}" if len(text) == 1 else f"{mark}{{{text}}}")


def letter(reader: Interpreter, node: Node) -> str:
    return reader.scope.canonical(node.text) if node.kind == "name" else node.spelling or node.text


def indices(reader: Interpreter, script: Node) -> list[Term]:
    """The indices in a script, or none if it is only a label."""
    found: list[Term] = []
    for item in script.inside.items:
        if any(part.kind not in _INDEX_KINDS for part in item.walk()):
            return []
        if item.kind == "product" and all(part.base.kind != "group" for part in item.parts):
            letters = [part.text for part in item.parts if part.kind == "name"]
            if len(letters) > 2 and not all(is_index(reader, name) for name in letters):
                return []
        try:
            found += [_index(reader, part) for part in item.factors]
        except UnreadableError:
            return []
    return found


def _index(reader: Interpreter, node: Node) -> Term:
    if node.kind == "name":
        if drafts.is_bold(node.text):
            raise UnreadableError("a vector is not an index")
        return t.Symbol(node.text)
    stood_alone = set(reader.values)
    index = reader.term(node)
    reader.values = stood_alone
    if drafts.has(index, drafts.Filled, drafts.Bars, drafts.Chance, drafts.Listed, drafts.Dot):
        raise UnreadableError("this is not an index")
    return index


def is_index(reader: Interpreter, name: str) -> bool:
    scope, name = reader.scope, name.rstrip("'")
    if name in reader.bound or name in scope.indices:
        return True
    return (name in INDEX_LETTERS or name in scope.summed) and name not in scope.dimensions


def _runs(reader: Interpreter, found: list[Term]) -> bool:
    parts = (part for index in found for part in t.walk(index))
    return any(isinstance(part, t.Symbol) and is_index(reader, part.name) for part in parts)


def entry(reader: Interpreter, value: Term, script: Node) -> Term:
    """An entry, row or column of any value."""
    if axis := _slice(reader, value, script):
        return axis
    found = _split_digits(indices(reader, script))
    if not 0 < len(found) <= 2:
        raise UnreadableError(f"the subscript {script.text} is not understood", script.start)
    return t.Entry(value, tuple(found))


def _split_digits(found: list[Term]) -> list[Term]:
    if len(found) == 1 and isinstance(found[0], t.Number) and 10 < found[0].value < 100:
        return [t.as_term(digit) for digit in divmod(int(found[0].value), 10)]
    return found


def _slice(reader: Interpreter, value: Term, script: Node) -> Term | None:
    text = script.text.replace(",", "")
    for mark in _WHOLE_AXIS:
        index = text.removeprefix(mark).removesuffix(mark).strip()
        if index != text and re.fullmatch(r"\\?[A-Za-z]+'?|\d", index):
            place = t.as_term(int(index)) if index.isdigit() else t.Symbol(index)
            return t.Slice(value, "column" if text.startswith(mark) else "row", place)
    return None


def variable(reader: Interpreter, node: Node) -> tuple[t.Variable, Node]:
    """The symbol or member that a scripted letter names, and the superscript that is left."""
    name, sup = letter(reader, node.base), node.sup
    if not (reader.scope.primes_transpose and _may_transpose(reader, name)):
        name += node.primes
    raised: list[Term] = []
    if sup.text[:1] == "*" and is_transpose(Node("script", sup.text[1:])):
        name, sup = tagged(name, "^", "*"), Node("script", sup.text[1:])
    is_layer = sup.text.isdigit() and node.base.text in reader.scope.labelled
    is_layer = is_layer and not reader.prefers("a superscript is a power")
    if sup.text == "0" and not is_layer:
        is_vector = reader.scope.is_array(name) and not drafts.is_capital(name)
        is_layer = is_vector != reader.prefers("what a superscript 0 is")
    if is_layer or (sup and _TAGS.fullmatch(sup.text) and not is_transpose(sup)):
        name, sup = tagged(name, "^", sup.text), EMPTY
    elif sup and (raised := _raised_indices(reader, name, sup)):
        if (sup.inside.is_group(SQUARE) and not _runs(reader, raised)) or (
            all(isinstance(index, t.Number) for index in raised) and node.sub
        ):
            name, raised = tagged(name, "^", sup.text), []
        elif sup.inside.is_group(SQUARE):
            name += "^{[]}"
        sup = EMPTY
    elif sup.inside.is_group(ROUND) and sup.inside.inside.kind in ("word", "text"):
        name, sup = tagged(name, "^", sup.text), EMPTY
    lowered = indices(reader, node.sub) if node.sub else []
    match lowered:
        case [t.Neg(t.Symbol() as left_out)] if is_index(reader, left_out.name):
            # X_{-i}, all but the i-th, is a family of its own.
            name, lowered = tagged(name, "^", r"\setminus"), [left_out]
    if node.sub and not lowered:
        name = tagged(name, "_", node.sub.text)
    if not raised and not lowered:
        return t.Symbol(name), sup
    found = [*raised, *(lowered if raised else _split_digits(lowered))]
    return drafts.indexed(name, *found, raised=len(raised), running=_runs(reader, found)), sup


def _may_transpose(reader: Interpreter, name: str) -> bool:
    return not reader.scope.get(name + "'").definitions and name + "'" not in reader.bound


def _raised_indices(reader: Interpreter, name: str, sup: Node) -> list[Term]:
    inside = sup.inside
    if inside.is_group(ROUND, SQUARE):
        found = indices(reader, Node("script", "", inside.parts))
        is_power = name == "e" and inside.inside.kind != "name"
        plain = all(drafts.has(index, t.Member) is False for index in found)
        return found if plain and not is_power and len(inside.inside.factors) == 1 else []
    counted = re.fullmatch(r"([ijklnt]|L|\\ell)([+-]\d)?", sup.text)
    if not counted or name == "e":
        return []
    scope = reader.scope
    known = scope.get(drafts.family_key(drafts.indexed(name, t.ONE, raised=1)))
    is_vector = scope.is_array(name) and not drafts.is_capital(name)
    usual = is_vector or counted[1] in ("l", "L", r"\ell") or known.form or known.definitions
    if scope.get(name).form in ("scalar", "square") or (
        sup.text == "t"
        and is_vector
        and "t" not in scope.indices
        and not scope.counts_in_superscripts
    ):
        return []
    flipped = not scope.get(name).introduced and reader.prefers("a superscript is an index")
    return indices(reader, sup) if bool(usual) != flipped else []


def increment(reader: Interpreter, pair: Sequence[Node]) -> Node | None:
    """The Δx of a change in x is one name, unless Δ has a value of its own."""
    if len(pair) < 2 or pair[0].text != r"\Delta" or pair[1].base.kind != "name":
        return None
    known = reader.scope.get(r"\Delta")
    if known.introduced or known.definitions or reader.scope.is_value(r"\Delta"):
        return None
    if reader.prefers("Δ is a factor"):
        return None
    name = pair[1]
    return scripted(
        replace(name.base, text=rf"\Delta {name.base.text}"), name.sub, name.sup, name.primes
    )


def named(reader: Interpreter, node: Node) -> Term:
    base = node.base
    if base.kind != "name":
        if CONSTANT_WORD.fullmatch(base.text):
            return drafts.CONSTANT
        if base.spelling == "\\" + base.text:
            reader.guess(f"the unknown command {base.spelling} is a symbol")
    if node.sub and (axis := _slice(reader, t.Symbol(letter(reader, base)), node.sub)):
        return reader.raised(axis, node.sup)
    found, sup = variable(reader, node)
    is_matrix = drafts.is_capital(drafts.letter_of(found)) and reader.scope.is_defined(found)
    is_matrix = is_matrix and "t" not in reader.scope.values | reader.scope.touched
    if sup.text == "t" and (reader.scope.is_array(drafts.letter_of(found)) or is_matrix):
        sup = (
            EMPTY
            if drafts.is_capital(drafts.letter_of(found)) and "t" in reader.scope.indices
            else sup
        )
        return (
            t.Transpose(_constant(reader, found, EMPTY) or found)
            if sup
            else reader.raised(found, node.sup)
        )
    value = _constant(reader, found, sup) or _value(reader, found)
    if value == t.EULER and sup and sup.parts:
        return t.Pow(value, reader.term(sup.inside))
    if node.primes and "'" not in drafts.letter_of(found):
        value = t.Transpose(value)
    if is_transpose(sup) and isinstance(found, t.Member) and len(found.indices) == 2:
        whole = t.Symbol(found.family.name)
        if (
            drafts.is_capital(whole.name)
            and drafts.is_running(found)
            and not reader.scope.about(found).form
        ):
            return t.Entry(t.Transpose(whole), found.indices)
    return reader.raised(value, sup)


def _value(reader: Interpreter, found: t.Variable) -> Term:
    known = reader.scope.get(drafts.key(found))
    if known.role == "function" and known.parameters and drafts.key(found) not in reader.bound:
        return t.Apply(t.Function(drafts.key(found)), known.parameters)
    name = drafts.key(found)
    stem = reader.scope.get(name.rstrip("'"))
    if name.endswith("'") and stem.role == "function" and stem.parameters and not known.definitions:
        return t.Apply(t.Function(name.rstrip("'")), stem.parameters, name.count("'"))
    outcomes = tuple(
        t.Outcome(v, v)
        for v in reader.scope.get(name + "()").parameters
        if isinstance(v, t.Variable)
    )
    density = drafts.Chance(name, outcomes, spelling=name)
    if (
        outcomes
        and not reader.scope.is_value(name)
        and not known.definitions
        and reader.scope.is_defined(density)
    ):
        return density
    reader.values.add(name)
    return found


def _constant(reader: Interpreter, found: t.Variable, sup: Node) -> Term | None:
    """π, e, I and the other letters that mean one thing unless the text says otherwise."""
    scope, name = reader.scope, drafts.letter_of(found)
    known, plain = scope.about(found), drafts.without_font(name)
    below = found.indices if isinstance(found, t.Member) else ()
    role = known.role or (scope.get(name).role if below else "")
    if name in reader.bound or (known.definitions and role != "ones"):
        return None
    length = below[0] if len(below) == 1 else known.size[0] if known.size else None
    is_i = (
        plain in ("I", r"\mathbb{I}", r"\mathsf{I}") and known.form != "scalar" and len(below) < 3
    )
    is_i = is_i and not (name == "I" and not below and name in scope.dimensions)
    if role == "identity" or (is_i and not known.tie) or re.fullmatch(r"I_\{.*times.*", plain):
        if len(below) == 2:
            return t.Call("delta", below)
        return drafts.Filled("identity", drafts.label(found), below[0] if below else None)
    if role == "ones" or plain in ("1", r"\mathbb{1}"):
        return drafts.Filled("ones", drafts.label(found), length)
    if role == "euler" and name == "e":
        return t.EULER
    if role == "zeros" or plain == "0":
        return drafts.Filled("zeros", name)
    if role == "basis" and len(below) == 1:
        axis = "row" if known.form == "row" else "column"
        return t.Slice(drafts.Filled("identity", "I"), axis, below[0])  # type: ignore[arg-type]
    if name == r"\delta" and len(below) == 2 and not stem_raised(found) and not known.form:
        return t.Call("delta", below)
    is_exponential = sup.parts and sup.inside.kind != "number" and not is_transpose(sup)
    if name == "e" and not below and is_exponential and not known.facts and not known.is_array:
        return t.EULER
    if below or known.introduced:
        return None
    if name == "e" and (name not in scope.values or len(sup.text) > 1) and not is_transpose(sup):
        return t.EULER if sup.text not in ("", "2") or (not known.facts and not sup) else None
    if name == r"\pi" and name not in scope.values:
        return None if reader.prefers("π is a variable") else t.PI
    return t.INFINITY if name == r"\infty" else None


def stem_raised(found: t.Variable) -> bool:
    return isinstance(found, t.Member) and drafts.stem_of(found).raised > 0
