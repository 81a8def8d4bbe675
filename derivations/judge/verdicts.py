"""Shapes first, then sampled worlds, then a proof."""

from __future__ import annotations

import math
from functools import partial

from derivations import numeric
from derivations import terms as t
from derivations.judge import hints
from derivations.judge.judgement import Judgement
from derivations.judge.sampler import EngineBug, Sampler

MOST_PARTS = 20_000
_TOO_DEEP = "it is nested too deeply; name some of its parts"
_PROVED = "shown symbolically, and it agrees with NumPy"
_GIVEN = {"definition": "a definition", "premise": "a premise", "cited": "a cited theorem"}
_FAILURES = {
    "=": "the two sides differ",
    "!=": "the two sides can be equal",
    "const": "the two sides differ by more than a constant",
    "propto": "the two sides are not proportional",
    "iff": "one statement can hold without the other",
    "implies": "the first statement can hold without the second",
}


def judge(
    step: t.Step, context: t.Context, *, cross_check: bool = False, deadline: float = math.inf
) -> Judgement:
    """Decide a step.

    A claim that is proved needs to agree with one batch of worlds. With `cross_check`, which is for
    tests, it gets the whole search, and any fault of the engine raises `EngineBug`. Sampling ends
    at `deadline`, in CPU seconds, if its own backstop has not ended it before.
    """
    claim = step.claim
    if (flawed := _flaw(claim)) is not None:
        return flawed
    if step.role in ("definition", "premise"):
        return Judgement("given", _GIVEN[step.role])
    sample = Sampler(claim, cross_check, deadline=deadline)
    unproved = None
    if step.role == "cited" or cross_check:
        report = sample(context)
    elif (report := sample(context, "quick")).outcome != "refuted":
        if report.outcome == "agrees":
            if _proves(claim, context.assume(*report.added)):
                return Judgement("proved", _PROVED, (*report.hypotheses, *report.added))
            unproved = report.added
        report = sample(context)

    cancelled: tuple[t.Term, ...] = ()
    if report.refutation is not None:
        for conditions in hints.cancelled_factors(claim, context):
            if (mended := sample(context.assume(*conditions))).outcome == "agrees":
                report, cancelled = mended, conditions
                break
    assumed = tuple(dict.fromkeys((*report.hypotheses, *cancelled, *report.added)))
    if report.refutation is not None:
        example = partial(numeric.counterexample, report.refutation)
        if cross_check and _proves(claim, context):
            raise EngineBug(f"{claim} is proved, and yet fails for {example()}")
        hint = partial(hints.hint, claim, context, deadline)
        return Judgement("wrong", _failure(claim), assumed, None, example, hint)
    if step.role == "cited":
        sampled = "agrees with NumPy" if report.outcome == "agrees" else "could not be sampled"
        return Judgement("given", f"{_GIVEN['cited']}, which {sampled}", assumed)
    if report.outcome == "undecided":
        return Judgement("unchecked", report.reason, assumed)
    proviso = f", provided that {' and '.join(map(hints.in_words, cancelled))}" if cancelled else ""
    added = (*cancelled, *report.added)
    if added != unproved and _proves(claim, context.assume(*added)):
        return Judgement("proved", _PROVED + proviso, assumed)
    return Judgement("tested", "it agrees with NumPy in every sampled world" + proviso, assumed)


def plausible(claim: t.Term, context: t.Context, deadline: float = math.inf) -> bool:
    """Whether a claim survives one small batch of worlds. This is a filter, and no verdict."""
    sample = Sampler(claim, deadline=deadline)
    return _flaw(claim) is None and sample(context, "glance").outcome == "agrees"


def _flaw(claim: t.Term) -> Judgement | None:
    if any(count >= MOST_PARTS for count, _ in enumerate(t.walk(claim))):
        return Judgement("unchecked", f"it has over {MOST_PARTS} parts; write it with a sum sign")
    try:
        _ = claim.shape, hash(claim)
    except t.ShapeError as error:
        return Judgement("wrong", str(error), clash=error.term)
    except RecursionError:
        return Judgement("unchecked", _TOO_DEEP)
    return None


def _failure(claim: t.Term) -> str:
    if isinstance(claim, t.Relation):
        return _FAILURES.get(claim.sign, "the inequality can fail")
    return "the statement can fail"


def _proves(claim: t.Term, context: t.Context) -> bool:
    try:
        # SymPy is slow to import, and a step that is not sampled never needs it.
        from derivations.algebra import prove

        return prove(claim, context)
    except Exception:  # Whatever goes wrong in a proof, the step has still been tested.
        return False
