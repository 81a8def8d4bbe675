import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from derivations.cli import app
from derivations.cli.outputs.plain import plain
from derivations.jobs.show import QuestionError, show

DATA = r"X \in \mathbb{R}^{N \times d}"
POINTS = [r"w \in \mathbb{R}^d", r"x_i \in \mathbb{R}^d"]
SCORES = r"z \in \mathbb{R}^K"
DEFINITE = r"A \in \mathbb{R}^{d \times d} is symmetric positive definite"
NORMAL = r"x \sim \mathcal{N}(\mu, \sigma^2)"


@pytest.mark.parametrize(
    ("expression", "assume", "result"),
    [
        (r"\nabla_w \left[ \frac12 \|Xw - y\|^2 \right]", [DATA], "Xᵀ (X w - y)"),
        (r"\nabla_w L", [DATA, r"L = \|Xw\|^2"], "2 Xᵀ X w"),
        (
            r"\nabla_w \sum_{i=1}^N \log(1 + \exp(-y_i w^\top x_i))",
            POINTS,
            "-∑_{i=1}^N yᵢ σ(-yᵢ wᵀ xᵢ) xᵢ",
        ),
        (
            r"\nabla_z \left[ -\sum_k y_k \log \operatorname{softmax}(z)_k \right]",
            [SCORES, r"\sum_k y_k = 1"],
            "softmax(z) - y",
        ),
        (r"\nabla_z [\log \sum_j e^{z_j} - z_c]", [SCORES], "softmax(z) - I_{:,c}"),
        (r"\nabla_w \sum_{j=1}^d |w_j|", [], "sign(w)"),
        (
            r"\nabla_a \sum_i \sum_j a_i a_j y_i y_j x_i^\top x_j",
            [r"a \in \mathbb{R}^N", POINTS[1]],
            "2 (y ⊙ (x xᵀ (y ⊙ a)))",
        ),
        (r"\nabla_x^2 [x^\top A x]", [DEFINITE], "2 A"),
        (r"\nabla_\mu \log \mathcal{N}(x \mid \mu, A)", [DEFINITE], "A⁻¹ (x - μ)"),
        (r"\operatorname{Var}(a x + b)", [NORMAL], "a² σ²"),
        (r"\mathbb{E}[a x]", [r"\mathbb{E}[x] = m"], "a m"),
        (r"\int_{-\infty}^\infty e^{-a x^2} \, dx", ["a > 0"], "√(π/a)"),
        (r"\min_x (x^2 - 2 a x)", [], "-a²"),
        (r"\frac{d}{dx} \log g(x)", ["g(x) = a e^{b x}", "a > 0"], "b"),
        (
            r"\nabla_w \log \det \operatorname{diag}(\exp(w))",
            POINTS[:1],
            "1",
        ),
        ("x^2 = 4", [], "x = -2 or x = 2"),
        (r"\nabla_b (y - Xb)'(y - Xb)", [DATA], "-2 Xᵀ (y - X b)"),
        (r"\nabla_w \frac{w^\top a}{\|w\|}", POINTS[:1], "(1/‖w‖) (a - (wᵀ a/‖w‖²) w)"),
        (r"\frac{d}{ds} [b^\top (A + s I)^{-1} b]", [DEFINITE, "s > 0"], "-bᵀ (A + s I)⁻² b"),
    ],
)
def test_results(expression, assume, result):
    shown = show(expression, assume=assume)
    assert plain(shown.result) == result
    assert all(step.judgement.holds for step in shown.answer.steps)


