"""The commands that define macros and environments, and the table that they fill."""

import re
from collections.abc import Callable, Mapping, Sequence

from derivations.reader.source.lexer import words
from derivations.reader.source.model import Macro, Parameter, Token, spell
from derivations.reader.source.stream import Stream

NO_VALUE = "\\NoValue"
TRUE = "\\BooleanTrue"
FALSE = "\\BooleanFalse"
_BRACKETS = {"o": "[]", "O": "[]", "g": "{}", "G": "{}", "d": "", "D": "", "r": "", "R": ""}

# Classes and packages redefine these for their looks alone. Their meaning stays.
_FIXED = frozenset(
    words(
        r"\begin\end\item\par\label\ref\eqref\tag\input\include\chapter\section\subsection"
        r"\subsubsection\paragraph\subparagraph\frametitle\left\right\[\]\(\)\\\text\emph\textbf"
        r"\footnote\caption\maketitle\def\let\newcommand\renewcommand\usepackage\relax\fi\else"
    )
)


class Table:
    """The macros in force. An environment `e` is the two macros `\\begin{e}` and `\\end{e}`."""

    def __init__(self, macros: Mapping[str, Macro]) -> None:
        self.macros = dict(macros)
        self.theorems: dict[str, str] = {}
        """The printed title of each environment made by `\\newtheorem`."""
        self._shadowed: list[dict[str, Macro]] = []

    def define(self, name: str, body: Sequence[str], parameters: Sequence[Parameter] = ()) -> None:
        self.set(name, Macro(tuple(body), tuple(parameters)))

    def set(self, name: str, macro: Macro) -> None:
        if name in _FIXED or (name.isascii() and not name.startswith("\\")):
            return
        if self._shadowed and name in self.macros:
            self._shadowed[-1].setdefault(name, self.macros[name])
        self.macros[name] = macro

    def make_global(self, name: str) -> None:
        if self._shadowed:
            self._shadowed[-1].pop(name, None)

    def open_group(self) -> None:
        self._shadowed.append({})

    def close_group(self) -> None:
        """Undo the group's redefinitions. Its new macros stay, since they hide nothing."""
        if self._shadowed:
            self.macros.update(self._shadowed.pop())


def _body(tokens: Sequence[Token]) -> tuple[str, ...]:
    """Token texts, with `#1` as one and `##` halved."""
    body: list[str] = []
    after_hash = False
    for token in tokens:
        if after_hash and token.text in "123456789":
            body[-1] += token.text
        elif not (after_hash and token.text == "#"):
            body.append(token.text)
        after_hash = token.text == "#" and not after_hash
    return tuple(body)


def _optional(default: Sequence[str]) -> Parameter:
    return Parameter("optional", ("[", "]"), tuple(default))


def _counted_parameters(stream: Stream) -> list[Parameter]:
    """The `[2][default]` of `\\newcommand`."""
    count = spell(stream.optional() or ()).strip()
    parameters = [Parameter()] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = _optional(_body(default))
    return parameters


def _specified_parameters(stream: Stream) -> list[Parameter]:
    """The `{s o m}` of `\\NewDocumentCommand`."""
    specification = stream.within(stream.argument())
    parameters = []
    while letter := specification.single():
        kind = letter.text
        if kind in ("m", "v"):
            parameters.append(Parameter())
        elif kind in ("s", "t"):
            parameters.append(Parameter("flag", ("*" if kind == "s" else specification.name(),)))
        elif kind in ("e", "E"):
            marks = specification.name().replace(" ", "")
            parameters += [Parameter("optional", (mark,), (NO_VALUE,)) for mark in marks]
        elif kind in _BRACKETS:
            pair = _BRACKETS[kind] or (specification.name(), specification.name())
            default = _body(specification.argument()) if kind.isupper() else (NO_VALUE,)
            parameters.append(Parameter("optional", tuple(pair), default))
        if kind in ("E", ">"):
            specification.argument()
    return parameters


def _command(stream: Stream, table: Table, command: str) -> None:
    stream.accept("*")
    stream.optional("<", ">")
    name = stream.name()
    parameters = (_specified_parameters if "Document" in command else _counted_parameters)(stream)
    body = _body(stream.argument())
    if not (command.lower().startswith("\\provide") and name in table.macros):
        table.define(name, body, parameters)


def _environment(stream: Stream, table: Table, command: str) -> None:
    stream.accept("*")
    stream.optional("<", ">")
    name = stream.name()
    parameters = (_specified_parameters if "Document" in command else _counted_parameters)(stream)
    table.define(f"\\begin{{{name}}}", _body(stream.argument()), parameters)
    table.define(f"\\end{{{name}}}", _body(stream.argument()))


