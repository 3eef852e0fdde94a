"""A program that uses all that f2dbb90 (1.1.0) added. Its data are made up."""

import contextlib
import io
import re
import shlex

import numpy as np
import pandas as pd
from calls_cd210fe import (
    GUESS,
    RATINGS,
    SICK,
    SPLIT,
    TRUTH,
    WEATHER,
    A,
    B,
    both_sweeps,
    classifier_calls,
    printed,
    swept,
    weather_model,
)
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV

import rccnrs
from rccnrs import datasets, display
from rccnrs import evaluation as ev
from rccnrs.cli import main

random = np.random.RandomState(1)
RISKS = {"a": expit(2 * A - 2), "b": expit(B - 1)}
PERSON, SEX = np.arange(60) // 2, np.where(np.arange(60) % 4 < 2, "F", "M")
PETS = np.array(["cat", "dog", "hen"])[np.arange(60) % 3]
CHANCES = pd.DataFrame(
    softmax(2 * np.eye(3)[np.arange(60) % 3] + random.randn(60, 3), axis=1),
    columns=["cat", "dog", "hen"],
)
ACCURACIES = pd.DataFrame(random.rand(9, 3) + np.array([0, 0.2, 1]), columns=[*"abc"])
GAPPY = [*RATINGS, [1, None, 1]]
FEATURES = np.column_stack([A, B])
COST = ev.expected_cost(fp=1, fn=3)
# One of each kind that scorer makes.
MEASURES = ["kappa", "macro_f1", "recall", "roc_auc", "break_even", "brier", "log_loss"]


def report(**options):
    return ev.report(TRUTH, RISKS, "ill", n_resamples=30, **options)


def full_report():
    return report(measure=COST, groups=PERSON, by=pd.Series(SEX, name="sex"))


def multiclass_report():
    models = {"labels": np.roll(PETS, 1), "net": CHANCES}
    options = {"labels": ["hen", "dog", "cat"], "measure": "kappa", "confidence": 0.9}
    return ev.multiclass_report(PETS, models, PERSON, progress=False, **options)


def figures_of(found):
    """All of a report but its prose, which may be improved."""
    data = found.to_dict()
    assert data["advice"]
    assert data["methods"]
    return {name: data[name] for name in data.keys() - {"advice", "methods"}}


def search(measure):
    scoring = ev.scorer(measure, "ill")
    grid = {"C": [0.01, 1]}
    return GridSearchCV(LogisticRegression(), grid, scoring=scoring, cv=3).fit(
        FEATURES, TRUTH
    )


def tuned_threshold():
    scoring = ev.scorer(COST, pos_label="ill")
    tuned = TunedThresholdClassifierCV(LogisticRegression(), scoring=scoring, cv=3)
    return tuned.fit(FEATURES, TRUTH)


def precedents():
    forest = rccnrs.PrecedentForestClassifier(6, random_state=1, n_jobs=2, verbose=0)
    return forest.fit(*SPLIT[:2])


def explanation():
    return precedents().explain(SPLIT[2][:1], top=2)[0]


def calibration():
    options = {"groups": PERSON, "confidence": 0.9, "n_resamples": 30}
    return ev.calibration(TRUTH, RISKS["a"], "ill", random_state=1, **options)


def net_benefit():
    return ev.net_benefit(TRUTH, RISKS["a"], [0.1, 0.4], pos_label="ill")


def graded_sweep():
    grades = pd.cut(pd.Series(A), [-9, 0, 1, 9], labels=["low", "middle", "high"])
    return ev.sweep(TRUTH, grades, "ill")


def live_explorer():
    def draw(figure, x, power):
        figure.subplots().plot([0, x**power])

    def measure(x, power):
        return {"value": x**power}

    options = {"formats": {"value": hex}, "continuous": True}
    explorer = display.Explorer(
        "x", [1, 2], measure, draw, "A line", settings={"power": [2, 3]}, **options
    )
    return [repr(explorer.with_positions([3, 4], start=4)), repr(explorer.live())]


def in_a_chapter():
    with display.claim("one is one"), display.solution():
        print("Folded.")


def hinted_key():
    return display.answer_key([1, 2], names=["a", "b"], hints={(2, None): "Swapped."})


def read_table(folder):
    (folder / "t.csv").write_text("id,a,class\n1,x,p\n2,y,q\n")
    return datasets.read_table(folder / "t.csv", "class", ignore="id")


def command(folder, table, flags, **saving):
    """The exit status of `rccnrs report`, and the model and cut-off of its verdict."""
    path, output = folder / "in.csv", folder / "out.html"
    pd.DataFrame(table).to_csv(path, index=False, **saving)
    with contextlib.redirect_stdout(io.StringIO()) as text:
        status = main(["report", str(path), "-o", str(output), *shlex.split(flags)])
    words = " ".join(text.getvalue().split())
    model = re.search(r"(?:Recommended:|nearest is) (\w+)", words)[1]
    cutoffs = re.findall(r"score is at least ([\d.]*\d)", words)
    return [status, model, cutoffs[:1], "<script" in output.read_text("utf-8")]


