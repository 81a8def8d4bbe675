"""The only maker of verdicts."""

from derivations.judge.edits import Edit, edits
from derivations.judge.hints import in_words
from derivations.judge.judgement import Judgement, Verdict
from derivations.judge.sampler import EngineBug
from derivations.judge.verdicts import judge, plausible

__all__ = ["Edit", "EngineBug", "Judgement", "Verdict", "edits", "in_words", "judge", "plausible"]
