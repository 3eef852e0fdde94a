"""Samples that are not random: with weights, every figure describes the population."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from clinic_audits import COST, ILL, VISITS, advice, audit
from made_up import class_probabilities
from scipy.special import logit
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from rccnrs import display
from rccnrs import evaluation as ev

WEIGHTS = np.exp(np.random.RandomState(0).randn(1200))
RISK = VISITS["true"].to_numpy()
Y, CHANCES = class_probabilities(0, 1200)
GUESS = CHANCES.idxmax(axis=1)
CALLS = {
    "report": lambda rows=..., **given: ev.report(
        ILL[rows],
        VISITS.loc[VISITS.index[rows], ["true", "bold"]].reset_index(drop=True),
        measure=COST,
        by=VISITS["sex"].to_numpy()[rows],
        n_resamples=20,
        **given,
    ),
    "multiclass_report": lambda rows=..., **given: ev.multiclass_report(
        Y[rows],
        {"net": CHANCES.iloc[rows], "rule": np.where(ILL, Y, GUESS)[rows]},
        by=VISITS["sex"].to_numpy()[rows],
        **given,
    ),
    "calibration": lambda rows=..., **given: ev.calibration(
        ILL[rows], RISK[rows], n_resamples=20, **given
    ),
    "auc_interval": lambda rows=..., **given: ev.auc_interval(
        ILL[rows], RISK[rows], **given
    ),
    "compare": lambda rows=..., **given: ev.compare(
        {"a": (GUESS == Y).to_numpy()[rows], "b": RISK[rows]}, **given
    ),
}
COUNTS = ["rows", "count", "tp", "fp", "fn", "tn"]


def figures(found):
    """All of a result's numbers, other than sums of weights."""
    parts = [*vars(found).values()]
    parts += [c.measures for c in getattr(found, "calibrations", {}).values()]
    parts += [c.curve for c in getattr(found, "calibrations", {}).values()]
    tables = [p.select_dtypes(float) for p in parts if isinstance(p, pd.DataFrame)]
    numbers = [t.drop(columns=COUNTS, errors="ignore").to_numpy().flat for t in tables]
    return np.concatenate([*numbers, [p for p in parts if isinstance(p, float)]])


