"""Keeping functions that passed in JupyterLab, with all that they use.

That may be a helper from another cell, or the chapter's imports and data, so their text
would not be enough. A web page never comes here.
"""

import io
import linecache
import marshal
import pickle
import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

from .showing import remember_source

FOLDER = Path(__file__).with_name("passed")
_CACHED_FUNCTION = type(lru_cache(print))


def path_of(chapter: int) -> Path:
    # One Python cannot run the compiled code of another.
    return FOLDER / f"{chapter:02}.{sys.implementation.cache_tag}.pickle"


def save(chapter: int, functions: dict[str, Callable[..., Any]]) -> None:
    import cloudpickle

    sources = {}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            # cloudpickle would drop the cell's name, and an error could quote no line.
            if isinstance(thing, CodeType):
                cell = thing.co_filename
                sources[cell] = "".join(linecache.getlines(cell))
                return marshal.loads, (marshal.dumps(thing),)
            # It would be kept by its name, which the next kernel does not know.
            if isinstance(thing, _CACHED_FUNCTION) and thing.__module__ == "__main__":
                return lru_cache, (thing.__wrapped__,)
            return super().reducer_override(thing)

    Pickler(packed := io.BytesIO()).dump(functions)
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / ".gitignore").write_text("*\n", "utf-8")
    draft = path_of(chapter).with_suffix(".draft")
    draft.write_bytes(pickle.dumps((sources, packed.getvalue())))
    draft.replace(path_of(chapter))


def load(chapter: int, notebook: str) -> dict[str, Callable[..., Any]]:
    sources, packed = pickle.loads(path_of(chapter).read_bytes())
    for cell, source in sources.items():
        remember_source(cell, source, f"a cell of {notebook}")
    return dict(pickle.loads(packed))
