"""The macros of LaTeX and of common packages, reduced to what they mean.

A line is a list of names, their arguments as `\\NewDocumentCommand` specifies them, and a body.
"""

import re
from collections.abc import Mapping
from functools import cache

from derivations.reader.source.definitions import NO_VALUE
from derivations.reader.source.lexer import words
from derivations.reader.source.model import Macro, Parameter

_KERNEL = r"""
\protect \relax \xspace \long \global \expandafter \noexpand \makeatletter \makeatother :  :
\allowbreak \nobreak \displaybreak \qedhere \delimsize \ignorespaces \unskip \leavevmode :  :
\m@th :  :
\pause \pagebreak \nopagebreak : o :
\onslide : < :
\vspace \addvspace \vphantom \hypertarget : s m :
\color : < o m :
\textcolor \colorbox \mathcolor : < o m m : \@plain{#4}
\fcolorbox : m m m : \@plain{#3}
\alert \structure \uncover \visible \action : < m : \@plain{#2}
\alt : < m m : #2
\temporal : < m m m : #3
\invisible : < m :
\texorpdfstring \@firstoftwo : m m : #1
\@secondoftwo : m m : #2
\AtBeginDocument \AtEndOfPackage \AtEndOfClass \detokenize \unexpanded : m : #1
\InputIfFileExists : m m m : \@optionalinput{#1}
\mathchoice : m m m m : #1
\mathpalette : m m : #1{}{#2}
\sp :  : ^
\sb :  : _
\bgroup :  : {
\egroup :  : }
\lbrack :  : [
\rbrack :  : ]
\lt :  : <
\gt :  : >
\cr \tabularnewline :  : \\
\lefteqn : m : #1
\IEEEyesnumber \IEEEnonumber \IEEEyessubnumber \IEEEnosubnumber : s :
\IEEEeqnarraymulticol : m m m : #3
"""
_PACKAGES = {
    "physics": r"""
\abs \absolutevalue : s m : \left|#2\right|
\norm : s m : \left\|#2\right\|
\qty \quantity : g : \IfValueT{#1}{\left\{#1\right\}}
\pqty : m : \left(#1\right)
\bqty : m : \left[#1\right]
\Bqty : m : \left\{#1\right\}
\vqty : m : \left|#1\right|
\order : s m : \mathcal{O}\left(#2\right)
\eval \evaluated : s m : \left.#2\right|
\vb \vectorbold : s m : \mathbf{#2}
\va \vectorarrow : s m : \vec{#2}
\vu \vectorunit : s m : \hat{\mathbf{#2}}
\vdot \dotproduct :  : \cdot
\cross \cp :  : \times
\grad \gradient :  : \nabla
\laplacian :  : \nabla^2
\tr \trace :  : \operatorname{tr}
\Tr \Trace :  : \operatorname{Tr}
\rank :  : \operatorname{rank}
\erf :  : \operatorname{erf}
\dd \differential : o g : \mathrm{d}\IfValueT{#1}{^{#1}}\IfValueT{#2}{#2}
\dv \derivative : s o m g : \@derivative{\mathrm{d}}{#2}{#3}{#4}
\pdv \pderivative \partialderivative : s o m g g : \IfValueTF{#5}{\frac{\partial^2 #3}
    {\partial #4\partial #5}}{\@derivative{\partial}{#2}{#3}{#4}}
\@derivative : m m m m : \frac{#1\IfValueT{#2}{^{#2}}\IfValueT{#4}{#3}}
    {#1\IfValueTF{#4}{#4}{#3}\IfValueT{#2}{^{#2}}}
\flatfrac : m m : {#1}/{#2}
\ev \expval : s m : \left\langle#2\right\rangle
\ip \innerproduct : s m m : \left\langle#2,#3\right\rangle
\mqty \matrixquantity : ( o g : \IfValueT{#1}{\pmqty{#1}}\IfValueT{#2}{\bmqty{#2}}
    \IfValueT{#3}{\begin{matrix}#3\end{matrix}}
\pmqty : m : \begin{pmatrix}#1\end{pmatrix}
\bmqty : m : \begin{bmatrix}#1\end{bmatrix}
\vmqty \mdet : m : \begin{vmatrix}#1\end{vmatrix}
\qq \qqtext : s m : \quad\text{#2}\quad
\qc \qcomma :  : ,\quad
\qand :  : \quad\text{and}\quad
\qif :  : \quad\text{if}\quad
\qfor :  : \quad\text{for}\quad
""",
    "commath": r"""
\abs \envert : o m : \left|#2\right|
\norm \enVert : o m : \left\|#2\right\|
\del : o m : \left(#2\right)
\sbr : o m : \left[#2\right]
\cbr \set : o m : \left\{#2\right\}
\dif :  : \mathrm{d}
\od \tod \dod : o m m : \frac{\mathrm{d}\IfValueT{#1}{^{#1}}#2}{\mathrm{d}#3\IfValueT{#1}{^{#1}}}
\pd \tpd \dpd : o m m : \frac{\partial\IfValueT{#1}{^{#1}}#2}{\partial#3\IfValueT{#1}{^{#1}}}
""",
    "derivative": r"""
\odv : s o m m : \frac{\mathrm{d}\IfValueT{#2}{^{#2}}#3}{\mathrm{d}#4\IfValueT{#2}{^{#2}}}
\pdv : s o m m : \frac{\partial\IfValueT{#2}{^{#2}}#3}{\partial#4\IfValueT{#2}{^{#2}}}
\odif : m : \mathrm{d}#1
""",
    "diffcoeff esdiff": r"""
\diff : o m m : \frac{\mathrm{d}\IfValueT{#1}{^{#1}}#2}{\mathrm{d}#3\IfValueT{#1}{^{#1}}}
\diffp : o m m : \frac{\partial\IfValueT{#1}{^{#1}}#2}{\partial#3\IfValueT{#1}{^{#1}}}
""",
    "braket": r"""
\braket \Braket : m : \left\langle#1\right\rangle
\set \Set : m : \left\{#1\right\}
""",
    "nicefrac units xfrac": r"\nicefrac \sfrac : o m m : \frac{#2}{#3}",
    "mleftright": "\\mleft :  : \\left\n\\mright :  : \\right",
    "siunitx": r"\num : o m : #2",
    "katex": r"""
\R \Reals \reals :  : \mathbb{R}
\Bbb :  : \mathbb
\bold :  : \mathbf
\lang :  : \langle
\rang :  : \rangle
\require : m :
\class \cssId \style \htmlClass \htmlId : m m : \@plain{#2}
\bbox : o m : \@plain{#2}
""",
}
# Projects carry copies of these. Their code rebuilds \frac, \dots and the like from TeX's innards.
_STANDARD = re.compile(
    r"ams(?:math|symb|thm|fonts|opn|bsy|text|art|book)|bm|mathtools|natbib|fancyhdr|hyperref|xcolor"
    r"|algorithm(?:ic|icx|2e)?|beamer|exam|article|IEEEtran(?:tools)?|cancel|url|graphicx|tikz"
)
_PARAMETERS = {
    "m": Parameter(),
    "s": Parameter("flag", ("*",)),
    **{
        letter: Parameter("optional", tuple(pair), (NO_VALUE,))
        for letter, pair in {"o": "[]", "g": "{}", "(": "()", "<": "<>"}.items()
    },
}


@cache
def _parsed(table: str) -> Mapping[str, Macro]:
    macros: dict[str, Macro] = {}
    for line in table.replace("\n    ", "").strip().splitlines():
        names, specification, body = line.split(" :", 2)
        parameters = tuple(_PARAMETERS[letter] for letter in specification.split())
        macros |= dict.fromkeys(names.split(), Macro(words(body.strip()), parameters, False))
    return macros


def kernel() -> Mapping[str, Macro]:
    return _parsed(_KERNEL)


def package(name: str) -> Mapping[str, Macro]:
    """The macros of a package; none if it is unknown or changes no meaning."""
    return next((_parsed(t) for names, t in _PACKAGES.items() if name in names.split()), {})


def is_known(name: str) -> bool:
    """Whether we know what a package means without reading it."""
    return bool(_STANDARD.fullmatch(name) or package(name))
