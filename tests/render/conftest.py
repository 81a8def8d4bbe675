"""A realistic sheet that has every kind of block."""

import io
import shutil
import subprocess

import numpy as np
import pypdf
import pytest

from render import (
    Algorithm,
    Axis,
    Band,
    Chain,
    Comment,
    Curve,
    Document,
    Edge,
    Emphasis,
    Figure,
    Graph,
    Guide,
    Heading,
    Line,
    Node,
    Note,
    Panel,
    Paragraph,
    Plot,
    Point,
    Region,
    Result,
    Statement,
    Table,
    prose,
)

AWKWARD = r"""R&D 50% a_b #1 $5 {x} <b> ~ ^ \ "q" it's -- café Łódź – — [z]"""


def backward(W, V, x, z, h, r, y_bar, phi_prime):
    """Gradients of a residual block."""
    r_bar = y_bar * phi_prime(r)
    V_bar = np.outer(r_bar, h)
    h_bar = V.T @ r_bar + y_bar
    z_bar = h_bar * phi_prime(z)
    return V_bar, np.outer(z_bar, x)


def em(X, u, sigma: float, T):
    for _ in range(T):
        m = X @ u / (sigma**2 + u @ u)
        s = m**2 + sigma**2 / (sigma**2 + u @ u)
        u_new = X.T @ m / np.sum(s)
        if np.linalg.norm(u_new - u) < 1e-9:
            break
        u = u_new
    return u


def residual_graph(blocks):
    nodes, edges = [Node("h0", "x", "input")], []
    for k in range(1, blocks + 1):
        nodes += [Node(f"W{k}", f"W_{k}", "parameter"), Node(f"b{k}", f"b_{k}", "parameter")]
        nodes += [
            Node(f"z{k}", f"z_{k}"),
            Node(f"h{k}", f"h_{k}", "output" if k == blocks else "hidden"),
        ]
        edges += [Edge(source, f"z{k}") for source in (f"h{k - 1}", f"W{k}", f"b{k}")]
        edges += [Edge(f"z{k}", f"h{k}"), Edge(f"h{k - 1}", f"h{k}", emphasised=True)]
    return Graph(tuple(nodes), tuple(edges))


def network():
    nodes = [Node(f"x{i}", f"x_{i}", "input") for i in (1, 2)]
    nodes += [Node(f"h{j}", f"h_{j}") for j in (1, 2, 3, 4)]
    nodes += [Node(f"y{i}", f"y_{i}", "output") for i in (1, 2)]
    pairs = [(i, j) for i in (1, 2) for j in (1, 2, 3, 4)]
    edges = [Edge(f"x{i}", f"h{j}", "-1" if (i + j) % 2 else "1") for i, j in pairs]
    edges += [Edge(f"h{j}", f"y{i}", "-" * (i * j % 2) + r"\frac{1}{2}") for i, j in pairs]
    return Graph(tuple(nodes), tuple(edges))


def plots():
    q = np.linspace(0, 1, 101)
    line, bend = 1 - q, (1 - q) ** 3 / (q**3 + (1 - q) ** 3)
    first, second = Curve(q, line, prose("$p = 1 - q$")), Curve(q, bend, "three copies", "dashed")
    gap = Region(q, line, bend, "they disagree")
    axes = {"x": Axis(prose("$q$")), "y": Axis(prose("$p$"), (0, 1))}
    three = Plot(
        (
            Panel((first,), title="One copy", **axes),
            Panel((second,), title="Three copies", **axes),
            Panel((first, second, gap, Point(0.5, 0.5, prose(r"$(\frac12, \frac12)$"))), **axes),
        )
    )
    t = np.linspace(-4, 4, 161)
    marks = (
        Curve(t, 1 / (1 + np.exp(t)), prose(r"$\sigma(-t)$")),
        Curve(t, np.exp(-t), prose("$e^{-t}$")),
        Band(-1, 1, "abstain"),
        Guide("y", 0.27, prose("$c$")),
        Guide("x", 1, prose("$t^*$")),
        Note(2.6, 0.7, prose("say $+1$")),
    )
    one = Plot(
        (Panel(marks, Axis(prose(r"$\mathbf{w}^\top \mathbf{x}$")), Axis("cost", (0, 1.1))),)
    )
    return three, one


def trace(words):
    return rf"\operatorname{{tr}}\left({words}\right)"


def long_chain():
    residual = r"Y - A B C - m \mathbf{1}^\top"
    sides = ("Y", "A B C", r"m \mathbf{1}^\top")
    transposes = (r"Y^\top", r"C^\top B^\top A^\top", r"\mathbf{1} m^\top")
    terms = [
        ("- " if (i == 0) != (j == 0) else "+ ", f"{left} {right}")
        for i, left in enumerate(transposes)
        for j, right in enumerate(sides)
    ]
    inside = " ".join(sign + words for sign, words in terms)[2:]
    spread = " ".join(sign + trace(words) for sign, words in terms)[2:]
    lines = (
        Line(
            trace(rf"\changed{{\left({residual}\right)^\top}} \left({residual}\right)"),
            left=rf"\left\| {residual} \right\|_F^2",
            reason="norm as a trace",
            label="loss:trace",
            rule="norm_as_trace",
            verdict="proved",
            substeps=(Line(r"\sum_{i,j} R_{ij}^2", left=r"\|R\|_F^2", reason="entry by entry"),),
        ),
        Line(trace(rf"\changed{{{inside}}}"), reason="multiply out", verdict="proved"),
        Line(spread, reason=prose(r"$\operatorname{tr}$ is linear"), verdict="tested"),
        Line(
            trace(r"Y^\top Y") + r" \changed{- 2 m^\top Y \mathbf{1}} + N m^\top m + \text{const}",
            reason=prose(
                r"a trace is unchanged by transposition and by rotation, and $\mathbf{1}^\top "
                r"\mathbf{1} = N$, so the mixed terms pair up as in \eqref{loss:trace}"
            ),
            label="loss:short",
        ),
    )
    return Chain(lines, "loss")


