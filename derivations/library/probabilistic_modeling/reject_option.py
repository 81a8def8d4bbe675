"""The Bayes decision for logistic regression when the classifier may decline to answer."""

from fractions import Fraction
from itertools import groupby

import numpy as np

from derivations import rules
from derivations.sheet import (
    Axis,
    Band,
    Curve,
    Panel,
    Plot,
    Sheet,
    Term,
    argmin,
    as_term,
    cases,
    choices,
    comparisons,
    equal,
    expectation,
    prose,
    sigmoid,
)

DRAWN_COST = 0.2


def write(sheet: Sheet, miss_cost: int = 1) -> None:
    """Answering −1 when the label is 1 costs `miss_cost`; the opposite mistake costs 1."""
    sheet.problem("Logistic regression with the option to decline", points=5)
    (d,) = sheet.dimensions("d")
    w, x = sheet.vector(r"\mathbf{w}", d), sheet.vector(r"\mathbf{x}", d)
    a, c, decline = sheet.scalar("a"), sheet.scalar("c", positive=True), sheet.label("D")
    score, actions = w.T * x, [as_term(1), as_term(-1), decline]
    sheet.assume(cheap := c < Fraction(miss_cost, miss_cost + 1))
    with sheet.statement():
        sheet.text(
            f"For weights and features ${w}, {x} \\in \\mathbb{{R}}^{d}$, logistic regression "
            r"gives a label $y \in \{1, -1\}$ the probability"
        )
        y = sheet.discrete("y", {1: sigmoid(score), -1: ...}, given=x)
        sheet.text(
            f"where $\\sigma$ is the logistic function. An action ${a}$ is a label, or it is "
            f"${decline}$, which declines to answer for a fee $0 < {cheap}$. Its cost is"
        )
        miss = [(miss_cost, equal(y, 1))] if miss_cost != 1 else []
        table = cases((0, equal(a, y)), (c, equal(a, decline)), *miss, (1, None))
        cost = sheet.define_function("C", [y, a], table)
        sheet.text("Find the action with the least expected cost.")

    sheet.text("The expected cost of an action is its risk,")
    risk = sheet.define_function("R", [a], expectation(cost(y, a), given=x))
    sheet.text("There are only three actions, so we work out each:")
    risks = [
        sheet.derive(risk(action))
        .apply(
            rules.unfold(risk), rules.write_out_expectation, rules.unfold(cost), rules.insert_model
        )
        .attempt(rules.simplify)
        for action in actions
    ]
    sheet.text("The best action is the one whose risk is below those of the others:")
    best = sheet.let("a^*", argmin(risk(a), a, choices(*actions)))
    best.apply(rules.compare_actions).use(*risks)
    sheet.text(f"Each of these conditions can be solved for the score ${score}$:")
    solved = [sheet.derive(condition).solve(score) for condition in comparisons(best.result)]
    sheet.text("Putting the solutions back,")
    best.use(*solved).apply(rules.drop_implied_conditions).attempt(rules.join_symmetric_cases)
    best.conclude()
    sheet.text(
        "The classifier answers only when its score is far enough from the boundary. The smaller "
        "the fee, the wider the band in which it declines."
    )

    draw(sheet, actions, [each.result for each in risks], best.result)
    generator = np.random.default_rng(0)
    samples = zip(generator.normal(size=(300, 2, 3)), generator.uniform(0, 0.5, 300), strict=True)
    points = [{"w": pair[0], "x": pair[1], "c": fee} for pair, fee in samples]
    choose, order = sheet.numpy(best.result), [sheet.numpy(action)() for action in actions]
    sheet.check(
        "Taking the least of the three expected costs, at 300 random scores and fees",
        [order.index(choose(**point)) for point in points],
        [cheapest(point["w"] @ point["x"], point["c"], miss_cost) for point in points],
        tolerance=0,
    )


def cheapest(score: float, fee: float, miss_cost: float) -> int:
    """The place, among 1, −1 and D, of the action with the least expected cost."""
    chance = 1 / (1 + np.exp(-score))
    costs = np.array([[0, 1], [miss_cost, 0], [fee, fee]])
    return int(np.argmin(costs @ [chance, 1 - chance]))


def draw(sheet: Sheet, actions: list[Term], risks: list[Term], best: Term) -> None:
    scores = np.linspace(-4, 4, 401)

    def along(term: Term) -> list[float]:
        value = sheet.numpy(term)
        return [value(w=np.ones(1), x=np.array([score]), c=DRAWN_COST) for score in scores]

    order = [sheet.numpy(action)() for action in actions]
    bands, margin = [], (scores[1] - scores[0]) / 2
    for choice, run in groupby(zip(along(best), scores, strict=True), key=lambda pair: pair[0]):
        span, place = [score for _, score in run], order.index(choice)
        bands.append(
            Band(span[0] - margin, span[-1] + margin, prose(f"$a^* = {actions[place]}$"), place)
        )
    curves = [
        Curve(scores[::4], along(risk)[::4], prose(f"$R({action})$"), colour=place)
        for place, (action, risk) in enumerate(zip(actions, risks, strict=True))
    ]
    across = Axis(prose(r"score $\mathbf{w}^\top \mathbf{x}$"), (-4, 4))
    sheet.figure(
        Plot((Panel((*bands, *curves), across, Axis("risk")),)),
        f"The three risks for $c = {DRAWN_COST}$. The lowest of them decides the action.",
    )
