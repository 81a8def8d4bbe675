"""The softmax and the cross-entropy loss"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    equal,
    exp,
    finite_differences,
    grad,
    log,
    softmax,
    sum_over,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    by_entries(sheet)
    with_vectors(sheet)


def by_entries(sheet: Sheet) -> None:
    sheet.problem("From scores to a loss", points=7)
    (K,), (i, j, k) = sheet.dimensions("K"), map(sheet.index, "ijk")
    z, p, y = (sheet.family(name, K) for name in "zpy")
    sheet.assume(equal(sum_over(y[k], k, K), 1))
    with sheet.statement():
        sheet.text(r"The softmax turns real scores $z_1, \dots, z_K$ into class probabilities,")
        sheet.define(p[k], exp(z[k]) / sum_over(exp(z[i]), i, K))
        sheet.text(
            r"The targets $y_1, \dots, y_K$ are probabilities too, often one 1 and otherwise 0. "
            "The loss is the cross-entropy"
        )
        loss = sheet.let("L", -sum_over(y[k] * log(p[k]), k, K))
    scores, targets = np.array([0.3, -1.2, 2.0, 0.7]), np.array([0.1, 0.6, 0.0, 0.3])

    sheet.part("The softmax", "Find the derivative of each probability by each score.", points=3)
    sheet.text(r"With the Kronecker delta $\delta_{kj}$, which is 1 if $k = j$ and 0 otherwise,")
    slope = sheet.derive(grad(p[k], z[j])).apply(rules.differentiate)
    slope.attempt(rules.expand).apply(rules.fold(p), rules.factor).conclude()
    sheet.text("Raising a score raises its own probability and lowers all the others.")
    entry = sheet.numpy(slope.result)
    sheet.check(
        "Finite differences of the softmax",
        [[entry(z=scores, k=row, j=column) for column in range(1, 5)] for row in range(1, 5)],
        finite_differences(lambda z: np.exp(log_probabilities(z)), scores),
        tolerance=1e-7,
    )

    sheet.part("The loss", "Find the derivative of the loss by each score.", points=4)
    sheet.text("The chain rule and (a) would do it, but it is quicker to simplify the loss first:")
    loss.apply(rules.unfold, rules.expand_log, rules.split_sum, rules.use_hypotheses)
    loss.attempt(rules.take_in_sign)
    sheet.text("Only one term of each sum holds $z_j$, so")
    gradient = loss.derivative(z[j]).apply(rules.fold(p)).conclude()
    sheet.text("The gradient is the prediction minus the target, and lies between $-1$ and 1.")
    sheet.check(
        "Finite differences of the loss",
        [sheet.numpy(gradient.result)(z=scores, y=targets, j=place) for place in range(1, 5)],
        finite_differences(lambda z: -targets @ log_probabilities(z), scores),
        tolerance=1e-7,
    )


def with_vectors(sheet: Sheet) -> None:
    sheet.problem("Softmax regression", points=5)
    K, d = sheet.dimensions("K d")
    W, b, x = sheet.matrix("W", K, d), sheet.vector("b", K), sheet.vector("x", d)
    y = sheet.vector("y", K, "simplex")
    with sheet.statement():
        sheet.text(
            r"A linear classifier has weights $W \in \mathbb{R}^{K \times d}$ and biases "
            r"$b \in \mathbb{R}^K$. Its input is $x \in \mathbb{R}^d$, and its target "
            r"$y \in \mathbb{R}^K$ is a probability vector. With the logarithm taken element-wise,"
        )
        z = sheet.define("z", W * x + b)
        L = sheet.define("L", -y.T * log(softmax(z)))
    generator = np.random.default_rng(0)
    weights, biases, features = (generator.normal(size=size) for size in ((3, 4), 3, 4))
    targets = np.array([0.2, 0.1, 0.7])
    values = {"W": weights, "b": biases, "x": features, "y": targets}

    sheet.part("The gradients", "Find the gradients of $L$ in $z$, $W$ and $b$.", points=3)
    sheet.text("Write the probabilities as")
    p = sheet.define("p", softmax(z))
    sheet.text("The result of the first problem, for all the scores at once, is")
    error = sheet.derive(grad(L, z)).apply(rules.differentiate).attempt(rules.simplify)
    error.apply(rules.fold(p)).attempt(rules.take_in_sign).conclude()
    sheet.text("The parameters act only through the scores:")
    slopes = [
        sheet.derive(grad(L, each)).apply(rules.chain_rule(z)).use(error).conclude()
        for each in (W, b)
    ]
    sheet.check(
        "Finite differences of the loss in the weights and the biases",
        np.column_stack([sheet.numpy(slope.result)(**values) for slope in slopes]),
        finite_differences(
            lambda both: -targets @ log_probabilities(both @ np.append(features, 1)),
            np.column_stack([weights, biases]),
        ),
        tolerance=1e-7,
    )

    sheet.part("Convexity", "Show that $L$ is convex in the scores.", points=2)
    sheet.text("The Hessian is the Jacobian of the softmax:")
    hessian = error.derivative(z).apply(rules.fold(p)).conclude()
    sheet.text(
        "This is the covariance matrix of a one-hot vector that is drawn with the probabilities "
        "$p$, and so it is positive semidefinite:"
    )
    sheet.derive(hessian.result).apply(rules.decide_sign)
    sheet.text("The scores are linear in $W$ and $b$, so the loss is convex in those too.")
    sheet.check(
        "Second differences of the loss",
        sheet.numpy(hessian.result)(**values),
        finite_differences(
            lambda u: finite_differences(lambda z: -targets @ log_probabilities(z), u, 1e-4),
            weights @ features + biases,
            1e-4,
        ),
        tolerance=1e-5,
    )


def log_probabilities(scores: Array) -> Array:
    return np.asarray(scores - np.logaddexp.reduce(scores))
