"""The posterior of a diffusion step"""

import numpy as np

from derivations import rules
from derivations.sheet import (
    Sheet,
    Style,
    expectation,
    inverse,
    log,
    normal,
    precision_of,
    probability,
    sqrt,
    variance,
)


def write(sheet: Sheet) -> None:
    sheet.style = Style(bold=True)
    sheet.problem("Undoing one step of noise", points=10)
    (D,) = sheet.dimensions("D")
    x0, before, after = (sheet.vector(name, D) for name in ("x_0", "x_{t-1}", "x_t"))
    alpha = sheet.scalar("alpha_t", positive=True)
    earlier, I = sheet.scalar(r"\bar{\alpha}_{t-1}", positive=True), sheet.identity(D)
    sheet.assume(alpha < 1, earlier < 1)
    with sheet.statement():
        sheet.text(
            f"The forward process $q$ of a diffusion model is a Markov chain that starts from a "
            f"data point ${x0} \\in \\mathbb{{R}}^D$. Suppose that after $t - 1$ steps, for some "
            f"$0 < {earlier < 1}$,"
        )
        sheet.draw(before, normal(sqrt(earlier) * x0, (1 - earlier) * I), given=[x0], law="q")
        sheet.text(
            f"Step $t$ shrinks the point and adds noise, at a rate set by $0 < {alpha < 1}$:"
        )
        sheet.draw(after, normal(sqrt(alpha) * before, (1 - alpha) * I), law="q")
        sheet.text("The share of the signal’s variance that survives all $t$ steps is")
        kept = sheet.define(r"\bar{\alpha}_t", alpha * earlier)

    forward = probability(after, given=x0, law="q")
    sheet.part("Jumping ahead", f"Show that ${forward}$ has the same form again.", points=4)
    sheet.text(f"Conditioning on ${before}$ gives the mean and the covariance:")
    moves = rules.condition_on(before), rules.read_moments, rules.affine_moments, rules.read_moments
    mean = sheet.derive(expectation(after, given=x0, law="q")).apply(*moves)
    mean.apply(rules.join_roots, rules.fold(kept))
    spread = sheet.derive(variance(after, given=x0, law="q")).apply(*moves)
    spread.apply(rules.simplify, rules.fold(kept))
    sheet.text("An affine function of independent Gaussians is Gaussian, so")
    sheet.derive(forward).apply(rules.marginalise_gaussian).use(mean, spread).conclude()
    sheet.text("The first step has this form by definition, so by induction every step has it.")

    backward = probability(before, given=[after, x0], law="q")
    sheet.part("Stepping back", f"Find ${backward}$, which the model learns to imitate.", points=6)
    sheet.text(f"Apply Bayes’ rule with ${x0}$ held fixed, and keep what depends on ${before}$:")
    exponent = sheet.derive(log(backward)).apply(rules.bayes_rule, rules.drop_conditions)
    exponent.apply(rules.expand_log, rules.drop_constants(before), rules.insert_model)
    exponent.apply(rules.write_out_density, rules.drop_constants(before))
    exponent.apply(rules.collect_quadratic(before))
    sheet.text("The coefficient of the squared norm gives the variance,")
    beta = sheet.let(r"\tilde{\beta}_t", inverse(precision_of(exponent.result, before)))
    beta.apply(rules.simplify, rules.fold(kept)).conclude()
    sheet.text("and with it the square can be completed:")
    exponent.apply(rules.fold(beta.head), rules.complete_square(before))
    exponent.apply(rules.recognise_gaussian(before))
    sheet.text("Two densities that differ by a constant factor are equal, so")
    posterior = exponent.normalize().conclude()
    sheet.text("Its mean blends the noisy point with the clean one:")
    centre = sheet.let(r"\tilde{\mu}_t", expectation(before, given=[after, x0], law="q"))
    centre.apply(rules.read_moments(posterior.claim), rules.distribute).use(beta).conclude()

    schedule, start, end = np.array([0.9, 0.7, 0.8, 0.6]), 1.3, -0.4
    values = {"alpha_t": schedule[-1], "alpha_bar_t_1": np.prod(schedule[:-1])}
    points = {"x_0": np.array([start]), "x_t": np.array([end])}
    sheet.check(
        "Pushing a density on a grid through four steps of the chain, and conditioning on its end",
        np.hstack([sheet.numpy(each.result)(**values, **points) for each in (centre, beta)]),
        step_back_on_a_grid(list(schedule), start, end),
    )


def step_back_on_a_grid(schedule: list[float], start: float, end: float) -> list[float]:
    """The mean and the variance of the last point but one, in one dimension."""
    grid = np.linspace(-9, 9, 181)
    origins = [np.array([start]), *[grid] * (len(schedule) - 1)]
    targets = [*origins[1:], np.array([end])]
    steps = [
        np.exp(-(np.subtract.outer(to, np.sqrt(alpha) * origin) ** 2) / (2 * (1 - alpha)))
        for alpha, origin, to in zip(schedule, origins, targets, strict=True)
    ]
    weights = np.linalg.multi_dot(steps[-2::-1])[:, 0] * steps[-1][0]
    mean = np.average(grid, weights=weights)
    return [float(mean), float(np.average((grid - mean) ** 2, weights=weights))]
