"""Rows, reasons and frames, and that the measured widths hold for TeX."""

import random
import re

import pytest

from render import Chain, Document, Heading, Line, Look, Paragraph, Renderer, Statement, prose
from render.embedded.typesetter import Typesetter
from render.formula.tokens import unmarked
from render.latex.text import latex_text
from render.layout.breaking import Breaker
from render.layout.chains import REASON_SIZE, ChainLayout

LEAVES = (
    r"x", r"W_2", r"X^\top", r"\mathbf{w}^\top \mathbf{x}", r"\sigma^2", r"m^{(i)}", r"\bar{y}",
    r"\tilde{U}", r"\phi'(z)", r"\boldsymbol{\mu}", r"u_{\text{new}}", r"P(C = 1 \mid X)", "T^{-1}",
)  # fmt: skip
FORMS = (
    "A + B", "A - B", "A + B", "A B", r"A \odot B", r"\left(A - B\right)", r"\frac{A}{N}",
    r"\operatorname{tr}\left(A B\right)", r"\left\| A + B \right\|^2", r"\sum_{i=1}^N A",
    r"\mathbb{E}\left[A \,\middle|\, B\right]", r"\int_{-\infty}^a A \, dy", r"\changed{A} + B",
    r"\exp\left(-A\right) B", r"\mathcal{N}(A; B, 1)", r"\nabla_w \left[A + B\right]",
)  # fmt: skip
WORDS = ("the", "trace", "is", "linear", "in", "$W_2^\\top$", "differentiate", "by", "$\\frac12$")


def formula(rng, depth):
    if not depth:
        return rng.choice(LEAVES)
    return re.sub("[AB]", lambda _: formula(rng, depth - 1), rng.choice(FORMS))


def sentence(rng, longest):
    return prose(" ".join(rng.choices(WORDS, k=rng.randint(1, longest))))


def random_document(seed, look):
    rng = random.Random(seed)

    def chain():
        return Chain(
            tuple(
                Line(
                    formula(rng, rng.randint(1, 4)),
                    left=formula(rng, rng.randint(0, 3)) if not index or rng.random() < 0.2 else "",
                    reason=sentence(rng, rng.choice((3, 8, 30))),
                    boxed=rng.random() < 0.15,
                )
                for index in range(rng.randint(1, 6))
            )
        )

    blocks = [Statement((Paragraph(sentence(rng, 900)), chain(), chain()))]
    for _ in range(5):
        inline = prose(f" ${formula(rng, 4)}$.")
        blocks += [Heading(sentence(rng, 14), rng.choice((1, 2)), 2)]
        blocks += [Paragraph(sentence(rng, 150) + inline), chain()]
    return Document("Random", tuple(blocks), look=look)


@pytest.fixture(scope="module")
def breaker():
    return Breaker(Typesetter())


def rows(breaker, *lines):
    displays = ChainLayout(breaker, 42).displays(lines, [1] * len(lines))
    return [row for display in displays for step in display.steps for row in step]


def terms(count):
    return " + ".join(f"a_{{{index}}} x" for index in range(count))


def test_a_line_that_fits_keeps_its_reason_beside_it(breaker):
    [row] = rows(breaker, Line(terms(6), left="f", reason="expand"))
    assert (row.left, row.body, row.reason) == ("f", terms(6), "expand")


def test_a_reason_moves_below_before_a_formula_breaks(breaker):
    first, second = rows(breaker, Line(terms(12), left="f", reason="expand the product"))
    assert (first.body, first.number, second.is_reason_only) == (terms(12), 1, True)


def test_a_long_sum_breaks_before_a_sign_and_loses_nothing(breaker):
    first, second = rows(breaker, Line(terms(20), left="f"))
    assert second.body.startswith("+")
    assert f"{first.body} {second.body}" == terms(20)
    assert (first.number, second.number) == (None, 1)


def test_a_long_left_side_gets_a_row(breaker):
    first, second = rows(breaker, Line(terms(9), left=terms(8)))
    assert (first.body, second.lead, second.body) == (terms(8), r"\quad =", terms(9))


def test_a_wide_fraction_stacks_its_numerator(breaker):
    [row] = rows(breaker, Line(rf"\frac{{{terms(20)}}}{{2}}", left="f"))
    assert (row.body.count(r"\\"), row.scale) == (1, 1)


def test_a_blank_grows_with_its_answer(breaker):
    matrix = r"\begin{pmatrix} 1 \\ 2 \\ 3 \\ 4 \end{pmatrix}"
    short, tall, wide = rows(breaker, *(Line(each, blank=True) for each in ("x", matrix, terms(9))))
    assert tall.blank.height > 2 * short.blank.height
    assert wide.blank.width > 1.5 * short.blank.width
    assert {short.body, tall.body, wide.body} == {""}


def test_a_wide_matrix_shrinks(breaker):
    [row] = rows(breaker, Line(rf"\begin{{pmatrix}} {terms(16)} \end{{pmatrix}}"))
    assert 0.6 < row.scale < 1


def test_tex_is_never_wider_than_measured(breaker, pdflatex):
    rng = random.Random(0)
    formulas = [formula(rng, 3) for _ in range(150)]
    reasons = [sentence(rng, 9) for _ in range(40)]
    boxes = [rf"$\displaystyle {unmarked(each)}$" for each in formulas]
    boxes += [rf"\footnotesize {latex_text(each)}" for each in reasons]
    measured = breaker.widths(formulas) + [REASON_SIZE * w for w in breaker.text_widths(reasons)]
    body = "\n".join(rf"\sbox0{{{box}}}\typeout{{WIDTH \the\wd0}}" for box in boxes)
    start = r"\documentclass[11pt]{article}\usepackage{lmodern,amsmath,amssymb}\begin{document}"
    log, _ = pdflatex({"t.tex": (start + body + r"x\end{document}").encode()}, "t")
    actual = [float(width) / 10.95 for width in re.findall(r"WIDTH ([\d.]+)", log)]
    assert max(tex - ours for tex, ours in zip(actual, measured, strict=True)) < 0.5
    assert sum(measured) < 1.08 * sum(actual)


@pytest.mark.parametrize(
    ("form", "look"),
    [("article", Look()), ("article", Look("a5")), ("slides", Look())],
)
def test_random_documents_fit(form, look, pdflatex, pages):
    files = getattr(Renderer(), form)(random_document(1, look), "t")
    log, pdf = pdflatex(files, "t")
    assert re.findall("Overfull.*", log) == []
    if form == "slides":
        assert len(pages(pdf)) == len(pages(files["t.pdf"]))
