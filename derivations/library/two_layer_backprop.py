"""Backpropagation through two layers"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    adjoint,
    computation_graph,
    finite_differences,
    grad,
    norm,
    python_name,
)

Array = NDArray[np.float64]
Activation = Callable[[Array], Array]


def write(sheet: Sheet) -> None:
    sheet.problem("A network with one hidden layer", points=10)
    d, m, K = sheet.dimensions("d m K")
    x, t, phi = sheet.vector("x", d), sheet.vector("t", K), sheet.function("phi")
    W1, b1 = sheet.matrix("W_1", m, d), sheet.vector("b_1", m)
    W2, b2 = sheet.matrix("W_2", K, m), sheet.vector("b_2", K)
    with sheet.statement():
        sheet.text(
            r"A network maps an input $x \in \mathbb{R}^d$ through $m$ hidden units to $K$ "
            r"outputs, which should match a target $t \in \mathbb{R}^K$. Its parameters are "
            r"$W_1 \in \mathbb{R}^{m \times d}$, $b_1 \in \mathbb{R}^m$, "
            r"$W_2 \in \mathbb{R}^{K \times m}$ and $b_2 \in \mathbb{R}^K$, and the activation "
            r"function $\phi$ acts element-wise:"
        )
        z = sheet.define("z", W1 * x + b1)
        h = sheet.define("h", phi(z))
        y = sheet.define("y", W2 * h + b2)
        L = sheet.define("L", Fraction(1, 2) * norm(y - t) ** 2)

    generator = np.random.default_rng(0)
    sizes = {"W_1": (4, 3), "b_1": (4,), "W_2": (2, 4), "b_2": (2,)}
    parameters = {name: generator.normal(size=size) for name, size in sizes.items()}
    example = {"x": generator.normal(size=3), "t": generator.normal(size=2)}
    measured = np.concatenate([measure({**parameters, **example}, name) for name in sizes])
    values: dict[str, Any] = {
        **parameters,
        **example,
        "phi": np.tanh,
        "phi_prime": lambda a: np.cosh(a) ** -2,
    }

    i, j, k = map(sheet.index, "ijk")
    sheet.part(
        "One weight",
        f"Express the derivative of $L$ by the weight ${W1[k, j]}$ through its derivatives by the "
        "entries of $z$.",
        points=3,
    )
    sheet.text(
        r"With the Kronecker delta $\delta_{ik}$, which is 1 if $i = k$ and 0 otherwise, the "
        "weight moves just one entry of $z$:"
    )
    moved = sheet.derive(grad(z[i], W1[k, j])).apply(
        rules.unfold, rules.write_out_entries(sheet.index("l"))
    )
    moved.apply(rules.differentiate)
    sheet.text("It reaches the loss only through $z$, so")
    sheet.derive(grad(L, W1[k, j])).apply(rules.chain_rule(z)).use(moved).apply(
        rules.sift
    ).conclude()
    sheet.text(
        "These are the entries of an outer product: the gradient in a weight matrix is the "
        "gradient in the layer’s output times its transposed input."
    )

    sheet.part("The backward pass", "Find the gradients of $L$ in all the parameters.", points=5)
    sheet.text(r"Each layer works as in (a). Write $\odot$ for the element-wise product.")
    sheet.figure(computation_graph(sheet, L, [x, t]), "The computation graph of the loss.")
    for name, rule in sheet.backpropagate(L, [W1, b1, W2, b2]).items():
        values[python_name(name.name)] = sheet.numpy(rule)(**values)
    sheet.algorithm(gradients, "The forward and the backward pass")
    sheet.check(
        "The derived rules, against finite differences of the loss with tanh units",
        np.concatenate([np.ravel(values[python_name(adjoint(p).name)]) for p in (W1, b1, W2, b2)]),
        measured,
        tolerance=1e-7,
    )
    computed = gradients(**parameters, **example, phi=np.tanh, phi_prime=values["phi_prime"])
    sheet.check(
        "The algorithm, against the same finite differences",
        np.concatenate([gradient.ravel() for gradient in computed]),
        measured,
        tolerance=1e-7,
    )

    sheet.part(
        "Starting from zero",
        "Write the gradient in $W_1$ without other gradients. What if training starts with "
        "zero weights in the second layer?",
        points=2,
    )
    sheet.text("Substituting the rules into one another,")
    first = sheet.recall(adjoint(W1))
    for symbol in (z, h, y):
        first.use(sheet.recall(adjoint(symbol)))
    first.conclude()
    sheet.text(
        "The error reaches the first layer only through $W_2$. While that is zero, the first "
        "layer does not move."
    )
    sheet.check(
        "The same finite differences",
        np.ravel(sheet.numpy(first.result)(**values)),
        measure({**parameters, **example}, "W_1"),
        tolerance=1e-7,
    )


def gradients(
    x: Array,
    t: Array,
    W_1: Array,
    b_1: Array,
    W_2: Array,
    b_2: Array,
    phi: Activation,
    phi_prime: Activation,
) -> tuple[Array, Array, Array, Array]:
    z = W_1 @ x + b_1
    h = phi(z)
    y_bar = W_2 @ h + b_2 - t
    z_bar = (W_2.T @ y_bar) * phi_prime(z)
    W_bar_1 = np.outer(z_bar, x)
    b_bar_1 = z_bar
    W_bar_2 = np.outer(y_bar, h)
    b_bar_2 = y_bar
    return W_bar_1, b_bar_1, W_bar_2, b_bar_2


def loss(x: Array, t: Array, W_1: Array, b_1: Array, W_2: Array, b_2: Array) -> float:
    return float(np.sum((W_2 @ np.tanh(W_1 @ x + b_1) + b_2 - t) ** 2) / 2)


def measure(inputs: dict[str, Array], name: str) -> Array:
    return finite_differences(lambda value: loss(**{**inputs, name: value}), inputs[name]).ravel()
