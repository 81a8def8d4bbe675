"""`derive check` reads what `derive build` writes, as it would read anyone's notes."""

import re
from collections import Counter

from derivations.reader import check_pieces
from derivations.reader.source import read_text
from derivations.sheet.forms import Publisher
from render import Renderer


def published(sheet, form):
    files = Publisher(sheet, "sheet", sheet.style, Renderer()).files(form)
    return {name: data.decode() for name, data in files.items() if name.endswith(".tex")}


def findings(source):
    return list(check_pieces(read_text(source, "sheet.tex"), []))


def test_the_solutions_hold(exercise_sheet):
    found = findings(published(exercise_sheet, "solutions")["sheet.tex"])
    counts = Counter(finding.verdict for finding in found)
    assert [finding.span.line for finding in found if finding.verdict == "wrong"] == []
    assert counts["proved"] + counts["tested"] >= 0.9 * (len(found) - counts["given"]) > 0


def test_the_planted_slips_and_nothing_else_are_called_wrong(exercise_sheet):
    files = published(exercise_sheet, "hunt")
    source, key = files["sheet-hunt.tex"], files["sheet-hunt-key.tex"]
    planted = [int(number) for number in re.findall(r"In line \((\d+)\)", key)]
    numbered = [at for at, line in enumerate(source.split("\n"), 1) if r"\label{eq:" in line]
    accused = {
        1 + sum(at < finding.span.line for at in numbered)
        for finding in findings(source)
        if finding.verdict == "wrong"
    }
    assert len(planted) == source.count(r"\section*{")
    assert sorted(accused) == planted
