"""What each release promised still holds. record.py wrote the expectations."""

import gzip
import json
import pickle
import re
import shutil
from html import unescape
from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from plain_data import as_data, differences
from stored import (
    RUNS,
    SAVED_AS_JSON,
    behaviour_of_model,
    behaviour_of_result,
    library_versions,
    loans,
    reproduce,
)
from surface import RELEASES, WITH_PROGRAMS, breaks, calls_of, flags, look_up

from rccnrs import display, teaching
from rccnrs.cli import main

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CORRECTED_DEFAULTS = {
    # True made weighted kappa trust the alphabetical order of a crosstab.
    "cd210fe": ["rccnrs.evaluation.ConfusionMatrix: ordered has another default"],
}
CORRECTED_RESULTS = {
    # Its intervals, which held the truth as little as 72% of the time, and its test of
    # two AUCs where the sample is too small for DeLong's.
    ("cd210fe", "report"): r"\[\d\]\.(low|high|statistic|pvalue|pvalue_holm)\[",
    # They allowed for choosing a cut-off, which labels do not have.
    ("f2dbb90", "labels in a report"): r"\[0\]\.(held_out|low|high) ",
    # What to expect of the best of several models, which did not allow for the choice.
    ("f2dbb90", "full report"): r"\.(at_cutoff|cutoffs)\[\d+\]\.(held_out|low|high) ",
    ("f2dbb90", "given cut-offs"): r"\[\d+\]\.(held_out|low|high) ",
    # Verdicts that said more than a reconstruction can show, and what they rest on.
    ("cd210fe", "check_claims"): r"\[1\]\.(statement|verdict|holds|fails|unclear)\[",
}


def recorded(release, kind):
    return json.loads((HERE / release / f"{kind}.json").read_text())


def each_recorded(kind, releases=RELEASES):
    return [(release, name) for release in releases for name in recorded(release, kind)]


def unpickled(release, kind, name):
    if recorded(release, "libraries") != library_versions():
        pytest.skip("it was pickled under other library versions; see record.py")
    packed = (HERE / release / f"{kind}.pickle.gz").read_bytes()
    return pickle.loads(pickle.loads(gzip.decompress(packed))[name])


@pytest.mark.parametrize("release", RELEASES)
def test_every_name_takes_the_arguments_that_it_took(release):
    faults = []
    for name, arguments in recorded(release, "names").items():
        today = look_up(name)
        if arguments is not None:
            faults += [f"{name}: {fault}" for fault in breaks(arguments, today)]
    assert faults == CORRECTED_DEFAULTS.get(release, [])


@pytest.mark.parametrize("release", RELEASES[1:])
def test_a_pickle_finds_every_public_name_where_it_was(release):
    for name, home in recorded(release, "homes").items():
        package, short = name.rsplit(".", 1)
        found = pickle.loads(f"c{home}\n{short}\n.".encode())
        assert found is getattr(import_module(package), short)


def test_names_that_moved_to_teaching_are_listed_only_there():
    assert display.check is teaching.check
    assert "check" not in [*display.__all__, *dir(display)]


def test_every_chapter_keeps_the_number_that_it_had_in_1_1_0():
    def chapters(path):
        return re.findall(r"book/\d\d-\S+", path.read_text())

    released = chapters(HERE / "f2dbb90" / "pages.txt")
    assert chapters(ROOT / "_toc.yml")[:27] == released


@pytest.mark.parametrize(("release", "command"), each_recorded("flags"))
def test_every_command_takes_the_flags_that_it_took(release, command):
    assert set(recorded(release, "flags")[command]) <= set(flags()[command])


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
@pytest.mark.parametrize(("release", "name"), each_recorded("calls", WITH_PROGRAMS))
def test_every_call_gives_what_it_gave(release, name, tmp_path, capsys):
    expected = recorded(release, "calls")[name]
    result = calls_of(release, tmp_path, ROOT / "book" / "results")[name]()
    plt.close("all")
    if name == "names":  # More tables may be bundled.
        result = [table for table in result if table in expected]
    if name == "answer_key":  # Only check reads a key, so its spelling may change.
        result, expected = [
            [reply(capsys, [2 / 3, "word", last], key)[:8] for last in (True, False)]
            for key in (result, expected)
        ]
        assert expected == ["Correct.", "Not yet."]
    corrected = CORRECTED_RESULTS.get((release, name), "$^")
    changes = differences(expected, as_data(result))
    assert [change for change in changes if not re.match(corrected, change)] == []


def reply(capsys, answer, key):
    capsys.readouterr()
    display.check(answer, key)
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


def test_the_other_flags(tmp_path, capsys):
    assert main(["book", "--student", str(tmp_path)]) == 0
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out.splitlines()[-1][0].isdigit()
