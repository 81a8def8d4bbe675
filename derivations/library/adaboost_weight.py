"""The weight of a classifier in AdaBoost"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    equal,
    exp,
    finite_differences,
    indicator,
    one_of,
    sum_over,
)

Array = NDArray[np.float64]

WEIGHTS = np.array([0.1, 0.25, 0.05, 0.3, 0.2, 0.1])
MARGINS = np.array([1.0, 1, -1, 1, -1, 1])


def write(sheet: Sheet) -> None:
    one_round(sheet)
    best_weight(sheet)


def one_round(sheet: Sheet) -> None:
    sheet.problem("The loss of one round of AdaBoost", points=4)
    (N,), i = sheet.dimensions("N"), sheet.index("i")
    w, m, alpha = sheet.family("w", N), sheet.family("m", N), sheet.scalar("alpha")
    sheet.assume(one_of(m[i], -1, 1), w[i] > 0, normalised := equal(sum_over(w[i], i, N), 1))
    with sheet.statement():
        sheet.text(
            f"AdaBoost keeps a weight $w_i > 0$ for each of $N$ examples, where ${normalised}$. A "
            r"new classifier has the margin $m_i \in \{-1, 1\}$ on example $i$, which is $-1$ where "
            r"it is wrong. If it joins the vote with the weight $\alpha \in \mathbb{R}$, the "
            "exponential loss is multiplied by $Z$. That and its weighted error are"
        )
        loss = sheet.let("Z", sum_over(w[i] * exp(-alpha * m[i]), i, N))
        error = sheet.define("epsilon", sum_over(w[i] * indicator(equal(m[i], -1)), i, N))
        sheet.text(r"Show that $Z$ depends on the examples only through $\epsilon$.")
    sheet.text("Each exponential has one value for a mistake and another for a right answer:")
    loss.apply(rules.split_by_value(m[i], -1, 1), rules.split_sum, rules.fold(error))
    loss.apply(rules.use_hypotheses, rules.collect(exp(-alpha))).conclude()
    grid = np.linspace(-2, 2, 9)
    sheet.check(
        "Adding up the loss of six examples",
        [sheet.numpy(loss.result)(w=WEIGHTS, m=MARGINS, alpha=each) for each in grid],
        [reweighted(each).sum() for each in grid],
    )


def best_weight(sheet: Sheet) -> None:
    sheet.problem("The weight of the classifier", points=8)
    alpha, error = sheet.scalars("alpha epsilon")
    sheet.assume(error > 0, error < 1)
    with sheet.statement():
        sheet.text(
            r"By the first problem, a classifier with the error $0 < \epsilon < 1$ has the loss"
        )
        loss = sheet.let("Z", (mistakes := error * exp(alpha)) + (1 - error) * exp(-alpha))
    values = {"epsilon": WEIGHTS[MARGINS < 0].sum()}
    found = np.zeros(())
    for _ in range(60):
        found = found - finite_differences(lambda a: reweighted(a).sum(), found)

    sheet.part("The best weight", r"Find the $\alpha$ with the least loss.", points=4)
    best = loss.minimize(alpha, name=r"\alpha^*")
    sheet.text(r"It is positive for a classifier that beats guessing, with $\epsilon < 1/2$.")
    sheet.check(
        "Descending the loss of the six examples", sheet.numpy(best.result)(**values), found, 1e-7
    )

    sheet.part("The least loss", "Show that such a classifier lowers the loss.", points=2)
    sheet.text("At the best weight the two terms are equal:")
    least = loss.at(best).apply(rules.cancel_logs).attempt(rules.simplify).conclude()
    sheet.text(r"This is less than 1 unless $\epsilon = 1/2$, because")
    sheet.derive(1 - least.result**2).apply(rules.factor)
    sheet.check(
        "The loss that the descent reaches",
        sheet.numpy(least.result)(**values),
        reweighted(found).sum(),
    )

    sheet.part(
        "The new weights",
        r"AdaBoost now multiplies each $w_i$ by $\exp(-\alpha m_i)/Z$. What is the error of the same "
        "classifier under these weights?",
        points=2,
    )
    sheet.text("The weights of its mistakes now sum to")
    sheet.define(alpha, best.result)
    after = sheet.let("epsilon'", mistakes / loss.head).apply(
        rules.unfold(loss.head), rules.unfold(alpha), rules.cancel_logs
    )
    after.attempt(rules.simplify).conclude()
    sheet.text("It is no better than guessing, so the next round must find something new.")
    sheet.check(
        "Reweighting the six examples",
        sheet.numpy(after.result)(**values),
        np.average(MARGINS < 0, weights=reweighted(found)),
        tolerance=1e-7,
    )


def reweighted(alpha: Array) -> Array:
    return np.asarray(WEIGHTS * np.exp(-alpha * MARGINS))
