import pytest

from render.formula.atoms import atoms, breaks, written
from render.formula.tokens import unmarked


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        (r"a \changed{+ \frac{b}{c}}", r"a + \frac{b}{c}"),
        (r"\alpha\changed{x}", r"\alpha x"),
        (r"\changed{\alpha}x", r"\alpha x"),
        (r"x^\changed{ab}", "x^{ab}"),
        (r"\changed{a \changed{\{b\}}}", r"a \{b\}"),
        (r"\changedtwice{a}", r"\changedtwice{a}"),
    ],
)
def test_marks_are_dropped(marked, plain):
    assert unmarked(marked) == plain


@pytest.mark.parametrize(
    ("latex", "first", "second"),
    [
        ("-a - b", "-a", "- b"),
        ("x^{a + b} + c", "x^{a + b}", "+ c"),
        (r"\frac{a + b}{c} - d", r"\frac{a + b}{c}", "- d"),
        ("(a + b) + c", "(a + b)", "+ c"),
        (r"\|a - b\|^2 + c", r"\|a - b\|^2", "+ c"),
        (r"a + b \geq -c", "a + b", r"\geq -c"),
        ("P(a) P(b)", "P(a)", r"\times P(b)"),
        (r"f\left(a + b\right)^2", r"f\Bigl(a", r"+ b\Bigr)^2"),
        (r"\left[\frac12 + b \middle| c\right]", r"\biggl[\frac12", r"+ b \bigg| c\biggr]"),
        (r"\changed{a + b}", r"\changed{a}", r"\changed{+ b}"),
        (r"\begin{cases} a + b \end{cases} + c", r"\begin{cases} a + b \end{cases}", "+ c"),
    ],
)
def test_the_best_break(latex, first, second):
    row = atoms(latex)
    place = min(breaks(row), key=lambda each: each.penalty)
    halves = written(row, 0, place.index), f"{place.sign} {written(row, place.index, len(row))}"
    assert [half.replace(" ", "") for half in halves] == [
        half.replace(" ", "") for half in (first, second)
    ]


@pytest.mark.parametrize(
    "latex",
    [
        r"\log x",
        r"\frac{\partial}{\partial a} f",
        r"\frac{\mathrm{d}}{\mathrm{d}a} f",
        r"\int f(x) \, dx",
        r"\int f(x) \, \mathrm{d}x",
        r"\mathbb{E}_y[C]",
        r"f(x) \in S",
        r"f(x) \to 0",
        r"(a) \mid b",
        r"f(x) \text{ for all } x",
    ],
)
def test_no_times_sign_where_there_is_no_product(latex):
    assert not any(place.sign for place in breaks(atoms(latex)))
