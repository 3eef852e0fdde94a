"""The sweep against scikit-learn and slow, obvious versions, under heavy ties."""

from itertools import pairwise, permutations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

from rccnrs import evaluation as ev

seeds = pytest.mark.parametrize("seed", range(20))


def tied_scores(seed, n_rows=40):
    random = np.random.RandomState(seed)
    y = np.r_[0, 1, random.randint(2, size=n_rows - 2)]
    scores = random.randint(2 + seed, size=n_rows) + y * random.randint(3, size=n_rows)
    weights = random.rand(n_rows) if seed % 2 else None
    return y, scores / 4, weights


@seeds
def test_curves_and_areas(seed):
    y, scores, w = tied_scores(seed)
    s = ev.sweep(y, scores, sample_weight=w)
    assert s.roc_auc == pytest.approx(metrics.roc_auc_score(y, scores, sample_weight=w))
    ap = metrics.average_precision_score(y, scores, sample_weight=w)
    assert s.average_precision == pytest.approx(ap)
    roc = metrics.roc_curve(y, scores, sample_weight=w, drop_intermediate=False)
    assert_allclose(s.roc_curve[["fpr", "tpr", "cutoff"]].T, roc)
    precision, recall, _ = metrics.precision_recall_curve(y, scores, sample_weight=w)
    assert_allclose(
        s.pr_curve[["precision", "recall"]].T, [precision[-2::-1], recall[-2::-1]]
    )


@seeds
@pytest.mark.parametrize("cap", [0.05, 0.3, 1])
def test_partial_auc(seed, cap):
    y, scores, w = tied_scores(seed)
    area = ev.sweep(y, scores, sample_weight=w).partial_auc(cap)
    standardised = (1 + (area - cap**2 / 2) / (cap - cap**2 / 2)) / 2
    theirs = metrics.roc_auc_score(y, scores, sample_weight=w, max_fpr=cap)
    assert standardised == pytest.approx(theirs)


@pytest.mark.parametrize("seed", range(6))
def test_measures_at_every_cutoff(seed):
    y, scores, w = tied_scores(seed)
    peers = {
        "accuracy": metrics.accuracy_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "precision": metrics.precision_score,
        "recall": metrics.recall_score,
        "f1": metrics.f1_score,
        "kappa": metrics.cohen_kappa_score,
        "specificity": lambda *pair, **k: metrics.recall_score(*pair, pos_label=0, **k),
        "youden": lambda *pair, **k: metrics.balanced_accuracy_score(
            *pair, adjusted=True, **k
        ),
        ev.f_beta(2): lambda *pair, **k: metrics.fbeta_score(*pair, beta=2, **k),
    }
    s = ev.sweep(y, scores, sample_weight=w)
    for cutoff, line in s.table(list(peers)).iterrows():
        theirs = [peer(y, scores >= cutoff, sample_weight=w) for peer in peers.values()]
        assert list(line) == pytest.approx(theirs)
        matrix = metrics.confusion_matrix(y, scores >= cutoff, sample_weight=w)
        assert_allclose(s.at(cutoff - 0.01).counts, matrix[::-1, ::-1], atol=1e-12)


