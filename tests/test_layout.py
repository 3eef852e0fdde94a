"""What importing a name costs, which import-linter cannot see through lazy loading."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import rccnrs

ROOT = Path(__file__).parents[1]
CORE = """
from rccnrs import ERC1Classifier, ERC2Classifier, ERC3Classifier, RCCNRSClassifier
from rccnrs import datasets, display, evaluation, experiments
for package in (datasets, display, evaluation, experiments):
    for name in package.__all__:
        if "report" not in name.lower():
            getattr(package, name)
"""


def loaded_by(code):
    command = [sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"]
    return subprocess.check_output(command, text=True).split()


def test_the_core_loads_no_audit_no_forest_and_no_teaching_tool():
    loaded = loaded_by(CORE)
    assert "rccnrs.classifiers._erc3" in loaded
    assert not [name for name in loaded if re.search("_audit|_forests|teaching", name)]


def test_all_of_evaluation_loads_nothing_heavy():
    loaded = loaded_by("from rccnrs.evaluation import *")
    assert "rccnrs.evaluation._audit.engine" in loaded
    assert not {"numba", "matplotlib", "IPython", "ipywidgets"} & set(loaded)


def test_the_commands_help_loads_no_library():
    assert "numpy" not in loaded_by("import rccnrs.cli")


@pytest.mark.parametrize("package", ["display", "experiments", "teaching"])
def test_the_api_page_lists_every_name_once(package):
    page = (ROOT / f"book/reference/api-{package}.md").read_text("utf-8")
    listed = re.findall(r"auto(?:function|class):: (\w+)", page)
    assert sorted(listed) == getattr(rccnrs, package).__all__
