"""Each kind of slip is one edit away from the truth, and its repair one edit back."""

import pytest

from derivations import terms as t
from derivations.judge import edits, judge
from derivations.terms.build import equal as eq
from derivations.terms.build import (
    exp,
    grad,
    log,
    norm,
    product_over,
    sum_over,
    tr,
)
from tests.judge.vocabulary import (
    A,
    B,
    N,
    S,
    X,
    a,
    b,
    c,
    d,
    i,
    j,
    k,
    n,
    s,
    total,
    u,
    v,
    w,
    x,
    xs,
    y,
)


@pytest.mark.parametrize(
    ("kind", "term", "edited"),
    [
        ("sign", a + b, a - b),
        ("sign", exp(-x), exp(x)),
        ("factor", 2 * A * u + v, A * u + v),
        ("factor", A * u + v, 2 * A * u + v),
        ("transpose", tr(A * B), tr(A * B.T)),
        ("transpose", X.T * d, X * d),
        ("order", A * B * u, B * A * u),
        ("inverse", S**-1 * u, S * u),
        ("inverse", log(a / b), log(b / a)),
        ("index", sum_over(A[k, j], j, n), sum_over(A[j, k], j, n)),
        ("power", s**2 + 1, s + 1),
        ("direction", x <= y, x >= y),
        ("function", total(log(xs[i])), total(xs[i])),
        ("function", total(xs[i]), product_over(xs[i], i, N)),
        ("term", a + b + c, a + c),
    ],
)
def test_an_edit_is_offered(kind, term, edited):
    assert (kind, edited) in {(edit.kind, edit.term) for edit in edits(term)}


def test_an_edit_changes_one_occurrence_once():
    found = [edit for edit in edits(A * A) if edit.kind == "transpose"]
    assert [edit.term for edit in found] == [A.T * A, A * A.T]
    assert {(edit.old, edit.new) for edit in found} == {(A, A.T)}


def test_every_edit_of_a_gradient_is_refused():
    claim = eq(
        grad(norm(X * w - d) ** 2 + c * tr(A * w * u.T), w), 2 * X.T * (X * w - d) + c * A.T * u
    )
    assert judge(t.Step(claim), t.Context()).holds
    changed = list(edits(claim))
    assert len(changed) > 25
    assert {judge(t.Step(edit.term), t.Context()).verdict for edit in changed} == {"wrong"}
