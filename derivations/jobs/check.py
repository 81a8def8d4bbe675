"""`derive check` as a Python function."""

import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from derivations.jobs import limits
from derivations.jobs.discovery import STDIN, Document, discover
from derivations.jobs.reports import Report
from derivations.jobs.settings import Settings
from derivations.jobs.workers import Crash, map_in_order
from derivations.reader import check_pieces
from derivations.reader.findings import Finding
from derivations.reader.source import (
    Formula,
    Source,
    SourceError,
    Span,
    read_bytes,
    read_file,
    read_phrase,
    read_text,
)


def check(
    paths: str | Path | Iterable[str | Path],
    *,
    assume: Sequence[str] = (),
    preamble: Sequence[str | Path] = (),
    strict: bool = False,
    jobs: int | None = None,
) -> list[Report]:
    """Check files, folders, or `-` for standard input: one report a file, in order.

    The options add to each file's `[tool.derive]` settings. A file that cannot be read has a
    report with an `error`.
    """
    return list(run(plan(paths, assume=assume, preamble=preamble, strict=strict), jobs))


def check_text(
    text: str,
    name: str = "text",
    *,
    assume: Sequence[str] = (),
    preamble: Sequence[str | Path] = (),
) -> Report:
    """Check a string. The suffix of `name`, or else the text itself, gives the language."""
    return _check(Document(name, _settings(assume, preamble, strict=False), text))


def plan(
    paths: str | Path | Iterable[str | Path],
    *,
    assume: Sequence[str] = (),
    preamble: Sequence[str | Path] = (),
    strict: bool = False,
) -> list[Document]:
    """The first half of `check`: the documents that it would report on."""
    named = [paths] if isinstance(paths, str | Path) else paths
    documents = discover(named, _settings(assume, preamble, strict))
    return [_with_input(each) if each.path == STDIN else each for each in documents]


def run(documents: Sequence[Document], jobs: int | None = None) -> Generator[Report, None, None]:
    """The second half of `check`: each report as soon as it and those before it are ready."""
    wanted = [each for each in documents if not (each.error or each.note)]
    reported: set[tuple[Path, Span, str, str]] = set()
    with closing(map_in_order(_check, wanted, jobs)) as results:
        for document in documents:
            if document.error or document.note:
                yield Report(document.path, error=document.error, note=document.note)
            elif isinstance(report := next(results), Crash):
                yield Report(document.path, error=f"not checked: {report.reason}")
            else:
                yield _without_repeats(report, reported)


def _settings(assume: Sequence[str], preamble: Sequence[str | Path], strict: bool) -> Settings:
    # A lone string is a sequence too, of letters.
    phrases = (assume,) if isinstance(assume, str) else tuple(assume)
    files = (preamble,) if isinstance(preamble, str | Path) else preamble
    return Settings(assume=phrases, preamble=tuple(map(Path, files)), strict=strict)


def _with_input(document: Document) -> Document:
    try:
        return replace(document, text=read_bytes(sys.stdin.buffer))
    except SourceError as error:
        return replace(document, error=str(error))


def _without_repeats(report: Report, reported: set[tuple[Path, Span, str, str]]) -> Report:
    """Drop what was already said about a file that several documents include."""
    keys = [
        (Path(step.span.file).resolve(), step.span._replace(file=""), step.verdict, step.reading)
        if step.span.file != report.path
        else None
        for step in report.steps
    ]
    fresh = tuple(step for step, key in zip(report.steps, keys, strict=True) if key not in reported)
    reported.update(filter(None, keys))
    return replace(report, steps=fresh)


def _check(document: Document) -> Report:
    settings = document.settings
    try:
        if document.text is None:
            source = read_file(document.path, settings.preamble)
        else:
            source = read_text(document.text, document.path, settings.preamble)
    except SourceError as error:
        return Report(document.path, error=str(error))
    except Exception as error:
        return Report(document.path, error=f"not read: {_our_fault(error)}")
    findings, failure = _judge(source, settings.assume)
    steps = tuple(findings)
    warnings = tuple(each for each in source.warnings if each.span[:3] not in source.silenced)
    spans = [warning.span for warning in warnings]
    for step in steps:
        spans += [step.span, *step.underline, *([step.repair.span] if step.repair else [])]
    return Report(
        document.path,
        steps,
        error=failure,
        note=None if steps or failure else _why_empty(source),
        warnings=warnings,
        strict=settings.strict,
        lines={(span.file, span.cell, span.line): source.line(span) for span in spans},
    )


def _judge(source: Source, assume: Sequence[str]) -> tuple[list[Finding], str | None]:
    """The findings, and why they stop early if they do."""
    findings: list[Finding] = []
    # The reader may hold verdicts back until it has seen the whole document.
    seconds = limits.STALL_SECONDS + sum(isinstance(p, Formula) for p in source.pieces) // 4
    try:
        remaining = iter(check_pieces(source, [read_phrase(a, source.macros) for a in assume]))
        while True:
            with limits.cpu_limit(seconds):
                finding = next(remaining, None)
            if finding is None:
                return findings, None
            findings.append(finding)
    except limits.Stalled:
        cause = f"no verdict came within {seconds} s"
    except Exception as error:
        cause = _our_fault(error)
    place = f" after line {findings[-1].span.line}" if findings else ""
    return findings, f"checking stopped{place}: {cause}"


def _our_fault(error: Exception) -> str:
    """A fault of ours in one file is that file's error, so that it does not cost the others."""
    return f"a bug in derive ({type(error).__name__}: {str(error)[:200]})"


def _why_empty(source: Source) -> str:
    if any(isinstance(piece, Formula) for piece in source.pieces):
        return "no equation or inequality found"
    return "no mathematics found"
