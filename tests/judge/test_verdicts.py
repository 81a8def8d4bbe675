"""True claims pass, and slips are refuted by a counterexample."""

import json

import pytest

from derivations import terms as t
from derivations.judge import judge
from tests.judge.claims import algebra, calculus, near_misses, probability, relations

ROWS = algebra.ROWS | calculus.ROWS | relations.ROWS | probability.ROWS | near_misses.ROWS


@pytest.mark.parametrize("name", ROWS)
def test_a_true_claim_passes(name):
    facts, (claim, *_) = ROWS[name]
    judgement = judge(t.Step(claim), t.Context().assume(*facts), cross_check=True)
    assert judgement.holds, judgement.reason


@pytest.mark.parametrize("name", ROWS)
def test_each_slip_is_refuted(name):
    facts, (_, *slips) = ROWS[name]
    for slip in slips:
        judgement = judge(t.Step(slip), t.Context().assume(*facts))
        assert (judgement.verdict, judgement.clash) == ("wrong", None), (slip, judgement.reason)


@pytest.mark.parametrize(
    "name",
    [*algebra.ROWS, "leibniz", "taylor", "actions", "loewner", "constant", "solving", "a chain"],
)
def test_a_counterexample_is_ready_for_json(name):
    facts, (_, slip, *_) = ROWS[name]
    example = judge(t.Step(slip), t.Context().assume(*facts)).counterexample
    assert json.loads(json.dumps(example, allow_nan=False)) == example
    assert example["left"] != example["right"]
