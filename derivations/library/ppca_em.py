"""EM for probabilistic PCA, with the noise variance"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    Style,
    expectation,
    has_property,
    log,
    norm,
    normal,
    probability,
    sum_over,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.style = Style(bold=True)
    sheet.problem("Fitting a subspace and its noise", points=14)
    (N, D, K), i = sheet.dimensions("N D K"), sheet.index("i")
    z, x = sheet.family("z", N, K)[i], sheet.family("x", N, D)[i]
    m, S = sheet.family("m", N, K), sheet.family("S", N, K, K)
    W, noise = sheet.matrix("W", D, K), sheet.scalar(r"\sigma^2", positive=True)
    with sheet.assuming():
        with sheet.statement():
            sheet.text(
                f"Each of $N$ independent centred observations ${x} \\in \\mathbb{{R}}^D$ is the "
                f"image of a hidden code ${z} \\in \\mathbb{{R}}^K$ under a matrix "
                f"${W} \\in \\mathbb{{R}}^{{D \\times K}}$, plus noise of variance ${noise > 0}$:"
            )
            sheet.draw(z, normal(0, sheet.identity(K)))
            sheet.draw(x, normal(W * z, noise * sheet.identity(D)))
            sheet.text(f"Derive the steps of EM that fit both ${W}$ and ${noise}$.")

        sheet.part("The E-step", f"Find the first two moments of ${z}$ given ${x}$.", points=4)
        with sheet.assuming():
            sheet.text("The model is linear-Gaussian. With the $K \\times K$ matrix")
            M = sheet.define("M", W.T * W + noise * sheet.identity(K))
            sheet.text("the posterior is")
            posterior = sheet.derive(probability(z, given=x)).apply(rules.condition_gaussian)
            posterior.apply(rules.scale_inverse(noise), rules.fold(M))
            moments = rules.read_moments(posterior.claim)
            sheet.text("Its first two moments are")
            first = sheet.let(m[i], expectation(z, given=x)).apply(moments).conclude()
            second = sheet.let(S[i], expectation(z * z.T, given=x))
            second.apply(rules.second_moment, rules.fold(m), moments).conclude()
            e_step = [sheet.numpy(each.result) for each in (first, second)]

        sheet.part(
            "The objective",
            "Let $q$ be the posterior of (a), held fixed at the old parameters. Write the expected "
            "log joint density in terms of its moments.",
            points=4,
        )
        sheet.text("The prior of the code holds no parameter:")
        joint = sheet.derive(log(probability(z, x)))
        joint.apply(rules.product_rule, rules.expand_log, rules.insert_model)
        joint.apply(rules.write_out_density, rules.drop_constants(W, noise))
        sheet.draw(z, law="q")
        sheet.text("With the expected squared error of the reconstructions,")
        misfit = sum_over(expectation(norm(x - W * z) ** 2, over=[z], law="q"), i, N)
        error = sheet.let("E", misfit)
        sheet.text("the objective is therefore")
        objective = sheet.let("Q", sum_over(expectation(joint.head, over=[z], law="q"), i, N))
        objective.use(joint).apply(rules.split_expectation, rules.separate_sum)
        objective.apply(rules.fold(error.head)).conclude()
        sheet.text("The error needs only the two moments of (a), which are now constants:")
        sheet.define(m[i], expectation(z, over=[z], law="q"))
        sheet.define(S[i], expectation(z * z.T, over=[z], law="q"))
        sheet.text("Indeed,")
        error.apply(rules.norm_as_trace, rules.expand_expectation, rules.fold(m, S)).conclude()

    sheet.part("The matrix", f"Find the best ${W}$.", points=3)
    with sheet.assuming(has_property(S[i], "positive_definite")):
        sheet.text(
            f"Whatever ${noise}$ is, the objective is largest where the error is least. By (a), "
            f"each ${S[i]}$ is positive definite. We minimise"
        )
        matrix = sheet.let(error.head, error.result).minimize(W, name=r"W_{\text{new}}")

    sheet.part("The noise", f"Find the best ${noise}$.", points=3)
    sheet.assume(error.head > 0)
    sheet.text(
        f"Now let ${error.head}$ be the error at the new matrix, and assume that it is positive. "
        f"Up to a constant, the objective is"
    )
    level = sheet.let("f", objective.result).maximize(noise, name=r"\sigma^2_{\text{new}}")
    sheet.text("The new variance is the expected squared error per coordinate.")

    generator = np.random.default_rng(0)
    data = generator.normal(size=(25, 4)) * [2, 1.6, 0.7, 0.6]
    new_matrix, new_error, new_noise = (sheet.numpy(e.result) for e in (matrix, error, level))
    values: dict[str, Any] = {
        "x": data,
        "W": generator.normal(size=(4, 2)),
        "sigma_2": 1.0,
        "N": 25,
        "D": 4,
    }
    for _ in range(100):
        for name, moment in zip("mS", e_step, strict=True):
            values[name] = np.array([moment(i=row + 1, **values) for row in range(len(data))])
        values["W"] = new_matrix(**values)
        values["sigma_2"] = new_noise(E=new_error(**values), **values)
    fitted = values["W"]
    sheet.check(
        "The covariance of the model after 100 rounds of these steps, against the one that the "
        "eigenvectors of the data give",
        fitted @ fitted.T + values["sigma_2"] * np.eye(4),
        best_covariance(data, 2),
        tolerance=1e-5,
    )


def best_covariance(data: Array, rank: int) -> Array:
    """The maximum-likelihood fit keeps the leading eigenvalues, and averages the others."""
    variances, directions = np.linalg.eigh(data.T @ data / len(data))
    variances[:-rank] = variances[:-rank].mean()
    return np.asarray(directions * variances @ directions.T)
