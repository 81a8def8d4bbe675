"""Finds the cheapest choices of shapes under which a draft makes sense."""

from __future__ import annotations

import heapq
from collections.abc import Iterator

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.shaping.inference import LIBERTY, Inference
from derivations.reader.shaping.priors import Priors
from derivations.terms import Term

TRIALS = 80
RIVAL_MARGIN = 1.0
"""How much more than the best a choice may cost and still be a plausible reading."""
Picks = tuple[tuple[str, int], ...]


def well_shaped(priors: Priors, trials: int = TRIALS) -> Iterator[Inference]:
    """The best inference, then its rivals. If nothing fits, the one that clashes least."""
    first = Inference(priors, {})
    if not first.clashes and not first.liberties:
        yield first
        yield from _rivals(priors, first, ())
        return
    queue: list[tuple[float, Picks]] = [(0, ())]
    seen: set[Picks] = {()}
    best: tuple[float, Picks, Inference] | None = None
    nearest = first
    for _ in range(trials):
        if not queue or (best and queue[0][0] >= best[0]):
            break
        cost, picks = heapq.heappop(queue)
        inference = Inference(priors, dict(picks)) if picks else first
        total = cost + LIBERTY * len(inference.liberties)
        if not inference.clashes and (best is None or total < best[0]):
            best = (total, picks, inference)
        if len(inference.clashes) < len(nearest.clashes):
            nearest = inference
        trouble = [inference.clashes[0][0]] if inference.clashes else inference.liberties
        for extra, changed in _changes(priors, inference, picks, trouble):
            if changed not in seen:
                seen.add(changed)
                heapq.heappush(queue, (cost + extra, changed))
    yield best[2] if best else nearest
    if best:
        yield from _rivals(priors, best[2], best[1])


def _rivals(priors: Priors, best: Inference, picks: Picks) -> Iterator[Inference]:
    for extra, changed in sorted(_changes(priors, best, picks, [priors.draft.claim])):
        if extra <= RIVAL_MARGIN:
            rival = Inference(priors, dict(changed))
            if not rival.clashes and len(rival.liberties) <= len(best.liberties):
                yield rival


def _changes(
    priors: Priors, inference: Inference, picks: Picks, trouble: list[Term]
) -> Iterator[tuple[float, Picks]]:
    """Each way of giving one name in the troubled parts another shape, with its added cost."""
    current = dict(picks)
    for key, term in names_behind(priors, inference, trouble).items():
        if key in current or key not in inference.choices:
            continue
        choices = priors.choices(term)
        for place, choice in enumerate(choices[1:], 1):
            yield choice.cost - choices[0].cost, tuple(sorted({**current, key: place}.items()))


def names_behind(priors: Priors, inference: Inference, parts: list[Term]) -> dict[str, Term]:
    found: dict[str, Term] = {}
    pending = list(parts)
    definitions = priors.draft.definitions
    pending += [head for head, body in definitions.values() if any(body is part for part in parts)]
    while pending:
        for part in t.walk(pending.pop()):
            key = priors.key(part) if isinstance(part, t.Variable | t.Apply) else ""
            if key and key not in found:
                found[key] = part
                pending += definitions.get(key, ())
                choice = inference.choices.get(key)
                pending += [choice.parent] if choice and choice.parent is not None else []
    return found


def is_declared(priors: Priors, key: str, term: Term) -> bool:
    """Whether the text, in this section, leaves a name only one shape."""
    scope = priors.scope
    known = priors.known(key) if priors.known(key).form else scope.about(term)
    is_index = key in scope.dimensions | scope.indices or drafts.bare_letter(key) in "ijk"
    parameters = (t.children(head) for head, _ in priors.draft.definitions.values())
    is_index = is_index or (key == r"\zeta" and any(term in listed for listed in parameters))
    stated = known.form is not None and known.section == scope.section
    laws = (fact for fact in scope.random_facts(term) if isinstance(fact, t.Distributed))
    binders = (part for part in priors.everything if isinstance(part, t.Integral))
    stated = stated or bool(list(laws)) or any(binder.variable == term for binder in binders)
    return stated or is_index or key in priors.draft.definitions
