"""A linear autoencoder computes principal components."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import Derivation, Sheet, Symbol, Term, has_property, norm

Array = NDArray[np.float64]


class Autoencoder(NamedTuple):
    X: Symbol
    H: Symbol
    W1: Symbol
    b1: Symbol
    W2: Symbol
    b2: Symbol
    u: Term


def write(sheet: Sheet) -> None:
    net = state(sheet)
    X, H, W1, b1, W2, _, u = net
    p = H.shape.rows
    data = np.random.default_rng(0).normal(size=(5, 12)) * [[5], [3], [1], [0.5], [0.2]] + 2
    mix = np.array([[2.0, 1.0], [-0.5, 1.5]])
    fitted = fit(data, hidden=2)

    error, bias = best_bias(sheet, net)
    sheet.text("With this bias the error becomes")
    least = error.at(bias).apply(rules.expand(X, H), rules.collect(X, H))
    sheet.text("The two products subtract from each column the mean of all columns. Name them")
    Xc, Hc = sheet.define("X'", least.part_with(X)), sheet.define("H'", least.part_with(H))
    sheet.text("so that the error is that of a factorisation of the centred data:")
    least.apply(rules.fold(Xc, Hc)).conclude()
    values = {"X": data, "H": fitted.hidden, "W_2": fitted.decoder, "T": mix, "p": 2}
    sheet.check(
        "The bias of an autoencoder fitted by alternating least squares",
        sheet.numpy(bias.result)(**values),
        fitted.bias,
    )
    sheet.check("Its squared error", sheet.numpy(least.result)(**values), fitted.error)

    sheet.part(
        "The best factorisation",
        f"Find the ${W2}$ and ${Hc}$ that minimise this error, up to an invertible "
        f"${p} \\times {p}$ matrix $T$.",
        points=2,
    )
    sheet.text(
        f"Take the ${p}$ largest singular values of ${Xc}$, as a diagonal matrix, with their left "
        "and right singular vectors as orthonormal columns:"
    )
    U, S, V = sheet.svd(Xc, p, r"\tilde{U} \tilde{\Sigma} \tilde{V}")
    sheet.text(f"The product ${W2 * Hc}$ has rank at most ${p}$, and no such matrix does better:")
    sheet.cite(least.result >= norm(Xc - U * S * V.T) ** 2, "Eckart–Young")
    T = sheet.matrix("T", p, p, "invertible")
    sheet.text(
        f"If the next singular value of ${Xc}$ is strictly smaller, no other product reaches this "
        f"bound. Its two factors are not unique, since for any invertible ${T}$"
    )
    decoder, code = sheet.derive(U * S * V.T).apply(rules.insert_identity(T, U)).factors
    sheet.text("Reading off the factors,")
    with sheet.assuming():
        sheet.let(W2, decoder).conclude()
        sheet.let(Hc, code).conclude()
    sheet.check(
        "The error that the fitted autoencoder reaches",
        sheet.numpy(norm(Xc - decoder * code) ** 2)(**values),
        fitted.error,
    )

    sheet.part("The encoder", f"Show that some ${W1}$ and ${b1}$ produce this ${Hc}$.", points=2)
    sheet.text("Recall that the first layer computes")
    sheet.define(H, W1 * X + b1 * u.T)
    sheet.text(f"Centring removes its bias, so ${b1}$ is arbitrary:")
    produced = sheet.derive(Hc).apply(rules.unfold(Hc), rules.unfold(H), rules.distribute(X))
    produced.apply(rules.fold(Xc), rules.expand, rules.count_ones).conclude()
    sheet.text(f"The code that we want is also a matrix times ${Xc}$:")
    encoder = sheet.derive(code).apply(rules.use_svd).coefficient(Xc)
    sheet.text("The two agree if we choose")
    sheet.let(W1, encoder).conclude()
    sheet.check(
        "The centred output of the fitted network, from these weights and an arbitrary $b_1$",
        sheet.numpy(decoder * Hc)(**values, b_1=np.array([3.0, -7.0])),
        fitted.output - fitted.output.mean(axis=1, keepdims=True),
        tolerance=1e-7,
    )

    sheet.part("The two layers", f"How are ${W1}$ and ${W2}$ related?", points=1)
    sheet.text("With the decoder of (b),")
    sheet.define(W2, decoder)
    sheet.text("the encoder undoes it:")
    undone = sheet.derive(W1 * W2).apply(rules.unfold, rules.use_orthogonality)
    undone.apply(rules.cancel_inverses).conclude()
    sheet.text(f"If ${T}$ is orthogonal, for example the identity, the weights are tied:")
    with sheet.assuming(has_property(T, "orthogonal")):
        sheet.derive(W2).apply(rules.unfold, rules.use_orthogonality, rules.fold(W1)).conclude()
    sheet.check(
        "The product of the fitted encoder and decoder",
        sheet.numpy(undone.result)(**values),
        fitted.encoder @ fitted.decoder,
        tolerance=1e-7,
    )

    sheet.part(
        "The link to PCA", "How does the map that the autoencoder learns relate to PCA?", points=1
    )
    sheet.text(f"The columns of ${U}$ are the leading eigenvectors of the scatter matrix,")
    sheet.derive(Xc * Xc.T * U).apply(rules.use_svd, rules.use_svd)
    sheet.text(f"so they are the first ${p}$ principal directions. Whatever ${T}$ is,")
    projector = sheet.derive(W2 * W1).apply(rules.unfold, rules.cancel_inverses).conclude()
    sheet.text(
        "The autoencoder therefore projects the centred data onto the principal subspace, just as "
        f"PCA does. Its hidden units hold the principal components, mixed by ${T}$."
    )
    sheet.check(
        "The product of the fitted decoder and encoder",
        sheet.numpy(projector.result)(**values),
        fitted.decoder @ fitted.encoder,
        tolerance=1e-7,
    )


def state(sheet: Sheet) -> Autoencoder:
    sheet.problem("Linear autoencoders and PCA", points=10)
    n, N, p = sheet.dimensions("n N p")
    sheet.assume(p < n, n <= N)
    X, H, u = sheet.matrix("X", n, N), sheet.matrix("H", p, N), sheet.ones("u", N)
    W1, b1 = sheet.matrix("W_1", p, n), sheet.vector("b_1", p)
    W2, b2 = sheet.matrix("W_2", n, p), sheet.vector("b_2", n)
    with sheet.statement():
        sheet.text(
            f"The columns of ${X} \\in \\mathbb{{R}}^{{n \\times N}}$ are ${N}$ inputs, and "
            f"${u} \\in \\mathbb{{R}}^N$ is the vector of ones. An autoencoder with linear "
            f"activations and ${p}$ hidden units, where $p < n \\leq N$, encodes the inputs as "
            f"${W1 * X + b1 * u.T}$, and decodes such a code ${H}$ as ${W2 * H + b2 * u.T}$. It is "
            "trained to minimise the squared Frobenius norm of the reconstruction error."
        )
    return Autoencoder(X, H, W1, b1, W2, b2, u)


def best_bias(
    sheet: Sheet, net: Autoencoder, ridge: Term | None = None
) -> tuple[Derivation, Derivation]:
    """The error, with an optional `ridge` penalty on the output bias, and the best such bias."""
    X, H, _, _, W2, b2, u = net
    sheet.part(
        "The output bias",
        f"Hold ${H}$ and ${W2}$ fixed and find the best ${b2}$. Then write the error as "
        f"$\\|X' - {W2} H'\\|_F^2$, where $X'$ depends only on ${X}$, and $H'$ only on ${H}$.",
        points=4,
    )
    sheet.text("Write the error as a trace and multiply out:")
    loss = norm(X - (W2 * H + b2 * u.T)) ** 2
    error = sheet.let("E", loss if ridge is None else loss + ridge * norm(b2) ** 2)
    error.apply(rules.norm_as_trace, rules.expand_trace, rules.expand_trace)
    error.apply(rules.drop_constants(b2), rules.count_ones)
    return error, error.minimize(b2)


class Fit(NamedTuple):
    encoder: Array
    hidden: Array
    decoder: Array
    bias: Array
    output: Array
    error: float


def fit(data: Array, hidden: int) -> Fit:
    """Fit one layer at a time by least squares, with no decomposition of the data."""
    ones = np.ones((1, data.shape[1]))
    inputs = np.vstack([data, ones])
    first = np.random.default_rng(1).normal(size=(hidden, len(inputs)))
    for _ in range(200):
        code = first @ inputs
        second = data @ np.linalg.pinv(np.vstack([code, ones]))
        decoder, bias = second[:, :-1], second[:, -1]
        first = np.linalg.pinv(decoder) @ (data - bias[:, None]) @ np.linalg.pinv(inputs)
    output = decoder @ code + bias[:, None]
    return Fit(first[:, :-1], code, decoder, bias, output, float(np.sum((data - output) ** 2)))
