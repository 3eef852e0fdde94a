"""Trials of what a report decides: its winner, its gate and its gaps, and of marks.

The models' scores are normal, so each true figure follows from the normal curve.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special, stats
from simulations import ends, groups_of, noise, plain_measures

from rccnrs import evaluation as ev

N_RESAMPLES = 50
PREVALENCE = 0.4
COST = ev.expected_cost(fp=1, fn=5)


def true_figures(lift, cutoff):
    """Of scores that are `lift` higher for positives."""
    recall, fpr = special.ndtr(lift - cutoff), special.ndtr(-cutoff)
    shares = np.array([recall, fpr, 1 - recall, 1 - fpr])
    tp, fp, fn, tn = 1e6 * shares * np.tile([PREVALENCE, 1 - PREVALENCE], 2)
    return plain_measures(tp, fp, fn, tn) | {
        "accuracy": (tp + tn) / 1e6,
        "roc_auc": special.ndtr(lift / 2**0.5),
    }


@dataclass
class Models:
    """`job` says what is judged: `scores` by kappa at a chosen cut-off, or the accuracy
    at a `given` cut-off, of `labels` in a multiclass report, or as `marks`. Or it
    names a measure, which is at the given cut-off if it needs one."""

    n_rows: int
    lifts: tuple
    correlation: float
    job: str
    group_size: float = 1
    is_weighted: bool = False
    cutoff = 0.7

    def draw(self, random):
        groups = groups_of(random, self.n_rows, self.group_size)
        y = noise(random, groups) < stats.norm.ppf(PREVALENCE)
        shared, own = (
            noise(random, groups, [1]),
            noise(random, groups, [len(self.lifts)]),
        )
        errors = self.correlation**0.5 * shared + (1 - self.correlation) ** 0.5 * own
        weights = np.exp(random.randn(groups.max() + 1))[groups]
        rows = {
            "groups": groups,
            "sample_weight": weights if self.is_weighted else None,
        }
        return y, dict(enumerate((errors + np.outer(y, self.lifts)).T)), rows

    def judge(self, random, **gate):
        y, scores, rows = self.draw(random)
        labels = {name: own >= self.cutoff for name, own in scores.items()}
        if self.job == "marks":
            return ev.compare(
                {n: own == y for n, own in labels.items()}, **rows, **gate
            )
        if self.job == "labels":
            return ev.multiclass_report(y, labels, **rows, **gate)
        measure = COST if self.measure == "cost" else self.measure
        if self.job not in ("scores", "roc_auc"):
            gate["cutoff"] = self.cutoff
        n_resamples = N_RESAMPLES if self.job == "scores" else 2
        return ev.report(
            y, scores, measure=measure, n_resamples=n_resamples, **rows, **gate
        )

    @property
    def measure(self):
        if self.job in ("given", "labels", "marks"):
            return "accuracy"
        return "kappa" if self.job == "scores" else self.job


class Winner(Models):
    def trial(self, random):
        found = self.judge(random)
        lift = self.lifts[found.model]
        if self.job == "labels":
            truth = true_figures(lift, self.cutoff)["accuracy"]
            line = found.measures.loc[found.model, "accuracy"]
            expected, others = found.held_out, {}
        else:
            figures = true_figures(lift, found.cutoff)
            lines = found.at_cutoff.loc[found.model]
            truth, line = figures[found.measure.name], lines.iloc[0]
            expected = line["held_out"]
            others = {
                m: ends(lines.loc[m], figures[m]) for m in ("recall", "precision")
            }
        return others | {
            "measure": ends(line, truth),
            "bias on these rows": line["value"] - truth,
            "bias": expected - truth,
        }


def passes(judge):
    """A gate that is refused, since any model would pass it, has passed none."""
    try:
        return judge().passed
    except ValueError as error:
        if "Any model would pass" not in str(error):
            raise
        return False


class Gate(Models):
    """The second model is worse than the first by exactly the margin.

    For the power, it is instead the better: its lift is 0.8 higher than the first's.
    """

    @cached_property
    def margin(self):
        old, new = (true_figures(x, self.cutoff)[self.measure] for x in self.lifts)
        return abs(old - new)

    def trial(self, random):
        better = replace(self, lifts=(self.lifts[0], self.lifts[0] + 0.8))
        gate = {"baseline": 0, "margin": self.margin}
        return {
            "passed": passes(lambda: self.judge(random, **gate)),
            "power": passes(lambda: better.judge(random, **gate)),
        }


@dataclass
class Failures:
    """The new model is wrong on every row of a share of the groups.

    Elsewhere it agrees with the old, which is right on 80% of the rows, but mends a
    share of its mistakes. The margin is its true loss. For the power, it fails in no
    group and mends 70%.
    """

    n_groups: int
    group_size: int
    failing: float
    mended: float
    job: str
    n_classes: int = 2

    @property
    def margin(self):
        loss = 0.8 - (1 - self.failing) * (0.8 + 0.2 * self.mended)
        return round(loss, 9) * (2 if self.job == "kappa" else 1)

    def passes(self, random, failing, mended):
        groups = np.arange(self.n_groups).repeat(self.group_size)
        y = random.randint(self.n_classes, size=len(groups))
        old = random.rand(len(y)) < 0.8
        new = old | (random.rand(len(y)) < mended)
        new &= random.rand(self.n_groups)[groups] >= failing
        gate = {"baseline": "old", "margin": self.margin, "groups": groups}
        labels = {
            name: np.where(is_right, y, (y + 1) % self.n_classes)
            for name, is_right in {"old": old, "new": new}.items()
        }
        if self.job == "marks":
            return ev.compare({"old": old, "new": new}, **gate).passed
        if self.job == "kappa":
            return ev.report(y, labels, n_resamples=2, **gate).passed
        return ev.multiclass_report(y, labels, measure=self.job, **gate).passed

    def trial(self, random):
        return {
            "passed": self.passes(random, self.failing, self.mended),
            "power": self.passes(random, 0, 0.7),
        }


@dataclass
class Bounded(Models):
    """Whether the cut-off that is recommended under a bound breaks it on new rows."""

    bound: tuple = ("recall", 0.9)

    def trial(self, random):
        name, limit = self.bound
        y, scores, rows = self.draw(random)
        side = {"at_most" if name == "fpr" else "at_least": {name: limit}}
        measure = "fpr" if name == "recall" else "recall"
        found = ev.report(y, scores, measure=measure, n_resamples=10, **rows, **side)
        truth = true_figures(self.lifts[found.model], found.cutoff)[name]
        room = limit - truth if name == "fpr" else truth - limit
        return {
            "recommended": found.recommended,
            "broken": found.recommended and room < 0,
            "room": room if found.recommended else np.nan,
        }


@dataclass
class Sites(Models):
    """One model, at sites that are alike but for their size."""

    n_sites: int = 8

    def trial(self, random):
        y, scores, rows = self.draw(random)
        shares = np.arange(1, self.n_sites + 1)
        sites = random.choice(self.n_sites, len(y), p=shares / shares.sum())
        rows["by"] = sites[rows["groups"]]
        if self.job == "labels":
            found = ev.multiclass_report(y, scores[0] >= self.cutoff, **rows)
        else:
            found = ev.report(y, scores[0], cutoff=self.cutoff, n_resamples=1, **rows)
        gaps = found.subgroup_gaps
        gaps = gaps.xs(
            "accuracy" if self.job == "labels" else "recall", level="measure"
        )
        return {
            "smallest": ends(gaps.iloc[0], 0),
            "largest": ends(gaps.iloc[-1], 0),
            "false alarm": "a gap of" in " ".join(found.advice),
        }


MARKS = {
    "right or wrong": lambda skill: 1.0 * (skill > 0),
    "grades": lambda skill: np.round(skill + 3).clip(1, 5),
    "long tail": lambda skill: -np.exp(-0.7 * skill),
}


@dataclass
class Marks:
    n_items: int
    kind: str
    skill: float = 0.5
    group_size: float = 1
    is_weighted: bool = False

    def draw(self, random, n_items):
        groups = groups_of(random, n_items, self.group_size)
        own = noise(random, groups)
        other = 0.8 * own + 0.6 * noise(random, groups)
        mark = MARKS[self.kind]
        return mark(own + self.skill), mark(other + self.skill + 0.2), groups

    @cached_property
    def truth(self):
        old, new, _ = self.draw(np.random.RandomState(1), 1_000_000)
        return old.mean(), new.mean() - old.mean()

    def trial(self, random):
        old, new, groups = self.draw(random, self.n_items)
        weights = np.exp(self.is_weighted * random.randn(groups.max() + 1))[groups]
        found = ev.compare(
            {"old": old, "new": new}, groups=groups, sample_weight=weights
        )
        return {
            "mean": ends(found.means.loc["old"], self.truth[0]),
            "difference": ends(found.differences.loc["new"], self.truth[1]),
        }


EQUAL = (1.4,)
WINNER_STUDIES = {
    "3 equal models, 0.7": Winner(200, EQUAL * 3, 0.7, "scores"),
    "5 equal, 0, survey weights": Winner(300, EQUAL * 5, 0, "scores", is_weighted=True),
    "10 equal, 0.5, in 60 groups": Winner(300, EQUAL * 10, 0.5, "labels", group_size=5),
    "One ahead of 9, 0.5": Winner(200, (1.9, *EQUAL * 9), 0.5, "given"),
}
CROWD_STUDIES = {
    "50 equal, 0": Winner(200, EQUAL * 50, 0, "scores"),
    "50 equal, 0.7": Winner(200, EQUAL * 50, 0.7, "given"),
    "50 equal, 0, survey weights": Winner(
        200, EQUAL * 50, 0, "given", is_weighted=True
    ),
    "50 equal, 0, labels": Winner(200, EQUAL * 50, 0, "labels"),
}
WORSE = (1.6, 1.4)
GATE_STUDIES = {
    "200 rows, kappa": Gate(200, WORSE, 0.7, "kappa"),
    "The same with equal models and no margin": Gate(200, EQUAL * 2, 0.7, "kappa"),
    "200 rows that seldom differ, cost": Gate(200, (1.6, 1.5), 0.999, "cost"),
    "300 rows in 60 groups, survey weights": Gate(300, WORSE, 0.7, "given", 5, True),
    "2,000 rows in 400 groups, survey weights": Gate(
        2000, WORSE, 0.7, "given", 5, True
    ),
    "200 rows, AUC": Gate(200, WORSE, 0.7, "roc_auc"),
    "500 rows in 100 groups, AUC": Gate(500, WORSE, 0.7, "roc_auc", 5),
    "200 rows of labels": Gate(200, WORSE, 0.7, "labels"),
    "200 rows of labels that seldom differ": Gate(200, WORSE, 0.99, "labels"),
    "200 marks in 40 groups": Gate(200, WORSE, 0.7, "marks", 5),
    "750 marks in 150 groups": Gate(750, WORSE, 0.7, "marks", 5),
    "200 marks, survey weights": Gate(200, WORSE, 0.7, "marks", is_weighted=True),
    "100 marks, 4% lost and none won": Failures(100, 1, 0.04, 0, "marks"),
    "300 marks, 3% lost and as many won": Failures(
        300, 1, 0.03, 0.03 / 0.97 * 4, "marks"
    ),
    "40 passages, 5% fail, equal means": Failures(
        40, 5, 0.05, 0.05 / 0.95 * 4, "marks"
    ),
    "40 passages, 10% fail, equal means": Failures(40, 20, 0.1, 0.1 / 0.9 * 4, "marks"),
    "100 passages, 5% fail": Failures(100, 5, 0.05, 0, "marks"),
    "60 groups, 8% fail, kappa": Failures(60, 5, 0.08, 0.1, "kappa"),
    "60 groups, 8% fail, 5 classes": Failures(60, 8, 0.08, 0.1, "balanced_accuracy", 5),
}
BOUND_STUDIES = {
    "200 rows, recall of 0.9": Bounded(200, (1.6,), 0, "scores"),
    "1,000 rows, the best of 5 models": Bounded(1000, (1.6,) * 5, 0.5, "scores"),
    "1,000 rows in 200 groups, survey weights": Bounded(
        1000, (1.6,), 0, "scores", 5, True
    ),
    "500 rows, precision of 0.8": Bounded(
        500, (1.6,), 0, "scores", bound=("precision", 0.8)
    ),
    "500 rows in 100 groups, FPR of 0.1": Bounded(
        500, (1.6,), 0, "scores", 5, bound=("fpr", 0.1)
    ),
}
SITE_STUDIES = {
    "1,500 rows, recall": Sites(1500, EQUAL, 0, "given"),
    "The same in 300 groups, survey weights": Sites(1500, EQUAL, 0, "given", 5, True),
    "1,000 rows of labels, accuracy": Sites(1000, EQUAL, 0, "labels"),
    "The same with survey weights": Sites(1000, EQUAL, 0, "labels", is_weighted=True),
}
MARK_STUDIES = {
    "30 items, right or wrong": Marks(30, "right or wrong"),
    "100 items, 98% right": Marks(100, "right or wrong", skill=2),
    "200 items in 40 groups": Marks(200, "right or wrong", group_size=5),
    "The same with survey weights": Marks(200, "right or wrong", 0.5, 5, True),
    "30 items, grades from 1 to 5": Marks(30, "grades"),
    "200 grades in 40 groups, survey weights": Marks(200, "grades", 0.5, 5, True),
    "50 items, marks with a long tail": Marks(50, "long tail"),
}
