"""A result file that survives being killed: a CSV, with its settings beside it."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._runner import Experiment

FORMAT_VERSION = 1


def run_into(
    path: Path,
    experiment: Experiment,
    settings: Mapping[str, Any],
    n_jobs: int | None,
    progress: bool,
) -> None:
    """Add to ``path`` every trial of ``experiment`` that it does not yet hold."""
    if path.suffix.lower() != ".csv":
        raise ValueError(f"Results are written as CSV, so {path} must end in .csv.")
    _claim(path, {"format": FORMAT_VERSION, **settings})
    path.touch()
    # Lines go at their own offset, never "at the end": should two runs share the
    # file, they write the same bytes to the same places.
    with path.open("r+b") as file:
        done, offset = _count_complete(path, file.read(), experiment)
        file.seek(offset)
        if offset == 0:
            file.write(_as_csv([experiment.columns]))
        for batch in experiment.batches(n_jobs, progress, done):
            file.write(_as_csv(line.values() for line in batch))
            file.flush()
        file.truncate()


def _as_csv(lines: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [round(cell, 6) if isinstance(cell, float) else cell for cell in line]
        for line in lines
    )
    return text.getvalue().encode()


def _claim(path: Path, settings: Mapping[str, Any]) -> None:
    """Record the settings for a new file, or insist on the same for an old one."""
    record = path.with_suffix(".settings.json")
    if not path.exists() or path.stat().st_size == 0:
        path.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(settings, indent=1), encoding="utf-8")
        return
    if not record.exists():
        raise ValueError(
            f"{path} exists, but {record.name}, which says how it was made, does not. "
            "Restore that file or choose another output."
        )
    stored = json.loads(record.read_text(encoding="utf-8"))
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


def _count_complete(
    path: Path, content: bytes, experiment: Experiment
) -> tuple[int, int]:
    """How many trials the file holds in full, and the offset at which they end."""
    *lines, _torn = content.split(b"\n")
    openings = [_as_csv([experiment.columns])[:-1]] + [
        _as_csv([[*trial.values(), name, ""]])[:-1]
        for trial in experiment.trials
        for name in experiment.classifiers
    ]
    for number, line in enumerate(lines):
        if number >= len(openings) or not line.startswith(openings[number]):
            raise ValueError(
                f"Line {number + 1} of {path} is not the one that these settings "
                "write there, so the file was edited. Choose another output."
            )
    if not lines:
        return 0, 0
    done = (len(lines) - 1) // len(experiment.classifiers)
    kept = lines[: 1 + done * len(experiment.classifiers)]
    return done, sum(len(line) + 1 for line in kept)
