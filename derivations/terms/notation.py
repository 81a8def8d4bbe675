"""How things are spelt in LaTeX."""

import re
from dataclasses import dataclass

from derivations.terms.probability import DistributionName
from derivations.terms.statements import Sign


@dataclass(frozen=True)
class Notation:
    """A course's habits. With `bold` unset, each symbol is written just as it was named."""

    transpose: str = r"\top"
    bold: bool | None = None


SIGNS: dict[Sign, str] = {
    "=": "=", "!=": r"\neq", "<": "<", "<=": r"\leq", ">": ">", ">=": r"\geq",
    "prec": r"\prec", "preceq": r"\preceq", "succ": r"\succ", "succeq": r"\succeq",
    "const": "=", "propto": r"\propto", "iff": r"\iff", "implies": r"\implies",
}  # fmt: skip

CONSTANTS = {"pi": r"\pi", "e": "e", "infinity": r"\infty"}

DISTRIBUTIONS: dict[DistributionName, str] = {
    "normal": r"\mathcal{N}",
    "laplace": r"\operatorname{Laplace}",
    "uniform": r"\operatorname{Uniform}",
    "exponential": r"\operatorname{Exp}",
    "gamma": r"\operatorname{Gamma}",
    "beta": r"\operatorname{Beta}",
    "dirichlet": r"\operatorname{Dir}",
    "bernoulli": r"\operatorname{Bern}",
    "binomial": r"\operatorname{Bin}",
    "poisson": r"\operatorname{Poisson}",
    "categorical": r"\operatorname{Cat}",
    "table": r"\operatorname{Discrete}",
}

_LETTERS = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi "
    "pi rho sigma tau upsilon phi varphi chi psi omega ell "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
GREEK = frozenset(_LETTERS.split())

_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm)\{(\\?[A-Za-z]+)\}")
_FIRST_LETTER = re.compile(rf"\\(?:{'|'.join(sorted(GREEK))})(?![A-Za-z])|(?<![\\A-Za-z])[A-Za-z]")


def latex_name(name: str) -> str:
    """A name as typed in a script, in LaTeX: "sigma" is \\sigma, and "u_new" has an upright tag."""
    if "\\" in name or "{" in name:
        return name
    stem, _, tag = name.partition("_")
    letter = stem.rstrip("'")
    primes = stem[len(letter) :]
    if letter in GREEK:
        letter = "\\" + letter
    elif len(letter) > 1 and letter.isalpha():
        letter = rf"\mathrm{{{letter}}}"
    if tag in GREEK:
        tag = "\\" + tag
    elif len(tag) > 2 and tag.isalpha():
        tag = rf"\mathrm{{{tag}}}"
    subscript = "" if not tag else f"_{tag}" if len(tag) == 1 else f"_{{{tag}}}"
    return letter + primes + subscript


def with_weight(name: str, bold: bool) -> str:
    """The same name with its main letter bold, or plain."""
    plain = _BOLD.sub(r"\1", name)
    if not bold or plain.startswith((r"\mathrm", r"\mathcal", r"\text")):
        return plain

    def embolden(letter: re.Match[str]) -> str:
        return rf"\{'boldsymbol' if len(letter[0]) > 1 else 'mathbf'}{{{letter[0]}}}"

    return _FIRST_LETTER.sub(embolden, plain, count=1)


def accented(name: str, accent: str) -> str:
    """The name with an accent on its main letter: W_2 becomes \\bar{W}_2."""
    stem = re.split(r"(?=[_^'])", name, maxsplit=1)
    return rf"{accent}{{{stem[0]}}}" + "".join(stem[1:])
