"""Measure speed and memory against their targets, side by side in one run.

Every figure is the CPU time of a fresh process and its workers: the least of a few runs.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import workloads

HERE = Path(__file__).parent
DERIVE = (sys.executable, "-m", "derivations")
MEGABYTES = 500
EXERCISE_SHEETS = ("probabilistic_modeling", "networks_and_em")
FORMS = ("solutions", "problems", "slides", "blanks", "hunt", "html")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str


@dataclass(frozen=True)
class Row:
    work: str
    cost: Cost
    against: str
    baseline: Cost
    most: float | None

    @property
    def ratio(self) -> float:
        return self.cost.seconds / self.baseline.seconds

    @property
    def holds(self) -> bool:
        return (self.most is None or self.ratio <= self.most) and self.cost.megabytes < MEGABYTES


Measure = Callable[..., Cost]


def run_once(command: Sequence[object]) -> Cost:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command[:6]))} failed:\n{output[-2000:]}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(usage.ru_utime + usage.ru_stime, kilobytes / 1024, output)


def checking(measure: Measure, scratch: Path, start: Cost) -> Iterator[Row]:
    pages = workloads.pages(scratch / "pages", 30)
    ours = measure(*DERIVE, "check", "--format", "json", *pages)
    pairs = scratch / "pairs.json"
    pairs.write_text(json.dumps(workloads.pairs_of_sides(json.loads(ours.output))))
    theirs = measure(sys.executable, HERE / "with_math_verify.py", pairs)
    yield Row("check 30 pages", ours, "math-verify", theirs, 0.5)
    colds = sorted(
        (measure(*DERIVE, "check", page) for page in pages[::6]), key=lambda c: c.seconds
    )
    yield Row("check one page, cold (median of 5)", colds[2], "import", start, 3)
    short, long = (measure(*DERIVE, "check", workloads.sections(scratch, n)) for n in (100, 1000))
    yield Row("check 1,000 sections", long, "100 sections", short, 11)
    for name, write in (("a chain of", workloads.chain), ("a sum of", workloads.long_sum)):
        short, long = (measure(*DERIVE, "check", write(scratch, n)) for n in (20, 200))
        yield Row(f"check {name} 200", long, f"{name} 20", short, None)


def building(measure: Measure, scratch: Path, start: Cost) -> Iterator[Row]:
    build = (*DERIVE, "build", "--out", scratch / "output")
    yield Row("--help", measure(*DERIVE, "--help"), "import", start, 0.5)
    yield Row("build both exercise sheets", measure(*build, *EXERCISE_SHEETS), "import", start, 20)
    every_form = [word for form in FORMS for word in ("--as", form)]
    for sheet in EXERCISE_SHEETS:
        alone, every = measure(*build, sheet), measure(*build, sheet, *every_form)
        yield Row(f"every form of {sheet}", every, "its solutions", alone, 2)
    short, long = (measure(*build, workloads.script(scratch, n)) for n in (20, 200))
    yield Row("build a chain of 200", long, "a chain of 20", short, None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=3, help="runs of each command")
    parser.add_argument("--only", choices=["checking", "building"])
    options = parser.parse_args()

    def measure(*command: object) -> Cost:
        return min((run_once(command) for _ in range(options.repeat)), key=lambda c: c.seconds)

    start = measure(sys.executable, "-c", "import sympy, numpy")
    print("| Work | CPU | Memory | Against | Its CPU | Ratio | Target |\n" + "|---" * 7 + "|")
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for group in (checking, building):
            rows = (
                group(measure, Path(scratch), start)
                if options.only in (None, group.__name__)
                else ()
            )
            for row in rows:
                target = "" if row.most is None else f"{row.most:g}"
                print(
                    f"| {row.work} | {row.cost.seconds:.2f} s | {row.cost.megabytes:.0f} MB "
                    f"| {row.against} | {row.baseline.seconds:.2f} s | {row.ratio:.2f} "
                    f"| {target}{'' if row.holds else ' MISSED'} |",
                    flush=True,
                )
                missed += not row.holds
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
