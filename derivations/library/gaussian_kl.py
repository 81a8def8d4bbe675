"""The KL divergence between two Gaussians"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    Style,
    divergence,
    equal,
    expectation,
    inverse,
    normal,
    probability,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.style = Style(bold=True)
    sheet.problem("A divergence in closed form", points=10)
    (D,) = sheet.dimensions("D")
    x, mu_q, mu_p = (sheet.vector(name, D) for name in ("x", "mu_q", "mu_p"))
    Sigma_q = sheet.matrix("Sigma_q", D, D, "positive_definite")
    Sigma_p = sheet.matrix("Sigma_p", D, D, "positive_definite")
    kl = divergence(probability(x, law="q"), probability(x))
    with sheet.statement():
        sheet.text(
            f"Two distributions of ${x} \\in \\mathbb{{R}}^D$ are Gaussian, with positive definite "
            "covariances. The first is $p$,"
        )
        sheet.draw(x, normal(mu_p, Sigma_p))
        sheet.text("and the second is $q$:")
        sheet.draw(x, normal(mu_q, Sigma_q), law="q")

    sheet.part(
        "Two quadratic forms",
        "Find the mean under $q$ of the quadratic form in the exponent of each density.",
        points=4,
    )
    forms = []
    for mu, Sigma, opening in (
        (mu_p, Sigma_p, "The mean of a quadratic form is its value at the mean, plus a trace:"),
        (mu_q, Sigma_q, "For the exponent of $q$ itself, only the trace is left:"),
    ):
        sheet.text(opening)
        form = sheet.derive(expectation((x - mu).T * inverse(Sigma) * (x - mu), over=[x], law="q"))
        form.apply(rules.second_moment, rules.affine_moments, rules.read_moments)
        forms.append(form.attempt(rules.cancel_inverses).conclude())

    sheet.part("The divergence", f"Find ${kl}$.", points=4)
    sheet.text(r"The terms in $\log 2\pi$ cancel, and (a) gives the two expectations that remain:")
    general = sheet.derive(kl).apply(rules.write_out_divergence, rules.insert_model)
    general.apply(rules.write_out_density, rules.split_expectation).use(*forms)
    general.apply(rules.factor).conclude()
    sheet.text("It is not symmetric: only the covariance of $p$ is inverted.")
    generator = np.random.default_rng(0)
    means, roots = generator.normal(size=(2, 2)), np.eye(2) + generator.normal(size=(2, 2, 2)) / 4
    spreads = roots @ roots.transpose(0, 2, 1)
    sheet.check(
        r"Summing $q \log(q/p)$ over a grid in the plane",
        sheet.numpy(general.result)(
            mu_q=means[0], Sigma_q=spreads[0], mu_p=means[1], Sigma_p=spreads[1]
        ),
        on_a_grid(means[0], spreads[0], means[1], spreads[1]),
    )

    sheet.part(
        "A standard normal prior",
        "A variational autoencoder takes $p$ to be the standard normal. What is left?",
        points=2,
    )
    sheet.text("With")
    sheet.premise(equal(mu_p, sheet.zeros(D)))
    sheet.premise(equal(Sigma_p, sheet.identity(D)))
    sheet.text("the divergence is")
    standard = sheet.derive(kl).use(general).apply(rules.use_hypotheses).conclude()
    sheet.check(
        "The same sum, against the standard normal",
        sheet.numpy(standard.result)(mu_q=means[0], Sigma_q=spreads[0]),
        on_a_grid(means[0], spreads[0], np.zeros(2), np.eye(2)),
    )


def on_a_grid(mean_q: Array, spread_q: Array, mean_p: Array, spread_p: Array) -> float:
    """The divergence between two bell shapes, each normalised by summing it."""
    axis = np.linspace(-14, 14, 141)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)

    def log_mass(mean: Array, spread: Array) -> Array:
        height = -np.sum((grid - mean).T * np.linalg.solve(spread, (grid - mean).T), axis=0) / 2
        return np.asarray(height - np.log(np.exp(height).sum()))

    log_q, log_p = log_mass(mean_q, spread_q), log_mass(mean_p, spread_p)
    return float(np.exp(log_q) @ (log_q - log_p))
