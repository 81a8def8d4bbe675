"""Outcomes as findings."""

from __future__ import annotations

from derivations.reader.checking.claims import SideError
from derivations.reader.checking.readings import Outcome
from derivations.reader.checking.repairs import Mending
from derivations.reader.findings import Finding
from derivations.reader.source import Span
from derivations.reader.syntax.tree import UnreadableError


def place_of(error: UnreadableError) -> Span | None:
    if not isinstance(error, SideError) or error.at is None or not error.side.tokens:
        return None
    return error.side.tokens[min(error.at, len(error.side.tokens) - 1)].span


def unreadable(span: Span, error: UnreadableError) -> Finding:
    place = place_of(error)
    where = f" (line {place.line}, column {place.start + 1})" if place else ""
    return Finding(span, "unchecked", f"{error}{where}", underline=(place,) if place else ())


def assumptions(outcome: Outcome) -> tuple[str, ...]:
    if outcome.problem is None or outcome.judgement is None:
        return ()
    guesses = (
        rf"\text{{{guess}}}" if "\\" not in guess and "_" not in guess else _in_words(guess)
        for guess in outcome.problem.draft.guesses
    )
    return tuple(
        dict.fromkeys((*outcome.problem.shapes, *map(str, outcome.judgement.assumed), *guesses))
    )


def _in_words(guess: str) -> str:
    parts = (word if set(word) & set("\\_^{") else rf"\text{{{word}}}" for word in guess.split())
    return r"\ ".join(parts)


def undecided(span: Span, outcome: Outcome, reason: str = "") -> Finding:
    if outcome.error is not None:
        return unreadable(span, outcome.error)
    assert outcome.problem is not None and outcome.judgement is not None
    return Finding(span, "unchecked", reason or outcome.judgement.reason, outcome.problem.reading)


def decided(
    span: Span, outcome: Outcome, mending: Mending | None = None, note: str = ""
) -> Finding:
    problem, judgement = outcome.problem, outcome.judgement
    assert problem is not None and judgement is not None
    return Finding(
        span,
        judgement.verdict,
        judgement.reason + note,
        problem.reading,
        assumptions(outcome),
        judgement.counterexample,
        mending.repair if mending else None,
        judgement.hint,
        mending.underline
        if mending
        else ()
        if judgement.holds
        else tuple(token.span for token in outcome.claim.right.tokens),
    )
