import json

import pytest

from derivations.reader.source import SourceError, read_expression, read_phrase, read_text

DOCUMENTS = [
    ("Let $a$ be **bold**, _so_ x_1 * 2", "Let $a$ be bold, so x_1 * 2"),
    ("Let $$a$$ be\n\n$$b=c$$", "Let $a$ be\n\n[b=c]"),
    ("Let $a$ be $$b=c$$", "Let $a$ be [b=c]"),
    ("so $ a = b $ and $`c`$ and {math}`d`", "so $a=b$ and $c$ and $d$"),
    (r"\(a\) \\(b\\) \[c=d\] \[1\]", "$a$ $b$ [c=d] 1"),
    (r"$a \text{ if $b$}$", r"$a\text{if$b$}$"),
    ("$$a$$ and $$b$$", "$a$ and $b$"),
    ("It costs $5 and $10, or $5-$7.", "It costs $5 and $10, or $5-$7."),
    ("Pay $5 for each $x$ or \\$6", "Pay $5 for each $x$ or $6"),
    ("5$ or 10$ each", "5$ or 10$ each"),
    ("a `$x$` ``$y`$`` b", "a b"),
    ("a\n```python\n$x$\n\n# no\n```\nb", "a b"),
    ("~~~\necho $A $B\n~~~\nb", "b"),
    ("a\n\n    cost = $x + $y\n\nb", "a\n\nb"),
    ("<pre>$x$</pre><!-- $y$ --><b>z</b>", "z"),
    ("---\ntitle: $x$\n---\na", "a"),
    ("```math\na=b\n```", "[a=b]"),
    ("```{math}\n:label: one\na=b\n```", "[a=b]"),
    ('```{example, name = "x"}\n$a$\n```\n$b$', "<label example>$a$ $b$"),
    ("```{=tex}\na=b\n```", "[a=b]"),
    ("```{note}\n$a$\n```\n$b$", "$a$ $b$"),
    ("\\begin{align}\na&=b\n\\end{align}", "[a&=b]"),
    ("$$\\begin{align*}a&=b\\end{align*}$$", "[a&=b]"),
    (r"$\begin{alignat}{2}a\end{alignat}\begin{align}b\end{align}\tag1$", r"[a\\b\tag1]"),
    ("> so\n> $$\n> a\n> > b\n> $$", "so [a>b]"),
    ("$$\na\n> b\n$$", "[a>b]"),
    ('a {% include note.html text="$$x$$" %} {{ site.url }} [b](c_$d$)', "a [b]"),
    ("{% raw %}$$\n{% raw %}\\frac{{a}}{b}{% endraw %}$$", r"[\frac{{a}}{b}]"),
    (r"$\\frac{a}{b} \\\\ x\_1 \* \\{c\\}$", r"$\frac{a}{b}\\x_1*\{c\}$"),
    (r"$\\|\alpha\\| \\, \text{a\_b} &lt; 5%$", r"$\|\alpha\|\,\text{a\_b}<5\%$"),
    (
        r"$$\begin{aligned}a\\b\\|c|\\|d|\end{aligned}$$",
        r"[\begin{aligned}a\\b\\|c|\\|d|\end{aligned}]",
    ),
    (r"$\gdef\a{x}\newcommand{\b}[1]{#1'}$ then $\b\a$", "then $x'$"),
    ("\\newcommand{\\a}{x} then $\\a$", "then $x$"),
    (
        "## Exercise 2 ##\nTitle\n=====\n---",
        "<heading 2 problem Exercise 2><heading 1 Title><slide>",
    ),
    ("1. a\n   - (b) c\n2. d", "<item 1 1.>a <item 2 (b)>c <item 1 2.>d"),
    ("**Problem 4.** a", "<label problem Problem 4>a"),
    ("<!-- assume: n > 1 -->", "{assume $n>1$}"),
    ("$$ a\n\n# B\n$$c$$", "!this formula is never closed: $$ is missing! a\n\n<heading 1 B>[c]"),
    ("$X→Y$", r"$X\toY$"),
    ("$→a = →b + →c$", r"$\boldsymbola=\boldsymbolb+\boldsymbolc$"),
]


@pytest.mark.parametrize(("typed", "read"), DOCUMENTS)
def test_structure(outline, typed, read):
    assert outline(typed, "notes.md") == read


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("α≤β−Σ", r"\alpha\leq\beta-\Sigma"),
        ("x∈ℝⁿ", r"x\in\mathbb{R}^{n}"),
        ("A⁻¹xᵢ₊₁Bᵀ", "A^{-1}x_{i+1}B^{T}"),
        ("𝐱𝜽𝓛𝑦", r"\mathbf{x}\boldsymbol{\theta}\mathcal{L}y"),
        ("ŷ+ax\u0304+θ\u0302", r"\hat{y}+a\bar{x}+\hat{\theta}"),
        ("½∑λ", r"\frac{1}{2}\sum\lambda"),
        ("√12x", r"\sqrt{12}x"),
        ("√(a+(b))c", r"\sqrt{(a+(b))}c"),
        (r"\text{naïve – ŷ}", r"\text{naïve – ŷ}"),
    ],
)
def test_unicode(typed, meant):
    assert read_expression(typed).latex == meant


@pytest.mark.parametrize(
    ("phrase", "parts"),
    [
        (r"\lambda > 0", [r"\lambda> 0"]),
        (
            r"S \in \mathbb{R}^{d \times d} is symmetric positive definite",
            [r"S \in\mathbb{R}^{d \times d}", " is symmetric positive definite"],
        ),
        ("a and b are independent", ["a", " and ", "b", " are independent"]),
        ("A is a matrix, AB = BA.", ["A", " is a matrix, ", "AB = BA", "."]),
        ("$A$ is PSD", ["A", " is PSD"]),
    ],
)
def test_phrases_need_no_dollars(phrase, parts):
    pieces = read_phrase(phrase).pieces
    assert [getattr(piece, "text", None) or piece.latex for piece in pieces] == parts


def test_a_notebook_counts_all_cells_and_lines_within_one():
    cells = [
        {"cell_type": "markdown", "source": r"$\def\a{x}$"},
        {"cell_type": "code", "source": ["$no$"]},
        {"cell_type": "markdown", "source": ["So\n", "$$\\a = 1$$"]},
    ]
    source = read_text(json.dumps({"cells": cells}), "a.ipynb")
    (formula,) = (piece for piece in source.pieces if hasattr(piece, "tokens"))
    assert (formula.latex, formula.span.cell, formula.span.line) == ("x = 1", 3, 2)
    assert source.line(formula.span) == "$$\\a = 1$$"


@pytest.mark.parametrize("text", ["", "{", "[]", '{"cells": [1]}', "[" * 100_000])
def test_a_broken_notebook_says_so(text):
    with pytest.raises(SourceError, match="not a notebook"):
        read_text(text, "a.ipynb")
