"""What a term depends on, through definitions and through the probability model."""

from __future__ import annotations

from collections.abc import Iterable

from derivations import terms as t
from derivations.terms import Context, Term


def distribution_of(variable: Term, context: Context, law: str = t.MODEL) -> t.Distributed | None:
    """How the model draws a variable, with a family's index set to that of the member."""
    if not isinstance(variable, t.Variable):
        return None
    for fact in context.of_type(t.Distributed):
        if fact.law == law and t.name_of(fact.variable) == t.name_of(variable):
            if not (isinstance(fact.variable, t.Member) and isinstance(variable, t.Member)):
                return fact
            indices = dict(zip(fact.variable.indices, variable.indices, strict=True))
            instance = t.substitute(fact, indices)
            assert isinstance(instance, t.Distributed)
            return instance
    return None


def random_variables(term: Term, context: Context) -> list[t.Variable]:
    """The random variables written in a term or in the definitions that it uses."""
    found: dict[t.Variable, None] = {}
    for part in t.walk(term):
        if isinstance(part, t.Variable) and t.name_of(part) in context.random_names:
            found[part] = None
        elif (meaning := context.meaning(part)) is not None:
            found.update(dict.fromkeys(random_variables(meaning, context)))
    return list(found)


def parents(variable: Term, context: Context, law: str = t.MODEL) -> list[t.Variable]:
    fact = distribution_of(variable, context, law)
    return [] if fact is None else random_variables(fact.distribution, context)


def ancestors(variables: Iterable[Term], context: Context, law: str = t.MODEL) -> set[Term]:
    direct = {parent for variable in variables for parent in parents(variable, context, law)}
    return {*direct, *ancestors(direct, context, law)} if direct else set()


def subject(event: Term) -> Term | None:
    """The variable that an event fixes: the X of X = 1, or the x of p(x)."""
    match event:
        case t.Outcome(variable) | t.Relation(t.Symbol() | t.Member() as variable, "="):
            return variable
    return None


def fixed_values(events: Iterable[Term]) -> dict[Term, Term]:
    return {
        variable: event.value if isinstance(event, t.Outcome) else event.right
        for event in events
        if isinstance(event, t.Outcome | t.Relation) and (variable := subject(event)) is not None
    }


def depends(term: Term, variable: t.Variable, context: Context) -> bool:
    """Whether a term may change with a variable; p(x) does with the parameters of x's law."""
    if term == variable:
        return True
    name = t.name_of(variable)
    for part in t.walk(term):
        if isinstance(part, t.Probability | t.Moment) and name not in context.random_names:
            drawn = random_variables(part, context)
            for other in (*drawn, *ancestors(drawn, context, part.law)):
                fact = distribution_of(other, context, part.law)
                if fact is not None and context.depends_on(fact.distribution, variable):
                    return True
        elif isinstance(part, t.Apply) or part != variable:
            meaning = context.meaning(part)
            if meaning is not None and depends(meaning, variable, context):
                return True
    return context.depends_on(term, variable)
