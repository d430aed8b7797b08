"""What a policy was trained on, from a training set's metadata alone."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from rungcheck.model.errors import InputError
from rungcheck.model.finding import AXES, Axis
from rungcheck.readers.listing import read_listing

_METADATA = ("tasks.jsonl", "tasks.parquet", "episodes.jsonl", "data.json")


def read_training(path: Path) -> dict[Axis, set[str]]:
    """The names on each axis, from one listing or from every dataset beneath a folder."""
    files = list(_metadata_in(path)) if path.is_dir() else [path]
    if not files:
        raise InputError(
            f"{path} holds no training metadata (LeRobot's meta/tasks.jsonl or meta/tasks.parquet, "
            "or Unitree's data.json); name a dataset's folder, a table or a plain list"
        )
    found: defaultdict[Axis, set[str]] = defaultdict(set)
    for file in files:
        listing = read_listing(file)
        for axis in AXES:
            for column in listing.get(axis, ()):
                found[axis].update(name for cell in set(column) for name in _names_in(cell))
    if not any(found.values()):
        raise InputError(f"{path} names no training task, trajectory, object or scene")
    return {axis: names for axis, names in found.items() if names}


def _metadata_in(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    visited = set()
    for here, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        real = os.path.realpath(here)
        held = [Path(here, name) for name in _METADATA if name in files]
        # Frames and videos lie beside an episode's or a dataset's metadata, and are never walked.
        if real in visited:
            folders.clear()
            continue
        if "data.json" in files:
            folders[:] = [name for name in folders if name not in ("colors", "depths", "audios")]
        elif "meta" in folders:
            folders[:] = [name for name in folders if name not in ("data", "videos", "images")]
        folders.sort()
        visited.add(real)
        yield from held


def _names_in(cell: str) -> list[str]:
    """A cell's name, or the names in its list, as a LeRobot episode has."""
    if cell.startswith("["):
        with suppress(ValueError, RecursionError):
            return [str(name) for name in json.loads(cell) if name]
    return [cell] if cell else []
