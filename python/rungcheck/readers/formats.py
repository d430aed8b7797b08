"""Recognising a file by its content, whatever it is called, and calling its format's module."""

import os
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from rungcheck.model.errors import listed
from rungcheck.model.stored import stored_kind
from rungcheck.readers.files import File
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.options import ASKED, Options, column_option
from rungcheck.readers.rows import NotResultsError, Part, refusal

Kind = Literal["parquet", "workbook", "array", "json", "latex", "markup", "delimited"]

RULE = r"[ \t]*+(?=[^\n]*\|)\|?[ \t]*+:?-+:?[ \t]*+(?:[|+][ \t]*+:?-+:?[ \t]*+)*(?:\|[ \t]*+)?"
"""The line beneath the header of a Markdown table."""

_MAGIC: dict[bytes, Kind] = {
    b"PAR1": "parquet",
    b"PK\3\4": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"\x93NUM": "array",
}
# Each log: words that are quick to look for, and the line that shows it to be one.
_LOGS = {
    "libero": ("Starting episode", r"Starting episode \d+\.\.\."),
    "rvt": ("Evaluating ", r"Evaluating \S+ \| Episode \d+ \|"),
    "groot": ("results:", r"results: +\(['\"]"),
    "robotwin_console": ("=> ", r"Success rate: \S*\d+/\d+\S* => "),
    "xiaomi": ("Task_id ", r"Task_id \d+: Episode \d+: "),
    "act": ("Reward >= ", r"(?m)^Reward >= \d+: \d+/\d+"),
}
_WRAPPERS = 3


def module(name: str) -> Any:
    """A format's module, which loads only now."""
    return import_module(f"{__package__}.{name}")


def kind_of(file: File) -> tuple[Kind, str]:
    """The kind of a file and the start of its text. One with no content is refused."""
    if not os.path.isfile(file.path):  # noqa: PTH113 (Path.is_file raises on a name too long)
        exists = os.path.exists(file.path)  # noqa: PTH110
        cause = "is not a regular file; pipe it to `-`" if exists else "no such file or folder"
        raise refusal(file.label, None, cause)
    if kind := _MAGIC.get(file.data(4)):
        return kind, ""
    head = file.head().lstrip()
    if not head:
        raise NotResultsError(f"{file.label}: is empty, so it has no trials")
    if head.startswith("version https://git-lfs"):
        cause = "is a Git LFS pointer, not the results; fetch them with `git lfs pull`"
        raise refusal(file.label, None, cause)
    if re.match(r'\{\s*["}]|\[\s*([{\[\]"]|(true|false|[01])\s*[,\]]\s*(true|false|[01]|$))', head):
        return "json", head
    if "\\begin{" in head and re.search(r"\\begin\{(tabular|longtable|NiceTabular|tabu)", head):
        return "latex", head
    drawn = "│" in head or ("|" in head and re.search(rf"(?m)^(?:{RULE}|\+[-=+]+\+ *)$", head))
    return "markup" if drawn or ("<" in head and "<table" in head.lower()) else "delimited", head


def _filled_by(name: str, *arguments: object, call: str = "parts") -> list[Part]:
    parts: list[Part] = getattr(module(name), call)(*arguments)
    return parts


def parts_in(file: File, options: Options, ledger: Ledger) -> list[Part]:
    """The parts of the trial table that a file fills."""
    kind, head = kind_of(file)
    if kind == "json":
        return _json_parts(file, options, ledger)
    logs = (name for name, (cue, line) in _LOGS.items() if cue in head and re.search(line, head))
    log = "libero" if "Task suite: " in head and head.count("\n") < 2 else next(logs, None)
    if log and file.suffix not in (".md", ".html"):
        return _filled_by(f"producers.{log}", file, options)
    if kind == "array":
        return _filled_by("producers.arrays", file, options)
    if kind == "delimited" and "eval_envs/return" in head[:10_000].lower():
        return _filled_by("producers.peract", file, options, ledger)
    return _filled_by("tables.reading", file, options, ledger, call="file_parts")


def _json_parts(file: File, options: Options, ledger: Ledger) -> list[Part]:
    if stored_kind(Path(file.path)):
        cause = "is a certificate, not results; check it with `rungcheck verify`"
        raise NotResultsError(f"{file.label}: {cause}")
    values = file.json_values()
    first = values[0][1]
    match first[0] if first and isinstance(first, list) else first:
        case {"episode_in_env": _, "success": _} | {"git_stamp": _, "runs": dict()}:
            arguments = file.label, [file], options, ledger
            return _filled_by("producers.arena", *arguments, call="parts_by_path")
        case {"env_name": _, "task_name": _, "episode": _, "success": _}:
            return _filled_by("producers.robolab", file, values, options, ledger)
        case {"env_name": _, "episode": _, "success": _} if file.name.startswith("episode_results"):
            return _filled_by("producers.robolab", file, values, options, ledger)
    if known := [] if values[1:] else list(_known(first, ())):
        producer, document = _chosen(file, known, options, ledger)
        return _filled_by(f"producers.{producer}", file, document, options)
    return _filled_by("tables.documents", file, values, options, ledger, call="json_parts")


Known = tuple[str, str, Any]
"""Where in a document a producer's layout stands, the producer, and what stands there."""


def is_known(document: Any) -> bool:
    """Whether a JSON document holds a known program's layout."""
    return any(_known(document, ()))


def _known(value: Any, path: tuple[str, ...]) -> Iterator[Known]:
    if producer := _producer(value):
        yield ".".join(path), producer, value
    elif len(path) < _WRAPPERS and isinstance(value, dict | list) and len(value) < 200:
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _known(inner, (*path, str(name)))


def _producer(value: Any) -> str | None:
    match value:
        case {"per_task": [{"metrics": {"successes": _}, "task_id": _}, *_]}:
            return "lerobot"
        case {"per_episode": [{"episode_ix": _}, *_], "aggregated": _}:
            return "lerobot"
        case {"tasks": [{"task": _, "episodes": [{"episode_id": _}, *_] | []}, *_]}:
            return "harness"
        case {"harness_version": _, "tasks": list()}:
            return "harness"
        case {"tasks": list(), "entries": [{"easy": _}, *_]}:
            return "robotwin_board"
        case {"per_task_scores": {"task_sr": dict()}}:
            return "behavior"
        case {"task_info": dict(), "chain_sr": _}:
            return "calvin"
        case dict() if any(isinstance(own, dict) and "task_info" in own for own in value.values()):
            return "calvin"
    return None


def _chosen(file: File, known: list[Known], options: Options, ledger: Ledger) -> tuple[str, Any]:
    wanted = options.columns.get("sheet")
    choices = [
        one for one in known if wanted in (None, one[0]) and not options.ignore.match(one[0])
    ]
    if len(choices) != 1:
        names = listed([name for name, _, _ in choices or known])
        cause = f"holds results under {names}; choose one with {column_option('sheet')}"
        raise refusal(file.label, None, cause)
    ledger.ignored += (
        Entry(file.label, "field", k[0], ASKED) for k in known if k is not choices[0]
    )
    return choices[0][1:]
