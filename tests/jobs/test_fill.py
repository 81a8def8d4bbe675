import pytest
from typer.testing import CliRunner

from derivations.cli import app
from derivations.jobs.check import check
from derivations.jobs.fill import fill
from derivations.reader.source import SourceError

NOTES = r"""\documentclass{article}
\usepackage{amsmath,bm}
\newcommand{\w}{\bm{w}}
\newcommand{\T}{^{\mathsf{T}}}
\newcommand{\norm}[1]{\left\lVert#1\right\rVert}
\begin{document}
Let $X \in \mathbb{R}^{N \times d}$ and $\w \in \mathbb{R}^d$, café. % a = ?
\[ L = \norm{X\w - y}^2 + \w\T\w. \]
BLANK
Is that all?
\end{document}
"""
ALIGN = "\\begin{align}\n  \\nabla_{\\w} L &= ? \\label{slope}\n\\end{align}"
GRADIENT = r"2 X\T (X \w - y) + 2 \w"


def saved(tmp_path, data, name="notes.tex"):
    path = tmp_path / name
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


@pytest.mark.parametrize(
    "blank",
    [
        ALIGN,
        r"\begin{equation} \nabla_{\w} L = ?. \end{equation}",
        r"\begin{equation}\begin{split} \nabla_{\w} L &= ? \end{split}\end{equation}",
        r"\begin{eqnarray*} \nabla_{\w} L &=& ? \end{eqnarray*}",
        r"\[ \nabla_{\w} L =\;? \]",
        r"$$\nabla_{\w} L=?$$",
        r"So $\nabla_{\w} L = ?$, as hoped.",
    ],
)
def test_the_filled_document_passes_the_check(tmp_path, blank):
    path = saved(tmp_path, NOTES.replace("BLANK", blank))
    assert [note.filled for note in fill(path, write=True).notes] == [True]
    before, after = NOTES.split("BLANK")
    text = path.read_text(encoding="utf-8")
    assert text.startswith(before)
    assert text.endswith(after)
    assert GRADIENT in text
    assert r"\norm{X \w - y}" in text
    (report,) = check(path)
    verdicts = [step.verdict for step in report.steps]
    assert verdicts == ["given", "proved", "proved", "proved"]


def test_added_rows_leave_the_numbering_alone(tmp_path):
    rows = fill(saved(tmp_path, NOTES.replace("BLANK", ALIGN))).after.split(r"\\")
    assert [r"\nonumber" in row for row in rows] == [True, True, False]
    assert r"\label{slope}" in rows[-1]


@pytest.mark.parametrize(("mark", "ending"), [("", "\r\n"), ("\ufeff", "\n"), ("", "\r")])
def test_no_other_byte_changes(tmp_path, mark, ending):
    clean = NOTES.replace("BLANK", ALIGN).rstrip("\n")
    expected = fill(saved(tmp_path, clean)).after
    path = saved(tmp_path, mark + clean.replace("\n", ending))
    fill(path, write=True)
    assert path.read_bytes() == (mark + expected.replace("\n", ending)).encode()


def test_markdown_with_two_blanks_on_its_first_line(tmp_path):
    text = "\ufeff$\\frac{d}{dx} x^2 = ?$ and $\\frac{d}{dx} x^3 = ?$, but not `y = ?`\n"
    filled = fill(saved(tmp_path, text, "notes.md"))
    assert filled.after == text.replace("?", "2 x", 1).replace("?", "3 x^2", 1)


def test_what_cannot_be_derived_is_reported_and_left(tmp_path):
    text = "First\n$\\int_0^1 x^x \\, dx = ?$\n\nThen $\\frac{d}{dt} e^t = ?$\n"
    path = saved(tmp_path, text)
    result = CliRunner().invoke(app, ["fill", str(path)])
    assert result.exit_code == 1
    assert f"{path}:2: not filled" in result.stderr
    assert "+Then $\\frac{d}{dt} e^t = e^t$" in result.stdout
    assert path.read_text() == text


def test_an_included_file_is_not_changed(tmp_path):
    saved(tmp_path, r"$\frac{d}{dx} x^2 = ?$", "part.tex")
    filled = fill(saved(tmp_path, r"Some words, and then \input{part}"), write=True)
    assert filled.diff == ""
    assert "included" in filled.notes[0].text


@pytest.mark.parametrize(("name", "cause"), [("a.tex", "UTF-8"), ("a.ipynb", "notebook")])
def test_a_file_that_cannot_be_filled_stays_whole(tmp_path, name, cause):
    path = saved(tmp_path, data := "é $x = ?$".encode("latin-1"), name)
    with pytest.raises(SourceError, match=cause):
        fill(path, write=True)
    assert path.read_bytes() == data