@seeds
def test_break_even_is_the_mean_over_every_way_to_break_ties(seed):
    y, scores, _ = tied_scores(seed % 3 * 2 + seed // 18, n_rows=6)
    y = np.roll(y, seed)
    tops = [
        y[sorted(order, key=lambda i: -scores[i])[: y.sum()]].mean()
        for order in permutations(range(6))
    ]
    assert ev.sweep(y, scores).break_even == pytest.approx(np.mean(tops))


@seeds
def test_whole_weights_equal_repeated_rows(seed):
    y, scores, _ = tied_scores(seed)
    times = np.r_[1, 1, np.random.RandomState(seed).randint(4, size=len(y) - 2)]
    weighted = ev.sweep(y, scores, sample_weight=times)
    repeated = ev.sweep(y.repeat(times), scores.repeat(times))
    assert weighted.table().equals(repeated.table())
    assert weighted.break_even == repeated.break_even


@seeds
@pytest.mark.filterwarnings("ignore:Flagging no row")
def test_best_cutoff_by_cost_and_under_a_constraint(seed):
    y, scores, _ = tied_scores(seed)
    s, cutoffs = ev.sweep(y, scores), np.unique(scores)[::-1]
    costs = [sum(scores[y == 0] >= c) + 3 * sum(scores[y == 1] < c) for c in cutoffs]
    best = s.best_cutoff(ev.expected_cost(fp=1, fn=3))
    assert (best.cutoff, best.value) == (
        cutoffs[np.argmin(costs)],
        pytest.approx(min(costs) / 40),
    )
    allowed = [c for c in cutoffs if np.mean(scores[y == 0] >= c) <= 0.7]
    choice = max(allowed, key=lambda c: sum(scores[y == 1] >= c))
    assert s.best_cutoff("recall", at_most={"fpr": 0.7}).cutoff == choice
    allowed = [c for c in cutoffs if np.mean(scores[y == 1] >= c) >= 0.5]
    choice = min(allowed, key=lambda c: (sum(scores[y == 0] >= c), c))
    assert s.best_cutoff("fpr", at_least={"recall": 0.5}).cutoff == choice


def test_when_no_observed_cutoff_will_do():
    s = ev.sweep([0, 1, 0], [3, 2, 1])
    with pytest.raises(ValueError, match="Loosen"):
        s.best_cutoff("recall", at_most={"fpr": 0.1})
    with pytest.warns(UserWarning, match="Flagging no row"):
        assert s.best_cutoff(ev.expected_cost(fp=9, fn=1)).cutoff == 2


def height(s, curve, at):
    tp, fp = np.r_[0, s.tp], np.r_[0, s.fp]
    if curve == "roc":
        return np.interp(at, fp / fp[-1], tp / tp[-1])
    return at * tp[-1] / (at * tp[-1] + np.interp(at, tp / tp[-1], fp))


@seeds
@pytest.mark.parametrize("curve", ["roc", "pr"])
def test_leaders_against_a_fine_grid(seed, curve):
    first, second = (ev.sweep(*tied_scores(s, 25)[:2]) for s in (seed, seed + 1))
    found = ev.compare_curves(first, second, curve)
    grid = (np.arange(5000) + 1 / np.pi) / 5000
    gaps = height(first, curve, grid) - height(second, curve, grid)
    apart = np.abs(gaps) > 1e-9
    seen = np.where(gaps[apart] > 0, "first", "second")
    assert (
        np.take(found.leaders, found.crossings.searchsorted(grid[apart])) == seen
    ).all()
    assert len(found.crossings) == np.sum(seen[1:] != seen[:-1])
    assert found.encloses == (seen[0] if len(set(seen)) == 1 else "neither")


def test_a_curve_equals_itself_under_any_rising_transform():
    y, scores, _ = tied_scores(4)
    found = ev.compare_curves(ev.sweep(y, scores), ev.sweep(y, np.exp(scores)))
    assert (found.encloses, found.leaders) == ("equal", [])


@seeds
def test_hull_is_concave_and_above_every_point(seed):
    sweeps = {s: ev.sweep(*tied_scores(s)[:2]) for s in (seed, seed + 1)}
    hull = ev.roc_hull(sweeps)
    steps = np.diff(hull[["fpr", "tpr"]], axis=0)
    assert all(a[0] * b[1] < a[1] * b[0] for a, b in pairwise(steps))
    for s in sweeps.values():
        roof = np.interp(s.roc_curve["fpr"], hull["fpr"], hull["tpr"])
        assert (s.roc_curve["tpr"] <= roof + 1e-12).all()
    for corner in hull.itertuples():
        assert sweeps[corner.model].at(corner.cutoff).measure("tpr") == pytest.approx(
            corner.tpr
        )


def test_hull_of_a_backward_model_is_the_diagonal():
    assert ev.roc_hull(ev.sweep([0, 1], [2, 1]))["tpr"].tolist() == [0, 1]


COSTS = {"accept": (0, 5), "defer": (0.4, 0.6), "reject": (1, 0)}


@seeds
def test_three_way_rule_is_the_cheapest_pair(seed):
    y, scores, _ = tied_scores(seed)
    s = ev.sweep(y, scores)

    def cost(rule):
        return np.mean(
            [COSTS[a][1 - t] for a, t in zip(rule.decide(scores), y, strict=True)]
        )

    pairs = product([*np.unique(scores), np.inf], repeat=2)
    cheapest = min(
        cost(ev.ThreeWayRule(low, high)) for low, high in pairs if low <= high
    )
    rule = ev.ThreeWayRule.for_scores(s, COSTS)
    assert rule.cost(s, COSTS) == pytest.approx(cost(rule)) == pytest.approx(cheapest)


@pytest.mark.parametrize(
    "defer", [(0, 0), (0.1, 0.3), (0.4, 0.6), (1, 0), (0.9, 0.9), (2, 7)]
)
def test_three_way_rule_minimises_expected_cost(defer):
    costs, p = COSTS | {"defer": defer}, np.linspace(0.003, 0.997, 200)
    expected = {action: p * c[0] + (1 - p) * c[1] for action, c in costs.items()}
    chosen = ev.ThreeWayRule.for_probabilities(costs).decide(p)
    paid = [expected[action][i] for i, action in enumerate(chosen)]
    assert_allclose(paid, np.min(list(expected.values()), axis=0))


def test_swapped_costs_are_refused():
    with pytest.raises(ValueError, match="positive, negative"):
        ev.ThreeWayRule.for_probabilities({a: c[::-1] for a, c in COSTS.items()})
    with pytest.raises(ValueError, match="must map each of"):
        ev.ThreeWayRule.for_probabilities({"accept": (0, 5)})


@seeds
def test_deferral_curve(seed):
    y, scores, _ = tied_scores(seed)
    for line in ev.deferral_curve(ev.sweep(y, scores), 0.5).itertuples():
        decided = np.abs(scores - 0.5) >= line.margin
        assert line.deferred == pytest.approx(1 - decided.mean())
        assert line.error == pytest.approx(np.mean(((scores >= 0.5) != y)[decided]))


def test_a_tie_is_not_won_by_a_cutoff_that_finds_less_for_nothing():
    s = ev.sweep([0, 0, 0, 1, 1], [1, 2, 3, 4, 5])
    assert s.best_cutoff("specificity", at_least={"recall": 0.5}).cutoff == 4
    assert s.best_cutoff("precision").cutoff == 4
    assert s.best_cutoff("precision", at_most={"flagged": 0.2}).cutoff == 5


@seeds
@pytest.mark.filterwarnings("ignore:Flagging no row")
@pytest.mark.parametrize(
    "measure",
    ["specificity", "precision", "recall", "fn", ev.expected_cost(fp=1, fn=0)],
)
def test_the_best_cutoff_is_never_dominated(seed, measure):
    s = ev.sweep(*tied_scores(seed)[:2])
    counts = s.table(["tp", "fp"])
    tp, fp = counts.loc[s.best_cutoff(measure, at_least={"recall": 0.1}).cutoff]
    assert ((counts["tp"] >= tp) & (counts["fp"] <= fp)).sum() == 1


def test_every_bound_is_heeded_and_named():
    s = ev.sweep([1, 0, 1, 1, 0, 1], [6, 5, 4, 3, 2, 1])
    best = s.best_cutoff(
        "recall", at_most={"flagged": 0.5}, at_least={"precision": 0.6}
    )
    assert best == ev.Cutoff(4, 0.5, "recall")
    assert repr(best) == "Cutoff(cutoff=4, value=0.5, measure='recall')"
    with pytest.raises(ValueError, match=r"fpr <= 0\.1, recall >= 0\.5"):
        s.best_cutoff("f1", at_most={"fpr": 0.1}, at_least={"recall": 0.5})


def test_rounding_in_the_weights_does_not_decide_a_tie():
    # Both cut-offs lose 0.3, but at the higher one that is 0.1 + 0.2.
    s = ev.sweep([1, 0, 1, 1, 0], [3, 2, 2, 2, 1], sample_weight=[5, 0.3, 0.1, 0.2, 5])
    assert s.best_cutoff("accuracy").cutoff == 3


def test_a_function_serves_as_a_measure_under_its_own_name():
    def hits(tp, fp, fn, tn):
        return tp + tn

    table = ev.sweep([1, 0, 1], [3, 2, 1]).table(hits)
    assert (table.index.name, table.to_dict("list")) == ("cutoff", {"hits": [2, 1, 2]})


def test_a_sweep_keeps_its_class_and_counts_rows_as_whole_numbers():
    for weights in (None, [1, 3]):
        s = ev.sweep(["ill", "well"], [2, 1], "ill", weights)
        assert (s.pos_label, s.at(2).counts.dtype.kind) == ("ill", "i")
    assert s.partial_auc(0) == 0


@pytest.mark.parametrize(("label", "absent"), [(0, "positive"), (1, "negative")])
def test_one_class_has_no_curve_and_no_best_cutoff(label, absent):
    s = ev.sweep([label] * 2, [1, 2])
    with pytest.warns(ev.UndefinedMeasureWarning, match=f"no {absent} row"):
        roc, pr, best = s.roc_curve, s.pr_curve, s.best_cutoff("f1")
    assert roc[["fpr", "tpr"]][1:].isna().all(axis=None)
    assert pr["recall"].isna().all()
    assert np.isnan([best.cutoff, best.value]).all()


@pytest.mark.parametrize("costs", [(-1, 1), (1, -1), (np.inf, 1), (1, np.inf)])
def test_costs_must_be_finite_and_not_negative(costs):
    with pytest.raises(ValueError, match="Costs must be finite"):
        ev.expected_cost(fp=costs[0], fn=costs[1])


@pytest.mark.parametrize(
    "change",
    [
        {"defer": (-0.1, 0.6)},
        {"defer": (0.4, -0.1)},
        {"reject": (0, 0)},
        {"accept": (0, 0)},
        {"defer": (np.inf, 1)},
    ],
)
def test_each_rule_on_three_way_costs_is_checked(change):
    with pytest.raises(ValueError, match="cheapest"):
        ev.ThreeWayRule.for_probabilities(COSTS | change)


def test_when_deferring_never_pays_the_rule_is_the_best_single_cutoff():
    y, scores, _ = tied_scores(9)
    s, costs = (
        ev.sweep(y, scores),
        {"accept": (0, 1), "defer": (2, 2), "reject": (1, 0)},
    )
    rule = ev.ThreeWayRule.for_scores(s, costs)
    assert rule.reject_below == rule.accept_from == s.best_cutoff("accuracy").cutoff
    assert (
        rule.outcomes(s).loc["accept", "positive"]
        == y[scores >= rule.accept_from].sum()
    )


def test_a_rule_from_costs_accepts_its_own_threshold():
    rule = ev.ThreeWayRule.for_probabilities(COSTS | {"defer": (0.6, 0.6)})
    assert repr(rule) == "ThreeWayRule(reject_below=0.6, accept_from=0.88)"
    assert rule.decide([0.88]).tolist() == ["accept"]


def test_equal_gaps_on_both_sides_of_the_cutoff_are_deferred_together():
    curve = ev.deferral_curve(ev.sweep([0, 0, 1, 1], [0.1, 0.3, 0.7, 0.9]), 0.5)
    assert curve.to_dict("list") == {
        "margin": [0.2, 0.4],
        "deferred": [0, 0.5],
        "error": [0, 0],
    }
