"""The user's cache, where things are made once, under a lock."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import platformdirs

from rungcheck_bridge.errors import BridgeError


def home() -> Path:
    """The cache folder."""
    chosen = os.environ.get("RUNGCHECK_HOME") or platformdirs.user_cache_dir("rungcheck")
    return Path(chosen).expanduser().absolute()


def announce(message: str) -> None:
    """Say that slow one-time work is starting."""
    print(f"rungcheck: {message}", file=sys.stderr, flush=True)


def is_made(folder: Path) -> bool:
    """Whether `made_once` has finished this folder."""
    return os.path.exists(folder / ".complete")  # noqa: PTH110  (an unreadable cache is not made)


def made_once(folder: Path, make: Callable[[Path], None]) -> Path:
    """Fill `folder` with `make`, unless that has been done. An unfinished attempt is discarded.

    The folder is made in place and marked last, since an installed toolchain cannot be moved.
    """
    if is_made(folder):
        return folder
    from filelock import FileLock, Timeout

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{folder}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            announce(f"waiting for another rungcheck to finish {folder}")
            lock.acquire()
        try:
            if not is_made(folder):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                make(folder)
                (folder / ".complete").touch()
        finally:
            lock.release()
    except OSError as error:
        raise unwritable(error) from None
    return folder


def unwritable(error: OSError) -> BridgeError:
    """The error for a cache that cannot be written."""
    return BridgeError(
        f"cannot write to the cache in {home()}: {error.strerror or error}; "
        "make room there, or set RUNGCHECK_HOME to a folder that you can write"
    )
