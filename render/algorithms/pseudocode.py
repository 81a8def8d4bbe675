"""A function's statements as lines of pseudocode, or its source where that is not possible."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Literal

from render.document import Algorithm, Emphasis, Math, Text, runs
from render.errors import RenderError

Kind = Literal["input", "state", "return", "for", "while", "if", "elif", "else", "end", "code"]
_INNER_KINDS = ("input", "elif", "else", "end")
_KEYWORDS: dict[Kind, tuple[str, str]] = {
    "input": ("Input:", ""),
    "return": ("return", ""),
    "for": ("for", "do"),
    "while": ("while", "do"),
    "if": ("if", "then"),
    "elif": ("else if", "then"),
    "else": ("else", ""),
}


@dataclass(frozen=True)
class Instruction:
    """One line. The text of an `end` is the keyword of the block that it closes."""

    kind: Kind
    text: Text = ""
    depth: int = 0
    number: int = 0

    @property
    def opens_statement(self) -> bool:
        return self.kind == "code" or (self.depth == 0 and self.kind not in _INNER_KINDS)

    @property
    def spelled_out(self) -> Text:
        """The line with its keywords."""
        if self.kind == "end":
            return (Emphasis(f"end {runs(self.text)[0]}", strong=True),)
        before, after = _KEYWORDS.get(self.kind, ("", ""))
        return (
            *((Emphasis(before, strong=True), " ") if before else ()),
            *runs(self.text),
            *((" ", Emphasis(after, strong=True)) if after else ()),
        )


def pseudocode(algorithm: Algorithm) -> list[Instruction]:
    try:
        source = textwrap.dedent(inspect.getsource(algorithm.function))
    except (OSError, TypeError):
        raise RenderError(
            f"the source of the algorithm {algorithm.function!r} is not found"
        ) from None
    lines = _typeset(source, algorithm) or _listing(source)
    unnumbered = sum(line.kind == "input" for line in lines)
    return [replace(line, number=index - unnumbered) for index, line in enumerate(lines, 1)]


def _listing(source: str) -> list[Instruction]:
    return [
        Instruction("code", line.strip(), (len(line) - len(line.lstrip())) // 4)
        for line in source.expandtabs(4).splitlines()
        if line.strip()
    ]


def _typeset(source: str, algorithm: Algorithm) -> list[Instruction] | None:
    """None when latexify is not installed, or the function is beyond it."""
    if find_spec("latexify") is None:
        return None
    from latexify.exceptions import LatexifyError

    from render.algorithms.expressions import NumpyCodegen

    try:
        [function] = ast.parse(source).body
        if not isinstance(function, ast.FunctionDef):
            return None
        latex = NumpyCodegen(algorithm.names, _scalars(function)).visit
        arguments = function.args
        names = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
        inputs = _listed([latex(ast.Name(name.arg)) for name in names])
        header = [Instruction("input", inputs)] if names else []
        return [*header, *_Statements(latex).block(function.body, 0)]
    except (LatexifyError, NotImplementedError, SyntaxError):
        return None


def _scalars(function: ast.FunctionDef) -> set[str]:
    """The names that are annotated as numbers."""
    found = set()
    for node in ast.walk(function):
        match node:
            case ast.arg(name, ast.Name("float" | "int")):
                found.add(name)
            case ast.AnnAssign(ast.Name(name), ast.Name("float" | "int")):
                found.add(name)
    return found


def _listed(formulas: Sequence[str]) -> Text:
    return tuple(run for formula in formulas for run in (", ", Math(formula)))[1:]


class _Statements:
    def __init__(self, latex: Callable[[ast.AST], str]) -> None:
        self._latex = latex

    def block(self, body: Sequence[ast.stmt], depth: int) -> Iterator[Instruction]:
        for statement in body:
            yield from self._statement(statement, depth)

    def _statement(self, node: ast.stmt, depth: int) -> Iterator[Instruction]:
        match node:
            case ast.Expr(ast.Constant(str())) | ast.Pass() | ast.AnnAssign(value=None):
                pass
            case ast.Assign(targets, value):
                sides = [self._bare(side) for side in (*targets, value)]
                yield Instruction("state", (Math(r" \gets ".join(sides)),), depth)
            case ast.AnnAssign(target, _, ast.expr() as value):
                yield from self._statement(ast.Assign([target], value), depth)
            case ast.AugAssign(target, operator, value):
                update = ast.BinOp(target, operator, value)
                yield from self._statement(ast.Assign([target], update), depth)
            case ast.Expr(value):
                yield Instruction("state", (Math(self._latex(value)),), depth)
            case ast.Return(value):
                values = value.elts if isinstance(value, ast.Tuple) else [value] if value else []
                yield Instruction("return", _listed([self._latex(v) for v in values]), depth)
            case ast.Break() | ast.Continue():
                yield Instruction("state", (Emphasis(ast.unparse(node), strong=True),), depth)
            case ast.For(target, values, body, []):
                yield Instruction("for", self._loop(target, values), depth)
                yield from self.block(body, depth + 1)
                yield Instruction("end", "for", depth)
            case ast.While(test, body, []):
                yield Instruction("while", (Math(self._latex(test)),), depth)
                yield from self.block(body, depth + 1)
                yield Instruction("end", "while", depth)
            case ast.If():
                yield from self._branches(node, "if", depth)
                yield Instruction("end", "if", depth)
            case _:
                raise NotImplementedError

    def _branches(self, node: ast.If, kind: Kind, depth: int) -> Iterator[Instruction]:
        yield Instruction(kind, (Math(self._latex(node.test)),), depth)
        yield from self.block(node.body, depth + 1)
        match node.orelse:
            case [ast.If() as following]:
                yield from self._branches(following, "elif", depth)
            case [_, *_]:
                yield Instruction("else", "", depth)
                yield from self.block(node.orelse, depth + 1)

    def _bare(self, node: ast.expr) -> str:
        if isinstance(node, ast.Tuple):
            return r",\ ".join(map(self._latex, node.elts))
        return self._latex(node)

    def _loop(self, target: ast.expr, values: ast.expr) -> Text:
        match target, values:
            case ast.Name("_"), ast.Call(ast.Name("range"), [count]):
                return (Math(self._latex(count)), " rounds")
            case _, ast.Call(ast.Name("range"), [*start, stop]) if len(start) < 2:
                first = self._latex(start[0]) if start else "0"
                last = self._latex(_predecessor(stop))
                return (Math(rf"{self._bare(target)} = {first}, \dots, {last}"),)
        return (Math(rf"{self._bare(target)} \in {self._latex(values)}"),)


def _predecessor(stop: ast.expr) -> ast.expr:
    match stop:
        case ast.Constant(int(value)):
            return ast.Constant(value - 1)
        case ast.BinOp(last, ast.Add(), ast.Constant(1)):
            return last
    return ast.BinOp(stop, ast.Sub(), ast.Constant(1))
