"""Running a sheet's script, and telling where in it something went wrong."""

from __future__ import annotations

import importlib
import linecache
import re
import runpy
import sys
import sysconfig
import traceback
from contextlib import redirect_stdout
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import render
from derivations.jobs.catalogue import LIBRARY, bundled_sheets, title_of
from derivations.rules import NotApplicable
from derivations.sheet import ScriptError, Sheet
from derivations.terms import ShapeError

_NOT_THE_AUTHORS = (
    LIBRARY.parent,
    Path(render.__file__).parent,
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")),
)


@dataclass(frozen=True)
class Failure:
    """Why a sheet was not built. `status` is 1 for a fault in its script, 2 if unreadable."""

    cause: str
    status: int = 1
    file: str | None = None
    line: int | None = None
    source: str | None = None
    expression: str | None = None
    details: tuple[str, ...] = ()


def run_script(target: str) -> list[Sheet] | Failure:
    """The named sheets that a bundled name or the path of a script makes."""
    path, bundled = Path(target), bundled_sheets()
    if target not in bundled and not path.is_file():
        guesses = [f"did you mean {name}?" for name in get_close_matches(target, bundled, 1)]
        cause = f"{target} is neither a script nor a bundled sheet"
        return Failure(cause, 2, details=(*guesses, "`derive list` names the bundled sheets"))
    search_path = list(sys.path)
    try:
        # Results alone go to standard output, whatever the script prints.
        with redirect_stdout(sys.stderr):
            if target in bundled:
                return _sheets(
                    vars(importlib.import_module(f"derivations.library.{target}")), target
                )
            sys.path.insert(0, str(path.resolve().parent))
            return _sheets(runpy.run_path(target, run_name="__main__"), path.stem)
    except SyntaxError as error:
        source = (error.text or "").strip() or None
        return Failure(f"{error.msg}", 2, error.filename or target, error.lineno, source)
    except (Exception, SystemExit) as error:
        return _failure(error, target)
    finally:
        sys.path[:] = search_path


def _sheets(names: dict[str, Any], name: str) -> list[Sheet]:
    sheets = list(dict.fromkeys(value for value in names.values() if isinstance(value, Sheet)))
    if not sheets and callable(write := names.get("write")):
        sheets = [Sheet(title_of(names.get("__doc__"), name))]
        write(sheets[0])
    if not sheets:
        raise ScriptError('the script makes no sheet; begin it with sheet = Sheet("Title")')
    for sheet in sheets:
        sheet.name = sheet.name or name
        if not re.fullmatch(r"[^/\\.][^/\\]*", sheet.name):
            raise ScriptError(f"{sheet.name!r} cannot be the name of a file")
    if len({sheet.name for sheet in sheets}) < len(sheets):
        raise ScriptError("the script makes several sheets; give each its own `name`")
    return sheets


def _failure(error: BaseException, target: str) -> Failure:
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if _is_authors(f.filename, target)
    ]
    file, line, source = target, None, None
    if frames:
        file, line = frames[-1].filename, frames[-1].lineno
        source = linecache.getline(file, line or 0).strip()
    if isinstance(error, ScriptError):
        return Failure(error.cause, 1, file, line, source, error.expression, error.details)
    if isinstance(error, ShapeError):
        return Failure(f"the shapes do not fit: {error}", 1, file, line, source, str(error.term))
    if isinstance(error, OSError) and not frames:
        return Failure(f"cannot read the script: {error.strerror}", 2, file)
    named = "" if isinstance(error, NotApplicable) else f"{type(error).__name__}: "
    return Failure(f"{named}{error}", 1, file, line, source)


def _is_authors(filename: str, target: str) -> bool:
    path = Path(filename)
    ours = filename.startswith("<") or any(map(path.is_relative_to, _NOT_THE_AUTHORS))
    return filename == target or path.is_relative_to(LIBRARY) or not ours
