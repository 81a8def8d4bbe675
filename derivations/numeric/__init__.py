"""The NumPy check: worlds that meet the hypotheses, and the value of every term in them."""

from derivations.numeric.examples import counterexample
from derivations.numeric.export import numpy_source, python_name
from derivations.numeric.goals import unknowns_of
from derivations.numeric.sampling import Report, sample

__all__ = ["Report", "counterexample", "numpy_source", "python_name", "sample", "unknowns_of"]
