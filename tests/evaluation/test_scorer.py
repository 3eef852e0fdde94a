"""Our measures inside scikit-learn's model selection."""

import pickle
import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import config_context, metrics
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import (
    GridSearchCV,
    TunedThresholdClassifierCV,
    cross_val_score,
    cross_validate,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline

from rccnrs import evaluation as ev
from rccnrs.evaluation._counts.measures import NAMED

X, Y = make_classification(200, 5, weights=[0.7], flip_y=0.2, random_state=0)
# The positive class sorts first, which is the case that scikit-learn must be told of.
LABELS = np.where(Y, "bad", "good")
COST = ev.expected_cost(fp=1, fn=5)


def folds(scoring, y, model=None):
    return cross_val_score(
        model or LogisticRegression(), X, y, scoring=scoring, error_score="raise"
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("ppv", "precision"),
        ("sensitivity", "recall"),
        ("npv", metrics.make_scorer(metrics.precision_score, pos_label=0)),
        ("mcc", "matthews_corrcoef"),
        ("positive_likelihood_ratio", "positive_likelihood_ratio"),
        ("negative_likelihood_ratio", "neg_negative_likelihood_ratio"),
        (ev.f_beta(2), metrics.make_scorer(metrics.fbeta_score, beta=2)),
        ("roc_auc", "roc_auc"),
        ("average_precision", "average_precision"),
        ("brier", "neg_brier_score"),
        ("log_loss", "neg_log_loss"),
    ],
    ids=str,
)
def test_two_classes_against_scikit_learn(ours, theirs):
    expected = folds(theirs, Y)
    assert_allclose(folds(ev.scorer(ours), Y), expected)
    assert_allclose(
        folds(ev.scorer(ours, pos_label="bad"), LABELS), expected, rtol=1e-4
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("accuracy", "accuracy"),
        ("balanced_accuracy", "balanced_accuracy"),
        ("macro_f1", "f1_macro"),
        ("kappa", metrics.make_scorer(metrics.cohen_kappa_score)),
        ("mcc", "matthews_corrcoef"),
        ("roc_auc", "roc_auc_ovr"),
    ],
    ids=str,
)
def test_many_classes_against_scikit_learn(ours, theirs):
    y = np.where(X[:, 0] > 0.5, "other", LABELS)
    assert_allclose(folds(ev.scorer(ours), y), folds(theirs, y))


def test_each_scorer_gives_the_same_alone_and_beside_any_other():
    scorers = {
        f"{name} of {label}": ev.scorer(name, label)
        for name in ["roc_auc", "average_precision", "brier", "log_loss", "recall"]
        for label in ["bad", "good"]
    }
    scorers["AUC of no class"] = ev.scorer("roc_auc")
    for method in ["predict_proba", "decision_function"]:
        scorers[f"theirs, by {method}"] = metrics.make_scorer(
            metrics.average_precision_score, response_method=method, pos_label="bad"
        )
    model = LogisticRegression().fit(X, LABELS)
    alone = {name: each(model, X, LABELS) for name, each in scorers.items()}
    for pair in permutations(scorers, 2):
        both = metrics.check_scoring(model, {name: scorers[name] for name in pair})
        assert both(model, X, LABELS) == {name: alone[name] for name in pair}


def test_a_search_by_two_scorers_does_not_pick_a_constant_model():
    scoring = {name: ev.scorer(name, "bad") for name in ["log_loss", "roc_auc"]}
    grid = [{"model": [DummyClassifier(), GaussianNB()]}]
    search = GridSearchCV(
        Pipeline([("model", GaussianNB())]), grid, scoring=scoring, refit="roc_auc"
    ).fit(X, LABELS)
    assert search.best_score_ == pytest.approx(folds("roc_auc", Y, GaussianNB()).mean())


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("ours", ["roc_auc", "recall"])
def test_weights_reach_a_scorer_in_a_search(ours, routing):
    found = []
    with config_context(enable_metadata_routing=routing):
        for each in (ev.scorer(ours, 1), metrics.get_scorer(ours)):
            model = LogisticRegression()
            if routing:
                model.set_fit_request(sample_weight=True)
                each = each.set_score_request(sample_weight=True)
            search = GridSearchCV(model, {"C": [1]}, scoring={"it": each}, refit="it")
            found.append(search.fit(X, Y, sample_weight=np.exp(X[:, 0])).best_score_)
    assert found[0] == pytest.approx(found[1])


