"""The forms of a sheet, its levels of detail and a course's notation."""

import io
import re

import pytest
from pypdf import PdfReader

from derivations import rules
from derivations.judge import judge
from derivations.sheet import Sheet, Style, log, norm, tanh
from derivations.sheet.documents import problems_of
from derivations.sheet.entries import ScriptError
from derivations.sheet.forms import Publisher
from derivations.sheet.slips import plant
from derivations.terms import Relation, Step
from render import Renderer

AWKWARD = 'R&D: 50% of_it #1 costs $5 {a} <b> "café"'


@pytest.fixture(scope="module")
def sheet():
    sheet = Sheet("Two exercises")
    sheet.problem("Ridge", points=3)
    N, d = sheet.dimensions("N d")
    X, y, w = sheet.matrix("X", N, d), sheet.vector("y", N), sheet.vector("w", d)
    with sheet.statement():
        sheet.text(
            f"Minimise the penalised error over ${w}$, where ${X.T * y}$ is known. {AWKWARD}"
        )
    sheet.text("Multiply out first.")
    loss = sheet.let("L", norm(X * w - y) ** 2 + norm(w) ** 2)
    loss.apply(rules.norm_as_trace, rules.expand).minimize(w)
    sheet.problem("One layer")
    (n,) = sheet.dimensions("n")
    W, x = sheet.matrix("W", n, n), sheet.vector("x", n)
    z = sheet.define("z", W * x)
    sheet.backpropagate(sheet.define("L", norm(tanh(z)) ** 2), [W])
    a, b = sheet.scalars("a b", positive=True)
    sheet.derive(log(a * b)).apply(rules.expand_log)
    return sheet


def files(sheet, form, seed=0, **style):
    return Publisher(sheet, "s", Style(**style), Renderer(), seed).files(form)


def tex(sheet, form="solutions", **options):
    made = files(sheet, form, **options)
    return next(data.decode() for name, data in made.items() if name.endswith(".tex"))


SOLUTION = r"(X^{\top} X + I)^{-1} X^{\top} y"


def test_problems_hold_the_statements_and_no_solution(sheet):
    source = tex(sheet, "problems")
    assert "penalised" in source
    assert "3 points" in source
    assert SOLUTION in tex(sheet)
    assert not re.search(r"Multiply|\\nabla|\^\{-1\}|assume", source)


def test_blanks_leave_out_results_but_keep_some_steps(sheet):
    source = tex(sheet, "blanks")
    assert SOLUTION not in source
    assert r"\iff" in source
    assert r"\nabla_{w} [w^{\top}" in source


def test_each_problem_gets_a_slip_that_is_false(sheet):
    for problem in problems_of(sheet.record.entries):
        slip = plant(problem, "seed")
        claim = slip.step.step.claim
        slipped = Relation(claim.left, claim.sign, slip.wrong, claim.variables)
        assert judge(Step(slipped), slip.step.context).verdict == "wrong"


def test_no_slip_hides_in_the_constant():
    sheet = Sheet("Constants")
    sheet.problem("One")
    x, a, b = sheet.scalars("x a b")
    chain = sheet.derive((x + a) * (x - 2 * a) + b).apply(rules.drop_constants(x), rules.expand)
    for seed in "abcdef":
        slip = plant(sheet.record.entries, seed)
        printed = Relation(chain.head, "const", slip.wrong, (x,))
        assert judge(Step(printed), slip.step.context).verdict == "wrong"


def test_the_key_is_apart_and_names_the_line_that_differs(sheet):
    made = files(sheet, "hunt")
    assert sorted(made) == ["s-hunt-key.pdf", "s-hunt-key.tex", "s-hunt.pdf", "s-hunt.tex"]

    def numbered(source):
        return re.findall(r"([^\n]*(?:\n[^\n]*)??)\\label\{eq:", source)

    true, hunt = numbered(tex(sheet)), numbered(made["s-hunt.tex"].decode())
    differing = [
        str(k) for k, pair in enumerate(zip(true, hunt, strict=True), 1) if len(set(pair)) > 1
    ]
    assert re.findall(r"In line \((\d+)\)", made["s-hunt-key.tex"].decode()) == differing
    assert len(differing) == 2


def test_seeds_give_different_hunts_and_each_the_same_one(sheet):
    hunts = [tex(sheet, "hunt", seed=seed).partition("Problem 1")[2] for seed in (1, 2, 3, 1)]
    assert hunts[0] == hunts[3]
    assert len(set(hunts)) == 3


def test_detail_runs_from_the_results_to_every_substep(sheet):
    sources = [tex(sheet, detail=detail) for detail in ("results", "brief", "steps", "full")]
    counts = [source.count(r"\label") for source in sources]
    assert counts == sorted(set(counts))
    assert all(SOLUTION in source for source in sources)
    assert "$a > 0$" in sources[3].partition("logarithm of a product")[2]


def test_a_course_chooses_its_notation(sheet):
    source = tex(sheet, bold=True, transpose="T", adjoints="partial", paper="letter")
    assert r"$\mathbf{X}^{T} \mathbf{y}$" in source
    assert r"\frac{\partial L}{\partial \mathbf{W}} &=" in source
    assert "letterpaper" in source
    assert not re.search(r"\\top\b|\\bar|A bar", source)


def test_slides_mark_what_changed(sheet):
    assert r"\changed<2>{w^{\top} w}" in tex(sheet, "slides")


def test_a_step_of_the_page_unfolds_to_its_conditions_and_substeps(sheet):
    page = files(sheet, "html")["s.html"].decode()
    assert "side condition" in page
    assert page.count("norm as an inner product") >= 3


@pytest.mark.parametrize("form", ["solutions", "problems", "slides", "blanks", "hunt"])
def test_awkward_text_comes_out_as_typed(sheet, form):
    made = files(sheet, form, title=AWKWARD)
    pdf = next(data for name, data in made.items() if name.endswith(".pdf"))
    text = "".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)
    assert re.sub(r"\s", "", text).count(AWKWARD.replace(" ", "")) >= 2


def test_fragments_are_named_by_their_first_label(sheet):
    made = files(sheet, "fragments")
    assert "eq:1-1" in made["fragments/s/1-1.tex"].decode().replace("s:", "")


def test_typed_bounds_chain_in_one_direction_only():
    sheet = Sheet("Bounds")
    sheet.problem("One")
    (a,) = sheet.scalars("a", positive=True)
    assert sheet.derive(log(a)).at_most(a - 1).at_most(a).claim == (log(a) <= a)
    with pytest.raises(ScriptError, match="cannot go on"):
        sheet.derive(log(a)).at_most(a - 1).at_least(-1)
