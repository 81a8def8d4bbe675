"""TeX's conditionals, as far as they can be decided without typesetting."""

import re

from derivations.reader.source.definitions import NO_VALUE, TRUE, Table
from derivations.reader.source.lexer import words
from derivations.reader.source.limits import LimitError
from derivations.reader.source.model import Token, spell
from derivations.reader.source.stream import Stream

# These look like conditionals, but take their branches as arguments or are symbols.
_WITHOUT_FI = re.compile(
    r"\\if(f|thenelse|toggle|bool(expr)?|(cs)?(un)?def(empty|void|string)?|blank|str\w+|"
    r"num(comp|equal|greater|less)|language|foot)"
)
_XPARSE = re.compile(r"\\If(NoValue|Value|Boolean|Blank)(TF|T|F)")
_CHOOSERS = frozenset(
    words(r"\@ifstar\@ifnextchar\@ifundefined\ifthenelse\ifblank\ifstrempty\ifstrequal\ifdef")
)


def opens_conditional(name: str) -> bool:
    return name.startswith("\\if") and not _WITHOUT_FI.fullmatch(name)


def decide(name: str, stream: Stream, table: Table, in_math: bool) -> bool | None:
    """Read the test of `\\if...`, and say whether it holds; None if we cannot tell."""
    if name in ("\\iftrue", "\\iffalse"):
        return name == "\\iftrue"
    if name == "\\ifmmode":
        return in_math
    if name == "\\ifdefined":
        return stream.name() in table.macros
    if name == "\\if":
        first = spell(filter(None, [stream.single()]))
        if stream.accept("\\detokenize"):
            stream.put_back(stream.argument())
        return first == spell(filter(None, [stream.single()]))
    if name == "\\ifx":
        return _meaning(stream.single(), table) == _meaning(stream.single(), table)
    return None


def _meaning(token: Token | None, table: Table) -> tuple[str, ...] | None:
    if token is None or not token.text.startswith("\\"):
        return (token.text if token else "",)
    if token.text in ("\\empty", "\\@empty"):
        return ()
    if macro := table.macros.get(token.text):
        return macro.body or (token.text,) * (not macro.authored)
    return (token.text,) if token.text == "\\\\" else None


def skip_branch(stream: Stream, table: Table, *, to_else: bool) -> bool:
    """Skip to the matching `\\fi`, or `\\else` if that is wanted. Say whether it was `\\else`."""
    depth = 0
    while token := stream.take():
        macro = table.macros.get(token.text)
        if token.text == "\\newif":
            stream.single()
        elif opens_conditional(token.text) and (macro is None or macro.alias):
            depth += 1
        elif token.text == "\\fi":
            if depth == 0:
                return False
            depth -= 1
        elif token.text == "\\else" and depth == 0 and to_else:
            return True
    raise LimitError("\\fi is missing, so the rest of the file was skipped")


def is_chooser(name: str) -> bool:
    """Whether this command takes a test and then its branches as arguments."""
    return name in _CHOOSERS or (name.startswith("\\If") and bool(_XPARSE.fullmatch(name)))


def choose(name: str, stream: Stream, table: Table) -> list[Token] | None:
    """Read a chooser's arguments and return the branch it takes; None if we cannot tell."""
    test = "" if name == "\\@ifstar" else stream.name()
    other = stream.name() if name == "\\ifstrequal" else ""
    xparse = _XPARSE.fullmatch(name)
    branches = {letter: stream.argument() for letter in (xparse[2] if xparse else "TF")}
    if xparse:
        expected = {"NoValue": NO_VALUE, "Value": NO_VALUE, "Boolean": TRUE, "Blank": ""}
        holds = (test == expected[xparse[1]]) != (xparse[1] == "Value")
    elif name == "\\@ifstar":
        holds = stream.accept("*")
    elif name == "\\@ifnextchar":
        holds = stream.peek() == test
    elif name == "\\@ifundefined":
        holds = "\\" + test not in table.macros
    elif name == "\\ifdef":
        holds = test in table.macros
    elif name != "\\ifthenelse":
        holds = test == other
    elif equal := re.fullmatch(r"\\(?:equal\{([^{}]*)\}|isempty)\{(.*)\}", test):
        holds = (equal[1] or "") == equal[2]
    else:
        stream.put_back(branches["T"])
        return None
    return branches.get("T" if holds else "F", [])
