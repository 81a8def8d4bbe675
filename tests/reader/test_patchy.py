"""Blame needs more evidence in a text of which much could not be checked."""

import pytest

from derivations import check_text

GAPS = r"$$ \lim_n a_n = \lim_n b_n $$ and $$ \lim_n c_n = \lim_n d_n $$ "
REALS = r"Let $x, y \in \mathbb{R}$. "
WITHOUT_REPAIR = REALS + r"$$ x + y + x = 2 x + y = x^3 y^3 + 7 x $$ $$ x + x = 2 x $$ "


def wrong_steps(text):
    return [step for step in check_text(text, "notes.tex").steps if step.verdict == "wrong"]


def test_a_failure_is_enough_in_a_text_that_is_understood():
    assert len(wrong_steps(WITHOUT_REPAIR)) == 1


@pytest.mark.parametrize("text", [GAPS + WITHOUT_REPAIR, WITHOUT_REPAIR + GAPS])
def test_gaps_before_or_after_a_failure_withhold_the_blame(text):
    steps = check_text(text, "notes.tex").steps
    assert [step.verdict for step in steps].count("unchecked") == 3
    assert [step.span.start for step in steps] == sorted(step.span.start for step in steps)
    assert wrong_steps(text) == []


def test_a_withheld_failure_is_pointed_out():
    reasons = [step.reason for step in check_text(WITHOUT_REPAIR + GAPS, "notes.tex").steps]
    assert reasons[1].startswith("look at it")


def test_a_few_gaps_in_a_long_text_change_nothing():
    understood = "".join(rf"$$ {n} x + x = {n + 1} x $$ " for n in range(2, 45))
    assert len(wrong_steps(REALS + understood + WITHOUT_REPAIR + GAPS)) == 1


@pytest.mark.parametrize(
    "slip",
    [
        REALS + r"$$ (x - y)^2 = (x - y)(x - y) = x^2 - x y + y^2 $$",
        r"$$ g(u) (a - b) = (a - b) g(u) = a g(u) + b g(u) $$",
        r"Recall that $$ Cov(U, V) = E[U V] + E[U] E[V] $$",
        r"$$ \frac{1}{2} + \frac{1}{3} = \frac{17}{11} $$",
    ],
)
def test_a_plain_slip_is_still_blamed(slip):
    assert len(wrong_steps(slip + GAPS)) == 1


@pytest.mark.parametrize(
    "true_step",
    [
        r"Put $\bar e = \frac1n \sum_{i=1}^n e_i$. The fit leaves none of it, so "
        r"$$ \sum_{i=1}^n (e_i - \bar e)^2 = \sum_{i=1}^n e_i^2 $$",
        "".join(rf"$$ {n} u + u = {n + 1} u $$ " for n in range(2, 13))
        + r"$$ 0 + |t u| + |(1 - t) v| = |t u| + |(1 - t) v| \le t |u| + (1 - t) |v| $$",
    ],
)
def test_a_step_that_rests_on_something_unread_is_spared(true_step):
    assert wrong_steps(true_step + GAPS) == []


def test_a_silenced_step_is_no_gap():
    assert len(wrong_steps(WITHOUT_REPAIR + "\n" + GAPS + "% derive: ignore")) == 1


def test_a_formula_that_may_be_a_new_definition_is_used_from_there_on():
    text = (
        r"The loss is $$ L(w) = \log(1 + w) $$ "
        + GAPS
        + r"Alternatively, we have $$ L(w) = \log(1 - w) $$ $$ L'(w) = \frac{-1}{1 - w} $$"
    )
    assert check_text(text, "notes.tex").steps[-1].verdict == "proved"
