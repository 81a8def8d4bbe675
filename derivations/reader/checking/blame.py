"""Whether a refutation is the author's mistake, or may be ours."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.checking import randomness, unknowns
from derivations.reader.checking.claims import is_logarithm
from derivations.reader.checking.doubts import Doubt, gravest, shown
from derivations.reader.checking.readings import Outcome
from derivations.reader.prose import Cue
from derivations.reader.scope import Scope
from derivations.reader.shaping import Problem, search
from derivations.terms.statements import BOUNDS

_ROUNDING = 0.05
_HINT_WORDS = {
    "symmetric": ("symmet", "defini", "diagon"),
    "independent": randomness.INDEPENDENCE,
    "orthogonal": ("orthog", "orthon"),
    "orthonormal": ("orthog", "orthon"),
    "diagonal": ("diagon",),
}


def doubt_about(outcome: Outcome, scope: Scope, cue: Cue) -> Doubt:
    problem, judgement = outcome.problem, outcome.judgement
    assert problem is not None and judgement is not None
    found = [
        Doubt(
            "impossible" if "unknown command" in guess else "firm repair",
            f"it fails under our guess that {guess}",
        )
        for guess in problem.draft.guesses
    ]
    if outcome.reservation:
        found.append(
            Doubt(
                "plain repair" if "scalars" in outcome.reservation else "firm repair",
                outcome.reservation,
            )
        )
    if outcome.reservation and outcome.claim.sign in BOUNDS:
        # A special case turns many a true bound round.
        found.append(Doubt(without=frozenset({"direction"})))
    if _is_written_out(problem):
        found.append(Doubt("plain repair", "it may be meant for vectors of one length: say which"))
    relations = (part for part in t.walk(problem.claim) if isinstance(part, t.Relation))
    if any(t.INFINITY in (relation.left, relation.right) for relation in relations):
        found.append(Doubt("impossible", "a side is infinite, and limits are not understood"))
    if outcome.claim.sign in BOUNDS and _has_open_function(problem):
        # A bound on a function with no formula is more often a hypothesis than a step.
        found.append(Doubt(without=frozenset({"direction"})))
    if _gives_a_value(problem):
        found.append(Doubt("impossible", "it is not an identity: is it a condition?"))
    if scope.is_foreign:
        reason = "the sides differ, but only English prose is read: state the hypotheses"
        found.append(Doubt("plain repair", reason))
    if outcome.claim.sign == "propto" and is_logarithm(outcome.claim.origin or t.ZERO):
        found.append(Doubt("sign", "it may leave out both a factor and a term"))
    if cue.denied:
        found.append(Doubt("impossible", "the text may be saying that this is false"))
    if judgement.clash is not None:
        return gravest(*found, *_of_shapes(problem, judgement.reason))
    if _is_rounded(outcome):
        found.append(Doubt("impossible", "the sides agree only roughly, as after rounding"))
    if (
        cue.loose
        and not drafts.has(problem.claim, t.BigO)
        and outcome.claim.sign == "="
        and getattr(problem.claim, "sign", "") not in ("const", "propto")
    ):
        found.append(
            Doubt("plain repair", "the text speaks of approximating or leaving something out")
        )
    has_data = problem.array_count or any(
        drafts.has(part, t.Moment, t.Sum) for part in problem.draft.parts
    )
    if scope.prepared and has_data:
        found.append(
            Doubt(
                "plain repair",
                f"it may rest on something being {scope.prepared}: say so with a formula",
            )
        )
    source = outcome.claim.source if outcome.claim.arrow == "iff" else None
    found += unknowns.doubts(problem, scope, source) + randomness.doubts(problem, scope)
    doubt = gravest(*found)
    extrema = [part for part in t.walk(problem.claim) if isinstance(part, t.Extremum)]
    if len({part.domain for part in extrema}) > 1 and outcome.claim.sign == "=":
        return Doubt("impossible", "it may rest on where the optimum lies: say so with a formula")
    is_argument = any(part.goal.startswith("arg") for part in extrema)
    return Doubt("impossible", doubt.reason) if is_argument and doubt.needs != "nothing" else doubt


def doubt_inline(outcome: Outcome) -> Doubt:
    """A relation in running text is more often a remark or a case than a step."""
    reason, problem = "it is not an identity, and nothing says that it is assumed", outcome.problem
    if problem is None:
        return Doubt("repair", reason)
    sides = t.children(problem.draft.claim)[:2]
    if all(drafts.key(side) or not drafts.keys(side) for side in sides) and problem.names:
        return Doubt("impossible", reason)
    is_stated = all(map(problem.is_declared, problem.names))
    if is_stated:
        return Doubt("repair", reason)
    is_alike = len(sides) == 2 and drafts.keys(sides[1]) == drafts.keys(sides[0])
    return Doubt("plain repair" if is_alike else "impossible", reason, frozenset({"direction"}))


def _is_rounded(outcome: Outcome) -> bool:
    assert outcome.problem is not None and outcome.judgement is not None
    draft = outcome.problem.draft
    written = (draft.claim, *(body for _, body in draft.definitions.values()))
    parts = (part for term in written for part in t.walk(term))
    if not any(isinstance(part, t.Number) and "." in str(part) for part in parts):
        return False
    example = outcome.judgement.counterexample or {}
    sides = [example.get("left"), example.get("right")]
    if not all(isinstance(side, int | float | list) for side in sides):
        return False
    left, right = (np.array(side, dtype=float) for side in sides)
    return bool(abs(left - right).max() <= _ROUNDING * abs(left).max())


def doubt_from_hint(outcome: Outcome, scope: Scope, may_be_premise: bool) -> Doubt:
    """Apart from the others, because a hint is slow to find."""
    hint = outcome.judgement.hint if outcome.judgement else None
    if hint is None or outcome.problem is None:
        return Doubt()
    return (
        Doubt("plain repair", f"it {hint}: say so")
        if may_be_premise
        else _of_hint(hint, outcome.problem, scope)
    )


def _of_shapes(problem: Problem, reason: str) -> list[Doubt]:
    parts = [part for part, _ in problem.inference.clashes] or [problem.draft.claim]
    names = search.names_behind(problem.inference.priors, problem.inference, parts)
    unstated = [key for key in names if key in problem.names and not problem.is_declared(key)]
    found = [
        Doubt("repair", f"the shapes do not fit ({reason}): state the shape of {shown(key)}")
        for key in unstated
    ]
    scope = problem.draft.scope
    if drafts.has(problem.draft.claim, drafts.Listed):
        found.append(Doubt("repair", f"the list may be an interval or a tuple: {reason}"))
    if not any(map(t.is_well_shaped, t.children(problem.claim)[:2])):
        found.append(Doubt("plain repair", f"neither side fits the stated shapes: {reason}"))
    if any(scope.get(size).definitions for size in problem.stated_sizes):
        found.append(Doubt("impossible", f"the shapes do not fit in general: {reason}"))
    derivatives = (part for part in t.walk(problem.claim) if isinstance(part, t.Derivative))
    if any(
        t.is_well_shaped(d.body) and not d.body.is_scalar and not isinstance(d.body, t.Derivative)
        for d in derivatives
    ):
        found.append(Doubt("impossible", "the shapes of these derivatives do not fit as matrices"))
    return found


def _is_written_out(problem: Problem) -> bool:
    """Whether x stands on one side, x₁ and x₂ on the other, and the length of x is a letter."""
    sides = t.children(problem.claim)[:2]
    for whole, parts in (sides, sides[::-1]):
        entries = [
            part
            for part in t.walk(parts)
            if isinstance(part, t.Entry) and all(isinstance(i, t.Number) for i in part.indices)
        ]
        arrays = Counter(entry.base for entry in set(entries))
        if not drafts.has(whole, t.Entry) and any(
            count > 1 and array in t.walk(whole) and t.names_in(array.shape.rows)
            for array, count in arrays.items()
        ):
            return True
    return False


def _gives_a_value(problem: Problem) -> bool:
    """Whether it only says of a name with no definition what number it is."""
    claim = problem.draft.claim
    if not isinstance(claim, t.Relation) or claim.sign != "=" or problem.draft.definitions:
        return False
    is_free = all(fact.sign != "=" for fact in problem.context.of_type(t.Relation))
    return isinstance(claim.left, t.Symbol) and is_free and not drafts.keys(claim.right)


def _has_open_function(problem: Problem) -> bool:
    calls = (part for part in t.walk(problem.draft.claim) if isinstance(part, t.Apply))
    return any(not problem.draft.definition(call) for call in calls)


def _of_hint(hint: str, problem: Problem, scope: Scope) -> Doubt:
    """A step that needs one more hypothesis is wrong only if the text plainly does not make it."""
    said = [word for name, words in _HINT_WORDS.items() if name in hint for word in words]
    spoken = any(word in scope.talk for word in said)
    subject = re.sub(r"holds if | (is|has|and|[≥>≠]) .*", "", hint)
    keys = [key for key in problem.names if key == subject]
    stated = [scope.get(key) for key in keys if scope.get(key).section == scope.section]
    is_complete = bool(stated) and all(
        known.size or known.form == "scalar" or (known.introduced and "independent" in hint)
        for known in stated
    )
    if any(word in known.denied for known in stated for word in said):
        return Doubt()
    explained = any(isinstance(fact, t.Property | t.Independent) for fact in problem.draft.facts)
    if not is_complete or (spoken and not explained):
        return Doubt("plain repair", f"it {hint}: say so")
    return Doubt()
