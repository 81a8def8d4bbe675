"""The sizes of pages and slides."""

from __future__ import annotations

from dataclasses import dataclass

from render.document import Look, Paper

_POINTS_PER_MM = 72.27 / 25.4
_PAPERS = {"a4": (210, 297), "a5": (148, 210), "letter": (215.9, 279.4), "legal": (215.9, 355.6)}
_ARTICLE_SIZE = 10.95


@dataclass(frozen=True)
class Geometry:
    """The text's size in points, and the width and height of a page's text in em."""

    size: float
    width: float
    height: float


SLIDE = Geometry(10, 144 * _POINTS_PER_MM / 10, 20.4)
UNKNOWN_PAGE = Geometry(_ARTICLE_SIZE, 32, 46)
"""For a page that someone else sets up: LaTeX's article is this wide at its narrowest."""


def paper_size(paper: Paper) -> tuple[float, float]:
    """In mm."""
    return _PAPERS[paper]


def margin(paper: Paper) -> int:
    """In mm."""
    return 14 if paper == "a5" else 24


def page(paper: Paper) -> Geometry:
    width, height = (side - 2 * margin(paper) for side in paper_size(paper))
    em = _ARTICLE_SIZE / _POINTS_PER_MM
    return Geometry(_ARTICLE_SIZE, width / em, height / em)


def latex_page(look: Look) -> Geometry:
    ours = page(look.paper)
    is_theirs = look.template is not None or look.sets_margins
    return UNKNOWN_PAGE if is_theirs and UNKNOWN_PAGE.width < ours.width else ours
