import re
import shutil
import unicodedata
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from render import (
    Algorithm,
    Chain,
    Document,
    Heading,
    Line,
    Look,
    Paragraph,
    Renderer,
    RenderError,
    Result,
    Table,
    prose,
)

needs_latexmk = pytest.mark.skipif(not shutil.which("latexmk"), reason="latexmk is not installed")
ENGINES = ["embedded", pytest.param("latex", marks=needs_latexmk)]
FORMS = ("article", "slides", "page", "fragments")


def every_form(document):
    renderer = Renderer()
    files = {}
    for form in FORMS:
        files |= getattr(renderer, form)(document, form)
    return files


@pytest.fixture(scope="module")
def files(sheet):
    return every_form(sheet)


def squeezed(text):
    return re.sub(r"\s", "", text)


def test_only_whole_documents_lie_at_the_top(files):
    assert {path for path in files if "/" not in path} == {
        "article.tex", "article.pdf", "slides.tex", "slides.pdf", "page.html",
    }  # fmt: skip


def test_two_builds_give_the_same_bytes(sheet, files):
    assert every_form(sheet) == files


@pytest.mark.parametrize("name", ["article", "slides"])
def test_the_source_compiles_with_nothing_overfull(files, name, pdflatex):
    log, _ = pdflatex(files, name)
    assert re.findall("Overfull.*", log) == []


def test_a_blank_leaves_its_answer_in_no_file(files, pages):
    assert not [path for path, content in files.items() if b"SECRET" in content]
    assert "<mi>S</mi><mi>E</mi>" not in files["page.html"].decode()
    assert not any(
        "SECRET" in unicodedata.normalize("NFKC", squeezed(page.extract_text()))
        for page in pages(files["article.pdf"])
    )
    assert rb"m &= \writehere{" in files["article.tex"]


def test_comments_are_in_each_source_and_nowhere_else(files):
    holders = {path for path, content in files.items() if b"assume:" in content}
    assert holders == {"article.tex", "slides.tex", "fragments/fragments/loss.tex"}
    assert all(b"\n% assume: A\n% is square\n" in files[path] for path in holders)


def test_only_slides_mark_changes(files):
    assert rb"\changed" not in files["article.tex"]
    assert rb"\changed<4>{1 - p - q + p q}" in files["slides.tex"]


@pytest.mark.parametrize("engine", ENGINES)
def test_steps_arrive_one_at_a_time(engine, pages):
    chain = Chain(tuple(Line(side, reason=f"reason{side}") for side in "abc"))
    pdf = Renderer(engine).slides(Document("T", (Heading("H"), chain)), "t")["t.pdf"]
    numbers = [re.findall(r"\((\d)\)", page.extract_text()) for page in pages(pdf)]
    assert numbers == [[], ["1"], ["1", "2"], ["1", "2", "3"]]


def test_a_long_chain_continues_from_its_last_step(pages):
    chain = Chain(tuple(Line(f"x + {k}") for k in range(16)))
    pdf = Renderer().slides(Document("T", (chain,)), "t")["t.pdf"]
    shown = [re.findall(r"\((\d+)\)", page.extract_text()) for page in pages(pdf)[1:]]
    assert [numbers[-1] for numbers in shown] == [str(k) for k in range(1, 17)]
    before, after = next(pair for pair in pairwise(shown) if pair[1][0] != "1")
    assert after[:-1] == before[-1:]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("form", ["article", "slides"])
def test_text_comes_out_as_typed(engine, form, awkward, pages):
    typed = awkward.replace(" Łódź", "")
    blocks = (Heading(typed), Paragraph(typed), Chain((Line("x", reason=typed),)))
    pdf = getattr(Renderer(engine), form)(Document(typed, blocks), "t")["t.pdf"]
    text = squeezed("".join(page.extract_text() for page in pages(pdf)))
    assert text.count(squeezed(typed)) == 4


@pytest.mark.parametrize("engine", ENGINES)
def test_a_preamble_defines_macros_and_paper_sets_the_page(engine, pages):
    preamble = r"""\usepackage[dvipsnames]{xcolor} % an option for a package that we load too
        \newcommand{\twice}[1]{#1#1} \DeclareMathOperator{\rank}{rank}"""
    document = Document("T", (Result(r"\rank \twice{7}"),), look=Look("letter", preamble))
    [page] = pages(Renderer(engine).article(document, "t")["t.pdf"])
    assert "rank77" in squeezed(page.extract_text())
    assert (round(page.mediabox.width), round(page.mediabox.height)) == (612, 792)


