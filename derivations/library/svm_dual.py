"""The dual of the support vector machine"""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from derivations import rules
from derivations.sheet import (
    Axis,
    Curve,
    Panel,
    Plot,
    Point,
    Sheet,
    equal,
    lagrangian,
    norm,
    one_of,
    prose,
)

Array = NDArray[np.float64]


def write(sheet: Sheet) -> None:
    sheet.problem("The widest margin", points=12)
    (N, d), i, k = sheet.dimensions("N d"), sheet.index("i"), sheet.index("k")
    x, y, alpha = sheet.family("x", N, d), sheet.family("y", N), sheet.family("alpha", N)
    w, b = sheet.vector("w", d), sheet.scalar("b")
    cost, margin = Fraction(1, 2) * norm(w) ** 2, y[i] * (w.T * x[i] + b)
    with sheet.statement():
        sheet.text(
            r"The $N$ points $x_i \in \mathbb{R}^d$ have labels $y_i \in \{-1, 1\}$, and some "
            "hyperplane separates the two classes. The one with the widest margin has the "
            rf"$w \in \mathbb{{R}}^d$ and $b \in \mathbb{{R}}$ that minimise ${cost}$, subject to "
            f"${margin >= 1}$ for every $i$."
        )
    points = np.array([[0.0, 0.2], [1.5, -0.6], [-1.0, -1.0], [1.6, 1.5], [3.0, 2.2], [1.0, 3.0]])
    labels = np.array([-1.0, -1, -1, 1, 1, 1])
    normal, offset = widest_margin(points, labels)

    sheet.part(
        "The Lagrangian",
        "Write down the Lagrangian, and minimise it over $w$ and $b$ for fixed multipliers.",
        points=5,
    )
    sheet.text(
        r"Give each constraint a multiplier $\alpha_i \geq 0$. Wherever the constraints hold, the "
        "Lagrangian is then no greater than the cost:"
    )
    L = lagrangian(sheet, cost, {alpha[i]: margin >= 1})
    L.apply(rules.split_sum).attempt(rules.expand)
    best = L.minimize(w)
    sheet.text("In $b$ the Lagrangian is linear:")
    slope = L.derivative(b)
    sheet.text("So it falls without bound, unless the multipliers balance the two classes:")
    sheet.premise(balance := equal(-slope.result, 0))

    sheet.part("The dual problem", "Find the dual function, and state the dual problem.", points=4)
    sheet.text("For balanced multipliers, the Lagrangian is least at")
    sheet.define(w, best.result)
    sheet.text("The dual function is its value there:")
    dual = sheet.let("D", L.head).use(L).apply(rules.use_hypotheses, rules.fold(w))
    dual.apply(rules.norm_as_trace, rules.unfold, rules.multiply_sums).conclude()
    sheet.text(
        rf"The dual problem is to maximise $D$, subject to $\alpha_i \geq 0$ and ${balance}$. Each "
        "value of $D$ is a lower bound on the least cost, and as the cost is convex and the "
        "constraints are linear, the greatest one attains it. The points enter only through "
        "their inner products, so a kernel may take their place."
    )
    value = sheet.numpy(dual.result)
    multipliers = climb(lambda a: value(alpha=a, x=points, y=labels), labels)
    values = {"alpha": multipliers, "x": points, "y": labels}
    sheet.check(
        "The greatest $D$, against the least cost over all choices of points on the margin",
        value(**values),
        normal @ normal / 2,
        tolerance=1e-7,
    )

    sheet.part("The classifier", "How does $b$ follow from the best multipliers?", points=3)
    sheet.text(
        "At the optimum the Lagrangian equals the cost, so each of its other terms is zero. A "
        r"point $x_k$ with $\alpha_k > 0$, called a support vector, therefore lies on the margin:"
    )
    sheet.assume(one_of(y[i], -1, 1))
    on_margin = sheet.derive(equal(y[k] * (w.T * x[k] + b), 1)).solve(b)
    on_margin.attempt(rules.expand).apply(rules.reduce_powers(y[k])).conclude()
    sheet.text(
        "Only the support vectors count towards $w$ and $b$; the other points could be dropped."
    )
    support = int(np.argmax(multipliers)) + 1
    plane = [*sheet.numpy(w)(**values), sheet.numpy(on_margin.value)(**values, k=support)]
    draw(sheet, points, labels, plane)
    sheet.check(
        "The hyperplane from the best multipliers, against that of the least cost",
        plane,
        [*normal, offset],
        tolerance=1e-5,
    )


def draw(sheet: Sheet, points: Array, labels: Array, plane: list[float]) -> None:
    across = (-3.5, 5.5)
    below, middle, above = (
        [(level - plane[2] - plane[0] * at) / plane[1] for at in across] for level in (-1, 0, 1)
    )
    lines = (
        Curve(across, middle, prose(r"$w^\top x + b = 0$"), colour=0),
        Curve(across, below, prose(r"$w^\top x + b = \pm 1$"), "dashed", 0),
        Curve(across, above, style="dashed", colour=0),
    )
    signs = (prose(f"${label:+.0f}$") for label in labels)
    examples = [Point(a, b, sign) for (a, b), sign in zip(points.tolist(), signs, strict=True)]
    sheet.figure(
        Plot((Panel((*lines, *examples), Axis(limits=across), Axis(limits=(-1.5, 3.5))),)),
        "The hyperplane that the dual finds for six points. The support vectors lie on the "
        "dashed lines.",
    )


def climb(dual: Callable[[Array], float], labels: Array) -> Array:
    """Move two multipliers at a time, in balance, to the top of their parabola or to zero."""
    alpha = np.zeros(len(labels))
    for i, j in list(combinations(range(len(labels)), 2)) * 12:
        line = np.zeros(len(labels))
        line[[i, j]] = labels[i], -labels[j]
        below, here, above = (dual(alpha + step * line) for step in (-1, 0, 1))
        step = (above - below) / (2 * (2 * here - above - below))
        lowest = max(-alpha[line > 0], default=-np.inf)
        alpha += np.clip(step, lowest, min(alpha[line < 0], default=np.inf)) * line
    return alpha


def widest_margin(points: Array, labels: Array) -> tuple[Array, float]:
    """Put each few points on the margin in turn, and keep the shortest w that is allowed."""
    allowed = []
    for count in range(2, points.shape[1] + 2):
        for first, *others in combinations(range(len(points)), count):
            w = np.linalg.lstsq(points[others] - points[first], labels[others] - labels[first])[0]
            b = float(labels[first] - w @ points[first])
            if np.all(labels * (points @ w + b) >= 1 - 1e-9):
                allowed.append((w, b))
    return min(allowed, key=lambda plane: float(plane[0] @ plane[0]))
