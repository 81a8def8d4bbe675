"""Least squares"""

import numpy as np

from derivations import rules
from derivations.sheet import (
    Sheet,
    expectation,
    finite_differences,
    norm,
    normal,
    tr,
    variance,
)


def write(sheet: Sheet) -> None:
    sheet.problem("Fitting a linear model", points=10)
    N, d = sheet.dimensions("N d")
    sheet.assume(d < N)
    X, y, w = (
        sheet.matrix("X", N, d, "full_column_rank"),
        sheet.vector("y", N),
        sheet.vector("w", d),
    )
    with sheet.statement():
        sheet.text(
            r"The rows of $X \in \mathbb{R}^{N \times d}$ are the inputs of $N$ examples, and "
            r"$y \in \mathbb{R}^N$ holds their targets. Let $d < N$, and assume that $X$ has full "
            r"column rank. A linear model with weights $w \in \mathbb{R}^d$ has the squared error"
        )
        error = sheet.let("E", norm(y - X * w) ** 2)
    generator = np.random.default_rng(0)
    inputs, targets = generator.normal(size=(9, 3)), generator.normal(size=9)

    sheet.part("The normal equations", "Find the weights with the least error.", points=4)
    sheet.text("The error is quadratic in the weights:")
    error.apply(rules.norm_as_trace, rules.expand)
    best = error.minimize(w, name=r"\hat{w}")
    w_hat = sheet.vector(r"\hat{w}", d)
    sheet.check(
        "LAPACK’s least-squares solver, which forms no normal equations",
        sheet.numpy(best.result)(X=inputs, y=targets),
        np.linalg.lstsq(inputs, targets)[0],
    )

    sheet.part(
        "The fit as a projection",
        f"Show that the fitted values ${X * w_hat}$ are the orthogonal projection of $y$ onto the "
        "columns of $X$, and find the trace of the projection matrix.",
        points=3,
    )
    sheet.text("The fitted values are linear in the targets,")
    fit = sheet.derive(X * w_hat).apply(rules.unfold)
    sheet.text("with the hat matrix")
    H = sheet.define("H", fit.coefficient(y))
    sheet.text("It is a projection, since fitting twice changes nothing:")
    sheet.derive(H * H).apply(rules.unfold, rules.cancel_inverses, rules.fold(H)).conclude()
    sheet.text(
        "The projection is orthogonal, since the residual is at right angles to each column:"
    )
    residual = sheet.derive(X.T * (y - H * y))
    residual.apply(rules.expand, rules.unfold, rules.cancel_inverses).conclude()
    sheet.text("Its trace counts the parameters:")
    sheet.derive(tr(H)).apply(rules.unfold, rules.cycle_trace, rules.cancel_inverses).conclude()
    basis = np.linalg.qr(inputs)[0]
    sheet.check(
        "Projecting onto an orthonormal basis of the columns",
        sheet.numpy(H)(X=inputs),
        basis @ basis.T,
    )

    sheet.part("The estimate under noise", points=3)
    truth, noise = sheet.vector("w_0", d), sheet.vector("varepsilon", N)
    sigma = sheet.scalar("sigma", positive=True)
    with sheet.statement():
        sheet.text(r"Let the targets come from fixed weights $w_0 \in \mathbb{R}^d$ and noise:")
        sheet.draw(noise, normal(0, sigma**2 * sheet.identity(N)))
        sheet.define(y, X * truth + noise)
        sheet.text(f"Find the mean and the covariance of ${w_hat}$.")
    sheet.text("The estimate is the truth plus a linear function of the noise:")
    estimate = sheet.derive(w_hat).apply(rules.unfold(w_hat), rules.unfold(y))
    estimate.apply(rules.expand, rules.cancel_inverses)
    sheet.text("So it is unbiased,")
    mean = sheet.derive(expectation(w_hat)).use(estimate)
    mean.apply(rules.expand_expectation, rules.read_moments).conclude()
    sheet.text("and it varies most in the directions in which the inputs vary least:")
    spread = sheet.derive(variance(w_hat)).use(estimate)
    spread.apply(rules.expand_variance, rules.read_moments, rules.cancel_inverses).conclude()
    response = finite_differences(lambda y: np.linalg.lstsq(inputs, y)[0], targets, step=1)
    sheet.check(
        "Passing the noise of each target through the solver",
        sheet.numpy(spread.result)(X=inputs, sigma=0.5),
        0.5**2 * response @ response.T,
    )
