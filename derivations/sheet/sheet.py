"""The sheet that a script writes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from string import ascii_lowercase
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from derivations import terms as t
from derivations.rules import NotApplicable
from derivations.rules.backpropagation import adjoint, adjoint_definitions, backward_pass
from derivations.rules.moves import outcome
from derivations.sheet.derivation import Derivation
from derivations.sheet.entries import Check, Prose, ScriptError, Task
from derivations.sheet.evaluation import numpy_function
from derivations.sheet.record import require_well_shaped
from derivations.sheet.style import Style
from derivations.sheet.symbols import Declarations
from derivations.terms import Context, Step, Term, TermLike, build
from derivations.terms.notation import latex_name
from render import Algorithm, Figure, Graph, Heading, Plot, prose


class Sheet(Declarations):
    """Problems with their statements and derivations. Text takes formulas between dollar signs."""

    def __init__(self, title: str, name: str | None = None, style: Style | None = None) -> None:
        """`name` names the files; by default the script's name does."""
        super().__init__()
        self.title, self.name, self.style = title, name, style or Style()
        self._problems = self._parts = 0
        self._problem = "1"

    def problem(self, title: str, points: float | None = None, name: str | None = None) -> None:
        """Start afresh, with no symbols or hypotheses. Problems are numbered unless named."""
        if name is not None and not re.fullmatch(r"[A-Za-z0-9]+", name):
            raise ScriptError(f"a problem's name is letters and digits, not {name!r}")
        self._problems += name is None
        self._problem, self._parts = name or str(self._problems), 0
        self._declared.clear()
        record = self.record
        record.context, record.part = Context(), self._problem
        record.first_step_of_problem = len(record.steps)
        opening = name.capitalize() if name else f"Problem {self._problem}"
        record.entries.append(Heading(prose(f"{opening}: {title}"), 1, points))

    def part(self, title: str, question: str = "", points: float | None = None) -> None:
        """Start part (a), (b), … of the problem, keeping what is known so far."""
        letter = ascii_lowercase[self._parts % 26] * (self._parts // 26 + 1)
        self._parts += 1
        self.record.divided_problems.add(self._problem)
        self.record.part = self._problem + letter
        self.record.entries.append(Heading(prose(f"({letter}) {title}"), 2, points))
        if question:
            with self.statement():
                self.text(question)

    @contextmanager
    def statement(self) -> Iterator[None]:
        """What is written inside belongs to the problem, not to its solution."""
        entries = self.record.entries
        if not (entries and isinstance(task := entries[-1], Task)):
            entries.append(task := Task())
        self.record.task = task
        try:
            yield
        finally:
            self.record.task = None

    @contextmanager
    def assuming(self, *facts: Term) -> Iterator[None]:
        """Hypotheses, and any definitions made inside, that hold only inside."""
        before = self.record.context
        self.assume(*facts)
        try:
            yield
        finally:
            self.record.passing.update(set(self.record.context.facts) - set(before.facts))
            self.record.context = before

    def text(self, text: str) -> None:
        self.record.write(text)

    def premise(self, fact: Term, reason: str = "") -> None:
        """Assume a fact and display it."""
        self.assume(fact)
        self.record.show(Step(build.as_term(fact), reason, role="premise"))

    def cite(self, claim: Term, source: str) -> Derivation:
        """Display a theorem that is not derived here. It is sampled all the same."""
        if not isinstance(claim, t.Relation):
            raise ScriptError("only an equation or an inequality can be cited", claim)
        return Derivation(self.record, claim.left).add(Step(claim, source, role="cited"))

    def derive(self, start: TermLike) -> Derivation:
        """Start a chain from a term, an equation or an inequality."""
        return Derivation(self.record, build.as_term(start))

    def recall(self, head: Term) -> Derivation:
        """The problem's latest chain of equations from this head, to `use` or to go on from."""
        chain: Derivation | None = None
        running = False
        for judged in self.record.steps[self.record.first_step_of_problem :]:
            match judged.step.claim:
                case t.Relation(left, "=", right) | t.Definition(left, right):
                    if left == head:
                        chain = Derivation(self.record, head)
                    running = left == head or (
                        running and chain is not None and left == chain.result
                    )
                    if running and chain is not None:
                        chain.steps.append(judged)
                        chain.result = right
                case _:
                    running = False
        if chain is None:
            raise ScriptError("no equation of this problem has this left side", head)
        return chain

    def let(self, name: str | Term, body: TermLike, of: Sequence[Term] = ()) -> Derivation:
        """Define a name, or a function `of` some symbols, and start a chain from the definition.

        In place of a name it takes a declared symbol or a member of a family. The chain's `head`
        is what was defined.
        """
        body = build.as_term(body)
        require_well_shaped(body)
        head = name
        if isinstance(head, str):
            named = latex_name(head)
            head = (
                self._declare(t.Function(named, body.shape))(*of)
                if of
                else self._declare(t.Symbol(named, body.shape))
            )
        if not isinstance(head, t.Variable | t.Apply):
            raise ScriptError("only a name can be defined", head)
        context = self.record.context
        if t.name_of(head) in context.dependencies(body):
            raise ScriptError(f"the definition of {head} is circular", body)
        earlier = context.definitions.get(t.name_of(head))
        definition = t.Definition(head, body)
        require_well_shaped(definition)
        kept = tuple(fact for fact in context.facts if fact != earlier)
        self.record.context = Context((*kept, definition))
        return Derivation(self.record, head).add(Step(definition, role="definition"))

    @overload
    def define(self, name: str | t.Symbol, body: TermLike) -> t.Symbol: ...
    @overload
    def define(self, name: Term, body: TermLike) -> Term: ...
    def define(self, name: str | Term, body: TermLike) -> Term:
        """Define a name, display the definition, and return the symbol."""
        return self.let(name, body).head

    def define_function(self, name: str, of: Sequence[Term], body: TermLike) -> t.Function:
        head = self.let(name, body, of).head
        if not isinstance(head, t.Apply):
            raise ScriptError(f"the function {name} needs at least one argument")
        return head.function

    def svd(self, matrix: Term, rank: Term, names: str) -> tuple[t.Symbol, t.Symbol, t.Symbol]:
        """Name the leading left singular vectors, singular values and right singular vectors."""
        (rows, columns), (left, values, right) = matrix.shape, names.split()
        triplet = (
            self.matrix(left, rows, rank),
            self.matrix(values, rank, rank),
            self.matrix(right, columns, rank),
        )
        self.assume(fact := t.TruncatedSvd(matrix, *triplet))
        self.record.show(Step(fact, role="definition"))
        return triplet

    def backpropagate(
        self, loss: Term, parameters: Sequence[t.Symbol], given: Sequence[t.Symbol] = ()
    ) -> dict[t.Symbol, Term]:
        """The backward pass, from the loss or from the derivatives by `given`, to the parameters.

        It returns the rule for each derivative, keyed by the name that it gets: W̄ for W.
        """
        if not isinstance(loss, t.Symbol) or not loss.is_scalar:
            raise ScriptError("the loss must be a defined scalar", loss)
        record = self.record
        bars = adjoint_definitions(loss, record.context)
        if not bars:
            raise ScriptError("the loss must be defined in terms of other symbols", loss)
        record.context = record.context.assume(*bars)
        record.adjoints.update({bar.head: bar.body for bar in bars})
        computed = [adjoint(s) for s in record.context.definitions if isinstance(s, t.Symbol)]
        example = next((bar for bar in reversed(bars) if bar.head in computed), bars[-1])
        explanation = f"A bar marks the gradient of the loss in a variable, as in ${example}$."
        record.entries.append(Prose(explanation, explains_bars=True))
        self.text(
            "Going through the graph backwards, each variable collects one term from each arrow "
            "that leaves it:"
        )
        try:
            steps = list(backward_pass(loss, parameters, given, record.context))
        except NotApplicable as error:
            raise ScriptError(f"backpropagate does not apply: {error}", loss) from None
        rules: dict[t.Symbol, Term] = {}
        for step in steps:
            judged = record.show(step)
            assert isinstance(step.claim, t.Relation) and isinstance(step.claim.left, t.Symbol)
            rules[step.claim.left] = outcome(step)
            record.add_result(step.claim, outcome(step))
            if step.claim.left in map(adjoint, parameters):
                record.box(judged, step.claim)
        return rules

    def figure(self, content: Plot | Graph, caption: str) -> None:
        record = self.record
        number = sum(isinstance(entry, Figure) for entry in record.entries) + 1
        record.entries.append(Figure(f"figure-{number}", content, prose(caption)))

    def algorithm(
        self, function: Callable[..., object], caption: str, names: Mapping[str, str] | None = None
    ) -> None:
        """Typeset a NumPy function. `names` gives LaTeX for Python names that need it."""
        self.record.entries.append(Algorithm(function, prose(caption), names or {}))

    def numpy(self, term: Term, inputs: Sequence[Term] = ()) -> Callable[..., Any]:
        """A term as a NumPy function of keywords, such as `sigma` and `W_2`; it ignores extras.

        Definitions are worked out, apart from those of `inputs`.
        """
        return numpy_function(term, self.record.context, inputs)

    def check(
        self, route: str, derived: ArrayLike, reference: ArrayLike, tolerance: float = 1e-9
    ) -> None:
        """Compare a result with values that NumPy found by another `route`.

        No entry may differ by more than `tolerance` times the largest reference entry.
        """
        ours, theirs = (np.asarray(values, dtype=float) for values in (derived, reference))
        if ours.shape != theirs.shape or not ours.size:
            raise ScriptError(f"a check compares arrays of shapes {ours.shape} and {theirs.shape}")
        error, scale = np.max(np.abs(ours - theirs)), np.max(np.abs(theirs))
        if not error <= tolerance * scale < np.inf:
            cause = f"the result is off by {error:.3g} where the values reach {scale:.3g}"
            raise ScriptError(f"the NumPy check failed: {cause}", None, route)
        self.record.checks.append(Check(self.record.part, route, tolerance))
