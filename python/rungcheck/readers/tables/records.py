"""JSON records as a table of text cells."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from rungcheck.readers.files import File
from rungcheck.readers.rows import NotResultsError, refusal
from rungcheck.readers.tables.table import Table, distinct_names

Records = Sequence[tuple[int, dict[str, Any]]]
"""Objects, each with its line or its number."""

_MOST_FIELDS = 1000


def numbered_records(file: File, values: Sequence[tuple[int, Any]]) -> tuple[Records, str]:
    """The objects of JSON Lines or of one array, and what their numbers count."""
    unit = "line"
    if len(values) == 1 and isinstance(values[0][1], list):
        values, unit = list(enumerate(values[0][1], 1)), "record"
    for line, record in values:
        if not isinstance(record, dict):
            raise refusal(file.label, line, "is not a JSON object; remove it", unit)
    return values, unit


def flat_table(file: File, values: Sequence[tuple[int, Any]]) -> Table:
    """JSON Lines or one JSON array, a row for each object."""
    return record_table(file.label, *numbered_records(file, values))


def record_table(source: str, records: Records, unit: str) -> Table:
    """A row for each record. `a.b` names a field within a field."""
    flat = [
        (line, dict(_flat(record)) if dict in map(type, record.values()) else record)
        for line, record in records
    ]
    fields = list(dict.fromkeys(name for _, record in flat for name in record))
    if not fields:
        raise NotResultsError(f"{source}: has no records, so it has no trials")
    if len(fields) > max(_MOST_FIELDS, 10 * max(len(record) for _, record in flat)):
        cause = f"its records have {len(fields):,} different fields between them; give them all "
        raise refusal(source, None, cause + "the same few, such as task, trial and success")

    def lines() -> Iterator[tuple[int, list[str | None]]]:
        return ((line, list(map(cell_text, map(record.get, fields)))) for line, record in flat)

    return Table(source, distinct_names(fields), lines, unit, unrounded=True)


def _flat(record: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{inner}", cell) for inner, cell in value.items())
        else:
            yield name, value


def cell_text(value: object) -> str | None:
    """Any value as the text of a cell."""
    if value is None:
        return None
    if type(value) in (int, bool, float):
        return str(value)
    text = json.dumps(value, default=str) if isinstance(value, list | dict) else str(value)
    return text if text.isascii() else text.encode(errors="replace").decode()
