"""Results kept as a table, whatever file holds it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rungcheck.readers.found import NotResultsError, Offer, Options
from rungcheck.readers.tables import per_task, per_trial
from rungcheck.readers.tables.headers import weight
from rungcheck.readers.tables.layout import layout_of
from rungcheck.readers.tables.load import frame_table, load_table, record_table
from rungcheck.readers.tables.table import LINE, Table

__all__ = ["LINE", "Table", "file_offers", "frame_offers", "load_table", "record_offers"]


def file_offers(path: Path, options: Options) -> list[Offer]:
    """The policies in a CSV, Markdown, xlsx or Parquet file."""
    names = [name for role, name in options.columns.items() if role != "sheet"]
    table = load_table(path, names=names, sheet=options.columns.get("sheet"))
    if len(table.columns) == 1 and not weight(table.columns, names):
        raise NotResultsError(
            f"{path}: no per-task results in any known format; give a table with a header and "
            "a row for each trial or each task"
        )
    return _offers(table, options)


def record_offers(path: Path, values: Sequence[tuple[int, Any]], options: Options) -> list[Offer]:
    """The policies in JSON records."""
    return _offers(record_table(path, values), options)


def frame_offers(frame: object, label: str, options: Options) -> list[Offer]:
    """The policies in a pandas or polars frame."""
    return _offers(frame_table(frame, label), options)


def _offers(table: Table, options: Options) -> list[Offer]:
    if table.head.is_empty():
        return []
    layout = layout_of(table, options)
    return (per_trial.offers if layout.by_trial else per_task.offers)(layout, options)
