"""The chapters of each release run against today's package, and their claims hold."""

import json
import shutil
from pathlib import Path

import pytest
from chapters import chapters_in, errors_of
from stored import library_versions
from surface import WITH_PROGRAMS

HERE = Path(__file__).parent
# Asserts on a result that has since been corrected.
EXCUSED = {
    # The verdicts said more than a reconstruction can show.
    ("cd210fe", "15-reproduction"): ["cell 12: AssertionError"],
}
# A logistic regression that stops early, and gets one more row right in some versions.
MOVED_BY_LIBRARIES = {
    ("f2dbb90", "14-leaks", "cell 18: ValueError"),
    ("f2dbb90", "14-leaks", "cell 19: AssertionError"),
}


@pytest.mark.parametrize(
    ("release", "chapter"),
    [
        (r, chapter)
        for r in WITH_PROGRAMS
        for chapter in chapters_in(HERE / r / "chapters.zip")
    ],
)
@pytest.mark.slow
def test_a_released_chapter_runs(release, chapter, tmp_path):
    shutil.unpack_archive(HERE / release / "chapters.zip", tmp_path)
    shutil.copytree(HERE.parents[1] / "book" / "results", tmp_path / "results")
    errors = [": ".join(e.split(": ")[:2]) for e in errors_of(chapter, tmp_path)]
    if (
        json.loads((HERE / release / "libraries.json").read_text())
        != library_versions()
    ):
        errors = [e for e in errors if (release, chapter, e) not in MOVED_BY_LIBRARIES]
    assert errors == EXCUSED.get((release, chapter), [])
