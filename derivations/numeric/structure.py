"""How a term depends on some variables, as far as choosing a quadrature rule needs to know."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.numeric import distributions

if TYPE_CHECKING:
    from derivations.numeric.plan import Plan

_LINEAR_CALLS = ("trace", "diag", "vec")


def difference(left: t.Term, right: t.Term) -> t.Term:
    return left if right == t.ZERO else t.Add((left, t.Neg(right)))


def _combined(degrees: Iterable[int | None], multiplied: bool = False) -> int | None:
    listed = list(degrees)
    known = [degree for degree in listed if degree is not None]
    if len(known) < len(listed):
        return None
    return sum(known) if multiplied else max(known, default=0)


def _exponent(term: t.Term) -> t.Term | None:
    if isinstance(term, t.Call) and term.name == "exp":
        return term.arguments[0]
    return term.exponent if isinstance(term, t.Pow) and term.base == t.EULER else None


class Structure:
    def __init__(self, plan: Plan, *variables: t.Variable) -> None:
        self._plan, self._model = plan, plan.model
        self._names = frozenset(map(t.name_of, variables))
        self._kinks: dict[t.Term, tuple[t.Term, ...]] = {}
        self._log_degrees: dict[t.Term, int | None] = {}
        self._degrees: dict[t.Term, int | None] = {}

    def involves(self, term: t.Term) -> bool:
        return not self._names.isdisjoint(self._model.reads.names(term))

    def _opened(self, term: t.Term) -> t.Term:
        """A defined name written out, unless it is one of the variables."""
        if isinstance(term, t.Variable | t.Apply) and t.name_of(term) not in self._names:
            meaning = None if self._model.reads.is_recursive(term) else self._plan.meaning(term)
            if meaning is not None:
                return self._opened(meaning)
        return term

    def degree(self, term: t.Term) -> int | None:
        """A bound on the degree as a polynomial in the variables, if it plainly is one."""
        if term not in self._degrees:
            self._degrees[term] = self._degree(self._opened(term)) if self.involves(term) else 0
        return self._degrees[term]

    def _degree(self, term: t.Term) -> int | None:
        match term:
            case t.Symbol() | t.Member() if t.name_of(term) in self._names:
                return None if any(map(self.involves, t.children(term))) else 1
            case t.Add() | t.Neg() | t.Transpose() | t.Matrix():
                return _combined(map(self.degree, t.children(term)))
            case t.Mul(factors) | t.Hadamard(factors):
                return _combined(map(self.degree, factors), multiplied=True)
            case t.Div(top, _) | t.Entry(top) | t.Slice(top):
                return None if any(map(self.involves, t.children(term)[1:])) else self.degree(top)
            case t.Call(name, (argument,)) if name in _LINEAR_CALLS:
                return self.degree(argument)
            case t.Call("log", (argument,)):
                return self.log_degree(argument)
            case t.Pow(t.Norm(operand, "2"), t.TWO):
                return _combined([self.degree(operand)] * 2, multiplied=True)
            case t.Pow(base, t.Number(value)) if value.denominator == 1 and value < 100:
                return _combined([self.degree(base)] * int(value), multiplied=True)
            case t.Sum(body, _, t.Range() | t.Choices() as domain) if not self.involves(domain):
                return self.degree(body)
            case t.Derivative(body, variable) if not self.involves(variable):
                return self.degree(body)
            case t.Cases(branches) if not any(
                c is not None and self.involves(c) for _, c in branches
            ):
                return _combined(self.degree(value) for value, _ in branches)
            case t.Moment(kind, arguments) if self._is_linear_gaussian(term):
                degree = _combined(map(self.degree, arguments))
                random = self._plan.structure(*self._model.variables(term.law), *self._variables())
                degree = _combined([degree, *map(random.degree, arguments)])
                return degree if kind == "expectation" else _combined([degree] * 2, True)
        return None

    def _variables(self) -> list[t.Variable]:
        return [
            self._model.example_of(name) for name in self._names if not isinstance(name, t.Function)
        ]

    def _is_linear_gaussian(self, term: t.Moment | t.Probability) -> bool:
        """Whether the law is jointly normal in its variables and ours, and the evidence linear."""
        random = self._model.variables(term.law)
        joint = self._plan.structure(*random, *self._variables())
        laws = [self._model.distributions_of(t.name_of(v), term.law) for v in random]
        events = term.given + (term.events if isinstance(term, t.Probability) else ())
        return all(found and all(map(joint.is_linear_normal, found)) for found in laws) and all(
            isinstance(event, t.Outcome) and self.degree(event.value) in (0, 1) for event in events
        )

    def is_linear_normal(self, distribution: t.Distribution) -> bool:
        if distribution.name != "normal":
            return False
        mean, variance = distribution.parameters
        return self.degree(mean) in (0, 1) and not self.involves(variance)

    def log_degree(self, term: t.Term) -> int | None:
        if term not in self._log_degrees:
            degree = self._log_degree(self._opened(term)) if self.involves(term) else 0
            self._log_degrees[term] = degree
        return self._log_degrees[term]

    def _log_degree(self, term: t.Term) -> int | None:
        if (exponent := _exponent(term)) is not None:
            return self.degree(exponent)
        match term:
            case t.Mul() | t.Div():
                return _combined(map(self.log_degree, t.children(term)))
            case t.Product(body, _, domain) if not self.involves(domain):
                return self.log_degree(body)
            case t.Density(distribution, point) if self.is_linear_normal(distribution):
                return 2 if self.degree(point) in (0, 1) else None
            case t.Probability() if self._is_linear_gaussian(term):
                return 2
        return None

    def _factors(self, term: t.Term, depth: int = 6) -> list[t.Term]:
        """The product of these is the term. Only a product of scalars is opened inside another."""
        term = self._opened(term)
        if not depth:
            return [term]
        if isinstance(term, t.Neg):
            return [t.Neg(t.ONE), *self._factors(term.operand, depth - 1)]
        if isinstance(term, t.Div) and term.denominator.is_scalar:
            return [*self._factors(term.numerator, depth - 1), t.Div(t.ONE, term.denominator)]
        if not isinstance(term, t.Mul):
            return [term]
        found: list[t.Term] = []
        for factor in term.factors:
            parts = self._factors(factor, depth - 1)
            found += parts if len(found) < 50 and all(p.is_scalar for p in parts) else [factor]
        return found

    def split_gaussian(self, term: t.Term) -> tuple[list[t.Term], t.Term]:
        """The factors whose logarithm is at most quadratic, and the product of the rest."""
        gaussians, others = [], []
        for factor in self._factors(term):
            fits = factor.is_scalar and self.log_degree(factor) in (1, 2)
            gaussians += [factor] * fits
            others.append(t.ONE if fits else factor)
        return gaussians, t.Mul(tuple(others))

    def kinks(self, term: t.Term) -> tuple[t.Term, ...]:
        """Terms that change sign wherever `term` may fail to be smooth."""
        if term not in self._kinks:
            found = self._find_kinks(self._opened(term)) if self.involves(term) else ()
            self._kinks[term] = tuple(dict.fromkeys(found))
        return self._kinks[term]

    def _find_kinks(self, term: t.Term) -> Iterator[t.Term]:
        yield from filter(self.involves, self._own_kinks(term))
        if isinstance(term, t.Probability):
            for event in (event for event in term.events if isinstance(event, t.Outcome)):
                for law in self._model.distributions_of(t.name_of(event.variable), term.law):
                    yield from self.kinks(t.Density(law, event.value))
        for child in t.children(term):
            for kink in self.kinks(child):
                if not (isinstance(term, t.Binder) and term.variable in t.names_in(kink)):
                    yield kink

    def _may_vanish(self, term: t.Term) -> list[t.Term]:
        """Its factors but the exponentials, whose underflow would pass for a root."""
        match self._opened(term):
            case t.Mul(factors) if all(factor.is_scalar for factor in factors):
                return [kept for factor in factors for kept in self._may_vanish(factor)]
            case t.Div(above):
                return self._may_vanish(above)
            case t.Call("exp") | t.Pow(t.EULER) | t.Density():
                return []
        return [term]

    def _own_kinks(self, term: t.Term) -> list[t.Term]:
        match term:
            case t.Call("sqrt", (argument,)):
                return self._may_vanish(argument)
            case t.Call("abs" | "sign" | "relu", (argument,)) | t.Norm(argument):
                return [argument]
            case t.Call("maximum" | "minimum", arguments):
                return [difference(a, b) for a, b in combinations(arguments, 2)]
            case t.Relation(left, "<" | "<=" | ">" | ">=", right):
                return [difference(left, right)]
            case t.Within(point, t.Interval() as interval):
                return self._ends(point, interval)
            case t.Density(law, point) | t.Cumulative(law, point):
                if law.name == "laplace":
                    return [difference(point, law.parameters[0])]
                domain = distributions.support(law)
                return self._ends(point, domain) if isinstance(domain, t.Interval) else []
        return []

    @staticmethod
    def _ends(point: t.Term, interval: t.Interval) -> list[t.Term]:
        ends = (interval.lower, interval.upper)
        return [difference(point, end) for end in ends if end not in (t.INFINITY, t.REALS.lower)]
