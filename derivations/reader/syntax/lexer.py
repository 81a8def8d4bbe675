"""TeX tokens to lexemes: fonts and accents join their letters, and mere layout is dropped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from derivations.reader.source import Token, spell
from derivations.reader.syntax import commands as tex
from derivations.reader.syntax.tree import UnreadableError

LexemeKind = Literal[
    "name", "word", "text", "digit", "dots", "open", "close", "bar", "relation", "mark"
]
_CONDITION = re.compile(r" ?(if|for|when) ")
_BLACKBOARD = {rf"\{letter}": rf"\mathbb{{{letter}}}" for letter in "ERP"} | {
    r"\Re": r"\mathbb{R}",
    r"\RR": r"\mathbb{R}",
    r"\EE": r"\mathbb{E}",
    r"\N": r"\mathcal{N}",
}
_FENCES = {r"\norm": r"\|", r"\abs": "|"}
_DIGRAPHS = {(":", "="): ":=", ("=", ":"): "=:", ("<", "="): "<=", (">", "="): ">="}
_DIGRAPHS |= {("=", "="): "=", (r"\not", "="): "!=", (r"\colon", "="): ":="}
_LABEL = re.compile(r"0|[(\[]\\?\w+([+-]\d)?[)\]]")
_TYPED_ARROW = re.compile(r"<?={1,2}>")


class Lexeme(NamedTuple):
    kind: LexemeKind
    text: str
    start: int
    stop: int
    spelling: str = ""


def skip_spaces(tokens: Sequence[Token], at: int) -> int:
    while at < len(tokens) and tokens[at].text in tex.SPACES:
        at += 1
    return at


def text_at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def argument(tokens: Sequence[Token], at: int) -> tuple[int, int, int]:
    """Where the argument at `at` starts and stops, without its braces, and what follows it."""
    at = skip_spaces(tokens, at)
    text = text_at(tokens, at)
    if text in tex.BOLD or text in tex.ALPHABETS or text in tex.UPRIGHT or text in tex.ACCENTS:
        inner = at
        while text_at(tokens, inner) == text:
            inner += 1
        if text_at(tokens, skip_spaces(tokens, inner)) == "{":
            end = argument(tokens, inner)[2]
        else:
            end = min(skip_spaces(tokens, inner) + 1, len(tokens))
        return at, end, end
    if text in tex.FRACTIONS or text == r"\sqrt":
        # TeX takes the whole fraction of x^\frac{1}{2} as the script.
        end = at + 1
        for _ in range(1 + (text in tex.FRACTIONS)):
            end = _group_or_token(tokens, skip_spaces(tokens, end))[2]
        return at, end, end
    return _group_or_token(tokens, at)


def _group_or_token(tokens: Sequence[Token], at: int) -> tuple[int, int, int]:
    if text_at(tokens, at) != "{":
        end = min(at + 1, len(tokens))
        return at, end, end
    depth = 0
    for end in range(at, len(tokens)):
        depth += (tokens[end].text == "{") - (tokens[end].text == "}")
        if depth == 0:
            return at + 1, end, end + 1
    return at + 1, len(tokens), len(tokens)


def relation_at(tokens: Sequence[Token], at: int) -> tuple[str, int] | None:
    """The relation sign or arrow that starts at `at`, and what follows it."""
    text = text_at(tokens, at)
    after = skip_spaces(tokens, at + 1)
    if text in ("<", "=") and (arrow := _TYPED_ARROW.match(spell(tokens[at : at + 4]))):
        return "iff" if text == "<" else "implies", at + len(arrow[0])
    if text == ":" and text_at(tokens, after) == "&":
        after = skip_spaces(tokens, after + 1)
    if sign := _DIGRAPHS.get((text, text_at(tokens, after))):
        return sign, after + 1
    if text in (r"\perp", r"\bot") and text_at(tokens, after) == text:
        return "perp", after + 1
    if sign := tex.RELATIONS.get(text) or tex.ARROWS.get(text):
        return sign, at + 1
    if text not in tex.STACKS and text not in ("{", r"\mathrel"):
        return None
    note, at = "", at + (text != "{")
    if text in tex.STACKS:
        start, stop, at = argument(tokens, at)
        note = spell(tokens[start:stop]).lower()
    start, stop, end = argument(tokens, at)
    start = skip_spaces(tokens, start)
    inner = relation_at(tokens, start) if start < stop and text_at(tokens, start) != "{" else None
    if inner is None or skip_spaces(tokens, inner[1]) < stop:
        return None
    if inner[0] == "=" and re.search(r"def(?!\w* of)|^\\(delta|triangle)$", note):
        return ":=", end
    if note in ("!", "?") or re.search(r"\bset\b", note):
        return "!" + inner[0] + "!", end
    return ("const" if inner[0] == "=" and note in ("c", "+", "+c") else inner[0]), end


def lexemes(tokens: Sequence[Token]) -> list[Lexeme]:
    return list(_Lexer(tokens).read(0, len(tokens), ""))


class _Lexer:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens

    def read(self, at: int, stop: int, font: str) -> Iterator[Lexeme]:
        while at < stop:
            text = self.tokens[at].text
            if text in tex.SWITCHES:
                yield from self._styled(tex.SWITCHES[text], at, at + 1, stop, stop)
                return
            found, at = self._next(at, stop, font)
            yield from found

    def _next(self, at: int, stop: int, font: str) -> tuple[list[Lexeme], int]:
        tokens, text = self.tokens, self.tokens[at].text
        if text in tex.SPACES or text in tex.IGNORED or text in tex.GAPS or text == "$":
            return [], at + 1
        if text.isascii() and text.isalpha():
            return self._letters(at, stop, font)
        if text in tex.LETTERS:
            return [Lexeme("name", _in_font(text, font), at, at + 1)], at + 1
        if text.isascii() and text.isdigit():
            if font and text in "01" and stop - at == 1:
                return [Lexeme("name", _in_font(text, font), at, at + 1)], at + 1
            return [Lexeme("digit", text, at, at + 1)], at + 1
        if text in ("^", "_"):
            start, end, after = argument(tokens, at + 1)
            inner = list(self.read(start, min(end, stop), ""))
            mark = Lexeme("mark", text, at, at + 1)
            is_power = text_at(tokens, at - 1) in ("e", ")")
            if text == "^" and not is_power and (cut := _past_label(inner)):
                label, turn = inner[:cut], inner[cut + (inner[cut].text == "^") :]
                first = _braced(label, at + 1, turn[0].start)
                return [mark, *first, mark, *_braced(turn, turn[0].start, after)], after
            return [mark, *_braced(inner, at + 1, after)], after
        if relation := relation_at(tokens, at):
            return [Lexeme("relation", relation[0], at, relation[1])], relation[1]
        if text == "{":
            start, end, after = argument(tokens, at)
            return _braced(list(self.read(start, end, font)), at, after), after
        if text in tex.SIZES:
            return self._sized(at)
        if text == "." and text_at(tokens, at + 1) == text_at(tokens, at + 2) == ".":
            return [Lexeme("dots", r"\dots", at, at + 3)], at + 3
        for kind, table in (("open", tex.OPENING), ("close", tex.CLOSING), ("bar", tex.BARS)):
            if text in table:
                return [Lexeme(kind, table[text], at, at + 1, text)], at + 1  # type: ignore[arg-type]
        if text[0] == "\\" and text[1:2].isalpha():
            return self._command(at, font)
        return [Lexeme("mark", tex.PRODUCTS.get(text, text), at, at + 1)], at + 1

    def _letters(self, at: int, stop: int, font: str) -> tuple[list[Lexeme], int]:
        tokens, end = self.tokens, at
        while end < stop and len(tokens[end].text) == 1 and tokens[end].text.isalpha():
            end += 1
        run = spell(tokens[at:end])
        called = text_at(tokens, end) in ("(", "[", r"\left", "_", " ", r"\big")
        spoken = re.fullmatch(r"[A-Za-z][a-z]{3,}", run) and re.search(r"[aeou].|.[eiou]", run[1:])
        is_initials = re.match(r"[A-Z]{2,4}\((\\?[A-Za-z]+)[,)]", spell(tokens[at : end + 4]))
        if (
            spoken
            or (is_initials and run[-1] not in "EPNH")
            or (run in tex.BARE_WORDS and (len(run) > 2 or called))
        ):
            return [Lexeme("word", run, at, end, rf"\mathrm{{{run}}}")], end
        for split in range(1, len(run) - 2):
            if run[split:] in tex.BARE_WORDS and called:
                end = at + split
                break
        places = range(at, end)
        return [Lexeme("name", _in_font(tokens[i].text, font), i, i + 1) for i in places], end

    def _sized(self, at: int) -> tuple[list[Lexeme], int]:
        size = self.tokens[at].text
        place = skip_spaces(self.tokens, at + 1)
        text, end = text_at(self.tokens, place), place + 1
        opens = size.endswith(("left", "l"))
        closes = size.endswith(("right", "r"))
        text = {"<": r"\langle", ">": r"\rangle"}.get(text, text)
        text = "(" if opens and text == "]" else ")" if closes and text == "[" else text
        if text == ".":
            return [Lexeme("mark", "left." if opens else "right.", at, end)], end
        if text in tex.BARS:
            kind: LexemeKind = "open" if opens else "close" if closes else "bar"
            return [Lexeme(kind, tex.BARS[text], at, end, size)], end
        if text in tex.OPENING and text != "{":
            return [Lexeme("open", tex.OPENING[text], at, end)], end
        if text in tex.CLOSING and text != "}":
            return [Lexeme("close", tex.CLOSING[text], at, end)], end
        return [], at + 1

    def _command(self, at: int, font: str) -> tuple[list[Lexeme], int]:
        tokens, text = self.tokens, self.tokens[at].text
        if text in tex.DOTS:
            return [Lexeme("dots", text, at, at + 1)], at + 1
        start, end, after = argument(tokens, at + 1 + (text_at(tokens, at + 1) == "*"))
        if text in tex.DISCARDED:
            return [], after
        if text in tex.BOLD or text in tex.ALPHABETS or text in tex.UPRIGHT:
            return self._styled(
                font if font and text in tex.UPRIGHT else text, at, start, end, after
            ), after
        if text in tex.ACCENTS:
            return self._accented(
                tex.ACCENTS[text], at, list(self.read(start, end, font)), after
            ), after
        if text == r"\cancelto":
            start, end, after = argument(tokens, after)
        if text in tex.WRAPPERS or text in tex.BRACES or text == r"\cancelto":
            while text in tex.BRACES and text_at(tokens, skip_spaces(tokens, after)) in ("^", "_"):
                after = argument(tokens, skip_spaces(tokens, after) + 1)[2]
            return _braced(list(self.read(start, end, font)), at, after), after
        if text in tex.STACKS:
            first, last, following = argument(tokens, after)
            base = list(self.read(first, last, font))
            mark = Lexeme("mark", "_" if text == r"\underset" else "^", at, at + 1)
            script = _braced(list(self.read(start, end, "")), start, following)
            is_operator = bool(base) and (base[-1].kind == "word" or base[-1].text in tex.BIG)
            return [*base, mark, *script] if is_operator else base, following
        if text in _FENCES:
            fence = _FENCES[text]
            inner = self.read(start, end, font)
            return [
                Lexeme("open", fence, at, start),
                *inner,
                Lexeme("close", fence, end, after),
            ], after
        if text in (r"\begin", r"\end"):
            name = spell(tokens[start:end]).rstrip("*")
            if text == r"\begin" and name in ("array", "alignedat"):
                after = argument(tokens, after)[2]
            return [Lexeme("open" if text == r"\begin" else "close", name, at, after)], after
        if text in _BLACKBOARD:
            return [Lexeme("name", _BLACKBOARD[text], at, at + 1)], at + 1
        groups = (tex.MARKS, tex.BIG, tex.FRACTIONS, tex.BINOMIALS, tex.PRODUCTS)
        if any(text in group for group in groups):
            return [Lexeme("mark", tex.PRODUCTS.get(text, text), at, at + 1)], at + 1
        if text_at(tokens, at + 1) == "{" and text[1:] not in tex.BARE_WORDS | tex.OPERATORS:
            raise UnreadableError(
                f"`{text}` is not defined: pass its definition with --preamble", at
            )
        return [Lexeme("word", text[1:], at, at + 1, text)], at + 1

    def _styled(self, font: str, at: int, start: int, end: int, after: int) -> list[Lexeme]:
        written = spell(self.tokens[start:end])
        plain = re.sub(r"\\[,;! ]|[~{}]|\\(?:rm|bf|it|mathrm|text\w*)\b", " ", written).strip()
        upright = font in tex.UPRIGHT or font in (r"\mathsf", r"\textbf")
        named = len(plain) > 1 and (upright or plain in tex.BARE_WORDS)
        if named and re.fullmatch(r"[A-Za-z][A-Za-z0-9 .'-]*", plain):
            word = re.sub(r"^arg +|\.$", lambda found: found[0].strip(" ."), plain)
            kind: LexemeKind = "text" if " " in word else "word"
            return [Lexeme(kind, word, at, after, spell(self.tokens[at:after]))]
        if upright and (lead := _CONDITION.match(written)) and lead.end() < len(written):
            # As in \text{if $x < 0$}.
            rest = self.read(start + lead.end(), end, "")
            return [Lexeme("word", lead[1], at, start + lead.end(), lead[1]), *rest]
        inner = list(self.read(start, end, "" if font in tex.UPRIGHT else font))
        if len(inner) == 1:
            return [inner[0]._replace(start=at, stop=after)]
        if font in tex.BOLD and all(item.kind == "name" for item in inner):
            # The star of \mathbf{Xw}^* stands on the w alone.
            return [*inner[:-1], *(last._replace(stop=after) for last in inner[-1:])]
        return _braced(inner, at, after) if inner else []

    def _accented(self, accent: str, at: int, inner: list[Lexeme], after: int) -> list[Lexeme]:
        while len(inner) > 2 and inner[0].text == "{" and inner[-1].text == "}":
            inner = inner[1:-1]
        if not inner:
            raise UnreadableError(f"{accent} has nothing to stand on", at)
        first, *rest = inner
        if first.kind == "name" and (not rest or rest[0].text == "_"):
            name = Lexeme("name", f"{accent}{{{first.text}}}", at, after)
            return _braced([name, *rest], at, after) if rest else [name]
        if accent == r"\underline":
            return _braced(inner, at, after)
        return [Lexeme("name", spell(self.tokens[at:after]), at, after)]


def _past_label(script: list[Lexeme]) -> int:
    """Where the transpose begins in a superscript such as (i)T or (i)^T, or else 0."""
    texts = [item.text for item in script]
    cut = next((at + 1 for at, text in enumerate(texts) if text in (")", "]", "0")), 0)
    rest = "".join(text for text in texts[cut:] if text not in ("^", "{", "}"))
    return cut if rest in tex.TRANSPOSES and _LABEL.fullmatch("".join(texts[:cut])) else 0


def _in_font(letter: str, font: str) -> str:
    if font in (r"\mathds", r"\mathbbm", r"\Bbb"):
        font = r"\mathbb"
    elif font in tex.BOLD and font not in (r"\boldsymbol", r"\bm"):
        font = r"\mathbf" if len(letter) == 1 else r"\boldsymbol"
    return f"{font}{{{letter}}}" if font else letter


def _braced(inner: list[Lexeme], start: int, stop: int) -> list[Lexeme]:
    return [Lexeme("open", "{", start, start), *inner, Lexeme("close", "}", stop, stop)]
