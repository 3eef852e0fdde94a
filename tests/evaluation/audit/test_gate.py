"""A baseline, a margin, and whether the other models pass."""

import warnings

import numpy as np
import pandas as pd
import pytest
from clinic_audits import ILL, VISITS, audit
from made_up import clinic
from sklearn import metrics

from rccnrs import evaluation as ev

ROWS = np.arange(1000)
Y = ROWS % 3


def with_mistakes(*spans):
    return {
        name: np.where(np.isin(ROWS, s), (Y + 1) % 3, Y)
        for name, s in zip(["old", "new", "other"], spans, strict=False)
    }


@pytest.mark.parametrize(
    ("new", "margin", "passed", "said"),
    [
        (range(50), 0, True, "Passed: new is shown to be better than old in accuracy."),
        (range(100), 0, False, "Not passed: new is not shown to be better than old"),
        (range(100), 0.01, True, "no worse than old in accuracy by more than 0.01."),
        (range(50, 150), 0.01, False, "new is not shown to be good enough: the loss"),
        (range(200), 0, False, "new is shown to be worse than old in accuracy."),
        (range(200), 0.01, False, "worse than old in accuracy by more than 0.01."),
        (range(200), 0.1, False, "worse than old in accuracy, perhaps by more than"),
        (range(200), 0.15, True, "Passed"),
    ],
)
def test_each_result_has_its_own_sentence(new, margin, passed, said):
    models = with_mistakes(range(100), new)
    found = ev.multiclass_report(Y, models, baseline="old", margin=margin)
    assert found.passed is passed
    assert said in found.advice[0]
    assert ("Recommended" in found.advice[0]) == passed
    gap = found.differences.loc["new", "accuracy"]
    assert gap["value"] == pytest.approx((100 - len(new)) / 1000)
    assert (gap["low"] > -margin) == passed


def test_every_other_model_must_pass():
    models = with_mistakes(range(100), range(50), range(300))
    found = ev.multiclass_report(Y, models, baseline="old", margin=0.01)
    assert (found.passed, found.model) == (False, "new")
    assert found.advice[0].startswith("Not passed: other is shown to be worse")


@pytest.mark.parametrize(
    "measure",
    ["kappa", ev.expected_cost(fp=1, fn=5), "roc_auc", "log_loss", "brier"],
    ids=str,
)
def test_the_gate_knows_which_way_is_better(measure):
    def gate(baseline):
        return audit(["true", "noise"], measure=measure, baseline=baseline, cutoff=0.2)

    assert [gate(name).passed for name in ("noise", "true")] == [True, False]
    assert set(gate("noise").differences.index.get_level_values("model")) == {"true"}
    assert "Against noise" in repr(gate("noise"))


def test_a_lower_log_loss_passes():
    chances = np.eye(3)[Y]
    models = {"old": 0.4 * chances + 0.2, "new": 0.7 * chances + 0.1}
    assert ev.multiclass_report(Y, models, measure="log_loss", baseline="old").passed
    assert not ev.multiclass_report(
        Y, models, measure="log_loss", baseline="new"
    ).passed


def test_a_model_must_be_shown_to_keep_the_bounds():
    scores = {"old": VISITS["noise"], "new": VISITS["true"]}
    recall = np.mean(VISITS["true"][ILL] >= 0.2)
    for room, passed in [(0.15, True), (0.01, False), (-0.01, False)]:
        bound = {"recall": recall - room}
        found = audit(scores, baseline="old", cutoff=0.2, at_least=bound)
        assert found.passed is passed
        assert ("not shown to meet the bounds" in found.advice[0]) != passed


@pytest.mark.parametrize(
    "options",
    [{}, {"measure": "roc_auc", "at_least": {"recall": 0.9}}, {"measure": "f1"}],
)
def test_it_never_tunes_a_cutoff(options):
    with pytest.raises(ValueError, match="as it will be shipped"):
        audit(["true", "bold"], baseline="true", **options)


def test_labels_need_no_cutoff_beside_scores_that_have_one():
    models = {"rule": VISITS["noise"] > 0.2, "new": VISITS["true"]}
    assert audit(models, baseline="rule", cutoff={"new": 0.2}).passed


@pytest.mark.parametrize(
    ("measure", "peer"),
    [
        ("roc_auc", metrics.roc_auc_score),
        ("log_loss", metrics.log_loss),
        ("brier", metrics.brier_score_loss),
    ],
)
def test_a_measure_without_a_cutoff_is_scikit_learns(measure, peer):
    found = audit(["noise", "true"], baseline="noise", measure=measure)
    gap = peer(ILL, VISITS["true"]) - peer(ILL, VISITS["noise"])
    assert found.differences.loc[("true", measure), "value"] == pytest.approx(gap)
    assert (found.passed, found.model, found.chosen_by) == (True, "true", measure)
    assert "at least" not in found.advice[0]


@pytest.mark.parametrize(
    "measure", ["kappa", "mcc", "precision", ev.expected_cost(fp=1, fn=5)], ids=str
)
@pytest.mark.parametrize("n_sites", [400, 4])
def test_a_model_that_flags_nobody_in_one_region_does_not_pass(measure, n_sites):
    visits = clinic(0, 4000)
    patient = visits["patient"]
    region = pd.Series(np.where(patient < 300, 1, 2 + patient % 2), name="region")
    sites = patient.where(region > 1, patient % n_sites)
    scores = {"old": visits["true"], "new": visits["true"] * (region > 1)}
    gate = {"baseline": "old", "margin": 0.07, "cutoff": 0.2, "measure": measure}

    def gated(**by):
        truth = visits["outcome"]
        return ev.report(
            truth, scores, "ill", groups=sites, n_resamples=2, **gate, **by
        )

    if n_sites > 10:
        assert gated().passed
    with warnings.catch_warnings(action="ignore"):
        found = gated(by=region)
    assert found.passed is False
    if n_sites > 10:
        assert "by more than 0.07 in region 1." in found.advice[0]


