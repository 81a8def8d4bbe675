"""Documents to files."""

from __future__ import annotations

from typing import Literal

from render.document import Document

Engine = Literal["embedded", "latex"]
Files = dict[str, bytes]


class Renderer:
    """Turns documents into files, keyed by their paths relative to the output folder."""

    def __init__(self, engine: Engine = "embedded") -> None:
        self.engine = engine

    def article(self, document: Document, name: str) -> Files:
        """NAME.tex and NAME.pdf, and the figures that the .tex includes."""
        raise NotImplementedError

    def slides(self, document: Document, name: str) -> Files:
        """NAME.tex in Beamer, NAME.pdf, and the figures."""
        raise NotImplementedError

    def page(self, document: Document, name: str) -> Files:
        """NAME.html."""
        raise NotImplementedError

    def fragments(self, document: Document, name: str) -> Files:
        """fragments/NAME/CHAIN.tex for each named chain."""
        raise NotImplementedError
