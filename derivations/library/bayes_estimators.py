"""Bayes estimators for three losses"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    absolute,
    argmin,
    distribution,
    equal,
    expectation,
    indicator,
    integers,
    integral,
    unequal,
    variance,
    within,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    squared_loss(sheet)
    absolute_loss(sheet)
    zero_one_loss(sheet)


def squared_loss(sheet: Sheet) -> None:
    sheet.problem("Squared loss", points=3)
    y, a = sheet.scalars("y a")
    sheet.draw(y)
    with sheet.statement():
        sheet.text(
            f"Having seen the data, we hold a posterior belief about a quantity ${y}$, and must "
            f"report one value ${a}$. All expectations on this sheet are under that posterior. A "
            "Bayes estimator minimises the expected loss, or risk. The posterior has the mean and "
            "the finite variance"
        )
        mu, v = sheet.define("mu", expectation(y)), sheet.define("v", variance(y))
        sheet.text(f"Find the Bayes estimator for the loss ${(y - a) ** 2}$.")
    sheet.text("The risk is a squared bias plus a variance that no choice can change:")
    risk = sheet.let("R", expectation((y - a) ** 2), of=[a])
    risk.apply(rules.second_moment, rules.affine_moments, rules.fold(mu, v))
    best = risk.minimize(a, name="a^*")
    sheet.text("Squared loss asks for the posterior mean.")

    draws, guesses = np.random.default_rng(0).exponential(size=50), np.linspace(0, 3, 30_001)
    losses = np.mean(np.subtract.outer(draws, guesses) ** 2, axis=0)
    action = sheet.numpy(best.result)(mu=draws.mean())
    sheet.check(
        "The best of a fine grid of guesses and its risk, for a skewed posterior on 50 values",
        [action, sheet.numpy(risk.result)(a=action, mu=draws.mean(), v=draws.var())],
        [guesses[np.argmin(losses)], losses.min()],
        tolerance=1e-4,
    )


def absolute_loss(sheet: Sheet) -> None:
    sheet.problem("Absolute loss", points=4)
    (y, a, l, u), f = sheet.scalars("y a l u"), sheet.function("f")
    sheet.assume(l < a, a < u)
    with sheet.statement():
        sheet.text(
            f"Now the posterior lies between ${l}$ and ${u}$, where it has a positive smooth "
            f"density ${f(y)}$. Find the Bayes estimator for the loss ${absolute(y - a)}$."
        )
    sheet.text(f"A guess beyond the ends is worse than the nearer end. For ${l} < {a < u}$,")
    risk = sheet.let("R", integral(absolute(y - a) * f(y), y, l, u), of=[a])
    risk.apply(rules.split_integral)
    sheet.text("Its derivative is the probability below the guess, less the probability above it:")
    slope = risk.derivative(a)
    sheet.text("The risk is strictly convex, since")
    with sheet.assuming(f(a) > 0):
        slope.derivative(a).apply(rules.decide_sign)
    sheet.text("So it is least where the derivative vanishes:")
    below = slope.summands[0]
    sides = below, sheet.derive(equal(slope.result, 0)).solve(below).conclude().value
    sheet.text(
        "The two probabilities add up to one, so each is a half. Absolute loss asks for the "
        "posterior median, which an outlying tail moves much less than it moves the mean."
    )

    values, step = np.linspace(0, 4, 2001, retstep=True)

    def belief(value: Array) -> Array:
        return np.asarray(np.exp(-value) / (1 - np.exp(-4)))

    guesses = values[::4]
    losses = np.abs(np.subtract.outer(guesses, values)) @ belief(values) * step
    sheet.check(
        "The two probabilities at the best of a grid of guesses, for a truncated exponential",
        [sheet.numpy(side)(f=belief, l=0, u=4, a=guesses[np.argmin(losses)]) for side in sides],
        [0.5, 0.5],
        tolerance=1e-2,
    )


def zero_one_loss(sheet: Sheet) -> None:
    sheet.problem("Zero–one loss", points=3)
    (K,), (y, a) = sheet.dimensions("K"), map(sheet.index, "ya")
    phi, classes = sheet.vector("phi", K, "simplex"), integers(1, K)
    sheet.assume(within(a, classes))
    with sheet.statement():
        sheet.text(f"Finally ${y}$ is one of $K$ classes, with posterior probabilities ${phi[y]}$:")
        sheet.draw(y, distribution("categorical", phi))
        sheet.text("A wrong class costs 1, and the right one nothing. Find the Bayes estimator.")
    sheet.text("The risk is the probability of a miss,")
    risk = sheet.let("R", expectation(indicator(unequal(y, a))), of=[a])
    risk.apply(rules.expect_indicator, rules.complement, rules.insert_model)
    sheet.text("so the best class is")
    best = sheet.let("a^*", argmin(risk.head, a, classes)).use(risk)
    best.apply(rules.simplify_objective).conclude()
    sheet.text("Zero–one loss asks for the posterior mode, which is also called the MAP estimate.")

    beliefs = np.random.default_rng(0).dirichlet(np.ones(5), size=30)
    choose = sheet.numpy(best.result)
    sheet.check(
        "Multiplying 30 random posteriors by the table of losses, and taking the least entry",
        [choose(phi=belief) for belief in beliefs],
        1 + np.argmin(beliefs @ (1 - np.eye(5)), axis=1),
        tolerance=0,
    )