@pytest.mark.parametrize(
    "options",
    [
        {"measure": "recall"},
        {"measure": "fpr", "margin": 0.01},
        {"measure": "kappa", "margin": 1},
        {"measure": "roc_auc", "margin": 0.45},
        {"margin": 5},
    ],
)
def test_a_gate_that_any_model_would_pass_is_refused(options):
    with pytest.raises(ValueError, match="Any model would pass this gate"):
        audit(["true", "noise"], baseline="true", cutoff=0.2, **options)


def test_beating_a_useless_baseline_is_not_enough():
    models = {"old": VISITS["noise"] > 0.1, "new": VISITS["noise"] > 0.9}
    found = audit(models, baseline="old", measure="accuracy")
    assert found.differences.loc[("new", "accuracy"), "low"] > 0
    assert "new is not shown to beat having no model" in found.advice[0]


def test_models_that_agree_on_100_items_may_still_differ_by_over_3_points():
    marks = dict.fromkeys(["old", "new"], np.arange(100) % 2)
    found = ev.compare(marks, baseline="old", margin=0.03)
    assert found.passed is False
    # Tango's (1998) limit is -z² / (n + z²).
    assert found.differences.loc["new", "low"] == pytest.approx(-0.037, abs=5e-4)


@pytest.mark.parametrize("gate", [{}, {"baseline": "true", "cutoff": 0.2}])
def test_the_order_of_the_rows_changes_nothing(gate):
    def differences(rows):
        scores, truth = rows[["true", "bold"]].round(1), rows["outcome"]
        found = ev.report(truth, scores, "ill", groups=rows["patient"], **gate)
        return found.differences.to_numpy()

    shuffled = VISITS.sample(frac=1, random_state=0)
    np.testing.assert_allclose(differences(shuffled), differences(VISITS), atol=1e-9)


def test_copies_of_a_row_do_not_help_a_model_through():
    models = {
        n: own.repeat(9) for n, own in with_mistakes(range(100), range(20, 110)).items()
    }
    assert ev.multiclass_report(Y.repeat(9), models, baseline="old").passed
    assert not ev.multiclass_report(
        Y.repeat(9), models, ROWS.repeat(9), baseline="old"
    ).passed


def test_without_a_baseline_there_is_no_gate(whole):
    assert whole.passed is whole.baseline_model is None


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        (
            ["true", "bold"],
            {"baseline": "old"},
            r"\('true' and 'bold'\), and not 'old'",
        ),
        (["true", "bold"], {"baseline": VISITS["true"]}, "and not a Series"),
        (["true"], {"baseline": "true"}, "is the only model"),
        (["true", "bold"], {"margin": 0.1}, "needs a baseline to compare with"),
        (["true", "bold"], {"baseline": "true", "margin": -0.1}, "at least 0"),
        (["true", "bold"], {"baseline": "true", "margin": np.nan}, "at least 0"),
    ],
)
def test_a_bad_gate_gets_one_line(names, options, message):
    labels = VISITS[names] > 0.2
    for call in (
        ev.report,
        ev.multiclass_report,
        lambda _, marks, **o: ev.compare(marks, **o),
    ):
        with pytest.raises(ValueError, match=rf"\A[^\n]*{message}[^\n]*\Z"):
            call(ILL, labels, **options)


def two_regions(positives_in_the_north):
    """The new model flags nobody in the north, and is the old one elsewhere."""
    random, is_north = np.random.RandomState(0), np.arange(8000) < 100
    y = random.rand(8000) < np.where(is_north, positives_in_the_north, 0.4)
    old = np.where(y, random.rand(8000) < 0.95, random.rand(8000) < 0.2)
    return y, {"old": old, "new": old & ~is_north}, is_north


@pytest.mark.parametrize("call", [ev.report, ev.multiclass_report])
@pytest.mark.parametrize("positives", [1, 0.98])
def test_a_subgroup_of_one_class_is_judged_too(call, positives):
    y, models, is_north = two_regions(positives)
    gate = {"baseline": "old", "margin": 0.05, "measure": "kappa"}
    assert call(y, models, **gate).passed
    assert not call(y, models, by=is_north, **gate).passed


def test_a_bound_that_is_broken_in_one_subgroup():
    y, models, is_north = two_regions(0.5)
    gate = {"baseline": "old", "margin": 0.02, "at_least": {"recall": 0.85}}
    assert ev.report(y, models, measure="fpr", **gate).passed
    assert not ev.report(y, models, measure="fpr", by=is_north, **gate).passed


def test_a_subgroup_that_is_a_single_group():
    y, models, _ = two_regions(0.5)
    site, marks = np.arange(8000) // 100, {n: own == y for n, own in models.items()}
    gate = {"baseline": "old", "margin": 0.1, "groups": site}
    assert ev.compare(marks, **gate).passed
    assert not ev.compare(marks, by=site, **gate).passed


@pytest.mark.parametrize("unit", [1, 100])
def test_a_failed_item_may_get_0_whatever_the_units(unit):
    marks = dict.fromkeys(["old", "new"], unit * np.linspace(0.8, 1, 100))
    assert not ev.compare(marks, baseline="old", margin=0.01 * unit).passed
    assert ev.compare(marks, baseline="old", margin=0.3 * unit).passed
