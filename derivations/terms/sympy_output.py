"""Terms as plain SymPy expressions, for users who want to go on in SymPy."""

from __future__ import annotations

import re
from typing import Any

import sympy as sp

from derivations.terms import nodes as n
from derivations.terms import statements as s
from derivations.terms.base import Term
from derivations.terms.notation import with_weight
from derivations.terms.shapes import is_well_shaped
from derivations.terms.sympy_input import FUNCTIONS

_CALLS = {
    **{ours: getattr(sp, theirs) for theirs, ours in FUNCTIONS.items()},
    "digamma": sp.digamma,
    "sqrt": sp.sqrt,
    "power": sp.Pow,
    "relu": lambda x: sp.Max(x, 0),
    "sigmoid": lambda x: 1 / (1 + sp.exp(-x)),
    "softplus": lambda x: sp.log(1 + sp.exp(x)),
    "logit": lambda x: sp.log(x / (1 - x)),
    "normal_pdf": lambda x: sp.exp(-(x**2) / 2) / sp.sqrt(2 * sp.pi),
    "normal_cdf": lambda x: (1 + sp.erf(x / sp.sqrt(2))) / 2,
    "normal_quantile": lambda x: sp.sqrt(2) * sp.erfinv(2 * x - 1),
}
_RELATIONS = {"=": sp.Eq, "!=": sp.Ne, "<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge}


def to_sympy(term: Term) -> Any:
    """Arrays become matrix expressions. `TypeError` names a part that SymPy has nothing for."""
    match term:
        case n.Number(value):
            return sp.Rational(*value.as_integer_ratio())
        case n.Constant(name):
            return {"pi": sp.pi, "e": sp.E, "infinity": sp.oo}[name]
        case n.Label(name):
            return sp.Symbol(_plain(name))
        case n.Symbol(name, size, kind):
            if not size.is_scalar:
                return sp.MatrixSymbol(_plain(name), *map(to_sympy, size))
            whole = {"integer": True, "positive": kind == "dimension" or None}
            return sp.Symbol(_plain(name), **(whole if kind != "real" else {}))
        case n.Member(family, indices) if term.is_scalar:
            counts = tuple(map(to_sympy, family.counts))
            return sp.IndexedBase(_plain(family.name), counts)[tuple(map(to_sympy, indices))]
        case n.Entry(base, indices):
            place = [to_sympy(index) - 1 for index in indices]
            pair = place if len(place) == 2 else [0, *place] if base.shape.is_row else [*place, 0]
            return to_sympy(base)[tuple(pair)]
        case n.Identity(order):
            return sp.Identity(to_sympy(order))
        case n.Ones(size) | n.Zeros(size):
            return (sp.OneMatrix if isinstance(term, n.Ones) else sp.ZeroMatrix)(
                *map(to_sympy, size)
            )
        case n.Matrix(rows) if all(cell.is_scalar for row in rows for cell in row):
            return sp.ImmutableMatrix([[to_sympy(cell) for cell in row] for row in rows])
        case n.Add((first, *rest)):
            return sum(map(to_sympy, rest), to_sympy(first))
        case n.Neg(operand):
            return -to_sympy(operand)
        # SymPy multiplies matrices whose symbolic sizes differ, and gives nonsense.
        case n.Mul(factors) if is_well_shaped(term):
            result = sp.S.One
            for factor in factors:
                result *= to_sympy(factor)
                # SymPy keeps a 1×1 matrix apart from a scalar.
                result = sp.Trace(result) if getattr(result, "shape", None) == (1, 1) else result
            return result
        case n.Hadamard(factors) if not term.is_scalar:
            return sp.HadamardProduct(*map(to_sympy, factors))
        case n.Div(top, bottom) if bottom.is_scalar:
            return to_sympy(top) / to_sympy(bottom)
        case n.Pow(base, exponent):
            return to_sympy(base) ** to_sympy(exponent)
        case n.Transpose(operand):
            return to_sympy(operand) if operand.is_scalar else to_sympy(operand).T
        case n.Norm(operand, "2"):
            inner = to_sympy(operand)
            return abs(inner) if operand.is_scalar else sp.sqrt(sp.Trace(inner.T * inner))
        case n.Call("trace" | "det", (argument,)) if argument.is_scalar:
            return to_sympy(argument)
        case n.Call(name, arguments) if name in _CALLS and term.is_scalar:
            return _CALLS[name](*map(to_sympy, arguments))
        case n.Call(name, (argument,)) if name in _CALLS:
            return to_sympy(argument).applyfunc(_CALLS[name])
        case n.Apply(function, arguments, 0) if all(a.is_scalar for a in (term, *arguments)):
            return sp.Function(_plain(function.name))(*map(to_sympy, arguments))
        case n.Cases(branches) if term.is_scalar:
            pieces = (
                (to_sympy(v), True if when is None else to_sympy(when)) for v, when in branches
            )
            return sp.Piecewise(*pieces)
        case n.Indicator(condition):
            return sp.Piecewise((1, to_sympy(condition)), (0, True))
        case n.Sum() | n.Product() | n.Integral() if (
            isinstance(term.domain, n.Range | n.Interval) and term.variable.is_scalar
        ):
            limits = map(to_sympy, (term.variable, term.domain.lower, term.domain.upper))
            return getattr(sp, type(term).__name__)(to_sympy(term.body), tuple(limits))
        case n.Derivative(body, variable) if term.is_scalar:
            return sp.Derivative(to_sympy(body), to_sympy(variable))
        case s.Relation(left, sign, right) if sign in _RELATIONS:
            return _RELATIONS[sign](to_sympy(left), to_sympy(right), evaluate=False)
        case s.And(parts) | s.Or(parts):
            return (sp.And if isinstance(term, s.And) else sp.Or)(*map(to_sympy, parts))
    raise TypeError(f"SymPy has no form for {term}")


def _plain(name: str) -> str:
    """\\sigma is SymPy's "sigma"; a name with an accent stays LaTeX, which SymPy prints as is."""
    name = with_weight(name, False)
    return re.sub(r"[\\{}]", "", name) if re.fullmatch(r"\\?\w+(_\{?\w+\}?)?", name) else name
