"""How often the intervals hold the truth, printed as interval_coverage.md has it.

Run it with: uv run python tests/benchmarks/interval_coverage.py [TRIALS]
All its data is made up.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, parallel_config

from rccnrs import evaluation as ev

sys.path.insert(0, str(Path(__file__).parents[1] / "evaluation"))
import simulated_decisions as decisions
import simulations as sim

N_BOOTSTRAP = 1_000
WINNER = {
    "measure": "Measure",
    "recall": "Recall",
    "precision": "Precision",
    "bias on these rows": "Bias on these rows",
    "bias": "Bias of what is expected",
}
# For each table: its studies, and the figures to show under each heading.
TABLES = [
    (
        sim.RANKING_STUDIES,
        {
            "roc_auc": "AUC",
            "average_precision": "AP",
            "break_even": "BEP",
            "AUC gap": "Difference in AUC",
        },
        {
            "held out": "Measure",
            "recall": "Recall",
            "fpr": "FPR",
            "precision": "Precision",
            "held-out gap": "Difference in the measure",
        },
    ),
    (
        sim.RISK_STUDIES,
        {
            "brier": "Brier",
            "log_loss": "Log loss",
            "slope": "Slope",
            "intercept": "Intercept",
        }
        | {f"band at {level}": f"Band at {level}" for level in ("10%", "50%", "90%")},
        {
            "net benefit": "Net benefit",
            "net_benefit gap": "Difference in it",
            "brier gap": "Difference in Brier",
            "subgroup recall": "Gap in recall",
            "subgroup roc_auc": "Gap in AUC",
            "subgroup intercept": "Gap in intercept",
        },
    ),
    (
        sim.CLASS_STUDIES,
        {
            "accuracy": "Accuracy",
            "balanced_accuracy": "Balanced",
            "macro_f1": "Macro F1",
            "kappa": "Kappa",
            "mcc": "MCC",
            "log_loss": "Log loss",
            "roc_auc": "AUC",
        },
        {
            "accuracy gap": "Δ accuracy",
            "macro_f1 gap": "Δ macro F1",
            "log_loss gap": "Δ log loss",
            "roc_auc gap": "Δ AUC",
            "rarest recall": "Recall",
            "rarest precision": "Precision",
            "rarest f1": "F1",
        },
    ),
    (
        sim.RATER_STUDIES,
        {level: level.title() for level in ("nominal", "ordinal", "interval", "ratio")},
    ),
    (
        decisions.MARK_STUDIES,
        {"mean": "Mean", "difference": "Difference"},
    ),
    (
        decisions.SITE_STUDIES,
        {"smallest": "Smallest", "largest": "Largest", "false alarm": "A gap is named"},
    ),
    (decisions.GATE_STUDIES, {"passed": "Passed", "power": "A better one passed"}),
    (
        decisions.BOUND_STUDIES,
        {"recommended": "Recommended", "broken": "Broken", "room": "Mean room"},
    ),
    (decisions.WINNER_STUDIES, WINNER),
    (decisions.CROWD_STUDIES, WINNER),
]


def print_table(table, corner):
    print(f"\n| {corner} | {' | '.join(table.columns)} |")
    print("|---" * (table.shape[1] + 1) + "|")
    for name, *values in table.itertuples():
        cells = [
            "-" if np.isnan(value) else f"{value:z.{2 if value > 0.5 else 3}f}"
            for value in values
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def coverage(n_trials):
    for studies, *views in TABLES:
        # A report on 50 models tests 1,225 pairs.
        n_own = n_trials // 2 if studies is decisions.CROWD_STUDIES else n_trials
        lines = Parallel()(
            delayed(sim.coverage)(study, n_own) for study in studies.values()
        )
        for headings in views:
            table = pd.DataFrame(lines, list(studies))[list(headings)]
            print_table(table.rename(columns=headings), "Sample")


def two_class_figures(y, probabilities):
    measures = sim.RANKING | sim.CALIBRATION
    at_cutoff = sim.plain_measures(*sim.counts_at(y, probabilities, sim.Risk.cutoff))
    found = {name: measure(y, probabilities) for name, measure in measures.items()}
    return (
        found
        | at_cutoff
        | {"net_benefit": sim.benefit(y, probabilities, sim.Risk.cutoff)}
    )


def two_class_intervals(y, probabilities, groups):
    found = ev.report(y, probabilities, groups=groups, cutoff=sim.Risk.cutoff)
    benefit = found.net_benefit.loc["model"].iloc[[1]].set_axis(["net_benefit"])
    tables = [found.measures.loc["model"], found.at_cutoff.loc["model"]]
    return pd.concat([*tables, found.calibrations["model"].measures, benefit])


def many_class_intervals(y, probabilities, groups):
    return ev.multiclass_report(y, probabilities, groups).measures.loc["model"]


def width_ratios(study):
    """Our widths over those of a percentile bootstrap that draws rows, or groups."""
    random = np.random.RandomState(0)
    y, scores, _, groups = study.draw(random, study.n_rows)
    if isinstance(study, sim.Risk):
        figures, ours = two_class_figures, two_class_intervals(y, scores, groups)
    else:
        figures, ours = sim.class_measures, many_class_intervals(y, scores, groups)
    n_groups, samples = groups.max() + 1, []
    for _ in range(N_BOOTSTRAP):
        times_drawn = np.bincount(
            random.randint(n_groups, size=n_groups), minlength=n_groups
        )
        rows = np.arange(len(y)).repeat(times_drawn[groups])
        samples.append(figures(y[rows], scores[rows]))
    ends = pd.DataFrame(samples).quantile([0.025, 0.975])
    ratios = ((ours["high"] - ours["low"]) / ends.diff().iloc[1]).dropna()
    return {"Least": ratios.min(), "Median": ratios.median(), "Most": ratios.max()}


def widths():
    studies = {
        "5,000 rows, a third positive": sim.Risk(5_000, -1, 1.5),
        "5,000 rows, a weak model": sim.Risk(5_000, -1.5, 0.4),
        "20,000 rows, 5% positive": sim.Risk(20_000, -3.5, 1.2),
        "10,000 rows in about 2,000 groups": sim.Risk(10_000, -2, 1.5, group_size=5),
        "5,000 rows, 10 classes": sim.Classes(5_000, 10, 2, decay=0.8),
        "The same in about 1,000 groups": sim.Classes(5_000, 10, 2, 0.8, group_size=5),
    }
    lines = Parallel()(map(delayed(width_ratios), studies.values()))
    print_table(pd.DataFrame(lines, list(studies)), "Sample")


if __name__ == "__main__":
    with parallel_config(n_jobs=-1):
        widths()
        coverage(int(sys.argv[1]) if len(sys.argv) > 1 else 500)
