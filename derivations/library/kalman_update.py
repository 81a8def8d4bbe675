"""The update step of the Kalman filter"""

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
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.style = Style(bold=True)
    sheet.problem("Taking in a measurement", points=10)
    n, d = sheet.dimensions("n d")
    x, m = sheet.vector("x", n), sheet.vector("m", n)
    y, H = sheet.vector("y", d), sheet.matrix("H", d, n)
    P = sheet.matrix("P", n, n, "positive_definite")
    R = sheet.matrix("R", d, d, "positive_definite")
    with sheet.statement():
        sheet.text(
            f"A filter has predicted a state ${x} \\in \\mathbb{{R}}^n$ with mean ${m}$ and "
            f"covariance ${P}$. A sensor then reports ${y} \\in \\mathbb{{R}}^d$, through a matrix "
            f"${H} \\in \\mathbb{{R}}^{{d \\times n}}$ and with noise of covariance ${R}$. Both "
            "covariances are positive definite."
        )
        sheet.draw(x, normal(m, P))
        sheet.draw(y, normal(H * x, R))

    sheet.part("The information form", f"Find ${probability(x, given=y)}$.", points=4)
    sheet.text(f"Keep track only of what depends on ${x}$:")
    exponent = sheet.derive(log(probability(x, given=y)))
    exponent.apply(rules.bayes_rule, rules.expand_log, rules.drop_constants(x), rules.insert_model)
    exponent.apply(rules.write_out_density, rules.collect_quadratic(x))
    sheet.text("The precisions of the measurement and of the prediction add. With")
    after = sheet.define(r"P_{\text{new}}", inverse(precision_of(exponent.result, x)))
    sheet.text("the square can be completed:")
    exponent.apply(rules.fold(after), rules.complete_square(x), rules.recognise_gaussian(x))
    sheet.text("Two densities that differ by a constant factor are equal, so")
    posterior = exponent.normalize().conclude()

    sheet.part("The covariance", points=3)
    with sheet.statement():
        sheet.text(
            "That form inverts $n \\times n$ matrices, though $d$ is often much smaller than $n$. "
            "The covariance of the predicted measurement and the Kalman gain are"
        )
        S = sheet.define("S", H * P * H.T + R)
        K = sheet.define("K", P * H.T * inverse(S))
        sheet.text(f"Write ${after}$ with no inverse other than that of ${S}$.")
    spread = sheet.derive(after).apply(rules.unfold(after), rules.woodbury)
    spread.apply(rules.fold(S), rules.fold(K), rules.factor).conclude()

    sheet.part("The mean", "Write the new mean as a correction to the old one.", points=3)
    sheet.text("In the mean of (a), the measurement is weighted by the gain:")
    gain = sheet.derive(after * H.T * inverse(R)).apply(rules.unfold(after), rules.push_through)
    gain.apply(rules.fold(S), rules.fold(K))
    sheet.text("Therefore")
    mean = sheet.let(r"m_{\text{new}}", expectation(x, given=y))
    mean.apply(rules.read_moments(posterior.claim), rules.expand).use(gain).use(spread)
    mean.apply(rules.cancel_inverses, rules.expand, rules.collect(K)).conclude()
    sheet.text(
        f"The filter moves its estimate by the gain times the innovation ${y - H * m}$, which is "
        "the part of the measurement that it did not predict."
    )

    generator = np.random.default_rng(0)
    state, noise = (np.eye(k) + generator.normal(size=(k, k)) / 3 for k in (3, 2))
    sensor, guess, seen = (generator.normal(size=size) for size in ((2, 3), 3, 2))
    values = {"P": state @ state.T, "R": noise @ noise.T, "H": sensor, "m": guess, "y": seen}
    sheet.check(
        "The new mean and covariance, by weighting a grid of states with prior times likelihood",
        np.vstack([sheet.numpy(each.result)(**values) for each in (mean, spread)]),
        moments_on_a_grid(guess, state, sensor, noise, seen),
        tolerance=1e-6,
    )


def moments_on_a_grid(guess: Array, root: Array, H: Array, noise: Array, y: Array) -> Array:
    """The posterior mean above the covariance. `root` and `noise` are roots of P and of R."""
    axis = np.linspace(-7, 7, 57)
    white = np.stack(np.meshgrid(axis, axis, axis), axis=-1).reshape(-1, 3)
    states = guess + white @ root.T
    misfit = (y - states @ H.T) @ np.linalg.inv(noise).T
    weights = np.exp(-(np.sum(white**2, axis=1) + np.sum(misfit**2, axis=1)) / 2)
    spread = np.cov(states.T, aweights=weights, bias=True)
    return np.vstack([np.average(states, axis=0, weights=weights), spread])
