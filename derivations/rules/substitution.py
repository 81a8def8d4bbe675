"""Replacing equals by equals: definitions, earlier results and chosen values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from derivations import terms as t
from derivations.rules.monomials import (
    UNIT,
    Monomial,
    canonical,
    monomial,
    reversed_word,
    transposed,
)
from derivations.rules.moves import NotApplicable, Rewrite, Rule, listing, rule
from derivations.rules.piecewise import chosen_branch
from derivations.rules.tidy import tidy, tidy_node
from derivations.terms import Context, Term, build

Named = t.Symbol | t.Member | t.Apply | t.Family | t.Function


def _name(named: Named) -> t.Name:
    return named if isinstance(named, t.Family | t.Function) else t.name_of(named)


def _definition_of(names: tuple[Named, ...]) -> str:
    return "definition of " + listing([f"${_name(named).name}$" for named in names])


@rule("by definition")
def unfold(term: Term, context: Context, *names: Named) -> Rewrite | None:
    """Write out what the given names stand for, or every defined name."""
    meaning = context.meaning(term)
    if meaning is None or not isinstance(term, t.Variable | t.Apply):
        return None
    if names and t.name_of(term) not in map(_name, names):
        return None
    if isinstance(meaning, t.Cases):
        meaning = chosen_branch(meaning, context)
    return Rewrite(meaning, _definition_of(names) if names else None)


@rule("by definition", reach="innermost")
def fold(term: Term, context: Context, *names: Named) -> Rewrite | None:
    """Write a defined name in place of what it stands for."""
    after = term
    for named in names:
        definition = context.definitions.get(_name(named))
        if definition is None:
            raise NotApplicable(f"{_name(named).name} has no definition")
        for head in [named] if isinstance(named, Term) else _heads(definition, term):
            body = context.meaning(head)
            changed = None if body is None else replaced(after, body, head, context)
            after = after if changed is None else changed
    return None if after is term else Rewrite(after, _definition_of(names))


_DEFINITIONS: dict[str, Callable[[Term], Term]] = {
    "sigmoid": lambda a: 1 / (1 + build.exp(-a)),
    "softplus": lambda a: build.log(1 + build.exp(a)),
    "logit": lambda a: build.log(a / (1 - a)),
    "tanh": lambda a: (build.exp(a) - build.exp(-a)) / (build.exp(a) + build.exp(-a)),
    "relu": lambda a: build.maximum(a, 0),
}


@rule("by definition")
def write_out_function(term: Term, context: Context) -> Term | None:
    """σ(a) = 1/(1 + exp(−a)); likewise softplus, logit, tanh, ReLU and the softmax of a vector."""
    match term:
        case t.Call(name, (argument,)) if name in _DEFINITIONS and term.is_scalar:
            return _DEFINITIONS[name](argument)
        case t.Call("softmax", (scores,)) if scores.shape.is_column and not scores.is_scalar:
            return build.exp(scores) / (t.Ones(scores.shape).T * build.exp(scores))
    return None


def _heads(definition: t.Definition, term: Term) -> list[Term]:
    """The defined head as declared and, for a family of one index, at each index in the term."""
    head = definition.head
    if not (isinstance(head, t.Member) and len(head.indices) == 1):
        return [head]
    indices = (p for p in t.walk(term) if isinstance(p, t.Symbol) and p.kind == "index")
    return [head, *(head.family[index] for index in dict.fromkeys(indices))]


def replaced(term: Term, old: Term, new: Term, context: Context) -> Term | None:
    """The term with `new` for `old`, if it is `old`, its transpose or a product that holds it."""
    if isinstance(term, t.Statement) or isinstance(old, t.Statement):
        return new if term == old else None
    if canonical(term, context) == canonical(old, context):
        return new
    if not old.is_scalar and canonical(term, context) == canonical(
        transposed(old, context), context
    ):
        return new.T
    if isinstance(old, t.Pow) and old.exponent == -t.ONE and isinstance(old.base, t.Add):
        if canonical(term, context) == canonical(old.base, context):
            return build.inverse(new)
    if not (isinstance(term, t.Mul | t.Div) and isinstance(old, t.Mul | t.Div)):
        return None
    whole, part = monomial(term), monomial(old)
    if not part.word:
        return _replaced_scalars(whole, part, new)
    whole_word, scale = whole.word, whole.scale
    if not whole_word and whole.scalars and whole.scalars[-1][1] == 1:
        # The word of a closing inner product, as in 2 xᵀABy.
        last = whole.scalars[-1][0]
        if isinstance(last, t.Mul):
            whole_word, scale = last.factors, replace(whole, scalars=whole.scalars[:-1])
    for word, value in ((part.word, new), (reversed_word(part.word, context), new.T)):
        for start in range(len(whole_word) - len(word) + 1):
            end = start + len(word)
            if [*map(canonical, whole_word[start:end])] == [*map(canonical, word)]:
                rest = (scale * part.scale**-1).term
                return t.Mul((rest, *whole_word[:start], value, *whole_word[end:]))
    for place, factor in enumerate(whole_word):
        if (
            isinstance(factor, t.Hadamard)
            and len(part.word) == 1
            and part.word[0] in factor.factors
        ):
            others = list(factor.factors)
            others[others.index(part.word[0])] = new
            inside = (*whole_word[:place], t.Hadamard(tuple(others)), *whole_word[place + 1 :])
            return t.Mul(((scale * part.scale**-1).term, *inside))
    return None


def _replaced_scalars(whole: Monomial, part: Monomial, new: Term) -> Term | None:
    powers = {canonical(base): power for base, power in whole.scalars}
    if not part.scalars or any(powers.get(canonical(b), 0 * UNIT) / p < 1 for b, p in part.scalars):
        return None
    return (monomial(new) * whole * part**-1).term


def use_equations(equations: Mapping[Term, Term], reason: str) -> Rule:
    """Replace each left side, wherever it stands and whatever its free indices are called."""

    def use(term: Term, context: Context) -> Term | None:
        """Replace a left side by its right side."""
        after = term
        for old, new in equations.items():
            changed = _replaced_instance(after, old, new, _free_indices(old), context)
            if changed is not None:
                after = changed
                if not isinstance(term, t.Mul):
                    break
        return None if after is term else after

    return Rule("use", reason.replace("{", "{{").replace("}", "}}"), use)


@rule("by hypothesis", reach="whole", tidies=False)
def use_hypotheses(term: Term, context: Context, *subjects: Term) -> Rewrite | None:
    """Each assumed equation is used from left to right; or those with the given left sides.

    An equation says nothing of other values of its variables, as under a derivative by one.
    """
    used: dict[str, None] = {}

    def rewritten(part: Term, facts: list[Term]) -> Term:
        if isinstance(part, t.Derivative | t.Binder | t.At):
            owner = part.variable.base if isinstance(part.variable, t.Entry) else part.variable
            facts = [f for f in facts if not context.depends_on(f, build.as_variable(owner))]
        after = t.map_children(part, lambda child: rewritten(child, facts))
        part = part if after is part else tidy_node(after, context)
        for fact in facts:
            equation, free = fact, []
            while isinstance(equation, t.Every):
                free.append(equation.variable)
                equation = equation.body
            if isinstance(equation, t.Relation) and equation.sign == "=":
                if not subjects or equation.left in subjects:
                    found = _replaced_instance(part, equation.left, equation.right, free, context)
                    if found is not None:
                        used[f"${equation}$"] = None
                        return tidy(found, context, frozenset(t.walk(part)) - {part})
        return part

    return Rewrite(rewritten(term, list(context.facts)), "; ".join(used))


def _replaced_instance(
    term: Term, old: Term, new: Term, indices: Sequence[Term], context: Context
) -> Term | None:
    for renaming in _renamings(indices, term):
        after = replaced(term, t.substitute(old, renaming), t.substitute(new, renaming), context)
        if after is not None:
            return after
    return None


def _free_indices(term: Term) -> list[t.Symbol]:
    indices = (n for n in t.names_in(term) if isinstance(n, t.Symbol) and n.kind == "index")
    return sorted(indices, key=str)


def _renamings(indices: Sequence[Term], term: Term) -> Iterator[dict[Term, Term]]:
    """Every way to give the indices those that are free in the term, after leaving them alone."""
    yield {}
    for chosen in product(_free_indices(term), repeat=len(indices)) if indices else ():
        yield dict(zip(indices, chosen, strict=True))


@rule("substitute", reach="whole")
def evaluate_at(term: Term, context: Context) -> Term | None:
    """f(x) at x = v is f(v)."""
    if not isinstance(term, t.At):
        return None
    body = term.body
    while stale := [
        name
        for name in t.names_in(body)
        if name != t.name_of(term.variable)
        and name in context.definitions
        and context.depends_on(context.definitions[name].body, term.variable)
    ]:
        body = context.unfold(body, *stale)
    return t.substitute(body, {term.variable: term.value})


def largest_part_of(term: Term, only: t.Variable) -> Term | None:
    """The largest part, or run of factors, that holds `only` and otherwise just constants."""

    def is_plain(part: Term) -> bool:
        names = t.names_in(part) - {t.name_of(only)}
        return all(isinstance(name, t.Symbol) and name.kind == "dimension" for name in names)

    found: list[Term] = []
    for part in t.walk(term):
        if is_plain(part):
            found.append(part)
        elif isinstance(part, t.Mul):
            run: list[Term] = []
            for factor in (*part.factors, None):
                if factor is not None and is_plain(factor):
                    run.append(factor)
                elif run:
                    found.append(build.multiply(*run))
                    run = []
    holding = [part for part in found if t.name_of(only) in t.names_in(part)]
    return max(holding, key=lambda part: sum(1 for _ in t.walk(part)), default=None)
