"""Beamer's `\\only` within a formula: parts that replace one another from slide to slide."""

import re
from collections.abc import Sequence

from derivations.reader.source.model import Token

OPEN = "\\@only"
CLOSE = "\\@endonly"


def marked(only: Token, specification: str, inside: Sequence[Token]) -> list[Token]:
    return [only._replace(text=OPEN + specification), *inside, only._replace(text=CLOSE)]


def last_slide(tokens: Sequence[Token]) -> list[Token]:
    """The formula as its last slide shows it. All slides at once would be a different formula."""
    specifications = " ".join(token.text for token in tokens if token.text.startswith(OPEN))
    slide = max(map(int, re.findall("[0-9]{1,4}", specifications)), default=0)
    shown, visible = [], [True]
    for token in tokens:
        if token.text.startswith(OPEN):
            visible.append(visible[-1] and _reaches(token.text.removeprefix(OPEN), slide))
        elif token.text == CLOSE:
            visible = visible[:-1] or [True]
        elif visible[-1]:
            shown.append(token)
    return shown


def _reaches(specification: str, slide: int) -> bool:
    ranges = specification.partition("|")[0].replace(" ", "")
    last = re.search("[0-9]{1,4}$", ranges)
    return last is None or int(last[0]) >= slide
