"""Sums, products and everything else whose meaning does not hang on a name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning import (
    arrays,
    binders,
    calculus,
    calls,
    chances,
    information,
    moments,
    names,
    statements,
)
from derivations.reader.scope import Scope
from derivations.reader.syntax.chains import Side
from derivations.reader.syntax.tree import BRACKETS, EMPTY, INVISIBLE, SQUARE, Node, UnreadableError
from derivations.terms import Term

Factors = Sequence[Node]
DIGITS_LIMIT = 100
_ENTRYWISE = (r"\odot", r"\circ", r"\oslash", r"\otimes")


class Interpreter:
    """Reads one formula. `options` names the ambiguities to take the less usual way."""

    def __init__(self, scope: Scope, options: frozenset[str] = frozenset()) -> None:
        self.scope, self.options = scope, options
        self.ambiguities: set[str] = set()
        self.guesses: list[str] = []
        self.bound: list[str] = []
        self.values: set[str] = set()
        """The names that stood alone."""
        self.has_one_derivative = False

    def prefers(self, option: str) -> bool:
        self.ambiguities.add(option)
        return option in self.options

    def guess(self, what: str) -> None:
        if what not in self.guesses:
            self.guesses.append(what)

    @contextmanager
    def binding(self, *bound: str) -> Iterator[None]:
        self.bound += bound
        try:
            yield
        finally:
            del self.bound[len(self.bound) - len(bound) :]

    def side(self, side: Side) -> Term:
        """As `term`, remembering the answer for as long as the scope does."""
        key = (side, self.options)
        if key not in self.scope.read:
            own = Interpreter(self.scope, self.options)
            own.has_one_derivative = calculus.count_in(side.tree) == 1
            self.scope.read[key] = (own.term(side.tree), own.guesses, own.ambiguities, own.values)
        term, guesses, ambiguities, values = self.scope.read[key]
        self.guesses += [guess for guess in guesses if guess not in self.guesses]
        self.ambiguities |= ambiguities
        self.values |= values
        return term

    def term(self, node: Node) -> Term:
        if not node:
            raise UnreadableError("something is missing", node.start or None)
        if node.kind == "sum":
            return self._sum(node)
        if node.kind in ("list", "relation"):
            raise UnreadableError("a list or a relation stands where a value should", node.start)
        return self.product(node.factors)

    def statement(self, node: Node) -> Term:
        return statements.statement(self, node)

    def _sum(self, node: Node) -> Term:
        signed = binders.with_reach(
            self,
            [
                (part.text, part.inside) if part.kind == "signed" else ("+", part)
                for part in node.parts
            ],
        )
        signed = [term for pair in signed for term in self._unbraced(*pair)]
        if any(part.kind == "dots" for _, part in signed):
            return arrays.sum_with_dots(self, signed)
        terms = [
            t.Neg(self.term(part)) if sign == "-" else self.term(part) for sign, part in signed
        ]
        return t.Add(tuple(terms)) if len(terms) > 1 else terms[0]

    def _unbraced(self, sign: str, term: Node) -> binders.Signed:
        """In −\\underbrace{a + b} the reader sees no bracket, though the author may mean one."""
        is_braced = sign == "-" and term.is_group(INVISIBLE) and term.inside.kind == "sum"
        if not is_braced or not self.prefers("a brace is no bracket"):
            return [(sign, term)]
        first, *others = term.inside.parts
        return [(sign, first), *((part.text, part.inside) for part in others)]

    def product(self, factors: Factors) -> Term:
        """Juxtaposition binds more tightly than ⊙, and a written dot less tightly."""
        if any(factor.kind == "dots" for factor in factors) and not binders.is_integral(factors):
            return arrays.product_with_dots(self, factors)
        total: Term | None = None
        sign, at = "", 0
        while True:
            run, at = self._entrywise(factors, at)
            total = run if total is None else drafts.Dot(total, run, sign)
            if at == len(factors):
                return total
            sign, at = factors[at].text, at + 1

    def _entrywise(self, factors: Factors, at: int) -> tuple[Term, int]:
        run, at = self._run(factors, at)
        while at < len(factors) and factors[at].text in _ENTRYWISE:
            sign = factors[at].text
            other, at = self._run(factors, at + 1)
            if sign == r"\oslash":
                run = t.Div(run, other)
            elif sign == r"\otimes":
                run = t.Call("kronecker", (run, other))
            else:
                run = self._hadamard(run, other)
        return run, at

    def _hadamard(self, left: Term, right: Term) -> Term:
        if isinstance(right, t.Mul) and self.prefers("⊙ binds tightly on its right"):
            return t.Mul((self._hadamard(left, right.factors[0]), *right.factors[1:]))
        return t.Hadamard((*(left.factors if isinstance(left, t.Hadamard) else (left,)), right))

    def _run(self, factors: Factors, at: int) -> tuple[Term, int]:
        units: list[Term] = []
        while at < len(factors):
            if factors[at].kind != "operator":
                unit, at = self.unit(factors, at)
                units.append(unit)
            elif (
                units
                and factors[at].text == r"\cdot"
                and factors[at + 1 :]
                and factors[at + 1].kind == "number"
            ):
                at += 1
            elif factors[at].text == "/" and units:
                quotient, at = self._quotient(units, factors, at + 1)
                units = [quotient]
            else:
                break
        if not units:
            place = factors[min(at, len(factors) - 1)].start if factors else None
            raise UnreadableError("a factor is missing", place)
        return drafts.times(*units), at

    def _quotient(self, units: list[Term], factors: Factors, at: int) -> tuple[Term, int]:
        if at == len(factors):
            raise UnreadableError("nothing follows `/`", factors[-1].start)
        below, at = self.unit(factors, at)
        more = (
            at < len(factors)
            and factors[at].kind != "operator"
            and not calls.is_prefix(factors[at])
        )
        numeric = isinstance(below, t.Number) and isinstance(units[-1], t.Number)
        usual = not numeric and not factors[at - 1].base.is_group(*BRACKETS)
        if more and usual != self.prefers("how far a slash reaches"):
            rest, at = self.operand(factors, at)
            below = t.Mul((below, rest))
        return t.Div(drafts.times(*units), below), at

    def operand(self, factors: Factors, at: int, option: str = "") -> tuple[Term, int]:
        """What a prefix such as log acts on: the factors up to the next sign or prefix."""
        if at >= len(factors) or factors[at].kind == "operator":
            raise UnreadableError("an operator has nothing to act on", factors[at - 1].start)
        first, at = self.unit(factors, at)
        units = [first]
        while at < len(factors) and factors[at].kind != "operator":
            if calls.is_prefix(factors[at]) or (option and self.prefers(option)):
                break
            unit, at = self.unit(factors, at)
            units.append(unit)
        return drafts.times(*units), at

    def unit(self, factors: Factors, at: int) -> tuple[Term, int]:
        """One factor, with whatever it is applied to."""
        if increment := names.increment(self, factors[at : at + 2]):
            value, used = self.unit([increment, *factors[at + 2 :]], 0)
            return value, at + 1 + used
        for read in (
            calculus.derivative,
            binders.binder,
            moments.moment,
            information.measure,
            chances.chance,
            calls.call,
        ):
            if found := read(self, factors, at):
                return found
        return self._atom(factors[at]), at + 1

    def _atom(self, node: Node) -> Term:
        if node.base.kind in ("name", "word", "text"):
            return names.named(self, node)
        if node.base.is_group(r"\langle \rangle") and node.base.inside.kind != "list":
            self.guess("angle brackets are an expectation")
            mean = t.Moment("expectation", (self.term(node.base.inside),))
            return self.raised(moments.averaged(self, mean, node.sub), node.sup)
        match node.kind:
            case "number":
                if len(node.text) > DIGITS_LIMIT:
                    raise UnreadableError(f"a number has over {DIGITS_LIMIT} digits", node.start)
                return t.Number(Fraction(node.text), node.text if "." in node.text else None)
            case "scripted" if node.base.is_group(r"\| \|", "| |"):
                return self._norm(node)
            case "scripted":
                return self.decorated(self._atom(node.base), node)
            case "group":
                return self._group(node)
            case "frac":
                return t.Div(*(_as_number(self.term(part)) for part in node.parts))
            case "sqrt" if len(node.parts) == 2:
                return t.Pow(self.term(node.parts[0]), t.Div(t.ONE, self.term(node.parts[1])))
            case "sqrt" | "factorial" | "binom":
                name = "binomial" if node.kind == "binom" else node.kind
                return t.Call(name, tuple(map(self.term, node.parts)))
            case "percent":
                return t.Div(self.term(node.inside), t.as_term(100))
            case "evaluated":
                return calculus.evaluated(self, *node.parts)
            case "matrix":
                return arrays.matrix(self, node)
            case "cases":
                return statements.cases(self, node)
        raise UnreadableError(f"`{node.text or node.kind}` is not understood here", node.start)

    def _group(self, node: Node) -> Term:
        inside = node.inside
        if node.is_group(SQUARE) and inside.kind == "relation":
            return t.Indicator(self.statement(inside))
        if node.is_group(*BRACKETS):
            return arrays.listed(self, node) if inside.kind == "list" else self.term(inside)
        if node.is_group("| |"):
            return drafts.Bars(self.term(inside))
        if node.is_group(r"\| \|"):
            return t.Norm(self.term(inside))
        if node.is_group(r"\langle \rangle") and len(inside.items) == 2:
            return drafts.Dot(self.term(inside.items[0]), self.term(inside.items[1]), "<>")
        raise UnreadableError(f"the brackets `{node.text}` are not understood here", node.start)

    def _norm(self, node: Node) -> Term:
        if not node.sub:
            return self.decorated(self._group(node.base), node)
        operand, order = self.term(node.base.inside), node.sub.text
        if order == "2":
            norm: Term = t.Norm(operand, "spectral")
        elif order in ("1", r"\infty"):
            norm = t.Norm(operand, "1" if order == "1" else "inf")
        elif order in ("F", r"\mathcal{F}", r"\mathsf{F}") or "fro" in order.lower():
            norm = t.Norm(operand)
        elif drafts.is_capital(order) and self.scope.is_array(order.split("^")[0]):
            self.guess("a norm with a matrix below it is the root of a quadratic form")
            form = t.Mul((t.Transpose(operand), self.term(node.sub.inside), operand))
            norm = t.Call("sqrt", (form,))
        else:
            raise UnreadableError(f"the norm of order {order} is not understood", node.sub.start)
        return self.raised(norm, node.sup)

    def decorated(self, value: Term, node: Node) -> Term:
        """A value with the scripts that `node` has on its closing bracket."""
        if node.sub.text == "+":
            return self.raised(t.Call("maximum", (value, t.ZERO)), node.sup)
        if node.sub and node.sup and node.sub.inside.kind != "name" and node.base.is_group(SQUARE):
            return calculus.evaluated(self, node.base.inside, node.sub, node.sup)
        if node.sub.text.endswith(("F", "F}")) and node.base.is_group(r"\langle \rangle"):
            return self.raised(value, node.sup)
        if node.primes:
            is_turned = self.scope.primes_transpose
            value = t.Transpose(value) if is_turned else calculus.primed(self, value, node)
        if node.sub and names.is_transpose(node.sup) and len(names.indices(self, node.sub)) == 2:
            value, node = t.Transpose(value), Node("scripted", "", (node.base, node.sub, EMPTY))
        if node.sub:
            value = names.entry(self, value, node.sub)
        return self.raised(value, node.sup)

    def raised(self, base: Term, script: Node) -> Term:
        if not script:
            return base
        text = script.text
        if names.is_transpose(script) and not names.is_power_of_t(self, base, script):
            return t.Transpose(base)
        is_counter = "t" in self.scope.values | self.scope.indices or bool(self.scope.get("t").form)
        if text == "t" and not is_counter and any(map(self.scope.is_array, drafts.keys(base))):
            return t.Transpose(base)
        if text[0] == "-" and names.is_transpose(Node("script", text[1:])):
            return t.Transpose(t.build.inverse(base))
        if text.startswith((r"\odot", r"\circ")) and len(script.inside.factors) > 1:
            return t.Call("power", (base, self.product(script.inside.factors[1:])))
        if not script.parts or script.inside.kind == "operator":
            raise UnreadableError(f"the superscript {text} is not understood", script.start)
        return t.Pow(base, self.term(script.inside))


def _as_number(term: Term) -> Term:
    """In a fraction, Beta(a, b) is the function and not the distribution."""
    match term:
        case t.Distribution("beta", parameters):
            return t.Call("beta", parameters)
    return term
