"""What is to be derived: one expression with its hypotheses, or each `= ?` of a document."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.checking import premises, reports
from derivations.reader.checking.claims import Claim, value
from derivations.reader.checking.document import LOOKAHEAD, Walk
from derivations.reader.meaning import Interpreter
from derivations.reader.passages import Sentence
from derivations.reader.scope import Fact, Scope
from derivations.reader.shaping import Problem, View, gather, problems
from derivations.reader.source import (
    Formula,
    Source,
    Span,
    Token,
    Unreadable,
    read_expression,
    read_phrase,
    read_text,
    spell,
)
from derivations.reader.syntax.chains import Chain, Side, chains
from derivations.reader.syntax.tree import Node, UnreadableError
from derivations.terms import Term
from derivations.terms.notation import GREEK

_BLANK = re.compile(r"\{? ?\?+ ?\}?")
_USUALLY_RANDOM = frozenset([*"xyzXYZ", r"\epsilon", r"\varepsilon"])
_COMPARISONS = ("=", "<", "<=", ">", ">=")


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


@dataclass(frozen=True)
class Blank:
    """The question mark of a `= ?`, and what stands before it."""

    span: Span
    question: Question | QuestionError


def read_question(
    expression: str, assume: Sequence[str] = (), variable: str | None = None, solving: bool = False
) -> Question:
    """Unless `solving`, a name before the expression, as in f(w) = …, is passed over."""
    texts = {"expression": expression, "variable": variable or ""}
    texts |= {f"--assume {number}": phrase for number, phrase in enumerate(assume, 1)}
    try:
        chain = _chain(expression, "expression")
        unknown = None if variable is None else _chain(variable, "variable").sides[0]
        phrases = [(phrase, name) for name, phrase in texts.items() if name.startswith("--")]
        question = _read(chain, _scope(phrases), unknown, solving)
        if (shape := _unstated_array(question, unknown)) is not None:
            question = _read(chain, _scope([*phrases, (shape, "variable")]), unknown, solving)
        ignored = (
            rf"\text{{nothing from {name}, which was not understood}}" for name in _idle(phrases)
        )
        question = replace(question, guessed=(*question.guessed, *ignored))
        if unknown is not None and question.variable is None:
            names = sorted({name.name for name in _unknowns(question)})
            cause = f"{unknown.latex} is not a variable of the expression"
            raise QuestionError(
                f"{cause}; it has {', '.join(names) or 'none'}", _extent(unknown.tokens)
            )
        return question
    except QuestionError as error:
        if error.span is not None:
            lines = re.split(r"\r\n?|\n", texts.get(error.span.file, ""))
            error.line = "".join(lines[error.span.line - 1 : error.span.line])
        raise


def blanks(source: Source) -> Iterator[Blank]:
    """Each `= ?`, read with all that the document has said up to the end of its sentence."""
    walk = Walk(source, ())
    sentences = (each for each in walk.passages if isinstance(each, Sentence))
    asked = {id(each): [b for slot in each.slots for b in _cut(slot.chain)] for each in sentences}
    remaining = sum(map(len, asked.values()))
    for at, passage in enumerate(walk.passages):
        if not remaining:
            return
        walk.read(passage, walk.passages[at + 1 : at + 1 + LOOKAHEAD])
        for left, mark in asked.get(id(passage), ()):
            remaining -= 1
            try:
                yield Blank(mark, _read(Chain([left]), walk.scope))
            except QuestionError as error:
                yield Blank(mark, error)


def _cut(chain: Chain) -> list[tuple[Side, Span]]:
    """Take the question marks out of a chain, so that they do not pass for lost definitions."""
    found, place = [], 0
    while place < len(chain.signs):
        side = chain.sides[place + 1]
        if chain.signs[place].name == "=" and _BLANK.fullmatch(side.latex):
            found.append((chain.sides[place], side.tokens[0].span.through(side.tokens[-1].span)))
            del chain.signs[place], chain.sides[place + 1]
        else:
            place += 1
    return found


def _chain(text: str, name: str) -> Chain:
    formula = read_expression(text, name=name)
    if isinstance(formula, Unreadable):
        raise QuestionError(formula.reason, formula.span)
    found = chains(formula.tokens)
    if not found:
        raise QuestionError(f"the {name} holds no formula", formula.span)
    if len(found) > 1 or found[0].lead or found[0].trail.strip():
        place = _extent(found[-1].sides[0].tokens) if len(found) > 1 else _extent(formula.tokens)
        raise QuestionError("give one formula, and put each condition in an --assume", place)
    _cut(found[0])
    return found[0]


def _scope(phrases: Sequence[tuple[str, str]]) -> Scope:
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
    walk = Walk(read_text("", "expression.tex"), assumptions)
    for passage in walk.assumptions:
        before = _facts(walk.scope)
        walk.read(passage, [])
        if isinstance(passage, Sentence) and _facts(walk.scope) == before:
            for slot in passage.slots:
                _suppose(slot.chain, walk.scope)
    return walk.scope


def _facts(scope: Scope) -> set[Fact]:
    return {fact for known in scope.names.values() for fact in (*known.facts, *known.definitions)}


def _suppose(chain: Chain, scope: Scope) -> None:
    """A document may leave Σₖ yₖ = 1 to convention, but a question has only its hypotheses."""
    for sign, left, right in zip(chain.signs, chain.sides, chain.sides[1:], strict=False):
        if sign.name in _COMPARISONS:
            with suppress(UnreadableError):
                relation = Claim(left, sign.name, right).relation(Interpreter(scope))
                premises.suppose(scope, relation, None, ())


def _idle(phrases: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Which of the phrases leave no trace."""
    for phrase, name in phrases:
        known = _scope([(phrase, name)]).names.values()
        if not any(
            each.facts or each.definitions or each.form or each.size or each.role for each in known
        ):
            yield name


