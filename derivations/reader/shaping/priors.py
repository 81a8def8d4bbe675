"""The shapes that a name may have, each with a cost: low for what its font and use suggest."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.scope import Known
from derivations.reader.shaping.dependence import OF
from derivations.reader.shaping.gathering import parent_keys
from derivations.terms import Term

if TYPE_CHECKING:
    from derivations.reader.shaping.gathering import Draft

_SCALAR_GREEK = {
    "\\" + name
    for name in ["alpha", "gamma", "lambda", "eta", "sigma", "tau", "rho", "kappa", "nu"]
}
_SCALAR_CAPITALS = {"N", "T", "Z", "J", "L", "E"}


@dataclass(frozen=True)
class Choice:
    """`form` is a scope's form, "entrywise", or "entry", "row of" or "column of" `parent`."""

    cost: float
    form: str
    parent: t.Variable | None = None
    taken: int = 0


def _core(term: Term) -> list[Term]:
    """The names that must be arrays if `term` is one."""
    match term:
        case t.Symbol() | t.Member():
            return [term]
        case t.Add(parts) | t.Hadamard(parts):
            return [name for part in parts for name in _core(part)]
        case t.Neg(inner) | t.Transpose(inner) | t.Div(inner) | t.Pow(inner, t.Neg(t.ONE)):
            return _core(inner)
        case t.Mul(factors):
            return _core(factors[-1])
    return []


def _is_entry(name: Term) -> bool:
    return (
        isinstance(name, t.Member)
        and len(name.indices) == 2
        and not drafts.is_bold(drafts.key(name))
    )


def _is_coefficient(factor: Term, factors: tuple[Term, ...]) -> bool:
    """Whether it is a small Greek letter inside a product, like the ε of hᵀ A ε h."""
    name = drafts.key(factor)
    return (
        factor is not factors[-1]
        and name[:1] == "\\"
        and name[1:].islower()
        and not drafts.is_bold(name)
    )


def array_uses(term: Term) -> set[str]:
    """The names that a draft uses as only vectors and matrices are used."""
    found: list[Term] = []
    for part in t.walk(term):
        match part:
            case t.Transpose(inner) | t.Norm(inner) | t.Entry(inner) | t.Slice(inner):
                found += _core(inner)
            case t.Call("softmax", (t.Add((scores, *_)),)):
                # What is added to the scores may be one number.
                found += _core(scores)
            case t.Call("trace" | "det" | "diag" | "softmax" | "vec" | "rank", (inner,)):
                found += _core(inner)
            case t.Hadamard(factors):
                found += [name for factor in factors for name in _core(factor)]
            case drafts.Dot(left, right, "<>"):
                found += _core(left) + _core(right)
            case t.Mul(factors):
                for before, after in pairwise(factors):
                    found += (
                        _core(after)
                        if isinstance(before, t.Transpose) and not _is_coefficient(after, factors)
                        else []
                    )
    parts = set(t.walk(term))
    # Nobody writes both |A| and A⁻¹ of a number.
    barred = (part.operand for part in parts if isinstance(part, drafts.Bars))
    found += [
        a for a in barred if t.Pow(a, t.Neg(t.ONE)) in parts and drafts.is_capital(drafts.key(a))
    ]
    return {drafts.key(name) for name in found}


def _scalar_uses(term: Term) -> set[str]:
    found: list[Term] = []
    for part in t.walk(term):
        match part:
            case t.Div(_, below):
                found += below.factors if isinstance(below, t.Mul) else [below]
            case t.Pow(base, exponent):
                squared = exponent == t.TWO and not drafts.is_capital(drafts.letter_of(base) or "a")
                found += [exponent, base] if squared else [exponent]
            case t.Range(lower, upper):
                found += drafts.free_parts(t.Add((lower, upper)))
            case t.Member(_, indices) | t.Entry(_, indices) if not isinstance(
                part, t.Member
            ) or drafts.is_running(part):
                found += indices
    return {drafts.key(name) for name in found}


