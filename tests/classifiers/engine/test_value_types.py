"""A value's type must not decide whether it matches, or whether it is binned."""

import datetime
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from numpy.testing import assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

from rccnrs import (
    ERC1Classifier,
    ERC2Classifier,
    ERC3Classifier,
    PrecedentForestClassifier,
    RCCNRSClassifier,
    RepresentativeForestClassifier,
    datasets,
    experiments,
)

VOTES, PARTY = datasets.load("voting")
LOANS, RISK = datasets.load("credit-g")
CARS, RATING = (part[::7] for part in datasets.load("car"))


def fitted_models(X, y):
    models = RCCNRSClassifier(), ERC1Classifier(), ERC2Classifier()
    yield from (model.fit(X, y) for model in models)
    yield RepresentativeForestClassifier(5).fit(X, y)
    yield PrecedentForestClassifier(6).fit(X, y)
    yield ERC3Classifier().fit(X, y, X_unlabeled=X)


def column(values):
    return pd.DataFrame({"v": values})


def test_a_file_of_only_numeric_categories_matches_the_training_file(tmp_path):
    (tmp_path / "fit.csv").write_text("doors,class\n2,small\n4,big\n5more,big\n")
    (tmp_path / "new.csv").write_text("doors,class\n2,small\n4,big\n")
    model = RCCNRSClassifier().fit(*datasets.read_table(tmp_path / "fit.csv", "class"))
    X, _ = datasets.read_table(tmp_path / "new.csv", "class")
    assert model.predict(X).tolist() == ["small", "big"]


DAYS = pd.to_datetime(["2020-01-01", "2021-06-01"])


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["2", "4"], [2, 4]),
        (["2", "4"], [2.0, 4.0]),
        (["2.50", "-1e3"], [2.5, -1000]),
        (["TRUE", "FALSE"], [True, False]),
        ([b"a", b"b"], ["a", "b"]),
        (["nan", "a"], [None, "a"]),
        ([Decimal("0.1"), Fraction(1, 3)], [0.1, 1 / 3]),
        (np.float32([0.1, 1 / 3]), [0.1, 1 / 3]),
        ([0.1 + 0.2, 0.7], [0.3, 0.7]),
        (DAYS, DAYS.date),
        (DAYS, DAYS.astype(str)),
        (DAYS.as_unit("s"), DAYS.as_unit("ns")),
        (pd.interval_range(0, 2), ["(0, 1]", "(1, 2]"]),
    ],
)
def test_one_value_in_two_types(one, other, swapped):
    known, new = (other, one) if swapped else (one, other)
    model = RCCNRSClassifier().fit(column(known), ["p", "q"])
    assert model.explain(column(new))["similarity"].tolist() == [1, 1]
    assert model.predict(column(new)).tolist() == ["p", "q"]


@pytest.mark.parametrize(
    ("known", "new"),
    [([2**40, 0], 2**40 + 1), ([0.1, 0.2], 0.1001)],
)
def test_different_values_stay_different(known, new):
    model = RCCNRSClassifier().fit(column(known), ["p", "q"])
    assert model.explain(column([new]))["similarity"].tolist() == [0]


@pytest.mark.parametrize("text", ["01", "1.0"])
def test_text_matches_only_equal_text_but_says_so(text):
    model = RCCNRSClassifier().fit(column(["1", "2"]), ["p", "q"])
    with pytest.warns(UserWarning, match=f"has '{text}' where training had '1'"):
        assert model.explain(column([text]))["similarity"].tolist() == [0]


def test_a_number_that_could_be_either_of_two_codes_is_refused():
    model = RCCNRSClassifier().fit(column(["01", "1"]), ["p", "q"])
    assert model.predict(column(["1", "01"])).tolist() == ["q", "p"]
    with pytest.raises(ValueError, match=r"'v' holds 1.*\['01', '1'\].*dtype"):
        model.predict(column([1]))


@pytest.mark.parametrize("n_codes", [4, 10])
@pytest.mark.parametrize(
    ("fitted_as", "given_as"),
    [
        (np.float64, np.float32),
        (np.float32, np.float64),
        (np.float64, np.float16),
    ],
)
def test_float_codes_in_another_precision(n_codes, fitted_as, given_as):
    steps = np.arange(100) % n_codes
    X, y = (steps[:, None] + 1) / 10, steps // (n_codes // 5 or 1) % 2
    model = RCCNRSClassifier().fit(X.astype(fitted_as), y)
    assert model.score(X.astype(given_as), y) == 1
    assert model.score(X.astype(np.float32).tolist(), y) == 1


