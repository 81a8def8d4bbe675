"""Inverses and determinants of sums, products and block matrices."""

from __future__ import annotations

from typing import NamedTuple

from derivations import terms as t
from derivations.rules.monomials import Monomial, canonical, monomial, monomials, total, zero
from derivations.rules.moves import Rewrite, holds, rule
from derivations.terms import Context, Term, build
from derivations.terms.build import det, inverse


class _Update(NamedTuple):
    """The matrix A + UCV, with A and C invertible."""

    base: Term
    left: Term
    core: Term
    right: Term

    @property
    def conditions(self) -> tuple[Term, ...]:
        return invertible(self.base), invertible(self.core)

    @property
    def gain(self) -> Term:
        """A⁻¹U(C⁻¹ + VA⁻¹U)⁻¹."""
        inner = inverse(self.core) + t.Mul((self.right, inverse(self.base), self.left))
        return t.Mul((inverse(self.base), self.left, inverse(inner)))


def invertible(matrix: Term) -> Term:
    if matrix.is_scalar:
        return t.Relation(matrix, "!=", t.ZERO)
    return t.Property(matrix, "invertible")


def _inverted_update(term: Term, context: Context) -> _Update | None:
    """The parts of (A + UCV)⁻¹, where UCV is the longer of the two products."""
    match term:
        case t.Pow(t.Add((_, _)) as matrix, t.Neg(t.ONE)) if not matrix.is_scalar:
            base, change = sorted(map(monomial, matrix.terms), key=lambda parts: len(parts.word))
        case _:
            return None
    if len(change.word) < 2:
        return None
    left, *middle, right = change.word
    unit = t.ONE if left.shape.is_column else t.Identity(left.shape.columns)
    core = (change.scale * monomial(build.multiply(*middle) if middle else unit)).term
    update = _Update(base.term, left, core, right)
    if t.is_square(core.shape) and all(holds(need, context) for need in update.conditions):
        return update
    return None


@rule("Woodbury identity")
def woodbury(term: Term, context: Context) -> Rewrite | None:
    """(A + UCV)⁻¹ = A⁻¹ − A⁻¹U(C⁻¹ + VA⁻¹U)⁻¹VA⁻¹, for invertible A and C."""
    update = _inverted_update(term, context)
    if update is None:
        return None
    after = inverse(update.base) - t.Mul((update.gain, update.right, inverse(update.base)))
    return Rewrite(after, conditions=update.conditions)


@rule("push-through identity")
def push_through(term: Term, context: Context) -> Rewrite | None:
    """(A + UCV)⁻¹UC = A⁻¹U(C⁻¹ + VA⁻¹U)⁻¹, for invertible A and C."""
    factors = term.factors if isinstance(term, t.Mul) else ()
    for place, factor in enumerate(factors[:-1]):
        update = _inverted_update(factor, context)
        if update is None or factors[place + 1] != update.left:
            continue
        core, rest = monomial(update.core), factors[place + 2 :]
        if core.word and rest[: len(core.word)] == core.word:
            rest = ((core.scale**-1).term, *rest[len(core.word) :])
        else:
            rest = (inverse(update.core), *rest)
        return Rewrite(t.Mul((*factors[:place], update.gain, *rest)), None, update.conditions)
    return None


@rule("take {0} out of the inverse")
def scale_inverse(term: Term, context: Context, scale: Term) -> Rewrite | None:
    """(A + B)⁻¹ = c(cA + cB)⁻¹, for a scalar c that is not zero."""
    match term:
        case t.Pow(t.Add() as matrix, t.Neg(t.ONE)) if holds(invertible(scale), context):
            scaled = total((monomial(scale) * p for p in monomials(matrix)), term.shape, context)
            return Rewrite(t.Mul((scale, inverse(scaled))), conditions=(invertible(scale),))
    return None


def _blocks(term: Term) -> tuple[Term, Term, Term, Term] | None:
    """The cells of a 2×2 block matrix whose diagonal blocks are square."""
    match term:
        case t.Matrix(((a, b), (c, d))) if t.is_square(a.shape) and t.is_square(d.shape):
            return a, b, c, d
    return None


def _unit(order: Term) -> Term:
    return t.ONE if order == t.ONE else t.Identity(order)


def schur_complement(matrix: Term) -> Term:
    """D − CA⁻¹B, for the block matrix (A B; C D)."""
    blocks = _blocks(matrix)
    if blocks is None:
        raise TypeError(f"{matrix} is not a 2×2 block matrix with square diagonal blocks")
    a, b, c, d = blocks
    return d - t.Mul((c, inverse(a), b))


@rule("block elimination")
def invert_blocks(term: Term, context: Context) -> Rewrite | None:
    """(A B; C D)⁻¹ = (I −A⁻¹B; 0 I)(A⁻¹ 0; 0 S⁻¹)(I 0; −CA⁻¹ I), where S = D − CA⁻¹B."""
    if not (isinstance(term, t.Pow) and term.exponent == -t.ONE):
        return None
    blocks = _blocks(term.base)
    if blocks is None or not holds(need := invertible(blocks[0]), context):
        return None
    a, b, c, d = blocks
    first, second = _unit(a.shape.rows), _unit(d.shape.rows)
    factors = (
        [[first, -t.Mul((inverse(a), b))], [zero(c.shape), second]],
        [[inverse(a), zero(b.shape)], [zero(c.shape), inverse(schur_complement(term.base))]],
        [[first, zero(b.shape)], [-t.Mul((c, inverse(a))), second]],
    )
    return Rewrite(t.Mul(tuple(map(build.matrix, factors))), conditions=(need,))


@rule("determinant of a product")
def expand_determinant(term: Term, context: Context) -> Rewrite | None:
    """det(cAB⁻¹) = cⁿ det A / det B, and det (A B; C D) = det A det(D − CA⁻¹B)."""
    if not (isinstance(term, t.Call) and term.name == "det"):
        return None
    (matrix,) = term.arguments
    if (blocks := _blocks(matrix)) is not None:
        need = invertible(blocks[0])
        split = det(blocks[0]) * det(schur_complement(matrix))
        return Rewrite(split, "block elimination", (need,)) if holds(need, context) else None
    parts = monomial(matrix)
    if not all(t.is_square(factor.shape) for factor in parts.word):
        return None
    scale = [parts.scale.term**matrix.shape.rows] * (parts.scale != Monomial())
    after = build.multiply(*scale, *map(_determinant, parts.word))
    if canonical(after) == canonical(term):
        return None
    is_inverse = isinstance(matrix, t.Pow) and matrix.exponent == -t.ONE
    return Rewrite(after, "determinant of an inverse" if is_inverse else None)


def _determinant(matrix: Term) -> Term:
    match matrix:
        case t.Transpose(operand):
            return _determinant(operand)
        case t.Pow(base, exponent):
            return _determinant(base) ** exponent
    return det(matrix)
