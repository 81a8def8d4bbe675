"""Has the judge decide a claim under its likeliest reading, and then under the others."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from time import process_time

from derivations import terms as t
from derivations.judge import Judgement, judge, plausible
from derivations.reader import drafts
from derivations.reader.checking.claims import Claim
from derivations.reader.meaning import Interpreter
from derivations.reader.scope import Scope
from derivations.reader.shaping import Problem, View, gather, problems
from derivations.reader.shaping.search import TRIALS
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

RIVALS = 3
OPTIONS = 6
OVERTIME = 2.0
"""How long after the deadline a reading that was begun may still be sampled."""


@dataclass(frozen=True)
class Reading:
    view: View = field(default_factory=View)
    options: frozenset[str] = frozenset()

    def problems(self, claim: Claim, scope: Scope, trials: int = TRIALS) -> Iterator[Problem]:
        reader = Interpreter(scope, self.options)
        try:
            draft = gather(claim.draft(reader), scope, self.view)
            draft.guesses[:0] = reader.guesses
            yield from problems(draft, trials)
        except RecursionError:
            raise UnreadableError("it is nested too deeply") from None


@dataclass(frozen=True)
class Outcome:
    """With no judgement the claim could not be read, and `error` says why."""

    claim: Claim
    reading: Reading = field(default_factory=Reading)
    problem: Problem | None = None
    judgement: Judgement | None = None
    error: UnreadableError | None = None
    reservation: str = ""
    """Why a refutation may not be the last word."""

    @property
    def holds(self) -> bool:
        return self.judgement is not None and self.judgement.holds

    @property
    def refuted(self) -> bool:
        return self.judgement is not None and self.judgement.verdict == "wrong"


def decide(claim: Claim, scope: Scope, view: View, deadline: float) -> Outcome:
    """The first reading that holds, or else the likeliest. `deadline` is in CPU seconds."""
    candidates = _constant_in(claim, scope)
    first = _Readings(replace(claim, varying=candidates[0]), scope, deadline).decide(view)
    for varying in candidates[1:] if not first.holds else ():
        if process_time() > deadline:
            break
        other = _Readings(replace(claim, varying=varying), scope, deadline).decide(view)
        if other.holds:
            return other
    if len(candidates) > 1 and not first.holds:
        return replace(first, reservation="say what the constant may not depend on")
    return first


def _constant_in(claim: Claim, scope: Scope) -> list[tuple[Term, ...]]:
    """What the constant of "+ const" or ∝ may be free of, the likeliest first."""
    try:
        relation = claim.relation(Interpreter(scope))
        if relation.sign not in ("const", "propto"):
            return [()]
        draft = gather(t.Relation(relation.left, "=", relation.right), scope, View(earlier=True))
    except UnreadableError:
        return [()]
    present = draft.primitives(relation.right) | {
        drafts.key(p): p for p in drafts.free_parts(relation.right)
    }
    origin = relation.left if claim.origin is None else claim.origin
    if stated := tuple(name for name in scope.varying if drafts.key(name) in present):
        return [stated]
    pieces = [
        draft.primitives(piece).keys() | drafts.keys(piece) for piece in _pieces(relation.right)
    ]
    shares = {
        key: sum(key in piece for piece in pieces)
        for key in sorted(present.keys() - scope.dimensions - scope.indices)
        if isinstance(present[key], t.Variable)
    }
    # Whoever drops the constants keeps only pieces that vary, so the variable is in the most.
    likeliest = [key for key in shares if shares[key] == max(shares.values())]
    names: list[tuple[Term, ...]] = [(present[key],) for key in likeliest[:4]]
    for arguments in _arguments(origin):
        if found := tuple(name for name in arguments if drafts.key(name) in present):
            return list(dict.fromkeys([found, *names]))
    return names or [()]


def _pieces(side: Term) -> Iterator[Term]:
    """The terms of a sum, or the factors of a product with the terms of its exponents."""
    match side:
        case t.Add(terms) | t.Mul(terms):
            for part in terms:
                yield from (
                    _pieces(part)
                    if isinstance(side, t.Mul) and not isinstance(part, t.Add)
                    else [part]
                )
        case t.Call("exp", (t.Add(terms),)) | t.Pow(t.EULER, t.Add(terms)):
            yield from terms
        case _:
            yield side


def _arguments(origin: Term) -> Iterator[tuple[Term, ...]]:
    for part in t.walk(origin):
        if isinstance(part, drafts.Chance):
            yield tuple(event.value for event in part.events if isinstance(event, t.Outcome))
            yield (
                *(event.value for event in part.given if isinstance(event, t.Outcome)),
                *part.parameters,
            )
        elif isinstance(part, t.Apply):
            yield part.arguments


def _joins_sides(narrow: Outcome, wide: Outcome) -> bool:
    """Whether the wider reading defines a name that stands on one side only."""
    if narrow.problem is None or wide.problem is None:
        return False
    added = wide.problem.draft.definitions.keys() - narrow.problem.draft.definitions.keys()
    draft = narrow.problem.draft
    left, right = (draft.primitives(side).keys() for side in t.children(draft.claim)[:2])
    return bool(added & (left ^ right))


def _arrays(problem: Problem | None) -> list[bool]:
    parts = t.walk(problem.claim) if problem else ()
    return [not t.is_well_shaped(part) or part.is_scalar for part in parts]


class _Readings:
    def __init__(self, claim: Claim, scope: Scope, deadline: float) -> None:
        self.claim, self.scope = claim, scope
        self.deadline = deadline
        self.seen: dict[tuple[Term, t.Context], Judgement] = {}

    def _judge(self, problem: Problem) -> Judgement:
        key = (problem.claim, problem.context)
        if key not in self.seen:
            if (
                isinstance(problem.claim, t.Relation)
                and problem.claim.sign in ("const", "propto")
                and not problem.claim.variables
            ):
                raise UnreadableError("say what the constant may not depend on")
            self.seen[key] = judge(
                t.Step(problem.claim), problem.context, deadline=self.deadline + OVERTIME
            )
        return self.seen[key]

    def _under(self, reading: Reading) -> Outcome:
        try:
            problem = next(reading.problems(self.claim, self.scope))
            return Outcome(self.claim, reading, problem, self._judge(problem))
        except UnreadableError as error:
            return Outcome(self.claim, reading, error=error)

    def decide(self, view: View) -> Outcome:
        main = self._under(Reading(view))
        if main.holds or (
            main.error is not None and hasattr(main.error, "side") and not self._is_ambiguous()
        ):
            return main
        fullest = main
        is_too_hard = main.judgement is not None and not main.refuted
        for added in ("earlier", "passing", "conventions"):
            if (
                fullest.problem is None or added in fullest.problem.draft.unused
            ) and process_time() < self.deadline:
                wider = self._under(Reading(fullest.reading.view.widened(added)))
                if wider.holds:
                    return wider
                if (
                    added == "earlier"
                    and wider.problem
                    and not (wider.judgement and wider.judgement.clash)
                ):
                    main = (
                        replace(wider, reservation=self._distance(wider))
                        if self._is_new(main, wider)
                        else main
                    )
                elif added == "passing" and wider.refuted and _joins_sides(main, wider):
                    main = replace(wider, reservation="it may not be meant for the special case")
                elif added == "passing" and not wider.refuted and main.refuted:
                    main = replace(
                        main, reservation="it may rest on a condition that could not be used"
                    )
                fullest = wider if wider.refuted and added == "earlier" else fullest
        if main.problem and main.problem.possible_sizes and main.refuted:
            main = self._with_size(main)
            if main.holds:
                return main
        for reading in self._others(main):
            if process_time() > self.deadline and not (
                is_too_hard and reading.view.chances == "opaque"
            ):
                return replace(main, reservation="there was no time to try its other readings")
            other = self._if_plausible(reading, main)
            if other is not None and other.holds:
                return other
            main = other or main
        return main

    def _with_size(self, main: Outcome) -> Outcome:
        """A refutation counts only with the letter taken as a size."""
        assert main.problem is not None
        sizes = main.problem.possible_sizes
        for size in sizes:
            sized = self._under(Reading(replace(main.reading.view, size=size)))
            if sized.holds or (sized.refuted and len(sizes) == 1):
                return replace(sized, reservation=main.reservation)
        return replace(main, reservation=f"say what ${sizes[0][0]}$ is the size of")

    def _is_ambiguous(self) -> bool:
        return bool(self._ambiguities())

    def _distance(self, wide: Outcome) -> str:
        """What is defined under a heading is meant for the theorems that follow it."""
        defined = wide.problem.draft.definitions if wide.problem else {}
        sections = {fact.section for key in defined for fact in self.scope.get(key).definitions}
        is_near = sections and sections <= {self.scope.opening, self.scope.section}
        return "" if is_near else "it rests on an earlier section"

    def _is_new(self, narrow: Outcome, wide: Outcome) -> bool:
        if narrow.problem is None or wide.problem is None:
            return True
        own = narrow.problem.draft
        added = wide.problem.draft.definitions.keys() - own.definitions.keys()
        if narrow.refuted and own.definitions and not added & drafts.keys(own.claim):
            # This section defines all that the claim names, so its own reading stands.
            return False
        return bool(added) or not wide.refuted

    def _ambiguities(self) -> list[str]:
        reader = Interpreter(self.scope)
        with suppress(UnreadableError):
            self.claim.draft(reader)
        return sorted(reader.ambiguities)[:OPTIONS]

    def _others(self, main: Outcome) -> Iterator[Reading]:
        view, ambiguities = main.reading.view, self._ambiguities()
        if main.refuted or main.judgement is None:
            yield main.reading
            yield from (Reading(view, frozenset({option})) for option in ambiguities)
            if len(ambiguities) > 1:
                yield Reading(view, frozenset(ambiguities))
        unused = main.problem.draft.unused if main.problem else {"chances", "premises"}
        if "chances" in unused:
            yield from (Reading(replace(view, chances=way)) for way in ("opaque", "model"))
        if "bounded" in unused and not main.refuted:
            yield Reading(replace(view, bounded=True))
        if "premises" in unused and not main.refuted:
            yield Reading(replace(view, premises=False))
        if not main.refuted and (main.problem is None or main.problem.context.random_names):
            yield Reading(replace(view, premises=False, cases=False))
        if (main.problem is None or main.problem.draft.definitions) and not main.refuted:
            yield Reading(replace(view, definitions=False, premises=False))
        if main.problem is None and not view.earlier:
            yield from (
                Reading(replace(view, earlier=True), frozenset({option})) for option in ambiguities
            )

    def _if_plausible(self, reading: Reading, main: Outcome) -> Outcome | None:
        with suppress(UnreadableError):
            found = islice(
                reading.problems(self.claim, self.scope), RIVALS if reading == main.reading else 1
            )
            for place, problem in enumerate(found):
                if not reading.view.definitions and (
                    drafts.has(problem.draft.claim, t.Derivative, t.Moment)
                    or (main.problem and _arrays(problem) != _arrays(main.problem))
                ):
                    return None
                if (problem.claim, problem.context) in self.seen or not plausible(
                    problem.claim, problem.context, self.deadline + OVERTIME
                ):
                    continue
                if place and main.problem and problem.array_count < main.problem.array_count:
                    return replace(
                        main,
                        reservation="it holds for scalars: say which names are vectors or matrices",
                    )
                return (
                    Outcome(self.claim, reading, problem, self._judge(problem))
                    if self._judge(problem).holds
                    else None
                )
        return None
