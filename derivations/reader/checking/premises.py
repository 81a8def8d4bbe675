"""What a relation may take for granted, and how a premise enters the scope."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.checking import heads
from derivations.reader.checking.doubts import Doubt
from derivations.reader.scope import Scope
from derivations.reader.shaping import densities
from derivations.reader.shaping.gathering import Draft, View, is_simple
from derivations.terms import Term
from derivations.terms.statements import BOUNDS

CASE, CONDITION = 1, 8
"""For how many more sentences a special case, and a condition or its solution, still count."""
SECTION = 10**6
PREMISE = "it is not an identity: if it is a premise, say so"
_VARIANTS = frozenset({"factor", "scale", "term", "power", "name", "function"})
"""The ways in which a second definition of a name may differ from the first."""


def is_new(scope: Scope, head: Term, body: Term) -> bool:
    """Whether nothing has given a name a value yet."""
    if heads.has_meaning(scope, head):
        return False
    return not isinstance(head, drafts.Chance) or not (
        drafts.has(body, drafts.Chance) or is_modelled(scope, head)
    )


def is_circular(scope: Scope, head: Term, body: Term) -> bool:
    """Whether an equation undoes a definition, as n = m − 1 does m = n + 1."""
    if (isinstance(head, t.Member) and drafts.is_running(head)) or scope.is_defined(head):
        return False
    return drafts.key(head) in heads.rests_on(scope, body) - drafts.keys(body)


def inverts(scope: Scope, head: Term, body: Term) -> bool:
    """Whether it gets a name back from a function of it, as y = exp(g(y)) does."""
    calls = (part for part in t.walk(body) if isinstance(part, t.Apply) and scope.is_defined(part))
    hidden: dict[Term, Term] = {
        call: t.ONE for call in calls if head in call.arguments and not call.primes
    }
    bare = drafts.rewritten(body, lambda part: hidden.get(part, part))
    return bool(hidden) and head not in t.walk(bare) and not drafts.has(body, t.Derivative)


def is_derived(scope: Scope, side: Term) -> bool:
    parts = list(drafts.free_parts(side))
    if isinstance(side, drafts.Chance):
        return is_modelled(scope, side) or all(
            scope.is_random(event.variable) for event in side.events if isinstance(event, t.Outcome)
        )
    is_average = isinstance(side, t.Moment | drafts.Under) and any(map(scope.is_random, parts))
    return is_average or is_computed(scope, side) or any(map(scope.is_defined, parts))


def spells_out_moment(scope: Scope, relation: t.Relation) -> bool:
    """Whether it writes an expectation of no stated distribution as an integral."""
    left, right = relation.left, relation.right
    laws = {fact.law for part in drafts.free_parts(left) for fact in scope.random_facts(part)}
    is_integral = drafts.has(right, t.Integral) and not drafts.has(right, t.Moment)
    return isinstance(left, t.Moment) and is_integral and t.MODEL not in laws


def doubts(scope: Scope, relation: t.Relation, head: Term | None) -> list[Doubt]:
    """Why a failing relation may be an equation, a constraint, or a new definition of `head`."""
    left, right = (heads.rests_on(scope, side) for side in (relation.left, relation.right))
    new = {key for key in right - left if not scope.get(key).definitions and "|" not in key}
    if isinstance(relation.left, drafts.Chance):
        new = {key for key in new if not scope.is_random(t.Symbol(key))}
    found: list[Doubt] = []
    is_fixed = isinstance(relation.left, drafts.Chance) and is_modelled(scope, relation.left)
    if not right and (is_fixed or not left):
        # Nobody assumes an equation between numbers.
        return found
    if isinstance(relation.right, t.Member) and drafts.key(relation.right) in left:
        # A recurrence, with the new member on the right.
        found.append(Doubt("impossible", PREMISE))
    if not is_derived(scope, relation.left):
        is_worked = drafts.has(relation.left, t.Moment, t.Binder, t.Density) or drafts.has(
            relation, drafts.Filled
        )
        if (
            not right
            or relation.sign not in ("=", "const", "propto")
            or (new and not is_worked)
            or isinstance(relation.left, drafts.Chance)
        ):
            # No small edit removes two names.
            is_far = len(new) > 1 and not is_worked
            found.append(Doubt("impossible" if is_far else "firm repair", PREMISE))
    elif not right or (head is not None and new and not is_computed(scope, relation.left)):
        found.append(Doubt("repair", PREMISE))
    for fact in scope.about(head).definitions[-1:] if head is not None else ():
        old = t.children(fact.statement)[1]
        if drafts.key(old) and drafts.keys(relation.right) > drafts.keys(old):
            # It was only another name for something, and has now become a formula.
            found.append(Doubt("impossible", PREMISE))
        if _resembles(old, relation.right, bool(new)):
            found.append(
                Doubt(
                    "repair", "it differs from the earlier definition: is it a new one?", _VARIANTS
                )
            )
    return found


def _resembles(first: Term, second: Term, has_new_names: bool) -> bool:
    """Whether the second is the first with a small change, or with terms of its own added."""
    old, now = (Counter(map(type, t.walk(body))) for body in (first, second))
    if (old - now).total() > 5 or ((now - old).total() > 6 and not has_new_names):
        return False
    # Nobody multiplies a definition out in order to change it.
    terms = second.terms if isinstance(second, t.Add) else ()
    is_expanded = terms and not isinstance(first, t.Add) and not has_new_names
    return not is_expanded or any(first in t.walk(term) for term in terms)


def states_moment(scope: Scope, relation: t.Relation) -> bool:
    """Whether it gives a mean or a variance that nothing has fixed yet."""
    left, right = relation.left, relation.right
    if (
        not isinstance(left, t.Moment)
        or relation.sign != "="
        or is_computed(scope, left)
        or drafts.has(right, t.Moment, t.Binder)
        or drafts.has(left, t.Binder)
    ):
        return False
    facts = [
        fact.statement
        for key in drafts.keys(left)
        for fact in scope.get(key).facts
        if drafts.has(fact.statement, t.Moment)
    ]
    is_repeated = any(getattr(fact, "left", None) == left for fact in facts)
    is_new = drafts.keys(right) - drafts.keys(t.Add((left, *facts))) - scope.dimensions
    return (
        len(drafts.keys(left) - scope.indices) <= 2
        and not is_repeated
        and bool(is_new or not facts)
    )


def is_modelled(scope: Scope, chance: drafts.Chance) -> bool:
    """Whether the distributions that were stated already fix a probability."""
    if densities.follows_from_table(Draft(chance, scope, View()), chance):
        return True
    names = [
        key for key in heads.rests_on(scope, t.Add(chance.events)) if not scope.get(key).definitions
    ]
    stated = [
        fact
        for key in names
        for fact in scope.get(key).facts
        if fact.section == scope.section and isinstance(fact.statement, t.Distributed)
    ]
    return any(
        getattr(fact.statement, "law", "") == chance.law
        and drafts.key(t.children(fact.statement)[0]) in names
        for fact in stated
    )


def is_computed(scope: Scope, side: Term) -> bool:
    """Whether a side already has a value that a formula could only restate."""
    parts = list(drafts.free_parts(side))
    is_drawn = any(
        isinstance(fact, t.Distributed) for part in parts for fact in scope.random_facts(part)
    )
    is_moment = drafts.has(side, t.Moment) and (is_drawn or any(map(scope.is_defined, parts)))
    is_fixed = isinstance(side, drafts.Chance) and is_modelled(scope, side)
    return drafts.has(side, t.Derivative, t.Integral) or is_moment or is_fixed


def suppose(
    scope: Scope, relation: t.Relation, lasting: int | None, guesses: Sequence[str]
) -> None:
    if relation.sign in ("const", "propto"):
        return
    if isinstance(relation.left, drafts.Chance) and (relation.sign, relation.right) == (
        ">",
        t.ZERO,
    ):
        # Every sampled table is positive.
        return
    if isinstance(relation.left, t.Moment) and not drafts.has(relation.right, t.Member):
        relation = t.Relation(_of_any_member(scope, relation.left), relation.sign, relation.right)
    if relation.sign == "!=":
        known = scope.record(drafts.key(relation.left))
        known.definitions = [fact for fact in known.definitions if fact.until is None]
    if is_simple(relation):
        _end_opposite_cases(scope, relation)
        for side in (relation.left, relation.right):
            if isinstance(side, t.Variable):
                known = scope.record(drafts.key(side))
                if lasting is None and known.section != scope.section and not known.is_array:
                    known = scope.renew(drafts.key(side))
                known.introduced = True
                if relation.sign in BOUNDS and not scope.is_array(drafts.key(side)):
                    known.form = "scalar"
                scope.withdraw(
                    drafts.key(side),
                    lambda old: (
                        isinstance(old, t.Relation)
                        and lasting is None
                        and {old.left, old.right} == {relation.left, relation.right}
                    ),
                )
        if relation.sign in ("succ", "succeq") and relation.right == t.ZERO:
            scope.add(
                t.Property(
                    relation.left,
                    "positive_definite" if relation.sign == "succ" else "positive_semidefinite",
                ),
                lasting,
            )
            return
    scope.add(_as_property(relation) or relation, lasting, tuple(guesses))


def _of_any_member(scope: Scope, moment: Term) -> Term:
    """What is said of the first of some i.i.d. variables is said of each."""
    (first, *others) = dict.fromkeys(drafts.free_parts(moment)) or [t.ZERO]
    if others or not isinstance(first, t.Member) or first.indices != (t.ONE,):
        return moment
    if not (scope.get(drafts.family_key(first)).independent and scope.talk & {"iid", "i.i.d"}):
        return moment
    each = drafts.indexed(first.family.name, t.Symbol("i"), raised=drafts.stem_of(first).raised)
    return drafts.rewritten(moment, lambda part: each if part == first else part)


def include_end(scope: Scope, bound: t.Relation) -> None:
    """To assume q ≥ 0 of a q that lay in (0, 1) is to let it be 0."""
    for fact in filter(scope.is_live, list(scope.about(bound.left).facts)):
        match fact.statement:
            case t.Within(name, t.Interval(lower, upper, low, high)) if name == bound.left:
                low = low and (bound.sign, bound.right) != (">=", lower)
                high = high and (bound.sign, bound.right) != ("<=", upper)
                scope.withdrawn.add(fact)
                scope.add(t.Within(name, t.Interval(lower, upper, low, high)))


def _end_opposite_cases(scope: Scope, bound: t.Relation) -> None:
    """After "if x > 0, …. If x < 0", the first case is over."""
    new = _ascending(bound)
    for fact in (fact for name in drafts.keys(bound) for fact in scope.get(name).facts):
        old = _ascending(fact.statement)
        if new and old and fact.until is not None and _is_cycle(old, new):
            scope.withdrawn.add(fact)


def _ascending(bound: Term) -> tuple[Term, Term] | None:
    match bound:
        case t.Relation(small, "<" | "<=", large) | t.Relation(large, ">" | ">=", small):
            return small, large
    return None


def _is_cycle(first: tuple[Term, Term], second: tuple[Term, Term]) -> bool:
    def reaches(large: Term, small: Term) -> bool:
        below, above = t.build.rational_value(large), t.build.rational_value(small)
        return large == small or (below is not None and above is not None and below <= above)

    return reaches(first[1], second[0]) and reaches(second[1], first[0])


def _as_property(relation: t.Relation) -> Term | None:
    """Aᵀ = A and QᵀQ = I, as the properties that they state."""
    for left, right in ((relation.left, relation.right), (relation.right, relation.left)):
        match left, right:
            case t.Transpose(t.Symbol() as matrix), _ if right == matrix and relation.sign == "=":
                return t.Property(matrix, "symmetric")
            case t.Transpose(t.Symbol() as matrix), t.Pow(base, t.Neg(t.ONE)) if base == matrix:
                return t.Property(matrix, "orthogonal")
            case t.Mul((t.Transpose(t.Symbol() as matrix), other)), drafts.Filled("identity") if (
                other == matrix
            ):
                return t.Property(matrix, "orthonormal_columns")
    return None


def is_primed(term: Term) -> bool:
    return isinstance(term, t.Apply) and term.primes > 0


def is_slope(term: Term) -> bool:
    return drafts.has(term, t.Derivative) or is_primed(term)


def constant_as_name(scope: Scope, relation: t.Relation) -> str:
    """The e of e = y − x, or the I of I = ∫ …, which nothing has declared to be an identity."""
    left, right = relation.left, relation.right
    if left == t.EULER and drafts.keys(right) and not scope.get("e").role:
        return "e"
    if not isinstance(left, drafts.Filled) or left.kind != "identity" or scope.get(left.name).role:
        return ""
    keys = drafts.keys(right)
    may_be_matrix = any(
        scope.is_array(key) or (drafts.is_capital(key) and key not in scope.dimensions)
        for key in keys
    )
    return (
        ""
        if may_be_matrix or drafts.has(right, t.Transpose, t.Matrix, drafts.Filled)
        else left.name
    )


def is_curvature(term: Term) -> bool:
    """Whether it is a second derivative, which nobody sets to zero to find an optimum."""
    slopes = (part for part in t.walk(term) if isinstance(part, t.Derivative))
    return (
        any(isinstance(slope.body, t.Derivative) for slope in slopes)
        or getattr(term, "primes", 0) > 1
    )