@pytest.mark.parametrize(
    ("objective", "option", "assume", "result"),
    [
        (r"f(x) = \frac12 x^\top A x - b^\top x", {"minimize": "x"}, [DEFINITE], "A⁻¹ b"),
        (r"\|Y - XW\|_F^2", {"minimize": "W"}, [DATA], "(Xᵀ X)⁻¹ Xᵀ Y"),
        (r"\theta^k (1 - \theta)^{n - k}", {"maximize": r"\theta"}, ["0 < k < n"], "k/n"),
        (r"\log \sigma^2 + \frac{s}{\sigma^2}", {"minimize": r"\sigma^2"}, ["s > 0"], "s"),
        (
            r"\log \det S + \operatorname{tr}(S^{-1} A)",
            {"minimize": "S"},
            [DEFINITE],
            "A",
        ),
        (
            r"\epsilon e^\alpha + (1 - \epsilon) e^{-\alpha}",
            {"minimize": r"\alpha"},
            [r"0 < \epsilon < 1"],
            "1/2 log ((1 - ε)/ε)",
        ),
        ("(x - a)^2", {"minimize": "x"}, [r"x \geq 0"], "max(a, 0)"),
        (r"k \log \pi + m \log(1 - \pi)", {"maximize": r"\pi"}, ["k > 0", "m > 0"], "k/(k + m)"),
        (r"\frac{1}{s} + n s", {"minimize": "s"}, ["s > 0", "n > 0"], "1/√n"),
        (
            r"g^\top x + \frac{1}{2 c} (x - z)^\top A (x - z)",
            {"minimize": "x"},
            [DEFINITE, "c > 0"],
            "z - c A⁻¹ g",
        ),
        (
            r"\|y - \operatorname{diag}(w) x\|^2 + \|w\|^2",
            {"minimize": "w"},
            POINTS[:1],
            "(I + diag(x ⊙ x))⁻¹ (x ⊙ y)",
        ),
        ("3x^4 - 4x^3 - 12x^2", {"minimize": "x"}, [], "2"),
        (r"\|w\|^2", {"minimize": "w"}, [DATA, "X has full row rank", "Xw = y"], "Xᵀ (X Xᵀ)⁻¹ y"),
    ],
)
def test_optima(objective, option, assume, result):
    assert plain(show(objective, assume=assume, **option).result) == result


@pytest.mark.parametrize(
    ("objective", "assume", "cause"),
    [
        ("-x^2", [], "not convex"),
        ("x^3 - 3x", [], "no global minimum"),
        (r"x^2 + \frac{2}{x}", [], "pole"),
        ("2x", [], "no stationary point"),
        ("e^x + x^2", [], "closed form"),
        ("(x - 1)^2", ["x > 2"], "hypothes"),
        (r"\|x - a\|^2", [r"x \in \mathbb{R}^d", r"\|x\| \leq r"], "hypothesis"),
        (r"x^\top A x - b^\top x", [r"A \in \mathbb{R}^{d \times d} is symmetric"], "convex"),
    ],
)
def test_no_minimiser_is_claimed_without_an_argument(objective, assume, cause):
    shown = show(objective, assume=assume, minimize="x")
    assert (shown.result, shown.numpy) == (None, None)
    assert cause in shown.answer.failure.cause
    assert shown.answer.steps


def test_a_result_that_the_judge_refutes_is_withheld(monkeypatch):
    from derivations.rules import slopes

    monkeypatch.setitem(slopes._SLOPES, "sinh", lambda x, y: y)
    shown = show(r"\frac{d}{dx} \sinh x")
    assert shown.result is None
    assert "is false" in shown.answer.failure.cause


def test_a_bounded_pi_is_a_variable():
    shown = show(r"\frac{d}{dx} [\pi x^2]", assume=[r"0 < \pi < 1"])
    assert "def result(pi, x)" in shown.numpy


def test_an_assumed_inverse_brings_the_sizes_that_it_needs():
    shapes = [DATA, r"B \in \mathbb{R}^{k \times m}", r"W \in \mathbb{R}^{d \times k}"]
    shown = show(r"\|X W B - C\|_F^2", assume=shapes, minimize="W")
    assert {r"N \geq d", r"m \geq k"} <= set(shown.assumed)
    assert all(step.judgement.holds for step in shown.answer.steps)


def test_what_is_assumed_or_ignored_is_said():
    shown = show(r"\|Xw - y\|^2", assume=[DATA, "y is splendid"], minimize="w")
    assert r"X^{\top} X \text{ is invertible}" in shown.assumed
    assert any("--assume 2" in line for line in shown.assumed)


