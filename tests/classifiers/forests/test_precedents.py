"""The forest of precedents, against RCCNRS itself, slow obvious versions and peers."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats
from sklearn.datasets import load_digits, make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import brier_score_loss

from rccnrs import PrecedentForestClassifier, RCCNRSClassifier, datasets
from rccnrs.classifiers._forests.precedents import axes, member, questions, weights
from rccnrs.classifiers._forests.precedents.calibration import Calibration
from rccnrs.classifiers._forests.precedents.cases import Cases, Reader
from rccnrs.classifiers._forests.precedents.gaps import GapFiller

X, y = datasets.load("credit-g")
TRAIN, NEW = slice(300), slice(300, 340)


@pytest.fixture(scope="module")
def forest():
    return PrecedentForestClassifier(30).fit(X[TRAIN], y[TRAIN])


def bits(answers):
    return (answers[:, None] >> np.arange(32)) & 1


@pytest.mark.parametrize("seed", range(5))
def test_each_part_holds_the_election_that_rccnrs_would(seed):
    random = np.random.RandomState(seed)
    flips = (random.rand(90, 32) < 0.15) @ 2 ** np.arange(32)
    answers = random.permutation(np.unique(flips)).astype(np.uint32)
    labels = np.int32(bits(answers)[:, :6].sum(axis=1) % 3)
    starts = np.int32([0, 30, len(answers)])
    for own in (slice(30), slice(30, None)):  # RCCNRS breaks ties in this order.
        order = np.lexsort(bits(answers[own]).T[::-1])
        answers[own], labels[own] = answers[own][order], labels[own][order]

    parts = member._elect(starts, answers, labels)
    for part, own in enumerate((slice(30), slice(30, None))):
        model = RCCNRSClassifier().fit(bits(answers[own]), labels[own])
        elected = answers[own][model.representative_indices_]
        expected = dict(zip(elected, 32 * model.thresholds_, strict=True))
        seats = slice(*parts.starts[part : part + 2])
        found = dict(zip(parts.answers[seats], parts.thresholds[seats], strict=True))
        assert found == expected


def test_a_member_splits_its_vote_by_each_classes_nearest_representative(forest):
    queries = forest._encode(X[NEW])
    for one in forest._members[:3]:
        parts = one.parts
        expected = np.zeros((queries.n_rows, 2))
        for row, (part, answers) in enumerate(zip(*one.ask(queries), strict=True)):
            for seat in range(*parts.starts[part : part + 2]):
                n_alike = 32 - int(answers ^ parts.answers[seat]).bit_count()
                distance = 32 / n_alike - 32 / parts.thresholds[seat]
                claim = np.exp(-10 * distance / (1 + abs(distance)))
                label = parts.labels[seat]
                expected[row, label] = max(expected[row, label], claim)
        expected *= forest.trust_.iloc[one.kind] / 10 / expected.sum(1, keepdims=True)
        assert_allclose(forest._vote_of(one, queries), expected)


def test_parts_are_small_or_pure_and_a_candidate_is_asked_as_a_query_would_be():
    random = np.random.default_rng(0)
    places = random.normal(size=(3000, 32)).astype(np.float32).round(1)
    labels = np.int32((places[:, 0] > 0.5) & (random.random(3000) < 0.7))
    tree, starts, candidates, answers = questions.grow_tree(places, labels, random)
    part_of, asked = questions.ask(tree, places)
    assert_array_equal(asked[candidates], answers)
    assert_array_equal(np.bincount(part_of[candidates]), np.diff(starts))
    by_part = pd.Series(labels).groupby(part_of)
    assert by_part.size()[by_part.nunique() > 1].max() <= questions.PART_SIZE
    assert by_part.size().max() > 200


def test_projection_is_a_matrix_product(forest):
    cases, blended = forest._encode(X[NEW]), forest._members[1].axes
    features = np.zeros((cases.n_rows, len(blended.terms)))
    for attribute, first in zip(blended.attributes, blended.firsts, strict=True):
        for row, (scores, slots) in enumerate(zip(*cases, strict=True)):
            if attribute < len(scores):
                features[row, first : first + 2] = scores[attribute] * np.array(
                    [1, np.sign(scores[attribute])]
                )
            else:
                features[row, first + slots[attribute - len(scores)]] = 1
    found = axes.project(blended, cases, np.arange(cases.n_rows))
    assert_allclose(found, features @ blended.terms, atol=1e-3)


def test_a_blend_without_noise_is_fishers_discriminant():
    table, labels = make_classification(300, 5, n_redundant=0, random_state=0)
    random = np.random.RandomState(0)
    [found] = axes._discriminants(table, labels, axes.Blending(1), random).T
    [expected] = LinearDiscriminantAnalysis().fit(table, labels).coef_
    assert abs(np.corrcoef(found, expected)[0, 1]) == pytest.approx(1)


def test_screening_measures_pearsons_chi_square():
    values, classes = np.random.RandomState(0).randint(3, size=(2, 200))
    test = stats.chi2_contingency(pd.crosstab(values, classes))
    expected = (test.statistic - test.dof) / np.sqrt(2 * test.dof)
    assert weights._association(2 * values, classes) == pytest.approx(expected)


def test_a_column_becomes_scores_and_slots():
    table = pd.DataFrame(
        {"size": [10, 30, None, 1e9, None, "n/a"], "colour": [*"rgrbrg"]}
    )
    reader, cases = Reader.learn(table, np.arange(6))
    top = special.ndtri(5 / 6)
    expected = [-top, 0, np.nan, top, np.nan, np.nan]
    assert_allclose(cases.scores[:, 0], expected, atol=1e-6)
    assert cases.slots.T.tolist() == [[0, 0, 1, 0, 1, 0], [1, 2, 1, 0, 1, 2]]
    new = reader.read(pd.DataFrame({"size": [20, -np.inf], "colour": ["g", "b"]}))
    assert_allclose(new.scores[:, 0], [-top / 2, -top], atol=1e-6)


def test_a_gap_is_estimated_from_the_other_amounts():
    random = np.random.RandomState(0)
    truth = np.float32(random.randn(500, 1) * 0.9 + random.randn(500, 6) * 0.44)
    is_gap = random.rand(500, 6) < 0.2
    cases = Cases(np.where(is_gap, np.nan, truth), np.zeros((500, 0), np.uint16))
    filled = GapFiller.learn(cases).fill(cases).scores
    assert_array_equal(filled[~is_gap], truth[~is_gap])
    assert np.std((filled - truth)[is_gap]) < 0.6 * np.std(truth)


def test_calibration_finds_the_likeliest_corrections():
    random = np.random.RandomState(0)
    shares = random.dirichlet(np.ones(3), size=(2, 300))
    labels = (shares[0] * [1, 1, 2] + 0.2 * random.rand(300, 3)).argmax(axis=1)

    def chances(logs):
        pooled = np.tensordot(special.softmax(logs[:2]), shares, 1) + 0.003
        return special.softmax(np.exp(logs[2]) * np.log(pooled) + logs[3:], axis=1)

    def loss(logs):
        prior = logs[:2] @ logs[:2] / 4 + logs[2:] @ logs[2:]
        return prior - np.log(chances(logs)[np.arange(300), labels]).sum()

    expected = chances(optimize.minimize(loss, np.zeros(6)).x)
    fit = Calibration.fit(shares, labels)
    found = fit.probabilities(np.tensordot(fit.trust, shares, 1))
    assert_allclose(found, expected, atol=1e-3)
    assert fit.trust[0] > 0.9


def test_it_keeps_up_with_a_random_forest_on_digits_with_gaps():
    pixels, digits = load_digits(return_X_y=True)
    pixels[np.random.RandomState(0).rand(*pixels.shape) < 0.3] = np.nan
    ours, peer = (
        model.fit(pixels[::4], digits[::4]).score(pixels[1::4], digits[1::4])
        for model in (
            PrecedentForestClassifier(),
            RandomForestClassifier(random_state=0),
        )
    )
    assert ours > peer > 0.8


def test_a_rare_class_gets_about_its_true_rate():
    table, rare = make_classification(9000, weights=[0.97], flip_y=0, random_state=0)
    model = PrecedentForestClassifier().fit(table[:3000], rare[:3000])
    chances = model.predict_proba(table[3000:])[:, 1]
    assert chances.mean() == pytest.approx(rare.mean(), rel=0.2)


def test_a_wide_table_of_noise_gives_it_no_confidence():
    """Weights that had seen the out-of-bag rows would find skill here."""
    random = np.random.RandomState(0)
    table, labels = random.randn(400, 400), np.arange(400) % 2
    model = PrecedentForestClassifier(60).fit(table[:100], labels[:100])
    assert brier_score_loss(labels[100:], model.predict_proba(table[100:])[:, 1]) < 0.28


def test_a_gap_that_training_never_showed_makes_it_unsure():
    table = np.random.RandomState(0).randn(600, 3)
    model = PrecedentForestClassifier().fit(table[:500], table[:500, 0] > 0.25)
    blanked = table[500:] * [np.nan, 1, 1]
    with pytest.warns(UserWarning, match="unseen"):
        chances, [why] = model.predict_proba(blanked), model.explain(blanked[:1])
    assert 0.15 < chances[:, 1].mean() < 0.6
    assert why.probability == chances[0].max()


def test_twins_share_the_probability_as_they_share_the_outcomes():
    table = np.repeat([["a"], ["b"]], 1000, axis=0)
    labels = np.r_[np.arange(1000) < 200, np.arange(1000) < 700]
    model = PrecedentForestClassifier().fit(table, labels)
    assert_allclose(model.predict_proba([["a"], ["b"]])[:, 1], [0.2, 0.7], atol=0.06)


DAYS = np.random.RandomState(0).permutation(200)


@pytest.mark.parametrize(
    "column",
    [
        DAYS * 1e-200,
        np.where(DAYS == 199, np.inf, DAYS),
        (DAYS - 100) * 1.7e306,
        pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(DAYS, "D"),
        pd.to_timedelta(DAYS, "s"),
        pd.array(np.where(DAYS < 100, None, DAYS), "Int64"),
        np.where(DAYS < 100, "unknown", DAYS.astype(object)),
        np.where(DAYS < 100, "early", "late"),
        DAYS < 100,
    ],
)
def test_any_kind_of_column_can_decide(column):
    table = pd.DataFrame(
        {"empty": np.nan, "same": 1, "id": DAYS.astype(str), "x": column}
    )
    model = PrecedentForestClassifier(15).fit(table[:150], DAYS[:150] < 100)
    assert model.score(table[150:], DAYS[150:] < 100) > 0.95
    assert model.weights_.idxmax() == "x"
    assert "x" in repr(model.explain(table[150:151])[0])


@pytest.mark.parametrize("labels", [["a"], ["a", "a", "a"], ["a", "b"], [*"aabc"]])
@pytest.mark.parametrize("n_estimators", [1, 2, 16])
def test_tiny_tables_and_forests(labels, n_estimators):
    table = np.arange(len(labels))[:, None]
    model = PrecedentForestClassifier(n_estimators).fit(table, labels)
    assert_allclose(model.predict_proba(table).sum(axis=1), 1)
    assert [why.prediction for why in model.explain(table)] == list(
        model.predict(table)
    )


def test_only_the_seed_changes_the_result(forest):
    expected = forest.predict_proba(X[NEW])
    threaded = PrecedentForestClassifier(30, n_jobs=2)
    threaded.fit(X[TRAIN][::-1], y[TRAIN][::-1])
    assert_array_equal(threaded.predict_proba(X[NEW]), expected)
    assert_array_equal(
        pickle.loads(pickle.dumps(forest)).predict_proba(X[NEW]), expected
    )
    assert_array_equal(forest.predict_proba(X[NEW][:1]), expected[:1])
    assert_array_equal(list(forest.staged_predict_proba(X[NEW]))[-1], expected)
    in_polars = pl.DataFrame(X[NEW].to_dict("list"))
    assert_array_equal(forest.predict_proba(in_polars), expected)
    reseeded = PrecedentForestClassifier(30, random_state=1).fit(X[TRAIN], y[TRAIN])
    assert not np.allclose(reseeded.predict_proba(X[NEW]), expected)


def test_an_explanation_shows_real_rows_and_their_true_outcomes(forest):
    chances = forest.predict_proba(X[NEW])
    for row, why in enumerate(forest.explain(X[NEW], X_train=X[TRAIN])):
        assert why.probability == chances[row].max()
        assert why.values["this case"].tolist() == X[NEW].iloc[row].tolist()
        for name, (position, outcome, _) in why.cases.iterrows():
            assert why.values[name].tolist() == X.iloc[position].tolist()
            assert outcome == y[position]
            assert (outcome == why.prediction) == (name != "opposite")
        assert why.cases["share"].is_monotonic_decreasing


def test_all_the_precedents_together_carry_the_vote_for_the_prediction(forest):
    votes = forest._votes(forest._encode(X[NEW]))
    winners = forest.predict_proba(X[NEW]).argmax(axis=1)
    carried = [why.cases["share"].sum() for why in forest.explain(X[NEW], top=300)]
    assert_allclose(carried, votes[np.arange(40), winners])
    assert_allclose(votes.sum(axis=1), 1)


def test_a_member_cites_only_rows_that_it_trained_on():
    model = PrecedentForestClassifier(1).fit(X[TRAIN], y[TRAIN])
    firsts = [why.cases["position"].iloc[0] for why in model.explain(X[TRAIN])]
    used = np.unpackbits(model._members[0].trained_on, count=300) == 1
    assert used.sum() == 240
    assert set(firsts) <= set(model._archive.order[used])
    seen = model._archive.order[used]
    right = seen[(model.predict(X[TRAIN]) == y[TRAIN]).to_numpy()[seen]]
    assert np.mean(np.take(firsts, right) == right) > 0.95


def test_on_a_line_the_nearest_rows_are_cited_and_opposed():
    table = np.arange(100.0)[:, None]
    model = PrecedentForestClassifier().fit(table, table[:, 0] >= 60)
    low, high = model.explain([[20.2], [90.9]], top=1)
    assert low.cases["position"].tolist() == [20, 60]
    assert high.cases["position"].tolist() == [91, 59]


def test_a_push_is_the_fall_in_probability_with_other_values(forest):
    [why] = forest.explain(X[NEW][:1])
    winner = list(forest.classes_).index(why.prediction)
    for name in ["duration", "age"]:
        others = np.sort(X[TRAIN][name])[7::15]
        variants = X.iloc[[300] * 20].assign(**{name: others})
        fall = why.probability - forest.predict_proba(variants)[:, winner].mean()
        assert why.pushes[name] == pytest.approx(fall)


@pytest.mark.parametrize("other", [X[:299], X[TRAIN][::-1], X[1:301]])
def test_another_table_than_the_training_one_is_refused(forest, other):
    with pytest.raises(ValueError, match="the 300 rows that the forest was fitted on"):
        forest.explain(X[NEW], X_train=other)


def test_an_explanation_keeps_users_text_as_text():
    hostile = "<script>$x$" + "y" * 80
    table = pd.DataFrame({hostile: [hostile, "b"] * 5, "push": [1234567.0, np.nan] * 5})
    model = PrecedentForestClassifier(15).fit(table, ["<b>", "no"] * 5)
    [why] = model.explain(table[:1], X_train=table)
    page = why._repr_html_()
    assert "100%" not in repr(why).splitlines()[0]
    assert not any(markup in page for markup in ["<script>", "<b>", "$x$"])
    assert "y" * 80 in page
    assert why.table().loc["push", ["this case", "opposite"]].tolist() == [
        "1234567",
        "(missing)",
    ]