def _def(stream: Stream, table: Table, command: str) -> None:
    if stream.peek() == "\\csname":
        stream.single()
        name = "\\" + spell(stream.until("\\endcsname")).strip()
    else:
        name = stream.name()
    pattern = "\0".join(_body(stream.until("{"))).strip(" \0")
    body = _body(stream.until("}"))
    prefix, *endings = (part.strip("\0") for part in re.split("#[1-9]", pattern))
    parameters = [
        Parameter("until", tuple(_split(ending))) if ending else Parameter() for ending in endings
    ]
    if prefix:
        # What must follow the name is read as one more argument, which the body never uses.
        parameters.insert(0, Parameter("until", tuple(_split(prefix))))
        body = tuple(f"#{int(t[1]) + 1}" if re.fullmatch("#[1-9]", t) else t for t in body)
    # \edef\x{\x ...} would loop, since we expand at the call and not here.
    if command in ("\\edef", "\\xdef") and name in body:
        return
    table.define(name, body, parameters)
    if command in ("\\gdef", "\\xdef"):
        table.make_global(name)


def _split(delimiter: str) -> tuple[str, ...]:
    return tuple(word for part in delimiter.split("\0") for word in words(part))


def _let(stream: Stream, table: Table, command: str) -> None:
    name = stream.name()
    stream.accept("=")
    meaning = stream.name() if command != "\\let" else spell(filter(None, [stream.single()]))
    if meaning in ("\\relax", "\\undefined", "\\@undefined"):
        table.macros.pop(name, None)
    elif meaning:
        table.set(name, table.macros.get(meaning) or Macro((meaning,), alias=True))


def _operator(stream: Stream, table: Table, command: str) -> None:
    star = ["*"] * stream.accept("*")
    name = stream.name()
    table.define(name, ["\\operatorname", *star, "{", *_body(stream.argument()), "}"])


def _paired_delimiter(stream: Stream, table: Table, command: str) -> None:
    name = stream.name()
    own_body = command != "\\DeclarePairedDelimiter"
    parameters = _counted_parameters(stream) if own_body else [Parameter()]
    before = _body(stream.argument()) if command.endswith("PP") else ()
    left, right = _body(stream.argument()), _body(stream.argument())
    after = _body(stream.argument()) if command.endswith("PP") else ()
    inside = _body(stream.argument()) if own_body else ("#1",)
    body = (*before, "\\left", *left, *inside, "\\right", *right, *after)
    # The star and the size come first, so the author's arguments move up by two.
    shifted = [f"#{int(t[1]) + 2}" if re.fullmatch("#[1-9]", t) else t for t in body]
    table.define(name, shifted, [Parameter("flag", ("*",)), _optional(()), *parameters])


def _new_if(stream: Stream, table: Table, command: str) -> None:
    name = stream.name()
    table.set(name, Macro(("\\iffalse",), alias=True))
    for value in ("true", "false"):
        table.define(f"\\{name[3:]}{value}", ["\\let", name, f"\\if{value}"])


def _theorem(stream: Stream, table: Table, command: str) -> None:
    stream.accept("*")
    name = stream.name()
    stream.optional()
    table.theorems[name] = stream.name()
    stream.optional()


def _character(stream: Stream, table: Table, command: str) -> None:
    name = stream.name()
    if re.fullmatch("[0-9A-Fa-f]{4}|1[0-9A-Fa-f]{4}", name):
        name = chr(int(name, 16))
    table.define(name, _body(stream.argument()))


def _alphabet(stream: Stream, table: Table, command: str) -> None:
    name, _, _, series, _ = (stream.name() for _ in range(5))
    if series.startswith("b"):
        table.define(name, ["\\boldsymbol"])


Definer = Callable[[Stream, Table, str], None]
_DEFINERS: dict[Definer, str] = {
    _command: r"\newcommand\renewcommand\providecommand\DeclareRobustCommand\newrobustcmd"
    r"\NewDocumentCommand\RenewDocumentCommand\ProvideDocumentCommand\DeclareDocumentCommand"
    r"\NewExpandableDocumentCommand",
    _environment: r"\newenvironment\renewenvironment\NewDocumentEnvironment"
    r"\RenewDocumentEnvironment",
    _def: r"\def\gdef\edef\xdef",
    _let: r"\let\LetLtxMacro\NewCommandCopy",
    _operator: r"\DeclareMathOperator",
    _paired_delimiter: r"\DeclarePairedDelimiter\DeclarePairedDelimiterX"
    r"\DeclarePairedDelimiterXPP",
    _new_if: r"\newif",
    _theorem: r"\newtheorem",
    _character: r"\newunicodechar\DeclareUnicodeCharacter",
    _alphabet: r"\DeclareMathAlphabet",
}
DEFINERS = {name: definer for definer, names in _DEFINERS.items() for name in words(names)}
