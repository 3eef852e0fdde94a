"""A program written against cd210fe. It calls every public function and class.

Never change it: a new release gets a new file. All its labels and scores are made up.
"""

import contextlib
import io

import matplotlib
import numpy as np
import pandas as pd

import rccnrs
from rccnrs import datasets, display, experiments
from rccnrs import evaluation as ev

random = np.random.RandomState(0)
SICK = np.arange(60) % 3 == 0
TRUTH = np.where(SICK, "ill", "well")
A, B = (np.round(lift * SICK + random.randn(60), 2) for lift in (2, 1))
GUESS = np.where(A > 1, "ill", "well")
RATINGS = (random.randint(1, 5, (12, 1)) + random.randint(2, size=(12, 3))).tolist()
COSTS = {"accept": (0, 5), "defer": (0.4, 0.6), "reject": (1, 0)}

VOTES, PARTY = datasets.load("voting")
SPLIT = VOTES[:60], PARTY[:60], VOTES[60:100], PARTY[60:100]
WEATHER = datasets.load("weather")


def swept(scores=A):
    return ev.sweep(y_true=TRUTH, scores=scores, pos_label="ill")


def both_sweeps():
    return {"a": swept(A), "b": swept(B)}


def matrix():
    return ev.confusion_matrix(TRUTH, GUESS, ["well", "ill"], np.arange(60) % 3 + 1)


def matrix_calls():
    counted = ev.ConfusionMatrix([[3, 1], [2, 4]], ["ill", "well"], True)
    return [
        counted,
        counted.accuracy,
        counted.measure("precision", "ill"),
        counted.per_class(["recall", ev.f_beta(2)]),
        counted.averages(2, ["ill"]),
        counted.kappa("linear", 0.9),
        counted.to_frame(),
        ev.average_runs([counted, matrix()], "ill", 2),
    ]


def sweep_calls():
    found, cost = swept(), ev.expected_cost(fp=1, fn=3)
    jaccard = ev.Measure("jaccard", lambda tp, fp, fn, tn: tp / (tp + fp + fn), True)
    return [
        [found.positives, found.negatives, found.partial_auc(0.2)],
        [found.roc_auc, found.average_precision, found.break_even],
        found.roc_curve[:5],
        found.pr_curve[:5],
        found.table(["tp", "kappa", "youden", cost, jaccard])[::10],
        found.at(0.5),
        found.best_cutoff(cost),
        found.best_cutoff("recall", at_most={"fpr": 0.2}, at_least={"precision": 0.5}),
    ]


def three_way_calls():
    rule = ev.ThreeWayRule.for_scores(swept(), COSTS)
    return [
        rule,
        ev.ThreeWayRule.for_probabilities(COSTS),
        ev.ThreeWayRule(0, 1).decide([-1, 0, 1]),
        rule.outcomes(swept(B)),
        rule.cost(swept(B), COSTS),
        ev.deferral_curve(swept(), 0.5)[::10],
    ]


def report():
    scores = {"a": A, "b": B}
    options = {"confidence": 0.9, "n_resamples": 30, "random_state": 1}
    return ev.report(TRUTH, scores, "ill", measure="f1", **options)


def report_calls():
    found = report()
    tables = [found.measures, found.comparisons, found.cutoffs]
    return [*tables, found.model, found.cutoff, found.measure.name, list(found.sweeps)]


def classifier_calls(model, **fit_options):
    X, y = datasets.load("credit-g")
    model.fit(X[:80], y[:80], **fit_options)
    return behaviour_of(model, X[80:90], y[80:90])


def behaviour_of(model, X, y):
    """What a fitted model holds, and what each of its methods says of these rows."""
    found = {"score": model.score(X, y)}
    methods = ["predict", "predict_proba", "decision_function", "member_predictions"]
    for name in methods:
        if hasattr(model, name):
            found[name] = getattr(model, name)(X)
    if hasattr(model, "explain"):
        found["explain"] = model.explain(X)
    for name in dir(model):
        is_fitted_attribute = name.endswith("_") and not name.startswith("_")
        if is_fitted_attribute and hasattr(model, name):
            found[name] = getattr(model, name)
    return found


