"""A lecturer's moves. Each proposes a step, and the judge decides it."""

from derivations.rules.backpropagation import chain_rule
from derivations.rules.bounds import bound_by_tangent
from derivations.rules.calculus import differentiate
from derivations.rules.densities import recognise_density, standardise, write_out_density
from derivations.rules.entrywise import recognise_sigmoid
from derivations.rules.expanding import (
    add_and_subtract,
    cancel_logs,
    distribute,
    expand,
    expand_log,
    expand_square,
)
from derivations.rules.expectation import (
    affine_moments,
    condition_on,
    expand_expectation,
    expand_variance,
    expect_indicator,
    read_moments,
    second_moment,
    split_expectation,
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
from derivations.rules.indexed import (
    multiply_sums,
    split_by_value,
    write_out_entries,
)
from derivations.rules.information import jensen, recognise_divergence, write_out_divergence
from derivations.rules.integrals import expand_integral, integrate_density, leibniz, split_integral
from derivations.rules.inverses import (
    expand_determinant,
    invert_blocks,
    push_through,
    scale_inverse,
    woodbury,
)
from derivations.rules.linearity import drop_constants, pull_constants, sift, split_sum
from derivations.rules.matrices import (
    cancel_inverses,
    count_ones,
    expand_trace,
    gather_in_trace,
    insert_identity,
    multiply_blocks,
    norm_as_trace,
    use_orthogonality,
    use_svd,
    work_out_entries,
)
from derivations.rules.moments import use_independent_parts, work_out_moments
from derivations.rules.moves import (
    NotApplicable,
    Rewrite,
    Rule,
    Tactic,
    holds,
    is_possible,
    rule,
    tactic,
)
from derivations.rules.objectives import join_roots, separate_sum, simplify_objective
from derivations.rules.piecewise import (
    compare_actions,
    drop_implied_conditions,
    join_ramps,
    join_symmetric_cases,
    reduce_powers,
    resolve_cases,
)
from derivations.rules.probability import (
    bayes_rule,
    complement,
    condition_as_ratio,
    drop_conditions,
    insert_model,
    product_rule,
    sum_out,
    sum_rule,
    use_independence,
)
from derivations.rules.reordering import (
    cycle_trace,
    factor_out,
    row_products,
    square_as_form,
    take_in_sign,
    take_into_sum,
    take_out_of_sum,
)
from derivations.rules.signs import decide_sign
from derivations.rules.simplifying import simplify
from derivations.rules.solving import cancel_factor, solve
from derivations.rules.substitution import fold, unfold, use_hypotheses, write_out_function

__all__ = [
    "NotApplicable",
    "Rewrite",
    "Rule",
    "Tactic",
    "add_and_subtract",
    "affine_moments",
    "bayes_rule",
    "bound_by_tangent",
    "cancel_factor",
    "cancel_inverses",
    "cancel_logs",
    "chain_rule",
    "collect",
    "collect_quadratic",
    "compare_actions",
    "complement",
    "complete_square",
    "condition_as_ratio",
    "condition_gaussian",
    "condition_on",
    "count_ones",
    "decide_sign",
    "differentiate",
    "distribute",
    "drop_conditions",
    "drop_constants",
    "drop_implied_conditions",
    "expand",
    "expand_determinant",
    "expand_expectation",
    "expand_integral",
    "expand_log",
    "expand_square",
    "expand_trace",
    "expand_variance",
    "expect_indicator",
    "factor",
    "factor_out",
    "fold",
    "gather_in_trace",
    "holds",
    "insert_identity",
    "insert_model",
    "integrate_density",
    "invert_blocks",
    "is_possible",
    "jensen",
    "join_ramps",
    "join_roots",
    "join_symmetric_cases",
    "leibniz",
    "marginalise_gaussian",
    "multiply_blocks",
    "multiply_sums",
    "norm_as_trace",
    "product_rule",
    "pull_constants",
    "push_through",
    "read_moments",
    "recognise_density",
    "recognise_divergence",
    "recognise_gaussian",
    "recognise_sigmoid",
    "reduce_powers",
    "resolve_cases",
    "rule",
    "scale_inverse",
    "second_moment",
    "separate_sum",
    "sift",
    "simplify",
    "simplify_objective",
    "solve",
    "split_by_value",
    "split_expectation",
    "split_integral",
    "split_sum",
    "standardise",
    "sum_out",
    "sum_rule",
    "tactic",
    "take_in_sign",
    "unfold",
    "use_hypotheses",
    "use_independence",
    "use_independent_parts",
    "use_orthogonality",
    "use_svd",
    "woodbury",
    "work_out_entries",
    "work_out_moments",
    "write_out_density",
    "write_out_divergence",
    "write_out_entries",
    "write_out_expectation",
    "write_out_function",
]
