"""The functions that a `Call` may name, with how each is shaped and spelt."""

from typing import Literal, NamedTuple


class Builtin(NamedTuple):
    """An "entrywise" function takes arguments of one shape, or scalars, which fit any shape."""

    kind: Literal["entrywise", "square_to_scalar", "special"]
    spelling: str
    arity: int | None = 1
    """None for two or more."""


def _operator(name: str) -> str:
    return rf"\operatorname{{{name}}}"


BUILTINS: dict[str, Builtin] = {
    **{
        name: Builtin("entrywise", "\\" + name)
        for name in ("exp", "log", "sin", "cos", "tan", "arctan", "sinh", "cosh", "tanh", "sqrt")
    },
    **{
        name: Builtin("entrywise", _operator(name))
        for name in ("abs", "sign", "erf", "softplus", "logit", "artanh", "factorial")
    },
    "sigmoid": Builtin("entrywise", r"\sigma"),
    "relu": Builtin("entrywise", _operator("ReLU")),
    "gamma": Builtin("entrywise", r"\Gamma"),
    "digamma": Builtin("entrywise", r"\psi"),
    "normal_pdf": Builtin("entrywise", r"\varphi"),
    "normal_cdf": Builtin("entrywise", r"\Phi"),
    "normal_quantile": Builtin("entrywise", r"\Phi^{-1}"),
    "maximum": Builtin("entrywise", r"\max", None),
    "minimum": Builtin("entrywise", r"\min", None),
    "power": Builtin("entrywise", _operator("power"), 2),
    "beta": Builtin("entrywise", r"\mathrm{B}", 2),
    "binomial": Builtin("entrywise", r"\binom", 2),
    "delta": Builtin("entrywise", r"\delta", 2),
    "trace": Builtin("square_to_scalar", _operator("tr")),
    "det": Builtin("square_to_scalar", r"\det"),
    # A column to a diagonal matrix, or a square matrix to the column of its diagonal.
    "diag": Builtin("special", _operator("diag")),
    # Of a vector, or of each row of a matrix.
    "softmax": Builtin("special", _operator("softmax")),
    "rank": Builtin("special", _operator("rank")),
    # The columns, stacked.
    "vec": Builtin("special", _operator("vec")),
    "kronecker": Builtin("special", r"\otimes", 2),
}
