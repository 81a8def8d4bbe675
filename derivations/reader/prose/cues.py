"""Whether the words before a relation define, assume, impose or conclude it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from derivations.reader.passages import SLOT, Sentence

Mood = Literal["", "defines", "assumes", "imposes", "case", "cites", "concludes"]

_MOODS: dict[Mood, str] = {
    "defines": r"let|(?<!by )(?<!by the )(?<!out the )(?<!from the )(?<!into the )(?<!ing the )"
    r"defin\w+|denot\w+|(?<!the )write|writing|(?<!the )call|put|consider|"
    r"introduc\w+|where|with|"
    r"abbreviat\w+|here|model\w*|of the form",
    "assumes": r"assum\w+|suppos\w+|such that|s\.t|subject to|satisf\w+|provided|given(?! by)|"
    r"constraints?|factori[sz]\w+|postulat\w+|normali[sz]ed",
    "imposes": r"(?<!the )(?<!a )(?<!data )(?<!training )sets?(?! (by|of|is))|setting|"
    r"(?<!linear )(?<!triangular )(?<!matrix )(?<!one )(?<!single )solve|"
    r"want(?! (the|an?|to (show|prove|comp|find|eval)))|need(?! (not|the|an?|two|its|"
    r"to (show|prove|comp|find|eval)))|requir\w+(?! (the|an?|its|two)\b)|impos\w+|(must|should) "
    r"(hold|satisfy|"
    r"equal|sum|be (zero|equal)|have)|demand|equat(e|ing)|"
    r"conditions?|seek|look for|vanish\w*|stationar\w+|ensure|enforc\w+|force|"
    r"decision boundary|fixed point",
    "case": r"if|when|whenever|for|unless|at|case|substitut\w+|plug\w*|insert\w*|choos\w+|"
    r"choice|tak(e|ing)|pick\w*|example|e\.g|instance|say|iff|until|either",
    "cites": r"since|because|us(e|es|ed|ing)|recall\w*|not(e|ing)|notice|fact|identity|know|"
    r"remember|observ(e|ing)",
    "concludes": r"then|so|thus|hence|therefore|giv(es|ing)|yield\w*|get|obtain\w*|find|found|"
    r"follows|becomes?|have|arriv\w+|leads?|impl(y|ies)|means|shows?|see|conclude|consequently|"
    r"i\.e|that is|equivalent\w*|simplif\w+|reduc\w+|rewrit\w+|rearrang\w+|expand\w*|"
    r"clearing|collecting|cancell?ing|factoring|results?|leaves|solving|whence|finally|prove|verify|or",
}
_CUE = re.compile(
    "|".join(rf"\b(?P<{mood}>{listed})\b" for mood, listed in _MOODS.items()), re.IGNORECASE
)
_NEAR = re.compile(r"(?i)with|for|at|or|here|as|given|have")
_NEW_CLAUSE = re.compile(
    r"(?i)(,|;|:| and) (the|its|their|this|our|each) .*\b(is|are|equals?|reads?|"
    r"can be \w+( as)?)\W*$"
)
_MAIN_CLAUSE = re.compile(r"(?i), (the|we|it|this|you|one) (\S+ ){3,}\S*$")
_PROVISO = re.compile(
    r"(?i)(provided|assuming|supposing|given|subject to) [^,]+, (?!and|or|i\.e)\w+ \w+ \w"
)
_TO_ZERO = re.compile(
    r"(?i)\b(to|equals?|is|be) (the )?(zero|0)\b|\b(set|setting|"
    r"equating)\b[^.]{0,60} to ⟦|at the (optimum|m(in|ax)imum)|vanish|stationar|"
    r"first.order condition|"
    r"critical point|optimality|\b(set|setting|equating) (it|this|them|the \w+) zero"
)
_SOLVES = re.compile(
    r"(?i)\b(solv(?!er)|rearrang|rewrit|isolat|divid|multipl|equivalent|simplif|manipul|invert)"
)
_STATEMENT = r"claim|formula|equation|identity|statement|line|step|expression|result|following|rule"
_DENIES = re.compile(
    r"(?i)\b((not|n't) (true|hold|the case|generally|in general|always|imply|mean|have|correct)|"
    rf"(it|this|that|which|{_STATEMENT})s?( \w+){{0,3}} (false|wrong|incorrect|fails?)|"
    rf"(false|wrong|incorrect)(ly)?( \w+)? ({_STATEMENT}|to|that|wr[io]te|conclu\w+|answer)|"
    r"true or false|(is|are) (false|incorrect)|"
    r"mistake\w*|tempt\w+|naive (guess|answer|formula)|naively|disprove|erroneous\w*|"
    r"(decide|determine|check|ask\w*|question\w*)( is)? whether|"
    r"cannot (\w+ly )?(write|say|conclude|use|claim|assume|expect|have))\b"
)
_CORRECTS = re.compile(
    r"(?i)\b(correct(ed|ly)?|right|true|should (read|be|have)|instead|in fact|actually|fixed)\b"
)
_APPROXIMATES = re.compile(
    r"(?i)\b(approximat\w+|taylor|(first|second).order (exp|app)|(?<!add )(?<!adds )(?<!sum )"
    r"(?<!sums )up to|abus\w+|roughly|"
    r"asymptotic\w*|in the limit|w\.?l\.?o\.?g|"
    r"(ignor|neglect|drop|omit|absorb|discard)(?!s? out|out)\w*[^.,:]{0,40}"
    r"(term|const|factor|order|coeff|part|normali|denom|⟦)|"
    r"(term|const|factor|coeff|part|normali|denom|⟧)[^.,:]{0,60}"
    r"(ignored|neglected|dropped|omitted|absorbed|discarded))"
)
_EQUIVALENCE = re.compile(r"\W*(if,? and only if|iff)\b")
_EXCUSES = re.compile(r"\W*(where|in which|up to|to|by|after|if|when|for|since|\w+ing)\b")
_TRAILS = re.compile(
    r"(?i)\b(where|with|here|in which|since|because|using|for|if|when|provided|as|given)\b"
)


@dataclass(frozen=True)
class Cue:
    mood: Mood = ""
    to_zero: bool = False
    """The words speak of a derivative's being zero."""
    solves: bool = False
    denied: bool = False
    """The words may be saying that the relation is false."""
    loose: bool = False
    """The words speak of approximating or of leaving something out."""
    trailing: bool = False
    """It explains a display that came before it in the sentence."""
    words: str = ""
    is_half: bool = False
    """"If and only if" follows, so that nobody says that it holds."""


