"""Each explorer's numbers and figure, against a direct calculation."""

import re

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit
from sklearn import metrics

from rccnrs import (
    ERC1Classifier,
    ERC2Classifier,
    ERC3Classifier,
    RCCNRSClassifier,
    datasets,
    display,
    evaluation,
    teaching,
)

random = np.random.RandomState(0)
TRUTH = np.arange(120) % 3 == 0
SCORES, WEAKER = (lift * TRUTH + random.randn(120) for lift in (1.5, 0.5))
VOTES, PARTY = datasets.load("voting")
X, y, X_TEST, Y_TEST = SPLIT = VOTES[:50], PARTY[:50], VOTES[50:200], PARTY[50:200]


def frame(explorer, position):
    """The numbers at one position, and then each of the figure's axes."""
    index = explorer.numbers.index.get_loc(position)
    return explorer.numbers.loc[position], *explorer.figure(index).axes


def last_point(ax):
    return ax.lines[-1].get_xydata()[0].tolist()


def counts_in(ax):
    return [int(text.get_text()) for text in ax.texts]


def heights(bars):
    return [bar.get_height() for bar in bars]


def test_every_explorer_is_tested_here():
    names = [name for name in display.__all__ if name.startswith("explore_")]
    assert [name for name in names if f"test_{name}" not in globals()] == []


def test_explore_beta():
    line, pr, cutoffs = frame(teaching.explore_beta(TRUTH, SCORES), 2.0)
    flagged = line["best cut-off"] <= SCORES
    precision, recall, f2, _ = metrics.precision_recall_fscore_support(
        TRUTH, flagged, beta=2, average="binary"
    )
    assert pr.lines[-2].get_xydata()[0] == pytest.approx([recall, precision])
    recalls, precisions = pr.lines[-1].get_xydata().T
    assert_allclose(5 * precisions * recalls / (4 * precisions + recalls), f2)
    assert last_point(cutoffs) == pytest.approx([line["best cut-off"], f2])


def test_explore_fpr_cap():
    scores = pl.DataFrame({"a": SCORES, "b": WEAKER})
    line, ax = frame(teaching.explore_fpr_cap(TRUTH, scores), 0.2)
    for name, point in zip("ab", ax.lines[-2:], strict=True):
        fpr, tpr, _ = metrics.roc_curve(TRUTH, scores[name])
        best = tpr[fpr <= 0.2].max()
        assert line[f"TPR of {name}"] == best
        assert point.get_xydata()[0] == pytest.approx([fpr[tpr == best].min(), best])
    assert ax.patches[0].get_x() == 0.2


def test_explore_deferral():
    line, ax = frame(teaching.explore_deferral(TRUTH, SCORES, fp=1, fn=1), 0.23)
    low, high = line["reject below"], line["accept from"]
    deferred = (low <= SCORES) & (high > SCORES)
    mistakes = ~deferred & ((high <= SCORES) != TRUTH)
    assert 0 < line["share deferred"] == deferred.mean()
    assert line["cost per row"] == pytest.approx(np.mean(0.23 * deferred + mistakes))
    band = ax.patches[-1]
    assert [band.get_x(), band.get_x() + band.get_width()] == pytest.approx([low, high])


@pytest.mark.parametrize("scores", [np.round(SCORES) / 3, expit(20 + SCORES)])
@pytest.mark.parametrize(
    ("explore", "name"),
    [
        (teaching.explore_beta, "best cut-off"),
        (teaching.explore_deferral, "reject below"),
        (teaching.explore_deferral, "accept from"),
    ],
)
def test_a_printed_cutoff_flags_the_same_rows(explore, name, scores):
    explorer = explore(TRUTH, scores)
    shown = np.array(re.findall(rf"{name} (?:= )?([^,:]+)", repr(explorer)), float)
    exact = explorer.numbers.reset_index()[name].to_numpy()
    assert ((scores[:, None] >= shown) == (scores[:, None] >= exact)).all()


def test_explore_test_size():
    line, ax = frame(teaching.explore_test_size([1] * 10, [1] * 8 + [0] * 2), 10)
    chances = stats.binom.pmf(np.arange(2, 11), 10, 0.8)
    drawn = ax.patches[0].get_data()
    assert_allclose(drawn.values, chances / chances.max())
    assert_allclose(drawn.edges, np.arange(1.5, 11) / 10)
    assert list(line) == [0.8, 0.5, 1]


