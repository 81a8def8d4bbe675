"""The only maker of verdicts."""

from derivations.judge.judgement import Judgement, Verdict

__all__ = ["Judgement", "Verdict"]
