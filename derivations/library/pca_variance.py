"""PCA as variance maximisation"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import Sheet, equal, finite_differences, grad, lagrangian, sum_over

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.problem("The directions of greatest spread", points=10)
    (N, d), i = sheet.dimensions("N d"), sheet.index("i")
    x, u, v = sheet.family("x", N, d), sheet.vector("u", d), sheet.vector("v", d)
    with sheet.statement():
        sheet.text(
            r"The points $x_1, \dots, x_N \in \mathbb{R}^d$ have the mean and the covariance matrix"
        )
        mean = sheet.define("mu", 1 / N * sum_over(x[i], i, N))
        S = sheet.define("S", 1 / N * sum_over((x[i] - mean) * (x[i] - mean).T, i, N))
        sheet.text(
            r"A unit vector $u \in \mathbb{R}^d$ gives each point the coordinate $u^\top x_i$. "
            "Principal component analysis looks for the directions in which this varies most."
        )
    generator = np.random.default_rng(0)
    points = generator.normal(size=(30, 3)) @ [[3, 1, 0], [-0.5, 1.5, 0.5], [0, 0.1, 0.3]] + 2
    first = widest_direction(points, np.eye(3))
    second = widest_direction(points, np.eye(3) - np.outer(first, first))
    matrix = sheet.numpy(S)(x=points)

    sheet.part("The variance along a direction", "Find the variance of the coordinates.", points=3)
    sheet.text("Their mean is the coordinate of the mean,")
    centre = sheet.derive(1 / N * sum_over(u.T * x[i], i, N))
    centre.apply(rules.split_sum, rules.fold(mean))
    sheet.text("so their variance is")
    spread = sheet.let("V", 1 / N * sum_over((u.T * x[i] - centre.result) ** 2, i, N))
    spread.apply(rules.factor_out(u), rules.square_as_form(u), rules.take_out_of_sum(u))
    spread.apply(rules.fold(S)).conclude()
    directions = generator.normal(size=(4, 3))
    sheet.check(
        "The variance of the coordinates along random directions",
        [sheet.numpy(spread.result)(x=points, u=each) for each in directions],
        np.var(points @ directions.T, axis=0),
    )

    sheet.part("The first component", "Which unit vector has the greatest variance?", points=4)
    (value, nu, eta), unit = sheet.scalars("lambda nu eta"), equal(u.T * u, 1)
    sheet.text(
        r"The unit sphere is closed and bounded, so there is a maximum, and for some multiplier "
        r"$\lambda$ it is a stationary point of the Lagrangian"
    )
    whole = lagrangian(sheet, spread.result, {value: unit}, "max")
    sheet.text("As $S$ is symmetric, the gradient is")
    slope = sheet.derive(grad(whole.head, u)).apply(rules.differentiate)
    sheet.text("It vanishes just at the eigenvectors of $S$:")
    eigenvector = sheet.derive(equal(slope.result, 0))
    eigenvector.apply(rules.cancel_factor, rules.move_negatives).conclude()
    sheet.assume(eigenvector.result, unit)
    sheet.text("The variance along a unit eigenvector is its eigenvalue,")
    greatest = sheet.derive(spread.head).use(spread).use(eigenvector)
    greatest.apply(rules.use_hypotheses(unit.left)).conclude()
    sheet.text("so the best direction is an eigenvector with the largest eigenvalue.")
    sheet.check(
        "Climbing the variance on the sphere, against the top eigenvalue and eigenvector of $S$",
        [np.linalg.eigvalsh(matrix)[-1], *(matrix @ first)],
        np.var(points @ first) * np.array([1, *first]),
        tolerance=1e-6,
    )

    sheet.part(
        "The second component",
        r"Which unit vector $v \in \mathbb{R}^d$ at right angles to this $u$ has the greatest "
        "variance?",
        points=3,
    )
    sheet.text(r"There are now two constraints, with multipliers $\nu$ and $\eta$:")
    constraints = {nu: equal(v.T * v, 1), eta: equal(u.T * v, 0)}
    whole = lagrangian(sheet, v.T * S * v, constraints, "max", r"\mathcal{L}_2")
    sheet.text("Its gradient is")
    slope = sheet.derive(grad(whole.head, v)).apply(rules.differentiate)
    sheet.assume(constraints[eta])
    sheet.text("The component of this gradient along $u$ singles out the second multiplier:")
    along = sheet.derive(u.T * slope.head).use(slope).apply(rules.expand).use(eigenvector)
    along.apply(rules.use_hypotheses)
    sheet.text(f"So ${equal(eta, 0)}$ at a stationary point, which leaves")
    sheet.assume(equal(eta, 0))
    slope.apply(rules.use_hypotheses(eta))
    sheet.text("It vanishes just at the eigenvectors again:")
    sheet.derive(equal(slope.result, 0)).apply(rules.cancel_factor, rules.move_negatives).conclude()
    sheet.text(
        "The best $v$ is an eigenvector with the second largest eigenvalue, and the same argument "
        "gives each further component."
    )
    sheet.check(
        "Climbing the variance at right angles to $u$, against the second eigenpair of $S$",
        [np.linalg.eigvalsh(matrix)[-2], *(matrix @ second)],
        np.var(points @ second) * np.array([1, *second]),
        tolerance=1e-6,
    )


def widest_direction(points: Array, allowed: Array) -> Array:
    """Step along the slope of the variance, and back onto the sphere and the allowed subspace."""
    direction = np.ones(points.shape[1])
    for _ in range(40):
        direction = allowed @ (
            direction + finite_differences(lambda u: np.var(points @ u), direction)
        )
        direction /= np.linalg.norm(direction)
    return direction
