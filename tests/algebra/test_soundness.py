"""Whatever the algebra proves about random terms, NumPy does not refute."""

import os
import random
import subprocess
import sys

import pytest

from derivations import numeric
from derivations import terms as t
from derivations.algebra import prove
from derivations.terms import build as b

n, m = (t.Symbol(name, kind="dimension") for name in "nm")
SCALAR, VECTOR, SQUARE, WIDE = (t.Shape(*s) for s in [t.SCALAR, (n, t.ONE), (n, n), (m, n)])
a, c, p, q = (t.Symbol(name) for name in "acpq")
u, v, w = (t.Symbol(name, VECTOR) for name in "uvw")
A, S, Q = (t.Symbol(name, SQUARE) for name in "ASQ")
X = t.Symbol("X", WIDE)
CONTEXT = t.Context(
    (p > 0, q > 0, q < 1, w > 0, t.Property(S, "positive_definite"), t.Property(Q, "orthogonal"))
)


class Terms:
    """Random well-shaped terms that are defined almost everywhere."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, depth, leaves, *makers):
        if depth <= 0 or self.random.random() < 0.15:
            return t.as_term(self.random.choice(leaves))
        return self.random.choice(makers)(depth - 1)

    def positive(self, depth):
        return self.pick(
            depth,
            [p, q, 1 - q, 2],
            lambda d: self.positive(d) + self.positive(d),
            lambda d: self.positive(d) / self.positive(d),
            lambda d: b.sigmoid(self.scalar(d)),
            lambda d: p + b.norm(self.vector(d)) ** 2,
            lambda d: b.det(self.definite(d)),
        )

    def scalar(self, depth):
        s, k = self.scalar, t.Symbol(f"k_{depth}", kind="index")
        return self.pick(
            depth,
            [a, c, p, q, 1, -2],
            lambda d: s(d) + s(d),
            lambda d: s(d) - s(d),
            lambda d: s(d) * s(d),
            lambda d: s(d) / self.positive(d),
            lambda d: s(d) ** 2,
            lambda d: b.sqrt(s(d) ** 2),
            lambda d: b.log(self.positive(d)),
            lambda d: b.maximum(s(d), s(d)),
            lambda d: b.cases((s(d), s(d) > 0), (s(d), None)),
            lambda d: self.vector(d).T * self.vector(d),
            lambda d: b.tr(self.square(d)),
            lambda d: b.sum_over(self.vector(d)[k] * self.square(d)[k, k], k, n),
        )

    def vector(self, depth):
        x = self.vector
        return self.pick(
            depth,
            [u, v, w, t.Ones(VECTOR)],
            lambda d: x(d) - x(d),
            lambda d: self.scalar(d) * x(d),
            lambda d: self.square(d) * x(d),
            lambda d: b.hadamard(x(d), x(d)),
            lambda d: self.random.choice([b.tanh, b.softmax, b.relu])(x(d)),
            lambda d: b.grad(self.scalar(d), u),
        )

    def definite(self, depth):
        return self.pick(
            depth,
            [S, t.Identity(n), b.diag(w)],
            lambda d: self.definite(d) + self.random.choice([X.T * X, u * u.T, A * S * A.T]),
            lambda d: self.definite(d) + self.definite(d),
            lambda d: self.positive(d) * self.definite(d),
            lambda d: b.inverse(self.definite(d)),
        )

    def square(self, depth):
        x = self.square
        return self.pick(
            depth,
            [A, S, Q, X.T * X],
            lambda d: x(d) + x(d),
            lambda d: x(d) * x(d),
            lambda d: x(d).T,
            lambda d: self.vector(d) * self.vector(d).T,
            lambda d: b.diag(self.vector(d)),
            lambda d: b.inverse(self.definite(d)),
            lambda d: b.grad(self.scalar(d), A),
        )

    def identity(self):
        """Two terms that are equal."""
        s, x, M, P = self.scalar(2), self.vector(2), self.square(1), self.definite(1)
        r, y, N, R = self.scalar(1), self.vector(1), self.square(1), self.definite(1)
        inverse = b.inverse
        return self.random.choice(
            [
                ((s + r) ** 2, s**2 + 2 * r * s + r**2),
                (b.maximum(s, r) + b.minimum(s, r), r + s),
                (x.T * M * y, b.tr(M.T * x * y.T)),
                ((M * N).T * x, N.T * (M.T * x)),
                (b.grad(s * r, u), s * b.grad(r, u) + r * b.grad(s, u)),
                (inverse(P + R) * (R + P) * y, y),
                (P * inverse(P + R) * R, inverse(inverse(P) + inverse(R))),
                (b.det(P + y * y.T), b.det(P) * (1 + y.T * inverse(P) * y)),
                (b.diag(x) * y, b.hadamard(y, x)),
            ]
        )

    def corrupted(self, term):
        """The term with one part changed for another of its shape."""
        parts = [part for part in t.walk(term) if isinstance(part, t.Symbol | t.Mul | t.Add)]
        old = self.random.choice(
            [part for part in parts if getattr(part, "kind", "real") == "real"] or [a]
        )
        options = [-old, 2 * old, b.absolute(old), *([old.T] * t.is_square(old.shape))]
        if isinstance(old, t.Mul):
            options.append(t.Mul(old.factors[::-1]))
        new = self.random.choice(options)

        def change(part):
            if isinstance(part, t.Derivative):
                return t.Derivative(change(part.body), part.variable)
            return new if part == old else t.map_children(part, change)

        return change(term)

    def claims(self):
        left, right = self.identity()
        yield b.equal(left, self.corrupted(right))
        yield b.equal(self.corrupted(left), right)
        s, r, size = self.scalar(2), self.scalar(1), self.positive(2)
        yield from (s >= 0, s > r, s * s >= r, size > r, size <= 1, b.relate(s, "!=", 0))
        yield t.Relation(s * r > 0, "iff", s > 0)
        yield t.Relation(b.equal(s, r), "implies", b.equal(self.corrupted(s), r))
        yield from (b.relate(self.square(2), sign, 0) for sign in ("succ", "succeq"))


def refuted(claim):
    return numeric.sample(claim, CONTEXT).outcome == "refuted"


def test_most_random_identities_are_proved():
    claims = [b.equal(*Terms(seed).identity()) for seed in range(100)]
    assert sum(prove(claim, CONTEXT) for claim in claims) >= 90


@pytest.mark.parametrize("seed", range(20))
def test_numpy_refutes_nothing_that_is_proved(seed):
    claims = [claim for claim in Terms(seed).claims() if t.is_well_shaped(claim)]
    assert [claim for claim in claims if prove(claim, CONTEXT) and refuted(claim)] == []


def verdicts():
    return "".join(str(int(prove(c, CONTEXT))) for seed in range(3) for c in Terms(seed).claims())


def test_verdicts_do_not_depend_on_the_hash_seed():
    script = f"import runpy; print(runpy.run_path({__file__!r})['verdicts']())"
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    other = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True
    )
    assert other.stdout.strip() == verdicts()
