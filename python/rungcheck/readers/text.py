"""Files as text and as JSON."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from charset_normalizer import from_bytes

from rungcheck.model.canonical import each_key_once
from rungcheck.model.errors import InputError
from rungcheck.readers.found import NotResultsError, refusal

_SAMPLE = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Stream a file's text, with every line ending as a newline."""
    try:
        with path.open("rb") as file:
            sample = file.read(_SAMPLE)
        whole_lines = sample if len(sample) < _SAMPLE else sample.rsplit(b"\n", 1)[0]
        # Judged on one character, the first encoding that fits wins, so UTF-8 is never doubted.
        match = from_bytes(
            whole_lines, steps=1, chunk_size=1, cp_isolation=_ENCODINGS, preemptive_behaviour=False
        ).best()
        if match is None:
            raise NotResultsError(f"{path}: not text, xlsx or Parquet; save it as UTF-8 text")
        with path.open(encoding=match.encoding) as text:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
    except UnicodeError:
        raise refusal(
            path, None, "its encoding changes part of the way; save it as UTF-8"
        ) from None
    except OSError as error:
        raise refusal(path, None, f"cannot be read: {error.strerror}") from None


@contextmanager
def open_utf8(path: Path) -> Iterator[BinaryIO]:
    """A file's text as UTF-8. One that is UTF-8 already streams, with its own line endings."""
    with open_text(path) as text:
        if text.encoding == "utf_8":
            text.buffer.seek(text.tell())
            yield text.buffer
        else:
            yield BytesIO(text.read().encode())


def json_values(path: Path) -> Iterator[tuple[int, Any]]:
    """Each top-level value with its line: one for a JSON file, many for JSON Lines."""
    with open_text(path) as file:
        text = file.read()
    decoder = json.JSONDecoder(object_pairs_hook=each_key_once)
    line, start, end = 1, 0, 0
    while (here := json.decoder.WHITESPACE.match(text, end).end()) < len(text):  # type: ignore[attr-defined]
        line += text.count("\n", start, here)
        start = here
        try:
            value, end = decoder.raw_decode(text, here)
        except json.JSONDecodeError as error:
            cause = f"the JSON is damaged or cut off ({error.msg}); repair it or copy it again"
            raise refusal(path, error.lineno, cause) from None
        except (ValueError, RecursionError) as error:
            raise refusal(path, line, f"the JSON cannot be read: {error}") from None
        yield line, value


@contextmanager
def laid_out_as(producer: str, source: object) -> Iterator[None]:
    """Refuse, with its place, a document that lacks a field or has one of the wrong type."""
    try:
        yield
    except InputError as error:
        raise refusal(source, None, str(error)) from None
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
        fault = f"lacks the field {error}" if isinstance(error, KeyError) else "has a damaged field"
        cause = f"looks like {producer} results but {fault}; give the file as it was written"
        raise refusal(source, None, cause) from None
