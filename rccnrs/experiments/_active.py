"""Active learning: ask for the labels that a committee argues about most."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import entropy
from sklearn.base import clone

from .._base.checks import check_choice, check_count
from .._base.tables import as_table, check_row_order, take_rows
from .._base.types import Array, Floats, Positions, Table
from ..classifiers._engine.sharing import encode_table
from ._planning import Tables, check_seed, load_tables
from ._runner import random_for

# A batch is spread out over this many times as many disputed rows.
_SHORTLIST = 3


def learn_actively(
    committee: Any,
    X: Any,
    oracle: Callable[[Positions], ArrayLike],
    *,
    n_first: int = 20,
    batch_size: int = 10,
    n_rounds: int = 10,
    strategy: Literal["disagreement", "random"] = "disagreement",
    seed: int = 0,
) -> Iterator[tuple[Any, Positions]]:
    """Fit on a few random rows, then keep asking for a batch of labels and refitting.

    Each round shortlists the rows whose votes have the highest entropy. It takes the
    most disputed, then again and again the one least like those already taken.

    Parameters
    ----------
    committee : classifier
        One with ``member_predictions``: ERC1, ERC2 or the forest of representatives.
    X : DataFrame or array
        The pool of unlabelled rows.
    oracle : callable
        Given positions in ``X``, returns their labels. No row is asked twice.
    n_first : int, default=20
        How many rows to draw at random at the start.
    batch_size : int, default=10
        How many rows to ask about in a round.
    n_rounds : int, default=10
        The most rounds after the first fit. It stops sooner if the pool runs out.
    strategy : {"disagreement", "random"}, default="disagreement"
        How to choose a batch. Random choice is the baseline to beat.
    seed : int, default=0
        Chooses the first rows, and breaks ties.

    Yields
    ------
    model : classifier
        A fitted copy of the committee, after the first fit and after each round.
    asked : ndarray of int
        The positions in ``X`` of all the rows asked so far, in the order asked.

    Examples
    --------
    >>> from rccnrs import ERC1Classifier, datasets
    >>> from rccnrs.experiments import learn_actively
    >>> X, y = datasets.load("voting")
    >>> rounds = learn_actively(ERC1Classifier(), X, oracle=y.take, n_rounds=2)
    >>> [len(asked) for model, asked in rounds]
    [20, 30, 40]
    """
    check_choice("strategy", strategy, ["disagreement", "random"])
    check_count("n_first", n_first, 2)
    check_count("batch_size", batch_size, 1)
    check_count("n_rounds", n_rounds, 0)
    check_seed(seed)
    if not hasattr(committee, "member_predictions"):
        raise ValueError(
            "committee must have member_predictions. Wrap it in ERC1Classifier."
        )
    X = as_table(X)
    pool = np.random.RandomState(seed).permutation(X.shape[0])
    asked = pool[:0]
    labels: list[Any] = []
    batch = pool[:n_first]
    for round_number in range(n_rounds + 1):
        labels += _ask(oracle, batch, X)
        asked = np.concatenate([asked, batch])
        pool = pool[~np.isin(pool, batch)]
        model = clone(committee).fit(take_rows(X, asked), labels)
        yield model, asked

        if round_number == n_rounds or len(pool) == 0:
            return
        if strategy == "random":
            batch = pool[:batch_size]
        else:
            batch = pool[_disputed_and_varied(model, take_rows(X, pool), batch_size)]


def _ask(
    oracle: Callable[[Positions], ArrayLike], batch: Positions, X: Table
) -> list[Any]:
    given = oracle(batch)
    # Labels that come with an index must be in the order in which they were asked for.
    asked = take_rows(X, batch) if isinstance(X, pd.DataFrame) else pd.Series(0, batch)
    check_row_order(batch=asked, answers=given)
    answers: Any = as_table(given)
    if answers.shape != batch.shape:
        raise ValueError(f"oracle must return one label for each of {len(batch)} rows.")
    return list(np.asarray(answers).tolist())


def _disputed_and_varied(model: Any, pool: Table, n_rows: int) -> Positions:
    dispute = _entropy_of_votes(model.member_predictions(pool))
    shortlist = np.argsort(-dispute, kind="stable")[: _SHORTLIST * n_rows]
    codes = encode_table(take_rows(pool, shortlist)).rows.codes

    chosen: list[int] = []
    distance_to_chosen = np.full(len(shortlist), np.inf)
    for _ in range(min(n_rows, len(shortlist))):
        farthest = int(distance_to_chosen.argmax())
        chosen.append(farthest)
        n_differences = (codes != codes[:, [farthest]]).sum(axis=0)
        distance_to_chosen = np.minimum(distance_to_chosen, n_differences)
        distance_to_chosen[farthest] = -1
    return shortlist[chosen]


def _entropy_of_votes(predictions: Array) -> Floats:
    """How evenly the members split on each row, from rows × members of labels."""
    ballots = pd.factorize(predictions.ravel())[0].reshape(predictions.shape)
    # Number the distinct labels within each row, so that no row needs every class.
    is_new_label = np.diff(np.sort(ballots), prepend=-1) != 0
    sides = is_new_label.cumsum(axis=1) - 1
    votes = np.zeros((len(sides), sides.max() + 1))
    np.add.at(votes, (np.arange(len(sides))[:, None], sides), 1)
    # Sorted, so that equal splits give exactly equal sums.
    return np.asarray(entropy(np.sort(votes), axis=1))


def learning_curves(
    committee: Any, tables: Tables, repeats: int = 10, *, seed: int = 0, **options: Any
) -> pd.DataFrame:
    """Test accuracy round by round, asking by disagreement and at random.

    Each repeat halves a table into a pool and a test set, and both strategies start
    from the same rows.

    Parameters
    ----------
    committee : classifier
        One with ``member_predictions``, as in :func:`learn_actively`.
    tables : list of str, or mapping
        Names of bundled tables, or your own ``(X, y)`` pairs by name.
    repeats : int, default=10
        How many times to halve each table.
    seed : int, default=0
        Chooses the halves, and so the first rows too.
    **options : dict
        ``n_first``, ``batch_size`` and ``n_rounds``, for :func:`learn_actively`.

    Returns
    -------
    DataFrame
        A line for each fit: ``table``, ``repeat``, ``strategy`` (``"disagreement"`` or
        ``"random"``), the number of ``labels`` asked so far, and ``accuracy``.

    Examples
    --------
    >>> from rccnrs import ERC1Classifier
    >>> from rccnrs.experiments import learning_curves
    >>> curves = learning_curves(ERC1Classifier(), ["voting"], repeats=1, n_rounds=1)
    >>> for line in curves.itertuples():
    ...     print(line.strategy, line.labels, round(line.accuracy, 2))
    disagreement 20 0.85
    disagreement 30 0.9
    random 20 0.85
    random 30 0.84
    """
    check_count("repeats", repeats, 1)
    check_seed(seed)
    if "strategy" in options:
        raise ValueError("learning_curves takes no strategy, since it compares both.")
    lines = []
    for name, (X, y) in load_tables(tables).items():
        for repeat in range(repeats):
            trial = {"table": name, "repeat": repeat}
            order = random_for(trial, seed).permutation(len(y))
            for point in _both_curves(committee, X, y, order, options):
                lines.append(trial | point)
    return pd.DataFrame(lines)


def _both_curves(
    committee: Any, X: Table, y: Array, order: Positions, options: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    pool, test = np.array_split(order, 2)
    X_pool, X_test = take_rows(X, pool), take_rows(X, test)
    for strategy in ("disagreement", "random"):
        settings: dict[str, Any] = options | {"strategy": strategy}
        for model, asked in learn_actively(committee, X_pool, y[pool].take, **settings):
            accuracy = np.mean(model.predict(X_test) == y[test])
            yield {"strategy": strategy, "labels": len(asked), "accuracy": accuracy}
