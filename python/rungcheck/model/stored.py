"""Telling a certificate from a file of results."""

import json
import mmap
from pathlib import Path
from typing import Literal


def stored_kind(path: Path) -> Literal["claim", "study"] | None:
    """Whether the file is the certificate of one evaluation or of a study, or is neither."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as raw:
            # Nearly all results fail these tests, and are spared the parsing.
            if b"{" not in raw[:64] or raw.find(b'"claim"') < 0 or raw.find(b'"spec"') < 0:
                return None
            if raw.find(b'"study"') < 0 and raw[:64].split()[:2] == [b"{", b'"format":']:
                return "claim"
            keys = set(json.loads(raw[:]))
    except (OSError, ValueError, RecursionError):
        return None
    if not {"format", "id"} <= keys:
        return None
    return "study" if "study" in keys else "claim" if "claim" in keys else None
