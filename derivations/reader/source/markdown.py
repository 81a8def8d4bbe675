"""The structure of Markdown as people write it for Jekyll, Jupyter, GitHub, MyST and Pandoc.

A CommonMark parser gives no columns for inline text and lets emphasis cut through formulas, so
this is one scan from left to right.
"""

import html
import re

from derivations.reader.source import limits, roles
from derivations.reader.source.definitions import DEFINERS
from derivations.reader.source.escapes import arrows_are_accents, math_tokens
from derivations.reader.source.formulas import DISPLAYS, read_formula
from derivations.reader.source.lexer import lex
from derivations.reader.source.model import Boundary, Token, Unreadable
from derivations.reader.source.reading import Reading
from derivations.reader.source.text import Text

_ENVIRONMENTS = "|".join([*DISPLAYS, "aligned", "split", "gathered"])
_DEFINERS = "|".join(name[1:] for name in DEFINERS)
_MARK = re.compile(
    rf"""(?P<blank>\n(?:[ >]*\n)++)
    |^[ >]*(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}})(?P<info>[^\n]*)
    |^[ ]{{0,3}}(?P<rule>[-*_](?:[ ]?[-*_]){{2,}}+|={{3,}})[ ]*$
    |^[ >]*(?P<heading>\#{{1,6}})[ ](?P<title>[^\n]*)
    |^(?P<underlined>\w[^\n$]{{0,200}})\n(?P<underline>={{3,}}|-{{4,}})[ ]*$
    |^(?P<indent>[ >]*)(?P<item>[-*+]|\d{{1,3}}[.)])[ ]
    |^(?P<indented>[ ]{{4}})(?=[ ]*[^ \n$\\>])
    |^(?P<quote>[ ]*>[ >]*)
    |(?P<comment><!--)
    |(?P<raw><(?P<tag>pre|code|script|style)\b|\{{%-?[ ]*(?P<block>highlight|comment)\b)
    |(?P<dropped>\{{%[^%]{{0,2000}}%\}}|\{{\{{[^{{}}\n$]{{0,200}}\}}\}}|\{{:[^{{}}\n]{{0,200}}\}}
        |</?[A-Za-z][A-Za-z0-9]*(?:[ ][^<>\n$]{{0,500}})?/?>|!\[[^\[\]\n$]{{0,500}}\]
        |(?<=\])\([^()\s]{{0,500}}\)|https?://[^\s<>)]+|^:\w+:(?=`)|^:::[^\n]*)
    |(?P<role>\$`|\{{math\}}`)
    |(?P<code>`+)
    |(?P<dollars>\$\$?)
    |(?P<bracket>\\\\?[(\[])
    |(?P<environment>\\\\?begin\{{(?P<name>(?:{_ENVIRONMENTS})\*?)\}})
    |(?P<definition>\\(?:{_DEFINERS})(?![A-Za-z]))
    |\\(?P<escaped>[$`\\<])""",
    re.MULTILINE | re.VERBOSE,
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=[\w#\"-]+ *[:=])(?s:.*?)\n(?:\1|\.\.\.) *(?=\n|\Z)")
_EMPHASIS = re.compile(
    r"\*{2,}|(?<![\w*])\*(?=\S)|(?<=\S)\*(?![\w*])|(?<![\w}])_+|(?<!_)_+(?![\w{\\])"
)
# As in CommonMark. Left to itself, html.unescape raises on a number of thousands of digits.
_ENTITY = re.compile(r"&#?\w{1,32};")
_LINE_END = re.compile(r"[ .,;]*(?:$|<!--|%|\{#|\(\S+\) *$)", re.MULTILINE)
_NEXT_DOLLAR = re.compile(r"\\[^\n]|(?P<dollar>\$)|(?P<stop>\n[ >]*\n)")
# A formula does not run over a heading, a fence or a paragraph of words.
_BREAK = r"\n(?:#{1,6} |```|[ >]*\n[ >]*[A-Za-z]{2,},? [A-Za-z]+ [A-Za-z]+)"
_NOT_MATH = re.compile(
    r"<!--(?P<comment>[^\n]{0,500}?)-->|\{%-? *(?:end)?raw *-?%\}|^ *:\w+:.*", re.M
)
_MATH_FENCES = ("math", "{math}", "{=latex}", "{=tex}", "katex")


def read_markdown(reading: Reading, text: Text) -> None:
    _Scanner(reading, text).read()


class _Scanner:
    def __init__(self, reading: Reading, text: Text) -> None:
        self.reading = reading
        self.pieces = reading.pieces
        self.text = text
        self.content = text.content
        self.arrow_accents = arrows_are_accents(self.content)
        self.indents: list[int] = []
        self.single_dollars = False
        self.open_directives = 0

    def read(self) -> None:
        front_matter = _FRONT_MATTER.match(self.content)
        position = front_matter.end() if front_matter else 0
        while match := _MARK.search(self.content, position):
            self.reading.budget.spend(10)
            self._say(position, match.start())
            position = min(self._block(match) or self._inline(match), len(self.content))
        self._say(position, len(self.content))
        self.pieces.break_paragraph(self.text.span(position, position))

    def _say(self, start: int, end: int) -> None:
        if start < end:
            words = _EMPHASIS.sub("", self.content[start:end])
            words = _ENTITY.sub(lambda entity: html.unescape(entity[0]), words)
            self.pieces.say(re.sub(r"\s", " ", words), self.text.span(start, end))

    def _block(self, match: re.Match[str]) -> int | None:
        """Read a mark that belongs to whole lines, and return where to go on."""
        span = self.text.span(*match.span())
        if match["blank"]:
            self.pieces.break_paragraph(span)
            if self.content[match.end() : match.end() + 1].isalpha():
                self.indents.clear()
        elif match["fence"]:
            return self._fence(match)
        elif match["rule"]:
            self.pieces.add(Boundary("slide", span))
        elif match["heading"] or match["underlined"]:
            level = len(match["heading"] or "") or (1 if "=" in match["underline"] else 2)
            title = _EMPHASIS.sub("", match["title"] or match["underlined"] or "").strip(" #")
            self.pieces.add(Boundary("heading", span, level, title, roles.role_of(title)))
            self.indents.clear()
        elif match["item"]:
            indent = len(match["indent"])
            while self.indents and self.indents[-1] >= indent:
                self.indents.pop()
            self.indents.append(indent)
            self.pieces.add(Boundary("item", span, len(self.indents), match["item"]))
        elif match["indented"]:
            return self._indented(match)
        else:
            return None
        return match.end()

    def _indented(self, match: re.Match[str]) -> int:
        """Skip indented code, which follows a blank line and is not in a list."""
        start = match.start()
        if self.indents or self.content[max(start - 2, 0) : start].strip("\n"):
            return match.end()
        code = re.compile(r"(?: {4}[^\n]*(?:\n|\Z))++").match(self.content, start)
        # Admonitions indent their prose too.
        if code is None or self._has_math(*code.span()):
            return match.end()
        return code.end()

    def _fence(self, match: re.Match[str]) -> int:
        fence, info = match["fence"], match["info"].strip()
        is_theorem = info[:1] == "{" and roles.role_of(info[1:])
        if is_theorem or re.match(r"\{(?!math|code|eval|raw|r\b|python|julia)[a-z:-]+\}", info):
            self._directive(match, info)
            return match.end()
        closing = re.compile(rf"^[ >]*{fence}+ *$", re.MULTILINE).search(self.content, match.end())
        if not info and self.open_directives:
            self.open_directives -= 1
            return match.end()
        end, after = closing.span() if closing else (len(self.content),) * 2
        if info.partition(" ")[0] in _MATH_FENCES:
            self._formula(match, match.end(), end, display=True)
        # Slide tools use a bare row of tildes as a pause, and code seldom holds formulas.
        elif fence[0] == "~" and not info and (not closing or self._has_math(match.end(), end)):
            return match.end()
        return after

    def _directive(self, match: re.Match[str], info: str) -> None:
        """Open a MyST directive or a bookdown theorem, whose content is Markdown."""
        self.open_directives += 1
        name, _, title = info[1:].partition("}")
        if role := roles.role_of(name.partition(",")[0].rpartition(":")[2]):
            span = self.text.span(*match.span())
            self.pieces.add(Boundary("label", span, title=title.strip(), role=role))

    def _has_math(self, start: int, end: int) -> bool:
        formula = re.compile(r"\$\$|\$[^\s$](?:[^$\n]*[^\s$])?\$(?!\w)")
        return formula.search(self.content, start, end) is not None

    def _inline(self, match: re.Match[str]) -> int:
        start, after = match.span()
        if match["comment"]:
            end = self._find("-->", after)
            self.reading.comment(self.content[after:end], self.text.span(after, end))
            return end + 3
        if match["raw"]:
            closing = f"</{match['tag']}>" if match["tag"] else f"end{match['block']} %}}"
            return self._find(closing, after) + len(closing)
        if match["role"] or match["code"]:
            return self._code(match)
        if match["definition"]:
            return self._definition(start)
        if match["dollars"] == "$":
            return self._single_dollar(match)
        if match["dollars"] or match["bracket"] or match["environment"]:
            return self._delimited(match)
        if match["escaped"]:
            self._say(start + 1, after)
        return after

    def _find(self, closing: str, start: int) -> int:
        found = self.content.find(closing, start)
        return found if found >= 0 else len(self.content)

    def _code(self, match: re.Match[str]) -> int:
        ticks = len(match["code"] or "`")
        closer = re.compile(rf"(?<!`)`{{{ticks}}}(?!`)|(\n *\n)")
        closing = closer.search(self.content, match.end(), match.end() + 2000)
        if closing is None or closing[1]:
            return match.end()
        if match["role"]:
            self._formula(match, match.end(), closing.start(), display=False)
            return closing.end() + (match["role"] == "$`")
        return closing.end()

    def _definition(self, start: int) -> int:
        """Read a macro that is defined outside any formula, as Pandoc allows."""
        self.reading.budget.spend(100)
        stop = re.compile(r"\n *\n|\Z").search(self.content, start, start + 5000)
        content = self.content[start : stop.start() if stop else start + 5000]
        stream = self.reading.expander(lex(self.text, start, content)).stream
        command = stream.take()
        assert command is not None
        try:
            if command.text in DEFINERS:
                DEFINERS[command.text](stream, self.reading.table, command.text)
        except limits.LimitError:
            return start + len(command.text)
        last = stream.last or command.span
        return max(self.text.offset(last) + last.end - last.start, start + 1)

    def _single_dollar(self, match: re.Match[str]) -> int:
        start = match.end()
        end = self._closing_dollar(start)
        if end is None or self._is_price(start, end):
            self._say(match.start(), start)
            return start
        self.single_dollars = True
        self._formula(match, start, end, display=False)
        return end + 1

    def _closing_dollar(self, start: int) -> int | None:
        """The next dollar of the paragraph that is not inside the formula's own `\\text`."""
        dollars = 0
        for found in _NEXT_DOLLAR.finditer(self.content, start):
            if found["stop"] or dollars > 8:
                break
            if found["dollar"]:
                body = self.content[start : found.start()]
                if "\\text" not in body or body.count("{") <= body.count("}"):
                    return found.start()
                dollars += 1
        first = self.content.find("$", start, found.start()) if dollars else -1
        return first if first >= 0 else None

    def _is_price(self, start: int, end: int) -> bool:
        body, after = self.content[start:end], self.content[end + 1 : end + 2]
        if not body.strip() or (body[0].isdigit() and after.isdigit()):
            return True
        if body == body.strip() and not after.isdigit():
            return False
        # Jupyter allows blanks inside the dollars, so only words give a price away.
        wordy = re.search(r"(?<!\S)(?:[A-Za-z]{3,}|or|to|a|is)(?!\S)|[.,;] $", body) is not None
        return wordy and not re.search(r"\\[A-Za-z]|[=^_<>]", body)

    def _delimited(self, match: re.Match[str]) -> int:
        opening, (start, after) = match[0], match.span()
        closing = opening.replace("begin", "end").replace("(", ")").replace("[", "]")
        stop = "" if opening == "$$" else f"|{re.escape(opening)}"
        ahead = re.compile(f"({re.escape(closing)})|{_BREAK}{stop}").search(self.content, after)
        if ahead is None or not ahead[1]:
            if not match["bracket"]:
                reason = f"this formula is never closed: {closing} is missing"
                self.pieces.add(Unreadable(reason, self.text.span(start, after)))
            return after
        end, body = ahead.start(), self.content[after : ahead.start()]
        if match["environment"]:
            self._formula(match, start, ahead.end(), display=True)
        elif opening.endswith("[") and not re.search(r"[\\=<>^_+]", body):
            self._say(after, end)  # escaped brackets, as around a citation
        else:
            display = opening.endswith("[") or (opening == "$$" and self._stands_out(match, end))
            self._formula(match, after, end, display=display)
        return ahead.end()

    def _stands_out(self, match: re.Match[str], end: int) -> bool:
        """Whether `$$` opens a display; kramdown uses it within sentences too."""
        start, body = match.start(), self.content[match.end() : end]
        before = self.content[max(self.text.line_start(start), start - 80) : start]
        alone = not before.strip(" >") and _LINE_END.match(self.content, end + 2) is not None
        return alone or self.single_dollars or body.startswith("\n") or "\\begin{al" in body

    def _formula(self, match: re.Match[str], start: int, end: int, *, display: bool) -> None:
        opening = Token(match[0], self.text.span(*match.span()))
        self.reading.reached = opening.span
        if end - start > 20 * limits.FORMULA_TOKENS:
            self.pieces.add(Unreadable(limits.TOO_LONG, opening.span))
            return
        content = self._masked(start, end)
        tokens = math_tokens(self.text, start, content, arrow_accents=self.arrow_accents)
        self.pieces.add(read_formula(self.reading.expander(tokens), opening, "", display=display))

    def _masked(self, start: int, end: int) -> str:
        """A formula's text, with blanks in place of the Markdown inside it."""

        def blank(found: re.Match[str]) -> str:
            if found.lastgroup == "comment":
                place = self.text.span(start + found.start(1), start + found.end(1))
                self.reading.comment(found[1], place)
            return " " * len(found[0])

        content = _NOT_MATH.sub(blank, self.content[start:end])
        line_start = self.text.line_start(start)
        quote = re.compile(r"(?: {0,20}>){1,20}").match(self.content, line_start, start)
        if quote:
            content = re.sub(rf"(?<=\n)(?: *>){{1,{quote[0].count('>')}}}", blank, content)
        return content
