"""How an author types things, so that what we add to a document looks like the rest of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from derivations import terms as t
from derivations.reader.source import Formula, Source, Token, read_expression, spell
from derivations.reader.syntax.chains import chains
from derivations.reader.syntax.lexer import argument
from derivations.reader.syntax.tree import Node, UnreadableError
from derivations.terms.notation import with_weight

_TRANSPOSE = re.compile(r"\^[{ ]*(\\[,!]|\\math\w+|[{ ])*(T|\\top|\\intercal)[} ]*")
_NORM = re.compile(r"(\\left)?(\\\||\\lVert|\\Vert)\{?#1\}?(\\right)?(\\\||\\rVert|\\Vert)")
_UNIT = re.compile(
    r"\^\{-?\\top\}|\\(?:begin|end|text)\{[^{}]*\}"
    r"|\\[A-Za-z]+(?:\{(?:\\?[A-Za-z0-9]+|\\[A-Za-z]+\{\\?[A-Za-z]+\})\})?|\\.|[A-Za-z]"
)


class Habits:
    """The first way in which a document types each letter, operator and the transpose."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._formulas = [piece for piece in source.pieces if isinstance(piece, Formula)]

    def write(self, term: t.Term) -> str:
        return self.respelt(str(self._restyled(term)))

    def respelt(self, latex: str) -> str:
        def typed(unit: re.Match[str]) -> str:
            command, brace, inner = unit[0].partition("{")
            if unit[0] in self._typed:
                text = self._typed[unit[0]]
            elif brace and re.match(r"\\(?!begin|end|text|math|operator|bold|bm)", command):
                text = f"{command}{{{self.respelt(inner[:-1])}}}"
            else:
                return unit[0]
            if len(text) > 1 and text[0] != "^" and latex[: unit.start()].endswith(("_", "^")):
                return f"{{{text}}}"
            runs_on = text[-1].isalpha() and latex[unit.end() : unit.end() + 1].isalpha()
            return text + " " * runs_on

        if self._sigma_is_taken:
            latex = re.sub(r"\\sigma(?=\(|\\left\()", r"\\operatorname{sigmoid}", latex)
        return _UNIT.sub(typed, latex)

    @cached_property
    def _sigma_is_taken(self) -> bool:
        """Whether σ is a number here, and so cannot name the logistic function."""
        uses = (
            use for f in self._formulas for use in re.findall(r"\\sigma\b ?(\\left|.?)", f.latex)
        )
        return {use in ("(", r"\left") for use in uses} == {False}

    def _restyled(self, term: t.Term) -> t.Term:
        term = t.map_children(term, self._restyled)
        if isinstance(term, t.Entry) and isinstance(whole := term.base, t.Symbol):
            # The entries of a bold vector are often not bold.
            if (light := with_weight(whole.name, False)) in self._typed:
                return replace(term, base=replace(whole, name=light))
        if isinstance(term, t.Norm) and term.order == "2" and self._norm is not None:
            tag = "" if term.operand.shape.is_column or term.operand.shape.is_row else "_F"
            return t.Symbol(f"{self._norm}{{{term.operand}}}{tag}")
        return term

    @cached_property
    def _norm(self) -> str | None:
        used = {token.macro for formula in self._formulas for token in formula.tokens}
        for name, macro in self._source.macros.items():
            if name in used and _NORM.fullmatch("".join(macro.body).replace(" ", "")):
                return name
        return None

    @cached_property
    def _typed(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for printed, tokens in self._occurrences():
            if printed not in found and (text := self._text(tokens)) is not None:
                found[printed] = text
        transposes = (tokens for printed, tokens in self._occurrences() if printed == r"^{\top}")
        if sign := spell(next(transposes, ())[1:]).strip():
            found[r"^{-\top}"] = "^{-" + (sign[1:-1] if sign[0] == "{" else sign) + "}"
        for font in ("mathbf", "boldsymbol"):
            if (identity := found.get(rf"\{font}{{I}}")) is not None:
                found.setdefault("I", identity)
        return found

    def _occurrences(self) -> Iterator[tuple[str, Sequence[Token]]]:
        """What we would print, with the tokens that the author has for it."""

        def atoms(node: Node) -> Iterator[Node]:
            if node.kind in ("name", "word"):
                yield node
            for part in node.parts:
                yield from atoms(part)

        for formula in self._formulas:
            for at, token in enumerate(formula.tokens):
                script = (
                    formula.tokens[at : argument(formula.tokens, at + 1)[2]]
                    if token.text == "^"
                    else ()
                )
                if _TRANSPOSE.fullmatch(spell(script)):
                    yield r"^{\top}", script
            for side in (side for chain in chains(formula.tokens) for side in chain.sides):
                with suppress(UnreadableError):
                    for node in atoms(side.tree):
                        tokens = side.tokens[node.start : node.stop]
                        yield node.spelling or node.text, tokens
                        if node.kind == "word":
                            yield rf"\operatorname{{{node.text}}}", tokens

    def _text(self, tokens: Sequence[Token]) -> str | None:
        """The source of some tokens, if it gives these and no others."""
        if not tokens:
            return None
        span = tokens[0].span
        for token in tokens:
            span = span.through(token.span)
        text = self._source.line(span)[span.start : span.end].strip()
        again = read_expression(text, self._source.macros)

        def bare(listed: Sequence[Token]) -> str:
            return re.sub("[{} ]", "", spell(listed))

        is_same = isinstance(again, Formula) and bare(again.tokens) == bare(tokens)
        return text if is_same and text.count("{") == text.count("}") else None
