"""Write the results of the obvious study and of ours, which stand beside a reader's.

Run it with: uv run python tests/book/challenges/write_rivals.py
"""

import ast
import json
import sys
from pathlib import Path

import nbformat
import numpy as np
import studies

BOOK = Path(__file__).parents[3] / "book"
sys.path.insert(0, str(BOOK))
from labs.challenges import MODULES, Challenge  # noqa: E402
from labs.challenges.results import RIVALS, Result  # noqa: E402


def notebook_of(name):
    (path,) = BOOK.glob(f"{name:0>2}-*.ipynb")
    return path


def cells_of(name):
    """The brief, the outline, the solution's prose and its code."""
    cells = nbformat.read(notebook_of(name), 4).cells
    return [c.source for c in cells if "challenge" in c.metadata.get("tags", [])]


def our_code(name):
    *definitions, _check = ast.parse(cells_of(name)[-1]).body[0].body
    return ast.unparse(ast.Module(definitions, []))


def our_study(name):
    exec(our_code(name), namespace := {"np": np})
    return namespace["study"]


def result_of(name, study, seed=0):
    studies.RANDOM.seed(seed)
    return Result.of(Challenge(name, seed)._outcomes_of(study, shows_progress=False))


def rivals_of(name):
    both = {"obvious": studies.STUDIES[name]["obvious"], "ours": our_study(name)}
    return {title: list(result_of(name, study)) for title, study in both.items()}


if __name__ == "__main__":
    lines = [f" {json.dumps(name)}: {json.dumps(rivals_of(name))}" for name in MODULES]
    RIVALS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
