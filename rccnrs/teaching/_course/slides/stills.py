"""An explorer opens before its question, but a slide's picture shows the answer."""

from dataclasses import replace
from pathlib import Path

import nbformat

from ....display import Explorer
from ....display._board.board import DecisionBoard
from ....display._explorers.frames import render_still
from ..._chapters import SLIDE_MARK

_OUTPUT_ABOVE = "Out.get(len(In) - 2)"  # Not _, which a chapter's loops assign.


def add_cells_for_stills(chapter: Path) -> None:
    """Above each mark that names a position, add a cell that shows the explorer so."""
    notebook = nbformat.read(chapter, 4)
    for place, cell in reversed(list(enumerate(notebook.cells))):
        marks = SLIDE_MARK.finditer(cell.source)
        for position in filter(None, (mark["position"] for mark in marks)):
            code = f"from {__name__} import StillAt\n"
            code += f"StillAt({_OUTPUT_ABOVE}, {position!r})"
            metadata = notebook.cells[place - 1].metadata  # It has the alt text.
            added = nbformat.v4.new_code_cell(code, metadata=metadata)
            notebook.cells.insert(place, added)
    nbformat.write(notebook, chapter)


class StillAt:
    """The same explorer, with its still picture at another of its positions."""

    def __init__(self, explorer: object, position: str) -> None:
        if not isinstance(explorer, Explorer | DecisionBoard):
            raise ValueError(f"The slide at {position} needs an explorer above it.")
        frames = explorer._frames if isinstance(explorer, Explorer) else explorer.still
        known = [
            caption.removeprefix(f"{frames.control} = ").partition(":")[0]
            for caption in frames.captions
        ]
        if position not in known:
            raise ValueError(
                f"A slide asks for {frames.control} at {position}, but the explorer "
                f"stops at {', '.join(known)}."
            )
        self._repr_html_ = explorer._repr_html_
        self._frames = replace(frames, start=known.index(position))

    def _repr_png_(self) -> bytes:
        return render_still(self._frames)
