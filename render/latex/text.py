"""Prose as LaTeX that prints it as typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from render.document import Emphasis, Math, Ref, Text, runs
from render.formula.tokens import unmarked

_SPECIALS = {
    **{character: f"\\{character}" for character in "&%_#${}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "\xa0": "~",
}
_LATIN_GAPS = "ĦħĸĿŀŉŦŧſ"
_PUNCTUATION = "‐‑‒–—‘’‚“”„†‡•…‰‹›€™№ȘșȚț"
_LONG_WORD = 16


def _eqref(label: str) -> str:
    return rf"\eqref{{{key(label)}}}"


def latex_text(text: Text, reference: Callable[[str], str] = _eqref) -> str:
    """`reference` writes a reference to a label."""
    parts = []
    for run in runs(text):
        match run:
            case Math(latex):
                parts.append(f"${unmarked(latex)}$" if latex.strip() else "")
            case Emphasis(words, strong):
                parts.append(f"\\{'textbf' if strong else 'emph'}{{{escaped(words)}}}")
            case Ref(label):
                parts.append(reference(label))
            case str():
                parts.append(escaped(run))
    return re.sub(r"(?<!\\)\$\$", r"${}$", "".join(parts))


def key(name: str) -> str:
    """A label or a file's name, in characters that are safe in both."""
    return re.sub(r"[^A-Za-z0-9:_.-]", lambda found: f"-{ord(found[0]):x}-", name)


def file_key(name: str) -> str:
    return re.sub(r"[:.]", "-", key(name))


def escaped(words: str) -> str:
    normal = re.sub(r"[\x00-\x20]+", " ", unicodedata.normalize("NFC", words))
    return " ".join(map(_word, normal.split(" ")))


def _word(word: str) -> str:
    may_break = len(word) > _LONG_WORD and not word.replace("-", "").strip(".,;:()").isalpha()
    may_break = may_break or len(word) > 2 * _LONG_WORD
    parts = []
    for index, character in enumerate(word):
        parts.append(_character(character))
        following = word[index + 1 : index + 2]
        if may_break and following and (character in "_/." or index % 12 == 11):
            parts.append(r"\allowbreak{}")
        elif character in "-," and following == character:
            parts.append("{}")  # TeX would join the two into a dash or a quote.
    return "".join(parts)


def _character(character: str) -> str:
    if character in _SPECIALS:
        return _SPECIALS[character]
    is_latin = character < "\u0180" and character not in _LATIN_GAPS and character.isprintable()
    if is_latin or character in _PUNCTUATION:
        return character
    if unicodedata.category(character) in ("Cf", "Cc", "Zs"):
        return " " if character.isspace() else ""
    symbol = _mathematical(character)
    return rf"\ensuremath{{{symbol}}}" if symbol else f"{{[}}U+{ord(character):04X}{{]}}"


_SYMBOLS: dict[str, str] = dict(
    pair.split(":")
    for pair in re.findall(
        r"\S+",
        r"""−:- ′:' ″:'' ∗:* ≤:\leq ≥:\geq ≠:\neq ≈:\approx ≡:\equiv ∝:\propto ∼:\sim ∈:\in
        ∉:\notin ⊂:\subset ⊆:\subseteq ∪:\cup ∩:\cap ∅:\emptyset ∞:\infty ∂:\partial ∇:\nabla
        ∑:\sum ∏:\prod ∫:\int √:\surd ⋅:\cdot ∘:\circ ⊙:\odot ⊗:\otimes ⊕:\oplus ⊤:\top ⊥:\perp
        →:\rightarrow ←:\leftarrow ↔:\leftrightarrow ⇒:\Rightarrow ⇔:\Leftrightarrow ↦:\mapsto
        ∀:\forall ∃:\exists ∧:\wedge ∨:\vee ‖:\| ∣:\mid ⟨:\langle ⟩:\rangle ℓ:\ell ≻:\succ
        ⪰:\succeq ≪:\ll ≫:\gg ⋯:\cdots ✓:\checkmark ᵀ:{}^\top ħ:\hbar ε:\varepsilon ϵ:\epsilon
        φ:\varphi ϕ:\phi ϑ:\vartheta ς:\varsigma λ:\lambda Λ:\Lambda ο:o Α:\mathrm{A} Β:\mathrm{B}
        Ε:\mathrm{E} Ζ:\mathrm{Z} Η:\mathrm{H} Ι:\mathrm{I} Κ:\mathrm{K} Μ:\mathrm{M} Ν:\mathrm{N}
        Ο:\mathrm{O} Ρ:\mathrm{P} Τ:\mathrm{T} Χ:\mathrm{X}""",
    )
)
_ACCENTS = {
    "0300": "grave", "0301": "acute", "0302": "hat", "0303": "tilde", "0304": "bar",
    "0307": "dot", "0308": "ddot", "030C": "check",
}  # fmt: skip


def _mathematical(character: str) -> str | None:
    """The character in maths mode, which is where pdfTeX's fonts have it."""
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character.isascii():
        return character
    name = unicodedata.name(character, "")
    if "Α" <= character <= "ω" and (greek := re.fullmatch(r"GREEK (\w+) LETTER (\w+)", name)):
        return "\\" + (greek[2].lower() if greek[1] == "SMALL" else greek[2].title())
    match unicodedata.decomposition(character).split():
        case ["<sub>" | "<super>" as place, code] if base := _mathematical(chr(int(code, 16))):
            return f"{{}}{'_' if place == '<sub>' else '^'}{{{base}}}"
        case ["<font>", code] if "DOUBLE-STRUCK CAPITAL" in name:
            return rf"\mathbb{{{chr(int(code, 16))}}}"
        case [code, mark] if mark in _ACCENTS and (base := _mathematical(chr(int(code, 16)))):
            return rf"\{_ACCENTS[mark]}{{\mathrm{{{base}}}}}"
    return None
