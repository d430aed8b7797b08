"""CSV and its kin, with any of the usual separators."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import polars as pl

from rungcheck.readers.found import refusal
from rungcheck.readers.tables.headers import SEARCHED_ROWS, header_index, weight
from rungcheck.readers.tables.table import LINE, Row, Table, checked_frame, distinct_names
from rungcheck.readers.text import open_utf8

FIRST_BLOCK = 1 << 16
BLOCK = 12 << 20


def delimited_table(path: Path, names: Sequence[str]) -> Table:
    """Find the separator and the header; the rows are read when they are asked for."""
    with open_utf8(path) as file:
        head = _block(file, FIRST_BLOCK).decode()
    readings = []
    for separator in ",\t;|":
        rows: list[Row] = [(1, [])]
        with suppress(csv.Error):
            rows += islice(_rows(head, separator, 1, strict=False), SEARCHED_ROWS)
        line, cells = rows[header_index(rows, names)]
        readings.append(((weight(cells, names), len(cells)), separator, line, cells))
    _, separator, line, cells = max(readings, key=lambda reading: reading[0])
    columns = distinct_names(cells or [""])
    below = line + sum((cell or "").count("\n") for cell in cells) + 1
    batches = partial(_batches, path, separator, columns, below)
    return Table(str(path), columns, batches, numbered=batches)


def _batches(
    path: Path, separator: str, columns: list[str], first: int, numbers: str | None = None
) -> Iterator[pl.DataFrame]:
    with open_utf8(path) as file:
        line, size = 1, FIRST_BLOCK
        while block := _block(file, size):
            while line < first and block:
                line, block = line + 1, block.partition(b"\n")[2]
            if not block:
                continue
            frame = _plain(block, separator, columns, numbers)
            if frame is None and numbers:
                frame = _plain(block, separator, columns, numbers := None)
            if frame is not None:
                lines = frame.height
                yield frame.with_row_index(LINE, line).select(*columns, LINE)
            else:
                lines = block.count(b"\n")
                rows = _strict_rows(path, block.decode(), separator, line)
                yield checked_frame(path, rows, columns)
            line += lines
            size = BLOCK


def _block(file: BinaryIO, size: int) -> bytes:
    """About `size` bytes, ending with a row, and with every line ending as a newline."""
    pieces = [file.read(size), file.readline()]
    quotes = sum(piece.count(b'"') for piece in pieces if b'"' in piece)
    while quotes % 2 and len(pieces) < 10_000 and (more := file.readline()):
        pieces.append(more)
        quotes += more.count(b'"')
    block = b"".join(pieces)
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def _plain(
    block: bytes, separator: str, columns: list[str], numbers: str | None
) -> pl.DataFrame | None:
    """The rows by polars, where each is one line and no quote is out of its usual place."""
    quoted = b'"' in block
    if quoted and (f'{separator} "'.encode() in block or b'\n "' in block):
        return None
    try:
        frame = pl.read_csv(
            block,
            has_header=False,
            separator=separator,
            quote_char='"' if quoted else None,
            schema={name: pl.Int32 if name == numbers else pl.String for name in columns},
        )
    except pl.exceptions.PolarsError:
        return None
    if numbers and frame[numbers].null_count():
        return None
    return None if quoted and frame.height != block.count(b"\n", 0, -1) + 1 else frame


def _strict_rows(path: Path, block: str, separator: str, line: int) -> list[Row]:
    rows: list[Row] = []
    try:
        rows += _rows(block, separator, line, strict=True)
    except csv.Error as error:
        if rows:
            line = rows[-1][0] + sum((cell or "").count("\n") for cell in rows[-1][1]) + 1
        cause = f"a quoted cell is damaged ({error}); close its quotes, and double any within it"
        raise refusal(path, line, cause) from None
    return rows


def _rows(text: str, separator: str, first: int, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    line = first
    for cells in reader:
        yield line, cells
        line = first + reader.line_num
