"""Files and strings to sources."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from derivations.reader.source import limits, packages
from derivations.reader.source.includes import TEX_SUFFIXES
from derivations.reader.source.latex import read_latex
from derivations.reader.source.markdown import read_markdown
from derivations.reader.source.model import Assume, Formula, Macro, Source, SourceError, Unreadable
from derivations.reader.source.reading import Reading
from derivations.reader.source.text import decode, load

SUFFIXES = (".tex", ".md", ".markdown", ".txt", ".ipynb")
"""The documents that are looked for in a folder."""
_MARKDOWN = (".md", ".markdown", ".txt", ".rmd", ".qmd", ".mdx")
_LATEX_ONLY = re.compile(
    r"^ *(?:%|\\(?:documentclass|usepackage|(?:sub)*section|paragraph|input|item|begin|newcommand))"
    r"|% *derive:",
    re.MULTILINE,
)
_MARKDOWN_ONLY = re.compile(r"^(?:#{1,6} |```|<!--|\$\$)", re.MULTILINE)


def read_file(path: str | Path, preamble: Sequence[str | Path] = ()) -> Source:
    """Read a document with the macros of each `preamble` file. Raises SourceError."""
    suffix = Path(path).suffix.lower()
    if suffix not in (*TEX_SUFFIXES, *_MARKDOWN, ".ipynb") and os.path.exists(path):  # noqa: PTH110
        raise SourceError("only .tex, .md, .txt and .ipynb files are read")
    limit = limits.NOTEBOOK_BYTES if suffix == ".ipynb" else limits.FILE_BYTES
    return read_text(load(Path(path), limit), str(path), preamble)


def read_bytes(file: BinaryIO) -> str:
    """The text of an open file, such as standard input. Raises SourceError."""
    return decode(file.read(limits.FILE_BYTES + 1), limits.FILE_BYTES)


def read_text(text: str, name: str, preamble: Sequence[str | Path] = ()) -> Source:
    """Read `text` as if it were the file `name`, whose suffix or else content gives the language.

    SourceError is raised only for a broken notebook or a preamble that cannot be read.
    """
    suffix = Path(name).suffix.lower()
    if suffix not in (*TEX_SUFFIXES, *_MARKDOWN, ".ipynb"):
        suffix = _guess_suffix(text)
    katex = {} if suffix in TEX_SUFFIXES else packages.package("katex")
    reading = Reading({**packages.kernel(), **katex})
    try:
        for path in preamble:
            _read_preamble(reading, Path(path))
        if suffix == ".ipynb":
            for number, cell in _markdown_cells(text):
                read_markdown(reading, reading.open(cell, name, number))
        elif suffix in _MARKDOWN:
            read_markdown(reading, reading.open(text, name))
        else:
            read_latex(reading, reading.open(text, name))
    except limits.ExhaustedError as error:
        assert reading.reached is not None
        reading.pieces.add(Unreadable(str(error), reading.reached))
    return reading.finish(name)


def read_phrase(
    phrase: str, macros: Mapping[str, Macro] | None = None, name: str = "--assume"
) -> Assume:
    """Read a hypothesis such as `A \\in \\mathbb{R}^{n \\times n} is symmetric`."""
    reading = Reading(macros or packages.kernel())
    text = reading.open(phrase, name)
    try:
        return reading.phrase(text, 0, text.content)
    except limits.ExhaustedError as error:
        return Assume((Unreadable(str(error), text.span(0, 0)),), text.span(0, 0))


def read_expression(
    latex: str, macros: Mapping[str, Macro] | None = None, name: str = "expression"
) -> Formula | Unreadable:
    """Read one formula, with or without dollars around it."""
    reading = Reading(macros or packages.kernel())
    text = reading.open(latex, name)
    start = len(text.content) - len(text.content.lstrip("$ \n"))
    try:
        return reading.bare_formula(text, start, text.content[start:].rstrip("$ \n"))
    except limits.ExhaustedError as error:
        return Unreadable(str(error), text.span(0, 0))


def _read_preamble(reading: Reading, path: Path) -> None:
    try:
        typed = load(path, limits.FILE_BYTES)
    except SourceError as error:
        raise SourceError(f"preamble {path}: {error}") from None
    read_latex(reading, reading.open(typed, str(path)), macros_only=True)


def _guess_suffix(text: str) -> str:
    if re.match(r'\s*\{\s*"(?:cells|metadata|nbformat)"', text):
        return ".ipynb"
    is_latex = len(_LATEX_ONLY.findall(text)) > len(_MARKDOWN_ONLY.findall(text))
    return ".tex" if is_latex or "\\documentclass" in text else ".md"


def _markdown_cells(text: str) -> Iterator[tuple[int, str]]:
    """Each Markdown cell with its number among all the cells."""
    try:
        cells = [
            (number, "".join(cell["source"]))
            for number, cell in enumerate(json.loads(text)["cells"], 1)
            if cell["cell_type"] == "markdown"
        ]
    except json.JSONDecodeError as error:
        raise SourceError(f"not a notebook: {error.msg} at line {error.lineno}") from None
    except (KeyError, TypeError, ValueError, RecursionError):
        raise SourceError("not a notebook in format 4; save it again from Jupyter") from None
    if sum(len(cell) for _, cell in cells) > limits.FILE_BYTES:
        raise SourceError(
            f"the notebook has over {limits.FILE_BYTES // 10**6} MB of text; split it"
        )
    for number, cell in cells:
        # JSON can spell half of a surrogate pair, which no output could encode.
        yield number, re.sub("[\ud800-\udfff]", "\ufffd", cell)
