"""A LaTeX, Markdown or notebook file as a stream of prose, formulas and scope boundaries."""

from derivations.reader.source.documents import (
    SUFFIXES,
    read_bytes,
    read_expression,
    read_file,
    read_phrase,
    read_text,
)
from derivations.reader.source.model import (
    Assume,
    Boundary,
    Formula,
    Macro,
    Piece,
    Prose,
    Source,
    SourceError,
    Span,
    Token,
    Unreadable,
    spell,
)

__all__ = [
    "SUFFIXES",
    "Assume",
    "Boundary",
    "Formula",
    "Macro",
    "Piece",
    "Prose",
    "Source",
    "SourceError",
    "Span",
    "Token",
    "Unreadable",
    "read_bytes",
    "read_expression",
    "read_file",
    "read_phrase",
    "read_text",
    "spell",
]
