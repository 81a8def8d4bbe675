"""An expression with its `--assume` phrases."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.reader.checking import premises
from derivations.reader.checking.claims import Claim
from derivations.reader.checking.document import Walk
from derivations.reader.meaning import Interpreter
from derivations.reader.passages import Sentence
from derivations.reader.questions.blanks import cut_marks
from derivations.reader.questions.places import extent
from derivations.reader.questions.posing import COMPARISONS, Question, QuestionError, pose, unknowns
from derivations.reader.scope import Fact, Scope
from derivations.reader.source import (
    Assume,
    Formula,
    Span,
    Unreadable,
    read_expression,
    read_phrase,
    read_text,
)
from derivations.reader.syntax.chains import Chain, Side, chains
from derivations.reader.syntax.tree import UnreadableError

_VARIED_PI = re.compile(
    r"\\pi *(\\in\b|[<>]|\\[lg]eq?\b)|(\\partial|\\nabla_\{?|1 *-) *\\pi(?![_(^])"
)
_LINE_END = re.compile(r"\r\n?|\n")
_PRIMED_FACTOR = re.compile(r"[A-Z)}]' *[A-Za-z(\\]|[a-z]' *[A-Z]")
_TRANSPOSED = re.compile(r"\^\{?(\\math\w+\{)?(T|\\top|\\intercal)")


@dataclass(frozen=True)
class _Habits:
    """What a prime and π mean, which a document would show by its other formulas."""

    primes_transpose: bool
    varies_pi: bool

    @classmethod
    def of(cls, expression: str, assume: Sequence[str], variable: str | None) -> _Habits:
        is_primed = _PRIMED_FACTOR.search(expression) and not _TRANSPOSED.search(expression)
        is_varied = any(map(_VARIED_PI.search, (expression, *assume)))
        return cls(bool(is_primed), is_varied or variable == r"\pi")


def read_question(
    expression: str, assume: Sequence[str] = (), variable: str | None = None, solving: bool = False
) -> Question:
    """Unless `solving`, a name before the expression, as in f(w) = …, is passed over."""
    texts = {"expression": expression, "variable": variable or ""}
    texts |= {f"--assume {number}": phrase for number, phrase in enumerate(assume, 1)}
    try:
        for name, text in texts.items():
            _require_closed_braces(text, name)
        chain = _chain(expression, "expression")
        unknown = None if variable is None else _chain(variable, "variable").sides[0]
        phrases = [(phrase, name) for name, phrase in texts.items() if name.startswith("--")]
        habits = _Habits.of(expression, assume, variable)
        question = pose(chain, _scope(phrases, habits), unknown, solving)
        if (shape := _unstated_array(question, unknown)) is not None:
            question = pose(
                chain, _scope([*phrases, (shape, "variable")], habits), unknown, solving
            )
        idle = _idle(phrases, habits)
        ignored = (rf"\text{{nothing from {name}, which was not understood}}" for name in idle)
        question = replace(question, guessed=(*question.guessed, *ignored))
        if unknown is not None and question.variable is None:
            names = sorted({name.name for name in unknowns(question)})
            cause = f"{unknown.latex} is not a variable of the expression"
            raise QuestionError(
                f"{cause}; it has {', '.join(names) or 'none'}", extent(unknown.tokens)
            )
        return question
    except QuestionError as error:
        if error.span is not None:
            lines = _LINE_END.split(texts.get(error.span.file, ""))
            error.line = "".join(lines[error.span.line - 1 : error.span.line])
        # Only documents have a preamble.
        error.cause = error.cause.replace("pass its definition with --preamble", "write it out")
        raise


def _require_closed_braces(text: str, name: str) -> None:
    """A document's reader closes them at the end of the formula, which may be the wrong place."""
    opened: list[Span] = []
    for number, line in enumerate(_LINE_END.split(text), 1):
        for token in re.finditer(r"\\.|[{}]", line):
            span = Span(name, None, number, *token.span())
            if token[0] == "{":
                opened.append(span)
            elif token[0] == "}" and not opened:
                raise QuestionError("this brace closes nothing", span)
            elif token[0] == "}":
                opened.pop()
    if opened:
        raise QuestionError("this brace is never closed", opened[-1])


def _chain(text: str, name: str) -> Chain:
    formula = read_expression(text, name=name)
    if isinstance(formula, Unreadable):
        raise QuestionError(formula.reason, formula.span)
    found = chains(formula.tokens)
    if not found:
        raise QuestionError(f"the {name} holds no formula", formula.span)
    if len(found) > 1 or found[0].lead or found[0].trail.strip():
        place = extent(found[-1].sides[0].tokens) if len(found) > 1 else extent(formula.tokens)
        raise QuestionError("give one formula, and put each condition in an --assume", place)
    cut_marks(found[0])
    return found[0]


def _scope(phrases: Sequence[tuple[str, str]], habits: _Habits) -> Scope:
    assumptions = [read_phrase(phrase, name=name) for phrase, name in phrases]
    for piece in (piece for assumption in assumptions for piece in assumption.pieces):
        if isinstance(piece, Unreadable):
            raise QuestionError(piece.reason, piece.span)
        for chain in chains(piece.tokens) if isinstance(piece, Formula) else ():
            for side in (side for side in chain.sides if side.tokens):
                try:
                    _ = side.tree
                except UnreadableError as error:
                    at = min(error.at or 0, len(side.tokens) - 1)
                    raise QuestionError(str(error), side.tokens[at].span) from None
    walk = _blank_walk(assumptions, habits)
    for passage in walk.assumptions:
        before = _facts(walk.scope)
        walk.read(passage, [])
        if isinstance(passage, Sentence) and _facts(walk.scope) == before:
            for slot in passage.slots:
                _suppose(slot.chain, walk.scope)
    return walk.scope


def _blank_walk(assumptions: Sequence[Assume], habits: _Habits) -> Walk:
    walk = Walk(read_text("", "expression.tex"), assumptions)
    walk.scope.primes_transpose = habits.primes_transpose
    if habits.varies_pi:
        walk.scope.record(r"\pi").introduced = True
    return walk


def _facts(scope: Scope) -> set[Fact]:
    return {fact for known in scope.names.values() for fact in (*known.facts, *known.definitions)}


def _suppose(chain: Chain, scope: Scope) -> None:
    """A document may leave Σₖ yₖ = 1 to convention, but a question has only its hypotheses."""
    for sign, left, right in zip(chain.signs, chain.sides, chain.sides[1:], strict=False):
        if sign.name in COMPARISONS:
            with suppress(UnreadableError):
                relation = Claim(left, sign.name, right).relation(Interpreter(scope))
                premises.suppose(scope, relation, None, ())


def _idle(phrases: Sequence[tuple[str, str]], habits: _Habits) -> Iterator[str]:
    """Which of the phrases leave no trace."""
    for phrase, name in phrases:
        known = _scope([(phrase, name)], habits).names.values()
        if not any(
            each.facts or each.definitions or each.form or each.size or each.role for each in known
        ):
            yield name


def _unstated_array(question: Question, unknown: Side | None) -> str | None:
    """The declaration that is meant where w is asked for and only its entries are written."""
    asked = {str(p.variable) for p in t.walk(question.term) if isinstance(p, t.Derivative)}
    asked |= set() if unknown is None else {unknown.latex}
    for name in sorted(unknowns(question), key=lambda name: name.name):
        if isinstance(name, t.Family) and name.name in asked and name.size.is_scalar:
            return (
                rf"${name.name} \in \mathbb{{R}}^{{"
                + r" \times ".join(map(str, name.counts))
                + "}$"
            )
    return None
