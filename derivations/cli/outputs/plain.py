"""The LaTeX that terms print, as one line of plain text for a terminal."""

import re
import unicodedata
from collections.abc import Iterator

from derivations.terms.notation import GREEK

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_OPEN, _CLOSE = "\ue000", "\ue001"
_FRACTION = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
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
    latex = latex.replace(r"\lvert ", r"\lvert{}")
    latex = re.sub(r"(?<=\\left\\\|) | (?=\\right\\(\||rvert))", "", latex)
    latex = re.sub(
        r"\\left\.|\\right\.|\\(?:left|right|middle)(?![A-Za-z])|(?<=operatorname)\*", "", latex
    )
    text = re.sub(" +", " ", _run(iter(_TOKEN.findall(latex))))
    text = re.sub(r"(?<=[(\[]) | (?=[)\];,])", "", text).strip()
    while (bare := _FRACTION.sub(_bracketed, text)) != text:
        text = bare
    return text


def _bracketed(fraction: re.Match[str]) -> str:
    """A fraction needs brackets before a factor and after the name of a function."""
    before, after = fraction.string[: fraction.start()], fraction.string[fraction.end() :]
    is_alone = re.match(r"$| ?[-+=<>≤≥≠,;)\]}|‖]| (or|and|if) ", after) and not re.search(
        "[a-z]{3} $", before
    )
    return fraction[1] if is_alone else f"({fraction[1]})"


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
        top, bottom = argument(), argument()
        if bottom.startswith("∂"):
            return f"{top}/{bottom}".replace("∂ ", "∂").replace("∂² ", "∂²")
        fraction = f"{_grouped(top, '+-')}/{_grouped(bottom, ' +-/')}"
        return fraction if (top + bottom).isdigit() else f"{_OPEN}{fraction}{_CLOSE}"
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
    for character in re.sub("‖[^‖]*‖", "", text.strip()):
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and character in loose + "∑∏∫":
            return f"({text})"
    return text
