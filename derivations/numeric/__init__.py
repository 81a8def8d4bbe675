"""The NumPy check: worlds that meet the hypotheses, and the value of every term in them."""

from derivations.numeric.examples import counterexample
from derivations.numeric.export import numpy_source
from derivations.numeric.goals import unknowns_of
from derivations.numeric.sampling import SECONDS, Report, sample
from derivations.numeric.search import Effort
from derivations.numeric.spelling import python_name

__all__ = [
    "SECONDS",
    "Effort",
    "Report",
    "counterexample",
    "numpy_source",
    "python_name",
    "sample",
    "unknowns_of",
]
