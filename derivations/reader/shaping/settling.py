"""Turns a draft into real terms, once its shapes are known."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import count

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning.calls import BUILTIN_MARK
from derivations.reader.shaping import arrays, search
from derivations.reader.shaping.dependence import OF
from derivations.reader.shaping.gathering import Draft, is_simple
from derivations.reader.shaping.inference import Inference, parent_of
from derivations.reader.shaping.operations import is_transposed
from derivations.reader.shaping.priors import Priors
from derivations.reader.shaping.problem import Problem
from derivations.reader.shaping.sizes import Extent, Size, Unknown, is_scalar, resolved
from derivations.reader.syntax.tree import UnreadableError
from derivations.terms import Term


def problems(draft: Draft, trials: int = search.TRIALS) -> Iterator[Problem]:
    """The draft under its most plausible shapes, and then under their rivals."""
    draft.change(_copied)
    inferences = search.well_shaped(Priors(draft), trials)
    best = next(inferences)
    spoilt = [within for _, within in best.clashes if within is not draft.claim]
    if any(fact is within for fact in draft.facts for within in spoilt):
        draft.facts = [fact for fact in draft.facts if not any(fact is within for within in spoilt)]
        draft.guess("a hypothesis whose shapes do not fit is left out")
        inferences = search.well_shaped(Priors(draft), trials)
        best = next(inferences)
    if any(within is not draft.claim for _, within in best.clashes):
        draft.keeps_sizes = False
        draft.guess("the stated sizes are left aside, as a definition does not fit them")
        inferences = search.well_shaped(Priors(draft), trials)
        best = next(inferences)
    for head, body in draft.definitions.values():
        if any(within is body for _, within in best.clashes):
            raise UnreadableError(
                f"the shapes in the definition of ${drafts.letter_of(head)}$ do not fit"
            )
    yield _Settler(best).problem()
    for rival in inferences:
        yield _Settler(rival).problem()


def _copied(term: Term) -> Term:
    """Each I and each sum takes its size from its own place, so no node may be shared."""
    return drafts.rewritten(
        term,
        lambda part: (
            replace(part)
            if isinstance(part, drafts.Filled | t.BigO | t.Binder | drafts.Stacked)
            else part
        ),
    )


class _Settler:
    def __init__(self, inference: Inference) -> None:
        self.inference, self.priors, self.draft = inference, inference.priors, inference.draft
        everything = self.priors.everything
        self.taken = {drafts.letter_of(part) for part in everything}
        self.bound: frozenset[str] = frozenset()
        self.fresh: dict[Unknown, Term] = {}
        limits = (
            p.domain.upper
            for p in everything
            if isinstance(p, t.Binder) and isinstance(p.domain, t.Range)
        )
        sizes = [size for key in self.priors.present for size in self.priors.known(key).size]
        sizes += [n for part in everything if isinstance(part, drafts.Stacked) for n in part.counts]
        counted = {
            s.name for size in (*limits, *sizes) for s in t.walk(size) if isinstance(s, t.Symbol)
        }
        # The i of an inner sum up to i − 1 is still an index.
        counted -= {drafts.key(p.variable) for p in everything if isinstance(p, t.Binder)}
        self.counted = set(counted)
        lengths = (p.length for p in everything if isinstance(p, drafts.Filled))
        counted |= {key for size in lengths if size is not None for key in drafts.keys(size)}
        self.shifted: set[str] = set()
        self.keeps_indices = False
        counted |= {self.draft.view.size[0]} - {""}
        self.indices = set(inference.ranges) - counted
        self.dimensions = (counted | self.draft.scope.dimensions) - self.indices
        self.dimensions -= {
            key
            for key in self.priors.present
            if not is_scalar(inference.extents.get(key, (t.ONE, t.ONE)))
        }
        self.taken |= self.dimensions

    def problem(self) -> Problem:
        try:
            facts = [self._definition(key, *pair) for key, pair in self.draft.definitions.items()]
            facts += [each for fact in self.draft.facts for each in self._if_usable(fact)]
            claim = self.settle(self.draft.claim)
        except t.ShapeError as error:
            raise UnreadableError(f"its shapes do not fit: {error}") from None
        ranged = {fact.element for fact in facts if isinstance(fact, t.Within)}
        used = t.names_in(t.Add((claim, *(f for f in facts if not isinstance(f, t.Definition)))))
        used |= {
            name
            for f in facts
            if isinstance(f, t.Definition)
            for name in t.names_in(f.body) - set(t.children(f.head))
        }
        for name in sorted(self.indices):
            index = t.Symbol(name, kind="index")
            if index in used and index not in ranged:
                facts.append(
                    t.Within(index, t.Range(t.ONE, self.size(self.inference.ranges[name])))
                )
        return Problem(
            claim,
            t.Context().assume(*facts),
            self.draft,
            self.inference,
            len(self.fresh),
            self.counted,
            self.shifted,
        )

    def size(self, size: Size) -> Term:
        size = resolved(size)
        if not isinstance(size, Unknown):
            return drafts.rewritten(
                size,
                lambda part: (
                    t.Symbol(drafts.label(part), kind="dimension")
                    if isinstance(part, t.Variable)
                    else part
                ),
            )
        if size.free:
            return t.ONE
        if size not in self.fresh:
            letters = (letter + "'" * primes for primes in count() for letter in "nmdpqr")
            name = next(letter for letter in letters if letter not in self.taken)
            named, place = self.draft.view.size
            name = named if named and place == len(self.fresh) else name
            self.taken.add(name)
            self.fresh[size] = t.Symbol(name, kind="dimension")
        return self.fresh[size]

    def shape(self, extent: Extent) -> t.Shape:
        return t.Shape(*map(self.size, extent))

    def _within(self, names: list[Term], term: Term) -> Term:
        outer, self.bound = self.bound, self.bound | {str(name) for name in names}
        settled = self.settle(term)
        self.bound = outer
        return settled

    def _definition(self, key: str, head: Term, body: Term) -> Term:
        letters = (
            list(head.indices) if isinstance(head, t.Member) and drafts.is_running(head) else []
        )
        name, meaning = self._within(letters, head), self._within(letters, body)
        if isinstance(name, t.Symbol) and name.kind != "real":
            return t.Relation(name, "=", meaning)
        if isinstance(name, t.Variable | t.Apply):
            return t.Definition(name, meaning)
        return arrays.defined_by_parts(name, meaning)

    def _if_usable(self, fact: Term) -> list[Term]:
        bound = self.bound
        try:
            return [self._general(fact)]
        except UnreadableError:
            self.bound, self.keeps_indices = bound, False
            self.draft.guess("a hypothesis that could not be read does not matter")
            return []

    def _general(self, fact: Term) -> Term:
        """A fact about x_i is a fact about each member."""
        members = (
            p for p in drafts.free_parts(fact) if isinstance(p, t.Member) and drafts.is_running(p)
        )
        free = drafts.keys(fact) & self.indices
        letters = list(
            dict.fromkeys(
                i for m in members for i in m.indices if isinstance(i, t.Symbol) and i.name in free
            )
        )
        # A bound on the r_t is on all of them, wherever the author starts counting.
        self.keeps_indices = len(drafts.keys(fact) - free) == 1 and (
            isinstance(fact, t.Within | t.Property)
            or (isinstance(fact, t.Relation) and is_simple(fact))
        )
        settled = self._within(list(letters), fact)
        self.keeps_indices = False
        if isinstance(settled, t.Random) and isinstance(settled.variable, t.Entry):
            return replace(settled, variable=t.build.as_variable(settled.variable.base))
        if isinstance(settled, t.Distributed) and not isinstance(settled.variable, t.Variable):
            return arrays.distributed_by_entries(settled)
        for letter in letters:
            index = t.Symbol(letter.name, kind="index")
            settled = t.Every(settled, index, t.Range(t.ONE, arrays.extent_of(index, settled)))
        return settled

    def settle(self, term: Term) -> Term:
        match term:
            case t.Symbol(name):
                if name in self.bound or name in self.indices:
                    return t.Symbol(name, kind="index")
                if name in self.dimensions:
                    return t.Symbol(name, kind="dimension")
                return t.Symbol(name, self.shape(self.inference.extents.get(name, (t.ONE, t.ONE))))
            case t.Member():
                return self._member(term)
            case t.Apply():
                return self._apply(term)
            case drafts.Filled(kind, name):
                shape = self.shape(self.inference.filled[id(term)])
                if kind == "zeros":
                    return t.ZERO if shape.is_scalar else t.Zeros(shape, name)
                return t.Identity(shape.rows, name) if kind == "identity" else t.Ones(shape, name)
            case t.BigO(bound, variable):
                small = self.settle(variable)
                assert isinstance(small, t.Symbol)
                return t.BigO(
                    self.settle(bound), small, self.shape(self.inference.filled[id(term)])
                )
            case t.Binder(body, t.Symbol(name) as variable, t.Range(lower, upper)):
                last = (
                    self.size(self.inference.filled[id(term)][0])
                    if upper == drafts.UNBOUNDED
                    else self.settle(upper)
                )
                if not (t.is_well_shaped(last) and last.is_scalar):
                    raise UnreadableError("the upper limit of a sum is an array elsewhere")
                span = t.Range(self.settle(lower), last)
                return replace(
                    term,
                    body=self._within([variable], body),
                    variable=t.Symbol(name, kind="index"),
                    domain=span,
                )
            case drafts.Stacked(body, indices, across):
                sizes = self.shape(self.inference.filled[id(term)])
                letters = [t.Symbol(index.name, kind="index") for index in indices]
                return arrays.stacked(
                    self._within(list(indices), body),
                    list(zip(letters, sizes, strict=False)),
                    across,
                )
            case drafts.Unbounded():
                raise UnreadableError("say which values this sum runs over")
            case t.Derivative(body, variable):
                return self._derivative(term, self.settle(body), self.settle(variable))
        settled = t.map_children(term, self.settle)
        return arrays.decided(term, settled, self.draft.scope.writes_hadamard)

    def _member(self, member: t.Member) -> Term:
        key, choice = self.priors.key(member), self.inference.choice(member)
        if choice.parent is not None:
            whole = self.settle(parent_of(member, choice))
            indices = tuple(map(self.settle, member.indices[-choice.taken :]))
            if choice.form == "entry":
                return t.Entry(whole, indices)
            return (
                t.Transpose(t.Slice(whole, "row", indices[0]))
                if choice.form == "row of"
                else t.Slice(whole, "column", indices[0])
            )
        if "•" not in key:
            is_size = key in self.dimensions
            return (
                t.Symbol(key, kind="dimension")
                if is_size
                else t.Symbol(key, self.shape(self.inference.extents[key]))
            )
        shape, stem = self.shape(self.inference.extents[key]), drafts.stem_of(member)
        counts = [
            self.size(self.inference.counts[key, place]) for place in range(len(member.indices))
        ]
        indices = tuple(map(self.settle, member.indices))
        below, above = self._overhang(key)
        if below or above:
            counts = [t.Add((size, t.as_term(below + above))) for size in counts]
            indices = tuple(
                t.Add((index, t.as_term(below)))
                if below
                and not (
                    self.keeps_indices and isinstance(index, t.Symbol) and index.name in self.bound
                )
                else index
                for index in indices
            )
            self.shifted |= {stem.name} if below else set()
        if self._is_dependent(key) and shape.is_scalar and len(counts) == 1:
            if key in self.priors.outcomes:
                raise UnreadableError(f"say whether the ${drafts.label(member)}$ are independent")
            return t.Entry(t.Symbol(stem.name, t.Shape(counts[0], t.ONE)), indices)
        return t.Member(t.Family(stem.name, shape, tuple(counts), stem.superscript), indices)

    def _is_dependent(self, key: str) -> bool:
        """Members of a random family are independent, so others are entries of a random vector."""
        stated = [
            f for f in self.draft.facts if isinstance(f, t.Random) and drafts.key(f.variable) == key
        ]
        return bool(stated) and not self.priors.known(key).independent and not self._has_one_case

    @cached_property
    def _has_one_case(self) -> bool:
        """Whether it speaks of x_i and y_i for a single i, so that no other member matters."""
        parts = self.priors.everything
        places = {part.indices for part in parts if isinstance(part, t.Member)}
        bound = {part.variable for part in parts if isinstance(part, t.Binder)}
        has_arrays = not all(map(is_scalar, self.inference.extents.values()))
        return len(places) == 1 and bound.isdisjoint(*places) and not has_arrays

    def _overhang(self, key: str) -> tuple[int, int]:
        """How far the indices of a family reach below 1 and beyond their count."""
        below = above = 0
        if key in self.draft.definitions:
            return 0, 0
        starts = {
            p.variable: t.build.rational_value(p.domain.lower)
            for p in self.priors.everything
            if isinstance(p, t.Binder) and isinstance(p.domain, t.Range)
        }
        for member in self.priors.everything:
            for index in (
                member.indices
                if isinstance(member, t.Member) and self.priors.key(member) == key
                else ()
            ):
                reach = sum(int(p.value) for p in t.walk(index) if isinstance(p, t.Number))
                from_zero = index == t.ZERO or any(
                    starts.get(p) == 0 for p in t.walk(index) if isinstance(p, t.Symbol)
                )
                back = reach * drafts.has(index, t.Neg)
                if back:
                    back = max(0, back - self._head_start(member, index))
                below = max(below, from_zero + back)
                above = max(above, reach if isinstance(index, t.Add) else 0)
        return min(below, 4), min(above, 4)

    def _head_start(self, member: Term, index: Term) -> int:
        """A sum from t = 2 leaves room for x_{t−1}."""
        starts = (
            t.build.rational_value(binder.domain.lower) or 0
            for binder in self.priors.everything
            if isinstance(binder, t.Binder)
            and isinstance(binder.domain, t.Range)
            and binder.variable in t.children(index)[:1]
            and member in t.walk(binder.body)
        )
        return max(0, int(min(starts, default=0)) - 1)

    def _apply(self, call: t.Apply) -> Term:
        key, inference = call.function.name, self.inference
        arguments = [self.settle(argument) for argument in call.arguments]
        if key in self.draft.definitions:
            formal = [self._free(p) for p in t.children(self.draft.definitions[key][0])]
            entrywise = (
                len(formal) == 1 and formal[0].is_scalar and is_scalar(inference.extents[key])
            )
            pairs = zip(arguments, formal, strict=False)
            arguments = [
                t.Zeros(p.shape) if a == t.ZERO and not p.is_scalar else a for a, p in pairs
            ] + arguments[len(formal) :]
            if len(formal) != len(arguments):
                raise UnreadableError(f"${key}$ was defined with another number of arguments")
        else:
            entrywise = inference.choice(call).form == "entrywise"
        name = key.partition(BUILTIN_MARK)[0].removesuffix(OF).replace("•", r"\cdot")
        size = None if entrywise else self.shape(inference.extents[key])
        return t.Apply(t.Function(name, size), tuple(arguments), call.primes)

    def _free(self, parameter: Term) -> Term:
        outer, self.bound = self.bound, frozenset()
        settled = self.settle(parameter)
        self.bound = outer
        return settled

    def _derivative(self, draft: t.Derivative, body: Term, variable: Term) -> Term:
        if not isinstance(variable, t.Variable | t.Entry):
            raise UnreadableError("a derivative by a row or column of a matrix is not understood")
        if isinstance(variable, t.Symbol) and variable.kind != "real":
            raise UnreadableError(f"${variable}$ is a whole number here, so it has no derivative")
        if not t.is_well_shaped(body) or variable.is_scalar:
            return t.Derivative(body, variable, draft.style)
        if body.shape.is_row and not body.is_scalar:
            body = body.operand if isinstance(body, t.Transpose) else t.Transpose(body)
        derivative = t.Derivative(body, variable, draft.style)
        if not t.is_well_shaped(derivative):
            raise UnreadableError(
                "this derivative has three or more indices, so it is not a matrix"
            )
        by_vector = variable.shape.is_column
        flips = is_transposed(self.draft.view.layout, body.is_scalar, by_vector)
        return (
            t.Transpose(derivative)
            if flips and not isinstance(draft.body, t.Derivative)
            else derivative
        )
