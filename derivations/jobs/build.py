"""`derive build` as a function: scripts to files."""

from __future__ import annotations

import sys
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import get_args

from derivations.jobs.catalogue import bundled_sheets
from derivations.jobs.files import write_files
from derivations.jobs.scripts import Failure, run_script
from derivations.jobs.workers import Crash, map_in_order
from derivations.judge import Verdict
from derivations.sheet import Sheet, Style
from derivations.sheet.evaluation import result_source
from derivations.sheet.forms import Form, Publisher
from derivations.terms import latex
from render import Engine, Renderer, RenderError


@dataclass(frozen=True)
class BuiltStep:
    part: str
    verdict: Verdict
    rule: str | None
    latex: str
    reason: str


@dataclass(frozen=True)
class BuiltResult:
    part: str
    latex: str
    numpy: str | None
    verdict: Verdict
    assumed: tuple[str, ...]


@dataclass(frozen=True)
class BuiltSheet:
    """What was written for one sheet, or the `error` that left its earlier files untouched."""

    name: str
    files: tuple[str, ...] = ()
    steps: tuple[BuiltStep, ...] = ()
    results: tuple[BuiltResult, ...] = ()
    error: Failure | None = None


@dataclass(frozen=True)
class Order:
    """What to make of each sheet."""

    out: Path
    forms: tuple[Form, ...]
    engine: Engine
    style: Style
    seed: int


Outcome = list[tuple[BuiltSheet, dict[Path, bytes]]]


def build(
    sheets: Sequence[str | PathLike[str]] = (),
    out: str | PathLike[str] = "output",
    *,
    forms: Sequence[Form] = ("solutions",),
    engine: Engine = "embedded",
    style: Style | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> list[BuiltSheet]:
    """Derive, judge and typeset bundled sheets or scripts; with none named, every bundled one.

    `style` overrides what a script says, and `seed` picks the slips of the form "hunt".
    """
    for value, known in (*((form, get_args(Form)) for form in forms), (engine, get_args(Engine))):
        if value not in known:
            raise ValueError(f"{value!r} is not one of: {', '.join(known)}")
    order = Order(Path(out), tuple(forms), engine, style or Style(), seed)
    return list(build_each([sheets] if isinstance(sheets, str) else sheets, order, jobs))


def build_each(
    sheets: Sequence[str | PathLike[str]], order: Order, jobs: int | None
) -> Generator[BuiltSheet, None, None]:
    targets = list(dict.fromkeys(map(str, sheets or bundled_sheets())))
    written: set[str] = set()
    if "typst" in sys.modules:
        # Typst's threads do not survive a fork, and a worker would wait for them for ever.
        jobs = 1
    with closing(map_in_order(partial(_make, order=order), targets, jobs)) as outcomes:
        for target, outcome in zip(targets, outcomes, strict=True):
            if isinstance(outcome, Crash):
                yield BuiltSheet(Path(target).stem, error=Failure(outcome.reason, file=target))
                continue
            for built, files in outcome:
                yield _written(built, files, written, target)


def _written(
    built: BuiltSheet, files: dict[Path, bytes], written: set[str], target: str
) -> BuiltSheet:
    if built.error is not None:
        return built
    if built.name in written:
        cause = f"another sheet of this run is already named {built.name}"
        return BuiltSheet(built.name, error=Failure(cause, 2, target))
    try:
        write_files(files)
    except OSError as error:
        cause = f"cannot write {error.filename}: {error.strerror}"
        return BuiltSheet(built.name, error=Failure(cause, 2))
    written.add(built.name)
    return built


def _make(target: str, order: Order) -> Outcome:
    sheets = run_script(target)
    if isinstance(sheets, Failure):
        return [(BuiltSheet(Path(target).stem, error=sheets), {})]
    outcome: Outcome = []
    for sheet in sheets:
        name = sheet.name or ""
        style = order.style.over(sheet.style)
        publisher = Publisher(sheet, name, style, Renderer(order.engine), order.seed)
        try:
            made = {
                k: v
                for form in dict.fromkeys(order.forms)
                for k, v in publisher.files(form).items()
            }
        except RenderError as error:
            outcome.append((BuiltSheet(name, error=Failure(str(error), file=target)), {}))
        except OSError as error:  # TeX works in a temporary folder, whose disk may be full.
            failure = Failure(f"cannot typeset it: {error.strerror}", 2, target)
            outcome.append((BuiltSheet(name, error=failure), {}))
        else:
            files = {order.out / relative: data for relative, data in made.items()}
            outcome.append((_described(sheet, name, tuple(map(str, files))), files))
    return outcome


def _described(sheet: Sheet, name: str, files: tuple[str, ...]) -> BuiltSheet:
    steps = (
        BuiltStep(
            sheet.record.part_of(s), s.verdict, s.step.rule, latex(s.step.claim), s.judgement.reason
        )
        for s in sheet.record.steps
    )
    results = (
        BuiltResult(
            sheet.record.part_of(r),
            latex(r.statement),
            result_source(r),
            r.verdict,
            tuple(map(latex, r.assumed)),
        )
        for r in sheet.record.results
    )
    return BuiltSheet(name, files, tuple(steps), tuple(results))
