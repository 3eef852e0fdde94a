"""Made-up cases and real data that several labs share."""

import numpy as np
import pandas as pd
from planning import BOOK, suitable
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from rccnrs import datasets, experiments


def two_classes(random, n):
    is_positive = random.rand(n) < 0.45
    suitable(0 < is_positive.sum() < n)
    return is_positive


def scored_rows(random, n):
    """Unsorted, and most often with many ties."""
    is_positive = two_classes(random, n)
    if random.rand() < 0.25:
        return is_positive, (2 + 3 * random.permutation(n) + 10 * is_positive) / 100
    return is_positive, (random.randint(1, min(n + 2, 8), n) + is_positive) / 10


def two_labellings(random, n):
    return random.choice(["ant", "bee", "fly"][: 2 + (n > 3)], (2, n))


def square_counts(random, n):
    k = 2 + n // 6
    counts = random.randint(n + 2, size=(k, k))
    suitable((counts.sum(axis=0) > 0).sum() > 1 and (counts.sum(axis=1) > 0).sum() > 1)
    return counts


def credit_scores():
    table = pd.read_csv(BOOK / "data/credit-scores.csv")
    return {"is_bad": table.pop("truth") == "bad", "scores": dict(table)}


def word_ratings():
    return pd.read_csv(BOOK / "data/word-ratings.csv", index_col="word")


def coded(name):
    """Its nominal values and its classes as numbers, with 0 for a missing value."""
    X, y = datasets.load(name)
    codes = X.select_dtypes("category").apply(lambda column: column.cat.codes + 1)
    return {"X": codes.to_numpy(), "y": np.unique(y, return_inverse=True)[1]}


def half_predicted(name, model):
    X, X_test, y, y_test = train_test_split(
        *datasets.load(name), test_size=0.5, random_state=0
    )
    return y_test, experiments.baselines()[model].fit(X, y).predict(X_test)


def census(model):
    """The test rows of chapters 9 and 15, and a model's chances of a high income."""
    X, y = datasets.load("adult")
    is_high = y == y.value_counts().idxmin()
    X, X_test, y, y_test = train_test_split(
        X, is_high, train_size=6000, test_size=10_000, stratify=is_high, random_state=0
    )
    chances = experiments.baselines()[model].fit(X, y).predict_proba(X_test)[:, 1]
    return X_test, y_test.to_numpy(), chances


def vowels():
    sounds, word = datasets.load("vowel")
    speaker = pd.factorize(sounds.pop("speaker"))[0]
    return {"X": sounds.to_numpy(), "y": pd.factorize(word)[0], "speaker": speaker}


def flights():
    return pd.read_csv(BOOK / "data/flights.csv.gz", parse_dates=["date"])


def flight_chances(table, outcome, is_training):
    """For every flight, from the logistic regression of chapters 28 and 31."""
    X = pd.get_dummies(table.drop(columns=["date", "cancelled", "late"]))
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
    model.fit(X[is_training], table[outcome][is_training])
    return model.predict_proba(X)[:, 1]
