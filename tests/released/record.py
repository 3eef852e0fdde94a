"""Record what users of a release stored, by running that release's own code.

    uv run python tests/released/record.py f2dbb90

Pickles are promised only under the library versions that wrote them, so run this again
for each release whenever uv.lock changes one of stored.LIBRARIES.
"""

import gzip
import io
import json
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import nbformat
import stored
from nbclient import NotebookClient
from plain_data import as_data

import rccnrs

HERE = Path(__file__).parent
# Run before a chapter, this notes each answer that its solutions give, with the key.
NOTE_THE_ANSWERS = """
import json, numpy, rccnrs.teaching
def check_and_note(answer, key, check=rccnrs.teaching.check):
    parts = numpy.asarray(answer, dtype=object).ravel().tolist()
    if any(part is not None for part in parts):
        with open("keys.jsonl", "a") as file:
            print(json.dumps([key, parts], default=lambda n: n.item()), file=file)
    check(answer, key)
rccnrs.teaching.check = check_and_note
"""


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


def record_keys(book, path):
    for chapter in sorted(book.glob("[0-9]*.ipynb")):
        notebook = nbformat.read(chapter, 4)
        notebook.cells.insert(0, nbformat.v4.new_code_cell(NOTE_THE_ANSWERS))
        client = NotebookClient(notebook, resources={"metadata": {"path": book}})
        client.execute(env=os.environ | {"MPLBACKEND": ""})
    lines = (book / "keys.jsonl").read_text().splitlines()
    write_json(path, dict(map(json.loads, lines)))


def record(commit, checkout):
    assert Path(rccnrs.__file__).is_relative_to(checkout)
    (folder := HERE / commit).mkdir(exist_ok=True)
    write_json(folder / "libraries.json", stored.library_versions())
    record_pickles(folder / "models", stored.fitted_models(), stored.behaviour_of_model)
    if commit != stored.RELEASES[0]:
        record_pickles(folder / "results", stored.results(), stored.behaviour_of_result)
    if commit not in stored.RELEASES[:2]:
        for name, file in stored.SAVED_AS_JSON.items():
            rccnrs.display.save_report(stored.audits_of_1_2_0()[name], folder / file)
    # These do not depend on the libraries, so they are recorded once.
    if not (folder / "keys.json").exists():
        for study in stored.RUNS:
            assert stored.reproduce(study, folder / f"{study}.csv") == 0
            (folder / f"{study}.csv.lock").unlink(missing_ok=True)
        record_keys(checkout / "book", folder / "keys.json")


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
