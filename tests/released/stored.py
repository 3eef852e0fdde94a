"""What a user of each release may have stored, and what can be asked of it later."""

from importlib.metadata import version

import numpy as np
import pandas as pd
from made_up_audit import (
    ACCURACIES,
    CHANCES,
    COST,
    FEATURES,
    GAPPY,
    GUESS,
    MEASURES,
    PERSON,
    PETS,
    RISKS,
    SEX,
    SICK,
    TRUTH,
    A,
    B,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV

import rccnrs
from rccnrs import evaluation as ev
from rccnrs.cli import main

RELEASES = ["cd210fe", "f2dbb90", "e87ce30"]
LIBRARIES = ["numpy", "pandas", "scikit-learn", "scipy"]
# Together these use every flag of the command.
RUNS = {
    "paper": "--tables voting chess --fractions 0.1 --folds 2 3 --repeats 2 -q -j 1",
    "imbalance": "--tables voting --repeats 1 --seed 3 --quiet --jobs 1",
    "forest": "--tables voting --fractions 0.1 --repeats 2 -q -j 1",
}
SAVED_AS_JSON = {
    "gated report": "report.json",
    "gated multiclass report": "multiclass-report.json",
}


def library_versions():
    return {name: version(name) for name in LIBRARIES}


def reproduce(study, path):
    options = ["--study", study, "--output", str(path), *RUNS[study].split()]
    return main(["reproduce", *options])


def loans():
    """Forty loans to fit and ten to predict, with text, numbers, gaps and dates."""
    X, y = rccnrs.datasets.load("credit-g")
    X = X.iloc[:50, :6].assign(
        rate=[0.25, 0.5, None, 0.1, 0.1] * 10,
        opened=pd.date_range("2020-01-01", periods=25).tolist() * 2,
    )
    return X[:40], y[:40], X[40:], y[40:50]


def fitted_models():
    X, y, X_new, _ = loans()
    tree = rccnrs.experiments.baselines()["decision tree"]
    models = {
        "RCCNRS": rccnrs.RCCNRSClassifier(),
        "weighted": rccnrs.RCCNRSClassifier("iof", "learned", conflicts="majority"),
        "ERC1": rccnrs.ERC1Classifier(n_folds=3),
        "ERC1 of trees": rccnrs.ERC1Classifier(tree, n_folds=2),
        "ERC2": rccnrs.ERC2Classifier(n_folds=3),
        "forest": rccnrs.RepresentativeForestClassifier(4),
        "baseline": rccnrs.experiments.baselines()["logistic regression"],
    }
    if hasattr(rccnrs, "PrecedentForestClassifier"):
        models["precedents"] = rccnrs.PrecedentForestClassifier(6)
    fitted = {name: model.fit(X, y) for name, model in models.items()}
    return fitted | {"ERC3": rccnrs.ERC3Classifier(n_folds=3).fit(X, y, X_new)}


def behaviour_of_model(model):
    """What a fitted model holds, and what each of its methods says of these rows."""
    *_, X, y = loans()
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


def swept(scores=A):
    return ev.sweep(y_true=TRUTH, scores=scores, pos_label="ill")


def report(**options):
    return ev.report(TRUTH, RISKS, "ill", n_resamples=30, **options)


def full_report():
    return report(measure=COST, groups=PERSON, by=pd.Series(SEX, name="sex"))


def multiclass_report():
    models = {"labels": np.roll(PETS, 1), "net": CHANCES}
    options = {"labels": ["hen", "dog", "cat"], "measure": "kappa", "confidence": 0.9}
    return ev.multiclass_report(PETS, models, PERSON, progress=False, **options)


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


def calibration():
    options = {"groups": PERSON, "confidence": 0.9, "n_resamples": 30}
    return ev.calibration(TRUTH, RISKS["a"], "ill", random_state=1, **options)


def graded_sweep():
    grades = pd.cut(pd.Series(A), [-9, 0, 1, 9], labels=["low", "middle", "high"])
    return ev.sweep(TRUTH, grades, "ill")


def explanation():
    votes, party = rccnrs.datasets.load("voting")
    forest = rccnrs.PrecedentForestClassifier(6, random_state=1, n_jobs=2, verbose=0)
    return forest.fit(votes[:60], party[:60]).explain(votes[60:61], top=2)[0]


def results():
    """Results and searches, which can be pickled from f2dbb90 on."""
    searches = {
        f"search by {getattr(measure, 'name', measure)}": search(measure)
        for measure in [*MEASURES, COST, ev.f_beta(2)]
    }
    later = audits_of_1_2_0() if hasattr(ev, "compare") else {}
    return (
        later
        | searches
        | {
            "tuned threshold": tuned_threshold(),
            "scorer of AUC for many classes": ev.scorer("roc_auc"),
            "report": full_report(),
            "multiclass report": multiclass_report(),
            "sweep": swept(),
            "sweep of grades": graded_sweep(),
            "cut-off": swept().best_cutoff("f1"),
            "calibration": calibration(),
            "rank test": ev.rank_test(ACCURACIES),
            "kappa": ev.cohen_kappa(TRUTH, GUESS),
            "alpha": ev.krippendorff_alpha(GAPPY),
            "difference": ev.mcnemar_test(SICK, A > 1, B > 1),
            "bootstrap": ev.OutOfBagBootstrap(2, 0),
            "explanation": explanation(),
        }
    )


def audits_of_1_2_0():
    """Comparisons, and reports with weights or a gate."""
    weights = 1 + np.arange(60) % 4
    marks = {name: (risk > 0.4) == SICK for name, risk in RISKS.items()}
    pets = {"labels": np.roll(PETS, 1), "net": CHANCES}
    by_person = {"groups": PERSON}
    return {
        "comparison": ev.compare(marks),
        "gated comparison": ev.compare(
            marks, baseline="b", margin=0.1, sample_weight=weights, **by_person
        ),
        "weighted report": report(measure=COST, sample_weight=weights, by=SEX),
        "report at a prevalence": report(prevalence=0.1),
        "gated report": report(baseline="b", margin=0.05, **by_person),
        "gated multiclass report": ev.multiclass_report(
            PETS, pets, baseline="labels", sample_weight=weights
        ),
    }


def behaviour_of_result(result):
    """Its fields. A search, or a scorer, is asked to score as well."""
    if hasattr(result, "fit"):
        scored = result.scoring(result, FEATURES, TRUTH)
        return [result.best_score_, scored, result.predict(FEATURES)]
    return result(search("kappa"), FEATURES, TRUTH) if callable(result) else result
