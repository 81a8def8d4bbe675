"""The tokens of a LaTeX formula, and the `\\changed` marks among them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from render.errors import RenderError

CHANGED = r"\changed"
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)


def tokenize(latex: str) -> list[str]:
    return [" " if token.isspace() else token for token in _TOKEN.findall(latex)]


def join(pieces: Iterable[str]) -> str:
    """Concatenate, keeping a command apart from a letter after it."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        if joined and piece[0].isalpha() and _ENDS_IN_COMMAND.search(joined[-1]):
            joined.append(" ")
        joined.append(piece)
    return "".join(joined)


def skip_spaces(tokens: Sequence[str], index: int) -> int:
    while index < len(tokens) and tokens[index] == " ":
        index += 1
    return index


def group_end(tokens: Sequence[str], start: int, opener: str = "{", closer: str = "}") -> int:
    """The index after the group, or the single token, that begins at `start`."""
    start = skip_spaces(tokens, start)
    depth = 0
    for index in range(start, len(tokens)):
        depth += (tokens[index] == opener) - (tokens[index] == closer)
        if depth <= 0:
            return index + 1
    raise RenderError(f"a {closer} is missing in the formula {''.join(tokens)}")


def unmarked(latex: str) -> str:
    r"""The formula without its ``\changed`` marks."""
    if CHANGED not in latex:
        return latex
    tokens = tokenize(latex)
    for index, token in enumerate(tokens):
        if token == CHANGED:
            start, end = skip_spaces(tokens, index + 1), group_end(tokens, index + 1)
            tokens[index] = ""
            is_script = index > 0 and tokens[index - 1] in ("^", "_")
            if tokens[start] == "{" and not is_script:
                tokens[start] = tokens[end - 1] = ""
    return join(tokens)


def marked_with(latex: str, command: str) -> str:
    r"""The formula with another command in place of each ``\changed``."""
    return "".join(command if token == CHANGED else token for token in tokenize(latex))
