"""From the paths that were named to the documents to check."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from derivations.jobs.settings import Settings, SettingsError, settings_for
from derivations.reader.source import SUFFIXES, read_file

STDIN = "-"
_EXCLUDED = "excluded by [tool.derive]"
_NEVER_NOTES = ("node_modules", "__pycache__", "site-packages")
_INCLUDES = re.compile(rb"\\(?:input|include\b|subfile|(?:sub)?import)")


@dataclass(frozen=True)
class Document:
    """One entry of the results, and how to check it."""

    path: str
    settings: Settings = field(default_factory=Settings)
    text: str | None = None
    """What was read from standard input."""
    error: str | None = None
    note: str | None = None
    """Why it need not be checked."""


def discover(paths: Iterable[str | Path], given: Settings) -> list[Document]:
    """Each named file and each document in a named folder, once. `given` adds to its settings."""
    stored = cache(settings_for)

    def document(name: str) -> Document:
        try:
            own = stored(Path(name).parent)
        except SettingsError as error:
            return Document(name, error=str(error))
        if own.excludes(Path(name)):
            return Document(name, note=_EXCLUDED)
        settings = Settings(
            assume=own.assume + given.assume,
            preamble=own.preamble + given.preamble,
            strict=own.strict or given.strict,
        )
        return Document(name, settings)

    documents: dict[str, Document] = {}
    for name in map(str, paths):
        if name != STDIN and os.path.isdir(name):  # noqa: PTH112
            found = [each for each in map(document, _walk(name)) if each.note != _EXCLUDED]
            found = found or [Document(name, note="no .tex, .md, .txt or .ipynb file to check")]
        else:
            found = [document(name)]
        for each in found:
            documents.setdefault(os.path.realpath(each.path), each)
    return _without_included(documents)


def _walk(folder: str) -> Iterator[str]:
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(n for n in folders if not n.startswith(".") and n not in _NEVER_NOTES)
        for name in sorted(files):
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                yield str(Path(parent, name))
    yield from (error.filename for error in unreadable)


def _without_included(documents: dict[str, Document]) -> list[Document]:
    """Leave a chapter to the file that includes it, which has its macros and declarations."""
    parts = {key: _parts(each) for key, each in documents.items()} if len(documents) > 1 else {}
    # Outermost first, so that of two files that include each other one is still checked.
    for key in sorted(parts, key=lambda key: -len(parts[key])):
        if documents[key].note is None:
            for part in parts[key]:
                if part in documents and part != key and documents[part].note is None:
                    note = f"checked as part of {documents[key].path}"
                    documents[part] = replace(documents[part], note=note)
    return list(documents.values())


def _parts(document: Document) -> Sequence[str]:
    path = Path(document.path)
    if path.suffix.lower() == ".tex" and not (document.error or document.note):
        with suppress(Exception):  # Checking the file reports it.
            if path.is_file():
                with path.open("rb") as file:
                    if _INCLUDES.search(file.read(2**22)):
                        source = read_file(path, document.settings.preamble)
                        return sorted(set(map(os.path.realpath, source.included)))
    return ()
