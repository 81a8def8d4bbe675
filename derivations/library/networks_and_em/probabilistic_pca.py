"""EM for probabilistic PCA."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Sheet,
    Symbol,
    Term,
    expectation,
    has_property,
    log,
    normal,
    probability,
    sum_over,
)

Array = NDArray[np.float64]


class Model(NamedTuple):
    z: Symbol
    x: Symbol
    u: Symbol
    sigma: Symbol
    offset: Symbol | None


def write(sheet: Sheet) -> None:
    generator, sigma = np.random.default_rng(0), 0.8
    X = np.outer(generator.normal(size=60), [2, -1, 0.5]) + sigma * generator.normal(size=(60, 3))
    start = generator.normal(size=3)

    model = state(sheet)
    mean, second = e_step(sheet, model)
    m = np.array([sheet.numpy(mean)(u=start, x=x, sigma=sigma) for x in X])
    s = np.array([sheet.numpy(second)(u=start, m=each, sigma=sigma) for each in m])
    sheet.check(
        "Weighting a fine grid of $z$ by prior times likelihood, for 60 observations",
        np.column_stack([m, s]),
        [moments_on_a_grid(x, start, sigma) for x in X],
    )

    update = m_step(sheet, model)
    sheet.algorithm(
        em,
        r"EM for probabilistic PCA. The rows of $\mathbf{X}$ are the observations, and "
        r"$\mathbf{m}$ and $\mathbf{s}$ hold their moments",
        names={name: rf"\mathbf{{{name}}}" for name in "Xms"},
    )
    sheet.check(
        "One round of the algorithm, against the derived update",
        sheet.numpy(update)(m=m, s=s, x=X),
        em(X, start, sigma, 1),
    )
    variances, directions = np.linalg.eigh(X.T @ X / len(X))
    fitted = em(X, start, sigma, 300)
    sheet.check(
        "Running EM to convergence, against the top principal component",
        np.outer(fitted, fitted),
        (variances[-1] - sigma**2) * np.outer(directions[:, -1], directions[:, -1]),
    )


def state(sheet: Sheet, offset: bool = False, vector: bool = False) -> Model:
    """The model; optionally with a mean `offset`, or with a latent `vector` and a matrix."""
    sheet.problem("EM for probabilistic PCA", points=10)
    D, K = sheet.dimensions("D K")
    z = sheet.vector(r"\mathbf{z}", K) if vector else sheet.scalar("z")
    u = sheet.matrix(r"\mathbf{U}", D, K) if vector else sheet.vector(r"\mathbf{u}", D)
    x, sigma = sheet.vector(r"\mathbf{x}", D), sheet.scalar("sigma", positive=True)
    model = Model(z, x, u, sigma, sheet.vector(r"\boldsymbol{\mu}", D) if offset else None)
    with sheet.statement():
        sheet.text(
            f"Probabilistic PCA explains an observation ${x} \\in \\mathbb{{R}}^{D}$ by a hidden "
            f"code ${z}$, a parameter ${u}$ and noise of a fixed level ${sigma > 0}$:"
        )
        draw(sheet, model, z, x)
        sheet.text(f"Derive the two steps of EM that fit ${u}$ to $N$ independent observations.")
    return model


def draw(sheet: Sheet, model: Model, z: Term, x: Term) -> None:
    signal = z * model.u if z.is_scalar else model.u * z
    noise = model.sigma**2 * sheet.identity(x.shape.rows, r"\mathbf{I}")
    sheet.draw(z, normal(0, 1 if z.is_scalar else sheet.identity(z.shape.rows, r"\mathbf{I}")))
    sheet.draw(x, normal(signal if model.offset is None else signal + model.offset, noise))


def square(z: Term) -> Term:
    return z**2 if z.is_scalar else z * z.T


def e_step(sheet: Sheet, model: Model) -> tuple[Term, Term]:
    z, x = model.z, model.x
    first, second = expectation(z, given=x), expectation(square(z), given=x)
    sheet.part("The E-step", f"Find $m = {first}$ and $s = {second}$.", points=4)
    sheet.text("The model is linear-Gaussian, so the formula of the appendix gives the posterior:")
    posterior = sheet.derive(probability(z, given=x))
    posterior.apply(rules.condition_gaussian).attempt(rules.simplify)
    moments = rules.read_moments(posterior.claim)
    sheet.text("Its mean is")
    m = sheet.let("m", first).apply(moments).conclude()
    sheet.text("and its second moment is the squared mean plus the variance:")
    s = sheet.let("s", second).apply(rules.second_moment, rules.fold(m.head), moments).conclude()
    return m.result, s.result


def m_step(sheet: Sheet, model: Model) -> Term:
    (N,), i, u = sheet.dimensions("N"), sheet.index("i"), model.u
    sheet.part(
        "The M-step",
        f"Let $q$ be the posterior that the E-step found for each observation. Find the ${u}$ that "
        "maximises the average expected log joint density, in terms of the moments of $q$.",
        points=6,
    )
    z = sheet.family(model.z.name, N, *model.z.shape, superscript=True)[i]
    x = sheet.family(model.x.name, N, *model.x.shape, superscript=True)[i]
    m = sheet.family("m", N, *z.shape, superscript=True)
    s = sheet.family("s", N, *square(z).shape, superscript=True)
    sheet.text("Each observation has its own code, with its own moments under $q$:")
    draw(sheet, model, z, x)
    sheet.draw(z, law="q")
    sheet.define(m[i], expectation(z, over=[z], law="q"))
    sheet.define(s[i], expectation(square(z), over=[z], law="q"))
    sheet.assume(s[i] > 0 if z.is_scalar else has_property(s[i], "positive_definite"))

    sheet.text(f"Few terms of the log joint density depend on ${u}$:")
    joint = sheet.derive(log(probability(z, x)))
    joint.apply(rules.product_rule, rules.expand_log, rules.insert_model)
    joint.apply(rules.write_out_density, rules.drop_constants(u), rules.norm_as_trace)
    joint.apply(rules.expand(u), rules.drop_constants(u))
    sheet.text(
        f"The moments of $q$ were computed with the old ${u}$, so they are constants here, and "
        f"by (a) each ${s[i]}$ is positive. The objective is"
    )
    average = 1 / N * sum_over(expectation(joint.head, over=[z], law="q"), i, N)
    objective = sheet.let("Q", average).use(joint)
    objective.apply(rules.expand_expectation, rules.fold(m, s), rules.pull_constants)
    return objective.maximize(u, name=u.name + r"_{\text{new}}").result


def em(X: Array, u: Array, sigma: float, T: int) -> Array:
    for _ in range(T):
        m = X @ u / (sigma**2 + u.T @ u)
        s = m**2 + sigma**2 / (sigma**2 + u.T @ u)
        u = X.T @ m / np.sum(s)
    return u


def moments_on_a_grid(x: Array, u: Array, sigma: float) -> list[float]:
    z = np.linspace(-15, 15, 601)
    misfit = np.sum((x - np.outer(z, u)) ** 2, axis=1)
    weights = np.exp(-(z**2) / 2 - misfit / (2 * sigma**2))
    return [float(np.average(z**power, weights=weights)) for power in (1, 2)]
