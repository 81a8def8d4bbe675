"""Networks, backpropagation and EM"""

from derivations.library.networks_and_em import (
    linear_gaussian,
    probabilistic_pca,
    residual_blocks,
    sorting_network,
)
from derivations.sheet import Sheet


def write(sheet: Sheet) -> None:
    for problem in (sorting_network, residual_blocks, probabilistic_pca, linear_gaussian):
        problem.write(sheet)