class Priors:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.scope = draft, draft.scope
        whole = t.Add(tuple(draft.parts))
        self.everything = list(t.walk(whole))
        members = [part for part in self.everything if isinstance(part, t.Member)]
        self.families = {drafts.family_key(m) for m in members if drafts.is_running(m)}
        starts = (part.lower for part in self.everything if isinstance(part, t.Range))
        self.from_zero = t.ZERO in starts or any(
            drafts.has(i, t.Neg) for m in members for i in m.indices
        )
        self.present = {self.key(p) for p in self.everything if isinstance(p, t.Variable)}
        self.present |= {key for key, known in draft.known.items() if known.is_array}
        self.random = {
            self.key(p.variable) for p in self.everything if isinstance(p, t.Random | t.Distributed)
        }
        self.outcomes = {
            self.key(p.variable)
            for p in self.everything
            if isinstance(p, t.Outcome | t.Support | t.Integral)
        }
        self.outcomes |= {
            self.key(v) for p in self.everything if isinstance(p, t.Moment) for v in p.over
        }
        self.differentiates = drafts.has(draft.claim, t.Derivative)
        self.scalars = _scalar_uses(whole)
        self.arrays = array_uses(whole) | (self.scope.arrays & self.present)
        declared = any(self._is_array(key) for key in self.present)
        self.linear = declared or any(isinstance(p, drafts.Filled) for p in self.everything)
        self.arrays |= self._after_matrices() if self.linear else set()
        self._choices: dict[str, list[Choice]] = {}

    def _is_array(self, key: str) -> bool:
        known = self.known(key)
        return known.is_array if known.form else drafts.is_bold(key) or key in self.arrays

    def _is_matrix(self, key: str) -> bool:
        known = self.known(key)
        return drafts.is_capital(key) and (
            known.is_array if known.form else self._costs(key).get("matrix") == 0
        )

    def _after_matrices(self) -> set[str]:
        found = set()
        for part in self.everything:
            factors = part.factors if isinstance(part, t.Mul) else ()
            for before, after in pairwise(factors):
                names = [drafts.key(name) for name in _core(before) if not _is_entry(name)]
                if not _is_coefficient(after, factors) and any(map(self._is_matrix, names)):
                    found |= {drafts.key(name) for name in _core(after)} - _SCALAR_GREEK
        return found - self.scalars

    def known(self, key: str) -> Known:
        known = self.draft.known.get(key) or self.scope.get(key)
        return known if self.draft.keeps_sizes else replace(known, size=())

    def key(self, term: Term) -> str:
        """As `drafts.key`, but x_1 is one of the x_i unless the text sets it apart."""
        key = drafts.key(term)
        if isinstance(term, t.Member) and not drafts.is_running(term):
            own, family = self.scope.get(key), drafts.family_key(term)
            joins = family in self.families or family in self.draft.definitions
            alike = own.form in (None, self.scope.get(family).form)
            indices = all(
                isinstance(i, t.Number)
                or drafts.keys(i) <= self.scope.dimensions | self.scope.indices
                for i in term.indices
            )
            if (
                joins
                and alike
                and indices
                and key not in self.draft.definitions
                and (self.from_zero or term.indices != (t.ZERO,))
            ):
                return family
        return key

    def choices(self, term: Term) -> list[Choice]:
        key = self.key(term)
        if key not in self._choices:
            found = (
                self._of_function(term)
                if isinstance(term, t.Apply)
                else self._of_variable(term, key)
            )
            self._choices[key] = sorted(found, key=lambda choice: choice.cost)
        return self._choices[key]

    def _of_function(self, call: t.Apply) -> list[Choice]:
        name = call.function.name
        owner = name.removesuffix(OF)
        known = self.known(owner)
        if known.form:
            return [Choice(0, known.form)]
        if owner != name:
            return [Choice(cost, form) for form, cost in self._costs(owner).items()]
        letter = drafts.bare_letter(name)
        acts = letter in (r"\sigma", r"\phi", r"\varphi", r"\psi", "g") or known.role == "entrywise"
        transposed = any(
            isinstance(p, t.Transpose) and drafts.key(p.operand) == name for p in self.everything
        )
        costs = {
            "scalar": float(acts) + 2 * transposed,
            "vector": 0 if drafts.is_bold(name) else 1.5,
            "matrix": 3,
        }
        if len(call.arguments) == 1:
            costs = {"entrywise": 0 if acts or call.primes else 0.5, **costs}
        if call.primes:
            costs = {"entrywise": 0}
        return [
            Choice(cost + drafts.is_bold(name) * (form != "vector"), form)
            for form, cost in costs.items()
        ]

    def _of_variable(self, term: Term, key: str) -> list[Choice]:
        known = self.known(key)
        form = known.form or (self.scope.about(term).form if isinstance(term, t.Member) else None)
        stale = known.section != self.scope.section
        if key in self.draft.definitions:
            own = [Choice(0, "defined")]
        elif form:
            others = self._costs(key).items() if stale else ()
            own = [Choice(0, form), *(Choice(cost + 2, other) for other, cost in others)]
        else:
            # A transposed gradient is not saved by calling a small letter a matrix.
            unlikely = (
                ("matrix", "row") if self.differentiates and not drafts.is_capital(key) else ()
            )
            own = [
                Choice(cost, other)
                for other, cost in self._costs(key).items()
                if other not in unlikely
            ]
        parts = self._as_part(term, key, form) if isinstance(term, t.Member) else []
        if parts and min(part.cost for part in parts) == 0:
            own = [Choice(choice.cost + 1.75, choice.form) for choice in own]
        return parts + own

    def _as_part(self, member: t.Member, key: str, form: str | None) -> list[Choice]:
        found = []
        is_array = form not in (None, "scalar") or (not form and key in self.arrays)
        running = key in self.families
        if key in self.outcomes or (not running and key in self.random):
            return []
        if not running and (t.ZERO in member.indices or key in self.draft.definitions):
            return []
        for parent, taken in parent_keys(member, self.scope):
            whole = self.key(parent)
            if whole not in self.present or self.known(whole).form == "scalar":
                continue
            if whole in self.draft.definitions and key in self.draft.primitives(parent):
                continue
            same_case = drafts.is_capital(whole) == drafts.is_capital(key)
            evident = self._is_array(whole) or whole in self.draft.definitions
            if key in self.draft.definitions and (
                whole in self.draft.definitions or not self._is_array(whole)
            ):
                continue
            lettered = running or all(isinstance(index, t.Number) for index in member.indices)
            if not is_array and lettered and (same_case or taken == 2) and (evident or running):
                cost = (0 if evident else 0.5) + 2 * (
                    drafts.is_bold(key) and not self._only_bold(member)
                )
                found.append(Choice(cost, "entry", parent, taken))
            if (
                taken == 1
                and running
                and drafts.is_capital(whole)
                and self._is_array(whole)
                and form != "scalar"
            ):
                stacking = self.known(whole).stacking
                cost = 0 if stacking or is_array or drafts.is_bold(key) else 1
                axes = [stacking] if stacking else ["row", "column"]
                found += [
                    Choice(cost + 0.25 * place, f"{axis} of", parent, 1)
                    for place, axis in enumerate(axes)
                ]
        return found

    def _only_bold(self, member: t.Member) -> bool:
        """Whether an entry keeps its matrix's bold letter, as in **A**_{ij}."""
        return len(member.indices) - drafts.stem_of(member).raised == 2

    def _costs(self, key: str) -> dict[str, float]:
        capital, letter = drafts.is_capital(key), drafts.bare_letter(key)
        if drafts.is_bold(key):
            return (
                {"matrix": 0, "vector": 2}
                if capital
                else {"vector": 0, "matrix": 4, "row": 3, "scalar": 5}
            )
        if key in self.scope.dimensions or letter.startswith(
            ("|", r"\mathcal", r"\text", r"\mathrm")
        ):
            return {"scalar": 0, "vector": 3, "matrix": 3}
        if key in self.arrays:
            return (
                {"matrix": 0, "vector": 1.25} if capital else {"vector": 0, "matrix": 2.5, "row": 3}
            )
        if not self.linear:
            return {"scalar": 0}
        if key in self.scalars or letter in _SCALAR_GREEK or (capital and key.count("•") == 2):
            return {"scalar": 0, "matrix" if capital else "vector": 3}
        if capital and letter not in _SCALAR_CAPITALS:
            return {"matrix": 0, "vector": 1.5, "scalar": 1}
        if capital:
            return {"scalar": 0, "matrix": 1, "vector": 2}
        return {"scalar": 0, "vector": 0.75, "matrix": 3, "row": 3}
