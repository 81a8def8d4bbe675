"""The names that people give to functions, operators and distributions."""

import re
from typing import Literal

from derivations.terms.probability import DistributionName


def _by_spelling(rows: dict[str, str]) -> dict[str, str]:
    return {word: name for name, listed in rows.items() for word in (name, *listed.split())}


FUNCTIONS = _by_spelling(
    dict.fromkeys(["exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "abs", "sqrt"], "")
    | dict.fromkeys(["softplus", "logit", "relu", "softmax", "diag", "rank", "vec", "det"], "")
    | {
        "log": "ln",
        "arctan": "atan",
        "artanh": "arctanh atanh",
        "sign": "sgn",
        "sigmoid": "sigm logistic expit",
        "trace": "tr",
    }
)
"""By their spelling in lower case."""
RECIPROCALS = {"sech": "cosh", "sec": "cos", "csc": "sin", "cot": "tan", "coth": "tanh"}
INVERSES = {"tanh": "artanh", "tan": "arctan", "sigmoid": "logit", "normal_cdf": "normal_quantile"}
LETTER_FUNCTIONS = {r"\sigma": "sigmoid", r"\Phi": "normal_cdf", r"\Gamma": "gamma"}
FUNCTION_LETTERS = frozenset(
    [
        r"f",
        r"g",
        r"h",
        r"F",
        r"G",
        r"J",
        r"L",
        r"Q",
        r"R",
        r"Z",
        r"u",
        r"\ell",
        r"\phi",
        r"\varphi",
        r"\psi",
        r"\Psi",
        r"\sigma",
        r"\Phi",
        r"\Omega",
        r"\rho",
        r"\pi",
        r"\kappa",
        r"k",
        r"K",
    ]
)
MOMENTS: dict[str, Literal["expectation", "variance", "covariance"]] = {
    r"\mathbb{E}": "expectation",
    r"\mathsf{E}": "expectation",
    r"\mathbb{V}": "variance",
    "var": "variance",
    "variance": "variance",
    "cov": "covariance",
    "covar": "covariance",
}
MOMENT_LETTERS: dict[str, Literal["expectation", "variance"]] = {
    **dict.fromkeys(["E", r"\mathbf{E}", r"\mathcal{E}"], "expectation"),
    "V": "variance",
}
MODEL_LAWS = frozenset(["p", "P", r"\mathbb{P}", r"\mathbf{P}", r"\mathsf{P}", "Pr", "Prob", "pr"])
DISTRIBUTIONS: dict[str, DistributionName] = {
    **dict.fromkeys([r"\mathcal{N}", r"\mathscr{N}", "N", "normal", "norm", "gauss"], "normal"),
    "gaussian": "normal",
    **dict.fromkeys(["laplace", "lap"], "laplace"),
    **dict.fromkeys([r"\mathcal{U}", "U", "uniform", "unif"], "uniform"),
    **dict.fromkeys(["exponential", "expon", "Exp"], "exponential"),
    **dict.fromkeys(["gamma", "gam", "ga"], "gamma"),
    "beta": "beta",
    **dict.fromkeys(["dirichlet", "dir"], "dirichlet"),
    **dict.fromkeys(["bernoulli", "bern", "ber"], "bernoulli"),
    **dict.fromkeys(["binomial", "bin", "binom"], "binomial"),
    **dict.fromkeys(["poisson", "pois", "poi", "po"], "poisson"),
    **dict.fromkeys(["categorical", "cat"], "categorical"),
}
PARAMETER_COUNTS = dict.fromkeys(["normal", "laplace", "uniform", "gamma", "beta", "binomial"], 2)
INDEX_LETTERS = frozenset(["i", "j", "k", "l", "m", "n", "t", r"\ell"])
INDICATORS = frozenset(
    [r"\mathbb{1}", r"\mathbb{I}", r"\mathbf{1}", r"\bm{1}", r"\boldsymbol{1}", "I", r"\mathbf{I}"]
) | {"1", r"\delta", r"\mathcal{I}", r"\chi", "ind", "Ind"}
CONSTANT_WORD = re.compile(r"(?i)const(ant)?s?\.?|cst|cte")
KL_NAME = re.compile(r"(?i)(D|\\math\w+\{D\})?_?\{?(\\\w+\{)?KL?D?\}*|dkl")
