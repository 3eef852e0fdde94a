"""What a user of each release may have stored, and what can be asked of it later."""

from importlib.metadata import version

import numpy as np
import pandas as pd
from calls_cd210fe import behaviour_of

import rccnrs
from rccnrs.cli import main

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
    return behaviour_of(model, *loans()[2:])


def results():
    """Results and searches, which can be pickled from f2dbb90 on."""
    import calls_f2dbb90 as program

    ev = rccnrs.evaluation
    searches = {
        f"search by {getattr(measure, 'name', measure)}": program.search(measure)
        for measure in [*program.MEASURES, program.COST, ev.f_beta(2)]
    }
    later = audits_of_1_2_0() if hasattr(ev, "compare") else {}
    return (
        later
        | searches
        | {
            "tuned threshold": program.tuned_threshold(),
            "scorer of AUC for many classes": ev.scorer("roc_auc"),
            "report": program.full_report(),
            "multiclass report": program.multiclass_report(),
            "sweep": program.swept(),
            "sweep of grades": program.graded_sweep(),
            "cut-off": program.swept().best_cutoff("f1"),
            "calibration": program.calibration(),
            "rank test": ev.rank_test(program.ACCURACIES),
            "kappa": ev.cohen_kappa(program.TRUTH, program.GUESS),
            "alpha": ev.krippendorff_alpha(program.GAPPY),
            "difference": ev.mcnemar_test(program.SICK, program.A > 1, program.B > 1),
            "bootstrap": ev.OutOfBagBootstrap(2, 0),
            "explanation": program.explanation(),
        }
    )


def audits_of_1_2_0():
    """Comparisons, and reports with weights or a gate."""
    import calls_f2dbb90 as program

    ev, weights = rccnrs.evaluation, 1 + np.arange(60) % 4
    marks = {name: (risk > 0.4) == program.SICK for name, risk in program.RISKS.items()}
    pets = {"labels": np.roll(program.PETS, 1), "net": program.CHANCES}
    by_person = {"groups": program.PERSON}
    return {
        "comparison": ev.compare(marks),
        "gated comparison": ev.compare(
            marks, baseline="b", margin=0.1, sample_weight=weights, **by_person
        ),
        "weighted report": program.report(
            measure=program.COST, sample_weight=weights, by=program.SEX
        ),
        "report at a prevalence": program.report(prevalence=0.1),
        "gated report": program.report(baseline="b", margin=0.05, **by_person),
        "gated multiclass report": ev.multiclass_report(
            program.PETS, pets, baseline="labels", sample_weight=weights
        ),
    }


def behaviour_of_result(result):
    """Its fields. A search, or a scorer, is asked to score as well."""
    from calls_f2dbb90 import FEATURES, TRUTH, search

    if hasattr(result, "fit"):
        scored = result.scoring(result, FEATURES, TRUTH)
        return [result.best_score_, scored, result.predict(FEATURES)]
    return result(search("kappa"), FEATURES, TRUTH) if callable(result) else result
