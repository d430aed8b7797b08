"""From files, folders and frames to parts of the trial table, with a fate for every file."""

import os
import re
import shutil
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rungcheck.model.errors import InputError, option
from rungcheck.readers.files import File
from rungcheck.readers.folders import files_under
from rungcheck.readers.formats import module, parts_in
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.names import spaced, varying
from rungcheck.readers.options import ASKED, Options
from rungcheck.readers.rows import NotResultsError, Part, refusal

# These producers keep part of each result in its path, so their files are read together.
_BY_PATH = re.compile(
    r"(?P<robotwin>_result(_\w+)?\.txt|episode\d+\.mp4)"
    r"|(?P<simpler>(success|failure)_obj_.+\.mp4)"
    r"|(?P<roboarena>metadata\.yaml)"
    r"|(?P<arena>episode_results_(rebuild|rank)\d+(_rank\d+)?\.jsonl|arena_\w+\.json)"
)
_RESULT_SUFFIXES = frozenset(
    spaced(".csv .tsv .txt .log .out .md .xlsx .xls .ods .parquet .json .jsonl .ndjson .tex")
)
_OTHER_SUFFIXES = frozenset(
    spaced(
        ".mp4 .avi .mov .mkv .webm .gif .png .jpg .jpeg .svg .pdf .wav .py .pyc .sh .ipynb "
        ".yaml .yml .toml .cfg .ini .lock .js .css .bib .sig .xml .urdf .obj .stl .usd .pt "
        ".pth .ckpt .bin .onnx .safetensors .h5 .hdf5 .npz .pkl .pickle .wandb .rrd .bag "
        ".mcap .db .sqlite .progress"
    )
)
_PACKED = re.compile(r"(?i)\.(tar|tgz|7z|rar)$|\.(csv|tsv|jsonl?|txt|log|tar)\.(bz2|xz|zst)$")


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
        reasons = (e for e in ledger.ignored if Path(e.name).suffix.lower() in _RESULT_SUFFIXES)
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
    produced = bool(parts)
    unread: list[tuple[File, str]] = []
    for file in rest:
        name = os.path.relpath(file.path, folder) if file.path != folder else file.name
        try:
            _refuse_archive(file)
            if why := _cannot_hold_results(file, produced):
                raise NotResultsError(why)
            parts += _file(file, options, ledger)
        except NotResultsError as error:
            why = str(error).removeprefix(f"{file.label}: ").partition(";")[0]
            ledger.ignored.append(Entry(folder, "file", name, why))
            unread += [(file, name)] if file.suffix in _RESULT_SUFFIXES else []
        except InputError as error:
            raise InputError(f"{error}. {_to_leave_out(name)}") from None
    parts += _lost_among(parts, unread)
    if any(part.shard for part in parts):
        parts = module("producers.harness").without_merged_shards(parts, ledger)
    _mark_summaries(folder, parts)
    return parts


def _to_leave_out(name: str) -> str:
    return f"To leave the file out, say {option('ignore', name)}"


def _refuse_archive(file: File) -> None:
    packed = _PACKED.search(file.name) is not None
    if file.suffix == ".zip":
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file.path) as archive:
            packed = any(
                Path(name).suffix in _RESULT_SUFFIXES - {".txt"} for name in archive.namelist()
            )
    if packed:
        raise refusal(file.label, None, "is an archive, which may hold results; unpack it")


def _cannot_hold_results(file: File, beside_producer: bool) -> str | None:
    suffix = file.suffix
    if suffix in _RESULT_SUFFIXES:
        return None
    if suffix in _OTHER_SUFFIXES or suffix == ".zip" or (beside_producer and suffix == ".html"):
        return "not a kind of file that holds results"
    if not os.path.isfile(file.path):  # noqa: PTH113
        return "not a regular file"
    binary = b"\0" in (start := file.data(1024)) and start[:2] not in (b"\xff\xfe", b"\xfe\xff")
    return "not text" if binary and suffix != ".npy" else None


def _lost_among(parts: Sequence[Part], unread: Sequence[tuple[File, str]]) -> list[Part]:
    """A file named as the results are, with none that can be read, may be a part of them lost."""
    suffixes = {Path(part.source).suffix.lower() for part in parts}
    names = {Path(part.source).name for part in parts}
    lost = []
    for file, name in unread:
        if file.suffix not in suffixes or file.suffix in (".xlsx", ".parquet", ".md"):
            continue
        head = file.head()
        if not head.strip():
            lost.append(Part(file.label, parts[0].how, unfinished="is empty", produced=True))
        elif file.name in names or (
            file.suffix != ".json" and re.search(r"(?i)success.{0,20}(\d|true|false)", head)
        ):
            cause = "may hold results as the files beside it do, but not in a known format"
            raise refusal(file.label, None, f"{cause}. {_to_leave_out(name)}")
    return lost


def _mark_summaries(folder: str, parts: Sequence[Part]) -> None:
    """Beside a program's own files, a table can only restate them: it names tasks its own way."""
    produced = [part for part in parts if part.produced and part.rows]
    policies = {None, *(row.policy for part in produced for row in part.rows)}
    for part in parts if produced else ():
        if not part.produced:
            name = os.path.relpath(part.source, folder)
            if any(row.policy not in policies for row in part.rows):
                cause = f"holds other results than {produced[0].source}; read it by itself"
                raise part.refusal(None, f"{cause}. {_to_leave_out(name)}")
            part.summary = part.summary or name
