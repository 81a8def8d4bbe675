"""Ordinary SymPy expressions, converted once on entry."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import sympy as sp

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.base import Shape, Term
from derivations.terms.notation import latex_name
from derivations.terms.statements import And, Or, Sign
from derivations.terms.traversal import substitute, walk

FUNCTIONS = {
    **{name: name for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: name for name in ("sign", "erf", "gamma", "factorial", "beta", "binomial")},
    "atan": "arctan", "atanh": "artanh", "Abs": "abs", "Max": "maximum", "Min": "minimum",
    "Trace": "trace", "Determinant": "det", "KroneckerDelta": "delta",
}  # fmt: skip
_SIGNS: dict[str, Sign] = {"==": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}


class Embedded(sp.AtomicExpr):  # type: ignore[misc]
    """A scalar term inside a SymPy expression, such as the x of `sympy.exp(x)`."""

    is_commutative = True
    term: Term

    def __new__(cls, term: Term) -> Any:
        if not term.is_scalar:
            # SymPy would treat it as a scalar. Refusing hands `a * A` to the term's own operator.
            raise sp.SympifyError(f"{term} is not a scalar: use this package's functions on it")
        embedded = super().__new__(cls)
        embedded.term = term
        return embedded

    def _hashable_content(self) -> tuple[str, int]:
        return str(self.term), hash(self.term)

    def _sympystr(self, printer: object) -> str:
        return str(self.term)

    _latex = _sympystr


def from_sympy(expression: Any) -> Term:
    """The term for a SymPy expression; `TypeError` names a part that has none."""
    for convert in (_atom, _matrix, _arithmetic, _compound):
        if (term := convert(expression)) is not None:
            return _with_dimensions(term)
    raise TypeError(f"SymPy's {type(expression).__name__} is not supported: {expression}")


def _with_dimensions(term: Term) -> Term:
    """To SymPy, the n that sizes a matrix is also the n of a limit or a factor beside it."""
    arrays = (part for part in walk(term) if isinstance(part, n.Symbol | n.Identity | n.Ones))
    sizes = (part for array in arrays for size in array.shape for part in walk(size))
    dimensions: dict[Term, Term] = {n.Symbol(s.name): s for s in sizes if isinstance(s, n.Symbol)}
    return substitute(term, dimensions)


def _atom(e: Any) -> Term | None:
    if isinstance(e, Embedded):
        return e.term
    if isinstance(e, sp.Rational):
        return build.number(Fraction(e.p, e.q))
    if isinstance(e, sp.Float):
        return build.as_term(float(e))
    if isinstance(e, sp.Symbol | sp.Idx):
        if e.is_extended_real is False or not e.is_commutative:
            raise TypeError(f"SymPy's {e} is not a real number; for a matrix, use MatrixSymbol")
        name = latex_name(e.name)
        if e.is_integer:
            return n.Symbol(name, kind="dimension" if e.is_positive else "index")
        return n.Symbol(name)
    constants = {sp.pi: n.PI, sp.E: n.EULER, sp.oo: n.INFINITY, -sp.oo: -n.INFINITY}
    return constants.get(e) if isinstance(e, sp.Atom) else None


def _size(size: Any) -> Term:
    sizes = {
        symbol: sp.Symbol(symbol.name, integer=True, positive=True)
        for symbol in size.atoms(sp.Symbol)
    }
    return from_sympy(size.xreplace(sizes))


def _matrix(e: Any) -> Term | None:
    if isinstance(e, sp.MatrixBase):
        return build.matrix(e.tolist())
    if isinstance(e, sp.MatrixSymbol):
        return n.Symbol(latex_name(e.name), Shape(*map(_size, e.shape)))
    if isinstance(e, sp.Identity):
        return n.Identity(_size(e.rows))
    if isinstance(e, sp.ZeroMatrix | sp.OneMatrix):
        return (n.Zeros if isinstance(e, sp.ZeroMatrix) else n.Ones)(Shape(*map(_size, e.shape)))
    if isinstance(e, sp.Transpose):
        return from_sympy(e.arg).T
    if isinstance(e, sp.MatPow):
        return build.power(e.base, e.exp)
    if isinstance(e, sp.HadamardProduct):
        return build.hadamard(*e.args)
    if isinstance(e, sp.MatAdd):
        return _sum(e.args)
    if isinstance(e, sp.MatMul):
        factors = [factor for factor in e.args if factor not in (1, -1)]
        product = build.multiply(*factors)
        return -product if e.args.count(-1) % 2 else product
    if isinstance(e, sp.matrices.expressions.matexpr.MatrixElement):
        # SymPy counts entries from 0.
        return build.entry(from_sympy(e.parent), e.i + 1, e.j + 1)
    return None


def _sum(summands: Iterable[Any]) -> Term:
    """SymPy has lost the author's order, so at least start with a positive term."""
    terms = [from_sympy(summand) for summand in summands]
    first = next((place for place, term in enumerate(terms) if not isinstance(term, n.Neg)), 0)
    return build.add(terms.pop(first), *terms)


