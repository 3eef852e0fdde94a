"""Made-up populations whose true figures are known, and trials of our intervals.

A study's `trial` draws one sample and gives, for each figure, the ends of its interval
and the truth. The truth is scikit-learn's figure on a very large sample.
"""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from rccnrs import evaluation as ev

N_POPULATION = 1_000_000
N_RESAMPLES = 200


def coverage(study, n_trials):
    """For each figure, the share of trials whose interval held the truth.

    A figure that a sample leaves undefined has no interval, and is not counted.
    Where a trial gives a bare number, the result is its mean.
    """
    random = np.random.RandomState(0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of few groups, and of undefined figures.
        trials = [study.trial(random) for _ in range(n_trials)]
    return pd.DataFrame(trials).map(held).astype(float).mean()


def held(line):
    if not isinstance(line, tuple):
        return line
    low, high, truth = line
    return np.nan if np.isnan(low) else low - 1e-9 <= truth <= high + 1e-9


def ends(line, truth, prefix=""):
    return line[f"{prefix}low"], line[f"{prefix}high"], truth


def groups_of(random, n_rows, mean_size):
    """Groups of uneven sizes, or a group for each row."""
    sizes = random.geometric(1 / mean_size, n_rows)
    return np.arange(n_rows).repeat(sizes)[:n_rows]


def noise(random, groups, shape=()):
    """Standard normal, with 60% of its variance shared by the rows of a group."""
    shared = random.randn(groups.max() + 1, *shape)[groups]
    return 0.6**0.5 * shared + 0.4**0.5 * random.randn(len(groups), *shape)


def sampled(study, random, n_rows):
    """About `n_rows` rows, picked by the study's design, and how to weigh them."""
    if study.design is None:
        return *study.draw(random, n_rows), {}
    if study.design == "survey":  # Each group has a weight, of which 5% are over 5.
        *columns, groups = study.draw(random, n_rows)
        weights = np.exp(random.randn(groups.max() + 1))[groups]
        return *columns, groups, {"sample_weight": weights}

    y, a, _, _ = columns = study.draw(random, 30 * n_rows)
    if study.design == "score":
        scores = a if a.ndim == 1 else -a.max(axis=1)
        rates = np.where(scores > np.quantile(scores, 0.8), 10, 1)
    else:
        rates = 1 / np.bincount(y)[y.astype(int)]
    chances = np.minimum(n_rows * rates / rates.sum(), 1)
    picked = random.rand(len(y)) < chances
    weighing = {"sample_weight": 1 / chances[picked]}
    if study.design == "prevalence":
        weighing = {"prevalence": study.prevalence}
    return *(column[picked] for column in columns), weighing


def counts_at(y, scores, cutoff):
    flagged = scores >= cutoff
    tp, fp = np.count_nonzero(flagged & y), np.count_nonzero(flagged & ~y)
    return np.array([tp, fp, y.sum() - tp, len(y) - y.sum() - fp], dtype=float)


def plain_measures(tp, fp, fn, tn):
    n_rows = tp + fp + fn + tn
    chance = ((tp + fp) * (tp + fn) + (fn + tn) * (fp + tn)) / n_rows**2
    return {
        "kappa": ((tp + tn) / n_rows - chance) / (1 - chance),
        "cost": (fp + 5 * fn) / n_rows,
        "recall": tp / (tp + fn),
        "fpr": fp / (fp + tn),
        "precision": tp / max(tp + fp, 1),
    }


def break_even(y, scores):
    """Precision among as many top rows as there are positives, with ties shared out."""
    edge = np.sort(scores)[-y.sum()]
    above, tied = scores > edge, scores == edge
    return (y[above].sum() + (y.sum() - above.sum()) * y[tied].mean()) / y.sum()


RANKING = {
    "roc_auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
    "break_even": break_even,
}


@dataclass
class Ranking:
    """Two models' scores, of which the first has the given AUC before any rounding."""

    positives: int
    negatives: int
    auc: float
    shape: str = "normal"
    group_size: float = 1
    fixed_classes: bool = True
    goal: str = "kappa"
    design: str | None = None

    @property
    def prevalence(self):
        return self.positives / (self.positives + self.negatives)

    def draw(self, random, n_rows):
        share = self.prevalence
        groups = groups_of(random, n_rows, self.group_size)
        y = np.arange(n_rows) < round(share * n_rows)
        while not self.fixed_classes:
            y = noise(random, groups) < stats.norm.ppf(share)
            if min(y.sum(), (~y).sum()) >= 5 and len(set(groups[y])) > 1:
                break
        own = noise(random, groups)
        other = 0.8 * own + 0.6 * noise(random, groups)
        return y, self.scores(y, own, 1), self.scores(y, other, 0.8), groups

    def scores(self, y, normal, skill):
        if self.shape == "skewed":
            mean = np.where(y, (self.auc / (1 - self.auc)) ** skill, 1)
            return -1 - mean * special.log_ndtr(-normal)
        spread = 2 if self.shape == "spread" else 1
        lift = skill * stats.norm.ppf(self.auc) * np.hypot(1, spread)
        scores = np.where(y, lift + spread * normal, normal)
        return np.round(scores).clip(-1, 3) if self.shape == "tied" else scores

    @cached_property
    def population(self):
        y, a, b, _ = self.draw(np.random.RandomState(1), N_POPULATION)
        truth = {name: measure(y, a) for name, measure in RANKING.items()}
        return y, a, b, truth, truth["roc_auc"] - metrics.roc_auc_score(y, b)

    def trial(self, random):
        n_rows = self.positives + self.negatives
        y, a, b, groups, weighing = sampled(self, random, n_rows)
        options = (
            weighing
            | {
                "kappa": {},
                "cost": {"measure": ev.expected_cost(fp=1, fn=5)},
                "fpr": {"measure": "fpr", "at_least": {"recall": 0.9}},
            }[self.goal]
        )
        found = ev.report(
            y, {"a": a, "b": b}, groups=groups, n_resamples=N_RESAMPLES, **options
        )
        all_y, all_a, all_b, truth, auc_gap = self.population
        lines = {m: ends(found.measures.loc["a", m], truth[m]) for m in RANKING}
        lines["AUC gap"] = ends(found.comparisons.iloc[0], auc_gap)

        # The truth for a chosen cut-off is how that cut-off does in the population.
        new = {
            name: plain_measures(
                *counts_at(all_y, scores, found.cutoffs["cutoff"][name])
            )
            for name, scores in [("a", all_a), ("b", all_b)]
        }
        lines["held out"] = ends(found.cutoffs.loc["a"], new["a"][self.goal])
        for name in ("recall", "fpr", "precision"):
            lines[name] = ends(found.at_cutoff.loc["a", name], new["a"][name])
        rival = "b" if found.model == "a" else "a"
        gap = new[rival][self.goal] - new[found.model][self.goal]
        lines["held-out gap"] = ends(found.differences.loc[rival, self.goal], gap)
        return lines


def intercept(y, probabilities):
    logits = special.logit(probabilities)
    return optimize.brentq(lambda a: np.mean(special.expit(a + logits) - y), -9, 9)


def slope(y, probabilities):
    fit = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-8)
    return fit.fit(special.logit(probabilities)[:, None], y).coef_[0, 0]


