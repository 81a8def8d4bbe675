"""Equivalences, cases and tables of probabilities, with a verdict for every relation sign."""

import pytest

from derivations.reader import check_pieces
from derivations.reader.source import read_text

LETTERS = {"proved": "+", "tested": "+", "wrong": "!", "given": "g", "unchecked": "?"}
REAL = r"Let $x, y \in \mathbb{R}$. "
SCREENING = r"""Let $D \in \{0, 1\}$, $S \in \{0, 1\}$ and $T \in \{0, 1\}$,
with $S \perp T \mid D$.
\begin{align} P(D = 1) &= 0.1 \\ P(T = 1 \mid D = 1) &= 0.9 \\ P(T = 1 \mid D = 0) &= 0.2 \\
P(S = 1 \mid D = 1) &= 0.5 \end{align} Then """


def verdicts(text):
    found = check_pieces(read_text(text, "notes.tex"), [])
    return "".join(LETTERS[finding.verdict] for finding in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$$ x^2 - x = 0 \iff x = 0 \text{ or } x = 1 $$", "g++"),
        (r"$$ x^2 - 4 = 0 \implies x = 2 \text{ or } x = -2 $$", "g++"),
        (r"$$ x^2 - x = 0 \iff x = 0 \text{ or } x = -1 $$", "g?!"),
        (r"$$ |x| < 1 \iff x > -1 \text{ and } x < 1 $$", "g++"),
        (r"$$ x > 0 \text{ and } y > 0 \iff \min(x, y) > 0 $$", "gg+"),
        (r"$$ (x + y)^2 = x^2 + y^2 \iff x y = 0 $$", "g+"),
        (r"$$ 2x > 2 \iff x > 1 $$ $$ x + y < 1 \iff x < 1 - y $$", "g+g+"),
        (r"$$ 2x + 2 > 0 \iff 2x > -2 \iff x > -2 $$", "g+!"),
        (r"It is chosen when $$ x > y \iff x - y > 0 \iff x - y > -1 $$", "g+!"),
    ],
)
def test_an_equivalence_is_judged_as_a_whole(text, expected):
    assert verdicts(REAL + text) == expected


def test_a_case_ends_where_its_opposite_begins():
    cases = r"If $x \leq y$, then $$ \min(x, y) = x $$ If $x > y$, then $$ \min(x, y) = y $$"
    assert verdicts(REAL + cases) == "g+g+"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"P(T = 0 \mid D = 0) = 0.8", "+"),
        (r"P(T = 0 \mid D = 0) = 0.2", "!"),
        (r"P(T = 1) = 0.27", "+"),
        (r"P(D = 1 \mid T = 1) = \frac{1}{3}", "+"),
        (r"P(D = 1 \mid T = 1) = \frac{2}{3}", "!"),
        (r"P(S = 1, T = 1, D = 1) = 0.045", "+"),
        (r"\mathbb{E}[3 D + 1] = 1.3", "+"),
    ],
)
def test_what_follows_from_a_table(claim, expected):
    assert verdicts(f"{SCREENING} $$ {claim} $$") == "gggg" + expected


def test_a_table_may_be_put_into_an_equivalence():
    table = r"Let $0 < a < 1$ and $C \in \{0, 1\}$, with $$ P(C = 1) = a $$ Then "
    chain = r"$$ P(C = 1) > P(C = 0) \iff a > 1 - a \iff a > \frac{1}{3} $$"
    assert verdicts(table + chain)[-3:] == "g+!"


def test_a_table_implies_no_independence():
    text = SCREENING.replace(r"with $S \perp T \mid D$", "all observed")
    assert verdicts(text + r"$$ P(S = 1, T = 1 \mid D = 1) \cdot 2 = 0.9 $$")[-1] != "+"


@pytest.mark.parametrize(
    "text",
    [
        r"$$ \scalebox{0.9}{$\displaystyle (x + y)^2$} = \resizebox{2cm}{!}{$(y + x)^2$} $$",
        r"$$ \begin{cases} 1 & \text{if } x > 0 \text{ and } x > 1 \\ 0 & \text{otherwise} "
        r"\end{cases} = \mathbf{1}[x > 1] $$",
        r"\begin{align} 2x + 2y &= 2 (x && \text{take out a factor} \\ &\quad + y) \end{align}",
        r"$$ \frac{\partial}{\partial x} -[x^2 + y] = -2x $$",
        r"$$ \mathbf{1}[x > 1 \text{ or } x < -1] = \mathbf{1}[|x| > 1] $$",
        r"$$ z \sim \mathcal{N}(x, 1) \text{ under } q $$ So $$ \mathbb{E}_q[2 z] = 2 x $$",
        r"Let $a_1, \dots, a_K$ be positive. $$ \frac{\partial}{\partial a_k} \sum_{k=1}^K "
        r"\log a_k - a_k = \frac{1}{a_k} - a_k $$",
        r"Let $z \sim \mathcal{N}(x, 1)$. $$ \frac{\partial}{\partial x} \log p(z) = z - x $$",
    ],
)
def test_it_holds(text):
    assert verdicts(REAL + text)[-1] == "+"
