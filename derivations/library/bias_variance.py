"""Bias and variance"""

from itertools import product

import numpy as np

from derivations import rules
from derivations.sheet import (
    Axis,
    Curve,
    Panel,
    Plot,
    Point,
    Sheet,
    Term,
    equal,
    expectation,
    independent,
    normal,
    prose,
    sum_over,
    variance,
)


def write(sheet: Sheet) -> None:
    shrinkage(sheet, decomposition(sheet))


def decomposition(sheet: Sheet) -> Term:
    sheet.problem("The bias–variance decomposition", points=6)
    f, h, noise = sheet.scalars("f h varepsilon")
    sigma = sheet.scalar("sigma", positive=True)
    sheet.draw(h)
    sheet.draw(noise)
    sheet.assume(independent(h, noise))
    with sheet.statement():
        sheet.text(r"At a fixed input, the target is a number $f$ plus random noise $\varepsilon$:")
        y = sheet.define("y", f + noise)
        sheet.premise(equal(expectation(noise), 0))
        sheet.premise(equal(expectation(noise**2), sigma**2))
        sheet.text(
            "The prediction $h$ of a model is random too, since it depends on the training set, "
            r"but it is independent of $\varepsilon$. Its mean, its bias and its variance are"
        )
        m = sheet.define("m", expectation(h))
        B, V = sheet.define("B", m - f), sheet.define("V", expectation((h - m) ** 2))
        sheet.text(r"Express the expected squared error through $B$, $V$ and $\sigma$.")

    sheet.text("First separate the noise, which no model can predict:")
    risk = sheet.let("R", expectation((h - y) ** 2))
    risk.apply(rules.add_and_subtract(f), rules.expand_square, rules.unfold(y))
    risk.apply(
        rules.take_in_sign,
        rules.split_expectation,
        rules.use_independent_parts,
        rules.use_hypotheses,
    )
    sheet.text("The same trick splits the other term, this time about the mean prediction:")
    miss = sheet.derive(expectation((h - f) ** 2)).apply(rules.add_and_subtract(m))
    miss.apply(rules.expand_square, rules.split_expectation, rules.split_expectation)
    miss.apply(rules.fold(m), rules.fold(B, V))
    sheet.text("Together, the error is the variance plus the squared bias plus the noise:")
    risk.use(miss).conclude()

    predictions, chances = np.array([0.5, 1.0, 3.0]), np.array([0.2, 0.5, 0.3])
    noises, odds = np.array([-1.0, 3.0]), np.array([0.75, 0.25])
    mean = chances @ predictions
    sheet.check(
        "Enumerating a table of three predictions and two values of the noise",
        sheet.numpy(risk.result)(
            m=mean, f=2.0, V=chances @ (predictions - mean) ** 2, sigma=3**0.5
        ),
        chances @ np.subtract.outer(predictions, 2.0 + noises) ** 2 @ odds,
    )
    return risk.result


def shrinkage(sheet: Sheet, decomposed: Term) -> None:
    sheet.problem("A little bias pays", points=6)
    (N,), i = sheet.dimensions("N"), sheet.index("i")
    y, (f, c), sigma = (
        sheet.family("y", N),
        sheet.scalars("f c"),
        sheet.scalar("sigma", positive=True),
    )
    with sheet.statement():
        sheet.text(
            r"A model is trained on $N$ independent targets at the same input, with $\sigma > 0$,"
        )
        sheet.draw(y[i], normal(f, sigma**2))
        sheet.text(r"and predicts their mean, shrunk by a factor $c \in \mathbb{R}$:")
        h = sheet.define("h", c / N * sum_over(y[i], i, N))

    sheet.part("Bias and variance", "Find the bias and the variance of $h$.", points=3)
    sheet.text("The prediction is unbiased for $c = 1$,")
    B = sheet.let("B", expectation(h) - f).apply(rules.work_out_moments)
    B.attempt(rules.pull_constants, rules.factor).conclude()
    sheet.text("but it varies less for a smaller $c$:")
    V = sheet.let("V", variance(h)).apply(rules.work_out_moments)
    V.attempt(rules.pull_constants).conclude()

    sheet.part("The best factor", "Which $c$ has the least expected squared error?", points=3)
    sheet.text("By the first problem, the error is")
    risk = sheet.let("R", decomposed).use(V, B)
    best = risk.minimize(c, name="c^*")
    sheet.text(
        "This is always less than 1, so the unbiased prediction is never the best. It cannot be "
        "used as it stands, since it needs the unknown $f$, but it shows why a penalty on the "
        "weights can help."
    )

    values, grid = {"f": 1.0, "sigma": 1.0, "N": 2}, np.linspace(0, 1.3, 27)
    bias, spread, error = (sheet.numpy(each.result)(c=grid, **values) for each in (B, V, risk))
    factor = sheet.numpy(best.result)(**values)
    marks = (
        Curve([*grid], error, "error"),
        Curve([*grid], bias**2, "squared bias", "dashed"),
        Curve([*grid], spread, "variance", "dotted"),
        Point(factor, sheet.numpy(risk.result)(c=factor, **values), prose("$c^*$")),
    )
    sheet.figure(
        Plot((Panel(marks, Axis(prose("$c$"))),)),
        r"Shrinking trades variance for bias; here $f = \sigma = 1$ and $N = 2$.",
    )
    integrated = [error_by_quadrature(each) for each in grid]
    sheet.check("Quadrature over two training targets and a new one", error, integrated)
    square, linear, _ = np.polyfit(grid, integrated, 2)
    sheet.check("The vertex of a parabola through these errors", factor, -linear / (2 * square))


def error_by_quadrature(c: float) -> float:
    nodes, weights = np.polynomial.hermite_e.hermegauss(3)
    targets = np.array(list(product(1 + nodes, repeat=3)))
    errors = (c * targets[:, :2].mean(axis=1) - targets[:, 2]) ** 2
    return float(np.average(errors, weights=np.prod(list(product(weights, repeat=3)), axis=1)))
