"""The lines of a result file: writing them, and noticing any that were changed."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from ...experiments._runner import Experiment

_ADVICE = "Nothing was changed. Restore the file, or choose another output."
_NUMBERS_CUT_SHORT = re.compile(rb"[0-9.,e-]*")


def as_csv(lines: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, line) for line in lines)
    return text.getvalue().encode()


def _cell(value: object) -> str:
    return str(round(value, 6) if isinstance(value, float) else value)


def count_complete(
    path: Path, content: bytes, experiment: Experiment
) -> tuple[int, int]:
    """How many trials the file holds in full, and the offset at which they end.

    What follows that offset will be overwritten, so every byte must be one of ours.
    """
    # A power cut can leave zeros where the last write should be.
    header, *lines = content.rstrip(b"\0").split(b"\n")
    if header + b"\n" != as_csv([experiment.columns]) or not lines:
        raise _edited(path, 1)
    *whole, torn = lines
    # The last opening is that of the line after the end, which must not exist.
    openings = [*_openings(experiment), None]
    names = experiment.columns[experiment.columns.index("classifier") + 1 :]

    results = []
    for number, (line, opening) in enumerate(zip(whole, openings, strict=False), 2):
        result = _read_result(line, opening, names)
        if result is None:
            raise _edited(path, number)
        results.append(result)
    if torn and not _could_begin(torn, openings[len(whole)]):
        raise _edited(path, len(whole) + 2)
    _refuse_rounded_columns(path, pd.DataFrame(results))

    done = len(whole) // len(experiment.classifiers)
    kept = [header, *whole[: done * len(experiment.classifiers)]]
    return done, sum(len(line) + 1 for line in kept)


def _openings(experiment: Experiment) -> Iterator[bytes]:
    """How each line starts, up to the comma after the classifier's name."""
    for trial in experiment.trials:
        for name in experiment.classifiers:
            yield as_csv([[*trial.values(), name, ""]]).rstrip(b"\n")


def _read_result(
    line: bytes, opening: bytes | None, names: list[str]
) -> dict[str, float] | None:
    """The numbers of a line, or None unless we would have written it just so."""
    if opening is None or not line.startswith(opening):
        return None
    cells = line.removeprefix(opening).decode(errors="replace").split(",")
    try:
        numbers = [int(cell) if cell.isdigit() else float(cell) for cell in cells]
        result = dict(zip(names, numbers, strict=True))
        # An accuracy that was rounded is no longer a whole number of hits.
        n_hits = round(result["accuracy"] * result["n_test"])
        result["accuracy"] = n_hits / result["n_test"]
    except (ValueError, ArithmeticError):
        return None
    return result if list(map(_cell, result.values())) == cells else None


def _could_begin(torn: bytes, opening: bytes | None) -> bool:
    if opening is None:
        return False
    if torn.startswith(opening):
        return bool(_NUMBERS_CUT_SHORT.fullmatch(torn.removeprefix(opening)))
    return opening.startswith(torn)


def _refuse_rounded_columns(path: Path, results: pd.DataFrame) -> None:
    """Other shares than accuracy cannot be checked one by one, but they can in bulk."""
    for name, column in results.drop(columns="accuracy", errors="ignore").items():
        shares = column[column % 1 != 0]
        if shares.nunique() >= 6 and (shares.round(4) == shares).all():
            raise ValueError(f"The column {name} of {path} was rounded. {_ADVICE}")


def _edited(path: Path, line_number: int) -> ValueError:
    return ValueError(
        f"Line {line_number} of {path} is not as these settings write it, so the file "
        f"was edited, or saved again by a spreadsheet. {_ADVICE}"
    )
