"""Finding a table's header: below any title, over one row or several, or absent."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rungcheck.model.errors import option
from rungcheck.readers.figures import printed, whole
from rungcheck.readers.headers import ROLE_OF, key, weight
from rungcheck.readers.names import tidy
from rungcheck.readers.options import Options
from rungcheck.readers.outcomes import meaning
from rungcheck.readers.tables.table import RawLine, Table, distinct_names

SEARCHED_ROWS = 60

Cells = Sequence[str]


class Heading(NamedTuple):
    """Which of a table's first rows are its header. With none, `start` is `end`."""

    start: int
    end: int
    names: list[str]


def expected_names(options: Options) -> list[str]:
    """The columns that the user named, which help to find the header."""
    return [name for role, name in options.columns.items() if role != "sheet"]


def heading_of(top: Sequence[RawLine], names: Sequence[str], published: bool = False) -> Heading:
    """The header among these rows. That of a published table is its first row of several cells."""
    rows = [list(map(tidy, cells)) for _, cells in top[:SEARCHED_ROWS]] or [[]]
    if published:
        start = next((i for i, row in enumerate(rows) if len(row) > 1), 0)
    else:
        start = _likeliest(rows, names)
        own = [cell for cell in rows[start] if cell]
        if start and len(set(own)) < len(own) and _is_subheader(rows, start):
            start -= 1
    if _is_data(rows[start], rows[start + 1 :], names):
        return Heading(start, start, [""] * len(rows[start]))
    end = start + 1
    while _is_subheader(rows, end) and end < start + 3:
        end += 1
    return Heading(start, end, _joined(rows[start:end]))


def _likeliest(rows: Sequence[Cells], names: Sequence[str]) -> int:
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(width for width in reversed(filled) if width).most_common(1)
    width = usual[0][0] if usual else 0
    weights = [weight(row, names) for row in rows]
    for place, row in enumerate(rows):
        # A row of data may hold "success" and a task called "scene".
        above = (a for other in rows[:place] for a, b in zip(other, row, strict=False) if b)
        outcome = any(meaning(cell) == "success" for cell in row)
        echoes = outcome and any(ROLE_OF.get(key(cell)) == "outcome" for cell in above)
        if weights[place] > 1 and not echoes and not _figures(row):
            titled = filled[place] < width and max(weights[place + 1 : place + 4], default=0) > 1
            if not titled:
                return place
    full = (i for i, row in enumerate(rows) if filled[i] >= width - (not [*row, ""][0]))
    first = next((i for i in full if filled[i] >= min(width, 2)), 0)
    # A header can be wider than its rows, whose last cells are often blank.
    wider = [i for i in range(first) if filled[i] > 1 and weights[i] and _figures(rows[first])]
    return wider[-1] if wider and not weights[first] else first


def _figures(row: Cells) -> int:
    return sum(printed(cell) is not None for cell in row)


def _is_data(row: Cells, below: Sequence[Cells], names: Sequence[str]) -> bool:
    """Whether the first row has results like those beneath it, so that there is no header."""
    found = [figure for cell in row if (figure := printed(cell))]
    if not found or any(name and name in row for name in names if not name.isdecimal()):
        return False
    if any(own.trials for own in found) and not weight(row[1:]):
        return True
    if any(own.trials or own.figure.endswith("%") for own in found):
        return not weight(row[:1]) and bool(row[0])
    numbers = [whole(own.figure) for own in found]
    counting = numbers in (list(range(len(found))), list(range(1, len(found) + 1)))
    alike = not below or _figures(below[0]) == len(found)
    return bool(row[0]) and not weight(row) and alike and not (counting and len(found) > 1)


def _is_subheader(rows: Sequence[Cells], place: int) -> bool:
    """Whether a row goes on naming the columns, as `Grasp, Success` does beneath a task."""
    if place + 1 >= len(rows) or len(rows[place]) < 2 or not rows[place - 1]:
        return False
    upper, row = rows[place - 1], rows[place]
    below = next((other for other in rows[place + 1 :] if _figures(other)), [])
    if row[0] and row[0] == upper[0]:
        # CALVIN's lower header counts from 1.
        numbers = [cell for cell in row if printed(cell)]
        counting = len(numbers) > 2 and numbers == [str(n + 1) for n in range(len(numbers))]
        worded = not numbers and sum(meaning(cell) == "unknown" for cell in row[1:]) > 1
        return row != upper and bool(below) and (counting or worded)
    named = sum(
        bool(cell and printed(under)) and meaning(cell) in ("unknown", "success")
        for cell, under in zip(row, below, strict=False)
    )
    return (not row[0] or not upper[0]) and named > 1 and not _figures(row)


def _joined(rows: Sequence[Cells]) -> list[str]:
    """One name for each column: the lowest row's, with those above it where it needs them."""
    if len(rows) == 1:
        return list(rows[0])
    width = max(map(len, rows))
    columns = [[row[i] if i < len(row) else "" for row in rows] for i in range(width)]
    for left, column in pairwise(columns):
        if not column[0] and column[-1] and left[-1]:
            column[0] = left[0] if left is not columns[0] else ""
    lowest = [next(filter(None, reversed(column)), "") for column in columns]
    if len(set(lowest)) == len(lowest) and not any(map(printed, lowest)):
        return lowest
    return [" ".join(dict.fromkeys(filter(None, column))) for column in columns]


def with_heading(table: Table, top: Sequence[RawLine], found: Heading, options: Options) -> Table:
    """Give a table its columns, and account for the lines above them."""
    table.columns = distinct_names(found.names or [""])
    table.headers = [cells for _, cells in top[found.start : found.end]]
    for line, raw in top[: found.start]:
        if not (cells := [cell for cell in map(tidy, raw) if cell]):
            continue
        figures = [figure for figure in map(printed, cells) if figure]
        wide = len(cells) >= max(2, sum(map(bool, found.names)) - 1) and not weight(cells[:1])
        result = any(own.trials for own in figures) and len(cells) > 1
        if (result or (figures and wide)) and not options.ignore.match(cells[0]):
            cause = "this row stands above the header and may hold results; move it, or leave it "
            raise table.refusal(line, f"{cause}out with {option('ignore', cells[0])}")
        table.pass_over(line, cells[0], "a title")
    return table


def grid_table(
    table: Table, lines: Sequence[RawLine], options: Options, names: Sequence[str] = ()
) -> Table:
    """A table from all of its lines, the header among them."""
    found = heading_of(lines, [*names, *expected_names(options)], table.published)
    body = lines[found.end :]
    table.lines = lambda: body
    return with_heading(table, lines, found, options)
