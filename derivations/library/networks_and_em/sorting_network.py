"""A ReLU network that sorts two numbers."""

from fractions import Fraction

import numpy as np

from derivations import rules
from derivations.sheet import Sheet, column, matrix, maximum, minimum, network, relu


def write(sheet: Sheet) -> None:
    sheet.problem("A network that sorts", points=4)
    x1, x2 = sheet.scalars("x_1 x_2")
    in_order = column(minimum(x1, x2), maximum(x1, x2))
    with sheet.statement():
        sheet.text(
            "Design a network with one hidden layer of ReLU units and two linear outputs that "
            f"takes any real numbers ${x1}$ and ${x2}$ and returns $\\min({x1}, {x2})$, "
            f"then $\\max({x1}, {x2})$. "
            "Give its weights and biases, and show that it works."
        )

    sheet.text(
        "The two numbers lie at the same distance below and above their mean, so it is enough to "
        "know their sum and the size of their difference. A ReLU passes only positive values, so "
        "each of the two needs a pair of units with opposite signs. All the biases are zero, and "
        "the weights are"
    )
    half = Fraction(1, 2)
    first = sheet.let(r"\mathbf{W}_1", matrix([[1, 1], [-1, -1], [1, -1], [-1, 1]])).conclude()
    mix = matrix([[half, -half, -half, -half], [half, -half, half, half]])
    second = sheet.let(r"\mathbf{W}_2", mix).conclude()
    W1, W2 = first.head, second.head
    layers = [[x1, x2], sheet.scalars("h_1 h_2 h_3 h_4"), sheet.scalars("y_1 y_2")]
    sheet.figure(
        network(layers, [first.result, second.result]),
        "The sorting network. The upper two hidden units carry the sum of the inputs, and the "
        "lower two their difference.",
    )

    sheet.text("The hidden layer computes")
    hidden = sheet.let(r"\mathbf{h}", relu(W1 * column(x1, x2)))
    hidden.apply(rules.unfold(W1), rules.work_out_entries)
    sheet.text("and the output layer")
    output = sheet.let(r"\mathbf{y}", W2 * hidden.head).apply(rules.unfold(W2)).use(hidden)
    output.apply(rules.work_out_entries, rules.join_ramps)
    output.by_cases(in_order, x1 <= x2, x1 > x2).conclude()

    pairs = np.random.default_rng(0).normal(scale=10, size=(1000, 2))
    weights = sheet.numpy(W1)(), sheet.numpy(W2)()
    sheet.check(
        "Running the network on 1000 pairs of either sign, against sorting them",
        np.maximum(pairs @ weights[0].T, 0) @ weights[1].T,
        np.sort(pairs, axis=1),
    )
