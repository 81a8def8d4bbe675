"""What a question leaves unsaid: which letters are vectors, and where its terms are defined."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from derivations import rules
from derivations import terms as t
from derivations.algebra import prove
from derivations.rules.curvature import restrictions, where_defined
from derivations.rules.monomials import monomial
from derivations.rules.moves import outcome
from derivations.rules.stacking import picks_from, picks_within
from derivations.rules.tidy import tidy
from derivations.terms import Context, Term, build


@dataclass(frozen=True)
class Setting:
    """A line, what is known, and the unknown if there is one."""

    line: Term
    context: Context
    variable: Term | None = None
    joined: tuple[str, ...] = ()
    """The families that have become arrays."""

    def with_arrays(self) -> Setting:
        """Members yₖ that are summed against the entries of the variable become one array."""
        defined = (definition.body for definition in self.context.definitions.values())
        sums = (p for term in (self.line, *defined) for p in t.walk(term) if isinstance(p, t.Sum))
        asked = (p.variable for p in t.walk(self.line) if isinstance(p, t.Derivative))
        wanted = {v for v in (*asked, self.variable) if isinstance(v, t.Symbol)}

        def vary(arrays: list[Term]) -> bool:
            return any(self.context.depends_on(a, v) for a in arrays for v in wanted)

        def can_join(member: t.Member, total: t.Sum) -> bool:
            if member.is_scalar:
                return len(member.indices) <= 2 and vary(picks_within(total))
            return member.shape.is_column and len(member.indices) == 1 and vary(picks_from(total))

        families = {
            member.family
            for total in sums
            for member in t.walk(total.body)
            if isinstance(member, t.Member) and total.variable in member.indices
            if not member.family.superscript and can_join(member, total)
        }
        families -= {*self.context.definitions, *self.context.random_names}

        def promoted(term: Term) -> Term:
            term = t.map_children(term, promoted)
            if not (isinstance(term, t.Member) and term.family in families):
                return term
            rows, columns, *_ = (*term.family.counts, term.shape.rows)
            array = t.Symbol(term.family.name, t.Shape(rows, columns))
            if term.is_scalar:
                return t.Entry(array, term.indices)
            return t.Slice(array, "row", term.indices[0]).T

        def whole(fact: Term) -> Term:
            """What is said of every entry is said of the array."""
            match fact:
                case t.Every(t.Within(t.Entry(array), t.Interval() as interval)):
                    return t.Within(array, interval)
                case t.Every(t.Relation(t.Entry(array), "<" | "<=" | ">" | ">=", bound) as body):
                    return fact if fact.variable in t.names_in(bound) else replace(body, left=array)
            return fact

        if not families:
            return self
        facts = tuple(whole(promoted(fact)) for fact in self.context.facts)
        joined = tuple(sorted(family.name for family in families))
        return Setting(promoted(self.line), Context(facts), self.variable, joined)

    def with_plain_variable(self) -> Setting:
        """An unknown such as σ² becomes a symbol of that name."""
        match self.variable:
            case t.Pow(t.Symbol() as base, exponent) if build.rational_value(exponent):
                power, plain = self.variable, t.Symbol(str(self.variable), base.shape)
            case _:
                return self
        root = tidy(plain ** (1 / exponent), self.context)
        line = t.substitute(t.substitute(self.line, {power: plain}), {base: root})
        line = tidy(line, self.context, frozenset(t.walk(self.line)))
        kept = [fact for fact in self.context.facts if base not in t.names_in(fact)]
        for fact in self.context.facts:
            if isinstance(fact, t.Property) and fact.subject == base:
                kept.append(replace(fact, subject=plain))
            elif isinstance(fact, t.Definition) and fact not in kept:
                kept.append(t.substitute(t.substitute(fact, {power: plain}), {base: root}))
        return Setting(line, Context((*kept, *[plain > 0] * plain.is_scalar)), plain)

    def with_labels(self) -> Setting:
        """A value yᵢ that is used as an index, as in w_{yᵢ}, is one of the indices."""
        context = self.context
        for total in (part for part in t.walk(self.line) if isinstance(part, t.Sum)):
            for part in t.walk(total.body):
                match part:
                    case t.Member(t.Family(counts=(count,)), (label,)) | t.Entry(
                        Term(shape=(count, t.ONE)), (label,)
                    ) if isinstance(label, t.Member) and label.indices == (total.variable,):
                        within = t.Within(label, t.Range(t.ONE, count))
                        if isinstance(index := total.variable, t.Symbol):
                            context = context.assume(t.Every(within, index, total.domain))
        return replace(self, context=context)

    def where_defined(self) -> Setting:
        """Assume that parameters are in their ranges, and the unknown where the line exists."""
        context = self.context
        needed = context.dependencies(self.line)
        bodies = [d.body for name, d in context.definitions.items() if name in needed]
        laws = [fact for fact in context.of_type(t.Distributed) if t.names_in(fact) & needed]
        for whole in (self.line, *bodies, *laws):
            bound = {p.variable: p.domain for p in t.walk(whole) if isinstance(p, t.Binder)}
            for condition, is_parameter in where_defined(whole):
                match condition:
                    case t.Relation(t.Entry(self.variable, indices), ">", t.ZERO) if all(
                        index in bound for index in indices
                    ):
                        condition = build.relate(build.as_term(self.variable), ">", 0)
                names = t.names_in(condition)
                on_unknown = isinstance(self.variable, t.Symbol) and self.variable in names
                if (is_parameter or on_unknown) and names and names.isdisjoint(bound):
                    context = context.assume(*self._plainly(condition, context))
                elif is_parameter and len(running := names & bound.keys()) == 1:
                    (index,) = running
                    if isinstance(index, t.Symbol) and index.kind == "index":
                        general = t.Every(condition, index, bound[index])
                        context = context if prove(general, context) else context.assume(general)
        return replace(self, context=context)

    def _plainly(self, condition: Term, context: Context) -> list[Term]:
        """The condition as bounds on the unknown, if it can be put so; nothing if it is known."""
        unknown = self.variable
        if isinstance(condition, t.Property):
            # A determinant is positive on the matrices that its logarithm is meant for.
            if condition.subject == unknown:
                condition = replace(condition, name="positive_definite")
            return [condition]
        if not isinstance(condition, t.Relation):
            return [condition]
        moving = monomial(condition.left).partition(lambda base: base == unknown)[1]
        if isinstance(unknown, t.Symbol) and moving.scalars == ((unknown, Fraction(2)),):
            # Of a deviation and its negative, the positive one is meant.
            return [] if restrictions(unknown, context) else [unknown > 0]
        if prove(condition, context):
            return []
        if unknown is not None and unknown.is_scalar and unknown in t.names_in(condition):
            try:
                steps = rules.solve(unknown).steps(condition, context)
            except rules.NotApplicable:
                steps = []
            if steps and not isinstance(outcome(steps[-1]), t.Or):
                condition = outcome(steps[-1])
        return [condition] if rules.is_possible(condition, context) else []
