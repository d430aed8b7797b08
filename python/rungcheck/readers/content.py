"""Telling the kind of a file from what it holds, whatever it is called."""

import re
from pathlib import Path
from typing import Literal

from rungcheck.readers.found import NotResultsError, refusal
from rungcheck.readers.text import open_text

Kind = Literal["parquet", "workbook", "json", "libero", "markdown", "delimited"]

RULE = r"[ \t]*(?=[^\n]*\|)\|?[ \t]*:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)*(?:\|[ \t]*)?"
"""The line beneath the header of a Markdown table."""

_MAGIC: dict[bytes, Kind] = {
    b"PAR1": "parquet",
    b"PK\3\4": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
}
_HEAD = 1 << 20


def kind_of(path: Path) -> Kind:
    """The kind of a file. One that is empty, or only points to its content, is refused."""
    if not path.is_file():
        cause = (
            "is not a regular file; save it to one" if path.exists() else "no such file or folder"
        )
        raise refusal(path, None, cause)
    with path.open("rb") as file:
        if kind := _MAGIC.get(file.read(4)):
            return kind
    with open_text(path) as text:
        head = text.read(_HEAD).lstrip()
    if not head:
        raise NotResultsError(f"{path}: is empty, so it has no trials")
    if head.startswith("version https://git-lfs"):
        cause = "is a Git LFS pointer, not the results; fetch them with `git lfs pull`"
        raise refusal(path, None, cause)
    if re.match(r'\{\s*["}]|\[\s*[{\]]', head):
        return "json"
    if re.search(r"Starting episode \d+\.\.\.", head) or (
        "Task suite: " in head and head.count("\n") < 2
    ):
        return "libero"
    if "|" in head and re.search(f"(?m)^{RULE}$", head):
        return "markdown"
    return "delimited"
