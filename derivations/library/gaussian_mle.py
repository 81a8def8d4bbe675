"""Maximum likelihood for a Gaussian"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from derivations import rules
from derivations.sheet import (
    Sheet,
    Style,
    density,
    has_property,
    inverse,
    log,
    normal,
    product_over,
    sum_over,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.style = Style(bold=True)
    sheet.problem("The mean and the covariance", points=10)
    (N, D), i = sheet.dimensions("N D"), sheet.index("i")
    x, mu = sheet.family("x", N, D)[i], sheet.vector("mu", D)
    Sigma = sheet.matrix("Sigma", D, D, "positive_definite")
    with sheet.statement():
        sheet.text(
            f"The vectors ${x} \\in \\mathbb{{R}}^D$, for $i = 1, \\dots, N$, are independent "
            f"draws from a Gaussian with an unknown mean ${mu}$ and an unknown positive definite "
            f"covariance ${Sigma}$. They do not all lie in one hyperplane, so $N > D$."
        )

    sheet.part("The log-likelihood", "Write out the log-likelihood of the sample.", points=2)
    sheet.text("The draws are independent, so their densities multiply:")
    fit = sheet.let("ell", log(product_over(density(normal(mu, Sigma), x), i, N)))
    fit.apply(rules.expand_log, rules.write_out_density, rules.separate_sum).conclude()

    sheet.part("The mean", f"Find the best ${mu}$ for a fixed ${Sigma}$.", points=3)
    mean = fit.maximize(mu, name=r"\hat{\mu}")
    sheet.text(f"This is the sample mean, whatever ${Sigma}$ is.")

    sheet.part("The covariance", f"With that mean, find the best ${Sigma}$.", points=5)
    with sheet.assuming():
        sheet.text(f"From now on ${mu}$ is the sample mean. The scatter about it,")
        scatter = sheet.let("S", 1 / N * sum_over((x - mu) * (x - mu).T, i, N))
        S = scatter.conclude().head
        sheet.text("is all that the likelihood needs to know about the points:")
        fit.apply(rules.drop_constants(Sigma), rules.gather_in_trace(inverse(Sigma)))
        fit.apply(rules.fold(S))
    sheet.text(
        f"As the points lie in no hyperplane, ${S}$ is positive definite. So we have to maximise"
    )
    sheet.assume(has_property(S, "positive_definite"))
    spread = sheet.let("f", fit.result).maximize(Sigma, name=r"\hat{\Sigma}")
    sheet.text("The estimate divides the sum of squares by $N$, and not by $N - 1$.")

    data = np.random.default_rng(0).normal(size=(30, 2)) @ [[2, 1], [0, 0.7]] + [1, -3]
    centre = sheet.numpy(mean.result)(x=data)
    about_centre = sheet.numpy(scatter.result)(x=data, mu=centre)
    sheet.check(
        "Maximising the likelihood of 30 points numerically, over a mean and a Cholesky factor",
        np.vstack([centre, sheet.numpy(spread.result)(S=about_centre)]),
        most_likely(data),
        tolerance=1e-5,
    )


def most_likely(data: Array) -> Array:
    """The mean of a Gaussian in the plane, above its covariance."""

    def root(guess: Array) -> Array:
        return np.array([[np.exp(guess[2]), 0], [guess[4], np.exp(guess[3])]])

    def surprise(guess: Array) -> float:
        whitened = np.linalg.solve(root(guess), (data - guess[:2]).T)
        return float(np.sum(whitened**2) / 2 + len(data) * (guess[2] + guess[3]))

    best = minimize(surprise, np.zeros(5)).x
    return np.vstack([best[:2], root(best) @ root(best).T])
