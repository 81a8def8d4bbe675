"""What a notation means once the shapes of its parts are known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.shaping.operations import multiplies_entrywise
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term


def _is_vector(term: Term) -> bool:
    return term.shape.is_column != term.shape.is_row


def decided(draft: Term, term: Term, writes_hadamard: bool) -> Term:
    """`term` is `draft` with its parts settled."""
    if not all(map(t.is_well_shaped, t.children(term))):
        return _plainly(term)
    match term:
        case drafts.Bars(operand):
            if _is_vector(operand):
                return t.Norm(operand)
            return t.Call("abs" if operand.is_scalar else "det", (operand,))
        case drafts.Dot(left, right, sign):
            return _dot(left, right, sign)
        case drafts.Listed(t.Matrix(rows)) if not rows[0][0].is_scalar:
            return t.Matrix((tuple(row[0] for row in rows),))
        case drafts.Listed(column):
            return column
        case t.Norm(operand, "spectral") if operand.is_scalar or _is_vector(operand):
            return t.Norm(operand)
        case t.Pow(t.EULER, exponent) if not exponent.is_scalar:
            return t.Call("exp", (exponent,))
        case t.Pow(base, exponent) if _is_vector(base) and exponent != t.Neg(t.ONE):
            return t.Call("power", (base, exponent))
        case t.Add(parts) if vectors := [part for part in parts if _is_vector(part)]:
            return t.Add(tuple(_spread(part, vectors[0].shape) for part in parts))
        case t.Mul(factors) if not t.is_well_shaped(term) and multiplies_entrywise(
            draft, writes_hadamard
        ):
            return _entrywise(factors)
        case t.Relation(left, "=", right) if not t.is_well_shaped(term) and drafts.has(
            draft, drafts.Listed
        ):
            turned = replace(term, right=t.Transpose(right))
            return turned if _is_vector(left) and t.is_well_shaped(turned) else term
    return term


def _plainly(term: Term) -> Term:
    match term:
        case drafts.Bars(operand):
            return t.Call("abs", (operand,))
        case drafts.Dot(left, right):
            return t.Mul((left, right))
        case drafts.Listed(column):
            return column
    return term


def _dot(left: Term, right: Term, sign: str) -> Term:
    alike = t.same_shape(left.shape, right.shape) and not left.is_scalar
    if alike and _is_vector(left):
        if sign in ("*", r"\times"):
            return t.Hadamard((left, right))
        return t.Mul((left.T, right) if left.shape.is_column else (left, right.T))
    if sign == "<>" and not (left.is_scalar and right.is_scalar):
        return t.Call("trace", (t.Mul((left.T, right)),))
    return t.Mul((*(left.factors if isinstance(left, t.Mul) else (left,)), right))


def _spread(part: Term, shape: t.Shape) -> Term:
    if not part.is_scalar or part == t.ZERO:
        return part
    if isinstance(part, t.Neg):
        return t.Neg(_spread(part.operand, shape))
    return t.Ones(shape) if part == t.ONE else t.Mul((part, t.Ones(shape)))


def _entrywise(factors: Sequence[Term]) -> Term:
    total = factors[0]
    for factor in factors[1:]:
        product = t.Mul((total, factor))
        fits = t.is_well_shaped(product) or not t.is_well_shaped(t.Hadamard((total, factor)))
        total = product if fits else t.Hadamard((total, factor))
    return total


def stacked(body: Term, ranges: Sequence[tuple[t.Symbol, Term]], across: bool) -> Term:
    """An array from its general entry, row or column, as a sum over unit vectors."""
    units = [t.Slice(t.Identity(size), "column", index) for index, size in ranges]
    indices = tuple(index for index, _ in ranges)
    if (
        isinstance(body, t.Entry)
        and body.indices == indices
        and not set(indices) & t.names_in(body.base)
    ):
        return body.base.T if across and body.base.shape.is_column else body.base
    if len(units) == 2:
        total: Term = t.Mul((body, units[0], units[1].T))
    elif body.is_scalar:
        total = t.Mul((body, units[0].T if across else units[0]))
    else:
        total = t.Mul((units[0], body) if body.shape.is_row else (body, units[0].T))
    for index, size in reversed(ranges):
        total = t.Sum(total, index, t.Range(t.ONE, size))
    return total


def defined_by_parts(part: Term, body: Term) -> Term:
    """The definition of an array whose general entry, row or column is defined."""
    if isinstance(part, t.Transpose):
        part, body = part.operand, t.Transpose(body)
    whole, *indices = t.children(part)
    letters = [index for index in indices if isinstance(index, t.Symbol)]
    if not isinstance(whole, t.Variable) or len(set(letters)) != len(indices):
        raise UnreadableError("a definition of some entries of an array is not understood")
    sizes = [extent_of(letter, part) for letter in letters]
    return t.Definition(
        whole, stacked(body, list(zip(letters, sizes, strict=True)), whole.shape.is_row)
    )


def distributed_by_entries(fact: t.Distributed) -> Term:
    """Independent normal entries make a normal vector."""
    entry, law = fact.variable, fact.distribution
    parts = t.children(entry)
    if (
        law.name != "normal"
        or len(parts) != 2
        or not isinstance(parts[1], t.Symbol)
        or not entry.is_scalar
    ):
        raise UnreadableError("the distribution of the entries of an array is not understood")
    whole, ranges = parts[0], [(parts[1], parts[0].shape.rows)]
    assert isinstance(whole, t.Variable)
    mean, variance = (stacked(parameter, ranges, False) for parameter in law.parameters)
    return t.Distributed(
        whole, t.Distribution("normal", (mean, t.Call("diag", (variance,)))), law=fact.law
    )


def extent_of(index: t.Symbol, term: Term) -> Term:
    """The number of values of an index, from the first thing that it indexes."""
    for part in t.walk(term):
        if isinstance(part, t.Member) and index in part.indices:
            return part.family.counts[part.indices.index(index)]
        if isinstance(part, t.Entry) and index in part.indices:
            rows, columns = part.base.shape
            return columns if part.indices.index(index) == 1 or rows == t.ONE else rows
        if isinstance(part, t.Slice) and index == part.index:
            return part.base.shape[part.axis == "column"]
    raise UnreadableError(f"say which values ${index}$ takes")
