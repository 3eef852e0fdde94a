"""The models that ``--scores`` names, read from their columns.

A model is one column, or else a column for each class. Those have one *template*, with
{} where the class stands, and ``net`` is short for ``net_{}``.
"""

import re
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

import pandas as pd

from .._base.columns import grades_of
from .._base.matching import look_alikes, show_look_alikes
from .._base.probabilities import add_up_to_one, are_probabilities
from .._base.text import listed, quoted
from ..datasets._header import folded
from ..datasets._table import Table
from ..datasets._values import is_number
from ._file import to_paste

_MOST_SPELLINGS = 6  # Of two classes, in a column of labels.


class Columns:
    """Models of one column each. ``free`` are the columns that no other flag names."""

    def __init__(self, table: Table, free: list[str]) -> None:
        self.table, self.free = table, free

    def named(self, names: list[str] | None) -> dict[str, Any]:
        if not names and len(self.free) != 1:
            raise ValueError(self._ask_for_names())
        chosen = [each for name in names or self.free for each in self._meant_by(name)]
        chosen = self._with_classes_joined(chosen)
        titles = [self._title(name) for name in chosen]
        return {
            title if titles.count(title) == 1 else name: self._read(name)
            for title, name in zip(titles, chosen, strict=True)
        }

    def _ask_for_names(self) -> str:
        if not self.free:
            return f"{self.table.path} has no column left that could be a model."
        usable, faults = [], {}
        for name in self._with_classes_joined(self.free):
            try:
                self._read(name)
            except ValueError as fault:
                faults[quoted(name)] = fault
            else:
                stem = name.removesuffix("_{}")
                usable.append(name if self.table.has(stem) else stem)
        columns = listed(map(quoted, self.free), 50)
        opening = f"Name the models with --scores. The columns are {columns}."
        if not usable:
            return f"{opening} None can be a model. {next(iter(faults.values()))}"
        unfit = f" No model can be read from {listed(faults)}." if faults else ""
        return (
            f"{opening}{unfit} Take any inputs and IDs out of this line, and add it: "
            f"{to_paste('--scores', usable)}"
        )

    def _meant_by(self, name: str) -> list[str]:
        if self.table.has(name):
            return [name]
        found = [each for each in self.free if fnmatchcase(folded(each), folded(name))]
        return found or [self.table.find(name)]  # That refuses it.

    def _with_classes_joined(self, names: list[str]) -> list[str]:
        return list({self.table.find(name): name for name in names}.values())

    def _title(self, name: str) -> str:
        if self.table.has(name):
            return name
        return re.sub(r"[\W_]*\{\}[\W_]*", " ", name).strip() or "model"

    def _read(self, name: str) -> Any:
        raise NotImplementedError


class Marks(Columns):
    """A mark is a number, true or false, or one of the ``grades``."""

    def __init__(self, table: Table, grades: list[str] | None, free: list[str]) -> None:
        super().__init__(table, free)
        self.grades = grades

    def _read(self, name: str) -> Any:
        column = self.table[name]
        if self.grades is None and any(map(is_number, column.texts)):
            return complete(column.numbers())
        marks = complete(column.labels(as_text=bool(self.grades)))
        if self.grades is None and (marks.dtype == bool or grades_of(marks)):
            return marks
        if not (is_grade := marks.isin(self.grades or [])).all():
            raise ValueError(
                f"Column {quoted(name)} has {quoted(marks[~is_grade].iloc[0])} on line "
                f"{is_grade.idxmin()}, which is no number. If the marks are grades, "
                "list them all, the worst first, as in --grades I P C."
            )
        return marks.astype(pd.CategoricalDtype(self.grades, ordered=True))


