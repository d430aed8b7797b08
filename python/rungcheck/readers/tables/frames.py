"""Between tables and polars: data frames and Parquet as tables, and tables as batches."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import polars as pl

from rungcheck.model.errors import InputError
from rungcheck.readers.files import File
from rungcheck.readers.rows import NotResultsError, refusal
from rungcheck.readers.tables.records import cell_text
from rungcheck.readers.tables.table import LINE, RawLine, Table, distinct_names

_BATCH_ROWS = 250_000


def batches(table: Table, numbers: str | None) -> Iterator[pl.DataFrame]:
    """A table's lines as text columns and `LINE`. The column `numbers` may come as integers."""
    if table.frames:
        yield from table.frames(numbers)
        return
    lines = iter(table.lines())
    while some := list(islice(lines, _BATCH_ROWS)):
        yield frame_of(table, some)


def frame_of(table: Table, lines: Iterable[RawLine]) -> pl.DataFrame:
    """Lines as a frame, without those that cannot hold results."""
    width = len(table.columns)
    checked = ((n, raw if len(raw) == width else table.cells_of(n, raw)) for n, raw in lines)
    rows = [(line, cells) for line, cells in checked if cells is not None]
    columns = (
        pl.Series(name, [cells[place] or None for _, cells in rows], pl.String)
        for place, name in enumerate(table.columns)
    )
    return pl.DataFrame([*columns, pl.Series(LINE, [line for line, _ in rows], pl.UInt32)])


def plain_block(
    block: bytes, separator: str, columns: list[str], line: int, numbers: str | None
) -> pl.DataFrame | None:
    """Delimited rows by polars, where each is one line and no quote is out of its usual place."""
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
    if quoted and frame.height != block.count(b"\n", 0, -1) + 1:
        return None
    return frame.with_row_index(LINE, line).select(*columns, LINE)


def parquet_table(file: File) -> Table:
    """The table in a Parquet file."""
    try:
        with file.open() as stream:
            return frame_table(pl.read_parquet(stream), file.label)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise refusal(file.label, None, f"cannot be read ({error}); copy it again") from None


def frame_table(frame: Any, source: str) -> Table:
    """A polars or pandas frame. A pandas index that has names, or text, counts as columns."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        names, cells = frame.columns, [_text(series) for series in frame]
    elif hasattr(frame, "reset_index") and hasattr(frame, "columns"):
        if any(frame.index.names) or frame.index.dtype.kind == "O":
            frame = frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
        names, cells = frame.columns, [_pandas_text(series) for _, series in frame.items()]
    else:
        raise InputError(
            f"cannot read a {type(frame).__name__}; give paths or data frames, each as an argument"
        )
    if not cells:
        raise NotResultsError(f"{source}: has no columns, so it has no trials")
    table = Table(source, distinct_names(names), list, "row", unrounded=True)
    return with_rows(table, pl.DataFrame(dict(zip(table.columns, cells, strict=True))), 1)


def with_rows(table: Table, frame: pl.DataFrame, first: int) -> Table:
    """Give a table the rows of a frame of text, numbered from `first`."""
    numbered = frame.with_row_index(LINE, first).select(*table.columns, LINE)
    table.lines = lambda: enumerate(frame.iter_rows(), first)
    table.frames = lambda _: numbered.iter_slices(_BATCH_ROWS)
    return table


def _text(series: pl.Series) -> pl.Series:
    if isinstance(series.dtype, pl.Duration):
        series = series.dt.total_microseconds() / 1e6
    if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object):
        return pl.Series([cell_text(value) for value in series.to_list()], dtype=pl.String)
    return series.cast(pl.String)


def _pandas_text(series: Any) -> pl.Series:
    # polars' own conversion needs pyarrow, and fails on a column of mixed types.
    values = series.to_numpy()
    if values.dtype.kind in "biuf":
        return _text(pl.Series(values, nan_to_null=True))
    cells = zip(series.tolist(), series.isna().tolist(), strict=True)
    return pl.Series([None if gap else cell_text(value) for value, gap in cells], dtype=pl.String)
