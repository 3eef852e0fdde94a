"""Where the modules and names of earlier releases are today.

A pickle names the module of each class and function that it holds. If you move one of
those that was released, list its old module in ``_HEIRS``, beside its new one.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each module of today, with the released modules whose names it now has.
_HEIRS = {
    "classifiers": """classifiers._forest classifiers._precedents
        classifiers._precedents.explanation classifiers._precedents.forest""",
    "classifiers._engine.encoding": "classifiers._encoding",
    "classifiers._engine.kernels": "classifiers._kernels",
    "classifiers._engine.trainers": "classifiers._training",
    "classifiers._engine.vocabulary": "classifiers._encoding classifiers._vocabulary",
    "classifiers._forests.precedents.axes": "classifiers._precedents.axes",
    "classifiers._forests.precedents.calibration": """
        classifiers._precedents.calibration""",
    "classifiers._forests.precedents.cases": "classifiers._precedents.cases",
    "classifiers._forests.precedents.explaining": "classifiers._precedents.explaining",
    "classifiers._forests.precedents.gaps": "classifiers._precedents.gaps",
    "classifiers._forests.precedents.member": "classifiers._precedents.member",
    "classifiers._forests.precedents.questions": "classifiers._precedents.questions",
    "display": """display._curves display._explanation display._explorer
        display._probabilities display._ranks display._report_file display._style
        display._summaries""",
    "display._explorers.frames": "display._frames",
    "evaluation": """evaluation._audit.multiclass evaluation._audit.two_class
        evaluation._averages evaluation._bootstrap evaluation._calibration
        evaluation._comparison evaluation._concordance evaluation._confusion
        evaluation._counting evaluation._curves evaluation._fleiss evaluation._kappa
        evaluation._measures evaluation._net_benefit evaluation._ranks
        evaluation._report evaluation._sweep evaluation._three_way""",
    "evaluation._agreement.krippendorff": "evaluation._krippendorff",
    "evaluation._counts.formulas": "evaluation._formulas",
    "experiments": "experiments._intervals",
    "experiments._baselines": "experiments._preparing",
    "teaching": """display._explore_cutoff display._lessons.claims
        display._lessons.committees display._lessons.data_flow display._lessons.election
        display._lessons.exercises display._lessons.judgements
        display._lessons.representatives display._lessons.scores
        display._lessons.solutions display._lessons experiments._paper
        experiments._paper.claims experiments._paper.studies""",
    "teaching.pages": "_pages",  # Readers' copies of _config.yml name it.
}
# Each class that had another name, with that of today.
_RENAMED = {
    "classifiers._encoding._Vocabulary": "Vocabulary",
    "classifiers._kernels.Measure": "SimilarityMeasure",
}
# Public names that still work where they were released, but are no longer listed there.
NOW_IN_TEACHING = {
    "rccnrs.display": """answer_key check claim explore_adoption explore_beta
        explore_costs explore_cutoff explore_deferral explore_difference
        explore_election explore_forest explore_fpr_cap explore_gains explore_prevalence
        explore_queries explore_rater_offset explore_selection explore_test_size
        explore_votes explore_weights plot_covering plot_data_flow plot_election
        solution""",
    "rccnrs.experiments": "check_claims gains published_gains reproduce verdicts",
}


def forward_old_modules() -> None:
    # First, because git may leave a moved folder behind, with only its cache inside.
    sys.meta_path.insert(0, _OldModules())


class _OldModules(MetaPathFinder, Loader):
    """Imports a released module as one that asks its heirs for each name."""

    def __init__(self) -> None:
        self._heirs: dict[str, list[str]] = {}
        for heir, released in _HEIRS.items():
            for old in released.split():
                self._heirs.setdefault(f"rccnrs.{old}", []).append(f"rccnrs.{heir}")

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in self._heirs else None

    def exec_module(self, module: ModuleType) -> None:
        def look_up(name: str) -> Any:
            today = _RENAMED.get(
                f"{module.__name__}.{name}".removeprefix("rccnrs."), name
            )
            for heir in map(import_module, self._heirs[module.__name__]):
                if not name.startswith("__") and hasattr(heir, today):
                    return getattr(heir, today)
            raise AttributeError(f"module {module.__name__} has no attribute {name!r}")

        vars(module)["__getattr__"] = look_up
