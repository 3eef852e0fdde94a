"""Active learning: ask for the labels that a committee argues about most."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.stats import entropy
from sklearn.base import clone

from ..classifiers._covering import Positions
from ..classifiers._encoding import Encoder
from ..classifiers._training import take_rows
from ..classifiers._validation import check_choice, check_count
from ..classifiers._voting import count_votes
from ._runner import Tables, load_tables, random_for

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
        One with ``member_predictions``: ERC1, ERC2 or the forest.
    X : DataFrame or array
        The pool of unlabelled rows.
    oracle : callable
        Given positions in ``X``, returns their labels. No row is asked twice.
    n_first, batch_size, n_rounds : int
        The rows drawn at the start, the rows asked in a round, and the most rounds.
    strategy : {"disagreement", "random"}
        How to choose a batch. Random choice is the baseline to beat.
    seed : int
        Chooses the first rows, and breaks ties.

    Yields
    ------
    model, asked
        After the first fit and after each round: the fitted committee, and the
        positions of all the rows asked so far.

    Examples
    --------
    >>> from rccnrs import ERC1Classifier, datasets
    >>> X, y = datasets.load("voting")
    >>> rounds = learn_actively(ERC1Classifier(), X, oracle=y.take, n_rounds=2)
    >>> [len(asked) for model, asked in rounds]
    [20, 30, 40]
    """
    check_choice("strategy", strategy, ["disagreement", "random"])
    check_count("n_first", n_first, 2)
    check_count("batch_size", batch_size, 1)
    check_count("n_rounds", n_rounds, 0)
    if not hasattr(committee, "member_predictions"):
        raise ValueError(
            "committee must have member_predictions. Wrap it in ERC1Classifier."
        )
    X = X if hasattr(X, "shape") else np.array(X, dtype=object)
    pool = np.random.RandomState(seed).permutation(X.shape[0])
    asked, labels, batch = pool[:0], [], pool[:n_first]
    for rounds_left in range(n_rounds, -1, -1):
        answers = np.asarray(oracle(batch)).tolist()
        if np.shape(answers) != batch.shape:
            raise ValueError(
                f"oracle must return one label for each of {len(batch)} rows."
            )
        labels += answers
        asked, pool = np.r_[asked, batch], pool[~np.isin(pool, batch)]
        model = clone(committee).fit(take_rows(X, asked), labels)
        yield model, asked
        if not (rounds_left and len(pool)):
            return
        if strategy == "random":
            batch = pool[:batch_size]
        else:
            batch = pool[_disputed_and_varied(model, take_rows(X, pool), batch_size)]


def _disputed_and_varied(model: Any, pool: Any, n_rows: int) -> list[int]:
    predictions = model.member_predictions(pool)
    ballots = pd.factorize(predictions.ravel())[0].reshape(predictions.shape)
    votes = np.sort(count_votes(ballots.T, len(model.classes_)))
    shortlist = np.argsort(-entropy(votes, axis=1), kind="stable")[
        : _SHORTLIST * n_rows
    ]
    codes = Encoder.learn(take_rows(pool, shortlist), "auto", 5).rows.codes
    chosen: list[int] = []
    gaps = np.full(len(shortlist), np.inf)
    for _ in range(min(n_rows, len(shortlist))):
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, (codes != codes[:, chosen[-1:]]).sum(axis=0))
        gaps[chosen[-1]] = -1
    return list(shortlist[chosen])


def learning_curves(
    committee: Any, tables: Tables, repeats: int = 10, *, seed: int = 0, **options: Any
) -> pd.DataFrame:
    """Test accuracy round by round, asking by disagreement and at random.

    Each repeat halves a table into a pool and a test set, and both strategies start
    from the same rows. ``tables`` is as in :func:`run`, and ``options`` go to
    :func:`learn_actively`.

    Returns
    -------
    DataFrame
        ``table``, ``repeat``, ``strategy``, ``labels`` asked so far, and ``accuracy``.
    """
    check_count("repeats", repeats, 1)

    def curves(
        X: Any, y: NDArray[Any], trial: dict[str, Any]
    ) -> Iterator[dict[str, Any]]:
        pool, test = np.array_split(random_for(trial, seed).permutation(len(y)), 2)
        X_pool, X_test = take_rows(X, pool), take_rows(X, test)
        for strategy in ("disagreement", "random"):
            settings: dict[str, Any] = {**options, "strategy": strategy}
            for model, asked in learn_actively(
                committee, X_pool, y[pool].take, **settings
            ):
                accuracy = np.mean(model.predict(X_test) == y[test])
                yield trial | {
                    "strategy": strategy,
                    "labels": len(asked),
                    "accuracy": accuracy,
                }

    return pd.DataFrame(
        line
        for name, (X, y) in load_tables(tables).items()
        for repeat in range(repeats)
        for line in curves(X, y, {"table": name, "repeat": repeat})
    )
