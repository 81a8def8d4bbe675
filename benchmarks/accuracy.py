"""How `derive check` does on the labelled documents: each as it is, and once with each slip."""

import sys
from collections import Counter

import labelled

from derivations import check_text
from derivations.jobs.workers import map_in_order

PASSED = {"proved", "tested"}


def verdicts_by_line(text: str, name: str) -> dict[int, set[str]]:
    found: dict[int, set[str]] = {}
    for step in check_text(text, name).steps:
        found.setdefault(step.span.line, set()).add(step.verdict)
    return found


def measured(document: labelled.Document) -> Counter[str]:
    counts = Counter({"true steps": len(document.true_lines), "slips": len(document.slips)})
    clean = verdicts_by_line(document.text(), document.name)
    counts["false alarms"] = sum("wrong" in verdicts for verdicts in clean.values())
    for line in document.true_lines:
        counts["decided"] += line in clean and clean[line] <= PASSED
        counts["proved"] += clean.get(line) == {"proved"}
    for line, slip in document.slips:
        found = verdicts_by_line(document.text(line, slip), document.name)
        first_blamed = min((at for at, verdicts in found.items() if "wrong" in verdicts), default=0)
        counts["caught"] += first_blamed == line
        counts["blessed"] += line in found and found[line] <= PASSED
    return counts


def main() -> int:
    total: Counter[str] = Counter()
    documents = labelled.documents()
    for document, counts in zip(documents, map_in_order(measured, documents), strict=True):
        if not isinstance(counts, Counter):
            sys.exit(f"{document.name}: {counts.reason}")
        if counts["false alarms"] or counts["blessed"]:
            alarms, blessed = counts["false alarms"], counts["blessed"]
            print(f"{document.name}: {alarms} false alarms, {blessed} blessed")
        total.update(counts)
    columns = ("true steps", "decided", "proved", "false alarms", "slips", "caught", "blessed")
    print(f"{len(documents)} documents:", ", ".join(f"{total[name]} {name}" for name in columns))
    return 1 if total["false alarms"] or total["blessed"] else 0


if __name__ == "__main__":
    sys.exit(main())
