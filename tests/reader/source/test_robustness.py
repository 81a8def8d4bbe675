import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.reader.source import (
    Formula,
    SourceError,
    limits,
    read_expression,
    read_file,
    read_phrase,
    read_text,
)

CLEAN = "Let $x > 0$.\n\n% a remark\n\\[\n  x = 1\n\\]\n"


@pytest.mark.parametrize("suffix", [".tex", ".md"])
@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace(" ", "\t"),
    ],
)
def test_files_as_people_save_them(tmp_path, suffix, saved):
    path = tmp_path / f"my notes{suffix.upper()}"
    path.write_bytes(CLEAN.encode())
    expected = read_file(path).pieces
    path.write_bytes(saved.encode())
    assert read_file(path).pieces == expected
    assert sum(isinstance(piece, Formula) for piece in expected) == 2


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_other_encodings_are_refused_with_the_cure(tmp_path, encoding):
    (tmp_path / "a.tex").write_bytes("naïve $x$".encode(encoding))
    with pytest.raises(SourceError, match="save it as UTF-8"):
        read_file(tmp_path / "a.tex")


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / "a.tex").write_bytes(b" " * (limits.FILE_BYTES + 1))
    with pytest.raises(SourceError, match="larger than"):
        read_file(tmp_path / "a.tex")


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
@pytest.mark.parametrize(
    ("hostile", "reason"),
    [
        ("$" + "(" * 5000 + "x" + ")" * 5000 + "=x$", "nested more than"),
        ("$" + "x+" * 6000 + "x=y$", "longer than"),
        ("$$" + "x+" * 10**6 + "x=y$$", "longer than"),
        (r"\def\a{\a}$\a=1$", r"the macro \a expands"),
        (r"\def\a{x\b}\def\b{\a\a}$\a=1$", "tokens"),
        (r"\def\a#1{\a{#1#1}}$\a x=1$", r"the macro \a expands"),
    ],
    ids=["nesting", "length", "million", "loop", "growth", "doubling"],
)
def test_a_limit_costs_one_formula(outline, name, hostile, reason):
    read = outline(hostile + " then $y$", name)
    assert reason in read
    assert read.startswith("!")
    assert read.endswith("! then $y$")


def test_inclusion_ends(tmp_path, outline):
    for depth in range(30):
        (tmp_path / f"{depth}.tex").write_text(rf"\input{{{depth + 1}}}")
    (tmp_path / "me.tex").write_text(text := r"\input{me}\input{0}$y$")
    assert outline(text, tmp_path / "me.tex") == (
        "!me.tex includes itself!!files are included more than 20 deep!$y$"
    )


def test_a_whole_document_has_a_budget(outline, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_TOKENS", 100)
    assert outline("$x$" * 100).endswith("the rest was not read; check it in parts!")


FRAGMENTS = r"""
$ $$ \[ \] \( \) { } [ ] ( ) < > # #1 ## % & ^ _ * ~ ` ``` ~~~ --- <!-- --> \\ \ x ab 1 = é √ ²
\a \b \only \text \begin{align} \end{align} \\frac &lt; <!--assume:
\begin \end {align} {alignat} {document} {proof} {frame} {verbatim} {e} \def \let \newcommand \item
\newenvironment \NewDocumentCommand \DeclarePairedDelimiterX \newif \ifx \if \iffalse \else \fi
\csname \endcsname \frac \hat \section \input \usepackage \documentclass \ensuremath \verb \problem
\IfValueTF \@ifstar \ifthenelse \newunicodechar \IfFileExists \import assume: derive:ignore
{% %} math
""".split()  # noqa: SIM905
TEXTS = st.lists(
    st.sampled_from([*FRAGMENTS, " ", "\n", "\n\n"]) | st.text(max_size=2), max_size=30
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(TEXTS.map("".join), st.sampled_from(["a.tex", "a.md"]))
def test_any_text_is_read_and_every_token_has_a_place(text, name):
    source = read_text(text, name)
    read_phrase(text)
    read_expression(text)
    for piece in source.pieces:
        for span in [piece.span, *(token.span for token in getattr(piece, "tokens", ()))]:
            assert 0 <= span.start <= span.end <= len(source.line(span))


def test_an_endless_character_reference_is_prose(outline):
    assert outline("&#" + "9" * 5000 + "; &lt; $y$", "a.md").endswith("9; < $y$")
