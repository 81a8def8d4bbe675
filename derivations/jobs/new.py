"""`derive new` as a function."""

from __future__ import annotations

import re
from pathlib import Path

STARTER = '''\
"""Build this sheet with `derive build {file}`."""

import numpy as np

from derivations import rules
from derivations.sheet import Sheet, norm

sheet = Sheet({title!r})

# State the problem: its symbols, what is known of them, and the question.
sheet.problem("Regularising towards a guess", points=5)
N, d = sheet.dimensions("N d")
X, y = sheet.matrix("X", N, d), sheet.vector("y", N)
w, v = sheet.vector("w", d), sheet.vector("v", d)
strength = sheet.scalar("lambda", positive=True)
with sheet.statement():
    sheet.text(
        r"Let $X \\in \\mathbb{{R}}^{{N \\times d}}$ hold the inputs and "
        r"$y \\in \\mathbb{{R}}^N$ the targets. For a guess $v \\in \\mathbb{{R}}^d$ and "
        r"$\\lambda > 0$, find the weights $w \\in \\mathbb{{R}}^d$ that minimise the squared "
        r"error plus $\\lambda \\|w - v\\|^2$."
    )

# Name the moves. The engine writes each line, and the judge decides it.
sheet.text("Multiply out the objective:")
loss = sheet.let("L", norm(X * w - y) ** 2 + strength * norm(w - v) ** 2)
loss.apply(rules.norm_as_trace, rules.expand, rules.drop_constants(w))
best = loss.minimize(w)

# Check the result by a route that shares nothing with the derivation.
generator = np.random.default_rng(0)
inputs, targets, guess = generator.normal(size=(8, 3)), generator.normal(size=8), np.ones(3)
stacked = np.vstack([inputs, 2 * np.eye(3)]), np.concatenate([targets, 2 * guess])
sheet.check(
    "Least squares with the penalty as extra rows",
    best.numpy()(X=inputs, y=targets, v=guess, lambda_=4),
    np.linalg.lstsq(*stacked)[0],
)
'''


def new(name: str, folder: Path = Path()) -> Path:
    """Write a starter script NAME.py. Raises `ValueError` for a bad name, and never overwrites."""
    stem = name.removesuffix(".py")
    if not re.fullmatch(r"\w[\w .-]*", stem):
        raise ValueError("a name is letters, digits, spaces, dots, - and _, with no folder")
    path = folder / f"{stem}.py"
    title = re.sub(r"[_-]+", " ", stem).strip() or stem
    with path.open("x", encoding="utf-8") as script:
        script.write(STARTER.format(file=path.name, title=title[0].upper() + title[1:]))
    return path
