"""What the words around formulas declare, and what they announce a relation to be."""

from derivations.reader.prose.cues import Cue, cue_of
from derivations.reader.prose.declarations import Declarer

__all__ = ["Cue", "Declarer", "cue_of"]