def gains():
    options = {"fractions": [0.1, 0.2], "repeats": 2, "folds": [3, 5], "seed": 1}
    return experiments.reproduce("paper", tables=["voting"], progress=False, **options)


def claims(results):
    paper, imbalance = (
        pd.read_csv(results / f"{study}.csv.gz").query("repeat < 5")
        for study in ("paper", "imbalance")
    )
    checks = experiments.check_claims(paper, imbalance)
    return [checks[::4], experiments.verdicts(checks)]


def printed(function, *arguments):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        function(*arguments)
    return text.getvalue().split(".")[0]


def read_table(folder):
    (folder / "t.csv").write_text("Title\na;b;class\n1,5;x ;p\n2;?;q\n3;y;\n")
    options = {"drop_unlabeled": True, "skiprows": 1, "decimal": ","}
    return datasets.read_table(folder / "t.csv", "class", **options)


def weather_model():
    return rccnrs.RCCNRSClassifier().fit(*WEATHER)


def small_forest():
    return rccnrs.RepresentativeForestClassifier(5).fit(*SPLIT[:2])


def own_explorer():
    def draw(figure, x):
        figure.subplots().plot([0, x])

    def measure(x):
        return {"square": x * x}

    explorer = display.Explorer("x", [1, 2], measure, draw, "A line", 1, (3, 2))
    return [explorer, repr(explorer), explorer.figure(0)]


def use_style():
    with matplotlib.rc_context():
        return display.use_style()


