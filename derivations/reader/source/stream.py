"""Tokens before expansion, and the ways in which TeX takes arguments from them."""

from collections.abc import Callable, Iterator, Sequence

from derivations.reader.source import limits
from derivations.reader.source.lexer import PARAGRAPH, is_word, letters, lex
from derivations.reader.source.model import Span, Token, spell
from derivations.reader.source.text import Text

_SHORT = 60


class Stream:
    """Tokens from a text, in front of which others can be put back."""

    def __init__(
        self, tokens: Iterator[Token], budget: limits.Budget, on_comment: Callable[[Token], None]
    ) -> None:
        self._tokens = tokens
        self.budget = budget
        self._on_comment = on_comment
        self._pending: list[Token] = []
        self.text: Text | None = None
        """The file that is being read, if the tokens are all of it."""
        self.last: Span | None = None
        """The place of the token that was taken last."""

    def within(self, tokens: Sequence[Token]) -> "Stream":
        """A stream of `tokens` alone."""
        return Stream(iter(tokens), self.budget, self._on_comment)

    def take(self) -> Token | None:
        if self._pending:
            token = self._pending.pop()
            self.last = token.span
            return token
        for token in self._tokens:
            self.budget.spend(1)
            if token.text[0] != "%":
                self.last = token.span
                return token
            self._on_comment(token)
        return None

    def put_back(self, tokens: Sequence[Token]) -> None:
        self.budget.spend(len(tokens))
        self._pending.extend(reversed(tokens))

    def drop_expansion(self) -> None:
        """Forget what macros have made and nobody has read yet."""
        self._pending = [token for token in self._pending if token.macro is None]

    def skip_to(self, mark: str) -> bool:
        """Jump to where `mark` is next typed, if that is far: making tokens on the way is slow."""
        if self.text is None or self.last is None:
            return False
        start = self.text.offset(self.last)
        end = self.text.content.find(mark, start)
        if end - start < limits.FORMULA_TOKENS:
            return False
        self._pending, self._tokens = [], lex(self.text, end, self.text.content[end:])
        return True

    def close(self) -> None:
        self._pending, self._tokens = [], iter(())

    def peek(self, *, blanks: bool = True) -> str:
        """The text of the next token, looking past a blank if `blanks`; empty at the end."""
        if self._pending and self._pending[-1].text != " ":
            return self._pending[-1].text
        last, seen = self.last, []
        while token := self.take():
            seen.append(token)
            if token.text != " " or not blanks:
                break
        self._pending.extend(reversed(seen))
        self.last = last
        return token.text if token else ""

    def single(self) -> Token | None:
        """The next token that is not a blank; one letter of a word."""
        while (token := self.take()) and token.text == " ":
            pass
        if token and is_word(token):
            self.put_back(letters(token))
            return self.take()
        return token

    def accept(self, text: str, *, blanks: bool = True) -> bool:
        if self.peek(blanks=blanks) != text:
            return False
        self.single()
        return True

    def argument(self) -> list[Token]:
        """A group without its braces, or one token."""
        if self.peek() in ("}", PARAGRAPH) or (token := self.single()) is None:
            return []
        return self.until("}") if token.text == "{" else [token]

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        if not self.accept(opening):
            return None
        return self.until(closing, nests=opening if opening == "(" else None)

    def short_group(self) -> list[Token]:
        """The rest of a group with its brace; nothing if it is long or never closed."""
        try:
            return self.until("}", keep=True, limit=_SHORT)
        except limits.LimitError:
            return []

    def name(self) -> str:
        return spell(self.argument()).strip()

    def until(
        self,
        *ending: str,
        nests: str | None = None,
        keep: bool = False,
        limit: int = limits.MACRO_TOKENS,
    ) -> list[Token]:
        """The tokens before `ending`, which is taken too and counts only outside braces.

        When it never comes, the tokens are left to be read and LimitError is raised.
        """
        found: list[Token] = []
        depth = 0
        while len(found) <= limit and (token := self.take()):
            if ending[-1].isalpha() and is_word(token):
                self.put_back(letters(token))
                continue
            found.append(token)
            text = token.text
            if depth == 0 and text == ending[-1]:
                if tuple(each.text for each in found[-len(ending) :]) == ending:
                    return found if keep else found[: -len(ending)]
            elif text in ("{", nests):
                depth += 1
            elif text == "}" or (nests and text == ending[-1]):
                depth -= 1
            if depth < 0 or (text == PARAGRAPH and ending != ("}",) and depth == 0):
                break
        self.put_back(found)
        raise limits.LimitError(f"an argument is never closed: `{''.join(ending)}` is missing")
