"""`derive fill` as a Python function."""

from __future__ import annotations

import difflib
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from derivations import terms as t
from derivations.jobs.files import write_files
from derivations.jobs.show import derive
from derivations.reader.habits import Habits
from derivations.reader.questions import Blank, QuestionError, blanks
from derivations.reader.source import Formula, Source, SourceError, Span, read_file
from derivations.sheet.questions import Answer

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SIGN = re.compile(r"(&\s*)?=(\s*&)?(\s|\\[,;: ]|\\q?quad)*$")
_ROW_ENDS = re.compile(r"\s*($|%|\\\\|\\(end|label|tag|nonumber|notag)\b)")
_ROWS = ("align", "flalign", "alignat", "eqnarray", "gather", "multline")
_LONGEST_LINE = 110
"""In characters of LaTeX. A longer chain in a display of one line gets rows of its own."""
_WIDEST_ROW = 55
"""A step with its reason. Beyond this, the reasons are left out."""


@dataclass(frozen=True)
class Note:
    """What is said about one `?`, at its line in the file as it was."""

    file: str
    line: int
    filled: bool
    text: str = ""
    """Why it was left alone, or what its steps assume."""


@dataclass(frozen=True)
class Filled:
    path: str
    before: str
    after: str
    notes: tuple[Note, ...]

    @property
    def diff(self) -> str:
        old, new = (_LINE.findall(text) for text in (self.before, self.after))
        lines = difflib.unified_diff(old, new, self.path, self.path)
        end = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith(("\n", "\r")) else line + end for line in lines)


def fill(path: str | Path, *, write: bool = False) -> Filled:
    """Replace each `= ?` of a LaTeX or Markdown file by judged steps, and no other byte.

    Raises SourceError if the file cannot be read or written.
    """
    path = Path(path)
    if path.suffix.lower() == ".ipynb":
        raise SourceError("a notebook cannot be filled; use derivations.jobs.show in a cell")
    try:
        data = path.read_bytes() if path.is_file() else b""
        source = read_file(path)
        filled = _filled(source, data.decode())
        if write and filled.after != filled.before:
            if path.read_bytes() != data:
                raise SourceError("the file was changed meanwhile, so nothing was written")
            write_files({path: filled.after.encode()})
    except OSError as error:
        raise SourceError((error.strerror or "cannot be read").lower()) from None
    return filled


def _filled(source: Source, text: str) -> Filled:
    mark = "\ufeff" * text.startswith("\ufeff")
    lines, habits = _LINE.findall(text.removeprefix(mark)), Habits(source)
    notes, edits = [], []
    for blank in blanks(source):
        span, found = blank.span, _answered(blank, source)
        if isinstance(found, str):
            notes.append(Note(span.file, span.line, False, found))
            continue
        edits.append(_Layout(source, span, lines).edit(_steps(found, habits)))
        assumed = "; ".join(map(habits.write, found.assumed))
        notes.append(Note(span.file, span.line, True, assumed and f"assuming {assumed}"))
    for span, steps in sorted(edits, reverse=True):
        line = lines[span.line - 1]
        runs_on = re.search(r"\\[A-Za-z]+$", line[: span.start]) is not None
        lines[span.line - 1] = line[: span.start] + " " * runs_on + steps + line[span.end :]
    return Filled(source.path, text, mark + "".join(lines), tuple(notes))


def _answered(blank: Blank, source: Source) -> Answer | str:
    """The answer, or why there is none."""
    question = blank.question
    if blank.span.file != source.path:
        return "it is in an included file, which is not changed"
    if isinstance(question, QuestionError):
        return question.cause
    answer = derive(question.term, question.context)
    if answer.failure is not None:
        return ": ".join(filter(None, (answer.failure.cause, answer.failure.expression)))
    return answer


