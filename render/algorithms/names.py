"""Python names as mathematical symbols."""

from __future__ import annotations

import re

_GREEK = frozenset(
    re.findall(
        r"\w+",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
        "tau upsilon phi chi psi omega ell Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega",
    )
)
_ACCENTS = ("bar", "hat", "tilde", "dot")
_SUFFIXES = {"prime": "'", "star": "^{*}"}


def symbol(name: str) -> str:
    r"""``W_2_bar`` is ``\bar{W}_{2}``; a name that starts with a word is set in italics."""
    head, *tail = name.strip("_").split("_")
    letters, digits = re.findall(r"^(.*?)(\d*)$", head)[0]
    if len(letters) != 1 and letters not in _GREEK:
        return r"\mathit{" + name.replace("_", r"\_") + "}" if head else r"\_"
    base = _word(letters)
    subscripts, suffix = [digits] if digits else [], ""
    for part in filter(None, tail):
        if part in _ACCENTS:
            base = rf"\{part}{{{base}}}"
        elif part in _SUFFIXES:
            suffix += _SUFFIXES[part]
        else:
            subscripts.append(_word(part))
    return base + suffix + (f"_{{{','.join(subscripts)}}}" if subscripts else "")


def _word(part: str) -> str:
    if part in _GREEK:
        return f"\\{part}"
    return part if len(part) == 1 or part.isdigit() else rf"\text{{{part}}}"
