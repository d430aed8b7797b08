"""The files that lie beside results in a folder: harmless, a summary, or a sign of a loss."""

import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rungcheck.model.errors import option
from rungcheck.readers.files import File
from rungcheck.readers.names import spaced
from rungcheck.readers.rows import Part, refusal

RESULT_SUFFIXES = frozenset(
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
_SETTINGS = re.compile(r"(?i)config|cfg|args|meta|manifest|param|setting|info|status|progress")
_OF_NO_TASK = re.compile(
    r"(?i)(videos?|logs?|plots?|fig\w*|images?|media|wandb|tmp|c\w*k\w*p\w*ts?)\b"
)


def to_leave_out(name: str) -> str:
    """The remedy for a file in a folder."""
    return f"To leave the file out, say {option('ignore', name)}"


def refuse_archive(file: File) -> None:
    """Refuse a file that packs others, if they may be results."""
    packed = _PACKED.search(file.name) is not None
    if file.suffix == ".zip":
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file.path) as archive:
            packed = any(
                Path(name).suffix in RESULT_SUFFIXES - {".txt"} for name in archive.namelist()
            )
    if packed:
        raise refusal(file.label, None, "is an archive, which may hold results; unpack it")


def cannot_hold_results(file: File, beside_producer: bool) -> str | None:
    """Why a file need not be opened as results, if it need not."""
    suffix = file.suffix
    if suffix in RESULT_SUFFIXES:
        return None
    if suffix in _OTHER_SUFFIXES or suffix == ".zip" or (beside_producer and suffix == ".html"):
        return "not a kind of file that holds results"
    if not os.path.isfile(file.path):  # noqa: PTH113
        return "not a regular file"
    binary = b"\0" in (start := file.data(1024)) and start[:2] not in (b"\xff\xfe", b"\xfe\xff")
    return "not text" if binary and suffix != ".npy" else None


def is_episode_log(file: File) -> bool:
    """Whether a file is named as RoboLab and the harness name their records of single episodes."""
    return re.search(r"(^log_\d+(_env\d+)?\.json|(^|_)ep\d+(_\w+)?\.jsonl)$", file.name) is not None


def lost_among(parts: Sequence[Part], unread: Sequence[tuple[File, str]]) -> list[Part]:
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
        elif file.name in names or _resembles_results(file, head, len(parts) > 1):
            cause = "may hold results as the files beside it do, but not in a known format"
            raise refusal(file.label, None, f"{cause}. {to_leave_out(name)}")
    return lost


def _resembles_results(file: File, head: str, one_of_several: bool) -> bool:
    if file.suffix != ".json":
        return re.search(r"(?i)success.{0,20}(\d|true|false)", head) is not None
    named = re.search(r'"(task|task_name|task_id|env_name)"\s*:', head[:2000])
    failed = re.search(r'"(error|exception|traceback)"\s*:\s*"[^"]', head)
    return bool(named and (failed or one_of_several) and not _SETTINGS.search(file.name))


def mark_summaries(folder: str, parts: Sequence[Part]) -> None:
    """Beside a program's own files, a table can only restate them: it names tasks its own way."""
    produced = [part for part in parts if part.produced and part.rows]
    policies = {None, *(row.policy for part in produced for row in part.rows)}
    for part in parts if produced else ():
        if not part.produced:
            name = os.path.relpath(part.source, folder)
            if any(row.policy not in policies for row in part.rows):
                cause = f"holds other results than {produced[0].source}; read it by itself"
                raise part.refusal(None, f"{cause}. {to_leave_out(name)}")
            part.summary = part.summary or name


def empty_folders(parts: Sequence[Part], files: Sequence[File]) -> list[Part]:
    """Where each folder has its file of results, one with only the rest was cut short."""
    sources = {part.source for part in parts}
    names = {Path(source).name for source in sources}
    homes = {Path(source).parent for source in sources}
    if len(names) != 1 or len(homes) < 2 or len({home.parent for home in homes}) > 1:
        return []
    above = next(iter(homes)).parent
    kinds: defaultdict[Path, set[str]] = defaultdict(set)
    for file in files:
        if (path := Path(file.label)).is_relative_to(above) and path.parent != above:
            kinds[above / path.relative_to(above).parts[0]].add(file.suffix)
    usual = set().union(*(kinds[home] for home in homes))
    lost = (own for own in kinds if own not in homes and not _OF_NO_TASK.match(own.name))
    return [
        Part(str(own), parts[0].how, unfinished=f"has no {min(names)}, as the others have")
        for own in lost
        if kinds[own] & usual
    ]
