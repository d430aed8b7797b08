"""From files, folders and frames to parts of the trial table, with a fate for every file."""

import os
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from rungcheck.model.errors import InputError, option
from rungcheck.readers.beside import (
    RESULT_SUFFIXES,
    cannot_hold_results,
    empty_folders,
    is_episode_log,
    lost_among,
    mark_summaries,
    refuse_archive,
    to_leave_out,
)
from rungcheck.readers.files import File
from rungcheck.readers.folders import files_under
from rungcheck.readers.formats import is_known, module, parts_in
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.names import varying
from rungcheck.readers.options import ASKED, Options
from rungcheck.readers.rows import NotResultsError, Part, refusal

# These producers keep part of each result in its path, so their files are read together.
_BY_PATH = re.compile(
    r"(?P<robotwin>_result(_\w+)?\.txt|episode\d+\.mp4)"
    r"|(?P<simpler>(success|failure)_obj_.+\.mp4)"
    r"|(?P<roboarena>metadata\.yaml)"
    r"|(?P<arena>episode_results_(rebuild|rank)\d+(_rank\d+)?\.jsonl|arena_(experiment|run)_\w+\.json)"
)


def parts_of(sources: Sequence[object], options: Options, ledger: Ledger) -> list[Part]:
    """The parts of every source. With `runs`, each is marked with the repeat that it is of."""
    seen: set[str] = set()
    found: dict[str, list[Part]] = {}
    for number, source in enumerate(sources, 1):
        if not isinstance(source, str | os.PathLike):
            label = "the data frame" if len(sources) == 1 else f"data frame {number}"
            found[label] = module("tables.reading").frame_parts(source, label, options, ledger)
        elif source == "-":
            found["standard input"] = _standard_input(options, ledger)
        else:
            path = Path(source)
            if options.ignore.match(str(path), path.name):
                ledger.ignored.append(Entry(str(path), "file", path.name, ASKED))
            else:
                found |= _path(path, options.runs and len(sources) == 1, seen, options, ledger)
    if options.runs:
        repeats = {label: parts for label, parts in found.items() if parts}
        if len(repeats) < 2:
            raise InputError(
                f"{option('runs')} needs two or more inputs, or a folder with a subfolder or a "
                f"file for each run; for a table's own runs, say {option('columns', 'run=NAME')}"
            )
        for name, parts in zip(varying(list(repeats)), repeats.values(), strict=True):
            for part in parts:
                part.run = name
    return [part for parts in found.values() for part in parts]


def _standard_input(options: Options, ledger: Ledger) -> list[Part]:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        with copy.open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        parts = _file(File(str(copy), "standard input", options.encoding), options, ledger)
    for part in parts:
        part.content = None
    return parts


def _path(
    path: Path, split: bool, seen: set[str], options: Options, ledger: Ledger
) -> dict[str, list[Part]]:
    """A file's or folder's parts; with `split`, those of each thing in the folder apart."""
    label = str(path)
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on a name too long)
    if is_folder:
        files = files_under(label, options, ledger)
    else:
        files = {os.path.realpath(path): File(label, label, options.encoding)}
    if again := seen & files.keys():
        raise refusal(files[min(again)].label, None, "is given twice; give each file once")
    seen.update(files)
    if not is_folder:
        rest, parts = _by_path(label, list(files.values()), options, ledger)
        return {label: parts or _file(rest[0], options, ledger)}
    groups: defaultdict[str, list[File]] = defaultdict(list)
    for file in files.values():
        child = os.path.relpath(file.path, label).split(os.sep)[0] if split else None  # noqa: PTH206
        groups[str(path / child) if child else label].append(file)
    found = {name: _folder(name, own, options, ledger) for name, own in groups.items()}
    if not any(found.values()):
        reasons = (e for e in ledger.ignored if Path(e.name).suffix.lower() in RESULT_SUFFIXES)
        example = next((f" ({entry.name}: {entry.why})" for entry in reasons), "")
        raise InputError(f"{label}: holds no results in any known format{example}")
    return found


def _file(file: File, options: Options, ledger: Ledger) -> list[Part]:
    parts = parts_in(file, options, ledger)
    for part in parts:
        part.content = file.data
    ledger.used.append(Entry(file.label, "file", file.name, parts[0].how if parts else ""))
    return parts


def _by_path(
    source: str, files: Sequence[File], options: Options, ledger: Ledger
) -> tuple[list[File], list[Part]]:
    """The files that no such producer claims, and the parts of those that one does."""
    claimed: defaultdict[str | None, list[File]] = defaultdict(list)
    for file in files:
        match = _BY_PATH.fullmatch(file.name)
        claimed[match and match.lastgroup].append(file)
    rest, parts = claimed.pop(None, []), []
    for name, own in claimed.items():
        found = module(f"producers.{name}").parts_by_path(source, own, options, ledger)
        parts += found
        rest += [] if found else own
        ledger.used += [Entry(f.label, "file", f.name, found[0].how) for f in own if found]
    return rest, parts


def _folder(folder: str, files: Sequence[File], options: Options, ledger: Ledger) -> list[Part]:
    rest, parts = _by_path(folder, files, options, ledger)
    unread: list[tuple[File, str]] = []
    produced = bool(parts)
    for file in sorted(rest, key=is_episode_log):
        name = os.path.relpath(file.path, folder) if file.path != folder else file.name
        try:
            refuse_archive(file)
            if why := cannot_hold_results(file, produced):
                raise NotResultsError(why)
            if produced and is_episode_log(file) and not _is_produced(file):
                ledger.ignored.append(Entry(folder, "file", name, "one episode's log"))
                continue
            parts += (own := _file(file, options, ledger))
            produced = produced or any(part.produced for part in own)
        except NotResultsError as error:
            why = str(error).removeprefix(f"{file.label}: ").partition(";")[0]
            ledger.ignored.append(Entry(folder, "file", name, why))
            unread += [(file, name)] if file.suffix in RESULT_SUFFIXES else []
        except InputError as error:
            raise InputError(f"{error}. {to_leave_out(name)}") from None
    parts += [*lost_among(parts, unread), *empty_folders(parts, files)]
    if any(part.shard for part in parts):
        parts = module("producers.harness").without_merged_shards(parts, ledger)
    mark_summaries(folder, parts)
    return parts


def _is_produced(file: File) -> bool:
    """Whether a known program wrote the file as results, whatever it is called."""
    return file.suffix == ".json" and any(is_known(value) for _, value in file.json_values()[:1])
