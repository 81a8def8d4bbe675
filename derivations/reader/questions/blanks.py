"""Each `= ?` of a document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from derivations.reader.checking.document import LOOKAHEAD, Walk
from derivations.reader.passages import Sentence
from derivations.reader.questions.posing import Question, QuestionError, pose
from derivations.reader.source import (
    Source,
    Span,
)
from derivations.reader.syntax.chains import Chain, Side

_BLANK = re.compile(r"\{? ?\?+ ?\}?")


@dataclass(frozen=True)
class Blank:
    """The question mark of a `= ?`, and what stands before it."""

    span: Span
    question: Question | QuestionError


def blanks(source: Source) -> Iterator[Blank]:
    """Each `= ?`, read with all that the document has said up to the end of its sentence."""
    walk = Walk(source, ())
    sentences = (each for each in walk.passages if isinstance(each, Sentence))
    asked = {
        id(each): [b for slot in each.slots for b in cut_marks(slot.chain)] for each in sentences
    }
    remaining = sum(map(len, asked.values()))
    for at, passage in enumerate(walk.passages):
        if not remaining:
            return
        walk.read(passage, walk.passages[at + 1 : at + 1 + LOOKAHEAD])
        for left, mark in asked.get(id(passage), ()):
            remaining -= 1
            try:
                yield Blank(mark, pose(Chain([left]), walk.scope))
            except QuestionError as error:
                yield Blank(mark, error)


def cut_marks(chain: Chain) -> list[tuple[Side, Span]]:
    """Take the question marks out of a chain, so that they do not pass for lost definitions."""
    found, place = [], 0
    while place < len(chain.signs):
        side = chain.sides[place + 1]
        if chain.signs[place].name == "=" and _BLANK.fullmatch(side.latex):
            found.append((chain.sides[place], side.tokens[0].span.through(side.tokens[-1].span)))
            del chain.signs[place], chain.sides[place + 1]
        else:
            place += 1
    return found
