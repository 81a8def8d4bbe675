"""A chain of judged steps from one starting line."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from derivations import terms as t
from derivations.rules import NotApplicable
from derivations.rules.factoring import positive_first
from derivations.rules.moves import Move, listing, outcome
from derivations.rules.substitution import use_equations
from derivations.sheet.entries import Display, JudgedStep, ScriptError
from derivations.sheet.evaluation import numpy_function, to_sympy
from derivations.sheet.notebook import aligned
from derivations.sheet.record import Record, require_well_shaped
from derivations.terms import Relation, Sign, Step, Term, TermLike, build

_SAME: tuple[Sign, ...] = ("=", "iff")
_STRICT: dict[Sign, Sign] = {"<=": "<", ">=": ">", "preceq": "prec", "succeq": "succ"}
# The end of a longer chain is too far from its head, so the result is stated again.
_LINES_IN_VIEW = 3


def _joined(first: Sign, second: Sign) -> Sign | None:
    """The sign between the ends of two links, if one follows."""
    if first in _SAME or second in _SAME or first == second:
        return second if first in _SAME else first
    if _STRICT.get(first, first) == _STRICT.get(second, second):
        return _STRICT.get(first, first)
    return None


class Chain:
    """`head` is where it starts, and `result` the line that it has reached."""

    def __init__(self, record: Record, start: Term) -> None:
        require_well_shaped(start)
        self._record = record
        self.head = self.result = start
        self.steps: list[JudgedStep] = []
        self._sign: Sign = "iff" if isinstance(start, t.Statement) else "="
        self._variables: tuple[t.Variable, ...] = ()

    @property
    def claim(self) -> Relation:
        """What the whole chain shows."""
        return Relation(self.head, self._sign, self.result, self._variables)

    @property
    def reference(self) -> str:
        """The number of its last line, for use in text."""
        if not self.steps:
            raise ScriptError("this derivation has no step to refer to", self.head)
        return rf"\eqref{{{self.steps[-1].label}}}"

    def apply(self, *moves: Move) -> Self:
        """Make each move in turn. One that changes nothing is an error."""
        for move in moves:
            if not isinstance(move, Move):
                raise ScriptError(f"{move!r} is not a rule; make one with @rule", self.result)
            if not self._make(move):
                cause = f"{move.name} does not apply to this line"
                raise ScriptError(cause, self.result, f"{move.name}: {move.description}")
        return self

    def attempt(self, *moves: Move) -> Self:
        """Make those of the moves that change something."""
        for move in moves:
            self._make(move)
        return self

    def use(self, *earlier: Chain) -> Self:
        """Put the results of earlier derivations in place of their heads.

        A derivation that ends in an equation also replaces its left side, once that is assumed.
        """
        for other in earlier:
            if other._sign not in (*_SAME, "const"):
                raise ScriptError("only an equation can be substituted", other.claim)
        # The line that is substituted into must be named too, once it is out of sight.
        resumed: list[Chain] = [self] if self._is_interrupted() else []
        reason = "by " + listing([other.reference for other in (*resumed, *earlier)])
        ends = (other.result for other in earlier)
        solved = {e.left: e.right for e in ends if isinstance(e, Relation) and e.sign == "="}
        rule = use_equations({other.head: other.result for other in earlier} | solved, reason)
        steps = rule.steps(self.result, self._record.context)
        if not steps:
            heads = listing([str(other.head) for other in earlier])
            raise ScriptError(f"this line does not hold {heads}", self.result)
        variables = tuple(
            v for other in earlier if other._sign == "const" for v in other._variables
        )
        claim = Relation(self.result, "const", outcome(steps[0]), variables)
        return self.add(replace(steps[0], claim=claim) if variables else steps[0])

    def equals(self, line: TermLike, reason: str = "") -> Self:
        """A step typed by hand: an equal term, or an equivalent statement."""
        return self._typed("iff" if isinstance(self.result, t.Statement) else "=", line, reason)

    def at_most(self, line: TermLike, reason: str = "") -> Self:
        return self._typed("<=", line, reason)

    def at_least(self, line: TermLike, reason: str = "") -> Self:
        return self._typed(">=", line, reason)

    def implies(self, statement: Term, reason: str = "") -> Self:
        return self._typed("implies", statement, reason)

    def conclude(self) -> Self:
        """Box what the chain shows, and list it among the sheet's results."""
        if not self.steps:
            raise ScriptError("this derivation has no step yet, so nothing to conclude", self.head)
        last = self.steps[-1]
        if isinstance(self.result, t.Statement):
            self._record.box(last, self.result)
            solved = self.result if isinstance(self.result, Relation) else None
            self._record.add_result(self.result, None if solved is None else solved.right)
            return self
        in_view = self._sign == "=" and len(self.steps) <= _LINES_IN_VIEW
        if (not self._is_interrupted() and (in_view or last.step.claim == self.claim)) or len(
            self.steps
        ) == 1:
            self._record.box(last, last.step.claim if len(self.steps) == 1 else self.claim)
        else:
            self.result = positive_first(self.result)
            self.steps.append(self._record.conclude(Step(self.claim, rule="conclude")))
        self._record.add_result(self.claim, self.result if self._sign == "=" else None)
        return self

    def add(self, step: Step) -> Self:
        """Judge and record a step that starts from the current line."""
        claim = step.claim
        if isinstance(claim, t.Definition):
            self.steps.append(self._record.show(step))
            self.result = claim.body
            return self
        assert isinstance(claim, Relation)
        sign = _joined(self._sign, claim.sign)
        if sign is None:
            raise ScriptError(f"a chain with {self._sign} cannot go on with {claim.sign}", claim)
        variables = claim.variables or self._variables
        if self._is_interrupted() and not isinstance(self.head, t.Statement):
            # It is shown from its head again, so that is what the judge must see.
            step = replace(step, claim=Relation(self.head, sign, claim.right, variables))
        self.steps.append(self._record.show(step))
        self.result, self._sign, self._variables = claim.right, sign, variables
        return self

    def _is_interrupted(self) -> bool:
        display: Display | None = self._record.display
        return bool(self.steps) and (display is None or display.steps[-1] is not self.steps[-1])

    def _typed(self, sign: Sign, line: TermLike, reason: str) -> Self:
        return self.add(Step(Relation(self.result, sign, build.as_term(line)), reason))

    def _make(self, move: Move) -> bool:
        try:
            steps = move.steps(self.result, self._record.context)
        except NotApplicable as error:
            raise ScriptError(f"{move.name} does not apply: {error}", self.result) from None
        for step in steps:
            self.add(step)
        return bool(steps)

    def _repr_latex_(self) -> str:
        """In a notebook: every line, with its reason and its verdict."""
        return aligned(self.steps, self._record) if self.steps else self.head._repr_latex_()

    def numpy(self) -> Callable[..., Any]:
        """The result as a NumPy function of keywords; of a solved line, its right side."""
        return numpy_function(self._formula, self._record.context, ())

    def sympy(self) -> Any:
        """The result as a plain SymPy expression; of a solved line, its right side."""
        return to_sympy(self._formula)

    @property
    def _formula(self) -> Term:
        return self.result.right if isinstance(self.result, Relation) else self.result
