import numpy as np
import pytest
from scipy.stats import entropy

from rccnrs import ERC1Classifier, RCCNRSClassifier, datasets, experiments

X, y = datasets.load("mushroom")


def rounds(rows=X, oracle=y.to_numpy().take, committee=ERC1Classifier(), **options):  # noqa: B008
    return list(experiments.learn_actively(committee, rows, oracle, **options))


@pytest.mark.parametrize("strategy", ["disagreement", "random"])
def test_each_row_is_asked_once_until_the_pool_is_empty(strategy):
    questions = []

    def oracle(rows):
        questions.extend(rows)
        return y.iloc[rows]

    steps = rounds(X[:45], oracle, strategy=strategy)
    assert [len(asked) for _, asked in steps] == [20, 30, 40, 45]
    assert sorted(questions) == list(range(45))


def test_a_batch_is_disputed_and_varied():
    (model, first), (_, asked) = rounds(n_rounds=1)
    share = (model.member_predictions(X) == "edible").mean(axis=1)
    dispute = entropy([share, 1 - share])
    assert dispute[asked[20:]].min() == pytest.approx(np.delete(dispute, first).max())
    # Every row comes three times here, and no batch should pay for a copy.
    thrice = np.tile(np.arange(0, 8000, 40), 3)
    _, asked = rounds(X.iloc[thrice], y.to_numpy()[thrice].take, n_rounds=1)[1]
    assert len(set(thrice[asked[20:]])) == 10


def test_curves_start_together_and_asking_pays_on_mushroom():
    curves = experiments.learning_curves(ERC1Classifier(), ["mushroom"], 3, n_rounds=8)
    means = curves.pivot_table("accuracy", "labels", "strategy")
    assert means.loc[20].nunique() == 1
    assert means.loc[100, "disagreement"] > means.loc[100, "random"]


def test_bad_committee_and_bad_oracle():
    with pytest.raises(ValueError, match="member_predictions"):
        rounds(committee=RCCNRSClassifier())
    with pytest.raises(ValueError, match="one label for each of 20"):
        rounds(oracle=lambda rows: ["edible"])


def test_an_oracle_that_answers_in_another_order_is_refused():
    with pytest.raises(ValueError, match="different orders"):
        rounds(oracle=lambda rows: y[y.index.isin(rows)])


def test_a_strategy_for_the_curves_is_not_ignored_silently():
    options = {"repeats": 1, "n_rounds": 0, "strategy": "random"}
    with pytest.raises(ValueError, match="compares both"):
        experiments.learning_curves(ERC1Classifier(), ["voting"], **options)
