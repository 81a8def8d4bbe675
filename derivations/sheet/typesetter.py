"""Terms and text in a course's notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from derivations import terms as t
from derivations.sheet.record import Record
from derivations.sheet.style import Style
from derivations.terms import Term, latex
from derivations.terms.notation import with_weight
from render import Math, Text, prose

_NOT_A_NAME = r"\\(?:mathbb|mathcal|mathrm|text|operatorname|begin|end)\{[^{}]*\}|\\[A-Za-z]+"


class Typesetter:
    """Prints for one stretch of a sheet: a problem, in which each name means one thing."""

    def __init__(self, record: Record, style: Style, names: Iterable[t.Name]) -> None:
        self._notation = style.notation
        self._adjoints = record.adjoints if style.adjoints == "partial" else {}
        self._names = list(names)

    def formula(self, term: Term, after: Term | None = None) -> str:
        """With `after`, the line before it, the parts that are new are marked."""
        term = t.substitute(term, self._adjoints)
        if after is None:
            return latex(term, self._notation)
        old = frozenset(t.walk(t.substitute(after, self._adjoints)))
        return latex(term, self._notation, list(_new_parts(term, old)) or [term])

    def text(self, text: str | Text) -> Text:
        runs = prose(text) if isinstance(text, str) else text
        return tuple(Math(self.restyled(r.latex)) if isinstance(r, Math) else r for r in runs)

    def restyled(self, formula: str) -> str:
        """LaTeX that a script wrote or printed into its text."""
        if self._respellings:
            formula = self._name_pattern.sub(lambda m: self._respellings.get(m[0], m[0]), formula)
        sign = self._notation.transpose
        return re.sub(r"\^\\top(?![A-Za-z])|\^\{\\top\}", lambda _: f"^{{{sign}}}", formula)

    @cached_property
    def _respellings(self) -> dict[str, str]:
        bold = self._notation.bold
        spelt = {str(name): latex(value, self._notation) for name, value in self._adjoints.items()}
        for named in self._names if bold is not None else ():
            is_array = not isinstance(named, t.Function) and not named.size.is_scalar
            if is_array or named.name not in spelt:
                spelt[named.name] = with_weight(named.name, bool(bold)) if is_array else named.name
        return spelt

    @cached_property
    def _name_pattern(self) -> re.Pattern[str]:
        longest_first = sorted(self._respellings, key=len, reverse=True)
        names = (
            re.escape(n) + "(?![A-Za-z])" * (n[0] == "\\" and n[-1] != "}") for n in longest_first
        )
        return re.compile("|".join((*names, _NOT_A_NAME)))


def _new_parts(term: Term, old: frozenset[Term], outermost: bool = True) -> Iterator[Term]:
    """The summands, factors and sides of a line that the line before did not have."""
    if term in old:
        return
    is_list = isinstance(term, t.Statement | t.Cases | t.Matrix) or (
        outermost and isinstance(term, t.Add)
    )
    is_whole = isinstance(term, t.Probability | t.Apply | t.Distribution | t.Member)
    if is_list or (not is_whole and _keeps_something(term, old)):
        for part in t.children(term):
            yield from _new_parts(part, old, isinstance(term, t.Statement))
    else:
        yield term


def _keeps_something(term: Term, old: frozenset[Term]) -> bool:
    """Whether some compound part, more than a mere letter, is as it was."""
    return any(part in old and t.children(part) and t.names_in(part) for part in t.walk(term))
