import ast

import numpy as np
import pytest

from render import Algorithm, RenderError
from render.algorithms import pseudocode as module
from render.algorithms.names import symbol
from render.algorithms.pseudocode import pseudocode
from render.latex.text import latex_text


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("W_2", "W_{2}"),
        ("b2", "b_{2}"),
        ("lambda_", r"\lambda"),
        ("z_bar", r"\bar{z}"),
        ("W_2_bar", r"\bar{W}_{2}"),
        ("phi_prime", r"\phi'"),
        ("u_new", r"u_{\text{new}}"),
        ("step_size", r"\mathit{step\_size}"),
    ],
)
def test_names(name, latex):
    assert symbol(name) == latex


@pytest.mark.parametrize(
    ("python", "latex"),
    [
        ("W @ (a * b)", r"W (a \odot b)"),
        ("(W @ a) * b", r"(W a) \odot b"),
        ("-(a * b) @ W", r"(-a \odot b) W"),
        ("2 * (W @ a) * b", r"(2 W a) \odot b"),
        ("W @ a @ b", "W a b"),
        ("2 * a * b", r"2 a \odot b"),
        ("eta * (a - b)", r"\eta (a - b)"),
        ("a * -b", r"a \odot (-b)"),
        ("a - (b - c)", "a - (b - c)"),
        ("(A @ B).T", r"(A B)^{\top}"),
        ("A.T ** 2", r"(A^{\top})^{2}"),
        ("x_star ** 2", "(x^{*})^{2}"),
        ("(-a) ** 2", "(-a)^{2}"),
        ("u @ u", r"u^{\top} u"),
        ("np.outer(a + b, c * d)", r"(a + b) (c \odot d)^{\top}"),
        ("np.linalg.inv(X.T @ X)", r"(X^{\top} X)^{-1}"),
        ("np.linalg.solve(A + np.eye(n), b)", "(A + I_{n})^{-1} b"),
        ("np.linalg.norm(x) ** 2", r"\lVert x \rVert^{2}"),
        ("np.sum(a + b, axis=0)", r"\sum_{\text{axis }0} (a + b)"),
        ("X.sum(1)", r"\sum_{\text{axis }1} X"),
        ("np.sum(a) * b", r"\left(\sum a\right) b"),
        ("np.sum(a) ** 2", r"\left(\sum a\right)^{2}"),
        ("X.mean(axis=1)", r"\operatorname{mean}_{\text{axis }1}(X)"),
        ("np.var(X, ddof=1)", r"\operatorname{var}(X, \text{ddof} = 1)"),
        ("np.maximum(z, 0.0)", r"\max(z, 0)"),
        ("W_1[i, :]", "(W_{1})_{i,{:}}"),
        ("m[:, None] * X", r"m \odot X"),
        ("variance", r"\sigma^2"),
        ("variance ** 2", r"(\sigma^2)^{2}"),
    ],
)
def test_expressions(python, latex):
    pytest.importorskip("latexify")
    from render.algorithms.expressions import NumpyCodegen

    codegen = NumpyCodegen({"variance": r"\sigma^2"}, {"eta"})
    assert codegen.visit(ast.parse(python, mode="eval").body) == latex


def descend(A, x, eta: float, T):
    """Not shown."""
    for t in range(1, T + 1):
        x -= eta * A @ x
        if t > 9:
            break
    return x, np.linalg.norm(x)


def test_statements():
    pytest.importorskip("latexify")
    lines = pseudocode(Algorithm(descend))
    assert [(line.number, line.depth, latex_text(line.spelled_out)) for line in lines] == [
        (0, 0, r"\textbf{Input:} $A$, $x$, $\eta$, $T$"),
        (1, 0, r"\textbf{for} $t = 1, \dots, T$ \textbf{do}"),
        (2, 1, r"$x \gets x - \eta A x$"),
        (3, 1, r"\textbf{if} $t > 9$ \textbf{then}"),
        (4, 2, r"\textbf{break}"),
        (5, 1, r"\textbf{end if}"),
        (6, 0, r"\textbf{end for}"),
        (7, 0, r"\textbf{return} $x$, $\lVert x \rVert$"),
    ]


def test_without_latexify_the_source_is_listed(monkeypatch):
    monkeypatch.setattr(module, "find_spec", lambda name: None)
    lines = pseudocode(Algorithm(descend))
    assert (lines[3].kind, lines[3].depth, lines[3].text) == ("code", 2, "x -= eta * A @ x")


def test_a_function_with_no_source_is_an_error():
    with pytest.raises(RenderError, match="source of the algorithm"):
        pseudocode(Algorithm(len))
