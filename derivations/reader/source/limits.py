"""Bounds on what is read, set well above real use."""

FILE_BYTES = 4_000_000
NOTEBOOK_BYTES = 50_000_000  # mostly pictures, which are not read
FORMULA_TOKENS = 10_000
NESTING = 60
MACRO_TOKENS = 100_000  # made by one call, with all the calls inside it
INCLUDE_DEPTH = 20
INCLUDED_FILES = 2_000
DOCUMENT_TOKENS = 2_000_000  # read or made, with all included files

TOO_LONG = f"the formula is longer than {FORMULA_TOKENS:,} tokens; split it"


class LimitError(Exception):
    """A formula or macro is beyond a limit or never closed; reading goes on after it."""


class ExhaustedError(Exception):
    """The document as a whole is beyond its limit; reading stops."""


class Budget:
    """The work left for one document. Counting tokens, not seconds, keeps results repeatable."""

    def __init__(self) -> None:
        self.left = DOCUMENT_TOKENS

    def spend(self, tokens: int) -> None:
        self.left -= tokens
        if self.left < 0:
            raise ExhaustedError(
                f"the document comes to more than {DOCUMENT_TOKENS:,} tokens with its macros and "
                "included files, so the rest was not read; check it in parts"
            )
