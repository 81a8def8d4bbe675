"""Takes out of a sentence what its author declines to assume."""

from __future__ import annotations

import re
from dataclasses import replace

from derivations.reader.passages import SLOT, Sentence
from derivations.reader.prose.phrases import LIST

_ASSUMING = r"(?:assum|suppos|requir|claim|guarante|impl[yi]|demand|insist|need)\w*"
_NOT = r"(?:\bnot|cannot|n['’]t|\bnever|\bno longer|\bwithout|\bnor do we|\bnothing)"
_DECLINING = re.compile(
    rf"(?i)(?:{_NOT}(?: (?:even|yet|also|here|need to|have to|be))* "
    rf"(?:{_ASSUMING}|means?|known?|says?|true|clear|hold)"
    r"|\b(?:no|(?:drop|dropping|relax|relaxing|without) the) (?:assumption|requirement|guarantee)"
    r"|\bno reason|\b(?:might|may) (?:think|hope|guess)|\b(?:mistake|wrong) to (?:assume|treat)"
    r"|\b(?P<open>whether(?: or not)?|unless))"
    r"(?: (?:that|whether|for|why)\b|(?= (?:⟦|it\b|they\b|them\b)))"
    r"(?P<clause>(?:(?! (?:but|only|since|because|so|and (?:we|let)|then|we)\b)[^,;:.(]"
    r"|, (?=⟦\d+⟧ a))*)"
)
_SUBJECT = re.compile(rf".*?(?= (?:is|are|to be|be|has|have|to have)\b)|.*?{LIST}")
_QUALITY = r"(?:the )?(?:symmetry|independence|orthogonality|invertibility|positivity) of "
_MISSING_QUALITY = re.compile(
    rf"(?i)(?:\b(?:no|lack of|absence of|no assumption of)|{_NOT} {_ASSUMING}) {_QUALITY}({LIST})"
    rf"|\b{_QUALITY}({LIST}) is (?:not|never) {_ASSUMING}"
)
_CONTRAST = re.compile(rf"(?i),? (?:but not|unlike) {LIST}(?:,(?= (?:is|are)\b)|(?=[,;.]))")


def affirmed(sentence: Sentence) -> Sentence:
    """Of "we do not assume that the matrix A is symmetric", only "the matrix A" is left."""

    def subject_alone(found: re.Match[str]) -> str:
        clause = found["clause"]
        slots = [sentence.slots[int(number)] for number in SLOT.findall(clause)]
        is_declined = SLOT.fullmatch(clause.strip()) and re.search("assum|suppos", found[0])
        if any(slot.display for slot in slots) and not is_declined:
            return found[0]
        subject = _SUBJECT.match(clause)
        if subject and (clause[subject.end() :].strip() or not slots[0].chain.signs):
            return f"; {subject[0].strip()} is arbitrary "
        # A relation that is only asked about is still there to be checked.
        return found[0] if found["open"] else "; "

    text = _MISSING_QUALITY.sub(
        lambda found: f"; {found[1] or found[2]} is arbitrary;", sentence.text
    )
    return replace(sentence, text=_CONTRAST.sub("", _DECLINING.sub(subject_alone, text)))
