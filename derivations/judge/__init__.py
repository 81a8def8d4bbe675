"""The only maker of verdicts."""

from derivations.judge.edits import Edit, edits
from derivations.judge.judgement import Judgement, Verdict
from derivations.judge.verdicts import EngineBug, judge, plausible

__all__ = ["Edit", "EngineBug", "Judgement", "Verdict", "edits", "judge", "plausible"]
