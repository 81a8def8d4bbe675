"""The decision boundary of linear discriminant analysis"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Axis,
    Curve,
    Panel,
    Plot,
    Point,
    Sheet,
    Style,
    Term,
    affine_parts,
    cases,
    distribution,
    equal,
    log,
    normal,
    probability,
    prose,
    sigmoid,
)

Array = NDArray[np.float64]
PRIOR = 0.4
MEANS = np.array([[-1.0, -0.3], [1.2, 0.4]])
SPREAD = np.array([[0.9, -0.45], [-0.45, 0.7]])
SETTING = {"mu_0": MEANS[0], "mu_1": MEANS[1], "Sigma": SPREAD, "phi": PRIOR}


def write(sheet: Sheet) -> None:
    sheet.style = Style(bold=True)
    sheet.problem("Two Gaussian classes with one covariance", points=8)
    (D,) = sheet.dimensions("D")
    x, mu0, mu1 = (sheet.vector(name, D) for name in ("x", "mu_0", "mu_1"))
    Sigma = sheet.matrix("Sigma", D, D, "positive_definite")
    y, phi = sheet.scalars("y phi")
    sheet.assume(phi > 0, phi < 1)
    with sheet.statement():
        sheet.text(
            f"A label ${y}$ is 1 with probability $0 < {phi < 1}$, and 0 otherwise. In each class "
            f"the features ${x} \\in \\mathbb{{R}}^D$ are Gaussian. The classes have their own "
            f"means, and share a positive definite covariance ${Sigma}$:"
        )
        sheet.draw(y, distribution("bernoulli", phi))
        sheet.draw(x, normal(cases((mu1, equal(y, 1)), (mu0, None)), Sigma))

    sheet.part("The log-odds", f"Show that the log-odds of class 1 are affine in ${x}$.", points=5)
    one, zero = (probability(equal(y, label), given=x) for label in (1, 0))
    sheet.text(
        f"In the ratio of the two posteriors the evidence ${probability(x)}$ cancels, and so do "
        f"the normalising constants of the two Gaussians:"
    )
    odds = sheet.let("a", log(one / zero)).apply(rules.bayes_rule, rules.insert_model)
    odds.apply(rules.expand_log, rules.write_out_density, rules.expand, rules.collect_linear(x))
    sheet.text(
        f"The terms that are quadratic in ${x}$ cancelled too, because the classes share their "
        "covariance. What is left has the slope and the intercept"
    )
    slope, intercept = affine_parts(odds.result, x)
    w, b = sheet.let("w", slope).conclude().head, sheet.let("b", intercept).conclude().head
    sheet.text("In these terms,")
    odds.apply(rules.fold(w, b)).conclude()
    sheet.text(
        "Class 1 is the more probable where this is positive, so the decision boundary is the "
        f"hyperplane ${odds.result} = 0$."
    )

    sheet.part("The posterior", f"Write ${one}$ in terms of the log-odds.", points=2)
    sheet.text("The logistic function undoes the log-odds:")
    link = sheet.derive(sigmoid(odds.head)).apply(rules.write_out_function, rules.unfold(odds.head))
    link.apply(rules.cancel_logarithm, rules.complement(equal(y, 0)), rules.simplify).conclude()
    sheet.text(
        "This is the model of logistic regression, with weights that are set by the classes."
    )

    sheet.part("The midpoint", "When does the boundary pass midway between the means?", points=1)
    sheet.text("At the midpoint the log-odds are those of the prior,")
    midway = sheet.derive(w.T * ((mu0 + mu1) / 2) + b).apply(rules.unfold, rules.expand).conclude()
    sheet.text(
        "so it lies on the boundary just when the classes are equally likely. Otherwise the "
        "boundary moves towards the rarer class."
    )

    draw(sheet, w, b)
    points = np.random.default_rng(0).normal(size=(20, 2))
    sheet.check(
        "Normalising prior times likelihood over the two classes, at 20 points",
        [sheet.numpy(sigmoid(odds.result))(x=point, **SETTING) for point in points],
        posterior(points),
    )
    sheet.check(
        "The same, at the midpoint",
        sheet.numpy(sigmoid(midway.result))(**SETTING),
        posterior(MEANS.mean(axis=0)),
    )


def posterior(points: Array) -> Array:
    whiten = np.linalg.inv(np.linalg.cholesky(SPREAD)).T
    zero, one = (np.exp(-np.sum(((points - mean) @ whiten) ** 2, axis=-1) / 2) for mean in MEANS)
    return np.asarray(PRIOR * one / (PRIOR * one + (1 - PRIOR) * zero))


def draw(sheet: Sheet, w: Term, b: Term) -> None:
    normal_vector, offset = sheet.numpy(w)(**SETTING), sheet.numpy(b)(**SETTING)
    heights = np.array([-2.5, 2.5])
    boundary = Curve(
        -(offset + normal_vector[1] * heights) / normal_vector[0],
        list(heights),
        "boundary",
        "dashed",
        2,
    )
    angles = np.linspace(0, 2 * np.pi, 61)
    ellipse = np.linalg.cholesky(SPREAD) @ [np.cos(angles), np.sin(angles)]
    contours = [
        Curve(across + radius * ellipse[0], up + radius * ellipse[1], colour=label)
        for label, (across, up) in enumerate(MEANS)
        for radius in (1, 2)
    ]
    centres = [
        Point(a, b, prose(f"$\\boldsymbol{{\\mu}}_{c}$")) for c, (a, b) in enumerate(MEANS.tolist())
    ]
    axes = Axis(prose("$x_1$"), (-4, 4)), Axis(prose("$x_2$"), (-2.5, 2.5))
    sheet.figure(
        Plot((Panel((*contours, boundary, *centres), *axes),)),
        f"Contours of two classes, and their boundary for $\\phi = {PRIOR}$. It follows the tilt "
        f"of the covariance, so it need not be perpendicular to the line between the means.",
    )
