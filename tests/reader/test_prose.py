"""Hypotheses in words: a step that needs one holds, and is not blamed if it went unread."""

import pytest

from derivations.reader import check_pieces
from derivations.reader.source import read_text

SQUARE = r"\in \mathbb{R}^{n \times n}"
VECTOR = r"\in \mathbb{R}^n"


def verdict(prose, step):
    *_, last = check_pieces(read_text(f"{prose} $$ {step} $$", "notes.tex"))
    return last.verdict


UNDERSTOOD = [
    (rf"Take $A, B {SQUARE}$; only the latter is symmetric.", "(A B)^T = B A^T"),
    (rf"Take $A, B {SQUARE}$. Suppose that they commute.", "(A - B)^2 = A^2 - 2 A B + B^2"),
    (rf"We rely on the symmetry of the matrix $S {SQUARE}$:", "x^T S y = y^T S x"),
    (r"Matrices $D$ and $Q$ are diagonal and orthogonal, respectively.", "(Q D)^T Q D = D^2"),
    (rf"The weights $W {SQUARE}$, with entries $W_{{ij}}$, are symmetric.", "W^T x = W x"),
    (rf"A key $k {VECTOR}$ of unit length is stored.", "k k^T k = k"),
    (rf"Let $u {VECTOR}$ be orthogonal to $v {VECTOR}$.", r"\|u + v\|^2 = \|u\|^2 + \|v\|^2"),
    (rf"Write $B$ for the inverse of $A {SQUARE}$.", "A B A = A"),
    (rf"Let $v$ be an eigenvector of $A {SQUARE}$ with eigenvalue $c$.", "A A v = c^2 v"),
    (r"Let $m$ be the average of $x_1, \dots, x_n$.", r"\sum_{i=1}^n (x_i - m) = 0"),
    (r"The shares $a$ and $b$ add up to one.", "a^2 + a b = a"),
    (rf"Each row of $T {SQUARE}$ sums to one.", r"T T \mathbf{1} = \mathbf{1}"),
    (r"Let $J$ be the $n \times n$ matrix of ones.", "J J = n J"),
    (r"Let $A$ be a square matrix of size $n$.", r"\det(2 A) = 2^n \det A"),
    (r"Labels $y$ take the values $-1$ and $1$.", "y^3 = y"),
    (r"Treat all quantities as positive.", r"b k^2 < a \iff k < \sqrt{a / b}"),
    (r"The gain $R$ has standard deviation $s$ and expectation $m$.", "E[(R - m)^2] = s^2"),
    (r"Let $X$ and $Y$ be random. Their means are $a$ and $b$.", "E[X - Y] = a - b"),
    (r"Let $X$ and $Y$ be random. They are independent of each other.", "E[X Y] = E[X] E[Y]"),
    (r"The variables $X$ and $Y$ are i.i.d.", r"\mathrm{Var}(X - Y) = 2 \mathrm{Var}(X)"),
    (r"The count $K$ is binomial with $n$ trials and probability $q$.", "E[K] = n q"),
    (r"The error $X$ is Gaussian with mean zero. It has variance $v$.", "E[X^4] = 3 v^2"),
    (r"Let $Y \in \{0, 1\}$ be random, with mean $q$.", "E[Y^3] = q"),
    (r"States $a$, $b$ and $c$ form a Markov chain.", r"p(c \mid a, b) = p(c \mid b)"),
    (r"Let $g$ be the p.d.f. of a standard normal.", "g(-a) = g(a)"),
    (r"Let $s > 0$. $$ I = \int_0^s u \, du $$", "2 I = s^2"),
    (r"$$ \|X w\|^2 = w^T \underbrace{X^T X}_{=: G} w $$ So", r"\|X w\|^2 = w^T G w"),
    (r"$$ h_a = c_a^2 $$ $$ F = \sum_{a=1}^M h_a $$", r"\frac{\partial F}{\partial c_j} = 2 c_j"),
]

UNREAD = [
    (rf"Pick $z {VECTOR}$ from the null space of $X {SQUARE}$.", "X (w + z) = X w"),
    (rf"The perturbation $E {SQUARE}$ leaves the trace alone.", r"\mathrm{tr}(I + E) = n"),
    (r"Two real numbers $u$ and $v$ have the same sign.", "|u + v| = |u| + |v|"),
    (r"Of two real numbers, let $a$ be the larger and $b$ the other.", "|b - a| = a - b"),
    (r"Let $f$ be an odd function, and $x$ a real number.", "f(x) + f(-x) = 0 x"),
    (r"All matrices here are symmetric. Take matrices $A$ and $B$.", "(A B)^T = B A"),
    (r"Let $k$ be an even integer and $x$ a real number.", "(-x)^k = x^k"),
]

FALSE = [
    (rf"Take $A, B {SQUARE}$; only the latter is symmetric.", "(A B)^T = B^T A"),
    (r"Matrices $D$ and $Q$ are diagonal and orthogonal, respectively.", "(Q D)^T Q D = Q D^2 Q^T"),
    (r"The gain $R$ has standard deviation $s$.", "E[|R|] = E[R]"),
    (
        r"$X$ and $Y$ are jointly Gaussian with zero means, unit variances and correlation $r$.",
        "E[(Y - r X)^2] = 1 - r",
    ),
    (
        r"Arranged one per row, $x_1, \dots, x_n \in \mathbb{R}^d$ make up $X$.",
        r"\sum_{i=1}^n x_i x_i^T = X X^T",
    ),
    (r"Let $a > 0$.", r"N(y; m, 1) N(z; m, 1)^a \propto \exp(-(y - m)^2 / 2 - a^2 (z - m)^2 / 2)"),
]


@pytest.mark.parametrize(("prose", "step"), UNDERSTOOD)
def test_a_hypothesis_in_words_is_used(prose, step):
    assert verdict(prose, step) in ("proved", "tested")


@pytest.mark.parametrize(("prose", "step"), UNREAD)
def test_a_step_that_unread_words_explain_is_not_blamed(prose, step):
    assert verdict(prose, step) == "unchecked"


@pytest.mark.parametrize(("prose", "step"), FALSE)
def test_words_give_no_more_than_they_say(prose, step):
    assert verdict(prose, step) not in ("proved", "tested")
