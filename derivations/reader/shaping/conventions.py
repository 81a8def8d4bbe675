"""What usually goes without saying. It is assumed where a step needs it, and then listed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.terms.statements import BOUNDS

if TYPE_CHECKING:
    from derivations.reader.shaping.gathering import Draft

_WEIGHTS = ("y_•", "t_•", r"\pi_•", "p_•", "q_•")
_COVARIANCES = (r"\Sigma", r"\Lambda", r"\Omega")
_POSITIVE = {
    "\\" + name for name in ["sigma", "tau", "lambda", "eta", "alpha", "beta", "gamma"]
} | set("nNmM")


def assume(draft: Draft) -> None:
    _assume_positive(draft)
    _assume_means(draft)
    _assume_weights(draft)
    _assume_covariances(draft)


def _assume_positive(draft: Draft) -> None:
    is_bound = getattr(draft.claim, "sign", "") in BOUNDS
    for key, part in draft.primitives(draft.claim).items():
        known, letter = draft.scope.get(key), drafts.bare_letter(key)
        is_number = not draft.scope.is_array(key) and key not in draft.scope.indices
        if (
            draft.scope.all_positive
            and is_number
            and isinstance(part, t.Variable)
            and not known.facts
        ):
            draft.unused.add("conventions")
            draft.facts += [t.Relation(part, ">", t.ZERO)] * draft.view.conventions
            continue
        if (
            (letter in _POSITIVE or (is_bound and not known.introduced and letter not in "xyzuvw"))
            and isinstance(part, t.Variable)
            and not drafts.is_bold(key)
        ):
            said = (fact for fact in draft.facts if not drafts.has(fact, t.Moment))
            if not known.form and not any(key in drafts.keys(fact) for fact in said):
                draft.unused.add("conventions")
                if (
                    draft.view.conventions or letter == r"\sigma"
                ) and key not in draft.scope.arrays:
                    draft.facts.append(t.Relation(part, ">", t.ZERO))


def _assume_means(draft: Draft) -> None:
    """An undefined x̄ beside a sum over the x_i is their mean, if the step needs it to be."""
    present = draft.primitives(draft.claim)
    for part in t.walk(draft.claim):
        if not (
            isinstance(part, t.Sum)
            and isinstance(part.domain, t.Range)
            and drafts.key(part.domain.upper)
        ):
            continue
        for member in drafts.free_parts(part.body):
            name = rf"\bar{{{drafts.letter_of(member)}}}"
            if (
                t.children(member) == [part.variable]
                and name in present
                and name not in draft.definitions
            ):
                draft.unused.add("conventions")
                if draft.view.conventions:
                    draft.definitions[name] = (
                        t.Symbol(name),
                        t.Div(t.Sum(member, part.variable, part.domain), part.domain.upper),
                    )


def _assume_weights(draft: Draft) -> None:
    """Undescribed labels y_k or weights π_k sum to one, if the step needs them to."""
    sums = [part for term in draft.parts for part in t.walk(term) if isinstance(part, t.Sum)]
    for key, member in draft.primitives(draft.claim).items():
        if key not in _WEIGHTS or draft.is_introduced(member) or draft.scope.get(key).facts:
            continue
        for total in sums:
            summed = drafts.indexed(drafts.letter_of(member), total.variable)
            is_stated_here = total.body == summed and total in t.children(draft.claim)
            if (
                isinstance(total.domain, t.Range)
                and summed in t.walk(total.body)
                and not is_stated_here
            ):
                draft.unused.add("conventions")
                if draft.view.conventions:
                    draft.facts.append(
                        t.Relation(t.Sum(summed, total.variable, total.domain), "=", t.ONE)
                    )
                break


def _assume_covariances(draft: Draft) -> None:
    """An undescribed Σ, Λ or Ω among arrays is positive definite, if the step needs it."""
    if not any(drafts.has(part, t.Transpose) for part in draft.parts):
        return
    for key, part in draft.primitives(draft.claim).items():
        is_whole = isinstance(part, t.Variable) and len(set(t.children(part))) < 2
        known = draft.scope.get(key)
        if drafts.bare_letter(key) in _COVARIANCES and is_whole and not (known.facts or known.form):
            draft.unused.add("conventions")
            draft.facts += [t.Property(part, "positive_definite")] * draft.view.conventions