@pytest.mark.parametrize(
    ("expression", "options", "marked", "cause"),
    [
        (r"\|Xw - w\|^2 + 1", {"assume": [DATA, POINTS[0]]}, "Xw - w", "shapes do not fit"),
        (r"\nabla_w \|Xw - (y\|^2", {}, "(", "never closed"),
        (r"\nabla_v \|Xw\|^2", {"assume": [DATA]}, "v", "not a variable"),
        (r"\|Xw\|^2", {"minimize": "v"}, "v", "it has X, w"),
        ("x^2", {"minimize": "x", "assume": ["x > (0"]}, "(", "never closed"),
        (r"\nabla_w w^\top X w", {"assume": [DATA, POINTS[0]]}, r"w^\top X w", "cannot multiply"),
        (r"\frac{1}{2 x + 1", {"minimize": "x"}, "{", "never closed"),
        ("x^2 =", {"solve": "x"}, "=", "side"),
    ],
)
def test_bad_input_is_pointed_at(expression, options, marked, cause):
    with pytest.raises(QuestionError, match=cause) as raised:
        show(expression, **options)
    error = raised.value
    assert error.line[error.span.start : error.span.end] == marked


def run(*arguments):
    return CliRunner().invoke(app, ["show", *arguments])


RIDGE = [r"\|Xw - y\|^2 + \lambda \|w\|^2", "--minimize", "w", "--assume", DATA]
RIDGE += ["--assume", r"\lambda > 0"]


def test_the_numpy_module_solves_ridge_regression():
    module = {}
    exec(run(*RIDGE, "--format", "numpy").stdout, module)
    draws = np.random.default_rng(0)
    X, y = draws.normal(size=(5, 3)), draws.normal(size=5)
    expected = np.linalg.lstsq(np.vstack([X, 2 * np.eye(3)]), np.r_[y, 0, 0, 0])[0]
    np.testing.assert_allclose(module["result"](X=X, y=y, lambda_=4), expected)


def test_json_and_latex():
    data = json.loads(run(*RIDGE, "--format", "json").stdout)
    assert data["result"] == r"(X^{\top} X + \lambda I)^{-1} X^{\top} y"
    assert all({"part", "verdict", "rule", "latex"} <= step.keys() for step in data["steps"])
    latex = run(*RIDGE, "--format", "latex").stdout
    assert data["result"] in latex
    assert r"\eqref{eq:1-1}" in latex
    assert r"\label{eq:1-1}" in latex


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["-(x - 1)^2", "--maximize", "x"], 0),
        (["-x^2", "--minimize", "x"], 1),
        (["x^2 < 1", "--format", "numpy"], 1),
        ([""], 2),
        (["x + y = 1"], 2),
        (["x^2", "--solve", "x"], 2),
        (["x^2", "--minimize", "x", "--maximize", "x"], 2),
        (["x^2", "--minimise", "x"], 2),
    ],
)
def test_exit_status(arguments, status):
    result = run(*arguments)
    assert result.exit_code == status
    assert isinstance(result.exception, SystemExit | None)
    assert ("Result:" in result.stdout) == (status == 0)


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{a + b}{2 c} x", "((a + b)/(2 c)) x"),
        (r"\log \frac{p}{1 - p}", "log (p/(1 - p))"),
        (r"\left( \Sigma^{-1} \right)_{ij}", "(Σ⁻¹)ᵢⱼ"),
        (r"\frac{\partial f}{\partial \theta}", "∂f/∂θ"),
    ],
)
def test_plain_text_keeps_the_grouping(latex, text):
    assert plain(latex) == text


MANUAL = (Path(__file__).parents[2] / "docs" / "show.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\| `(.+?)` \|(?: `(--.+?)`)? \| `(.+?)` \|$", MANUAL, re.MULTILINE)


@pytest.mark.parametrize(("expression", "options", "result"), EXAMPLES)
def test_the_examples_of_the_manual(expression, options, result):
    data = json.loads(run(expression, *shlex.split(options), "--format", "json").stdout)
    assert plain(data["result"]) == result


def test_the_session_and_the_code_of_the_manual():
    assert len(EXAMPLES) > 5
    command, output = re.search(r"\$ derive show (.*?)\n(.*?)```", MANUAL, re.DOTALL).groups()
    assert run(*shlex.split(command)).stdout == output
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
