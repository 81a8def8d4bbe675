"""`assume` comments, which let `derive check` read a sheet's .tex as it reads anyone's notes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from itertools import product

from derivations import terms as t
from derivations.sheet.entries import JudgedStep
from derivations.sheet.typesetter import Typesetter
from derivations.terms import Term

_PROPERTIES = {"simplex": "a probability vector", "integer": "an integer"}
_OF_CHANCE = (t.Probability, t.Moment, t.Density, t.Divergence, t.Entropy)


class Declarer:
    """Says, before each display of one problem, what its steps assume that is not yet said."""

    def __init__(
        self, typesetter: Typesetter, steps: Sequence[JudgedStep], passing: Set[Term]
    ) -> None:
        self._write = typesetter.formula
        self._said: set[str] = set()
        # What held only for a while is the prose's to say: a comment could not take it back.
        self._lasting = frozenset(steps[-1].context.facts if steps else ()) - passing
        self._displayed = {step.step.claim: step.part for step in steps}
        self._families: dict[t.Family, t.Member] = {}
        self._recalled: set[tuple[str, Term]] = set()

    def phrases(self, steps: Sequence[JudgedStep]) -> list[str]:
        found = [phrase for step in steps for phrase in self._of_step(step)]
        new = [phrase for phrase in dict.fromkeys(found) if phrase not in self._said]
        self._said.update(new)
        reminders = [phrase for step in steps for phrase in self._reminders(step)]
        return [*new, *reminders, *self._constant(steps)]

    def _constant(self, steps: Sequence[JudgedStep]) -> Iterator[str]:
        claims = (step.step.claim for step in steps)
        varying = {
            claim.variables
            for claim in claims
            if isinstance(claim, t.Relation) and claim.sign in ("const", "propto")
        }
        if len(varying) == 1:
            names = " or ".join(f"${self._write(name)}$" for name in varying.pop())
            yield f"the constant does not depend on {names}"

    def _reminders(self, step: JudgedStep) -> Iterator[str]:
        """A heading may start afresh, so a part repeats the displayed premises that it uses."""
        claim = step.step.claim
        is_chance = any(isinstance(part, _OF_CHANCE) for part in t.walk(claim))
        random = step.context.dependencies(claim) if is_chance else frozenset()
        for fact in step.context.facts:
            if self._displayed.get(fact, step.part) == step.part or fact not in self._lasting:
                continue
            body = fact.body if isinstance(fact, t.Every) else fact
            is_law = (
                isinstance(body, t.Distributed)
                and not _is_table(body)
                and t.name_of(body.variable) in random
            )
            is_used = isinstance(body, t.Relation) and fact in step.judgement.assumed
            if (is_law or is_used) and (step.part, fact) not in self._recalled:
                self._recalled.add((step.part, fact))
                yield f"${self._write(body)}$"

    def _of_step(self, step: JudgedStep) -> Iterator[str]:
        facts = [f for f in step.context.facts if f in self._lasting and f not in self._displayed]
        for term in (step.step.claim, *facts):
            # A scalar that is random or defined is declared well enough by what is displayed.
            known = step.context.random_names | step.context.definitions.keys()
            parts = (p for p in t.walk(term) if not (p in known and p.is_scalar))
            yield from filter(None, map(self._declaration, parts))
        yield from filter(None, map(self._hypothesis, facts))
        yield from self._tables(step)
        for svd in step.context.of_type(t.TruncatedSvd):
            for side in (svd.left, svd.right):
                yield f"${self._write(side)}$ has orthonormal columns"

    def _tables(self, step: JudgedStep) -> Iterator[str]:
        """What displayed probabilities leave unsaid: all the values, and the independences."""
        labels = [part for part in t.walk(step.step.claim) if isinstance(part, t.Label)]
        earlier: list[t.Variable] = []
        for fact in step.context.of_type(t.Distributed):
            if _is_table(fact) and fact.law == t.MODEL:
                values = fact.distribution.parameters[0]
                yield f"${self._write(fact.variable)} \\in {self._write(values)}$"
                for label, value in product(labels, t.children(values)):
                    if label not in t.children(values):
                        yield f"${self._write(t.Relation(label, '!=', value))}$"
                if others := tuple(name for name in earlier if name not in fact.given):
                    yield f"${self._write(t.Independent((fact.variable,), others, fact.given))}$"
                earlier.append(fact.variable)

    def _declaration(self, part: Term) -> str | None:
        match part:
            case t.Ones(size) if size.is_column:
                return f"{self._in_space(part)} is the vector of ones"
            case t.Symbol(kind="real"):
                return self._in_space(part)
            case t.Member(family, indices) if all(isinstance(i, t.Symbol) for i in indices):
                return self._in_space(self._families.setdefault(family, part))
            case t.Apply(t.Function(name, None)):
                return f"${name}$ acts element-wise"
        return None

    def _in_space(self, part: Term) -> str:
        shape = part.shape
        factors = (f"({size})" if isinstance(size, t.Add) else f"{size}" for size in shape)
        size = f"{shape.rows}" if shape.is_column else r" \times ".join(factors)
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
            case t.Relation() | t.Within() | t.Independent():
                return f"${self._write(fact)}$"
            case t.Random(variable, law=t.MODEL):
                return f"${self._write(variable)}$ is random"
        return None


def _is_table(fact: t.Distributed) -> bool:
    return fact.distribution.name == "table"
