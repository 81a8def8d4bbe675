"""Backpropagation through residual blocks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from derivations.sheet import (
    Sheet,
    Symbol,
    Term,
    computation_graph,
    finite_differences,
    python_name,
)

Array = NDArray[np.float64]
Activation = Callable[[Array], Array]


class Block(NamedTuple):
    """The letters of one block: output = φ(inner) + input, where inner = weights input + bias."""

    weights: str
    bias: str
    inner: str
    output: str


TWO_BLOCKS = Block("W", "b", "z", "h"), Block("V", "c", "r", "y")


def write(sheet: Sheet) -> None:
    rules = derive(sheet, TWO_BLOCKS)
    sheet.algorithm(backward_pass, "The forward and backward pass through the two blocks")

    generator = np.random.default_rng(0)
    x, b, c, y_bar = generator.normal(size=(4, 3))
    W, V = generator.normal(size=(2, 3, 3))
    inputs = {"x": x, "W": W, "b": b, "V": V, "c": c}
    measured = np.concatenate([measure(inputs, name, y_bar) for name in "WbVc"])
    values = {**inputs, "y_bar": y_bar, "phi": np.tanh, "phi_prime": lambda t: np.cosh(t) ** -2}
    computed = backward_pass(**values)
    sheet.check(
        "The algorithm, against finite differences through both blocks with tanh units",
        np.concatenate([gradient.ravel() for gradient in computed]),
        measured,
        tolerance=1e-7,
    )
    for name, rule in rules.items():
        values[name] = sheet.numpy(rule)(**values)
    sheet.check(
        "The derived rules, against the same finite differences",
        np.concatenate([np.ravel(values[f"{name}_bar"]) for name in "WbVc"]),
        measured,
        tolerance=1e-7,
    )


def derive(sheet: Sheet, blocks: Sequence[Block]) -> dict[str, Term]:
    """The rules of the backward pass, in order, keyed like "W_bar"."""
    sheet.problem("Backpropagation through residual blocks", points=6)
    (n,) = sheet.dimensions("n")
    phi = sheet.function("phi")
    x = y = sheet.vector(r"\mathbf{x}", n)
    parameters: list[Symbol] = []
    layers: list[tuple[Term, Term, Symbol]] = []
    with sheet.statement():
        sheet.text(
            "A residual block adds its input to the output of a fully connected layer. With an "
            r"activation function $\phi$ that acts element-wise, an input "
            f"${x} \\in \\mathbb{{R}}^n$, square weight matrices and bias vectors, a stack of "
            "such blocks computes"
        )
        for block in blocks:
            weights = sheet.matrix(rf"\mathbf{{{block.weights}}}", n, n)
            bias = sheet.vector(rf"\mathbf{{{block.bias}}}", n)
            below, affine = y, weights * y + bias
            y = sheet.define(rf"\mathbf{{{block.output}}}", phi(affine) + below)
            layers.append((below, affine, y))
            parameters += [weights, bias]

    sheet.part(
        "The computation graph",
        "Name the input of each activation function, and draw the graph of all the variables.",
        points=2,
    )
    sheet.text("With these names the equations are")
    for block, (source, affine, above) in zip(blocks, layers, strict=True):
        inner = sheet.define(rf"\mathbf{{{block.inner}}}", affine)
        sheet.define(above, phi(inner) + source)
    sheet.text("An arrow leads from each variable to each one whose equation reads it.")
    graph = computation_graph(sheet, y, inputs=[x])
    skips = sum(edge.emphasised for edge in graph.edges)
    sheet.figure(
        graph,
        f"The computation graph has {len(graph.nodes)} nodes and {len(graph.edges)} edges. The "
        f"{skips} highlighted edges are the skip connections.",
    )

    sheet.part(
        "The backward pass",
        f"A loss depends on the output ${y}$ alone. From its gradient in ${y}$, find its "
        "gradients in all the weights and biases, in vector form.",
        points=4,
    )
    sheet.text(r"Write $\odot$ for the element-wise product, and let the loss be any function")
    loss = sheet.define(r"\mathcal{L}", sheet.function("ell", scalar=True)(y))
    rules = sheet.backpropagate(loss, parameters, given=[y])
    sheet.text(
        "A skip connection passes the gradient back unchanged, so it reaches the early layers "
        r"even where $\phi'$ is small."
    )
    return {python_name(name.name): rule for name, rule in rules.items()}


def backward_pass(
    x: Array,
    W: Array,
    b: Array,
    V: Array,
    c: Array,
    y_bar: Array,
    phi: Activation,
    phi_prime: Activation,
) -> tuple[Array, Array, Array, Array]:
    z = W @ x + b
    h = phi(z) + x
    r = V @ h + c
    r_bar = y_bar * phi_prime(r)
    V_bar = np.outer(r_bar, h)
    c_bar = r_bar
    h_bar = V.T @ r_bar + y_bar
    z_bar = h_bar * phi_prime(z)
    W_bar = np.outer(z_bar, x)
    b_bar = z_bar
    return W_bar, b_bar, V_bar, c_bar


def forward_pass(x: Array, W: Array, b: Array, V: Array, c: Array) -> Array:
    h = np.tanh(W @ x + b) + x
    return np.asarray(np.tanh(V @ h + c) + h)


def measure(inputs: dict[str, Array], name: str, y_bar: Array) -> Array:
    """The slope of ȳᵀy in each entry of one input."""
    return finite_differences(
        lambda value: y_bar @ forward_pass(**{**inputs, name: value}), inputs[name]
    ).ravel()
