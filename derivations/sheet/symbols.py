"""Declaring the symbols, functions and random variables of a sheet."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import EllipsisType
from typing import Any, TypeVar, get_args

from derivations import terms as t
from derivations.rules import holds
from derivations.rules.dependence import random_variables
from derivations.rules.monomials import monomials, total
from derivations.sheet.entries import ScriptError
from derivations.sheet.record import Record, require_well_shaped
from derivations.terms import Shape, Step, Term, TermLike, build
from derivations.terms.notation import latex_name
from derivations.terms.statements import PropertyName

Named = TypeVar("Named", t.Symbol, t.Family, t.Function)
Table = Mapping[Any, object]
"""From each value to its probability or `...`; or, one level up, to such a table."""


def _shape(rows: TermLike, columns: TermLike) -> Shape:
    sizes = build.as_term(rows), build.as_term(columns)
    for size in sizes:
        value = build.rational_value(size)
        named = all(isinstance(n, t.Symbol) and n.kind == "dimension" for n in t.names_in(size))
        if not named or (value is not None and (value < 1 or value.denominator != 1)):
            raise ScriptError("a size is a positive whole number or made by sheet.dimensions", size)
    return Shape(*sizes)


class Declarations:
    """The half of `Sheet` that makes symbols. A name is LaTeX, or plain like "sigma" or "W_2"."""

    def __init__(self) -> None:
        self.record = Record()
        self._declared: dict[tuple[str, type], t.Name] = {}

    def _declare(self, named: Named) -> Named:
        if self._declared.setdefault((named.name, type(named)), named) != named:
            raise ScriptError(f"{named.name} already names something else in this problem")
        return named

    def assume(self, *facts: Term) -> None:
        """Take hypotheses for the rest of the problem, without displaying them."""
        statements = [build.as_term(fact) if not isinstance(fact, bool) else None for fact in facts]
        for fact, statement in zip(facts, statements, strict=True):
            if not isinstance(statement, t.Statement):
                raise ScriptError(f"{fact} is not a hypothesis; write an equation as equal(a, b)")
            require_well_shaped(statement)
            self.record.context = self.record.context.assume(self._for_all(statement))

    def _for_all(self, fact: Term) -> Term:
        """A fact about x_i, with i free, is about every member of the family."""
        ranges: dict[t.Symbol, Term] = {}
        for part in t.walk(fact):
            if isinstance(part, t.Member):
                for index, count in zip(part.indices, part.family.counts, strict=True):
                    if isinstance(index, t.Symbol) and index.kind == "index":
                        ranges.setdefault(index, count)
        for index, count in ranges.items():
            if index in t.names_in(fact):
                fact = t.Every(fact, index, t.Range(t.ONE, count))
        return fact

    def dimensions(self, names: str) -> tuple[t.Symbol, ...]:
        """Sizes. Different ones are never assumed equal."""
        return tuple(
            self._declare(t.Symbol(latex_name(n), kind="dimension")) for n in names.split()
        )

    def index(self, name: str) -> t.Symbol:
        return self._declare(t.Symbol(latex_name(name), kind="index"))

    def scalar(self, name: str, positive: bool = False) -> t.Symbol:
        symbol = self._declare(t.Symbol(latex_name(name)))
        if positive:
            self.assume(symbol > 0)
        return symbol

    def scalars(self, names: str, positive: bool = False) -> tuple[t.Symbol, ...]:
        return tuple(self.scalar(name, positive) for name in names.split())

    def vector(self, name: str, length: TermLike, *properties: PropertyName) -> t.Symbol:
        return self.matrix(name, length, 1, *properties)

    def matrix(
        self, name: str, rows: TermLike, columns: TermLike, *properties: PropertyName
    ) -> t.Symbol:
        """`properties` are such as "symmetric", "positive_definite" and "invertible"."""
        symbol = self._declare(t.Symbol(latex_name(name), _shape(rows, columns)))
        self.assume(*(has_property(symbol, each) for each in properties))
        return symbol

    def ones(self, name: str, length: TermLike) -> Term:
        return t.Ones(_shape(length, 1), latex_name(name))

    def zeros(self, rows: TermLike, columns: TermLike = 1) -> Term:
        return t.Zeros(_shape(rows, columns))

    def identity(self, order: TermLike, name: str = "I") -> Term:
        return t.Identity(_shape(order, order).rows, latex_name(name))

    def label(self, name: str) -> Term:
        """A value that is only a name, such as the action of rejecting."""
        return t.Label(latex_name(name))

    def family(
        self,
        name: str,
        count: TermLike | Sequence[TermLike],
        rows: TermLike = 1,
        columns: TermLike = 1,
        superscript: bool = False,
    ) -> t.Family:
        """x_1, …, x_count, all of one shape; `x[i]` is a member."""
        counts = tuple(
            _shape(c, 1).rows for c in (count if isinstance(count, Sequence) else [count])
        )
        return self._declare(t.Family(latex_name(name), _shape(rows, columns), counts, superscript))

    def function(self, name: str, scalar: bool = False) -> t.Function:
        """An arbitrary smooth function: entry by entry, or with a `scalar` value."""
        return self._declare(t.Function(latex_name(name), t.SCALAR if scalar else None))

    def draw(
        self,
        variable: Term,
        distribution: t.Distribution | None = None,
        given: Sequence[Term] = (),
        law: str = t.MODEL,
    ) -> None:
        """Make a variable random: with a distribution, which is displayed, or with any."""
        variable = build.as_variable(variable)
        if distribution is None:
            self.assume(t.Random(variable, law=law))
            return
        above = (
            *random_variables(distribution, self.record.context),
            *map(build.as_variable, given),
        )
        fact = t.Distributed(variable, distribution, tuple(dict.fromkeys(above)), law)
        self.assume(fact)
        self.record.show(Step(fact, role="premise"))

    def discrete(self, name: str, table: Table, given: Term | None = None) -> t.Symbol:
        """A random variable from {value: probability}, where `...` takes what is left.

        With `given`, the table is {value of that variable: {value: probability}}; or, if `given`
        is not random, it is only written after the bar. The stated probabilities are displayed.
        """
        variable = self.scalar(name)
        is_parent = given is not None and bool(random_variables(given, self.record.context))
        rows: list[tuple[tuple[Term, ...], Table]] = []
        for value, row in table.items() if is_parent else [(0, table)]:
            if not isinstance(row, Mapping):
                raise ScriptError(f"expected the probabilities of {name} for {given} = {value}")
            known: tuple[Term, ...] = (
                () if given is None else (build.equal(given, value) if is_parent else given,)
            )
            rows.append((known, row))
        values = list(rows[0][1])
        filled = [self._filled(row, values, name) for _, row in rows]
        conditions = [*(known[0] for known, _ in rows[:-1]), None]
        chances = [
            build.cases(*zip(column, conditions, strict=True)) if is_parent else column[0]
            for column in zip(*filled, strict=True)
        ]
        distribution = build.distribution("table", build.choices(*values), *chances)
        above = () if given is None else (build.as_variable(given),)
        self.assume(t.Distributed(variable, distribution, above))
        for known, row in rows:
            for value, chance in row.items():
                if not isinstance(chance, EllipsisType):
                    event = build.probability(build.equal(variable, value), given=known)
                    self.record.show(
                        Step(build.equal(event, build.as_term(chance)), role="premise")
                    )
        return variable

    def _filled(self, row: Table, values: list[TermLike], name: str) -> list[Term]:
        stated = {v: build.as_term(c) for v, c in row.items() if not isinstance(c, EllipsisType)}
        if set(row) != set(values) or len(row) - len(stated) > 1:
            raise ScriptError(f"each row for {name} needs the same values, and at most one ...")
        spent = [-part for chance in stated.values() for part in monomials(chance)]
        left_over = total([*monomials(t.ONE), *spent], t.SCALAR, self.record.context)
        if len(stated) == len(row) and not holds(build.equal(left_over, 0), self.record.context):
            raise ScriptError(f"the probabilities of {name} do not add up to one", 1 - left_over)
        return [stated.get(value, left_over) for value in values]


def has_property(subject: Term, name: PropertyName) -> Term:
    """The hypothesis that a matrix is, say, "orthogonal"."""
    if name not in get_args(PropertyName):
        raise ScriptError(f"{name!r} is not one of: {', '.join(get_args(PropertyName))}")
    return t.Property(subject, name)


def one_of(subject: Term, *values: TermLike) -> Term:
    """The hypothesis that a scalar has one of these values."""
    return t.Within(subject, build.choices(*values))


def independent(first: Term, second: Term) -> Term:
    """The hypothesis that two random variables are independent."""
    return t.Independent((build.as_variable(first),), (build.as_variable(second),))
