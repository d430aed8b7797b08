"""Recognising each source by its content, and handing it to the module of its format."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from rungcheck.model.errors import InputError, listed
from rungcheck.readers.content import kind_of
from rungcheck.readers.found import NotResultsError, Offer, Options, Part, refusal
from rungcheck.readers.text import json_values

# These producers keep part of each result in its path, so their files are read together.
_BY_PATH = {
    "robotwin": re.compile(r"_result(_\w+)?\.txt"),
    "simpler": re.compile(r"(success|failure)_obj_.+\.mp4"),
    "roboarena": re.compile(r"metadata\.yaml"),
}
_SUFFIXES = ".csv .tsv .txt .log .out .md .xlsx .parquet .json .jsonl .ndjson"

Reader = Callable[[], list[Offer]]


def offers_of(sources: Sequence[object], options: Options) -> list[Offer]:
    """Every policy in every source."""
    offers = []
    seen: set[str] = set()
    for number, source in enumerate(sources, 1):
        if not isinstance(source, str | os.PathLike):
            label = "the data frame" if len(sources) == 1 else f"data frame {number}"
            offers += _format("tables").frame_offers(source, label, options)
            continue
        path = Path(source)
        try:
            folder = path.is_dir()
            # A link such as `latest` shows the same files again, and they count once.
            real = {os.path.realpath(file): file for file in (_files(path) if folder else [path])}
            if again := seen & real.keys():
                raise refusal(real[min(again)], None, "is given twice; give each file once")
            seen.update(real)
            files = list(real.values())
            found = _by_path(path, files, options)
            if not found:
                found = _folder(path, files, options) if folder else _reader(path, options)[1]()
        except OSError as error:
            raise refusal(
                error.filename or path, None, f"cannot be read: {error.strerror}"
            ) from None
        offers += found or [Offer(str(path), None, lambda: Part([]))]
    return offers


def _format(name: str) -> Any:
    return import_module(f"{__package__}.{name}")


def _files(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (
            Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))
        )


def _by_path(source: Path, files: Sequence[Path], options: Options) -> list[Offer]:
    offers = []
    for name, pattern in _BY_PATH.items():
        if own := [file for file in files if pattern.fullmatch(file.name)]:
            offers += _format(name).offers(source, own, options)
    return offers


def _reader(path: Path, options: Options) -> tuple[bool, Reader]:
    """Whether a known producer wrote the file, and how to read it."""
    kind = kind_of(path)
    if kind == "libero":
        return True, partial(_format("libero").offers, path)
    if kind != "json":
        return False, lambda: _format("tables").file_offers(path, options)
    values = list(json_values(path))
    match [value for _, value in values[:2]]:
        case [{"per_task": [{"metrics": _}, *_]} | {"per_episode": list(), "aggregated": _} as one]:
            return True, partial(_format("lerobot").offers, path, one)
        case [{"tasks": [{"episodes": list()}, *_]} | {"harness_version": _, "tasks": []} as one]:
            return True, partial(_format("harness").offers, path, one)
        case [{"tasks": list(), "entries": [{"easy": _}, *_]} as one]:
            return True, partial(_format("robotwin").leaderboard, path, one, options)
        case [dict() as one] if any(isinstance(v, dict) and "task_info" in v for v in one.values()):
            return True, partial(_format("calvin").offers, path, one)
        case [{"task_info": dict()} as one]:
            return True, partial(_format("calvin").offers, path, {"null": one})
        case [{"episode_in_env": _, "success": _}, *_]:
            return True, partial(_format("isaac").arena, path, values, options)
    if path.name.startswith("episode_results"):
        return True, partial(_format("isaac").robolab, path, values, options)
    return False, lambda: _format("tables").record_offers(path, values, options)


def _folder(folder: Path, files: Sequence[Path], options: Options) -> list[Offer]:
    """A producer's files if the folder has any, and otherwise its tables."""
    readers = {}
    candidates = [file for file in files if file.suffix.lower() in _SUFFIXES.split()]
    for file in candidates:
        try:
            readers[file] = _reader(file, options)
        except NotResultsError:
            continue
    produced = any(known for known, _ in readers.values())
    found: dict[Path, list[Offer]] = {}
    for file, (known, reader) in readers.items():
        try:
            found[file] = reader() if known == produced else []
        except NotResultsError:
            continue
    offers = [offer for file in found for offer in found[file]]
    if not offers:
        raise InputError(f"{folder}: no results in any known format; name the files themselves")
    if produced:
        offers = _format("harness").without_merged_shards(offers)
    if passed := [str(file.relative_to(folder)) for file in candidates if not found.get(file)]:
        note = f"beside it, these files were not read as results: {listed(passed)}"
        offers = [
            replace(offer, load=partial(_noted, offer, note)) for offer in offers[:1]
        ] + offers[1:]
    return offers


def _noted(offer: Offer, note: str) -> Part:
    part = offer.load()
    return replace(part, notes=[*part.notes, note])
