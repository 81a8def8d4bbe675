import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from derivations.cli.outputs import annotations, data, summary, terminal
from derivations.cli.outputs.page import page
from derivations.jobs.reports import Report
from derivations.reader.findings import Finding, Repair
from derivations.reader.source import Span

LINE = r"  &= X^\top (Xw - y)"
SIGN = Span("notes.tex", None, 12, 3, 4)
WRONG = Finding(
    SIGN,
    "wrong",
    "the two sides differ",
    r"\nabla_w \|Xw - y\|^2 = X^\top (Xw - y)",
    (r"X \in \mathbb{R}^{N \times d}",),
    {"X": [[1]], "w": [1.0], "y": [0], "left": [2], "right": [1]},
    Repair(SIGN, r"  &= 2 X^\top (Xw - y)"),
    "holds if Xw = y",
    (SIGN._replace(start=5, end=11), SIGN._replace(start=12, end=20)),
)
OTHERS = (
    Finding(SIGN._replace(line=13), "proved", reading=r"\frac{a}{2} = \bar{b}"),
    Finding(SIGN._replace(line=14), "unchecked", "say what f is"),
    Finding(SIGN._replace(line=15), "unchecked", "say what f is"),
)
REPORT = Report("notes.tex", (WRONG, *OTHERS), lines={SIGN[:3]: LINE})

MARKUP = "</pre><img src=x><script>alert(1)</script>[red]\x1b[2J\u202e%0A\r\n::error::"
PLACE = Span(MARKUP, None, 1, 0, 1)
MARKED_UP = Report(
    MARKUP,
    (
        Finding(
            PLACE,
            "wrong",
            rf"{MARKUP} $\text{{{MARKUP}}}$",
            MARKUP,
            (rf"\text{{{MARKUP}}}",),
            {MARKUP: MARKUP},
            Repair(PLACE, MARKUP),
            MARKUP,
        ),
    ),
    error=MARKUP,
    lines={PLACE[:3]: MARKUP},
)


def plain(report, verbose=False):
    return re.sub(r"\x1b\[\d+m", "", terminal.describe(report, verbose=verbose))


def test_a_wrong_step_is_shown_as_a_compiler_would():
    assert plain(REPORT).splitlines() == [
        "notes.tex:12:4: wrong: the two sides differ",
        "   |",
        r"12 |   &= X^\top (Xw - y)",
        "   |      ^^^^^^^^^^^^^^^",
        r"   = read as: \nabla_w \|Xw - y\|^2 = X^\top (Xw - y)",
        "   = counterexample: X = [[1]], w = [1], y = [0] gives left = [2], right = [1]",
        r"   = assuming: X \in \mathbb{R}^{N \times d}",
        "   = hint: holds if Xw = y",
        "   = repair:",
        r"12 |   &= 2 X^\top (Xw - y)",
        "   |      ~~",
        "",
        "notes.tex:14:4: unchecked: say what f is (also line 15)",
    ]
    assert "notes.tex:13:4: proved: " in plain(REPORT, verbose=True)
    assert summary.tally_line([REPORT]) == (
        "4 steps in 1 file: 1 wrong, 1 proved, 0 tested, 0 given, 2 unchecked"
    )


def test_a_long_line_is_cut_around_the_fault():
    step = Finding(SIGN._replace(start=1001, end=1002), "wrong")
    report = Report("notes.tex", (step,), lines={SIGN[:3]: "a" * 1000 + "界=" + "b" * 1000})
    source, carets = plain(report).splitlines()[2:4]
    assert len(source) < 160
    assert carets.index("^") == source.index("=") + 1  # 界 is two cells wide


def test_json_names_other_files_cells_and_lines():
    span = Span("part.ipynb", 3, 2, 0, 1)
    step = Finding(span, "wrong", counterexample={"left": [float("inf")]})
    step = replace(step, repair=Repair(span._replace(line=3), "+ b"))
    (file,) = json.loads(data.as_json([Report("notes.tex", (WRONG, step))]))["files"]
    own, other = file["steps"]
    assert (own["line"], own["repair"], own.keys() & {"file", "cell"}) == (
        12,
        WRONG.repair.text,
        set(),
    )
    assert (other["file"], other["cell"], other["repair"]) == ("part.ipynb", 3, None)
    assert other["repair_elsewhere"] == {"line": 3, "text": "+ b"}
    assert other["counterexample"] == {"left": ["inf"]}


def test_annotations_are_escaped():
    step = Finding(Span("a,b:c.tex", None, 2, 0, 1), "wrong", "5% off", hint="add x")
    assert annotations.annotate(Report("a,b:c.tex", (step,))) == (
        "::error file=a%2Cb%3Ac.tex,line=2,col=1,endColumn=1,title=derive%3A wrong step"
        "::a,b:c.tex:2:1: 5%25 off%0Ahint: add x\n"
    )
    levels = re.findall(r"^::(\w+)", annotations.annotate(REPORT), re.MULTILINE)
    assert levels == ["error", "notice", "notice"]


def test_a_documents_text_stays_text():
    for output in (plain(MARKED_UP), annotations.annotate(MARKED_UP)):
        assert "[red]" in output
        assert not re.search("[\x1b\r\u202e]|^::error::", output, re.MULTILINE)


PROBE = """<iframe src="report.html" width="400" onload="
const page = this.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
const shown = () => all('.step').filter((step) => step.offsetHeight).length;
const [top, bottom] = [...all('mfrac')[0].children].map((e) => e.getBoundingClientRect());
const facts = {
  foreign: all('img, script, [src], [href]').length,
  colours: new Set(all('.step').map((step) => getComputedStyle(step).borderLeftColor)).size,
  stacked: top.bottom <= bottom.top,
  marked: all('mark')[0].textContent,
  quoted: all('pre').at(-1).textContent.slice(0, 17),
  fits: page.documentElement.scrollWidth <= 400,
  shown: shown(),
};
page.querySelector('#show-unchecked').click();
document.body.textContent = JSON.stringify({...facts, filtered: shown()});
"></iframe>"""


def test_the_page_in_a_browser(tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        pytest.skip("needs Chromium")
    (tmp_path / "report.html").write_text(page([REPORT, MARKED_UP]), encoding="utf-8")
    (tmp_path / "probe.html").write_text(PROBE)
    command = [browser, "--headless", "--allow-file-access-from-files", "--dump-dom"]
    command += [f"--user-data-dir={tmp_path}/profile", "--disable-background-networking"]
    command += ["--no-sandbox"] * (os.geteuid() == 0) + [(tmp_path / "probe.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=90, check=True).stdout
    assert json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1])) == {
        "foreign": 0,
        "colours": 3,
        "stacked": True,
        "marked": r"X^\top (Xw - y)",
        "quoted": "</pre><img src=x>",
        "fits": True,
        "shown": 5,
        "filtered": 3,
    }
