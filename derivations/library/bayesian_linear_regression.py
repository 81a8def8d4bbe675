"""Bayesian linear regression"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    Style,
    expectation,
    inverse,
    log,
    normal,
    precision_of,
    probability,
    variance,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.style = Style(bold=True)
    sheet.problem("A Gaussian prior on the weights", points=10)
    N, D = sheet.dimensions("N D")
    X, y, w = sheet.matrix("X", N, D), sheet.vector("y", N), sheet.vector("w", D)
    alpha, beta = sheet.scalars("alpha beta", positive=True)
    with sheet.statement():
        sheet.text(
            f"The rows of ${X} \\in \\mathbb{{R}}^{{N \\times D}}$ are fixed inputs, and "
            f"${y} \\in \\mathbb{{R}}^N$ holds their targets. The weights "
            f"${w} \\in \\mathbb{{R}}^D$ have a prior of precision ${alpha > 0}$, and the noise "
            f"has precision ${beta > 0}$:"
        )
        sheet.draw(w, normal(0, 1 / alpha * sheet.identity(D)))
        sheet.draw(y, normal(X * w, 1 / beta * sheet.identity(N)))

    sheet.part("The posterior", f"Find ${probability(w, given=y)}$.", points=5)
    sheet.text(f"Keep track only of what depends on ${w}$:")
    exponent = sheet.derive(log(probability(w, given=y)))
    exponent.apply(rules.bayes_rule, rules.expand_log, rules.drop_constants(w), rules.insert_model)
    exponent.apply(rules.write_out_density, rules.collect_quadratic(w))
    sheet.text(f"As ${alpha > 0}$, the matrix in the middle is positive definite. With its inverse")
    S = sheet.define("S", inverse(precision_of(exponent.result, w)))
    sheet.text("the square can be completed:")
    exponent.apply(rules.fold(S), rules.complete_square(w), rules.recognise_gaussian(w))
    sheet.text("Two densities that differ by a constant factor are equal, so")
    moments = rules.read_moments(exponent.normalize().conclude().claim)

    sheet.part("Ridge regression", "Which penalised fit gives the posterior mean?", points=1)
    sheet.text("Only the ratio of the two precisions matters to the mean:")
    m = sheet.let("m", expectation(w, given=y)).apply(moments, rules.unfold(S))
    m.apply(rules.scale_inverse(1 / beta)).conclude()
    sheet.text(f"This is ridge regression with the penalty ${alpha}/{beta}$.")

    x, new = sheet.vector("x_*", D), sheet.scalar("y_*")
    sheet.part("Prediction", points=4)
    with sheet.statement():
        sheet.text(f"A new input ${x} \\in \\mathbb{{R}}^D$ has a target with noise of its own,")
        sheet.draw(new, normal(x.T * w, 1 / beta))
        sheet.text("Find its mean and its variance, given the training targets.")
    sheet.text(
        f"Once ${w}$ is known, ${y}$ says nothing more about ${new}$. So condition on ${w}$:"
    )
    through_weights = rules.condition_on(w), rules.read_moments, rules.affine_moments
    mean = sheet.derive(expectation(new, given=y)).apply(*through_weights, rules.fold(m.head))
    mean.conclude()
    sheet.text("Likewise,")
    spread = sheet.derive(variance(new, given=y)).apply(*through_weights, moments).conclude()
    sheet.text(
        "The first term is the noise, which no amount of data removes. The second is our doubt "
        "about the weights, and it shrinks as data arrive."
    )

    generator = np.random.default_rng(0)
    inputs, targets, query = (generator.normal(size=size) for size in ((6, 2), 6, 2))
    values = {"X": inputs, "y": targets, "x_star": query, "alpha": 1.5, "beta": 0.8}
    grid, weights = beliefs_on_a_grid(inputs, targets, 1.5, 0.8)
    centre = sheet.numpy(m.result)(**values)
    sheet.check(
        "The posterior mean and covariance, by weighting a grid with prior times likelihood",
        np.vstack([centre, sheet.numpy(S)(**values)]),
        np.vstack([weights @ grid, np.cov(grid.T, aweights=weights, bias=True)]),
    )
    signal = grid @ query
    sheet.check(
        "The predictive mean and variance, by averaging over that grid",
        [sheet.numpy(each.result)(m=centre, **values) for each in (mean, spread)],
        [weights @ signal, weights @ (signal**2 + 1 / 0.8) - (weights @ signal) ** 2],
    )


def beliefs_on_a_grid(X: Array, y: Array, alpha: float, beta: float) -> tuple[Array, Array]:
    """Pairs of weights as rows, and the posterior probability of each."""
    axis = np.linspace(-6, 6, 101)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    energy = alpha * np.sum(grid**2, axis=1) + beta * np.sum((y - grid @ X.T) ** 2, axis=1)
    weights = np.exp(-energy / 2)
    return grid, weights / weights.sum()
