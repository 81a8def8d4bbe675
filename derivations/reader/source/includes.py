"""Finds the TeX sources that a document names."""

import os
from collections.abc import Iterable
from pathlib import Path

from derivations.reader.source.model import SourceError

TEX_SUFFIXES = (".tex", ".ltx", ".latex", ".sty", ".cls")
_PICTURES = (".tikz", ".pgf", ".pdf_tex", ".pdf_t", ".eps_tex", ".pstex_t", ".bbl")


def is_picture(name: str) -> bool:
    return name.lower().endswith(_PICTURES)


def find_source(name: str, folders: Iterable[Path]) -> Path:
    """The regular TeX file that `name` means, with or without `.tex`, in the first folder."""
    refused = False
    for folder in folders:
        for candidate in (name + ".tex", name, name + ".TEX"):
            path = os.path.normpath(folder / candidate)
            # Unlike Path.is_file, this is False for a name that the system refuses.
            if os.path.isfile(path):  # noqa: PTH113
                if Path(path).resolve().suffix.lower() in TEX_SUFFIXES:
                    return Path(path)
                refused = True
    raise SourceError("only TeX sources are read" if refused else "there is no such TeX file")
