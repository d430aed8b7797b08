"""Writing files whole or not at all."""

import os
from collections.abc import Mapping
from pathlib import Path

from rungcheck.model.errors import InputError, listed, option


def write_whole(path: Path, content: bytes, *, replace: bool) -> None:
    """Write `path` atomically. Unless `replace` is set, a different file there is refused."""
    draft = path.parent / f".rungcheck-{os.urandom(8).hex()}.tmp"
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file; choose another name")
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if not replace and path.exists() and path.read_bytes() != content:
                raise InputError(
                    f"{path} already exists with other content; "
                    f"choose another name, or replace it with {option('force')}"
                )
            draft.replace(path.resolve())
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write_folder(folder: Path, files: Mapping[str, bytes], *, replace: bool) -> None:
    """Write files into a folder that may hold others. If one is refused, none is written."""
    paths = {folder / name: content for name, content in files.items()}
    drafts = {path: path.parent / f".rungcheck-{os.urandom(8).hex()}.tmp" for path in paths}
    try:
        taken = [path for path in paths if path.exists()]
        if odd := [str(path) for path in taken if not path.is_file()]:
            raise InputError(
                f"cannot write {listed(odd)}: not a regular file; choose another folder"
            )
        if not replace and (other := [p.name for p in taken if p.read_bytes() != paths[p]]):
            raise InputError(
                f"{folder} already has {listed(other, 3)} with other content; "
                f"choose another folder, or replace them with {option('force')}"
            )
        try:
            for path, draft in drafts.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(paths[path])
            for path, draft in drafts.items():
                draft.replace(path)
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