def test_explore_prevalence():
    truth, guess = [1] * 10 + [0] * 10, [1] * 8 + [0] * 2 + [1] + [0] * 9
    explorer = teaching.explore_prevalence(truth, guess, measures="precision")
    line, matrix, curves = frame(explorer, 0.1)
    assert counts_in(matrix) == [80, 20, 90, 810]
    assert list(line) == pytest.approx([80 / 170, 0.9])
    shares, precisions = curves.lines[0].get_xydata().T
    assert_allclose(precisions, 0.8 * shares / (0.8 * shares + 0.1 * (1 - shares)))
    assert last_point(curves)[0] == 0.1


def test_explore_rater_offset():
    ratings = np.array([[1, 2], [3, 3], [5, 6], [8, 7]])
    line, lines, bars = frame(teaching.explore_rater_offset(ratings), 2.0)
    moved = ratings + np.array([2, 0])
    assert [line.get_ydata().tolist() for line in lines.lines] == moved.T.tolist()
    iccs = evaluation.icc(moved).loc[["ICC(2,1)", "ICC(3,1)"], "value"]
    assert [bar.get_width() for bar in bars.patches] == list(line) == [*iccs, 1]


def test_explore_difference():
    explorer = teaching.explore_difference(TRUTH, SCORES, -SCORES)
    line, ax = frame(explorer, 120)
    test = evaluation.delong_test(TRUTH, SCORES, -SCORES)
    assert_allclose(list(line), [test.difference, test.low, test.high, test.pvalue])
    bar, dot, _ = ax.lines[-3:]
    assert_allclose(bar.get_xdata(), [test.low, test.high])
    assert_allclose(dot.get_xdata(), [test.difference])
    assert repr(explorer).endswith("p < 0.001")


def test_explore_election():
    rows, labels = [["a", "x"], ["a", "y"], ["b", "z"]], ["p", "p", "q"]
    explorer = teaching.explore_election(rows, labels)
    assert explorer.numbers.to_numpy().tolist() == [
        [0, "row 0", 2, "p"],
        [2, "row 2", 1, "q"],
        [3, "none", 0, "none"],
    ]
    _, ax = frame(explorer, 1)
    assert ax.patches[0].get_y() == 1.5  # The next winner's line is outlined.


def test_explore_queries():
    model = RCCNRSClassifier().fit(X, y)
    line, left, right = frame(teaching.explore_queries(model, X, X_TEST[:3]), 2)
    nearest = model.explain(X_TEST[2:3])
    best = nearest.iloc[0]
    assert list(line) == [
        best["prediction"],
        pytest.approx(best["distance"]),
        len(nearest),
    ]
    assert left.patches[0].get_width() == best["similarity"]
    assert last_point(left) == [best["threshold"], 0]
    distances = right.collections[0].get_offsets()[:, 0].tolist()
    assert distances == sorted(distances)
    assert distances[0] == pytest.approx(best["distance"])


@pytest.mark.filterwarnings("ignore:No representative")
def test_explore_weights():
    line, bars, accuracies = frame(teaching.explore_weights(*SPLIT), 1.0)
    model = RCCNRSClassifier(weights="learned", conflicts="majority").fit(X, y)
    assert heights(bars.patches) == sorted(model.weights_, reverse=True)
    assert bars.get_xticklabels()[0].get_text() == model.weights_.idxmax()
    assert list(line) == [model.score(X_TEST, Y_TEST), len(model.thresholds_)]
    assert last_point(accuracies) == [1, line["test accuracy"]]


def test_explore_votes():
    line, ax = frame(teaching.explore_votes(*SPLIT), 3)
    model = ERC1Classifier(n_folds=3).fit(X, y)
    n_right = sum(member.predict(X_TEST) == Y_TEST for member in model.estimators_)
    assert heights(ax.patches) == [np.mean(n_right == n) for n in range(4)]
    assert list(line) == pytest.approx(
        [np.mean(n_right >= 2), n_right.mean() / 3, n_right.isin([1, 2]).mean()]
    )


def test_explore_selection():
    line, ax = frame(teaching.explore_selection(*SPLIT), 4)
    model = ERC2Classifier(n_folds=4).fit(X, y)
    on_test = [member.score(X_TEST, Y_TEST) for member in model.estimators_]
    points = np.column_stack([model.member_accuracies_, on_test])
    kept, dropped, to_beat, full = (line.get_xydata() for line in ax.lines)
    assert_allclose(kept, points[model.selected_])
    assert_allclose(dropped, points[~model.selected_])
    assert to_beat[0, 0] == model.full_accuracy_
    assert list(line) == [len(kept), model.score(X_TEST, Y_TEST), full[0, 1]]
    assert full[0, 1] == RCCNRSClassifier().fit(X, y).score(X_TEST, Y_TEST)


