import os

import pytest

from derivations.reader.source import read_file, read_text

DOCUMENTS = [
    (r"Let $a$, \(b\) and \ensuremath{c}.", "Let $a$, $b$ and $c$."),
    (r"\[a=b\]$$c=d$$$e$$f$", "[a=b][c=d]$e$$f$"),
    (r"\begin{alignat*}{2} a&=b \\ &=c \end{alignat*}", r"[a&=b\\&=c]"),
    (r"\begin{IEEEeqnarray}{rCl} a&=&b \end{IEEEeqnarray}", "[a&=&b]"),
    (
        r"\begin{equation}\begin{split}a\end{split}\end{equation}",
        r"[\begin{split}a\end{split}]",
    ),
    (r"$a \text{ if $b$} c$ d", r"$a\text{if$b$}c$ d"),
    (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a=b \ee c", "[a=b] c"),
    (r"\newcommand{\eq}[1]{\begin{align}#1\end{align}}\eq{a&=b}", "[a&=b]"),
    (r"\newenvironment{eqn}{\begin{equation}}{\end{equation}}\begin{eqn}a\end{eqn}b", "[a]b"),
    (r"\def\spd{positive definite}$A$ is \emph{\spd}~\cite[p.~2]{x}", "$A$ is positive definite"),
    ("one\ntwo % three $x$\nfour\n\nfive 5\\% \\$6", "one two four\n\nfive 5% $6"),
    ("one% remark\n\ntwo", "one\n\ntwo"),
    (r"a \iffalse $x$ \ifx\a\b \fi $y$ \else b \fi c", "a b c"),
    (r"\def\ifft{F}\iffalse $\ifft$ \fi a", "a"),
    (r"\iffalse $a$", r"!\fi is missing, so the rest of the file was skipped!"),
    (r"a \verb|$x$| \url{a%b$} b \begin{verbatim} $y$ % \end{verbatim} c", "a b c"),
    (r"\begin{comment}$x$\end{comment}\begin{tikzpicture}\node{$y$};\end{tikzpicture}z", "z"),
    (r"\documentclass{article}\title{$t$}junk\begin{document}a\end{document}$b$", "a"),
    (
        r"\section*{The \emph{case} $n=1$}\subsection[a]{B}",
        "<heading 1 The case $n=1$><heading 2 B>",
    ),
    (r"\paragraph{Exercise 3} a", "<heading 4 problem Exercise 3>a"),
    (r"\textbf{Exercise 3} Let", "<label problem Exercise 3>Let"),
    ("a\n\nProblem 2 (Ridge): b", "a\n\n<label problem Problem 2 (Ridge)>b"),
    (r"\noindent\textit{Solution.} (a) b", "<label solution Solution><item 1 (a)>b"),
    ("Problem 2 shows that", "Problem 2 shows that"),
    (
        r"\newtheorem{st}{Lemma}\begin{st}[Jensen]a\end{st}",
        "<begin theorem Jensen>a<end theorem>",
    ),
    (
        r"\begin{questions}\question[5] a\begin{parts}\part[2] b\end{parts}\end{questions}",
        "<begin list><label problem>a<begin list><item 2>b<end list><end list>",
    ),
    (
        r"\begin{frame}<2>[t]{Title}\begin{itemize}\item<1->[(a)] b\end{itemize}\end{frame}",
        "<slide Title><begin list><item 1 (a)>b<end list>",
    ),
    ("% assume: x > 0\n$x$", "{assume $x>0$}$x$"),
    ("\\[a %assume: $A$ is symmetric\n\\]", "{assume $A$ is symmetric}[a]"),
    ("$a = b\n\nNext $c$", "!this formula is never closed: $ is missing!\n\nNext $c$"),
    (
        r"\begin{proof}\[a\end{proof}$b$",
        r"<begin proof>!this formula is never closed: \] is missing!<end proof>$b$",
    ),
]


@pytest.mark.parametrize(("typed", "read"), DOCUMENTS)
def test_structure(outline, typed, read):
    assert outline(typed) == read


@pytest.mark.parametrize(
    "name", ["equation", "align", "gather", "multline", "flalign", "eqnarray", "displaymath"]
)
@pytest.mark.parametrize("star", ["", "*"])
def test_displays_are_named(name, star):
    (formula,) = read_text(rf"\begin{{{name}{star}}} a \end{{{name}{star}}}", "a.tex").pieces
    assert (formula.latex, formula.display, formula.environment) == ("a", True, name)


def test_ignore_points_at_its_own_line_or_if_alone_at_the_next():
    source = read_text("$a$ % derive: ignore\n  % derive: ignore (a typo)\n$b$\n$c$", "a.tex")
    assert {line for _, _, line in source.silenced} == {1, 3}


def test_a_project_is_read_through_its_files(tmp_path, outline):
    (tmp_path / "my parts").mkdir()
    (tmp_path / "course.cls").write_text(
        r"\RequirePackage{signs,amsmath} \def\section{broken} $no$"
    )
    (tmp_path / "amsmath.sty").write_text(r"\def\omega{\@innards}")
    (tmp_path / "signs.sty").write_text(r"\newcommand{\w}{\omega}")
    (tmp_path / "my parts/one.tex").write_text("\n$\\w$\\input{my parts/two}")
    (tmp_path / "my parts/two.tex").write_text(r"$b$\endinput $no$")
    (tmp_path / "three.tex").write_text(
        r"\documentclass[main]{subfiles}\begin{document}$\w'$\end{document}"
    )
    main = tmp_path / "main.tex"
    main.write_text(
        r"\documentclass{course}\begin{document}\section{A}\include{my parts/one}\subfile{three}"
        r"\import{my parts/}{two.tex}\input three $z$\end{document}"
    )
    assert outline(main.read_text(), main) == r"<heading 1 A>$\omega$$b$$\omega'$$b$$\omega'$ $z$"
    first = read_file(main).pieces[1].span
    assert (first.file, first.line) == (str(tmp_path / "my parts/one.tex"), 2)
    assert read_file(tmp_path / "three.tex").pieces[0].latex == r"\omega'"
    assert outline("% !TeX root = main.tex\n$\\w$", tmp_path / "four.tex") == r"$\omega$"
    assert outline(r"$\w$", "a.md", [tmp_path / "signs.sty"]) == r"$\omega$"


def test_input_reads_only_regular_tex_files(tmp_path):
    (tmp_path / "marks.csv").write_text("$secret$")
    (tmp_path / "link.tex").symlink_to(tmp_path / "marks.csv")
    os.mkfifo(tmp_path / "pipe.tex")
    text = r"\input{marks.csv}\input{link}\input{pipe}\input{gone}$a$"
    source = read_text(text, str(tmp_path / "a.tex"))
    assert [piece.latex for piece in source.pieces] == ["a"]
    assert [warning.reason for warning in source.warnings] == [
        "marks.csv was not read: only TeX sources are read",
        "link was not read: only TeX sources are read",
        "pipe was not read: there is no such TeX file",
        "gone was not read: there is no such TeX file",
    ]
