"""How Python spells a symbol, a function and a distribution."""

from __future__ import annotations

import keyword
import re

_FONTS = r"\\(?:math[a-z]+|boldsymbol|bm|text[a-z]*|operatorname|vec|rm|bf)(?![a-zA-Z])"
_ACCENTS = r"\\(?:wide)?(bar|hat|tilde|dot|overline)(?![a-zA-Z])\s*(\{[^{}]*\}|\\?\w+)"
_RESERVED = (
    "np",
    "special",
    "stats",
    "integrate",
    "result",
    "sum",
    "range",
    "min",
    "max",
    "int",
    "_",
)

CALLS = {
    **{name: f"np.{name}({{}})" for name in ("exp", "log", "sin", "cos", "tan", "arctan", "sinh")},
    **{name: f"np.{name}({{}})" for name in ("cosh", "tanh", "sqrt", "abs", "sign")},
    **{name: f"special.{name}({{}})" for name in ("erf", "logit", "gamma", "digamma")},
    "artanh": "np.arctanh({})",
    "softplus": "np.logaddexp(0, {})",
    "factorial": "special.gamma({} + 1)",
    "sigmoid": "special.expit({})",
    "relu": "np.maximum({}, 0)",
    "normal_pdf": "(np.exp(-np.square({}) / 2) / np.sqrt(2 * np.pi))",
    "normal_cdf": "special.ndtr({})",
    "normal_quantile": "special.ndtri({})",
    "maximum": "np.maximum({}, {})",
    "minimum": "np.minimum({}, {})",
    "power": "np.float_power({}, {})",
    "beta": "special.beta({}, {})",
    "binomial": "special.binom({}, {})",
    "delta": "np.where(np.equal({}, {}), 1.0, 0.0)",
    "trace": "np.trace({})",
    "det": "np.linalg.det({})",
    "diag": "np.diag({})",
    "softmax": "special.softmax({}, axis=-1)",
    "rank": "np.linalg.matrix_rank({})",
    "vec": "np.ravel({}, order='F')",
}
DISTRIBUTIONS = {
    "normal": "stats.multivariate_normal({0}, {1})",
    "laplace": "stats.laplace({0}, {1})",
    "uniform": "stats.uniform({0}, {1} - ({0}))",
    "exponential": "stats.expon(scale=1 / ({0}))",
    "gamma": "stats.gamma({0}, scale=1 / ({1}))",
    "beta": "stats.beta({0}, {1})",
    "dirichlet": "stats.dirichlet({0})",
    "bernoulli": "stats.bernoulli({0})",
    "binomial": "stats.binom({0}, {1})",
    "poisson": "stats.poisson({0})",
}
NORMS = {
    "2": "np.linalg.norm({})",
    "1": "np.sum(np.abs({}))",
    "inf": "np.max(np.abs({}))",
    "spectral": "np.linalg.norm({}, 2)",
}


def python_name(latex: str) -> str:
    """Only letters, digits and underscores survive, so no text of the author's is ever run."""
    text = re.sub(r"\{\s*(\\?\w+)\s*\}", r" \1 ", re.sub(_FONTS, "", latex))
    text = re.sub(_ACCENTS, r" \2 \1 ", text).replace("overline", "bar")
    text = re.sub(r"[_^]\{?([+-])\}?$", lambda end: " plus" if end[1] == "+" else " minus", text)
    words = re.findall(r"[A-Za-z0-9]+", text.replace("'", " prime ").replace("*", " star "))
    name = "_".join(words) or "value"
    name = f"x{name}" if name[0].isdigit() else name
    return f"{name}_" if keyword.iskeyword(name) or name in _RESERVED else name
