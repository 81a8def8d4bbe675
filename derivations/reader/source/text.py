"""A user's text, and the places in it."""

import re
from bisect import bisect_right
from pathlib import Path

from derivations.reader.source.model import SourceError, Span

_NOT_UTF8 = "the file is not UTF-8 text; save it as UTF-8"
# Each is one character wide, so that columns stay those of the original.
_BLANKS = re.compile("[\t\v\f\xa0\u2000-\u200d\u2028\u2029\u202f\u205f\u2060\u3000\ufeff]")


class Text:
    """A file or a notebook cell. In `content`, lines end in LF and every blank is a space."""

    def __init__(self, typed: str, file: str, cell: int | None = None) -> None:
        self.file = file
        self.cell = cell
        self.lines = re.split(r"\r\n?|\n", typed.removeprefix("\ufeff"))
        self.content = _BLANKS.sub(" ", "\n".join(self.lines))
        self._starts = [0, *(match.end() for match in re.finditer("\n", self.content))]

    def span(self, start: int, end: int) -> Span:
        line = bisect_right(self._starts, start)
        offset = self._starts[line - 1]
        width = len(self.lines[line - 1])
        return Span(self.file, self.cell, line, start - offset, min(end - offset, width))

    def offset(self, span: Span) -> int:
        return self._starts[span.line - 1] + span.start

    def line_start(self, position: int) -> int:
        return self._starts[bisect_right(self._starts, position) - 1]


def decode(data: bytes, limit: int) -> str:
    if len(data) > limit:
        raise SourceError(f"the file is larger than {limit // 1_000_000} MB; split it")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise SourceError(_NOT_UTF8) from None
    if "\0" in text:
        raise SourceError(_NOT_UTF8)
    return text


def load(path: Path, limit: int) -> str:
    try:
        if path.exists() and not path.is_file():
            raise SourceError("not a regular file")
        with path.open("rb") as file:
            return decode(file.read(limit + 1), limit)
    except OSError as error:
        raise SourceError((error.strerror or "cannot be read").lower()) from None
