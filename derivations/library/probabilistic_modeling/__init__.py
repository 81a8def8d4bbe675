"""Probabilistic modelling and autoencoders"""

from derivations.library.probabilistic_modeling import (
    asymmetric_costs,
    autoencoder,
    naive_bayes,
    reject_option,
)
from derivations.sheet import Sheet


def write(sheet: Sheet) -> None:
    for problem in (naive_bayes, reject_option, asymmetric_costs, autoencoder):
        problem.write(sheet)
