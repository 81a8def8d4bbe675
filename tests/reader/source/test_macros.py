import pytest

from derivations.reader.source import read_expression, read_text

EXPANSIONS = [
    (r"\newcommand{\R}{\mathbb{R}}", r"\R^n", r"\mathbb{R}^n"),
    (r"\newcommand\ip[2]{\langle #1, #2 \rangle}", r"\ip xy", r"\langle x,y\rangle"),
    (r"\newcommand*{\nrm}[2][2]{\|#2\|_#1}", r"\nrm{x} \nrm[1]{y}", r"\|x\|_2\|y\|_1"),
    (r"\renewcommand{\vec}[1]{\mathbf{#1}}", r"\vec{x}", r"\mathbf{x}"),
    (r"\newcommand{\a}{x}\providecommand{\a}{y}\providecommand{\b}{z}", r"\a\b", "xz"),
    (r"\def\pair(#1,#2){#1+#2}", r"\pair(a,{b,c})", "a+{b,c}"),
    (r"\def\upto#1stop{(#1)}", r"\upto abstop c", "(ab)c"),
    (r"\def\1{\mathbf{1}}", r"\1", r"\mathbf{1}"),
    (r"\let\old\phi \let\phi\varphi \let\varphi=\old", r"\phi\varphi", r"\varphi\phi"),
    (r"\let\oldsum\sum \renewcommand{\sum}{\oldsum\limits}", r"\sum_i", r"\sum\limits_i"),
    (r"\DeclareMathOperator*{\argmin}{arg\,min}", r"\argmin", r"\operatorname*{arg\,min}"),
    (
        r"\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}",
        r"\abs*{x} \abs[\big]{y}",
        r"\left\lvert x\right\rvert\left\lvert y\right\rvert",
    ),
    (
        r"\DeclarePairedDelimiter\abs{|}{|} \let\oldabs\abs \def\abs{\@ifstar{\oldabs}{\oldabs*}}",
        r"\abs{x}",
        r"\left|x\right|",
    ),
    (
        r"\DeclarePairedDelimiterX{\kl}[2]{(}{)}{#1\delimsize\|#2}",
        r"\kl{p}{q}",
        r"\left(p\|q\right)",
    ),
    (
        r"\NewDocumentCommand{\E}{s o m}{E\IfValueT{#2}{_#2}\IfBooleanTF{#1}{(#3)}{[#3]}}",
        r"\E{x} \E*[q]{y}",
        "E[x]E_q(y)",
    ),
    (r"\NewDocumentCommand\f{O{2} e{_}}{f^#1\IfNoValueF{#2}{(#2)}}", r"\f_i\f[3]", "f^2(i)f^3"),
    (r"\newcommand{\f}[1][]{f\ifthenelse{\equal{#1}{}}{}{_#1}}", r"\f \f[i]", "ff_i"),
    (r"\newcommand{\f}[1]{\ifx&#1&a\else b\fi}", r"\f{}\f{x}", "ab"),
    (r"\newcommand{\f}[1]{\if\relax\detokenize{#1}\relax a\else b\fi}", r"\f{}\f{x}", "ab"),
    (r"\newcommand{\make}[1]{\expandafter\def\csname v#1\endcsname{#1'}}\make{x}", r"\vx", "x'"),
    (r"\newcommand{\outer}{\newcommand{\inner}[1]{(##1)}}\outer", r"\inner{x}", "(x)"),
    (r"\newcommand{\w}{\mathbf{w}}", r"\hat\w \frac1\w", r"\hat{\mathbf{w}}\frac1{\mathbf{w}}"),
    (r"\newcommand{\s}{a+b}", r"\frac\s\s", r"\frac{a+b}{a+b}"),
    (r"\newcommand{\R}{\ensuremath{\mathbb{R}}\xspace}", r"x\in\R", r"x\in\mathbb{R}"),
    (r"\ifdefined\N \def\N{a} \else \def\N{b} \fi", r"\N", "b"),
    (r"\newif\ifbold \boldtrue \ifbold \def\x{a} \else \def\x{b} \fi", r"\x \iff", r"a\iff"),
    (r"\def\x{a} {\def\x{b}} \begin{center}\def\x{c}\end{center}", r"\x", "a"),
    (r"\def\x{a} {\gdef\x{b}}", r"\x", "b"),
    (r"\renewcommand{\left}{\mathopen{}\originalleft}", r"\left(x\right)", r"\left(x\right)"),
    (
        r"\newenvironment{mat}{\begin{pmatrix}}{\end{pmatrix}}",
        r"\begin{mat}a\end{mat}",
        r"\begin{pmatrix}a\end{pmatrix}",
    ),
    (r"\newunicodechar{∇}{D}", "∇f", "Df"),
    (r"\usepackage{amsmath, physics}", r"\norm{x}", r"\left\|x\right\|"),
    (r"\usepackage{physics}", r"\pdv{f}{x}", r"\frac{\partial f}{\partial x}"),
    (r"\usepackage{physics}", r"\dv[2]{x} f", r"\frac{\mathrm{d}^{2}}{\mathrm{d}x^{2}}f"),
    ("", r"\norm{x}", r"\norm{x}"),
    ("", r"a \pause + \alert<2>{b} \only<3->{+ c} < \textcolor{red}{d}", "a+b+c<d"),
    ("", r"a = \only<1>{?} \only<2-3>{b} \only<2->{+ c} \only<4>{+ d}", "a=+c+d"),
    ("", r"x^\textcolor{red}{2n} \textcolor{red}{+ y}", "x^{2n}+y"),
    ("", r"a \ifnum 1<2 b\else c\fi", r"a\ifnum1<2b"),
]


@pytest.mark.parametrize(("definitions", "typed", "meant"), EXPANSIONS)
def test_expansion(outline, definitions, typed, meant):
    assert outline(f"{definitions} ${typed}$") == f"${meant.replace(' ', '')}$"


def test_body_tokens_point_at_the_call_and_arguments_at_themselves():
    source = read_text("\\newcommand{\\sq}[1]{#1^2}\n$y =\n  \\sq{ab}$", "notes.tex")
    origins = [
        (t.text, t.span.line, source.line(t.span)[t.span.start : t.span.end], t.macro)
        for t in source.pieces[0].tokens
        if t.text != " "
    ]
    assert origins == [
        ("y", 2, "y", None),
        ("=", 2, "=", None),
        ("a", 3, "a", None),
        ("b", 3, "b", None),
        ("^", 3, r"\sq{ab}", r"\sq"),
        ("2", 3, r"\sq{ab}", r"\sq"),
    ]


def test_the_macro_table_tells_the_authors_macros_from_latexs():
    macros = read_text(r"\newcommand{\w}{\mathbf{w}}", "notes.tex").macros
    assert {name: m.body for name, m in macros.items() if m.authored} == {
        r"\w": (r"\mathbf", "{", "w", "}")
    }
    assert read_expression(r"$\w^2$", macros).latex == r"\mathbf{w}^2"
