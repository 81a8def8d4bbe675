"""Logistic regression: gradient and Hessian"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import Sheet, finite_differences, grad, log, product_over, sigmoid

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.problem("Logistic regression", points=10)
    (N, d), i = sheet.dimensions("N d"), sheet.index("i")
    x, y, p = sheet.family("x", N, d), sheet.family("y", N), sheet.family("p", N)
    w, a = sheet.vector("w", d), sheet.scalar("a")
    with sheet.statement():
        sheet.text(
            r"There are $N$ independent examples, with inputs $x_i \in \mathbb{R}^d$ and labels "
            r"$y_i \in \{0, 1\}$. With weights $w \in \mathbb{R}^d$ and the logistic function "
            r"$\sigma(a) = 1/(1 + e^{-a})$, the model gives label 1 the probability"
        )
        sheet.define(p[i], sigmoid(w.T * x[i]))
        sheet.text("The loss is the negative log likelihood of the labels:")
        loss = sheet.let("L", -log(product_over(p[i] ** y[i] * (1 - p[i]) ** (1 - y[i]), i, N)))
    generator = np.random.default_rng(0)
    inputs, labels = generator.normal(size=(20, 3)), generator.integers(2, size=20).astype(float)
    weights = generator.normal(size=3)
    values = {"x": inputs, "y": labels, "w": weights}

    sheet.part("The logistic function", r"Express its derivative through $\sigma$.", points=2)
    sheet.text("By the chain rule,")
    slope = sheet.derive(grad(sigmoid(a), a)).apply(rules.write_out_function, rules.differentiate)
    slope.attempt(rules.recognise_sigmoid).conclude()
    grid = np.linspace(-4, 4, 9)
    sheet.check(
        "Finite differences of the logistic function",
        sheet.numpy(slope.result)(a=grid),
        np.diag(finite_differences(sigma, grid)),
        tolerance=1e-7,
    )

    sheet.part("The gradient", "Find the gradient of the loss in the weights.", points=4)
    sheet.text("The logarithm turns the product into the cross-entropy:")
    loss.apply(rules.expand_log)
    sheet.text("By (a), each probability has the gradient")
    each = sheet.derive(grad(p[i], w)).apply(rules.differentiate, rules.fold(p))
    sheet.text("Its two factors cancel the denominators that the logarithms leave:")
    gradient = sheet.derive(grad(loss.head, w)).use(loss)
    gradient.apply(rules.chain_rule(p)).use(each).apply(rules.simplify)
    gradient.attempt(rules.take_in_sign).conclude()
    sheet.text("Each example pushes along its input, by as much as its prediction is off.")
    sheet.check(
        "Finite differences of the loss",
        sheet.numpy(gradient.result)(**values),
        finite_differences(lambda w: cross_entropy(w, inputs, labels), weights),
        tolerance=1e-7,
    )

    sheet.part("The Hessian", "Find the Hessian, and show that the loss is convex.", points=4)
    sheet.text("Only the probabilities in the gradient depend on the weights:")
    hessian = sheet.derive(grad(gradient.head, w)).use(gradient)
    hessian.apply(rules.chain_rule(p)).use(each).conclude()
    sheet.text(r"In any direction $v \in \mathbb{R}^d$ the curvature is a sum of weighted squares:")
    v = sheet.vector("v", d)
    curvature = sheet.derive(v.T * hessian.head * v).use(hessian)
    curvature.apply(rules.take_into_sum, rules.decide_sign).conclude()
    sheet.text(
        "So the Hessian is positive semidefinite and the loss is convex: every stationary point "
        "is a global minimum. It has no closed form, and if the classes can be separated there "
        "is none. Otherwise Newton’s method usually finds it in a few rounds."
    )
    sheet.algorithm(newton, "Newton’s method. The rows of $X$ are the inputs")
    sheet.check(
        "Second differences of the loss",
        sheet.numpy(hessian.result)(**values),
        finite_differences(
            lambda u: finite_differences(lambda w: cross_entropy(w, inputs, labels), u, 1e-4),
            weights,
            1e-4,
        ),
        tolerance=1e-5,
    )
    slope_there, curvature_there = (
        sheet.numpy(each.result)(**values) for each in (gradient, hessian)
    )
    sheet.check(
        "One round of the algorithm, against the derived gradient and Hessian",
        weights - np.linalg.solve(curvature_there, slope_there),
        newton(inputs, labels, weights, 1),
    )


def sigma(a: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-a)))


def newton(X: Array, y: Array, w: Array, T: int) -> Array:
    for _ in range(T):
        p = sigma(X @ w)
        H = X.T @ np.diag(p * (1 - p)) @ X
        w = w - np.linalg.inv(H) @ X.T @ (p - y)
    return w


def cross_entropy(w: Array, inputs: Array, labels: Array) -> float:
    return float(np.sum(np.logaddexp(0, (1 - 2 * labels) * (inputs @ w))))
