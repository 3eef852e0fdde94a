"""The labs of part two."""

from itertools import product

import numpy as np
import pandas as pd
from lab_data import (
    census,
    credit_scores,
    square_counts,
    two_classes,
    vowels,
    word_ratings,
)
from planning import BOOK, real_data, suitable, task
from scipy import special, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.datasets import load_digits
from sklearn.model_selection import (
    GridSearchCV,
    LeaveOneGroupOut,
    cross_val_predict,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsClassifier
from statsmodels.api import GLM, add_constant, families
from statsmodels.stats.multitest import multipletests

from rccnrs import evaluation as ev
from rccnrs import experiments

N_DRAWS = 50_000

# Chapter 9


def forecasts(random, n):
    """None lies on an edge between bins, where either side would be right."""
    chances = random.choice([0, 0.05, 0.15, 0.3, 0.35, 0.45, 0.65, 0.7, 0.9, 1], n)
    return two_classes(random, n), chances, random.choice([2, 4, 5])


@task(
    9,
    forecasts,
    (
        "np.minimum((chances * n_bins).astype(int), n_bins - 1)",
        "(chances * n_bins).astype(int)",
        "a probability of exactly 1 belongs in the last bin.",
    ),
    (
        "said.append(chances[rows].mean())",
        "said.append((b + 0.5) / n_bins)",
        "use the mean of the bin's probabilities, and not its middle.",
    ),
)
def reliability(is_positive, chances, n_bins):
    seen, said = calibration_curve(is_positive, chances, n_bins=n_bins)
    sizes, _ = np.histogram(chances, n_bins, (0, 1))
    return {"said": said, "seen": seen, "sizes": sizes[sizes > 0]}


@task(
    9,
    forecasts,
    (
        "np.average(np.abs(said - seen), weights=sizes)",
        "np.mean(np.abs(said - seen))",
        "each bin must count by its number of rows.",
    ),
    (
        "np.abs(said - seen)",
        "said - seen",
        "gaps above and below the diagonal are cancelling.",
    ),
)
def calibration_error(is_positive, chances, n_bins):
    said, seen, sizes = reliability(is_positive, chances, n_bins).values()
    return sizes @ abs(said - seen) / len(chances)


def overlapping_forecasts(random, n):
    is_positive, chances = two_classes(random, n + 3), random.randint(1, 10, n + 3) / 10
    own, others = chances[is_positive], chances[~is_positive]
    suitable(own.min() < others.max() and others.min() < own.max())
    return is_positive, chances


@task(
    9,
    overlapping_forecasts,
    (
        "logits = np.log(chances / (1 - chances))",
        "logits = chances",
        "it fits the probabilities, and not their logits.",
    ),
    (
        "return fit[0], fit[1]",
        "return fit[1], fit[0]",
        "the slope comes first, and then the shift.",
    ),
    tolerance=0.01,
)
def platt_scaling(is_positive, chances):
    columns = add_constant(special.logit(chances))
    shift, slope = GLM(is_positive, columns, families.Binomial()).fit().params
    suitable(abs(slope) < 2)
    return {"slope": slope, "shift": shift}


@real_data(9)
def bold_forecasts():
    _, is_high, chances = census("naive Bayes")
    return {
        "is_high": is_high[:3000],
        "chances": chances[:3000].round(5).clip(1e-5, 1 - 1e-5),
    }


# Chapter 10


def few_counts(random, n):
    """The total's fourth power fits the 32 bits that `int` has in a web page."""
    suitable((counts := square_counts(random, min(n, 14) + 2)).sum() <= 200)
    return [counts]


@task(
    10,
    few_counts,
    (
        "np.sqrt((1 - truly @ truly) * (1 - said @ said))",
        "(1 - truly @ said)",
        "that is kappa's denominator.",
    ),
    (
        "(1 - truly @ truly) * (1 - said @ said)",
        "(1 - truly @ truly) ** 2",
        "the two factors differ: one is of the truth, and one of the predictions.",
    ),
)
def mcc_of(counts):
    truth, said = np.indices(counts.shape).reshape(2, -1)
    return metrics.matthews_corrcoef(truth, said, sample_weight=counts.ravel())


def class_chances(random, n):
    n_classes = 3 + n // 8
    chances = random.multinomial(10, [1 / n_classes] * n_classes, 1 + n // 2) / 10
    return random.randint(n_classes, size=len(chances)), chances, random.randint(1, 3)


@task(
    10,
    class_chances,
    (
        "np.sum(chances >= own[:, None], axis=1)",
        "1 + np.sum(chances > own[:, None], axis=1)",
        "a tie must count against the true class.",
    ),
    ("place <= k", "place < k", "place k itself is within the top k."),
)
def top_k_accuracy(truth, chances, k):
    behind_its_equals = chances - 0.01 * np.eye(chances.shape[1])[truth]
    classes = range(chances.shape[1])
    return metrics.top_k_accuracy_score(truth, behind_its_equals, k=k, labels=classes)


@task(
    10,
    lambda random, n: [square_counts(random, n + 2)],
    (
        "np.fill_diagonal(mistakes, 0)",
        "pass",
        "the diagonal holds right answers, and not mistakes.",
    ),
    (
        "mistakes = counts.copy()",
        "mistakes = counts.T.copy()",
        "the true class comes first.",
    ),
)
def commonest_mistake(counts):
    cells = np.ndindex(counts.shape)
    *_, second, first = sorted((counts[i, j], i, j) for i, j in cells if i != j)
    suitable(first[0] > second[0])
    return {"true": first[1], "predicted": first[2]}


@real_data(10)
def digits():
    X, y = load_digits(return_X_y=True)
    model = experiments.baselines()["logistic regression"].fit(X[:100], y[:100])
    return {"truth": y[-700:], "chances": model.predict_proba(X[-700:]).round(4)}


# Chapter 11


@task(
    11,
    lambda random, n: (random.randint(n * n // 2 + 1), n * n // 2),
    (
        "(share + z**2 / (2 * n)) / scale",
        "share",
        "the interval's middle is not the measured share, but nearer to 1/2.",
    ),
    (" + z**2 / (4 * n**2)", "", "a term is missing under the square root."),
    tolerance=1e-4,
)
def wilson_interval(n_right, n):
    return stats.binomtest(n_right, n).proportion_ci(method="wilson")._asdict()


def marked_groups(random, n):
    groups = random.permutation(np.arange(n).repeat(random.randint(1, 8, n)))
    return random.rand(len(groups)) < random.beta(0.4, 0.4, n)[groups], groups, n


@task(
    11,
    marked_groups,
    (
        "np.unique(groups, return_inverse=True)[1]",
        "np.arange(len(groups))",
        "too narrow",
    ),
    ("[2.5, 97.5]", "[5, 95]", "too narrow"),
    sizes=[12, 14, 16, 20, 30, 40],
    judge="near_interval",
)
def group_bootstrap(is_right, groups, seed):
    sums = np.bincount(groups, is_right), np.bincount(groups)
    return interval_of(sums, lambda right, rows, axis: right.sum(axis) / rows.sum(axis))


def interval_of(columns, statistic):
    options = {"n_resamples": N_DRAWS, "method": "percentile", "random_state": 0}
    return stats.bootstrap(
        columns, statistic, paired=True, **options
    ).confidence_interval


@real_data(11)
def new_speakers():
    X, y, speaker = vowels().values()
    guess = cross_val_predict(
        KNeighborsClassifier(1), X, y, groups=speaker, cv=LeaveOneGroupOut()
    )
    return {"is_right": guess == y, "speaker": speaker}


# Chapter 12


def paired_losses(random, n):
    shared = random.randint(60, size=n)
    return (
        (shared + random.randint(25, size=n)) / 100,
        (shared + random.randint(20, size=n)) / 100,
        n,
    )


@task(
    12,
    paired_losses,
    ("loss_b[rows].mean()", "random.choice(loss_b, n).mean()", "too wide"),
    ("[2.5, 97.5]", "[5, 95]", "too narrow"),
    sizes=[8, 10, 12, 16, 24, 40],
    judge="near_interval",
)
def paired_bootstrap(loss_a, loss_b, seed):
    return interval_of([loss_a, loss_b], lambda a, b, axis: np.mean(a - b, axis))


def losses_with_ties(random, n):
    """Whole numbers, or tenths whose equal sums differ as floats in most orders."""
    if n % 2 == 0:
        return random.randint(4, size=n), random.randint(3, size=n), n
    loss_a, loss_b = random.randint(8, size=(2, n)) / 10
    signed = np.array([*product([-1, 1], repeat=n)]) * (loss_a - loss_b)
    gaps = [np.mean(loss_a - loss_b), loss_a.mean() - loss_b.mean()]
    strict = max(np.mean(abs(signed.mean(axis=1)) >= abs(gap)) for gap in gaps)
    suitable(strict < exact_pvalue(loss_a - loss_b) - 0.11)
    return loss_a, loss_b, n


@task(
    12,
    losses_with_ties,
    (">= abs(gaps.mean()) - 1e-9", "> abs(gaps.mean()) + 1e-9", "Equal ones count"),
    (" - 1e-9", "", "Sums of floats are not exact"),
    ("np.abs(means) >=", "means >=", "at least as extreme"),
    (
        "np.mean(signs * gaps, axis=1)",
        "[np.subtract(*random.permutation([*loss_a, *loss_b]).reshape(2, -1)).mean() "
        "for _ in range(2000)]",
        "not paired",
    ),
    sizes=[2, 3, 3, 4, 5, 5, 5, 6, 7, 7, 8, 10, 12, 12, 14],
    judge="paired_pvalue",
)
def permutation_test(loss_a, loss_b, seed):
    return exact_pvalue(loss_a - loss_b)


def exact_pvalue(gaps):
    """In whole twentieths, whose sums are exact."""
    options = {"permutation_type": "samples", "n_resamples": np.inf}
    return stats.permutation_test([np.round(20 * gaps)], np.sum, **options).pvalue


real_data(12)(credit_scores)

# Chapter 13


@task(
    13,
    lambda random, n: [random.randint(1, 6, size=n)],
    (
        "np.sum(values < v) + (np.sum(values == v) + 1) / 2",
        "np.sum(values < v) + 1",
        "equal values must share the mean of their ranks.",
    ),
    ("np.sum(values < v)", "np.sum(values > v)", "the smallest value gets rank 1."),
)
def ranks_of(values):
    return stats.rankdata(values)


@task(
    13,
    lambda random, n: [random.randint(-4, 8, size=2 + n // 3)],
    (
        "gaps = gaps[gaps != 0]",
        "pass",
        "differences of 0 must be dropped before ranking.",
    ),
    (
        "np.abs(sums) >= observed",
        "sums >= observed",
        "patterns that favour the other method count too.",
    ),
)
def signed_rank_test(gaps):
    suitable(len(gaps := gaps[gaps != 0]) > 1)
    return exact_pvalue(np.sign(gaps) * stats.rankdata(abs(gaps)))


@task(
    13,
    lambda random, n: [
        random.choice([0.001, 0.01, 0.02, 0.03, 0.04, 0.4, 0.6, 0.7], 2 + n // 4)
    ],
    (
        "max(highest, (m - step) * pvalues[place])",
        "(m - step) * pvalues[place]",
        "no adjusted p-value may be below the one before it.",
    ),
    (
        "(m - step)",
        "m",
        "that is Bonferroni's rule. Holm's multiplier falls by 1 at each step.",
    ),
    ("min(highest, 1)", "highest", "a p-value cannot be above 1."),
)
def holm_adjusted(pvalues):
    return multipletests(pvalues, method="holm")[1]


@real_data(13)
def stored_study():
    study = pd.read_csv(BOOK / "results/precedents.csv.gz")
    study = study[
        (study["group"] == "numeric")
        & ~study["classifier"].str.contains("precedent|representative")
    ]
    return {
        "accuracies": dict(
            study.pivot_table("accuracy", "table", "classifier").round(4)
        )
    }


# Chapter 14


def groups_to_deal(random, n):
    groups = random.permutation(
        np.repeat(3 * np.arange(n + 1), random.randint(1, 4, n + 1))
    )
    return groups, 2 + random.randint(1 + n // 4), n


@task(
    14,
    groups_to_deal,
    (
        "np.unique(groups, return_inverse=True)",
        "groups, np.arange(len(groups))",
        "is split among",
    ),
    ("random.permutation(len(names))", "np.arange(len(names))", "Other seeds"),
    judge="whole_groups",
)
def group_folds(groups, n_folds, seed):
    return None


def numbers_in_folds(random, n):
    n_rows = 7 + n
    folds = np.array([0, 1 + n % 2, 3])[random.permutation(n_rows) % 3]
    return (
        random.permutation(1000)[:n_rows, None] / 10,
        random.randint(2, size=n_rows),
        folds,
    )


@task(
    14,
    lambda random, n: (*numbers_in_folds(random, n), random.choice([1, 3])),
    (
        "np.mean(each)",
        "np.average(each, weights=np.unique_counts(folds).counts)",
        "each fold counts alike, whatever its size.",
    ),
    (
        "X[~test], y[~test], X[test], y[test], k",
        "X, y, X[test], y[test], k",
        "the test rows are among the training rows.",
    ),
)
def cv_accuracy(X, y, folds, k):
    by_fold = {"groups": folds, "cv": LeaveOneGroupOut()}
    return cross_val_score(KNeighborsClassifier(k), X, y, **by_fold).mean()


@task(
    14,
    lambda random, n: (*numbers_in_folds(random, n), [1, 3]),
    (
        "cv_accuracy(X[rest], y[rest], folds[rest], k)",
        "cv_accuracy(X, y, folds, k)",
        "the inner loop sees the outer test fold. That is the leak.",
    ),
    (
        "cv_accuracy(X[rest], y[rest], folds[rest], k)",
        "knn_accuracy(X[rest], y[rest], X[~rest], y[~rest], k)",
        "it chooses k on the outer test fold.",
    ),
)
def nested_cv(X, y, folds, ks):
    chosen, accuracies = [], []
    for train, test in LeaveOneGroupOut().split(X, groups=folds):
        search = GridSearchCV(
            KNeighborsClassifier(), {"n_neighbors": ks}, cv=LeaveOneGroupOut()
        )
        search.fit(X[train], y[train], groups=folds[train])
        suitable(np.ptp(search.cv_results_["mean_test_score"]) > 1e-9)
        chosen.append(search.best_params_["n_neighbors"])
        accuracies.append(search.score(X[test], y[test]))
    return {"chosen": chosen, "accuracies": accuracies}


real_data(14)(lambda: {name: part[::2] for name, part in vowels().items()})

# Chapter 15


def found_in_subgroups(random, n):
    subgroup = np.r_[0, 1, 2, random.choice(3, n, p=[0.6, 0.3, 0.1])]
    return two_classes(random, n + 3), random.permutation(subgroup)


@task(
    15,
    found_in_subgroups,
    ("/ sizes\n", "/ len(subgroup)\n", "each recall is a share of its own subgroup."),
)
def recall_by_subgroup(is_found, subgroup):
    found = pd.Series(is_found).groupby(subgroup)
    return {"sizes": found.size(), "recalls": found.mean()}


@task(
    15,
    found_in_subgroups,
    (
        "np.abs(recalls - is_found.mean())",
        "np.abs(recalls - recalls.mean())",
        "the overall recall is of all the rows, and is not the mean of the subgroups'.",
    ),
    (
        " * np.sqrt(sizes)",
        "",
        "each gap must be multiplied by the square root of its subgroup's size.",
    ),
)
def worst_gap(is_found, subgroup):
    parts = [is_found[subgroup == name] for name in set(subgroup)]
    return max(abs(p.mean() - is_found.mean()) * len(p) ** 0.5 for p in parts)


@task(
    15,
    lambda random, n: (*found_in_subgroups(random, n), n),
    (">= observed - 1e-9", "> observed + 1e-9", "Equal ones count"),
    (">= observed - 1e-9", "<= observed", "at least as extreme"),
    sizes=[2, 4, 6, 10, 20],
    judge="near_pvalue",
)
def worst_gap_pvalue(is_found, subgroup, seed):
    """Exact, since the numbers found in the subgroups are hypergeometric."""
    sizes, n_found = np.bincount(subgroup), is_found.sum()
    counts = np.array([c for c in np.ndindex(*(sizes + 1)) if sum(c) == n_found])
    gaps = (abs(counts / sizes - is_found.mean()) * sizes**0.5).max(axis=1)
    chances = stats.multivariate_hypergeom.pmf(counts, sizes, n_found)
    return min(chances[gaps > worst_gap(is_found, subgroup) - 1e-9].sum(), 1)


@real_data(15)
def high_earners():
    X, is_high, chances = census("logistic regression")
    columns = {name: X[name].cat.codes[is_high] for name in ["sex", "race"]}
    return {"is_found": chances[is_high] >= 0.5, "subgroups": columns}


# Chapter 16


def ratings_with_gaps(random, n):
    ratings = random.randint(2 + (n > 5), size=(2 + n // 3, 3)).astype(float)
    ratings[random.rand(*ratings.shape) < 0.25] = np.nan
    usable = ratings[np.isfinite(ratings).sum(axis=1) > 1]
    suitable(len(usable) > 1 and np.nanstd(usable) > 0)
    return [ratings]


@task(
    16,
    ratings_with_gaps,
    (
        "np.average(each, weights=[len(row) for row in rows])",
        "np.mean(each)",
        "a subject counts by its number of ratings.",
    ),
    ("(n * (n - 1))", "n**2", "a rating is not paired with itself."),
)
def nominal_alpha(ratings):
    return ev.krippendorff_alpha(ratings).value


@task(
    16,
    lambda random, n: (
        1 * two_classes(random, n + 2),
        1 * two_classes(random, n),
        1 * two_classes(random, n),
        random.choice([0, 0.5, 1]),
    ),
    (
        "trust**2 * model_only.var",
        "trust * model_only.var",
        "multiplying values by the trust multiplies their variance by its square.",
    ),
    ("correction.var(ddof=1)", "correction.var()", "a variance needs ddof=1."),
)
def corrected_share(model_only, model_on_sample, human_on_sample, trust):
    parts = [trust * model_only, human_on_sample - trust * model_on_sample]
    return {
        "estimate": sum(map(np.mean, parts)),
        "error": np.hypot(*map(stats.sem, parts)),
    }


@real_data(16)
def words():
    model = pd.read_csv(BOOK / "data/word-model.csv", index_col="word").iloc[:, 0]
    return {"ratings": word_ratings().to_numpy(), "model_says": 1 * (model > 0.5)}
