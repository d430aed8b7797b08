"""A table of text cells, read a row at a time so that a large one never sits whole in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, islice
from typing import TYPE_CHECKING

from rungcheck.model.errors import InputError
from rungcheck.readers.figures import printed
from rungcheck.readers.headers import weight
from rungcheck.readers.ledger import Entry
from rungcheck.readers.names import tidy
from rungcheck.readers.outcomes import OUTCOMES, meaning
from rungcheck.readers.rows import refusal

if TYPE_CHECKING:
    import polars as pl

LINE = "\nline"
"""The column of line numbers in a frame. No header can have this name."""

HEAD_ROWS = 1000

RawLine = tuple[int, Sequence[str | None]]
"""A line's number and its cells."""
Line = tuple[int, list[str]]
"""A line's number and a tidy cell for each column, with "" for a blank."""


@dataclass
class Table:
    """The rows beneath a header."""

    source: str
    columns: list[str]
    lines: Callable[[], Iterable[RawLine]]
    unit: str = "line"
    """What the numbers of the lines count."""
    name: str = ""
    """Its sheet, number or field, where a file can hold several."""
    published: bool = False
    """Whether it is laid out for a reader, with headings among its rows and labels left blank."""
    unrounded: bool = False
    """Whether a program wrote its figures as numbers."""
    frames: "Callable[[str | None], Iterable[pl.DataFrame]] | None" = None
    """The raw lines in batches, where that is quicker. The named column may come as integers."""
    headers: list[Sequence[str | None]] = field(default_factory=list)
    """The lines that the columns' names came from."""
    passed: dict[int, Entry] = field(default_factory=dict)
    """The lines seen so far that cannot hold results."""

    def rows(self) -> Iterator[Line]:
        """The rows in order, without empty rows, comments, headings and repeats of the header."""
        for line, raw in self.lines():
            if (cells := self.cells_of(line, raw)) is not None:
                yield line, cells

    def cells_of(self, line: int, raw: Sequence[str | None]) -> list[str] | None:
        """A line's cells, or None if it cannot hold results."""
        cells, width = list(map(tidy, raw)), len(self.columns)
        if not any(cells):
            return None
        first, why = cells[0], None
        if not any(cells[1:]) and first.startswith(("# ", "```")):
            why = "a comment"
        elif self.published and len(cells) == 1 < width and not printed(first):
            why = "a heading"
        elif first.casefold() in self._first_names and _folded(cells) in self._header_rows:
            why = "the header again"
        elif any(cells[width:]):
            cause = f"{len(cells)} cells under a header of {width}; put quotes round any cell that "
            raise self.refusal(line, cause + "holds the separator, or save a second table apart")
        if why:
            self.pass_over(line, first, why)
            return None
        return cells if len(cells) == width else [*cells, *[""] * width][:width]

    def pass_over(self, line: int, label: str, why: str) -> None:
        """Record that a line cannot hold results."""
        self.passed[line] = Entry(self.source, "row", label[:60], f"{why} ({self.unit} {line})")

    @cached_property
    def _header_rows(self) -> list[list[str]]:
        # With one column, a repeat of the header cannot be told from an outcome.
        return [_folded(header) for header in self.headers if len(self.columns) > 1]

    @cached_property
    def _first_names(self) -> set[str]:
        return {tidy(header[0]).casefold() for header in self.headers if header}

    @cached_property
    def head(self) -> list[Line]:
        """The first rows."""
        return list(islice(self.rows(), HEAD_ROWS))

    @cached_property
    def place(self) -> dict[str, int]:
        """Where each column stands."""
        return {name: place for place, name in enumerate(self.columns)}

    def refuse_second_header(self, line: int, cells: Sequence[str], surely: bool = False) -> None:
        """Refuse a row that heads other columns, since the rows beneath it would be misread."""
        plain = not any(printed(cell) or meaning(cell) in OUTCOMES[1:] for cell in cells)
        if surely or (plain and weight(cells) > 1):
            cause = "a second table starts here, with other columns; save each table by itself"
            raise self.refusal(line, cause)

    def refusal(self, line: int | None, cause: str) -> InputError:
        """An error that begins with its place in this table."""
        return refusal(self.source, line, cause, self.unit)


def _folded(cells: Sequence[str | None]) -> list[str]:
    return [" ".join(tidy(cell).casefold().split()) for cell in cells if tidy(cell)]


def distinct_names(cells: Iterable[object]) -> list[str]:
    """A usable name for each header cell: blanks and repeats get their place in the row."""
    names: dict[str, None] = {}
    for place, cell in enumerate(cells, 1):
        name = " ".join(tidy(None if cell is None else str(cell)).split())
        # polars takes "*" and "^...$" as patterns, wherever a column is named.
        name = "" if name == "*" else name.lstrip("^")
        spares = (f"{name} (column {number})".strip() for number in count(place))
        free = name if name and name not in names else next(s for s in spares if s not in names)
        names[free] = None
    return list(names)
