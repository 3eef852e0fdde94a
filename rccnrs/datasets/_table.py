"""A user's file: its rows of data, and its columns by name."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._base.text import listed, quoted
from .._base.types import Flags
from ._column import Column
from ._files import read_cells
from ._header import folded
from ._options import Options, as_list
from ._values import is_number

_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?")
_FEW_ROWS = 5


class Table:
    """``cells`` has a row for each line of data, indexed by its number in the file."""

    def __init__(self, path: Path, target: Hashable, options: Options) -> None:
        self.path, self.options = path, options
        cells, self._has_points = read_cells(path.expanduser(), target, options)
        # Files that were joined repeat their header.
        is_blank = _rows_equal_to(cells, [""] * cells.shape[1])
        is_header = _rows_equal_to(cells, list(cells.columns)) & (cells.shape[1] > 1)
        self.cells = cells[~(is_blank | is_header)][: options.get("nrows")]
        if self.cells.empty:
            raise ValueError(f"{path} has no row of data.")

    @property
    def names(self) -> list[Any]:
        """Without the rows' own names or numbers, as R and pandas write them."""
        row_names = ["Unnamed: 0", *self.named_in("index_col")]
        return [name for name in self.cells.columns if name not in row_names]

    def named_in(self, option: str) -> list[Any]:
        """The columns that one of pandas' options lists, by name or by place."""
        names, given = list(self.cells.columns), self.options.get(option)
        if callable(given):
            return list(filter(given, names))
        return [
            names[key]
            if key in range(len(names)) and not self.has(key)
            else self.find(key)
            for key in as_list(given)
        ]

    def has(self, name: Hashable) -> bool:
        return folded(name) in map(folded, self.cells.columns)

    def find(self, name: Hashable) -> Any:
        """The name as the file spells it, which may be in another letter case."""
        names = self.cells.columns
        found = names[names == name].tolist()
        found = found or [each for each in names if folded(each) == folded(name)]
        if len(found) > 1:
            raise ValueError(f"{self.path} has two columns named {quoted(name)}.")
        if not found:
            raise ValueError(
                f"{self.path} has no column {quoted(name)}. Its header has "
                f"{listed(map(quoted, names), 20)}."
            )
        return found[0]

    def __getitem__(self, name: Hashable) -> Column:
        cells = self.cells[self.find(name)].rename(name)
        return Column(cells, self.options, self._has_points)

    def keep_labelled(self, target: Hashable, drop_unlabeled: bool) -> None:
        """Refuse or drop the rows that have no class, and refuse units and totals."""
        classes = self[target].text()
        unlabeled = classes.isna()
        if unlabeled.all():
            raise ValueError(
                f"{self.path} has no row with a class in {quoted(target)}."
            )
        if unlabeled.any() and not drop_unlabeled:
            raise ValueError(
                f"Column {quoted(target)} has no class in {unlabeled.sum():,} of its "
                f"rows, first on line {unlabeled.idxmax()}. Fill them in, or pass "
                f"{self.options.spell('drop_unlabeled', True)}."
            )
        self.cells = self.cells[~unlabeled]
        if len(self.cells) > _FEW_ROWS:
            if not self.options.for_column("dtype", target):
                self._refuse_a_line_of_units(classes[~unlabeled])
            if "skipfooter" not in self.options.given:
                self._refuse_a_footer(classes[~unlabeled])

    def _refuse_a_line_of_units(self, classes: pd.Series) -> None:
        """Orange writes two such lines. No cell is a number, or is seen again."""
        head, rest = self.cells[:2].map(str), self.cells[2:]
        odd = classes[:2][~classes[:2].isin(classes[2:].unique())]
        first = [(n, cell.strip()) for n, cell in enumerate(head.iloc[0]) if cell]
        has_rare_classes = classes.nunique() > len(classes) / _FEW_ROWS + 2
        if (
            head.index[0] in odd
            and not has_rare_classes
            and not any(
                is_number(cell) or rest.iloc[:, n].astype(str).eq(cell).any()
                for n, cell in first
            )
        ):
            leave = self.options.spell("skiprows", [line - 1 for line in odd.index])
            raise ValueError(
                f"Only the first row, on line {odd.index[0]}, has the class "
                f"{quoted(odd.iloc[0])}. If it gives units or types, pass {leave}. If "
                f"it is a real row, pass {self.options.spell('dtype', classes.name)}."
            )

    def _refuse_a_footer(self, classes: pd.Series) -> None:
        last, sizes = classes.iloc[-1], classes[:-1].value_counts()
        signs = [
            cell
            for place, cell in enumerate(self.cells.iloc[-1])
            if _SUMMARY.fullmatch(folded(cell))
            and self.cells.iloc[:, place].eq(cell).sum() == 1
        ]
        is_cut_off = any(label.startswith(last) for label in sizes.index)
        # Where some classes are rare, one with a single row is no surprise.
        are_common = len(sizes) > 1 and sizes.min() >= _FEW_ROWS
        if last not in sizes and (is_cut_off or are_common):
            signs.insert(0, last)
        if signs:
            leave, keep = (self.options.spell("skipfooter", n) for n in (1, 0))
            raise ValueError(
                f"Only the last row, on line {classes.index[-1]}, has "
                f"{quoted(signs[0])}. If it is a total or a note, or was cut off, pass "
                f"{leave}. If it is a real row, pass {keep}."
            )


def _rows_equal_to(cells: pd.DataFrame, texts: list[Any]) -> Flags:
    """A column at a time, since the first rules out nearly every row."""
    rows = np.arange(len(cells))
    for place, text in enumerate(texts):
        values = cells.iloc[:, place].to_numpy()[rows]
        rows = rows[np.array([str(value).strip() == text for value in values], bool)]
    return np.isin(np.arange(len(cells)), rows)
