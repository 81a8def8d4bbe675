"""A worked derivation as text, LaTeX, JSON or NumPy."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derivations import terms as t
from derivations.cli.outputs.plain import plain, plain_prose
from derivations.cli.outputs.summary import count, printable
from derivations.jobs.show import QuestionError, Shown
from derivations.sheet.entries import Conclusion, Display, JudgedStep, Prose, ScriptError
from derivations.terms.notation import SIGNS

_WIDTH = 100
_SHORT_HEAD = 14
_REFERENCE = re.compile(r"\\eqref\{([^}]*)\}")


class _Row(NamedTuple):
    """`left` is empty where a step goes on from the one before it."""

    left: str
    sign: str
    right: str
    step: JudgedStep


def _blocks(shown: Shown) -> Iterator[str | list[_Row]]:
    for entry in shown.answer.entries:
        if isinstance(entry, Prose):
            yield entry.text
        elif isinstance(entry, Display | Conclusion):
            yield list(_rows(entry.steps if isinstance(entry, Display) else [entry.step]))


def _rows(steps: Sequence[JudgedStep]) -> Iterator[_Row]:
    previous = None
    for step in steps:
        claim = step.step.claim
        if isinstance(claim, t.Definition):
            claim = t.build.equal(claim.head, claim.body)
        assert isinstance(claim, t.Relation)
        left = "" if claim.left == previous else str(claim.left)
        yield _Row(left, SIGNS[claim.sign], str(previous := claim.right), step)


def _cited(shown: Shown) -> dict[str, int]:
    """A number for each step that another one refers to."""
    labels = {m for step in shown.answer.steps for m in _REFERENCE.findall(step.step.reason)}
    cited = (step.label for step in shown.answer.steps if step.label in labels)
    return {label: number for number, label in enumerate(cited, 1)}


def as_text(shown: Shown) -> str:
    numbers, lines = _cited(shown), list[str]()

    def note(step: JudgedStep) -> str:
        reason = _REFERENCE.sub(lambda m: f"({numbers[m[1]]})", plain_prose(step.step.reason))
        doubt = "" if step.verdict == "proved" else f"[{step.verdict}]"
        number = f"({numbers[step.label]})" if step.label in numbers else ""
        return "  ".join(filter(None, (reason, doubt, number)))

    for block in _blocks(shown):
        if isinstance(block, str):
            lines.append(plain_prose(block))
            continue
        table, indent = [], 6
        for row in block:
            head = plain(row.left)
            if len(head) > _SHORT_HEAD or (head and row.sign == SIGNS["iff"]):
                table.append((f"    {head}", ""))
                head, indent = "", 6
            elif head:
                indent = len(head) + 5
            formula = f"{head} ".rjust(indent) + f"{plain(row.sign)} {plain(row.right)}"
            table.append((formula, note(row.step)))
        fitting = (len(f) for f, reason in table if reason and len(f) + len(reason) + 4 <= _WIDTH)
        column = max(fitting, default=0)
        lines += [f"{formula:{column}}    {reason}".rstrip() for formula, reason in table]
    answer = shown.answer
    lines += [""] * bool(lines)
    if (result := answer.statement) is not None:
        # A long left side has been shown already.
        is_long = isinstance(result, t.Relation) and not isinstance(result.left, t.Variable)
        lines.append("Result: " + plain(str(answer.value if is_long else result)))
    if shown.assumed:
        lines.append("Assumed: " + "; ".join(map(plain, shown.assumed)))
    if answer.steps:
        verdicts = Counter(step.verdict for step in answer.steps)
        tally = ", ".join(f"{number} {verdict}" for verdict, number in sorted(verdicts.items()))
        lines.append(f"{count(len(answer.steps), 'step')}: {tally}")
    return "".join(printable(line) + "\n" for line in lines)


def as_latex(shown: Shown) -> str:
    """A fragment for a document that loads amsmath and amssymb."""
    cited, lines = _cited(shown), []
    if shown.assumed:
        lines.append("Assume " + ", ".join(f"${fact}$" for fact in shown.assumed) + ".")
    for block in _blocks(shown):
        if isinstance(block, str):
            lines.append(block)
            continue
        rows = []
        for row in block:
            reason = row.step.step.reason.replace("’", "'")
            label = row.step.label
            number = rf"\label{{{label}}}" if label in cited else r"\notag"
            left = f"{row.left} " * bool(row.left)
            if left and row.sign == SIGNS["iff"]:
                rows.append(rf"  &{row.left} \notag")
                left = ""
            comment = rf" && \text{{{reason}}}" * bool(reason)
            rows.append(f"  {left}&{row.sign} {row.right}{comment} {number}")
        lines += [r"\begin{align}", *" \\\\\n".join(rows).split("\n"), r"\end{align}"]
    return "".join(printable(line) + "\n" for line in lines)


def as_json(shown: Shown) -> str:
    failure = shown.answer.failure
    steps = [
        {
            "part": step.part,
            "verdict": step.verdict,
            "rule": step.step.rule,
            "latex": str(step.step.claim),
            "reason": _REFERENCE.sub(lambda m: f"step {m[1].rpartition('-')[2]}", step.step.reason),
        }
        for step in shown.answer.steps
    ]
    data = {
        "steps": steps,
        "result": shown.result,
        "assumed": shown.assumed,
        "numpy": shown.numpy,
        "error": None if failure is None else str(failure),
    }
    return json.dumps(data, indent=2) + "\n"


def as_numpy(shown: Shown) -> str:
    """Empty if there is no formula to compute."""
    source = shown.numpy
    notes = "".join(f"# Assumed: {printable(plain(fact))}\n" for fact in shown.assumed)
    return "" if source is None else notes + source


def described_failure(failure: ScriptError) -> str:
    lines = [f"no result: {failure.cause}", *filter(None, [failure.expression, *failure.details])]
    return "\n  ".join(printable(plain(line)) for line in lines)


def described_error(error: QuestionError) -> str:
    """The cause, and the user's text with the place marked."""
    if error.span is None:
        return printable(f"error: {error.cause}")
    start, end = error.span.start, error.span.end
    marks = " " * start + "^" * max(end - start, 1)
    lines = [
        f"{error.span.file}:{start + 1}: error: {error.cause}",
        f"  {error.line}",
        f"  {marks}",
    ]
    return "\n".join(map(printable, lines))
