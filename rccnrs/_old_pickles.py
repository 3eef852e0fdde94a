"""Lets a pickle of an earlier release find its classes, in the modules of today.

A pickle names the module of each class that it holds. If you move a class that was
released, list its old module in ``_HEIRS``, beside its new one.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each module of today, with the released modules whose classes it now has.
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
    "evaluation": """evaluation._averages evaluation._bootstrap evaluation._calibration
        evaluation._comparison evaluation._concordance evaluation._confusion
        evaluation._curves evaluation._kappa evaluation._measures evaluation._ranks
        evaluation._report evaluation._sweep evaluation._three_way""",
    "evaluation._agreement.krippendorff": "evaluation._krippendorff",
    "evaluation._counts.formulas": "evaluation._formulas",
    "experiments._baselines": "experiments._preparing",
}
# Each class that had another name, with that of today.
_RENAMED = {
    "classifiers._encoding._Vocabulary": "Vocabulary",
    "classifiers._kernels.Measure": "SimilarityMeasure",
}


def find_moved_classes() -> None:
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
