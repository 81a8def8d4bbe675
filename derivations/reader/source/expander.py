"""Macro expansion that keeps each token's place."""

from derivations.reader.source import conditionals, limits
from derivations.reader.source.definitions import DEFINERS, FALSE, TRUE, Table
from derivations.reader.source.model import Macro, Parameter, Token, spell
from derivations.reader.source.stream import Stream

_CALL_COST = 4


class Expander:
    """Hands out a stream's tokens with macros expanded, definitions made and branches chosen."""

    def __init__(self, stream: Stream, table: Table) -> None:
        self.stream = stream
        self.table = table
        self.in_math = False
        self.current: Token | None = None
        """The command that was met last: the place of a LimitError."""
        self._open_conditionals = 0
        self._made = 0
        self._furthest = (0, 0)

    def next(self) -> Token | None:
        while token := self.stream.take():
            if token.text[0] != "\\" and token.text.isascii():
                return token
            self.current = token
            macro = self.table.macros.get(token.text)
            if macro and not macro.alias:
                self.call(token, macro)
                continue
            if macro:
                token = Token(macro.body[0], token.span, token.macro or token.text)
            if not self._obey(token):
                return token
        return None

    def call(self, token: Token, macro: Macro) -> None:
        """Read the arguments of the macro named by `token`, and put its body in their place."""
        arguments = [self._argument(parameter, token) for parameter in macro.parameters]
        span, name = token.span, token.macro or token.text
        if arguments and self.stream.last:
            span = span.through(self.stream.last)
        made: list[Token] = []
        for text in macro.body:
            if text[0] != "#" or len(text) == 1:
                made.append(Token(text, span, name))
            elif int(text[1:]) <= len(arguments):
                made += arguments[int(text[1:]) - 1]
                if len(made) > limits.MACRO_TOKENS:
                    break
        self._count(token, len(made) + _CALL_COST)
        self.stream.budget.spend(_CALL_COST)
        self.stream.put_back(made)

    def _count(self, call: Token, tokens: int) -> None:
        """Charge an expansion to the last call that the author typed."""
        place = (call.span.line, call.span.start)
        if place > self._furthest:
            self._furthest, self._made = place, 0
        self._made += tokens
        if self._made > limits.MACRO_TOKENS:
            self._made = 0
            self.stream.drop_expansion()
            name = call.macro or call.text
            # Forgetting it keeps each further use from costing as much again.
            self.table.macros.pop(name, None)
            raise limits.LimitError(
                f"the macro {name} expands to more than {limits.MACRO_TOKENS:,} tokens; "
                "does it call itself?"
            )

    def _argument(self, parameter: Parameter, call: Token) -> list[Token]:
        found: list[Token] | None = None
        default = parameter.default
        if parameter.kind == "group":
            found = self.stream.argument()
        elif parameter.kind == "until":
            found = self.stream.until(*parameter.delimiters)
        elif parameter.kind == "flag":
            default = (TRUE if self.stream.accept(parameter.delimiters[0]) else FALSE,)
        elif len(parameter.delimiters) == 1:
            found = self.stream.argument() if self.stream.accept(*parameter.delimiters) else None
        elif parameter.delimiters[0] != "<" or self.stream.peek(blanks=False) == "<":
            found = self.stream.optional(*parameter.delimiters)
        if found is None:
            return [Token(text, call.span, call.macro or call.text) for text in default]
        return found

    def _obey(self, token: Token) -> bool:
        """Carry out a definition or a conditional; False if `token` is neither."""
        name, stream = token.text, self.stream
        if definer := DEFINERS.get(name):
            definer(stream, self.table, name)
        elif name == "\\csname":
            made = "\\" + spell(stream.until("\\endcsname")).strip()
            stream.put_back([Token(made, token.span, token.macro or name)])
        elif name in ("\\else", "\\or", "\\fi"):
            if self._open_conditionals:
                self._open_conditionals -= 1
                if name != "\\fi":
                    conditionals.skip_branch(stream, self.table, to_else=False)
        elif not name.startswith(("\\if", "\\If", "\\@if")):
            return False
        elif conditionals.is_chooser(name):
            branch = conditionals.choose(name, stream, self.table)
            stream.put_back(branch or [])
            return branch is not None
        elif conditionals.opens_conditional(name):
            # An undecided test takes its first branch and stays in the formula, which is then
            # not understood: better than a verdict on a formula that the author never saw.
            holds = conditionals.decide(name, stream, self.table, self.in_math)
            if holds is not False or conditionals.skip_branch(stream, self.table, to_else=True):
                self._open_conditionals += 1
            return holds is not None
        else:
            return False
        return True
