"""Documents to files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from render.document import Block, Chain, Comment, Document, Figure, Heading, Plot
from render.embedded import sources as typst_sources
from render.embedded.typesetter import Typesetter
from render.errors import RenderError
from render.figures.canvas import Canvas, Drawing
from render.figures.graphs import draw_graph
from render.figures.plots import draw_plot
from render.latex import sources as latex_sources
from render.latex.latexmk import compile_pdf
from render.latex.text import file_key
from render.layout.frames import Cutter
from render.layout.numbering import flattened, label_numbers
from render.layout.pages import SLIDE, UNKNOWN_PAGE, Geometry, latex_page, page
from render.layout.pieces import Layout, Piece
from render.web.page import Page

Engine = Literal["embedded", "latex"]
Files = dict[str, bytes]


class Renderer:
    """Turns documents into files, keyed by their paths relative to the output folder.

    Use one for all the forms of a sheet: it measures each formula and draws each figure once.
    """

    def __init__(self, engine: Engine = "embedded") -> None:
        self.engine = engine
        self._typesetters: dict[str, Typesetter] = {}
        # Keyed by identity, since a plot holds arrays; the figure is kept so that its id is too.
        self._drawings: dict[int, tuple[Figure, Drawing]] = {}
        self._figure_pdfs: dict[Drawing, bytes] = {}

    def article(self, document: Document, name: str) -> Files:
        """NAME.tex and NAME.pdf, and the figures that the .tex includes."""
        numbers = label_numbers(document)
        paths, figures = self._figure_files(document, name)
        geometry, ours = latex_page(document.look), page(document.look.paper)
        pieces = self._paged(document, geometry)
        source = latex_sources.article(document, pieces, paths, geometry.width)
        if self.engine == "latex":
            pdf = compile_pdf(f"{name}.tex", source, figures)
        else:
            typesetter = self._typesetter(document)
            pieces = pieces if geometry == ours else self._paged(document, ours)
            pdf = typesetter.compile(typst_sources.article(document, pieces, typesetter, numbers))
        return {f"{name}.tex": source.encode(), f"{name}.pdf": pdf, **figures}

    def slides(self, document: Document, name: str) -> Files:
        """NAME.tex in Beamer, NAME.pdf, and the figures."""
        numbers = label_numbers(document)
        paths, figures = self._figure_files(document, name)
        typesetter = self._typesetter(document)
        pieces = self._layout(document, SLIDE).pieces(document.blocks)
        frames = Cutter(typesetter, SLIDE.width, SLIDE.height).frames(pieces, document.title)
        source = latex_sources.slides(document, frames, paths, SLIDE.width, numbers)
        if self.engine == "latex":
            pdf = compile_pdf(f"{name}.tex", source, figures)
        else:
            pdf = typesetter.compile(typst_sources.slides(document, frames, typesetter, numbers))
        return {f"{name}.tex": source.encode(), f"{name}.pdf": pdf, **figures}

    def page(self, document: Document, name: str) -> Files:
        """NAME.html."""
        web = Page(document, self._typesetter(document), lambda f: self._drawing(document, f))
        return {f"{name}.html": web.html().encode()}

    def fragments(self, document: Document, name: str) -> Files:
        """fragments/NAME/CHAIN.tex for each named chain. Its labels are NAME:LABEL."""
        chains: list[tuple[str, list[Block]]] = []
        comments: list[Block] = []
        for block in flattened(document.blocks):
            if isinstance(block, Heading) and block.level == 1:
                comments = []
            elif isinstance(block, Comment):
                comments.append(block)
            elif isinstance(block, Chain) and block.name:
                chains.append((block.name, [*comments, block]))
        paths = _paths(f"fragments/{file_key(name)}", (chain for chain, _ in chains), "tex")
        layout = self._layout(document, UNKNOWN_PAGE)
        layout.measure_together([blocks[-1] for _, blocks in chains])
        return {
            path: latex_sources.fragment(layout.pieces(blocks), name, UNKNOWN_PAGE.width).encode()
            for path, (_, blocks) in zip(paths, chains, strict=True)
        }

    def _typesetter(self, document: Document) -> Typesetter:
        preamble = document.look.preamble
        if preamble not in self._typesetters:
            self._typesetters[preamble] = Typesetter(preamble)
        return self._typesetters[preamble]

    def _layout(self, document: Document, geometry: Geometry) -> Layout:
        return Layout(self._typesetter(document), geometry, lambda f: self._drawing(document, f))

    def _paged(self, document: Document, geometry: Geometry) -> Sequence[Piece]:
        pieces = self._layout(document, geometry).pieces(document.blocks)
        cutter = Cutter(self._typesetter(document), geometry.width, 0.5 * geometry.height)
        return cutter.short_statements(pieces)

    def _drawing(self, document: Document, figure: Figure) -> Drawing:
        content = figure.content
        if id(content) not in self._drawings:
            canvas = Canvas(self._typesetter(document))
            try:
                if isinstance(content, Plot):
                    draw_plot(content, canvas)
                else:
                    draw_graph(content, canvas)
            except RenderError as error:
                raise RenderError(f"figure {figure.name!r}: {error}") from None
            self._drawings[id(content)] = (figure, canvas.finished())
        return self._drawings[id(content)][1]

    def _figure_files(self, document: Document, name: str) -> tuple[dict[str, str], Files]:
        """Each figure's path by its name, and the files."""
        figures = [block for block in document.blocks if isinstance(block, Figure)]
        paths = _paths(f"figures/{file_key(name)}", (figure.name for figure in figures), "pdf")
        contents = {}
        for path, figure in zip(paths, figures, strict=True):
            drawing = self._drawing(document, figure)
            if drawing not in self._figure_pdfs:
                self._figure_pdfs[drawing] = self._typesetter(document).compile(drawing.page)
            contents[path] = self._figure_pdfs[drawing]
        return {f.name: path for f, path in zip(figures, paths, strict=True)}, contents


def _paths(folder: str, names: Iterable[str], extension: str) -> list[str]:
    paths = [f"{folder}/{file_key(name)}.{extension}" for name in names]
    for path, count in Counter(paths).items():
        if count > 1:
            raise RenderError(f"{count} blocks have the same name, and so the same file {path}")
    return paths
