"""CSV and its kin, with any of the usual separators."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from io import BufferedReader, StringIO
from itertools import islice
from typing import IO, TYPE_CHECKING

from rungcheck.readers.files import File
from rungcheck.readers.formats import module
from rungcheck.readers.headers import weight
from rungcheck.readers.options import Options
from rungcheck.readers.rows import refusal
from rungcheck.readers.tables.heading import (
    SEARCHED_ROWS,
    expected_names,
    heading_of,
    with_heading,
)
from rungcheck.readers.tables.table import RawLine, Table

if TYPE_CHECKING:
    import polars as pl

FIRST_BLOCK = 1 << 16
BLOCK = 9 << 20


def delimited_table(file: File, options: Options, names: Sequence[str] = ()) -> Table:
    """Find the separator and the header; the rows are read when they are asked for."""
    names = [*names, *expected_names(options)]
    with file.utf8() as stream:
        head = _block(stream, 1 << 16).decode()
    readings = []
    for separator in [own for own in ",\t;|" if own in head] or [","]:
        top: list[RawLine] = []
        with suppress(csv.Error):
            top += islice(_lines(head, separator, 1, strict=False), SEARCHED_ROWS)
        found = heading_of(top, names)
        even = sum(len(cells) == len(found.names) > 1 for _, cells in top)
        rank = weight(found.names, names), 2 * even > len(top), len(found.names)
        readings.append((rank, separator, top, found))
    _, separator, top, found = max(readings, key=lambda reading: reading[0])
    first = 1
    if top and found.end > found.start:
        line, cells = top[found.end - 1]
        first = line + sum((cell or "").count("\n") for cell in cells) + 1
    elif top:
        first = top[found.start][0]
    table = Table(file.label, [], partial(_rows, file, separator, first))
    table.frames = partial(_frames, file, separator, first, table)
    return with_heading(table, top, found, options)


def _blocks(file: File, first: int) -> Iterator[bytes]:
    """The text from the line `first` on, in blocks of whole rows."""
    with file.utf8() as stream:
        line, size = 1, FIRST_BLOCK
        while block := _block(stream, size):
            while line < first and block:
                line, block = line + 1, block.partition(b"\n")[2]
            if block:
                yield block
                size = BLOCK


def _block(stream: IO[bytes], size: int) -> bytes:
    """About `size` bytes, ending with a row, and with every line ending as a newline."""
    if isinstance(stream, BufferedReader):
        # Finding the row's end first saves copying the block to add it.
        start = stream.tell()
        size = stream.seek(start + size) + len(stream.readline()) - stream.seek(start)
    pieces = [first := stream.read(size)]
    pieces += [] if first.endswith(b"\n") else [stream.readline()]
    quotes = sum(piece.count(b'"') for piece in pieces if b'"' in piece)
    while quotes % 2 and len(pieces) < 10_000 and (more := stream.readline()):
        pieces.append(more)
        quotes += more.count(b'"')
    block = b"".join(pieces)
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def _rows(file: File, separator: str, line: int) -> Iterator[RawLine]:
    for block in _blocks(file, line):
        yield from _strict_lines(file, block, separator, line)
        line += block.count(b"\n")


def _frames(
    file: File, separator: str, line: int, table: Table, numbers: str | None
) -> Iterator["pl.DataFrame"]:
    frames = module("tables.frames")
    for block in _blocks(file, line):
        frame = frames.plain_block(block, separator, table.columns, line, numbers)
        if frame is None and numbers:
            frame = frames.plain_block(block, separator, table.columns, line, None)
        if frame is None:
            yield frames.frame_of(table, _strict_lines(file, block, separator, line))
        else:
            yield frame
        line += block.count(b"\n") if frame is None else frame.height


def _strict_lines(file: File, block: bytes, separator: str, line: int) -> Iterator[RawLine]:
    cells: Sequence[str | None] | None = None
    try:
        for line, cells in _lines(block.decode(), separator, line, strict=True):  # noqa: B020
            yield line, cells
    except UnicodeError:
        raise file.undecodable() from None
    except csv.Error as error:
        if cells is not None:
            line += sum((cell or "").count("\n") for cell in cells) + 1
        cause = f"a quoted cell is damaged ({error}); close its quotes, and double any within it"
        if "field limit" in str(error):
            cause = f"a cell is past the limit of {csv.field_size_limit():,} characters; shorten it"
        raise refusal(file.label, line, cause) from None


def _lines(text: str, separator: str, first: int, *, strict: bool) -> Iterator[RawLine]:
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = first
    for cells in reader:
        yield line, cells
        line = first + reader.line_num
