"""The labs of part three, whose answers are those of the package's classifiers."""

import numpy as np
import pandas as pd
from lab_data import coded, scored_rows
from planning import BOOK, SIZES, real_data, suitable, task
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.model_selection import train_test_split

from rccnrs import (
    ERC1Classifier,
    ERC2Classifier,
    ERC3Classifier,
    RCCNRSClassifier,
    datasets,
    teaching,
)
from rccnrs import evaluation as ev

MORE = sorted(SIZES + SIZES[-10:])


def rccnrs():
    # The labs build the paper's rule, in which twins have no representative.
    return RCCNRSClassifier(conflicts="exclude", bin_columns=[])


def nominal_rows(random, n):
    X = random.randint(2 + (n > 9), size=(n + 1, 3 + (n > 4)))
    y = (X[:, 0] > 0) ^ (random.rand(n + 1) < 0.25)
    suitable(0 < y.sum() <= n and len(np.unique(X, axis=0)) > n // 2 + 1)
    return X, 1 * y


def with_new_rows(random, n):
    X, y = nominal_rows(random, n)
    return X, y, random.randint(2 + (n > 6), size=(2 + n // 2, X.shape[1]))


def voting():
    return coded("voting")


# Chapter 17


@task(
    17,
    lambda random, n: with_new_rows(random, n)[::2],
    ("A[:, None] == B", "A[:, None] != B", "it counts the values that differ."),
)
def shared_counts(A, B):
    return np.round(A.shape[1] * (1 - cdist(A, B, "hamming"))).astype(int)


@task(
    17,
    nominal_rows,
    (
        "+ 1\n",
        "+ 0\n",
        "that is what it shares with its nearest rival. It needs one more.",
    ),
    (
        "y[:, None] != y",
        "~np.eye(len(y), dtype=bool)",
        "only rows of another class are rivals.",
    ),
)
def needed_counts(X, y):
    m = X.shape[1]
    needed = np.round(m * rccnrs().fit(X, y).row_thresholds_)
    return np.nan_to_num(needed, nan=m + 1).astype(int)


@task(
    17,
    nominal_rows,
    (
        "np.lexsort(X.T[::-1])",
        "np.arange(len(y))",
        "of tied gains, take the row whose values come first, and not the first row.",
    ),
    (
        "(covers & uncovered).sum(axis=1)",
        "covers.sum(axis=1) * (covers & uncovered).any(axis=1)",
        "a gain counts only the rows that are still uncovered.",
    ),
    (
        "gains = (covers & uncovered).sum(axis=1)",
        "gains = (covers & uncovered).sum(axis=1) * uncovered[order]",
        "a row that is already covered may still be elected.",
    ),
    sizes=MORE,
)
def elect(X, y):
    suitable(len(elected := rccnrs().fit(X, y).representative_indices_))
    return elected


real_data(17)(voting)

# Chapter 18


def counts_and_needs(random, n):
    return (
        random.randint(5, size=(1 + n // 8, 2 + n // 4)),
        random.randint(1, 5, 2 + n // 4),
        4,
    )


@task(
    18,
    counts_and_needs,
    (
        "m * (needed - shared)",
        "(needed - shared)",
        "a similarity is a count divided by m.",
    ),
    (
        "(needed - shared)",
        "np.abs(needed - shared)",
        "inside a neighbourhood, the distance is negative.",
    ),
)
def edge_distances(shared, needed, m):
    return 1 / (shared / m) - 1 / (needed / m)


def effective_votes(random, n):
    n_effective = random.randint(2 + n // 2)
    y = random.permutation(np.r_[0, 1, random.randint(2, size=n // 2)])
    return (
        random.randint(2, size=n_effective),
        random.choice([1, 1, 2, 5], n_effective),
        y,
    )


@task(
    18,
    effective_votes,
    (
        "sizes[own].sum(), ",
        "",
        "a tied vote goes first to the side whose neighbourhoods hold more rows.",
    ),
    (
        "own.sum(), sizes[own].sum()",
        "sizes[own].sum(), own.sum()",
        "the number of votes comes before the sizes.",
    ),
    sizes=sorted(SIZES * 3),
)
def count_votes(labels, sizes, y):
    lines = [
        (-sum(labels == c), -sum(sizes * (labels == c)), -sum(y == c), c)
        for c in (0, 1)
    ]
    return min(lines)[-1]


@task(
    18,
    with_new_rows,
    (
        "edge_distances(shared, needed, X.shape[1])",
        "-1.0 * shared",
        "it takes the most similar representative, and ignores the thresholds.",
    ),
    (
        "(row == row.min(initial=np.inf)) & np.isfinite(row)",
        "np.arange(len(row)) == row.argmin()",
        "all the representatives at the smallest distance must vote.",
    ),
    (
        ">= needed, axis=0)",
        "> needed, axis=0)",
        "a row that shares just as many as are needed is in the neighbourhood.",
    ),
    (
        "shared_counts(X, X[elected]) >=",
        "shared_counts(X[elected], X[elected]) >=",
        "a neighbourhood's size counts all the training rows in it.",
    ),
    (" & np.isfinite(row)", "", "at an infinite distance, nobody votes."),
    (
        "sizes[effective], y)",
        "sizes[effective], y[elected])",
        "the last tie-break counts all the training rows.",
    ),
    sizes=MORE,
)
def classify(X, y, X_new):
    model = rccnrs().fit(X, y)
    suitable(len(model.representative_indices_))
    return model.predict(X_new)


real_data(18, builds_on=[17])(voting)

# Chapter 19


def with_folds(random, n):
    """The folds are those that the package's ensembles will make."""
    X, y, X_new = with_new_rows(random, n + 3)
    committee = ERC1Classifier(rccnrs(), 2 + random.randint(1 + min(n // 2, 3))).fit(
        X, y
    )
    suitable(
        all(len(member.representative_indices_) for member in committee.estimators_)
    )
    folds = np.zeros(len(y), dtype=int)
    for number, rows in enumerate(committee.folds_):
        folds[rows] = number
    suitable(all(len(set(y[folds != fold])) > 1 for fold in folds))
    return X, y, folds, X_new


def fitted(ensemble, X, y, folds, **more):
    return ensemble(rccnrs(), int(folds.max()) + 1).fit(X, y, **more)


@task(
    19,
    with_folds,
    ("folds != fold", "folds == fold", "a member trains on every fold but its own."),
)
def member_ballots(X, y, folds, X_new):
    return fitted(ERC1Classifier, X, y, folds).member_predictions(X_new)


def ballots_cast(random, n):
    y = random.permutation(np.r_[0, 1, random.randint(2, size=n // 2)])
    return random.randint(2, size=(1 + n // 3, 2 + n % 3)), y


@task(
    19,
    ballots_cast,
    (
        ", np.sum(y == c))",
        ",)",
        "a tied vote goes to the class that is more frequent in training.",
    ),
    (
        "np.sum(votes == c), np.sum(y == c)",
        "np.sum(y == c), np.sum(votes == c)",
        "the training rows only break ties.",
    ),
)
def majority(ballots, y):
    return [
        min((0, 1), key=lambda c: (-sum(row == c), -sum(y == c))) for row in ballots
    ]


@task(19, with_folds)
def erc1(X, y, folds, X_new):
    return fitted(ERC1Classifier, X, y, folds).predict(X_new)


real_data(19, builds_on=[17, 18])(voting)

# Chapter 20


@task(
    20,
    lambda random, n: with_folds(random, n)[:3],
    (
        "classify(X[~own], y[~own], X[own])",
        "classify(X, y, X[own])",
        "the member has trained on the fold that scores it.",
    ),
)
def member_accuracies(X, y, folds):
    return fitted(ERC2Classifier, X, y, folds).member_accuracies_


def ballots_with_merits(random, n):
    ballots, y = ballots_cast(random, n)
    return ballots, random.choice([0.6, 0.7, 0.8, 0.9], ballots.shape[1]), y


@task(
    20,
    ballots_with_merits,
    (
        "merits[own].max(initial=0), ",
        "",
        "a tied vote goes first to the side with the most accurate voter.",
    ),
    (
        "merits[own].max(initial=0)",
        "merits[own].sum()",
        "a side is judged by its best voter alone.",
    ),
    sizes=sorted(SIZES * 2),
)
def majority_by_merit(ballots, merits, y):
    def claim(row, c):
        return -sum(row == c), -max(merits * (row == c)), -sum(y == c)

    return [min((0, 1), key=lambda c: claim(row, c)) for row in ballots]


@task(
    20,
    with_folds,
    (
        "accuracies > bar + 1e-9",
        "accuracies > -1",
        "every member is voting. Keep only those that beat the bar.",
    ),
    (
        "accuracies > bar + 1e-9",
        "accuracies > bar - 1e-9",
        "a member that only equals the bar is not kept.",
    ),
    ("np.append(bar,", "np.append(1.0,", "the full model's merit is the bar."),
    sizes=MORE,
)
def erc2(X, y, folds, X_new):
    model = fitted(ERC2Classifier, X, y, folds)
    suitable(len(model.full_estimator_.representative_indices_))
    return model.predict(X_new)


real_data(20, builds_on=[17, 18, 19])(voting)

# Chapter 21


@task(
    21,
    lambda random, n: ballots_cast(random, n + 3)[:1],
    (
        "(ballots == ballots[:, :1]).all(axis=1)",
        "ballots[:, 0] == ballots[:, 1]",
        "all the members must agree, and not only two.",
    ),
)
def adopt(ballots):
    suitable(rows := [place for place, row in enumerate(ballots) if len(set(row)) == 1])
    return {"rows": rows, "labels": ballots[rows].max(axis=1)}


@task(
    21,
    with_folds,
    (
        "classify(X_more, y_more, X_new)",
        "classify(X, y, X_new)",
        "the final model must train on the adopted rows too.",
    ),
    (
        "np.concatenate([X, X_new[rows]])\n    y_more = np.concatenate([y, labels])",
        "X_new[rows] if len(rows) else X\n    y_more = labels if len(rows) else y",
        "the final model must keep the labelled rows too.",
    ),
    sizes=MORE,
)
def erc3(X, y, folds, X_new):
    model = fitted(ERC3Classifier, X, y, folds, X_unlabeled=X_new)
    suitable(len(model.estimator_.representative_indices_))
    return model.predict(X_new)


def ballots_and_truth(random, n):
    ballots, _ = ballots_cast(random, n + 3)
    return ballots, random.randint(2, size=len(ballots))


@task(
    21,
    ballots_and_truth,
    (
        "np.mean(labels != truth[rows])",
        "np.sum(labels != truth[rows]) / len(truth)",
        "the wrong labels are a share of the adopted rows alone.",
    ),
)
def adoption_record(ballots, truth):
    rows, labels = adopt(ballots).values()
    return {
        "adopted": len(rows) / len(truth),
        "wrong": metrics.zero_one_loss(truth[rows], labels),
    }


real_data(21, builds_on=[17, 18, 19])(voting)

# Chapter 22


def whole_split(random, n):
    X, y, folds, X_new = with_folds(random, n)
    return X, y, folds, X_new, 1 * (X_new[:, 0] > 0)


@task(
    22,
    whole_split,
    (
        "100 * (accuracy - base)",
        "accuracy - base",
        "a gain is in points, so multiply by 100.",
    ),
    (
        "100 * (accuracy - base)",
        "100 * (base - accuracy)",
        "a gain is the ensemble's accuracy minus that of RCCNRS.",
    ),
)
def split_gains(X, y, folds, X_test, y_test):
    base = np.mean(classify(X, y, X_test) == y_test)
    guesses = [ensemble(X, y, folds, X_test) for ensemble in (erc1, erc2, erc3)]
    return [100 * (np.mean(guess == y_test) - base) for guess in guesses]


def some_gains(random, n):
    suitable(np.ptp(gains := random.randint(-2, 6, n) / 2))
    return gains, round(stats.t.ppf(0.975, n - 1), 6)


@task(
    22,
    some_gains,
    ("gains.std(ddof=1)", "gains.std()", "the standard deviation needs ddof=1."),
    (
        " / np.sqrt(len(gains))",
        "",
        "that is the spread of single splits, and not of their mean.",
    ),
    tolerance=1e-5,
)
def gain_interval(gains, multiplier):
    return stats.ttest_1samp(gains, 0).confidence_interval()._asdict()


@task(
    22,
    lambda random, n: np.sort(random.choice([-1, -0.5, 0, 0.5, 1], 2, replace=False)),
    (
        "if low > 0:",
        "if low >= 0:",
        "an interval that touches zero is not wholly above it.",
    ),
    sizes=range(10),
)
def verdict_on(low, high):
    return {2: "holds", -2: "fails"}.get(np.sign(low) + np.sign(high), "unclear")


@real_data(22, builds_on=[17, 18, 19, 20, 21])
def one_line_of_the_paper():
    gains = teaching.gains(pd.read_csv(BOOK / "results/paper.csv.gz"))
    line = gains.query("table == 'voting' and fraction == 0.2 and k == 5")
    return voting() | {"book_gains": line.groupby("strategy")["gain"].mean().round(2)}


# Chapter 23


@task(
    23,
    lambda random, n: [random.randint(1, 10, size=(1 + n // 3, 3)) / 10],
    (
        "member_scores > 0.5",
        "member_scores >= 0.5",
        "a score of exactly 0.5 is not a vote for the positive class.",
    ),
)
def hard_and_soft(member_scores):
    table = pd.DataFrame(member_scores)
    return {"hard": table.gt(0.5).mean(axis=1), "soft": table.mean(axis=1)}


@task(
    23,
    scored_rows,
    (
        "np.sum(pos == neg)",
        "np.sum(pos != neg)",
        "it counts the pairs that are not tied.",
    ),
)
def tied_share(is_positive, scores):
    nudged = scores + 1e-6 * is_positive
    return 2 * (
        ev.sweep(is_positive, nudged).roc_auc - ev.sweep(is_positive, scores).roc_auc
    )


@task(
    23,
    lambda random, n: (
        some_gains(random, n)[0],
        *random.choice([100, 400, 900], 2, replace=False),
    ),
    (
        "n_test / n_train",
        "n_train / n_test",
        "the ratio is the test rows over the training rows.",
    ),
    (" + n_test / n_train", "", "that is the ordinary t-test."),
)
def corrected_t(leads, n_train, n_test):
    return ev.corrected_t_test(leads, 0 * leads, n_train, n_test).statistic


@real_data(23, builds_on=[5])
def chess_committee():
    X_all, y_all = datasets.load("kr-vs-kp")
    leads = []
    for seed in reversed(range(15)):
        X, X_test, y, y_test = train_test_split(
            X_all, y_all == "won", train_size=0.1, random_state=seed
        )
        committee, alone = ERC1Classifier().fit(X, y), RCCNRSClassifier().fit(X, y)
        leads.append(committee.score(X_test, y_test) - alone.score(X_test, y_test))
    scores = [
        member.predict_proba(X_test[:1000])[:, 1] for member in committee.estimators_
    ]
    return {
        "is_won": y_test[:1000],
        "member_scores": np.transpose(scores).round(3),
        "leads": leads,
    }
