"""The check for exercises, claims and solutions, as they behave in Python."""

import json
from contextlib import redirect_stdout
from fractions import Fraction
from io import StringIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rccnrs.teaching import answer_key, check, claim, solution

# Each line: the answer, options for its key, things to type, and the reply to each.
# A browser test types the same into the pages' form.
CASES = json.loads(Path(__file__).with_name("answers.json").read_text("utf-8"))


@pytest.fixture
def reply(capsys):
    def reply(answer, key):
        check(answer, key)
        return " ".join(capsys.readouterr().out.split())

    return reply


@pytest.mark.parametrize(("answer", "options", "typed", "expected"), CASES)
def test_typed_answers(reply, answer, options, typed, expected):
    hints = {tuple(np.ravel(wrong)): text for wrong, text in options.get("hints", [])}
    key = answer_key(answer, names=options.get("names"), hints=hints)
    assert [reply(each, key) for each in typed] == [expected] * len(typed)


@pytest.mark.parametrize(
    ("truth", "answer", "opening"),
    [
        ([1, "ICC(2,1)", True], (np.int64(1), " icc(2,1)", np.True_), "Correct."),
        ([0.5, "ICC(2,1)"], "[50%, ICC(2, 1)]", "Correct."),
        ([0.5, 0.25], np.array([0.5, 0.25], np.float32), "Correct."),
        (1 / 3, Fraction(1, 3), "Correct."),
        ([1, 2], [2, 1], "Not yet."),
        (1, np.arange(500), "Not yet. This takes one value."),
        ([1, 2], 1, "Not yet. This takes a list of 2 values."),
        (1, np.nan, "Not yet. Give a whole number."),
        (1, 10**400, "Not yet."),
        ([1, 2], [1, None], "Not answered yet."),
        ([1, 2], None, "Not answered yet."),
    ],
)
def test_computed_answers(reply, truth, answer, opening):
    assert reply(answer, answer_key(truth)).startswith(opening)


@given(st.floats(1e-9, 1e9), st.sampled_from([1, -1]))
def test_the_tolerance_suits_any_size(size, sign):
    value = sign * size
    with redirect_stdout(StringIO()) as printed:
        rounded = f"{value:.3g}" if size < 100 else round(value)
        for answer in (value, rounded, 1.11 * value, -value):
            check(answer, answer_key(value))
    replies = [
        line[:7] for line in printed.getvalue().splitlines() if line[0].isupper()
    ]
    assert replies == ["Correct", "Correct", "Not yet", "Not yet"]


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        # These keys are from the chapters of cd210fe.
        ("bbb965ab0c", [9 / 108, 0.083, "0.083", "8.3%", "1/12"], [0.08, "word"]),
        ("aea92132c4", [8 / 208, 0.038, 0.0385, 0.039], [0.037, 0.04]),
        ("8508d7adaf", ["ICC(2,1)", "icc(2, 1)"], ["ICC(3,1)", 2]),
        ("4a76ae411d", [[0.682, False], [0.681, "no"], [0.682, 0]], [[0.682, True]]),
    ],
)
def test_released_keys(reply, key, right, wrong):
    assert {reply(answer, key) for answer in right} == {"Correct."}
    assert {reply(answer, key)[:8] for answer in wrong} == {"Not yet."}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: answer_key(range(9)), "1 to 8 parts"),
        (lambda: answer_key([1, 2], names=["one"]), "names has 1 parts"),
        (lambda: answer_key(1, hints={"x": "No."}), "'x' is not a whole number"),
        (lambda: check(1, answer_key(1)[:-5]), "not one that answer_key made"),
        (lambda: check(answer_key(1), 1), "change places"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("fault", [AssertionError(), KeyError("a")])
def test_a_false_claim_is_a_note_unless_strict(fault, monkeypatch, capsys):
    monkeypatch.delenv("RCCNRS_STRICT_CLAIMS", raising=False)
    with claim("pigs fly"):
        raise fault
    assert capsys.readouterr().out.startswith("Note: the text says that pigs fly.")
    with solution():
        raise fault
    assert repr(fault) in capsys.readouterr().out

    monkeypatch.setenv("RCCNRS_STRICT_CLAIMS", "1")
    with pytest.raises(AssertionError, match="pigs fly"), claim("pigs fly"):
        raise fault
    with pytest.raises(type(fault)), solution():
        raise fault


def test_a_solution_that_fails_its_check_says_why(monkeypatch, capsys):
    monkeypatch.delenv("RCCNRS_STRICT_CLAIMS", raising=False)
    with solution():
        check(1, answer_key(2))
    assert "This solution is for the chapter as printed" in capsys.readouterr().out
    monkeypatch.setenv("RCCNRS_STRICT_CLAIMS", "1")
    with pytest.raises(ValueError, match="does not expect"), solution():
        check(1, answer_key(2))


def test_only_an_exercise_on_the_data_may_be_right_and_only_while_the_run_differs(
    capsys, monkeypatch
):
    monkeypatch.delenv("RCCNRS_STRICT_CLAIMS", raising=False)
    keys = [answer_key(5, uses_data=uses) for uses in (False, True)]
    for seed, may_be_right in [(1, [False, True]), (0, [False, False])]:
        with claim("the seed is 0"):
            assert seed == 0
        for key, expected in zip(keys, may_be_right, strict=True):
            check(9, key)
            assert (
                "may be right" in " ".join(capsys.readouterr().out.split())
            ) == expected
