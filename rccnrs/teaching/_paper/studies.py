"""The studies whose results the book stores, and how to run them again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ... import classifiers, datasets
from ..._base.checks import check_choice, check_count
from ..._base.types import Array, Flags
from ...classifiers import (
    ERC1Classifier,
    ERC2Classifier,
    ERC3Classifier,
    RCCNRSClassifier,
)
from ...experiments._baselines import baselines
from ...experiments._planning import (
    Line,
    Observation,
    check_seed,
    load_tables,
    plan_trials,
)
from ...experiments._runner import Experiment, Split
from .result_file import run_into

STRATEGIES = {"ERC1": ERC1Classifier, "ERC2": ERC2Classifier, "ERC3": ERC3Classifier}
MINORITY_SHARES = [0.5, 0.3, 0.2, 0.1, 0.05]
# The only two-class table of that name is Kr-vs-kp, row for row. Its own name gives
# it its own splits.
_SOURCES = {"chess": "kr-vs-kp"}


def _voters(model: Any) -> list[Any]:
    """The fitted models that a prediction consults."""
    if isinstance(model, ERC3Classifier):
        return [model.estimator_]
    if isinstance(model, ERC2Classifier):
        return model.committee_
    return getattr(model, "estimators_", [model])


def _count_voters(model: Any, *_: object) -> int:
    return len(_voters(model))


def _count_representatives(model: Any, *_: object) -> int:
    return sum(len(getattr(v, "representative_indices_", ())) for v in _voters(model))


def _balanced_accuracy(_: Any, truth: Array, predicted: Array) -> float:
    return float(pd.Series(truth == predicted).groupby(truth).mean().mean())


def _skewed_sizes(trial: Line, y: Array) -> tuple[Flags, int, int]:
    """Which rows have the scarce class, and how many of each class to train on."""
    is_scarce = y == np.unique(y)[trial["repeat"] % 2]
    n_train = round(trial["fraction"] * len(y))
    n_scarce = round(trial["minority_share"] * n_train)
    return is_scarce, n_scarce, n_train - n_scarce


def _skewed_split(trial: Line, y: Array, random: np.random.RandomState) -> Split:
    """Training rows with a set share of one class; the classes take turns."""
    is_scarce, n_scarce, n_common = _skewed_sizes(trial, y)
    order = random.permutation(len(y))
    scarce = is_scarce[order]
    chosen = np.where(
        scarce, scarce.cumsum() <= n_scarce, (~scarce).cumsum() <= n_common
    )
    return order[chosen], order[~chosen]


def _as_published(weights: str | None = None) -> RCCNRSClassifier:
    """Every study, and so every result file, has the paper's rule for twins."""
    return RCCNRSClassifier(weights=weights, conflicts="exclude")


def _paper_classifiers(folds: Sequence[int]) -> dict[str, Any]:
    return {"RCCNRS": _as_published()} | {
        f"{name} k={k}": strategy(_as_published(), n_folds=k)
        for k in folds
        for name, strategy in STRATEGIES.items()
    }


def _forest_classifiers(_: Sequence[int]) -> dict[str, Any]:
    # Looked up only now, since the paper's own studies need no forest.
    forest = classifiers.RepresentativeForestClassifier(random_state=None)
    return {
        "RCCNRS": _as_published(),
        "weighted RCCNRS": _as_published(weights="learned"),
        "representative forest": forest,
    } | baselines()


@dataclass(frozen=True)
class _Study:
    classifiers: Callable[[Sequence[int]], dict[str, Any]]
    fractions: Mapping[str, Sequence[float]]
    repeats: int
    folds: Sequence[int]
    observations: Mapping[str, Observation]
    skewed: bool = False


_PERCENTS = [percent / 100 for percent in range(1, 11)]
STUDIES = {
    "paper": _Study(
        _paper_classifiers,
        dict.fromkeys(["chess", "kr-vs-kp", "mushroom"], _PERCENTS)
        | {"voting": [percent / 100 for percent in range(5, 51, 5)]},
        repeats=100,
        folds=range(2, 11),
        observations={
            "voters": _count_voters,
            "representatives": _count_representatives,
        },
    ),
    "imbalance": _Study(
        _paper_classifiers,
        {"kr-vs-kp": [0.05], "mushroom": [0.02], "voting": [0.25]},
        repeats=100,
        folds=[5],
        observations={"balanced_accuracy": _balanced_accuracy},
        skewed=True,
    ),
    "forest": _Study(
        _forest_classifiers,
        {
            "kr-vs-kp": [0.1],
            "mushroom": [0.04],
            "voting": [0.5],
            "tic-tac-toe": [0.5],
            "car": [0.3],
            "nursery": [0.04],
            "splice": [0.15],
            "soybean": [0.5],
        },
        repeats=30,
        folds=[],
        observations={"representatives": _count_representatives},
    ),
}


