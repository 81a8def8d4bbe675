"""Backpropagation through layer normalisation"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    adjoint,
    computation_graph,
    finite_differences,
    hadamard,
    python_name,
    sqrt,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.problem("Layer normalisation", points=10)
    (n,) = sheet.dimensions("n")
    x, gain, bias = (sheet.vector(name, n) for name in ("x", "gamma", "beta"))
    ones, epsilon = sheet.ones(r"\mathbf{1}", n), sheet.scalar("epsilon", positive=True)
    with sheet.statement():
        sheet.text(
            r"Layer normalisation gives the entries of $x \in \mathbb{R}^n$ mean zero and variance "
            r"close to one, and then applies a gain $\gamma \in \mathbb{R}^n$ and a bias "
            r"$\beta \in \mathbb{R}^n$. With the vector of ones $\mathbf{1}$, the element-wise "
            r"product $\odot$ and a small $\epsilon > 0$, it computes"
        )
        mean = sheet.define("mu", 1 / n * ones.T * x)
        c = sheet.define("c", x - mean * ones)
        s = sheet.define("s", sqrt(1 / n * c.T * c + epsilon))
        z = sheet.define("z", c / s)
        y = sheet.define("y", hadamard(gain, z) + bias)
        sheet.text(r"The loss is some smooth function $\ell$ of the output:")
        L = sheet.define("L", sheet.function("ell", scalar=True)(y))
    inputs = dict(
        zip(("x", "gamma", "beta"), np.random.default_rng(0).normal(size=(3, 5)), strict=True)
    )
    upstream = np.random.default_rng(1).normal(size=5)
    measured = finite_differences(lambda rows: upstream @ layer(*rows), [*inputs.values()])
    values = {**inputs, "y_bar": upstream, "epsilon": 0.1}

    sheet.part(
        "The backward pass",
        r"From the gradient of $L$ in $y$, find its gradients in $\gamma$, $\beta$ and $x$.",
        points=5,
    )
    sheet.text("Both $x$ and $c$ reach the output by two routes.")
    sheet.figure(computation_graph(sheet, y, [x]), "The computation graph of the layer.")
    for name, rule in sheet.backpropagate(L, [gain, bias, x], given=[y]).items():
        values[python_name(name.name)] = sheet.numpy(rule)(**values)
    sheet.check(
        "Finite differences through the layer",
        [values[f"{name}_bar"] for name in inputs],
        measured,
        tolerance=1e-7,
    )

    sheet.part(
        "One formula",
        "Express the gradient in $x$ through $z$, $s$ and the gradient in $z$ alone.",
        points=5,
    )
    s_bar, c_bar, mean_bar, x_bar = (sheet.recall(adjoint(each)) for each in (s, c, mean, x))
    sheet.text("First add up the normalised entries:")
    centred = sheet.derive(ones.T * z).apply(rules.unfold(z), rules.unfold(c), rules.expand)
    centred.apply(rules.count_ones, rules.unfold(mean)).attempt(rules.simplify)
    sheet.text("Now eliminate the other gradients, one at a time:")
    c_bar.use(s_bar).apply(rules.fold(z))
    mean_bar.use(c_bar).apply(rules.expand).use(centred)
    x_bar.use(mean_bar, c_bar).apply(rules.factor).conclude()
    sheet.text(
        r"The gradient in $z$ loses its part along $\mathbf{1}$ and, up to $\epsilon$, its part "
        "along $z$: shifting or stretching the input does not change the output."
    )
    sheet.check(
        "The same finite differences",
        sheet.numpy(x_bar.result)(**values),
        measured[0],
        tolerance=1e-7,
    )


def layer(x: Array, gain: Array, bias: Array) -> Array:
    return np.asarray(gain * (x - x.mean()) / np.sqrt(x.var() + 0.1) + bias)
