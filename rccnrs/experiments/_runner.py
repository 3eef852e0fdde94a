"""Scoring classifiers on splits that all of them share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, parallel_config
from numpy.typing import NDArray
from sklearn.utils.validation import has_fit_parameter
from tqdm.auto import tqdm

from .. import datasets
from ..classifiers._sharing import encode_for_sharing, takes_shared_encoding
from ..classifiers._training import seeded, take_rows
from ..classifiers._validation import check_count, check_labels

Line = dict[str, Any]
"""One row of the results. The leading part that names a split is a trial."""
Observation = Callable[[Any, NDArray[Any], NDArray[Any]], float]
Split = tuple[NDArray[np.intp], NDArray[np.intp]]
Splitter = Callable[[Line, NDArray[Any], np.random.RandomState], Split]
Tables = Sequence[str] | Mapping[str, tuple[Any, Any]]
Fractions = Sequence[float] | Mapping[str, Sequence[float]]

_SCORE_COLUMNS = ["classifier", "n_train", "n_test", "accuracy"]


def random_split(trial: Line, y: NDArray[Any], random: np.random.RandomState) -> Split:
    order, n_train = random.permutation(len(y)), round(trial["fraction"] * len(y))
    return order[:n_train], order[n_train:]


def random_for(trial: Line, seed: int) -> np.random.RandomState:
    """A generator that depends on this trial alone, so any part can be rerun."""
    # RandomState, because NumPy promises never to change its streams.
    return np.random.RandomState(
        [seed, *(crc32(str(v).encode()) for v in trial.values())]
    )


@dataclass(frozen=True)
class Experiment:
    """Everything that decides the numbers of a run."""

    classifiers: Mapping[str, Any]
    tables: Mapping[str, tuple[Any, NDArray[Any]]]
    trials: Sequence[Line]
    seed: int
    observations: Mapping[str, Observation] = field(default_factory=dict)
    splitter: Splitter = random_split

    @property
    def columns(self) -> list[str]:
        return [*self.trials[0], *_SCORE_COLUMNS, *self.observations]

    def results(self, n_jobs: int | None, progress: bool) -> pd.DataFrame:
        batches = self.batches(n_jobs, progress)
        return pd.DataFrame([line for batch in batches for line in batch])

    def batches(
        self, n_jobs: int | None, progress: bool, done: int = 0
    ) -> Iterator[list[Line]]:
        """The lines of each trial after the first ``done``, in order."""
        shared = self.classifiers, self.observations, self.splitter, self.seed
        tables = {name: (self._forms(X), y) for name, (X, y) in self.tables.items()}
        batches = Parallel(n_jobs=n_jobs, return_as="generator")(
            delayed(_score)(trial, *tables[trial["table"]], *shared)
            for trial in self.trials[done:]
        )
        if progress:
            batches = tqdm(batches, total=len(self.trials), initial=done, unit="split")
        yield from batches

    def _forms(self, X: Any) -> dict[bool, Any]:
        """The table as it is, and encoded, each only if some classifier takes it so."""
        wanted = set(map(takes_shared_encoding, self.classifiers.values()))
        return {shared: encode_for_sharing(X) if shared else X for shared in wanted}


def _score(
    trial: Line,
    forms: Mapping[bool, Any],
    y: NDArray[Any],
    classifiers: Mapping[str, Any],
    observations: Mapping[str, Observation],
    splitter: Splitter,
    seed: int,
) -> list[Line]:
    train, test = splitter(trial, y, random_for(trial, seed))
    parts = {key: (take_rows(X, train), take_rows(X, test)) for key, X in forms.items()}
    lines = []
    for name, classifier in classifiers.items():
        model = seeded(classifier, random_for(trial | {"for": "model"}, seed))
        X_train, X_test = parts[takes_shared_encoding(model)]
        transductive = has_fit_parameter(model, "X_unlabeled")
        unlabeled = {"X_unlabeled": X_test} if transductive else {}
        # Under Dask, a model's own small loops would otherwise go back to the cluster.
        with parallel_config("threading", n_jobs=1):
            model.fit(X_train, y[train], **unlabeled)
            truth, predicted = y[test], model.predict(X_test)
        scores = name, len(train), len(test), float(np.mean(predicted == truth))
        lines.append(
            trial
            | dict(zip(_SCORE_COLUMNS, scores, strict=True))
            | {key: see(model, truth, predicted) for key, see in observations.items()}
        )
    return lines


def load_tables(tables: Tables) -> dict[str, tuple[Any, NDArray[Any]]]:
    if not isinstance(tables, Mapping):
        names = [tables] if isinstance(tables, str) else tables
        tables = {name: datasets.load(name) for name in names}
    loaded = {}
    for name, (X, y) in tables.items():
        table = X if hasattr(X, "shape") else np.array(X, dtype=object)
        loaded[name] = table, check_labels(table, y)
    return loaded


def plan_trials(
    tables: Mapping[str, tuple[Any, NDArray[Any]]], fractions: Fractions, repeats: int
) -> list[Line]:
    check_count("repeats", repeats, 1)
    trials = []
    for name, (_, y) in tables.items():
        own = fractions.get(name, []) if isinstance(fractions, Mapping) else fractions
        if np.ndim(own) != 1 or len(own) == 0 or len(set(own)) < len(own):
            raise ValueError(f"Give a list of distinct fractions for {name!r}.")
        for fraction in map(float, own):
            if not 0 < round(fraction * len(y)) < len(y):
                raise ValueError(
                    f"A training fraction of {fraction} of the {len(y)} rows of "
                    f"{name!r} leaves none to train on or none to test on."
                )
            trials += [
                {"table": name, "fraction": round(fraction, 10), "repeat": repeat}
                for repeat in range(repeats)
            ]
    if not trials:
        raise ValueError("tables is empty: name at least one.")
    return trials


def run(
    classifiers: Mapping[str, Any],
    tables: Tables,
    fractions: Fractions = (0.7,),
    repeats: int = 10,
    *,
    observations: Mapping[str, Observation] | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Train and test every classifier on the same random splits of every table.

    A split depends only on ``seed``, the table's name, the fraction and the repeat,
    so any part of a run can be rerun alone. A classifier whose ``fit`` takes
    ``X_unlabeled`` is given the test rows there, without their labels.

    Parameters
    ----------
    classifiers : mapping
        Unfitted scikit-learn classifiers, by name. A ``random_state`` left at None
        is seeded from the split.
    tables : list of str, or mapping
        Names of bundled tables, or your own ``(X, y)`` pairs by name.
    fractions : list of float, or mapping
        Shares of the rows to train on, for all tables or by table. The other rows
        are the test set. Splits are not stratified.
    repeats : int
        How many splits to draw at each fraction.
    observations : mapping, optional
        Further columns, each a function of ``(model, y_test, y_predicted)``.
    seed : int
        Chooses the splits.
    n_jobs : int or None
        Workers of the active joblib backend. It never changes a result.
    progress : bool
        Whether to show a progress bar.

    Returns
    -------
    DataFrame
        A line for each split and classifier: ``table``, ``fraction``, ``repeat``,
        ``classifier``, ``n_train``, ``n_test``, ``accuracy``, then the observations.

    Examples
    --------
    >>> from rccnrs import RCCNRSClassifier
    >>> models = {"RCCNRS": RCCNRSClassifier()}
    >>> results = run(models, ["voting"], [0.2], repeats=2, progress=False)
    >>> results[["repeat", "n_train", "n_test"]].to_numpy().tolist()
    [[0, 87, 348], [1, 87, 348]]
    """
    if not isinstance(classifiers, Mapping) or not classifiers:
        raise ValueError('classifiers must map names to models: {"name": model}.')
    loaded = load_tables(tables)
    trials = plan_trials(loaded, fractions, repeats)
    experiment = Experiment(classifiers, loaded, trials, seed, observations or {})
    if len(set(experiment.columns)) < len(experiment.columns):
        raise ValueError(f"An observation repeats a column of {experiment.columns}.")
    return experiment.results(n_jobs, progress)
