"""The labs of part one."""

import numpy as np
import pandas as pd
from lab_data import (
    coded,
    credit_scores,
    half_predicted,
    scored_rows,
    square_counts,
    two_labellings,
    word_ratings,
)
from planning import SIZES, real_data, suitable, task
from scipy.spatial.distance import cdist
from sklearn import metrics

from rccnrs import evaluation as ev

# Chapter 1


def classes_to_deal(random, n):
    return random.randint(2 + (n > 6), size=n + 2), 2 + random.randint(1 + n // 4), n


@task(
    1,
    classes_to_deal,
    ("np.arange(len(y)) % k", "random.randint(k, size=len(y))", "spread over"),
    (
        "random.permutation(np.flatnonzero(y == label))",
        "np.flatnonzero(y == label)",
        "Other seeds",
    ),
    ("RandomState(seed)", "RandomState()", "The same seed"),
    judge="stratified",
)
def stratified_folds(y, k, seed):
    return None


def rows_to_copy(random, n):
    return (
        random.randint(3, size=(n, 3)),
        random.randint(2, size=n),
        random.randint(3, size=(2, 3)),
    )


@task(
    1,
    rows_to_copy,
    ("shared.argmax()", "shared.argmin()", "it picks the least similar row."),
    (
        "np.sum(row == X, axis=1)",
        "-np.sum((row - X) ** 2, axis=1)",
        "the numbers are only names. Ask whether they are equal, and not how near.",
    ),
)
def nearest_classes(X, y, X_new):
    return y[cdist(X_new, X, "hamming").argmin(axis=1)]


def rows_in_folds(random, n):
    X, y, _ = rows_to_copy(random, n + 2)
    return X, y, random.permutation(n + 2) % (2 + (n > 5))


@task(
    1,
    rows_in_folds,
    ("X[~is_test], y[~is_test]", "X, y", "the test rows are among the training rows."),
    (
        "is_test = folds == fold",
        "is_test = folds != fold",
        "it trains on the fold, and tests on the rest.",
    ),
)
def fold_accuracies(X, y, folds):
    tests = [folds == fold for fold in np.unique(folds)]
    return [
        metrics.accuracy_score(y[test], nearest_classes(X[~test], y[~test], X[test]))
        for test in tests
    ]


real_data(1)(lambda: coded("credit"))

# Chapter 2


def labelled_twice(random, n):
    return *two_labellings(random, n), random.permutation(
        ["ant", "bee", "fly"][: 2 + (n > 3)]
    )


@task(
    2,
    labelled_twice,
    (
        "counts[i, j] =",
        "counts[j, i] =",
        "rows and columns are swapped. A row is a true class.",
    ),
    (
        "    counts = np.zeros",
        "    classes = np.sort(classes)\n    counts = np.zeros",
        "the classes were sorted. Keep the order given.",
    ),
)
def count_confusions(truth, predicted, classes):
    return ev.confusion_matrix(truth, predicted, list(classes)).counts


def class_of_a_matrix(random, n):
    counts = square_counts(random, n + 2)
    positive = random.randint(len(counts))
    if n in (4, 9):
        counts[:, positive] = 0
    return counts, positive


@task(
    2,
    class_of_a_matrix,
    (
        "tn = counts.sum() - tp - fn - fp",
        "tn = counts.trace() - tp",
        "a negative that is taken for another negative class is still a true negative.",
    ),
    ("else np.nan", "else 0.0", "0/0 is not 0. Return np.nan."),
    (
        "tp + fn), share(tn, tn + fp), share(tp, tp + fp)",
        "tp + fp), share(tn, tn + fn), share(tp, tp + fn)",
        "FP and FN are swapped.",
    ),
)
def class_rates(counts, positive):
    matrix = ev.ConfusionMatrix(counts)
    return {
        m: matrix.measure(m, positive) for m in ("recall", "specificity", "precision")
    }


@real_data(2)
def cars():
    truth, bayes = half_predicted("car", "naive Bayes")
    _, logistic = half_predicted("car", "logistic regression")
    return {
        "truth": truth,
        "guesses": {"naive Bayes": bayes, "logistic regression": logistic},
    }


# Chapter 3


@task(
    3,
    scored_rows,
    (
        "np.unique(scores)[::-1]",
        "np.sort(scores)[::-1]",
        "tied rows share one cut-off, and so give one point.",
    ),
    (
        "np.unique(scores)[::-1]",
        "np.unique(scores)",
        "the cut-offs must run from the highest down.",
    ),
    (
        "scores >= cutoff",
        "scores > cutoff",
        "a row whose score equals the cut-off is flagged too.",
    ),
)
def pr_curve(is_positive, scores):
    swept = ev.sweep(is_positive, scores)
    points = [swept.at(cutoff) for cutoff in np.unique(scores)[::-1]]
    return {m: [point.measure(m) for point in points] for m in ("precision", "recall")}


@task(
    3,
    scored_rows,
    (
        "np.sum(gained * precision)",
        "np.mean(precision)",
        "each precision must be weighted by the recall gained there.",
    ),
    (
        "prepend=0",
        "prepend=recall[0]",
        "the first cut-off gains recall too, starting from 0.",
    ),
    *[
        (
            "np.sum(gained * precision)",
            f"np.trapezoid({points})",
            "it joins the points by straight lines, which no cut-off reaches. Each "
            "gain in recall makes a rectangle, as high as the precision at its end.",
        )
        for points in [
            "precision, recall",
            "[1, *precision], [0, *recall]",
            "[0, *precision], [0, *recall]",
            "[precision[0], *precision], [0, *recall]",
        ]
    ],
    (
        "gained * precision",
        "gained * np.maximum.accumulate(precision[::-1])[::-1]",
        "use the precision at each cut-off itself, and not the best one after it.",
    ),
)
def ap_score(is_positive, scores):
    return ev.sweep(is_positive, scores).average_precision


@task(
    3,
    scored_rows,
    (
        "places_left * is_positive[tied].mean()",
        "is_positive[tied][:places_left].sum()",
        "tied rows must share the places, whatever their order.",
    ),
    (
        "    n_places = is_positive.sum()\n",
        "    precision, recall = pr_curve(is_positive, scores)\n"
        "    return precision[np.abs(precision - recall).argmin()]\n",
        "precision and recall need not meet at a cut-off, and both may be 0 at the "
        "first. Flag as many rows as there are positives.",
    ),
)
def bep_score(is_positive, scores):
    return ev.sweep(is_positive, scores).break_even


real_data(3)(credit_scores)

# Chapter 4


def counts_and_beta(random, n):
    tp, fp, fn = random.randint(n + 1, size=3)
    suitable(tp + fp + fn)
    return tp, fp, fn, random.choice([0.5, 1, 2, 3])


@task(
    4,
    counts_and_beta,
    ("weight = beta**2", "weight = beta", "beta is not squared."),
    (
        "weight * fn + fp",
        "weight * fp + fn",
        "a large beta must punish misses, and not false alarms.",
    ),
)
def f_score(tp, fp, fn, beta):
    truth, flagged = np.repeat([[1, 0, 1], [1, 1, 0]], [tp, fp, fn], axis=1)
    return metrics.fbeta_score(truth, flagged, beta=beta)


@task(
    4,
    two_labellings,
    (
        "np.union1d(truth, predicted)",
        "np.unique(truth)",
        "a class that is only ever predicted counts too.",
    ),
)
def class_counts(truth, predicted):
    matrix = ev.confusion_matrix(truth, predicted)
    return matrix.per_class(["tp", "fp", "fn"]).to_numpy()


@task(
    4,
    lambda random, n: (*two_labellings(random, n), random.choice([0.5, 1, 2])),
    (
        "micro = f_score(*counts.sum(axis=0), beta)",
        "micro = np.average(each, weights=counts[:, 0] + counts[:, 2])",
        "that is the weighted average. For micro, add up the counts first.",
    ),
)
def averaged_f(truth, predicted, beta):
    return {
        average: metrics.fbeta_score(truth, predicted, beta=beta, average=average)
        for average in ("macro", "micro")
    }


real_data(4)(cars)

# Chapter 5


@task(
    5,
    scored_rows,
    (
        "[np.inf, *np.unique(scores)[::-1]]",
        "np.unique(scores)[::-1]",
        "the curve starts at (0, 0), where nobody is flagged.",
    ),
    (
        "np.unique(scores)[::-1]",
        "np.sort(scores)[::-1]",
        "tied rows share one cut-off, and so give one point.",
    ),
    (
        "return np.array(fpr), np.array(tpr)",
        "return np.array(tpr), np.array(fpr)",
        "FPR comes first, and then TPR.",
    ),
)
def roc_points(is_positive, scores):
    curve = ev.sweep(is_positive, scores).roc_curve
    return {"fpr": curve["fpr"], "tpr": curve["tpr"]}


@task(
    5,
    lambda random, n: np.sort(random.randint(11, size=(2, n))) / 10,
    (
        "(y[:-1] + y[1:]) / 2",
        "y[1:]",
        "a slanting step makes a trapezium, and not a rectangle.",
    ),
)
def area_under(x, y):
    return metrics.auc(x, y)


@task(
    5,
    scored_rows,
    (
        "n_below + (n_equal + 1) / 2",
        "n_below + 1",
        "tied scores must share the mean of their ranks.",
    ),
    (
        "n_below + (n_equal + 1) / 2",
        "n_below + (n_equal - 1) / 2",
        "ranks start from 1, and not from 0.",
    ),
)
def auc_from_ranks(is_positive, scores):
    return ev.sweep(is_positive, scores).roc_auc


real_data(5)(credit_scores)

# Chapter 6


def graded_twice(random, n):
    return *random.randint(2 + (n > 3), size=(2, n)), 2 + (n > 3) + n % 2


@task(
    6,
    graded_twice,
    (
        "counts[i, j] += 1",
        "counts[j, i] += 1",
        "rater A gives the row, and B the column.",
    ),
    (
        "    for i, j in zip(a, b, strict=True):\n        counts[i, j] += 1",
        "    counts[a, b] += 1",
        "with arrays as indices, += counts a repeated pair only once.",
    ),
)
def rating_table(a, b, n_grades):
    return ev.confusion_matrix(a, b, list(range(n_grades))).counts


@task(
    6,
    lambda random, n: [square_counts(random, n)],
    (
        "np.sum(shares.sum(axis=1) * shares.sum(axis=0))",
        "1 / len(counts)",
        "chance must use each rater's own habits.",
    ),
    (
        "shares.sum(axis=1) * shares.sum(axis=0)",
        "shares.sum(axis=1) ** 2",
        "chance multiplies A's share by B's.",
    ),
)
def plain_kappa(counts):
    return ev.ConfusionMatrix(counts).kappa().value


@task(
    6,
    lambda random, n: (square_counts(random, n + 4), 1 + n % 2),
    (
        "np.abs(grades[:, None] - grades)",
        "(grades[:, None] - grades)",
        "a penalty cannot be negative. Take the size of the gap.",
    ),
    (
        "return 1 - np.sum",
        "return np.sum",
        "that is the share of chance's penalty that is left. Kappa is 1 minus it.",
    ),
)
def weighted_kappa(counts, power):
    return ev.ConfusionMatrix(counts).kappa(["linear", "quadratic"][power - 1]).value


@real_data(6)
def two_ratings():
    return dict(zip("ab", word_ratings().to_numpy().T[:2] + 4, strict=True))


# Chapter 7


def rated_subjects(random, n):
    ratings = random.randint(2 + (n > 4), size=(1 + n // 2, 3 + n % 2))
    suitable(ratings.min() < ratings.max())
    return [ratings]


@task(
    7,
    rated_subjects,
    (
        "counts * (counts - 1)",
        "counts * counts",
        "a rater is being paired with themselves.",
    ),
    (
        "np.sum((counts.sum(axis=0) / ratings.size) ** 2)",
        "1 / counts.shape[1]",
        "chance comes from each class's share of all the ratings.",
    ),
)
def fleiss(ratings):
    return ev.fleiss_kappa(ratings).value


def scored_subjects(random, n):
    n_subjects, n_raters = 3 + n // 3, 2 + n % 3
    table = random.randint(6, size=(n_subjects, 1)) + random.randint(3, size=n_raters)
    table += random.randint(3, size=table.shape)
    suitable(np.ptp(table.mean(axis=1)) > 1 and table.std(axis=0).min() > 0)
    return [table]


@task(
    7,
    scored_subjects,
    (
        "by_subject.var(ddof=1) - v_noise / k",
        "by_subject.var(ddof=1)",
        "the subjects' means still hold some noise, which must be taken off.",
    ),
    ("((n - 1) * (k - 1))", "(n * k)", "the noise's divisor is (n - 1)(k - 1)."),
    (
        "by_subject.var(ddof=1) - v_noise / k\n    v_raters = by_rater.var(ddof=1)",
        "by_subject.var() - v_noise / k\n    v_raters = by_rater.var()",
        "the variances of the means need ddof=1.",
    ),
    (
        "by_rater.var(ddof=1) - v_noise / n",
        "max(by_rater.var(ddof=1) - v_noise / n, 0)",
        "a variance below zero must be left as it is.",
    ),
)
def two_iccs(table):
    found = ev.icc(table)["value"]
    return {"consistency": found["ICC(3,1)"], "agreement": found["ICC(2,1)"]}


@real_data(7)
def models_as_raters():
    return {"risks": pd.DataFrame(credit_scores()["scores"]).to_numpy()}


# Chapter 8


def priced_rows(random, n):
    return *scored_rows(random, n), *random.choice([1, 2, 5], 2, replace=False)


def priced_cutoff(random, n):
    is_positive, scores, *costs = priced_rows(random, n)
    return is_positive, scores, random.choice(scores), *costs


@task(
    8,
    priced_cutoff,
    (
        "cost_fp * fp + cost_fn * fn",
        "cost_fn * fp + cost_fp * fn",
        "the two costs are swapped.",
    ),
    (
        "flagged = scores >= cutoff",
        "flagged = scores > cutoff",
        "a row whose score equals the cut-off is flagged too.",
    ),
)
def mean_cost(is_positive, scores, cutoff, cost_fp, cost_fn):
    return (
        ev.sweep(is_positive, scores)
        .at(cutoff)
        .measure(ev.expected_cost(fp=cost_fp, fn=cost_fn))
    )


@task(
    8,
    priced_rows,
    (
        "[np.inf, *np.unique(scores)[::-1]]",
        "np.unique(scores)[::-1]",
        "flagging nobody may be cheapest. Try np.inf too.",
    ),
    (
        "[np.inf, *np.unique(scores)[::-1]]",
        "[*np.unique(scores), np.inf]",
        "of equally cheap cut-offs, take the highest.",
    ),
    sizes=SIZES + SIZES[-9:],
)
def cheapest_cutoff(is_positive, scores, cost_fp, cost_fn):
    cost = ev.expected_cost(fp=cost_fp, fn=cost_fn)
    swept = ev.sweep(is_positive, scores)
    best = swept.best_cutoff(cost)
    return best.cutoff if best.value < swept.at(np.inf).measure(cost) - 1e-9 else np.inf


@task(
    8,
    lambda random, n: (*scored_rows(random, n), random.choice([0, 0.25, 0.5])),
    (
        "fpr <= max_fpr",
        "fpr < max_fpr",
        "a cut-off that is exactly at the limit is allowed.",
    ),
)
def best_recall(is_positive, scores, max_fpr):
    fpr, tpr, _ = metrics.roc_curve(is_positive, scores, drop_intermediate=False)
    return tpr[fpr <= max_fpr].max()


real_data(8)(credit_scores)
