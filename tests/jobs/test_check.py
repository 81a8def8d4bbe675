from pathlib import Path

import pytest

from derivations.jobs import check as job
from derivations.jobs.check import check, check_text

TRUE = r"\[ (a+b)^2 = a^2 + 2ab + b^2 \]"
FALSE = r"\[ (a+b)^2 = a^2 + 3ab + b^2 \]"
REAL = "Let $a$ and $b$ be real numbers. Then\n"
ROOT = "Let $x$ be a real number. Then\n\\[ x + \\sqrt{x^2} = x + |x| = 2x \\]"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)

    return write


def wrong_lines(report):
    return [step.span.line for step in report.steps if step.verdict == "wrong"]


def test_a_folder_gives_the_same_reports_on_any_number_of_cores(project):
    project(
        {
            "b.tex": REAL + FALSE,
            "A.MD": REAL + TRUE,
            "week 1/words.txt": "No formula.",
            "week 1/broken.ipynb": "{",
            ".hidden/c.tex": FALSE,
            "code.py": "",
        }
    )
    reports = check([".", "gone.tex", "./b.tex", "code.py"], jobs=2)
    assert [(report.path, report.status) for report in reports] == [
        ("A.MD", 0),
        ("b.tex", 1),
        ("week 1/broken.ipynb", 2),
        ("week 1/words.txt", 0),
        ("gone.tex", 2),
        ("code.py", 2),
    ]
    assert reports[3].note == "no mathematics found"
    assert reports[4].error == "no such file or directory"
    assert reports[:4] == check(".", jobs=1)


def test_an_included_file_is_reported_once(project):
    project({"a.tex": REAL + FALSE, "main.tex": r"\input{a}", "slides.tex": r"\input{a}"})
    chapter, main, slides = check(".", jobs=1)
    assert (chapter.steps, chapter.note) == ((), "checked as part of main.tex")
    assert [(step.span.file, main.line(step.span)) for step in main.steps] == [("a.tex", FALSE)]
    assert slides.steps == ()


def test_files_that_include_each_other_are_still_checked(project):
    project({"a.tex": r"\input{b}", "b.tex": REAL + FALSE + r"\input{a}"})
    assert [report.status for report in check(".", jobs=1)] == [1, 0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", FALSE + " % derive: ignore"),
        ("a.tex", "% derive: ignore\n" + FALSE),
        ("a.tex", "% derive: ignore\n" + FALSE.replace(r"\[", "\\[\n")),
        ("a.md", "<!-- derive: ignore -->\n" + FALSE),
        ("a.md", FALSE.replace(r"\]", "<!-- derive: ignore -->\n\\]")),
    ],
)
def test_a_comment_silences_one_step(name, text):
    later = "\nAlso\n" + r"\[ (a-b)(a+b) = a^2 + b^2 \]"
    report = check_text(REAL + text + later, name)
    assert [step.verdict for step in report.steps] == ["given", "wrong"]


def test_an_assumption_reaches_the_judge():
    assert wrong_lines(check_text(ROOT)) == [2]
    assert wrong_lines(check_text(ROOT, assume=["x > 0"])) == []


def test_settings_come_from_the_nearest_pyproject(project):
    project(
        {
            "course/pyproject.toml": "[tool.derive]\nassume = ['x > 0']\npreamble = 'macros.sty'\n"
            "exclude = ['old/', '*.draft.tex']\nstrict = true",
            "course/macros.sty": r"\newcommand{\twice}{2x}",
            "course/notes/pyproject.toml": "[project]",
            "course/notes/a.tex": ROOT.replace("2x", r"\twice"),
            "course/notes/a.draft.tex": ROOT,
            "course/old/b.tex": ROOT,
            "course/unfinished.tex": r"\[ a = b",
            "other/c.tex": ROOT,
        }
    )
    assert [(report.path, report.status) for report in check(".", jobs=1)] == [
        ("course/unfinished.tex", 1),
        ("course/notes/a.tex", 0),
        ("other/c.tex", 1),
    ]
    assert check("course/old/b.tex")[0].note == "excluded by [tool.derive]"


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("asume = []", "unknown key asume in [tool.derive]; did you mean assume?"),
        ("strict = 'yes'", "must be true or false"),
        ("exclude = [1]", "must be a list of strings"),
        (r'assume = ["\theta > 0"]', "single quotes"),
        ("assume = [", "pyproject.toml: "),
        ("preamble = ['gone.tex']", "gone.tex: no such file"),
    ],
)
def test_bad_settings_name_their_cause(project, setting, message):
    project({"pyproject.toml": f"[tool.derive]\n{setting}", "a.tex": TRUE})
    assert message in check("a.tex")[0].error


def test_a_fault_of_ours_keeps_the_earlier_steps(monkeypatch):
    def fail_after_one(source, assumptions, real=job.check_pieces):
        yield next(iter(real(source, assumptions)))
        raise RecursionError

    monkeypatch.setattr(job, "check_pieces", fail_after_one)
    report = check_text(REAL + FALSE)
    assert wrong_lines(report) == [2]
    assert report.error.startswith("checking stopped after line 2: a bug in derive")
