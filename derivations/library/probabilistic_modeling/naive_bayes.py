"""What counting a feature twice does to a naive Bayes classifier."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
from scipy.optimize import brentq

from derivations import rules
from derivations.sheet import (
    Axis,
    Curve,
    Derivation,
    Panel,
    Plot,
    Point,
    Region,
    Sheet,
    Symbol,
    Term,
    equal,
    probability,
    prose,
)


def write(sheet: Sheet, prior: Fraction = Fraction(1, 2), copies: int = 2) -> None:
    """`prior` is that of class 1, and part (b) sees the second feature `copies` times."""
    sheet.problem("Naive Bayes with a repeated feature", points=6)
    p, q = sheet.scalars("p q")
    second_feature = {1: {0: q, 1: ...}, 0: {0: 1 - q, 1: ...}}
    with sheet.statement():
        sheet.text(
            "A naive Bayes classifier predicts a class $C$ from features $X_1$ and $X_2$. All "
            "three take the values 0 and 1, and the features are independent given the class. "
            f"For ${p}$ and ${q}$ strictly between 0 and 1, the model is"
        )
        C = sheet.discrete("C", {1: prior, 0: ...})
        X1 = sheet.discrete("X_1", {1: {1: p, 0: ...}, 0: {1: 1 - p, 0: ...}}, given=C)
        X2 = sheet.discrete("X_2", second_feature, given=C)
    seen = [equal(X1, 1), equal(X2, 0)]
    strictly_inside = p > 0, p < 1, q > 0, q < 1

    sheet.part(
        "The decision rule",
        f"A sample has ${seen[0]}$ and ${seen[1]}$. For which ${p}$ is it put in class 1?",
        points=2,
    )
    with sheet.assuming(*strictly_inside):
        correct = threshold(sheet, C, seen, p)
    check_rule(sheet, correct, float(prior), 1)

    sheet.part("A repeated feature", points=2)
    with sheet.statement():
        sheet.text(
            f"The classifier now sees ${X2}$ {'twice' if copies == 2 else f'{copies} times'}, "
            "and takes each copy for a further independent feature. Find its rule for the same "
            "sample."
        )
    sheet.text(f"To the classifier, a copy is a feature with the same distribution as ${X2}$:")
    extra = [sheet.discrete(f"X_{k + 3}", second_feature, given=C) for k in range(copies - 1)]
    with sheet.assuming(*strictly_inside):
        misled = threshold(sheet, C, [*seen, *(equal(X, 0) for X in extra)], p)
    check_rule(sheet, misled, float(prior), copies)

    sheet.part(
        "Where the rules differ",
        f"Compare the two boundaries as ${q}$ runs from 0 to 1, ends included. Where does the "
        "rule of (b) depart from that of (a), which is the correct one?",
        points=2,
    )
    crossings = compare(sheet, correct, misled, q)
    draw(sheet, correct, misled, crossings)
    grid = np.linspace(0.005, 0.995, 100)
    gap = sheet.numpy(misled - correct)
    enumerated = [boundary(q, float(prior), copies) - boundary(q, float(prior), 1) for q in grid]
    sheet.check("The gap between the two enumerated boundaries", gap(q=grid), enumerated)


def threshold(sheet: Sheet, C: Symbol, seen: Sequence[Term], p: Symbol) -> Term:
    sheet.text("The joint probability of the sample and each class factorises:")
    joints: list[Derivation] = []
    for label in (1, 0):
        joint = sheet.derive(probability(*seen, equal(C, label)))
        joints.append(joint.apply(rules.product_rule, rules.use_independence, rules.insert_model))
    sheet.text("Class 1 is chosen when its posterior probability is the larger:")
    one, zero = (probability(equal(C, label), given=seen) for label in (1, 0))
    rule = sheet.derive(one >= zero).apply(rules.condition_as_ratio, rules.cancel_factor)
    return rule.use(*joints).solve(p).conclude().value


def compare(sheet: Sheet, correct: Term, misled: Term, q: Symbol) -> list[Term]:
    sheet.assume(q >= 0, q <= 1)
    sheet.text("Call the two thresholds")
    t_a, t_b = sheet.define("t_a", correct), sheet.define("t_b", misled)
    sheet.text("Their difference factorises,")
    gap = sheet.derive(t_b - t_a).apply(rules.unfold, rules.factor)
    sheet.text("so the boundaries meet at just a few points:")
    crossings = sheet.derive(equal(t_b - t_a, 0)).use(gap).solve(q).conclude().values
    for lower, upper in pairwise(crossings):
        sheet.text(
            f"For ${lower} < {q} < {upper}$, the signs of the factors in {gap.reference} give"
        )
        with sheet.assuming(q > lower, q < upper):
            sign = sheet.derive(t_b - t_a).apply(rules.decide_sign).conclude()
        stricter = sign.claim.sign == ">"
        sheet.text(
            f"There rule (b) is the {'stricter' if stricter else 'laxer'}: for $p$ between the "
            f"thresholds it wrongly answers {0 if stricter else 1}."
        )
    return crossings


def draw(sheet: Sheet, correct: Term, misled: Term, crossings: list[Term]) -> None:
    q = np.linspace(0, 1, 101)
    first, second = sheet.numpy(correct)(q=q), sheet.numpy(misled)(q=q)
    a, b = Curve(q, first, "rule (a)", colour=0), Curve(q, second, "rule (b)", "dashed", 1)
    meetings = [float(sheet.numpy(crossing)()) for crossing in crossings]
    panels: dict[str, tuple[Curve | Region | Point, ...]] = {
        "Class 1 by rule (a)": (Region(q, first, np.ones_like(q), colour=0), a),
        "Class 1 by rule (b)": (Region(q, second, np.ones_like(q), colour=1), b),
        "Where they disagree": (
            Region(q, first, second, colour=3),
            a,
            b,
            *(Point(x, sheet.numpy(correct)(q=x)) for x in meetings),
        ),
    }
    across, up = Axis(prose("$q$"), (0, 1)), Axis(prose("$p$"), (0, 1))
    sheet.figure(
        Plot(tuple(Panel(marks, across, up, title) for title, marks in panels.items())),
        "Each rule answers 1 above its boundary. Between the boundaries, rule (b) is wrong.",
    )


def posterior_by_enumeration(p: float, q: float, prior: float, copies: int) -> float:
    """P(C = 1 | X₁ = 1, every other feature 0), read off the whole joint table."""
    table = np.empty((2,) * (2 + copies))
    for label, first, *others in product((0, 1), repeat=2 + copies):
        chances = [prior if label else 1 - prior, p if first == label else 1 - p]
        chances += [q if other != label else 1 - q for other in others]
        table[(label, first, *others)] = np.prod(chances)
    column = table[:, 1].reshape(2, -1)[:, 0]
    return float(column[1] / column.sum())


def boundary(q: float, prior: float, copies: int) -> float:
    """The p at which the enumerated posterior crosses one half."""
    return float(brentq(lambda p: posterior_by_enumeration(p, q, prior, copies) - 0.5, 0, 1))


def check_rule(sheet: Sheet, threshold: Term, prior: float, copies: int) -> None:
    grid = np.linspace(0.05, 0.95, 19)
    sheet.check(
        "Enumerating the joint table and finding where the posterior is one half",
        sheet.numpy(threshold)(q=grid),
        [boundary(q, prior, copies) for q in grid],
    )