@pytest.fixture(scope="session")
def sheet():
    three, one = plots()
    joint = r"P\left(X_1 = 1, X_2 = 0, X_3 = 0, X_4 = 0, X_5 = 1 \,\middle|\, C = 1\right)"
    factors = " ".join(rf"P(X_{{{i}}} = 1 \mid C = 1)" for i in range(1, 8))
    wide = " + ".join(f"a_{{{i}}} x^{{{i}}}" for i in range(16))
    statements = (
        Line(r"(1 - p)(1 - q)", r"\geq", "p q", "compare the joints"),
        Line(r"p q \geq \changed{1 - p - q + p q}", r"\iff", reason="multiply out"),
        Line(r"p \geq 1 - q", r"\iff", reason=prose("solve for $p$"), boxed=True, label="rule"),
    )
    gradient = (
        Line(r"2 N m - 2 Y \mathbf{1}", left=r"\nabla_m L", reason="term by term"),
        Line(r"\frac{SECRET}{N}", left="m", reason="set it to zero", blank=True),
        Line(r"\frac{1}{N} \sum_{i=1}^N y^{(i)}", reason="column by column", boxed=True),
    )
    cases = r"\begin{cases} +1 & \text{if } t > t^* \\ D & \text{otherwise} \end{cases}"
    check = "Minimised the loss numerically from twenty random starts and compared the optimum "
    blocks = (
        Heading("Problem 1: Repeated features", points=6),
        Statement(
            (
                Paragraph(prose("A classifier sees features $X_1, X_2$ and a class $C$. " * 3)),
                Chain((Line("p", left=r"P(X_1 = 1 \mid C = 1)", numbered=False),)),
                Paragraph("Find its rule."),
            )
        ),
        Heading("(a) The decision rule", 2, 1),
        Paragraph((Emphasis("Given the class"), ", the features are independent:")),
        Chain((Line(factors, left=joint, reason="independence"), Line("p^7", reason="substitute"))),
        Chain(statements, "rule"),
        Paragraph(prose(r"Rule \eqref{rule} is a line in the plane of $q$ and $p$.")),
        Figure("boundaries", three, prose("The boundaries, and where they differ for $q < 1$.")),
        Heading("(b) Abstaining", 2),
        Result(rf"a^* = {cases}", "action", "proved"),
        Figure("costs", one, "The cost of each action."),
        Heading("Problem 2: A factorised model"),
        Paragraph("Write the loss with traces."),
        Comment("assume: A\nis square"),
        long_chain(),
        Paragraph(prose(r"Now differentiate \eqref{loss:short}, with $\bar{y}$ the mean.")),
        Chain(gradient),
        Paragraph(prose(f"A long formula in prose, $({wide})$, and wide ones in displays:")),
        Result(f"f(x) = {wide} + {wide}"),
        Chain((Line(rf"\frac{{{wide}}}{{2}}", left="g", reason="halve"),)),
        Heading("Problem 3: Networks"),
        Figure("block", residual_graph(2), "One residual block."),
        Comment("Alone between two frames."),
        Figure("blocks", residual_graph(6), "Three residual blocks."),
        Figure("network", network(), "A network with its weights."),
        Algorithm(backward, "The backward pass"),
        Algorithm(em, prose("EM for $u$")),
        Heading(AWKWARD),
        Paragraph(AWKWARD + " αβΓ x₁ ≤ ȳ"),
        Table(
            ("Part", "Check", "Error", "Verdict"),
            tuple(
                (f"{k}a", check * (1 + k % 2), prose(r"$3 \times 10^{-9}$"), "proved")
                for k in range(14)
            ),
            "Checks with NumPy.",
            "llrl",
        ),
    )
    return Document(
        "Models & losses", blocks, "Worked solutions", "Machine Learning", "Autumn term"
    )


@pytest.fixture(scope="session")
def awkward():
    return AWKWARD


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles one of some files, and gives the log and the PDF."""
    if shutil.which("pdflatex") is None:
        pytest.skip("TeX is not installed")

    def run(files, name):
        for path, content in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_bytes(content)
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", f"{name}.tex"]
        finished = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=200)
        log = finished.stdout.decode(errors="replace")
        assert finished.returncode == 0, log[-1500:]
        return log, (tmp_path / f"{name}.pdf").read_bytes()

    return run


@pytest.fixture(scope="session")
def pages():
    return lambda pdf: pypdf.PdfReader(io.BytesIO(pdf)).pages