def same(found):
    return pytest.approx(figures(found), rel=1e-6, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("groups", [None, VISITS["patient"].to_numpy()], ids=type)
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_the_scale_of_the_weights_changes_nothing(call, groups):
    found = call(groups=groups, sample_weight=WEIGHTS)
    for scale in (1e-9, 3e7):
        scaled = call(groups=groups, sample_weight=scale * WEIGHTS)
        assert figures(scaled) == same(found)
        assert getattr(scaled, "advice", None) == getattr(found, "advice", None)
    even = call(groups=groups, sample_weight=np.full(1200, 0.3))
    assert figures(even) == same(call(groups=groups))


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_row_of_weight_0_is_as_good_as_absent(call):
    kept, groups = WEIGHTS > 0.5, VISITS["patient"].to_numpy()
    found = call(sample_weight=WEIGHTS * kept, groups=groups)
    without = call(kept, sample_weight=WEIGHTS[kept], groups=groups[kept])
    assert figures(found) == same(without)


def test_two_class_figures_are_scikit_learns_weighted_ones():
    found = audit(["true"], sample_weight=WEIGHTS, by=VISITS["sex"])
    is_male = (VISITS["sex"] == "M").to_numpy()

    def theirs(rows):
        y, risk, given = ILL[rows], RISK[rows], {"sample_weight": WEIGHTS[rows]}
        return {
            "recall": metrics.recall_score(y, risk >= found.cutoff, **given),
            "precision": metrics.precision_score(y, risk >= found.cutoff, **given),
            "roc_auc": metrics.roc_auc_score(y, risk, **given),
            "brier": metrics.brier_score_loss(y, risk, **given),
        }

    own = found.calibrations["true"]
    parts = [found.at_cutoff.loc["true"], found.measures.loc["true"], own.measures]
    whole = pd.concat(parts)["value"]
    for ours, rows in [(whole, ...), (found.subgroups.loc["M", "value"], is_male)]:
        assert dict(ours[list(theirs(rows))]) == pytest.approx(theirs(rows))
    assert [whole["average_precision"], own.log_loss] == pytest.approx(
        [
            measure(ILL, RISK, sample_weight=WEIGHTS)
            for measure in (metrics.average_precision_score, metrics.log_loss)
        ]
    )
    curve = IsotonicRegression().fit(RISK, ILL, WEIGHTS)
    assert own.curve["value"].to_numpy() == pytest.approx(curve.predict(np.sort(RISK)))


def test_many_class_figures_are_scikit_learns_weighted_ones():
    found = ev.multiclass_report(Y, CHANCES, sample_weight=WEIGHTS)
    given = {"sample_weight": WEIGHTS}
    assert dict(
        found.measures.loc["model", "value"].drop("roc_auc_ovo")
    ) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(Y, GUESS, **given),
            "balanced_accuracy": metrics.balanced_accuracy_score(Y, GUESS, **given),
            "macro_f1": metrics.f1_score(Y, GUESS, average="macro", **given),
            "kappa": metrics.cohen_kappa_score(Y, GUESS, **given),
            "mcc": metrics.matthews_corrcoef(Y, GUESS, **given),
            "log_loss": metrics.log_loss(Y, CHANCES, **given),
            "roc_auc": metrics.roc_auc_score(Y, CHANCES, multi_class="ovr", **given),
        }
    )
    assert found.matrices["model"].counts == pytest.approx(
        metrics.confusion_matrix(Y, GUESS, **given)
    )


def test_whole_weights_give_the_values_of_repeated_rows_but_not_their_certainty():
    times = 1 + np.arange(1200) % 7
    weighted = ev.multiclass_report(Y, CHANCES, sample_weight=times).measures
    repeated = ev.multiclass_report(
        Y.repeat(times), CHANCES.loc[CHANCES.index.repeat(times)].reset_index(drop=True)
    ).measures
    assert weighted["value"].to_numpy() == pytest.approx(repeated["value"].to_numpy())
    assert (
        weighted["high"] - weighted["low"] > 1.8 * (repeated["high"] - repeated["low"])
    ).all()
    assert ev.net_benefit(ILL, RISK, [0.1, 0.3], sample_weight=times).to_numpy() == (
        pytest.approx(
            ev.net_benefit(ILL.repeat(times), RISK.repeat(times), [0.1, 0.3]).to_numpy()
        )
    )


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
def test_the_slope_has_a_survey_regressions_estimate_and_error():
    weights, patient = WEIGHTS**0.3, VISITS["patient"].to_numpy()
    model = sm.GLM(
        ILL, sm.add_constant(logit(RISK)), sm.families.Binomial(), var_weights=weights
    )
    theirs = model.fit(cov_type="cluster", cov_kwds={"groups": patient})
    found = ev.calibration(ILL, RISK, groups=patient, sample_weight=weights)
    value, low, high = found.measures.loc["slope"]
    assert value == pytest.approx(theirs.params[1])
    assert (high - low) / 3.92 == pytest.approx(theirs.bse[1], rel=0.04)


