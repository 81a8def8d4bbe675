"""The Bayes decision for regression when too low and too high cost differently."""

from typing import Literal

import numpy as np
from scipy.optimize import minimize_scalar

from derivations import rules
from derivations.sheet import (
    Axis,
    Curve,
    Guide,
    Panel,
    Plot,
    Region,
    Sheet,
    Term,
    density,
    expectation,
    laplace,
    maximum,
    normal,
    prose,
)

Noise = Literal["normal", "laplace"]


def write(sheet: Sheet, noise: Noise = "normal") -> None:
    sheet.problem("Regression with asymmetric costs", points=5)
    (d,) = sheet.dimensions("d")
    w, x = sheet.vector(r"\mathbf{w}", d), sheet.vector(r"\mathbf{x}", d)
    y, a = sheet.scalars("y a")
    sigma, c1, c2 = sheet.scalars("sigma c_1 c_2", positive=True)
    mean = w.T * x
    model = normal(mean, sigma**2) if noise == "normal" else laplace(mean, sigma)
    with sheet.statement():
        sheet.text(
            f"For weights and features ${w}, {x} \\in \\mathbb{{R}}^{d}$ and a noise level "
            f"${sigma > 0}$, linear regression predicts"
        )
        sheet.draw(y, model, given=[x])
        sheet.text(
            f"We must commit to a real number ${a}$. Each unit too low costs ${c1 > 0}$, and each "
            f"unit too high costs ${c2 > 0}$:"
        )
        cost = sheet.define_function("C", [y, a], c1 * maximum(y - a, 0) + c2 * maximum(a - y, 0))
        sheet.text(f"Find the ${a}$ with the least expected cost.")

    sheet.text(f"On either side of ${a}$ only one of the two costs is paid, so the risk is")
    risk = sheet.let("R", expectation(cost(y, a), given=x), of=[a])
    risk.apply(rules.write_out_expectation, rules.unfold(cost), rules.split_integral)
    risk.apply(rules.insert_model)
    if noise == "normal":
        sheet.text(
            r"Below, $\Phi(a; m, v)$ is the distribution function of the normal law "
            r"$\mathcal{N}(m, v)$, and $\Phi(t)$ that of the standard normal."
        )
    best = risk.minimize(a, name="a^*")

    sheet.text(f"If guessing too low is the cheaper error, ${c1 < c2}$,")
    with sheet.assuming(c1 < c2):
        optimum = sheet.scalar("a^*")
        shift = sheet.derive(optimum - mean).apply(rules.unfold).attempt(rules.resolve_cases)
        shift.apply(rules.decide_sign).conclude()
    sheet.text("The best guess then lies below the mean, which makes the dearer error rarer.")

    draw(sheet, density(model, y), cost(y, a), best.result, noise)
    action = sheet.numpy(best.result)
    settings = [(0.3, 1.0, 1.0, 3.0), (-2.0, 0.5, 4.0, 1.5), (1.5, 2.0, 2.0, 2.0)]
    sheet.check(
        "Minimising the expected cost, summed over a fine grid of $y$",
        [action(w=np.ones(1), x=np.array([m]), sigma=s, c_1=c, c_2=k) for m, s, c, k in settings],
        [least_cost(*setting, noise) for setting in settings],
        tolerance=1e-3,
    )


def expected_cost(
    a: float, mean: float, scale: float, low: float, high: float, noise: Noise
) -> float:
    z = np.linspace(-16, 16, 32001)
    weights = np.exp(-(z**2) / 2 if noise == "normal" else -np.abs(z))
    error = mean + scale * z - a
    return float(np.average(np.where(error > 0, low * error, -high * error), weights=weights))


def least_cost(mean: float, scale: float, low: float, high: float, noise: Noise) -> float:
    bounds = mean - 5 * scale, mean + 5 * scale
    return float(
        minimize_scalar(expected_cost, bounds=bounds, args=(mean, scale, low, high, noise)).x
    )


def draw(sheet: Sheet, belief: Term, cost: Term, best: Term, noise: Noise) -> None:
    setting = {"w": np.ones(1), "x": np.zeros(1), "sigma": 1.0, "c_1": 1.0, "c_2": 3.0}
    optimum = float(sheet.numpy(best)(**setting))
    chance, paid = sheet.numpy(belief), sheet.numpy(cost)
    grid, below = np.linspace(-3, 3, 61), np.linspace(-3, optimum, 31)
    guide, across = Guide("x", optimum, prose("$a^*$")), Axis(prose("$y$"), (-3, 3))
    kinked = np.array([-3, optimum, 3])
    costs = Curve(kinked, [paid(y=y, a=optimum, **setting) for y in kinked], colour=1)
    tail = Region(below, 0 * below, [chance(y=y, **setting) for y in below], colour=0)
    bell = Curve(grid, [chance(y=y, **setting) for y in grid], colour=0)
    risks = Curve(grid, [expected_cost(a, 0, 1, 1, 3, noise) for a in grid], colour=2)
    panels = (
        Panel((costs, guide), across, title=prose("Cost $C(y, a^*)$")),
        Panel((tail, bell, guide), across, title=prose(r"Density $p(y \mid \mathbf{x})$")),
        Panel((risks, guide), Axis(prose("$a$"), (-3, 3)), title=prose("Risk $R(a)$")),
    )
    sheet.figure(
        Plot(panels),
        r"With mean 0, $\sigma = 1$, $c_1 = 1$ and $c_2 = 3$, the best action leaves a quarter of "
        "the probability below it.",
    )
