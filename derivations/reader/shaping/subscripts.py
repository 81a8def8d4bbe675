"""What an average is over, where its argument does not show it: E_D[h(x)], E_θ[X] and E[f̂(x)].

Taken as written, such an average would change nothing, and any slip in it would hold.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.shaping.dependence import OF, reaches
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.shaping.gathering import Draft

_PARAMETERS = frozenset([r"\theta", r"\vartheta", r"\lambda", r"\mu", r"\beta", r"\eta", r"\phi"])
_SAMPLE = t.Symbol(r"\text{data}")
Over = tuple[t.Variable, ...]


def explain(draft: Draft) -> None:
    parts = [part for term in draft.parts for part in t.walk(term)]
    under_law = {part.moment for part in parts if isinstance(part, drafts.Under)}
    groups: dict[Over, list[Term]] = {}
    for part in parts:
        if isinstance(part, t.Moment) and part.law == t.MODEL and part not in under_law:
            groups.setdefault(part.over, []).extend(part.arguments)
    if not groups:
        return
    outside = draft.outside_moments().keys() | draft.scope.dimensions | draft.scope.indices
    for over, arguments in groups.items():
        others = {drafts.key(name) for other in groups if other != over for name in other}
        _Subscript(draft, over, arguments, outside | others).explain()


class _Subscript:
    def __init__(self, draft: Draft, over: Over, arguments: list[Term], outside: set[str]) -> None:
        self.draft, self.scope, self.over = draft, draft.scope, over
        self.arguments, self.outside = arguments, outside
        self.averaged = drafts.rewritten(
            t.Add(tuple(arguments)),
            lambda part: replace(part, over=()) if isinstance(part, t.Moment) else part,
        )
        self.names = [
            part
            for key, part in draft.primitives(self.averaged).items()
            if isinstance(part, t.Variable | t.Apply)
            and part not in over
            and (drafts.is_estimate(part) or not (key in outside or self._is_fixed(part)))
        ]
        """Those that may vary in the average."""

    def _is_fixed(self, part: Term) -> bool:
        """Whether it is an index, or the text calls it a number and nothing more."""
        is_number = self.scope.is_plain_number(part) and self.scope.about(part).introduced
        return is_number or drafts.key(part) in ("i", "j", "k")

    def explain(self) -> None:
        is_hidden = not any(map(self._is_used, self.over))
        if not self.over:
            self._with_fitted_functions()
        elif self._is_parameter(is_hidden):
            law = drafts.Chance(t.MODEL, (), (), self.over)
            self._change(lambda moment: drafts.Under(replace(moment, over=()), law))
        elif is_hidden:
            self._as_source()

    def _is_used(self, variable: Term) -> bool:
        laws = (
            fact
            for part in self.draft.primitives(self.averaged).values()
            for fact in self.scope.random_facts(part)
            if isinstance(fact, t.Distributed)
        )
        return reaches(self.draft, t.Add((self.averaged, *laws)), variable)

    def _is_parameter(self, is_hidden: bool) -> bool:
        """The θ of E_θ[(θ̂ − θ)²] picks the distribution, and is not averaged over."""
        first, *others = self.over
        letter = drafts.bare_letter(drafts.letter_of(first))
        if others or letter not in _PARAMETERS or self.scope.is_random(first):
            return False
        has_data = any(
            drafts.is_estimate(part)
            or self.scope.is_random(part)
            or drafts.bare_letter(drafts.key(part)) in ("X", "Y", "Z", "T")
            for part in self.names
        )
        return has_data and (is_hidden or drafts.key(first) in self.outside)

    def _with_fitted_functions(self) -> None:
        fitted = [p for p in self.names if isinstance(p, t.Apply) and drafts.is_estimate(p)]
        for call in fitted:
            self._make_depend(call, (_SAMPLE,))
        if fitted:
            self.draft.facts.append(t.Random(_SAMPLE))

    def _as_source(self) -> None:
        """What is estimated, or averaged by itself, depends on the subscript; or else all does."""
        marked = [part for part in self.names if drafts.is_estimate(part) or part in self.arguments]
        random = [p for p in self.names if isinstance(p, t.Variable) and self.scope.is_random(p)]
        for part in marked or self.names:
            if part not in random:
                self._make_depend(part, self.over)
        self._change(lambda moment: replace(moment, over=(*moment.over, *random)))

    def _make_depend(self, name: t.Variable | t.Apply, sources: Over) -> None:
        def widened(part: Term) -> Term:
            if isinstance(part, t.Apply) and drafts.key(part) == drafts.key(name):
                return replace(part, arguments=(*part.arguments, *sources))
            return part

        self.draft.guess(f"{drafts.label(name)} depends on {', '.join(map(drafts.label, sources))}")
        if isinstance(name, t.Apply):
            self.draft.rewrite(widened)
        else:
            body = t.Apply(t.Function(drafts.letter_of(name) + OF), (*t.children(name), *sources))
            self.draft.definitions[drafts.key(name)] = (name, body)

    def _change(self, rule: Callable[[t.Moment], Term]) -> None:
        def changed(part: Term) -> Term:
            return rule(part) if isinstance(part, t.Moment) and part.over == self.over else part

        self.draft.rewrite(changed)