def commands(folder):
    visits = {"y": TRUTH, "person": PERSON, "sex": SEX, **RISKS}
    usual = "--truth y --positive ill"
    reading = "--encoding cp1252 --sep ; --decimal , --thousands . --skiprows 0"
    saving = {"encoding": "cp1252", "sep": ";", "decimal": ","}
    gappy = visits | {"y": ["-", *TRUTH[1:]]}
    return [
        command(folder, visits, f"{usual} --cost-fn 3 --cost-fp 1 --groups person -q"),
        command(folder, visits, f"{usual} --scores a --cutoff 0.3 --by sex --no-board"),
        command(folder, visits, f"{usual} --at-least recall=0.8 --at-most fpr=0.5"),
        command(folder, visits, f"{usual} --measure f1 --confidence 0.9 --seed 2"),
        command(folder, visits, f"{usual} {reading}", **saving),
        command(folder, gappy, f"{usual} --na-values - --drop-unlabeled --quiet"),
        command(folder, CHANCES.add_prefix("net_").assign(y=PETS), "--truth y"),
    ]


def calls(folder, results):
    """Each call by name. They may write in ``folder``."""
    first, second = np.transpose(np.array(GAPPY, dtype=object))[:2]
    return {
        "precedents": lambda: classifier_calls(rccnrs.PrecedentForestClassifier(6)),
        "staged precedents": lambda: list(
            precedents().staged_predict_proba(SPLIT[2][:2])
        ),
        "Explanation": lambda: explanation().table(top=3),
        "explain the top": lambda: weather_model().explain(WEATHER[0], top=1),
        "weighted score": lambda: weather_model().score(*WEATHER, np.arange(14)),
        "ignore": lambda: read_table(folder),
        "four counts": lambda: [
            getattr(swept().at(1), name) for name in ["tp", "fp", "fn", "tn"]
        ],
        "grades": lambda: [graded_sweep(), graded_sweep().at("middle")],
        "drop_incomplete": lambda: [
            ev.cohen_kappa(first, second, drop_incomplete=True),
            ev.fleiss_kappa(GAPPY, drop_incomplete=True),
            ev.icc(GAPPY, drop_incomplete=True),
            ev.kendall_w(GAPPY, drop_incomplete=True),
        ],
        "krippendorff_alpha": lambda: ev.krippendorff_alpha(
            GAPPY, "ordinal", confidence=0.9
        ),
        "groups": lambda: [
            ev.auc_interval(TRUTH, A, "ill", groups=PERSON),
            ev.delong_test(TRUTH, A, B, "ill", groups=PERSON).value,
            list(ev.OutOfBagBootstrap(2, 0).split(A[:8], groups=PERSON[:8])),
        ],
        "calibration": calibration,
        "net_benefit": net_benefit,
        "rank_test": lambda: ev.rank_test(ACCURACIES, confidence=0.9),
        "scorer": lambda: [search(each).best_score_ for each in [*MEASURES, COST]],
        "tuned threshold": lambda: tuned_threshold().best_threshold_,
        "full report": lambda: figures_of(full_report()),
        "bounded report": lambda: figures_of(
            report(measure="fpr", at_least={"recall": 0.8}, at_most={"fpr": 0.9})
        )["at_cutoff"],
        "given cut-offs": lambda: figures_of(
            report(cutoff={"a": 0.4, "b": 0.3}, progress=False)
        )["cutoffs"],
        "labels in a report": lambda: figures_of(
            ev.report(SICK, {"rule": 1 * (GUESS == "ill")}, n_resamples=30)
        )["cutoffs"],
        "multiclass_report": lambda: figures_of(multiclass_report()),
        "save_report": lambda: (
            display.save_report(
                full_report(), folder / "r.html", title="Mine", board=False
            ).name
        ),
        "rccnrs report": lambda: commands(folder),
        "decision_board": lambda: repr(
            display.decision_board(
                both_sweeps(),
                panels=["roc", "cost"],
                controls=["best", "break_even"],
                measures=["recall", ev.f_beta(2)],
                best_by=COST,
                cutoff=0.5,
            )
        ),
        "live Explorer": live_explorer,
        "claim and solution": lambda: printed(in_a_chapter),
        "hints": lambda: printed(display.check, [2, 1], hinted_key()),
        "show_next": lambda: [
            display.explore_election(*WEATHER, show_next=False),
            display.plot_election(weather_model(), *WEATHER, 2, show_next=False),
        ],
        "queries with classes": lambda: display.explore_queries(
            weather_model(), WEATHER[0], WEATHER[0][:3], y=WEATHER[1][:3]
        ),
        "plot_calibration": lambda: display.plot_calibration(calibration()),
        "plot_explanation": lambda: display.plot_explanation(explanation(), top=2),
        "plot_net_benefit": lambda: display.plot_net_benefit({"a": net_benefit()}),
        "plot_ranks": lambda: display.plot_ranks(ev.rank_test(ACCURACIES)),
    }
