"""The nodes of an expression. They hold structure only, and may hold an ill-shaped formula."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from derivations import terms
from derivations.terms.base import Shape, Term, TermLike, node


@node
class Number(Term):
    """An exact number that is not negative; −2 is `Neg(Number(2))`. `text` keeps "0.5"."""

    value: Fraction
    text: str | None = field(default=None, compare=False)


ZERO, ONE, TWO = (Number(Fraction(value)) for value in range(3))
SCALAR = Shape(ONE, ONE)


@node
class Constant(Term):
    name: Literal["pi", "e", "infinity"]


PI, EULER, INFINITY = Constant("pi"), Constant("e"), Constant("infinity")


@node
class Label(Term):
    """A value that is only a name, such as the action "reject": unequal to every other value."""

    name: str


@node
class Symbol(Term):
    """A real scalar, vector or matrix, named in LaTeX.

    A "dimension" is a positive whole number. An "index" is a whole number whose range comes from
    the sum that binds it or from a `Within` hypothesis.
    """

    name: str
    size: Shape = SCALAR
    kind: Literal["real", "dimension", "index"] = "real"


@dataclass(frozen=True)
class Family:
    """Unrelated values of one shape, such as x_1, …, x_N. Index k runs from 1 to `counts[k]`."""

    name: str
    size: Shape
    counts: tuple[Term, ...]
    superscript: bool = False
    """Written x^{(i)} and not x_i."""

    def __getitem__(self, indices: TermLike | tuple[TermLike, ...]) -> Member:
        listed = indices if isinstance(indices, tuple) else (indices,)
        return Member(self, tuple(map(terms.build.as_term, listed)))


@node
class Member(Term):
    family: Family
    indices: tuple[Term, ...]


Variable = Symbol | Member


@node
class Entry(Term):
    """One entry of a vector (one index) or of a matrix (two), counted from 1."""

    base: Term
    indices: tuple[Term, ...]


@node
class Slice(Term):
    """Row `index` of a matrix, as a row, or column `index`, as a column."""

    base: Term
    axis: Literal["row", "column"]
    index: Term


@node
class Identity(Term):
    order: Term
    name: str = field(default="I", compare=False)


@node
class Ones(Term):
    size: Shape
    name: str = field(default=r"\mathbf{1}", compare=False)


@node
class Zeros(Term):
    """A zero vector or matrix. As a whole side of a relation, `ZERO` fits every shape too."""

    size: Shape
    name: str = field(default="0", compare=False)


@node
class Matrix(Term):
    """A matrix written out; the cells are scalars or blocks."""

    rows: tuple[tuple[Term, ...], ...]


@node
class Add(Term):
    """Terms of one shape; a − b is `Add((a, Neg(b)))`."""

    terms: tuple[Term, ...]


@node
class Neg(Term):
    operand: Term


@node
class Mul(Term):
    """A product taken from the left, in which a 1×1 factor or partial product acts as a scalar."""

    factors: tuple[Term, ...]


@node
class Hadamard(Term):
    factors: tuple[Term, ...]


@node
class Div(Term):
    """Division by a scalar, or entry by entry where the denominator is not one."""

    numerator: Term
    denominator: Term


@node
class Pow(Term):
    """A power of a scalar or of a square matrix; the inverse is the power −1."""

    base: Term
    exponent: Term


@node
class Transpose(Term):
    operand: Term


@node
class Norm(Term):
    """Order "2" is Euclidean for a vector and Frobenius for a matrix; "1" and "inf" are taken
    over all entries, and "spectral" is the largest singular value."""

    operand: Term
    order: Literal["2", "1", "inf", "spectral"] = "2"


@node
class Call(Term):
    """A function in `builtins.BUILTINS`. `spelling` is the author's name for it, such as \\ln."""

    name: str
    arguments: tuple[Term, ...]
    spelling: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Function:
    """A named function: given by a `Definition`, or else arbitrary and smooth.

    `size` is the shape of its value. Without one, it has one argument and acts entry by entry.
    """

    name: str
    size: Shape | None = None

    def __call__(self, *arguments: TermLike) -> Apply:
        return Apply(self, tuple(map(terms.build.as_term, arguments)))


@node
class Apply(Term):
    """f(x), or with `primes` a derivative of a function of one scalar, such as f′(x)."""

    function: Function
    arguments: tuple[Term, ...]
    primes: int = 0


@node
class Cases(Term):
    """(value, condition) pairs. The first condition that holds counts; None is "otherwise"."""

    branches: tuple[tuple[Term, Term | None], ...]


@node
class Indicator(Term):
    condition: Term


@node
class Range(Term):
    """The whole numbers from `lower` to `upper`, both included."""

    lower: Term
    upper: Term


@node
class Interval(Term):
    """Real numbers; a vector or matrix lies in it when each entry does."""

    lower: Term
    upper: Term
    lower_open: bool = False
    upper_open: bool = False


REALS = Interval(Neg(INFINITY), INFINITY, True, True)


@node
class Choices(Term):
    values: tuple[Term, ...]


@node
class Support(Term):
    """The values that a random variable takes."""

    variable: Variable


Domain = Range | Interval | Choices | Support


@node
class Binder(Term):
    """A node whose `variable` runs over `domain` inside `body`."""

    body: Term
    variable: Variable
    domain: Domain


@node
class Sum(Binder):
    pass


@node
class Product(Binder):
    pass


@node
class Integral(Binder):
    """Over an `Interval` (signed, if its ends are the wrong way round) or a `Support`."""


@node
class Extremum(Binder):
    """`argmin … = v` claims that v attains the minimum, and not that nothing else does."""

    goal: Literal["min", "max", "argmin", "argmax"]


@node
class Derivative(Term):
    """The total derivative, through every definition but that of `variable` itself.

    Of a scalar it has the variable's shape, and by a scalar the body's. Of a column by a column it
    is the Jacobian, with a row for each entry of the body; a Hessian is two nested derivatives.
    `variable` is a symbol, a member of a family, or an entry of either.
    """

    body: Term
    variable: Term
    style: Literal["partial", "nabla", "d"] = field(default="partial", compare=False)


@node
class At(Term):
    """`body`, derivatives and definitions included, evaluated where `variable` is `value`."""

    body: Term
    variable: Variable
    value: Term


@node
class BigO(Term):
    """Some remainder bounded by a multiple of `bound` as `variable` tends to zero."""

    bound: Term
    variable: Symbol
    size: Shape = SCALAR
