"""The examples of docs/notation.md get the verdicts that their comments give."""

import re
from pathlib import Path

import pytest

from derivations.reader import check_pieces
from derivations.reader.source import read_text

PAGE = (Path(__file__).parents[2] / "docs" / "notation.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```latex\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example[:30])
def test_example(example):
    labels = (re.search(r"% (\w+)$", line) for line in example.splitlines())
    expected = {number: label[1] for number, label in enumerate(labels, 1) if label}
    found = {
        finding.span.line: "holds" if finding.verdict in ("proved", "tested") else finding.verdict
        for finding in check_pieces(read_text(example, "example.tex"))
        if finding.span.line in expected or finding.verdict != "given"
    }
    assert expected
    assert found == expected
