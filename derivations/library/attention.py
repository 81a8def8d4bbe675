"""The backward pass of attention"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    adjoint,
    computation_graph,
    exp,
    finite_differences,
    grad,
    hadamard,
    python_name,
    softmax,
    sqrt,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.problem("Scaled dot-product attention", points=12)
    n, m, d, e = sheet.dimensions("n m d e")
    Q, K, V = sheet.matrix("Q", n, d), sheet.matrix("K", m, d), sheet.matrix("V", m, e)
    with sheet.statement():
        sheet.text(
            r"The rows of $Q \in \mathbb{R}^{n \times d}$ are queries, those of "
            r"$K \in \mathbb{R}^{m \times d}$ are keys, and those of "
            r"$V \in \mathbb{R}^{m \times e}$ are values. Attention scores each query against each "
            "key, takes the softmax of each row of scores, and averages the values with these "
            "weights:"
        )
        S = sheet.define("S", Q * K.T / sqrt(d))
        A = sheet.define("A", softmax(S))
        O = sheet.define("O", A * V)
        sheet.text(r"The loss is some smooth function $\ell$ of the output:")
        L = sheet.define("L", sheet.function("ell", scalar=True)(O))
    generator = np.random.default_rng(0)
    inputs = {
        name: generator.normal(size=size)
        for name, size in zip("QKV", ((2, 4), (3, 4), (3, 5)), strict=True)
    }
    upstream = generator.normal(size=(2, 5))
    values = {**inputs, "O_bar": upstream}

    s, g, ones = sheet.vector("s", m), sheet.vector("g", m), sheet.ones(r"\mathbf{1}", m)
    sheet.part(
        "One row",
        r"Let $s \in \mathbb{R}^m$ be the scores of one query. If the loss has the gradient "
        r"$g \in \mathbb{R}^m$ in their softmax, what is its gradient in $s$?",
        points=4,
    )
    sheet.text(
        r"With the exponential taken element-wise and the vector of ones $\mathbf{1}$, the softmax "
        "is"
    )
    Z = sheet.define("Z", ones.T * exp(s))
    a = sheet.define("a", exp(s) / Z)
    sheet.text(r"To first order the loss changes as $g^\top a$ does, for a fixed $g$:")
    row = sheet.derive(grad(g.T * a, s)).apply(rules.unfold(a), rules.differentiate)
    row.attempt(rules.expand).apply(rules.fold(a)).conclude()
    scores, pull = generator.normal(size=(2, 4))
    sheet.check(
        "Finite differences of one softmax",
        sheet.numpy(row.result)(s=scores, g=pull),
        finite_differences(lambda s: np.average(pull, weights=np.exp(s)), scores),
        tolerance=1e-7,
    )

    sheet.part(
        "All the gradients",
        "From the gradient of $L$ in $O$, find its gradients in $Q$, $K$ and $V$.",
        points=5,
    )
    sheet.text(
        r"The softmax passes back each row as in (a); a product with $\mathbf{1}$ sums each row."
    )
    sheet.figure(computation_graph(sheet, O, [Q, K, V]), "The computation graph of attention.")
    for name, rule in sheet.backpropagate(L, [Q, K, V], given=[O]).items():
        values[python_name(name.name)] = sheet.numpy(rule)(**values)
    sheet.check(
        "Finite differences through a loop over the queries",
        np.concatenate([np.ravel(values[f"{name}_bar"]) for name in inputs]),
        np.concatenate([measure(inputs, name, upstream).ravel() for name in inputs]),
        tolerance=1e-7,
    )

    sums = hadamard(adjoint(A), A) * ones
    sheet.part(
        "Saving memory",
        f"Show that the row sums ${sums}$ can be found without any $n \\times m$ matrix.",
        points=3,
    )
    sheet.text("The row sums of an element-wise product are the diagonal of a matrix product:")
    cheap = sheet.derive(sums).apply(rules.row_products).use(sheet.recall(adjoint(A)))
    cheap.apply(rules.fold(O), rules.row_products).conclude()
    sheet.text(
        "With these sums known beforehand, each block of the gradient in $S$ needs only the same "
        "block of $A$, which can be recomputed instead of stored."
    )
    sheet.check(
        "Finite differences of the loss as each row of the weights is scaled",
        sheet.numpy(cheap.result)(**values),
        finite_differences(lambda c: np.sum(upstream * c[:, None] * attend(**inputs)), np.ones(2)),
        tolerance=1e-7,
    )


def attend(Q: Array, K: Array, V: Array) -> Array:
    return np.array([np.average(V, axis=0, weights=np.exp(K @ q / len(q) ** 0.5)) for q in Q])


def measure(inputs: dict[str, Array], name: str, upstream: Array) -> Array:
    return finite_differences(
        lambda value: np.sum(upstream * attend(**{**inputs, name: value})), inputs[name]
    )
