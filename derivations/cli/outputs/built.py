"""What `derive build` made, or why it could not."""

from collections import Counter
from pathlib import Path

from derivations.cli.outputs.summary import printable
from derivations.jobs.build import BuiltSheet
from derivations.jobs.scripts import Failure


def describe(sheet: BuiltSheet, out: Path) -> str:
    counts = Counter[str](step.verdict for step in sheet.steps)
    verdicts = ("proved", "tested", "given", "unchecked")
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in verdicts if counts[verdict])
    lines = [f"{sheet.name}: {tally or 'no steps'}"]
    for step in sheet.steps:
        if step.verdict == "unchecked":
            lines += [f"  unchecked in part {step.part}: {step.latex}", f"    {step.reason}"]
    folders = Counter(Path(file).parent for file in sheet.files)
    lines += [f"  wrote {file}" for file in sheet.files if Path(file).parent == out]
    lines += [
        f"  wrote {count} more in {folder}" for folder, count in folders.items() if folder != out
    ]
    return "\n".join(map(printable, lines))


def describe_failure(failure: Failure) -> str:
    place = ":".join(str(part) for part in (failure.file, failure.line) if part is not None)
    lines = [f"{place}{': ' * bool(place)}error: {failure.cause}"]
    if failure.source:
        lines.append(f"  {failure.line} | {failure.source}")
    if failure.expression:
        lines.append(f"  in: {failure.expression}")
    lines += [f"  {detail}" for detail in failure.details]
    return "\n".join(map(printable, lines))
