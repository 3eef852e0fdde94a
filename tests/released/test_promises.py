"""What commit cd210fe released keeps working. record.py wrote the expectations."""

import gzip
import json
import pickle
import re
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from calls import as_data, behaviour_of, calls, differences
from record import RUNS, library_versions, loans, reproduce
from surface import breaks, public_names

from rccnrs import display
from rccnrs.cli import main

ROOT = Path(__file__).parents[2]
RELEASE = Path(__file__).with_name("cd210fe")
CORRECTED_DEFAULTS = {
    "rccnrs.evaluation.ConfusionMatrix: ordered has another default": (
        "True made weighted kappa trust the alphabetical order of a crosstab"
    ),
}
CORRECTED_RESULTS = {
    # Its intervals, which held the truth as little as 72% of the time, and its test of
    # two AUCs where the sample is too small for DeLong's.
    "report": r"\[\d\]\.(low|high|statistic|pvalue|pvalue_holm)\[",
    # Verdicts that said more than a reconstruction can show, and what they rest on.
    "check_claims": r"\[1\]\.(statement|verdict|holds|fails|unclear)\[",
}


def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_text())


def test_every_name_takes_the_arguments_that_it_took():
    today, faults = public_names(), []
    for name, arguments in recorded("names").items():
        if name not in today:
            faults.append(f"{name} is gone")
        elif arguments is not None:
            faults += [f"{name}: {fault}" for fault in breaks(arguments, today[name])]
    assert faults == list(CORRECTED_DEFAULTS)


@pytest.mark.parametrize(
    ("today", "fault"),
    [
        ([], "a is gone"),
        ([["a", "KEYWORD_ONLY", "1"]], "a has moved"),
        ([["a", "POSITIONAL_OR_KEYWORD", "2"]], "a has another default"),
        (
            [["a", "POSITIONAL_OR_KEYWORD", "1"], ["b", "KEYWORD_ONLY"]],
            "b is new and required",
        ),
    ],
)
def test_a_changed_argument_would_be_noticed(today, fault):
    assert breaks([["a", "POSITIONAL_OR_KEYWORD", "1"]], today) == [fault]


@pytest.mark.filterwarnings("ignore:DeLong's interval may be too narrow")
@pytest.mark.parametrize("name", [n for n in recorded("calls") if n != "answer_key"])
def test_every_call_gives_what_it_gave(name, tmp_path):
    result = calls(tmp_path, ROOT / "book" / "results")[name]()
    plt.close("all")
    if name == "names":  # More tables may be bundled.
        result = [table for table in result if table in recorded("calls")[name]]
    changes = list(differences(recorded("calls")[name], as_data(result)))
    if name in CORRECTED_RESULTS:
        changes = [c for c in changes if not re.match(CORRECTED_RESULTS[name], c)]
    assert changes == []


def test_a_released_key_still_knows_its_answer(capsys):
    """A key is only ever passed to check, so a new one may be spelt differently."""
    display.check([2 / 3, "word", True], recorded("calls")["answer_key"])
    display.check([2 / 3, "word", False], recorded("calls")["answer_key"])
    assert capsys.readouterr().out.startswith("Correct.\nNot yet.")


@pytest.mark.parametrize("today", [{}, {"a": [1.0]}, {"a": [1.1, "x"]}, {"a": None}])
def test_a_changed_result_would_be_noticed(today):
    assert len(list(differences({"a": [1.0, "x"]}, today))) == 1


@pytest.mark.skipif(
    recorded("libraries") != library_versions(),
    reason="the models were pickled under other library versions; see record.py",
)
@pytest.mark.parametrize("name", recorded("models"))
def test_a_pickled_model_loads_and_predicts_the_same(name):
    pickles = pickle.loads(gzip.decompress((RELEASE / "models.pickle.gz").read_bytes()))
    model = pickle.loads(pickles[name])
    X, y, X_new, y_new = loans()
    found = as_data(behaviour_of(model, X_new, y_new))
    assert list(differences(recorded("models")[name], found)) == []

    unlabelled = {"X_unlabeled": X_new} if name == "ERC3" else {}
    refitted = pickle.loads(pickle.dumps(model.fit(X, y, **unlabelled)))
    assert len(refitted.predict(X_new)) == len(X_new)


@pytest.mark.parametrize("study", RUNS)
def test_a_half_done_result_file_resumes(study, tmp_path):
    whole = (RELEASE / f"{study}.csv").read_bytes()
    half = whole[: len(whole) * 2 // 3]
    (path := tmp_path / f"{study}.csv").write_bytes(half)
    shutil.copy(RELEASE / f"{study}.settings.json", tmp_path)
    assert reproduce(study, path) == 0

    found, expected = pd.read_csv(path), pd.read_csv(RELEASE / f"{study}.csv")
    # Which of two equally near rows scikit-learn's 1-NN takes depends on the machine.
    settled = expected["classifier"] != "1-NN"
    pd.testing.assert_frame_equal(found[settled], expected[settled])


def test_the_other_flags(tmp_path, capsys):
    assert main(["book", "--student", str(tmp_path)]) == 0
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out.splitlines()[-1][0].isdigit()
