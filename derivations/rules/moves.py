"""What a rule is, and how it turns a line into a step. Only the judge is trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from derivations import terms as t
from derivations.algebra import prove, sign_of
from derivations.judge import judge, plausible
from derivations.rules.tidy import tidy, tidy_node
from derivations.terms import Context, Sign, Step, Term


class NotApplicable(Exception):
    """A move cannot be made; the message says why."""


class Unproved(NotApplicable):
    """A move could be made if `condition` were assumed."""

    def __init__(self, message: str, condition: Term) -> None:
        super().__init__(message)
        self.condition = condition


@dataclass(frozen=True)
class Rewrite:
    """A rule's answer, where the new term alone does not say it all."""

    term: Term
    reason: str | None = None
    conditions: tuple[Term, ...] = ()
    sign: Sign | None = None
    variables: tuple[t.Variable, ...] = ()


_Made = tuple[Term, Rewrite]
_MOST_SUBSTEPS = 8


@dataclass(frozen=True)
class Rule:
    """One step. `function(term, context, *arguments)` returns None where it does not apply.

    It is tried on the whole line and then on its parts, from the outside in; or from the inside
    out, so that it meets its own results; or on the whole line only. Calling a rule binds its
    arguments, which its reason shows as {0}, {1} or, all together, {all}.
    """

    name: str
    reason: str
    function: Callable[..., Term | Rewrite | None]
    reach: Literal["outermost", "innermost", "whole"] = "outermost"
    tidies: bool = True
    arguments: tuple[object, ...] = ()

    def __repr__(self) -> str:
        return _as_written(self.name, self.arguments)

    def __call__(self, *arguments: object) -> Rule:
        return replace(self, arguments=arguments)

    @property
    def description(self) -> str:
        return (self.function.__doc__ or self.reason).strip().splitlines()[0]

    def steps(self, line: Term, context: Context) -> list[Step]:
        made: list[_Made] = []
        after = self._rewritten(line, context, made)
        if after == line:
            return []
        step = self._step(line, after, [rewrite for _, rewrite in made])
        return [replace(step, substeps=self._one_at_a_time(line, context, made))]

    def _step(self, before: Term, after: Term, rewrites: list[Rewrite]) -> Step:
        shown = [f"${argument}$" for argument in self.arguments]
        default = self.reason.format(*shown, all=listing(shown))
        reason = "; ".join(dict.fromkeys(rewrite.reason or default for rewrite in rewrites))
        conditions = dict.fromkeys(c for rewrite in rewrites for c in rewrite.conditions)
        sign = rewrites[0].sign or ("iff" if isinstance(before, t.Statement) else "=")
        claim = t.Relation(before, sign, after, rewrites[0].variables)
        return Step(claim, reason, self.name, conditions=tuple(conditions))

    def _one_at_a_time(self, line: Term, context: Context, made: list[_Made]) -> tuple[Step, ...]:
        """Where it changed several parts, the lines on the way: a replay of its first answers."""
        answers = list(dict(made).items())
        substeps, before = [], line
        for count in range(1, len(answers) + 1 if 1 < len(answers) <= _MOST_SUBSTEPS else 0):
            known = dict(answers[:count])
            replay = replace(self, function=lambda term, *_, known=known: known.get(term))
            after = replay.rewrite(line, context)
            if after != before:
                substeps.append(self._step(before, after, [answers[count - 1][1]]))
            before = after
        return tuple(substeps)

    def rewrite(self, term: Term, context: Context) -> Term:
        """The new line alone, for a rule that another one uses in passing."""
        return self._rewritten(term, context, [])

    def _rewritten(self, term: Term, context: Context, made: list[_Made]) -> Term:
        if self.reach == "innermost":
            term = self._in_parts(term, context, made)
        answer = self.function(term, context, *self.arguments)
        if answer is not None:
            rewrite = answer if isinstance(answer, Rewrite) else Rewrite(answer)
            untouched = frozenset(t.walk(term)) - {term}
            after = tidy(rewrite.term, context, untouched) if self.tidies else rewrite.term
            if after != term:
                made.append((term, rewrite))
                return after
        return self._in_parts(term, context, made) if self.reach == "outermost" else term

    def _in_parts(self, term: Term, context: Context, made: list[_Made]) -> Term:
        def rewritten(part: Term) -> Term:
            if isinstance(term, t.Binder | t.Derivative | t.At) and part is term.variable:
                return part
            inner = within(term, context) if part is getattr(term, "body", None) else context
            return self._rewritten(part, inner, made)

        after = t.map_children(term, rewritten)
        return tidy_node(after, context) if self.tidies and after is not term else after


@dataclass(frozen=True)
class Tactic:
    """Several steps. `function(line, context, *arguments)` yields them in order."""

    name: str
    function: Callable[..., Iterator[Step]]
    arguments: tuple[object, ...] = ()

    def __repr__(self) -> str:
        return _as_written(self.name, self.arguments)

    def __call__(self, *arguments: object) -> Tactic:
        return replace(self, arguments=arguments)

    @property
    def description(self) -> str:
        return (self.function.__doc__ or self.name).strip().splitlines()[0]

    def steps(self, line: Term, context: Context) -> list[Step]:
        return list(self.function(line, context, *self.arguments))


Move = Rule | Tactic


def _as_written(name: str, arguments: tuple[object, ...]) -> str:
    return f"{name}({', '.join(map(str, arguments))})" if arguments else name


def rule(
    reason: str,
    reach: Literal["outermost", "innermost", "whole"] = "outermost",
    tidies: bool = True,
) -> Callable[[Callable[..., Term | Rewrite | None]], Rule]:
    """Make a function a rule. Its docstring states the identity and its conditions."""
    return lambda function: Rule(function.__name__, reason, function, reach, tidies)


def tactic(function: Callable[..., Iterator[Step]]) -> Tactic:
    return Tactic(function.__name__, function)


def as_claim(step: Step) -> t.Relation:
    assert isinstance(step.claim, t.Relation)
    return step.claim


def outcome(step: Step) -> Term:
    """The line that a step of a chain arrives at."""
    return as_claim(step).right


def in_turn(line: Term, context: Context, *moves: Move) -> Iterator[Step]:
    """The steps of those moves that apply, one after the other."""
    for move in moves:
        for step in move.steps(line, context):
            line = outcome(step)
            yield step


def within(binder: Term, context: Context) -> Context:
    """What is known inside the body of a sum or an integral."""
    if isinstance(binder, t.Binder) and binder.domain != t.REALS:
        if isinstance(binder.domain, t.Range | t.Interval):
            return context.assume(t.Within(binder.variable, binder.domain))
    return context


def holds(condition: Term, context: Context) -> bool:
    """Whether a side condition is proved or, failing that, passes every sample."""
    if prove(condition, context):
        return True
    return plausible(condition, context) and judge(Step(condition), context).holds


def is_possible(condition: Term, context: Context) -> bool:
    """Whether there are values that meet the condition as well as the hypotheses."""
    return bool(t.names_in(condition)) and plausible(condition, context.assume(condition))


def strict_sign(term: Term, context: Context) -> Literal[1, -1] | None:
    """+1 or −1 where a scalar is known to be positive or negative."""
    known = sign_of(term, context)
    if known == "positive" or (known != "negative" and holds(term > 0, context)):
        return 1
    return -1 if known == "negative" or holds(term < 0, context) else None


def listing(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
