"""The evidence lower bound"""

import numpy as np

from derivations import rules
from derivations.sheet import (
    Derivation,
    Sheet,
    Term,
    expectation,
    log,
    normal,
    probability,
    variance,
)


def write(sheet: Sheet) -> None:
    in_general(sheet)
    for_gaussians(sheet)


def lower_bound(sheet: Sheet, x: Term, z: Term) -> Derivation:
    ratio = probability(x, z) / probability(z, law="q")
    return sheet.let(r"\mathcal{L}", expectation(log(ratio), over=[z], law="q"))


def in_general(sheet: Sheet) -> None:
    sheet.problem("Three views of the bound", points=8)
    x, z = sheet.scalars("x z")
    sheet.draw(x)
    sheet.draw(z)
    sheet.draw(z, law="q")
    with sheet.statement():
        sheet.text(
            f"A model ${probability(x, z)}$ explains an observation ${x}$ by a hidden variable "
            f"${z}$. The evidence ${probability(x)}$ is a sum over all values of ${z}$, often too "
            f"many to add up. Let $q$ be any distribution of ${z}$, and let all probabilities be "
            "positive. The evidence lower bound is"
        )
        L = lower_bound(sheet, x, z).head

    sheet.part("A bound", f"Show that ${L}$ never exceeds the log-evidence.", points=3)
    sheet.text("The logarithm is concave, so it grows when the average is taken first:")
    bound = sheet.derive(L).apply(rules.unfold, rules.jensen)
    bound.apply(rules.write_out_expectation, rules.sum_out).conclude()

    sheet.part(
        "The gap", "By how much does it fall short, and for which $q$ is it tight?", points=3
    )
    regroup = rules.expand_log, rules.split_expectation, rules.recognise_divergence
    sheet.text("Factorise the joint probability into the posterior and the evidence:")
    sheet.derive(L).apply(rules.unfold, rules.product_rule(x), *regroup).conclude()
    sheet.text(
        "A divergence is zero only between equal distributions, so the bound is tight just when "
        f"$q$ is the posterior. The evidence does not depend on $q$, so raising ${L}$ brings $q$ "
        "closer to the posterior."
    )

    sheet.part("The training objective", "Write it with neither posterior nor evidence.", points=2)
    sheet.text("Factorise the other way, into the likelihood and the prior:")
    sheet.derive(L).apply(rules.unfold, rules.product_rule(z), *regroup).conclude()
    sheet.text(
        f"The first term rewards values of ${z}$ that reconstruct ${x}$, and the second keeps $q$ "
        "near the prior. A variational autoencoder is trained on this form."
    )


def for_gaussians(sheet: Sheet) -> None:
    sheet.problem("A bound that can be reached", points=6)
    x, z, m = sheet.scalars("x z m")
    sigma, v = sheet.scalars("sigma v", positive=True)
    with sheet.statement():
        sheet.text(
            f"A hidden number is observed with noise of level ${sigma > 0}$, and $q$ is a Gaussian "
            f"with mean ${m}$ and variance ${v > 0}$:"
        )
        sheet.draw(z, normal(0, 1))
        sheet.draw(x, normal(z, sigma**2))
        sheet.draw(z, normal(m, v), law="q")

    sheet.part("The bound", f"Work out the bound as a function of ${m}$ and ${v}$.", points=4)
    sheet.text("All three log densities are quadratic in $z$:")
    bound = lower_bound(sheet, x, z).apply(rules.product_rule, rules.expand_log, rules.insert_model)
    bound.apply(rules.write_out_density, rules.split_expectation)
    sheet.text("Each mean square is a squared mean plus a variance:")
    squares = [
        sheet.derive(expectation(residual**2, over=[z], law="q"))
        .apply(rules.second_moment)
        .attempt(rules.affine_moments)
        .apply(rules.read_moments)
        for residual in (x - z, z, z - m)
    ]
    sheet.text("Therefore")
    bound.use(*squares).conclude()

    sheet.part("The best $q$", f"Which ${m}$ and ${v}$ make it largest?", points=2)
    sheet.text("By Problem 1(b), nothing beats the posterior. Here the posterior is Gaussian,")
    posterior = sheet.derive(probability(z, given=x))
    posterior.apply(rules.condition_gaussian).attempt(rules.simplify)
    sheet.text("so $q$ can match it, and then the bound equals the log-evidence:")
    moments = rules.read_moments(posterior.claim)
    mean = sheet.let("m^*", expectation(z, given=x)).apply(moments).conclude()
    spread = sheet.let("v^*", variance(z, given=x)).apply(moments).conclude()

    values, value = {"x": 1.3, "sigma": 0.7}, sheet.numpy(bound.result)
    sheet.check(
        "The bound for a poor $q$, as the log-evidence less the divergence from the posterior, "
        "both summed over a grid",
        value(m=-0.5, v=0.8, **values),
        np.subtract(*evidence_and_gap(m=-0.5, v=0.8, **values)),
    )
    best = {"m": sheet.numpy(mean.result)(**values), "v": sheet.numpy(spread.result)(**values)}
    sheet.check(
        "The bound for the best $q$, against that log-evidence",
        value(**best, **values),
        evidence_and_gap(**best, **values)[0],
    )


def evidence_and_gap(x: float, sigma: float, m: float, v: float) -> tuple[float, float]:
    z, step = np.linspace(-10, 10, 401, retstep=True)
    joint = np.exp(-(z**2) / 2 - (x - z) ** 2 / (2 * sigma**2)) / (2 * np.pi * sigma) * step
    q = np.exp(-((z - m) ** 2) / (2 * v))
    q /= q.sum()
    return float(np.log(joint.sum())), float(q @ np.log(q * joint.sum() / joint))