def test_the_bootstrap_keeps_groups_whole_under_metadata_routing():
    groups = np.arange(200) // 4
    with config_context(enable_metadata_routing=True):
        rows = cross_validate(
            DummyClassifier(),
            X,
            Y,
            cv=ev.OutOfBagBootstrap(3, random_state=0),
            params={"groups": groups},
            return_indices=True,
        )["indices"]
    for train, test in zip(rows["train"], rows["test"], strict=True):
        assert set(groups[train]).isdisjoint(groups[test])


def test_a_model_without_probabilities_can_be_ranked():
    model = RidgeClassifier()
    assert_allclose(folds(ev.scorer("roc_auc"), Y, model), folds("roc_auc", Y, model))


@pytest.mark.parametrize("measure", [*NAMED, COST], ids=str)
def test_every_measure_tunes_a_threshold(measure):
    model = LogisticRegression().fit(X, LABELS)
    options = {"scoring": ev.scorer(measure, "bad"), "cv": "prefit", "refit": False}
    tuned = TunedThresholdClassifierCV(model, **options).fit(X, LABELS)
    assert tuned.best_score_ >= options["scoring"](model, X, LABELS) - 0.03


def test_the_tuned_threshold_is_the_cheapest():
    model = LogisticRegression().fit(X, LABELS)
    swept = ev.sweep(LABELS, model.predict_proba(X)[:, 0], "bad")
    tuned = TunedThresholdClassifierCV(
        model, scoring=ev.scorer(COST, "bad"), cv="prefit", refit=False, thresholds=500
    ).fit(X, LABELS)
    assert -tuned.best_score_ == pytest.approx(swept.best_cutoff(COST).value, abs=0.01)


def test_a_fitted_search_loads_in_another_process(tmp_path):
    scoring = {"cost": ev.scorer(COST, "bad"), "mcc": ev.scorer("mcc")}
    search = GridSearchCV(
        LogisticRegression(), {"C": [1e-5, 1]}, scoring=scoring, refit="cost"
    ).fit(X, LABELS)
    assert search.best_params_ == {"C": 1}
    (path := tmp_path / "search.pickle").write_bytes(pickle.dumps((search, X, LABELS)))
    load = "import pickle, sys; s, X, y = pickle.load(open(sys.argv[1], 'rb'))"
    code = f"{load}; print(s.score(X, y))"
    printed = subprocess.check_output([sys.executable, "-c", code, path], text=True)
    assert float(printed) == pytest.approx(search.score(X, LABELS))


def test_weights_count_as_copies():
    model, weights = LogisticRegression().fit(X, Y), 1 + np.arange(200) % 3
    copies = np.arange(200).repeat(weights)
    for scoring in map(ev.scorer, [COST, "kappa", "break_even", "brier", "roc_auc"]):
        assert scoring(model, X, Y, sample_weight=weights) == pytest.approx(
            scoring(model, X[copies], Y[copies])
        )


def test_an_undefined_measure_scores_as_a_coin_does():
    model = DummyClassifier().fit(X, Y)
    assert ev.scorer("precision")(model, X, Y) == pytest.approx(Y.mean())
    assert ev.scorer("mcc")(model, X, Y) == 0


@pytest.mark.parametrize(
    "use",
    [
        lambda model: GridSearchCV(model, {"C": [1]}, scoring=COST).fit(X, Y),
        lambda model: cross_validate(model, X, Y, scoring=COST),
        lambda model: cross_validate(model, X, Y, scoring={"cost": COST}),
        lambda model: TunedThresholdClassifierCV(model, scoring=COST).fit(X, Y),
        lambda model: COST(model.fit(X, Y), X, Y),
    ],
)
def test_a_bare_measure_points_to_scorer(use):
    with pytest.raises(ValueError, match=r"evaluation\.scorer\(measure\)"):
        use(LogisticRegression())


@pytest.mark.parametrize("y", [Y, Y == 1, 1.0 * Y, LABELS])
@pytest.mark.parametrize("measure", ["roc_auc", "break_even", "brier", "log_loss"])
def test_a_measure_of_the_scores_cannot_tune_a_threshold(measure, y):
    scoring = ev.scorer(measure, pos_label=y.max() if y.dtype.kind != "U" else "bad")
    with pytest.raises(ValueError, match="cannot tune a threshold"):
        TunedThresholdClassifierCV(LogisticRegression(), scoring=scoring).fit(X, y)


@pytest.mark.parametrize("function", [ev.cohen_kappa, metrics.f1_score])
def test_a_function_of_columns_is_no_measure(function):
    with pytest.raises(ValueError, match='scorer\\("kappa"\\)'):
        ev.scorer(function)


def test_a_function_of_columns_is_no_scorer():
    with pytest.raises(ValueError, match=r"rccnrs\.evaluation\.scorer"):
        folds(ev.cohen_kappa, Y)
