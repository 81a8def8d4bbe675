"""The LaTeX that terms print, as one line of plain text for a terminal."""

import re
import unicodedata
from collections.abc import Iterator

from derivations.terms.notation import GREEK

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_SIGNS = {
    "nabla": "∇", "partial": "∂", "sum": "∑", "prod": "∏", "int": "∫", "infty": "∞", "top": "ᵀ",
    "odot": "⊙", "oslash": "⊘", "otimes": "⊗", "cdot": "·", "times": "×", "dots": "…", "mid": "|",
    "leq": "≤", "geq": "≥", "neq": "≠", "succ": "≻", "succeq": "⪰", "prec": "≺", "preceq": "⪯",
    "iff": "⟺", "implies": "⟹", "in": "∈", "sim": "~", "propto": "∝", "perp": "⊥", "ell": "ℓ",
    "lvert": "|", "rvert": "|", "|": "‖", ",": " ", "\\": ";", "{": "{", "}": "}",
}  # fmt: skip
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "dot": "\u0307"}
_FONTS = {"mathbf", "boldsymbol", "bm", "mathrm", "mathcal", "text", "operatorname", "vec"}
_BLACKBOARD = {"R": "ℝ", "E": "E", "N": "ℕ", "Z": "ℤ"}
_SCRIPTS = {
    "^": dict(zip("0123456789+-ᵀ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀ", strict=True)),
    "_": dict(zip("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", strict=True)),
}


def plain(latex: str) -> str:
    latex = re.sub(
        r"\\left\.|\\right\.|\\(?:left|right)(?![A-Za-z])|(?<=operatorname)\*", "", latex
    )
    text = re.sub(" +", " ", _run(iter(_TOKEN.findall(latex))))
    text = re.sub(r"‖ ([^‖]*[^‖ ]) ‖(?=[_²₁]|$)", r"‖\1‖", text)
    return re.sub(r"(?<=[(\[]) | (?=[)\];])", "", text).strip()


def plain_prose(text: str) -> str:
    return re.sub(r"\$([^$]*)\$", lambda formula: plain(formula[1]), text)


def _run(tokens: Iterator[str]) -> str:
    """Up to the closing brace, or the end."""
    parts = []
    while (token := next(tokens, "}")) != "}":
        parts.append(_unit(token, tokens))
    return "".join(parts)


def _unit(token: str, tokens: Iterator[str]) -> str:
    def argument() -> str:
        return _unit(next((each for each in tokens if each != " "), ""), tokens)

    name = token[1:] if token.startswith("\\") else None
    if token in _SCRIPTS:
        script = argument()
        if all(character in _SCRIPTS[token] for character in script):
            return "".join(_SCRIPTS[token][character] for character in script)
        return token + (script if len(script) == 1 else "{" + script + "}")
    if name is None:
        return _run(tokens) if token == "{" else "," if token == "&" else token
    if name == "frac":
        return f"{_grouped(argument(), '+-')}/{_grouped(argument(), ' +-/')}"
    if name == "sqrt":
        return "√" + _grouped(argument(), " +-/")
    if name == "binom":
        return f"C({argument()}, {argument()})"
    if name in ("begin", "end"):
        return ("{}" if argument() == "cases" else "[]")[name == "end"]
    if name == "mathbb":
        return _BLACKBOARD.get(letter := argument(), letter)
    if name in _FONTS or name in _ACCENTS:
        return argument() + _ACCENTS.get(name, "")
    if name in GREEK and name not in _SIGNS:
        letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
        return unicodedata.lookup(
            f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {letter}"
        )
    return _SIGNS.get(name, name)


def _grouped(text: str, loose: str) -> str:
    """In brackets, if one of the `loose` characters or a sum sign stands outside all brackets."""
    depth = 0
    for character in text.strip():
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and character in loose + "∑∏∫":
            return f"({text})"
    return text
