"""The forms in which a sheet is handed out. All come from one run of its script."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from derivations import terms as t
from derivations.sheet import slips
from derivations.sheet.detail import at_detail
from derivations.sheet.documents import BlockMaker, problems_of, steps_of
from derivations.sheet.entries import Conclusion, Display, Entry, Task
from derivations.sheet.lines import sides
from derivations.sheet.sheet import Sheet
from derivations.sheet.style import Style
from derivations.sheet.summary import summary
from render import (
    Algorithm,
    Block,
    Chain,
    Document,
    Figure,
    Files,
    Graph,
    Heading,
    Line,
    Paragraph,
    Renderer,
    Result,
    Statement,
    prose,
)

Form = Literal["solutions", "problems", "slides", "blanks", "hunt", "html", "fragments"]

# Steps that only copy or restate teach nothing when they are left open.
_ROUTINE = frozenset({"use", "unfold", "open_definition", "substitute"})
_ROWS_FOR_A_GRAPH = 6


@dataclass(frozen=True)
class Publisher:
    sheet: Sheet
    name: str
    style: Style
    renderer: Renderer
    seed: int = 0

    def files(self, form: Form) -> Files:
        render, name = self.renderer, self.name
        match form:
            case "solutions":
                return render.article(self._solutions(), name)
            case "problems":
                return render.article(self._problems(), f"{name}-problems")
            case "slides":
                return render.slides(self._solutions(closing=False), f"{name}-slides")
            case "blanks":
                return render.article(self._blanks(), f"{name}-blanks")
            case "hunt":
                hunt, key = self._hunt()
                return render.article(hunt, f"{name}-hunt") | render.article(
                    key, f"{name}-hunt-key"
                )
            case "html":
                return render.page(self._solutions(unfolds=True), name)
            case "fragments":
                return render.fragments(self._solutions(closing=False), name)

    def _document(self, subtitle: str, blocks: Sequence[Block]) -> Document:
        style = self.style
        title, course, date = style.title or self.sheet.title, style.course or "", style.date or ""
        return Document(prose(title), tuple(blocks), subtitle, course, date, style.look)

    def _makers(self, unfolds: bool = False) -> Iterator[BlockMaker]:
        record = self.sheet.record
        for problem in problems_of(record.entries):
            yield BlockMaker(
                record, self.style, at_detail(problem, self.style.detail or "steps"), unfolds
            )

    def _solutions(self, unfolds: bool = False, closing: bool = True) -> Document:
        blocks = [
            b for maker in self._makers(unfolds) for e in maker.problem for b in maker.blocks(e)
        ]
        return self._document(
            "Solutions", [*blocks, *(summary(self.sheet.record) if closing else ())]
        )

    def _problems(self) -> Document:
        stated = (
            maker.block(entry)
            for maker in self._makers()
            for entry in maker.problem
            if isinstance(entry, Heading | Task)
        )
        return self._document("Problems", [block for block in stated if block is not None])

    def _blanks(self) -> Document:
        blocks: list[Block | None] = [Paragraph("Fill in the missing steps and results.")]
        for maker in self._makers():
            # An algorithm would give its derivation away.
            entries = (entry for entry in maker.problem if not isinstance(entry, Algorithm))
            blocks += (_with_gaps(entry, maker) for entry in entries)
        return self._document("Worksheet", [block for block in blocks if block is not None])

    def _hunt(self) -> tuple[Document, Document]:
        hunt: list[Block] = []
        key: list[Block] = []
        sound: list[str] = []
        for place, maker in enumerate(self._makers()):
            slip = slips.plant(maker.problem, f"{self.name} {self.seed} {place}")
            heading = [entry for entry in maker.problem[:1] if isinstance(entry, Heading)]
            for entry in maker.problem:
                hunt += (_with_slip(block, slip, maker) for block in maker.blocks(entry))
            if slip is None:
                sound.append(str(place + 1))
            key += [
                *(replace(each, points=None) for each in heading),
                *_explained(slip, maker, hunt),
            ]
        promise = "In each problem" if not sound else "In some of the problems"
        opening = Paragraph(f"{promise}, one line is wrong. Find it, say why, and mend it.")
        version = f", version {self.seed}" * bool(self.seed)
        return (
            self._document(f"Find the slips{version}", [opening, *hunt]),
            self._document(f"Key to the slips{version}", key),
        )


def _with_gaps(entry: Entry, maker: BlockMaker) -> Block | None:
    """Every result and every other step of substance is left open, as is the end of a chain."""
    if isinstance(entry, Conclusion) and (parts := sides(entry.step.step.claim)):
        left, right = maker.typesetter.formula(parts[0]), maker.typesetter.formula(parts[2])
        return Chain((Line(right, parts[1], left, label=entry.step.label, blank=True),))
    if isinstance(entry, Figure) and isinstance(entry.content, Graph):
        # A graph is itself an answer. A gap is as tall as what it hides.
        room = r"\begin{matrix} " + r" \\ ".join("0" * _ROWS_FOR_A_GRAPH) + r" \end{matrix}"
        return Chain((Line(room, "", reason="draw the graph", numbered=False, blank=True),))
    block = maker.block(entry)
    if not (isinstance(entry, Display) and isinstance(block, Chain)):
        return block
    claims = [judged for judged in entry.steps if judged.step.role == "claim"]
    weighty = [judged for judged in claims if judged.step.rule not in _ROUTINE]
    open_labels = {judged.label for judged in (*weighty[::-2], *claims[-1:])}
    # A chosen value that later lines write out cannot be hidden.
    written = {
        part
        for later in steps_of(maker.problem)
        if later.step.role == "claim"
        for part in t.walk(later.step.claim)
    }
    open_labels |= {
        label
        for label, result in entry.boxed.items()
        if not (isinstance(result, t.Definition) and result.body in written)
    }
    lines = (
        replace(line, blank=True, boxed=False) if line.label in open_labels else line
        for line in block.lines
    )
    return replace(block, lines=tuple(lines))


def _with_slip(block: Block, slip: slips.Slip | None, maker: BlockMaker) -> Block:
    if slip is None or not isinstance(block, Chain):
        return block
    claim = slip.step.step.claim
    assert isinstance(claim, t.Relation)
    write = maker.typesetter.formula

    def slipped(line: Line) -> Line:
        tail = line.right.removeprefix(write(claim.right, claim.left))
        return replace(line, right=write(slip.wrong) + tail)

    lines = (slipped(line) if line.label == slip.step.label else line for line in block.lines)
    return replace(block, lines=tuple(lines))


def _explained(slip: slips.Slip | None, maker: BlockMaker, hunt: Sequence[Block]) -> list[Block]:
    if slip is None:
        return [Paragraph("This problem has no slip.")]
    claim = slip.step.step.claim
    assert isinstance(claim, t.Relation)
    number = equation_labels(hunt).index(slip.step.label) + 1
    wrong, right = (maker.typesetter.formula(term) for term in (slip.wrong, claim.right))
    return [
        Paragraph(f"In line ({number}), {slips.DESCRIPTIONS[slip.kind]}. It reads"),
        Chain((Line(wrong, relation="", numbered=False),)),
        Paragraph("and should read"),
        Chain((Line(right, relation="", numbered=False),)),
    ]


def equation_labels(blocks: Sequence[Block]) -> list[str | None]:
    """The label of each numbered line, in order."""
    labels: list[str | None] = []
    for block in blocks:
        if isinstance(block, Statement):
            labels += equation_labels(block.blocks)
        elif isinstance(block, Chain):
            labels += [line.label for line in block.lines if line.numbered]
        elif isinstance(block, Result) and block.label:
            labels.append(block.label)
    return labels
