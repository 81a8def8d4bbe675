"""Terms as LaTeX, with the brackets that a lecturer would write and no others."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum

from derivations.terms import nodes as n
from derivations.terms import probability as p
from derivations.terms import statements as s
from derivations.terms.base import Term
from derivations.terms.builtins import BUILTINS
from derivations.terms.notation import CONSTANTS, DISTRIBUTIONS, SIGNS, Notation, with_weight
from derivations.terms.shapes import is_well_shaped

_TALL = re.compile(r"\\(?:frac|sum|prod|int|begin|left|binom)(?![A-Za-z])")
_BARE_ARGUMENT = frozenset({"log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det"})


class Binding(IntEnum):
    """How firmly a printed term holds together."""

    STATEMENT = 0
    SUM = 1
    ENTRYWISE = 2
    OPEN = 3
    """It would swallow a factor written after it, as a sum over an index does."""
    PRODUCT = 4
    FACTOR = 5
    ATOM = 6


def latex(term: Term, notation: Notation | None = None, changed: Iterable[Term] = ()) -> str:
    """`changed` lists parts, by identity, to wrap in `\\changed{…}`."""
    return Printer(notation or Notation(), frozenset(map(id, changed))).print(term)


def binding(term: Term) -> Binding:
    match term:
        case s.Statement():
            return Binding.STATEMENT
        case n.Add() | n.Neg():
            return Binding.SUM
        case n.Hadamard() | n.Call("kronecker"):
            return Binding.ENTRYWISE
        case n.Div(_, denominator) if _is_array(denominator):
            return Binding.ENTRYWISE
        case n.Derivative() if _is_fraction(term):
            return Binding.FACTOR
        case n.Binder() | n.Derivative() | n.Cases():
            return Binding.OPEN
        case n.Mul(factors):
            return Binding.OPEN if binding(factors[-1]) == Binding.OPEN else Binding.PRODUCT
        case n.Call(name) if name in _BARE_ARGUMENT | {"sqrt", "factorial", "power"}:
            return Binding.FACTOR
        case n.Div() | n.Pow() | n.Transpose() | n.At():
            return Binding.FACTOR
    return Binding.ATOM


def enclose(text: str, left: str = "(", right: str = ")") -> str:
    if _TALL.search(text):
        return rf"\left{left} {text} \right{right}"
    gap = " " if left[-1].isalpha() else ""
    return f"{left}{gap}{text}{right}"


def _is_array(term: Term) -> bool:
    return is_well_shaped(term) and not term.is_scalar


def _is_fraction(derivative: n.Derivative) -> bool:
    body = derivative.body
    if isinstance(body, n.Derivative):
        body = body.body
    return derivative.style != "nabla" and isinstance(body, n.Symbol | n.Member | n.Entry)


def _script(mark: str, text: str) -> str:
    return f"{mark}{text}" if len(text) == 1 else f"{mark}{{{text}}}"


def _has_script(text: str, marks: str) -> bool:
    """Whether one of `marks` stands outside all braces and brackets."""
    depth = 0
    for character in text:
        depth += (character in "{([") - (character in "})]")
        if depth == 0 and character in marks:
            return True
    return False


@dataclass(frozen=True)
class Printer:
    notation: Notation
    changed: frozenset[int] = frozenset()

    def print(self, term: Term, last: bool = True) -> str:
        """`last` says that no factor follows, so log x needs no brackets."""
        text = self._statement(term) if isinstance(term, s.Statement) else self._value(term, last)
        return self._marked(term, text)

    def _marked(self, term: Term, text: str) -> str:
        return rf"\changed{{{text}}}" if id(term) in self.changed else text

    def _operand(self, term: Term, least: Binding, last: bool = True) -> str:
        return self.print(term, last) if binding(term) >= least else enclose(self.print(term))

    def _list(self, terms: Iterable[Term]) -> str:
        return ", ".join(map(self.print, terms))

    def _name(self, name: str, is_scalar: bool) -> str:
        bold = self.notation.bold
        return name if bold is None or is_scalar else with_weight(name, bold)

    def _value(self, term: Term, last: bool) -> str:
        match term:
            case n.Number(value, text):
                exact = Decimal(value.numerator) / Decimal(value.denominator)
                return text or (str(value) if value.denominator == 1 else f"{exact:f}")
            case n.Constant(name):
                return CONSTANTS[name]
            case n.Label(name) | n.Zeros(name=name):
                return name
            case n.Symbol(name, size):
                return self._name(name, size.is_scalar)
            case n.Ones(name=name) if "1" in name:
                return name
            case n.Identity(name=name) | n.Ones(name=name):
                return self._name(name, False)
            case n.Member(family, indices):
                name = self._name(family.name, family.size.is_scalar)
                if family.superscript:
                    return f"{name}^{{({self._list(indices)})}}"
                return self._subscripted(name, indices)
            case n.Entry(base, indices):
                name = self._indexable(base)
                if self.notation.bold is not None and isinstance(base, n.Symbol | n.Member):
                    name = with_weight(name, False)
                return self._subscripted(name, indices)
            case n.Slice(base, axis, index):
                place = f"{self.print(index)},:" if axis == "row" else f":,{self.print(index)}"
                return f"{self._indexable(base)}_{{{place}}}"
            case n.Matrix(rows):
                lines = (" & ".join(map(self.print, row)) for row in rows)
                return r"\begin{pmatrix} " + r" \\ ".join(lines) + r" \end{pmatrix}"
            case n.Add(terms):
                return self._sum(terms)
            case n.Neg(operand):
                return "-" + self._operand(operand, Binding.ENTRYWISE)
            case n.Mul(factors):
                return self._product(factors)
            case n.Hadamard(factors):
                return self._infix(r"\odot", factors)
            case n.Div(numerator, denominator):
                if _is_array(denominator):
                    return self._infix(r"\oslash", (numerator, denominator))
                return rf"\frac{{{self.print(numerator)}}}{{{self.print(denominator)}}}"
            case n.Pow(base, exponent):
                return self._raised(base, self._exponent(exponent))
            case n.Transpose(n.Pow(base, n.Neg(n.ONE))):
                return self._raised(base, "-" + self.notation.transpose)
            case n.Transpose(operand):
                return self._raised(operand, self.notation.transpose, bracket=False)
            case n.Norm(operand, order):
                return enclose(self.print(operand), r"\|", r"\|") + self._norm_tag(operand, order)
            case n.Call():
                return self._call(term, last)
            case n.Apply(function, arguments, primes):
                return function.name + "'" * primes + enclose(self._list(arguments))
            case n.Cases(branches):
                lines = (f"{self.print(value)} & {self._when(when)}" for value, when in branches)
                return r"\begin{cases} " + r" \\ ".join(lines) + r" \end{cases}"
            case n.Indicator(condition):
                return r"\mathbf{1}" + enclose(self.print(condition), "[", "]")
            case n.Range() | n.Interval() | n.Choices() | n.Support():
                return self._domain(term)
            case n.Binder():
                return self._binder(term)
            case n.Derivative():
                return self._derivative(term)
            case n.At(body, variable, value):
                where = f"{self.print(variable)} = {self.print(value)}"
                return rf"\left. {self._operand(body, Binding.OPEN)} \right|_{{{where}}}"
            case n.BigO(bound):
                return "O" + enclose(self.print(bound))
        return self._probability(term)

    def _subscripted(self, name: str, indices: tuple[Term, ...]) -> str:
        parts = [self.print(index) for index in indices]
        joined = ("" if all(len(part) == 1 for part in parts) else ",").join(parts)
        return (f"({name})" if _has_script(name, "_") else name) + _script("_", joined)

    def _indexable(self, base: Term) -> str:
        named = isinstance(base, n.Symbol | n.Member | n.Identity | n.Apply)
        return self.print(base) if named else enclose(self.print(base), "[", "]")

    def _sum(self, terms: tuple[Term, ...]) -> str:
        first, *rest = terms
        parts = [enclose(self.print(first)) if isinstance(first, n.Add) else self.print(first)]
        for term in rest:
            sign, operand = ("-", term.operand) if isinstance(term, n.Neg) else ("+", term)
            text = self._operand(operand, Binding.ENTRYWISE)
            parts += [sign, text if operand is term else self._marked(term, text)]
        return " ".join(parts)

    def _product(self, factors: tuple[Term, ...]) -> str:
        text = ""
        for position, factor in enumerate(factors):
            last = position == len(factors) - 1
            swallows = last and binding(factor) == Binding.OPEN and not isinstance(factor, n.Mul)
            part = self._operand(factor, Binding.OPEN if swallows else Binding.FACTOR, last)
            if text:
                after_number = isinstance(factors[position - 1], n.Number)
                start = part.removeprefix(r"\changed{")
                if start[0].isdigit() or (after_number and re.match(r"\\frac\{\d+\}\{\d", start)):
                    text += r" \cdot "
                else:
                    text += r" \, " if _wants_gap(factors[position - 1], factor) else " "
            text += part
        return text

    def _infix(self, operator: str, operands: Iterable[Term]) -> str:
        return f" {operator} ".join(self._operand(o, Binding.FACTOR, False) for o in operands)

    def _exponent(self, exponent: Term) -> str:
        match exponent:
            case n.Neg(n.Div() as fraction):
                return "-" + self._exponent(fraction)
            case n.Div(top, bottom) if binding(top) >= Binding.PRODUCT:
                return f"{self.print(top, False)}/{self._operand(bottom, Binding.FACTOR)}"
        return self.print(exponent)

    def _raised(self, base: Term, exponent: str, bracket: bool = True) -> str:
        text = self._operand(base, Binding.ATOM)
        if isinstance(base, n.Symbol | n.Member | n.Entry | n.Slice) and _has_script(text, "^'"):
            primed = not _has_script(text, "^")
            text = f"({text})" if bracket and not primed else f"{{{text}}}"
        return text + _script("^", exponent)

    def _norm_tag(self, operand: Term, order: str) -> str:
        if order == "2":
            shape = operand.shape if is_well_shaped(operand) else n.SCALAR
            return "" if shape.is_column or shape.is_row else "_F"
        return {"1": "_1", "inf": r"_\infty", "spectral": "_2"}[order]

    def _call(self, term: n.Call, last: bool) -> str:
        first = term.arguments[0]
        match term.name:
            case "sqrt":
                return rf"\sqrt{{{self.print(first)}}}"
            case "abs":
                return enclose(self.print(first), r"\lvert", r"\rvert")
            case "factorial":
                return self._operand(first, Binding.ATOM) + "!"
            case "power":
                return self._raised(first, r"\odot " + self._exponent(term.arguments[1]))
            case "binomial":
                return rf"\binom{{{self.print(first)}}}{{{self.print(term.arguments[1])}}}"
            case "delta":
                return self._subscripted(r"\delta", term.arguments)
            case "kronecker":
                return self._infix(r"\otimes", term.arguments)
        name = term.spelling or BUILTINS[term.name].spelling
        simple = binding(first) == Binding.ATOM or isinstance(first, n.Div | n.Call | n.Pow)
        if last and term.name in _BARE_ARGUMENT and (simple or isinstance(first, n.Binder)):
            return f"{name} {self.print(first)}"
        return name + enclose(self._list(term.arguments))

    def _when(self, condition: Term | None) -> str:
        return r"\text{otherwise}" if condition is None else r"\text{if } " + self.print(condition)

    def _domain(self, domain: n.Domain) -> str:
        match domain:
            case n.Range(lower, upper):
                return rf"\{{{self.print(lower)}, \dots, {self.print(upper)}\}}"
            case n.Choices(values):
                return enclose(self._list(values), r"\{", r"\}")
            case n.Support(variable):
                return rf"\operatorname{{supp}}({self.print(variable)})"
        if domain == n.REALS:
            return r"\mathbb{R}"
        ends = self._list((domain.lower, domain.upper))
        return enclose(ends, "(" if domain.lower_open else "[", ")" if domain.upper_open else "]")

    def _binder(self, term: n.Binder) -> str:
        variable, domain = self.print(term.variable), term.domain
        body = self._operand(term.body, Binding.OPEN)
        if isinstance(term, n.Integral):
            limits = ""
            if isinstance(domain, n.Interval) and (term.variable.is_scalar or domain != n.REALS):
                limits = f"_{{{self.print(domain.lower)}}}^{{{self.print(domain.upper)}}}"
            return rf"\int{limits} {body} \, d{variable}"
        if isinstance(term, n.Extremum):
            goal = term.goal.removeprefix("arg")
            operator = "\\" + goal if goal == term.goal else rf"\operatorname*{{arg\,{goal}}}"
        else:
            operator = r"\sum" if isinstance(term, n.Sum) else r"\prod"
            if isinstance(domain, n.Range):
                lower, upper = self.print(domain.lower), self.print(domain.upper)
                return f"{operator}_{{{variable}={lower}}}^{{{upper}}} {body}"
        if not (isinstance(domain, n.Support) or domain == n.REALS):
            variable += r" \in " + self.print(domain)
        return f"{operator}_{{{variable}}} {body}"

    def _derivative(self, term: n.Derivative) -> str:
        body, variables = term.body, [term.variable]
        if isinstance(inner := term.body, n.Derivative) and (
            inner.variable == term.variable or "nabla" not in (term.style, inner.style)
        ):
            body, variables = inner.body, [term.variable, inner.variable]
        order = "^2" if len(variables) == 2 else ""
        operand = self.print(body)
        closed = binding(body) >= Binding.FACTOR or isinstance(body, n.Binder)
        if not closed:
            operand = enclose(operand, "[", "]")
        if term.style == "nabla":
            return rf"\nabla_{{{self.print(term.variable)}}}{order} {operand}"
        d = r"\partial" if term.style == "partial" else "d"
        below = r" \, ".join(f"{d} {self.print(variable)}" for variable in variables)
        if order and variables[0] == variables[1]:
            below = f"{d} {self._raised(term.variable, '2')}"
        if _is_fraction(term) and not isinstance(body, n.Derivative):
            return rf"\frac{{{d}{order} {operand}}}{{{below}}}"
        return rf"\frac{{{d}{order}}}{{{below}}} {operand}"

    def _conditional(self, text: str, given: str, left: str = "(", right: str = ")") -> str:
        if not given:
            return enclose(text, left, right)
        bar = r" \,\middle|\, " if _TALL.search(text + given) else r" \mid "
        return enclose(text + bar + given, left, right)

    def _probability(self, term: Term) -> str:
        match term:
            case p.Distribution(name, parameters):
                return DISTRIBUTIONS[name] + enclose(self._list(parameters))
            case p.Density(p.Distribution(name, parameters), point):
                inside = self._conditional(self.print(point), self._list(parameters))
                return DISTRIBUTIONS[name] + inside
            case p.Cumulative(p.Distribution(name, parameters), point):
                head = r"\Phi" if name == "normal" else f"F_{{{DISTRIBUTIONS[name]}}}"
                return head + enclose(f"{self.print(point)}; {self._list(parameters)}")
            case p.Outcome(_, value):
                return self.print(value)
            case p.Probability(events, given, law, spelling):
                of_values = any(isinstance(event, p.Outcome) for event in events)
                head = spelling or (law if of_values or law != p.MODEL else "P")
                return head + self._conditional(self._list(events), self._list(given))
            case p.Moment(kind, arguments, given, over, law):
                below = self._list(over)
                if law != p.MODEL:
                    below = f"{law}({below})" if over else law
                head, left, right = {
                    "expectation": (r"\mathbb{E}", "[", "]"),
                    "variance": (r"\operatorname{Var}", "(", ")"),
                    "covariance": (r"\operatorname{Cov}", "(", ")"),
                }[kind]
                inside = self._conditional(self._list(arguments), self._list(given), left, right)
                return head + (_script("_", below) if below else "") + inside
            case p.Divergence(first, second):
                pair = rf"{self.print(first)} \,\|\, {self.print(second)}"
                return r"\operatorname{KL}" + enclose(pair)
            case p.Entropy(p.Probability(events, given), True):
                return "H" + self._conditional(self._list(events), self._list(given))
            case p.Entropy(of):
                return "H" + enclose(self.print(of), "[", "]")
        raise TypeError(f"{type(term).__name__} is not a node that can be printed")

    def _statement(self, term: s.Statement) -> str:
        match term:
            case s.Relation(left, sign, right):
                tail = r" + \text{const}" if sign == "const" else ""
                return f"{self.print(left)} {SIGNS[sign]} {self.print(right)}{tail}"
            case s.And(parts) | s.Or(parts):
                word = r" \text{ and } " if isinstance(term, s.And) else r" \text{ or } "
                grouped = (
                    enclose(self.print(part))
                    if isinstance(part, s.And | s.Or)
                    else self.print(part)
                    for part in parts
                )
                return word.join(grouped)
            case s.Within(element, domain):
                return rf"{self.print(element)} \in {self.print(domain)}"
            case s.Every(body, variable, domain):
                return (
                    rf"{self.print(body)} \text{{ for }} {self.print(s.Within(variable, domain))}"
                )
            case s.Property(subject, name):
                words = name.replace("_", " ")
                verb = "has" if name.endswith(("rank", "columns")) else "is"
                words = {"simplex": "a probability vector", "integer": "an integer"}.get(
                    name, words
                )
                return rf"{self.print(subject)} \text{{ {verb} {words}}}"
            case s.Definition(head, body):
                return f"{self.print(head)} = {self.print(body)}"
            case s.Distributed(variable, distribution, given, law):
                bar = rf" \mid {self._list(given)}" if given else ""
                under = "" if law == p.MODEL else rf" \text{{ under }} {law}"
                return rf"{self.print(variable)}{bar} \sim {self.print(distribution)}{under}"
            case s.Random(variable, values):
                where = "" if values is None else rf" \text{{ in }} {self.print(values)}"
                return rf"{self.print(variable)} \text{{ is random}}{where}"
            case s.Independent(first, second, given):
                bar = rf" \mid {self._list(given)}" if given else ""
                return rf"{self._list(first)} \perp {self._list(second)}{bar}"
            case s.TruncatedSvd(matrix, left, values, right):
                triplet = self._list((left, values, right))
                order = self.print(values.size.rows)
                return rf"({triplet}) = \operatorname{{svd}}_{{{order}}}({self.print(matrix)})"
        raise TypeError(f"{type(term).__name__} is not a statement that can be printed")


def _wants_gap(before: Term, after: Term) -> bool:
    """A thin space keeps a function's brackets apart from its neighbours."""
    applied = n.Apply | p.Probability | p.Density | p.Cumulative | p.Moment | n.Indicator
    unspaced = isinstance(after, applied) or (
        isinstance(after, n.Call) and after.name.startswith(("sigmoid", "normal"))
    )
    return not isinstance(before, n.Number) and (unspaced or isinstance(before, applied))