def test_values_closer_than_float32_still_fall_in_their_own_bins():
    X = 0.5 + np.arange(50)[:, None] * 1e-10
    y = np.arange(50) // 10
    assert RCCNRSClassifier().fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(
    "convert",
    [
        lambda X: X.astype(str),
        lambda X: X.astype("category"),
        lambda X: X.astype(dict.fromkeys(X.select_dtypes("number"), "float32")),
        lambda X: pl.DataFrame(X.to_dict("list")),
    ],
)
def test_a_mixed_table_in_other_types_changes_no_prediction(convert):
    baseline = experiments.baselines()["logistic regression"].fit(LOANS, RISK)
    for model in [*fitted_models(LOANS[:200], RISK[:200]), baseline]:
        assert_array_equal(model.predict(convert(LOANS)), model.predict(LOANS))


def test_a_baseline_matches_numbers_to_the_text_that_it_was_fitted_on():
    tree = experiments.baselines()["decision tree"]
    tree.fit(column(["2", "4", "5more"]), ["p", "q", "r"])
    assert tree.predict(column([2.0, 4.0])).tolist() == ["p", "q"]
    with pytest.raises(ValueError, match=r"'v' held a number.*'many'"):
        tree.fit(column([1, 2]), ["p", "q"]).predict(column(["many"]))


STEPS = np.random.RandomState(0).permutation(400)
MOMENTS = pd.Timestamp("2020-01-01") + pd.to_timedelta(STEPS, "D")


@pytest.mark.parametrize(
    "values",
    [
        [Decimal(int(step)) / 100 for step in STEPS],
        [Fraction(int(step), 7) for step in STEPS],
        MOMENTS,
        MOMENTS.date,
        MOMENTS.tz_localize("Asia/Shanghai"),
        MOMENTS.to_period("D"),
        pd.to_timedelta(STEPS, "h"),
        [datetime.time(step // 60, step % 60) for step in STEPS],
    ],
)
def test_amounts_and_dates_are_binned_like_floats(values):
    y = STEPS >= 200
    as_floats = RCCNRSClassifier(n_bins=4).fit(column(STEPS[:300] / 3), y[:300])
    model = RCCNRSClassifier(n_bins=4).fit(column(values)[:300], y[:300])
    predicted = model.predict(column(values)[300:])
    assert_array_equal(predicted, as_floats.predict(column(STEPS[300:] / 3)))
    assert np.mean(predicted == y[300:]) > 0.9


@pytest.mark.parametrize("values", [MOMENTS, [Decimal(int(step)) for step in STEPS]])
def test_the_baselines_use_the_order_of_amounts_and_dates_too(values):
    tree = experiments.baselines()["decision tree"]
    tree.fit(column(values)[:300], STEPS[:300] >= 200)
    assert tree.score(column(values)[300:], STEPS[300:] >= 200) > 0.95


def test_binned_dates_may_come_in_any_form_and_are_named_as_dates():
    model = RCCNRSClassifier(n_bins=2).fit(column(MOMENTS), STEPS >= 200)
    for form in (MOMENTS.date, MOMENTS.astype(str), MOMENTS.as_unit("s")):
        assert model.score(column(form), STEPS >= 200) == 1
    assert set(model.representatives_["v"]) == {
        "(-inf, 2020-07-18]",
        "(2020-07-18, inf]",
    }


def test_the_names_of_bins_tell_large_numbers_apart():
    X = column(10**6 + np.arange(20))
    model = RCCNRSClassifier(n_bins=2).fit(X, np.arange(20) > 9)
    assert "(-inf, 1000009]" in set(model.representatives_["v"])


@pytest.mark.parametrize("values", [STEPS / 7, MOMENTS])
def test_measurements_as_text_are_pointed_out_unless_declared(values):
    X = column(values).astype(str)
    with pytest.warns(UserWarning, match="'v' holds numbers or dates as text"):
        RCCNRSClassifier().fit(X, STEPS >= 200)
    model = RCCNRSClassifier().fit(X.astype("category"), STEPS >= 200)
    assert len(model.representative_indices_) == 400


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda values: values.str.upper(), "has 'LOW' where training had 'low'"),
        (lambda values: values + " ", "has 'low ' where training had 'low'"),
        (lambda values: values.str[0], "has 247 of 247 values unseen"),
        (lambda values: values.where(values == "low", "?"), "has 164 of 247"),
        (lambda values: None, r"has 247 of 247 values unseen.*\(missing"),
    ],
)
def test_a_column_of_unseen_values_is_named_once(change, message):
    changed = CARS.assign(safety=change(CARS["safety"].astype(str)))
    for model in fitted_models(CARS, RATING):
        with pytest.warns(UserWarning, match=f"Column 'safety' {message}") as caught:
            model.predict(changed)
        assert [warning.filename for warning in caught] == [__file__]


