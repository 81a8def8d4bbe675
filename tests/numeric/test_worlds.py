"""Worlds meet their hypotheses, and are the same on every run."""

import os
import subprocess
import sys
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from derivations import terms as t
from derivations.numeric.arithmetic import FLOAT
from derivations.numeric.draws import TAME, Drawer
from derivations.numeric.plan import Plan
from derivations.numeric.scope import Budget
from derivations.numeric.worlds import Worlds
from derivations.terms.build import (
    choices,
)
from derivations.terms.build import equal as eq
from tests.judge.vocabulary import (
    A,
    I,
    V,
    X,
    definite,
    m,
    n,
    prop,
    r,
)


def drawer_for(term, *facts):
    plan = Plan([term], t.Context(facts))
    return plan, Drawer(plan, Budget(1e9))


@pytest.mark.parametrize(
    ("facts", "holds"),
    [
        ([prop(A, "symmetric")], lambda M: np.array_equal(M, M.T)),
        ([definite(A)], lambda M: np.allclose(M, M.T) and np.linalg.eigvalsh(M).min() > 0),
        ([eq(A.T * A, I)], lambda M: np.allclose(M @ M.T, np.eye(len(M)))),
        ([prop(A, "idempotent"), prop(A, "symmetric")], lambda M: np.allclose(M @ M.T, M)),
        ([prop(A, "upper_triangular")], lambda M: np.array_equal(M, np.triu(M))),
        ([prop(A, "simplex")], lambda M: M.min() >= 0 and np.isclose(M.sum(), 1)),
        ([A > 3, A < 4], lambda M: M.min() > 3 and M.max() < 4),
        ([t.Within(A, choices(-1, 1))], lambda M: (abs(M) == 1).all()),
        ([prop(A, "integer")], lambda M: (M % 1 == 0).all()),
    ],
)
def test_values_are_built_and_not_sought(facts, holds):
    plan, drawer = drawer_for(A, *facts)
    with FLOAT.active():
        values = Worlds(plan, drawer.draw({n: 4}, TAME, 0), Budget(1e9)).scope(A)
    assert not plan.conditions
    assert all(map(holds, values))


def test_dimensions_are_distinct_and_change_their_order():
    sets = list(islice(drawer_for(X * V)[1].sizes(), 3))
    assert all(len(set(sizes.values())) == 3 and min(sizes.values()) > 1 for sizes in sets)
    for first, second in ((m, n), (n, r), (m, r)):
        assert {sizes[first] < sizes[second] for sizes in sets} == {True, False}


def test_dimensions_meet_what_is_stated():
    with FLOAT.active():
        sets = list(islice(drawer_for(X * V, r < n, n <= m, m > 9)[1].sizes(), 3))
    assert all(sizes[r] < sizes[n] <= sizes[m] > 9 for sizes in sets)
    assert len({tuple(sizes.values()) for sizes in sets}) == 3


def test_worlds_do_not_depend_on_the_hash_seed():
    script = (
        "from derivations import numeric, terms as t\n"
        "from tests.judge.claims.probability import ROWS\n"
        "for name in ('stated moments', 'a chain', 'm step'):\n"
        "    facts, claims = ROWS[name]\n"
        "    report = numeric.sample(claims[1], t.Context().assume(*facts))\n"
        "    print(numeric.counterexample(report.refutation))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        for seed in "12"
    )
    assert first == second
    assert first.count(b"left") == 3