def cue_of(sentence: Sentence, number: int, previous: str) -> Cue:
    """`previous` is the text of the sentence before, which a bare display leans on."""
    before, slot = sentence.before(number), sentence.slots[number]
    if slot.display and not SLOT.sub("", before).strip():
        before = (
            previous if not SLOT.search(previous) or _TO_ZERO.search(previous) else ""
        ) + before
    mood: Mood = "assumes" if sentence.assumed else ""
    for found in _CUE.finditer(before[-400:]):
        rest = SLOT.sub("", found.string[found.end() :])
        inline_only = _NEAR.fullmatch(found[0]) and found.lastgroup != "concludes"
        if _NEAR.fullmatch(found[0]) and len(re.findall(r"\b(?!and|all|any|that)\w+", rest)) > (
            1 if found[0] != "or" else 3
        ):
            continue
        if (
            inline_only
            and slot.display
            and found.string[found.end() :].strip(" :,")
            and found[0].lower() != "given"
        ):
            continue
        if slot.display and found[0].lower().startswith("satisf") and mood != "assumes":
            continue
        closed = found.lastgroup in ("case", "cites") and slot.display and "," in rest
        closed = closed or bool(
            slot.display and found.lastgroup == "defines" and _MAIN_CLAUSE.search(rest)
        )
        closed = closed or bool(slot.display and _PROVISO.match(found.string, found.start()))
        closed = closed or bool(
            slot.display and _NEW_CLAUSE.search(rest) and not _TO_ZERO.search(rest)
        )
        closed = closed or (
            found.lastgroup in ("imposes", "assumes")
            and slot.display
            and "⟦" in found.string[found.end() :]
            and bool(re.search(r"⟧\W*\w", found.string[found.end() :]))
            and not re.search(r"⟧\W*(and|or)\W*$", found.string)
            and not _TO_ZERO.search(found.string)
        )
        if mood in ("imposes", "assumes") and found[0].lower() in ("have", "for", "with", "write"):
            continue
        mood = "" if closed else found.lastgroup  # type: ignore[assignment]
    around = before[-400:] + " " + sentence.after(number)[:200] + " " + slot.chain.trail
    shown = [n for n in range(number) if sentence.slots[n].display]
    since = sentence.after(shown[-1]).partition(f"⟦{number}⟧")[0] if shown else ""
    explains = bool(_TRAILS.match(since.strip(" ,;.(\n"))) and mood != "concludes"
    explains = explains and not (slot.display and _NEW_CLAUSE.search(since))
    was_trailing = (
        bool(shown) and not since.strip() and cue_of(sentence, shown[-1], previous).trailing
    )
    return Cue(
        "assumes" if sentence.assumed else mood,
        to_zero=bool(
            _TO_ZERO.search(("" if SLOT.search(previous[-12:]) else previous[-200:]) + before)
        ),
        solves=bool(_SOLVES.search(before)),
        denied=_is_denied(before[-400:], around) or sentence.text.rstrip().endswith("?"),
        loose=bool(
            _APPROXIMATES.search(
                around
                if _EXCUSES.match(sentence.after(number))
                else before[-400:] + slot.chain.trail
            )
        ),
        trailing=explains or was_trailing or slot.chain.aside,
        words=before[-400:],
        is_half=bool(_EQUIVALENCE.match(sentence.after(number))),
    )


def _is_denied(before: str, around: str) -> bool:
    """In "the printed line is wrong; it should read", the denial is of another formula."""
    return any(not _CORRECTS.search(before, found.end()) for found in _DENIES.finditer(around))