def test_a_baseline_names_such_a_column_too():
    tree = experiments.baselines()["decision tree"].fit(CARS, RATING)
    with pytest.warns(UserWarning, match="Column 'safety' has 'LOW' where"):
        tree.predict(CARS.assign(safety=CARS["safety"].str.upper()))
    with pytest.warns(UserWarning, match="Column 'safety' has 247 of 247"):
        tree.predict(CARS.assign(safety="?"))


def test_expected_unseen_values_raise_no_alarm():
    X = VOTES.assign(id=[f"member {number}" for number in range(len(VOTES))])
    model = RCCNRSClassifier().fit(X[:200], PARTY[:200])
    some_new = X[200:].astype(object)
    some_new.iloc[::3, 0] = "abstained"
    for rows in (X[200:], some_new, some_new[:1]):
        assert len(model.predict(rows)) == len(rows)


@pytest.mark.parametrize(
    "convert",
    [
        lambda codes: pd.Categorical(codes),
        lambda codes: codes,
        lambda codes: codes.astype(str),
        lambda codes: codes.astype(float),
    ],
)
def test_erc3_keeps_whole_number_categories_as_categories(convert):
    codes = np.arange(300) % 30
    X, new = column(pd.Categorical(codes)), codes[codes < 25]
    model = ERC3Classifier().fit(X, codes % 2, X_unlabeled=column(convert(new)))
    assert model.score(column(convert(new)), new % 2) == 1
    assert len(model.estimator_.representative_indices_) == 30


def test_erc3_stacks_rows_of_text_under_numbers_as_numbers():
    base = experiments.baselines()["logistic regression"]
    as_given, as_text = (
        ERC3Classifier(base, 2).fit(LOANS[:200], RISK[:200], rows).predict_proba(LOANS)
        for rows in (LOANS[200:300], LOANS[200:300].astype(str))
    )
    assert_array_equal(as_text, as_given)


@pytest.mark.filterwarnings("ignore:(Column|X has feature names)")
@pytest.mark.parametrize("strategy", [ERC2Classifier, ERC3Classifier])
def test_rows_that_a_pipeline_did_not_transform_are_noticed(strategy):
    def fit(step, base, X, y):
        if strategy is ERC2Classifier:
            strategy(base).fit(step.fit_transform(X), y, X_val=X, y_val=y)
        else:
            pipeline = Pipeline([("first", step), ("last", strategy(base))])
            pipeline.fit(X, y, last__X_unlabeled=X)

    with pytest.warns(UserWarning, match="Pipeline may not have transformed.*inside"):
        fit(OrdinalEncoder(), None, CARS, RATING)
    with pytest.warns(UserWarning, match="Pipeline may not have transformed"):
        fit(StandardScaler(), LogisticRegression(), LOANS[["age"]], RISK)
    with pytest.raises(ValueError, match="Pipeline may not have transformed"):
        fit(OneHotEncoder(sparse_output=False), None, CARS, RATING)


def test_the_encoder_works_inside_erc3():
    inside = make_pipeline(OrdinalEncoder(), RCCNRSClassifier())
    model = ERC3Classifier(inside).fit(CARS[::2], RATING[::2], CARS[1::2])
    bare = ERC3Classifier().fit(CARS[::2], RATING[::2], CARS[1::2])
    assert_array_equal(model.adopted_labels_, bare.adopted_labels_)


def test_a_polars_frame_is_read_as_a_pandas_one():
    X = LOANS[:200].assign(code=pd.Categorical((np.arange(200) % 20).astype(str)))
    theirs = pl.DataFrame(X.to_dict("list")).cast({"code": pl.Categorical})
    options = {"bin_columns": ["age"], "weights": dict.fromkeys(X, 1)}
    expected = RCCNRSClassifier(**options).fit(X, RISK[:200])
    model = RCCNRSClassifier(**options).fit(theirs, pl.Series(RISK[:200].tolist()))
    assert model.explain(theirs).equals(expected.explain(X))
    assert model.representatives_.equals(expected.representatives_)
    with pytest.raises(ValueError, match="Collect"):
        model.predict(theirs.lazy())


def test_an_encoder_may_hand_over_polars():
    pipeline = make_pipeline(OrdinalEncoder(), ERC1Classifier())
    with sklearn.config_context(transform_output="polars"):
        pipeline.fit(CARS, RATING)
    assert list(pipeline[-1].estimators_[0].weights_.index) == list(CARS)


def test_masked_cells_are_missing():
    X = np.ma.masked_array([[1], [1], [2]], mask=[[False], [True], [False]])
    assert RCCNRSClassifier().fit(X, [0, 1, 2]).predict([[np.nan]]).tolist() == [1]
