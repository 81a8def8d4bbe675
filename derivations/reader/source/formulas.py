"""Collects the tokens of one formula, up to its closing delimiter."""

import re
from string import ascii_letters, digits

from derivations.reader.source import limits, overlays
from derivations.reader.source.expander import Expander
from derivations.reader.source.lexer import PARAGRAPH, is_word, letters, words
from derivations.reader.source.model import Formula, Token, Unreadable, is_control_word, spell
from derivations.reader.source.unicode import as_latex

# The number of arguments that lay each display out.
DISPLAYS = {
    **dict.fromkeys(("equation", "align", "gather", "multline", "flalign", "eqnarray"), 0),
    **dict.fromkeys(("displaymath", "math", "dmath", "darray", "subeqnarray"), 0),
    **dict.fromkeys(("alignat", "xalignat", "xxalignat", "IEEEeqnarray", "empheq"), 1),
}
_TEXT = frozenset(
    words(r"\text\textrm\textit\textbf\textsf\texttt\textnormal\mbox\hbox\intertext\shortintertext")
)
_ARITY = {
    **dict.fromkeys(words(r"\frac\dfrac\tfrac\cfrac\binom\overset\underset\stackrel"), 2),
    **dict.fromkeys(
        words(
            r"\hat\bar\tilde\vec\dot\ddot\check\widehat\widetilde\overline\underline\sqrt\mathbf"
            r"\boldsymbol\bm\pmb\mathrm\mathcal\mathbb\underbrace\overbrace\boxed\operatorname"
        ),
        1,
    ),
}
# The number of arguments that come before a box's content.
_BOXES = {r"\scalebox": 1, r"\raisebox": 1, r"\adjustbox": 1, r"\resizebox": 2}
_MATH_SHIFTS = ("$", "\\(", "\\)")
_OPENING = frozenset(("{", "(", "[", "\\{", "\\begin"))
_CLOSING = frozenset(("}", ")", "]", "\\}", "\\end"))
_PLAIN = frozenset(ascii_letters + digits + "+-=^_,.&|/'")
_STANDARD = re.compile("[pbBvV]?matrix|cases")  # redefined for their spacing alone
_NEVER_INSIDE = frozenset((PARAGRAPH, "\\item", "\\section", "\\subsection", "\\chapter"))


def read_formula(
    expander: Expander, opening: Token, closing: str, *, display: bool
) -> Formula | Unreadable:
    """Read up to `closing`: a delimiter, an environment's name, or empty for the stream's end."""
    expander.stream.budget.spend(10)
    collector = _Collector(expander, opening, closing)
    expander.in_math = True
    if collector.environment:
        collector.read_layout(collector.environment)
    collector.read()
    expander.in_math = False
    if collector.fault:
        return Unreadable(collector.fault, opening.span)
    display = display or collector.layout not in ("", "math")
    return Formula(collector.trimmed(), opening.span, display, collector.layout)


