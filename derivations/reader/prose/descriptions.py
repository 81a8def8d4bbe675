"""Turns the words that describe some names into shapes, roles, facts and doubts."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

from derivations import terms as t
from derivations.reader import drafts
from derivations.reader.meaning import Interpreter
from derivations.reader.passages import SLOT, Sentence
from derivations.reader.prose import formulas, phrases
from derivations.reader.prose.mentions import Mention
from derivations.reader.scope import Known, Scope
from derivations.reader.syntax.tree import Node
from derivations.terms import Term

_LIST = r"((?:(?:(?:the|an?|its|their|each)(?: [\w-]+){1,3} )?⟦\d+⟧(?:, and |, | and )?)+)"
_SIZE = re.compile(
    r"(?i)\b(?<!step.)(?<!batch.)(?<!sample.)(?<!kernel.)(?<!window.)"
    rf"(?:sizes?|length|dimensions?|shapes?|dimensionality) {_LIST}|"
    r"⟦(\d+)⟧-(?:dim\w*|vectors?)"
)
_INDEPENDENT_OF = re.compile(
    rf"(?i)(independent(?:ly)? (?:of|from)|uncorrelated with) (?:both )?{_LIST}"
)
_GIVEN = re.compile(rf"(?i)(?:given|conditional(?:ly)? on|conditioned on) {_LIST}")
_MEAN = re.compile(
    r"(?i)\b(?:mean|expectation|expected value)s?(?: vectors?| of| equal to)? "
    rf"(?:{_LIST}|(zero|0))|"
    r"\b(zero)[ -]mean|cent(e?red)"
)
_SPREAD = re.compile(
    r"(?i)\b(?:(?:co)?variances?(?: matrix| matrices| of| equal to)?|(standard deviation)s?) "
    rf"(?:{_LIST}|(one|1))|"
    r"\b(unit) variance"
)
_DRAWN = re.compile(
    r"(?i)\b(?:from|according to|as|follows?|distribution|i\.?i\.?d\.?|independent|is|"
    r"are|be)(?: an?| the)? ⟦(\d+)⟧"
)
_STACKING = re.compile(r"(?i)\b(row|column)s?\b(?![ -](vector|rank|space))")
_UNIFORM = re.compile(r"(?i)uniform\w*(?: \w+){0,2} (?:on|over|from|in)(?: the \w+)? ⟦(\d+)⟧")
_NAMED_LAW = re.compile(
    r"(?i)\b(bernoulli|poisson|exponential)(?:ly)?\b.*?\b(parameter|probabilit(?:y|ie)|"
    rf"rate|mean)s? {_LIST}"
)
_TWO_PARAMETERS = re.compile(
    r"(?i)\b(gamma|beta)\b.*?(?:shape|parameters) ⟦(\d+)⟧ and (rate |scale |)⟦(\d+)⟧"
)
_PARTS = re.compile(r"(?i)\b(entries|elements|components|rows|columns|sizes?|length|dimension)\b")
_BETWEEN = re.compile(r"(?i)(strictly )?between (?:⟦(\d+)⟧|0|zero) and (?:⟦(\d+)⟧|1|one)")
_UNIT_INTERVAL = re.compile(r"(?i)\bin the (open )?(?:closed )?unit interval")
_CORRELATION = re.compile(r"(?i)\bcorrelation(?: coefficient)? ⟦(\d+)⟧")
_BY = re.compile(r"⟦(\d+)⟧(?:-by-| by )⟦(\d+)⟧")


def _may_be_identity(subject: Term, known: Known) -> bool:
    """An identity is as often an equation as a matrix."""
    letter = drafts.bare_letter(drafts.letter_of(subject))
    return known.form not in ("scalar", "vector", "row") and bool(re.search("[IEJ1]", letter))


@dataclass
class Description:
    scope: Scope
    sentence: Sentence
    mention: Mention
    named: dict[int, list[Term]]
    lasting: int | None

    def __post_init__(self) -> None:
        noun, predicate = self.mention.noun, self.mention.predicate
        self.denied = " ".join(found[0] for found in phrases.NEGATED.finditer(predicate))
        self.whole = f"{noun} , {phrases.NEGATED.sub('', predicate)}".strip(" ,")
        described = re.sub(r"(^|, +)for ", r"\1is ", self.whole)
        self.own = phrases.OTHER_THING.sub("", described).strip(" ,")
        verbless = re.sub(r"(?i)^\W*(for|as|to be)\b", "", phrases.NEGATED.sub("", predicate))
        self.heads = [phrases.HEAD_ENDS.split(verbless)[0].strip(" ,"), noun]
        self.of_parts = bool(
            re.search(r"(?i)(entries|elements|columns|rows) of( the matrix)? $", self.mention.lead)
        )

    def _tree(self, number: str | int) -> Node:
        sides = self.sentence.slots[int(number)].chain.sides
        return sides[len(sides) == 3 and sides[0].tree.kind == "number"].tree

    def _value(self, number: str) -> Term:
        return Interpreter(self.scope).term(self._tree(number))

    def _names(self, listed: str) -> list[Term]:
        return [name for number in SLOT.findall(listed) for name in self.named.get(int(number), ())]

    def apply(self, subjects: list[Term]) -> None:
        if self.of_parts and re.search(r"(?i)columns of( the matrix)? $", self.mention.lead):
            self.own = self.whole = "columns " + self.own
        for place, subject in enumerate(subjects):
            if isinstance(subject, drafts.Chance):
                self._law(subject)
            elif isinstance(subject, t.Pow):
                self.scope.record(drafts.key(subject.base)).introduced = True
            elif self.whole or self.denied:
                self._describe(subject, place, len(subjects))
        variables = [name for name in subjects if isinstance(name, t.Variable)]
        self._independence(variables)
        if len(variables) == 2 and (found := _CORRELATION.search(self.whole)):
            spreads = (t.Call("sqrt", (t.Moment("variance", (name,)),)) for name in variables)
            covariance = t.Mul((self._value(found[1]), *spreads))
            self.scope.add(t.Relation(t.Moment("covariance", tuple(variables)), "=", covariance))

    def _law(self, chance: drafts.Chance) -> None:
        variables = tuple(event.variable for event in chance.events if isinstance(event, t.Outcome))
        self.scope.record(chance.law + "()").parameters = variables
        if phrases.ROLES["law"].search(self.whole):
            self.scope.record(chance.law).role = "law"
            for variable in variables:
                self.scope.record(drafts.key(variable)).introduced = True

    def _describe(self, subject: Term, place: int, count: int) -> None:
        key = drafts.key(subject)
        introduces = re.search(
            r"(?i)\b(let|consider|denote by|given|fix)( \w+){0,4} $", self.mention.lead
        )
        known = self.scope.renew(key) if introduces else self.scope.record(key)
        left = self.own
        if not self.of_parts:
            left = self._role(subject, known, left, self._share(place, count))
            self._shape(subject, known, place, count)
        if isinstance(subject, t.Variable) and not known.role:
            left = self._properties(subject, known, left)
            left = self._chance(subject, known, left, place)
        if (stacking := _STACKING.search(left)) and drafts.is_capital(key):
            known.stacking = "row" if stacking[1].lower() == "row" else "column"
        elif stacking and (
            whole := [
                name for name in self._names(self.whole) if drafts.is_capital(drafts.key(name))
            ]
        ):
            self.scope.record(drafts.key(whole[0])).stacking = (
                "row" if stacking[1].lower() == "row" else "column"
            )
        if self.mention.predicate:
            known.introduced = True
        if known.role in ("identity", "ones", "zeros", "basis") or known.role in t.BUILTINS:
            return
        left = re.sub(r"(?i)\b(satisf\w+|such that) ⟦(\d+)⟧", self._unless_relation, left)
        if constraint := phrases.CONSTRAINS.search(left):
            known.doubt = f"“{constraint[0]}”"
        elif (
            phrases.TIES.search(left)
            and (self.mention.predicate or not known.form or "sample" in left)
        ) or (self._names(left) and not known.stacking and not _PARTS.search(left)):
            known.tie = f"“{SLOT.sub('…', self.whole)}”"

    def _unless_relation(self, found: re.Match[str]) -> str:
        return "" if self.sentence.slots[int(found[2])].chain.signs else found[0]

    def _share(self, place: int, count: int) -> str:
        """One name's part of "are the normal density and distribution function"."""
        first, _, second = self.mention.predicate.partition(" and ")
        if count != 2 or not second or not re.search(r"\bthe\b", first):
            return ""
        return first if place == 0 else f"{first.rpartition(' ')[0]} {second}"

    def _role(self, subject: Term, known: Known, left: str, share: str) -> str:
        is_call = isinstance(subject, t.Apply)
        if self.whole.count("normal") + self.whole.count("Gaussian") and share:
            # Which of the two is the density is surer from its letter than from the word order.
            is_capital = drafts.is_capital(drafts.key(subject))
            share = "normal cdf" if is_capital else "standard normal density"
            share = share if phrases.DENSITY_AND_CDF.search(self.whole) else ""
        is_phi = drafts.key(subject) in (r"\phi", r"\varphi") and "its density" in self.whole
        if is_phi and self.scope.get(r"\Phi").role == "normal_cdf":
            share = "standard normal density"
        for role, phrase in phrases.ROLES.items():
            within = (
                self.heads
                if role in ("law", "function", "sigmoid", "softmax", "relu")
                else [self.whole]
            )
            if role in ("identity", "zeros"):
                within = self.heads
            if not any(phrase.search(words) for words in ([share] if share else within)):
                continue
            is_function = role not in ("identity", "ones", "zeros", "basis")
            if role == "identity" and not _may_be_identity(subject, known):
                continue
            has_value = known.form is not None and known.role != "function" and not is_call
            if is_function and (
                has_value or (role == "function" and "function of" in self.whole and not is_call)
            ):
                continue
            if role == "law" and drafts.bare_letter(drafts.key(subject)) not in (
                "p",
                "q",
                "P",
                "Q",
                r"\pi",
                "r",
            ):
                role = "function"
            if not known.parameters and (role != "function" or not known.role):
                known.role = role
            known.introduced = True
            if role == "law":
                self.scope.record(re.split("[_^]", drafts.key(subject))[0]).role = role
            if role == "basis" and isinstance(subject, t.Member):
                self.scope.record(drafts.family_key(subject)).role = role
            return phrase.sub("", left)
        return left

    def _shape(self, subject: Term, known: Known, place: int, count: int) -> None:
        if (isinstance(subject, t.Apply) and known.role) or known.role in (
            "function",
            "entrywise",
            "law",
        ):
            return
        is_bounded = known.form == "scalar" or any(
            subject in self.named[number] and self._is_bound(number)
            for number in self.mention.slots
        )
        size = (
            ()
            if is_bounded and not self.scope.is_array(drafts.key(subject))
            else self._size(place, count)
        )
        forms = (
            form
            for head in self.heads
            for form, phrase in phrases.FORMS.items()
            if phrase.search(head)
        )
        form = next(forms, None)
        if size and not known.size and (len(size) == 2 or form != "matrix"):
            formulas.set_shape(known, size)
            known.form = "row" if form == "row" else known.form
        elif (
            form
            and not known.size
            and (form != "scalar" or not drafts.is_bold(drafts.key(subject)))
        ):
            if known.form is None or form == "square":
                known.form, known.introduced, known.section = form, True, self.scope.section
        for number in re.findall(r"(?i)\b(?:in|values) ⟦(\d+)⟧", self.own):
            if int(number) not in self.named and not self.sentence.slots[int(number)].chain.signs:
                formulas.place_in(self.scope, subject, self._tree(number), self.lasting)

    def _is_bound(self, number: int) -> bool:
        signs = self.sentence.slots[number].chain.signs
        return any(sign.name in ("<", "<=", ">", ">=") for sign in signs)

    def _size(self, place: int, count: int) -> tuple[Term, ...]:
        if by := _BY.search(self.mention.lead[-40:] + self.own):
            return tuple(
                size
                for number in by.groups()
                for size in formulas.sizes(self.scope, self._tree(number))
            )
        crossed = [
            n
            for n in SLOT.findall(self.own)
            if any(f.text == r"\times" for f in self._tree(n).factors)
        ]
        stated = _SIZE.search(self.own)
        numbers = crossed or (SLOT.findall(stated[0]) if stated else [])
        if not numbers or _TWO_PARAMETERS.search(self.own):
            return ()
        return formulas.sizes(
            self.scope, self._tree(numbers[place if len(numbers) == count else 0])
        )

    def _properties(self, subject: t.Variable, known: Known, left: str) -> str:
        add, key = partial(self.scope.add, lasting=self.lasting), drafts.key(subject)
        may_be_matrix = known.form in ("matrix", "square") or (
            known.form is None and (drafts.is_capital(key))
        )
        left = re.sub(
            r"(?i)\bpositive diagonal( entries| elements)?", "diagonal, positive definite", left
        )
        is_oblong = len(set(known.size)) == 2
        for name, phrase in phrases.PROPERTIES.items():
            if phrase.search(self.denied):
                self.scope.withdraw(key, lambda old: isinstance(old, t.Property))
            found = phrase.search(left)
            if not found or (name not in ("simplex", "integer") and not may_be_matrix):
                continue
            if "covariance" in found[0].lower() and not any(
                phrase.search(head) for head in self.heads
            ):
                continue
            if is_oblong and name == "orthogonal":
                name = "orthonormal_columns"
            elif is_oblong and not name.endswith(("rank", "columns", "integer")):
                continue
            add(t.Property(subject, name))
            if "permutation" in found[0].lower():
                known.doubt = "“permutation”"
            if "orthogonal proj" in found[0].lower():
                add(t.Property(subject, "symmetric"))
            known.introduced, left = True, phrase.sub("", left)
            known.form = known.form or (
                "vector" if name == "simplex" else "scalar" if name == "integer" else "matrix"
            )
        signs = [sign for sign, phrase in phrases.SIGNS.items() if phrase.search(left)]
        of_entries = re.search("entries|elements|components", left + self.mention.lead[-30:])
        is_array = self.scope.is_array(key)
        is_own = not (
            phrases.RANDOM.search(self.heads[0]) and re.search("variance|deviation", left)
        )
        if signs and signs[-2:] != [">", "<"] and is_own and (of_entries or not is_array):
            add(t.Relation(subject, signs[0], t.ZERO))
            known.introduced, left = True, phrases.SIGNS[signs[0]].sub("", left)
            known.form = known.form or (None if of_entries or is_array else "scalar")
        if any(map(phrases.BINARY.search, self.heads)) and not any(
            isinstance(f.statement, t.Within) for f in known.facts
        ):
            add(t.Within(subject, t.Choices((t.ZERO, t.ONE))), guesses=(f"{key} is 0 or 1",))
        if between := _BETWEEN.search(left):
            lower, upper = (
                self._value(number) if number else usual
                for number, usual in zip(between.groups()[1:], (t.ZERO, t.ONE), strict=True)
            )
            add(t.Within(subject, t.Interval(lower, upper, bool(between[1]), bool(between[1]))))
            known.form, left = known.form or "scalar", _BETWEEN.sub("", left)
        if interval := _UNIT_INTERVAL.search(self.whole):
            is_open = bool(interval[1])
            add(t.Within(subject, t.Interval(t.ZERO, t.ONE, is_open, is_open)))
        if phrases.SKEW.search(left):
            add(t.Relation(t.Transpose(subject), "=", t.Neg(subject)))
            left = phrases.SKEW.sub("", left)
        if phrases.UNIT.search(left):
            add(t.Relation(t.Mul((t.Transpose(subject), subject)), "=", t.ONE))
            known.form, left = (
                known.form or "vector",
                phrases.UNIT.sub("", left).replace("normali", ""),
            )
        if phrases.SUMS_TO_ONE.search(self.whole):
            add(self._total(subject))
        if re.search(r"(?i)\bone-hot", left) and isinstance(subject, t.Symbol):
            add(t.Property(subject, "simplex"))
        return left

    def _total(self, subject: t.Variable) -> Term:
        if isinstance(subject, t.Member) and isinstance(index := subject.indices[-1], t.Symbol):
            return t.Relation(t.Sum(subject, index, t.Range(t.ONE, drafts.UNBOUNDED)), "=", t.ONE)
        if any(
            isinstance(f.statement, t.Property) for f in self.scope.get(drafts.key(subject)).facts
        ):
            return t.Property(subject, "simplex")
        return t.Relation(
            t.Mul((t.Transpose(drafts.Filled("ones", r"\mathbf{1}")), subject)), "=", t.ONE
        )

    def _chance(self, subject: t.Variable, known: Known, left: str, place: int) -> str:
        scope, words = self.scope, self.whole
        mean, spread = self._moments(place)
        is_random = any(map(phrases.RANDOM.search, self.heads)) or bool(
            phrases.STANDARD.search(words)
        )
        is_random = is_random and not re.search(
            r"(?i)varian|deviation|level|precision|scale|dimension|parameter",
            self.mention.noun + self.heads[0].replace("random varia", ""),
        )
        if any(map(phrases.FIXED.search, self.heads)) or scope.is_defined(subject):
            return left
        drawn = [
            law
            for number in _DRAWN.findall(words)
            if isinstance(law := self._law_in(number), t.Distribution)
        ]
        if named := _NAMED_LAW.search(words):
            numbers = SLOT.findall(named[3])
            name, value = named[1].lower(), self._value(numbers[min(place, len(numbers) - 1)])
            value = t.Div(t.ONE, value) if (name, named[2]) == ("exponential", "mean") else value
            drawn.append(t.Distribution(name, (value,)))  # type: ignore[arg-type]
        elif pair := _TWO_PARAMETERS.search(words):
            first, second = self._value(pair[2]), self._value(pair[4])
            second = t.Div(t.ONE, second) if pair[3] == "scale " else second
            drawn.append(
                t.Distribution("beta" if pair[1].lower() == "beta" else "gamma", (first, second))
            )
        elif (uniform := _UNIFORM.search(words)) and len(
            ends := self._tree(uniform[1]).inside.items
        ) == 2:
            drawn.append(t.Distribution("uniform", tuple(map(Interpreter(scope).term, ends))))
        elif phrases.STANDARD.search(words) and not drawn:
            unit = drafts.Filled("identity", "I") if scope.is_array(drafts.key(subject)) else t.ONE
            drawn.append(t.Distribution("normal", (t.ZERO, unit)))
        elif phrases.NORMAL.search(words) and mean is not None and spread is not None:
            drawn.append(t.Distribution("normal", (mean, spread)))
        if drawn:
            formulas.distribute(scope, subject, drawn[0])
        elif (
            is_random
            or phrases.NAMED_LAW.search(self.heads[0])
            or mean is not None
            or spread is not None
        ):
            formulas.moments(scope, subject, mean, spread)
            if phrases.NAMED_LAW.search(words):
                known.doubt = "its distribution"
        else:
            return left
        return SLOT.sub("", left).replace("cent", "")

    def _law_in(self, number: str) -> Term | None:
        is_call = len(self._tree(number).factors) == 2 and int(number) not in self.named
        return self._value(number) if is_call else None

    def _own_value(self, found: re.Match[str], group: int, place: int) -> Term:
        """One name's part of "have the means a and b"."""
        numbers = SLOT.findall(found[group])
        is_plural = re.search(r"(s|ces) $", found.string[: found.start(group)])
        return self._value(numbers[min(place, len(numbers) - 1) if is_plural else 0])

    def _moments(self, place: int) -> tuple[Term | None, Term | None]:
        words = self.mention.predicate + " " + self.mention.noun
        if not re.search(r"(?i)\b(with|has|have|having|zero|of)\b", words):
            return None, None
        mean, spread = _MEAN.search(words), _SPREAD.search(words)
        if mean and mean[4] and not phrases.RANDOM.search(words):
            mean = None
        centre = (self._own_value(mean, 1, place) if mean[1] else t.ZERO) if mean else None
        width = (self._own_value(spread, 2, place) if spread[2] else t.ONE) if spread else None
        return centre, t.Pow(width, t.TWO) if spread and spread[1] and width is not None else width

    def _opens_independently(self) -> re.Match[str] | None:
        """As in "Independently of T, we draw S"."""
        is_drawn = phrases.RANDOM.search(self.whole) or "draw" in self.mention.lead
        return _INDEPENDENT_OF.match(self.mention.lead.lstrip()) if is_drawn else None

    def _independence(self, subjects: list[t.Variable]) -> None:
        scope, words = self.scope, self.whole
        subjects = [name for name in subjects if scope.is_random(name)] or subjects
        condition = _GIVEN.search(words) or _GIVEN.search(self.mention.lead[-60:])
        given = self._names(condition[1]) if condition else []
        if phrases.CONDITIONALLY.search(words + self.mention.lead[-60:]) and not given:
            return
        if other := _INDEPENDENT_OF.search(words) or self._opens_independently():
            pairs = [(subjects, self._names(other[2]))]
        elif phrases.INDEPENDENT.search(words) or phrases.UNCORRELATED.search(words):
            pairs = [([name], list(subjects[:at])) for at, name in enumerate(subjects)]
            for subject in subjects:
                formulas.make_random(scope, subject)
                scope.record(drafts.key(subject)).independent = True
        else:
            return
        for first, second in pairs:
            if "uncorrelated" not in words:
                formulas.independent(scope, first, second, given)
                continue
            for one in first:
                for two in second:
                    scope.add(t.Relation(t.Moment("covariance", (one, two)), "=", t.ZERO))
