"""Networks, backpropagation and EM"""

from derivations.library.networks_and_em import (
    linear_gaussian,
    probabilistic_pca,
    residual_blocks,
    sorting_network,
)
from derivations.sheet import Sheet, Style


def write(sheet: Sheet) -> None:
    sheet.style = Style(bold=True)
    for problem in (sorting_network, residual_blocks, probabilistic_pca, linear_gaussian):
        problem.write(sheet)
