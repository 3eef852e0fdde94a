"""The forest of precedents with groups, behind a decision, and in a pickle."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sklearn
from matplotlib.figure import Figure
from sklearn.model_selection import GroupKFold, cross_val_predict

from rccnrs import PrecedentForestClassifier, datasets, display
from rccnrs.classifiers._forests.precedents.folds import deal_into_folds

RANDOM = np.random.RandomState(0)
PERSON = np.arange(200).repeat(5)
VISITS = RANDOM.randn(200, 8)[PERSON] + 0.1 * RANDOM.randn(1000, 8)
COIN = RANDOM.randint(2, size=200)[PERSON]
LOANS, OUTCOME = datasets.load("credit-g")
NEW = LOANS[300:320]


@pytest.fixture(scope="module")
def forest():
    return PrecedentForestClassifier(30).fit(LOANS[:300], OUTCOME[:300])


def test_groups_keep_it_from_being_sure_of_coin_tosses():
    strangers = np.random.RandomState(1).randn(500, 8)

    def share_sure(**groups):
        model = PrecedentForestClassifier(45).fit(VISITS, COIN, **groups)
        return np.mean(model.predict_proba(strangers).max(axis=1) > 0.9)

    with pytest.warns(UserWarning, match="rows look repeated.*groups="):
        assert share_sure() > 0.4
    assert share_sure(groups=PERSON) == 0


@pytest.mark.parametrize("name", datasets.names())
def test_of_the_bundled_tables_only_the_vowels_look_repeated(name, recwarn):
    """Each speaker said each vowel once, and six frames of it became six rows."""
    X, y = datasets.load(name)
    PrecedentForestClassifier(1).fit(X[:3000], y[:3000])
    assert any("repeated" in str(w.message) for w in recwarn) == (name == "vowel")


@pytest.mark.parametrize("seed", range(5))
def test_a_group_stays_in_one_fold_and_each_class_is_spread(seed):
    random = np.random.RandomState(seed)
    groups, labels = random.randint(40, size=300), random.randint(2, size=300)
    labels[np.isin(groups, [3, 4, 5])], labels[groups == 6] = 2, 3
    folds = pd.Series(deal_into_folds(labels, groups, random))
    assert (folds.groupby(groups).nunique() == 1).all()
    assert folds[labels == 2].nunique() == 3
    assert set(folds[folds < 0].index) == set(np.flatnonzero(groups == 6))


def test_a_group_for_each_row_changes_nothing(forest):
    names = [f"person {number}" for number in range(300, 0, -1)]
    grouped = PrecedentForestClassifier(30).fit(
        LOANS[:300], OUTCOME[:300], groups=names
    )
    assert (grouped.predict_proba(NEW) == forest.predict_proba(NEW)).all()


@pytest.mark.parametrize("groups", [COIN, PERSON % 2, PERSON % 3 + 3 * COIN])
def test_very_few_groups_still_give_probabilities(groups):
    model = PrecedentForestClassifier(15).fit(VISITS, COIN, groups=groups)
    assert model.predict_proba(VISITS).sum(axis=1) == pytest.approx(1)


def test_groups_are_routed_to_it_and_checked():
    with sklearn.config_context(enable_metadata_routing=True):
        model = PrecedentForestClassifier(15).set_fit_request(groups=True)
        chances = cross_val_predict(
            model,
            VISITS,
            COIN,
            cv=GroupKFold(2),
            params={"groups": PERSON},
            method="predict_proba",
        )
    assert chances.max() < 0.9
    with pytest.raises(ValueError, match="a group for each of the 1000 rows"):
        model.fit(VISITS, COIN, groups=PERSON[1:])


def test_the_class_that_was_acted_on_is_explained(forest):
    chances = forest.predict_proba(NEW)[:, 0]
    both = zip(*(forest.explain(NEW, label=c) for c in ("bad", "good")), strict=True)
    for chance, (bad, good) in zip(chances, both, strict=True):
        assert (bad.prediction, bad.probability) == ("bad", chance)
        assert set(bad.cases["outcome"].drop("opposite")) <= {"bad"}
        assert bad.cases.loc["opposite", "outcome"] == "good"
        assert bad.pushes.to_numpy() == pytest.approx(-good.pushes.to_numpy())
        assert repr(bad).startswith("Predicted 'bad'" if chance > 0.5 else "Why 'bad'")
        assert "Predicted 'good'" not in repr(bad)

    decisions = np.where(chances >= 1 / 6, "bad", "good")
    explained = forest.explain(NEW, label=decisions)
    assert [why.prediction for why in explained] == list(decisions)
    refused = next(why for why in explained if why.prediction != why.likeliest)
    figure = display.plot_explanation(refused, figure=Figure())
    assert figure.axes[1].texts[0].get_text().startswith("explained:\nbad")


@pytest.mark.parametrize("label", ["Bad", 0, ["bad"]])
def test_a_label_that_is_no_class_of_each_row(forest, label):
    with pytest.raises(ValueError, match=r"one of the classes \['bad', 'good'\]"):
        forest.explain(NEW, label=label)


def test_the_words_lead_with_what_sets_the_case_apart_from_the_usual(forest):
    usual = np.mean(OUTCOME[:300] == "bad")
    for why in forest.explain(NEW, label="bad", X_train=LOANS[:300]):
        words, own = why.in_words(top=2), why.values["this case"]
        side, verb, name = "above", "raises", why.pushes.idxmax()
        if why.probability < usual:
            side, verb, name = "below", "lowers", why.pushes.idxmin()
        if f"{why.probability:.0%}" == f"{usual:.0%}":
            side = "like"
        assert words.startswith(
            f"The model puts the chance of 'bad' at {why.probability:.0%}, {side} the "
            f"usual {usual:.0%}. What {verb} it most: {name} ({own[name]})"
        )
        alone = replace(why, values=why.values[["this case"]], cases=why.cases[:0])
        assert alone.in_words(top=2) == words


@pytest.mark.parametrize("kind", ["one row each", "copies", "groups"])
def test_nobodys_address_is_in_an_explanation_or_a_pickle(kind):
    person = np.arange(100).repeat(1 if kind == "one row each" else 3)
    addresses = pd.Series([f"person{n}@example.org" for n in person])
    table = LOANS.iloc[person].reset_index(drop=True)
    table = table.assign(email=addresses, login=addresses.astype("category"))
    groups = {"groups": person} if kind == "groups" else {}
    model = PrecedentForestClassifier(15).fit(table, list(OUTCOME[person]), **groups)
    stored = pickle.dumps(model)
    assert b"@example.org" not in stored
    assert b"DataFrame" not in stored

    new = NEW.assign(email="me@here", login="me")
    why, shown = (
        pickle.loads(stored).explain(new, X_train=t)[0] for t in (None, table)
    )
    assert why.cases.equals(shown.cases)
    assert "@example.org" in repr(shown)
    assert "@example.org" not in repr(why) + why._repr_html_()
    assert b"@example.org" not in pickle.dumps(why)
    assert display.plot_explanation(why, figure=Figure()).axes


@pytest.mark.parametrize("n_distinct", [30, 200])
def test_copies_of_rows_do_not_make_it_sure_of_coin_tosses(n_distinct):
    random = np.random.RandomState(0)
    rows = random.permutation(np.arange(n_distinct).repeat(3))
    table, coin = random.randn(n_distinct, 5)[rows], (rows % 2)
    model = PrecedentForestClassifier(45).fit(table, coin)
    assert model.predict_proba(random.randn(500, 5)).max(axis=1).mean() < 0.68


def test_a_code_with_many_values_keeps_the_pickle_small():
    codes = RANDOM.randint(2000, size=6000).astype(str)
    X = pd.DataFrame({"amount": RANDOM.randn(6000), "code": codes})
    model = PrecedentForestClassifier(15).fit(X, RANDOM.randint(2, size=6000))
    stored = pickle.dumps(model)
    assert len(stored) < sum(member.axes.terms.nbytes for member in model._members) / 3
    assert (pickle.loads(stored).predict_proba(X) == model.predict_proba(X)).all()
