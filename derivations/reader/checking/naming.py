"""Which name a relation would define, and for how long the definition counts."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.checking import heads, premises
from derivations.reader.checking.claims import is_logarithm
from derivations.reader.checking.premises import CASE, CONDITION
from derivations.reader.checking.trials import Result
from derivations.reader.meaning.calls import BUILTIN_MARK
from derivations.reader.prose import formulas
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.checking.roles import Step

_OWN_CASE = re.compile(r"(?i)\W*(if|when|for(?! (all|any|every|each)))\b")
SUPPOSING = re.compile(r"(?i)\b(if|when|whenever|unless|case|example|instance|iff|until|at)\b")
EQUAL = ("=", ":=", "=:", "equiv")


def named(step: Step, relation: t.Relation) -> tuple[Term, Term] | None:
    """The name that the relation would define, and its value."""
    left, right = relation.left, relation.right
    if relation.sign in ("const", "propto"):
        constant = t.Symbol(rf"C_{{{step.sign.span.line}}}")
        right = (
            t.Add((right, constant))
            if relation.sign == "const" or is_logarithm(left)
            else t.Mul((t.Call("exp", (constant,)), right))
        )
    elif relation.sign != "=":
        return None
    forward = heads.solved(left, right) if step.claim.sign != "=:" else None
    if (
        isinstance(left, t.Call)
        and left.spelling
        and any(guess.startswith(left.spelling + " is") for guess in step.reader.guesses)
    ):
        # The text's own formula for σ outranks the usual one.
        step.reader.guesses.clear()
        is_own = not any(
            isinstance(part, t.Call) and part.name == left.name for part in t.walk(right)
        )
        forward = (
            heads.solved(t.Apply(t.Function(left.spelling), left.arguments), right)
            if is_own
            else None
        )
    is_rearranged = (
        forward
        and (step.slot.chain.arrow or not drafts.key(left))
        and drafts.key(forward[0]) in drafts.keys(forward[1])
    )
    if forward and (is_rearranged or premises.is_circular(step.scope, *forward)):
        return None
    if (
        isinstance(left, t.Apply)
        and left.primes
        and (step.scope.is_defined(left) or BUILTIN_MARK in left.function.name)
    ):
        forward = None
    if (
        isinstance(left, t.Apply)
        and step.scope.is_defined(left)
        and left.arguments != step.scope.about(left).parameters
    ):
        is_at_point = any(step.scope.is_defined(a) or _is_special(a) for a in left.arguments)
        forward = None if is_at_point else forward
    if (
        forward is None
        and relation.sign == "="
        and (isinstance(right, t.Variable) or step.claim.sign != "=")
    ):
        is_new = not step.scope.about(right).introduced and drafts.key(
            right
        ) not in step.scope.values | step.scope.dimensions | heads.rests_on(step.scope, left)
        if step.claim.sign in (":=", "=:") or (
            is_new and not step.scope.is_defined(right) and not drafts.has(left, t.Moment)
        ):
            return heads.solved(right, left)
    return forward


def _is_special(name: Term) -> bool:
    """Whether it is marked as one value of a variable, as t* is."""
    return isinstance(name, t.Symbol) and bool(re.search(r"\*|\\star|\\hat", name.name))


def redefines(step: Step, head: Term) -> bool:
    if isinstance(head, drafts.Chance) and premises.is_modelled(step.scope, head):
        return False
    known = step.scope.about(head)
    is_old = all(fact.section != step.scope.section for fact in known.definitions) and bool(
        known.definitions
    )
    if _OWN_CASE.match(step.slot.chain.trail) and not step.slot.chain.arrow:
        return True
    if step.slot.display and step.cue.mood == "case" and not is_old:
        return bool(
            SUPPOSING.search(step.cue.words) or re.search(r"(?i)\b(for|choos)", step.cue.words)
        )
    starts_item = not step.slot.display and not step.cue.words.strip()
    return (
        is_old
        or starts_item
        or (
            step.cue.mood in ("defines", "assumes", "case", "imposes")
            and not step.slot.chain.arrow
            and (not step.slot.display or "writ" not in step.cue.words[-30:])
        )
    )


def define(step: Step, head: Term, body: Term) -> Result:
    scope, key = step.scope, drafts.key(head)
    is_used = key in scope.values and not step.cue.trailing and step.claim.sign not in (":=", "=:")
    is_value = (
        not drafts.keys(body)
        and not step.slot.display
        and (step.cue.mood not in ("defines", "assumes") or "case" in step.cue.words[-30:])
    )
    is_case = (
        (step.cue.mood in ("case", "imposes") and is_used)
        or (step.cue.mood == "case" and not step.slot.display and step.claim.sign == "=")
        or is_value
        or key in scope.dimensions | scope.indices
    )
    is_solution = is_used and step.cue.mood == "concludes" and not scope.is_defined(head)
    lasting = (
        None
        if not isinstance(head, t.Variable)
        else CASE
        if is_case and (is_used or is_value)
        else CONDITION
        if is_solution or is_case
        else None
    )
    scope.withdraw(key, lambda old: old == t.Relation(head, "!=", body))
    heads.define(scope, head, body, step.cue.words, lasting, tuple(step.reader.guesses))
    if step.slot.display:
        step.steps.follows_condition = False
        if (
            isinstance(head, t.Variable)
            and step.slot.following
            and (step.slot.following.chain.arrow or step.is_solved_next)
            and key in drafts.keys(body)
        ):
            step.steps.impose(t.Relation(head, "=", body))
    return step.given("a special case" if is_case else "a definition")


def lose_definition(step: Step) -> None:
    """A name whose definition cannot be read no longer has a known value."""
    with suppress(UnreadableError):
        for subject in (
            formulas.subjects(step.scope, step.claim.left.tree) if step.claim.sign in EQUAL else ()
        ):
            known = step.scope.record(drafts.key(subject))
            if not known.definitions or redefines(step, subject):
                known.definitions, known.doubt = [], "its definition"
