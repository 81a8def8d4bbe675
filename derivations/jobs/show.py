"""`derive show` as a Python function."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derivations import terms as t
from derivations.jobs import limits
from derivations.numeric.export import numpy_source
from derivations.reader.questions import QuestionError, read_question
from derivations.sheet.entries import ScriptError
from derivations.sheet.questions import Answer, Task, answer

__all__ = ["QuestionError", "Shown", "derive", "show"]


@dataclass(frozen=True)
class Shown:
    """A derivation, as far as it got."""

    answer: Answer
    guessed: tuple[str, ...] = ()
    """The shapes that were not stated, in LaTeX."""

    @property
    def result(self) -> str | None:
        """In LaTeX; None unless the derivation is complete and the judge passed it."""
        return None if self.answer.value is None else str(self.answer.value)

    @property
    def assumed(self) -> tuple[str, ...]:
        """All that the result rests on and that was not stated, in LaTeX."""
        return (*self.guessed, *map(str, self.answer.assumed))

    @property
    def numpy(self) -> str | None:
        """A module that defines `result(...)`. Several solutions come as an array."""
        value = self.answer.value
        if isinstance(value, t.Or):
            roots = [p.right for p in value.parts if isinstance(p, t.Relation) and p.sign == "="]
            value = t.build.column(*roots) if len(roots) == len(value.parts) else None
        if value is None or isinstance(value, t.Statement):
            return None
        return numpy_source(value, self.answer.context)


def show(
    expression: str,
    *,
    assume: Sequence[str] = (),
    solve: str | None = None,
    minimize: str | None = None,
    maximize: str | None = None,
) -> Shown:
    """Work out a LaTeX expression, or solve, minimise or maximise it in one variable.

    Raises QuestionError, with the place, for input that cannot be read or is ill-shaped.
    """
    options: dict[Task, str | None] = {"solve": solve, "min": minimize, "max": maximize}
    chosen = [(task, name) for task, name in options.items() if name is not None]
    if len(chosen) > 1:
        raise QuestionError("give only one of --solve, --minimize and --maximize")
    task: Task
    task, name = chosen[0] if chosen else ("work out", None)
    phrases = (assume,) if isinstance(assume, str) else tuple(assume)
    question = read_question(expression, phrases, name, solving=task == "solve")
    line, variable = question.term, question.variable
    if isinstance(line, t.Statement) and task == "work out":
        task, variable = "solve", _only_unknown(line)
    elif isinstance(line, t.Statement) != (task == "solve"):
        wanted = "an equation or an inequality" if task == "solve" else "a term with no = sign"
        raise QuestionError(f"{'--solve' if task == 'solve' else 'an objective'} needs {wanted}")
    elif task in ("min", "max") and not line.is_scalar:
        shape = t.shapes.describe(line.shape)
        raise QuestionError(f"an objective must be a scalar, and this is {shape}")
    return Shown(derive(line, question.context, task, variable), question.guessed)


def derive(
    line: t.Term, context: t.Context, task: Task = "work out", variable: t.Term | None = None
) -> Answer:
    """The answer, or a failure if the work exceeds its limits."""
    try:
        with limits.cpu_limit(limits.STALL_SECONDS):
            return answer(line, context, task, variable)
    except limits.Stalled:
        cause = f"no result was reached in {limits.STALL_SECONDS} s; name some of its parts"
    except RecursionError:
        cause = "it is nested too deeply; name some of its parts"
    except Exception as error:  # A fault of ours at one question mark must not cost the others.
        cause = f"a bug in derive ({type(error).__name__}: {str(error)[:200]})"
    return Answer((), (), context, (), failure=ScriptError(cause))


def _only_unknown(line: t.Term) -> t.Symbol:
    names = [n for n in t.names_in(line) if isinstance(n, t.Symbol) and n.kind == "real"]
    if len(names) != 1:
        raise QuestionError("say with --solve which variable to solve this for")
    return names[0]