class Models(Columns):
    """With two classes, a model becomes one column that is higher for ``positive``."""

    def __init__(
        self, table: Table, classes: list[Any], positive: Any, free: list[str]
    ) -> None:
        super().__init__(table, free)
        self.classes, self.positive = classes, positive

    # From names to columns and templates.

    def _meant_by(self, name: str) -> list[str]:
        template = name if "{}" in name else f"{name}_{{}}"
        is_set = any(map(self.table.has, self._columns_of(template).values()))
        return (
            [template]
            if is_set and not self.table.has(name)
            else super()._meant_by(name)
        )

    def _columns_of(self, template: str) -> dict[Any, str]:
        return {label: template.replace("{}", str(label)) for label in self.classes}

    def _with_classes_joined(self, names: list[str]) -> list[str]:
        """Columns that add up to 1 over the classes are one model, however named."""
        by_column = {self._spelt(name): name for name in names}
        word = re.escape(str(self.classes[0]))
        for name in names:
            template = re.sub(f"(?i)(.*){word}", r"\1{}", name, count=1)
            own = list(map(self._spelt, self._columns_of(template).values()))
            if template == name or not set(own) <= set(by_column):
                continue
            with suppress(ValueError):
                if _are_shares(shares := self._by_class(template)):
                    by_column[own[0]] = template
                    for label in shares.columns[1:]:
                        by_column.pop(
                            self._spelt(template.replace("{}", str(label))), 0
                        )
        return list(dict.fromkeys(by_column.values()))

    def _spelt(self, name: str) -> str:
        return str(self.table.find(name)) if self.table.has(name) else name

    # From columns to predictions.

    def _read(self, name: str) -> Any:
        if not self.table.has(name):
            return self._read_template(name)
        column = self.table[name]
        if len(self.classes) > 2 or len(column.texts) <= _MOST_SPELLINGS:
            labels = complete(column.labels(as_text=isinstance(self.classes[0], str)))
            if self._are_labels(labels):
                is_two = len(self.classes) == 2
                return labels.eq(self.positive).astype(int) if is_two else labels
        return complete(column.numbers())

    def _are_labels(self, labels: pd.Series) -> bool:
        """With many classes they must be, and may include some that no row has."""
        name, is_class = quoted(labels.name), labels.isin(self.classes)
        spellings = look_alikes([*self.classes, *labels[~is_class].unique()])
        if alike := [each for each in spellings if not set(each) <= set(self.classes)]:
            raise ValueError(
                f"Column {name} spells a class in another way than the truth does: "
                f"{show_look_alikes(alike)}. Write them alike."
            )
        if len(self.classes) == 2:
            is_faulty = isinstance(self.classes[0], str) and 0 < is_class.mean() < 1
        else:
            is_faulty = is_class.mean() < 0.5
        if is_faulty:
            raise ValueError(
                f"Column {name} has {quoted(labels[~is_class].iloc[0])} on line "
                f"{is_class.idxmin()}, which is none of the {len(self.classes):,} true "
                "classes. A model gives a class, or else a probability for each: name "
                "the columns net_cat and net_dog together, as --scores net."
            )
        return len(self.classes) > 2 or bool(is_class.all())

    def _read_template(self, template: str) -> Any:
        table = self._by_class(template)
        are_shares = are_probabilities(table.to_numpy())
        if are_shares and not (is_whole := add_up_to_one(table.to_numpy())).all():
            raise ValueError(
                f"The columns {template} must add up to 1, but on line "
                f"{table.index[is_whole.argmin()]} they do not."
            )
        if len(self.classes) == 2:
            (negative,) = set(self.classes) - {self.positive}
            own = table[self.positive]
            return own if are_shares else own - table[negative]  # Of two logits.
        if not are_shares:
            raise ValueError(
                f"The columns {template} must hold probabilities. If they are logits, "
                "apply softmax to each row."
            )
        return table

    def _by_class(self, template: str) -> pd.DataFrame:
        """With a model's columns for classes that no row has, if its sums need them."""
        columns = self._columns_of(template)
        table = {c: complete(self.table[name].numbers()) for c, name in columns.items()}
        pattern = re.escape(template).replace(r"\{\}", "(.+)")
        others, taken = {}, set(map(self._spelt, columns.values()))
        for name in self.free:
            if name not in taken and (found := re.fullmatch(f"(?i){pattern}", name)):
                with suppress(ValueError):
                    numbers = complete(self.table[name].numbers())
                    if are_probabilities(numbers.to_numpy()):
                        others[type(self.classes[0])(found[1])] = numbers
        tables = [pd.DataFrame(table), pd.DataFrame(table | others)]
        return min(tables, key=lambda each: (each.sum(axis=1) - 1).abs().mean())


def _are_shares(table: pd.DataFrame) -> bool:
    """On most rows, so that a faulty row is refused later by its line."""
    cells = table.to_numpy(dtype=float)
    return are_probabilities(cells) and bool(add_up_to_one(cells).mean() > 0.5)


def complete(column: pd.Series) -> pd.Series:
    if (gaps := column.isna()).any():
        raise ValueError(
            f"Column {quoted(column.name)} has no value in {gaps.sum():,} of its rows, "
            f"first on line {gaps.idxmax()}. Fill them in."
        )
    return column
