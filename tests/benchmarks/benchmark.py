"""Speed and memory beside the peers, printed as the tables of the reference page.

Run it on an idle Linux machine: uv run python tests/benchmarks/benchmark.py [--paper]
With --reading it times only the reading of files, as any release can.
All its tables and scores are made up.
"""

import io
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier

import rccnrs


def seconds(job, repeats=3):
    """The best of a few runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def table(n_rows, n_columns=24, n_classes=2, n_ids=0):
    """Attributes of four values. The first five and some noise decide the class."""
    random = np.random.RandomState(0)
    X = random.randint(4, size=(n_rows, n_columns), dtype=np.int8)
    signal = X[:, :5].sum(axis=1) + 3 * random.rand(n_rows)
    y = signal.argsort().argsort() * n_classes // n_rows
    if n_ids:
        X = np.column_stack([X[:, :-1], random.permutation(n_rows) % n_ids])
    return X, y


def scored_rows(n_rows):
    random = np.random.RandomState(0)
    y = (random.rand(n_rows) < 0.3).astype(int)
    return y, y + random.randn(n_rows)


def classify():
    X, y = table(50_000)
    one_hot = np.eye(4, dtype=np.float32)[X].reshape(len(X), -1)
    ours, peer = rccnrs.RCCNRSClassifier(), KNeighborsClassifier(1, algorithm="brute")
    return (
        lambda: ours.fit(X, y).predict(X),
        lambda: peer.fit(one_hot, y).predict(one_hot),
    )


def curves(n_rows):
    y, scores = scored_rows(n_rows)
    calls = [
        metrics.roc_curve,
        metrics.precision_recall_curve,
        metrics.roc_auc_score,
        metrics.average_precision_score,
    ]

    def ours():
        s = rccnrs.evaluation.sweep(y, scores)
        return s.roc_curve, s.pr_curve, s.roc_auc, s.average_precision

    return ours, lambda: [call(y, scores) for call in calls]


def kappas():
    y, scores = scored_rows(10_000)
    return (
        lambda: rccnrs.evaluation.sweep(y, scores).table("kappa"),
        lambda: metrics.metric_at_thresholds(y, scores, metrics.cohen_kappa_score),
    )


def beside_peers():
    print("| Job | Ours, s | scikit-learn, s | Times faster |\n|---|---|---|---|")
    for name, (ours, peer) in {
        "Fit and predict, 50,000 × 24": classify(),
        "Both curves, AUC and AP, 1 million scores": curves(10**6),
        "The same, 10 million scores": curves(10**7),
        "Kappa at each cut-off of 10,000 scores": kappas(),
    }.items():
        mine, theirs = seconds(ours), seconds(peer)
        print(f"| {name} | {mine:.2g} | {theirs:.3g} | {theirs / mine:,.0f} |")


def fit_and_predict(model, shape):
    """In a process of its own: seconds to fit and to predict, and peak megabytes."""
    X, y = table(**shape)
    model.fit(X[:200], y[:200] % 2).predict(X[:9])
    times = seconds(lambda: model.fit(X, y), 1), seconds(lambda: model.predict(X), 1)
    return *times, peak_megabytes()


def peak_megabytes():
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(peak[1]) * 1024 / 1e6


def time_report(n_rows, n_groups, is_weighted=False):
    """In a process of its own: seconds for a report and an AUC, and peak megabytes."""
    y, scores = scored_rows(n_rows)
    risk = special.expit(scores - 1.35)
    groups = None if n_groups is None else np.arange(n_rows) % n_groups
    weights = np.random.RandomState(0).lognormal(size=n_rows) if is_weighted else None
    rows = {"groups": groups, "sample_weight": weights}
    ours = seconds(lambda: rccnrs.evaluation.report(y, risk, **rows))
    return ours, seconds(lambda: metrics.roc_auc_score(y, risk)), peak_megabytes()


def reports():
    print(
        "\n| Rows | Report, s | In calls of `roc_auc_score` | Peak MB "
        "|\n|---|---|---|---|"
    )
    for name, case in {
        "100,000": (100_000, None),
        "100,000 in 10,000 groups": (100_000, 10_000),
        "300,000": (300_000, None),
        "3 million": (3_000_000, None),
        "300,000 with weights": (300_000, None, True),
        "3 million with weights": (3_000_000, None, True),
    }.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            ours, auc, peak = process.submit(time_report, *case).result()
        print(f"| {name} | {ours:.2g} | {ours / auc:.0f} | {peak:.0f} |")


def write_predictions(path, n_rows):
    y, scores = scored_rows(n_rows)
    columns = {
        "outcome": np.where(y, "bad", "good"),
        "patient": np.char.add("p", (np.arange(n_rows) // 4).astype(str)),
        "site": np.array(list("ABCDE"))[np.arange(n_rows) % 5],
        "old": special.expit(scores).round(6),
        "new": special.expit(scores + scores[::-1]).round(6),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def time_reading(path):
    """In a process of its own: seconds, and the megabytes that reading adds."""
    read_table, before = rccnrs.datasets.read_table, peak_megabytes()
    elapsed = seconds(lambda: read_table(path, "outcome"), 1)
    return elapsed, peak_megabytes() - before


def reading():
    print("\n| Rows | Seconds | Added MB |\n|---|---|---|")
    for n_rows in (250_000, 1_000_000, 4_000_000):
        with tempfile.TemporaryDirectory() as folder:
            write_predictions(path := Path(folder, "scores.csv"), n_rows)
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                elapsed, added = process.submit(time_reading, path).result()
        print(f"| {n_rows:,} | {elapsed:.2g} | {added:.0f} |")


def scaling():
    plain, usual = rccnrs.RCCNRSClassifier(bin_columns=[]), {"n_rows": 10_000}
    large = {"n_rows": 100_000}
    learned = rccnrs.RCCNRSClassifier(weights="learned")
    forest = rccnrs.RepresentativeForestClassifier(n_jobs=-1)
    precedents = rccnrs.PrecedentForestClassifier(n_jobs=-1)
    print("\n| Case | Fit, s | Predict, s | Peak MB |\n|---|---|---|---|")
    for name, case in {
        "The usual size: 10,000 × 24, 2 classes": (plain, usual),
        "240 columns": (plain, usual | {"n_columns": 240}),
        "20 classes": (plain, usual | {"n_classes": 20}),
        "2,000 classes": (plain, usual | {"n_classes": 2000}),
        "100,000 rows": (plain, large),
        "200,000 rows": (plain, {"n_rows": 200_000}),
        "400,000 rows": (plain, {"n_rows": 400_000}),
        "100,000 rows, a column of 50 values": (plain, large | {"n_ids": 50}),
        "100,000 rows, a column of 50,000 values": (plain, large | {"n_ids": 50_000}),
        "100,000 rows, learned weights": (learned, large),
        "The usual size, learned weights": (learned, usual),
        "The usual size, Eskin": (rccnrs.RCCNRSClassifier("eskin"), usual),
        "The usual size, OF": (rccnrs.RCCNRSClassifier("of"), usual),
        "The usual size, IOF": (rccnrs.RCCNRSClassifier("iof"), usual),
        "The usual size, ERC1": (rccnrs.ERC1Classifier(), usual),
        "The usual size, the forest of representatives": (forest, usual),
        "3,000 rows, the forest of precedents": (precedents, {"n_rows": 3000}),
        "30,000 rows, the same": (precedents, {"n_rows": 30_000}),
        "300,000 rows, the same": (precedents, {"n_rows": 300_000}),
    }.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            fit, predict, peak = process.submit(fit_and_predict, *case).result()
        print(f"| {name} | {fit:.2f} | {predict:.2f} | {peak:.0f} |")


def other_jobs(with_paper):
    # Only here, so that numba does not count in the reports' memory.
    from rccnrs.classifiers._engine.weights import learn_weights

    evaluation, display = rccnrs.evaluation, rccnrs.display
    y, scores = scored_rows(10**7)
    swept, part = evaluation.sweep(y, scores), slice(10**6)
    classes = np.random.RandomState(0).randint(10_000, size=(2, 10**6))
    chances = np.random.RandomState(0).dirichlet(np.ones(10), 10**5)
    X, labels = table(100_000)
    codes = np.int32(X.T.copy()), np.int32(labels)
    jobs = {
        "Draw the ROC curve of 10 million points": lambda: display.plot_roc(
            swept
        ).figure.savefig(io.BytesIO()),
        "Draw their P-R curve": lambda: display.plot_pr(swept).figure.savefig(
            io.BytesIO()
        ),
        "DeLong's test, 1 million rows": lambda: evaluation.delong_test(
            y[part], scores[part], scores[-(10**6) :]
        ),
        "Kappa, 1 million rows in 10,000 classes": lambda: evaluation.cohen_kappa(
            *classes
        ),
        "A report on ten classes' probabilities, 100,000 rows": lambda: (
            evaluation.multiclass_report(classes[0, : 10**5] % 10, chances)
        ),
        "Learning the weights alone, 100,000 × 24": lambda: learn_weights(*codes),
    }
    print("\n| Job | Seconds |\n|---|---|")
    for name, job in jobs.items():
        print(f"| {name} | {seconds(job, 2):.2g} |")
    if with_paper:
        for name, folds in [("at k = 5", [5]), ("in full", None)]:
            print(f"| The paper's protocol {name} | {time_paper(folds):.0f} |")


def time_paper(folds):
    with tempfile.TemporaryDirectory() as folder:
        options = {"path": f"{folder}/paper.csv", "folds": folds, "n_jobs": -1}
        elapsed = seconds(lambda: rccnrs.teaching.reproduce(**options), 1)
        found = pd.read_csv(options["path"])
    stored = pd.read_csv(Path(__file__).parents[2] / "book/results/paper.csv.gz")
    assert len(found.merge(stored)) == len(found), "The stored results are stale."
    return elapsed


if __name__ == "__main__":
    reading()
    if "--reading" not in sys.argv:
        beside_peers()
        reports()
        scaling()
        other_jobs("--paper" in sys.argv)