class _Collector:
    def __init__(self, expander: Expander, opening: Token, closing: str) -> None:
        self.typed = opening.macro is None
        self.expander = expander
        self.stream = expander.stream
        self.closing = closing
        self.environment = closing.rstrip("*") if closing[:1].isalpha() else ""
        self.closing_mark = f"\\end{{{closing}}}" if self.environment else closing
        self.layout = ""
        self.tokens: list[Token] = []
        self.fault = ""
        self.braces = 0
        self.nesting = 0
        self.environments: list[str] = []
        self.text_from: int | None = None
        """The brace depth outside the `\\text` that is being read."""
        self.math_in_text = False
        self.has_overlays = False

    def read_layout(self, environment: str) -> None:
        self.layout = environment
        try:
            if environment in ("IEEEeqnarray", "empheq", "dmath"):
                self.stream.optional()
            for _ in range(DISPLAYS[environment]):
                self.stream.argument()
        except limits.LimitError as error:
            self.fault = str(error)

    def read(self) -> None:
        while True:
            try:
                token = self.expander.next()
                if token and token.text in _PLAIN:
                    self._keep(token)
                    continue
                if token is None or self._interrupts(token):
                    self._unclosed()
                    return
                if token.text in ("\\begin", "\\end") and self._expand_environment(token):
                    continue
                if self._closes(token):
                    return
                if not self.fault:
                    self._add(token)
            except limits.LimitError as error:
                self.fault = self.fault or str(error)

    def trimmed(self) -> tuple[Token, ...]:
        if self.has_overlays:
            self.tokens = overlays.last_slide(self.tokens)
        blank_end = bool(self.tokens) and self.tokens[-1].text == " "
        return tuple(self.tokens[:-1] if blank_end else self.tokens)

    def _unclosed(self) -> None:
        if self.closing and not self.fault:
            self.fault = f"this formula is never closed: {self.closing_mark} is missing"

    def _interrupts(self, token: Token) -> bool:
        """Whether the text has plainly moved on, so that the formula was left open."""
        if token.text not in _NEVER_INSIDE or not self.closing:
            return False
        # A blank line in a display is an error that TeX recovers from, and authors leave it in.
        if token.text == PARAGRAPH and (self.environment or self.closing == "\\]"):
            return False
        self.stream.put_back([token])
        return True

    def _closes(self, token: Token) -> bool:
        text = token.text
        if text == "$" and self.closing in ("$", "$$"):
            if self.text_from is not None or (self.braces > 0 and self._inside_box()):
                return False
            return self.closing == "$" or self.stream.accept("$", blanks=False)
        if text in ("\\begin", "\\end"):
            return self._environment_closes(token)
        return text == self.closing and not self.environment and self.text_from is None

    def _inside_box(self) -> bool:
        """Whether a `$` within braces switches mode inside a box, as in `\\rlap{$x$}`."""
        if self.math_in_text:
            self.math_in_text = False
            return True
        self.math_in_text = not self.fault and self.tokens[-1].text == "{"
        return self.math_in_text

    def _name_ahead(self) -> tuple[str, list[Token]]:
        """Take an environment's name, and give it with all the tokens that spell it."""
        marks = [*filter(None, [self.stream.single()])] if self.stream.peek() == "{" else []
        marks += self.stream.until("}", keep=True) if marks else []
        return spell(marks[1:-1]).strip(), marks

    def _expand_environment(self, token: Token) -> bool:
        """Expand an environment that is the author's, or drop a display's marks within dollars."""
        name, marks = self._name_ahead()
        is_display = name.rstrip("*") in DISPLAYS
        if is_display and not self.closing:
            if token.text == "\\begin":
                if self.layout:
                    self._keep(token._replace(text="\\\\"))
                self.read_layout(name.rstrip("*"))
            return True
        own = self.expander.table.macros.get(f"{token.text}{{{name}}}")
        if own and not is_display and not _STANDARD.fullmatch(name):
            self.expander.call(token, own)
            return True
        self.stream.put_back(marks)
        return False

    def _environment_closes(self, token: Token) -> bool:
        name, marks = self._name_ahead()
        if token.text == "\\end" and name == self.closing and name not in self.environments:
            return True
        if token.text == "\\begin":
            self.environments.append(name)
        elif self.environments:
            self.environments.pop()
        elif self.closing:
            self.stream.put_back([token, *marks])
            self._unclosed()
            return True
        self.stream.put_back(marks)
        return False

    def _add(self, token: Token) -> None:
        text = token.text
        if is_word(token):
            self.stream.budget.spend(len(token.text) // 2)
            self.tokens += letters(token)
        elif text in (" ", PARAGRAPH):
            self._add_blank(token)
        elif text in ("\\ensuremath", "\\@plain"):
            self._unwrap(token)
        elif text in _BOXES:
            self._unbox(token)
        elif text == "\\only":
            self.has_overlays = True
            slides = spell(self.stream.optional("<", ">") or ())
            self.stream.put_back(overlays.marked(token, slides, self.stream.argument()))
        elif text.isascii() or self._in_text():
            self.tokens.append(token)
            self._track(text)
        elif text == "√":
            self._root(token)
        else:
            parts = words(as_latex(text))
            name = token.macro or (text if len(parts) > 1 else None)
            self.tokens += [Token(part, token.span, name) for part in parts]
        if len(self.tokens) > limits.FORMULA_TOKENS:
            self._give_up(limits.TOO_LONG)

    def _keep(self, token: Token) -> None:
        if len(self.tokens) < limits.FORMULA_TOKENS:
            self.tokens.append(token)
        elif not self.fault:
            self._give_up(limits.TOO_LONG)

    def _in_text(self) -> bool:
        return self.text_from is not None and not self.math_in_text

    def _add_blank(self, token: Token) -> None:
        before = self.tokens[-1].text if self.tokens else " "
        if before != " " and not is_control_word(before):
            self.tokens.append(token if token.text == " " else token._replace(text=" "))

    def _unwrap(self, token: Token) -> None:
        inside = self.stream.argument()
        if self._in_text() and token.text == "\\ensuremath":
            inside = [token._replace(text="$"), *inside, token._replace(text="$")]
        elif self.tokens and self.tokens[-1].text in ("^", "_"):
            inside = [token._replace(text="{"), *inside, token._replace(text="}")]
        self.stream.put_back(inside)

    def _unbox(self, box: Token) -> None:
        """A box that only scales or moves a formula stands for the formula."""
        self.stream.accept("*")
        self.stream.optional()
        for _ in range(_BOXES[box.text]):
            self.stream.argument()
        self.stream.optional()
        inside = self.stream.argument()
        self.stream.put_back([token for token in inside if token.text not in _MATH_SHIFTS])

    def _root(self, sign: Token) -> None:
        """A typed root sign covers a whole bracket or number, and `\\sqrt` only one token."""
        inside: list[Token] = []
        if self.stream.peek() == "(":
            inside += filter(None, [self.stream.single()])
            inside += self.stream.until(")", nests="(", keep=True)
        else:
            while self.stream.peek(blanks=not inside) in tuple("0123456789."):
                inside += filter(None, [self.stream.single()])
        if inside:
            inside = [Token("{", sign.span, "√"), *inside, Token("}", inside[-1].span, "√")]
        self.stream.put_back([sign._replace(text="\\sqrt"), *inside])

    def _track(self, text: str) -> None:
        self.braces += (text == "{") - (text == "}")
        if text in _OPENING:
            self.nesting += 1
            if self.nesting > limits.NESTING:
                self._give_up(f"brackets are nested more than {limits.NESTING} deep")
        elif text in _CLOSING:
            self.nesting = max(self.nesting - 1, 0)
        if self.text_from is not None:
            if text in ("$", "\\(", "\\)"):
                self.math_in_text = not self.math_in_text
            elif self.braces <= self.text_from:
                self.text_from, self.math_in_text = None, False
        elif text in _TEXT and self.stream.peek() == "{":
            self.text_from = self.braces
        if text in _ARITY:
            self._brace_macros(_ARITY[text])

    def _brace_macros(self, count: int) -> None:
        """Make `\\hat\\w` into `\\hat{\\w}`: TeX takes the argument before it expands it."""
        taken: list[Token] = []
        for remaining in reversed(range(count)):
            ahead = self.stream.peek()
            macro = self.expander.table.macros.get(ahead)
            plain = ahead.isalnum() or (is_control_word(ahead) and not macro)
            is_macro = macro is not None and not macro.parameters and len(macro.body) > 1
            if not (is_macro or (remaining and (ahead == "{" or plain))):
                break
            token = self.stream.single()
            assert token is not None
            if is_macro:
                name = token.macro or token.text
                taken += [Token("{", token.span, name), token, Token("}", token.span, name)]
            elif ahead == "{":
                taken += [token, *self.stream.short_group()]
                if taken[-1].text != "}":
                    break
            else:
                taken.append(token)
        self.stream.put_back(taken)

    def _give_up(self, reason: str) -> None:
        self.fault = reason
        self.text_from, self.braces = None, 0
        if self.typed and self.closing and self.stream.skip_to(self.closing_mark):
            self.environments.clear()
