"""Loading a package's public names on first use."""

from typing import Any

import lazy_loader


def public_names(package: str, file: str) -> tuple[Any, Any, list[str]]:
    """``__getattr__``, ``__dir__`` and ``__all__`` for the names in ``__init__.pyi``.

    Each is loaded on first use, so that a kappa costs no numba, report or Matplotlib.
    """
    load, list_names, names = lazy_loader.attach_stub(package, file)

    def look_up(name: str) -> Any:
        try:
            return load(name)
        except AttributeError as error:
            if name not in names:
                raise
            # Python would take it to mean "no such name", and hide the real cause.
            raise ImportError(f"{package}.{name} failed to load: {error}") from error

    return look_up, list_names, names