def test_a_template_frames_the_body(sheet, pdflatex, pages):
    template = r"\documentclass{article}\begin{document}Ours: <<course>> <<body>>\end{document}"
    files = Renderer().article(replace(sheet, look=Look(template=template)), "t")
    log, pdf = pdflatex(files, "t")
    assert re.findall("Overfull.*", log) == []
    assert squeezed(pages(pdf)[0].extract_text()).startswith("Ours:MachineLearning")


def test_a_fragment_keeps_its_labels_in_another_document(files, pdflatex, pages):
    host = rb"""\documentclass{article}\usepackage{amsmath,amssymb,graphicx,xcolor}
        \begin{document}\input{fragments/fragments/rule}\input{fragments/fragments/loss}
        See \eqref{fragments:loss:short}.\end{document}"""
    pdflatex({**files, "host.tex": host}, "host")
    log, pdf = pdflatex({}, "host")
    assert re.findall("Overfull.*", log) == []
    assert "See(7)" in squeezed(pages(pdf)[0].extract_text())


def guarded(values):
    with open(values) as lines:  # noqa: PTH123
        return {"100%": lines}


@pytest.mark.parametrize("form", ["article", "slides"])
def test_listings_bare_tables_and_unusual_characters_compile(form, pdflatex, pages):
    words = "https://example.org/" + "a_long/path" * 12 + " ΑΩς ℝ² ∇ ŧ 数 \u200b"
    blocks = (Algorithm(guarded), Table(("a", "b"), (("[x]", words), ("*", ""))), Paragraph(words))
    files = getattr(Renderer(), form)(Document("", (*blocks, Chain(()), Paragraph(""))), "t")
    log, pdf = pdflatex(files, "t")
    assert re.findall("Overfull.*", log) == []
    for each in (pdf, files["t.pdf"]):
        assert '{"100%":lines}' in squeezed("".join(page.extract_text() for page in pages(each)))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (Document("T", (Result(r"\nosuch x"),)), r"formula \\nosuch x: Unknown command"),
        (Document("T", (Result(r"\changed{x"),)), "a } is missing"),
        (Document("T", (Paragraph(prose(r"\eqref{lost}")),)), "refers to 'lost'"),
        (Document("T", (Result("x", "a"), Result("y", "a"))), "two equations have the label 'a'"),
        (Document("T", (), look=Look(template="x")), "no <<body>>"),
        (Document("T", (), look=Look(template="<<body>><<tilte>>")), "has <<tilte>>"),
    ],
)
def test_a_bad_document_gives_its_cause(document, cause):
    with pytest.raises(RenderError, match=cause):
        Renderer().article(document, "t")


@needs_latexmk
def test_latexmk_gives_the_same_bytes_twice():
    document = Document("T", (Result("x"),))
    assert Renderer("latex").article(document, "t") == Renderer("latex").article(document, "t")


@needs_latexmk
@pytest.mark.parametrize(
    ("preamble", "cause"),
    [
        (r"\nosuch", r"t\.tex:\d+: TeX stopped: \\nosuch is not defined$"),
        (r"\usepackage{nosuch}", "TeX stopped: File `nosuch.sty' not found$"),
        (r"\errmessage{shell escape is \the\pdfshellescape}", "shell escape is 0$"),
    ],
)
def test_a_tex_error_gives_its_cause(preamble, cause):
    with pytest.raises(RenderError, match=cause):
        Renderer("latex").article(Document("T", (), look=Look(preamble=preamble)), "t")


def test_without_tex_only_the_latex_engine_fails(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert Renderer().article(Document("T", ()), "t")["t.pdf"].startswith(b"%PDF")
    with pytest.raises(RenderError, match="needs latexmk"):
        Renderer("latex").article(Document("T", ()), "t")


def test_the_example_in_the_manual_runs():
    manual = (Path(__file__).parents[2] / "docs" / "typesetting.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert rb"\label{square}" in names["files"]["algebra.tex"]
