"""Record what a release promises, by running that release's own code.

    uv run python tests/released/record.py cd210fe

Pickles are promised only under the library versions that wrote them, so run this again
whenever uv.lock changes one of LIBRARIES.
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
from importlib.metadata import version
from pathlib import Path

import pandas as pd
from calls import as_data, behaviour_of, calls
from surface import public_names

import rccnrs
from rccnrs.cli import main

HERE = Path(__file__).parent
LIBRARIES = ["numpy", "pandas", "scikit-learn", "scipy"]
# Together these use every flag of the command.
RUNS = {
    "paper": "--tables voting chess --fractions 0.1 --folds 2 3 --repeats 2 -q -j 1",
    "imbalance": "--tables voting --repeats 1 --seed 3 --quiet --jobs 1",
    "forest": "--tables voting --fractions 0.1 --repeats 2 -q -j 1",
}


def library_versions():
    return {name: version(name) for name in LIBRARIES}


def reproduce(study, path):
    options = ["--study", study, "--output", str(path), *RUNS[study].split()]
    return main(["reproduce", *options])


def loans():
    """Forty loans to fit and ten to predict, with text, numbers, gaps and dates."""
    X, y = rccnrs.datasets.load("credit-g")
    X = X.iloc[:50, :6].assign(
        rate=[0.25, 0.5, None, 0.1, 0.1] * 10,
        opened=pd.date_range("2020-01-01", periods=25).tolist() * 2,
    )
    return X[:40], y[:40], X[40:], y[40:50]


def fitted_models():
    X, y, X_new, _ = loans()
    tree = rccnrs.experiments.baselines()["decision tree"]
    models = {
        "RCCNRS": rccnrs.RCCNRSClassifier(),
        "weighted": rccnrs.RCCNRSClassifier("iof", "learned", conflicts="majority"),
        "ERC1": rccnrs.ERC1Classifier(n_folds=3),
        "ERC1 of trees": rccnrs.ERC1Classifier(tree, n_folds=2),
        "ERC2": rccnrs.ERC2Classifier(n_folds=3),
        "forest": rccnrs.RepresentativeForestClassifier(4),
        "baseline": rccnrs.experiments.baselines()["logistic regression"],
    }
    fitted = {name: model.fit(X, y) for name, model in models.items()}
    return fitted | {"ERC3": rccnrs.ERC3Classifier(n_folds=3).fit(X, y, X_new)}


def write_json(path, by_name):
    lines = [
        f"{json.dumps(name)}: {json.dumps(data)}" for name, data in by_name.items()
    ]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record(checkout, folder):
    assert Path(rccnrs.__file__).is_relative_to(checkout)
    folder.mkdir(exist_ok=True)
    write_json(folder / "names.json", public_names())
    pages = re.findall(r"(?:root|file): (\S+)", (checkout / "_toc.yml").read_text())
    (folder / "pages.txt").write_text("\n".join(pages) + "\n")

    program = calls(checkout, checkout / "book" / "results")
    results = {name: as_data(call()) for name, call in program.items()}
    write_json(folder / "calls.json", results)

    models, new_rows = fitted_models(), loans()[2:]
    pickles = {name: pickle.dumps(model) for name, model in models.items()}
    packed = gzip.compress(pickle.dumps(pickles), mtime=0)
    (folder / "models.pickle.gz").write_bytes(packed)
    write_json(folder / "libraries.json", library_versions())
    write_json(
        folder / "models.json",
        {name: as_data(behaviour_of(m, *new_rows)) for name, m in models.items()},
    )

    for study in RUNS:
        (folder / f"{study}.csv").unlink(missing_ok=True)
        assert reproduce(study, folder / f"{study}.csv") == 0


def unpack(commit, folder):
    """Write the files of ``commit`` into ``folder``."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


if __name__ == "__main__":
    commit, *checkout = sys.argv[1:]
    if checkout:
        record(Path(checkout[0]), HERE / commit)
    else:
        # Start again in a process that imports the release, not today's package.
        with tempfile.TemporaryDirectory() as scratch:
            unpack(commit, scratch)
            settings = {"PYTHONPATH": scratch, "MPLBACKEND": "agg"}
            command = [sys.executable, __file__, commit, scratch]
            subprocess.run(command, env=os.environ | settings, check=True)