def test_explore_adoption():
    line, ax = frame(teaching.explore_adoption(*SPLIT), 3)
    model = ERC3Classifier(n_folds=3).fit(X, y, X_TEST)
    wrong = np.sum(Y_TEST.iloc[model.adopted_indices_] != model.adopted_labels_)
    expected = [
        wrong,
        len(model.adopted_labels_) - wrong,
        150 - len(model.adopted_labels_),
    ]
    assert [heights(bars)[1] for bars in ax.containers[:3]] == expected
    assert list(line[["adopted wrongly", "adopted rightly", "not adopted"]]) == expected


def test_explore_gains():
    options = {
        "fractions": [0.1, 0.2],
        "repeats": 3,
        "folds": [2, 3],
        "progress": False,
    }
    results = teaching.reproduce(tables=["voting"], **options)
    line, ax = frame(teaching.explore_gains(results, "voting"), 2)
    points = 100 * results.pivot_table("accuracy", "fraction", "classifier")
    for name, drawn in zip(["ERC1", "ERC2", "ERC3"], ax.lines, strict=False):
        gains = points[f"{name} k=2"] - points["RCCNRS"]
        assert drawn.get_label() == name
        assert_allclose(drawn.get_xydata().T, [[0.1, 0.2], gains], atol=1e-9)
        assert line[f"gain of {name}"] == pytest.approx(gains.mean())


def test_the_election_can_keep_its_next_winner_secret():
    explorer = teaching.explore_election(*datasets.load("weather"), show_next=False)
    line, ax = frame(explorer, 4)
    assert list(line) == [5, "row 7", 1, "yes"]
    assert ax.get_title() == "Class in play: yes"
    assert (ax.patches[0].get_y(), ax.patches[0].get_height()) == (4.5, 9)


def test_a_query_shows_its_true_class():
    model = RCCNRSClassifier().fit(X, y)
    line, left, _ = frame(teaching.explore_queries(model, X, X[:2], y=["a", "b"]), 1)
    assert (line["true class"], left.get_title()) == ("b", "True class: b")


def test_the_baseline_is_drawn():
    *_, curves = frame(teaching.explore_prevalence(TRUTH, SCORES > 1), 0.1)
    assert curves.lines[-2].get_xydata().tolist() == [[0, 1], [0.5, 0.5], [1, 1]]


def live_numbers(explorer, *values):
    """The numbers that the live form prints, once its controls have these values."""
    *controls, view = explorer.live().children
    for control, value in zip(controls, values, strict=True):
        control.value = value
    caption = re.search("<p[^>]*>[^:]*:(.*?)</p>", view.value)[1]
    return [float(n) for n in re.findall(r" (-?[\d.]+)(?=,|$)", caption)]


def test_second_controls_change_what_they_name():
    def close(*numbers):
        return pytest.approx(numbers, abs=6e-4)

    size = teaching.explore_test_size([1, 1], [1, 0])
    ends = np.divide(stats.binom.interval(0.95, 77, 0.9), 77)
    assert live_numbers(size, 77, 0.9) == close(0.9, *ends)

    crowd = teaching.explore_prevalence(TRUTH, SCORES > 1, measures="precision")
    assert live_numbers(crowd, 0.01, 0.9, 0.9) == close(1 / 12, 0.99)

    stretched = evaluation.icc([[0.5, 1], [2.5, 2], [4.5, 3]])["value"]
    raters = teaching.explore_rater_offset([[1, 1], [2, 2], [3, 3]])
    assert live_numbers(raters, 0.5, 2.0) == close(
        *stretched[["ICC(2,1)", "ICC(3,1)"]], 1
    )

    vote = ERC1Classifier(n_folds=3, random_state=7).fit(X, y).score(X_TEST, Y_TEST)
    assert live_numbers(teaching.explore_votes(*SPLIT), 3, 7)[:1] == close(vote)

    choosy = ERC3Classifier(n_folds=3, adopt_share=0.5).fit(X, y, X_TEST)
    right, wrong, *_ = live_numbers(teaching.explore_adoption(*SPLIT), 3, 0.5)
    assert right + wrong == len(choosy.adopted_labels_)

    dearer = teaching.explore_deferral(TRUTH, SCORES, fp=3).with_positions([0.3])
    usual = teaching.explore_deferral(TRUTH, SCORES)
    assert live_numbers(usual, 0.3, 3.0)[-1:] == close(dearer.numbers.iloc[0, -1])
