"""Named measures as objects."""

import pickle

import pytest

from rccnrs import evaluation as ev
from rccnrs.evaluation._counts.measures import NAMED


@pytest.mark.parametrize(
    "measure", [*NAMED.values(), ev.f_beta(2), ev.expected_cost(fp=1, fn=5)], ids=str
)
def test_every_measure_pickles(measure):
    restored = pickle.loads(pickle.dumps(measure))
    assert restored == measure
    assert restored(1, 2, 3, 4) == measure(1, 2, 3, 4)
