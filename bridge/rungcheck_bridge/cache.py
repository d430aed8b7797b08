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
    """Whether `made_once` has finished this folder, and its watched files are still whole."""
    try:
        lines = (folder / ".complete").read_text(encoding="utf-8").splitlines()
        sizes = (line.partition(" ") for line in lines)
        return all(os.stat(f"{folder}/{name}").st_size == int(size) for size, _, name in sizes)  # noqa: PTH116
    except (OSError, ValueError):
        return False


def made_once(folder: Path, make: Callable[[Path], None], watched: str | None = None) -> Path:
    """Fill `folder` with `make`, unless that has been done. An unfinished attempt is discarded.

    The folder is made in place and marked last, since an installed toolchain cannot be moved.
    It is made again if a file that matches `watched` changes size: Lean crashes on a cut one.
    """
    if is_made(folder):
        return folder
    # Only a first run takes the lock, so no other pays for its import.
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
                files = folder.rglob(watched) if watched else ()
                sizes = (f"{file.stat().st_size} {file.relative_to(folder)}\n" for file in files)
                (folder / ".complete").write_text("".join(sizes), encoding="utf-8")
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
