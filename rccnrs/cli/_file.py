"""Opening the file of predictions as the command's flags say."""

import re
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from ..datasets._options import Options
from ..datasets._table import Table

_SLOW_TO_READ = 5_000_000  # Bytes.
# The reader's options whose flags are not just their own names.
_FLAGS = {
    "dtype": "--as-written",
    "index_col": "--row-names",
    "skiprows": "--skip-lines",
}
_AS_IN_PANDAS = "encoding sep decimal thousands skipfooter sheet_name na_values"


def open_table(flags: Namespace, anchor: str | None) -> Table:
    """``anchor`` is a column's name, by which the header is found."""
    given = {name: getattr(flags, name) for name in _AS_IN_PANDAS.split()}
    given["skiprows"] = [*range(flags.skiprows), *(n - 1 for n in flags.skip_lines)]
    given["index_col"] = 0 if flags.row_names else None
    given["dtype"] = dict.fromkeys(flags.as_written, str)
    given = {name: value for name, value in given.items() if value is not None}
    if not flags.quiet and flags.file.stat().st_size > _SLOW_TO_READ:
        print(f"Reading {flags.file} ...", file=sys.stderr)
    return Table(flags.file, anchor, Options(given, _as_flag))


def _as_flag(name: str, value: Any) -> str:
    flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
    if name in ("index_col", "drop_unlabeled"):
        return flag
    if name == "skiprows":
        value = [line + 1 for line in value]
    return to_paste(flag, value if isinstance(value, list) else [value])


def to_paste(flag: str, values: Iterable[Any]) -> str:
    def word(text: str) -> str:
        if re.fullmatch(r"\.?\w[\w.-]*", text, re.ASCII):
            return text
        # cmd knows only double quotes, in which a Unix shell would expand these.
        is_risky = sys.platform != "win32" and re.search(r'[$`"!\\]', text)
        return shlex.quote(text) if is_risky else f'"{text}"'

    return " ".join([flag, *(word(str(value)) for value in values)])
