"""Scoring classifiers on splits that all of them share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn.utils.parallel import Parallel, delayed
from tqdm.auto import tqdm

from .._base.seeds import seeded
from .._base.types import Array, Positions
from ..classifiers._engine.sharing import SharedTable
from ._planning import (
    Fractions,
    Line,
    Observation,
    Tables,
    check_classifiers,
    check_observations,
    check_seed,
    load_tables,
    plan_trials,
)

Split = tuple[Positions, Positions]
Splitter = Callable[[Line, Array, np.random.RandomState], Split]

_SCORE_COLUMNS = ["classifier", "n_train", "n_test", "accuracy"]


def random_split(trial: Line, y: Array, random: np.random.RandomState) -> Split:
    order = random.permutation(len(y))
    n_train = round(trial["fraction"] * len(y))
    return order[:n_train], order[n_train:]


def random_for(trial: Line, seed: int) -> np.random.RandomState:
    """A generator that depends on this trial alone, so any part can be rerun."""
    # RandomState, because NumPy promises never to change its streams.
    checksums = [crc32(str(value).encode()) for value in trial.values()]
    return np.random.RandomState([seed, *checksums])


@dataclass(frozen=True)
class Experiment:
    """Everything that decides the numbers of a run."""

    classifiers: Mapping[str, Any]
    tables: Mapping[str, tuple[Any, Array]]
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
        tables = {
            name: (SharedTable(X, self.classifiers.values()), y)
            for name, (X, y) in self.tables.items()
        }
        # Each task carries its own table and trial, and not all of them.
        light = replace(self, tables={}, trials=[])
        batches = Parallel(n_jobs=n_jobs, return_as="generator")(
            delayed(light._run_trial)(trial, *tables[trial["table"]])
            for trial in self.trials[done:]
        )
        if progress:
            batches = tqdm(batches, total=len(self.trials), initial=done, unit="split")
        yield from batches

    def _run_trial(self, trial: Line, table: SharedTable, y: Array) -> list[Line]:
        train, test = self.splitter(trial, y, random_for(trial, self.seed))
        split = table.split(train, test)
        truth = y[test]
        lines = []
        for name, classifier in self.classifiers.items():
            model = seeded(classifier, random_for(trial | {"for": "model"}, self.seed))
            # Under Dask, a model's own small loops would go back to the cluster.
            with parallel_config("threading", n_jobs=1):
                predicted = split.fit_and_predict(model, y[train])
            line = trial | {
                "classifier": name,
                "n_train": len(train),
                "n_test": len(test),
                "accuracy": float(np.mean(np.ravel(predicted) == truth)),
            }
            for column, observe in self.observations.items():
                line[column] = observe(model, truth, predicted)
            lines.append(line)
        return lines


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
    fractions : list of float, or mapping, default=(0.7,)
        Shares of the rows to train on, for all tables or by table. The other rows
        are the test set. Splits are not stratified.
    repeats : int, default=10
        How many splits to draw at each fraction.
    observations : mapping, default=None
        Further columns, each a function of ``(model, y_test, y_predicted)``.
    seed : int, default=0
        Chooses the splits.
    n_jobs : int or None, default=None
        Workers of the active joblib backend. It never changes a result.
    progress : bool, default=True
        Whether to show a progress bar.

    Returns
    -------
    DataFrame
        A line for each split and classifier: ``table``, ``fraction``, ``repeat``,
        ``classifier``, ``n_train``, ``n_test``, ``accuracy``, then the observations.

    Examples
    --------
    >>> from rccnrs import RCCNRSClassifier
    >>> from rccnrs.experiments import run
    >>> models = {"RCCNRS": RCCNRSClassifier()}
    >>> results = run(models, ["voting"], [0.2], repeats=2, progress=False)
    >>> results[["repeat", "n_train", "n_test"]].to_numpy().tolist()
    [[0, 87, 348], [1, 87, 348]]
    """
    observations = {} if observations is None else observations
    check_classifiers(classifiers)
    check_seed(seed)
    loaded = load_tables(tables)
    trials = plan_trials(loaded, fractions, repeats)
    check_observations(observations, taken=[*trials[0], *_SCORE_COLUMNS])
    experiment = Experiment(classifiers, loaded, trials, seed, observations)
    return experiment.results(n_jobs, progress)
