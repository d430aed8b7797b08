"""Any table file, JSON records or a data frame, as a `Table` of text cells."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from rungcheck.model.errors import InputError, listed
from rungcheck.readers.content import RULE, kind_of
from rungcheck.readers.found import NotResultsError, refusal
from rungcheck.readers.tables.delimited import delimited_table
from rungcheck.readers.tables.headers import SEARCHED_ROWS, header_index, weight
from rungcheck.readers.tables.table import (
    LINE,
    Row,
    Table,
    checked_frame,
    distinct_names,
    frame_of,
)
from rungcheck.readers.text import json_values, open_text

_BATCH_ROWS = 250_000
_MARKUP = re.compile(r"</?(?:b|strong|em|i|u|ins|code)>|\*\*|\\(?=[_*|%])")


def load_table(path: Path, *, names: Sequence[str] = (), sheet: str | None = None) -> Table:
    """Load CSV, TSV, Markdown, xlsx, Parquet, JSON Lines or a JSON array of records.

    `names` are columns to expect besides the usual ones, which helps to find the header.
    `sheet` picks a workbook's sheet by its name, or a Markdown file's table by its number.
    """
    try:
        match kind_of(path):
            case "json":
                return record_table(path, list(json_values(path)))
            case "parquet":
                return frame_table(pl.read_parquet(path.resolve(), glob=False), str(path))
            case "workbook":
                return _one_of(path, dict(_sheets(path, names)), names, sheet)
            case "markdown":
                return _one_of(path, dict(_markdown_tables(path)), names, sheet)
            case _:
                return delimited_table(path, names)
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise refusal(path, None, f"cannot be read ({error}); copy it again") from None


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
    columns = distinct_names(names)
    rows = pl.DataFrame(dict(zip(columns, cells, strict=True))).with_row_index(LINE, 1)
    return Table(
        source, columns, lambda: rows.select(*columns, LINE).iter_slices(_BATCH_ROWS), "row"
    )


def _text(series: pl.Series) -> pl.Series:
    if isinstance(series.dtype, pl.Duration):
        series = series.dt.total_microseconds() / 1e6
    if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Object):
        return pl.Series([_cell(value) for value in series.to_list()], dtype=pl.String)
    return series.cast(pl.String)


def _pandas_text(series: Any) -> pl.Series:
    # polars' own conversion needs pyarrow, and fails on a column of mixed types.
    values = series.to_numpy()
    if values.dtype.kind in "biuf":
        return _text(pl.Series(values, nan_to_null=True))
    cells = zip(series.tolist(), series.isna().tolist(), strict=True)
    return pl.Series([None if gap else _cell(value) for value, gap in cells], dtype=pl.String)


def _cell(value: object) -> str | None:
    if value is None:
        return None
    text = json.dumps(value, default=str) if isinstance(value, list | dict) else str(value)
    return text if text.isascii() else text.encode(errors="replace").decode()


def record_table(path: Path, values: Sequence[tuple[int, Any]]) -> Table:
    """JSON Lines or one JSON array, a row for each object. `a.b` names a field within a field."""
    unit = "line"
    if len(values) == 1 and isinstance(values[0][1], list):
        values, unit = list(enumerate(values[0][1], 1)), "record"
    elif len(values) == 1 and path.suffix.lower() not in (".jsonl", ".ndjson"):
        values = []
    fields: dict[str, int] = {}
    rows: list[Row] = []
    for line, record in values:
        if not isinstance(record, dict):
            raise refusal(f"{path}, {unit} {line}", None, "is not a JSON object; remove it")
        cells = {fields.setdefault(name, len(fields)): _cell(v) for name, v in _flat(record)}
        rows.append((line, list(map(cells.get, range(len(fields))))))
    if not fields:
        raise NotResultsError(
            f"{path}: JSON with no per-task results in any known layout, and a headline figure "
            "cannot be scored; give a table with a row for each trial or each task"
        )
    columns = distinct_names(map(_cell, fields))
    frame = frame_of(rows, columns)
    return Table(str(path), columns, lambda: [frame], unit)


def _flat(record: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{inner}", cell) for inner, cell in value.items())
        else:
            yield name, value


def _sheets(path: Path, names: Sequence[str]) -> Iterator[tuple[str, Table]]:
    import fastexcel

    try:
        book = fastexcel.read_excel(path.read_bytes())
        grids = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        }
    except fastexcel.FastExcelError:
        raise refusal(path, None, "is not a readable workbook; save it as xlsx or CSV") from None
    for name, grid in grids.items():
        if not grid.is_empty():
            top: list[Row] = list(enumerate(grid.head(SEARCHED_ROWS).rows(), 1))
            line, cells = top[header_index(top, names)]
            columns = distinct_names(cells)
            grid.columns = columns
            rows = grid.with_row_index(LINE, 1).select(*columns, LINE).slice(line)
            yield name, Table(str(path), columns, [rows].copy, "row")


def _markdown_tables(path: Path) -> Iterator[tuple[str, Table]]:
    with open_text(path) as file:
        lines = file.read().split("\n")
    rule = re.compile(RULE)
    starts = [i for i in range(1, len(lines)) if "|" in lines[i - 1] and rule.fullmatch(lines[i])]
    for number, start in enumerate(starts, 1):
        rows: list[Row] = []
        # Rows that follow an empty line still belong to the table, up to the next table's header.
        for i in range(start + 1, starts[number] - 1 if number < len(starts) else len(lines)):
            if "|" in lines[i]:
                rows.append((i + 1, _markdown_cells(lines[i])))
            elif lines[i].strip():
                break
        columns = distinct_names(_markdown_cells(lines[start - 1]))
        yield str(number), Table(str(path), columns, [checked_frame(path, rows, columns)].copy)


def _markdown_cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip()))
    return [_MARKUP.sub("", cell).replace("<br>", " ").strip() for cell in cells]


def _one_of(
    path: Path, tables: Mapping[str, Table], names: Sequence[str], sheet: str | None
) -> Table:
    if sheet is None:
        likely = [name for name, table in tables.items() if weight(table.columns, names)]
        choices = likely or list(tables)
    else:
        choices = [name for name in tables if name.casefold() == sheet.casefold()]
    if len(choices) == 1:
        return tables[choices[0]]
    if not tables:
        raise NotResultsError(f"{path}: holds no table, so it has no trials")
    cause = f"has the tables {listed(choices or list(tables))}; choose one with --column sheet=NAME"
    raise refusal(path, None, cause)
