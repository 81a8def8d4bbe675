"""A syntax tree to a draft term, against what the scope knows of its names."""

from derivations.reader.meaning.interpreter import Interpreter

__all__ = ["Interpreter"]
