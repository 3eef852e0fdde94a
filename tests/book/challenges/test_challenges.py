"""The challenges pass sound studies, refuse the rest, and say why."""

import json
import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from labs import challenges, page
from labs.challenges import MODULES, Challenge
from labs.challenges.results import RIVALS, faults_of
from labs.showing import screen
from studies import STUDIES
from write_rivals import cells_of, our_code, our_study, result_of, rivals_of

each_challenge = pytest.mark.parametrize("name", MODULES)


@pytest.fixture
def posted(monkeypatch):
    """What a web page would be sent."""
    news = []
    monkeypatch.setattr(screen, "post", lambda text: news.append(json.loads(text)))
    return news


def said(capsys):
    return " ".join(capsys.readouterr().out.split())


@each_challenge
@pytest.mark.slow
def test_sound_studies_pass_and_no_others(name):
    studies = STUDIES[name] | {"sound, and ours": our_study(name)}
    assert sum(title.startswith("sound") for title in studies) == 3
    assert {"obvious", "vague", "constant"} < set(studies)
    for title, study in studies.items():
        faults = list(faults_of(Challenge(name).brief, result_of(name, study, seed=1)))
        assert bool(faults) != title.startswith("sound"), (title, faults)


@each_challenge
def test_the_rivals_results_are_up_to_date(name):
    stored = json.loads(RIVALS.read_bytes())[name]
    for title, figures in rivals_of(name).items():
        assert figures == pytest.approx(stored[title], abs=0.002), (
            "Run write_rivals.py."
        )


@each_challenge
def test_the_brief_states_the_limits_and_the_outline_the_arguments(name):
    text, outline, *_ = cells_of(name)
    challenge = Challenge(name)
    brief = challenge.brief
    assert f"at least {brief.least_held}" in text
    for limit in filter(None, [brief.vagueness, brief.cost]):
        assert re.search(rf" ({limit.most:g} |{limit.most:.0%})", text)
    assert f"def study({', '.join(challenge.sample())}):" in outline


@each_challenge
@pytest.mark.parametrize(
    "answer",
    [None, 0.5, "high", (0.1, 0.2, 0.3, 0.4, 0.5), [np.nan] * 2, np.eye(2), {}],
)
def test_an_answer_of_the_wrong_form_gets_a_plain_message(name, answer, capsys):
    (challenge := Challenge(name)).check(lambda *_: answer)
    assert challenge.result is None
    assert "answer cannot be judged. It returned" in said(capsys)


@pytest.mark.parametrize(
    ("name", "study", "words"),
    [
        (12, lambda _: (80, 0.1, 0.2), "from 0 to 79"),
        (12, lambda _: (0, 0.9, 0.8), "lower end first"),
        (12, lambda _: (0, 70, 80), "For 85%, give 0.85"),
        (12, lambda is_right: is_right[400], "Positions start at 0"),
        (12, lambda: 1, "arguments that its def lists"),
        (15, lambda *_: np.zeros(40, bool), "np.flatnonzero"),
        (15, lambda *_: [40], "from 0 to 39"),
        (28, lambda s, f, label: label(s > 0), "the budget is 1,000"),
    ],
)
def test_a_slip_is_named(name, study, words, capsys):
    Challenge(name).check(study)
    assert words in said(capsys)


def test_a_study_that_changes_its_arguments_does_not_change_the_truth():
    def spoiling(study):
        def spoiled(*arguments):
            answer = study(*arguments)
            for each in arguments:
                if isinstance(each, np.ndarray):
                    each[...] = 0
            return answer

        return spoiled

    for name in ("8", "28", "33"):
        assert result_of(name, spoiling(our_study(name))) == result_of(
            name, our_study(name)
        )


def test_the_picture_has_a_line_for_each_sample_on_its_side_of_the_truth(posted):
    (challenge := Challenge(12)).check(STUDIES["12"]["obvious"])
    *progress, last = posted
    assert [each["nDone"] for each in progress] == list(range(1, 201))
    held, broken, truth, *_ = ET.fromstring(last["picture"]).findall("{*}path")
    level = float(re.match(r"M\S+ (\S+)H", truth.get("d"))[1])
    n_held = challenge.result.n_held
    assert held.get("d").count("M") == n_held == 200 - broken.get("d").count("M")
    bottoms = re.findall(r" (\S+?)V", broken.get("d"))
    assert max(map(float, bottoms)) <= level + 1  # A lower number is higher up.
    assert last["words"].endswith(f"In {200 - n_held}, you promised too much.")


def test_in_a_page_it_gives_a_verdict_prints_once_and_hints_in_turn(posted, capsys):
    def verdict(source):
        return json.loads(page.run_challenge("22", source))["passed"]

    outline = cells_of("22")[1]
    assert not verdict(outline)
    assert "study is not written yet" in said(capsys)
    assert verdict(f"{outline}\n{our_code('22')}\nchallenge.check(study)")
    assert not verdict(outline.replace("challenge.check(study)", ""))
    assert "The check was not called" in said(capsys)
    assert not verdict(
        outline.replace("raise NotImplementedError", "print(7654); return 0, 1")
    )
    assert said(capsys).count("7654") == 1

    challenges._n_hints_asked.clear()
    for n_shown in (1, 2, 3, 3):
        page.hint_for_challenge("22")
        assert said(capsys).count(" of 3") == n_shown
