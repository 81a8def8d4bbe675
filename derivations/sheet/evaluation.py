"""Terms as NumPy code and as SymPy expressions."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from derivations import terms as t
from derivations.numeric.export import numpy_source
from derivations.sheet.entries import Result, ScriptError
from derivations.terms import Context, Term

_NOT_COMPUTABLE = (t.Derivative, t.Moment, t.Probability, t.Extremum)


def _without(context: Context, is_input: Callable[[t.Definition], bool]) -> Context:
    kept = (f for f in context.facts if not (isinstance(f, t.Definition) and is_input(f)))
    return Context(tuple(kept))


def result_source(result: Result) -> str | None:
    """The module for a result, whose parameters are the symbols written in its formula."""
    if result.formula is None:
        return None
    context = _without(result.context, lambda definition: isinstance(definition.head, t.Variable))
    facts = (fact for fact in context.facts if not isinstance(fact, t.TruncatedSvd))
    return numpy_source(result.formula, Context(tuple(facts)))


def numpy_function(term: Term, context: Context, inputs: Sequence[Term]) -> Callable[..., Any]:
    def is_input(definition: t.Definition) -> bool:
        abstract = any(isinstance(part, _NOT_COMPUTABLE) for part in t.walk(definition.body))
        return abstract or definition.head in inputs

    source = numpy_source(term, _without(context, is_input))
    if source is None:
        raise ScriptError("this is not a formula that NumPy can compute", term)
    module: dict[str, Any] = {}
    # The exporter writes every name itself, so no text of the user's is run.
    exec(source, module)
    function = module["result"]
    parameters = inspect.signature(function).parameters

    def result(**values: object) -> Any:
        missing = [n for n, p in parameters.items() if n not in values and p.default is p.empty]
        if missing:
            raise ScriptError(f"no value was given for {', '.join(missing)}", term)
        return function(**{name: value for name, value in values.items() if name in parameters})

    return result


def to_sympy(term: Term) -> Any:
    """A term as a plain SymPy expression."""
    # SymPy takes longer to import than most derivations take to make.
    from derivations.terms import sympy_output

    return sympy_output.to_sympy(term)
