"""What depends on what, through definitions and through the model."""

import pytest

from derivations import terms as t
from derivations.rules.dependence import (
    ancestors,
    depends,
    distribution_of,
    fixed_values,
    parents,
    random_variables,
)
from derivations.terms.build import (
    equal,
    normal,
)
from derivations.terms.build import expectation as E
from derivations.terms.build import probability as P

N = t.Symbol("N", kind="dimension")
i, k = (t.Symbol(name, kind="index") for name in "ik")
a, c, m, y, z = map(t.Symbol, "acmyz")
x = t.Family("x", t.SCALAR, (N,))
MODEL = t.Context(
    (
        t.Distributed(z, normal(a, 1)),
        t.Definition(m, 2 * z),
        t.Every(t.Distributed(x[i], normal(m, i)), i, t.Range(t.ONE, N)),
        t.Distributed(y, normal(x[1], 1)),
        t.Distributed(z, normal(c, 1), law="q"),
    )
)


def test_a_member_has_the_distribution_of_its_own_index():
    assert distribution_of(x[k], MODEL).distribution == normal(m, k)
    assert distribution_of(z, MODEL, "q").distribution == normal(c, 1)
    assert distribution_of(y, MODEL, "q") is None
    assert distribution_of(a, MODEL) is None


def test_the_graph_is_followed_through_definitions():
    assert random_variables(a * m + y, MODEL) == [z, y]
    assert parents(x[k], MODEL) == [z]
    assert ancestors([y], MODEL) == {x[1], z}
    assert ancestors([z], MODEL) == set()


def test_only_outcomes_and_equations_fix_a_value():
    assert fixed_values(P(equal(z, 1), y, x[1] > 0).events) == {z: t.ONE, y: y}


@pytest.mark.parametrize(
    ("term", "variable", "expected"),
    [
        (m, z, True),
        (m, a, False),
        (P(y), a, True),
        (P(y), z, False),
        (P(y), c, False),
        (E(z, law="q"), c, True),
        (E(z, law="q"), a, False),
    ],
)
def test_a_probability_depends_on_the_parameters_of_its_law(term, variable, expected):
    assert depends(term, variable, MODEL) is expected