CALIBRATION = {
    "brier": metrics.brier_score_loss,
    "log_loss": metrics.log_loss,
    "slope": slope,
    "intercept": intercept,
}


def benefit(y, probabilities, threshold):
    tp, fp, _, _ = counts_at(y, probabilities, threshold)
    return (tp - fp * threshold / (1 - threshold)) / len(y)


@dataclass
class Risk:
    """True logits with the given mean and spread. The model scales them by `bold`."""

    n_rows: int
    mean: float
    spread: float
    bold: float = 1
    group_size: float = 1
    design: str | None = None
    cutoff = 0.2

    @cached_property
    def prevalence(self):
        return self.draw(np.random.RandomState(1), N_POPULATION)[0].mean()

    def draw(self, random, n_rows):
        groups = groups_of(random, n_rows, self.group_size)
        logits = self.mean + self.spread * noise(random, groups)
        y = special.ndtr(noise(random, groups)) < special.expit(logits)
        if min(y.sum(), (~y).sum()) < 5 or len(set(groups[y])) < 2:
            return self.draw(random, n_rows)
        a = special.expit(self.bold * logits)
        b = special.expit(logits + noise(random, groups))
        return y, a, b, groups

    @cached_property
    def truth(self):
        y, a, b, _ = self.draw(np.random.RandomState(1), N_POPULATION)
        truth = {name: measure(y, a) for name, measure in CALIBRATION.items()}
        truth["net benefit"] = benefit(y, a, self.cutoff)
        truth["brier gap"] = metrics.brier_score_loss(y, b) - truth["brier"]
        truth["net_benefit gap"] = benefit(y, b, self.cutoff) - truth["net benefit"]
        return truth

    def trial(self, random):
        y, a, b, groups, weighing = sampled(self, random, self.n_rows)
        found = ev.report(
            y,
            {"a": a, "b": b},
            groups=groups,
            by=groups % 2,  # So the true gaps between the subgroups are 0.
            cutoff=self.cutoff,
            n_resamples=N_RESAMPLES,
            **weighing,
        )
        own, truth = found.calibrations["a"], self.truth
        lines = {
            name: ends(own.measures.loc[name], truth[name]) for name in CALIBRATION
        }
        for level in (0.1, 0.5, 0.9):
            point = own.curve.iloc[int(level * len(own.curve))]
            chance = special.expit(special.logit(point["probability"]) / self.bold)
            lines[f"band at {level:.0%}"] = ends(point, chance)
        lines["net benefit"] = ends(
            found.net_benefit.loc["a", self.cutoff], truth["net benefit"]
        )

        rival, sign = ("b", 1) if found.model == "a" else ("a", -1)
        for name in ("brier", "net_benefit"):
            lines[f"{name} gap"] = ends(
                found.differences.loc[rival, name], sign * truth[f"{name} gap"]
            )
        smaller = found.subgroup_sizes["rows"][::-1].idxmin()
        for name in ("recall", "roc_auc", "intercept"):
            lines[f"subgroup {name}"] = ends(
                found.subgroups.loc[smaller, name], 0, "gap_"
            )
        return lines


