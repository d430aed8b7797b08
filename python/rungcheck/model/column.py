"""A compact column of per-trial text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True, slots=True)
class Column:
    """One cell for each trial of a task, with "" for a blank.

    The cells are held as the lines of one string: ten million string objects would cost more
    than the rest of a run, and most commands never look at them.
    """

    lines: str

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        """Gather one or more cells. A line break within a cell becomes a space."""
        return cls("\n".join(cell.replace("\n", " ") for cell in cells))

    def __len__(self) -> int:
        return self.lines.count("\n") + 1

    def __iter__(self) -> Iterator[str]:
        return iter(self.lines.split("\n"))
