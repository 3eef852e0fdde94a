"""What users stored with each release still opens. record.py wrote the expectations."""

import gzip
import json
import pickle
import shutil
from html import unescape
from pathlib import Path

import pandas as pd
import pytest
from plain_data import as_data, differences
from stored import (
    RELEASES,
    RUNS,
    SAVED_AS_JSON,
    behaviour_of_model,
    behaviour_of_result,
    library_versions,
    loans,
    reproduce,
)

from rccnrs import display, evaluation, teaching

HERE = Path(__file__).parent


def recorded(release, kind):
    return json.loads((HERE / release / f"{kind}.json").read_text())


def each_recorded(kind, releases=RELEASES):
    return [(release, name) for release in releases for name in recorded(release, kind)]


def unpickled(release, kind, name):
    if recorded(release, "libraries") != library_versions():
        pytest.skip("it was pickled under other library versions; see record.py")
    packed = (HERE / release / f"{kind}.pickle.gz").read_bytes()
    return pickle.loads(pickle.loads(gzip.decompress(packed))[name])


def reply(capsys, answer, key):
    capsys.readouterr()
    teaching.check(answer, key)
    return capsys.readouterr().out


@pytest.mark.parametrize("release", RELEASES)
def test_every_exercise_key_still_knows_its_answer(release, capsys):
    keys = recorded(release, "keys")
    assert len(keys) > 50
    for key, answer in keys.items():
        assert reply(capsys, answer, key) == "Correct.\n"
        assert reply(capsys, [-12345, *answer[1:]], key).startswith("Not yet.")


@pytest.mark.parametrize("today", [{}, {"a": [1.0]}, {"a": [1.1, "x"]}, {"a": None}])
def test_a_changed_result_would_be_noticed(today):
    assert len(list(differences({"a": [1.0, "x"]}, today))) == 1


@pytest.mark.parametrize(("release", "name"), each_recorded("models"))
def test_a_pickled_model_loads_and_predicts_the_same(release, name):
    model = unpickled(release, "models", name)
    found = as_data(behaviour_of_model(model))
    assert list(differences(recorded(release, "models")[name], found)) == []

    X, y, X_new, _ = loans()
    unlabelled = {"X_unlabeled": X_new} if name == "ERC3" else {}
    refitted = pickle.loads(pickle.dumps(model.fit(X, y, **unlabelled)))
    assert len(refitted.predict(X_new)) == len(X_new)


@pytest.mark.parametrize(("release", "name"), each_recorded("results", RELEASES[1:]))
def test_a_pickled_result_opens_whole(release, name):
    result = unpickled(release, "results", name)
    found = as_data(behaviour_of_result(pickle.loads(pickle.dumps(result))))
    assert list(differences(recorded(release, "results")[name], found)) == []
    assert repr(result)


@pytest.mark.parametrize(
    ("release", "name"),
    [each for each in each_recorded("results", RELEASES[1:]) if "report" in each[1]],
)
def test_a_pickled_report_can_still_be_saved(release, name, tmp_path):
    report = unpickled(release, "results", name)
    page = display.save_report(report, tmp_path / "report.html").read_text("utf-8")
    assert report.advice[0] in unescape(page)
    assert json.loads(json.dumps(report.to_dict()))["advice"] == report.advice


@pytest.mark.parametrize(("name", "file"), SAVED_AS_JSON.items())
def test_a_reports_json_keeps_every_key_and_its_meaning(name, file, tmp_path):
    path = Path(shutil.copy(HERE / "e87ce30" / file, tmp_path))
    released = json.loads(path.read_bytes())
    display.save_report(unpickled("e87ce30", "results", name), path)
    del released["made_with"]
    assert list(differences(released, json.loads(path.read_bytes()))) == []


@pytest.mark.parametrize("study", RUNS)
@pytest.mark.parametrize("release", ["cd210fe", "e87ce30"])
def test_a_half_done_result_file_resumes(release, study, tmp_path):
    whole = HERE / release / f"{study}.csv"
    half = whole.read_bytes()[: whole.stat().st_size * 2 // 3]
    (path := tmp_path / f"{study}.csv").write_bytes(half)
    shutil.copy(whole.with_suffix(".settings.json"), tmp_path)
    assert reproduce(study, path) == 0

    found, expected = pd.read_csv(path), pd.read_csv(whole)
    # Which of two equally near rows scikit-learn's 1-NN takes depends on the machine.
    settled = expected["classifier"] != "1-NN"
    pd.testing.assert_frame_equal(found[settled], expected[settled])


@pytest.mark.parametrize(
    "home",
    [
        "_averages.Averages",
        "_concordance.Concordance",
        "_curves.CurveComparison",
        "_report.Report",
        "_three_way.ThreeWayRule",
    ],
)
def test_a_pickle_finds_the_other_results_where_they_were(home):
    module, name = home.split(".")
    pickled = f"crccnrs.evaluation.{module}\n{name}\n.".encode()
    assert pickle.loads(pickled) is getattr(evaluation, name)
