"""What is to be derived: one expression with its hypotheses, or each `= ?` of a document."""

from derivations.reader.questions.arguments import read_question
from derivations.reader.questions.blanks import Blank, blanks
from derivations.reader.questions.posing import Question, QuestionError

__all__ = ["Blank", "Question", "QuestionError", "blanks", "read_question"]
