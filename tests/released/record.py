"""Record what a release promises, by running that release's own code.

    uv run python tests/released/record.py f2dbb90

Pickles are promised only under the library versions that wrote them, so run this again
for each release whenever uv.lock changes one of stored.LIBRARIES.
"""

import gzip
import io
import json
import os
import pickle
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from zipfile import ZipFile

import chapters
import stored
from plain_data import as_data
from surface import RELEASES, WITH_PROGRAMS, calls_of, flags, homes, public_names

import rccnrs

HERE = Path(__file__).parent


def write_json(path, by_name):
    lines = [
        f"{json.dumps(name)}: {json.dumps(data)}" for name, data in by_name.items()
    ]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_pickles(path, things, behaviour_of):
    pickles = {name: pickle.dumps(thing) for name, thing in things.items()}
    packed = gzip.compress(pickle.dumps(pickles), mtime=0)
    path.with_suffix(".pickle.gz").write_bytes(packed)
    expected = {name: as_data(behaviour_of(thing)) for name, thing in things.items()}
    write_json(path.with_suffix(".json"), expected)


def record_chapters(book, folder, packed):
    chapters.pack(book, packed)
    with ZipFile(packed) as archive:
        archive.extractall(book)
    for chapter in chapters.chapters_in(packed):
        assert chapters.errors_of(chapter, book, chapters.NOTE_THE_ANSWERS) == []
    lines = (book / "keys.jsonl").read_text().splitlines()
    write_json(folder / "keys.json", dict(map(json.loads, lines)))


def record(commit, checkout):
    assert Path(rccnrs.__file__).is_relative_to(checkout)
    (folder := HERE / commit).mkdir(exist_ok=True)
    write_json(folder / "names.json", public_names())
    write_json(folder / "homes.json", homes())
    write_json(folder / "flags.json", flags())
    pages = re.findall(r"(?:root|file): (\S+)", (checkout / "_toc.yml").read_text())
    (folder / "pages.txt").write_text("\n".join(pages) + "\n")

    if commit in WITH_PROGRAMS:
        program = calls_of(commit, checkout, checkout / "book" / "results")
        results = {name: as_data(call()) for name, call in program.items()}
        write_json(folder / "calls.json", results)

    write_json(folder / "libraries.json", stored.library_versions())
    record_pickles(folder / "models", stored.fitted_models(), stored.behaviour_of_model)
    for study in stored.RUNS:
        (folder / f"{study}.csv").unlink(missing_ok=True)
        assert stored.reproduce(study, folder / f"{study}.csv") == 0
        (folder / f"{study}.csv.lock").unlink(missing_ok=True)
    if commit != RELEASES[0]:
        record_pickles(folder / "results", stored.results(), stored.behaviour_of_result)
    if commit not in RELEASES[:2]:
        for name, file in stored.SAVED_AS_JSON.items():
            rccnrs.display.save_report(stored.audits_of_1_2_0()[name], folder / file)
    home = folder if commit in WITH_PROGRAMS else checkout
    record_chapters(checkout / "book", folder, home / "chapters.zip")


def unpack(commit, folder):
    """Write the files of ``commit`` into ``folder``."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


if __name__ == "__main__":
    commit, *checkout = sys.argv[1:]
    if checkout:
        record(commit, Path(checkout[0]))
    else:
        # Start again in a process that imports the release, not today's package.
        with tempfile.TemporaryDirectory() as scratch:
            unpack(commit, scratch)
            settings = {"PYTHONPATH": scratch, "MPLBACKEND": "agg"}
            command = [sys.executable, __file__, commit, scratch]
            subprocess.run(command, env=os.environ | settings, check=True)
