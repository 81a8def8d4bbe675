"""The posterior of a Gaussian process"""

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Axis,
    Curve,
    Panel,
    Plot,
    Point,
    Region,
    Sheet,
    Style,
    Term,
    column,
    density,
    det,
    has_property,
    inverse,
    log,
    matrix,
    normal,
    prose,
    schur_complement,
)

Array = NDArray[np.float64]
INPUTS, TARGETS = np.array([-3, -2.2, -0.5, 0, 2.5]), np.array([-0.9, -0.2, 1.1, 0.8, -0.7])
NOISE = 0.02


def write(sheet: Sheet) -> None:
    sheet.style = Style(bold=True)
    sheet.problem("Conditioning by a Schur complement", points=10)
    N, M = sheet.dimensions("N M")
    y, f = sheet.vector("y", N), sheet.vector("f_*", M)
    Ky = sheet.matrix("K_y", N, N, "positive_definite")
    Ks, Kss = sheet.matrix("K_*", N, M), sheet.matrix("K_{**}", M, M, "positive_definite")
    both, blocks = column(y, f), matrix([[Ky, Ks], [Ks.T, Kss]])
    with sheet.statement():
        sheet.text(
            f"A Gaussian process with mean zero is observed with noise at $N$ inputs, as "
            f"${y} \\in \\mathbb{{R}}^N$. We want its values ${f} \\in \\mathbb{{R}}^M$ at $M$ new "
            f"inputs. Stacked, ${y}$ and ${f}$ are Gaussian with the positive definite covariance"
        )
        C = sheet.define("C", blocks)
        sheet.text(
            f"Here ${Ky}$ is the kernel matrix of the observed inputs plus the noise variance on "
            f"its diagonal, ${Kss}$ is that of the new inputs, and "
            f"${Ks} \\in \\mathbb{{R}}^{{N \\times M}}$ holds the kernel between the two sets."
        )

    sheet.part(
        "Block elimination",
        f"Split the log-determinant of ${C}$, and the quadratic form of its inverse, into a part "
        f"that belongs to ${y}$ alone and a remainder.",
        points=6,
    )
    sheet.text(f"Eliminating the block ${Ky}$ leaves its Schur complement,")
    S = sheet.let("S", schur_complement(blocks)).conclude().head
    # Given K_y, this is the hypothesis that C is positive definite.
    sheet.assume(has_property(S, "positive_definite"))
    sheet.text(f"which is positive definite just when ${C}$ is. The determinant factorises:")
    volume = sheet.derive(log(det(C))).apply(rules.unfold(C), rules.expand_determinant)
    volume.apply(rules.fold(S), rules.expand_log).conclude()
    sheet.text("The same elimination makes the inverse block diagonal, between triangular factors:")
    inverted = sheet.derive(inverse(C)).apply(rules.unfold(C), rules.invert_blocks, rules.fold(S))
    sheet.text(f"The triangular factors subtract from ${f}$ the vector")
    m = sheet.let("m", Ks.T * inverse(Ky) * y).conclude().head
    sheet.text("so the quadratic form becomes")
    form = sheet.derive(both.T * inverse(C) * both).use(inverted)
    form.apply(rules.multiply_blocks, rules.fold(m), rules.multiply_blocks, rules.multiply_blocks)
    form.conclude()

    sheet.part("The posterior", f"Find the distribution of ${f}$ given ${y}$.", points=4)
    sheet.text(
        f"The conditional density is the joint density over that of ${y}$. In its logarithm, "
        f"everything that belongs to ${y}$ alone cancels:"
    )
    ratio = density(normal(0, C), both) / density(normal(0, Ky), y)
    posterior = sheet.derive(log(ratio)).apply(rules.expand_log, rules.write_out_density)
    posterior.use(volume, form).apply(rules.distribute, rules.recognise_gaussian(f)).conclude()
    sheet.text(
        f"So the posterior is ${normal(m, S)}$. Its mean is linear in the observations. Its "
        "covariance is that of the prior less what they explain, and depends only on where they "
        "were made."
    )

    draw(sheet, m, S)
    new = np.array([-1.3, 1.0, 3.5])
    sheet.check(
        "Conditioning the joint Gaussian on one observation at a time, with no matrix inverse",
        np.vstack([sheet.numpy(each)(**kernel_blocks(new)) for each in (m, S)]),
        one_at_a_time(new),
    )


def kernel(first: Array, second: Array) -> Array:
    return np.asarray(np.exp(-(np.subtract.outer(first, second) ** 2) / 2))


def kernel_blocks(new: Array) -> dict[str, Array]:
    return {
        "y": TARGETS,
        "K_y": kernel(INPUTS, INPUTS) + NOISE * np.eye(len(INPUTS)),
        "K_star": kernel(INPUTS, new),
        "K_star_star": kernel(new, new),
    }


def one_at_a_time(new: Array) -> Array:
    """The posterior mean at the new inputs, above their posterior covariance."""
    places, seen = np.concatenate([INPUTS, new]), len(INPUTS)
    mean, covariance = np.zeros(len(places)), kernel(places, places)
    for n, target in enumerate(TARGETS):
        gain = covariance[n] / (covariance[n, n] + NOISE)
        mean += gain * (target - mean[n])
        covariance -= np.outer(gain, covariance[n])
    return np.vstack([mean[seen:], covariance[seen:, seen:]])


def draw(sheet: Sheet, mean: Term, covariance: Term) -> None:
    grid = np.linspace(-4, 4, 81)
    centre = sheet.numpy(mean)(**kernel_blocks(grid))
    reach = 2 * np.sqrt(np.diag(sheet.numpy(covariance)(**kernel_blocks(grid))))
    marks = (
        Region(list(grid), centre - reach, centre + reach, "two standard deviations", colour=0),
        Curve(list(grid), centre, "posterior mean", colour=0),
    )
    seen = map(Point, INPUTS.tolist(), TARGETS.tolist())
    sheet.figure(
        Plot((Panel((*marks, *seen), Axis("input", (-4, 4)), Axis(prose("$f$"))),)),
        "Five observations under a squared-exponential kernel. Away from them, the posterior "
        "returns to the prior.",
    )
