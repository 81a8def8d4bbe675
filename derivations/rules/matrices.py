"""Norms, traces, inverses, orthogonality and matrices written out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise

from derivations import terms as t
from derivations.algebra import prove
from derivations.rules.expanding import distributed, squared_norm
from derivations.rules.factoring import positive_first
from derivations.rules.monomials import (
    Monomial,
    canonical,
    has_property,
    monomial,
    summands,
    total,
    transposed,
)
from derivations.rules.moves import NotApplicable, Rewrite, holds, rule
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build

PairRule = Callable[[Term, Term], Term | None]


@rule("norm as a trace")
def norm_as_trace(term: Term, context: Context) -> Rewrite | None:
    """‖A‖² = tr(AAᵀ), and ‖v‖² = vᵀv for a vector."""
    match term:
        case t.Pow(t.Norm(operand, "2"), t.TWO):
            square = squared_norm(operand, context)
            return Rewrite(
                square, None if isinstance(square, t.Call) else "norm as an inner product"
            )
    return None


@rule("linearity of the trace")
def expand_trace(term: Term, context: Context) -> Term | None:
    """tr(A(B + C)) = tr(AB) + tr(AC), one level of brackets at a time."""
    if not isinstance(term, t.Add | t.Neg | t.Mul | t.Call) or not term.is_scalar:
        return None
    if not any(_is_trace(base) for s in summands(term) for base, _ in monomial(s).scalars):
        return None
    parts = [
        part
        for summand in summands(term)
        for part in distributed(summand, context, lambda f: _is_trace(f) or not f.is_scalar)
    ]
    return total(parts, term.shape, context)


@rule("a scalar is its own trace", reach="innermost")
def gather_in_trace(term: Term, context: Context, matrix: Term) -> Term | None:
    """aᵀMb = tr(Mbaᵀ), and Σᵢ cᵢ tr(MAᵢ) = tr(M Σᵢ cᵢAᵢ) for an M that does not depend on i."""
    if not isinstance(term, t.Mul | t.Sum) or not term.is_scalar:
        return None
    parts = monomial(term.body if isinstance(term, t.Sum) else term)
    for base, power in parts.scalars:
        others = parts * Monomial(scalars=((base, -power),))
        match base, term:
            case t.Mul(word), t.Mul() if power == 1 and word.count(matrix) == 1:
                place = word.index(matrix)
                return others.term * build.tr(t.Mul((*word[place:], *word[:place])))
            case t.Call("trace", (t.Mul((first, *rest)),)), t.Sum() if first == matrix:
                if power == 1 and not context.depends_on(matrix, term.variable):
                    body = (others * Monomial(word=tuple(rest))).term
                    return build.tr(matrix * replace(term, body=body))
    return None


def _is_trace(term: Term) -> bool:
    return isinstance(term, t.Call) and term.name == "trace"


def _neighbours(term: Term, join: PairRule) -> Term | None:
    """A product in which `join` has replaced pairs of neighbouring factors."""
    if not isinstance(term, t.Mul):
        return None
    factors: list[Term] = []
    for factor in term.factors:
        joined = join(factors[-1], factor) if factors and not factor.is_scalar else None
        if joined is None:
            factors.append(factor)
        else:
            factors[-1] = joined
    if len(factors) == len(term.factors):
        return None
    return reduce(Monomial.__mul__, map(monomial, factors)).term


def inverted(term: Term) -> Term | None:
    """The A of A⁻¹."""
    match term:
        case t.Pow(base, t.Neg(t.ONE)):
            return base
        case t.Transpose(t.Pow(base, t.Neg(t.ONE))):
            return base.T
    return None


@rule("cancel the inverse", reach="innermost")
def cancel_inverses(term: Term, context: Context) -> Term | None:
    """AA⁻¹ = A⁻¹A = I, where A may itself be a product."""
    if not isinstance(term, t.Mul):
        return None
    factors = term.factors
    for place, factor in enumerate(factors):
        base = None if factor.is_scalar else inverted(factor)
        if base is None:
            continue
        parts = monomial(base)
        length, keys = len(parts.word), [canonical(part, context) for part in parts.word]
        for start in (place + 1, place - length):
            beside = factors[max(start, 0) : start + length]
            if [canonical(part, context) for part in beside] == keys:
                first, last = min(start, place), max(start + length, place + 1)
                middle = (parts.scale**-1).term, t.Identity(base.shape.rows)
                after = build.multiply(*factors[:first], *middle, *factors[last:])
                return cancel_inverses.rewrite(monomial(after).term, context)
    return None


@rule("a sum of ones", reach="innermost")
def count_ones(term: Term, context: Context) -> Rewrite | None:
    """uᵀu = N for a vector u of N ones."""
    counted: list[Term] = []

    def join(left: Term, right: Term) -> Term | None:
        if isinstance(right, t.Ones) and right.shape.is_column and left == right.T:
            counted.append(build.equal(left * right, right.shape.rows))
            return right.shape.rows
        return None

    after = _neighbours(term, join)
    return None if after is None else Rewrite(after, f"${counted[0]}$")


def _has_orthonormal_columns(term: Term, context: Context) -> bool:
    if isinstance(term, t.Transpose):
        return has_property(term.operand, {"orthogonal"}, context)
    singular = any(term in (svd.left, svd.right) for svd in context.of_type(t.TruncatedSvd))
    return singular or has_property(term, {"orthogonal", "orthonormal_columns"}, context)


@rule("orthonormal columns", reach="innermost")
def use_orthogonality(term: Term, context: Context) -> Rewrite | None:
    """QᵀQ = I if Q has orthonormal columns, and Q⁻¹ = Qᵀ if it is square too."""
    base = inverted(term)
    if base is not None and _has_orthonormal_columns(base, context):
        return Rewrite(base.T, f"${base}$ is orthogonal")

    def join(left: Term, right: Term) -> Term | None:
        matches = _has_orthonormal_columns(right, context) and left == transposed(right, context)
        return t.Identity(right.shape.columns) if matches else None

    after = _neighbours(term, join)
    return None if after is None else Rewrite(after)


@rule("singular vectors")
def use_svd(term: Term, context: Context) -> Term | None:
    """XV = UΣ and XᵀU = VΣ for singular triplets of X; and ΣVᵀ = UᵀX, to bring X back."""
    for svd in context.of_type(t.TruncatedSvd):
        matrix, left, values, right = svd.matrix, svd.left, svd.values, svd.right
        identities = {
            (matrix, right): left * values,
            (matrix.T, left): right * values,
            (left.T, matrix): values * right.T,
            (right.T, matrix.T): values * left.T,
            (values, right.T): left.T * matrix,
        }
        after = _neighbours(term, lambda *pair, known=identities: known.get(pair))
        if after is not None:
            return after
    return None


@rule("insert ${0}^{{-1}} {0} = I$", reach="whole", tidies=False)
def insert_identity(term: Term, context: Context, matrix: Term, after: Term) -> Rewrite | None:
    """AB = (AT⁻¹)(TB) for an invertible T, where A ends with the factor `after`."""
    if not isinstance(term, t.Mul) or after not in term.factors[:-1]:
        return None
    invertible = t.Property(matrix, "invertible")
    if not holds(invertible, context):
        raise NotApplicable(f"{matrix} is not known to be invertible")
    cut = term.factors.index(after) + 1
    inverse = build.inverse(matrix)
    halves = (
        build.multiply(*term.factors[:cut], inverse),
        build.multiply(matrix, *term.factors[cut:]),
    )
    return Rewrite(t.Mul(halves), f"${inverse * matrix} = I$", (invertible,))


def _cells(term: Term) -> list[list[Term]] | None:
    if isinstance(term, t.Matrix) and all(cell.is_scalar for row in term.rows for cell in row):
        return [list(row) for row in term.rows]
    return None


@rule("entry by entry", reach="innermost")
def work_out_entries(term: Term, context: Context) -> Term | None:
    """Sums, products, transposes and entrywise functions of matrices that are written out."""
    match term:
        case t.Transpose(operand) if cells := _cells(operand):
            return build.matrix(list(zip(*cells, strict=True)))
        case t.Call(name, (operand,)) if t.BUILTINS[name].kind == "entrywise" and _cells(operand):
            return t.map_children(operand, lambda cell: replace(term, arguments=(cell,)))
        case t.Add(terms) if all(tables := [_cells(summand) or [] for summand in terms]):
            rows = zip(*tables, strict=True)
            return build.matrix([[*map(build.add, *same_rows)] for same_rows in rows])
        case t.Mul() | t.Neg() if (parts := monomial(term)).word:
            tables = [_cells(factor) or [] for factor in parts.word]
            if all(tables):
                cells = reduce(partial(_matrix_product, context=context), tables)
                return build.matrix([[parts.scale.term * cell for cell in row] for row in cells])
    return None


def _matrix_product(
    left: list[list[Term]], right: list[list[Term]], context: Context
) -> list[list[Term]]:
    def dot(row: Sequence[Term], column: Sequence[Term]) -> Term:
        return positive_first(tidy(build.add(*map(build.multiply, row, column)), context))

    return [[dot(row, column) for column in zip(*right, strict=True)] for row in left]


@rule("block by block")
def multiply_blocks(term: Term, context: Context) -> Term | None:
    """Products of block matrices whose blocks fit, from both ends of the product inwards."""
    written = list(term.factors) if isinstance(term, t.Mul) else []
    blocks = [_block_transpose(factor, context) for factor in written]
    places = [place for place, pair in enumerate(pairwise(blocks)) if _fit(*pair)]
    if not places:
        return None
    for place in [places[-1], *(first for first in places[:1] if first + 1 < places[-1])]:
        cells = _matrix_product(_rows(blocks[place]), _rows(blocks[place + 1]), context)
        whole = cells[0][0] if len(cells) == len(cells[0]) == 1 else build.matrix(cells)
        written[place : place + 2] = [whole]
    first, last = written[0], written[-1]
    if len(written) > 2 and isinstance(first, t.Matrix) and isinstance(last, t.Matrix):
        # A quadratic form should still look like one.
        if first.shape == last.T.shape and prove(build.equal(first, last.T), context):
            written[0] = last.T
    return t.Mul(tuple(written))


def _rows(term: Term) -> list[list[Term]]:
    return [list(row) for row in term.rows] if isinstance(term, t.Matrix) else []


def _block_transpose(term: Term, context: Context) -> Term:
    if isinstance(term, t.Transpose) and (rows := _rows(term.operand)):
        columns = zip(*rows, strict=True)
        return build.matrix([[transposed(cell, context) for cell in each] for each in columns])
    return term


def _fit(left: Term, right: Term) -> bool:
    """Whether the columns of one block matrix are divided like the rows of another."""
    if not (isinstance(left, t.Matrix) and isinstance(right, t.Matrix)):
        return False
    return [cell.shape.columns for cell in left.rows[0]] == [r[0].shape.rows for r in right.rows]
