"""The documents and scripts that the benchmarks run on."""

import re
from pathlib import Path
from typing import Any

import labelled

_SIGNS = re.compile(r" (?:=|<|>|\\leq|\\geq|\\propto) ")


def pages(folder: Path, count: int) -> list[Path]:
    """Some of the labelled documents, from every family, without their labels and slips."""
    folder.mkdir()
    sources = labelled.documents()
    chosen = sources[:: len(sources) // count][:count]
    return [_written(folder / each.name, each.text()) for each in chosen]


def pairs_of_sides(report: dict[str, Any]) -> list[tuple[str, str]]:
    """The two sides of each claim in a JSON report of `derive check`."""
    pairs = []
    for step in (step for file in report["files"] for step in file["steps"]):
        reading = step["reading"] or ""
        joined = re.search(r" \\(?:iff|implies) ", reading)
        outermost = (m for m in _SIGNS.finditer(reading) if _is_balanced(reading[: m.start()]))
        sign = joined or next(outermost, None)
        if sign and step["verdict"] != "given":
            pairs.append((reading[: sign.start()], reading[sign.end() :]))
    return pairs


def _is_balanced(text: str) -> bool:
    return sum(map(text.count, "{([")) == sum(map(text.count, "})]"))


def _written(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def sections(folder: Path, count: int) -> Path:
    """No two sections are the same, so that no cache can hide the growth."""
    section = r"""\section{Exercise K}
Let $A \in \mathbb{R}^{n \times d}$, $x \in \mathbb{R}^d$ and $b \in \mathbb{R}^n$.
\begin{align}
\|Ax - K b\|^2 &= (Ax - K b)^\top (Ax - K b) \\
&= x^\top A^\top A x - 2 \cdot K b^\top A x + K^2 b^\top b
\end{align}
"""
    text = "".join(section.replace("K", str(k + 2)) for k in range(count))
    return _written(folder / f"sections-{count}.tex", text)


def chain(folder: Path, steps: int) -> Path:
    lines = [rf"&= (a + {k})^2 - {2 * k} a - {k * k} \\" for k in range(1, steps + 1)]
    text = "\n".join([r"Let $a \in \mathbb{R}$.", r"\begin{align}", "a^2", *lines, r"\end{align}"])
    return _written(folder / f"chain-{steps}.tex", text)


def long_sum(folder: Path, terms: int) -> Path:
    left = " + ".join(f"(a + {k})^2" for k in range(terms))
    right = f"{terms} a^2 + {terms * (terms - 1)} a + {sum(k * k for k in range(terms))}"
    return _written(
        folder / f"sum-{terms}.tex", rf"Let $a \in \mathbb{{R}}$. \[ {left} = {right} \]"
    )


def script(folder: Path, steps: int) -> Path:
    text = f"""from derivations.sheet import Sheet
sheet = Sheet("A long chain")
a = sheet.scalar("a")
chain = sheet.derive(a**2)
for k in range(1, {steps} + 1):
    chain.equals((a + k) ** 2 - 2 * k * a - k * k)
"""
    return _written(folder / f"chain_{steps}.py", text)
