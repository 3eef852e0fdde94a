"""RCCNRS straight from its definition: a full matrix, sets and exact fractions."""

from collections import Counter
from fractions import Fraction
from math import gcd, log

import numpy as np
import pandas as pd


def value_similarity(name, a, b, counts):
    """Boriah, Chandola and Kumar's table, for two values of one attribute."""
    if a not in counts:
        return 0
    n, k, fa, fb = counts.total(), len(counts), counts[a], counts[b]
    pair = fa * (fa - 1) / max(n * (n - 1), 1)
    if a == b:
        return {"goodall3": 1 - pair, "goodall4": pair}.get(name, 1)
    return {
        "eskin": k**2 / (k**2 + 2),
        "of": 1 / (1 + log(n / fa) * log(n / fb)),
        "iof": 1 / (1 + log(fa) * log(fb)),
    }.get(name, 0)


def as_rows(X):
    cells = np.asarray(X, dtype=object)
    return [tuple((1, "") if pd.isna(v) else (0, v) for v in row) for row in cells]


class SlowRCCNRS:
    def __init__(self, X, y, similarity="overlap", weights=None, conflicts="majority"):
        self.rows, self.name, y = as_rows(X), similarity, list(y)
        weights = weights or [1] * len(self.rows[0])
        self.weights = [weight // gcd(*weights) for weight in weights]
        self.unit = 1 if similarity == "overlap" else 2**26 // sum(self.weights)
        self.scale = self.unit * sum(self.weights)
        self.frequency, self.classes = Counter(y), sorted(set(y))
        self.y = np.array(self.settle(y) if conflicts == "majority" else y)

        similarities = self.similarities(self.rows)
        self.thresholds, self.neighbourhoods = {}, {}
        for i, row in enumerate(similarities):
            threshold = int(row[self.y != self.y[i]].max(initial=0)) + 1
            if row[i] >= threshold:
                self.thresholds[i] = threshold
                self.neighbourhoods[i] = row >= threshold
        elected = [r for label in self.classes for r in self.elect(label)]
        self.representatives = [self.witness(r, y) for r in elected]

    def key(self, row):
        return tuple(v for v, weight in zip(row, self.weights, strict=True) if weight)

    def witness(self, elected, true_labels):
        """The row itself, or if it was relabelled, a twin that really has the label."""
        label = self.y[elected]
        if true_labels[elected] == label:
            return elected
        twins = [
            i
            for i, row in enumerate(self.rows)
            if self.key(row) == self.key(self.rows[elected]) and true_labels[i] == label
        ]
        return min(twins, key=self.rows.__getitem__)

    def preference(self, label):
        return self.frequency[label], -self.classes.index(label)

    def settle(self, y):
        keys = [self.key(row) for row in self.rows]
        votes = Counter(zip(keys, y, strict=True))
        return [
            max(self.classes, key=lambda c: (votes[key, c], self.preference(c)))
            for key in keys
        ]

    def similarities(self, queries):
        total = np.zeros((len(queries), len(self.rows)), np.int32)
        for a, weight in enumerate(self.weights):
            column = [row[a] for row in self.rows]
            counts, lines = Counter(column), {}
            for i, value in enumerate(query[a] for query in queries):
                if value not in lines:
                    table = {
                        b: round(
                            self.unit * value_similarity(self.name, value, b, counts)
                        )
                        for b in counts
                    }
                    lines[value] = np.int32([weight * table[b] for b in column])
                total[i] += lines[value]
        return total

    def elect(self, label):
        candidates = [i for i in self.thresholds if self.y[i] == label]
        candidates.sort(key=self.rows.__getitem__)
        covers = np.array([self.neighbourhoods[i][candidates] for i in candidates])
        while covers.size:  # A column for each row still uncovered.
            winner = covers.sum(axis=1).argmax()
            yield candidates[winner]
            covers = covers[:, ~covers[winner]]

    def effective(self, X):
        for row in self.similarities(as_rows(X))[:, self.representatives].tolist():
            pairs = list(
                zip(row, map(self.thresholds.get, self.representatives), strict=True)
            )
            distance = {
                (s, t): Fraction(1, s) - Fraction(1, t) for s, t in set(pairs) if s
            }
            least = min(distance.values(), default=None)
            nearest = {pair for pair in distance if distance[pair] == least}
            yield [
                r
                for r, pair in zip(self.representatives, pairs, strict=True)
                if pair in nearest
            ]

    def predict(self, X):
        def claim(label, effective):
            sizes = [
                self.neighbourhoods[r].sum() for r in effective if self.y[r] == label
            ]
            return len(sizes), sum(sizes), self.preference(label)

        return [
            max(self.classes, key=lambda label: claim(label, effective))
            for effective in self.effective(X)
        ]
