"""The rules derive and do not recite: with only the problem changed, the results change with it."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from derivations.library.networks_and_em import probabilistic_pca, residual_blocks
from derivations.library.probabilistic_modeling import (
    asymmetric_costs,
    autoencoder,
    naive_bayes,
    reject_option,
)
from derivations.sheet import Sheet


@pytest.fixture
def sheet():
    sheet = Sheet("A variant")
    yield sheet
    assert {step.verdict for step in sheet.record.steps} <= {"proved", "tested", "given"}


@pytest.fixture
def normal():
    return lambda *shape, generator=np.random.default_rng(1): generator.normal(size=shape)  # noqa: B008


def result(sheet, place):
    return sheet.numpy(sheet.record.results[place].formula)


def test_unequal_class_priors(sheet):
    naive_bayes.write(sheet, prior=Fraction(1, 4))
    q = np.array([0.2, 0.7])
    assert_allclose(result(sheet, 0)(q=q), 3 * (1 - q) / (q + 3 * (1 - q)))
    assert_allclose(result(sheet, 1)(q=q), 3 * (1 - q) ** 2 / (q**2 + 3 * (1 - q) ** 2))


def test_three_copies_of_the_second_feature(sheet):
    naive_bayes.write(sheet, copies=3)
    assert str(sheet.record.results[1].statement) == r"p \geq \frac{(1 - q)^3}{q^3 + (1 - q)^3}"


def test_unequal_misclassification_costs(sheet):
    reject_option.write(sheet, miss_cost=3)
    (_, positive), (_, negative), _ = sheet.record.results[0].formula.branches
    assert (positive.sign, str(positive.right)) == (">", r"\log \frac{1 - c}{c}")
    assert (negative.sign, str(negative.right)) == ("<", r"\log \frac{c}{3 - c}")


def test_laplace_noise(sheet):
    asymmetric_costs.write(sheet, noise="laplace")
    best, known = result(sheet, 0), {"w": np.ones(1), "x": np.array([5.0]), "sigma": 2.0}
    assert_allclose(best(c_1=1, c_2=3, **known), 5 - 2 * np.log(2))
    assert_allclose(best(c_1=7, c_2=1, **known), 5 + 2 * np.log(4))


def test_a_ridge_penalty_on_the_bias(sheet):
    net = autoencoder.state(sheet)
    _, bias = autoencoder.best_bias(sheet, net, ridge=sheet.scalar("lambda", positive=True))
    assert str(bias.result) == r"\frac{1}{N + \lambda} (X - W_2 H) u"


def test_three_residual_blocks(sheet, normal):
    third = residual_blocks.Block("U", "d", "s", "o")
    rules = residual_blocks.derive(sheet, [*residual_blocks.TWO_BLOCKS, third])
    inputs = {name: normal(3, 3) if name.isupper() else normal(3) for name in "xWbVcUd"}
    o_bar = normal(3)

    def loss(x, W, b, V, c, U, d):
        for weights, bias in ((W, b), (V, c), (U, d)):
            x = np.sin(weights @ x + bias) + x
        return o_bar @ x

    values = {**inputs, "o_bar": o_bar, "phi": np.sin, "phi_prime": np.cos}
    for name, rule in rules.items():
        values[name] = sheet.numpy(rule)(**values)
    for name in "WbVcUd":
        direction = normal(*inputs[name].shape)
        slope = loss(**{**inputs, name: inputs[name] + 1e-20j * direction}).imag * 1e20
        assert_allclose(np.sum(values[f"{name}_bar"] * direction), slope)


def test_a_mean_offset_in_ppca(sheet, normal):
    model = probabilistic_pca.state(sheet, offset=True)
    mean, _ = probabilistic_pca.e_step(sheet, model)
    update = probabilistic_pca.m_step(sheet, model)
    u, mu, X, m, s = normal(3), normal(3), normal(5, 3), normal(5), np.exp(normal(5))
    assert_allclose(sheet.numpy(mean)(u=u, x=X[0], mu=mu, sigma=2), u @ (X[0] - mu) / (4 + u @ u))
    assert_allclose(sheet.numpy(update)(m=m, s=s, x=X, mu=mu), m @ (X - mu) / s.sum())


def test_a_latent_vector_in_ppca(sheet, normal):
    model = probabilistic_pca.state(sheet, vector=True)
    mean, second = probabilistic_pca.e_step(sheet, model)
    update = probabilistic_pca.m_step(sheet, model)
    U, X, m = normal(3, 2), normal(5, 3), normal(5, 2)
    s = np.einsum("ni,nj->nij", m, m) + np.eye(2)
    inverse = np.linalg.inv(U.T @ U + 4 * np.eye(2))
    assert_allclose(sheet.numpy(mean)(U=U, x=X[0], sigma=2), inverse @ U.T @ X[0])
    assert_allclose(sheet.numpy(second)(U=U, m=m[0], sigma=2), np.outer(m[0], m[0]) + 4 * inverse)
    assert_allclose(sheet.numpy(update)(m=m, s=s, x=X), X.T @ m @ np.linalg.inv(s.sum(axis=0)))