def class_measures(y, probabilities):
    guess = probabilities.argmax(axis=1)
    return {
        "accuracy": metrics.accuracy_score(y, guess),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, guess),
        "macro_f1": metrics.f1_score(y, guess, average="macro"),
        "kappa": metrics.cohen_kappa_score(y, guess),
        "mcc": metrics.matthews_corrcoef(y, guess),
        "log_loss": metrics.log_loss(y, probabilities),
        "roc_auc": metrics.roc_auc_score(y, probabilities, multi_class="ovr"),
    }


@dataclass
class Classes:
    """Each class is `decay` times as common as the last. `skill` lifts the true one."""

    n_rows: int
    n_classes: int
    skill: float
    decay: float = 1
    group_size: float = 1
    design: str | None = None

    def draw(self, random, n_rows):
        shares = self.decay ** np.arange(self.n_classes, dtype=float)
        shares /= shares.sum()
        groups = groups_of(random, n_rows, self.group_size)
        y = shares.cumsum()[:-1].searchsorted(special.ndtr(noise(random, groups)))
        own = noise(random, groups, [self.n_classes])
        other = 0.8 * own + 0.6 * noise(random, groups, [self.n_classes])
        a, b = (
            special.softmax(
                skill * (errors + skill * np.eye(self.n_classes)[y]) + np.log(shares),
                axis=1,
            )
            for skill, errors in [(self.skill, own), (0.9 * self.skill, other)]
        )
        return y, a, b, groups

    @cached_property
    def truth(self):
        y, a, b, _ = self.draw(np.random.RandomState(1), N_POPULATION // 2)
        last = metrics.precision_recall_fscore_support(y, a.argmax(axis=1))[:3]
        rarest = dict(
            zip(["precision", "recall", "f1"], np.array(last)[:, -1], strict=True)
        )
        return class_measures(y, a), class_measures(y, b), rarest

    def trial(self, random):
        y, a, b, groups, weighing = sampled(self, random, self.n_rows)
        found = ev.multiclass_report(y, {"a": a, "b": b}, groups, **weighing)
        own, other, rarest = self.truth
        lines = {name: ends(found.measures.loc["a", name], own[name]) for name in own}
        for name in ("accuracy", "macro_f1", "log_loss", "roc_auc"):
            lines[f"{name} gap"] = ends(
                found.comparisons.loc["a", "b", name], own[name] - other[name]
            )
        for name, truth in rarest.items():
            lines[f"rarest {name}"] = ends(
                found.by_class.loc["a", self.n_classes - 1, name], truth
            )
        return lines


@dataclass
class Raters:
    """Each gives a subject's true grade with the chance `care`, or else a random one.

    At every level, alpha is then `care` squared. A quarter of the ratings are missing.
    """

    n_subjects: int
    n_raters: int
    care: float
    shares: tuple = (0.1, 0.2, 0.4, 0.2, 0.1)

    def trial(self, random):
        shape = self.n_subjects, self.n_raters
        grades = 1 + random.choice(
            len(self.shares), (shape[0], shape[1] + 1), p=self.shares
        )
        table = np.where(random.rand(*shape) < self.care, grades[:, :1], grades[:, 1:])
        table = np.where(random.rand(*shape) < 0.25, np.nan, table)
        return {
            level: ends(vars(ev.krippendorff_alpha(table, level)), self.care**2)
            for level in ("nominal", "ordinal", "interval", "ratio")
        }


GROUPED = {"group_size": 5, "fixed_classes": False}
RANKING_STUDIES = {
    "5 + 5, AUC 0.85": Ranking(5, 5, 0.85),
    "20 + 20, 0.98": Ranking(20, 20, 0.98),
    "50 + 50, 0.98": Ranking(50, 50, 0.98),
    "10 + 490, 0.85": Ranking(10, 490, 0.85),
    "10 + 200, 0.60": Ranking(10, 200, 0.60),
    "100 + 100, 0.80": Ranking(100, 100, 0.80),
    "20 + 200, 0.90, positives twice as spread": Ranking(20, 200, 0.9, "spread"),
    "60 + 60, 0.95, exponential scores": Ranking(60, 60, 0.95, "skewed"),
    "30 + 120, 0.85, five tied grades": Ranking(30, 120, 0.85, "tied"),
    "About 60 + 140, 0.75, by cost": Ranking(
        60, 140, 0.75, fixed_classes=False, goal="cost"
    ),
    "30 + 300, 0.85, recall of at least 0.9": Ranking(30, 300, 0.85, goal="fpr"),
    "About 40 + 110 in 30 groups, 0.85": Ranking(40, 110, 0.85, **GROUPED),
    "About 50 + 950 in 200 groups, 0.85, by cost": Ranking(
        50, 950, 0.85, **GROUPED, goal="cost"
    ),
    "About 90 + 210, 0.80, survey weights": Ranking(
        90, 210, 0.8, fixed_classes=False, design="survey"
    ),
    "The same in 60 groups, by cost": Ranking(
        90, 210, 0.8, **GROUPED, goal="cost", design="survey"
    ),
    "300 picked by class from 4% positive, 0.85": Ranking(
        12, 288, 0.85, design="class"
    ),
    "The same with the prevalence stated, by cost": Ranking(
        12, 288, 0.85, goal="cost", design="prevalence"
    ),
    "400 picked by score from 10% positive, 0.80": Ranking(
        40, 360, 0.8, design="score"
    ),
}
RISK_STUDIES = {
    "50 rows": Risk(50, -0.5, 1.5),
    "300 rows, 5% positive": Risk(300, -3.5, 1.2),
    "200 rows, nearly separable": Risk(200, 0, 5),
    "500 rows, overconfident": Risk(500, -1, 1, bold=2.5),
    "150 rows in about 30 groups": Risk(150, -1, 1.5, group_size=5),
    "1,000 rows in about 200 groups, 8% positive": Risk(1000, -3, 1.2, group_size=5),
    "3,000 rows in about 30 groups": Risk(3000, -1, 1.5, group_size=100),
    "300 rows, survey weights": Risk(300, -1, 1.5, design="survey"),
    "The same in about 60 groups": Risk(300, -1, 1.5, group_size=5, design="survey"),
    "300 picked by class from 5% positive": Risk(300, -3.5, 1.2, design="class"),
    "The same with the prevalence stated": Risk(300, -3.5, 1.2, design="prevalence"),
    "400 picked by score from 16% positive": Risk(400, -2, 1.2, design="score"),
}
CLASS_STUDIES = {
    "30 rows, 3 classes": Classes(30, 3, 1.5),
    "100 rows, 10 classes": Classes(100, 10, 2),
    "200 rows, 10 classes, nearly perfect": Classes(200, 10, 4),
    "500 rows, 10 classes, the rarest 1%": Classes(500, 10, 2, decay=0.7),
    "300 rows in about 60 groups, 5 classes": Classes(300, 5, 2, 0.8, group_size=5),
    "300 rows, 5 classes, survey weights": Classes(300, 5, 2, 0.8, design="survey"),
    "300 picked by class, the rarest 3%": Classes(300, 5, 2, 0.5, design="class"),
    "300 picked where the model is unsure": Classes(300, 5, 2, 0.8, design="score"),
}
RATER_STUDIES = {
    "12 subjects, 4 raters, alpha 0.64": Raters(12, 4, 0.8),
    "30 subjects, 3 raters, 0.90": Raters(30, 3, 0.95),
    "50 subjects, 2 raters, 0.25": Raters(50, 2, 0.5),
    "100 subjects, 3 raters, 0.64, one grade 90%": Raters(
        100, 3, 0.8, (0.9, 0.07, 0.03)
    ),
    "200 subjects, 5 raters, 0.49": Raters(200, 5, 0.7),
}
