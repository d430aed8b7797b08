"""CSV and its kin, with any of the usual separators."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import TextIO

import polars as pl

from rungcheck_scoring.readers.found import refusal
from rungcheck_scoring.readers.tables.headers import SEARCHED_ROWS, header_index, weight
from rungcheck_scoring.readers.tables.table import LINE, Row, Table, checked_frame, distinct_names
from rungcheck_scoring.readers.text import open_text

FIRST_BLOCK = 1 << 16
BLOCK = 1 << 22


def delimited_table(path: Path, names: Sequence[str]) -> Table:
    """Find the separator and the header; the rows are read when they are asked for."""
    with open_text(path) as file:
        head = _block(file, FIRST_BLOCK)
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
    return Table(str(path), columns, lambda: _batches(path, separator, columns, below))


def _batches(path: Path, separator: str, columns: list[str], line: int) -> Iterator[pl.DataFrame]:
    with open_text(path) as file:
        for _ in range(line - 1):
            file.readline()
        size = FIRST_BLOCK
        while block := _block(file, size):
            frame = _plain(block, separator, columns)
            if frame is not None:
                lines = frame.height
                yield frame.with_row_index(LINE, line).select(*columns, LINE)
            else:
                lines = block.count("\n")
                yield checked_frame(path, _strict_rows(path, block, separator, line), columns)
            line += lines
            size = BLOCK


def _block(file: TextIO, size: int) -> str:
    """About `size` characters, ending with a row."""
    pieces = [file.read(size), file.readline()]
    quotes = sum(piece.count('"') for piece in pieces if '"' in piece)
    while quotes % 2 and len(pieces) < 10_000 and (more := file.readline()):
        pieces.append(more)
        quotes += more.count('"')
    return "".join(pieces)


def _plain(block: str, separator: str, columns: list[str]) -> pl.DataFrame | None:
    """The rows by polars, where each is one line and no quote is out of its usual place."""
    quoted = '"' in block
    if quoted and (f'{separator} "' in block or '\n "' in block):
        return None
    try:
        frame = pl.read_csv(
            block.encode(),
            has_header=False,
            separator=separator,
            quote_char='"' if quoted else None,
            schema=dict.fromkeys(columns, pl.String),
        )
    except pl.exceptions.PolarsError:
        return None
    return None if quoted and frame.height != block.count("\n", 0, -1) + 1 else frame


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
