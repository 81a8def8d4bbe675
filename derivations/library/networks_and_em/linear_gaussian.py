"""The marginal and the posterior of a linear-Gaussian model."""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    expectation,
    inverse,
    log,
    normal,
    precision_of,
    probability,
    variance,
)


def write(sheet: Sheet) -> None:
    sheet.problem("Linear-Gaussian models", name="appendix")
    K, D = sheet.dimensions("K D")
    z, mu = sheet.vector(r"\mathbf{z}", K), sheet.vector(r"\boldsymbol{\mu}", K)
    x, b = sheet.vector(r"\mathbf{x}", D), sheet.vector(r"\mathbf{b}", D)
    A = sheet.matrix(r"\mathbf{A}", D, K)
    Sigma = sheet.matrix(r"\boldsymbol{\Sigma}", K, K, "positive_definite")
    S = sheet.matrix(r"\mathbf{S}", D, D, "positive_definite")
    with sheet.statement():
        sheet.text(
            f"A Gaussian vector ${z} \\in \\mathbb{{R}}^{K}$ is observed through an affine map "
            f"with Gaussian noise, as ${x} \\in \\mathbb{{R}}^{D}$. The covariances ${Sigma}$ and "
            f"${S}$ are positive definite."
        )
        sheet.draw(z, normal(mu, Sigma))
        sheet.draw(x, normal(A * z + b, S))
        sheet.text(f"Find ${probability(x)}$ and ${probability(z, given=x)}$.")

    sheet.text(f"Conditioning on ${z}$ gives the mean and the covariance of ${x}$:")
    mean = sheet.derive(expectation(x)).apply(rules.condition_on(z), rules.read_moments)
    mean.apply(rules.expand_expectation, rules.read_moments)
    spread = sheet.derive(variance(x)).apply(rules.condition_on(z), rules.read_moments)
    spread.apply(rules.expand_variance, rules.expand_expectation, rules.read_moments)
    sheet.text(f"Since ${x}$ is an affine function of independent Gaussians, it is Gaussian too:")
    marginal = sheet.derive(probability(x)).apply(rules.marginalise_gaussian)
    marginal.use(mean, spread).conclude()

    sheet.text(f"For the posterior, keep track only of what depends on ${z}$:")
    exponent = sheet.derive(log(probability(z, given=x)))
    exponent.apply(rules.bayes_rule, rules.expand_log, rules.drop_constants(z), rules.insert_model)
    exponent.apply(rules.write_out_density, rules.collect_quadratic(z))
    sheet.text("The matrix of the quadratic term is positive definite. Call its inverse")
    C = sheet.define(r"\mathbf{C}", inverse(precision_of(exponent.result, z)))
    sheet.text("Then")
    exponent.apply(rules.fold(C), rules.complete_square(z), rules.recognise_gaussian(z))
    sheet.text("Two densities that differ by a constant factor are equal, so")
    posterior = exponent.normalize().conclude()

    generator = np.random.default_rng(0)
    roots = generator.normal(size=(2, 2)), generator.normal(size=(3, 3))
    values = {
        "Sigma": roots[0] @ roots[0].T / 4 + np.eye(2) / 2,
        "S": roots[1] @ roots[1].T + np.eye(3),
        "A": generator.normal(size=(3, 2)),
        "mu": generator.normal(size=2),
        "b": generator.normal(size=3),
        "x": generator.normal(size=3),
    }
    axis = np.linspace(-10, 10, 101)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    joint = gaussian(grid - values["mu"], values["Sigma"])
    joint *= gaussian(values["x"] - grid @ values["A"].T - values["b"], values["S"])
    evidence = joint.sum() * (axis[1] - axis[0]) ** 2
    sheet.check(
        "The marginal, by summing prior times likelihood over a grid",
        sheet.numpy(marginal.result)(**values),
        evidence,
    )
    likely, density = np.argsort(joint)[-200::10], sheet.numpy(posterior.result)
    sheet.check(
        "The posterior, by normalising that product on the grid",
        [density(z=point, **values) for point in grid[likely]],
        joint[likely] / evidence,
    )


def gaussian(
    residuals: NDArray[np.float64], covariance: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The centred density at each row."""
    distances = np.sum(residuals @ np.linalg.inv(covariance) * residuals, axis=1)
    return np.asarray(np.exp(-distances / 2) / np.sqrt(np.linalg.det(2 * np.pi * covariance)))
