"""NumPy expressions as LaTeX: latexify, taught the notation of linear algebra.

Unaided, latexify prints ``W @ (a * b)`` and ``(W @ a) * b`` alike, and drops keyword arguments.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Mapping

from latexify.codegen.expression_codegen import ExpressionCodegen

from render.algorithms.names import symbol

_MODULES = ("np", "numpy", "linalg", "math", "scipy", "special")
_OPERATORS = {"trace": "tr", "diag": "diag", "det": "det", "maximum": "max", "minimum": "min"}
_FUNCTIONS = ("exp", "log", "sin", "cos", "tanh", "max", "min")
_SCALAR_FUNCTIONS = ("trace", "det", "len", "float", "norm", "sum", "mean")


def _bracketed(latex: str) -> str:
    is_tall = r"\dfrac" in latex or r"\sum" in latex
    return rf"\left({latex}\right)" if is_tall else f"({latex})"


def _transpose(node: ast.expr) -> ast.expr:
    return ast.Attribute(node, "T")


def _inverse(node: ast.expr) -> ast.expr:
    return ast.BinOp(node, ast.Pow(), ast.Constant(-1))


def _called(node: ast.Call) -> tuple[str, list[ast.expr]]:
    """The function's name and arguments; a method's object is its first argument."""
    match node.func:
        case ast.Attribute(ast.Name(owner) | ast.Attribute(attr=owner), name) if owner in _MODULES:
            return name, node.args
        case ast.Attribute(owner_node, name):
            return name, [owner_node, *node.args]
        case ast.Name(name):
            return name, node.args
    return "", node.args


def _plain(node: ast.expr) -> ast.expr:
    """A call that is really a product, transpose or power, as that."""
    if not isinstance(node, ast.Call) or node.keywords:
        return node
    match _called(node):
        case "outer", [left, right]:
            return ast.BinOp(left, ast.MatMult(), _transpose(right))
        case "dot" | "matmul", [left, right]:
            return ast.BinOp(left, ast.MatMult(), right)
        case "solve", [matrix, right]:
            return ast.BinOp(_inverse(matrix), ast.MatMult(), right)
        case "inv", [matrix]:
            return _inverse(matrix)
        case "transpose", [matrix]:
            return _transpose(matrix)
        case "square", [base]:
            return ast.BinOp(base, ast.Pow(), ast.Constant(2))
        case "float" | "asarray" | "copy", [value]:
            return _plain(value)
    return node


class NumpyCodegen(ExpressionCodegen):  # type: ignore[misc]  # latexify has no type information
    def __init__(self, names: Mapping[str, str], scalars: Collection[str] = ()) -> None:
        """A product with one of the `scalars` is written without the entrywise sign."""
        super().__init__(use_math_symbols=True)
        self._names = names
        self._scalars = scalars

    def visit(self, node: ast.AST) -> str:
        return str(super().visit(_plain(node) if isinstance(node, ast.expr) else node))

    def visit_Name(self, node: ast.Name) -> str:
        return self._names.get(node.id) or symbol(node.id)

    def visit_Constant(self, node: ast.Constant) -> str:
        if isinstance(node.value, str):
            raise NotImplementedError
        if isinstance(node.value, float):
            digits, _, exponent = repr(node.value).removesuffix(".0").partition("e")
            factor = "" if digits == "1" else rf"{digits} \times "
            return f"{factor}10^{{{int(exponent)}}}" if exponent else digits
        return str(super().visit_Constant(node))

    def visit_Attribute(self, node: ast.Attribute) -> str:
        if node.attr == "T":
            return self._raised(node.value, r"\top")
        if isinstance(node.value, ast.Name) and node.value.id in _MODULES:
            return r"\infty" if node.attr == "inf" else symbol(node.attr)
        return rf"\operatorname{{{_escaped(node.attr)}}}{_bracketed(self.visit(node.value))}"

    def visit_Subscript(self, node: ast.Subscript) -> str:
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if any(map(_is_new_axis, indices)) and all(
            _is_new_axis(index) or ast.unparse(index) == ":" for index in indices
        ):
            return self._base(node.value)  # It only prepares broadcasting.
        base = self._base(node.value)
        if re.search(r"(?<!\\)_", base) and not base.endswith(")"):
            base = f"({base})"
        return f"{base}_{{{','.join(map(self.visit, indices))}}}"

    def visit_Slice(self, node: ast.Slice) -> str:
        bounds = [node.lower, node.upper, *([node.step] if node.step else [])]
        return "{:}".join(self.visit(bound) if bound else "" for bound in bounds)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> str:
        if isinstance(node.op, ast.USub):
            operand = self.visit(node.operand)
            return "-" + (_bracketed(operand) if _is_sum(node.operand) else operand)
        return str(super().visit_UnaryOp(node))

    def visit_BinOp(self, node: ast.BinOp) -> str:
        match node.op:
            case ast.Add() | ast.Sub():
                right = self.visit(node.right)
                adds = isinstance(node.op, ast.Add)
                if right.startswith("-") or (not adds and _is_sum(node.right)):
                    right = _bracketed(right)
                return f"{self.visit(node.left)} {'+' if adds else '-'} {right}"
            case ast.Div():
                return rf"\dfrac{{{self.visit(node.left)}}}{{{self.visit(node.right)}}}"
            case ast.Pow():
                return self._raised(node.left, self.visit(node.right).replace(r"\dfrac", r"\frac"))
            case ast.Mult() | ast.MatMult():
                return self._product(node)
        return str(super().visit_BinOp(node))

    def visit_Call(self, node: ast.Call) -> str:
        name, arguments = _called(node)
        keywords = {keyword.arg: keyword.value for keyword in node.keywords}
        if name in ("sum", "mean") and len(arguments) == 2:
            arguments, keywords = arguments[:1], {"axis": arguments[1], **keywords}
        match name, arguments, list(keywords):
            case "sum" | "prod", [ast.GeneratorExp()], []:
                return str(super().visit_Call(node))
            case "array", [ast.List()], []:
                return str(super().visit_Call(node))
            case "sum", [value], [] | ["axis"]:
                axis = keywords.get("axis")
                limit = rf"_{{\text{{axis }}{self.visit(axis)}}}" if axis else ""
                summand = self.visit(value)
                return rf"\sum{limit} {_bracketed(summand) if _is_sum(value) else summand}"
            case "mean", [value], ["axis"]:
                operator = (
                    rf"\operatorname{{mean}}_{{\text{{axis }}{self.visit(keywords['axis'])}}}"
                )
                return operator + _bracketed(self.visit(value))
            case "norm", [value], []:
                return rf"\lVert {self.visit(value)} \rVert"
            case "abs", [value], []:
                return rf"\lvert {self.visit(value)} \rvert"
            case "sqrt", [value], []:
                return rf"\sqrt{{{self.visit(value)}}}"
            case "eye" | "identity", [size], []:
                return f"I_{{{self.visit(size)}}}"
            case "zeros" | "ones" | "zeros_like" | "ones_like", [_], []:
                return r"\mathbf{0}" if name.startswith("zeros") else r"\mathbf{1}"
        listed = [self.visit(argument) for argument in arguments]
        listed += [rf"\text{{{_escaped(k or '')}}} = {self.visit(v)}" for k, v in keywords.items()]
        return self._function(node, name) + _bracketed(", ".join(listed))

    def _function(self, node: ast.Call, name: str) -> str:
        if not name or name in self._names:
            return self._names.get(name) or self._base(node.func)
        name = _OPERATORS.get(name, name)
        if name in _FUNCTIONS:
            return f"\\{name}"
        letter = symbol(name)
        return rf"\operatorname{{{_escaped(name)}}}" if letter.startswith(r"\mathit") else letter

    def _base(self, node: ast.expr) -> str:
        """The node as something that a script can attach to."""
        latex = self.visit(node)
        is_simple = isinstance(_plain(node), ast.Name | ast.Constant | ast.Subscript | ast.Call)
        return latex if is_simple and not latex.startswith(r"\sum") else _bracketed(latex)

    def _raised(self, node: ast.expr, exponent: str) -> str:
        base = self._base(node)
        if re.search(r"\^|'_", base) and not base.endswith((")", r"\rVert")):
            base = _bracketed(base)
        return f"{base}^{{{exponent}}}"

    def _product(self, node: ast.BinOp) -> str:
        kind = self._kind(node)
        factors = []
        for is_left, operand in ((True, _plain(node.left)), (False, _plain(node.right))):
            latex = self.visit(operand)
            mixes = kind != "scaling" and bool(self._kinds(operand) - {kind})
            # A sum sign would swallow the next factor, and a minus sign would subtract.
            misleads = _ends_in_sum(operand) if is_left else latex.startswith("-")
            factors.append(_bracketed(latex) if _is_sum(operand) or mixes or misleads else latex)
        left, right = factors
        if kind == "entrywise":
            return rf"{left} \odot {right}"
        # Only for vectors is u @ u both common and not a square.
        if isinstance(node.op, ast.MatMult) and left == right and re.match(r"[a-z]", left):
            left = self._raised(node.left, r"\top")
        if right[0].isdigit():
            return rf"{left} \cdot {right}"
        return rf"{left}\, {right}" if r"\mathit" in left + right else f"{left} {right}"

    def _kind(self, product: ast.BinOp) -> str:
        if isinstance(product.op, ast.MatMult):
            return "matrix"
        is_scaling = self._is_scalar(product.left) or self._is_scalar(product.right)
        return "scaling" if is_scaling else "entrywise"

    def _kinds(self, node: ast.expr) -> set[str]:
        """The kinds of product that stand outside any brackets in the node."""
        match _plain(node):
            case ast.UnaryOp(_, operand):
                return self._kinds(operand)
            case ast.BinOp(left, ast.Mult() | ast.MatMult(), right) as product:
                kind = self._kind(product)
                return self._kinds(left) | self._kinds(right) if kind == "scaling" else {kind}
        return set()

    def _is_scalar(self, node: ast.expr) -> bool:
        match node:
            case ast.Constant():
                return True
            case ast.Name(name):
                return name in self._scalars
            case ast.UnaryOp(_, operand):
                return self._is_scalar(operand)
            case ast.BinOp(left, _, right):
                return self._is_scalar(left) and self._is_scalar(right)
            case ast.Call(keywords=[]):
                name, arguments = _called(node)
                return name in _SCALAR_FUNCTIONS and len(arguments) == 1
        return False


def _is_new_axis(index: ast.expr) -> bool:
    return ast.unparse(index) in ("None", "np.newaxis")


def _escaped(name: str) -> str:
    return name.replace("_", r"\_")


def _is_sum(node: ast.expr) -> bool:
    """Whether the node binds more loosely than a product."""
    node = _plain(node)
    if isinstance(node, ast.BinOp):
        return not isinstance(node.op, ast.Mult | ast.MatMult | ast.Div | ast.Pow)
    return isinstance(node, ast.Compare | ast.BoolOp)


def _ends_in_sum(node: ast.expr) -> bool:
    match _plain(node):
        case ast.BinOp(_, ast.Mult() | ast.MatMult(), last) | ast.UnaryOp(_, last):
            return _ends_in_sum(last)
        case ast.Call() as call:
            return _called(call)[0] in ("sum", "prod")
    return False
