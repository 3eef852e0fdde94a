"""How a file is to be read, and how a message tells the user to change that."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any


def as_argument(name: str, value: Any) -> str:
    if name == "dtype":
        return f"dtype={{{value!r}: str}}"
    return f"{name}={value!r}"


@dataclass(frozen=True)
class Options:
    """``given`` has pandas' names, and ``spell`` words one as its user would type it.

    In a message, the value of ``dtype`` is a column that is to stay as it was written.
    """

    given: dict[str, Any] = field(default_factory=dict)
    spell: Callable[[str, Any], str] = as_argument

    def get(self, name: str, default: Any = None) -> Any:
        value = self.given.get(name)
        return default if value is None else value

    def skipped_lines(self, n_lines: int) -> set[int]:
        """Counted from 0, as pandas does."""
        skipped = self.get("skiprows", 0)
        if callable(skipped):
            return set(filter(skipped, range(n_lines)))
        return set(range(skipped) if isinstance(skipped, int) else skipped)

    def for_column(self, name: str, column: Hashable) -> Any:
        """An option that may be given once for all, or for each column by its name."""
        value = self.given.get(name)
        if not isinstance(value, Mapping):
            return value
        return {str(key).strip(): each for key, each in value.items()}.get(str(column))


def as_list(names: Any) -> list[Any]:
    if names is None or isinstance(names, bool):
        return []
    is_several = isinstance(names, Collection) and not isinstance(names, str)
    return list(names) if is_several else [names]
