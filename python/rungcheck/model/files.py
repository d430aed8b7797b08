"""Writing a file whole or not at all."""

import os
from pathlib import Path

from rungcheck.model.errors import InputError, option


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
