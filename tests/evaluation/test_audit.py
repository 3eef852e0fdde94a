"""A report with groups, subgroups, bounds and given cut-offs, and what it advises."""

import json

import numpy as np
import pandas as pd
import pytest
from made_up import clinic, two_models
from pandas.testing import assert_frame_equal
from scipy.special import expit, logit
from sklearn import metrics
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from rccnrs import evaluation as ev

VISITS = clinic(0)
ILL = (VISITS["outcome"] == "ill").to_numpy()
COST = ev.expected_cost(fp=1, fn=5)


def audit(models=("true", "bold", "noise"), **options):
    scores = models if isinstance(models, dict) else VISITS[list(models)]
    options = {"measure": COST, "n_resamples": 60} | options
    return ev.report(VISITS["outcome"], scores, "ill", **options)


def advice(report):
    return " ".join(report.advice)


@pytest.fixture(scope="module")
def whole():
    return audit(groups=VISITS["patient"], by=VISITS["sex"])


def test_the_verdict_comes_first(whole):
    assert whole.recommended
    assert repr(whole).startswith(f"Recommended: {whole.model}, calling a row 'ill'")
    assert whole._repr_html_().index("Recommended") < whole._repr_html_().index(
        "<table"
    )
    assert "1,200 rows in 300 groups" in repr(whole)


def test_the_baselines_and_the_costs(whole):
    ill, well = ILL.sum(), (~ILL).sum()
    assert whole.baselines.T.to_dict("list") == {
        "flag nobody": [0, 0, ill, well, 5 * ill / 1200],
        "flag everyone": [ill, well, 0, 0, well / 1200],
    }
    assert whole.costs == {"fp": 1, "fn": 5}


def test_calibration_and_net_benefit_are_those_of_the_functions(whole):
    alone = ev.calibration(
        ILL, VISITS["bold"], groups=VISITS["patient"], n_resamples=60
    )
    assert_frame_equal(whole.calibrations["bold"].measures, alone.measures)
    assert_frame_equal(whole.calibrations["bold"].curve, alone.curve)
    lines = whole.net_benefit.loc["bold"]
    assert list(lines.index) == [0.091, 1 / 6, 0.29]
    expected = ev.net_benefit(ILL, VISITS["bold"], lines.index)
    assert lines[["value", "flag_all"]].to_numpy() == pytest.approx(expected.to_numpy())


def test_differences_are_each_rival_less_the_best(whole):
    gaps, best = whole.differences.loc["noise", "value"], whole.model
    assert dict(gaps) == pytest.approx(
        {
            "cost": whole.cutoffs["held_out"]["noise"]
            - whole.cutoffs["held_out"][best],
            "brier": whole.calibrations["noise"].brier - whole.calibrations[best].brier,
            "net_benefit": whole.net_benefit["value"]["noise", 1 / 6]
            - whole.net_benefit["value"][best, 1 / 6],
        }
    )


def test_the_dict_is_strict_json(whole):
    data = json.loads(json.dumps(whole.to_dict(), allow_nan=False))
    assert (data["model"], data["cutoff"], data["pos_label"]) == (
        whole.model,
        whole.cutoff,
        "ill",
    )
    assert data["measures"][0] == {
        "model": "true",
        "measure": "roc_auc",
        **whole.measures.iloc[0],
    }
    assert data["subgroups"][0]["gap"] is None
    assert data["calibrations"]["bold"]["slope"] == whole.calibrations["bold"].slope


def test_copies_of_a_row_in_one_group_add_no_certainty():
    columns = [ILL, VISITS["true"].to_numpy()]
    once = ev.report(*columns, cutoff=0.2)
    copies = [column.repeat(4) for column in columns]
    grouped = ev.report(*copies, cutoff=0.2, groups=np.arange(1200).repeat(4))
    naive = ev.report(*copies, cutoff=0.2, n_resamples=60)

    def widths(report):
        tables = [
            report.measures,
            report.at_cutoff,
            report.net_benefit,
            report.calibrations["model"].measures,
        ]
        return np.concatenate([table["high"] - table["low"] for table in tables])

    assert widths(grouped) / widths(once) == pytest.approx(1, abs=0.15)
    assert (widths(naive) / widths(once) < 0.62).all()


def test_a_group_for_each_row_is_no_grouping():
    assert repr(audit(["true"], groups=np.arange(1200))) == repr(audit(["true"]))


def test_the_order_of_the_rows_does_not_matter(whole):
    rows = VISITS.sample(frac=1, random_state=0)
    found = ev.report(
        rows["outcome"],
        rows[["true", "bold", "noise"]],
        "ill",
        measure=COST,
        n_resamples=60,
        groups=rows["patient"],
        by=rows["sex"],
    )
    assert repr(found) == repr(whole)


