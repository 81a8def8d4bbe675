"""Unicode mathematics as LaTeX."""

import re
import unicodedata

_PAIRS = r"""
− -  – -  ‐ -  ‑ -  ± \pm  ∓ \mp  × \times  · \cdot  ⋅ \cdot  ∙ \cdot  • \bullet  ÷ \div  ∗ *  ⁄ /
∕ /  ∘ \circ  ⊙ \odot  ⊗ \otimes  ⊕ \oplus  ⊘ \oslash  ⋆ \star  † \dagger  √ \sqrt  ∞ \infty
≤ \leq  ⩽ \leq  ≦ \leq  ≥ \geq  ⩾ \geq  ≧ \geq  ≠ \neq  ≈ \approx  ≃ \simeq  ≅ \cong  ≡ \equiv
≪ \ll  ≫ \gg  ∝ \propto  ∼ \sim  ≔ :=  ≕ =:  ≝ \triangleq  ≜ \triangleq  ≐ \doteq  ≻ \succ
≺ \prec  ⪰ \succeq  ≽ \succeq  ⪯ \preceq  ≼ \preceq  ∈ \in  ∉ \notin  ∋ \ni  ⊂ \subset
⊆ \subseteq  ⊃ \supset  ⊇ \supseteq  ∪ \cup  ∩ \cap  ∖ \setminus  ∅ \emptyset  ∀ \forall
∃ \exists  ¬ \neg  ∧ \wedge  ∨ \vee  → \to  ⟶ \to  ← \leftarrow  ↦ \mapsto  ⇒ \Rightarrow
⟹ \implies  ⇐ \Leftarrow  ⟸ \impliedby  ⇔ \Leftrightarrow  ⟺ \iff  ↔ \leftrightarrow
∴ \therefore  ∑ \sum  ∏ \prod  ∫ \int  ∬ \iint  ∮ \oint  ∂ \partial  ∇ \nabla  ∆ \Delta  ⊤ \top
⊺ \top  ⊥ \perp  ⟂ \perp  ⫫ \perp\!\!\!\perp  ∣ \mid  ‖ \|  ∥ \|  ⟨ \langle  ⟩ \rangle
〈 \langle  〉 \rangle  ⌊ \lfloor  ⌋ \rfloor  ⌈ \lceil  ⌉ \rceil  … \dots  ⋯ \cdots  ⋮ \vdots
⋱ \ddots  ′ '  ’ '  ″ ''  ℓ \ell  ℏ \hbar  µ \mu  ε \varepsilon  ϵ \epsilon  φ \varphi  ϕ \phi
ϑ \vartheta  ϱ \varrho  ϖ \varpi  ς \varsigma  ο o  λ \lambda  Λ \Lambda  ℎ h  ° ^\circ
"""
_SYMBOLS = dict(zip(_PAIRS.split()[::2], _PAIRS.split()[1::2], strict=True))
_ACCENTS = {
    "\u0302": r"\hat",
    "\u0303": r"\tilde",
    "\u0304": r"\bar",
    "\u0305": r"\bar",
    "\u0307": r"\dot",
    "\u20d7": r"\vec",
}
_FONTS = {
    "DOUBLE-STRUCK": r"\mathbb",
    "SCRIPT": r"\mathcal",
    "FRAKTUR": r"\mathfrak",
    "BOLD ITALIC": r"\boldsymbol",
    "BOLD": r"\mathbf",
    "SANS-SERIF": r"\mathsf",
}
_LATIN_LOOKING = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True))
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def as_latex(symbol: str) -> str:
    """The LaTeX of a character with its accents, or of a run of raised or lowered characters.

    A character with no meaning in mathematics is returned as it is.
    """
    if symbol.isascii():
        return symbol
    if known := _SYMBOLS.get(symbol) or _LATIN_LOOKING.get(symbol):
        return known
    tag, _, codes = unicodedata.decomposition(symbol[0]).partition(" ")
    if tag in _SCRIPTS:
        plain = " ".join(map(as_latex, unicodedata.normalize("NFKC", symbol)))
        return _SCRIPTS[tag] + "{" + re.sub(r" (?![A-Za-z])", "", plain) + "}"
    parts = unicodedata.normalize("NFD", symbol)
    if len(parts) > 1:
        if parts[-1] in _ACCENTS:
            return _ACCENTS[parts[-1]] + "{" + as_latex(parts[:-1]) + "}"
        whole = unicodedata.normalize("NFC", symbol)
        return _SYMBOLS.get(whole, symbol)
    name = unicodedata.name(symbol, "")
    if tag in ("<font>", "<wide>"):
        letter = as_latex(chr(int(codes, 16)))
        font = next((font for style, font in _FONTS.items() if style in name), None)
        return f"{font}{{{letter}}}" if font else letter
    if tag == "<fraction>":
        top, _, bottom = unicodedata.normalize("NFKC", symbol).partition("⁄")
        return rf"\frac{{{top}}}{{{bottom}}}"
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name):
        return "\\" + (greek[2].lower() if greek[1] == "SMALL" else greek[2].capitalize())
    return symbol
