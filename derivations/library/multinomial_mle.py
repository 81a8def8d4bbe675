"""Maximum likelihood for a multinomial"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    constrained_optimum,
    equal,
    finite_differences,
    log,
    product_over,
    sum_over,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.problem("A loaded die", points=8)
    (K,), k = sheet.dimensions("K"), sheet.index("k")
    theta, n = sheet.family("theta", K), sheet.family("n", K)
    sheet.assume(theta[k] > 0, n[k] > 0)
    normalised = equal(sum_over(theta[k], k, K), 1)
    with sheet.statement():
        sheet.text(
            r"A die with $K$ faces shows face $k$ with an unknown probability $\theta_k > 0$, "
            f"where ${normalised}$. In independent throws, face $k$ came up $n_k > 0$ times. The "
            "number of throws is"
        )
        N = sheet.define("N", sum_over(n[k], k, K))
    counts = np.array([7.0, 3.0, 4.0, 10.0])

    sheet.part(
        "The estimate",
        "Use a Lagrange multiplier to find the probabilities that make these throws most likely.",
        points=5,
    )
    sheet.text("Each throw contributes the probability of its face, so the log likelihood is")
    likelihood = sheet.let("ell", log(product_over(theta[k] ** n[k], k, K)))
    likelihood.apply(rules.expand_log)
    sheet.text(r"Without the constraint it would grow with every $\theta_k$ for ever.")
    multiplier = sheet.scalar("lambda")
    best = constrained_optimum(
        sheet, "max", likelihood, theta[k], normalised, multiplier, rules.fold(N)
    )
    sheet.text("The estimate is the share of the throws that showed each face.")
    sheet.check(
        "Climbing the log likelihood by finite differences, with a softmax for the constraint",
        [sheet.numpy(best.result)(n=counts, k=face) for face in range(1, 5)],
        climb(counts),
        tolerance=1e-7,
    )

    sheet.part(
        "A direct proof",
        "Show, without any derivative, that no probabilities do better than this estimate.",
        points=3,
    )
    sheet.text("Call the estimate")
    estimate = sheet.family(r"\hat{\theta}", K)
    sheet.define(estimate[k], best.result)
    sheet.text("Any other probabilities change the log likelihood by")
    sheet.assume(normalised)
    gain = sheet.let("G", sum_over(n[k] * log(theta[k] / estimate[k]), k, K))
    gain.apply(rules.bound_by_tangent, rules.unfold(estimate), rules.split_sum)
    gain.apply(rules.use_hypotheses, rules.fold(N)).conclude()
    sheet.text(r"The bound is tight only at $t = 1$, so the estimate is the only maximum.")


def climb(counts: Array) -> Array:
    def log_shares(scores: Array) -> Array:
        return np.asarray(scores - np.logaddexp.reduce(scores))

    scores = np.zeros(len(counts))
    for _ in range(150):
        scores += 0.1 * finite_differences(lambda s: counts @ log_shares(s), scores)
    return np.exp(log_shares(scores))
