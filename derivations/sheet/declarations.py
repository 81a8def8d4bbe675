"""`assume` comments, which let `derive check` read a sheet's .tex as it reads anyone's notes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

from derivations import terms as t
from derivations.sheet.entries import JudgedStep
from derivations.sheet.typesetter import Typesetter
from derivations.terms import Term

_PROPERTIES = {"simplex": "a probability vector", "integer": "an integer"}


class Declarer:
    """Says, before each display of one problem, what its steps assume that is not yet said."""

    def __init__(
        self, typesetter: Typesetter, steps: Sequence[JudgedStep], passing: Set[Term]
    ) -> None:
        self._write = typesetter.formula
        self._said: set[str] = set()
        # What held only for a while is the prose's to say: a comment could not take it back.
        self._lasting = frozenset(steps[-1].context.facts if steps else ()) - passing
        self._displayed = frozenset(step.step.claim for step in steps)

    def phrases(self, steps: Sequence[JudgedStep]) -> list[str]:
        found = [phrase for step in steps for phrase in self._of_step(step)]
        new = [phrase for phrase in dict.fromkeys(found) if phrase not in self._said]
        self._said.update(new)
        return new

    def _of_step(self, step: JudgedStep) -> Iterator[str]:
        facts = [f for f in step.context.facts if f in self._lasting and f not in self._displayed]
        for term in (step.step.claim, *facts):
            # A scalar that is random or defined is declared well enough by what is displayed.
            known = step.context.random_names | step.context.definitions.keys()
            parts = (p for p in t.walk(term) if not (p in known and p.is_scalar))
            yield from filter(None, map(self._declaration, parts))
        yield from filter(None, map(self._hypothesis, facts))

    def _declaration(self, part: Term) -> str | None:
        match part:
            case t.Ones(size) if size.is_column:
                return f"{self._in_space(part)} is the vector of ones"
            case t.Symbol(kind="real") | t.Member() if not _has_literal_index(part):
                return self._in_space(part)
            case t.Apply(t.Function(name, None)):
                return f"${name}$ acts element-wise"
        return None

    def _in_space(self, part: Term) -> str:
        rows, columns = shape = part.shape
        size = f"{rows}" if shape.is_column else rf"{rows} \times {columns}"
        return rf"${self._write(part)} \in \mathbb{{R}}{'' if shape.is_scalar else f'^{{{size}}}'}$"

    def _hypothesis(self, fact: Term) -> str | None:
        match fact:
            case t.Every(body):
                return self._hypothesis(body)
            case t.Property(subject, name):
                verb = "has" if name.endswith(("rank", "columns")) else "is"
                words = _PROPERTIES.get(name, name.replace("_", " "))
                return f"${self._write(subject)}$ {verb} {words}"
            case t.Definition(head, body):
                return f"${self._write(head)} := {self._write(body)}$"
            case t.Relation() | t.Within():
                return f"${self._write(fact)}$"
            case t.Random(variable, law=t.MODEL):
                return f"${self._write(variable)}$ is random"
        return None


def _has_literal_index(part: Term) -> bool:
    return isinstance(part, t.Member) and not all(isinstance(i, t.Symbol) for i in part.indices)
