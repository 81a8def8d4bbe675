"""The structure of a LaTeX document: prose, formulas, headings, environments and files."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from derivations.reader.source import includes, limits, packages, roles
from derivations.reader.source.formulas import DISPLAYS, read_formula
from derivations.reader.source.lexer import PARAGRAPH, lex, words
from derivations.reader.source.model import Boundary, SourceError, Token, Unreadable, spell
from derivations.reader.source.reading import Reading
from derivations.reader.source.text import Text, load

_HEADINGS = {
    name: level
    for level, name in enumerate(
        words(r"\chapter\section\subsection\subsubsection\paragraph\subparagraph")
    )
}
_INPUTS = frozenset(words(r"\input\include\subfile\@optionalinput\subfileinclude"))
_IMPORTS = frozenset(words(r"\import\subimport\inputfrom\subinputfrom\includefrom"))
_PACKAGES = frozenset(words(r"\usepackage\RequirePackage"))
_CLASSES = frozenset(words(r"\documentclass\LoadClass"))
_ITEMS = frozenset(words(r"\item\part\subpart\subsubpart\task"))
_PICTURES = frozenset(
    {"tikzpicture", "pgfpicture", "picture", "pspicture", "tikzcd", "circuitikz", "forest", "asy"}
    | {"thebibliography", "algorithmic", "algorithm", "algorithm2e"}
)
# Commands and environments whose first arguments are not prose, and how many those are.
_SILENT_ARGUMENTS = {
    **dict.fromkeys(
        words(
            r"\label\cite\citep\citet\parencite\textcite\index\includegraphics\hspace\pagestyle"
            r"\thispagestyle\bibliography\bibliographystyle\title\author\date\usetikzlibrary"
            r"\tikzset\tikz\hypersetup\parbox\scalebox\raisebox\todo\lstinputlisting\hyperlink"
            r"\lstset\usetheme\column\newcounter\stepcounter\refstepcounter\theoremstyle\cline"
        ),
        1,
    ),
    **dict.fromkeys(
        words(
            r"\setlength\addtolength\setcounter\addtocounter\rule\resizebox\multicolumn\multirow"
            r"\fontsize\numberwithin"
        ),
        2,
    ),
    **dict.fromkeys(words(r"\definecolor\addcontentsline"), 3),
    **dict.fromkeys(("tabular", "minipage", "column", "multicols", "longtable", "subfigure"), 1),
    **dict.fromkeys(("tabularx", "wrapfigure", "list"), 2),
}
_REFERENCES = frozenset(words(r"\ref\eqref\cref\Cref\autoref\pageref"))
_SPOKEN = {
    **dict.fromkeys(("~", "&", *words(r"\\\ \,\;\:\quad\qquad\newline\hfill\enspace")), " "),
    **dict.fromkeys(words(r"\ldots\dots\textellipsis"), "..."),
    **{"\\" + sign: sign for sign in "%$&#_{}"},
    "\\ss": "ß",
    "\\LaTeX": "LaTeX",
}
_ACCENTS = {"\\'": "\u0301", "\\`": "\u0300", '\\"': "\u0308", "\\^": "\u0302", "\\~": "\u0303"}
_ROOT = re.compile(r"^% *! *TeX +root *= *(.+)$", re.IGNORECASE | re.MULTILINE)


@dataclass
class Project:
    """The files of one document."""

    reading: Reading
    folder: Path
    open_files: list[Path] = field(default_factory=list)
    packages: set[str] = field(default_factory=set)
    files_read: int = 0
    in_preamble: bool = False


def read_latex(reading: Reading, text: Text, *, macros_only: bool = False) -> None:
    path = Path(text.file)
    project = Project(reading, path.parent, [path.resolve()])
    file = _File(project, text, macros_only)
    if root := _ROOT.search(text.content, 0, 1000):
        file.read_root(root[1].strip(), Token("%", text.span(*root.span())))
    file.read()


class _File:
    """Reads one file. With `macros_only`, it keeps definitions and hypotheses alone."""

    def __init__(self, project: Project, text: Text, macros_only: bool) -> None:
        self.project = project
        self.reading = project.reading
        self.table = self.reading.table
        self.pieces = self.reading.pieces
        self.text = text
        self.macros_only = macros_only
        self.expander = self.reading.expander(lex(text))
        self.stream = self.expander.stream
        self.stream.text = text
        self.has_class = False

    @property
    def silent(self) -> bool:
        return self.macros_only or self.project.in_preamble

    def read(self) -> None:
        while True:
            try:
                token = self.expander.next()
                if token is None:
                    break
                self._handle(token)
            except limits.LimitError as error:
                if not self.macros_only and self.expander.current:
                    self.pieces.add(Unreadable(str(error), self.expander.current.span))
        if self.has_class:
            self.project.in_preamble = False

    def read_root(self, name: str, token: Token) -> None:
        """Take the macros of the main file that this one says it belongs to."""
        if len(self.project.open_files) == 1 and Path(name).stem != Path(self.text.file).stem:
            self.project.folder = (self.project.folder / name).parent
            self._include(Path(name).name, token, macros_only=True)

    def _handle(self, token: Token) -> None:
        name = token.text
        if name[0] not in "\\{}$":
            if not self.silent:
                self.pieces.say(_SPOKEN.get(name, name), token.span)
        elif name in ("\\begin", "\\end"):
            self._environment(token)
        elif name in ("{", "\\begingroup"):
            self.table.open_group()
        elif name in ("}", "\\endgroup"):
            self.table.close_group()
        elif name[0] == "\\" and self._file_command(token):
            pass
        elif self.silent:
            return
        elif name == "$":
            display = self.stream.accept("$", blanks=False)
            self._formula(token, "$$" if display else "$", display)
        else:
            self._command(token)

    def _formula(self, opening: Token, closing: str, display: bool) -> None:
        self.reading.reached = opening.span
        self.pieces.add(read_formula(self.expander, opening, closing, display=display))

    def _command(self, token: Token) -> None:
        name, stream = token.text, self.stream
        if name in ("\\[", "\\("):
            self._formula(token, "\\]" if name == "\\[" else "\\)", name == "\\[")
        elif name == "\\ensuremath":
            inside = self.reading.expander(iter(stream.argument()))
            self.pieces.add(read_formula(inside, token, "", display=False))
        elif name == PARAGRAPH:
            self.pieces.break_paragraph(token.span)
        elif name in _SPOKEN:
            if name == "\\\\" and stream.peek(blanks=False) == "[":
                stream.optional()
            self.pieces.say(_SPOKEN[name], token.span)
        elif name in _ACCENTS:
            letter = unicodedata.normalize("NFC", stream.name() + _ACCENTS[name])
            self.pieces.say(letter, token.span)
        elif name in _REFERENCES:
            stream.accept("*")
            self.pieces.say(f"({stream.name()})", token.span)
        elif name in _SILENT_ARGUMENTS:
            stream.accept("*")
            self._skip_arguments(name)
        else:
            self._structure(token)

    def _structure(self, token: Token) -> None:
        name, span = token.text, token.span
        if name in _HEADINGS or (name == "\\part" and not self.pieces.list_depth):
            self.stream.accept("*")
            self._options()
            title = self._title(self.stream.argument())
            level = _HEADINGS.get(name, -1)
            self.pieces.add(Boundary("heading", span, level, title, roles.role_of(title)))
        elif name in _ITEMS:
            mark = self._options()
            title = mark if name == "\\item" else ""
            self.pieces.add(Boundary("item", span, max(self.pieces.list_depth, 1), title))
        elif name in ("\\frametitle", "\\framesubtitle"):
            self._options()
            self.stream.argument()
        elif name in ("\\frame", "\\framebreak"):
            self.pieces.add(Boundary("slide", span))
        elif name == "\\only":
            self.stream.optional("<", ">")
        elif name in ("\\footnote", "\\caption"):
            self._options()
            self.pieces.say(" ", span)
        elif (role := roles.role_of(name[1:].removeprefix("titled"))) in ("problem", "solution"):
            self._options()
            title = self._title(self.stream.argument()) if self._short_title_follows(role) else ""
            self.pieces.add(Boundary("label", span, title=title, role=role))

    def _short_title_follows(self, role: str) -> bool:
        """Whether the group ahead is a problem's title, and not its text."""
        if role != "problem" or self.stream.peek(blanks=False) != "{":
            return False
        opening = self.stream.take()
        assert opening is not None
        group = self.stream.short_group()
        self.stream.put_back([opening, *group])
        return 0 < len(group) < 30 and all(token.text != "$" for token in group)

    def _options(self) -> str:
        """Read an overlay and an optional argument, and return the words of the latter."""
        if self.stream.peek(blanks=False) == "<":
            self.stream.optional("<", ">")
        return self._title(self.stream.optional() or [])

    def _skip_arguments(self, name: str) -> None:
        while self._options():
            pass
        for _ in range(_SILENT_ARGUMENTS.get(name, 0)):
            self.stream.argument()

    def _title(self, tokens: list[Token]) -> str:
        expander = self.reading.expander(iter(tokens))
        kept, in_math = [], False
        for token in iter(expander.next, None):
            in_math ^= token.text == "$"
            if token.text == "\\label":
                expander.stream.argument()
            elif in_math or token.text[0] not in "\\{}~":
                kept.append(token)
            elif token.text in _SPOKEN:
                kept.append(token._replace(text=_SPOKEN[token.text]))
        return " ".join(spell(kept).split())

    def _environment(self, token: Token) -> None:
        name, begins = self.stream.name(), token.text == "\\begin"
        plain = name.rstrip("*")
        if name == "document":
            self.project.in_preamble = False
            if self.macros_only or not begins:
                self.stream.close()
        elif self.silent:
            return
        elif plain in DISPLAYS:
            if begins:
                self._formula(token, name, plain != "math")
        elif plain in _PICTURES:
            while begins and (skipped := self.stream.take()):
                begins = not (skipped.text == "\\end" and self.stream.name() == name)
        elif begins:
            self.table.open_group()
            self._begin(token, name)
        else:
            self._end(token, name)
            self.table.close_group()

    def _role(self, name: str) -> str:
        return roles.role_of(self.table.theorems.get(name, "")) or roles.environment_role(name)

    def _begin(self, token: Token, name: str) -> None:
        role, own = self._role(name), self.table.macros.get(f"\\begin{{{name}}}")
        if own and not role:
            self.expander.call(token, own)
        elif role:
            title = self._options()
            for _ in range(sum(each.kind == "group" for each in own.parameters) if own else 0):
                title = self._title(self.stream.argument())
            self.pieces.list_depth += role == "list"
            self.pieces.add(Boundary("begin", token.span, title=title, role=role))
        elif name.endswith("frame") or name == "slide":
            self._options()
            title = self._title(self.stream.argument()) if self.stream.peek() == "{" else ""
            self.pieces.add(Boundary("slide", token.span, title=title))
        else:
            self._skip_arguments(name.rstrip("*"))
            self.pieces.say(" ", token.span)

    def _end(self, token: Token, name: str) -> None:
        if role := self._role(name):
            self.pieces.list_depth = max(self.pieces.list_depth - (role == "list"), 0)
            self.pieces.add(Boundary("end", token.span, role=role))
        elif own := self.table.macros.get(f"\\end{{{name}}}"):
            self.expander.call(token, own)

    def _file_command(self, token: Token) -> bool:
        name, stream = token.text, self.stream
        if name in _INPUTS:
            self._include(self._file_name(), token, optional=name == "\\@optionalinput")
        elif name in _IMPORTS:
            stream.accept("*")
            self._include(str(Path(self._file_name()) / self._file_name()), token)
        elif name in _PACKAGES:
            stream.optional()
            for package in self._file_name().split(","):
                self._load(package.strip(), ".sty", token)
        elif name in _CLASSES:
            options, document_class = spell(stream.optional() or ()), stream.name()
            if document_class == "subfiles":
                self.read_root(options, token)
            self._load(document_class, ".cls", token)
            # A fragment may name a class and still have no document environment.
            if name == "\\documentclass" and re.search(r"\\begin *\{document\}", self.text.content):
                self.has_class = self.project.in_preamble = True
        elif name == "\\IfFileExists":
            wanted, found, missing = self._file_name(), stream.argument(), stream.argument()
            try:
                self._find(wanted)
            except SourceError:
                found = missing
            stream.put_back(found)
        elif name == "\\endinput":
            stream.close()
        else:
            return False
        return True

    def _file_name(self) -> str:
        tokens = self.stream.argument() if self.stream.peek() == "{" else self._bare_name()
        expander = self.reading.expander(iter(tokens))
        return "".join(token.text for token in iter(expander.next, None)).strip(' "')

    def _bare_name(self) -> list[Token]:
        tokens = list(filter(None, [self.stream.single()]))
        while self.stream.peek(blanks=False)[:1] not in ("", " ", "\\", "}"):
            tokens += filter(None, [self.stream.take()])
        return tokens

    def _load(self, name: str, suffix: str, token: Token) -> None:
        if name + suffix not in self.project.packages:
            self.project.packages.add(name + suffix)
            self.table.macros.update(packages.package(name))
            if not packages.is_known(name):
                self._include(name + suffix, token, macros_only=True, optional=True)

    def _include(
        self, name: str, token: Token, *, macros_only: bool = False, optional: bool = False
    ) -> None:
        if includes.is_picture(name):
            return
        project = self.project
        self.reading.budget.spend(100)
        try:
            path = self._find(name)
            optional = False
            if fault := self._refusal(path):
                if not macros_only:
                    self.pieces.add(Unreadable(fault, token.span))
                return
            typed = load(path, limits.FILE_BYTES)
        except SourceError as error:
            if not optional:
                reason = f"{name} was not read: {error}"
                self.reading.warnings.append(Unreadable(reason, token.span))
            return
        self.reading.budget.spend(len(typed) // 10)
        macros_only = macros_only or self.macros_only
        if not macros_only:
            self.reading.included.append(str(path))
        project.files_read += 1
        project.open_files.append(path.resolve())
        _File(project, self.reading.open(typed, str(path)), macros_only).read()
        project.open_files.pop()

    def _find(self, name: str) -> Path:
        # A chapter checked alone names files as its main file, one folder up, would.
        main = self.project.folder
        return includes.find_source(name, (main, Path(self.text.file).parent, main / ".."))

    def _refusal(self, path: Path) -> str | None:
        if self.project.files_read >= limits.INCLUDED_FILES:
            raise limits.ExhaustedError(
                f"the document includes more than {limits.INCLUDED_FILES:,} files, "
                "so the rest was not read"
            )
        if path.resolve() in self.project.open_files:
            return f"{path.name} includes itself"
        if len(self.project.open_files) > limits.INCLUDE_DEPTH:
            return f"files are included more than {limits.INCLUDE_DEPTH} deep"
        return None
