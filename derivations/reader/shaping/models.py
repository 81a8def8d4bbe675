"""Probabilities that have no formula, as parts of one model, or as unknown functions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.drafts import Chance, Under
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.shaping.gathering import Draft

WEIGHT = r"\lambda_{\,"
"""Starts the name of the function that stands for the logarithm of a probability."""
OPAQUE = "each probability is some positive function"


def build(draft: Draft) -> None:
    """Replace every `Chance` and `Under`, and say which variables are random."""
    everything = [part for term in draft.parts for part in t.walk(term)]
    stated = (draft.claim, *(body for _, body in draft.definitions.values()))
    if not any(drafts.has(term, Chance, Under, t.Moment, t.Support) for term in stated):
        draft.facts = [kept for fact in draft.facts for kept in _without_chance(fact)]
        return
    model = _Model(draft, everything)
    draft.change(model.rewrite)
    model.declare()


def _without_chance(fact: Term) -> list[Term]:
    """What a fact says of values alone."""
    match fact:
        case t.Random(variable, values) if values is not None:
            return [t.Within(variable, values)]
        case t.Distributed(variable, t.Distribution("bernoulli")):
            return [t.Within(variable, t.Choices((t.ZERO, t.ONE)))]
    is_chance = drafts.has(fact, t.Random, t.Distributed, t.Independent, Chance, Under, t.Moment)
    return [] if is_chance else [fact]


def _has_moving_chance(term: Term) -> bool:
    """Whether a derivative may act on a probability: not on the q of a mean under a bare q(z)."""
    if isinstance(term, Under) and isinstance(source := term.source, Chance):
        is_still = source.law != t.MODEL and not source.parameters and not source.given
        return not is_still or _has_moving_chance(term.moment)
    return isinstance(term, Chance | Under) or any(map(_has_moving_chance, t.children(term)))


class _Model:
    def __init__(self, draft: Draft, everything: list[Term]) -> None:
        self.draft = draft
        laws = [part for part in everything if isinstance(part, Chance)]
        chances = [law for law in laws if law.events]
        varied = {p.variable for p in everything if isinstance(p, t.Derivative | t.Extremum)}
        self.varied = varied
        bound = {
            p.variable
            for p in everything
            if isinstance(p, t.Binder) and isinstance(p.domain, t.Range)
        }
        bodies = [
            t.Add((p.body, *(body for _, body in draft.definitions.values())))
            for p in everything
            if isinstance(p, t.Derivative)
        ]
        self.differentiates = any(map(_has_moving_chance, bodies))
        self.opaque = draft.view.chances == "opaque" or any(
            self._is_functional(chance, varied, bound) for chance in chances
        )
        self.settings: dict[str, list[tuple[Term, ...]]] = {}
        for chance in laws:
            seen = self.settings.setdefault(chance.law, [])
            if chance.parameters and chance.parameters not in seen:
                seen.append(chance.parameters)
        self.random: dict[tuple[str, t.Variable], None] = {}
        self.values: dict[t.Variable, list[Term]] = {}
        if chances and self.opaque:
            draft.guess(OPAQUE)

    def _is_functional(self, chance: Chance, varied: set[Term], bound: set[t.Variable]) -> bool:
        """Whether it depends on something in a way that a table of probabilities cannot."""
        inside = set(t.walk(chance))
        if (
            self.differentiates
            or varied & set(chance.parameters)
            or bound & {p for s in chance.parameters for p in t.walk(s)}
        ):
            return True
        members = (
            p.variable
            for p in inside
            if isinstance(p, t.Outcome) and isinstance(p.variable, t.Member)
        )
        return any(
            drafts.is_running(m) and not self.draft.scope.about(m).independent for m in members
        )

    def _law(self, chance: Chance) -> str:
        seen = self.settings[chance.law]
        place = seen.index(chance.parameters) if chance.parameters in seen else 0
        return chance.law + "'" * place

    def rewrite(self, term: Term) -> Term:
        match term:
            case Under(t.Moment() as moment, source):
                return self._under(moment, source)
            case t.Divergence(Chance() as first, second) if self.opaque:
                ratio = t.Call("log", (t.Div(self.rewrite(first), self.rewrite(second)),))
                return self._summed(first, ratio)
            case t.Entropy(Chance() as of, False) if self.opaque:
                return t.Neg(self._summed(of, t.Call("log", (self.rewrite(of),))))
            case Chance():
                return self._function(term) if self.opaque else self._probability(term)
            case t.Support(variable):
                self.random[t.MODEL, variable] = None
        term = t.map_children(term, self.rewrite)
        if isinstance(term, t.Moment):
            term = replace(term, given=tuple(map(self._event, term.given)))
            for variable in (
                *term.over,
                *(e.variable for e in term.given if isinstance(e, t.Outcome)),
            ):
                self.random[term.law, variable] = None
        return term

    def _summed(self, chance: Chance, body: Term) -> Term:
        total: Term = t.Mul((self.rewrite(chance), body))
        for event in chance.events:
            if not isinstance(event, t.Outcome) or event.value != event.variable:
                raise UnreadableError("this distribution is not understood")
            self.random[t.MODEL, event.variable] = None
            total = self._total(total, event.variable)
        return total

    def _under(self, moment: t.Moment, source: Term) -> Term:
        if isinstance(source, t.Distribution) and len(moment.over) == 1:
            law = moment.law if moment.law != t.MODEL else "p^*"
            self.draft.facts.append(t.Distributed(moment.over[0], source, law=law))
            self.random[law, moment.over[0]] = None
            return replace(
                moment, arguments=tuple(map(self.rewrite, moment.arguments)), given=(), law=law
            )
        if not isinstance(source, Chance):
            raise UnreadableError("this distribution is not understood")
        if not source.events and self.varied & set(source.parameters):
            raise UnreadableError("say how the distribution depends on its parameter")
        if not (self.opaque and source.events):
            return self.rewrite(replace(moment, law=self._law(source)))
        if moment.kind != "expectation":
            raise UnreadableError("a variance under this distribution is not understood")
        return self._summed(source, self.rewrite(moment.arguments[0]))

    def _event(self, event: Term) -> Term:
        if isinstance(event, t.Outcome) and not isinstance(event.value, t.Variable):
            self.values.setdefault(event.variable, []).append(event.value)
            return t.Relation(event.variable, "=", event.value)
        return event

    def _probability(self, chance: Chance) -> Term:
        law = self._law(chance)
        for event in (*chance.events, *chance.given):
            subjects = (
                [event.variable] if isinstance(event, t.Outcome) else _subjects(self.draft, event)
            )
            self.random |= dict.fromkeys((law, variable) for variable in subjects)
        events, given = (tuple(map(self._event, part)) for part in (chance.events, chance.given))
        return t.Probability(events, given, law, chance.spelling if law == t.MODEL else None)

    def _function(self, chance: Chance) -> Term:
        """A positive function of the values, which sums to one over those of plain variables."""
        outcomes = [e for e in (*chance.events, *chance.given) if isinstance(e, t.Outcome)]
        if len(outcomes) != len(chance.events) + len(chance.given):
            raise UnreadableError("the probability of this event is not understood")
        outcomes.sort(key=lambda event: drafts.key(event.variable))
        name = drafts.key(chance).replace("|)", ")").replace("•", "k") + "'" * len(
            chance.parameters
        )
        function = t.Function(WEIGHT + name + "}")

        def weight(free: set[Term]) -> Term:
            values = (e.variable if e in free else e.value for e in outcomes)
            return t.Call("exp", (t.Apply(function, (*values, *chance.parameters, t.ONE)),))

        summed = [e for e in outcomes if e in chance.events and self._is_summed(e.variable)]
        if len(summed) != len(chance.events):
            return weight(set())
        total = weight(set(summed))
        for event in summed:
            self.random[t.MODEL, event.variable] = None
            total = self._total(total, event.variable)
        return t.Div(weight(set()), total)

    def _total(self, body: Term, variable: t.Variable) -> Term:
        """A sum over a variable's values, or an integral if that is what the claim has."""
        values = t.Support(variable)
        integrals = (part for part in t.walk(self.draft.claim) if isinstance(part, t.Integral))
        kind = t.Integral if any(part.domain == values for part in integrals) else t.Sum
        return kind(body, variable, values)

    def _is_summed(self, variable: t.Variable) -> bool:
        for part in t.walk(self.draft.claim):
            source = t.children(part)[0] if isinstance(part, t.Divergence | t.Entropy) else part
            source = part.source if isinstance(part, Under) else source
            if part == t.Support(variable):
                return True
            if (
                source is not part
                and isinstance(source, Chance)
                and t.Outcome(variable, variable) in source.events
            ):
                return True
        return False

    def declare(self) -> None:
        draft = self.draft
        draft.facts = [self._with_values(fact) for fact in draft.facts]
        stated = {
            (fact.law, drafts.key(fact.variable)): fact
            for fact in draft.facts
            if isinstance(fact, t.Random | t.Distributed)
        }
        self._guess_random({key for _, key in stated} | {drafts.key(v) for _, v in self.random})
        for law, variable in self.random:
            key = drafts.key(variable)
            if (law, key) in stated or (draft.definition(variable) and self._is_derived(variable)):
                continue
            draft.definitions.pop(key, None)
            stated[law, key] = t.Random(
                variable, self._values(variable, stated.get((t.MODEL, key))), law
            )
            draft.facts.append(stated[law, key])
        for fact in list(draft.facts):
            if isinstance(fact, t.Independent):
                groups = [
                    tuple(v for v in group if (t.MODEL, drafts.key(v)) in stated)
                    for group in (fact.first, fact.second)
                ]
                draft.facts.remove(fact)
                draft.facts += (
                    [replace(fact, first=groups[0], second=groups[1])] if all(groups) else []
                )
                draft.facts += [
                    t.Random(v) for v in fact.given if (t.MODEL, drafts.key(v)) not in stated
                ]

    def _with_values(self, fact: Term) -> Term:
        """A random variable that is said to lie in a listed set takes those values."""
        if isinstance(fact, t.Random) and fact.values is None:
            for other in self.draft.facts:
                if (
                    isinstance(other, t.Within)
                    and other.element == fact.variable
                    and isinstance(other.domain, t.Choices)
                ):
                    return replace(fact, values=other.domain)
        return fact

    def _is_introduced(self, key: str, variable: t.Variable) -> bool:
        known = self.draft.known.get(key)
        return self.draft.is_introduced(variable) or (known is not None and known.introduced)

    def _is_derived(self, variable: t.Variable) -> bool:
        return any(map(self.draft.scope.is_random, self.draft.primitives(variable).values()))

    def _values(self, variable: t.Variable, stated: Term | None) -> t.Domain | None:
        if isinstance(stated, t.Random) and stated.values is not None:
            return stated.values
        for fact in self.draft.facts:
            if isinstance(fact, t.Within) and fact.element == variable:
                return fact.domain
        written = tuple(dict.fromkeys(self.values.get(variable, ())))
        if not written:
            return None
        self.draft.guess(f"{drafts.label(variable)} takes only the values that are named")
        others = (t.Neg(t.ONE), t.ONE) if t.Neg(t.ONE) in written else (t.ZERO, t.ONE)
        return t.Choices(tuple(dict.fromkeys((*written, *others))))

    def _guess_random(self, random: set[str]) -> None:
        """In a moment of nothing that is known to be random, what stands only there is."""
        draft = self.draft
        moments = [p for term in draft.parts for p in t.walk(term) if isinstance(p, t.Moment)]
        outside = draft.outside_moments()
        # What is given as a mean or a variance is a constant.
        values = (
            f.right
            for f in draft.facts
            if isinstance(f, t.Relation) and isinstance(f.left, t.Moment)
        )
        outside |= {
            key: part
            for value in values
            if not drafts.has(value, t.Moment)
            for key, part in draft.primitives(value).items()
        }
        laws = (f.distribution for f in draft.facts if isinstance(f, t.Distributed))
        outside |= {key: part for law in laws for key, part in draft.primitives(law).items()}
        placed = {t.MODEL} | {law for law, _ in self.random}
        for moment in moments:
            for argument in moment.arguments:
                inside = draft.primitives(argument)
                variables = {
                    key: part for key, part in inside.items() if isinstance(part, t.Variable)
                }
                indices = {
                    key
                    for part in variables.values()
                    for index in t.children(part)
                    for key in drafts.keys(index)
                }
                open_ = {
                    k: v
                    for k, v in variables.items()
                    if k not in random and k not in indices and k not in draft.scope.dimensions
                }
                chosen = [
                    v
                    for k, v in open_.items()
                    if k not in outside
                    and (drafts.is_estimate(v) or not (random and self._is_introduced(k, v)))
                ]
                if not chosen and not random:
                    chosen = [v for v in open_.values() if not draft.is_introduced(v)]
                if moment.kind != "expectation" and not chosen and random.isdisjoint(variables):
                    chosen = [v for v in open_.values() if drafts.is_estimate(v)]
                for variable in chosen if not moment.over else ():
                    self.random[moment.law, variable] = None
                    draft.guess(f"{drafts.label(variable)} is random")
                if moment.law not in placed and not moment.over:
                    for key in sorted(random & variables.keys()):
                        self.random[moment.law, variables[key]] = None


def _subjects(draft: Draft, event: Term) -> list[t.Variable]:
    """The random variables of an event such as X > a."""
    found = [part for part in draft.primitives(event).values() if isinstance(part, t.Variable)]
    if any(map(draft.scope.is_random, found)):
        return []
    return [part for part in found if drafts.is_capital(drafts.key(part))] or found[:1]
