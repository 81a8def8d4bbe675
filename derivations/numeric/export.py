"""A formula as the source of a NumPy function."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from derivations import terms as t
from derivations.numeric.spelling import CALLS, DISTRIBUTIONS, NORMS, python_name

_COMPARISON, _SUM, _PRODUCT, _UNARY, _POWER, _ATOM = range(6)


class _NoFormula(Exception):
    pass


class _Code(NamedTuple):
    text: str
    binding: int = _ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def numpy_source(term: t.Term, context: t.Context) -> str | None:
    """A module that defines `result(...)`, or None if the term is not a formula.

    Vectors are 1-D arrays, and x_i is row i − 1 of `x`. An equation gives its right side. A name
    whose definition is no formula, such as an expectation, is a parameter.
    """
    if isinstance(term, t.Relation) and term.sign == "=":
        term = term.right
    try:
        return _Writer(context).module(term) if t.is_well_shaped(term) else None
    except (_NoFormula, RecursionError):
        return None


def _axes(shape: t.Shape) -> list[t.Term]:
    return [size for size in shape if size != t.ONE]


class _Writer:
    def __init__(self, context: t.Context) -> None:
        self._context = context
        self._names: dict[tuple[t.Name, int], str] = {}
        self._parameters: dict[t.Name | str, str] = {}
        self._lines: list[str] = []
        self._bound: dict[t.Symbol, bool] = {}
        """The local variables, and whether each is an index that counts from 0."""
        self._declared: set[t.Name] = set()

    def module(self, term: t.Term) -> str:
        value = self._write(term).text
        sizes: dict[t.Term, str] = {}
        for name, identifier in self._parameters.items():
            if isinstance(name, t.Symbol | t.Family):
                for axis, size in enumerate([*getattr(name, "counts", ()), *_axes(name.size)]):
                    if size in self._parameters:
                        sizes.setdefault(size, f"np.shape({identifier})[{axis}]")
        parameters = [text for name, text in self._parameters.items() if name not in sizes]
        known = [
            f"{text} = {sizes[n]}"
            for n, text in self._parameters.items()
            if n in sizes and isinstance(n, t.Symbol)
        ]
        body = "".join(f"    {line}\n" for line in (*known, *self._lines, f"return {value}"))
        used = [name for name in ("integrate", "special", "stats") if f"{name}." in body]
        imports = "import numpy as np\n" + f"from scipy import {', '.join(used)}\n" * bool(used)
        return f"{imports}\n\ndef result({', '.join(parameters)}):\n{body}"

    def _name(self, name: t.Name, primes: int = 0) -> str:
        if (name, primes) not in self._names:
            identifier = python_name(name.name + "'" * primes)
            while identifier in self._names.values():
                identifier += "_"
            self._names[name, primes] = identifier
        return self._names[name, primes]

    def _declare(self, name: t.Name) -> str:
        """The identifier of a name, which is made a local definition or else a parameter."""
        identifier = self._name(name)
        if name in self._declared:
            return identifier
        self._declared.add(name)
        before = dict(self._parameters), list(self._lines), set(self._declared), self._bound
        try:
            self._bound = {}
            self._define(name, identifier)
        except _NoFormula:
            self._parameters, self._lines, self._declared, _ = before
            self._parameters[name] = identifier
        self._bound = before[3]
        return identifier

    def _define(self, name: t.Name, identifier: str) -> None:
        for svd in self._context.of_type(t.TruncatedSvd):
            if name in (svd.left, svd.values, svd.right):
                matrix, count = (
                    self._write(svd.matrix).text,
                    self._write(svd.values.shape.rows).text,
                )
                part = {
                    svd.left: "{}.U[:, :{}]",
                    svd.values: "np.diag({}.S[:{}])",
                    svd.right: "{}.Vh[:{}].T",
                }
                assert isinstance(name, t.Symbol)
                self._lines.append(
                    f"{identifier} = " + part[name].format(f"np.linalg.svd({matrix})", count)
                )
                return
        definition = self._context.definitions.get(name)
        if definition is None:
            raise _NoFormula
        formal = [part for part in t.children(definition.head) if isinstance(part, t.Symbol)]
        self._bound = dict.fromkeys(formal, isinstance(name, t.Family))
        body = self._write(definition.body).text
        if isinstance(name, t.Symbol):
            self._lines.append(f"{identifier} = {body}")
        else:
            arguments = ", ".join(map(self._name, formal))
            self._lines += [f"def {identifier}({arguments}):", f"    return {body}"]

    def _listed(self, terms: Iterable[t.Term]) -> str:
        return ", ".join(self._write(term).text for term in terms)

    def _index(self, term: t.Term) -> str:
        if isinstance(term, t.Number):
            return str(int(term.value) - 1)
        if isinstance(term, t.Symbol) and self._bound.get(term):
            return self._name(term)
        return f"int({self._write(term).text}) - 1"

    def _grid(self, term: t.Term) -> str:
        """The term as a 2-D array."""
        text, shape = self._write(term).text, term.shape
        if shape.is_column or shape.is_row:
            return f"np.reshape({text}, {'(-1, 1)' if shape.is_column else '(1, -1)'})"
        return text

    def _flat(self, text: str, shape: t.Shape) -> _Code:
        if shape.is_scalar:
            return _Code(f"{text}[0, 0]")
        return _Code(f"{text}.ravel()" if shape.is_column or shape.is_row else text)

    def _named(self, term: t.Variable | t.Apply) -> _Code:
        name = t.name_of(term)
        if isinstance(term, t.Symbol) and term in self._bound:
            counted = _Code(f"{self._name(name)} + 1", _SUM)
            return counted if self._bound[term] else _Code(self._name(name))
        definition = self._context.definitions.get(name)
        if definition is not None:
            outer = self._context.dependencies(definition.body) - set(t.children(definition.head))
            meaning = self._context.meaning(term)
            # A definition that mentions a bound variable is written out where it is bound.
            if meaning is not None and name not in outer and not outer.isdisjoint(self._bound):
                return self._write(meaning)
        if isinstance(term, t.Apply) and term.primes:
            if definition is not None:
                raise _NoFormula
            identifier = self._name(name, term.primes)
            self._parameters[identifier] = identifier
        else:
            identifier = self._declare(name)
        if isinstance(term, t.Apply):
            return _Code(f"{identifier}({self._listed(term.arguments)})")
        if isinstance(term, t.Symbol):
            return _Code(identifier)
        indices = ", ".join(map(self._index, term.indices))
        return _Code(
            f"{identifier}[{indices}]" if name in self._parameters else f"{identifier}({indices})"
        )

    def _write(self, term: t.Term) -> _Code:
        match term:
            case t.Number(value):
                return _Code(
                    str(value).replace("/", " / "), _ATOM if value.denominator == 1 else _PRODUCT
                )
            case t.Constant(name):
                return _Code("np.inf" if name == "infinity" else f"np.{name}")
            case t.Label(name):
                return _Code(ascii(name))
            case t.Symbol() | t.Member() | t.Apply():
                return self._named(term)
            case t.Entry(base, indices):
                kept = [
                    i
                    for i, size in zip(indices, base.shape, strict=False)
                    if size != t.ONE or len(indices) == 1
                ]
                places = ", ".join(map(self._index, kept))
                return (
                    self._write(base)
                    if base.is_scalar
                    else _Code(f"{self._write(base).within(_ATOM)}[{places}]")
                )
            case t.Slice(base, axis, index):
                whole = (
                    self._write(base).within(_ATOM)
                    if len(_axes(base.shape)) == 2
                    else self._grid(base)
                )
                text = f"{whole}[{':, ' * (axis == 'column')}{self._index(index)}]"
                return _Code(f"{text}[0]" if term.is_scalar else text)
            case t.Identity(order):
                return _Code("1" if term.is_scalar else f"np.eye({self._write(order).text})")
            case t.Ones(size) | t.Zeros(size):
                axes = self._listed(_axes(size))
                function = type(term).__name__.lower()
                return _Code(f"np.{function}({axes if len(_axes(size)) == 1 else f'({axes})'})")
            case t.Matrix():
                return self._matrix(term)
            case t.Add((first, *others)):
                signed = [
                    (" - ", p.operand) if isinstance(p, t.Neg) else (" + ", p) for p in others
                ]
                head = self._write(first).within(_SUM)
                return _Code(
                    head + "".join(s + self._write(p).within(_PRODUCT) for s, p in signed), _SUM
                )
            case t.Neg(operand):
                code = self._write(operand)
                return _Code("-" + code.within(_PRODUCT), min(max(code.binding, _PRODUCT), _UNARY))
            case t.Mul(factors):
                return self._product(factors)
            case t.Hadamard(factors):
                return _Code(" * ".join(self._write(f).within(_UNARY) for f in factors), _PRODUCT)
            case t.Div(top, bottom):
                return _Code(
                    f"{self._write(top).within(_PRODUCT)} / {self._write(bottom).within(_UNARY)}",
                    _PRODUCT,
                )
            case t.Pow():
                return self._power(term)
            case t.Transpose(operand):
                code = self._write(operand)
                return _Code(f"{code.within(_ATOM)}.T") if len(_axes(term.shape)) == 2 else code
            case t.Norm(operand, order):
                return _Code(
                    ("np.abs({})" if operand.is_scalar else NORMS[order]).format(
                        self._write(operand).text
                    )
                )
            case t.Call():
                return self._call(term)
            case t.Cases(branches):
                text = "np.nan"
                for outcome, condition in reversed(branches):
                    chosen = self._write(outcome).text
                    text = (
                        chosen
                        if condition is None
                        else f"{chosen} if {self._write(condition).text} else {text}"
                    )
                return _Code(f"({text})")
            case t.Indicator(condition):
                return _Code(f"int({self._write(condition).text})")
            case t.Binder() | t.At() if isinstance(term.variable, t.Symbol):
                return self._binder(term, term.variable)
            case t.Density() | t.Cumulative() if term.distribution.name in DISTRIBUTIONS:
                return self._density(term)
        return self._statement(term)

    def _statement(self, term: t.Term) -> _Code:
        match term:
            case t.Relation(left, "=" | "!=" | "<" | "<=" | ">" | ">=" as sign, right):
                text = f" {'==' if sign == '=' else sign} ".join(
                    self._write(s).within(_SUM) for s in (left, right)
                )
                if left.is_scalar and right.is_scalar:
                    return _Code(text, _COMPARISON)
                return _Code(f"np.{'any' if sign == '!=' else 'all'}({text})")
            case t.And(parts) | t.Or(parts):
                word = f" {type(term).__name__.lower()} "
                return _Code("(" + word.join(self._write(part).text for part in parts) + ")")
            case t.Within(element, t.Choices(values)):
                return self._write(t.Or(tuple(t.Relation(element, "=", value) for value in values)))
            case t.Within(element, t.Interval(lower, upper, lower_open, upper_open)):
                above = t.Relation(lower, "<" if lower_open else "<=", element)
                return self._write(
                    t.And((above, t.Relation(element, "<" if upper_open else "<=", upper)))
                )
        raise _NoFormula

    def _matrix(self, term: t.Matrix) -> _Code:
        if all(cell.is_scalar for row in term.rows for cell in row):
            rows = ", ".join(f"[{self._listed(row)}]" for row in term.rows)
            return self._flat(f"np.array([{rows}])", term.shape)
        heights = [next((c.shape.rows for c in row if c != t.ZERO), t.ONE) for row in term.rows]
        columns = zip(*term.rows, strict=True)
        widths = [next((c.shape.columns for c in cells if c != t.ZERO), t.ONE) for cells in columns]
        blocks = (
            [
                t.Zeros(t.Shape(height, w)) if cell == t.ZERO else cell
                for cell, w in zip(row, widths, strict=True)
            ]
            for row, height in zip(term.rows, heights, strict=True)
        )
        rows = ", ".join(f"[{', '.join(map(self._grid, row))}]" for row in blocks)
        return self._flat(f"np.block([{rows}])", term.shape)

    def _product(self, factors: tuple[t.Term, ...]) -> _Code:
        code = self._write(factors[0])
        for count, factor in enumerate(factors[1:], 1):
            left, right = t.Mul(factors[:count]).shape, self._write(factor)
            if left.is_column and not left.is_scalar and not factor.is_scalar:
                code = _Code(f"np.outer({code.text}, {right.text})")
            else:
                sign = "*" if left.is_scalar or factor.is_scalar else "@"
                code = _Code(f"{code.within(_PRODUCT)} {sign} {right.within(_UNARY)}", _PRODUCT)
        return code

    def _power(self, term: t.Pow) -> _Code:
        if term.base == t.EULER:
            return _Code(f"np.exp({self._write(term.exponent).text})")
        base, exponent = self._write(term.base), self._write(term.exponent)
        if term.is_scalar:
            # NumPy refuses a negative power of a whole number.
            if not isinstance(term.exponent, t.Number):
                return _Code(f"np.float_power({base.text}, {exponent.text})")
            return _Code(f"{base.within(_ATOM)} ** {exponent.within(_ATOM)}", _POWER)
        value = t.build.rational_value(term.exponent)
        if value == -1:
            return _Code(f"np.linalg.inv({base.text})")
        if value is not None and value.denominator != 1:
            spectral = f"lambda w, v: v * w ** ({value}) @ v.T"
            return _Code(f"({spectral})(*np.linalg.eigh({base.text}))")
        return _Code(f"np.linalg.matrix_power({base.text}, int({exponent.text}))")

    def _call(self, term: t.Call) -> _Code:
        first, *others = term.arguments
        if term.name == "kronecker":
            return self._flat(f"np.kron({self._grid(first)}, {self._grid(others[0])})", term.shape)
        if first.is_scalar and term.name in ("trace", "det", "diag", "vec"):
            return self._write(first)
        if len(others) > 1:
            return self._write(t.Call(term.name, (first, t.Call(term.name, tuple(others)))))
        return _Code(CALLS[term.name].format(*(self._write(a).text for a in term.arguments)))

    def _binder(self, term: t.Binder | t.At, variable: t.Symbol) -> _Code:
        name, outer = self._name(variable), self._bound
        domain = term.domain if isinstance(term, t.Binder) else term.value
        from_zero = (
            isinstance(domain, t.Range)
            and domain.lower == t.ONE
            and not isinstance(term, t.Extremum)
        )
        self._bound = {**outer, variable: from_zero}
        body = self._write(term.body).text
        self._bound = outer
        match term, domain:
            case t.At(), _:
                return _Code(f"(lambda {name}: {body})({self._write(domain).text})")
            case t.Integral(), t.Interval(lower, upper) if variable.is_scalar:
                limits = self._listed((lower, upper))
                return _Code(f"integrate.quad_vec(lambda {name}: {body}, {limits})[0]")
            case _, t.Choices(listed):
                values = f"[{self._listed(listed)}]"
            case _, t.Range(lower, upper) if upper != t.INFINITY:
                values = f"range({self._listed([upper] if from_zero else [lower, upper + 1])})"
            case _:
                raise _NoFormula
        if isinstance(term, t.Extremum) and term.goal.startswith("arg"):
            return _Code(f"{term.goal[3:]}({values}, key=lambda {name}: {body})")
        if isinstance(term, t.Product):
            if not term.is_scalar:
                raise _NoFormula
            return _Code(f"np.prod([{body} for {name} in {values}])")
        return _Code(f"{getattr(term, 'goal', 'sum')}({body} for {name} in {values})")

    def _density(self, term: t.Density | t.Cumulative) -> _Code:
        law = term.distribution
        if law.name == "normal" and law.is_scalar:
            # The commonest law should not cost the second that scipy.stats takes to import.
            centre, variance = law.parameters
            deviation = t.Call("sqrt", (variance,))
            score = (term.point - centre) / deviation
            if isinstance(term, t.Cumulative):
                return self._write(t.Call("normal_cdf", (score,)))
            return self._write(t.Call("normal_pdf", (score,)) / deviation)
        parameters = [self._write(parameter).text for parameter in law.parameters]
        if law.name == "normal" and law.parameters[0] == t.ZERO:
            parameters[0] = "None"
        frozen = DISTRIBUTIONS[law.name].format(*parameters)
        counts = law.name in ("bernoulli", "binomial", "poisson")
        method = "cdf" if isinstance(term, t.Cumulative) else "pmf" if counts else "pdf"
        return _Code(f"{frozen}.{method}({self._write(term.point).text})")