def test_few_groups_are_warned_of_in_the_advice_too():
    with pytest.warns(UserWarning, match="only 12 groups"):
        assert "only 12 groups" in advice(
            audit(["true"], groups=VISITS["patient"] % 12)
        )
    with pytest.warns(UserWarning, match="One class is in only 3 of the groups"):
        audit(["true"], groups=np.where(ILL, np.arange(1200) % 3, VISITS["patient"]))


def test_a_given_cutoff_is_audited_as_it_is():
    found = audit(["true", "bold"], cutoff={"true": 0.25, "bold": 0.5})
    flagged = VISITS["bold"] >= 0.5
    line = found.at_cutoff.loc["bold", "recall"]
    assert line["value"] == line["held_out"] == metrics.recall_score(ILL, flagged)
    expected = proportion_confint(flagged[ILL].sum(), ILL.sum(), method="agresti_coull")
    assert [line["low"], line["high"]] == pytest.approx(expected)
    assert found.cutoffs["cutoff"].to_dict() == {"true": 0.25, "bold": 0.5}


def test_a_given_cutoff_that_flags_nobody_or_breaks_a_bound():
    assert "flags none of these rows" in advice(audit(["true"], cutoff=2))
    found = audit(["true"], cutoff=0.5, at_least={"recall": 0.9})
    assert not found.recommended
    assert "none has recall >= 0.9" in found.advice[0]


def test_a_cutoff_among_grades():
    grades = pd.qcut(VISITS["true"], 3, ["low", "mid", "high"])
    found = audit({"triage": grades}, cutoff="high")
    assert found.advice[0].endswith("its grade is at least high.")
    assert not found.calibrations


def test_a_cutoff_under_a_bound():
    found = audit(measure="recall", at_most={"fpr": 0.1})
    fpr, tpr, _ = metrics.roc_curve(ILL, VISITS[found.model], drop_intermediate=False)
    assert found.cutoffs.loc[found.model, "value"] == tpr[fpr <= 0.1].max()
    assert "do not assure fpr <= 0.1" in advice(found)


def test_a_model_that_cannot_meet_the_bounds_is_passed_over():
    found = audit(["noise", "true"], at_least={"precision": 0.5, "recall": 0.3})
    assert found.model == "true"
    assert "No cut-off of noise has precision >= 0.5 and recall >= 0.3" in advice(found)
    with pytest.raises(ValueError, match="in any model"):
        audit(at_least={"precision": 0.99, "recall": 0.99})


@pytest.mark.filterwarnings("ignore:Flagging no row")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"measure": COST},
        {"measure": "recall", "at_most": {"fpr": 0.2}},
        {"measure": "f1"},
    ],
    ids=str,
)
def test_noise_is_seldom_recommended(options):
    random = np.random.RandomState(0)
    y = np.arange(120) % 6 == 0
    reports = (
        ev.report(y, pd.DataFrame(random.randn(120, 3)), n_resamples=30, **options)
        for _ in range(25)
    )
    assert sum(report.recommended for report in reports) <= 2


@pytest.mark.parametrize(
    ("distort", "fault"),
    [
        (lambda logits: 2.5 * logits + 2, "too extreme"),
        (lambda logits: logits / 3 - 1.2, "too timid"),
        (lambda logits: logits + 1, "too high"),
        (lambda logits: logits - 1, "too low"),
        (
            lambda logits: np.where(logits < -3, -np.inf, logits),
            "more than rounding can explain",
        ),
    ],
)
def test_the_advice_names_what_is_wrong_with_probabilities(distort, fault):
    found = audit({"mine": expit(distort(logit(VISITS["true"])))})
    assert "probabilities of mine cannot be trusted" in advice(found)
    assert fault in advice(found)


def test_true_probabilities_are_trusted_and_other_scores_are_not_judged():
    scores = {
        "true": VISITS["true"],
        "logit": logit(VISITS["true"]),
        "hard": VISITS["true"] > 0.3,
    }
    found = audit(scores)
    assert "cannot be trusted" not in advice(found)
    assert list(found.calibrations) == list(found.decision_curves) == ["true"]


def test_of_two_models_that_rank_alike_the_calibrated_one_wins():
    found = audit({"squared": VISITS["true"] ** 2, "true": VISITS["true"]})
    assert found.cutoffs["held_out"].nunique() == 1
    assert found.model == "true"


def test_the_advice_points_to_sound_probabilities():
    flat = ILL.mean() + VISITS["noise"] / 1e6
    found = audit({"squared": VISITS["true"] ** 2, "flat": flat})
    assert "prove no large fault in those of flat" in advice(found)


def test_scores_for_the_other_class_are_noticed():
    found = audit({"mine": 1 - VISITS["true"]}, measure="kappa")
    assert not found.recommended
    assert "rank the rows backwards" in advice(found)


