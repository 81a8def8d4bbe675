"""Typst itself: prose and formulas as its source, their sizes, and compilation."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from importlib.resources import as_file, files
from typing import Literal, NamedTuple

from render.document import Emphasis, Math, Ref, Text, runs
from render.embedded.formulas import equation, quoted
from render.errors import RenderError
from render.formula.mathml import Converter
from render.formula.tokens import CHANGED, marked_with, unmarked


class Size(NamedTuple):
    """In em."""

    width: float
    height: float


def template(name: str) -> str:
    return (files("render.embedded") / f"{name}.typ").read_text("utf-8")


def array(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}," for item in items) + ")"


class Typesetter:
    """Remembers every formula and size, so that further forms of a document cost little."""

    def __init__(self, preamble: str = "") -> None:
        import typst

        self.converter = Converter(preamble)
        self._fonts = typst.Fonts(include_system_fonts=False)
        self._common = template("common")
        self._formulas: dict[tuple[str, bool, bool], str] = {}
        self._sizes: dict[str, Size] = {}

    def formula(self, latex: str, *, display: bool = True, highlight: bool = False) -> str:
        """A Typst expression for the formula."""
        key = (latex, display, highlight and CHANGED in latex)
        if key not in self._formulas:
            source = marked_with(latex, r"\textcolor{red}") if highlight else unmarked(latex)
            self._formulas[key] = equation(self.converter.tree(source, display=display))
        return self._formulas[key]

    def text(self, text: Text, numbers: Mapping[str, int] | None = None) -> str:
        """A Typst expression for the prose. Without `numbers`, references only take up room."""
        parts = []
        for run in runs(text):
            match run:
                case Math(latex):
                    parts.append(self.formula(latex, display=False))
                case Emphasis(words, strong):
                    parts.append(f"{'strong' if strong else 'emph'}({quoted(words)})")
                case Ref(label):
                    parts.append(quoted(f"({numbers[label] if numbers else '00'})"))
                case str():
                    parts.append(quoted(run))
        return "[" + "".join(f"#{part};" if part[0] != "$" else part for part in parts) + "]"

    def measure(self, snippets: Iterable[str]) -> list[Size]:
        """The sizes of Typst expressions. One call for many is far cheaper than many calls."""
        import typst

        wanted = list(snippets)
        if new := [snippet for snippet in dict.fromkeys(wanted) if snippet not in self._sizes]:
            code = f"[{self._common}\n#metadata({array(new)}.map(it => fonts(10pt, it)))]"
            inputs = {"snippets": f"{code}.children.last().value"}
            with as_file(files("render.embedded") / "measure.typ") as path:
                compiler = typst.Compiler(path, font_paths=self._fonts, sys_inputs=inputs)
                try:
                    sizes = json.loads(compiler.query("<sizes>", field="value", one=True))
                except RuntimeError as error:
                    raise RenderError(f"Typst cannot set the document: {error}") from None
            self._sizes.update(zip(new, (Size(*size) for size in sizes), strict=True))
        return [self._sizes[snippet] for snippet in wanted]

    def formula_sizes(self, formulas: Iterable[str], *, display: bool = True) -> list[Size]:
        return self.measure(f"tight({self.formula(latex, display=display)})" for latex in formulas)

    def text_sizes(self, texts: Iterable[Text]) -> list[Size]:
        return self.measure(self.text(text) for text in texts)

    def compile(self, source: str, kind: Literal["pdf", "svg"] = "pdf") -> bytes:
        import typst

        compiler = typst.Compiler(font_paths=self._fonts)
        whole = f"{self._common}\n#set document(date: none)\n{source}".encode(errors="replace")
        try:
            # pdfTeX includes figures of version 1.5 without a warning.
            output = compiler.compile(whole, format=kind, pdf_standards="1.5", pdf_tags=False)
        except typst.TypstError as error:
            raise RenderError(f"Typst cannot set the document: {error.message}") from None
        assert isinstance(output, bytes)
        return output
