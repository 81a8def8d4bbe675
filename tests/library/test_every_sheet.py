"""What holds for every bundled sheet."""

import re
import shutil
import subprocess

import pytest

from derivations.jobs.catalogue import bundled_sheets
from derivations.sheet.forms import Publisher
from render import Renderer

UNTIDY = re.compile(r"(?<![\d.])1 \\cdot|\+ -|- -")


def compile_with_pdflatex(files, folder):
    """The log of each .tex that stands directly in the folder."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    for source in folder.glob("*.tex"):
        command = [
            "pdflatex",
            "-draftmode",
            "-interaction=nonstopmode",
            "-halt-on-error",
            source.name,
        ]
        run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        assert run.returncode == 0, run.stdout[-1500:]
        yield run.stdout.decode(errors="replace")


@pytest.mark.parametrize("name", bundled_sheets())
def test_a_sheet_is_derived_checked_and_typeset(bundled, name, tmp_path):
    sheet = bundled(name)
    assert "unchecked" not in {step.verdict for step in sheet.record.steps}
    assert sheet.record.results
    assert sheet.record.checks
    assert not [step for step in sheet.record.steps if UNTIDY.search(str(step.step.claim))]
    files = Publisher(sheet, name, sheet.style, Renderer()).files("solutions")
    assert files[f"{name}.pdf"].startswith(b"%PDF")
    if shutil.which("pdflatex"):
        assert all("Overfull" not in log for log in compile_with_pdflatex(files, tmp_path))


def test_most_claims_are_proved_and_few_are_typed(bundled):
    steps = [step for name in bundled_sheets() for step in bundled(name).record.steps]
    claims = [step for step in steps if step.step.role == "claim"]
    assert sum(step.verdict == "proved" for step in claims) >= 0.8 * len(claims)
    assert sum(step.step.rule is None for step in claims) <= 0.15 * len(claims)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_every_form_of_the_exercise_sheets_compiles(exercise_sheet, tmp_path):
    publisher = Publisher(exercise_sheet, exercise_sheet.name, exercise_sheet.style, Renderer())
    forms = ("problems", "slides", "blanks", "hunt")
    files = {name: data for form in forms for name, data in publisher.files(form).items()}
    logs = list(compile_with_pdflatex(files, tmp_path))
    assert len(logs) == 5
    assert all("Overfull" not in log for log in logs)