def test_subgroups_by_hand():
    is_male = (VISITS["sex"] == "M").to_numpy()
    scores = expit(logit(VISITS["true"].to_numpy()) + is_male)
    found = audit({"mine": scores}, by=VISITS["sex"], cutoff=0.2)
    y, p = ILL[is_male], scores[is_male]
    lines = found.subgroups.loc["M"]
    assert dict(lines["value"].drop(["slope", "intercept", "cost"])) == pytest.approx(
        {
            "prevalence": y.mean(),
            "recall": metrics.recall_score(y, p >= 0.2),
            "fpr": np.mean(p[~y] >= 0.2),
            "precision": metrics.precision_score(y, p >= 0.2),
            "roc_auc": metrics.roc_auc_score(y, p),
            "brier": metrics.brier_score_loss(y, p),
        }
    )
    men, women = (scores[~ILL & rows] >= 0.2 for rows in (is_male, ~is_male))
    newcombe = confint_proportions_2indep(
        men.sum(), len(men), women.sum(), len(women), method="newcomb"
    )
    assert list(lines.loc["fpr", ["gap_low", "gap_high"]]) == pytest.approx(
        newcombe, abs=5e-4
    )
    assert f"false positive rate is {men.mean():.3f} in subgroup M" in advice(found)
    assert found.subgroup_sizes.loc["M", "flag_all"] == pytest.approx((~y).mean())


def test_alike_subgroups_raise_no_alarm(whole):
    assert "No gap between subgroups is clear" in advice(whole)


def test_small_and_missing_subgroups_are_shown():
    site = pd.Series(np.arange(1200) % 2, dtype=float)
    site[:3], site[3] = 7, np.nan
    found = audit(["true"], by=site)
    sizes = found.subgroup_sizes
    assert sizes["rows"].to_dict() == {0: 598, 1: 598, 7: 3, "(missing)": 1}
    assert list(sizes["too_small"]) == [False, False, True, True]
    assert np.isnan(found.subgroups.loc[(7, "roc_auc"), "value"])
    assert "7 (too small to judge)" in repr(found)


def test_several_columns_are_crossed():
    by = VISITS[["sex"]].assign(age=np.where(VISITS["patient"] % 2, "old", "young"))
    sizes = audit(["true"], by=by).subgroup_sizes["rows"]
    assert sizes.to_dict() == (by["sex"] + ", " + by["age"]).value_counts().to_dict()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": VISITS["patient"]}, "300 subgroups, and the limit is 100"),
        ({"by": VISITS["sex"][:9]}, "same length"),
        ({"by": VISITS["sex"][::-1]}, "different orders"),
        ({"groups": VISITS["patient"][::-1]}, "different orders"),
        ({"groups": VISITS["patient"].replace(0, np.nan)}, "4 are missing"),
        ({"groups": np.ones(1200)}, "at least two groups"),
        ({"groups": ILL}, "each class in two or more groups"),
        ({"cutoff": {"true": 0.5}}, "must name the models"),
        ({"cutoff": [0.1, 0.2]}, "must be a number or a grade"),
        ({"at_least": 0.9}, "at_least must map measures to numbers"),
        ({"models": dict.fromkeys(range(201), "not even read")}, "the limit is 200"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        audit(**options)


def test_delong_warns_where_it_is_too_narrow_and_the_report_widens_it():
    y, a, b = two_models(0, 60)
    a, b = a + 3 * y, b + 3 * y
    with pytest.warns(UserWarning, match="too narrow"):
        plain = ev.delong_test(y, a, b)
    line = ev.report(y, {"a": a, "b": b}, n_resamples=5).comparisons.iloc[0]
    assert line["difference"] == plain.difference
    assert line["low"] < plain.low < plain.high < line["high"]


def test_copies_of_a_row_add_no_certainty_in_a_subgroup_either():
    def widths(copies, groups):
        y, scores, by = (
            np.repeat(c, copies) for c in (ILL, *VISITS[["true", "sex"]].T.values)
        )
        found = ev.report(
            y, scores.astype(float), cutoff=0.2, by=by, groups=groups, n_resamples=20
        )
        return (found.subgroups["high"] - found.subgroups["low"]).to_numpy()

    grouped = widths(4, np.arange(1200).repeat(4))
    assert grouped / widths(1, None) == pytest.approx(1, abs=0.2)


def test_tuples_and_none_as_the_names_of_models():
    scores = {("net", 2): VISITS["true"], None: VISITS["noise"]}
    found = audit(scores, cutoff={("net", 2): 0.2, None: 0.3})
    assert (found.model, list(found.sweeps)) == ("net, 2", ["net, 2", "None"])
    many = ev.multiclass_report(ILL, {("a", 1): ILL, ("a", 2): ~ILL})
    assert many.model == "a, 1"


def test_a_subgroup_called_missing_beside_real_gaps():
    by = np.array(["(missing)", None, "x"])[np.arange(1200) % 3]
    sizes = audit(["true"], by=by).subgroup_sizes["rows"]
    assert sizes.to_dict() == {"(missing)": 400, "x": 400, "(missing) 2": 400}


def test_the_limit_on_resamples():
    with pytest.raises(ValueError, match="100,000"):
        audit(n_resamples=100_001)
