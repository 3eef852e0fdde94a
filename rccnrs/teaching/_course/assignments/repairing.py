"""Lets nbgrader mark a notebook whose cells were copied, deleted or stripped.

This file is copied into the teacher's course, so it needs nothing from the package.
"""

from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import preprocessors
from nbgrader.api import Gradebook


class RepairCells(preprocessors.NbGraderPreprocessor):  # type: ignore[misc]
    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        """Give it each of the assignment's cells once. Log CHECK if it lacked that."""
        about = resources["nbgrader"]
        originals = _as_released(about["assignment"], about["notebook"])
        notebook.cells, faults = _repaired(notebook.cells, originals)
        notebook.nbformat_minor = 5  # The first in which cells have ids.
        for place, cell in enumerate(notebook.cells):
            cell.id = f"marked-{place}"

        if faults:
            self.log.warning(f"CHECK {about['student']}: {'; '.join(faults)}")
        with Gradebook(about["db_url"]) as gradebook:
            names = about["notebook"], about["assignment"], about["student"]
            gradebook.find_submission_notebook(*names).flagged = bool(faults)
            gradebook.db.commit()
        return notebook, resources


def _as_released(assignment: str, name: str) -> list[Any]:
    path = Path(__file__).with_name("source") / assignment / f"{name}.ipynb"
    notebook = nbformat.read(path, 4)
    for step in ("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme"):
        notebook, _ = getattr(preprocessors, step)().preprocess(notebook, {})
    return list(notebook.cells)


def _repaired(cells: list[Any], originals: list[Any]) -> tuple[list[Any], list[str]]:
    """The student's own cells all stay, in their order, and so all still run."""
    found = [_stand_ins(original, cells, originals) for original in originals]
    original_at = {places[0]: n for n, places in enumerate(found) if places}
    faults = _faults(cells, originals, found)

    repaired: list[Any] = []
    added: list[Any] = []
    missing = [n for n, places in enumerate(found) if not places]
    for place, cell in enumerate(cells):
        cell.metadata = nbformat.NotebookNode()
        if (number := original_at.get(place)) is None:
            added.append(cell)
            continue
        cell.metadata = deepcopy(originals[number].metadata)
        repaired += [*_gap(added, [originals[n] for n in missing if n < number]), cell]
        added, missing = [], [n for n in missing if n > number]
    return repaired + _gap(added, [originals[n] for n in missing]), faults


def _stand_ins(original: Any, cells: list[Any], originals: list[Any]) -> list[int]:
    """The places of the cells that stand for this one, with the likeliest first."""
    names = [_name(each) for each in originals]

    def stands_in(cell: Any) -> bool:
        if _name(cell) in names:
            return bool(_name(cell) == _name(original))
        # An editor may drop the metadata, and then perhaps the ids too.
        if cell.get("id") == original.id:
            return True
        return not _role(original).solution and _words(cell) == _words(original)

    def unlikeliness(place: int) -> tuple[bool, bool]:
        is_changed = _words(cells[place]) != _words(original)
        is_answer = _role(original).solution
        return is_changed != is_answer, cells[place].get("id") != original.id

    places = [place for place, cell in enumerate(cells) if stands_in(cell)]
    return sorted(places, key=unlikeliness)


def _gap(added: list[Any], missing: list[Any]) -> list[Any]:
    """What goes between two known cells. An added cell may be a missing answer."""
    cells: list[Any] = []
    for original in missing:
        role = _role(original)
        alike = [cell for cell in added if cell.cell_type == original.cell_type]
        if role.solution and alike:
            max(alike, key=lambda cell: len(cell.source)).metadata = original.metadata
        if role.solution or role.grade:
            cells, added = cells + added, []
        if not (role.solution and alike):
            cells.append(original)
    return cells + added


def _faults(cells: list[Any], originals: list[Any], found: list[Any]) -> list[str]:
    faults: dict[str, list[str]] = {}
    for original, places in zip(originals, found, strict=True):
        fault = "missing" if not places else "copied" if places[1:] else None
        if places and not fault:
            cell = cells[places[0]]
            if not _role(original).solution and _words(cell) != _words(original):
                fault = "edited though locked"
            elif _name(cell) != _name(original):
                fault = "without metadata"
        if fault:
            faults.setdefault(fault, []).append(_name(original))
    listed = [f"{fault}: {', '.join(names)}" for fault, names in faults.items()]
    order = [places[0] for places in found if places]
    return listed if order == sorted(order) else [*listed, "cells out of order"]


def _role(cell: Any) -> Any:
    return cell.metadata.nbgrader


def _name(cell: Any) -> Any:
    return (cell.metadata.get("nbgrader") or {}).get("grade_id")


def _words(cell: Any) -> list[str]:
    return list(cell.source.split())
