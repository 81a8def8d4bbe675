"""One self-contained HTML page, on which each step unfolds. It has no script."""

from __future__ import annotations

import base64
from collections import Counter
from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files
from itertools import pairwise

from render.algorithms.pseudocode import Instruction, pseudocode
from render.document import (
    Algorithm,
    Block,
    Chain,
    Comment,
    Document,
    Emphasis,
    Figure,
    Heading,
    Line,
    Math,
    Paragraph,
    Ref,
    Result,
    Statement,
    Table,
    Text,
    runs,
)
from render.embedded.typesetter import Typesetter
from render.figures.canvas import Drawing
from render.formula.atoms import Break, atoms, breaks, written
from render.formula.tokens import unmarked
from render.layout.chains import arranged
from render.layout.numbering import flattened, label_numbers, lines_of, points_text
from render.web.mathematics import markup, math_css

_WIDEST_LEFT = 10.0
_LONGEST_PIECE = 14
_MATH_SIZE = 1.12
_PIXELS_PER_POINT = 1.7


class Page:
    def __init__(
        self, document: Document, typesetter: Typesetter, draw: Callable[[Figure], Drawing]
    ) -> None:
        self._document = document
        self._typesetter = typesetter
        self._draw = draw
        self._numbers = label_numbers(document)
        self._counts: Counter[str] = Counter()

    def html(self) -> str:
        document = self._document
        chains = [arranged(lines_of(block)) for block in flattened(document.blocks)]
        self._typesetter.formula_sizes(line.left for lines in chains for line in lines)
        style = math_css() + (files("render.web") / "page.css").read_text("utf-8")
        beneath = (f"<p>{self._text(t)}</p>" for t in (document.subtitle, document.byline) if t)
        lines = [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{_plain(document.title)}</title>\n<style>\n{style}</style>\n</head>\n<body>",
            f"<header><h1>{self._text(document.title)}</h1>{''.join(beneath)}</header>\n<main>",
            *map(self._block, document.blocks),
            "</main>\n</body>\n</html>\n",
        ]
        return "\n".join(lines)

    def _next(self, counter: str) -> int:
        self._counts[counter] += 1
        return self._counts[counter]

    def _math(self, latex: str, *, display: bool) -> str:
        return markup(self._typesetter.converter.tree(latex, display=display))

    def _wrapping_math(self, latex: str, *, display: bool, lead: str = "") -> list[str]:
        """Browsers never break a formula, so it comes in pieces that they can wrap."""
        row = atoms(unmarked(latex))
        cuts = _cuts([place for place in breaks(row) if place.penalty < 6], 0, len(row), 0.3)
        pieces = []
        for start, end in pairwise([0, *cuts, len(row)]):
            latex = written(row, start, end, least_size="")
            gap = r"\," * (end < len(row) and latex.endswith(","))
            pieces.append(self._math(f"{'{}' if start else lead} {latex}{gap}", display=display))
        return pieces

    def _text(self, text: Text) -> str:
        parts: list[str] = []
        for run in runs(text):
            match run:
                case Math(latex):
                    pieces = self._wrapping_math(latex, display=False)
                    parts += [part for piece in pieces for part in ("<wbr>", piece)][1:]
                case Emphasis(words, strong):
                    tag = "strong" if strong else "em"
                    parts.append(f"<{tag}>{escape(words)}</{tag}>")
                case Ref(label):
                    number = self._numbers.get(label, "?")
                    parts.append(f'<a href="#equation-{number}">({number})</a>')
                case str() if parts and parts[-1].endswith("</math>") and run[:1] in ",.;:)?!":
                    # A browser would let the punctuation start a line.
                    parts[-1] = f'<span class="whole">{parts[-1]}{run[:1]}</span>{escape(run[1:])}'
                case str():
                    parts.append(escape(run))
        return "".join(parts)

    def _block(self, block: Block) -> str:
        match block:
            case Heading(title, level, points):
                worth = (
                    "" if points is None else f'<span class="points">{points_text(points)}</span>'
                )
                return f"<h{level + 1}>{self._text(title)}{worth}</h{level + 1}>"
            case Paragraph(text):
                return f"<p>{self._text(text)}</p>"
            case Comment():
                return ""
            case Statement(blocks):
                return f'<div class="statement">{"".join(map(self._block, blocks))}</div>'
            case Chain() | Result():
                return self._chain(lines_of(block), counted=True)
            case Figure(caption=caption):
                return f"<figure>{self._image(block)}{self._caption('Figure', caption)}</figure>"
            case Algorithm(caption=caption):
                lines = "\n".join(map(self._instruction, pseudocode(block)))
                title = self._caption("Algorithm", caption)
                return (
                    f'<figure class="algorithm">{title}<div class="scroll">{lines}</div></figure>'
                )
            case Table():
                return self._table(block)

    def _caption(self, kind: str, text: Text) -> str:
        name = f"{kind} {self._next(kind)}{':' if text else ''}"
        return f"<figcaption><strong>{name}</strong> {self._text(text)}</figcaption>"

    def _image(self, figure: Figure) -> str:
        drawing = self._draw(figure)
        data = base64.b64encode(self._typesetter.compile(drawing.page, "svg")).decode()
        width = drawing.width * _PIXELS_PER_POINT
        # On a phone, a wide figure scrolls rather than shrinking until it cannot be read.
        style = f"width:{width:.0f}px;min-width:{0.52 * width:.0f}px"
        source = f"data:image/svg+xml;base64,{data}"
        description = _plain(figure.caption or figure.name)
        return f'<div class="scroll"><img style="{style}" alt="{description}" src="{source}"></div>'

    def _instruction(self, line: Instruction) -> str:
        body = self._text(line.spelled_out)
        body = f"<code>{body}</code>" if line.kind == "code" else body
        number = f"<small>{line.number}:</small>" if line.number else ""
        return f'<p>{number}<span style="margin-left:{1.5 * line.depth}em">{body}</span></p>'

    def _table(self, table: Table) -> str:
        def row(tag: str, cells: Sequence[Text]) -> str:
            sides = zip(table.align or "l" * len(cells), cells, strict=True)
            inner = (f'<{tag} class="{side}">{self._text(cell)}</{tag}>' for side, cell in sides)
            return f"<tr>{''.join(inner)}</tr>\n"

        caption = self._caption("Table", table.caption) if table.caption else ""
        body = "".join(row("td", cells) for cells in table.rows)
        grid = f"<table><thead>{row('th', table.header)}</thead><tbody>{body}</tbody></table>"
        return f'<figure>{caption}<div class="scroll">{grid}</div></figure>'

    def _chain(self, given: Sequence[Line], *, counted: bool) -> str:
        lines = arranged(given)
        sizes = self._typesetter.formula_sizes(line.left for line in lines)
        column = max((size.width for size in sizes if size.width < _WIDEST_LEFT), default=0)
        steps = "\n".join(
            self._step(line, self._next("equation") if counted and line.numbered else None)
            for line in lines
        )
        return f'<div class="chain" style="--left:{column * _MATH_SIZE:.1f}em">\n{steps}\n</div>'

    def _step(self, line: Line, number: int | None) -> str:
        left = "<wbr>".join(self._wrapping_math(line.left, display=True)) if line.left else ""
        [size] = self._typesetter.formula_sizes([line.left])
        apart = " apart" * (size.width >= _WIDEST_LEFT)
        relation = f"{{}}{line.relation}" if line.relation else ""
        outside = ""
        if relation and (line.blank or line.boxed):
            outside, relation = self._math(relation + "{}", display=True), ""
        if outside and apart:
            left, outside = left + outside, ""
        right = '<span class="blank"></span>'
        if not line.blank:
            right = "<wbr>".join(self._wrapping_math(line.right, display=True, lead=relation))
        reason = f'<span class="reason">{self._text(line.reason)}</span>' if line.reason else ""
        row = (
            f'<span class="step"><span class="formula{apart}"><span class="left">{left}</span>'
            f'{outside}<span class="right{" boxed" * line.boxed}">{right}</span></span>'
            f"{reason}</span>"
            f'<span class="number">{f"({number})" if number else ""}</span>'
        )
        anchor = f' id="equation-{number}"' if number else ""
        if unfolded := self._unfolded(line):
            summary = f'<summary class="line">{row}</summary>'
            return f'<details{anchor}>{summary}<div class="unfolded">{unfolded}</div></details>'
        return f'<div{anchor}><div class="line">{row}</div></div>'

    def _unfolded(self, line: Line) -> str:
        facts = []
        if line.verdict:
            verdict = escape(line.verdict)
            facts.append(f'<span class="verdict {verdict}">{verdict}</span>')
        if line.rule:
            facts.append(f"rule <code>{escape(line.rule)}</code>")
        about = f'<p class="about">{" ".join(facts)}</p>' if facts else ""
        has_substeps = line.substeps and not line.blank
        return about + (self._chain(line.substeps, counted=False) if has_substeps else "")


def _cuts(places: Sequence[Break], start: int, end: int, worst: float) -> list[int]:
    """The good breaks between two atoms, and poorer ones where a piece is still long."""
    inside = [place for place in places if start < place.index < end]
    if inside and end - start > _LONGEST_PIECE:
        worst = max(worst, min(place.penalty for place in inside))
    cuts = [place.index for place in inside if place.penalty <= worst]
    if not cuts:
        return []
    spans = pairwise([start, *cuts, end])
    return sorted([*cuts, *(cut for span in spans for cut in _cuts(inside, *span, worst))])


def _plain(text: Text) -> str:
    words = []
    for run in runs(text):
        match run:
            case str(piece) | Math(piece) | Emphasis(piece):
                words.append(piece)
    return escape("".join(words))
