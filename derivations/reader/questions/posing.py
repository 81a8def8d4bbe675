"""One formula, read in a scope, as a term with its hypotheses."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.checking import reports
from derivations.reader.checking.claims import Claim, value
from derivations.reader.meaning import Interpreter
from derivations.reader.questions.places import extent, place_of
from derivations.reader.scope import Scope
from derivations.reader.shaping import Problem, View, gather, problems
from derivations.reader.source import (
    Span,
)
from derivations.reader.syntax.chains import Chain, Side
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

_USUALLY_RANDOM = frozenset([*"xyzXYZ", r"\epsilon", r"\varepsilon"])
COMPARISONS = ("=", "<", "<=", ">", ">=")


class QuestionError(Exception):
    """A question cannot be read. `span` is the place, in the text `line`."""

    def __init__(self, cause: str, span: Span | None = None, line: str = "") -> None:
        super().__init__(cause)
        self.cause, self.span, self.line = cause, span, line


@dataclass(frozen=True)
class Question:
    term: Term
    context: t.Context
    guessed: tuple[str, ...] = ()
    """The shapes and readings that nobody stated, in LaTeX."""
    variable: Term | None = None


def pose(
    chain: Chain, scope: Scope, unknown: Side | None = None, solving: bool = False
) -> Question:
    whole = extent([token for side in chain.sides for token in side.tokens])
    try:
        scope.indices |= _unbound_indices(_draft(chain, Interpreter(scope), solving), scope)
        reader = Interpreter(scope)
        draft = _draft(chain, reader, solving)
        wanted = None if unknown is None else value(reader, unknown)
        _introduce(draft, scope)
        related = [] if wanted is None else _related(wanted, scope)
        is_objective = isinstance(wanted, t.Symbol) and not isinstance(draft, t.Statement)
        if isinstance(wanted, t.Symbol) and is_objective:
            # This tells the shapes that it is a scalar, and a function of the variable.
            draft = t.Extremum(draft, wanted, t.REALS, "min")
        problem = _problem(draft, scope, reader.guesses, related)
        _require_understood(problem, wanted)
    except UnreadableError as error:
        raise QuestionError(str(error), reports.place_of(error) or whole) from None
    except RecursionError:
        raise QuestionError("it is nested too deeply", whole) from None
    term = problem.claim
    term = term.body if is_objective and isinstance(term, t.Extremum) else term
    try:
        _ = term.shape
    except t.ShapeError as error:
        place = place_of(error.term, chain.sides) or whole
        raise QuestionError(f"the shapes do not fit: {error}", place) from None
    question = Question(term, problem.context, _guessed(problem))
    _require_variables(question, chain)
    variable = None if wanted is None else _found(wanted, question)
    return question if variable is None else _with_constraints(question, variable)


def _with_constraints(question: Question, variable: Term) -> Question:
    """Ax = b constrains x, and does not define b, where the expression has no use for b."""
    used, facts = question.context.dependencies(question.term), []
    for fact in question.context.facts:
        if isinstance(fact, t.Definition) and isinstance(fact.head, t.Symbol):
            if fact.head not in used and t.names_in(variable) & t.names_in(fact.body):
                fact = t.build.equal(fact.body, fact.head)
        facts.append(fact)
    return replace(question, context=t.Context(tuple(facts)), variable=variable)


def _draft(chain: Chain, reader: Interpreter, solving: bool) -> Term:
    sides, signs = chain.sides, chain.signs
    for sign, *pair in zip(signs, sides, sides[1:], strict=False):
        if not all(side.tokens for side in pair):
            raise QuestionError("a side of this relation is missing", sign.span)
    if signs and not solving and signs[0].name in ("=", ":="):
        name, body = (value(reader, side) for side in sides[:2])
        is_name = isinstance(name, t.Apply) or sides[0].latex.endswith(")")
        if (is_name or drafts.key(name)) and drafts.keys(body) and not drafts.has(name, t.Call):
            sides, signs = sides[1:], signs[1:]
    if not signs:
        return value(reader, sides[0])
    parts = []
    for sign, left, right in zip(signs, sides, sides[1:], strict=False):
        if sign.name not in COMPARISONS:
            raise QuestionError("only =, <, ≤, > and ≥ can be solved", sign.span)
        parts.append(Claim(left, sign.name, right).relation(reader))
    return parts[0] if len(parts) == 1 else t.And(tuple(parts))


def _unbound_indices(draft: Term, scope: Scope) -> set[str]:
    """The c of z_c, where z is an array or has a running index elsewhere, picks an entry too."""
    parts = [part for part in drafts.free_parts(draft) if isinstance(part, t.Variable)]
    indexed = {p.family.name for p in parts if isinstance(p, t.Member) and drafts.is_running(p)}
    tagged = (re.fullmatch(r"(.+)_([a-z])", drafts.key(part)) for part in parts)
    return {
        tag[2]
        for tag in tagged
        if tag
        and not scope.get(tag[0]).introduced
        and (tag[1] in indexed or scope.is_array(tag[1]))
    }


def _introduce(draft: Term, scope: Scope) -> None:
    """In a question no letter hides a dependence, and constants are not random."""
    variables = [part for part in drafts.free_parts(draft) if isinstance(part, t.Variable)]
    for variable in variables:
        scope.record(drafts.key(variable)).introduced = True
    if not drafts.has(draft, t.Moment) or any(map(scope.is_random, variables)):
        return
    stated = (fact.statement for v in variables for fact in scope.about(v).facts)
    averaged = {
        key for s in stated for m in t.walk(s) if isinstance(m, t.Moment) for key in drafts.keys(m)
    }
    for variable in dict.fromkeys(variables):
        key = drafts.key(variable)
        is_meant = key in averaged if averaged else drafts.bare_letter(key) in _USUALLY_RANDOM
        if is_meant and not scope.is_defined(variable):
            scope.add(t.Random(variable), None, () if averaged else (f"{key} is random",))


def _related(variable: Term, scope: Scope) -> list[Term]:
    """The names in what is said of the variable. Without them a constraint would be left out."""
    letters = {drafts.letter_of(part) for part in drafts.free_parts(variable)}
    facts = (fact for known in scope.names.values() for fact in (*known.facts, *known.definitions))
    named = ([*drafts.free_parts(fact.statement)] for fact in facts)
    found = (part for parts in named if letters & {*map(drafts.letter_of, parts)} for part in parts)
    return [part for part in dict.fromkeys(found) if isinstance(part, t.Variable)]


def _problem(draft: Term, scope: Scope, guesses: Sequence[str], related: list[Term]) -> Problem:
    """With the definitions of earlier sections too, if the question rests on one."""
    whole = t.Add((draft, *related))
    gathered = gather(whole, scope, View())
    if "earlier" in gathered.unused:
        gathered = gather(whole, scope, View(earlier=True))
    gathered.claim = t.children(gathered.claim)[0]
    gathered.guesses[:0] = guesses
    return next(problems(gathered))


def _require_understood(problem: Problem, variable: Term | None) -> None:
    """An optimum that ignored a constraint would be wrong."""
    if variable is None:
        return
    if any("left out" in guess for guess in problem.draft.guesses):
        raise QuestionError("the shapes in a hypothesis do not fit those of the expression")
    for key in drafts.keys(variable):
        if doubt := problem.draft.scope.get(key).doubt:
            raise QuestionError(f"what is said of {key} was not understood: {doubt}")


def _guessed(problem: Problem) -> tuple[str, ...]:
    declared = [name for key, name in problem.names.items() if problem.is_declared(key)]
    letters = {drafts.letter_of(name) for name in declared}
    shapes = [s for s in problem.shapes if s.partition(" ")[0].removesuffix("_i") not in letters]
    return (*shapes, *map(_in_words, problem.draft.guesses))


def _in_words(guess: str) -> str:
    words = (
        w if set(w) & set("\\_^{") else rf"\text{{{w}}}" for w in guess.replace("$", "").split()
    )
    return r"\ ".join(words)


def unknowns(question: Question) -> list[t.Symbol | t.Family]:
    names = question.context.dependencies(question.term)
    return [n for n in names if not isinstance(n, t.Function) and getattr(n, "kind", "") != "index"]


def _found(wanted: Term, question: Question) -> Term | None:
    """The variable of the question that is written like a draft."""
    if isinstance(wanted, t.Pow):
        base = _found(wanted.base, question)
        return None if base is None else replace(wanted, base=base)
    if not isinstance(wanted, t.Variable):
        return None
    written = drafts.without_font(drafts.label(wanted))
    for name in unknowns(question):
        variable: Term = name if isinstance(name, t.Symbol) else t.ZERO
        if isinstance(name, t.Family) and isinstance(wanted, t.Member):
            indices = (
                t.Symbol(i.name, kind="index") if isinstance(i, t.Symbol) else i
                for i in wanted.indices
            )
            variable = t.Member(name, tuple(indices))
        if drafts.without_font(str(variable)) == written:
            return variable
    return None


def _require_variables(question: Question, chain: Chain) -> None:
    """A derivative by a letter that is nowhere else is a slip of the pen, and not zero."""
    for part in t.walk(question.term):
        if not isinstance(part, t.Derivative) or isinstance(part.body, t.Derivative):
            continue
        owner = part.variable.base if isinstance(part.variable, t.Entry) else part.variable
        names = question.context.dependencies(part.body)
        letter = t.name_of(t.build.as_variable(owner)).name
        if not drafts.has(part.body, t.Probability, t.Moment) and letter not in {
            n.name for n in names
        }:
            has = ", ".join(sorted(n.name for n in names if getattr(n, "kind", "real") == "real"))
            cause = f"{part.variable} is not a variable of {part.body}; it has {has or 'none'}"
            raise QuestionError(cause, place_of(part.variable, chain.sides))