def reproduce(
    study: str = "paper",
    path: str | PathLike[str] | None = None,
    *,
    tables: Sequence[str] | None = None,
    fractions: Sequence[float] | None = None,
    repeats: int | None = None,
    folds: Sequence[int] | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run one of the book's studies, or any part of it.

    Parameters
    ----------
    study : {"paper", "imbalance", "forest"}, default="paper"
        The ERC paper's protocol; the same classifiers on training sets with one
        class made scarce; or the weighted model and the forest against baselines.
    path : str or path-like, default=None
        A CSV file to fill as the run goes. If it holds part of a run with the same
        settings, the run resumes; with other settings, it is refused. So is a file
        that was edited, or that another run is writing.
    tables : list of str, default=None
        Which of the study's tables to use. None means all of them.
    fractions : list of float, default=None
        Shares of the rows to train on, for every table. None keeps the study's own.
    repeats : int, default=None
        How many splits to draw at each fraction. None keeps the study's own number.
    folds : list of int, default=None
        The values of k. None keeps the study's own. The forest study has none to set.
    seed : int, default=0
        Chooses the splits. The stored results have seed 0.
    n_jobs : int or None, default=None
        Workers of the active joblib backend. It never changes a result.
    progress : bool, default=True
        Whether to show a progress bar.

    Returns
    -------
    DataFrame
        The results, as from :func:`run`. The paper study adds how many ``voters`` and
        ``representatives`` a prediction consults. The imbalance study adds
        ``minority_share`` and ``balanced_accuracy``, and the forest study adds
        ``representatives``.

    Examples
    --------
    >>> from rccnrs.teaching import reproduce
    >>> part = reproduce(tables=["voting"], repeats=1, folds=[5], progress=False)
    >>> part["classifier"].unique().tolist()
    ['RCCNRS', 'ERC1 k=5', 'ERC2 k=5', 'ERC3 k=5']
    """
    check_choice("study", study, STUDIES)
    check_seed(seed)
    plan = STUDIES[study]
    if folds is not None and not plan.folds:
        raise ValueError(f"The {study} study has no folds to set.")
    chosen_folds = _checked_folds(plan.folds if folds is None else folds)
    chosen = {}
    for name in plan.fractions if tables is None else np.ravel(tables).tolist():
        check_choice("Each of tables", name, plan.fractions)
        chosen[name] = plan.fractions[name] if fractions is None else fractions
    repeats = plan.repeats if repeats is None else repeats

    loaded = load_tables({n: datasets.load(_SOURCES.get(n, n)) for n in chosen})
    trials = plan_trials(loaded, chosen, repeats)
    experiment = Experiment(
        plan.classifiers(chosen_folds), loaded, trials, seed, plan.observations
    )
    if plan.skewed:
        experiment = _with_one_class_scarce(experiment)
    if path is None:
        return experiment.results(n_jobs, progress)
    settings = {
        "conflicts": "exclude",
        "study": study,
        "fractions": {name: list(map(float, own)) for name, own in chosen.items()},
        "repeats": int(repeats),
        "folds": chosen_folds,
        "seed": int(seed),
    }
    return run_into(Path(path), experiment, settings, n_jobs, progress)


def _checked_folds(folds: Any) -> list[int]:
    if not pd.api.types.is_list_like(folds):
        raise ValueError(f"folds must be a list, such as [{folds!r}].")
    chosen = list(folds)
    for k in chosen:
        check_count("Each of folds", k, 2)
    return sorted({int(k) for k in chosen})


def _with_one_class_scarce(experiment: Experiment) -> Experiment:
    trials: list[Line] = [
        trial | {"minority_share": share}
        for trial in experiment.trials
        for share in MINORITY_SHARES
    ]
    for trial in trials:
        if trial["repeat"] < 2:  # Each class has then had its turn.
            _check_skewed_trial(trial, experiment.tables[trial["table"]][1])
    return replace(experiment, trials=trials, splitter=_skewed_split)


def _check_skewed_trial(trial: Line, y: Array) -> None:
    is_scarce, n_scarce, n_common = _skewed_sizes(trial, y)
    where = f"A fraction of {trial['fraction']} of {trial['table']!r}"
    if n_scarce == 0:
        raise ValueError(
            f"{where} is too few rows for {trial['minority_share']:.0%} of them to be "
            "of one class. Use larger fractions."
        )
    if n_scarce >= is_scarce.sum() or n_common >= (~is_scarce).sum():
        raise ValueError(
            f"{where}, with a minority share of {trial['minority_share']}, needs more "
            "rows of one class than the table can spare. Use smaller fractions."
        )
