"""What the text has said so far about each name."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from derivations import terms as t
from derivations.reader import drafts
from derivations.terms import Term

Form = Literal["scalar", "vector", "row", "matrix", "square"]
FACTS_KEPT = 12
"""For one name; older ones are forgotten, which keeps the cost of a step bounded."""


@dataclass(frozen=True, eq=False)
class Fact:
    """A draft statement or definition.

    A passing fact is a special case or a condition, to be used only where a step needs it, and
    only `until` that sentence.
    `guesses` say what was taken for granted in reading it.
    """

    statement: Term
    section: int
    until: int | None = None
    guesses: tuple[str, ...] = ()


@dataclass
class Known:
    """All about one name. `role` is function, law, identity, ones, zeros, basis or a built-in."""

    section: int
    item: int = 0
    form: Form | None = None
    size: tuple[Term, ...] = ()
    role: str = ""
    parameters: tuple[Term, ...] = ()
    introduced: bool = False
    """Whether the text says what kind of thing it is."""
    doubt: str = ""
    """Words that constrain it in a way that was not understood."""
    tie: str = ""
    """Words that tie it to other names in a way that was not understood."""
    compared: str = ""
    """Words in a sentence about it that may bound it, and were not understood."""
    words: str = ""
    """The words of the sentences about it that gave no fact."""
    denied: str = ""
    """What the text says that it is not."""
    is_normal: bool = False
    """Whether it is said to be Gaussian, with a mean or a variance still to come."""
    independent: bool = False
    """Whether the members of a random family are."""
    stacking: Literal["row", "column", ""] = ""
    definitions: list[Fact] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)

    @property
    def is_array(self) -> bool:
        return self.form not in (None, "scalar")


@dataclass
class Scope:
    names: dict[str, Known] = field(default_factory=dict)
    section: int = 0
    opening: int = 0
    """The section that the last heading opened, before any theorem or example in it."""
    item: int = 0
    sentence: int = 0
    prepared: str = ""
    """A word such as "centred" that this section uses of things it does not name."""
    unread: str = ""
    """Words of this section that state a constraint on something that they do not name."""
    words: str = ""
    """The same of this section's sentences that give a reason and name nothing."""
    unread_chance: str = ""
    """Words of this section that state a moment or an independence, and gave no fact."""
    added: list[Term] = field(default_factory=list)
    """The facts that the present sentence has stated."""
    talk: set[str] = field(default_factory=set)
    """The words of this section that speak of constraints, whatever they were said of."""
    values: set[str] = field(default_factory=set)
    """Names that have stood alone, and so are not functions."""
    arrays: set[str] = field(default_factory=set)
    """Names that have been used as only vectors and matrices are."""
    indices: set[str] = field(default_factory=set)
    summed: set[str] = field(default_factory=set)
    """Letters that the sums nearby count with, even if none has been met yet."""
    dimensions: set[str] = field(default_factory=set)
    spellings: dict[str, str] = field(default_factory=dict)
    withdrawn: set[Fact] = field(default_factory=set)
    layout: str = ""
    """The layout of derivatives, if the text names one."""
    read: dict[tuple[object, frozenset[str]], tuple[Term, list[str], set[str], set[str]]] = field(
        default_factory=dict
    )
    """The sides that were read since the scope last changed."""
    touched: set[str] = field(default_factory=set)
    """The names that this section has said something of."""
    primes_transpose: bool = False
    other_base: int = 0
    """What a bare log may have as its base, where the text counts bits or divides by ln 10."""
    counts_in_superscripts: bool = False
    """Whether it writes w^{t+1}, so that the t of w^t is no transpose."""
    labelled: set[str] = field(default_factory=set)
    """Letters whose numerical superscripts are no powers."""
    events: set[str] = field(default_factory=set)
    """Letters that stand in a probability with a complement or in a union."""
    is_foreign: bool = False
    """Whether the prose is in another language than English, and so declares nothing."""
    writes_q: bool = False
    """Whether there is a second distribution q, which a bare expectation may be under."""
    writes_hadamard: bool = False
    writes_variance: bool = False
    conditional_letters: set[str] = field(default_factory=set)
    """Which of f and π it writes as in f(x | θ)."""
    writes_normal_cdf: bool = False
    all_positive: bool = False
    """Whether the text says of its quantities as a whole that they are positive."""
    normal_takes_deviation: bool = False
    varying: tuple[Term, ...] = ()
    """What the text says that "const" and ∝ are constant in."""
    gradient_variable: Term | None = None

    def canonical(self, name: str) -> str:
        """All ways of making a letter bold give the same name: the first one seen."""
        neutral = re.sub(r"\\(?:mathbf|boldsymbol|bm)\b", "!", name)
        return self.spellings.setdefault(neutral, name)

    def bold_twin(self, name: str) -> str | None:
        letter = drafts.bare_letter(name)
        bold = name.replace(letter, f"!{{{letter}}}", 1)
        arrow = name.replace(letter, rf"\vec{{{letter}}}", 1)
        stem, rest = re.split(r"(?=[_^'])|$", bold, maxsplit=1)
        twin = self.spellings.get(stem)
        return (
            twin + rest
            if twin
            else arrow
            if re.split("[_^']", arrow)[0] in self.spellings
            else None
        )

    def get(self, key: str) -> Known:
        """What is known of a name; changing the result changes nothing."""
        return self.names.get(key) or Known(self.section)

    def about(self, term: Term) -> Known:
        """As `get`; a member with no record of its own has its family's."""
        key = drafts.key(term)
        if key not in self.names and isinstance(term, t.Member):
            key = drafts.label(term) if drafts.is_running(term) else drafts.family_key(term)
        return self.get(key)

    def record(self, key: str) -> Known:
        self.read.clear()
        self.touched.add(key)
        return self.names.setdefault(key, Known(self.section))

    def renew(self, key: str) -> Known:
        """The record of a name that is being introduced: that of an earlier section is void."""
        if key in self.names and self.names[key].section != self.section:
            del self.names[key]
        return self.record(key)

    def _fact(self, statement: Term, lasting: int | None, guesses: tuple[str, ...]) -> Fact:
        return Fact(statement, self.section, lasting and self.sentence + lasting, guesses)

    def define(
        self, head: Term, body: Term, lasting: int | None = None, guesses: tuple[str, ...] = ()
    ) -> None:
        """With `lasting`, the definition is a passing fact for that many sentences."""
        key = drafts.key(head)
        known = self.record(key) if lasting else self.renew(key)
        fact = self._fact(t.Relation(head, "=", body), lasting, guesses)
        if isinstance(head, t.Apply):
            known.role, known.parameters = "function", head.arguments
        # P(C = 0) and P(C = 1) are filed under one key, and both stay.
        others = [
            old
            for old in known.definitions
            if isinstance(head, drafts.Chance) or (lasting and not old.until)
        ]
        known.definitions = [*others[-FACTS_KEPT:], fact]

    def add(
        self, statement: Term, lasting: int | None = None, guesses: tuple[str, ...] = ()
    ) -> None:
        fact = self._fact(statement, lasting, guesses)
        self.added.append(statement)
        for key in drafts.keys(statement):
            facts = self.record(key).facts
            kept = [
                old
                for old in facts
                if self.is_live(old) and (old.statement != statement or (lasting and not old.until))
            ]
            facts[:] = [*kept[-FACTS_KEPT:], fact]

    def is_live(self, fact: Fact) -> bool:
        is_over = fact.until is not None and (
            fact.until < self.sentence or fact.section != self.section
        )
        return not is_over and fact not in self.withdrawn

    def withdraw(self, key: str, which: Callable[[Term], bool]) -> None:
        self.withdrawn |= {fact for fact in self.get(key).facts if which(fact.statement)}

    def is_defined(self, term: Term) -> bool:
        return any(fact.until is None for fact in self.about(term).definitions)

    def is_array(self, name: str) -> bool:
        known = self.get(name)
        return known.is_array if known.form else drafts.is_bold(name) or name in self.arrays

    def is_value(self, name: str) -> bool:
        known = self.get(name)
        return not known.role and (name in self.values or known.form is not None)

    def is_plain_number(self, term: Term) -> bool:
        is_single = "•" not in drafts.key(term) and not self.is_random(term)
        return is_single and self.about(term).form == "scalar"

    def is_random(self, term: Term) -> bool:
        return any(self.random_facts(term))

    def random_facts(self, term: Term) -> Iterator[t.Random | t.Distributed]:
        for fact in self.about(term).facts:
            statement = fact.statement
            is_random = isinstance(statement, t.Random | t.Distributed)
            if is_random and drafts.letter_of(statement.variable) == drafts.letter_of(term):  # type: ignore[attr-defined]
                yield statement  # type: ignore[misc]

    def open_section(self) -> None:
        for key in self.touched & self.names.keys():
            known = self.names[key]
            known.doubt = known.tie = known.compared = known.words = ""
        self.touched = set()
        self.section += 1
        self.prepared = self.words = self.unread = self.unread_chance = ""
        self.values, self.indices, self.dimensions = set(), set(), set()
        self.arrays, self.talk, self.varying = set(), set(), ()