def _steps(answer: Answer, habits: Habits) -> list[tuple[str, str]]:
    """Each right side with its reason. An argument of several chains gives only its result."""
    claims = [step.step.claim for step in answer.steps]
    sides = [(c.left, c.right) for c in claims if isinstance(c, t.Relation) and c.sign == "="]
    links = pairwise(sides)
    if len(sides) < len(claims) or any(first[1] != second[0] for first, second in links):
        return [(habits.write(answer.value or t.ZERO), "")]

    def reason(text: str) -> str:
        return re.sub(r"\$(.*?)\$", lambda m: f"${habits.respelt(m[1])}$", text).replace("’", "'")

    reasons = (reason(step.step.reason) for step in answer.steps)
    return [(habits.write(right), why) for (_, right), why in zip(sides, reasons, strict=True)]


def _width(latex: str) -> int:
    """Roughly, in characters on the page."""
    return len(
        re.sub(r"[{}^_$ ]", "", re.sub(r"\\[A-Za-z]+(?![A-Za-z{])|\\[A-Za-z]+\{", "x", latex))
    )


@dataclass(frozen=True)
class _Layout:
    """The surroundings of one question mark."""

    source: Source
    span: Span
    lines: list[str]

    def edit(self, steps: list[tuple[str, str]]) -> tuple[Span, str]:
        """What to replace, and by what."""
        formula = self._formula()
        line = self.lines[self.span.line - 1]
        sign = _SIGN.search(line[: self.span.start])
        chain = " = ".join(right for right, _ in steps)
        start = self._line_break() + re.split(r"[^\s>]", line.rstrip("\r\n"))[0]
        if formula.environment in _ROWS or (sign is not None and "&" in sign[0]):
            return self.span, self._rows(formula, steps, start, "= " if sign is None else sign[0])
        if formula.display and len(chain) > _LONGEST_LINE and steps[1:] and self._has_amsmath():
            rows = rf" \\{start}  &= ".join(right for right, _ in steps)
            # A full stop belongs after the last row, not beside the first.
            stop = line[self.span.end :][:1] if line[self.span.end :].startswith((".", ",")) else ""
            block = rf"\begin{{aligned}}[t]{start}  &{rows}{stop}{start}\end{{aligned}}"
            return self.span._replace(end=self.span.end + len(stop)), block
        return self.span, chain

    def _rows(self, formula: Formula, steps: list[tuple[str, str]], start: str, sign: str) -> str:
        opening = self.source.line(formula.span)[formula.span.start :]
        is_whole = formula.environment in _ROWS and not re.search(
            r"\\begin\{(split|aligned)", formula.latex
        )
        # The rows that are added take no numbers, so that those of the document stay.
        is_numbered = (
            is_whole and formula.environment != "multline" and "*" not in opening.partition("}")[0]
        )
        rights, reasons = zip(*steps, strict=True)
        has_room = (
            is_whole
            and formula.environment == "align"
            and re.match(r"&\s*=\s*$", sign)
            and _ROW_ENDS.match(self.lines[self.span.line - 1], self.span.end)
            and max(map(_width, rights)) + max(map(len, reasons)) <= _WIDEST_ROW
        )
        rows = [right + rf" && \text{{{why}}}" * bool(has_room and why) for right, why in steps]
        return (r" \nonumber" * is_numbered + r" \\" + start + sign).join(rows)

    def _formula(self) -> Formula:
        formulas = (piece for piece in self.source.pieces if isinstance(piece, Formula))
        place = self.span[:4]
        return next(f for f in formulas if any(token.span[:4] == place for token in f.tokens))

    def _line_break(self) -> str:
        """That of the question mark's line, or of the nearest one before it."""
        ends = (line[len(line.rstrip("\r\n")) :] for line in self.lines[self.span.line - 1 :: -1])
        return next(filter(None, ends), "\n")

    def _has_amsmath(self) -> bool:
        is_latex = Path(self.source.path).suffix.lower() == ".tex"
        text = "".join(self.lines)
        loads = re.search(r"amsmath|mathtools|beamer|amsart|\\begin\{align", text) is not None
        return is_latex and (loads or r"\documentclass" not in text)
