"""Laying out cells that span rows and columns."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rungcheck.readers.figures import printed
from rungcheck.readers.tables.table import RawLine

_WIDEST = 200


class Cell(NamedTuple):
    """A cell's text, and how far it reaches."""

    text: str
    columns: int = 1
    rows: int = 1


def laid_out(rows: Iterable[tuple[int, Sequence[Cell]]]) -> list[RawLine]:
    """A cell in every place that a span covers. A row of one wide cell is a heading."""
    lines: list[RawLine] = []
    hanging: dict[int, tuple[str, int]] = {}
    for line, cells in rows:
        if len(cells) == 1 and cells[0].columns > 1:
            lines.append((line, [cells[0].text]))
            continue
        texts = {place: text for place, (text, _) in hanging.items()}
        hanging = {place: (text, n - 1) for place, (text, n) in hanging.items() if n > 1}
        place = 0
        for cell in cells:
            for step in range(min(cell.columns, _WIDEST)):
                while place in texts:
                    place += 1
                # One figure across several tasks is not that of each.
                texts[place] = "(spanned)" if step and printed(cell.text) else cell.text
                if cell.rows > 1:
                    hanging[place] = cell.text, cell.rows - 1
        lines.append((line, [texts.get(i, "") for i in range(max(texts, default=-1) + 1)]))
    return lines
