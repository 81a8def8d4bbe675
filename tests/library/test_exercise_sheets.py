"""The two exercise sheets: their results, their verdicts, and the committed files."""

import io
import random
from dataclasses import replace
from pathlib import Path

import pytest
from pypdf import PdfReader

from derivations import terms as t
from derivations.judge import edits, judge
from derivations.sheet.evaluation import result_source
from derivations.sheet.forms import Publisher
from render import Graph, Renderer

OUTPUT = Path(__file__).parents[2] / "output"
PARTS = {
    "probabilistic_modeling": ["1a", "1b", "1c", "2", "3", "4a", "4b", "4c", "4d", "4e"],
    "networks_and_em": ["1", "2a", "2b", "3a", "3b", "appendix"],
}
RESULTS = {
    "probabilistic_modeling": [
        ("1a", r"p \geq 1 - q"),
        ("1b", r"p \geq \frac{(1 - q)^2}{q^2 + (1 - q)^2}"),
        ("1c", r"q = 0 \text{ or } q = \frac{1}{2} \text{ or } q = 1"),
        ("2", r"\lvert w^{\top} x\rvert > \log \frac{1 - c}{c} \\ D & \text{otherwise}"),
        ("3", r"a^* = w^{\top} x + \sigma \, \Phi^{-1}\left( \frac{c_1}{c_1 + c_2} \right)"),
        ("4a", r"b_2 = \frac{1}{N} (X - W_2 H) u"),
        ("4a", r"= \|X' - W_2 H'\|_F^2"),
        ("4b", r"W_2 = \tilde{U} T^{-1}"),
        ("4b", r"H' = T \tilde{\Sigma} \tilde{V}^{\top}"),
        ("4c", r"W_1 = T \tilde{U}^{\top}"),
        ("4d", r"W_1 W_2 = I"),
        ("4d", r"W_2 = W_1^{\top}"),
        ("4e", r"W_2 W_1 = \tilde{U} \tilde{U}^{\top}"),
    ],
    "networks_and_em": [
        ("1", r"y = \begin{pmatrix} \min(x_1, x_2) \\ \max(x_1, x_2) \end{pmatrix}"),
        ("2b", r"\bar{r} = \bar{y} \odot \phi'(r)"),
        ("2b", r"\bar{h} = V^{\top} \bar{r} + \bar{y}"),
        ("2b", r"\bar{W} = \bar{z} x^{\top}"),
        ("3a", r"m = \frac{u^{\top} x}{\sigma^2 + u^{\top} u}"),
        ("3a", r"s = m^2 + \frac{\sigma^2}{\sigma^2 + u^{\top} u}"),
        ("3b", r"= \frac{\sum_{i=1}^{N} m^{(i)} x^{(i)}}{\sum_{i=1}^{N} s^{(i)}}"),
        ("appendix", r"p(x) = \mathcal{N}(x \mid A \mu + b, S + A \Sigma A^{\top})"),
        ("appendix", r"\mathcal{N}(z \mid C (A^{\top} S^{-1} (x - b) + \Sigma^{-1} \mu), C)"),
    ],
}


def claims(sheet):
    return [step for step in sheet.record.steps if step.step.role == "claim"]


def test_every_part_arrives_at_its_result(exercise_sheet):
    record = exercise_sheet.record
    assert list(dict.fromkeys(map(record.part_of, record.steps))) == PARTS[exercise_sheet.name]
    for part, expected in RESULTS[exercise_sheet.name]:
        found = [
            t.latex(r.statement, t.Notation(bold=False)) for r in record.results if r.part == part
        ]
        assert any(expected in result for result in found), (expected, found)


def test_steps_are_proved_and_made_by_rules(exercise_sheet):
    steps = claims(exercise_sheet)
    assert all(step.judgement.holds for step in steps)
    assert sum(step.verdict == "proved" for step in steps) >= 0.9 * len(steps)
    assert sum(step.step.rule is None for step in steps) <= 0.1 * len(steps)
    cited = [step for step in exercise_sheet.record.steps if step.step.role == "cited"]
    for step in cited:
        assert step.step.reason == "Eckart–Young"
        assert "agrees with NumPy" in step.judgement.reason


def test_every_part_with_a_result_is_checked_end_to_end(exercise_sheet):
    record = exercise_sheet.record
    assert {result.part for result in record.results} == {check.part for check in record.checks}


def test_results_that_are_formulas_come_with_numpy_source(exercise_sheet):
    for result in exercise_sheet.record.results:
        if result.formula is not None:
            assert "def result(" in result_source(result), result.statement


def test_the_computation_graph_has_two_skip_connections(bundled):
    contents = [
        getattr(entry, "content", None) for entry in bundled("networks_and_em").record.entries
    ]
    graph = [content for content in contents if isinstance(content, Graph)][1]
    skips = [(edge.source, edge.target) for edge in graph.edges if edge.emphasised]
    assert (len(graph.nodes), len(graph.edges)) == (9, 10)
    assert skips == [(r"\mathbf{x}", r"\mathbf{h}"), (r"\mathbf{h}", r"\mathbf{y}")]


def corruptions(claim, generator):
    """One edit of each kind, of the right side; or of the left, where the right is only 0."""
    side = "left" if claim.right == t.ZERO else "right"
    term = getattr(claim, side)
    options = [(edit.kind, edit.term) for edit in edits(term)]
    if not isinstance(term, t.Statement):
        options += [("sign", -term), ("factor", 2 * term)]
    for kind in ("sign", "factor", "transpose"):
        if of_kind := [new for each, new in options if each == kind]:
            yield replace(claim, **{side: generator.choice(of_kind)})


def test_a_corrupted_step_is_refused(exercise_sheet):
    """An edit may keep the meaning, as a factor of 2 does in x > 0. Then it needs a proof."""
    generator, verdicts = random.Random(0), []
    for step in claims(exercise_sheet):
        for corrupted in corruptions(step.step.claim, generator):
            found = judge(t.Step(corrupted), step.context, cross_check=True)
            nowhere_defined = found.verdict == "unchecked" and "defined" in found.reason
            assert found.verdict in ("wrong", "proved") or nowhere_defined, (found, corrupted)
            verdicts.append(found.verdict)
    assert verdicts.count("wrong") >= 0.9 * len(verdicts) > len(claims(exercise_sheet))


def readable(name, data):
    """A PDF's text, since its bytes may change with the machine's floating point."""
    if name.endswith(".pdf"):
        return [page.extract_text() for page in PdfReader(io.BytesIO(data)).pages]
    return data.decode()


@pytest.mark.parametrize("form", ["solutions", "slides", "html"])
def test_the_committed_files_are_fresh(exercise_sheet, form):
    publisher = Publisher(exercise_sheet, exercise_sheet.name, exercise_sheet.style, Renderer())
    for name, data in publisher.files(form).items():
        committed = (OUTPUT / name).read_bytes()
        assert readable(name, committed) == readable(name, data), f"run `make`: {name} is stale"
