"""Whole LaTeX files: an article, slides, and a fragment for another document."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from importlib.resources import files

from render.document import Document, Look, Text
from render.errors import RenderError
from render.latex.body import BodyWriter, FragmentWriter, FrameWriter
from render.latex.text import latex_text
from render.layout.frames import Frame
from render.layout.pages import margin
from render.layout.pieces import Piece, SetAlgorithm, visible


def article(
    document: Document, pieces: Sequence[Piece], figure_files: Mapping[str, str], width: float
) -> str:
    look = document.look
    parts = [_package_options(look) + _part("packages") + _part("article-style")]
    if look.template is None:
        if not look.sets_margins:
            parts.append(f"\\usepackage[margin={margin(look.paper)}mm]{{geometry}}\n")
        parts.append(_part("page-style"))
    preamble = "\n".join([*parts, _definitions(pieces), look.preamble])
    values = {
        "paper": f"{look.paper}paper",
        "preamble": preamble.strip(),
        "heading": _heading(document),
        "body": BodyWriter(figure_files, width, flush=look.template is not None).pieces(pieces),
        **{
            field: latex_text(getattr(document, field))
            for field in ("title", "subtitle", "course", "date")
        },
    }
    return _filled(_part("article") if look.template is None else _usable(look.template), values)


def slides(
    document: Document,
    frames: Sequence[Frame],
    figure_files: Mapping[str, str],
    width: float,
    numbers: Mapping[str, int],
) -> str:
    fields = {
        "title": document.title,
        "subtitle": document.subtitle,
        "author": document.course,
        "date": document.date,
    }
    parts = [
        "\\begin{frame}[plain,c,noframenumbering]\n\\titlepage\n\\end{frame}",
    ]
    for frame in frames:
        writer = FrameWriter(figure_files, width, numbers)
        if not visible(frame.pieces):
            parts.append(writer.pieces(frame.pieces))
            continue
        options = f"[shrink={100 - int(100 * frame.scale)}]" if frame.scale < 1 else ""
        title = f"\\frametitle{{{writer.text(frame.title)}}}"
        title += f"\\framesubtitle{{{writer.text(frame.footer)}}}" if frame.footer else ""
        parts.append(
            f"\\begin{{frame}}{options}\n{title}\n{writer.pieces(frame.pieces)}\n\\end{{frame}}"
        )
    # Margins are an article's; Beamer has its own.
    own = re.sub(
        r"\\usepackage(\[[^]]*\])?\{geometry\}|\\geometry\{[^}]*\}", "", document.look.preamble
    )
    pieces = [piece for frame in frames for piece in frame.pieces]
    values = {
        "preamble": _part("packages") + "\n" + _definitions(pieces).strip(),
        "own preamble": own.strip(),
        "title": "\n".join(f"\\{name}[]{{{latex_text(text)}}}" for name, text in fields.items()),
        "body": "\n\n".join(parts),
    }
    return _package_options(Look(preamble=own)) + _filled(_part("slides"), values)


def fragment(pieces: Sequence[Piece], name: str, width: float) -> str:
    writer = FragmentWriter(name, width)
    displays = "\n".join(writer.pieces([piece]).removeprefix("\\noindent\n") for piece in pieces)
    return f"% Needs amsmath, amssymb, graphicx and xcolor.\n{_part('macros')}{displays}\n"


def _part(name: str) -> str:
    return (files("render.latex") / f"{name}.tex").read_text("utf-8")


def _definitions(pieces: Sequence[Piece]) -> str:
    has_algorithm = any(isinstance(piece, SetAlgorithm) for piece in pieces)
    return "\n".join(map(_part, ["common", "macros", *["algorithms"] * has_algorithm]))


def _package_options(look: Look) -> str:
    """The user's options, passed early so that they do not clash with our loading a package."""
    uses = re.findall(r"^[^%\n]*?\\usepackage\[([^]]*)\]\{([^}]*)\}", look.preamble, re.MULTILINE)
    return "".join(f"\\PassOptionsToPackage{{{options}}}{{{name}}}\n" for options, name in uses)


def _usable(template: str) -> str:
    if "<<body>>" not in template:
        raise RenderError("the template has no <<body>> to say where the text goes")
    if "<<preamble>>" in template:
        return template
    return template.replace(r"\begin{document}", "<<preamble>>\n\\begin{document}", 1)


def _filled(template: str, values: Mapping[str, str]) -> str:
    def value(placeholder: re.Match[str]) -> str:
        if placeholder[1] not in values:
            known = ", ".join(f"<<{name}>>" for name in values)
            raise RenderError(f"the template has {placeholder[0]}; the placeholders are {known}")
        return values[placeholder[1]]

    return re.sub(r"<<([a-z][a-z ]*)>>", value, template).replace("\n\n\n\n", "\n\n")


def _heading(document: Document) -> str:
    def line(style: str, text: Text) -> list[str]:
        return [f"  {{{style} {latex_text(text)}\\par}}"] if text else []

    lines = [
        *line(r"\LARGE\bfseries", document.title),
        *line(r"\large", document.subtitle),
        *line(r"\color{black!65}", document.byline),
    ]
    return "\n".join([r"\begin{center}", *lines, r"\end{center}"])
