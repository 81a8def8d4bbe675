"""Side conditions that stand alone between a true claim and a false one."""

import pytest

from derivations.algebra import engine, prove
from derivations.algebra.forms import assuming
from derivations.terms import And
from derivations.terms.build import absolute, exp, tr, unequal
from tests.algebra.vocabulary import A, B, N, Rel, a, b, claims_of, each, fact, i, iff, needs, z

GUARDS = [
    needs(iff(a**2 * b > 0, a * b > 0), a > 0),
    fact(absolute(a) >= a, absolute(a) > a, absolute(a) > -a),
    fact(tr(A * B * B.T * A.T) >= 0, tr(A * B * A * B) >= 0, tr(A * A * A * A) >= 0),
    fact(each(i <= N), each(i < N)),
    fact(each(i >= 1), each(i > 1)),
    fact(And((a**2 >= 0, exp(b) > 0)), And((a**2 >= 0, b > 0)), And((a > 0, exp(b) > 0))),
    needs(Rel(a * exp(z), "propto", exp(z), (z,)), unequal(a, 0)),
]


@pytest.mark.parametrize(("claim", "context", "true"), list(claims_of(GUARDS)))
def test_only_true_claims_are_proved(claim, context, true):
    assert prove(claim, context) is true


@pytest.mark.parametrize(("value", "sign"), [(-3, -1), (0, 0), (5, 1)])
def test_a_number_is_stripped_to_its_sign(value, sign):
    assert assuming.stripped(engine.new_ring(100, 0).number(value)).number == sign
