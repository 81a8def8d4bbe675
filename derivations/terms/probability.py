"""The nodes of probability.

A random variable is a symbol, or a member of a family, that the context calls random. Outside an
expectation it stands for one of its values, which is how p(x) is read; a sum or an integral over
its `Support` runs through those values. A `law` names a joint distribution: "p" is the model,
however it is spelt, and any other name, such as "q", is another distribution of the same variables.
"""

from __future__ import annotations

from dataclasses import field
from typing import Literal

from derivations.terms.base import Term, node
from derivations.terms.nodes import Variable

MODEL = "p"

DistributionName = Literal[
    "normal",  # mean, variance or covariance matrix
    "laplace",  # location, scale
    "uniform",  # lower, upper
    "exponential",  # rate
    "gamma",  # shape, rate
    "beta",  # alpha, beta
    "dirichlet",  # vector of concentrations
    "bernoulli",  # probability of 1
    "binomial",  # trials, probability
    "poisson",  # rate
    "categorical",  # vector of the probabilities of 1, …, K
    "table",  # `Choices` of values, then the probability of each
]


@node
class Distribution(Term):
    name: DistributionName
    parameters: tuple[Term, ...]


@node
class Density(Term):
    """The density or mass of a named distribution, such as N(x | μ, Σ)."""

    distribution: Distribution
    point: Term


@node
class Cumulative(Term):
    """The distribution function of a named scalar distribution, such as Φ(a; μ, σ²)."""

    distribution: Distribution
    point: Term


@node
class Outcome(Term):
    """A variable at a value, written as the value alone: the x′ of p(x′), or the x of p(x)."""

    variable: Variable
    value: Term


@node
class Probability(Term):
    """The probability of all `events` given all of `given`: each an `Outcome` or a condition.

    An outcome of a continuous variable, or an equation that fixes one, makes it a density.
    """

    events: tuple[Term, ...]
    given: tuple[Term, ...] = ()
    law: str = MODEL
    spelling: str | None = field(default=None, compare=False)


@node
class Moment(Term):
    """An expectation or variance of one argument, or a covariance of two.

    It averages, under `law` and conditional on `given`, over the variables in `over`, while the
    others keep their values. With none listed it averages over every random variable that is not
    given. The variance of a vector is its covariance matrix.
    """

    kind: Literal["expectation", "variance", "covariance"]
    arguments: tuple[Term, ...]
    given: tuple[Term, ...] = ()
    over: tuple[Variable, ...] = ()
    law: str = MODEL


@node
class Divergence(Term):
    """KL(first ‖ second) of two `Distribution`s, or of two `Probability`s or `Density`s of the
    same outcomes, which it runs over."""

    first: Term
    second: Term


@node
class Entropy(Term):
    """−Σ p log p, or the integral, over the outcomes of a `Probability` or a `Distribution`.

    What the probability is conditional on keeps its value, unless `averaged`, as in H(X | Y).
    """

    of: Term
    averaged: bool = False
