"""MAP estimation in the Beta–Bernoulli model"""

import numpy as np

from derivations import rules
from derivations.sheet import (
    Axis,
    Curve,
    Guide,
    Panel,
    Plot,
    Sheet,
    Term,
    density,
    distribution,
    exp,
    log,
    probability,
    product_over,
    prose,
    sum_over,
)

TOSSES = np.array([1, 1, 0, 1, 1, 1, 0, 1])
PRIOR = {"a": 3, "b": 4}


def write(sheet: Sheet) -> None:
    sheet.problem("A coin with a prior", points=8)
    (N,), i = sheet.dimensions("N"), sheet.index("i")
    theta, a, b = sheet.scalars("theta a b")
    x, prior = sheet.family("x", N)[i], distribution("beta", a, b)
    sheet.assume(a > 1, b > 1, theta > 0, theta < 1)
    with sheet.statement():
        sheet.text(
            f"A coin lands heads with an unknown probability $0 < {theta < 1}$, on which we put a "
            f"Beta prior with ${a > 1}$ and ${b > 1}$. It is tossed $N$ times, independently given "
            f"${theta}$, and ${x}$ is 1 for heads and 0 for tails:"
        )
        sheet.draw(theta, prior)
        sheet.draw(x, distribution("bernoulli", theta))
        sheet.text("The number of heads is")
        k = sheet.define("k", sum_over(x, i, N))

    sheet.part("The posterior", "Show that the posterior is a Beta distribution too.", points=4)
    sheet.text(
        "By Bayes’ rule the posterior is proportional to the prior times the likelihood, so up to "
        "a constant its logarithm is"
    )
    likelihood = product_over(probability(x, given=theta), i, N)
    joint = sheet.let("L", log(probability(theta) * likelihood))
    joint.apply(rules.expand_log, rules.insert_model, rules.write_out_density)
    joint.apply(rules.drop_constants(theta), rules.split_sum, rules.fold(k))
    joint.apply(rules.collect(log(theta), log(1 - theta)))
    sheet.text("This has the form of the logarithm of the prior, with new exponents:")
    shape = sheet.derive(joint.head).use(joint).apply(rules.recognise_density(theta)).conclude()
    sheet.text(
        "Two densities that differ by a constant factor are equal, so this is the posterior. Each "
        f"head adds one to ${a}$, and each tail adds one to ${b}$."
    )

    sheet.part("The MAP estimate", f"Find the ${theta}$ of greatest posterior density.", points=4)
    mode = joint.maximize(theta, name=r"\hat{\theta}")
    sheet.text(
        f"This is the share of heads after adding ${a - 1}$ imaginary heads and ${b - 1}$ "
        f"imaginary tails. As $N$ grows they matter less, and it tends to the maximum-likelihood "
        f"estimate $k/N$."
    )
    draw(sheet, density(prior, theta), exp(shape.result), mode.result)

    grid = np.linspace(0, 1, 100_001)[1:-1]
    weights = grid ** (PRIOR["a"] - 1) * (1 - grid) ** (PRIOR["b"] - 1)
    for toss in TOSSES:
        weights *= grid if toss else 1 - grid
    sheet.check(
        "The posterior, by updating a grid of beliefs one toss at a time",
        sheet.numpy(exp(shape.result))(theta=grid[::1000], x=TOSSES, **PRIOR),
        weights[::1000] / np.sum(weights) / grid[0],
    )
    sheet.check(
        "Its highest point on that grid",
        sheet.numpy(mode.result)(x=TOSSES, **PRIOR),
        grid[np.argmax(weights)],
        tolerance=1e-4,
    )


def draw(sheet: Sheet, prior: Term, posterior: Term, mode: Term) -> None:
    grid = np.linspace(0.001, 0.999, 101)
    marks = (
        Curve(list(grid), sheet.numpy(prior)(theta=grid, **PRIOR), "prior", "dashed"),
        Curve(list(grid), sheet.numpy(posterior)(theta=grid, x=TOSSES, **PRIOR), "posterior"),
        Guide("x", float(sheet.numpy(mode)(x=TOSSES, **PRIOR)), prose(r"$\hat{\theta}$")),
        Guide("x", float(TOSSES.mean()), prose("$k/N$")),
    )
    sheet.figure(
        Plot((Panel(marks, Axis(prose(r"$\theta$"), (0, 1)), Axis("density")),)),
        f"After {TOSSES.sum()} heads in {len(TOSSES)} tosses, with $a = {PRIOR['a']}$ and "
        f"$b = {PRIOR['b']}$. The prior pulls the estimate away from the share of heads.",
    )
