"""A progress bar that appears only once the work has proved to be long."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
_PATIENCE_IN_SECONDS = 1


def with_progress(items: Sequence[Item], unit: str, *, show: bool) -> Iterable[Item]:
    return tqdm(items, unit=unit, disable=not show, delay=_PATIENCE_IN_SECONDS)
