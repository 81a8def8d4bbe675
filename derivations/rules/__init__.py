"""A lecturer's moves. Each proposes a step, and the judge decides it."""

from derivations.rules.calculus import differentiate
from derivations.rules.densities import standardise, write_out_density
from derivations.rules.expanding import distribute, expand, expand_log
from derivations.rules.expectation import (
    condition_on,
    expand_expectation,
    expand_variance,
    read_moments,
    second_moment,
    write_out_expectation,
)
from derivations.rules.factoring import collect, factor
from derivations.rules.gaussians import (
    collect_quadratic,
    complete_square,
    condition_gaussian,
    marginalise_gaussian,
    recognise_gaussian,
)
from derivations.rules.integrals import expand_integral, integrate_density, leibniz, split_integral
from derivations.rules.linearity import drop_constants, pull_constants, sift, split_sum
from derivations.rules.matrices import (
    cancel_inverses,
    count_ones,
    expand_trace,
    insert_identity,
    norm_as_trace,
    use_orthogonality,
    use_svd,
    work_out_entries,
)
from derivations.rules.moves import NotApplicable, Rewrite, Rule, Tactic, holds, rule, tactic
from derivations.rules.piecewise import (
    compare_actions,
    drop_implied_conditions,
    join_ramps,
    join_symmetric_cases,
    resolve_cases,
)
from derivations.rules.probability import (
    bayes_rule,
    condition_as_ratio,
    insert_model,
    product_rule,
    use_independence,
)
from derivations.rules.signs import decide_sign
from derivations.rules.simplifying import simplify
from derivations.rules.solving import cancel_factor, solve
from derivations.rules.substitution import fold, unfold

__all__ = [
    "NotApplicable",
    "Rewrite",
    "Rule",
    "Tactic",
    "bayes_rule",
    "cancel_factor",
    "cancel_inverses",
    "collect",
    "collect_quadratic",
    "compare_actions",
    "complete_square",
    "condition_as_ratio",
    "condition_gaussian",
    "condition_on",
    "count_ones",
    "decide_sign",
    "differentiate",
    "distribute",
    "drop_constants",
    "drop_implied_conditions",
    "expand",
    "expand_expectation",
    "expand_integral",
    "expand_log",
    "expand_trace",
    "expand_variance",
    "factor",
    "fold",
    "holds",
    "insert_identity",
    "insert_model",
    "integrate_density",
    "join_ramps",
    "join_symmetric_cases",
    "leibniz",
    "marginalise_gaussian",
    "norm_as_trace",
    "product_rule",
    "pull_constants",
    "read_moments",
    "recognise_gaussian",
    "resolve_cases",
    "rule",
    "second_moment",
    "sift",
    "simplify",
    "solve",
    "split_integral",
    "split_sum",
    "standardise",
    "tactic",
    "unfold",
    "use_independence",
    "use_orthogonality",
    "use_svd",
    "work_out_entries",
    "write_out_density",
    "write_out_expectation",
]
