"""The labelled documents; documents/README.md describes the labels."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "documents"


@dataclass(frozen=True)
class Document:
    """`true_lines` and the first item of each slip are line numbers, counted from 1."""

    name: str
    lines: tuple[str, ...]
    true_lines: tuple[int, ...]
    slips: tuple[tuple[int, str], ...]

    def text(self, number: int = 0, replacement: str = "") -> str:
        """The document without its labels, and with one line replaced if asked."""
        lines = (replacement if k == number else line for k, line in enumerate(self.lines, 1))
        return "\n".join(lines) + "\n"


def documents() -> list[Document]:
    return [_read(path) for path in sorted(FOLDER.iterdir()) if path.name != "README.md"]


def _read(path: Path) -> Document:
    lines, true_lines, slips = [], [], []
    for line in path.read_text(encoding="utf-8").splitlines():
        text, _, label = (part.strip() for part in line.partition("%@"))
        if label.startswith("slip"):
            slips.append((len(lines), label.partition(":")[2].strip()))
            continue
        lines.append(text)
        if label == "holds":
            true_lines.append(len(lines))
    return Document(path.name, tuple(lines), tuple(true_lines), tuple(slips))
