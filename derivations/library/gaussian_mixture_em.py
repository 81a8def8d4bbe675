"""EM for a mixture of Gaussians"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from derivations import rules
from derivations.sheet import (
    Sheet,
    Style,
    constrained_optimum,
    density,
    distribution,
    equal,
    has_property,
    inverse,
    log,
    normal,
    probability,
    sum_over,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.style = Style(bold=True)
    generator = np.random.default_rng(0)
    data = generator.normal(size=(40, 2)) + np.repeat([[-1, 0], [2, 1]], [15, 25], axis=0)
    shares = generator.dirichlet(np.ones(2), size=len(data))
    e_step(sheet, data)
    m_step_for_weights(sheet, shares)
    m_step_for_a_component(sheet, data, shares[:, 0])


def e_step(sheet: Sheet, data: Array) -> None:
    sheet.problem("The E-step", points=3)
    (D, K), (k, z) = sheet.dimensions("D K"), map(sheet.index, "kz")
    x, phi = sheet.vector("x", D), sheet.vector("phi", K, "simplex")
    mu, Sigma = sheet.family("mu", K, D), sheet.family("Sigma", K, D, D)
    sheet.assume(has_property(Sigma[k], "positive_definite"), phi > 0)
    with sheet.statement():
        sheet.text(
            f"A mixture draws a point ${x} \\in \\mathbb{{R}}^D$ from one of $K$ Gaussians. Their "
            f"parameters are ${mu[k]}$ and the positive definite ${Sigma[k]}$. A hidden label "
            f"${z}$ picks the component, by weights ${phi[k] > 0}$ that add up to one:"
        )
        sheet.draw(z, distribution("categorical", phi))
        sheet.draw(x, normal(mu[z], Sigma[z]))
        sheet.text(f"Find the probability that component ${k}$ produced ${x}$.")
    sheet.text("The evidence in Bayes’ rule is a sum over the components:")
    share = sheet.derive(probability(equal(z, k), given=x))
    share.apply(rules.bayes_rule, rules.sum_rule(z), rules.product_rule, rules.insert_model)
    share.conclude()
    sheet.text(
        f"This is the responsibility of component ${k}$ for the point. The E-step computes it for "
        "each component and each point of the sample."
    )
    weights, means = np.array([0.3, 0.7]), np.array([[-1.0, 0.5], [1.5, 1.0]])
    roots = np.array([[[1.0, 0], [0.5, 0.8]], [[1.3, 0], [-0.4, 0.6]]])
    values = {"phi": weights, "mu": means, "Sigma": roots @ roots.transpose(0, 2, 1), "k": 1}
    joint = (
        weights * np.exp([log_heights(data, *each) for each in zip(means, roots, strict=True)]).T
    )
    formula = sheet.numpy(share.result)
    sheet.check(
        "Normalising the rows of a table of weights times likelihoods, for 40 points",
        [formula(x=point, **values) for point in data],
        joint[:, 0] / joint.sum(axis=1),
    )


def m_step_for_weights(sheet: Sheet, shares: Array) -> None:
    sheet.problem("The M-step for the weights", points=4)
    (N, D, K), (i, j, k) = sheet.dimensions("N D K"), map(sheet.index, "ijk")
    x, r = sheet.family("x", N, D)[i], sheet.family("r", (N, K))[i, k]
    mu, Sigma = sheet.family("mu", K, D)[k], sheet.family("Sigma", K, D, D)[k]
    phi, count = sheet.family("phi", K), sheet.family("n", K)
    sheet.assume(phi[k] > 0)
    with sheet.assuming(has_property(Sigma, "positive_definite")):
        with sheet.statement():
            sheet.text(
                f"Let ${r > 0}$ be the responsibility of component ${k}$ for ${x}$, one of $N$ "
                "independent points. The M-step holds these fixed, and maximises the expected log "
                "joint density of the points and their labels,"
            )
            joint = log(phi[k] * density(normal(mu, Sigma), x))
            Q = sheet.define("Q", sum_over(sum_over(r * joint, i, N), k, K))
            sheet.text("Find the best weights, in terms of the soft counts")
            counted = sheet.let(count[k], sum_over(r, i, N))
        sheet.text("The logarithm separates the weights from the Gaussians:")
        objective = sheet.derive(Q).apply(rules.unfold(Q), rules.expand_log, rules.separate_sum)
        objective.apply(rules.fold(count))
    sheet.assume(count[k] > 0)
    sheet.text("Only the first sum holds the weights, and every count in it is positive.")
    first_sum = sheet.derive(objective.summands[0])
    total = equal(sum_over(phi[j], j, K), 1)
    best = constrained_optimum(sheet, "max", first_sum, phi[k], total, sheet.scalar("lambda"))
    sheet.text("The responsibilities for each point add up to one, so the denominator is $N$.")

    counts = [sheet.numpy(counted.result)(r=shares, k=each) for each in (1, 2)]
    grid = np.linspace(0, 1, 20_001)[1:-1]
    sheet.check(
        "Trying a fine grid of weights for two components",
        sheet.numpy(best.result)(n=np.array(counts), k=1),
        grid[np.argmax(sum(row @ np.log([grid, 1 - grid]) for row in shares))],
        tolerance=1e-4,
    )


def m_step_for_a_component(sheet: Sheet, data: Array, shares: Array) -> None:
    sheet.problem("The M-step for a component", points=7)
    (N, D), i = sheet.dimensions("N D"), sheet.index("i")
    x, r = sheet.family("x", N, D)[i], sheet.family("r", N)[i]
    mu, Sigma = sheet.vector("mu", D), sheet.matrix("Sigma", D, D, "positive_definite")
    with sheet.assuming(r > 0):
        with sheet.statement():
            sheet.text(
                "The rest of $Q$ has one term for each component, and no two share a parameter. "
                "So take one component and drop its index $k$. Its term is"
            )
            term = sheet.define("G", sum_over(r * log(density(normal(mu, Sigma), x)), i, N))
            sheet.text("and its soft count is")
            n = sheet.define("n", sum_over(r, i, N))
            sheet.text("Assume that the points do not all lie in one hyperplane.")

        sheet.part("The mean", f"Find the best ${mu}$.", points=3)
        sheet.text("Written out, the term is")
        fit = sheet.derive(term).apply(rules.unfold(term), rules.write_out_density)
        fit.apply(rules.separate_sum, rules.fold(n))
        mean = fit.maximize(mu, name=r"\mu_{\text{new}}")

        sheet.part("The covariance", f"With that mean, find the best ${Sigma}$.", points=4)
        sheet.text("The points enter only through their weighted scatter about the new mean,")
        scatter = sheet.let("S", 1 / n * sum_over(r * (x - mu) * (x - mu).T, i, N))
        S = scatter.conclude().head
        sheet.text("because")
        fit.apply(rules.drop_constants(Sigma), rules.gather_in_trace(inverse(Sigma)), rules.fold(S))
        centre = sheet.numpy(mean.result)(x=data, r=shares)
        scattered = sheet.numpy(S)(x=data, r=shares, mu=centre)
    sheet.assume(n > 0, has_property(S, "positive_definite"))
    sheet.text(f"Here ${n}$ is positive and ${S}$ is positive definite. So we have to maximise")
    spread = sheet.let("f", fit.result).maximize(Sigma, name=r"\Sigma_{\text{new}}")
    sheet.text(
        "Each component is thus fitted like a single Gaussian, to points that are weighted by its "
        "responsibilities."
    )
    sheet.check(
        "Maximising the weighted likelihood numerically, over a mean and a Cholesky factor",
        np.vstack([centre, sheet.numpy(spread.result)(S=scattered)]),
        most_likely(data, shares),
        tolerance=1e-5,
    )


def log_heights(data: Array, mean: Array, root: Array) -> Array:
    """Up to a constant, the log density of each row, for a triangular root of the covariance."""
    whitened = np.linalg.solve(root, (data - mean).T)
    return np.asarray(-np.sum(whitened**2, axis=0) / 2 - np.log(np.diag(root)).sum())


def most_likely(data: Array, weights: Array) -> Array:
    """The mean of a Gaussian in the plane, above its covariance."""

    def root(guess: Array) -> Array:
        return np.array([[np.exp(guess[2]), 0], [guess[4], np.exp(guess[3])]])

    best = minimize(
        lambda guess: -weights @ log_heights(data, guess[:2], root(guess)), np.zeros(5)
    ).x
    return np.vstack([best[:2], root(best) @ root(best).T])
