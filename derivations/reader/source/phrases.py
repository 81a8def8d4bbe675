"""Tells the words of a hypothesis from its mathematics, with or without dollars."""

import re
from collections.abc import Iterator

_DELIMITED = re.compile(r"\$\$?([^$]+)\$\$?|\\\(((?:(?!\\[()]).)+)\\\)")
_WORD = re.compile(r"(?:[A-Za-z]{2,}(?:-[A-Za-z]+)*|[a-z]+(?:-[a-z]{3,})+|i\.i\.d\.?)[,.;:]?")
_SHORT_WORDS = frozenset(
    {"an", "as", "at", "be", "by", "if", "in", "is", "it", "no", "of", "on", "or", "to", "we"}
)
_OPERATORS = tuple("=<>+-*/^_|")


def split_phrase(phrase: str) -> Iterator[tuple[int, str, bool]]:
    """Yield each part's offset, its text, and whether it is mathematics."""
    position = 0
    for match in _DELIMITED.finditer(phrase):
        if prose := phrase[position : match.start()]:
            yield position, prose, False
        group = match.lastindex or 0
        yield match.start(group), match[group], True
        position = match.end()
    if position == 0:
        yield from _split_bare(phrase)
    elif phrase[position:].strip():
        yield position, phrase[position:], False


def _split_bare(phrase: str) -> Iterator[tuple[int, str, bool]]:
    chunks = list(re.finditer(r"\S+", phrase))
    texts = ["", *(chunk[0] for chunk in chunks), ""]
    runs: list[list[int]] = []
    depth, after_word = 0, True
    for before, chunk, after in zip(texts, chunks, texts[2:], strict=False):
        is_word = depth <= 0 and _is_word(before, chunk[0], after)
        if not is_word and after_word:
            runs.append([chunk.start(), chunk.end()])
        elif not is_word:
            runs[-1][1] = chunk.end()
        depth += chunk[0].count("{") - chunk[0].count("}")
        after_word = is_word
    position = len(phrase) - len(phrase.lstrip())
    for start, end in runs:
        if phrase[end - 1] in ",;." and phrase[end - 2 : end - 1] != "\\":
            end -= 1
        if start > position:
            yield position, phrase[position:start], False
        yield start, phrase[start:end], True
        position = end
    if phrase[position:].strip():
        yield position, phrase[position:].rstrip(), False


def _is_word(before: str, chunk: str, after: str) -> bool:
    if chunk == "a":
        return before.lower() in ("is", "be", "has", "as", "with", "for", "of") and after not in (
            *_OPERATORS,
            "\\in",
        )
    if not _WORD.fullmatch(chunk) or before.endswith(_OPERATORS) or after in _OPERATORS:
        return False
    word = chunk.rstrip(",.;:")
    if word.isupper():
        return word in ("PSD", "SPD", "PD", "IID")
    return word.lower() in _SHORT_WORDS or (len(word) > 2 and word[1:].islower()) or word == "ReLU"
