"""A table of text cells, delivered in batches so that a large one never sits whole in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import polars as pl

from rungcheck.model.errors import InputError
from rungcheck.readers.found import refusal
from rungcheck.readers.names import tidy

LINE = "\nline"
"""The column of line numbers. No header can have this name."""

HEAD_ROWS = 1000

Row = tuple[int, Sequence[str | None]]
"""A line number and the cells on that line."""


@dataclass(frozen=True)
class Table:
    """The rows beneath a header. A blank cell is null, or text that is only spaces."""

    source: str
    columns: Sequence[str]
    raw: Callable[[], Iterable[pl.DataFrame]]
    unit: str = "line"
    """What the numbers in `LINE` count: lines, or rows where the source has no lines."""
    numbered: Callable[[str], Iterable[pl.DataFrame]] | None = None
    """As `raw`, but parsing the named column straight to integers while it holds only those."""

    def batches(self, numbers: str | None = None) -> Iterator[pl.DataFrame]:
        """The rows in order, without empty rows, comments and repeats of the header.

        The column `numbers` may come as integers, where that is quicker.
        """
        name = self.columns[0]
        for batch in self.numbered(numbers) if numbers and self.numbered else self.raw():
            # A row with an integer is none of the three.
            if pl.Int32 in batch.dtypes:
                yield batch
                continue
            first = batch[name]
            # Spaces and "#" sort before "$", so a few comparisons clear nearly every batch.
            if (
                first.null_count()
                or (first < "$").any()
                or (first == name).any()
                or first[-1] == "```"
            ):
                cell, *others = (pl.col(c).fill_null("").str.strip_chars() for c in self.columns)
                alone = pl.all_horizontal(pl.lit(True), *(other == "" for other in others))
                names = zip((cell, *others), self.columns, strict=True)
                header = pl.all_horizontal(
                    (text == c) | c.startswith("(column ") for text, c in names
                )
                skipped = alone & ((cell == "") | cell.str.contains("^(# |```)"))
                batch = batch.filter(~(skipped | (header & bool(others))))
            if batch.height:
                yield batch

    @cached_property
    def head(self) -> pl.DataFrame:
        """The first rows."""
        return next(self.batches(), frame_of([], self.columns)).head(HEAD_ROWS)

    def frame(self) -> pl.DataFrame:
        """Every row: a text column for each of `columns`, and `LINE`."""
        return pl.concat([frame_of([], self.columns), *self.batches()])

    def refusal(self, line: int | None, cause: str) -> InputError:
        """An error that begins with its place in this table."""
        place = self.source if line is None else f"{self.source}, {self.unit} {line}"
        return refusal(place, None, cause)


def distinct_names(cells: Iterable[object]) -> list[str]:
    """A usable name for each header cell: blanks and repeats get their place in the row."""
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, 1):
        name = " ".join(tidy(None if cell is None else str(cell)).split())
        # polars takes "*" and "^...$" as patterns, wherever a column is named.
        name = "" if name == "*" else name.lstrip("^")
        spares = (f"{name} (column {number})".strip() for number in count(place))
        names[name if name and name not in names else next(s for s in spares if s not in names)] = (
            None
        )
    return list(names)


def frame_of(rows: Sequence[Row], columns: Sequence[str]) -> pl.DataFrame:
    """Rows as a frame, with short rows padded."""
    cells = (
        pl.Series(name, [(row[i] or None) if i < len(row) else None for _, row in rows], pl.String)
        for i, name in enumerate(columns)
    )
    return pl.DataFrame([*cells, pl.Series(LINE, [line for line, _ in rows], pl.UInt32)])


def checked_frame(source: object, rows: Sequence[Row], columns: Sequence[str]) -> pl.DataFrame:
    """Rows as a frame. A cell beyond the header means that the row's cells have slipped."""
    for line, row in rows:
        if len(row) > len(columns) and any(map(tidy, row[len(columns) :])):
            raise refusal(
                source,
                line,
                f"{len(row)} cells under a header of {len(columns)}; "
                "put quotes round any cell that holds the separator",
            )
    return frame_of(rows, columns)
