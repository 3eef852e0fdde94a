"""Writing a file or a folder whole, or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from zlib import crc32

DRAFT_PREFIX = ".rccnrs-draft-"


@contextmanager
def drafting(target: Path, outdated: Iterable[Path] = ()) -> Iterator[Path]:
    """Where to make a file or a folder, which becomes ``target`` if all goes well.

    It lies on the same disk, so the last step is a rename, which needs no space. A
    folder that exists keeps all that it holds, except what is ``outdated``.
    """
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # A pipe or a device, which must not be replaced.
        return
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{target} is read-only. Choose another name.")
    target = target.resolve()
    home = target if target.is_dir() else target.parent
    prefix = f"{DRAFT_PREFIX}{crc32(bytes(Path(target.name))):x}-"
    for left_by_a_killed_run in home.glob(f"{prefix}*"):
        _remove(left_by_a_killed_run)
    draft = home / f"{prefix}{secrets.token_hex(4)}"
    try:
        yield draft
        if target.is_dir() and draft.is_dir():
            _fill(target, draft, outdated)
        else:
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        if error.errno is None or DRAFT_PREFIX not in str(error.filename or draft):
            raise
        # The user has never heard of the draft.
        raise OSError(error.errno, error.strerror, str(target)) from error
    finally:
        _remove(draft)


def write_whole(path: Path, content: bytes) -> None:
    with drafting(path) as draft:
        draft.write_bytes(content)


def _fill(folder: Path, draft: Path, outdated: Iterable[Path]) -> None:
    """Move the draft's parts in, and undo every move if one fails or is interrupted.

    The folder itself stays, since it may be somebody's working directory.
    """
    moves = [(part, folder / part.name) for part in draft.iterdir()]
    # What is outdated goes into the draft, and is deleted with it.
    moves[:0] = [
        (old, draft / f"{DRAFT_PREFIX}{old.name}")
        for old in outdated
        if not old.name.startswith(DRAFT_PREFIX)
    ]
    begun = []
    try:
        for source, place in moves:
            if place.exists():
                raise FileExistsError(f"{place} is in the way. Nothing was written.")
            begun.append((source, place))
            source.replace(place)
    except BaseException:
        for source, place in reversed(begun):
            if place.exists():
                shutil.move(place, source)
        raise


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