def _arithmetic(e: Any) -> Term | None:
    if isinstance(e, sp.Add):
        return _sum(e.as_ordered_terms())
    if not isinstance(e, sp.Mul | sp.Pow):
        return None
    if e.as_coeff_Mul()[0].is_negative:
        return -from_sympy(
            sp.Mul(*(f for f in (-e.args[0], *e.args[1:]) if f != 1), evaluate=False)
        )
    above, below = [], []
    for factor in e.as_ordered_factors():
        base, exponent = factor.as_base_exp()
        if factor.is_Rational:
            above += [sp.Integer(factor.p)] if factor.p != 1 else []
            below += [sp.Integer(factor.q)] if factor.q != 1 else []
        elif factor.is_Pow and factor.is_commutative and exponent.as_coeff_Mul()[0].is_negative:
            below.append(base**-exponent)
        else:
            above.append(factor)
    if below:
        return n.Div(build.multiply(*above), build.multiply(*below))
    if isinstance(e, sp.Mul):
        return build.multiply(*above)
    return build.sqrt(e.base) if e.exp == sp.S.Half else build.power(e.base, e.exp)


def _compound(e: Any) -> Term | None:
    name = type(e).__name__
    if isinstance(e, sp.core.function.AppliedUndef):
        size = None if len(e.args) == 1 else n.SCALAR
        return n.Function(latex_name(name), size)(*e.args)
    if isinstance(e, sp.polygamma) and e.args[0] == 0:  # what SymPy makes of digamma
        return build.call("digamma", e.args[1])
    if isinstance(e, sp.log) and len(e.args) == 2:
        return build.log(e.args[0]) / build.log(e.args[1])
    if name in FUNCTIONS:
        return build.call(FUNCTIONS[name], *e.args)
    if isinstance(e, sp.core.relational.Relational):
        return build.relate(e.lhs, _SIGNS[e.rel_op], e.rhs)
    if isinstance(e, sp.And | sp.Or):
        return (And if isinstance(e, sp.And) else Or)(tuple(map(from_sympy, e.args)))
    if isinstance(e, sp.Piecewise):
        return build.cases(*((value, None if when is sp.true else when) for value, when in e.args))
    if isinstance(e, sp.Indexed) and e.base.shape:
        family = n.Family(latex_name(e.base.name), n.SCALAR, tuple(map(_size, e.base.shape)))
        return family[e.indices]
    if isinstance(e, sp.Derivative):
        term = from_sympy(e.expr)
        for variable in e.variables:
            term = build.grad(term, variable)
        return term
    if isinstance(e, sp.Sum | sp.Product | sp.Integral) and all(len(l) == 3 for l in e.limits):
        term = from_sympy(e.function)
        for variable, lower, upper in e.limits:
            if isinstance(e, sp.Integral):
                term = build.integral(term, variable, lower, upper)
            elif (upper - lower + 1).is_negative:
                # SymPy sums such a range backwards and negates it; here it would be empty.
                return None
            else:
                over = build.sum_over if isinstance(e, sp.Sum) else build.product_over
                term = over(term, variable, upper, lower)
        return term
    return None
