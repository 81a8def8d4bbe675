import pytest

from derivations import terms as t
from derivations.judge import judge
from derivations.rules.moves import outcome


@pytest.fixture
def rewrites():
    """Assert that a move turns one line into another, or with None that it does not fire."""

    def check(move, before, after, given=()):
        context = t.Context(tuple(given))
        steps = move.steps(before, context)
        if after is None:
            assert not steps
            return
        assert steps, "the move does not apply"
        assert str(outcome(steps[-1])) == str(t.as_term(after))
        assert all(judge(step, context).holds for step in steps)

    return check
