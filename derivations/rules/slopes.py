"""The derivative of every function that acts entry by entry."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from derivations import terms as t
from derivations.rules.densities import log_density
from derivations.terms import Term, build


def ones_like(term: Term) -> Term:
    return t.ONE if term.is_scalar else t.Ones(term.shape)


def entrywise_product(*factors: Term) -> Term:
    arrays = [factor for factor in factors if not factor.is_scalar]
    scalars = [factor for factor in factors if factor.is_scalar]
    return t.Mul((t.ONE, *scalars, build.hadamard(*arrays) if arrays else t.ONE))


def _power(base: Term, exponent: Term | int) -> Term:
    return base**exponent if base.is_scalar else build.call("power", base, exponent)


def _square(term: Term) -> Term:
    return _power(term, 2)


def _step(term: Term) -> Term:
    """1 where the term is positive. At a kink there is no derivative, and this picks 0."""
    if term.is_scalar:
        return build.indicator(term > 0)
    return build.call("sign", build.relu(term))


def _ramped(term: Term) -> Term | None:
    """The x of ReLU(x) or max(0, x)."""
    match term:
        case t.Call("relu", (x,)) | t.Call("maximum", (t.ZERO, x) | (x, t.ZERO)):
            return x
    return None


def _over(term: Term) -> Term:
    return t.Div(ones_like(term), term)


# Each takes the argument x and the value y of the function.
_SLOPES: dict[str, Callable[[Term, Term], Term]] = {
    "exp": lambda x, y: y,
    "log": lambda x, y: _over(x),
    "sqrt": lambda x, y: _over(y) / 2,
    "sin": lambda x, y: build.call("cos", x),
    "cos": lambda x, y: -build.call("sin", x),
    "tan": lambda x, y: ones_like(x) + _square(y),
    "arctan": lambda x, y: _over(ones_like(x) + _square(x)),
    "sinh": lambda x, y: build.call("cosh", x),
    "cosh": lambda x, y: build.call("sinh", x),
    "tanh": lambda x, y: ones_like(x) - _square(y),
    "artanh": lambda x, y: _over(ones_like(x) - _square(x)),
    "abs": lambda x, y: build.call("sign", x),
    "sign": lambda x, y: 0 * x,
    "erf": lambda x, y: 2 / build.sqrt(t.PI) * build.exp(-_square(x)),
    "sigmoid": lambda x, y: entrywise_product(y, ones_like(x) - y),
    "softplus": lambda x, y: build.sigmoid(x),
    "logit": lambda x, y: _over(entrywise_product(x, ones_like(x) - x)),
    "gamma": lambda x, y: entrywise_product(y, build.call("digamma", x)),
    "normal_pdf": lambda x, y: -entrywise_product(x, y),
    "normal_cdf": lambda x, y: build.call("normal_pdf", x),
    "normal_quantile": lambda x, y: _over(build.call("normal_pdf", y)),
}


def slopes(term: Term) -> list[tuple[Term, Term]] | None:
    """Each argument of an entrywise operation, with the derivative by that argument."""
    match term:
        case t.Call("log", (t.Call("sigmoid", (x,)) as inner,)):
            return [(x, ones_like(x) - inner)]
        case t.Call("log", (t.Add((t.ONE | t.Ones(), t.Neg(t.Call("sigmoid", (x,)) as inner))),)):
            return [(x, -inner)]
        case t.Call("log", (t.Call("cosh", (x,)),)):
            return [(x, build.tanh(x))]
        case t.Call("log", (t.Call("abs", (x,)),)):
            return [(x, _over(x))]
        case t.Call() if (rising := _ramped(term)) is not None:
            return [(rising, _step(rising))]
        case t.Pow(ramp, t.TWO) | t.Call("power", (ramp, t.TWO)) if (
            rising := _ramped(ramp)
        ) is not None:
            return [(rising, 2 * ramp)] if isinstance(term, t.Call) or ramp.is_scalar else None
        case t.Call("beta", (a, b)):
            both = build.call("digamma", a + b)
            return [(x, entrywise_product(term, build.call("digamma", x) - both)) for x in (a, b)]
        case t.Density(distribution, point):
            return [(log_density(distribution, point), term)]
        case t.Product(body) if body.is_scalar:
            return [(t.Sum(build.log(body), term.variable, term.domain), term)]
        case t.Call(name, (x,)) if name in _SLOPES:
            return [(x, _SLOPES[name](x, term))]
        case t.Call("maximum" | "minimum" as name, (a, b)):
            a_full, b_full = (entrywise_product(side, ones_like(term)) for side in (a, b))
            lead = a_full - b_full if name == "maximum" else b_full - a_full
            return [(a, _step(lead)), (b, ones_like(term) - _step(lead))]
        case t.Apply(function, (x,), primes) if function.size is None or x.is_scalar:
            return [(x, replace(term, primes=primes + 1))]
        case t.Pow(t.EULER, exponent):
            return [(exponent, term)]
        case t.Pow(base, exponent) | t.Call("power", (base, exponent)):
            if isinstance(term, t.Pow) and not base.is_scalar:
                return None
            return [
                (base, entrywise_product(exponent, _power(base, exponent - ones_like(exponent)))),
                (exponent, entrywise_product(term, build.log(base))),
            ]
        case t.Div(top, bottom):
            return [(top, _over(bottom)), (bottom, -t.Div(top, _square(bottom)))]
        case t.Hadamard(factors):
            return [
                (factor, build.hadamard(*factors[:place], *factors[place + 1 :]))
                for place, factor in enumerate(factors)
            ]
        case t.Indicator():
            return []
    return None