def test_a_prevalence_weights_the_two_classes():
    found = audit(["true"], cutoff=0.2, prevalence=0.02)
    recall, fpr = (np.mean(RISK[rows] >= 0.2) for rows in (ILL, ~ILL))
    by_bayes = 0.02 * recall / (0.02 * recall + 0.98 * fpr)
    assert found.at_cutoff.loc[("true", "precision"), "value"] == pytest.approx(
        by_bayes
    )
    assert found.outcomes[["found", "missed"]].sum(axis=1).tolist() == [20, 20]
    assert "assume that 2% of all cases are 'ill', as you stated" in advice(found)
    board = display.decision_board(found).data["models"][0]
    assert board["tp"][-1] / (board["tp"][-1] + board["fp"][-1]) == pytest.approx(0.02)

    both = audit(["true"], cutoff=0.2, prevalence=0.02, sample_weight=WEIGHTS)
    recall = metrics.recall_score(ILL, RISK >= 0.2, sample_weight=WEIGHTS)
    assert both.cutoffs.loc["true", "recall"] == pytest.approx(recall)
    assert both.class_sizes.loc["ill", "share"] == pytest.approx(0.02)


def test_a_stated_prevalence_adds_no_doubt_of_its_own():
    def width(**weighing):
        line = audit(["true"], cutoff=0.05, **weighing).at_cutoff.loc[
            "true", "precision"
        ]
        return line["high"] - line["low"]

    weights = np.where(ILL, 0.02 / ILL.mean(), 0.98 / (~ILL).mean())
    assert width(prevalence=0.02) < 0.6 * width(sample_weight=weights)


def test_a_case_control_sample_gets_the_cohorts_verdict():
    risk = np.random.RandomState(0).beta(1, 12, 20_000)
    y = np.random.RandomState(1).rand(20_000) < risk
    picked = y | (np.arange(20_000) % 20 == 0)
    options = {
        "measure": ev.expected_cost(fp=1, fn=9),
        "cutoff": 0.1,
        "n_resamples": 20,
    }
    cohort = ev.report(y, risk, **options)
    plain = ev.report(y[picked], risk[picked], **options)
    weighted = ev.report(
        y[picked], risk[picked], sample_weight=20 - 19 * y[picked], **options
    )
    assert [r.recommended for r in (cohort, plain, weighted)] == [True, False, True]
    assert "too low" in advice(plain)
    assert "picked by their outcome" in advice(plain)
    assert "too low" not in advice(weighted)
    truth = cohort.at_cutoff["value"]
    assert truth.between(weighted.at_cutoff["low"], weighted.at_cutoff["high"]).all()


def test_the_effective_size_is_kishs_and_is_stated():
    found = audit(["true"], sample_weight=WEIGHTS)
    kish = WEIGHTS.sum() ** 2 / (WEIGHTS**2).sum()
    assert found.effective_size == pytest.approx(kish)
    assert "only as right as those weights" in advice(found)
    assert "1,200 rows" in advice(found)
    with pytest.warns(
        UserWarning, match="so uneven in weight that they count as about"
    ):
        audit(["true"], sample_weight=WEIGHTS**5)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (np.r_[-2, WEIGHTS[1:]], "not negative, but it holds -2"),
        (np.r_[np.inf, WEIGHTS[1:]], "must be finite"),
        (np.r_[np.nan, WEIGHTS[1:]], "holds 1 NaN"),
        (0 * WEIGHTS, "must not be all zero"),
        (WEIGHTS[1:], "1199"),
    ],
)
@pytest.mark.parametrize(
    "call", [*CALLS.values(), lambda **given: ev.net_benefit(ILL, RISK, 0.1, **given)]
)
def test_bad_weights_get_one_line(call, weights, message):
    with pytest.raises(
        ValueError, match=rf"\A[^\n]*sample_weight[^\n]*{message}[^\n]*\Z"
    ):
        call(sample_weight=weights)


def test_weights_that_leave_one_class_or_a_prevalence_that_is_no_share():
    with pytest.raises(ValueError, match="one has 0 with a weight above 0"):
        audit(sample_weight=ILL)
    with pytest.raises(ValueError, match="above 0 in two classes"):
        ev.multiclass_report(Y, GUESS, sample_weight=Y == "a")
    for wrong in (0, 2, np.nan, "2%"):
        with pytest.raises(ValueError, match="prevalence must be a share"):
            audit(prevalence=wrong)
