"""The weight of a classifier in AdaBoost"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    Term,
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
    best_weight(sheet, one_round(sheet))


def one_round(sheet: Sheet) -> Term:
    sheet.problem("The loss of one round of AdaBoost", points=4)
    (N,), i = sheet.dimensions("N"), sheet.index("i")
    w, m, alpha = sheet.family("w", N), sheet.family("m", N), sheet.scalar("alpha")
    sheet.assume(one_of(m[i], -1, 1), w[i] > 0, normalised := equal(sum_over(w[i], i, N), 1))
    with sheet.statement():
        sheet.text(
            f"AdaBoost keeps a weight $w_i > 0$ for each of $N$ examples, where ${normalised}$. A "
            r"new classifier has the margin $m_i \in \{-1, 1\}$ on example $i$, which is $-1$ "
            r"where it misses. If it joins the vote with the weight $\alpha \in \mathbb{R}$, the "
            "exponential loss is multiplied by a factor $Z$. This factor and the weighted error are"
        )
        loss = sheet.let("Z", sum_over(w[i] * exp(-alpha * m[i]), i, N))
        error = sheet.define("epsilon", sum_over(w[i] * indicator(equal(m[i], -1)), i, N))
        sheet.text(r"Show that $Z$ depends on the examples only through $\epsilon$.")
    sheet.text("Each exponential has one value for a miss and another for a hit:")
    loss.apply(rules.split_by_value(m[i], -1, 1), rules.split_sum, rules.fold(error))
    loss.apply(rules.use_hypotheses, rules.collect(exp(-alpha))).conclude()
    grid = np.linspace(-2, 2, 9)
    sheet.check(
        "Adding up the loss of six examples",
        [sheet.numpy(loss.result)(w=WEIGHTS, m=MARGINS, alpha=each) for each in grid],
        [reweighted(each).sum() for each in grid],
    )
    return loss.result


def best_weight(sheet: Sheet, by_error: Term) -> None:
    sheet.problem("The weight of the classifier", points=8)
    alpha, error = sheet.scalars("alpha epsilon")
    sheet.assume(error > 0, error < 1)
    with sheet.statement():
        sheet.text(r"Let the classifier of the first problem have the error $0 < \epsilon < 1$.")
    values = {"epsilon": WEIGHTS[MARGINS < 0].sum()}
    found = np.zeros(())
    for _ in range(60):
        found = found - finite_differences(lambda a: reweighted(a).sum(), found)

    sheet.part("The best weight", r"Find the $\alpha$ with the least loss.", points=4)
    sheet.text("By the first problem, the loss is")
    loss = sheet.let("Z", by_error)
    best = loss.minimize(alpha, name=r"\alpha^*")
    sheet.text(r"It is positive for a classifier that beats guessing, with $\epsilon < 1/2$.")
    sheet.check(
        "Descending the loss of the six examples", sheet.numpy(best.result)(**values), found, 1e-7
    )

    sheet.part("The least loss", "Show that such a classifier lowers the loss.", points=2)
    sheet.text("At the best weight the two terms are equal:")
    least = loss.at(best).apply(rules.cancel_logs, rules.join_roots).conclude()
    sheet.text(r"This is less than 1 unless $\epsilon = 1/2$, because")
    sheet.derive(1 - least.result**2).apply(rules.expand, rules.factor)
    sheet.check(
        "The loss that the descent reaches",
        sheet.numpy(least.result)(**values),
        reweighted(found).sum(),
    )

    sheet.part(
        "The new weights",
        r"AdaBoost now multiplies each $w_i$ by $\exp(-\alpha m_i)/Z$. What is the error of the "
        "same classifier under these weights?",
        points=2,
    )
    sheet.text("With the best weight and the least loss, the weights of its misses now sum to")
    weight = sheet.scalar(r"\alpha^*")
    after = sheet.let("epsilon'", error * exp(weight) / least.result)
    after.apply(rules.unfold(weight), rules.cancel_logs, rules.join_roots).conclude()
    sheet.text("It is no better than guessing, so the next round must find something new.")
    sheet.check(
        "Reweighting the six examples",
        sheet.numpy(after.result)(**values),
        np.average(MARGINS < 0, weights=reweighted(found)),
        tolerance=1e-7,
    )


def reweighted(alpha: Array) -> Array:
    return np.asarray(WEIGHTS * np.exp(-alpha * MARGINS))
