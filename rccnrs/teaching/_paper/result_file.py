"""A result file that survives being killed: a CSV, with its settings beside it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from ..._base.files import write_whole
from ...experiments._runner import Experiment
from .result_lines import as_csv, count_complete

FORMAT_VERSION = 1


def run_into(
    path: Path,
    experiment: Experiment,
    settings: Mapping[str, Any],
    n_jobs: int | None,
    progress: bool,
) -> pd.DataFrame:
    """Add to ``path`` every trial that it does not yet hold, and return them all."""
    if path.suffix.lower() != ".csv":
        raise ValueError(f"Results are written as CSV, so {path} must end in .csv.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with _only_this_run(path):
        settings = {"format": FORMAT_VERSION, **settings}
        _complete(path, experiment, settings, n_jobs, progress)
        return pd.read_csv(path)


@contextmanager
def _only_this_run(path: Path) -> Iterator[None]:
    lock = FileLock(f"{path.resolve()}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(
            f"Another run is writing to {path}. Wait for it to end, or choose another "
            "output."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _complete(
    path: Path,
    experiment: Experiment,
    settings: Mapping[str, Any],
    n_jobs: int | None,
    progress: bool,
) -> None:
    header = as_csv([experiment.columns])
    content = path.read_bytes() if path.exists() else b""
    holds_no_result = header.startswith(content)
    if holds_no_result:
        _check_is_not_anothers(_settings_path(path))
        done, offset = 0, len(header)
    else:
        _check_settings(path, settings)
        done, offset = count_complete(path, content, experiment)

    batches = experiment.batches(n_jobs, progress, done)
    # Nothing is written before the first result, so a run that fails claims no file.
    first = next(batches, None)
    if first is None:
        return
    if holds_no_result:
        write_whole(_settings_path(path), json.dumps(settings, indent=1).encode())
        write_whole(path, header)
    with path.open("r+b") as file:
        file.seek(offset)
        file.truncate()
        for batch in chain([first], batches):
            file.write(as_csv(line.values() for line in batch))
            file.flush()


def _settings_path(path: Path) -> Path:
    return path.with_suffix(".settings.json")


def _check_is_not_anothers(record: Path) -> None:
    if record.exists() and not record.read_bytes().startswith(b'{\n "format": '):
        raise ValueError(
            f"The settings would overwrite {record}, which rccnrs did not write. "
            "Choose another output."
        )


def _check_settings(path: Path, settings: Mapping[str, Any]) -> None:
    record = _settings_path(path)
    remedy = "Restore that file or choose another output."
    if not record.exists():
        raise ValueError(
            f"{path} exists, but {record.name}, which says how it was made, does not. "
            f"{remedy}"
        )
    try:
        stored = json.loads(record.read_bytes())
    except ValueError:
        stored = None
    if not isinstance(stored, dict) or "format" not in stored:
        raise ValueError(
            f"{record}, which says how {path.name} was made, is empty or damaged. "
            f"{remedy}"
        )
    stored = {"conflicts": "exclude"} | stored  # Files from before 2.0.0 do not say.
    changes = [
        f"{name} was {stored.get(name)} and is now {value}"
        for name, value in settings.items()
        if stored.get(name) != value
    ]
    if changes:
        raise ValueError(
            f"{path} holds results from other settings: {'; '.join(changes)}. "
            "Use those settings to resume it, or choose another output."
        )
