"""Reading the user's own table."""

import csv
import io
import warnings
from collections.abc import Hashable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from .._base.limits import MAX_NOMINAL_INTEGERS

_MISSING = ["", "?"]
_NUMBER_WITH_COMMA = r"[-+]?\d[\d.,]*"
_LAYOUT_ADVICE = (
    "If a title or notes stand above the header, pass skiprows= their number of "
    'lines. If the separator was misread, pass sep=, such as sep=";".'
)
_FEWEST_ROWS_FOR_ID = 10


def read_table(
    path: str | PathLike[str],
    target: Hashable,
    *,
    drop_unlabeled: bool = False,
    **options: Any,
) -> tuple[pd.DataFrame, pd.Series]:
    """Read a CSV, TSV or xlsx file into attributes and classes.

    Spaces around values and empty rows are dropped. ``?`` and an empty cell are
    missing, while ``NA`` and ``None`` are ordinary categories. Text columns become
    categoricals. It warns of a column that looks like an ID, and of categories that
    differ only in letter case.

    Parameters
    ----------
    path : path
        The file. xlsx needs the ``excel`` extra.
    target : str
        The name of the class column.
    drop_unlabeled : bool
        Whether to drop rows without a class, which are otherwise an error.
    **options
        Passed to :func:`pandas.read_csv` or :func:`pandas.read_excel`, for instance
        ``skiprows``, ``decimal``, ``encoding``, ``na_values`` or ``sheet_name``.
    """
    table = _parse(Path(path), options).rename(columns=_strip)
    if target not in table.columns:
        raise ValueError(
            f"The target column {target!r} is not among the columns of {path}: "
            f"{list(table.columns[:20])}. Pass one of them as target. {_LAYOUT_ADVICE}"
        )
    if len(twice := table.columns[table.columns.duplicated()]):
        raise ValueError(f"{path} has two columns named {twice[0]!r}. Rename one.")
    table = table.apply(_blank_out).dropna(how="all")
    unnamed = table.columns.astype(str).str.startswith("Unnamed: ")
    table = table.loc[:, ~(unnamed & table.isna().all())]
    table = _keep_labelled(table, target, drop_unlabeled).reset_index(drop=True)

    fixed = options.get("dtype", {})
    for name, column in table.items():
        if isinstance(fixed, Mapping) and name not in fixed:
            table[name] = column = _infer_type(column)
        _warn_of_slips(column)
    X = table.drop(columns=[target])
    text = X.select_dtypes(exclude=["number", "bool", "datetime"]).columns
    return X.astype(dict.fromkeys(text, "category")), table[target]


def _parse(path: Path, options: dict[str, Any]) -> pd.DataFrame:
    options = {"keep_default_na": False, "na_values": _MISSING, **options}
    if path.suffix.lower() == ".xlsx":
        return pd.read_excel(path, **options)
    try:
        text = path.read_text(encoding=options.pop("encoding", "utf-8-sig"))
    except UnicodeError as error:
        raise ValueError(
            f"{path} is in another encoding ({error}). Pass the one that it was saved "
            'in, such as encoding="cp1252", "gb18030" or "utf-16".'
        ) from None
    if not text.strip():
        raise ValueError(f"{path} is empty.")
    # pandas finds the separator in the first line, so that must not be a blank one.
    lines = io.StringIO(text if "skiprows" in options else text.lstrip("\n"))
    defaults = {
        "sep": "\t" if path.suffix.lower() == ".tsv" else None,
        "engine": "python",
        "skipinitialspace": True,
        "index_col": False,
    }
    try:
        # pandas only warns when it drops the cells that overrun the header.
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            return pd.read_csv(lines, **defaults | options)
    except (pd.errors.ParserError, pd.errors.ParserWarning, csv.Error) as error:
        raise ValueError(
            f"The lines of {path} do not form one table ({error}). {_LAYOUT_ADVICE}"
        ) from None


def _strip(value: Any) -> Any:
    return value.strip() if isinstance(value, str) else value


def _blank_out(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    stripped = column.map(_strip)
    return stripped.mask(stripped.isin(_MISSING))


def _keep_labelled(table: pd.DataFrame, target: Hashable, drop: bool) -> pd.DataFrame:
    unlabeled = table[target].isna()
    if unlabeled.all():
        raise ValueError(f"The file has no row with a value in {target!r}.")
    if unlabeled.any() and not drop:
        raise ValueError(
            f"{unlabeled.sum()} rows have a missing label in {target!r}; the first is "
            f"row {unlabeled.argmax() + 1} of the data. Fill them in, or pass "
            "drop_unlabeled=True."
        )
    if (repeats := table.eq(list(table.columns)).all(axis=1)).any():
        raise ValueError(
            f"Row {repeats.argmax() + 1} of the data repeats the header. Delete it, or "
            "pass its line in skiprows=[...]."
        )
    return table[~unlabeled]


def _infer_type(column: pd.Series) -> pd.Series:
    """The type that pandas would have found without the spaces and empty rows."""
    column = column.infer_objects()
    if pd.api.types.infer_dtype(column) in ("string", "mixed", "mixed-integer"):
        numbers = pd.to_numeric(column, errors="coerce")
        if len(words := column[numbers.isna()].dropna().astype(str)):
            _refuse_disguised_numbers(column.name, words, numbers)
            return column
        column = numbers
    whole = (
        column.dtype.kind == "f" and ((column % 1 == 0) & (column.abs() < 2**53)).all()
    )
    return column.astype("int64") if whole else column


def _refuse_disguised_numbers(
    name: Hashable, words: pd.Series, numbers: pd.Series
) -> None:
    as_text = f"If they are categories, pass dtype={{{name!r}: str}}."
    with_comma = words[
        words.str.fullmatch(_NUMBER_WITH_COMMA) & words.str.contains(",")
    ]
    if len(with_comma) > len(words) / 2:
        raise ValueError(
            f"Column {name!r} holds numbers with a comma, such as "
            f'{with_comma.iloc[0]!r}. Pass decimal="," for a decimal comma, or '
            f'thousands=",". {as_text}'
        )
    measured = numbers.nunique() > MAX_NOMINAL_INTEGERS or (numbers % 1 > 0).any()
    if measured and numbers.nunique() > words.nunique():
        strays = words.unique()[:5].tolist()
        raise ValueError(
            f"Column {name!r} holds numbers, but also {strays}. If those mean missing, "
            f"pass na_values={[*_MISSING, *strays]}. {as_text}"
        )


def _warn_of_slips(column: pd.Series) -> None:
    if column.dtype.kind == "f":
        return
    distinct = pd.Series(column.dropna().unique())
    if len(column) >= _FEWEST_ROWS_FOR_ID and len(distinct) > 0.95 * len(column):
        warnings.warn(
            f"Column {column.name!r} looks like an ID: nearly every row has its own "
            "value. If it is one, drop it before fitting.",
            stacklevel=3,
        )
    spellings = distinct.astype(str)
    if len(alike := spellings[spellings.str.casefold().duplicated(keep=False)]):
        warnings.warn(
            f"Column {column.name!r} has categories that differ only in letter case: "
            f"{sorted(alike, key=str.casefold)[:6]}. They are kept apart; if they are "
            "the same, merge them with .str.lower().",
            stacklevel=3,
        )
