"""A document to judged steps."""

from derivations.reader.checking.document import check_pieces

__all__ = ["check_pieces"]