def calls(folder, results):
    """Each call by name. They may write in ``folder``, and read stored ``results``."""
    loans = datasets.load("credit-g")[0][100:130]
    scored = TRUTH, A, "ill"
    tree = experiments.baselines()["decision tree"]
    return {
        "RCCNRS": lambda: classifier_calls(rccnrs.RCCNRSClassifier()),
        "RCCNRS with options": lambda: classifier_calls(
            rccnrs.RCCNRSClassifier("iof", "learned", bin_columns=["age", 1], n_bins=3)
        ),
        "pairwise_similarity": lambda: weather_model().pairwise_similarity(
            WEATHER[0][:2], WEATHER[0]
        ),
        "ERC1": lambda: classifier_calls(rccnrs.ERC1Classifier(tree, 3, 1, n_jobs=2)),
        "ERC2": lambda: classifier_calls(rccnrs.ERC2Classifier()),
        "ERC2 with validation rows": lambda: (
            rccnrs.ERC2Classifier().fit(*SPLIT).member_accuracies_
        ),
        "ERC3": lambda: classifier_calls(
            rccnrs.ERC3Classifier(adopt_share=0.5), X_unlabeled=loans
        ),
        "forest": lambda: list(small_forest().staged_predict_proba(SPLIT[2][:3])),
        "names": datasets.names,
        "describe": lambda: datasets.describe("car"),
        "load": lambda: datasets.load("weather"),
        "read_table": lambda: read_table(folder),
        "confusion_matrix": matrix,
        "ConfusionMatrix": matrix_calls,
        "cohen_kappa": lambda: ev.cohen_kappa(
            *np.transpose(RATINGS)[:2], "quadratic", [1, 2, 3, 4, 5], confidence=0.9
        ),
        "fleiss_kappa": lambda: ev.fleiss_kappa([*RATINGS, [1, None, 1]]),
        "fleiss_kappa_from_counts": lambda: ev.fleiss_kappa_from_counts(
            [[2, 0], [0, 3], [1, 1]], confidence=0.9
        ),
        "icc": lambda: ev.icc(RATINGS, confidence=0.9),
        "kendall_w": lambda: ev.kendall_w(RATINGS),
        "sweep": sweep_calls,
        "compare_curves": lambda: ev.compare_curves(swept(A), swept(B), "pr"),
        "roc_hull": lambda: ev.roc_hull(both_sweeps()),
        "ThreeWayRule": three_way_calls,
        "auc_interval": lambda: ev.auc_interval(*scored, confidence=0.9),
        "delong_test": lambda: ev.delong_test(TRUTH, A, B, "ill"),
        "mcnemar_test": lambda: ev.mcnemar_test(SICK, A > 1, B > 1),
        "corrected_t_test": lambda: ev.corrected_t_test(A, B, 70, 30),
        "OutOfBagBootstrap": lambda: list(ev.OutOfBagBootstrap(2, 0).split(A[:8])),
        "report": report_calls,
        "run": lambda: experiments.run(
            experiments.baselines() | {"1-NN": rccnrs.ERC3Classifier()},
            {"mine": datasets.load("credit-g")},
            [0.1],
            1,
            observations={"rows": lambda model, truth, predicted: len(truth)},
            seed=2,
            progress=False,
        ),
        "reproduce": gains,
        "gains": lambda: experiments.gains(gains(), "accuracy")[::5],
        "mean_interval": lambda: experiments.mean_interval(
            gains(), "accuracy", ["classifier"], 0.9
        ),
        "published_gains": experiments.published_gains,
        "check_claims": lambda: claims(results),
        "learn_actively": lambda: [
            asked
            for _, asked in experiments.learn_actively(
                rccnrs.ERC1Classifier(), VOTES, PARTY.take, n_rounds=2, seed=1
            )
        ],
        "learning_curves": lambda: experiments.learning_curves(
            rccnrs.ERC1Classifier(), ["voting"], 1, n_rounds=1
        ),
        "answer_key": lambda: display.answer_key([2 / 3, "word", True]),
        "check": lambda: [
            printed(display.check, answer, display.answer_key(2 / 3))
            for answer in (0.667, 0.5, None)
        ],
        "use_style": use_style,
        "Explorer": own_explorer,
        "explore_adoption": lambda: display.explore_adoption(*SPLIT),
        "explore_beta": lambda: display.explore_beta(*scored),
        "explore_costs": lambda: display.explore_costs(*scored),
        "explore_cutoff": lambda: display.explore_cutoff(*scored),
        "explore_deferral": lambda: display.explore_deferral(*scored, fp=2, fn=3),
        "explore_difference": lambda: display.explore_difference(TRUTH, A, B, "ill"),
        "explore_election": lambda: display.explore_election(*WEATHER),
        "explore_forest": lambda: display.explore_forest(small_forest(), *SPLIT[2:]),
        "explore_fpr_cap": lambda: display.explore_fpr_cap(TRUTH, {"a": A}, "ill"),
        "explore_gains": lambda: display.explore_gains(gains(), "voting"),
        "explore_prevalence": lambda: display.explore_prevalence(
            TRUTH, GUESS, "ill", ["precision", ev.f_beta(2)]
        ),
        "explore_queries": lambda: display.explore_queries(
            weather_model(), WEATHER[0], WEATHER[0][:3]
        ),
        "explore_rater_offset": lambda: display.explore_rater_offset(RATINGS),
        "explore_selection": lambda: display.explore_selection(*SPLIT),
        "explore_test_size": lambda: display.explore_test_size(TRUTH, GUESS),
        "explore_votes": lambda: display.explore_votes(*SPLIT),
        "explore_weights": lambda: display.explore_weights(*SPLIT),
        "plot_confusion": lambda: display.plot_confusion(matrix()),
        "plot_covering": lambda: display.plot_covering(weather_model(), *WEATHER),
        "plot_cutoffs": lambda: display.plot_cutoffs(swept(), ["recall"]),
        "plot_data_flow": lambda: display.plot_data_flow("ERC2"),
        "plot_deferral": lambda: display.plot_deferral(
            {"a": ev.deferral_curve(swept(), 0)}
        ),
        "plot_election": lambda: display.plot_election(weather_model(), *WEATHER, 2),
        "plot_intervals": lambda: display.plot_intervals(
            ev.icc(RATINGS), "ICC", reference=0
        ),
        "plot_pr": lambda: display.plot_pr(both_sweeps()),
        "plot_ratings": lambda: display.plot_ratings(RATINGS),
        "plot_report": lambda: display.plot_report(report()),
        "plot_roc": lambda: display.plot_roc(both_sweeps(), hull=True, crossings=True),
        "plot_scores": lambda: display.plot_scores(swept()),
        "plot_trend": lambda: display.plot_trend(
            gains(), "fraction", "accuracy", "classifier"
        ),
        "plot_weights": lambda: display.plot_weights(small_forest()),
    }
