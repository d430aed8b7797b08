"""The files beneath a folder, each once, whatever links it holds."""

import os
from collections import deque
from operator import attrgetter

from rungcheck.readers.files import File
from rungcheck.readers.ledger import Entry, Kind, Ledger
from rungcheck.readers.options import ASKED, Options
from rungcheck.readers.rows import refusal


def files_under(folder: str, options: Options, ledger: Ledger) -> dict[str, File]:
    """The files at every depth, by their real paths. Those passed over enter the ledger."""
    root = os.path.realpath(folder)
    found: dict[str, File] = {}
    visited = {root}
    pending, links = [(folder, root)], deque[tuple[str, str, bool]]()

    def passed(path: str, kind: Kind, why: str) -> None:
        ledger.ignored.append(Entry(folder, kind, path[len(folder) :].lstrip(os.sep), why))

    # Links come last, so that a file keeps its own path and not that of a link such as `latest`.
    while pending or links:
        if not pending:
            path, real, is_folder = links.popleft()
            if real in visited or real in found or (is_folder and root.startswith(real + os.sep)):
                passed(path, "folder" if is_folder else "file", "a link to what is read already")
            elif is_folder and os.path.dirname(real) != real:  # noqa: PTH120
                visited.add(real)
                pending.append((path, real))
            elif not is_folder:
                found[real] = File(path, path, options.encoding)
            continue
        here, real_here = pending.pop()
        deeper = []
        for entry in _entries(here):
            name, path, real = entry.name, entry.path, f"{real_here}{os.sep}{entry.name}"
            try:
                is_folder = entry.is_dir()
            except OSError:
                passed(path, "file", "a link that leads round in a circle")
                continue
            kind: Kind = "folder" if is_folder else "file"
            if name.startswith((".", "~$", "__MACOSX", "__pycache__")):
                passed(path, kind, "hidden")
            elif options.ignore and options.ignore.match(name, path, os.path.relpath(path, folder)):
                passed(path, kind, ASKED)
            elif entry.is_symlink():
                links.append((path, os.path.realpath(path), is_folder))
            elif is_folder and real not in visited:
                visited.add(real)
                deeper.append((path, real))
            elif not is_folder:
                found.setdefault(real, File(path, path, options.encoding))
        pending += reversed(deeper)
    return found


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=attrgetter("name"))
    except OSError as error:
        raise refusal(folder, None, f"cannot be read: {error.strerror}") from None