def _read(
    chain: Chain, scope: Scope, unknown: Side | None = None, solving: bool = False
) -> Question:
    whole = _extent([token for side in chain.sides for token in side.tokens])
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
        place = _place_of(error.term, chain.sides) or whole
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
        if sign.name not in _COMPARISONS:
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


def _unknowns(question: Question) -> list[t.Symbol | t.Family]:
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
    for name in _unknowns(question):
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


def _unstated_array(question: Question, unknown: Side | None) -> str | None:
    """The declaration that is meant where w is asked for and only its entries are written."""
    asked = {str(p.variable) for p in t.walk(question.term) if isinstance(p, t.Derivative)}
    asked |= set() if unknown is None else {unknown.latex}
    for name in sorted(_unknowns(question), key=lambda name: name.name):
        if isinstance(name, t.Family) and name.name in asked and name.size.is_scalar:
            return (
                rf"${name.name} \in \mathbb{{R}}^{{"
                + r" \times ".join(map(str, name.counts))
                + "}$"
            )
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
            raise QuestionError(cause, _place_of(part.variable, chain.sides))


def _extent(tokens: Sequence[Token]) -> Span | None:
    span = tokens[0].span if tokens else None
    for token in tokens:
        span = span and span.through(token.span)
    return span


def _letters(latex: str) -> Counter[str]:
    latex = re.sub(r"\\(operatorname|mathrm|text)\*?\{[^}]*\}|_\{?F\b", "", latex)
    words = re.findall(r"\\[A-Za-z]+|[A-Za-z]", latex)
    return Counter(word for word in words if len(word) == 1 or word[1:] in GREEK)


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for part in node.parts:
        yield from _nodes(part)


def _place_of(part: Term, sides: Sequence[Side]) -> Span | None:
    """The shortest stretch of the source that has all the letters of a term."""
    letters = _letters(str(part))
    stretches = (side.tokens[n.start : n.stop] for side in sides for n in _nodes(side.tree))
    fitting = (tokens for tokens in stretches if tokens and letters <= _letters(spell(tokens)))
    return _extent(min(fitting, key=len, default=()))
