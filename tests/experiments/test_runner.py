import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from distributed import Client, LocalCluster
from pandas.testing import assert_frame_equal
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin

from rccnrs import (
    ERC1Classifier,
    ERC2Classifier,
    ERC3Classifier,
    RCCNRSClassifier,
    datasets,
    evaluation,
    experiments,
)

OURS = {
    "plain": RCCNRSClassifier(),
    "eskin": RCCNRSClassifier("eskin", "learned"),
    "iof": RCCNRSClassifier("iof"),
    "ERC1": ERC1Classifier(random_state=None),
    "ERC2": ERC2Classifier(),
    "ERC3": ERC3Classifier(adopt_share=0.8),
}
MIXED = OURS | {"tree": experiments.baselines()["decision tree"]}
pytestmark = pytest.mark.filterwarnings("ignore:No representative")


def run(
    classifiers=MIXED,
    tables=("voting", "car"),
    fractions=(0.1, 0.2),
    repeats=2,
    **options,
):
    return experiments.run(
        classifiers, tables, fractions, repeats, progress=False, **options
    )


class Spy(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, X_unlabeled):
        self.rows_ = X[:, 0], X_unlabeled[:, 0]
        return self

    def predict(self, X):
        return np.zeros(len(X))


def test_splits_are_shared_disjoint_and_fresh():
    seen = []
    table = {"numbers": (np.arange(50)[:, None], np.arange(50) % 5)}
    note = {"note": lambda model, *_: seen.append(model.rows_)}
    results = run({"a": Spy(), "b": Spy()}, table, [0.4], observations=note)
    (a0, test), (b0, _), (a1, _), _ = seen
    assert list(a0) == list(b0) != list(a1)
    assert (len(a0), sorted([*a0, *test])) == (20, list(range(50)))
    assert results["accuracy"][0] == np.mean(test % 5 == 0)


def test_any_part_can_be_rerun_alone():
    part = run({"ERC1": OURS["ERC1"]}, ["car"], [0.2], 1)
    assert len(run().merge(part)) == 1
    assert not run(seed=1).equals(run())


def test_one_encoding_for_all_splits_changes_nothing():
    X, y = datasets.load("soybean")
    shared, raw = (run(OURS, {"soy": (table, y)}) for table in (X, X.astype(object)))
    assert_frame_equal(shared, raw)


@pytest.mark.slow
def test_workers_change_nothing():
    assert_frame_equal(run(n_jobs=2), run(n_jobs=1))


@pytest.mark.slow
def test_a_dask_cluster_changes_nothing():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            found = run(n_jobs=-1, repeats=4)
        worked = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(worked) == 2
    assert all(worked.values())
    assert_frame_equal(found, run(repeats=4))


def test_progress_is_shown(capsys):
    experiments.run({"plain": RCCNRSClassifier()}, ["voting"], [0.1], 3)
    assert "3/3" in capsys.readouterr().err


def test_baselines_take_mixed_and_missing_values():
    X, y = datasets.load("credit-g")
    X = X.mask(np.random.RandomState(0).rand(*X.shape) < 0.05)
    assert (
        run(experiments.baselines(), {"gaps": (X, y)}, [0.3], 1)["accuracy"].min()
        > 0.55
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fractions": [1.0]}, "none to test on"),
        ({"fractions": [0.1, 0.1]}, "distinct fractions"),
        ({"fractions": {"voting": [0.1]}}, "for 'car'"),
        ({"repeats": 0}, "repeats"),
        ({"tables": []}, "tables is empty"),
        ({"classifiers": [RCCNRSClassifier()]}, "map names"),
        ({"observations": {"accuracy": len}}, "repeats a column"),
        ({"observations": {"auc": metrics.roc_auc_score}}, "'auc'.*lambda model"),
        ({"observations": {"auc": "roc_auc"}}, "'auc'.*lambda model"),
        ({"observations": {"auc": metrics.get_scorer("f1")}}, "'auc'.*lambda model"),
        ({"observations": {"own": lambda model, X, y: 0}}, "'own'.*lambda model"),
        ({"observations": {"k": evaluation.cohen_kappa}}, "'k'.*lambda model"),
        ({"observations": "roc_auc"}, "must map each name"),
        ({"observations": [len]}, "must map each name"),
        ({"tables": {"t": (*datasets.load("weather"), "groups")}}, r"pair \(X, y\)"),
        ({"tables": {"t": datasets.load("weather")[0]}}, r"pair \(X, y\)"),
        ({"tables": datasets.load("weather")}, "map names to your own"),
        ({"classifiers": {"c": RCCNRSClassifier}}, "instance"),
        ({"fractions": 0.5}, "list of distinct fractions"),
        ({"fractions": ["0.5"]}, "list of distinct fractions"),
        ({"fractions": [70]}, "between 0 and 1"),
        ({"seed": None}, "seed must be a whole number"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(ValueError, match=message):
        run(**options)


@pytest.mark.parametrize("gap", [None, np.nan])
@pytest.mark.parametrize("name", experiments.baselines())
def test_baselines_take_text_in_a_column_that_was_empty_in_training(name, gap):
    X = pd.DataFrame({"size": np.arange(20) / 3, "note": [gap] * 20})
    model = experiments.baselines()[name].fit(X, np.arange(20) > 9)
    assert model.predict(X.assign(note="new"))[[0, -1]].tolist() == [False, True]


def test_workers_keep_scikit_learns_settings():
    def is_set(*_):
        return sklearn.get_config()["transform_output"] == "pandas"

    with sklearn.config_context(transform_output="pandas"):
        found = run(repeats=1, n_jobs=2, observations={"is_set": is_set})
    assert found.pop("is_set").all()
    assert_frame_equal(found, run(repeats=1))
