"""Plots, explorers and the check for exercises. Nothing else in the package draws."""

from ._board.board import decision_board
from ._curves import plot_cutoffs, plot_deferral, plot_pr, plot_roc, plot_scores
from ._explanation import plot_explanation
from ._explore_cutoff import explore_cutoff
from ._explorer import Explorer
from ._lessons.claims import claim
from ._lessons.committees import (
    explore_adoption,
    explore_forest,
    explore_gains,
    explore_selection,
    explore_votes,
)
from ._lessons.data_flow import plot_data_flow
from ._lessons.election import plot_covering, plot_election
from ._lessons.exercises import answer_key, check
from ._lessons.judgements import (
    explore_difference,
    explore_prevalence,
    explore_rater_offset,
    explore_test_size,
)
from ._lessons.representatives import explore_election, explore_queries, explore_weights
from ._lessons.scores import (
    explore_beta,
    explore_costs,
    explore_deferral,
    explore_fpr_cap,
)
from ._lessons.solutions import solution
from ._probabilities import plot_calibration, plot_net_benefit
from ._ranks import plot_ranks
from ._report_file import save_report
from ._style import use_style
from ._summaries import (
    plot_confusion,
    plot_intervals,
    plot_ratings,
    plot_report,
    plot_trend,
    plot_weights,
)

__all__ = [
    "Explorer",
    "answer_key",
    "check",
    "claim",
    "decision_board",
    "explore_adoption",
    "explore_beta",
    "explore_costs",
    "explore_cutoff",
    "explore_deferral",
    "explore_difference",
    "explore_election",
    "explore_forest",
    "explore_fpr_cap",
    "explore_gains",
    "explore_prevalence",
    "explore_queries",
    "explore_rater_offset",
    "explore_selection",
    "explore_test_size",
    "explore_votes",
    "explore_weights",
    "plot_calibration",
    "plot_confusion",
    "plot_covering",
    "plot_cutoffs",
    "plot_data_flow",
    "plot_deferral",
    "plot_election",
    "plot_explanation",
    "plot_intervals",
    "plot_net_benefit",
    "plot_pr",
    "plot_ranks",
    "plot_ratings",
    "plot_report",
    "plot_roc",
    "plot_scores",
    "plot_trend",
    "plot_weights",
    "save_report",
    "solution",
    "use_style",
]
