"""Reading the user's own table."""

from collections.abc import Hashable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, overload

import numpy as np
import pandas as pd

from .._base.matching import look_alikes, show_look_alikes
from .._base.text import quoted
from .._base.warn import warn_caller
from ._column import Column
from ._options import Options, as_list
from ._table import Table
from ._values import is_number

FilePath = str | PathLike[str]


@overload
def read_table(
    path: FilePath,
    target: None,
    *,
    drop_unlabeled: bool = ...,
    ignore: Any = ...,
    **options: Any,
) -> pd.DataFrame: ...


@overload
def read_table(
    path: FilePath,
    target: Hashable,
    *,
    drop_unlabeled: bool = ...,
    ignore: Any = ...,
    **options: Any,
) -> tuple[pd.DataFrame, pd.Series]: ...


def read_table(
    path: FilePath,
    target: Hashable,
    *,
    drop_unlabeled: bool = False,
    ignore: Any = (),
    **options: Any,
) -> Any:
    """Read a CSV, TSV, xlsx, Parquet or JSON lines file into attributes and classes.

    A title, another separator, decimal commas, percentages and the header's letter case
    need no option. An attribute becomes numbers, dates or categories, and a code with a
    leading zero stays as it was written. ``?`` and an empty cell are missing. Where a
    file could be read in two ways, it stops, and names the option that settles it.

    Parameters
    ----------
    path : path
        The file. A text file may be compressed. xlsx needs the ``excel`` extra, and
        Parquet the ``parquet`` one.
    target : str or None
        The name of the class column. None is for a file of rows to be predicted.
    drop_unlabeled : bool, default=False
        Whether to drop rows without a class, which are otherwise an error.
    ignore : str or list of str, default=()
        Columns to leave out, such as an ID. What they hold is not checked.
    **options
        Those of :func:`pandas.read_csv` or :func:`pandas.read_excel`, for instance
        ``skiprows``, ``decimal``, ``encoding``, ``na_values`` or ``sheet_name``. A
        column named in ``dtype`` or ``converters`` keeps the type that it is given.

    Returns
    -------
    X : DataFrame
        The attributes.
    y : Series
        The classes. With ``target=None``, only ``X`` is returned.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "pets.csv")
    ...     _ = path.write_text("id;size;kind\\n1;small;cat\\n2;large;dog\\n")
    ...     X, y = read_table(path, "kind", ignore="id")
    >>> X["size"].tolist(), y.tolist()
    (['small', 'large'], ['cat', 'dog'])
    """
    if not isinstance(path, str | PathLike):
        raise ValueError(f"path must name a file, and not be a {type(path).__name__}.")
    table = Table(Path(path), target, Options(options))
    if target is None:
        _refuse_a_row_as_header(table)
    elif not table.has(target):
        raise ValueError(
            f"The target column {target!r} is not among the columns of {path}: "
            f"{table.names[:20]}. If the file has no header, pass header=None."
        )
    else:
        table.keep_labelled(target, drop_unlabeled)

    left_out = [table.find(name) for name in as_list(ignore)]
    if target is not None and table.find(target) in left_out:
        raise ValueError(f"The target column {target!r} cannot be ignored.")
    left_out += [] if target is None else [table.find(target)]
    used = table.named_in("usecols") or table.names
    typed = _with_given_types(table)
    columns = {
        name: typed[name] if name in typed else table[name].attribute()
        for name in table.names
        if name in used and name not in left_out
    }
    X = pd.DataFrame(columns, table.cells.index).reset_index(drop=True)
    for name, column in X.items():
        if pd.api.types.infer_dtype(column) in ("string", "mixed", "mixed-integer"):
            X[name] = column.astype("category")
        _warn_of_slips(X[name])
    # Under the names that were asked for, whatever their letter case in the file.
    asked = filter(table.has, as_list(options.get("usecols")))
    X = X.rename(columns={table.find(n): n for n in asked if isinstance(n, str)})
    if target is None:
        return X
    y = typed.get(name := table.find(target))
    y = table[name].labels() if y is None else y
    return X, y.reset_index(drop=True).rename(
        target if isinstance(target, str) else name
    )


def _with_given_types(table: Table) -> dict[Hashable, pd.Series]:
    """The columns that ``dtype``, ``converters`` or ``parse_dates`` name."""

    def by_column(option: str) -> dict[Hashable, Any]:
        given = table.options.get(option, {})
        if not isinstance(given, Mapping):
            return dict.fromkeys(table.names, given)
        return dict(zip(table.named_in(option), given.values(), strict=True))

    return (
        {name: table[name].dates() for name in table.named_in("parse_dates")}
        | {name: _as_type(table[name], t) for name, t in by_column("dtype").items()}
        | {n: table[n].cells.map(f) for n, f in by_column("converters").items()}
    )


def _as_type(column: Column, dtype: Any) -> pd.Series:
    categories = getattr(dtype, "categories", None)
    kind = pd.api.types.pandas_dtype(
        dtype if categories is None else categories.dtype
    ).kind
    if dtype in (str, "str"):
        return column.text()  # Before pandas 3, astype would make a gap the text "nan".
    read = {"b": column.attribute, "M": column.dates, "O": column.text}
    return read.get(kind, column.numbers)().astype(dtype)


def _refuse_a_row_as_header(table: Table) -> None:
    """With no target to find it by, the header might be the first row of data."""
    if {"header", "names"}.isdisjoint(table.options.given):
        are_values = [
            (is_number(name) and not name.isdecimal()) or cells.eq(name).any()
            for name, cells in table.cells.items()
        ]
        if np.mean(are_values) > 0.5:
            raise ValueError(
                f"The first line of {table.path} looks like data. If the file has no "
                "header, pass header=None, and otherwise header=0."
            )


def _warn_of_slips(column: pd.Series) -> None:
    distinct = column.dropna().drop_duplicates()
    is_text = isinstance(column.dtype, pd.CategoricalDtype)
    are_serial = column.dtype.kind in "iu" and np.ptp(distinct) < 2 * len(distinct)
    if len(distinct) == len(column) >= 10 and (is_text or are_serial):
        warn_caller(
            f"Column {quoted(column.name)} looks like an ID: every row has its own "
            "value. If it is one, pass it as ignore=."
        )
    if is_text and (alike := look_alikes(distinct)):
        warn_caller(
            f"Column {quoted(column.name)} has categories that differ only in letter "
            f"case, or in ways that are hard to see: {show_look_alikes(alike)}. They "
            "are kept apart. If they are the same, merge them with .replace()."
        )
