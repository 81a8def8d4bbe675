"""Ridge regression and its dual"""

import numpy as np

from derivations import rules
from derivations.sheet import Sheet, equal, grad, norm


def write(sheet: Sheet) -> None:
    sheet.problem("Least squares with a penalty", points=10)
    N, d = sheet.dimensions("N d")
    X, y, w = sheet.matrix("X", N, d), sheet.vector("y", N), sheet.vector("w", d)
    penalty = sheet.scalar("lambda", positive=True)
    with sheet.statement():
        sheet.text(
            r"The rows of $X \in \mathbb{R}^{N \times d}$ are the inputs of $N$ examples, and "
            r"$y \in \mathbb{R}^N$ holds their targets. There may be more features than examples. "
            r"For some $\lambda > 0$, ridge regression chooses $w \in \mathbb{R}^d$ to minimise"
        )
        cost = sheet.let("J", norm(y - X * w) ** 2 + penalty * norm(w) ** 2)
    generator = np.random.default_rng(0)
    inputs, targets, new = (generator.normal(size=size) for size in ((4, 7), 4, 7))
    values = {"X": inputs, "y": targets, "lambda_": 0.3, "x": new}
    padded = np.vstack([inputs, np.sqrt(0.3) * np.eye(7)]), np.concatenate([targets, np.zeros(7)])
    fitted = np.linalg.lstsq(*padded)[0]

    sheet.part(
        "The primal solution", "Find the best weights, and show that they are unique.", points=4
    )
    sheet.text("The cost is quadratic in the weights:")
    cost.apply(rules.norm_as_trace, rules.expand)
    primal = cost.minimize(w, name=r"\hat{w}")
    w_hat = sheet.vector(r"\hat{w}", d)
    sheet.text(r"The penalty makes the $d \times d$ matrix invertible, whatever the rank of $X$.")
    sheet.check(
        r"Plain least squares, with $d$ more examples that pull the weights to zero",
        sheet.numpy(primal.result)(**values),
        fitted,
    )

    sheet.part(
        "The dual solution",
        f"Write ${w_hat}$ as a combination of the inputs, whose coefficients solve a system of "
        "$N$ equations.",
        points=4,
    )
    sheet.text(r"Try such a combination, with $\alpha \in \mathbb{R}^N$:")
    alpha = sheet.vector("alpha", N)
    slope = sheet.recall(grad(cost.head, w))
    with sheet.assuming():
        sheet.define(w, X.T * alpha)
        sheet.text("Then every term of the gradient starts with the same factor:")
        slope = sheet.derive(grad(cost.head, w)).use(slope).apply(rules.unfold, rules.factor)
    sheet.text("It is enough that the bracket vanishes:")
    coefficients = sheet.derive(equal(slope.factors[-1], 0)).solve(alpha).conclude()
    sheet.text("The cost has only one stationary point, so this gives the weights of (a). Indeed,")
    dual = sheet.derive(w_hat).apply(rules.unfold, rules.push_through)
    dual.apply(rules.scale_inverse(penalty)).conclude()
    sheet.text(r"This inverts an $N \times N$ matrix, which is cheaper when $N < d$.")
    sheet.check(
        "The residuals of that fit, divided by the penalty",
        sheet.numpy(coefficients.value)(**values),
        (targets - inputs @ fitted) / 0.3,
    )

    sheet.part(
        "The kernel form",
        r"Show that the prediction for a new input $x \in \mathbb{R}^d$ needs only inner products "
        "between inputs.",
        points=2,
    )
    x = sheet.vector("x", d)
    sheet.text("Collect the inner products among the training inputs, and with the new one:")
    K, k = sheet.define("K", X * X.T), sheet.define("k", X * x)
    sheet.text("Then the prediction is")
    prediction = sheet.derive(x.T * w_hat).use(dual).apply(rules.fold(K, k)).conclude()
    sheet.text("Any positive semidefinite kernel may now stand in for the inner product.")
    sheet.check(
        "The prediction of that fit for a new input",
        sheet.numpy(prediction.result)(**values),
        new @ fitted,
    )
