"""Steps that hold only because both sides vanish, as they would with any slip in them.

The cause is mostly a special case that has outlived its sentence, or an unread dependence.
"""

from __future__ import annotations

from dataclasses import replace

from derivations import terms as t
from derivations.judge import judge, plausible
from derivations.reader import drafts
from derivations.reader.checking.readings import Outcome, decide
from derivations.reader.scope import Scope
from derivations.terms.statements import BOUNDS

REASON = "both sides are 0 as read, which they may not be meant to be"


def with_substance(outcome: Outcome, scope: Scope, deadline: float) -> Outcome | None:
    """A reading in which a step holds and its sides do not vanish, if there is one."""
    if not _is_vacuous(outcome, deadline):
        return outcome
    general = decide(outcome.claim, scope, replace(outcome.reading.view, cases=False), deadline)
    return general if general.holds and not _is_vacuous(general, deadline) else None


def _is_vacuous(outcome: Outcome, deadline: float) -> bool:
    problem, judgement = outcome.problem, outcome.judgement
    assert problem is not None and judgement is not None
    claim, draft = problem.claim, problem.draft
    claim = t.children(claim)[1] if outcome.claim.source is not None else claim
    if not isinstance(claim, t.Relation) or claim.sign not in ("=", *BOUNDS):
        return False
    if "cases" not in draft.unused and not drafts.has(claim, t.Derivative, t.Moment):
        return False
    sides = (claim.right, claim.left)[: 1 + (claim.sign != "=")]
    zeros = [t.Relation(side, "=", t.ZERO) for side in sides]
    if not all(plausible(zero, problem.context, deadline) for zero in zeros):
        return False
    # A proof cannot have used a vanishing that only the sampled worlds show.
    enough = ("proved", judgement.verdict)
    verdicts = (judge(t.Step(zero), problem.context, deadline=deadline).verdict for zero in zeros)
    return all(verdict in enough for verdict in verdicts)
